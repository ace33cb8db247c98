"""Ratings at entry: who is seeded where, and what a newcomer is rated from."""

import pytest

from bot.club.players import roster
from bot.club.standings import known_players
from bot.club.values import Guest
from bot.storage.tables import entrants
from bot.tournaments import entries, rules
from bot.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from bot.tournaments.formats.swiss import Swiss
from tests.club.office import ANN, BEN, lines
from tests.tournaments.hall import trf

MIA = Guest("Mia Fox")
ROSTER = "Name,Rating\nAnn,1800\nJo,1250\nKit,900\nLi,"
FIELD = [Guest(name) for name in ("Li", "Kit", "Jo", "Ann")]


async def seeds(hall):
    return [(entrant.name, entrant.rating) for entrant in (await hall.event()).entrants]


@pytest.mark.parametrize("format_id", [Swiss.id, RoundRobin.id, DoubleRoundRobin.id])
async def test_the_unrated_are_seeded_last_and_exported_without_a_rating(hall, format_id):
    await hall.load(ROSTER)
    await hall.create(FIELD, format_id=format_id)
    expected = [("Ann", 1800), ("Jo", 1250), ("Kit", 900), ("Li", 0)]
    assert await seeds(hall) == expected
    await hall.play_round("10", "10")
    assert await seeds(hall) == expected
    exported = await hall.export()
    [last] = [line for line in exported.splitlines() if line.startswith("001    4")]
    assert last[14:52].split() == ["Li"] and "072 3" in exported


async def test_a_latecomer_with_any_rating_goes_above_the_unrated(hall):
    await hall.load(ROSTER)
    await hall.create(FIELD)
    await hall.play_round("10", "10")
    await hall.act(entries.enter, [MIA], 400)
    await hall.act(entries.enter, [Guest("Zoe")])
    assert [name for name, _ in await seeds(hall)] == ["Ann", "Jo", "Kit", "Mia Fox", "Li", "Zoe"]


async def test_a_game_makes_a_player_rated_in_its_pool_alone(hall):
    await hall.do(lambda change: change.add_pool("blitz"))
    await hall.enter("Yan - Zoe 1-0")
    await hall.create([Guest("Abe"), Guest("Zoe")])
    assert await seeds(hall) == [("Zoe", 1480), ("Abe", 0)]
    await hall.act(rules.edit, rules.Wishes(pool="blitz"))
    assert await seeds(hall) == [("Abe", 0), ("Zoe", 0)]


async def test_the_unrated_count_as_the_clubs_start_of_the_time_wherever_the_event_goes(hall):
    await hall.do(lambda change: change.configure(start_rating=800))
    await hall.load("Name,Rating\nKit,900")
    await hall.create([Guest("Kit"), Guest("Li")], rounds=1, tiebreaks="ARO")
    await hall.play_round("==")
    await hall.do(lambda change: change.configure(start_rating=1200))
    await (other := hall.another_club()).import_report(await hall.export())
    for club in (hall, other):
        places = (await club.table()).places
        assert {row.entrant.name: row.performance for row in places} == {"Kit": 800, "Li": 900}


async def test_an_event_that_seeded_a_newcomer_at_the_starting_rating_keeps_its_numbers(hall):
    await hall.load(ROSTER)
    event = await hall.create(FIELD)
    await hall.publish()
    stored = [("Ann", 1800), ("Li", 1500), ("Jo", 1250), ("Kit", 900)]
    numbered = {
        event.entrant_called(name).id: {"seed": seed, "rating": rating}
        for seed, (name, rating) in enumerate(stored, 1)
    }
    await hall.do(lambda change: change.update(entrants, numbered))
    await hall.publish()
    assert await seeds(hall) == stored


@pytest.mark.parametrize("pool", ["main", "blitz"])
async def test_a_newcomer_is_rated_from_the_rating_of_their_entry(both, pool):
    await both.do(lambda change: change.add_pool("blitz"))
    await both.load("Name,Rating\nAnn Lee,1100")
    await both.create([Guest("Ann Lee")], rounds=1, pool=pool)
    await both.act(entries.enter, [MIA], 1100)
    await both.play_round("==")
    assert await both.ratings(pool) == {"Ann Lee": 1100, "Mia Fox": 1100}


async def test_a_slip_is_corrected_by_another_entry_and_undone_with_it(hall):
    await hall.create([])
    first = await hall.act(entries.enter, [MIA], 110)
    second = await hall.act(entries.enter, [MIA], 1100)
    assert (await hall.player("Mia Fox")).start_rating == 1100
    await hall.undo(second)
    assert (await hall.player("Mia Fox")).start_rating == 110
    await hall.undo(first)
    async with hall.read() as reader:
        assert await known_players(reader) == []


async def test_a_rating_from_games_or_the_roster_is_never_replaced(hall):
    await hall.elo(BEN, ANN, 0)
    await hall.do(roster.set_start_rating, MIA, 1300, None, None)
    await hall.create([])
    for rating in (1300, 2000):
        await hall.act(entries.enter, [ANN, MIA], rating)
    found = [(e.rating, e.club_rating) for e in (await hall.event()).entrants]
    assert found == [(2000, 1520), (2000, 1300)]


async def test_a_newcomer_to_one_pool_keeps_their_rating_in_another(hall):
    await hall.do(lambda change: change.add_pool("blitz"))
    await hall.elo(BEN, ANN, 0)
    await hall.create([], rounds=1, pool="blitz")
    await hall.act(entries.enter, [ANN, BEN], 1100)
    await hall.play_round("==")
    assert await hall.ratings("blitz") == {"Ann": 1100, "Ben": 1100}
    assert await hall.ratings() == {"Ann": 1520, "Ben": 1480}


ENTRY_LIST = [(name, 1100, "0.0") for name in ("Mia", "Li", "Jo", "Yan")]


async def test_a_report_that_carries_on_here_rates_its_newcomers(hall):
    await hall.load(ROSTER)
    await hall.enter("Yan - Zoe 1-0")
    previewed = await hall.report(trf(*ENTRY_LIST))
    assert len(lines(previewed, "Starting ratings")) == 2
    change = await hall.record(previewed)
    found = {e.name: e.club_rating for e in (await hall.event()).entrants}
    assert found == {"Mia": 1100, "Li": 1100, "Jo": 1250, "Yan": 1520}
    await hall.undo(change)
    assert (await hall.player("Li")).start_rating is None


@pytest.mark.parametrize("head", ["142 1", "142 3\n022 lichess.org"])
async def test_the_ratings_of_a_finished_event_or_of_lichess_are_only_offered(hall, head):
    players = ("Mia", 1100, "0.5", "2 w ="), ("Li", 1100, "0.5", "1 b =")
    previewed = await hall.report(trf(*players, head=f"012 Cup\n042 2026/09/15\n{head}"))
    assert len(lines(previewed, "Ratings in the table, not used")) == 2
    await hall.record(await hall.answer(previewed, takes_side_ratings=True))
    assert await hall.ratings() == {"Mia": 1100, "Li": 1100}
