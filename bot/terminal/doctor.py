"""`kibitz doctor`: what is wrong with this installation, and how to fix it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import chess

from bot import portal
from bot.config import Settings, config_file, load_settings
from bot.engine.host import faster_build
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.errors import KibitzError, RefusedError, SiteError, UnavailableError
from bot.games.game import length_in_words
from bot.runtime.logs import start_logging
from bot.services import open_finder
from bot.sites.fair_play import Asker
from bot.sites.finder import GameFinder
from bot.storage.database import Database, StorageError
from bot.storage.migrate import revisions, schema_version
from bot.text import counted, one_line

_TEST_NODES = 400_000
# The example in Lichess's API manual, and a blitz game of 1 February 2022.
KNOWN_GAMES = {
    "lichess": "https://lichess.org/game/q7ZvsdUF",
    "chesscom": "https://www.chess.com/game/live/37470104825?username=hikaru",
}
_SIGN_IN_SECONDS = 30


class Severity(StrEnum):
    OK = "ok"
    TIP = "tip"
    FAIL = "FAIL"


class Diagnosis(NamedTuple):
    severity: Severity
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.severity:<5} {self.subject:<9} {self.text}"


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
        from bot.terminal.doctor import check_services  # discord.py is slow to import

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


async def check_services(settings: Settings) -> AsyncIterator[Diagnosis]:
    async with open_finder(settings) as finder:
        if settings.token:
            async for diagnosis in _discord(settings.token, finder):
                yield diagnosis
        yield await _site("lichess", settings.lichess.base_url, finder)
        yield await _site("chesscom", settings.chesscom.base_url, finder)


async def _discord(token: str, finder: GameFinder) -> AsyncIterator[Diagnosis]:
    try:
        with portal.explaining_failures():
            application = await asyncio.wait_for(portal.sign_in(token), _SIGN_IN_SECONDS)
    except KibitzError as error:
        yield Diagnosis(Severity.FAIL, "discord", str(error))
        return
    portal.lend_contact(application, finder)
    yield _sign_in(application)
    if portal.reads_messages(application):
        yield Diagnosis(Severity.OK, "intents", "Message Content is on: pasted games are reviewed")
    else:
        yield Diagnosis(Severity.TIP, "intents", portal.intent_advice(application))
    yield _installs(application)


def _sign_in(application: portal.Application) -> Diagnosis:
    if application.interactions_endpoint_url:
        page = portal.portal_page(application, "information")
        fix = f"Commands go to another address. Empty the Interactions Endpoint URL at {page}."
        return Diagnosis(Severity.FAIL, "discord", fix)
    if application.bot_require_code_grant:
        page = portal.portal_page(application, "bot")
        fix = f"The invite link cannot work. Turn off Requires OAuth2 Code Grant at {page}."
        return Diagnosis(Severity.FAIL, "discord", fix)
    invite = portal.invite_link(application)
    return Diagnosis(
        Severity.OK, "discord", f"signed in as {application.name}; invite it with {invite}"
    )


def _installs(application: portal.Application) -> Diagnosis:
    page = portal.portal_page(application, "installation")
    if not portal.allows_user_installs(application):
        tip = (
            f"servers only. To offer /review anywhere, turn on User Install at {page} and restart."
        )
        return Diagnosis(Severity.TIP, "installs", tip)
    if application.guild_integration_config is None:
        fix = f"users only, so no server can add the bot. Turn on Guild Install at {page}."
        return Diagnosis(Severity.FAIL, "installs", fix)
    return Diagnosis(Severity.OK, "installs", "servers and users")


async def _site(section: str, base_url: str, finder: GameFinder) -> Diagnosis:
    try:
        game = (await finder.find(KNOWN_GAMES[section], {}, Asker())).game
    except KibitzError as error:
        return Diagnosis(Severity.FAIL, section, _cause_and_fix(error, section, base_url))
    moves = length_in_words(len(game.moves))
    fetched = f"fetched {game.white.name} {game.result} {game.black.name}, {moves}"
    return Diagnosis(Severity.OK, section, fetched)


def _cause_and_fix(error: KibitzError, section: str, base_url: str) -> str:
    """The cause as a member would hear it, and in place of their remedy, the host's."""
    cause = error.cause if isinstance(error, SiteError) else str(error)
    if isinstance(error, RefusedError) and section == "lichess":
        fix = "Set lichess.token to a valid token from https://lichess.org/account/oauth/token."
    elif isinstance(error, RefusedError):
        fix = (
            f"Set chesscom.contact to your email address, and check chesscom.base_url ({base_url})."
        )
    elif isinstance(error, UnavailableError):
        fix = f"Check that this machine can reach {section}.base_url ({base_url}), or try later."
    else:
        fix = f"Check {section}.base_url ({base_url}). If it is right, the site changed: upgrade."
    return f"{cause} {fix}"
