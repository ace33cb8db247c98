"""How tournament boards and the results in the ledger are kept in step."""
