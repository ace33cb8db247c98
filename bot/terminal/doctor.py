"""`kibitz doctor`: what is wrong with this installation, and how to fix it."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chess

from bot.config import Settings, config_file, load_settings
from bot.engine.host import faster_build
from bot.engine.pool import EnginePool
from bot.engine.process import Engine, Search
from bot.errors import KibitzError, RefusedError, SiteError, UnavailableError
from bot.games.game import length_in_words
from bot.runtime.logs import start_logging
from bot.sites.fair_play import Asker
from bot.sites.finder import GameFinder, open_finder
from bot.storage.database import Database, StorageError
from bot.storage.migrate import revisions, schema_version
from bot.text import counted, one_line

_TEST_NODES = 400_000
# The example in Lichess's API manual, and a blitz game of 1 February 2022.
_KNOWN_GAMES = {
    "lichess": "https://lichess.org/game/q7ZvsdUF",
    "chesscom": "https://www.chess.com/game/live/37470104825?username=hikaru",
}
_SIGN_IN_SECONDS = 30


class _Checkup:
    """Prints each line as soon as it is known."""

    def __init__(self) -> None:
        self.failed: list[str] = []

    def ok(self, subject: str, text: str) -> None:
        print(f"ok    {subject:<9} {text}", flush=True)

    def tip(self, subject: str, text: str) -> None:
        print(f"tip   {subject:<9} {text}", flush=True)

    def fail(self, subject: str, text: str) -> None:
        print(f"FAIL  {subject:<9} {text}", flush=True)
        self.failed.append(subject)

    @contextmanager
    def of(self, subject: str) -> Iterator[None]:
        """A refusal fails this check, and the others go on."""
        try:
            yield
        except KibitzError as error:
            self.fail(subject, str(error))


async def examine(config: Path | None, *, online: bool = False) -> list[str]:
    """Print a line for each check, and return the names of those that failed."""
    checkup = _Checkup()
    with checkup.of("config"):
        settings = load_settings(config)
    if checkup.failed:
        return checkup.failed
    start_logging(settings.secrets, logging.CRITICAL)
    checkup.ok("config", str(config_file(config) or "no file: defaults and the environment"))
    for subject, check in (("engine", _engine), ("database", _database), ("token", _token)):
        with checkup.of(subject):
            await check(checkup, settings)
    if online:
        async with open_finder(settings) as finder:
            if settings.token:
                with checkup.of("discord"):
                    await _discord(checkup, settings.token, finder)
            await _site(checkup, "lichess", settings.lichess.base_url, finder)
            await _site(checkup, "chesscom", settings.chesscom.base_url, finder)
    return checkup.failed


async def _engine(checkup: _Checkup, settings: Settings) -> None:
    async def seconds_taken(engine: Engine) -> float:
        started = time.perf_counter()
        await engine.search(chess.Board(), Search(0, _TEST_NODES), object())
        return time.perf_counter() - started

    pool = EnginePool(settings.engine.model_copy(update={"nodes_percent": 100}))
    try:
        speed = _TEST_NODES / await pool.run(seconds_taken)
        build = await pool.run(Engine.build)
    finally:
        await pool.close()
    name = f"{pool.name} ({build})" if build else pool.name
    processes = counted(pool.size, "process", "processes")
    each = f"{round(speed, -3):,.0f} nodes a second each"
    checkup.ok("engine", f"{name} at {pool.path}: {processes}, {each}")
    for problem in pool.passed_over:
        checkup.tip("engine", f"{problem}, so it is not used. Replace or delete it.")
    if faster := faster_build(build):
        checkup.tip(
            "engine",
            f"This CPU can run Stockfish's {faster} build, which is faster. scripts/start builds "
            "it; or get it from https://stockfishchess.org/download and set engine.path.",
        )


async def _database(checkup: _Checkup, settings: Settings) -> None:
    database = Database(settings.database.url)
    try:
        version = await schema_version(database)
        async with database.write():
            pass  # taking the lock shows that it can be written to
    except StorageError as error:
        if (cause := getattr(error.__cause__, "orig", None)) is None:
            raise
        reason = one_line(str(cause), 200)
        raise KibitzError(f"{database.url}: {reason}. Check database.url.") from None
    finally:
        await database.close()
    state = "up to date" if version == revisions()[-1] else "to be set up or upgraded at start"
    checkup.ok("database", f"{database.url}: {state}")


async def _token(checkup: _Checkup, settings: Settings) -> None:
    if not settings.token:
        raise KibitzError(
            "Not set. Copy it from https://discord.com/developers/applications (Bot > Reset "
            "Token) into DISCORD_TOKEN."
        )
    checkup.ok("token", "present (--online has Discord check it)")


async def _discord(checkup: _Checkup, token: str, finder: GameFinder) -> None:
    from bot import portal  # discord.py is slow to import

    with portal.explaining_failures():
        application = await asyncio.wait_for(portal.sign_in(token), _SIGN_IN_SECONDS)
    portal.lend_contact(application, finder)
    if application.interactions_endpoint_url:
        page = portal.portal_page(application, "information")
        fix = f"Commands go to another address. Empty the Interactions Endpoint URL at {page}."
        checkup.fail("discord", fix)
    elif application.bot_require_code_grant:
        page = portal.portal_page(application, "bot")
        fix = f"The invite link cannot work. Turn off Requires OAuth2 Code Grant at {page}."
        checkup.fail("discord", fix)
    else:
        invite = portal.invite_link(application)
        checkup.ok("discord", f"signed in as {application.name}; invite it with {invite}")

    if portal.reads_messages(application):
        checkup.ok("intents", "Message Content is on: pasted games are reviewed")
    else:
        checkup.tip("intents", portal.intent_advice(application))

    page = portal.portal_page(application, "installation")
    if not portal.allows_user_installs(application):
        tip = f"To offer /review anywhere, turn on User Install at {page} and restart."
        checkup.tip("installs", f"servers only. {tip}")
    elif application.guild_integration_config is None:
        fix = f"users only, so no server can add the bot. Turn on Guild Install at {page}."
        checkup.fail("installs", fix)
    else:
        checkup.ok("installs", "servers and users")


async def _site(checkup: _Checkup, section: str, base_url: str, finder: GameFinder) -> None:
    try:
        game = (await finder.find(_KNOWN_GAMES[section], {}, Asker())).game
    except KibitzError as error:
        checkup.fail(section, _cause_and_fix(error, section, base_url))
    else:
        moves = length_in_words(len(game.moves))
        checkup.ok(section, f"fetched {game.white.name} {game.result} {game.black.name}, {moves}")


def _cause_and_fix(error: KibitzError, section: str, base_url: str) -> str:
    """The cause as a member would hear it, and in place of their remedy, the host's."""
    cause = error.cause if isinstance(error, SiteError) else str(error)
    address = f"{section}.base_url ({base_url})"
    if isinstance(error, RefusedError) and section == "lichess":
        fix = "Set lichess.token to a valid token from https://lichess.org/account/oauth/token."
    elif isinstance(error, RefusedError):
        fix = f"Set chesscom.contact to your email address, and check {address}."
    elif isinstance(error, UnavailableError):
        fix = f"Check that this machine can reach {address}, or try later."
    else:
        fix = f"Check {address}. If it is right, the site changed: upgrade."
    return f"{cause} {fix}"
