"""What the rows that were read would do to a ledger. It needs no database."""
