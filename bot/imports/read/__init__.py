"""From text or bytes to rows of results and players. It knows nothing of the ledger."""
