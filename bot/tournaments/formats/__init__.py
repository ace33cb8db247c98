"""How each format pairs and ranks, and treats late entries, withdrawals and byes.

Each answers the questions of `event.Format`, and is listed in `registry`.
"""
