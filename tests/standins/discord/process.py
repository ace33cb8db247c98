"""Run the unmodified bot process against a Discord on loopback, which enforces Discord's limits.

Actions return at the first response; use `until` or `quiet` for later work. Refused requests and
unknown routes are listed in `violations`. Not modelled: resuming, and the global rate limit.
"""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil
from aiohttp import web

from tests.standins.discord.api import Api
from tests.standins.discord.people import People

PATIENCE = 120  # seconds: the engines run at a low priority, so other tests can starve them
LAUNCHER = str(Path(__file__).with_name("launcher.py"))


def engines_of(pid):
    """A bot's other children are Python, which it reads input in."""
    return [child for child in psutil.Process(pid).children() if "stockfish" in child.name()]


@contextmanager
def held(engines):
    """Reviews stay under way meanwhile, however fast the engine and the machine are."""
    for engine in engines:
        engine.suspend()
    try:
        yield
    finally:
        for engine in engines:
            with suppress(psutil.NoSuchProcess):
                engine.resume()


class FakeDiscord(People, Api):
    def __init__(self, env, privileged=True, cwd=None):
        super().__init__(privileged)
        self.env, self.cwd, self._process = os.environ | env, cwd, None

    @property
    def pid(self):
        return self._process.pid

    @property
    def engines(self):
        return engines_of(self.pid)

    @property
    def logged(self):
        return "".join(self.log)

    async def kill(self):
        self._process.kill()
        await self._reader

    async def drop_gateway(self):
        self._outbox = None
        await self._socket.close(code=4000)

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=128 * 2**20)
        app.add_routes(
            [
                web.get("/gateway", self._gateway),
                web.get("/cdn/{id}/{name}", self._cdn),
                web.route("*", "/api/v10/{path:.*}", self._rest),
            ]
        )
        self._runner = web.AppRunner(app, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port: int = self._runner.addresses[0][1]
        return self

    async def terminal(self, *args, **env):
        """Run another kibitz command against this Discord: its exit status, and what it printed."""
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, LAUNCHER, str(self.port), *args),
            env=self.env | env,
            cwd=self.cwd,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        printed, _ = await process.communicate()
        return process.returncode, printed.decode()

    async def __aexit__(self, *exc: object) -> None:
        await self.stop()
        await self._runner.cleanup()

    async def restart(self) -> None:
        """Start a new bot process. Messages, members and synced commands survive."""
        await self.stop()
        self._process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-u",
            LAUNCHER,
            str(self.port),
            env=self.env,
            cwd=self.cwd,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reader = asyncio.create_task(self._read_log(self._process))
        starts = self.logged.count("Ready as")
        await self.until(lambda: self.logged.count("Ready as") > starts)

    async def stop(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.terminate()
            if (
                not (await asyncio.wait([self._reader], timeout=10))[0]
                and self._process.returncode is None
            ):
                self._process.kill()
                await asyncio.wait([self._reader], timeout=5)
        self._process = self._outbox = None

    async def _read_log(self, process: asyncio.subprocess.Process) -> None:
        while process.stdout and (chunk := await process.stdout.read(2**16)):
            self.log.append(chunk.decode(errors="replace"))
        await process.wait()

    async def until(self, condition: Callable[[], Any], timeout: float = PATIENCE) -> Any:
        """Return the condition's first true value; fail if the bot exits or time runs out."""
        deadline = self.now() + timeout
        while not (value := condition()):
            if self._reader.done() or self.now() > deadline:
                why = "bot exited" if self._reader.done() else "timed out"
                raise AssertionError(
                    f"{why}; violations={self.violations}\n{''.join(self.log)[-3000:]}"
                )
            await asyncio.sleep(0.02)
        return value

    async def quiet(self, seconds: float = 1, timeout: float = 60) -> None:
        """Wait until the bot has made no request for `seconds`."""
        start = self.now()
        await self.until(
            lambda: self.now() - max([start, *(e.at for e in self.events[-1:])]) > seconds, timeout
        )
