"""Ladders: challenges, and places that are replayed from what has happened."""
