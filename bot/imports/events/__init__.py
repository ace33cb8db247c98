"""Tournaments that were run elsewhere, from a TRF file or from Lichess."""
