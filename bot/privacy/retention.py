"""How long things are kept: servers that the bot has left, waiting results, drafts and reviews."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta

import sqlalchemy as sa

from bot.club.results.corrections import expire_waiting
from bot.privacy.stored import erase_server
from bot.services import Services
from bot.storage.database import Database, batches
from bot.storage.tables import now, servers

_log = logging.getLogger(__name__)
# As the time a server was left: an erasure that is cut short is finished, even if the bot is back.
_BEING_ERASED = datetime(1970, 1, 1)


async def drop_expired(services: Services) -> None:
    grace = timedelta(days=services.settings.privacy.keep_left_servers_days)
    await erase_left_servers(services.database, grace)
    await expire_waiting(services.ledger)
    await services.drafts.prune()
    await services.following.histories.prune()
    await services.review.reviewer.store.prune(services.settings.review.keep)
    await services.database.empty_log()


async def mark_presence(database: Database, server_ids: Collection[int], present: bool) -> None:
    changed = servers.c.left_at > _BEING_ERASED if present else servers.c.left_at.is_(None)
    async with database.write() as connection:
        for batch in batches(list(server_ids)):
            concerned = servers.update().where(servers.c.id.in_(batch), changed)
            await connection.execute(concerned, {"left_at": None if present else now()})


async def known_servers(database: Database) -> set[int]:
    return set(await database.scalars(sa.select(servers.c.id)))


async def erase_left_servers(database: Database, grace: timedelta) -> None:
    async with database.transaction() as transaction:
        is_overdue = (servers.c.left_at < now() - grace) | (servers.c.left_at == _BEING_ERASED)
        marked = servers.update().where(is_overdue).values(left_at=_BEING_ERASED)
        for server_id in await transaction.connection.scalars(marked.returning(servers.c.id)):
            await erase_server(transaction, server_id)
            _log.info("Erased the data of server %d, which the bot has left", server_id)
            await transaction.give_way()
