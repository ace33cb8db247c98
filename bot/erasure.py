"""Erase a member's data: what is stored, what is under way, and what the database's log holds."""

import asyncio
import logging

from bot.services import Services
from bot.storage.privacy import erase_member, erase_players, names_by_server

_log = logging.getLogger(__name__)
_TRIES, _PAUSE_SECONDS = 20, 0.5


async def erase(services: Services, user_id: int) -> bool:
    """False if SQLite's log is still in use. Housekeeping then empties it."""
    database = services.database
    await services.intake.drop(user_id)
    await services.reviews.cancel_all(user_id)
    names = await names_by_server(database, user_id)
    # First, because recording one of those would bring the member back.
    await services.transfers.withdraw_naming(user_id, names)
    for server_id in names:
        # In its turn, after any merge or import that is under way there.
        async with services.ledger.change(server_id, "erase", None) as change:
            await erase_players(change.transaction, user_id, server_id)
    for server_id in {*names, *await erase_member(database, user_id)}:
        services.ledger.announce(server_id)
    for _ in range(_TRIES):
        if await database.empty_log():
            return True
        await asyncio.sleep(_PAUSE_SECONDS)
    _log.warning("A reader keeps the database's log from being emptied after an erasure")
    return False
