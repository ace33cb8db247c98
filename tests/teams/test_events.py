"""The club's own team events, and gacrux's team tie-breaks."""

import csv
import itertools
import random
from datetime import date

import pytest

from bot.errors import KibitzError
from bot.teams import events, lineups, scoring
from bot.teams.cup import WonBy, cup_winner
from bot.teams.values import MatchBoard, TeamMatch, TeamSystem
from bot.tournaments.formats import gacrux
from bot.tournaments.formats.team_grid import TeamCell, TeamGrid
from bot.tournaments.trf.players import read_player
from tests.club.office import OLGA
from tests.samples import ROOT

EXERCISE = ROOT.parent / "shared" / "data" / "formats" / "teams"
HOUSES = ["Reds", "Blues", "Greens", "Golds", "Greys"]
POINTS = {"1-0": (1, 0), "0-1": (0, 1), "½-½": (0.5, 0.5), "+/-": (1, 0), "-/+": (0, 1)}


@pytest.mark.skipif(not EXERCISE.exists(), reason="no FIDE team exercise")
def test_fides_exercise():
    text = (EXERCISE / "fide-exercise.trf").read_text()
    players = [read_player(0, line).cells for line in text.splitlines() if line.startswith("001")]

    def match(boards):
        if not (boards[0] and boards[0].opponent):
            return TeamCell((boards[0].mark if boards[0] else "Z") * 4)
        marks = "".join(cell.mark for cell in boards)
        return TeamCell(marks, (boards[0].opponent + 3) // 4, boards[0].colour == "w")

    squads = (players[first : first + 4] for first in range(0, len(players), 4))
    padded = ([cells + [None] * (7 - len(cells)) for cells in squad] for squad in squads)
    rows = tuple(tuple(map(match, zip(*squad, strict=True))) for squad in padded)
    header, *answers = csv.reader((EXERCISE / "fide-exercise.answers.csv").read_text().splitlines())
    ranked = gacrux.rank_teams(TeamGrid(rows, 4, date(2024, 6, 1), True), ["GPTS", *header[3:]])
    found = [[row.points, *(value.total for value in row.values)] for row in ranked]
    assert found == [list(map(float, row[1:])) for row in answers] and len(found) == 14


@pytest.mark.parametrize("system", [TeamSystem.ROUND_ROBIN, TeamSystem.DOUBLE_ROUND_ROBIN])
@pytest.mark.parametrize("count", [2, 4, 5])
async def test_a_round_robin_agrees_with_the_definitions(house, system, count):
    event = await house.team_event(HOUSES[:count], system, "EMMSB, EGMSB, EMGSB, EGGSB", boards=3)
    met = sorted(sorted(match.names) for match in event.matches)
    cycles = 1 + (system is TeamSystem.DOUBLE_ROUND_ROBIN)
    assert met == sorted(map(sorted, list(itertools.combinations(HOUSES[:count], 2)) * cycles))
    dice, played = random.Random(count), {name: [] for name in HOUSES[:count]}
    for match in event.matches:
        results = dice.choices(list(POINTS), [4, 4, 3, 1, 1], k=3)
        await house.play(*match.names, *results)
        for side in (0, 1):
            own = sum(POINTS[each][side] for each in results)
            played[match.names[side]].append(
                (match.names[1 - side], (own > 1.5) + (own >= 1.5), own)
            )
    totals = {name: [sum(m[i] for m in own) for i in (1, 2)] for name, own in played.items()}
    table = await house.team_table()
    for row in table:
        own = played[row.team.name]
        sums = [sum(totals[m[0]][a] * m[1 + b] for m in own) for b in (0, 1) for a in (0, 1)]
        assert [row.match_points, row.game_points, *row.values] == [*totals[row.team.name], *sums]
    assert table == sorted(table, key=lambda row: (-row.match_points, [-v for v in row.values]))


@pytest.mark.parametrize("order", [None, "EDE"])
async def test_ties_are_broken_while_it_runs_and_at_its_end(house, order):
    await house.team_event(HOUSES[:4], tiebreaks=order)
    assert {row.place for row in await house.team_table()} == {1}
    await house.play("Blues", "Greens", "1-0", "1-0")
    await house.play("Reds", "Golds", "1-0", "v")
    assert [row.played for row in await house.team_table() if row.team.name == "Reds"] == [0]
    await house.play("Reds", "Golds", "1-0", "1-0")
    await house.play("Reds", "Blues", "0-1", "½-½")
    await house.play("Greens", "Reds", "0-1", "0-1")
    await house.play("Golds", "Greens", "0-1", "0-1")
    await house.play("Blues", "Golds", "0-1", "0-1")
    first, second, *_ = await house.team_table()
    assert (first.match_points, second.match_points, second.place) == (4, 4, 2)
    # Reds have more game points. Blues won their match, and so lead on direct encounter.
    assert first.team.name == ("Blues" if order else "Reds")


@pytest.mark.parametrize(
    ("marks", "winner"),
    [
        (["10", "==", "==", "=="], (0, WonBy.POINTS)),
        (["01", "10", "==", "=="], (1, WonBy.BOARD_COUNT)),
        (["10", "01", "01", "10"], (1, WonBy.ELIMINATION)),
        (["==", "==", "==", "=="], (1, WonBy.BLACK)),
    ],
)
def test_a_level_cup_match_has_a_winner(marks, winner):
    boards = [MatchBoard(number, marks=each) for number, each in enumerate(marks, 1)]
    assert cup_winner(TeamMatch(1, (None, None), boards, home_has_white=True)) == winner


async def test_a_cup_has_byes_for_top_seeds_and_follows_corrections(house):
    event = await house.team_event(HOUSES, TeamSystem.KNOCKOUT)
    assert [match.title for match in event.matches] == [
        "Golds v Greys",
        "Reds v To come",
        "Blues v Greens",
        "To come v To come",
    ]
    with pytest.raises(KibitzError, match="waits for the winners"):
        await house.look_at("Reds One 1-0 Golds One", match_id=event.matches[1].id)
    await house.play("Golds", "Greys", "1-0", "0-1")
    semi = await house.match(event.matches[1].id)
    await house.do(
        lineups.set_line_up, semi, semi.teams[1], [p.person for p in semi.teams[1].squad]
    )
    await house.play("Golds", "Greys", "0-1", "1-0")
    semi = await house.match(semi.id)
    assert semi.title == "Reds v Greys" and not lineups.line_up(semi, semi.teams[1])
    await house.play("Greys", "Reds", "1-0", "1-0")
    await house.do(scoring.forfeit, OLGA, await house.match(event.matches[2].id), "Greens")
    assert (await house.match(event.matches[3].id)).title == "Greys v Blues"
    await house.play("Golds", "Greys", "1-0", "1-0")
    semi = await house.match(semi.id)
    assert semi.is_overtaken and semi.title == "Reds 0–2 Greys"
    await house.do(events.cancel_event, (await house.teams()).events[0])
    assert len((await house.teams()).matches) == 3 and not (await house.teams()).events


@pytest.mark.parametrize("code", ["BC", "TBR", "BBE"])
async def test_the_higher_board_breaks_a_tie(house, code):
    with pytest.raises(KibitzError, match="GPTS first"):
        events.read_team_tiebreaks(code)
    await house.team_event(HOUSES[:2], tiebreaks=f"GP {code}")
    await house.play("Reds", "Blues", "0-1", "1-0")
    assert [(row.place, row.team.name) for row in await house.team_table()] == [
        (1, "Blues"),
        (2, "Reds"),
    ]


@pytest.mark.parametrize(
    ("results", "points"),
    [(("1-0", "-/-", "-/-"), [2, 0]), (("1-0", "0-1", "-/-"), [1, 1]), (("-/-",) * 3, [0, 0])],
)
async def test_a_board_that_both_default_scores_for_neither(house, results, points):
    await house.team_event(HOUSES[:2], boards=3)
    await house.play("Reds", "Blues", *results)
    assert [row.match_points for row in await house.team_table()] == points
