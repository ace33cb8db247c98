"""The Lichess API."""

import asyncio
import json
import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import aiohttp
from yarl import URL

from bot.config import LichessSettings
from bot.errors import KibitzError, NotFoundError, RefusedError, SiteError, UnusableLinkError
from bot.games.links import LICHESS_ID, LichessGame, LichessStudy
from bot.games.pgn import MAX_BYTES
from bot.runtime.tasks import Spacing
from bot.sites.http import JSON, Site
from bot.text import decode

_GAME_BYTES = 1_000_000
_NDJSON = "application/x-ndjson"
_LIST_BYTES = 5_000_000
_BY_IDS = "/api/games/export/_ids"
_RESULTS_ONLY = dict.fromkeys(("moves", "clocks", "evals", "opening"), "false")
_MOVES_ONLY = _RESULTS_ONLY | {"moves": "true"}
_MOST_CURRENT = 200
IDS_A_REQUEST = 300
GAMES_A_POLL = 100  # it sends 20 a second, and a reply has to end within the timeout
LONGEST_GAME = timedelta(hours=10)  # on a tournament's challenge
_FOR_TOKENS = re.compile("/game/export/|/api/games/|/api/broadcast/")
_OPEN_STATES = ("created", "offline", "accepted")
_EXTRAS = dict.fromkeys(("clocks", "evals", "opening"), "true")


class _PrivateStudyError(UnusableLinkError, SiteError):
    pass


class Lichess(Site):
    def __init__(self, settings: LichessSettings, session: aiohttp.ClientSession) -> None:
        super().__init__("Lichess", settings, session, settings.token.get_secret_value())

    async def game(self, link: LichessGame) -> dict[str, Any]:
        try:
            return await self._export(link.id)
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no game at that link.", "Check that it is whole."
            ) from None

    async def latest_game(self, name: str) -> dict[str, Any] | None:
        """The player's latest finished game."""
        params = _EXTRAS | {"max": "1", "finished": "true", "ongoing": "false"}
        path = f"/api/games/user/{name}"
        try:
            body = await self._request(path, _NDJSON, _GAME_BYTES, params)
        except NotFoundError:
            try:
                await self.profile_text(name)
            except NotFoundError:
                raise NotFoundError(f"Lichess has no player called {name}.") from None
            raise RefusedError(
                f"Lichess will not list {name}'s games for me.", self._remedy(), 404
            ) from None
        return await self._parsed(body) or None

    async def current_games(self, name: str) -> list[Any]:
        params = _MOVES_ONLY | {"ongoing": "true", "finished": "false", "max": str(_MOST_CURRENT)}
        return await self._list(f"/api/games/user/{name}", params)

    async def games_with_moves(self, ids: Sequence[str]) -> list[Any]:
        return await self._by_ids(ids, IDS_A_REQUEST, _MOVES_ONLY)

    async def study(self, link: LichessStudy, *, with_sides: bool = False) -> str:
        if link.chapter:
            path = f"/api/study/{link.id}/{link.chapter}.pgn"
        else:
            path = f"/api/{'broadcast/round' if link.broadcast else 'study'}/{link.id}.pgn"
        try:
            params = {"orientation": "true"} if with_sides else None
            body = await self._request(path, "application/x-chess-pgn", MAX_BYTES, params)
            return await asyncio.to_thread(decode, body, "utf-8")
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no public study or broadcast at that link.", "Paste the PGN instead."
            ) from None
        except RefusedError as refusal:
            # With a token, a 401 is about the token.
            is_private = refusal.status == 403 or (refusal.status == 401 and not self._token)
            if link.broadcast or not is_private:
                raise
            raise _PrivateStudyError(
                "That study is private, or does not allow export. Its owner can change that in "
                "its settings, or you can paste the chapter's PGN."
            ) from None

    async def puzzles(self, theme: str, difficulty: str, count: int) -> list[Any]:
        params = {"nb": str(count), "difficulty": difficulty}
        body = await self._request(f"/api/puzzle/batch/{theme}", JSON, _GAME_BYTES, params)
        if not isinstance(found := (await self._parsed(body)).get("puzzles"), list):
            raise self._unreadable()
        return found

    async def daily_puzzle(self) -> dict[str, Any]:
        return await self._json("/api/puzzle/daily", _GAME_BYTES)

    async def profile_text(self, name: str) -> str:
        """What only the account's owner can write. It raises if there is no such player."""
        if not (user := await self._json(f"/api/user/{name.lower()}", _GAME_BYTES)):
            raise self._unreadable()
        if user.get("disabled") is True:
            raise KibitzError(f"The Lichess account {name} is closed.")
        profile = user["profile"] if isinstance(user.get("profile"), dict) else {}
        return f"{profile.get('bio', '')} {profile.get('location', '')}"

    async def poll_player(
        self, name: str, filters: Mapping[str, str], spacing: Spacing
    ) -> list[Any]:
        """Whole games, fetched when no member is waiting for Lichess. `filters` must set max."""
        return await self._list(f"/api/games/user/{name}", _EXTRAS | dict(filters), spacing)

    async def poll_games(self, ids: Sequence[str], spacing: Spacing) -> list[Any]:
        """The same, by their ids."""
        return await self._by_ids(ids, GAMES_A_POLL, _EXTRAS, spacing)

    async def poll_is_gone(self, name: str, spacing: Spacing) -> bool:
        """By the profile. A list of games is "not found" also for a client that is turned away."""
        try:
            user = await self._json(f"/api/user/{name}", _GAME_BYTES, spacing)
        except NotFoundError:
            return True
        return user.get("disabled") is True

    async def games(self, ids: Sequence[str], *, is_a_poll: bool = False) -> list[Any]:
        """Up to 300, without moves. A challenge that nobody has taken up is not among them."""
        request = (_BY_IDS, _NDJSON, _LIST_BYTES, _RESULTS_ONLY, ",".join(ids))
        body = (await self._poll(*request)).body if is_a_poll else await self._request(*request)
        return await self._parsed_lines(body or b"")

    async def open_challenge(self, white: str, black: str, clock: str, title: str) -> str:
        """For these two alone, and unrated on Lichess. Returns its id, which the game takes.

        The clock is such as "10+5", or "3 days" for each move.
        """
        form = {"users": f"{white},{black}", "rated": "false", "name": title}
        minutes, _, increment = clock.partition("+")
        if increment:
            form |= {"clock.limit": str(60 * int(minutes)), "clock.increment": increment}
        else:
            form["days"] = clock.split()[0]
        body = await self._request("/api/challenge/open", JSON, _GAME_BYTES, None, form)
        challenge = await self._parsed(body)
        if not LICHESS_ID.fullmatch(challenge_id := str(challenge.get("id"))):
            raise self._unreadable()
        return challenge_id

    async def is_open(self, challenge_id: str) -> bool:
        """The first to join can cancel a challenge, and one that nobody watches is deleted."""
        try:
            shown = await self._json(f"/api/challenge/{challenge_id}/show", _GAME_BYTES)
        except NotFoundError:
            return False
        if "status" not in shown:
            raise self._unreadable()
        return shown["status"] in _OPEN_STATES

    async def event(self, kind: str, event_id: str) -> dict[str, Any]:
        """`kind` is "tournament" for an arena, or "swiss"."""
        try:
            return await self._json(f"/api/{kind}/{event_id}", _GAME_BYTES)
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no event at that link.", "Check that it is whole."
            ) from None

    async def event_results(self, kind: str, event_id: str, most: int) -> list[Any]:
        return await self._list(f"/api/{kind}/{event_id}/results", {"nb": str(most)})

    async def event_games(self, kind: str, event_id: str, player: str) -> list[Any]:
        return await self._list(f"/api/{kind}/{event_id}/games", _RESULTS_ONLY | {"player": player})

    async def team(self, team_id: str) -> dict[str, Any]:
        try:
            return await self._json(f"/api/team/{team_id}", _GAME_BYTES)
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no team at that link.", "Check that it is whole."
            ) from None

    async def poll_team_events(self, team_id: str, kind: str, spacing: Spacing) -> list[Any]:
        """`kind` is "arena" or "swiss". Those that start last come first."""
        return await self._list(f"/api/team/{team_id}/{kind}", {"max": str(GAMES_A_POLL)}, spacing)

    async def fide_player(self, fide_id: str) -> dict[str, Any]:
        try:
            return await self._json(f"/api/fide/player/{fide_id}", _GAME_BYTES)
        except NotFoundError:
            raise NotFoundError(f"FIDE's list has no player with the id {fide_id}.") from None

    async def _list(
        self, path: str, params: Mapping[str, str], spacing: Spacing | None = None
    ) -> list[Any]:
        body = await self._request(path, _NDJSON, _LIST_BYTES, params, spacing=spacing)
        return await self._parsed_lines(body)

    async def _by_ids(
        self, ids: Sequence[str], most: int, params: dict[str, str], spacing: Spacing | None = None
    ) -> list[Any]:
        found = []
        for start in range(0, len(ids), most):
            some = ",".join(ids[start : start + most])
            body = await self._request(_BY_IDS, _NDJSON, _LIST_BYTES, params, some, spacing)
            found += await self._parsed_lines(body)
        return found

    async def _parsed_lines(self, body: bytes) -> list[Any]:
        try:
            return await asyncio.to_thread(
                lambda: [*map(json.loads, filter(bytes.strip, body.split(b"\n")))]
            )
        except (ValueError, RecursionError):
            raise self._unreadable() from None

    async def _export(self, game_id: str) -> dict[str, Any]:
        try:
            body = await self._request(f"/game/export/{game_id}", JSON, _GAME_BYTES, _EXTRAS)
        except RefusedError:
            # An older game may send an anonymous client to sign up, and still be served by id.
            body = await self._request(_BY_IDS, _NDJSON, _GAME_BYTES, _EXTRAS, posted=game_id)
            if not body.strip():
                raise NotFoundError(game_id) from None
        if not (export := await self._parsed(body)).get("status"):
            raise self._unreadable()
        return export

    def _is_for_tokens(self, url: URL) -> bool:
        return bool(_FOR_TOKENS.search(url.path))

    def _remedy(self) -> str:
        action = "check" if self._token else "set"
        return f"The bot's host should {action} lichess.token, a personal API token from Lichess."
