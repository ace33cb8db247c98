"""What is said about a move: choosing it, and then wording it."""
