"""New games on Lichess, which lists them as they begin: an open one is asked for again by id."""

import logging
import math
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

from bot.following.feed import FIRST_GAMES, PAGE, FeedGame, FeedMark, FeedPage, utc_time
from bot.games.links import LICHESS_ID, LichessGame
from bot.games.speeds import Speed, speed_of_control
from bot.runtime.tasks import Spacing
from bot.sites.lichess import GAMES_A_POLL, Lichess
from bot.sites.lichess_export import UNPLAYED, has_a_bot, is_being_played

_log = logging.getLogger(__name__)
_MOST_MISSES = 10  # replies that lack a game, before it is taken to be deleted
_EARLIEST_MS = 1_356_998_400_070  # that Lichess takes for `since`
_VARIANTS = ("standard", "chess960", "fromPosition")
_PERFS = {Speed.BULLET: "ultraBullet,bullet", Speed.DAILY: "correspondence"}
_INDEX_LAG_MS = 3_600_000  # a filtered list may lack the latest games
_ONLY_OPEN = dict.fromkeys(("finished", "moves", "clocks", "evals", "opening"), "false")
_MOVES_ALONE = dict.fromkeys(("clocks", "evals", "opening"), "false") | {"ongoing": "true"}
_MOST_PAGES = 30  # of one walk, for those who play mostly variants or bots


@dataclass(frozen=True)
class _ExportedGame:
    id: str
    began: int  # in milliseconds
    is_open: bool
    is_wanted: bool
    listed: FeedGame


class LichessFeed:
    """Its mark has when the latest game began, and the ids of those that are being played."""

    def __init__(self, lichess: Lichess, spacing: Spacing) -> None:
        self._lichess, self._spacing = lichess, spacing

    async def since(self, name: str, mark: FeedMark, speeds: Collection[str]) -> FeedPage:
        new, began, has_more = await self._page(name, mark["began"], PAGE, {}, speeds)
        watched = dict.fromkeys(mark["open"], 0) | mark.get("missing", {})
        listed = {game.id for game in new}
        ids = [id_ for id_ in watched if id_ not in listed]
        earlier = _read(await self._lichess.poll_games(ids, self._spacing), speeds)
        found = _feed_page([*earlier, *new], began, has_more, is_active=bool(new))
        unanswered = set(ids) - {game.id for game in earlier}
        missing = {id_: watched[id_] + 1 for id_ in unanswered if watched[id_] < _MOST_MISSES}
        return replace(found, mark=found.mark | {"missing": missing})

    async def latest(self, name: str, mark: FeedMark, speeds: Collection[str]) -> FeedPage:
        # In this order, so that a game which ends between the two is in one of them.
        playing = await self._being_played(name, speeds)
        latest, floor = {"max": str(FIRST_GAMES)}, 0
        if set(speeds) != set(Speed):
            latest["perfType"] = ",".join(_PERFS.get(Speed(each), each) for each in speeds)
            floor = round(1000 * time.time()) - _INDEX_LAG_MS
        finished = _read(await self._lichess.poll_player(name, latest, self._spacing), speeds)
        began = max([floor, *(game.began for game in finished)])
        found = _feed_page([*playing, *finished], began)
        if not mark:
            return found
        watched = list(dict.fromkeys(mark["open"] + found.mark["open"]))
        return FeedPage(found.games, mark | {"open": watched}, has_more=True)

    async def earlier(self, name: str, mark: FeedMark) -> FeedPage:
        walk = mark.get("walk") or {"since": mark.get("since", _EARLIEST_MS), "pages": 0}
        wanted = _MOVES_ALONE | {"max": str(GAMES_A_POLL), "since": str(walk["since"])}
        wanted |= {"until": str(walk["until"])} if walk["pages"] else {}
        page = await self._lichess.poll_player(name, wanted, self._spacing)
        games = _read(page, list(Speed))
        began = [game.began for game in games]
        # The next walk goes back to the oldest game that is still being played.
        newest = mark["since"] if walk["pages"] else max([walk["since"], *began])
        since = min([newest, *(game.began for game in games if game.is_open)])
        until = min(began, default=0) + 1  # others may have begun in that millisecond
        has_more = len(page) >= GAMES_A_POLL and until < walk.get("until", math.inf)
        has_more &= walk["pages"] + 1 < _MOST_PAGES
        onward = walk | {"until": until, "pages": walk["pages"] + 1} if has_more else None
        return FeedPage(_feed_page(games, 0).games, {"since": since, "walk": onward}, has_more)

    async def is_gone(self, name: str) -> bool:
        return await self._lichess.poll_is_gone(name, self._spacing)

    async def _being_played(self, name: str, speeds: Collection[str]) -> list[_ExportedGame]:
        playing, began, has_more = list[_ExportedGame](), 0, True
        while has_more:
            page, began, has_more = await self._page(name, began, GAMES_A_POLL, _ONLY_OPEN, speeds)
            playing += (game for game in page if game.is_open)
        return playing

    async def _page(
        self, name: str, after: int, size: int, filters: dict[str, str], speeds: Collection[str]
    ) -> tuple[list[_ExportedGame], int, bool]:
        """The games begun after a time, the time to go on from, and whether there may be more."""
        wanted = {"since": str(max(after + 1, _EARLIEST_MS)), "sort": "dateAsc", "max": str(size)}
        wanted |= {"ongoing": "true"} | filters
        page = await self._lichess.poll_player(name, wanted, self._spacing)
        games = _read(page, speeds)
        began = max([after, *(game.began for game in games)])
        has_more = len(page) >= size and began > after
        if has_more and all(game.began == began for game in games):  # no time divides them
            return await self._page(name, after, 2 * size, filters, speeds)
        if has_more:
            began -= 1  # the next game may have begun in the same millisecond, as in a simul
        return games, began, has_more


def _feed_page(
    seen: Iterable[_ExportedGame], began: int, has_more: bool = False, is_active: bool = False
) -> FeedPage:
    wanted = {game.id: game for game in seen if game.is_wanted}.values()
    open_ids = [game.id for game in wanted if game.is_open]
    games = [game.listed for game in wanted if not game.is_open]
    return FeedPage(games, {"began": began, "open": open_ids}, has_more, is_active)


def _read(exports: Iterable[Any], speeds: Collection[str]) -> list[_ExportedGame]:
    seen = []
    for export in exports:
        try:
            seen.append(_seen(export, speeds))
        except (LookupError, TypeError, ValueError, AttributeError):
            _log.warning("A game in a Lichess player's list cannot be read, and is left out")
    return seen


def _seen(export: dict[str, Any], speeds: Collection[str]) -> _ExportedGame:
    if not LICHESS_ID.fullmatch(export["id"]):
        raise ValueError("no id")
    clock, began = export.get("clock"), utc_time(export["createdAt"] / 1000)
    control = f"{int(clock['initial'])}+{int(clock['increment'])}" if clock else ""
    speed = speed_of_control(control) or Speed.DAILY
    ended_at = utc_time(export["lastMoveAt"] / 1000) if "lastMoveAt" in export else began
    is_chess = export.get("variant", "standard") in _VARIANTS
    is_played = export["status"] not in UNPLAYED and not has_a_bot(export)
    is_wanted = is_chess and is_played and speed in speeds
    listed = FeedGame(LichessGame(export["id"]).url, speed, ended_at, export)
    return _ExportedGame(
        export["id"], int(export["createdAt"]), is_being_played(export), is_wanted, listed
    )
