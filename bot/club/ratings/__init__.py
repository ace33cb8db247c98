"""Elo, and the ratings that come of replaying a ledger."""
