"""How each kind of tournament is paired and ranked."""
