"""Chess.com files games by the month they ended in, and may publish one hours late."""

import asyncio
import hashlib
import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from bot.errors import SiteError
from bot.following._listing import FIRST_GAMES, PAGE, Listed, Listing, Mark, RenamedError, moment
from bot.games.chesscom import Archived, Chesscom, link_of
from bot.games.speeds import Speed, speed_of_control
from bot.tasks import Spacing

_log = logging.getLogger(__name__)
_LATE_SECONDS = 13 * 3600  # its data may be 12 hours old
_FIRST_MONTHS = 12
_RULES = ("chess", "chess960", "oddschess")
_UNUSED = ("tcn", "fen")


@dataclass(frozen=True)
class _Seen:
    key: str
    ended: int  # in seconds
    is_wanted: bool
    listed: Listed


class ChesscomFeed:
    """Its mark has a time up to which all is read, the games seen after that, and ETags."""

    def __init__(self, chesscom: Chesscom, spacing: Spacing) -> None:
        self._chesscom, self._spacing = chesscom, spacing

    async def since(self, name: str, mark: Mark, speeds: Collection[str]) -> Listing:
        months = await self._chesscom.poll_months(name, self._spacing)
        new: list[_Seen] = []
        etags: dict[str, str] = {}
        for month in (month for month in months if month >= _month_of(mark["floor"])):
            games, etag = await self._month(name, month, mark["etags"].get(str(month), ""), speeds)
            new += [g for g in games if g.ended > mark["floor"] and g.key not in mark["seen"]]
            if len(wanted := [game for game in new if game.is_wanted]) > PAGE:
                taken = [game for game in new if game.ended <= wanted[PAGE - 1].ended]
                return _listing(taken, taken, mark | {"etags": etags}, has_more=True)
            etags[str(month)] = etag
        return _listing(new, new, mark | {"etags": etags})

    async def latest(self, name: str, mark: Mark, speeds: Collection[str]) -> Listing:
        seen: list[_Seen] = []
        etags: dict[str, str] = {}
        months = await self._chesscom.poll_months(name, self._spacing)
        for month in reversed(months[-_FIRST_MONTHS:]):
            try:
                games, etags[str(month)] = await self._month(name, month, "", speeds)
            except SiteError:
                if not seen:
                    raise
                break  # some old months fail for good
            seen = games + seen
            if sum(game.is_wanted for game in seen) >= FIRST_GAMES:
                break
        latest = [game for game in seen if game.is_wanted][-FIRST_GAMES:]
        if mark:
            return Listing([game.listed for game in latest], mark, has_more=True)
        # Months that were not read hold only older games, which are not wanted later either.
        floor = seen[0].ended - 1 if seen else 0
        return _listing(latest, seen, {"floor": floor, "seen": {}, "etags": etags})

    async def _month(
        self, name: str, month: int, etag: str, speeds: Collection[str]
    ) -> tuple[list[_Seen], str]:
        games, etag = await self._chesscom.poll_month(name, month, etag, self._spacing)
        return await asyncio.to_thread(_read, games, name, speeds), etag


def _listing(
    taken: Sequence[_Seen], passed: Sequence[_Seen], mark: Mark, has_more: bool = False
) -> Listing:
    seen = mark["seen"] | {game.key: game.ended for game in passed}
    floor = max(mark["floor"], max(seen.values(), default=0) - _LATE_SECONDS)
    later = {
        "floor": floor,
        "seen": {key: ended for key, ended in seen.items() if ended > floor},
        "etags": {m: tag for m, tag in mark["etags"].items() if int(m) >= _month_of(floor)},
    }
    games = [game.listed for game in taken if game.is_wanted]
    return Listing(games, later, has_more, is_active=bool(passed))


def _month_of(seconds: int) -> int:
    """At the earliest, whatever zone the site files by."""
    day = moment(seconds - 86_400)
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
        raise RenamedError("That account seems to have a new name. Give it with /link.")
    return sorted(seen, key=lambda game: game.ended)


def _seen(game: Archived, speeds: Collection[str]) -> _Seen:
    if (link := link_of(game)) is None:
        raise ValueError("no link")
    speed = speed_of_control(str(game.get("time_control"))) or Speed.DAILY
    is_wanted = game.get("rules", "chess") in _RULES and speed in speeds and bool(game.get("pgn"))
    content = {key: value for key, value in game.items() if key not in _UNUSED}
    listed = Listed(link.url, speed, moment(game["end_time"]), content)
    # A digest, so that the game's id is gone once the opponent has had it erased.
    key = hashlib.sha256(f"{link.kind} {link.id}".encode()).hexdigest()[:16]
    return _Seen(key, int(game["end_time"]), is_wanted, listed)
