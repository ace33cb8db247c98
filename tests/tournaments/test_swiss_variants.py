"""A Swiss that is accelerated, scored 3-1-0, or has two games to a pairing."""

import pytest

from bot.club.values import Guest
from bot.errors import KibitzError
from bot.tournaments import byes, entries, printouts, published_rounds, rules, tiebreak_explanations
from bot.tournaments.formats.grid import virtual_points
from bot.tournaments.points import Mark
from tests.samples import SHARED, needs_shared_data
from tests.tournaments.hall import FOUR, guests
from tests.tournaments.test_replay import Script, name, numbered, play_out

BAKU = sorted((SHARED / "formats" / "accelerated").glob("*.trf"))
FIVE = (*FOUR, Guest("Eve"))


@needs_shared_data
@pytest.mark.parametrize("file", BAKU, ids=lambda file: file.stem)
async def test_every_accelerated_round_pairs_as_given(hall, file):
    script = Script(file)
    field = [Guest(name(own)) for own in script.cells]
    await hall.create(field, rounds=script.rounds, is_accelerated=True)
    for number in range(1, script.rounds + 1):
        await play_out(hall, script, number, is_by_hand=False)
    assert (await hall.event()).is_over


async def test_the_top_group_stays_and_survives_an_export(hall):
    await hall.create(guests(8), is_accelerated=True)
    await hall.play_round("10", "01", "10", "01")
    event = await hall.event()
    assert numbered(event, event.round(1).boards) == [(1, 3), (4, 2), (5, 7), (8, 6)]
    await hall.act(entries.enter, [Guest("Player 009")], 2000)
    assert virtual_points(await hall.event()) == ((1, 1, 2, 5), (0.5, 3, 3, 5))
    elsewhere = hall.another_club()
    await elsewhere.import_report(await hall.export())
    assert await elsewhere.export() == await hall.export()
    here, there = await hall.propose(), await elsewhere.propose()
    assert numbered(here.event, here.boards) == numbered(there.event, there.boards)


async def test_a_win_scores_three_and_performances_stay_as_they_are(hall):
    tables = {}
    for win_points, club in ((1, hall.another_club()), (3, hall)):
        await club.create(FIVE, rounds=3, win_points=win_points, half_byes=1)
        await club.play_round("10", "==")
        await club.act(byes.book_bye, await club.entrant("Cleo"), 2, Mark.HALF_BYE)
        await club.play_round("==", "10")
        tables[win_points] = {r.entrant.name: r.performance for r in (await club.table()).places}
    assert await hall.boards(1) == ["Ann-Cleo 10", "Dev-Ben ==", "Eve U"]
    points = await hall.points()
    assert [points[own] for own in ("Ann", "Eve", "Cleo")] == [4, 6, 1]
    assert tables[3] == tables[1]
    elsewhere = hall.another_club()
    await elsewhere.import_report(await hall.export())
    assert await elsewhere.points() == points


async def test_two_games_to_a_pairing(both):
    await both.create(FIVE, rounds=3, games=2)
    await both.publish()
    assert await both.boards() == ["Ann-Cleo", "Cleo-Ann", "Dev-Ben", "Ben-Dev", "Eve U"]
    await both.enter("Cleo - Ann 0-1\nAnn - Cleo ½-½\nDev - Ben 0-1\nBen - Dev 1-0")
    assert await both.points() == {"Ben": 2, "Eve": 2, "Ann": 1.5, "Cleo": 0.5, "Dev": 0}
    table = await both.table()
    assert printouts.crosstable_sheet(table).headings[3:5] == ["Rd 1.1", "Rd 1.2"]
    ann = next(row for row in table.places if row.entrant.name == "Ann")
    assert tiebreak_explanations.round_lines(table, ann) == [
        "R1.1: drew with Cleo, with White",
        "R1.2: beat Cleo, with Black",
    ]
    await both.publish()
    event = await both.event()
    # The bye goes to the lowest score, and Ann has met Cleo.
    assert await both.boards() == ["Ann-Eve", "Eve-Ann", "Cleo-Ben", "Ben-Cleo", "Dev U"]
    ann, ben = event.entrants[:2]
    await both.act(published_rounds.change_board, 2, ann.id, ben.id, True)
    assert await both.boards() == ["Ann-Ben", "Ben-Ann", "Cleo-Eve", "Eve-Cleo", "Dev U"]
    with pytest.raises(KibitzError, match="fixed once a round is published"):
        await both.act(rules.edit, rules.Wishes(games=1))


async def test_changing_the_format_drops_what_the_new_one_lacks(hall):
    await hall.create(is_accelerated=True, games=2)
    await hall.act(rules.edit, rules.Wishes(format_id="Keizer", format_rules={"duty": "1"}))
    event = await hall.event()
    assert (event.games, event.is_accelerated, event.tiebreaks, event.planned) == (1, False, [], 50)
    await hall.act(rules.edit, rules.Wishes(format_id="Swiss"))
    event = await hall.event()
    assert (event.planned, event.half_byes, event.format_rules) == (5, 0, {})
