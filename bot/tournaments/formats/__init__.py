"""How each format pairs and ranks, and treats late entries, withdrawals and byes."""
