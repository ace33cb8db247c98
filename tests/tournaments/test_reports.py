"""TRF files in and out."""

import io
import re

import openpyxl
import pytest

from bot.club.dates import Order
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.tournaments import byes, entries, rules
from bot.tournaments.formats.round_robin import DoubleRoundRobin
from bot.tournaments.points import Mark
from bot.tournaments.printouts import as_xlsx
from bot.tournaments.trf.reader import Dating, read_report
from tests.club.office import ANN, BEN, TODAY, ago, lines
from tests.tournaments.hall import FOUR, guests, trf, written

ROUND_1 = (
    ("Lee, Ann", 1900, "1.0", "3 w 1"),
    ("Müller, Jörg", 1800, "0.5", "4 b ="),
    ("Dvořák, Šárka", 1700, "0.0", "1 b 0"),
    ("Okafor, Dele", "", "0.5", "2 w ="),
    ("Ray, Ben", 1500, "1.0", "0000 - U"),
)
ROUND_2 = (
    ("Lee, Ann", 1900, "2.0", "3 w 1", "5 b 1"),
    ("Müller, Jörg", 1800, "1.5", "4 b =", "3 w +"),
    ("Dvořák, Šárka", 1700, "0.0", "1 b 0", "2 b -"),
    ("Okafor, Dele", "", "1.5", "2 w =", "0000 - U"),
    ("Ray, Ben", 1500, "1.0", "0000 - U", "1 w 0"),
)
CLEAN = trf(*ROUND_2)


def read(data, **dating):
    data = data.encode() if isinstance(data, str) else data
    return read_report(data, "File", Dating(TODAY, **dating))


def padded_by_bytes(text):
    return text.replace("Jörg  ", "Jörg").replace("Šárka    ", "Šárka")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "   \r\n\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        padded_by_bytes(CLEAN),
        f"Our results:\n```\n{CLEAN}```",
        CLEAN.replace("142 3", "XXR 3\nXXC white1"),
        CLEAN.replace("2026/09/15", "Sep 15, 2026"),
        CLEAN.replace("2026/09/15", "15. 09. 2026"),
        CLEAN.replace("0000 - U", "       U").replace(" w ", " W "),
        CLEAN.replace("0000 - U", "0000 - +").replace("1.5", "1,5").replace(" = ", " ½ "),
        CLEAN.replace("3 w +", "3 - +").replace("2 b -", "2 - -"),
        "\n".join(CLEAN.split("\n")[::-1]),
    ],
)
def test_a_report_as_programs_and_editors_save_it_reads_like_a_clean_one(saved):
    event = read(saved).event
    assert event == read(CLEAN).event
    assert written(event, event.round(2).boards) == [
        "Ray, Ben-Lee, Ann 01",
        "Müller, Jörg-Dvořák, Šárka +-",
        "Okafor, Dele U",
    ]


def test_a_name_that_pushes_the_columns_and_a_gap_in_the_numbers_are_read():
    name = "Fernández de la Torre y Villanueva, María"
    event = read(CLEAN.replace(f"{'Ray, Ben':33}", name).replace("   5 ", "  17 ")).event
    assert [(e.name, e.rating) for e in event.entrants][-1] == (name, 1500)
    assert event.points(17) == 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("1 b 0", "1 b 1", "Line 4: round 1 and line 6 give results that do not fit: “1” and “1”"),
        ("1 b 0", "1 b  ", "Line 4: round 1 and line 6 give results that do not fit"),
        ("1 b 0", "1 w 0", "Line 4: round 1 and line 6 should give one player w"),
        ("1 b 0", "2 b 0", "Line 4: round 1 is against 3, but line 6 disagrees"),
        ("3 w 1", "9 w 1", "Line 4: round 1 is against 9, who is no other player"),
        ("3 w 1", "3 w ?!", "Line 4: round"),
        ("3 w 1", "3 w Y", "Line 4: round 1 is “3 w Y”"),
        ("2.0", "2.5", "Line 4: it gives 2.5 points, but its rounds add up to 2"),
        ("001    2", "001    1", "Line 5: number 1 is on line 4 too"),
        ("1900", "19OO", "Line 4: its columns are out of place"),
        ("142 3", "142 1", "Line 4: it has a round 2, in an event of 1"),
        ("142 3", "142 many", "Line 3: it should give up to 50 rounds"),
        ("142 3", "162  W 2.0    D 1.0", "Line 3: I take only events scored 1, ½ and 0"),
        ("142 3", "142 3\n260 001 003    1    9", "Line 4: no player has the number 9"),
        ("142 3", "092 Team Swiss", "team event"),
        ("2026/09/15", "03/04/2026", "Line 2: “03/04/2026” could have the day or the month first"),
        (
            "2026/09/15",
            "2096/09/15",
            "Line 2: round 1 has results, but 15 Sep 2096 is in the future",
        ),
        ("001 ", "002 ", "no FIDE tournament report"),
    ],
)
async def test_a_bad_file_gets_its_line_and_changes_nothing(hall, old, new, said):
    with pytest.raises(KibitzError, match=said):
        await hall.report(CLEAN.replace(old, new))
    async with hall.read() as reader:
        assert await reader.players() == []


def test_a_file_past_the_limits_is_refused():
    with pytest.raises(KibitzError, match="over 500 players"):
        read(trf(*((f"P{own}", 1500, "0.0") for own in range(501))))
    with pytest.raises(KibitzError, match="up to 1 MB"):
        read(b" " * 1_000_001)


def test_dates_rules_and_absences_are_taken_from_the_file():
    head = (
        "012 X\n042 03/04/2026\n052 25/04/2026\n142 5\nXXZ 2\n240 H 004 0001\nXXP 1 2 4\n212 PTS,SB"
    )
    event = read(trf(*ROUND_1, head=head)).event
    assert (str(event.day), event.tiebreaks, event.apart) == (
        "2026-04-03",
        ["SB"],
        [[1, 2], [1, 4], [2, 4]],
    )
    assert [entrant.byes for entrant in event.entrants[:2]] == [{4: "H"}, {2: "Z"}]
    unclear = trf(*ROUND_1, head="042 03/04/2026")
    assert str(read(unclear, usual_order=Order.MONTH_FIRST).event.day) == "2026-03-04"
    halved = read(trf(*ROUND_1[:4], ("Ray, Ben", 1500, "0.5", "0000 - U")))
    assert (halved.event.bye_points, halved.notes) == (
        0.5,
        ["By the totals, the pairing bye scores 0.5."],
    )


async def test_an_unfinished_report_is_matched_rated_carried_on_and_undone(both):
    await both.load("Name,Rating\nAnn Lee,1650\nBenjamin Ray,1400")
    previewed = await both.report(CLEAN)
    assert lines(previewed, "Check these names") == ["Ray, Ben: is that Benjamin Ray? (proposed)"]
    assert "It carries on from round 3" in lines(previewed, "Tournament")[1]
    change = await both.record(await both.answer(previewed, accepts_proposals=True))
    assert await both.results() == [
        "Ann Lee 1 Šárka Dvořák counted",
        "Dele Okafor 0.5 Jörg Müller counted",
        "Benjamin Ray 0 Ann Lee counted",
    ]
    published = await both.publish()
    assert (await both.boards(3))[0] in ("Ann Lee-Jörg Müller", "Ann Lee-Dele Okafor")
    with pytest.raises(KibitzError, match="has a published round"):
        await both.undo(change)
    await both.undo(published)
    await both.undo(change)
    assert await both.ratings() == {"Ann Lee": 1650, "Benjamin Ray": 1400}
    with pytest.raises(KibitzError, match="no tournament"):
        await both.event()


async def test_a_later_version_replaces_the_event_and_counts_no_game_twice(hall):
    twice = [await hall.report(trf(*ROUND_1)) for _ in range(2)]
    await hall.record(twice[0])
    with pytest.raises(KibitzError, match="set up since"):
        await hall.record(await hall.answer(twice[1], all_games="keep"))
    with pytest.raises(KibitzError, match="here already with all that it holds"):
        await hall.report(trf(*ROUND_1))
    change = await hall.import_report(CLEAN)
    assert len(await hall.results()) == 3
    assert await hall.boards(1) == [
        "Ann Lee-Šárka Dvořák 10",
        "Dele Okafor-Jörg Müller ==",
        "Ben Ray U",
    ]
    with pytest.raises(KibitzError, match="has more rounds"):
        await hall.report(trf(*ROUND_1))
    await hall.undo(change)
    assert len((await hall.event()).rounds) == 1
    assert (await hall.points())["Ann Lee"] == 1


async def test_another_event_with_a_like_game_on_the_same_day_is_its_own(hall):
    await hall.import_report(trf(*ROUND_1, head="012 Rapid\n042 2026/09/15"))
    other = trf(*ROUND_1, head="012 Blitz\n042 2026/09/15").replace("Okafor, Dele", "Nowak, Zofia")
    await hall.import_report(other)
    assert len(await hall.results()) == 4
    assert (await hall.boards(name="Rapid"))[0] == (await hall.boards(name="Blitz"))[0]


async def test_the_same_games_under_another_name_are_a_question_and_count_once(hall):
    await hall.import_report(trf(*ROUND_1, head="012 Rapid\n042 2026/09/15"))
    previewed = await hall.report(trf(*ROUND_1, head="012 Renamed\n042 2026/09/15"))
    assert len(previewed.summary.clashes) == 2
    await hall.record(await hall.answer(previewed, all_games="keep"))
    assert len(await hall.results()) == 2
    assert await hall.boards(name="Rapid") == await hall.boards(name="Renamed")


async def test_an_event_is_known_by_its_games_whatever_its_date(hall):
    await hall.create(guests(8), rounds=2)
    for _ in range(2):
        await hall.play_round("10", "==", "01", "10")
    with pytest.raises(KibitzError, match="here already"):
        await hall.report(await hall.export(), date="2026-01-05")


async def test_a_later_version_voids_what_it_calls_a_forfeit_and_keeps_what_was_set_here(hall):
    def version(*cells):
        names = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Finn")
        return trf(*((name, 1500, "", cell) for name, cell in zip(names, cells, strict=True)))

    await hall.import_report(version("2 w 1", "1 b 0", "4 w  ", "3 b  ", "6 w  ", "5 b  "))
    await hall.score("Cleo", "-+")
    await hall.act(rules.keep_apart, [await hall.entrant("Ann"), await hall.entrant("Eve")], True)
    later = version("2 w +", "1 b -", "4 w  ", "3 b  ", "6 w =", "5 b =")
    with pytest.raises(KibitzError, match="Leave pool: and rated: out"):
        await hall.report(later, is_rated=False)
    previewed = await hall.report(later)
    assert "so voided" in lines(previewed, "Tournament")[-1]
    await hall.record(previewed)
    assert await hall.boards() == ["Ann-Ben +-", "Cleo-Dev -+", "Eve-Finn =="]
    assert await hall.results() == ["Ann 1 Ben void", "Eve 0.5 Finn counted"]
    assert len((await hall.event()).apart) == 1


async def test_last_week_s_file_leaves_this_week_s_entry_list_alone(hall):
    await hall.create([Guest("Ann Lee"), Guest("Ben Ray")], "Friday Blitz")
    await hall.import_report(trf(*ROUND_1, head=f"012 Friday Blitz\n042 {ago(4)}"))
    assert (len((await hall.event()).entrants), (await hall.event()).rounds) == (2, [])


def test_another_program_s_round_robin_drops_whoever_left_early():
    players = (
        ("Ann", 1500, "3.0", "4 w 1", "2 w 1", "3 b 1"),
        ("Ben", 1500, "2.0", "3 w 1", "1 b 0", "4 w +"),
        ("Cleo", 1500, "1.0", "2 b 0", "4 b +", "1 w 0"),
        ("Dev", 1500, "0.0", "1 b 0", "3 w -", "2 b -"),
    )
    event = read(trf(*players, head="092 Individual: Round Robin")).event
    assert [entrant.name for entrant in event.format.dropped(event)] == ["Dev"]


async def test_games_that_members_reported_meanwhile_are_asked_about(hall):
    await hall.elo(BEN, ANN, 0, ago(9))
    head = f"012 Match\n042 {ago(14)}\n052 {TODAY}"
    previewed = await hall.report(
        trf(("Ann", 1500, "1.0", "2 w 1"), ("Ben", 1500, "0.0", "1 b 0"), head=head)
    )
    await hall.record(await hall.answer(previewed, all_games="keep"))
    assert (await hall.results(), await hall.boards()) == (["Ben 0 Ann counted"], ["Ann-Ben 10"])


async def test_two_lines_that_mean_one_player_are_refused_and_namesakes_are_two(hall):
    await hall.load("Name,Rating\nAlexander Ray,1400")
    previewed = await hall.report(trf(("Ray, Alex", 1500, "0.0"), ("Ray, Alexandre", 1400, "0.0")))
    same = dict.fromkeys(
        (doubt.key for doubt in previewed.summary.doubts), (await hall.player("Alexander Ray")).id
    )
    assert (
        "cannot be in the event twice"
        in lines(await hall.answer(previewed, names=same), "Fix these first")[0]
    )
    await hall.import_report(trf(("Kim, Min", 1500, "0.0"), ("Kim, Min", 1400, "0.0")))
    assert len({entrant.player_id for entrant in (await hall.event()).entrants}) == 2


async def test_an_export_with_open_boards_imports_back_the_same(hall):
    long = Guest("Анастасия Владимировна Преображенская-Smith")
    await hall.create([*FOUR, long, Guest("=1+1")], bye_points=0.5, tiebreaks="SB, PS")
    await hall.play_round("10", "+-", "==")
    await hall.act(entries.withdraw, [await hall.entrant("Dev")])
    await hall.act(byes.book_bye, await hall.entrant("Ann"), 4, Mark.HALF_BYE)
    await hall.act(rules.keep_apart, [await hall.entrant("Ann"), await hall.entrant("Ben")], True)
    await hall.play_round("01")
    report, elsewhere = await hall.export(), hall.another_club()
    await elsewhere.import_report(report)
    assert await elsewhere.export() == report
    assert await elsewhere.boards() == await hall.boards()
    assert sum(len(each.unsettled) for each in (await elsewhere.event()).rounds) == 1
    for club in (hall, elsewhere):
        await club.score(2, "10")
        await club.publish()
    assert await elsewhere.boards() == await hall.boards()
    with pytest.raises(KibitzError, match="here already"):
        await hall.report(await hall.export())
    rows = list(openpyxl.load_workbook(io.BytesIO(as_xlsx(await hall.table())))["Crosstable"].rows)
    assert [cell.value for cell in rows[0]] == [
        "No",
        "Name",
        "Rating",
        "Rd 1",
        "Rd 2",
        "Rd 3",
        "Pts",
        "SB",
        "PS",
    ]
    assert {row[1].data_type for row in rows} == {"s"}
    assert [row[6].value for row in rows[1:]] == [row.points for row in (await hall.table()).places]


async def test_games_marked_as_not_rated_score_and_stay_so(hall):
    report = trf(("Ann", 1500, "1.0", "2 w W"), ("Ben", 1500, "0.0", "1 b L"))
    await hall.import_report(report)
    assert (await hall.points(), await hall.ratings()) == ({"Ann": 1, "Ben": 0}, {})
    assert "2 w W" in await hall.export()
    elsewhere = hall.another_club()
    await elsewhere.import_report(CLEAN.replace("3 w 1", "3 w W").replace("1 b 0", "1 b L"))
    async with elsewhere.change() as change:
        await change.add_pool("rapid")
    await elsewhere.act(rules.edit, rules.Wishes(pool="rapid"))
    assert "Šárka Dvořák" not in await elsewhere.ratings("rapid")


SEVEN = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Finn", "Gus")


@pytest.mark.parametrize(
    ("cell", "points", "bye"),
    [
        ("0000 - U", "1.0", ["Cleo F"]),
        ("0000 - U", "0.0", ["Cleo F"]),
        ("0000 - +", "1.0", ["Cleo F"]),
        ("0000 - F", "1.0", ["Cleo F"]),
        ("0000 - U", "0.5", ["Cleo H"]),
        ("0000 - H", "0.5", ["Cleo H"]),
        ("0000 - Z", "0.0", []),
    ],
)
async def test_a_bye_given_before_round_1_starts_at_round_1(hall, cell, points, bye):
    players = [
        (name, 2000 - 50 * index, *((points, cell) if name == "Cleo" else ("0.0",)))
        for index, name in enumerate(SEVEN)
    ]
    previewed = await hall.report(trf(*players))
    assert "It carries on from round 1." in lines(previewed, "Tournament")[1]
    await hall.record(previewed)
    await hall.publish()
    assert await hall.boards(1) == ["Ann-Eve", "Finn-Ben", "Dev-Gus", *bye]


@pytest.mark.parametrize("ahead", [2, 3])
def test_a_bye_given_ahead_leaves_its_round_to_be_paired(ahead):
    ann = ("Lee, Ann", 1900, "2.0", "3 w 1", *[""] * (ahead - 2), "0000 - U")
    event = read(trf(ann, *ROUND_1[1:])).event
    assert (event.next_round, event.entrants[0].byes) == (2, {ahead: "F"})


def test_a_round_that_only_one_player_came_to_is_paired():
    players = ("Ann", "", "2.0", "2 w 1", "0000 - U"), ("Ben", "", "0.0", "1 b 0", "0000 - Z")
    assert read(trf(*players, head="142 2")).event.is_over


@pytest.mark.parametrize(
    ("head", "marks", "warned"),
    [
        ("092 Individual: Swiss-System\nXXR 3", ["10", "10"], "Ann and Ben (rounds 1, 2)"),
        ("XXR 3", ["10", "  "], "Ann and Ben (rounds 1, 2)"),
        ("XXR 3", ["+-", "10"], None),
        ("092 Double Round Robin", ["10", "10"], None),
        ("092 Round Robin", ["10", "10"], None),
        ("092 Double Round Robin", ["10", "10", "10"], "Ann and Ben (rounds 1, 2, 3)"),
    ],
)
async def test_a_repeated_pairing_gets_a_warning(hall, head, marks, warned):
    ann = ("Ann", "", "", *(f"2 w {each[0]}" for each in marks))
    ben = ("Ben", "", "", *(f"1 b {each[1]}" for each in marks))
    said = lines(await hall.report(trf(ann, ben, head=head)), "Tournament")
    assert [warned in line for line in said if "⚠" in line] == [True] * bool(warned)


async def test_a_round_robin_in_its_second_cycle_repeats_nothing(hall):
    await hall.create(format_id=DoubleRoundRobin.id)
    for _ in range(4):
        await hall.play_round("10", "10")
    bare = re.sub(r"(?m)^(142|192) .*\n", "", await hall.export())
    said = lines(await hall.another_club().report(bare), "Tournament")
    assert "4 of 6 rounds are paired" in said[1] and "⚠" not in "".join(said)


async def test_a_workbook_has_numbers_that_can_be_added_up(hall):
    await hall.create(FOUR, format_id="round robin", tiebreaks="SB")
    await hall.play_round("==", "+-")
    workbook = openpyxl.load_workbook(io.BytesIO(as_xlsx(await hall.table())))
    assert list(workbook["Crosstable"].values) == [
        ("No", "Name", "Rating", "1", "2", "3", "4", "Pts", "SB"),
        (1, "Ben", None, "×", None, None, "+", 1, 0),
        (2, "Ann", None, None, "×", 0.5, None, 0.5, 0.25),
        (3, "Dev", None, None, 0.5, "×", None, 0.5, 0.25),
        (4, "Cleo", None, "−", None, None, "×", 0, 0),
    ]
