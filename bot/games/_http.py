"""Polite, bounded requests to one chess site."""

import asyncio
import json
import logging
import math
import time
from collections.abc import Mapping
from typing import Any

import aiohttp

from bot import __version__
from bot.config import SiteSettings
from bot.errors import NotFoundError, SiteError

_log = logging.getLogger(__name__)
_PAUSE_AFTER_429 = 60
_LONGEST_PAUSE = 3600
_PAUSE_AFTER_TIMEOUT = 10
_ADVICE = "Try again later, or paste the game's PGN."


class Site:
    def __init__(
        self, name: str, settings: SiteSettings, session: aiohttp.ClientSession, token: str = ""
    ) -> None:
        self._name, self._settings, self._session, self._token = name, settings, session, token
        self.contact = settings.contact
        self._turn = asyncio.Lock()
        self._pause_until, self._pause_reason = 0.0, ""

    async def get(
        self, path: str, accept: str, most_bytes: int, params: Mapping[str, str] | None = None
    ) -> bytes:
        """`path` is ours, built from parsed ids. Redirects are not followed."""
        async with self._turn:
            if (wait := self._pause_until - time.monotonic()) > 0:
                raise self._paused(wait)
            try:
                async with asyncio.timeout(self._settings.timeout_seconds):
                    return await self._fetch(path, accept, most_bytes, params)
            except TimeoutError as error:
                # Otherwise everyone in line would sit through a timeout of their own.
                raise self._pause("is not answering", _PAUSE_AFTER_TIMEOUT) from error
            except aiohttp.ClientError as error:
                _log.warning("%s cannot be reached: %r", self._name, error)
                raise SiteError(f"{self._name} cannot be reached. {_ADVICE}") from error

    async def get_json(
        self,
        path: str,
        most_bytes: int,
        params: Mapping[str, str] | None = None,
        accept: str = "application/json",
    ) -> dict[str, Any]:
        body = await self.get(path, accept, most_bytes, params)
        try:
            data = await asyncio.to_thread(json.loads, body.strip() or b"{}")
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise SiteError(f"{self._name} sent something that I cannot read. {_ADVICE}")
        return data

    async def _fetch(
        self, path: str, accept: str, most_bytes: int, params: Mapping[str, str] | None
    ) -> bytes:
        contact = f"; contact: {self.contact}" if self.contact else ""
        headers = {
            "User-Agent": f"Kibitz/{__version__} (self-hosted Discord chess bot{contact})",
            "Accept": accept,
        } | ({"Authorization": f"Bearer {self._token}"} if self._token else {})
        async with self._session.get(
            self._settings.base_url + path, params=params, headers=headers, allow_redirects=False
        ) as response:
            self._check_status(response)
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > most_bytes:
                    raise SiteError(f"{self._name}'s reply is too large. Paste the game's PGN.")
            return bytes(body)

    def _check_status(self, response: aiohttp.ClientResponse) -> None:
        if response.status == 429:
            asked = response.headers.get("Retry-After", "")
            seconds = max(_PAUSE_AFTER_429, int(asked) if asked.isdecimal() else 0)
            raise self._pause("asked me to slow down", min(seconds, _LONGEST_PAUSE))
        # An HTML 404 is how Lichess turns a client away; it says nothing about the game.
        if response.status in (404, 410) and response.content_type != "text/html":
            raise NotFoundError(f"{self._name} has no such game or player. Check the spelling.")
        if response.status != 200:
            _log.warning("%s answered %s with %d", self._name, response.url.path, response.status)
            trouble = "is having trouble" if response.status >= 500 else "refused the request"
            raise SiteError(f"{self._name} {trouble} (error {response.status}). {_ADVICE}")

    def _pause(self, reason: str, seconds: float) -> SiteError:
        _log.warning("%s %s; no requests for %d s", self._name, reason, seconds)
        self._pause_until, self._pause_reason = time.monotonic() + seconds, reason
        return self._paused(seconds)

    def _paused(self, seconds: float) -> SiteError:
        return SiteError(
            f"{self._name} {self._pause_reason}. Try again in {math.ceil(seconds)} seconds, "
            "or paste the game's PGN."
        )
