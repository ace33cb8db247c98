"""Learning from one's own games: the record of them, the deck of mistakes, and playing on."""
