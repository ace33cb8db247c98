"""Erase a member or a guest: what is under way, what is stored, and the database's log."""

import asyncio
import logging
from itertools import chain

from bot.club.privacy import erasable, same_person
from bot.club.ratings.careers import Movement
from bot.errors import KibitzError
from bot.imports.draft import EVERY_SERVER
from bot.privacy import stored
from bot.services import Services
from bot.storage.database import Database

_log = logging.getLogger(__name__)
_TRIES, _PAUSE_SECONDS = 20, 0.5


async def erase(services: Services, user_id: int) -> bool:
    """False if SQLite's log is still in use. Housekeeping then empties it."""
    async with services.erasing.of(user_id):
        await _erase(services, user_id)
    return await _empty_log(services.database)


async def _erase(services: Services, user_id: int) -> None:
    database = services.database
    await services.following.followers.stop(user_id)
    if await services.tournaments.online_boards.may_be_playing(user_id):
        raise KibitzError(
            "Your tournament game on Lichess is under way, or Lichess cannot say just now, and "
            "your opponent needs its result. Erase your data once it is over."
        )
    await services.friendlies.collect_for(user_id)
    await services.review.intake.drop(user_id)
    await services.review.service.cancel_all(user_id)
    names = await stored.spellings(database, user_id=user_id)
    site_names = await stored.site_names(database, user_id)
    accounts = [account for account, is_own in site_names.items() if is_own]
    everywhere = {EVERY_SERVER: {0: [account.partition(":")[2] for account in accounts]}}
    # First, because recording one of those would bring the member back.
    await _withdraw_drafts(services, user_id, user_id, names | everywhere)
    # Next, while it is still known which are theirs.
    for account in accounts:
        await services.review.service.forget(account)
        await services.following.background.forget(account)
    await stored.erase_site_names(database, accounts)
    for server_id in names:
        await stored.erase_member_in(services.ledger, server_id, user_id)
    puzzles = await services.community.puzzles.naming(user_id)
    async with services.training.record.turn(user_id):
        concerned = await stored.erase_member(database, user_id)
    services.review.reviewer.forget_built()
    for server_id in {*names, *concerned}:
        services.ledger.announce(server_id)
    services.community.puzzles.announce(*puzzles)


async def erase_guest(
    services: Services, server_id: int, organiser_id: int, player_id: int, with_games: bool
) -> list[Movement]:
    """Returns the ratings that moved. The caller has checked the organiser's rights."""
    async with services.ledger.read(server_id) as reader:
        player_ids = await same_person(reader, (await erasable(reader, player_id))[0])
    moved = []
    for own in player_ids:
        names = await stored.spellings(services.database, id=own)
        await _withdraw_drafts(services, organiser_id, None, names)
        moved += await stored.erase_guest(services.ledger, server_id, organiser_id, own, with_games)
    await _empty_log(services.database)
    return moved


async def _withdraw_drafts(
    services: Services, payer: int, user_id: int | None, names: dict[int, dict[int, list[str]]]
) -> None:
    await services.imports.files.withdraw_mentioning(payer, user_id, names)
    by_server = {server: list(chain(*own.values())) for server, own in names.items()}
    await services.club.reports.withdraw_naming(user_id, by_server)
    await services.imports.cards.withdraw_naming(user_id, names)


async def _empty_log(database: Database) -> bool:
    for _ in range(_TRIES):
        if await database.empty_log():
            return True
        await asyncio.sleep(_PAUSE_SECONDS)
    _log.warning("A reader keeps the database's log from being emptied after an erasure")
    return False
