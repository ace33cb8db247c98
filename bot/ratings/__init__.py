"""Pure maths: Elo, and the replay of a ledger."""
