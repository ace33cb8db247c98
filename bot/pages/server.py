"""Serving the live pages, read-only, at a pace that leaves the bot free for its commands."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, MutableMapping
from contextlib import asynccontextmanager

from aiohttp import web
from cachetools import TTLCache

from bot.club.ledger.ledger import Ledger
from bot.config import WebSettings
from bot.errors import KibitzError
from bot.pages.addresses import PageAddresses
from bot.pages.html import POLICY
from bot.pages.page import HOME
from bot.pages.publisher import Publisher
from bot.runtime.listening import listening
from bot.runtime.processes import Turns
from bot.runtime.tasks import Spacing

_SECONDS_APART, _MOST_WAITING = 0.01, 200  # requests; the latter for each club, and for guesses
_REST_AFTER_MAKING = 4  # times as long as that took
_KEPT_BYTES, _KEPT_SECONDS = 8_000_000, 60
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # so that an erasure shows at once
    "Server": "Kibitz",
}
ClubName = Callable[[int], str | None]  # None while the bot is not in that server
# aiohttp would log a traceback for each malformed request, and an address is a secret.
_quiet = logging.Logger(__name__, logging.CRITICAL)
_log = logging.getLogger(__name__)


class PageServer:
    def __init__(
        self, ledger: Ledger, publisher: Publisher, addresses: PageAddresses, club_name: ClubName
    ) -> None:
        self._publisher, self._addresses, self._club_name = publisher, addresses, club_name
        self._versions, self._waiting = Counter[int](), Counter[int | None]()
        self._kept: MutableMapping[tuple[int, int, str], bytes] = TTLCache(
            _KEPT_BYTES, _KEPT_SECONDS, getsizeof=lambda page: len(page) + 200
        )
        self._lines, self._spacing = Turns(), Spacing(_SECONDS_APART)
        self._making, self._rested_at = asyncio.Lock(), 0.0
        ledger.subscribe(lambda server_id: self._versions.update([server_id]))

    async def answer(self, request: web.BaseRequest) -> web.Response:
        secret, slash, key = request.path[1:].partition("/")
        server_id = self._addresses.server_at(secret)
        if self._waiting[server_id] >= _MOST_WAITING:
            await asyncio.sleep(1)  # or a flood would come straight back
            return _words(503, "Too many people are asking. Try again in a moment.")
        self._waiting[server_id] += 1
        try:
            async with self._lines.of(server_id):  # so each club has one place in the line
                await self._spacing.wait()
            if request.method not in ("GET", "HEAD"):
                return _words(405, "These pages can only be read.", Allow="GET, HEAD")
            if request.path == "/robots.txt":
                return _words(200, "User-agent: *\nDisallow: /\n")
            if server_id and not slash:
                return _words(308, "", Location=f"{secret}/")
            page = await self._page(server_id, key[:40] or HOME) if server_id else b""
        except KibitzError as error:
            _log.warning("A public page of server %s cannot be made: %s", server_id, error)
            return _words(503, "That page cannot be shown just now.")
        except Exception:
            _log.exception("Making a public page failed")
            return _words(500, "Something went wrong.")
        finally:
            self._waiting[server_id] -= 1
        if not page or self._addresses.server_at(secret) != server_id:
            return _words(404, "There is no page at this address.")
        return web.Response(body=page, content_type="text/html", charset="utf-8", headers=_HEADERS)

    async def _page(self, server_id: int, key: str) -> bytes:
        """It is empty if there is none. One that a change overtakes is made again."""
        while (club := self._club_name(server_id)) is not None:
            wanted = (server_id, self._versions[server_id], key)
            if (page := self._kept.get(wanted)) is not None:
                return page
            async with self._lines.of(("making", server_id)), self._making:
                page = self._kept.get(wanted)
                if page is None and wanted[1] == self._versions[server_id]:
                    page = await self._made(server_id, club, key)
                    if len(page) < _KEPT_BYTES // 2:
                        self._kept[wanted] = page
            if page is not None and wanted[1] == self._versions[server_id]:
                return page
        return b""

    async def _made(self, server_id: int, club: str, key: str) -> bytes:
        await asyncio.sleep(self._rested_at - time.monotonic())
        began = time.process_time()
        try:
            return await self._publisher.live(server_id, club, key) or b""
        finally:
            self._rested_at = time.monotonic() + _REST_AFTER_MAKING * (time.process_time() - began)


def _words(status: int, text: str, **headers: str) -> web.Response:
    return web.Response(status=status, text=text, headers=_HEADERS | headers)


@asynccontextmanager
async def serving(settings: WebSettings, pages: PageServer) -> AsyncIterator[None]:
    server = web.Server(pages.answer, access_log=None, logger=_quiet, keepalive_timeout=15)
    runner = web.ServerRunner(server, shutdown_timeout=1)
    async with listening(runner, settings.host, settings.port, "web.port"):
        yield
