"""Chess.com files games by the month they ended in, and may publish one days late."""

import asyncio
import hashlib
import logging
import time
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.errors import NotFoundError, PausedError, SiteError
from bot.following._listing import FIRST_GAMES, PAGE, Listed, Listing, Mark, StoppedError, moment
from bot.games.chesscom import MOST_FAILED_MONTHS, Archived, Chesscom, Months, has_a_bot, link_of
from bot.games.speeds import Speed, speed_of_control
from bot.tasks import Spacing

_log = logging.getLogger(__name__)
_DAY = 86_400
_LATE_SECONDS = 14 * _DAY  # before the latest game that it has published
_FIRST_MONTHS = 12
_RULES = ("chess", "chess960", "oddschess")
_UNUSED = ("tcn", "fen")


@dataclass(frozen=True)
class _Seen:
    key: str
    ended: int  # in seconds
    is_wanted: bool
    listed: Listed


@dataclass
class _Look:
    """One look at some of an account's months."""

    name: str
    speeds: Collection[str]
    guessed: Collection[int]  # nothing says that these have games
    etags: dict[str, str]
    failed: dict[int, SiteError] = field(default_factory=dict)


class ChesscomFeed:
    """Its mark has a `floor`, up to which all is read, the games `seen` after that, and `etags`.

    A month that is not read to its end is `owed`, and keeps the floor that it had.
    """

    def __init__(self, chesscom: Chesscom, spacing: Spacing) -> None:
        self._chesscom, self._spacing = chesscom, spacing

    async def since(self, name: str, mark: Mark, speeds: Collection[str]) -> Listing:
        months = await self._chesscom.months(name, self._spacing)
        owed = {int(month): floor for month, floor in mark.get("owed", {}).items()}
        floors = {m: mark["floor"] for m in months.oldest_first if m >= _month_of(mark["floor"])}
        floors |= {
            m: floor for m, floor in owed.items() if months.failure or m in months.oldest_first
        }
        guessed = floors.keys() - owed.keys() if months.failure else ()
        look = _Look(name, speeds, guessed, dict(mark["etags"]))
        taken, has_more = list[_Seen](), False
        async for month, games, etag in self._latest_first(floors, look):
            new = [g for g in games if g.ended > floors[month] and g.key not in mark["seen"]]
            taken += (fitting := _first(new, PAGE - len(_wanted(taken))))
            if has_more := len(fitting) < len(new):
                break
            look.etags[str(month)] = etag
            del floors[month]
        later = _moved_on(mark | {"etags": look.etags}, taken, floors, months)
        return Listing(_wanted(taken), later, has_more, bool(taken), _problem(look))

    async def latest(self, name: str, mark: Mark, speeds: Collection[str]) -> Listing:
        months = await self._chesscom.months(name, self._spacing)
        recent = months.oldest_first[-_FIRST_MONTHS:]
        look = _Look(name, speeds, recent if months.failure else (), {})
        seen, floor = list[_Seen](), 0
        async for month, games, etag in self._latest_first(recent, look):
            seen, look.etags[str(month)] = games + seen, etag
            if len(_wanted(seen)) >= FIRST_GAMES:
                floor = seen[0].ended - 1  # no older game is wanted
                break
        if look.failed and not look.etags:
            raise next(iter(look.failed.values()))
        latest, owed = _wanted(seen)[-FIRST_GAMES:], dict.fromkeys(look.failed, floor)
        if mark:
            owed |= {int(month): old for month, old in mark.get("owed", {}).items()}
            return Listing(latest, mark | {"owed": owed}, has_more=True)
        later = _moved_on({"floor": floor, "seen": {}, "etags": look.etags}, seen, owed, months)
        return Listing(latest, later, is_active=bool(seen), problem=_problem(look))

    async def is_gone(self, name: str) -> bool:
        return await self._chesscom.is_gone(name, self._spacing)

    async def _latest_first(
        self, months: Iterable[int], look: _Look
    ) -> AsyncIterator[tuple[int, list[_Seen], str]]:
        """Those that can be read, each with its games and its ETag."""
        for month in sorted(months, reverse=True):
            if len(look.failed) == MOST_FAILED_MONTHS:
                return
            known = look.etags.get(str(month), "")
            try:
                games, etag = await self._chesscom.poll_month(
                    look.name, month, known, self._spacing
                )
            except PausedError:
                raise
            except SiteError as failure:
                if not (isinstance(failure, NotFoundError) and month in look.guessed):
                    look.failed[month] = failure
                    continue
                games, etag = [], ""
            yield month, await asyncio.to_thread(_read, games, look.name, look.speeds), etag


def _wanted(games: Iterable[_Seen]) -> list[Listed]:
    return [game.listed for game in games if game.is_wanted]


def _first(games: Sequence[_Seen], most_wanted: int) -> Sequence[_Seen]:
    places = [place for place, game in enumerate(games) if game.is_wanted]
    return games[: places[most_wanted]] if len(places) > most_wanted else games


def _moved_on(mark: Mark, passed: Iterable[_Seen], owed: dict[int, int], months: Months) -> Mark:
    seen = mark["seen"] | {game.key: game.ended for game in passed}
    # With no list of months, an idle account would be asked for more of them as time goes by.
    newest = max([*seen.values(), int(time.time()) if months.failure else 0])
    floor = max(mark["floor"], newest - _LATE_SECONDS)

    def may_come_again(ended: int) -> bool:
        return ended > floor or _month_of(ended) in owed or _month_of(ended + 2 * _DAY) in owed

    return {
        "floor": floor,
        "seen": {key: ended for key, ended in seen.items() if may_come_again(ended)},
        "etags": {m: tag for m, tag in mark["etags"].items() if int(m) >= _month_of(floor)},
        "owed": owed,
    }


def _problem(look: _Look) -> str | None:
    if not look.failed:
        return None
    months = ", ".join(f"{date(m // 12, m % 12 + 1, 1):%B %Y}" for m in sorted(look.failed))
    return f"Chess.com does not give its games of {months} just now. I will try again."


def _month_of(seconds: int) -> int:
    """At the earliest, whatever zone the site files by."""
    day = moment(max(0, seconds - _DAY))
    return day.year * 12 + day.month - 1


def _read(games: Iterable[Archived], name: str, speeds: Collection[str]) -> list[_Seen]:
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


def _seen(game: Archived, speeds: Collection[str]) -> _Seen:
    if (link := link_of(game)) is None:
        raise ValueError("no link")
    speed = speed_of_control(str(game.get("time_control"))) or Speed.DAILY
    is_chess = game.get("rules", "chess") in _RULES and bool(game.get("pgn"))
    is_wanted = is_chess and speed in speeds and not has_a_bot(game)
    content = {key: value for key, value in game.items() if key not in _UNUSED}
    listed = Listed(link.url, speed, moment(game["end_time"]), content)
    # A digest, so that the game's id is gone once the opponent has had it erased.
    key = hashlib.sha256(f"{link.kind} {link.id}".encode()).hexdigest()[:16]
    return _Seen(key, int(game["end_time"]), is_wanted, listed)
