"""A member's latest games, reviewed or not, as far as their openings and ratings go."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.games.opening_line import OpeningLine
from bot.storage.database import Database
from bot.storage.tables import MOST_PLAYED, history, linked_by, played
from bot.training.record import counted_games_of


@dataclass(frozen=True)
class PastGame:
    line: OpeningLine
    fingerprint: str
    account: str | None
    url: str | None
    ended_at: datetime
    opponent: str
    rating: int | None
    score: float | None
    review_id: str | None

    @property
    def opponent_account(self) -> str | None:
        return self.account and f"{self.account.partition(':')[0]}:{self.opponent.lower()}"


async def past_games(database: Database, member: int) -> list[PastGame]:
    """The latest first. None is against a bot, or from another start than the usual one."""
    figures = played.c.figures
    shared = ("opening", "fingerprint", "account", "url", "ended_at")
    reviewed = sa.select(
        *played.c[shared],
        figures["opponent"].as_string(),
        figures["rating"].as_integer(),
        figures["score"].as_float(),
        played.c.review_id,
    ).where(counted_games_of(member), played.c.opening.is_not(None))
    fetched = sa.select(*history.c[(*shared, "opponent", "rating", "score")], sa.null())
    fetched = fetched.where(history.c.user_id == member, history.c.account.in_(linked_by(member)))
    async with database.snapshot() as connection:
        rows = [(await connection.execute(query)).all() for query in (reviewed, fetched)]
    return await asyncio.to_thread(_each_once, *rows)


def _each_once(reviewed: Sequence[Any], fetched: Sequence[Any]) -> list[PastGame]:
    """Two short games may have the same moves, so those decide only where a link is missing."""
    links = {row.url for row in reviewed if row.url}
    fetched_links = {row.url for row in fetched if row.url}
    games = [_game(row) for row in reviewed]
    unlinked = Counter((g.fingerprint, g.line.is_white) for g in games if not g.url)
    unmatched = Counter(
        (g.fingerprint, g.line.is_white) for g in games if g.url and g.url not in fetched_links
    )
    others = (row for row in fetched if row.url not in links)
    for row in sorted(others, key=lambda row: bool(row.url)):  # an erasure unlinks both of a pair
        moves = row.fingerprint, row.opening["is_white"]
        twins = unlinked if row.url or unlinked[moves] else unmatched
        if twins[moves]:
            twins[moves] -= 1
        else:
            games.append(_game(row))
    return sorted(games, key=lambda game: game.ended_at, reverse=True)[:MOST_PLAYED]


def _game(row: Any) -> PastGame:
    return PastGame(OpeningLine.from_json(row.opening), *row[1:])
