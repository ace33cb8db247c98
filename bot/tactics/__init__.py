"""Pure chess: what a line wins, by which motif, and what a move gives up."""
