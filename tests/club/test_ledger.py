import asyncio
import re
import tempfile
from datetime import date, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.club import corrections, history, reporting, roster
from bot.club.ledger import Ledger
from bot.club.standings import leaderboard
from bot.club.values import Guest, Member, State
from bot.errors import KibitzError
from bot.storage.database import Database
from bot.storage.migrate import migrate
from bot.storage.tables import now, results

ANN, BEN, OLGA = Member(1, "Ann"), Member(2, "Ben"), Member(3, "Olga", is_organiser=True)
PEOPLE = [ANN, BEN, Guest("Cleo"), Guest("Dev"), Guest("Eve")]
DAY = date(2026, 3, 14)


async def report(ledger, reporter, one, other, score=1, day=DAY, source=None, server=1):
    game = reporting.Report(one, other, score, day, source or str(object()) + str(now()))
    return (await reporting.report(ledger, server, reporter, game)).result


async def ratings(ledger, server=1):
    async with ledger.read(server) as book:
        return {
            row.player_id: row.rating for row in await leaderboard(book, "main") if row.record.games
        }


async def plain_replay(ledger):
    async with ledger.read(1) as book:
        games = [game for game in await book.results(limit=1000) if game.state is State.COUNTED]
    found = {}
    for game in sorted(games, key=lambda game: (game.played_on, game.id)):
        one, other = (found.get(p.id, p.start_rating or 1500) for p in (game.first, game.second))
        change = (book.settings.fixed_k or 40) * (
            game.score - 1 / (1 + 10 ** ((other - one) / 400))
        )
        found |= {game.first.id: one + change, game.second.id: other - change}
    return found


person, score, number = st.sampled_from(PEOPLE), st.sampled_from([0, 0.5, 1]), st.integers(1, 8)
day = st.integers(0, 3).map(lambda days: DAY + timedelta(days))
reports = st.tuples(st.just("report"), person, person, score, day)
actions = st.one_of(
    reports,
    st.tuples(st.just("edit"), number, person, score, day),
    st.tuples(st.just("void"), number),
    st.tuples(st.just("undo"), st.integers(1, 20)),
    st.tuples(st.just("merge"), st.sampled_from(["Cleo", "Dev"]), person),
    st.tuples(st.just("start"), person, st.integers(1000, 2000)),
    st.tuples(st.just("k"), st.sampled_from([None, 16])),
)


async def act(ledger, kind, *args):
    if kind == "report":
        await report(ledger, OLGA, *args)
        return
    async with ledger.change(1, kind, OLGA.id) as change:
        if kind == "edit":
            await corrections.edit_result(
                change, args[0], second=args[1], score=args[2], played_on=args[3]
            )
        elif kind == "k":
            await change.configure(fixed_k=args[0])
        else:
            does = {"void": corrections.void_result, "undo": history.undo}
            does |= {"merge": roster.merge_guest, "start": roster.set_start_rating}
            await does[kind](change, *args)


# The only reasons for which each action may be refused.
REFUSALS = {
    "edit": "has no result|was undone|two different players|as it is",
    "void": "has no result|does not count anyway",
    "undo": "has no change|already undone|changed again|nothing left|changed or merged since",
    "merge": "has no guest|same player already|played each other",
}


async def is_allowed(ledger, action):
    """Take the action, and fail on any refusal that the rules do not call for."""
    kind, *args = action
    one_player = False
    if kind == "report":
        async with ledger.read(1) as book:
            one, other = [await book.find(person) for person in args[:2]]
        one_player = args[0] == args[1] or bool(one and other and one.id == other.id)
    try:
        await act(ledger, *action)
    except KibitzError as refusal:
        assert one_player or re.search(REFUSALS.get(kind, "^$"), str(refusal)), action
        return False
    assert not one_player
    return True


EVERY_KIND = [
    ("report", ANN, Guest("Cleo"), 1, DAY),
    ("report", BEN, Guest("Dev"), 0.5, DAY - timedelta(1)),
    ("report", ANN, BEN, 0, DAY),
    ("edit", 2, Guest("Eve"), 1, DAY + timedelta(1)),
    ("start", ANN, 1800),
    ("k", 16),
    ("merge", "Cleo", Guest("Eve")),
    ("void", 3),
    ("undo", 8),
]


async def test_every_kind_of_action_moves_the_ratings_as_a_plain_replay_does(database):
    ledger = Ledger(database)
    for action in EVERY_KIND:
        before = await ratings(ledger)
        await act(ledger, *action)
        assert before != await ratings(ledger) == pytest.approx(await plain_replay(ledger))


@settings(max_examples=20)
@given(st.lists(reports, min_size=4, max_size=8), st.lists(actions, min_size=5, max_size=15))
@example(EVERY_KIND, EVERY_KIND)
async def test_any_sequence_ends_where_a_plain_replay_does(opening, rest):
    with tempfile.TemporaryDirectory() as folder:
        ledger, reported = Ledger(Database(f"sqlite:///{folder}/kibitz.db")), 0
        try:
            await migrate(ledger.database)
            for action in opening + rest:
                reported += await is_allowed(ledger, action) and action[0] == "report"
                assert await ratings(ledger) == pytest.approx(await plain_replay(ledger))
            async with ledger.read(1) as book:
                assert len(await book.results(limit=1000)) == reported
        finally:
            await ledger.database.close()


async def test_simultaneous_confirmations_and_repeats_count_once(database):
    ledger = Ledger(database)
    reported = await asyncio.gather(
        *(report(ledger, ANN, ANN, BEN, source="event") for _ in range(4)), return_exceptions=True
    )
    [result] = [each for each in reported if not isinstance(each, KibitzError)]
    confirmed = await asyncio.gather(
        *(reporting.confirm(ledger, 1, who, result.id) for who in (BEN, OLGA) * 3),
        return_exceptions=True,
    )
    assert sum(not isinstance(each, KibitzError) for each in confirmed) == 1
    assert sorted((await ratings(ledger)).values()) == [1480, 1520]


async def test_one_server_cannot_touch_another(database):
    ledger = Ledger(database)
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
    ledger = Ledger(database)
    result = await report(ledger, OLGA, ANN, BEN)
    await act(ledger, "edit", result.id, BEN, 0.5, DAY)
    await act(ledger, "edit", result.id, BEN, 0, DAY)
    with pytest.raises(KibitzError, match="changed again"):
        await act(ledger, "undo", 2)
    for change_id in (3, 2):
        await act(ledger, "undo", change_id)
    assert (await ratings(ledger))[result.first.id] == 1520


async def test_waiting_results_expire(database):
    ledger = Ledger(database)
    old, fresh = [await report(ledger, ANN, ANN, BEN) for _ in range(2)]
    async with database.write() as connection:
        await connection.execute(
            results.update().where(results.c.id == old.id), {"reported_at": now() - timedelta(15)}
        )
    await corrections.expire_waiting(ledger)
    async with ledger.read(1) as book:
        assert [result.id for result in await corrections.waiting_results(book, 9)] == [fresh.id]
    with pytest.raises(KibitzError, match="expired"):
        await reporting.confirm(ledger, 1, BEN, old.id)


@pytest.mark.parametrize(
    ("rule", "states"),
    [
        ("opponent", ["pending", "counted"]),
        ("organiser", ["pending", "pending"]),
        ("nobody", ["counted", "counted"]),
    ],
)
async def test_confirmation_rules(database, rule, states):
    ledger = Ledger(database)
    async with ledger.change(1, "settings", OLGA.id) as change:
        await change.configure(confirmation=rule)
    assert [(await report(ledger, ANN, ANN, BEN, score)).state for score in (1, 0)] == states


async def test_the_long_inactive_are_hidden(database):
    ledger = Ledger(database)
    await report(ledger, OLGA, ANN, Guest("Gone"), day=DAY - timedelta(400))
    await report(ledger, OLGA, ANN, BEN)
    async with ledger.read(1) as book:
        assert [row.name for row in await leaderboard(book, "main") if not row.active] == ["Gone"]
