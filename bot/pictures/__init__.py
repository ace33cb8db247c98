"""Boards and graphs as PNG bytes. No picture holds text that a user wrote."""
