"""Sections of one tournament, and a series of several."""

import pytest

from bot.club.players import merging
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.tournaments import entries, published_rounds, rules, sections, series
from bot.tournaments.pairing import OutdatedError
from bot.tournaments.store import events_called
from tests.tournaments.hall import FOUR

ROSTER = "Name,Rating\nAda,2000\nBruno,1600\nChen,1700\nDmitri,1599\nElif,1200\nFarah,1100"
FIELD = [Guest(name) for name in ("Ada", "Bruno", "Chen", "Dmitri", "Elif", "Farah", "Goran")]


async def found(hall, name=None):
    async with hall.read() as reader:
        return await events_called(reader, name)


async def players(hall):
    return {
        e.name: "".join(p.name[0] for p in e.entrants if p.is_playing) for e in await found(hall)
    }


async def split(hall, text):
    async with hall.change() as change:
        await sections.split(change, (await found(hall))[0], sections.read_sections(text))
    return change.id


@pytest.fixture
async def two(both):
    await both.load(ROSTER)
    await both.create(FIELD, rounds=2)
    await split(both, "Open, U1600")
    return both


async def test_split_by_rating_by_size_and_merged_again(two):
    assert await players(two) == {"Spring: Open": "ACB", "Spring: U1600": "DEFG"}
    thirds = await split(two, "A, B, C")
    assert await players(two) == {"Spring: A": "ACB", "Spring: B": "DE", "Spring: C": "FG"}
    await two.undo(thirds)
    assert await players(two) == {"Spring: Open": "ACB", "Spring: U1600": "DEFG"}
    await split(two, "none")
    assert await players(two) == {"Spring": "ACBDEFG"}


async def test_splitting_and_its_undo_neither_add_nor_lose_a_player(hall):
    await hall.create()
    await hall.publish()
    await hall.act(entries.withdraw, [await hall.entrant("Dev")])
    await hall.act(published_rounds.take_back)
    made = await split(hall, "A, B")
    assert await players(hall) == {"Spring: A": "AB", "Spring: B": "C"}
    await hall.act(entries.enter, [Guest("Eve")], name="Spring: B")
    with pytest.raises(KibitzError, match="would be left out"):
        await hall.undo(made)


async def test_a_player_is_in_only_one(two):
    with pytest.raises(KibitzError, match="Elif would be in both Spring: Open and Spring: U1600"):
        await two.act(entries.enter, [Guest("Elif")], name="Open")
    with pytest.raises(KibitzError, match="would be in both"):
        await two.do(merging.merge_guest, "Goran", Guest("Ada"))
    await two.act(sections.move, "Elif", "open", name="Open")
    await two.do(sections.enter_in_sections, await found(two), [Guest("Hugo"), Guest("Elif")], None)
    await two.do(sections.enter_in_sections, await found(two), [Guest("Ines")], 1650)
    assert await players(two) == {"Spring: Open": "ACIBE", "Spring: U1600": "DFGH"}


async def test_they_are_published_together_or_not_at_all(two):
    proposal = await two.director.propose_together(two.by, await found(two), None)
    minor = await two.director.turn_to(two.by, proposal.draft_id, proposal.others[0].event.id)
    minor = await two.director.revise(two.by, minor.draft_id, "Goran - Dmitri")
    await two.act(entries.withdraw, [(await found(two))[0].entrants[0]], name="Open")
    with pytest.raises(OutdatedError):
        await two.publish(minor)
    assert [len(each.rounds) for each in await found(two)] == [0, 0]
    again = await two.director.again(two.by, proposal.draft_id)
    published = await two.publish(again)
    assert await two.boards(name="Open") == ["Chen-Bruno"]
    assert await two.boards(name="U1600") == ["Dmitri-Farah", "Goran-Elif"]
    with pytest.raises(KibitzError, match="its sections are fixed"):
        await split(two, "none")
    await two.undo(published)
    assert [len(each.rounds) for each in await found(two)] == [0, 0]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Open 1800+, Major: 1400; Minor", [("Open", 1800), ("Major", 1400), ("Minor", 0)]),
        ("Open, U1800, Under 1400", [("Open", 1800), ("U1800", 1400), ("Under 1400", 0)]),
        ("Group 1, Group 2", [("Group 1", None), ("Group 2", None)]),
    ],
)
def test_sections_as_organisers_write_them(text, wanted):
    assert sections.read_sections(text) == wanted


@pytest.mark.parametrize(
    "text", ["Open", "A, a", "Open, Minor 1400", "A 1400, B 1800, C", "A 1800, B, C"]
)
def test_unclear_sections_are_refused(text):
    with pytest.raises(KibitzError):
        sections.read_sections(text)


async def test_a_series_adds_up_points_or_places_and_drops_a_cancelled_event(hall):
    async def table():
        async with hall.read() as reader:
            events = await series.events_in(reader, "Grand Prix")
            its_rules = series.rules_of_series(reader, "Grand Prix")
        tables = [await hall.director.table(each, 1) for each in events]
        return [
            (row.place, row.entrant.name, row.total) for row in series.added_up(tables, its_rules)
        ]

    for month, marks in (("May", ("10", "==")), ("June", ("==", "01"))):
        await hall.create([*FOUR, Guest("Eve")], month, rounds=1, bye_points=0.0)
        await hall.play_round(*marks)
        await hall.do(
            series.add, [await hall.event()], "grand prix" if month == "June" else "Grand Prix"
        )
    totals = {name: total for _, name, total in await table()}
    assert sum(totals.values()) == 4 and "Eve" not in totals
    await hall.do(series.set_rules, "Grand Prix", 1, True)
    assert [row[::2] for row in await table()] == [(1, 10), (1, 10), (3, 7), (4, 5)]
    await hall.act(rules.finish, True)
    assert await table() == [(1, "Ann", 10), (2, "Ben", 7), (2, "Dev", 7), (4, "Cleo", 5)]
