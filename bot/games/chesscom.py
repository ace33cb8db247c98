"""Chess.com's published API, which finds a game only through a player's monthly archives."""

import asyncio
import re
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import aiohttp

from bot.config import ChesscomSettings
from bot.errors import Answers, KibitzError, NotFoundError, SiteError
from bot.games._http import Site
from bot.games._months import MonthOrder
from bot.games._numbers import LATEST_SECOND, sensible
from bot.games._start import starting_board
from bot.games.game import Found
from bot.games.links import ChesscomGame, find_links
from bot.games.pgn import read_game, split_games
from bot.tasks import Spacing

_JSON = "application/json"
_MONTH_BYTES = 25_000_000
_MOST_MONTHS = 300  # longer than Chess.com has existed
_SEARCH_SECONDS = 120
_MOST_FAILED_MONTHS = 3

Archived = dict[str, Any]


class Chesscom(Site):
    _follows_moves = True

    def __init__(self, settings: ChesscomSettings, session: aiohttp.ClientSession) -> None:
        super().__init__("Chess.com", settings, session)
        self._root = "" if settings.base_url.endswith("/pub") else "/pub"

    async def game(self, link: ChesscomGame, name: str) -> Archived | None:
        """None only if every month of the player's was read, and the game is in none."""
        deadline = time.monotonic() + _SEARCH_SECONDS
        months = MonthOrder(await self._months(name), link)
        failures: list[SiteError] = []
        for month in months:
            if time.monotonic() > deadline:
                raise SiteError(
                    f"{name} has more games on Chess.com than I can look through in "
                    f"{_SEARCH_SECONDS} seconds, and a game that has just ended can take a while "
                    "to appear. Paste the game's PGN."
                )
            try:
                games = await asyncio.to_thread(_by_link, await self._games(name, month))
            except SiteError as failure:
                failures.append(failure)
                if len(failures) == _MOST_FAILED_MONTHS:
                    break
                continue
            for kind in (link.kind,) if link.kind else ("live", "daily", None):
                if game := games.get(ChesscomGame(link.id, kind)):
                    return game
            months.held(month, games)
        if failures:
            raise failures[0]
        return None

    async def latest_game(self, name: str) -> Archived | None:
        for month in reversed((await self._months(name))[-2:]):
            if games := await self._games(name, month):
                try:
                    return max(
                        games, key=lambda game: sensible(game.get("end_time"), LATEST_SECOND)
                    )
                except ValueError:
                    raise self._unreadable() from None
        return None

    async def current_games(self, name: str) -> list[Archived]:
        """Daily ones. It does not publish live games in progress."""
        return self._listed_games(await self.get_json(f"{self._path(name)}/games", _MONTH_BYTES))

    async def check_player(self, name: str) -> None:
        await self.profile_text(name)

    async def profile_text(self, name: str) -> str:
        """What only the account's owner can write."""
        if not (profile := await self.get_json(self._path(name), _MONTH_BYTES)):
            raise self._unreadable()
        if str(profile.get("status")).startswith("closed"):
            raise KibitzError(f"The Chess.com account {name} is closed.")
        return f"{profile.get('location', '')} {profile.get('name', '')}"

    async def poll_months(self, name: str, spacing: Spacing) -> list[int]:
        """Fetched when no member is waiting for Chess.com. Each is year * 12 + month - 1."""
        polled = await self._poll(
            f"{self._path(name)}/games/archives", _JSON, _MONTH_BYTES, spacing=spacing
        )
        return self._listed_months(await self._parsed(polled.body or b""))

    async def poll_month(
        self, name: str, month: int, etag: str, spacing: Spacing
    ) -> tuple[list[Archived], str]:
        """The same, for a month's games and its ETag. There are none if the ETag still holds."""
        try:
            polled = await self._poll(
                self._month_path(name, month), _JSON, _MONTH_BYTES, etag=etag, spacing=spacing
            )
        except NotFoundError:
            return [], ""
        games = [] if polled.body is None else self._listed_games(await self._parsed(polled.body))
        return games, polled.etag

    def _path(self, name: str) -> str:
        return f"{self._root}/player/{name.lower()}"

    def _month_path(self, name: str, month: int) -> str:
        return f"{self._path(name)}/games/{month // 12}/{month % 12 + 1:02}"

    async def _months(self, name: str) -> list[int]:
        try:
            reply = await self.get_json(f"{self._path(name)}/games/archives", _MONTH_BYTES)
        except NotFoundError:
            raise NotFoundError(f"Chess.com has no player called {name}.") from None
        return self._listed_months(reply)

    def _listed_months(self, reply: Mapping[str, Any]) -> list[int]:
        listed = reply.get("archives")
        dates = re.findall(r"/games/(2[0-9]{3})/(0[1-9]|1[0-2])\b", str(listed))
        if not isinstance(listed, list) or (listed and not dates):
            raise self._unreadable()
        return sorted({int(year) * 12 + int(month) - 1 for year, month in dates})[-_MOST_MONTHS:]

    async def _games(self, name: str, month: int) -> list[Archived]:
        try:
            reply = await self.get_json(self._month_path(name, month), _MONTH_BYTES)
        except NotFoundError:
            return []
        return self._listed_games(reply)

    def _listed_games(self, reply: Mapping[str, Any]) -> list[Archived]:
        games = reply.get("games")
        if not isinstance(games, list) or not all(isinstance(game, dict) for game in games):
            raise self._unreadable()
        return games

    def _remedy(self) -> str:
        if self.contact:
            return super()._remedy()
        return "Chess.com wants to know who asks: the bot's host should set chesscom.contact."


def read_archived(archived: Mapping[str, Any], answers: Answers | None = None) -> Found:
    rules, start, pgn = (archived.get(key) or "" for key in ("rules", "initial_setup", "pgn"))
    if not all(isinstance(field, str) for field in (rules, start, pgn)):
        raise SiteError("That Chess.com game cannot be read. Try its PGN.")
    starting_board(rules, start)  # refuses a variant by its name
    if not pgn:
        raise KibitzError("Chess.com has no moves for that game.")
    text = split_games(pgn)[0]
    text.tags["Variant"] = rules
    link = link_of(archived)
    game = replace(read_game(text, answers).game, url=link.url if link else None)
    return Found(replace(game, chesscom_accuracy=_accuracy(archived.get("accuracies"))))


def _accuracy(given: Any) -> tuple[float, float] | None:
    """It is there only if somebody has opened the game's review."""
    try:
        white, black = (sensible(given[side], 100) for side in ("white", "black"))
    except (LookupError, TypeError, ValueError):
        return None
    return (white, black) if min(white, black) > 0 else None


def _by_link(games: list[Archived]) -> dict[ChesscomGame, Archived]:
    return {link: game for game in games if (link := link_of(game))}


def link_of(archived: Mapping[str, Any]) -> ChesscomGame | None:
    links = find_links(str(archived.get("url")))
    return links[0] if links and isinstance(links[0], ChesscomGame) else None
