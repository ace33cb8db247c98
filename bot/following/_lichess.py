"""Lichess lists games by when they began. So one that is being played is asked for again by id."""

import logging
import re
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from bot.following._listing import FIRST_GAMES, PAGE, Listed, Listing, Mark, moment
from bot.games.lichess import Lichess
from bot.games.lichess_export import is_being_played
from bot.games.links import LichessGame
from bot.games.speeds import Speed, speed_of_control
from bot.tasks import Spacing

_log = logging.getLogger(__name__)
_MOST_OPEN = 200  # games being played, for one account
_VARIANTS = ("standard", "chess960", "fromPosition")
_UNPLAYED = ("aborted", "noStart")
_PERFS = {Speed.BULLET: "ultraBullet,bullet", Speed.DAILY: "correspondence"}
_INDEX_LAG_MS = 3_600_000  # a filtered list may lack the latest games
_BARE = dict.fromkeys(("moves", "clocks", "evals", "opening"), "false")


@dataclass(frozen=True)
class _Seen:
    id: str
    began: int  # in milliseconds
    is_open: bool
    is_wanted: bool
    listed: Listed


class LichessFeed:
    def __init__(self, lichess: Lichess, spacing: Spacing) -> None:
        self._lichess, self._spacing = lichess, spacing

    async def since(self, name: str, mark: Mark, speeds: Collection[str]) -> Listing:
        since = {"since": str(mark["began"] + 1), "sort": "dateAsc", "ongoing": "true"}
        page = await self._games_of(name, since | {"max": str(PAGE)})
        new, earlier = _read(page, speeds), []
        if ids := [id_ for id_ in mark["open"] if id_ not in {game.id for game in new}]:
            earlier = _read(await self._lichess.poll_games(ids, self._spacing), speeds)
        began = max([mark["began"], *(game.began for game in new)])
        has_more = len(page) >= PAGE and began > mark["began"]
        if has_more and began - 1 > mark["began"]:
            began -= 1  # the next game may have begun in the same millisecond, as in a simul
        return _listing([*earlier, *new], began, has_more, is_active=bool(new))

    async def latest(self, name: str, mark: Mark, speeds: Collection[str]) -> Listing:
        # In this order, so that a game which ends between the two is in one of them.
        only_open = {"max": str(_MOST_OPEN), "ongoing": "true", "finished": "false"}
        playing = _read(await self._games_of(name, only_open | _BARE), speeds)
        latest, floor = {"max": str(FIRST_GAMES)}, 0
        if set(speeds) != set(Speed):
            latest["perfType"] = ",".join(_PERFS.get(Speed(each), each) for each in speeds)
            floor = round(1000 * time.time()) - _INDEX_LAG_MS
        finished = _read(await self._games_of(name, latest), speeds)
        began = max([floor, *(game.began for game in finished)])
        found = _listing([*(game for game in playing if game.is_open), *finished], began)
        if not mark:
            return found
        watched = list(dict.fromkeys(mark["open"] + found.mark["open"]))[-_MOST_OPEN:]
        return Listing(found.games, mark | {"open": watched}, has_more=True)

    async def _games_of(self, name: str, filters: dict[str, str]) -> list[Any]:
        return await self._lichess.poll_player(name, filters, self._spacing)


def _listing(
    seen: Iterable[_Seen], began: int, has_more: bool = False, is_active: bool = False
) -> Listing:
    wanted = {game.id: game for game in seen if game.is_wanted}.values()
    open_ids = [game.id for game in wanted if game.is_open][-_MOST_OPEN:]
    games = [game.listed for game in wanted if not game.is_open]
    return Listing(games, {"began": began, "open": open_ids}, has_more, is_active)


def _read(exports: Iterable[Any], speeds: Collection[str]) -> list[_Seen]:
    seen = []
    for export in exports:
        try:
            seen.append(_seen(export, speeds))
        except (LookupError, TypeError, ValueError, AttributeError):
            _log.warning("A game in a Lichess player's list cannot be read, and is left out")
    return seen


def _seen(export: dict[str, Any], speeds: Collection[str]) -> _Seen:
    if not re.fullmatch("[A-Za-z0-9]{8}", export["id"]):
        raise ValueError("no id")
    clock, began = export.get("clock"), moment(export["createdAt"] / 1000)
    control = f"{int(clock['initial'])}+{int(clock['increment'])}" if clock else ""
    speed = speed_of_control(control) or Speed.DAILY
    ended_at = moment(export["lastMoveAt"] / 1000) if "lastMoveAt" in export else began
    is_chess = export.get("variant", "standard") in _VARIANTS
    is_wanted = is_chess and speed in speeds and export["status"] not in _UNPLAYED
    listed = Listed(LichessGame(export["id"]).url, speed, ended_at, export)
    return _Seen(export["id"], int(export["createdAt"]), is_being_played(export), is_wanted, listed)
