"""Swiss and round-robin events, whose games are results in the ledger."""
