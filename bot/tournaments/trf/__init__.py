"""FIDE's tournament report file (TRF), read and written."""
