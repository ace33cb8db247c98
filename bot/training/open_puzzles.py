"""A puzzle of the day is open for a day. Until then nothing else gives its answer."""

from collections.abc import Iterable, Set
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.games.game import Game
from bot.games.positions import position_of
from bot.sites.fair_play import guises_of
from bot.storage.tables import now, participants, puzzles

_OPEN_FOR = timedelta(days=1)
HELD_BACK = "That position is a puzzle of the day just now. It is back here within a day."


def open_positions() -> sa.Select[str]:
    """In any server."""
    is_open = puzzles.c.day.is_not(None) & (puzzles.c.created_at > now() - _OPEN_FOR)
    return sa.select(puzzles.c.position).where(is_open).correlate(None)


def open_near(member: int) -> sa.Select[str]:
    """From their own games, or in a club of theirs."""
    clubs = sa.select(participants.c.server_id).filter_by(user_id=member)
    return open_positions().where((puzzles.c.user_id == member) | puzzles.c.server_id.in_(clubs))


def pass_through(stored_games: Iterable[Any], positions: Set[str]) -> bool:
    """Whether a review of one of these games would answer a puzzle."""
    guises = (guise for game in stored_games for guise in guises_of(Game.from_json(game)))
    return any(position_of(board) in positions for guise in guises for board in guise)
