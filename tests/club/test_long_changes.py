"""Long changes let other servers write, and are still all or nothing. Standings mend."""

import asyncio
import itertools
import shutil
from contextlib import asynccontextmanager
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.players import merging
from bot.club.ratings import careers
from bot.club.results import corrections, reporting
from bot.club.standings import leaderboard
from bot.club.values import Guest, Member
from bot.config import load_settings
from bot.errors import KibitzError
from bot.privacy import retention
from bot.privacy.erasure import erase
from bot.services import open_services
from bot.storage import tables, transaction
from bot.storage.database import Database, StorageError
from tests.club.office import Office, lines
from tests.ledgers import ledger_of, report_new_game

TODAY = date(2026, 6, 1)
ANN, BEN = Member(1, "Ann"), Member(2, "Ben")
only_sqlite = pytest.mark.parametrize("database_kind", ["sqlite"], indirect=True)
_events = itertools.count()


class Killed(BaseException):
    """No handler tidies up after this."""


async def die(_):
    raise Killed


@pytest.fixture(autouse=True)
def commit_often(monkeypatch):
    monkeypatch.setattr(transaction, "_MOST_SLICES", 1)
    monkeypatch.setattr(careers, "_MOST_UNDER_THE_LOCK", 100)


async def previewed(database, count, white="A", pool="main"):
    rows = (f"2026-01-{1 + n % 28:02},{white},B{n % 7},{n % 3 / 2},{pool}" for n in range(count))
    club = Office(database)
    found = await club.file("\n".join(["Date,White,Black,Result,Pool", *rows]))
    return found if pool == "main" else await club.choose(found, "A new rating pool")


async def record(database, count, white="A"):
    club = Office(database)
    await club.do(Change.configure)  # so that the defaults are spelt out, as after a change
    await club.record(await previewed(database, count, white))


def ending_with(last_step, club):
    """Each of the club's changes takes this step before it is over."""
    begin = club.ledger.change

    @asynccontextmanager
    async def change(*args):
        async with begin(*args) as under_way:
            yield under_way
            await last_step(under_way)

    club.ledger.change = change
    return club


async def lose(ledger, server=1):
    game = reporting.ResultReport(ANN, BEN, 0, TODAY, f"event {next(_events)}")
    return await report_new_game(ledger, server, ANN, game)


async def table(ledger, server=1):
    async with ledger.read(server) as reader:
        return [(row.name, row.rating, row.record) for row in await leaderboard(reader, "main")]


async def stored(database):
    async with database.snapshot() as connection:
        return [
            (await connection.execute(each.select().order_by(*each.primary_key))).all()
            for each in tables.metadata.sorted_tables
        ]


async def by_hand(database, sql):
    async with database.write() as connection:
        await connection.execute(sa.text(sql))


LONG_CHANGES = {
    "import": lambda club, file: club.record(file),
    "undo": lambda club, _: club.undo(1),
    "merge": lambda club, _: club.do(merging.merge_guest, "A", ANN),
    "correct": lambda club, _: club.do(corrections.edit_result, 1, first=Guest("New"), score=1),
    "settings": lambda club, _: club.do(Change.configure, fixed_k=16, timezone="Europe/Oslo"),
}


async def long_change(database, kind):
    """In a club that has many games. It is made by calling it with an office."""
    await record(database, 1100)
    file = await previewed(database, 1100, "New", "blitz") if kind == "import" else None
    return lambda club: LONG_CHANGES[kind](club, file)


@only_sqlite
async def test_another_server_writes_in_mid_import_and_no_reader_sees_half(database):
    club, ids, seen = Office(database), [], set()
    ledger = club.ledger
    importing = asyncio.ensure_future(club.record(await previewed(database, 3000)))

    async def watch():
        while not importing.done():
            seen.add(sum(record.games for *_, record in await table(ledger)))
            async with ledger.read(1) as reader:
                seen.add(2 * len(await reader.results(limit=3000)))

    watching = asyncio.ensure_future(watch())
    while not importing.done():
        ids.append((await lose(ledger, server=2)).result.id)
    await asyncio.gather(importing, watching)
    async with ledger.read(1) as reader:
        imported = [result.id for result in await reader.results(limit=3000)]
    assert any(min(imported) < other < max(imported) for other in ids)
    assert len(imported) == 3000 and seen <= {0, 6000}


@pytest.mark.parametrize("kind", LONG_CHANGES)
async def test_a_long_change_that_fails_at_the_end_leaves_nothing(database, kind):
    async def fail(change):
        await change.finish()
        raise KibitzError("too late")

    make = await long_change(database, kind)
    before = await stored(database)
    with pytest.raises(KibitzError, match="too late"):
        await make(ending_with(fail, Office(database)))
    assert await stored(database) == before


@only_sqlite
@pytest.mark.parametrize("kind", LONG_CHANGES)
async def test_a_kill_after_any_slice_is_taken_back_even_if_that_is_killed_too(
    database, monkeypatch, kind
):
    make = await long_change(database, kind)
    before, begin, left = await stored(database), Database._begin, None

    async def begin_or_die(*args):
        if left and not next(left):
            raise Killed
        await begin(*args)

    monkeypatch.setattr(Database, "_begin", begin_or_die)
    half_done = 0
    for slices in itertools.count(1):
        left = itertools.count(slices, -1)
        try:
            await make(Office(database))
            break
        except Killed:
            half_done += await stored(database) != before
        left = itertools.count(1, -1)
        await asyncio.gather(table(ledger_of(database)), return_exceptions=True)
        left = None
        await table(ledger_of(database))
        assert await stored(database) == before
    left, done = None, await stored(database)
    await ledger_of(database).audit(1)
    assert half_done and before != done == await stored(database)


@only_sqlite
async def test_a_second_bot_cannot_leave_half_a_change(database):
    async def start_another(change):
        async with change.transaction.aside():
            await table(ledger_of(database))

    club = Office(database)
    await lose(ledger := club.ledger)
    before = await table(ledger)
    with pytest.raises(StorageError, match="Another program"):
        await ending_with(start_another, club).record(await previewed(database, 600))
    assert await table(ledger) == before


@only_sqlite
async def test_a_writer_stops_as_soon_as_another_bot_begins_to_take_its_change_back(
    database, monkeypatch
):
    async def start_another(change):
        async with change.transaction.aside():
            with monkeypatch.context() as patch, pytest.raises(Killed):
                patch.setattr(transaction.WriteTurn, "let_others_pass", die)
                await table(ledger_of(database))

    with pytest.raises(StorageError, match="Another program"):
        await ending_with(start_another, Office(database)).record(await previewed(database, 1100))
    assert await table(ledger_of(database)) == []


@only_sqlite
async def test_an_import_stops_while_there_is_still_room_to_take_it_back(database, monkeypatch):
    await record(database, 3)
    file = await previewed(database, 3000)
    before, free = await stored(database), iter([10**9, 10**9, 10**6])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=next(free)))
    with pytest.raises(KibitzError, match="disk is full"):
        await Office(database).record(file)
    assert await stored(database) == before


@only_sqlite
async def test_an_erasure_that_was_cut_short_is_finished_even_if_the_bot_is_back(
    database, monkeypatch
):
    await record(database, 1100)
    await retention.mark_presence(database, [1], present=False)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(transaction.WriteTurn, "let_others_pass", die)
        await retention.erase_left_servers(database, timedelta(0))
    await retention.mark_presence(database, [1], present=True)
    await retention.erase_left_servers(database, timedelta(days=30))
    assert not any(await stored(database))


async def test_a_member_is_erased_after_a_merge_that_is_under_way(database, monkeypatch):
    monkeypatch.setenv("KIBITZ_DATABASE__URL", str(database.url))
    async with open_services(load_settings()) as services:
        await record(database, 1100, "Ann Smithson")
        await lose(ledger := services.ledger)
        async with ledger.change(1, "merge", 9) as change:
            erasing = asyncio.ensure_future(erase(services, ANN.id))
            async with change.transaction.aside():
                await asyncio.wait([erasing], timeout=0.5)
            await merging.merge_guest(change, "Ann Smithson", ANN)
        await erasing
    assert "Ann" not in str(await stored(database))


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM standings",
        "DELETE FROM standings WHERE player_id = 1",
        "UPDATE standings SET rating = 3000 - rating",
        "UPDATE standings SET steps = substr(steps, 1, 30)",
        "DELETE FROM standings; DELETE FROM notes",
    ],
)
async def test_damaged_standings_are_rebuilt_before_a_read_or_a_write(database, damage):
    ledger, told = ledger_of(database), []
    for server in (1, 1, 2, 2):
        await lose(ledger, server)
    whole, expected = await table(ledger), (await lose(ledger, server=2)).first
    ledger.subscribe(told.append)
    for is_read in (True, False):
        for statement in damage.split(";"):
            await by_hand(database, statement)
        if is_read:
            assert await table(ledger) == whole
        else:
            assert (await lose(ledger)).first == expected
    assert 1 in told


async def test_results_changed_by_hand_reach_the_standings(database):
    ledger = ledger_of(database)
    await lose(ledger)
    await lose(ledger)
    await by_hand(database, "UPDATE results SET state = 'void' WHERE id = 2")
    assert [row[:2] for row in await table(ledger)] == [("Ben", 1520), ("Ann", 1480)]
    await by_hand(database, "UPDATE results SET score = 1")
    await ledger.audit(1)
    assert [row[:2] for row in await table(ledger)] == [("Ann", 1520), ("Ben", 1480)]


@only_sqlite
async def test_every_subscriber_is_told_even_if_one_fails(database):
    ledger, told = ledger_of(database), []
    ledger.subscribe(told.append)
    ledger.subscribe(lambda _: 1 / 0)
    ledger.subscribe(told.append)
    ledger.subscribe(told.append)
    await lose(ledger, server=7)
    assert told == [7, 7, 7]


@only_sqlite
async def test_an_import_may_not_take_a_club_past_its_limit_of_players(database):
    names = "".join(f"Guest {number},1500\n" for number in range(20_001))
    found = await Office(database).file(f"Name,Rating\n{names}")
    assert lines(found, "Fix these first") == [
        "That takes the club over 20,000 players, the limit."
    ]
