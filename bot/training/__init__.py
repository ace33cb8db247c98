"""Learning from one's own games: which errors to try again, and playing on."""
