"""The Keizer: its totals, its pairings, and rounds without a game."""

import csv
import itertools
import json
import random
from datetime import date

import pytest

from bot.club.values import Guest
from bot.errors import KibitzError
from bot.tournaments import byes, entries, printouts, rules
from bot.tournaments.colours import coloured
from bot.tournaments.event import Board, Entrant, Event, Round
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.keizer.pairing import down_the_table
from bot.tournaments.keizer.rules import read_share
from bot.tournaments.keizer.sums import sum_lines
from bot.tournaments.pairing import OutdatedError
from bot.tournaments.points import Mark
from tests.club.office import ANN
from tests.samples import SHARED, needs_shared_data
from tests.tournaments.hall import FOUR, guests, written

FOLDER = SHARED / "formats" / "keizer"
FIVE = (*FOUR, Guest("Eve"))


async def keizer(hall, people=FIVE, half_byes=None, **own):
    await hall.create(people, format_id="Keizer", half_byes=half_byes, format_rules=own)


async def by_hand(hall, lines):
    await hall.publish(await hall.director.revise(hall.by, (await hall.propose()).draft_id, lines))


async def test_earlier_rounds_are_valued_again_and_the_sum_adds_up(hall):
    await keizer(hall)
    await hall.play_round("10", "==")
    assert await hall.boards() == ["Ben-Ann 10", "Dev-Cleo ==", "Eve U"]
    # The values were 6 down to 2.
    assert await hall.points() == {"Ben": 11, "Ann": 6, "Cleo": 5.5, "Dev": 5, "Eve": 3.33}
    await hall.act(byes.book_bye, await hall.entrant("Ann"), 2, Mark.FULL_BYE)
    await hall.play_round("10", "01")
    assert await hall.boards() == ["Cleo-Ben 10", "Eve-Dev 01", "Ann F"]
    table = await hall.table()
    # Ben's win over Ann is worth 5 now.
    assert await hall.points() == {"Cleo": 11.5, "Ben": 11, "Ann": 8.33, "Dev": 7, "Eve": 3.33}
    assert sum_lines(table, (await hall.entrant("Cleo")).id) == [
        "Own value: 4",
        "R1 drew with Dev: ½ × 3 = 1.5",
        "R2 beat Ben: 6",
        "Total: 11.5",
        "Value in the next round: 6",
    ]
    assert sum_lines(table, (await hall.entrant("Ann")).id)[2] == "R2 club duty: 2/3 × 5 = 3.33"
    assert printouts.progress(table) == "After round 2"
    assert printouts.crosstable_sheet(table).rows[2][3:] == ["2b0", "club duty", "8.33"]
    with pytest.raises(KibitzError, match="TRF cannot describe a Keizer"):
        await hall.export()


async def test_only_those_who_check_in_are_paired_and_excuses_run_out(hall):
    await keizer(hall, half_byes=1)
    for number, wanted in ((1, Mark.HALF_BYE), (2, Mark.ZERO_BYE)):
        event = await hall.event()
        ann, ben, cleo, *_ = event.entrants
        assert byes.bye_on_request(event, ann, number) is wanted
        await hall.act(byes.book_bye, ann, number, wanted)
        await hall.act(entries.set_check_in, True)
        await hall.act(entries.check_in, [ben, cleo], True)
        await hall.play_round("10")
    assert await hall.boards(1) == ["Cleo-Ben 10", "Ann H"]
    assert await hall.boards(2) == ["Ben-Cleo 10"]  # a rematch, since nobody else came
    assert not (await hall.event()).is_over
    await hall.act(rules.finish, False)
    assert (await hall.event()).is_over


async def test_a_season_has_no_early_rematch_no_second_bye_and_fair_colours(hall):
    await keizer(hall, guests(9))
    chooser = random.Random(1)
    for _ in range(9):
        proposal = await hall.propose()
        assert not proposal.breaches
        await hall.publish(proposal)
        for board in range(1, 5):
            await hall.score(board, chooser.choice(("10", "01", "==")))
    for turns in (await hall.event()).turns.values():
        assert [turn.mark for turn in turns].count(Mark.PAIRING_BYE) == 1
        assert 3 <= sum(turn.is_white for turn in turns if turn.is_played) <= 5
        for start in range(5):
            met = [turn.opponent for turn in turns[start : start + 5] if turn.opponent]
            assert len(met) == len(set(met))


@pytest.mark.parametrize(
    ("games", "white"),
    [
        ("", 2),  # the lower player
        ("31", 1),  # who has had Black
        ("21 13 32", 1),  # who had Black when they met
        ("31 31 31 13 13", 2),  # 1 is owed White, but has just had it twice
    ],
)
def test_who_has_white(games, white):
    played = [[Board(int(w), int(b), "10")] for w, b in games.split()]
    rounds = [Round(number, boards, date.min) for number, boards in enumerate(played, 1)]
    event = Event("", FORMATS["Keizer"], 50, date.min, [Entrant(n, "") for n in (1, 2, 3)], rounds)
    assert coloured(event, 1, 2).white == white


def every_pairing(order):
    if not order:
        yield []
    for other in order[1:]:
        rest = [own for own in order[1:] if own != other]
        yield from ([(order[0], other), *more] for more in every_pairing(rest))


@pytest.mark.parametrize("players", [2, 4, 8, 10])
def test_the_pairing_is_the_first_down_the_table_of_those_that_cost_least(players):
    chooser, order = random.Random(players), list(range(players))
    for density in (0, 0.05, 0.1, 0.2, 0.5, 0.8, 1) * 4:
        pairs = map(frozenset, itertools.combinations(order, 2))
        costs = {pair: chooser.randint(1, 9) for pair in pairs if chooser.random() < density}
        best = min(every_pairing(order), key=lambda p: sum(costs.get(frozenset(x), 0) for x in p))
        assert down_the_table(order, costs) == best


async def test_a_preview_is_outdated_by_a_result_and_keeps_a_family_apart(hall):
    await keizer(hall, FOUR)
    ann, ben, *_ = (await hall.event()).entrants
    await hall.act(rules.keep_apart, [ann, ben], True)
    await hall.play_round("10")
    assert await hall.boards() == ["Cleo-Ann 10", "Dev-Ben"]
    proposal = await hall.propose()
    assert written(proposal.event, proposal.boards) == ["Ben-Cleo", "Ann-Dev"]
    await hall.score(2, "10")
    with pytest.raises(OutdatedError):
        await hall.publish(proposal)


async def test_a_loser_cannot_leave_to_spoil_a_win(hall):
    await keizer(hall, FOUR, left="1/2")
    await hall.play_round("10", "10")
    with pytest.raises(entries.CostsOthersError):
        async with hall.ledger.change(hall.server, "test", ANN) as change:
            await entries.withdraw(change, await hall.event(), [await hall.entrant("Ann")])
    with pytest.raises(rules.UnderWayError):
        await hall.act(rules.edit, rules.Wishes(format_rules={"left": ""}))
    await hall.act(rules.edit, rules.Wishes(format_rules={"rematch_after": 2}))


@pytest.mark.parametrize(
    ("wish", "said"),
    [({"rounds": 5}, "goes on until"), ({"bye_points": 0.5}, "bye_points: is not for a Keizer")],
)
async def test_it_takes_no_rule_of_a_swiss(hall, wish, said):
    with pytest.raises(KibitzError, match=said):
        await hall.create(format_id="Keizer", **wish)


def test_shares_as_people_write_them():
    written = ("1/3", " 2 / 6", "⅓", "35%", "0,35", ".5", "0", "1")
    assert list(map(read_share, written)) == ["1/3"] * 3 + ["0.35", "0.35", "0.5", "0", "1"]
    for bad in ("35", "4/3", "1/0", "a third", "101%"):
        with pytest.raises(KibitzError, match="a share from 0 to 1"):
            read_share(bad)


@needs_shared_data
async def test_caissas_worked_example(hall):
    rows = list(csv.DictReader((FOLDER / "caissa-round1.csv").read_text().splitlines()))
    await keizer(hall, people := guests(len(rows)), top_value=int(rows[0]["value_before"]))
    await hall.publish()
    event = await hall.event()
    for board in event.round(1).games:
        white = rows[event.numbers[board.white] - 1]
        assert event.numbers[board.black] == int(white["opponent_rank_before"])
        await hall.score(board.number, {"1": "10", "0.5": "==", "0": "01"}[white["result"]])
    assert await hall.points() == {
        p.name: float(r["total"]) for p, r in zip(people, rows, strict=True)
    }


@needs_shared_data
async def test_keizer_for_clubs_event(hall):
    given = json.loads((FOLDER / "keizerforclubs-9p5r.json").read_text())
    shares, settings = given["settings"]["share_of_own_value"], given["settings"]
    own = {"bye": "bye", "duty": "club duty", "excused": "excused", "absent": "unexcused"}
    left = str(settings["win_against_a_withdrawn_player_share_of_own_value"])
    await keizer(hall, [], left=left, **{key: str(shares[theirs]) for key, theirs in own.items()})
    name = "Player {:03}".format
    for player in given["players"]:
        await hall.act(entries.enter, [Guest(name(player["id"]))], player["rating"])
    off = {"excused": Mark.HALF_BYE, "club duty": Mark.FULL_BYE, "unexcused": Mark.ZERO_BYE}
    marks = {"1-0": "10", "0-1": "01", "1/2": "==", "-/+": "-+"}
    for number, games in itertools.groupby(given["games"], lambda game: game["round"]):
        games = list(games)
        for game in (game for game in games if game["result"] in off):
            await hall.act(
                byes.book_bye, await hall.entrant(name(game["white"])), number, off[game["result"]]
            )
        if number == 5:
            await hall.act(entries.withdraw, [await hall.entrant(name(12))])
        lines = [f"{name(g['white'])} - {name(g['black'])}" for g in games if g["black"]]
        await by_hand(
            hall,
            "\n".join(lines + [f"{name(g['white'])} bye" for g in games if g["result"] == "bye"]),
        )
        for game in (game for game in games if game["black"]):
            await hall.score(name(game["white"]), marks[game["result"]])
    table = [(row.place, row.entrant.name, row.points) for row in (await hall.table()).places]
    staying = (player for player in given["players"] if not player["withdrawn"])
    assert table == sorted((p["final_rank"], name(p["id"]), p["final_total"]) for p in staying)
