"""Keeping a port open for as long as the process needs it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.errors import KibitzError


@asynccontextmanager
async def listening(runner: web.BaseRunner, host: str, port: int, key: str) -> AsyncIterator[None]:
    """`key` is the setting that names the port."""
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise KibitzError(f"{key} cannot be used: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()
