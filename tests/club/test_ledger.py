import asyncio
from datetime import date, timedelta
from functools import partial

import pytest

from bot.club.ledger.undo import undo
from bot.club.players import merging
from bot.club.results import confirming, corrections, reporting
from bot.club.standings import leaderboard
from bot.club.values import Guest, Member
from bot.errors import KibitzError
from bot.storage.tables import now, results
from tests.ledgers import JUST_DRAWN, ledger_of, report_new_game

ANN, BEN, OLGA = Member(1, "Ann"), Member(2, "Ben"), Member(3, "Olga", is_organiser=True)
DAY = date(2026, 3, 14)


async def report(ledger, reporter, one, other, score=1, day=DAY, source=None, server=1):
    game = reporting.ResultReport(one, other, score, day, source or str(object()) + str(now()))
    return (await report_new_game(ledger, server, reporter, game)).result


async def ratings(ledger, server=1):
    async with ledger.read(server) as reader:
        return {
            row.player_id: row.rating
            for row in await leaderboard(reader, "main")
            if row.record.games
        }


async def act(ledger, kind, *args):
    async with ledger.change(1, kind, OLGA.id) as change:
        if kind == "edit":
            await corrections.edit_result(
                change, args[0], second=args[1], score=args[2], played_on=args[3]
            )
        else:
            does = {
                "void": corrections.void_result,
                "undo": partial(undo, manages_server=True, asked_at=0),
            }
            await (does | {"merge": merging.merge_guest})[kind](change, *args)


async def test_simultaneous_confirmations_and_repeats_count_once(database):
    ledger = ledger_of(database)
    reported = await asyncio.gather(
        *(report(ledger, ANN, ANN, BEN, source="event") for _ in range(4)), return_exceptions=True
    )
    [result] = [each for each in reported if not isinstance(each, KibitzError)]
    confirmed = await asyncio.gather(
        *(confirming.confirm(ledger, 1, who, result.id, JUST_DRAWN) for who in (BEN, OLGA) * 3),
        return_exceptions=True,
    )
    assert sum(not isinstance(each, KibitzError) for each in confirmed) == 1
    assert sorted((await ratings(ledger)).values()) == [1480, 1520]


async def test_one_server_cannot_touch_another(database):
    ledger = ledger_of(database)
    result = await report(ledger, OLGA, ANN, Guest("Cleo"), server=2)
    before = await ratings(ledger, 2)
    for action in (
        ("void", result.id),
        ("undo", 1),
        ("merge", "Cleo", BEN),
        ("edit", result.id, BEN, 0, DAY),
    ):
        with pytest.raises(KibitzError, match="This server has no"):
            await act(ledger, *action)
    assert await ratings(ledger, 2) == before and not await ratings(ledger, 1)


async def test_an_undo_does_not_trample_a_later_change(database):
    ledger = ledger_of(database)
    result = await report(ledger, OLGA, ANN, BEN)
    await act(ledger, "edit", result.id, BEN, 0.5, DAY)
    await act(ledger, "edit", result.id, BEN, 0, DAY)
    with pytest.raises(KibitzError, match="changed again"):
        await act(ledger, "undo", 2)
    for change_id in (3, 2):
        await act(ledger, "undo", change_id)
    assert (await ratings(ledger))[result.first.id] == 1520


async def test_waiting_results_expire(database):
    ledger = ledger_of(database)
    old, fresh = [await report(ledger, ANN, ANN, BEN) for _ in range(2)]
    async with database.write() as connection:
        await connection.execute(
            results.update().where(results.c.id == old.id), {"reported_at": now() - timedelta(15)}
        )
    await corrections.expire_waiting(ledger)
    async with ledger.read(1) as reader:
        assert [result.id for result in await corrections.waiting_results(reader, 9, 0)] == [
            fresh.id
        ]
    with pytest.raises(KibitzError, match="expired"):
        await confirming.confirm(ledger, 1, BEN, old.id, JUST_DRAWN)


@pytest.mark.parametrize(
    ("rule", "states"),
    [
        ("opponent", ["pending", "counted"]),
        ("organiser", ["pending", "pending"]),
        ("nobody", ["counted", "counted"]),
    ],
)
async def test_confirmation_rules(database, rule, states):
    ledger = ledger_of(database)
    async with ledger.change(1, "settings", OLGA.id) as change:
        await change.configure(confirmation=rule)
    assert [(await report(ledger, ANN, ANN, BEN, score)).state for score in (1, 0)] == states


async def test_the_long_inactive_are_hidden(database):
    ledger = ledger_of(database)
    await report(ledger, OLGA, ANN, Guest("Gone"), day=DAY - timedelta(400))
    await report(ledger, OLGA, ANN, BEN)
    async with ledger.read(1) as reader:
        assert [row.name for row in await leaderboard(reader, "main") if not row.active] == ["Gone"]
