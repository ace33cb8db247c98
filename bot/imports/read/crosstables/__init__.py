"""A tournament's crosstable, as pairing programs save it."""
