"""No id outlives an erasure, in any table of the databases that Kibitz has written."""

from datetime import timedelta

import pytest
import sqlalchemy as sa

from bot.privacy.erasure import erase
from bot.privacy.retention import erase_left_servers, known_servers, mark_presence
from bot.storage import tables
from bot.storage.backup import open_database, restore
from bot.storage.database import Database, count_rows, upsert
from bot.storage.migrate import revisions
from bot.storage.transaction import Transaction
from tests.released.releases import RELEASES
from tests.storage.test_storage import contents, frozen_database

# Only Discord's ids need 64 bits.
ID_COLUMNS = {
    f"{table.name}.{column.name}"
    for table in tables.metadata.sorted_tables
    for column in table.columns
    if isinstance(column.type, sa.BigInteger)
}


@pytest.fixture
def samples(tmp_path):
    """The newest schema's dump, and what the last release left behind."""
    return frozen_database(tmp_path, revisions()[-1]), RELEASES[-1].unpack("backup.db", tmp_path)


@pytest.fixture(params=[0, 1], ids=["dump", "release"])
async def services(request, samples, database_url, open_school):
    database = Database(database_url)
    await restore(samples[request.param], database)
    await database.close()
    async with open_school(database_url) as school:
        yield school.services


async def cells(database):
    """Those that are neither null nor 0, which is nobody's id."""
    return [
        (f"{table}.{column}", value)
        for table, rows in (await contents(database)).items()
        for row in rows
        for column, value in row._mapping.items()
        if value
    ]


async def erase_servers(database):
    servers = await known_servers(database)
    await mark_presence(database, servers, present=False)
    await erase_left_servers(database, timedelta(0))
    return servers


async def test_the_samples_fill_every_column_that_holds_an_id(samples):
    """Or the tests below would pass on an empty table. Give a new one a row in the newest dump."""
    filled = set()
    for file in samples:
        await open_database(database := Database(f"sqlite:///{file}"))
        filled |= {column for column, _ in await cells(database)}
        await database.close()
    assert not ID_COLUMNS - filled


async def test_members_leave_no_id_behind_and_then_nor_do_their_servers(services):
    stored = await cells(services.database)
    members = {value for column, value in stored if column.endswith((".user_id", ".actor_id"))}
    for member in sorted(members):
        await erase(services, member)
    left = await cells(services.database)
    assert not {column for column, value in left for id_ in members if str(id_) in str(value)}

    await erase_servers(services.database)
    assert not {column for column, _ in await cells(services.database) if column in ID_COLUMNS}


async def test_servers_leave_no_id_behind_while_their_members_stay(services):
    servers = await erase_servers(services.database)
    left = await cells(services.database)
    assert not {column for column, value in left if column in ID_COLUMNS and value in servers}
    assert not [key for column, key in left if column == "notes.key" and key.startswith("server ")]


async def test_a_link_that_an_import_meets_during_the_erasure_is_erased_too(services, monkeypatch):
    """On SQLite, others write between the steps of a long erasure."""
    member, delete = 123_456_789, Transaction.delete
    server = min(await known_servers(services.database))
    await services.accounts.link(member, "lichess", "zoe")

    async def after_an_import(transaction, table, *conditions):
        if await count_rows(transaction.connection, tables.accounts.c.user_id == member):
            met = {"server_id": server, "user_id": member, "account": "lichess:zoe", "name": "Zoe"}
            await upsert(transaction.connection, tables.link_claims, [met])
        await delete(transaction, table, *conditions)

    monkeypatch.setattr(Transaction, "delete", after_an_import)
    await erase(services, member)
    assert ("link_claims.user_id", member) not in await cells(services.database)
