"""Chess.com's published API, which finds a game only through a player's monthly archives."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import aiohttp

from bot.config import ChesscomSettings
from bot.errors import KibitzError, NotFoundError, SiteError
from bot.games._http import Site
from bot.games._start import starting_board
from bot.games.game import Found
from bot.games.links import ChesscomGame, find_links
from bot.games.pgn import read_game, split_games

_MONTH_BYTES = 25_000_000
_MOST_MONTHS = 8
# Live ids rise with time: (id, year), each from January.
_LIVE_IDS = (
    (2_524_491_235, 2018),
    (4_355_135_133, 2020),
    (34_897_913_463, 2022),
    (66_500_575_131, 2023),
    (97_872_578_329, 2024),
    (129_688_175_007, 2025),
    (161_596_628_091, 2026),
)

Archived = dict[str, Any]


class Chesscom(Site):
    def __init__(self, settings: ChesscomSettings, session: aiohttp.ClientSession) -> None:
        super().__init__("Chess.com", settings, session)
        self._root = "" if settings.base_url.endswith("/pub") else "/pub"

    async def game(self, link: ChesscomGame, name: str) -> Archived | None:
        """Look in the likeliest month, then narrow down by the ids that each month holds."""
        months, kind = await self._months(name), link.kind or "live"
        for attempt in range(_MOST_MONTHS):
            if not months:
                break
            month = _next_guess(months, link, attempt)
            listed = [(game, _link(game)) for game in await self._games(name, month)]
            same_id = [(g, found) for g, found in listed if found and found.id == link.id]
            for wanted in (link.kind,) if link.kind else ("live", "daily"):
                if game := next((g for g, found in same_id if found.kind == wanted), None):
                    return game
            ids = [found.id for _, found in listed if found and found.kind == kind]
            months.remove(month)
            # Daily games are filed by when they ended, so their ids are in no order.
            if ids and kind == "live" and link.id < min(ids):
                months = [other for other in months if other < month]
            elif ids and kind == "live" and link.id > max(ids):
                months = [other for other in months if other > month]
        return None

    async def latest_game(self, name: str) -> Archived | None:
        for month in reversed((await self._months(name))[-2:]):
            if games := await self._games(name, month):
                return max(games, key=lambda game: game.get("end_time", 0))
        return None

    async def check_player(self, name: str) -> None:
        await self.get_json(f"{self._root}/player/{name.lower()}", _MONTH_BYTES)

    async def _months(self, name: str) -> list[int]:
        """The months with games, each as year * 12 + month - 1."""
        try:
            path = f"{self._root}/player/{name.lower()}/games/archives"
            listing = await self.get_json(path, _MONTH_BYTES)
        except NotFoundError:
            raise NotFoundError(f"Chess.com has no player called {name}.") from None
        dates = re.findall(r"/games/(\d{4})/(\d\d)", str(listing.get("archives")))
        return sorted({int(year) * 12 + int(month) - 1 for year, month in dates})

    async def _games(self, name: str, month: int) -> list[Archived]:
        path = f"{self._root}/player/{name.lower()}/games/{month // 12}/{month % 12 + 1:02}"
        try:
            games = (await self.get_json(path, _MONTH_BYTES)).get("games")
        except NotFoundError:
            return []
        if not isinstance(games, list) or not all(isinstance(game, dict) for game in games):
            raise SiteError("Chess.com sent something that I cannot read. Paste the game's PGN.")
        return games


def read_archived(archived: Mapping[str, Any]) -> Found:
    rules = str(archived.get("rules", "chess"))
    starting_board(rules, archived.get("initial_setup"))  # refuses a variant by its name
    if not archived.get("pgn"):
        raise KibitzError("Chess.com has no moves for that game.")
    text = split_games(str(archived["pgn"]))[0]
    text.tags["Variant"] = rules
    link = _link(archived)
    return Found(replace(read_game(text).game, url=link.url if link else None))


def _link(archived: Mapping[str, Any]) -> ChesscomGame | None:
    links = find_links(str(archived.get("url")))
    return links[0] if links and isinstance(links[0], ChesscomGame) else None


def _next_guess(months: list[int], link: ChesscomGame, attempt: int) -> int:
    if link.kind == "daily" or link.id < _LIVE_IDS[0][0]:
        return months[-1] if link.kind != "live" else months[len(months) // 2]
    if attempt >= 3:
        return months[len(months) // 2]
    index = min(bisect_right(_LIVE_IDS, (link.id, 9999)), len(_LIVE_IDS) - 1)
    (low_id, low_year), (high_id, high_year) = _LIVE_IDS[index - 1 : index + 1]
    year = low_year + (high_year - low_year) * (link.id - low_id) / (high_id - low_id)
    return min(months, key=lambda month: abs(month - year * 12))
