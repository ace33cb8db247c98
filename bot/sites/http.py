"""Polite, bounded requests to one chess site."""

import asyncio
import json
import logging
import math
import time
import zlib
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import aiohttp
from cachetools import LRUCache
from yarl import URL

from bot import __version__
from bot.config import SiteSettings
from bot.errors import (
    NoAnswerError,
    NotFoundError,
    PausedError,
    RefusedError,
    SiteError,
    UnavailableError,
)
from bot.runtime.idle_time import IdleTime
from bot.runtime.tasks import Spacing
from bot.sites.patience import will_wait

_log = logging.getLogger(__name__)
JSON = "application/json"
_PAUSE_AFTER_429 = 60
_LONGEST_PAUSE = 3600
_PAUSE_AFTER_TIMEOUT = 10
_SLOW_SECONDS, _SLOW_FOR_SECONDS = 1, 60
_MOST_MOVES = 3
_KEPT_BYTES, _BYTES_AN_ENTRY = 32_000_000, 1000
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_ADVICE = "Try again later."
_BAD_REQUEST = 400
_Posted = str | Mapping[str, str] | None  # text, or a form
_Response = tuple[bytes | None, Mapping[str, str]]  # the body, unless it is unchanged, and headers


class _Kept(NamedTuple):
    conditions: dict[str, str]  # the headers that ask whether it has changed
    packed: bytes


class Polled(NamedTuple):
    body: bytes | None  # None if it has not changed
    etag: str


class Site:
    _follows_moves = False  # whether to follow a permanent redirect within the configured host

    def __init__(
        self, name: str, settings: SiteSettings, session: aiohttp.ClientSession, token: str = ""
    ) -> None:
        self._name, self._settings, self._session, self._token = name, settings, session, token
        self.contact = settings.contact
        self._turn, self._idle_time = asyncio.Lock(), IdleTime()
        self._line = asyncio.Lock()  # of those who wait for a pause to end
        self._slow_until = self._paused_until = self._silent_until = 0.0
        self._kept: LRUCache[tuple[URL, str], _Kept] = LRUCache(
            _KEPT_BYTES, getsizeof=lambda kept: len(kept.packed) + _BYTES_AN_ENTRY
        )

    @property
    def is_slow(self) -> bool:
        """Whether a reply has lately taken long enough for a member to wonder."""
        return time.monotonic() < self._slow_until

    async def _json(
        self, path: str, most_bytes: int, spacing: Spacing | None = None
    ) -> dict[str, Any]:
        return await self._parsed(await self._request(path, JSON, most_bytes, spacing=spacing))

    async def _parsed(self, body: bytes) -> dict[str, Any]:
        """An empty body gives an empty object."""
        try:
            # A hook in Python lets the event loop run, where 25 MB would be parsed in one go.
            data = await asyncio.to_thread(
                json.loads, body.strip() or b"{}", object_hook=lambda o: o
            )
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise self._unreadable()
        return data

    def _unreadable(self) -> SiteError:
        _log.warning("%s sent a reply that cannot be read", self._name)
        return SiteError(f"{self._name} sent something that I cannot read.", _ADVICE)

    def _remedy(self) -> str:
        """What to do when the site refuses a request."""
        return _ADVICE

    async def _request(
        self,
        path: str,
        accept: str,
        most_bytes: int,
        params: Mapping[str, str] | None = None,
        posted: _Posted = None,
        spacing: Spacing | None = None,
    ) -> bytes:
        """`path` is ours, built from parsed ids. With `spacing`, it is a poll."""
        if spacing:
            polled = await self._poll(path, accept, most_bytes, params, posted, spacing=spacing)
            return polled.body or b""
        with self._idle_time.busy():
            while True:
                try:
                    return await self._ask(self._url(path, params), accept, most_bytes, posted)
                except PausedError as pause:
                    if not will_wait(pause):
                        raise
                async with self._line:
                    await asyncio.sleep(self._paused_until - time.monotonic())

    async def _ask(self, url: URL, accept: str, most_bytes: int, posted: _Posted) -> bytes:
        async with self._in_turn():
            overdue = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self._note_slowness)
            try:
                async with asyncio.timeout(self._settings.timeout_seconds):
                    return await self._fetch_kept(url, accept, most_bytes, posted)
            except TimeoutError as error:
                # Otherwise everyone in line would sit through a timeout of their own.
                _log.warning("%s is not answering; no requests for a while", self._name)
                self._silent_until = time.monotonic() + _PAUSE_AFTER_TIMEOUT
                raise self._silent(_PAUSE_AFTER_TIMEOUT) from error
            finally:
                overdue.cancel()

    async def _poll(
        self,
        path: str,
        accept: str,
        most_bytes: int,
        params: Mapping[str, str] | None = None,
        posted: _Posted = None,
        etag: str = "",
        spacing: Spacing | None = None,
    ) -> Polled:
        """A request that nobody waits for. Any other closes its connection and goes first."""
        url, conditions = self._url(path, params), {"If-None-Match": etag} if etag else {}

        async def ask(_: bool) -> Polled:
            if spacing:
                await spacing.wait()
            try:
                async with self._in_turn(), asyncio.timeout(self._settings.timeout_seconds):
                    body, said = await self._fetch(url, accept, most_bytes, posted, conditions)
            except TimeoutError as error:
                raise NoAnswerError(f"{self._name} is not answering.") from error
            return Polled(body, etag if body is None else said.get("ETag", ""))

        return await self._idle_time.run(ask)

    def _url(self, path: str, params: Mapping[str, str] | None) -> URL:
        return URL(self._settings.base_url + path).with_query(params)

    @asynccontextmanager
    async def _in_turn(self) -> AsyncIterator[None]:
        async with self._turn:
            if (wait := self._paused_until - time.monotonic()) > 0:
                raise PausedError(self._name, wait)
            if (wait := self._silent_until - time.monotonic()) > 0:
                raise self._silent(wait)
            try:
                yield
            except aiohttp.ClientError as error:
                _log.warning("%s cannot be reached: %r", self._name, error)
                raise UnavailableError(f"{self._name} cannot be reached.", _ADVICE) from error

    def _note_slowness(self) -> None:
        self._slow_until = time.monotonic() + _SLOW_FOR_SECONDS

    async def _fetch_kept(self, url: URL, accept: str, most_bytes: int, posted: _Posted) -> bytes:
        kept = self._kept.get((url, accept))
        asked = kept.conditions if kept else {}
        body, said = await self._fetch(url, accept, most_bytes, posted, asked)
        if body is None:
            assert kept
            return await asyncio.to_thread(zlib.decompress, kept.packed)
        conditions = {ask: said[name] for name, ask in _VALIDATORS.items() if name in said}
        if conditions and not posted:
            packed = await asyncio.to_thread(zlib.compress, body, 1)
            self._kept[url, accept] = _Kept(conditions, packed)
        return body

    async def _fetch(
        self,
        url: URL,
        accept: str,
        most_bytes: int,
        posted: _Posted,
        conditions: dict[str, str],
    ) -> _Response:
        """A token that is sent must have the route's scope, even where none is needed."""
        contact = f"; contact: {self.contact}" if self.contact else ""
        agent = f"Kibitz/{__version__} (self-hosted Discord chess bot{contact})"
        headers = {"User-Agent": agent, "Accept": accept} | conditions
        if not (self._token and self._is_for_tokens(url)):
            try:
                return await self._send(url, headers, most_bytes, posted)
            except RefusedError as refusal:
                if not self._token or refusal.status == _BAD_REQUEST:
                    raise
        signed = headers | {"Authorization": f"Bearer {self._token}"}
        return await self._send(url, signed, most_bytes, posted)

    def _is_for_tokens(self, url: URL) -> bool:
        """Whether the site limits or turns away those who ask for this without one."""
        return False

    async def _send(
        self, url: URL, headers: dict[str, str], most_bytes: int, posted: _Posted, moves: int = 0
    ) -> _Response:
        async with self._session.request(
            "POST" if posted else "GET", url, data=posted, headers=headers, allow_redirects=False
        ) as response:
            if response.status == 304 and headers.keys() & _VALIDATORS.values():
                return None, response.headers
            if moves < _MOST_MOVES and (moved := self._new_address(response)):
                return await self._send(moved, headers, most_bytes, posted, moves + 1)
            await self._check_status(response, most_bytes)
            return await self._body(response, most_bytes), response.headers

    def _new_address(self, response: aiohttp.ClientResponse) -> URL | None:
        if not self._follows_moves or response.status not in (301, 308):
            return None
        try:
            moved = response.url.join(URL(response.headers["Location"]))
            return moved if moved.origin() == response.url.origin() and not moved.user else None
        except (KeyError, ValueError):
            return None

    async def _body(self, response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
        body = bytearray()
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > most_bytes:
                raise SiteError(f"{self._name}'s reply is too large.", "Paste the game's PGN.")
        return bytes(body)

    async def _check_status(self, response: aiohttp.ClientResponse, most_bytes: int) -> None:
        status = response.status
        if status == 200:
            return
        if status == 429:
            asked = response.headers.get("Retry-After", "")[:9]
            seconds = max(_PAUSE_AFTER_429, int(asked) if asked.isdecimal() else 0)
            seconds = min(seconds, _LONGEST_PAUSE)
            _log.warning("%s asked me to slow down; no requests for %d s", self._name, seconds)
            self._paused_until = time.monotonic() + seconds
            raise PausedError(self._name, seconds)
        failed = status >= 500
        # An HTML 404 is how Lichess turns a client away; it says nothing about the game.
        if status in (404, 410) and response.content_type != "text/html":
            # Chess.com reports its own failures as 404 too.
            failed = b"internal error" in (await self._body(response, most_bytes)).lower()
            if not failed:
                raise NotFoundError(
                    f"{self._name} has no such game or player.", "Check the spelling."
                )
        _log.warning("%s answered %s with %d", self._name, response.url.path, status)
        if failed:
            raise UnavailableError(f"{self._name} is having trouble (error {status}).", _ADVICE)
        raise RefusedError(
            f"{self._name} refused the request (error {status}).", self._remedy(), status
        )

    def _silent(self, seconds: float) -> SiteError:
        return UnavailableError(
            f"{self._name} is not answering.", f"Try again in {math.ceil(seconds)} seconds."
        )
