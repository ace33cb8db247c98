"""Games, and the ways they arrive: PGN, links and site exports."""
