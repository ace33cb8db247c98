"""Which clubs have their live page on, and at what address. No history or undo keeps an old one."""

import secrets

from bot.config import WebSettings
from bot.errors import KibitzError
from bot.storage.database import Database
from bot.storage.notes import about_server, forget, recall, recall_like, remember

_SUBJECT = "public page"


class PageAddresses:
    def __init__(self, database: Database, settings: WebSettings) -> None:
        self._database, self._settings = database, settings
        self._servers: dict[str, int] = {}  # by secret, so that a wrong guess costs no query

    async def load(self) -> None:
        notes = await recall_like(self._database, about_server("%", _SUBJECT))
        self._servers = {secret: int(server) for secret, server in map(str.split, notes)}

    def server_at(self, secret: str) -> int | None:
        return self._servers.get(secret)

    async def of(self, server_id: int) -> str | None:
        note = await recall(self._database, about_server(server_id, _SUBJECT))
        return self._url(note.split()[0]) if note and self._settings.port else None

    def require_serving(self) -> None:
        if not self._settings.port:
            raise KibitzError(
                "This bot serves no pages until its host sets web.port. Meanwhile, "
                "/club export format:html gives a file for the club's own site."
            )

    async def renew(self, server_id: int) -> str:
        """The earlier address stops working."""
        self.require_serving()
        secret = secrets.token_urlsafe(18)
        await remember(self._database, about_server(server_id, _SUBJECT), f"{secret} {server_id}")
        self._drop(server_id)
        self._servers[secret] = server_id
        return self._url(secret)

    async def close(self, server_id: int) -> None:
        await forget(self._database, about_server(server_id, _SUBJECT))
        self._drop(server_id)

    def _drop(self, server_id: int) -> None:
        self._servers = {secret: own for secret, own in self._servers.items() if own != server_id}

    def _url(self, secret: str) -> str:
        web = self._settings
        return f"{web.url or f'http://{web.host}:{web.port}'}/{secret}/"
