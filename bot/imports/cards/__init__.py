"""A match card, from its reading to the ledger."""
