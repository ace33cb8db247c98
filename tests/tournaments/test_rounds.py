"""Entries, pairing, publishing and ranking."""

import asyncio
from collections import Counter

import pytest

from bot.club.players import roster
from bot.club.values import Guest, Member, Organiser
from bot.errors import KibitzError
from bot.tournaments import (
    berger,
    byes,
    entries,
    printouts,
    published_rounds,
    rules,
    tiebreak_explanations,
    tiebreaks,
)
from bot.tournaments.formats import gacrux
from bot.tournaments.formats.grid import Cell, Grid
from bot.tournaments.formats.round_robin import RoundRobin
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.pairing import OutdatedError
from bot.tournaments.points import Mark
from bot.tournaments.prizes import awards
from tests.club.office import ANN, BEN
from tests.tournaments.hall import CLEO, DEV, FOUR, guests, written

EVE = Member(10**17 + 5, "Eve")


async def proposed(hall, text=None, **given):
    proposal = await hall.propose(**given)
    if text:
        proposal = await hall.director.revise(hall.by, proposal.draft_id, text)
    return written(proposal.event, proposal.boards), proposal


async def test_numbers_follow_the_club_s_ratings_until_the_start_and_a_latecomer_slots_in(hall):
    await hall.create()
    for member, rating in zip(FOUR, (1400, 1500, 1600, 1700), strict=True):
        await hall.do(roster.set_start_rating, member, rating, None, None)
    await hall.play_round("01", "01")
    assert await hall.boards() == ["Dev-Ben 01", "Ann-Cleo 01"]
    await hall.act(entries.enter, [EVE], 1550)
    seeds = [(e.name, e.rating) for e in (await hall.event()).entrants]
    assert seeds == [("Dev", 1700), ("Cleo", 1600), ("Eve", 1550), ("Ben", 1500), ("Ann", 1400)]
    assert (await hall.points())["Eve"] == 0


async def test_members_join_until_half_way_and_organisers_add_after_that(hall):
    await hall.create(rounds=3)
    await hall.play_round("10", "10")
    await hall.act(entries.join, EVE)
    with pytest.raises(KibitzError, match="in Spring already"):
        await hall.act(entries.join, EVE)
    await hall.publish()
    with pytest.raises(KibitzError, match="Entries closed with round 2"):
        await hall.act(entries.join, Member(7, "Finn"))
    await hall.act(entries.enter, [Guest("Finn")])
    assert len((await hall.event()).entrants) == 6


async def test_byes_score_as_the_event_says_and_are_not_rated(hall):
    await hall.create([*FOUR, EVE, Guest("Finn")], rounds=3, bye_points=0.5, half_byes=1)
    event, ann = await hall.event(), await hall.entrant("Ann")
    assert [byes.bye_on_request(event, ann, number) for number in (1, 3)] == ["H", "Z"]
    await hall.act(byes.book_bye, ann, 1, Mark.HALF_BYE)
    assert byes.bye_on_request(await hall.event(), await hall.entrant("Ann"), 2) == "Z"
    await hall.play_round("10", "+-")
    assert await hall.boards() == ["Ben-Dev 10", "Eve-Cleo +-", "Ann H", "Finn U"]
    assert await hall.points() == {"Ben": 1, "Eve": 1, "Ann": 0.5, "Finn": 0.5, "Dev": 0, "Cleo": 0}
    assert await hall.results() == ["Ben 1 Dev counted"]
    assert [entrant.name for entrant in (await hall.propose()).no_shows] == ["Cleo"]
    await hall.act(byes.book_bye, ann, 1, Mark.FULL_BYE)
    assert (await hall.points())["Ann"] == 1
    with pytest.raises(KibitzError, match="has a board in round 1"):
        await hall.act(byes.book_bye, await hall.entrant("Ben"), 1, Mark.HALF_BYE)


async def test_only_those_who_check_in_are_paired_for_that_round(hall):
    await hall.create()
    await hall.act(entries.set_check_in, True)
    with pytest.raises(KibitzError, match="Fewer than two players have checked in"):
        await hall.propose()
    await hall.act(entries.check_in, [await hall.entrant("Ben")], True)
    await hall.act(entries.join, EVE)
    boards, proposal = await proposed(hall)
    assert (boards, len(proposal.left_out)) == (["Ben-Eve"], 3)
    await hall.play_round("10")
    assert not (await hall.propose()).left_out


async def test_those_kept_apart_do_not_meet_unless_by_hand(hall):
    await hall.create()
    family = [await hall.entrant("Ann"), await hall.entrant("Cleo")]
    await hall.act(rules.keep_apart, family, True)
    assert (await proposed(hall))[0] == ["Ann-Dev", "Cleo-Ben"]
    [breach] = (await proposed(hall, "Ann - Cleo"))[1].breaches
    assert str(breach) == "Ann and Cleo are meant to be kept apart."
    await hall.act(rules.keep_apart, family, False)
    assert (await proposed(hall))[0] == ["Ann-Cleo", "Dev-Ben"]


async def test_boards_by_hand_warn_of_repeats_and_colours(hall):
    await hall.create([*FOUR, Guest("Jean-Luc Roy")])
    for text in ("ann-ben\nJean-Luc Roy bye", "Ann v Cleo\n\nJean-Luc - Dev"):
        await hall.publish((await proposed(hall, text))[1])
    assert await hall.boards(1) == ["Ann-Ben", "Dev-Cleo", "Jean-Luc Roy U"]
    boards, proposal = await proposed(hall, "1 - Ben\nRoy bye")
    assert "Ann-Ben" in boards
    assert {
        "A repeat: Ann and Ben meet in round 1 too.",
        "Ann has White three times running.",
        "Jean-Luc Roy has had a bye or a forfeit win already.",
    } <= set(map(str, proposal.breaches))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ann - Zed", "Line 1, “Ann - Zed”: Nobody called “Zed”"),
        ("Ann - Ben\nAnn - Cleo", "Line 2, .*Ann is on an earlier line"),
        ("Ann - Ann", "two different players"),
        ("Ann Ben", "Write it like"),
    ],
)
async def test_a_bad_line_of_boards_is_named(hall, text, said):
    await hall.create()
    with pytest.raises(KibitzError, match=said):
        await proposed(hall, text)


async def test_a_published_board_changes_by_hand_until_it_has_a_result(hall):
    async def change(white, black):
        sides = [(await hall.entrant(name)).id for name in (white, black)]
        return await hall.act(published_rounds.change_board, 1, *sides, anyway=False)

    await hall.create([*FOUR, EVE])
    await hall.publish()
    first = await change("Eve", "Cleo")
    assert await hall.boards() == ["Eve-Cleo", "Dev-Ben", "Ann U"]
    await hall.score(1, "10")
    for refused in (lambda: hall.undo(first), lambda: change("Ann", "Eve")):
        with pytest.raises(KibitzError, match="has a result"):
            await refused()
    await change("Cleo", "Eve")
    assert (await hall.boards())[0] == "Cleo-Eve 01"


@pytest.mark.parametrize("marks", ["10", "+-"])
async def test_a_round_is_taken_back_only_until_it_has_a_result(hall, marks):
    await hall.create()
    published = await hall.publish()
    await hall.score(1, marks)
    for refused in (lambda: hall.undo(published), lambda: hall.act(published_rounds.take_back)):
        with pytest.raises(KibitzError, match="round 1, board 1 has a result"):
            await refused()
    await hall.score(1, None)
    await hall.act(published_rounds.take_back)
    assert not (await hall.event()).rounds
    await hall.elo(CLEO, ANN, 0)
    await hall.publish()
    assert await hall.boards() == ["Ann-Cleo", "Dev-Ben"]


async def test_undo_refuses_what_later_rounds_stand_on(hall):
    await hall.create(FOUR[:3])
    entered, first = await hall.act(entries.enter, [DEV]), await hall.publish()
    await hall.publish()
    with pytest.raises(KibitzError, match="another round since"):
        await hall.undo(first)
    with pytest.raises(KibitzError, match="paired since"):
        await hall.undo(entered)


async def test_two_organisers_at_once_publish_one_round(both):
    await both.create()
    event, organisers = await both.event(), [both.by, Organiser(5, both.server)]
    drafts = [(by, (await both.director.propose(by, event, None)).draft_id) for by in organisers]
    outcomes = await asyncio.gather(
        *(both.director.publish(*draft, None) for draft in drafts * 2), return_exceptions=True
    )
    refusals = [str(each) for each in outcomes if isinstance(each, Exception)]
    assert refusals == ["Round 1 of Spring is published already."] * 3
    assert len((await both.event()).rounds) == 1


async def test_a_preview_that_a_result_has_overtaken_is_not_published(hall):
    await hall.create()
    await hall.play_round("10")
    stale = await hall.propose()
    await hall.score(2, "01")
    with pytest.raises(OutdatedError):
        await hall.publish(stale)


async def test_a_dead_end_has_ways_out(hall):
    event = await hall.create(rounds=4)
    assert "4 players cannot play 4 rounds" in Swiss().dead_end_warning(event)
    for _ in range(3):
        await hall.play_round("10", "==")
    stuck = await hall.propose()
    assert not stuck.has_games
    with pytest.raises(KibitzError, match="at least one game"):
        await hall.publish(stuck)
    repeats = (await hall.propose(allows_rematches=True)).breaches
    assert sum("meet in round 1 too" in str(breach) for breach in repeats) == 2
    assert (await proposed(hall, "Ann - Ben\nCleo - Dev"))[1].has_games
    await hall.act(rules.finish, is_cancelled=False)
    assert (await hall.event()).is_over
    assert Swiss().dead_end_warning(await hall.create(guests(10), "Big")) is None


@pytest.mark.parametrize("players", range(2, 13))
def test_a_double_round_robin_has_each_pair_with_each_colour_and_none_thrice_running(players):
    rounds = [berger.berger_table(players, 2, n + 1) for n in range(berger.round_count(players, 2))]
    field = range(1, players + players % 2 + 1)
    assert Counter(pair for each in rounds for pair in each) == Counter(
        (white, black) for white in field for black in field if white != black
    )
    for own in field if players > 4 else ():
        colours = "".join("WB"[pair.index(own)] for each in rounds for pair in each if own in pair)
        assert "WWW" not in colours and "BBB" not in colours


async def test_a_round_robin_takes_one_latecomer_and_drops_an_early_leaver(hall):
    await hall.create([*FOUR, EVE], format_id=RoundRobin.id)
    await hall.play_round("10", "10")
    assert await hall.boards() == ["Ben-Eve 10", "Cleo-Dev 10", "Ann Z"]
    await hall.act(entries.enter, [Guest("Finn")], 2400)
    with pytest.raises(KibitzError, match="only if its field is odd"):
        await hall.act(entries.enter, [Guest("Gus")])
    await hall.act(entries.withdraw, [await hall.entrant("Eve")])
    await hall.publish()
    assert await hall.boards() == ["Finn-Dev", "Eve-Cleo -+", "Ann-Ben"]
    assert await hall.points() == {"Cleo": 1, "Ann": 0, "Ben": 0, "Dev": 0, "Finn": 0}
    assert (await hall.ratings())["Ben"] == 1520
    await hall.act(published_rounds.take_back)  # which the forfeit of a leaver does not prevent


async def test_tie_breaks_by_hand_and_how_they_are_told(hall):
    await hall.create([*FOUR, EVE], rounds=2)
    await hall.do(roster.set_tag, [CLEO, DEV], "junior", True)
    await hall.do(roster.publish_tag, "junior", True)
    await hall.play_round("10", "==")
    await hall.play_round("10", "01")
    assert await hall.boards() == ["Ben-Ann 10", "Eve-Dev 01", "Cleo U"]
    table = await hall.table()
    assert [(r.place, r.entrant.name, [v.total for v in r.values[:3]]) for r in table.places] == [
        (1, "Ben", [1.5, 2.5, 1.75]),
        (1, "Dev", [1.5, 2.5, 1.75]),
        (3, "Ann", [1.5, 2.5, 1]),
        (3, "Eve", [1.5, 2.5, 1]),
        (5, "Cleo", [1, 2, 1]),
    ]
    ben, _, _, eve, _ = table.places
    assert ben.performance == 1500 + 193  # FIDE's figure for 75%
    assert [row.entrant.name for row in awards(table)[-1].winners] == ["Cleo"]  # Dev has a place
    assert tiebreak_explanations.decided_by(table, eve) == [
        "Nothing separates them from Ann.",
        "Ahead of Cleo on Buchholz cut 1, 1½ to 1.",
    ]
    cut, *_ = tiebreak_explanations.workings(table, eve)
    assert cut.heading == "Buchholz cut 1: 1½"
    assert cut.lines[1:3] == ["R1 pairing bye: 1 (left out)*", "R2 Dev: 1½"]
    [footnote] = tiebreak_explanations.footnotes([cut])
    assert footnote.startswith("* No game was played")
    weighted = tiebreak_explanations.workings(table, ben)[2]
    assert weighted.heading == "Sonneborn-Berger: 1¾"
    assert weighted.lines[1:] == ["R1 Dev: ½ × 1½ = ¾", "R2 Ann: 1 × 1 = 1"]


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("BH-C1, bh, Sonneborn-Berger", ["BH/C1", "BH", "SB"]),
        ("PTS DE win", ["DE", "WIN"]),
        ("Buchholz cut 1; progressive", ["BH/C1", "PS"]),
        ("none", []),
    ],
)
def test_tie_breaks_are_read_as_people_write_them(text, order):
    assert tiebreaks.read_order(text) == order


@pytest.mark.parametrize(
    ("wishes", "said"),
    [
        ({"tiebreaks": "BH, coin toss"}, "no tie-break “coin”"),
        ({"tiebreaks": "BH", "format_id": RoundRobin.id}, "forbids Buchholz"),
        ({"rounds": 5, "format_id": RoundRobin.id}, "Leave rounds: out"),
        ({"clock": "ten"}, "like 10\\+5"),
        ({"pool": "blitz"}, "no pool called"),
        ({"name": " \u200b"}, "needs a name"),
        ({"people": guests(501)}, "up to 500 players"),
        ({"people": guests(51), "format_id": RoundRobin.id}, "over 50 rounds"),
    ],
)
async def test_bad_rules_are_refused_and_leave_nothing(hall, wishes, said):
    with pytest.raises(KibitzError, match=said):
        await hall.create(**wishes)
    with pytest.raises(KibitzError, match="has no tournament"):
        await hall.event()


async def test_the_event_is_optional_only_while_one_is_running(hall):
    await hall.create()
    await hall.create([ANN, BEN], "Blitz", rounds=1)
    with pytest.raises(KibitzError, match="It may be Blitz, Spring"):
        await hall.event()
    await hall.publish(await hall.propose("bli"))
    await hall.elo(BEN, ANN, 0)
    assert (await hall.event()).name == "Spring"
    with pytest.raises(KibitzError, match="has no tournament"):
        await hall.another_club().event(f"#{(await hall.event()).id}")


@pytest.mark.parametrize(
    "rows",
    [
        ([Cell(2, "w", "1")], [Cell(1, "b", "1")]),
        ([Cell(2, "w", " ")], [Cell(1, "b", " ")]),
        ([Cell(2, "w", "1")], [Cell(1, "w", "0")]),
        ([Cell()] * 3, [Cell()] * 3),
    ],
)
def test_what_gacrux_would_take_in_silence_never_reaches_it(rows):
    grid = Grid((1500, 1400), tuple(map(tuple, rows)), 2, True, 1.0, True, ())
    with pytest.raises(ValueError, match="impossible round"):
        gacrux.rank(grid, ["BH"], 1)
    with pytest.raises(ValueError, match="zeros"):
        gacrux.rank(grid, ["BH-C1"], 1)


async def test_nobody_can_leave_a_finished_event(hall):
    await hall.create(format_id=RoundRobin.id)
    await hall.play_round("01", "10")
    await hall.act(rules.finish, is_cancelled=False)
    with pytest.raises(KibitzError, match="is over"):
        await hall.act(entries.withdraw, [await hall.entrant("Ann")])


async def test_a_round_robin_s_fixtures_are_the_rounds_that_follow(hall):
    event = await hall.create([*FOUR, EVE], format_id=RoundRobin.id)
    for boards in event.fixtures.values():
        await hall.publish()
        assert await hall.boards() == written(event, boards)
    assert (await hall.event()).is_fully_paired


async def test_direct_encounter_is_told_as_a_place(hall):
    await hall.create(format_id=RoundRobin.id)
    for marks in [("10", "10")] * 3:
        await hall.play_round(*marks)
    table = await hall.table()
    assert [(row.entrant.name, row.points) for row in table.places[:2]] == [("Ann", 2), ("Ben", 2)]
    assert (
        tiebreak_explanations.deciding_tiebreak(table, table.places[0])
        == "Direct encounter, 1st to 2nd"
    )


async def test_a_long_crosstable_comes_in_parts_for_a_phone(hall):
    await hall.create(guests(12), format_id=RoundRobin.id)
    await hall.play_round("10")
    first, second = printouts.crosstable_parts(await hall.table())
    assert first.headings == ("No", "Name", *"123456", "Pts")
    assert second.rows[0] == ("1", "Player 001", "", "", "", "", "", "1", "1")


async def test_an_accent_does_not_send_a_name_to_the_end_of_the_seeding(hall):
    event = await hall.create([Guest(name) for name in ("Zoë", "Łukasz", "Émile", "Mia")])
    assert [entrant.name for entrant in event.entrants] == ["Émile", "Łukasz", "Mia", "Zoë"]
