"""`kibitz doctor`: what is wrong with this installation, and how to fix it."""

import logging
import time
from collections.abc import AsyncIterator
from pathlib import Path

import chess

from bot.config import Settings, config_file, load_settings
from bot.engine.host import faster_build
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.errors import KibitzError
from bot.runtime.logs import start_logging
from bot.storage.database import Database, StorageError
from bot.storage.migrate import revisions, schema_version
from bot.terminal.checks import Diagnosis, Severity
from bot.text import counted, one_line

_TEST_NODES = 400_000


async def examine(config: Path | None, *, online: bool = False) -> list[str]:
    """Print a line for each check, and return the names of those that failed."""
    try:
        settings = load_settings(config)
    except KibitzError as error:
        print(Diagnosis(Severity.FAIL, "config", str(error)))
        return ["config"]
    start_logging(settings.secrets, logging.CRITICAL)
    source = config_file(config) or "no file: defaults and the environment"
    print(Diagnosis(Severity.OK, "config", str(source)))
    failed = []
    async for diagnosis in _diagnoses(settings, online):
        print(diagnosis, flush=True)
        if diagnosis.severity is Severity.FAIL:
            failed.append(diagnosis.subject)
    return failed


async def _diagnoses(settings: Settings, online: bool) -> AsyncIterator[Diagnosis]:
    for name, check in (("engine", _engine), ("database", _database), ("token", _token)):
        try:
            yield Diagnosis(Severity.OK, name, await check(settings))
        except KibitzError as error:
            yield Diagnosis(Severity.FAIL, name, str(error))
    if online:
        from bot.terminal.online_checks import check_services  # discord.py is slow to import

        async for diagnosis in check_services(settings):
            yield diagnosis


async def _engine(settings: Settings) -> str:
    async def seconds_taken(engine: Engine) -> float:
        started = time.perf_counter()
        await engine.search(chess.Board(), Search(0, _TEST_NODES), object())
        return time.perf_counter() - started

    pool = EnginePool(settings.engine)
    try:
        speed = _TEST_NODES / await pool.run(seconds_taken)
        build = await pool.run(Engine.build)
    finally:
        await pool.close()
    name = f"{pool.name} ({build})" if build else pool.name
    processes = counted(pool.size, "process", "processes")
    found = f"{name} at {pool.path}: {processes}, {round(speed, -3):,.0f} nodes a second each"
    tips = [f"{problem}, so it is not used. Replace or delete it." for problem in pool.passed_over]
    if faster := faster_build(build):
        tips.append(
            f"This CPU can run Stockfish's {faster} build, which is faster. scripts/start builds "
            "it; or get it from https://stockfishchess.org/download and set engine.path."
        )
    return "\ntip   engine    ".join([found, *tips])


async def _database(settings: Settings) -> str:
    database = Database(settings.database.url)
    try:
        version = await schema_version(database)
        async with database.write():
            pass  # taking the lock shows that it can be written to
    except StorageError as error:
        cause = getattr(error.__cause__, "orig", None)
        if cause is None:
            raise
        raise KibitzError(
            f"{database.url}: {one_line(str(cause), 200)}. Check database.url."
        ) from None
    finally:
        await database.close()
    state = "up to date" if version == revisions()[-1] else "to be set up or upgraded at start"
    return f"{database.url}: {state}"


async def _token(settings: Settings) -> str:
    if not settings.token:
        raise KibitzError(
            "Not set. Copy it from https://discord.com/developers/applications (Bot > Reset "
            "Token) into DISCORD_TOKEN."
        )
    return "present (--online has Discord check it)"
