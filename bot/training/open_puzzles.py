"""A puzzle of the day is open for a day. Until then nothing else gives its answer."""

from datetime import timedelta

import sqlalchemy as sa

from bot.storage.tables import now, puzzles

OPEN_FOR = timedelta(days=1)
HELD_BACK = "That position is a puzzle of the day just now. It is back here within a day."


def open_positions() -> sa.Select[str]:
    """In any server."""
    is_open = puzzles.c.day.is_not(None) & (puzzles.c.created_at > now() - OPEN_FOR)
    return sa.select(puzzles.c.position).where(is_open).correlate(None)
