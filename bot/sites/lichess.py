"""The Lichess API."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import aiohttp
from yarl import URL

from bot.config import LichessSettings
from bot.errors import KibitzError, NotFoundError, RefusedError, SiteError, UnusableLinkError
from bot.games.links import LichessGame, LichessStudy
from bot.games.pgn import MAX_BYTES
from bot.runtime.tasks import Spacing
from bot.sites.http import Site
from bot.text import decode

_GAME_BYTES = 1_000_000
_JSON, _NDJSON = "application/json", "application/x-ndjson"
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
            return await self.get_json(path, _GAME_BYTES, params, _NDJSON) or None
        except NotFoundError:
            try:
                await self.check_player(name)
            except NotFoundError:
                raise NotFoundError(f"Lichess has no player called {name}.") from None
            raise RefusedError(
                f"Lichess will not list {name}'s games for me.", self._remedy(), 404
            ) from None

    async def current_games(self, name: str) -> list[Any]:
        params = _MOVES_ONLY | {"ongoing": "true", "finished": "false", "max": str(_MOST_CURRENT)}
        path = f"/api/games/user/{name}"
        return await self._parsed_lines(await self.get(path, _NDJSON, _LIST_BYTES, params))

    async def games_with_moves(self, ids: Sequence[str]) -> list[Any]:
        found = []
        for start in range(0, len(ids), IDS_A_REQUEST):
            some = ",".join(ids[start : start + IDS_A_REQUEST])
            body = await self._request(_BY_IDS, _NDJSON, _LIST_BYTES, _MOVES_ONLY, some)
            found += await self._parsed_lines(body)
        return found

    async def study(self, link: LichessStudy) -> str:
        if link.chapter:
            path = f"/api/study/{link.id}/{link.chapter}.pgn"
        else:
            path = f"/api/{'broadcast/round' if link.broadcast else 'study'}/{link.id}.pgn"
        try:
            body = await self.get(path, "application/x-chess-pgn", MAX_BYTES)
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

    async def check_player(self, name: str) -> None:
        await self.profile_text(name)

    async def profile_text(self, name: str) -> str:
        """What only the account's owner can write."""
        if not (user := await self.get_json(f"/api/user/{name.lower()}", _GAME_BYTES)):
            raise self._unreadable()
        if user.get("disabled") is True:
            raise KibitzError(f"The Lichess account {name} is closed.")
        profile = user["profile"] if isinstance(user.get("profile"), dict) else {}
        return f"{profile.get('bio', '')} {profile.get('location', '')}"

    async def poll_player(
        self, name: str, filters: Mapping[str, str], spacing: Spacing
    ) -> list[Any]:
        """Whole games, fetched when no member is waiting for Lichess. `filters` must set max."""
        path, params = f"/api/games/user/{name}", _EXTRAS | dict(filters)
        polled = await self._poll(path, _NDJSON, _LIST_BYTES, params, spacing=spacing)
        return await self._parsed_lines(polled.body or b"")

    async def poll_games(self, ids: Sequence[str], spacing: Spacing) -> list[Any]:
        """The same, by their ids."""
        found = []
        for start in range(0, len(ids), GAMES_A_POLL):
            some = ",".join(ids[start : start + GAMES_A_POLL])
            polled = await self._poll(_BY_IDS, _NDJSON, _LIST_BYTES, _EXTRAS, some, spacing=spacing)
            found += await self._parsed_lines(polled.body or b"")
        return found

    async def poll_is_gone(self, name: str, spacing: Spacing) -> bool:
        """By the profile. A list of games is "not found" also for a client that is turned away."""
        try:
            polled = await self._poll(f"/api/user/{name}", _JSON, _GAME_BYTES, spacing=spacing)
        except NotFoundError:
            return True
        return (await self._parsed(polled.body or b"")).get("disabled") is True

    async def games(self, ids: Sequence[str], *, is_a_poll: bool = False) -> list[Any]:
        """Up to 300, without moves. A challenge that nobody has taken up is not among them."""
        request = (_BY_IDS, _NDJSON, _LIST_BYTES, _RESULTS_ONLY, ",".join(ids))
        body = (await self._poll(*request)).body if is_a_poll else await self._request(*request)
        return await self._parsed_lines(body or b"")

    async def open_challenge(
        self, white: str, black: str, minutes: int, increment: int, title: str
    ) -> str:
        """For these two alone, and unrated on Lichess. Returns its id, which the game takes."""
        form = {
            "users": f"{white},{black}",
            "clock.limit": str(60 * minutes),
            "clock.increment": str(increment),
            "rated": "false",
            "name": title,
        }
        body = await self._request("/api/challenge/open", _JSON, _GAME_BYTES, None, form)
        reply = await self._parsed(body)
        if not re.fullmatch("[A-Za-z0-9]{8}", challenge_id := str(reply.get("id"))):
            raise self._unreadable()
        return challenge_id

    async def is_open(self, challenge_id: str) -> bool:
        """The first to join can cancel a challenge, and one that nobody watches is deleted."""
        try:
            shown = await self.get_json(f"/api/challenge/{challenge_id}/show", _GAME_BYTES)
        except NotFoundError:
            return False
        if "status" not in shown:
            raise self._unreadable()
        return shown["status"] in _OPEN_STATES

    async def event(self, kind: str, event_id: str) -> dict[str, Any]:
        """`kind` is "tournament" for an arena, or "swiss"."""
        try:
            return await self.get_json(f"/api/{kind}/{event_id}", _GAME_BYTES)
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no event at that link.", "Check that it is whole."
            ) from None

    async def event_results(self, kind: str, event_id: str, most: int) -> list[Any]:
        path = f"/api/{kind}/{event_id}/results"
        return await self._parsed_lines(
            await self.get(path, _NDJSON, _LIST_BYTES, {"nb": str(most)})
        )

    async def event_games(self, kind: str, event_id: str, player: str) -> list[Any]:
        path, params = f"/api/{kind}/{event_id}/games", _RESULTS_ONLY | {"player": player}
        return await self._parsed_lines(await self.get(path, _NDJSON, _LIST_BYTES, params))

    async def _export(self, game_id: str) -> dict[str, Any]:
        try:
            export = await self.get_json(f"/game/export/{game_id}", _GAME_BYTES, _EXTRAS)
        except RefusedError:
            # An older game may send an anonymous client to sign up, and still be served by id.
            body = await self._request(_BY_IDS, _NDJSON, _GAME_BYTES, _EXTRAS, posted=game_id)
            if not body.strip():
                raise NotFoundError(game_id) from None
            export = await self._parsed(body)
        if not export.get("status"):
            raise self._unreadable()
        return export

    def _is_for_tokens(self, url: URL) -> bool:
        return bool(_FOR_TOKENS.search(url.path))

    def _remedy(self) -> str:
        action = "check" if self._token else "set"
        return f"The bot's host should {action} lichess.token, a personal API token from Lichess."
