"""What reading an account's games gives, on either site."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Protocol

from bot.errors import KibitzError
from bot.games.numbers import LATEST_SECOND, sensible
from bot.games.speeds import Speed

FIRST_GAMES = 30
PAGE = 50  # games, in one reading after the first
FeedMark = dict[str, Any]  # JSON that says how far an account has been read. Empty at first


class StoppedError(KibitzError):
    """The account is gone or renamed, so it is not asked for again until its member says so."""


@dataclass(frozen=True)
class FeedGame:
    url: str
    speed: Speed
    ended_at: datetime
    content: dict[str, Any]  # as the site gave it


@dataclass(frozen=True)
class FeedPage:
    games: Sequence[FeedGame]  # all finished
    mark: FeedMark
    has_more: bool = False
    is_active: bool = False  # they are playing, if only games that are not wanted
    problem: str | None = None  # with the part that could not be read


class Feed(Protocol):
    async def latest(self, name: str, mark: FeedMark, speeds: Collection[str]) -> FeedPage:
        """The last 30 games. A mark that there is already does not move on, so none is skipped."""

    async def since(self, name: str, mark: FeedMark, speeds: Collection[str]) -> FeedPage:
        """The games that have ended since the mark."""

    async def earlier(self, name: str, mark: FeedMark) -> FeedPage:
        """One page of a walk back from today, to where the last walk began.

        Its mark has a "walk" while one is under way, and setting that to None ends it.
        """

    async def is_gone(self, name: str) -> bool:
        """Whether its profile is closed or missing."""


def utc_time(seconds: object) -> datetime:
    """Raises ValueError for anything but a Unix time."""
    return datetime.fromtimestamp(sensible(seconds, LATEST_SECOND), UTC).replace(tzinfo=None)
