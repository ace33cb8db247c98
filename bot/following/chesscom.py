"""An account's new games on Chess.com, which files them by month and may publish one days late."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Self

from bot.errors import NoAnswerError, NotFoundError, PausedError, SiteError
from bot.following.feed import (
    FIRST_GAMES,
    PAGE,
    FeedGame,
    FeedMark,
    FeedPage,
    StoppedError,
    utc_time,
)
from bot.games.speeds import Speed, speed_of_control
from bot.runtime.tasks import Spacing
from bot.sites.chesscom import Archived, Chesscom, Months, has_a_bot, link_of
from bot.text import counted

_log = logging.getLogger(__name__)
_FIRST_MONTHS, _MOST_MONTHS = 12, 60  # to follow, and for a member's openings
_DAY = 86_400
_LATE_SECONDS = 14 * _DAY  # by which a game may be published behind the account's latest
_BY_MONTH = ("etags", "owed", "short")
_MOST_SILENCES = 2  # in one look, as other accounts wait through each timeout
_RULES = ("chess", "chess960", "oddschess")
_UNUSED = ("tcn", "fen")


@dataclass
class _ChesscomMark:
    """How far an account has been read. Its fields are the stored format."""

    floor: int = 0  # no game that ended by then is new
    seen: dict[str, int] = field(default_factory=dict)  # the later ones that are not, with when
    etags: dict[int, str] = field(default_factory=dict)
    # Months whose new games are still to be read. Each keeps the floor that it had.
    owed: dict[int, int] = field(default_factory=dict)
    # Months that still have to give up to so many of the account's last 30 games.
    short: dict[int, int] = field(default_factory=dict)
    # While the list of months fails: before which month, and for how many of those 30, to look.
    unlisted: tuple[int, int] | None = None

    @classmethod
    def from_json(cls, mark: FeedMark) -> Self:
        by_month: FeedMark = {k: {int(m): v for m, v in mark.get(k, {}).items()} for k in _BY_MONTH}
        return cls(**mark | by_month)

    def owe(self, months: Months) -> None:
        """Each of them that may have new games."""
        recent = (month for month in months.oldest_first if month >= _month_of(self.floor))
        self.owed = dict.fromkeys(recent, self.floor) | self.owed
        if months.failure:
            return
        if self.unlisted:
            (before, wanted), self.unlisted = self.unlisted, None
            older = (month for month in months.oldest_first[-_FIRST_MONTHS:] if month < before)
            self.short = dict.fromkeys(older, wanted) | self.short
        self.owed = {m: floor for m, floor in self.owed.items() if m in months.oldest_first}
        self.short = {m: wanted for m, wanted in self.short.items() if m in months.oldest_first}

    def move_on(self, passed: Mapping[str, int], months: Months) -> None:
        seen = self.seen | dict(passed)
        # With no list of months, an idle account would be asked for more of them as time goes by.
        latest = max([*seen.values(), int(time.time()) if months.failure else 0])
        self.floor = max(self.floor, latest - _LATE_SECONDS)
        self.seen = {key: ended for key, ended in seen.items() if self._may_seem_new(ended)}
        self.etags = {m: tag for m, tag in self.etags.items() if m >= _month_of(self.floor)}

    def _may_seem_new(self, ended: int) -> bool:
        its_months = {_month_of(ended), _month_of(ended + 2 * _DAY)}
        return ended > self.floor or not its_months.isdisjoint(self.owed)


@dataclass(frozen=True)
class _ArchivedGame:
    key: str
    ended: int  # in seconds
    is_wanted: bool
    listed: FeedGame


class _Month(NamedTuple):
    games: list[_ArchivedGame]  # oldest first; none if the ETag still holds
    etag: str


@dataclass
class _Look:
    """One look at an account, in which each month is asked for once at most."""

    name: str
    speeds: Collection[str]
    months: Months
    read: dict[int, _Month] = field(default_factory=dict)
    failed: dict[int, SiteError] = field(default_factory=dict)

    @property
    def problem(self) -> str | None:
        # Without the list, nothing says that a month which is not found has games.
        failed = [
            month
            for month, failure in sorted(self.failed.items())
            if not (self.months.failure and isinstance(failure, NotFoundError))
        ]
        if not failed:
            return None
        first = date(failed[0] // 12, failed[0] % 12 + 1, 1)
        which = counted(len(failed), "month") if failed[1:] else f"{first:%B %Y}"
        return f"Chess.com does not give the games of {which} just now. I will try again."


class ChesscomFeed:
    def __init__(self, chesscom: Chesscom, spacing: Spacing) -> None:
        self._chesscom, self._spacing = chesscom, spacing

    async def since(self, name: str, mark: FeedMark, speeds: Collection[str]) -> FeedPage:
        look = _Look(name, speeds, await self._chesscom.months(name, self._spacing))
        own = _ChesscomMark.from_json(mark)
        own.owe(look.months)
        earlier = await self._of_the_last_thirty(look, own)
        passed, taken, has_more = list[_ArchivedGame](), list[_ArchivedGame](), False
        for month, floor in sorted(own.owed.items(), reverse=True):
            if not (read := await self._month(look, month, own.etags.get(month, ""))):
                continue
            passed += (game for game in read.games if game.ended <= floor)
            new = [game for game in read.games if game.ended > floor and game.key not in own.seen]
            taken += (fitting := _first(new, PAGE - len(_wanted(taken))))
            if has_more := len(fitting) < len(new):
                break
            own.etags[month] = read.etag
            del own.owed[month]
        own.move_on({game.key: game.ended for game in (*passed, *taken)}, look.months)
        games = [*earlier, *_wanted(taken)]
        return FeedPage(games, vars(own), has_more, bool(taken), look.problem)

    async def latest(self, name: str, mark: FeedMark, speeds: Collection[str]) -> FeedPage:
        look = _Look(name, speeds, await self._chesscom.months(name, self._spacing))
        own, recent = _ChesscomMark.from_json(mark), look.months.oldest_first[-_FIRST_MONTHS:]
        own.short = dict.fromkeys(recent, FIRST_GAMES)
        games = await self._of_the_last_thirty(look, own)
        if look.failed and not look.read:
            raise look.months.failure or SiteError(str(look.problem))
        if look.months.failure and len(games) < FIRST_GAMES:
            own.unlisted = recent[0], FIRST_GAMES - len(games)
        if mark:
            return FeedPage(games, vars(own), has_more=True)
        seen = {game.key: game.ended for read in look.read.values() for game in read.games}
        if len(games) == FIRST_GAMES:
            own.floor = min(seen.values()) - 1  # no older game is wanted, even later
        own.etags = {month: read.etag for month, read in look.read.items()}
        own.owed = dict.fromkeys(own.short, int(time.time()))
        own.move_on(seen, look.months)
        return FeedPage(games, vars(own), is_active=bool(seen), problem=look.problem)

    async def earlier(self, name: str, mark: FeedMark) -> FeedPage:
        """A month at a time. One that fails is asked for again by the next walk."""
        since = mark.get("since", 0)
        if not (walk := mark.get("walk")):
            months = await self._chesscom.months(name, self._spacing)
            wanted = [month for month in months.oldest_first if month >= since]
            walk = {"months": wanted[-_MOST_MONTHS:], "failed": []}
            if not months.failure:  # or else they are guesses, and older ones may be missing
                since = _month_of(int(time.time()) - _LATE_SECONDS)
        left, games = list(walk["months"]), []
        look = _Look(name, list(Speed), Months(left))
        if left and (read := await self._month(look, left.pop())):
            games = _wanted(read.games)
        failed = [*walk["failed"], *look.failed]
        if any(isinstance(failure, NoAnswerError) for failure in look.failed.values()):
            failed, left = failed + left, []
        problem = f"Chess.com did not give the games of {counted(len(failed), 'month')} just now."
        onward = {"months": left, "failed": failed} if left else None
        mark = {"since": min([since, *failed]), "walk": onward}
        return FeedPage(games, mark, bool(left), problem=problem if failed else None)

    async def is_gone(self, name: str) -> bool:
        return await self._chesscom.is_gone(name, self._spacing)

    async def _of_the_last_thirty(self, look: _Look, own: _ChesscomMark) -> list[FeedGame]:
        """Those that the months which are `short` can give now."""
        games: list[FeedGame] = []
        for month in sorted(own.short, reverse=True):
            room = own.short.pop(month) - len(games)
            if room > 0 and (read := await self._month(look, month)):
                games += _wanted(read.games)[-room:]
            elif room > 0:
                own.short[month] = room
        return games

    async def _month(self, look: _Look, month: int, etag: str = "") -> _Month | None:
        """None if it cannot be read now."""
        silences = sum(isinstance(failure, NoAnswerError) for failure in look.failed.values())
        if month not in look.read and month not in look.failed and silences < _MOST_SILENCES:
            try:
                games, etag = await self._chesscom.poll_month(look.name, month, etag, self._spacing)
            except PausedError:
                raise
            except SiteError as failure:
                look.failed[month] = failure
            else:
                read = await asyncio.to_thread(_read, games, look.name, look.speeds)
                look.read[month] = _Month(read, etag)
        return look.read.get(month)


def _month_of(seconds: int) -> int:
    """At the earliest, whatever zone the site files by."""
    day = utc_time(max(0, seconds - _DAY))
    return day.year * 12 + day.month - 1


def _wanted(games: Iterable[_ArchivedGame]) -> list[FeedGame]:
    return [game.listed for game in games if game.is_wanted]


def _first(games: Sequence[_ArchivedGame], most_wanted: int) -> Sequence[_ArchivedGame]:
    places = [place for place, game in enumerate(games) if game.is_wanted]
    return games[: places[most_wanted]] if len(places) > most_wanted else games


def _read(games: Iterable[Archived], name: str, speeds: Collection[str]) -> list[_ArchivedGame]:
    """Oldest first."""
    seen, players = [], set[str]()
    for game in games:
        try:
            seen.append(_seen(game, speeds))
            players.update(game[side]["username"].lower() for side in ("white", "black"))
        except (LookupError, TypeError, ValueError, AttributeError):
            _log.warning("A game in a Chess.com player's archive cannot be read whole")
    if players and name not in players:
        raise StoppedError("That account seems to have a new name. Give it with /link.")
    return sorted(seen, key=lambda game: game.ended)


def _seen(game: Archived, speeds: Collection[str]) -> _ArchivedGame:
    if (link := link_of(game)) is None:
        raise ValueError("no link")
    speed = speed_of_control(str(game.get("time_control"))) or Speed.DAILY
    is_chess = game.get("rules", "chess") in _RULES and bool(game.get("pgn"))
    is_wanted = is_chess and speed in speeds and not has_a_bot(game)
    content = {key: value for key, value in game.items() if key not in _UNUSED}
    listed = FeedGame(link.url, speed, utc_time(game["end_time"]), content)
    # A digest, so that the game's id is gone once the opponent has had it erased.
    key = hashlib.sha256(f"{link.kind} {link.id}".encode()).hexdigest()[:16]
    return _ArchivedGame(key, int(game["end_time"]), is_wanted, listed)
