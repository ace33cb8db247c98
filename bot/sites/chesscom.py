"""Chess.com's published API, which finds a game only through a player's monthly archives."""

import asyncio
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple

import aiohttp

from bot.config import ChesscomSettings
from bot.errors import Answers, KibitzError, NotFoundError, PausedError, SiteError, UnavailableError
from bot.games.bots import COACH_EVENT, is_against_a_bot
from bot.games.game import FoundGame
from bot.games.links import ChesscomGame, find_links
from bot.games.numbers import LATEST_SECOND, sensible
from bot.games.pgn import read_game, split_games
from bot.games.starting_position import starting_board
from bot.runtime.tasks import Spacing
from bot.sites.http import JSON, Site

_RECENT_MONTHS = 2  # where most pasted games are
_ABOVE_DAILY_IDS = 2 * 10**9
_MONTH_BYTES = 25_000_000
_MOST_MONTHS = 300  # longer than Chess.com has existed
_SEARCH_SECONDS = 120
_GUESSED_MONTHS = 12
_MOST_FAILED_MONTHS = 3
# The kinds of archived game that a link may mean. The archives give the coach's a daily address.
_FILED_AS = {None: ("live", "daily", None, "coach"), "daily": ("daily", "coach")}

Archived = dict[str, Any]


class Months(NamedTuple):
    oldest_first: Sequence[int]  # each is year * 12 + month - 1
    failure: SiteError | None = None  # of their list. They are then the calendar's latest


class Chesscom(Site):
    _follows_moves = True

    def __init__(self, settings: ChesscomSettings, session: aiohttp.ClientSession) -> None:
        super().__init__("Chess.com", settings, session)
        self._root = "" if settings.base_url.endswith("/pub") else "/pub"

    async def game(self, link: ChesscomGame, name: str) -> Archived | None:
        """None only if every month that may hold it was read, and the game is in none."""
        months = await self.months(name)
        # Few games against bots are archived, so a whole career is not searched for one.
        likely = months.oldest_first[-2:] if link.kind == "computer" else months.oldest_first
        order, seconds, failures = _MonthOrder(likely, link), 0.0, list[SiteError]()
        for month in order:
            if seconds >= _SEARCH_SECONDS:
                raise SiteError(
                    f"{name} has more games on Chess.com than I can look through in "
                    f"{_SEARCH_SECONDS} seconds, and a game that has just ended can take a while "
                    "to appear.",
                    "Paste the game's PGN.",
                )
            began = time.monotonic()
            try:
                games = await asyncio.to_thread(_by_link, await self._games(name, month, months))
            except SiteError as failure:
                failures.append(failure)
                if len(failures) == _MOST_FAILED_MONTHS:
                    break
                continue
            finally:  # waiting for a pause to end is no searching
                seconds += min(time.monotonic() - began, self._settings.timeout_seconds)
            for kind in _FILED_AS.get(link.kind, (link.kind,)):
                if game := games.get(ChesscomGame(link.id, kind)):
                    return game
            order.found(month, games)
        if cause := next(iter(failures), months.failure):
            raise cause
        return None

    async def latest_game(self, name: str) -> Archived | None:
        months = await self.months(name)
        for month in reversed(months.oldest_first[0 if months.failure else -2 :]):
            if games := await self._games(name, month, months):
                try:
                    return max(games, key=lambda g: sensible(g.get("end_time"), LATEST_SECOND))
                except ValueError:
                    raise self._unreadable() from None
        if months.failure:
            raise months.failure
        return None

    async def current_games(self, name: str) -> list[Archived]:
        """Daily ones. It does not publish live games in progress."""
        return self._listed_games(await self._json(f"{self._path(name)}/games", _MONTH_BYTES))

    async def profile_text(self, name: str) -> str:
        """What only the account's owner can write. It raises if there is no such player."""
        if not (profile := await self._json(self._path(name), _MONTH_BYTES)):
            raise self._unreadable()
        if _is_closed(profile):
            raise KibitzError(f"The Chess.com account {name} is closed.")
        return f"{profile.get('location', '')} {profile.get('name', '')}"

    async def months(self, name: str, spacing: Spacing | None = None) -> Months:
        """With `spacing`, it is a poll. For some accounts the list fails, and the months work."""
        try:
            listed = await self._json(f"{self._path(name)}/games/archives", _MONTH_BYTES, spacing)
            return Months(self._listed_months(listed))
        except PausedError:
            raise
        except NotFoundError:
            if await self.is_gone(name, spacing):
                raise NotFoundError(f"Chess.com has no player called {name}.") from None
            failure = self._withheld()
        except SiteError as error:
            failure = error
        today = datetime.now(UTC)
        this_month = today.year * 12 + today.month - 1
        return Months(range(this_month - _GUESSED_MONTHS + 1, this_month + 1), failure)

    async def is_gone(self, name: str, spacing: Spacing | None = None) -> bool:
        """By the profile."""
        try:
            return _is_closed(await self._json(self._path(name), _MONTH_BYTES, spacing))
        except NotFoundError:
            return True

    async def poll_month(
        self, name: str, month: int, etag: str, spacing: Spacing
    ) -> tuple[list[Archived], str]:
        """Fetched when no member is waiting. There are no games if the ETag still holds."""
        polled = await self._poll(
            self._month_path(name, month), JSON, _MONTH_BYTES, etag=etag, spacing=spacing
        )
        games = [] if polled.body is None else self._listed_games(await self._parsed(polled.body))
        return games, polled.etag

    def _path(self, name: str) -> str:
        return f"{self._root}/player/{name.lower()}"

    def _month_path(self, name: str, month: int) -> str:
        return f"{self._path(name)}/games/{month // 12}/{month % 12 + 1:02}"

    def _listed_months(self, response: Mapping[str, Any]) -> list[int]:
        listed = response.get("archives")
        dates = re.findall(r"/games/(2[0-9]{3})/(0[1-9]|1[0-2])\b", str(listed))
        if not isinstance(listed, list) or (listed and not dates):
            raise self._unreadable()
        return sorted({int(year) * 12 + int(month) - 1 for year, month in dates})[-_MOST_MONTHS:]

    async def _games(self, name: str, month: int, months: Months) -> list[Archived]:
        try:
            response = await self._json(self._month_path(name, month), _MONTH_BYTES)
        except NotFoundError:
            if months.failure:
                return []
            raise self._withheld() from None
        return self._listed_games(response)

    def _withheld(self) -> SiteError:
        return UnavailableError(
            "Chess.com is having trouble with that player's games (error 404).", "Try again later."
        )

    def _listed_games(self, response: Mapping[str, Any]) -> list[Archived]:
        games = response.get("games")
        if not isinstance(games, list) or not all(isinstance(game, dict) for game in games):
            raise self._unreadable()
        return games

    def _remedy(self) -> str:
        if self.contact:
            return super()._remedy()
        return "Chess.com wants to know who asks: the bot's host should set chesscom.contact."


class _MonthOrder:
    """Gives every month once. Tell it what was found in each, and the likeliest come first."""

    def __init__(self, months: Sequence[int], wanted: ChesscomGame) -> None:
        self._left, self._id = sorted(months), wanted.id
        self._kind = wanted.kind or ("daily" if wanted.id < _ABOVE_DAILY_IDS else "live")
        # The game is probably between these two months.
        self._after, self._before = min(months, default=0) - 1, max(months, default=0) + 1

    def __iter__(self) -> Iterator[int]:
        for tried in range(len(self._left)):
            month = self._left[-1] if tried < _RECENT_MONTHS else self._likeliest()
            self._left.remove(month)
            yield month

    def found(self, month: int, games: Iterable[ChesscomGame]) -> None:
        ids = [game.id for game in games if game.kind == self._kind]
        if self._kind == "live":
            ids = [id_ for id_ in ids if id_ % 2 == self._id % 2] or ids
        if not ids or not self._after < month < self._before:
            return
        if self._id > max(ids):
            self._after = month
        elif self._id < min(ids):
            self._before = month
        else:
            self._after = self._before = month

    def _likeliest(self) -> int:
        if between := [month for month in self._left if self._after < month < self._before]:
            return between[len(between) // 2]
        middle = (self._after + self._before) / 2
        return min(reversed(self._left), key=lambda month: abs(month - middle))


def read_archived(archived: Mapping[str, Any], answers: Answers | None = None) -> FoundGame:
    rules, start, pgn = (archived.get(key) or "" for key in ("rules", "initial_setup", "pgn"))
    if not all(isinstance(field, str) for field in (rules, start, pgn)):
        raise SiteError("That Chess.com game cannot be read.", "Try its PGN.")
    starting_board(rules, start)  # refuses a variant by its name
    if not pgn:
        raise KibitzError("Chess.com has no moves for that game.")
    text = split_games(pgn)[0]
    text.tags["Variant"] = rules
    link = link_of(archived)
    url = link.url if link and link.kind != "coach" else None  # which has no known address
    game = replace(read_game(text, answers).game, url=url)
    return FoundGame(replace(game, chesscom_accuracy=_accuracy(archived.get("accuracies"))))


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
    if not (links and isinstance(link := links[0], ChesscomGame)):
        return None
    return replace(link, kind="coach") if _event_of(archived) == COACH_EVENT else link


def has_a_bot(archived: Mapping[str, Any]) -> bool:
    return is_against_a_bot({"Event": _event_of(archived), "Link": str(archived.get("url"))})


def _event_of(archived: Mapping[str, Any]) -> str:
    tag = re.search(r'^\[Event "(.*)"\]', str(archived.get("pgn")), re.MULTILINE)
    return tag[1] if tag else ""


def _is_closed(profile: Mapping[str, Any]) -> bool:
    return str(profile.get("status")).startswith("closed")
