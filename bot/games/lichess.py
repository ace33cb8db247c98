"""The Lichess API."""

from typing import Any

import aiohttp

from bot.config import LichessSettings
from bot.errors import NotFoundError
from bot.games._http import Site
from bot.games.links import LichessGame, LichessStudy
from bot.games.pgn import MAX_BYTES
from bot.text import decode

_GAME_BYTES = 1_000_000
_EXTRAS = dict.fromkeys(("clocks", "evals", "opening"), "true")


class Lichess(Site):
    def __init__(self, settings: LichessSettings, session: aiohttp.ClientSession) -> None:
        super().__init__("Lichess", settings, session, settings.token.get_secret_value())

    async def game(self, link: LichessGame) -> dict[str, Any]:
        try:
            return await self.get_json(f"/game/export/{link.id}", _GAME_BYTES, _EXTRAS)
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no game at that link. Check that it is whole."
            ) from None

    async def latest_game(self, name: str) -> dict[str, Any] | None:
        """The player's latest finished game."""
        params = _EXTRAS | {"max": "1", "finished": "true", "ongoing": "false"}
        path = f"/api/games/user/{name}"
        return await self.get_json(path, _GAME_BYTES, params, "application/x-ndjson") or None

    async def study(self, link: LichessStudy) -> str:
        if link.chapter:
            path = f"/api/study/{link.id}/{link.chapter}.pgn"
        else:
            path = f"/api/{'broadcast/round' if link.broadcast else 'study'}/{link.id}.pgn"
        try:
            return decode(await self.get(path, "application/x-chess-pgn", MAX_BYTES), "utf-8")
        except NotFoundError:
            raise NotFoundError(
                "Lichess has no public study or broadcast at that link. Paste the PGN instead."
            ) from None

    async def check_player(self, name: str) -> None:
        await self.get_json(f"/api/user/{name}", _GAME_BYTES)
