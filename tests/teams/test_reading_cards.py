"""Match cards, as leagues print them and captains type them."""

import io

import openpyxl
import pytest

from bot.errors import KibitzError
from bot.imports.read.match_cards import read_card_file, read_card_text

TABLE = """Board,Rating,Riverside A,Result,Hilltop B,Rating
1,1900,"Lee, Ann",1 - 0,"Vane, Otto",1880
2,1800,"Ray, Ben",½ - ½,"Wu, Pia",1790
3,1700,"Diaz, Cleo",0 - 1,"Yeo, Quin",1650
Total,5400,,1½ - 1½,,5320
"""
ROWS = [
    ("Lee, Ann", 1900, "1", "0", "Vane, Otto", 1880),
    ("Ray, Ben", 1800, "½", "½", "Wu, Pia", 1790),
    ("Diaz, Cleo", 1700, "0", "1", "Yeo, Quin", 1650),
]
WANTED = [
    ("Lee, Ann", 1900, "10", "Vane, Otto", 1880),
    ("Ray, Ben", 1800, "==", "Wu, Pia", 1790),
    ("Diaz, Cleo", 1700, "01", "Yeo, Quin", 1650),
]


def games(card):
    return [
        (left.name, left.rating, line.marks, right.name, right.rating)
        for line in card.lines
        for left, right in [line.players]
    ]


def laid_out(heading, row):
    names = ("a", "ra", "x", "y", "b", "rb")
    lines = (
        row.format(n=n, **dict(zip(names, each, strict=True))) for n, each in enumerate(ROWS, 1)
    )
    return "\n".join([heading, *lines])


def as_workbook(text):
    book = openpyxl.Workbook()
    for line in text.split("\n"):
        book.active.append([int(c) if c.isdecimal() else c for c in line.split("\t")])
    book.save(file := io.BytesIO())
    return file.getvalue()


TABBED = laid_out(
    "Board\tRating\tRiverside A\tV\tHilltop B\tRating",
    "{n} (B)\t{ra} (1895)\t{a}\t{x} - {y}\t{b}\t{rb}K",
)
PAGE = (
    "<html><table><tr><td>Home<td>Tables<tr><td>Login<td>Help</table>"
    + "<h2>Division 1</h2><table><tr><th>"
    + TABBED.replace("\t", "<td>").replace("\n", "<tr><td>")
    + "</table></html>"
)


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        TABLE.encode("utf-16"),
        TABBED,
        as_workbook(TABBED),
        PAGE,
        laid_out("Riverside A v Hilltop B", "{n}. {a} ({ra}) {x}-{y} {b} ({rb})"),
        laid_out("Division 1: Riverside A 1½ - 1½ Hilltop B", "Bd {n}: {a} {ra} {x}–{y} {b} {rb}"),
        laid_out("Riverside A - Hilltop B, Tuesday 8 December", "{a} {ra} - {b} {rb} {x}:{y}"),
        laid_out(
            "Brett;Riverside A;DWZ;-;Hilltop B;DWZ;1,5:1,5", "{n};{a};{ra};-;{b};{rb};{x} : {y}"
        ),
        laid_out(
            "Bd|Riverside A|Grade|Score|Score|Hilltop B|Grade", "{n}|{a}|{ra}|{x}|{y}|{b}|{rb}"
        ),
        laid_out(
            "Bd;Riverside A;Code;Rating;Score;Hilltop B;Code;Rating;Score",
            "{n};{a};123456A;{ra};{x};{b};654321B;{rb};{y}",
        ),
        laid_out(
            "Bo.\t3\tRiverside A\tRtg\t-\t5\tHilltop B\tRtg\t1½:1½",
            "4.{n}\tFM\t{a}\t{ra}\t-\t\t{b}\t{rb}\t{x} - {y}",
        ),
        laid_out(
            "Riverside A v Hilltop B\nBoard,Rating,Home,Rating,Away,Result",
            '{n},{ra},"{a}",{rb},"{b}",{x}-{y}',
        ),
    ],
    ids=range(14),
)
def test_every_layout_gives_the_same_card(saved):
    card = read_card_file(saved.encode() if isinstance(saved, str) else saved)
    assert (card.teams, games(card)) == (("Riverside A", "Hilltop B"), WANTED)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("4. Ann Lee 1-0 Default", ("Ann Lee", 0, "+-", "", 0)),
        ("4\t0000\tDefault\t0 - 1\tOtto Vane\t1700", ("", 0, "-+", "Otto Vane", 1700)),
        ("Ann Lee +/- Otto Vane", ("Ann Lee", 0, "+-", "Otto Vane", 0)),
        ("Ann Lee def-1 Otto Vane", ("Ann Lee", 0, "-+", "Otto Vane", 0)),
        ("Ann Lee 0-1 Otto Vane (default)", ("Ann Lee", 0, "-+", "Otto Vane", 0)),
        ("4. Default 0-0 Default", ("", 0, "--", "", 0)),
        ("Ann Lee 1-0 Otto Vane (UG)", ("Ann Lee", 0, "10", "Otto Vane", 0)),
        ("Ann Lee 1-0 Otto Vane unrated", ("Ann Lee", 0, "10", "Otto Vane", 0)),
        ("Drew May 0.5-0.5 Jan Bye-Smith 1650", ("Drew May", 0, "==", "Jan Bye-Smith", 1650)),
        ("4. Ann Lee v Otto Vane 1700 adjourned", ("Ann Lee", 0, None, "Otto Vane", 1700)),
        ("4. Ann Lee v", ("Ann Lee", 0, None, "", 0)),
        ("4.  v Ann Lee", ("", 0, None, "Ann Lee", 0)),
        ("4. Jan Novak 1-0 May Li 1700", ("Jan Novak", 0, "10", "May Li", 1700)),
        ("4. Lee, Ann V 1-0 Vane, O V. 1700", ("Lee, Ann V", 0, "10", "Vane, O V.", 1700)),
        ("4. Ben May ½-½ Pia Wu (2012)", ("Ben May", 0, "==", "Pia Wu", 2012)),
        ("4. JJ 1-0 王芳 1700", ("JJ", 0, "10", "王芳", 1700)),
    ],
)
def test_defaults_and_unfinished_games(line, wanted):
    assert games(read_card_text(f"1. Ben Ray 1-0 Pia Wu\n{line}"))[1] == wanted


def test_colours_a_date_and_a_total_are_read():
    card = read_card_text(f"Played on 8 December 2026\n{TABBED}\nTotal\t\t\t2 - 1")
    assert (card.lines[0].left_has_white, card.written_date) == (False, "8 December 2026")
    assert card.total == (2, 1)


def test_a_teams_number_is_part_of_its_name():
    assert read_card_text("Leeds 2 v York 1\n1. Ann 1-0 Otto").teams == ("Leeds 2", "York 1")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("2. Ann Lee 2-0 Otto Vane", "not the result of one game"),
        ("2. Ann Lee 1-1 Otto Vane", "not the result of one game"),
        ("2. Ann Lee 1-0", "two names"),
        ("2\tAnn Lee\t2000-01-01\tOtto Vane", "into a date"),
        ("2\tAnn Lee\tJan-00\tOtto Vane", "into a date"),
        ("2\tLee\tAnn\t1-0\tVane\tOtto", "more than two names"),
        ("2. Ann Lee 1-0 Otto Vane 1700 1800", "two ratings"),
        ("2. Ann Lee 1-0 Otto Vane 18800", "no rating"),
        ("1. Ann Lee 1-0 Otto Vane", "their own number"),
        ("2. Ann Lee v Default", "who won"),
        ("2. Ann Lee beat Otto Vane", "no result"),
    ],
)
def test_a_board_that_is_unclear_is_refused(line, why):
    with pytest.raises(KibitzError, match=why):
        read_card_text(f"1. Ben Ray 1-0 Pia Wu\n{line}")


def test_a_page_of_several_matches_is_refused():
    with pytest.raises(KibitzError, match="2 match cards"):
        read_card_file((PAGE + PAGE).encode())


def test_a_first_board_with_no_number_and_no_result_is_not_a_heading():
    card = read_card_text("Reds v Blues\nReds v Blues\nAnn Lee v Otto Vane\nBen Ray 0-1 Pia Wu")
    assert card.teams == ("Reds", "Blues")
    assert games(card) == [("Ann Lee", 0, None, "Otto Vane", 0), ("Ben Ray", 0, "01", "Pia Wu", 0)]


@pytest.mark.parametrize("written", ["1.880", "1 880", "1880.0", "1880K", "1880 (1871)"])
def test_a_rating_is_read_as_a_roster_would_read_it(written):
    assert games(read_card_text(TABLE.replace("1880", written))) == WANTED


def test_a_rating_that_cannot_be_read_is_not_taken_for_none():
    with pytest.raises(KibitzError, match="“#REF!” is not a rating"):
        read_card_text(TABLE.replace("1880", "#REF!"))


def test_a_column_of_remarks_is_only_pointed_out():
    head, *rows = TABLE.splitlines()
    card = read_card_text("\n".join([f"{head},Notes", *(f"{row},checked" for row in rows)]))
    assert games(card) == WANTED and card.notes == ["The remark “checked” changes nothing."]


@pytest.mark.parametrize(
    "written",
    [
        "Reds 1-0 Blues\n1. Ann Lee 1-0 Otto Vane (1950)",
        "Reds v Blues\nGreat night - thanks all\n1. Ann Lee 1-0 Otto Vane (ECF 1950)",
        "Reds v Blues\n1. Ann Lee 1-0 Otto Vane (~1950)\nNext match: Reds v Dale",
        "Reds v Blues\nAnn Lee 1-0 Otto Vane 1950 on time\nWell played all - see you soon",
        "Board Rating Reds V Blues Rating\n1 Ann Lee 1-0 Otto Vane 1950",
        "Bo. 3 Reds Rtg - 7 Blues Rtg\n2.1 Ann Lee 0 - Otto Vane 1950 1 - 0",
        "Bo.\t3\tReds\tRtg\t-\t7\tBlues\tRtg\t1 : 0\n2.1\t\tAnn Lee\t0\t-\t\tOtto Vane\t1950\t1-0",
        "Reds - Blues\n1 1 Ann Lee - 3 Otto Vane (1950) 1:0\nGemiddelde Rating: 1950",
    ],
)
def test_what_surrounds_the_boards_is_no_board_and_no_team(written):
    card = read_card_text(written)
    assert (card.teams, games(card)) == (
        ("Reds", "Blues"),
        [("Ann Lee", 0, "10", "Otto Vane", 1950)],
    )


@pytest.mark.parametrize(
    ("end", "marks", "name"),
    [
        ("1-0 Absent", "+-", ""),
        ("1-0 by default", "+-", ""),
        ("- Otto Vane 0:1 kl", "-+", "Otto Vane"),
        ("- Otto Vane remise", "==", "Otto Vane"),
    ],
)
def test_a_result_or_an_empty_seat_in_words(end, marks, name):
    assert games(read_card_text(f"1. Ann Lee {end}")) == [("Ann Lee", 0, marks, name, 0)]


def test_a_first_board_in_words_is_pointed_out():
    card = read_card_text("Reds v Blues\nAnn Lee beat Otto Vane\nBen Ray 0-1 Pia Wu")
    assert card.notes == ["“Ann Lee beat Otto Vane” is not read as a board."]
