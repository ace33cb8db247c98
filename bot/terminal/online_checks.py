"""`kibitz doctor --online`: whether Discord, Lichess and Chess.com answer as the bot expects."""

import asyncio
from collections.abc import AsyncIterator

from bot import portal
from bot.config import Settings
from bot.errors import KibitzError, RefusedError, SiteError, UnavailableError
from bot.games.game import length_in_words
from bot.services import open_finder
from bot.sites.fair_play import Asker
from bot.sites.finder import GameFinder
from bot.terminal.checks import Diagnosis, Severity

# The example in Lichess's API manual, and a blitz game of 1 February 2022.
KNOWN_GAMES = {
    "lichess": "https://lichess.org/game/q7ZvsdUF",
    "chesscom": "https://www.chess.com/game/live/37470104825?username=hikaru",
}
_SIGN_IN_SECONDS = 30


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
