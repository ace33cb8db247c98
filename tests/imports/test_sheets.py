from datetime import date

import pytest

from bot.club.dates import AmbiguousDateError, Order, read_date
from bot.errors import KibitzError
from bot.imports.batch import Place, Unit
from bot.imports.read.sheets.sheet import read_sheet

TODAY = date(2026, 10, 1)
WIN, DRAW, LOSS = ("Ann", "Ben", 1), ("Ann", "Ben", 0.5), ("Ann", "Ben", 0)


def read(text, **given):
    return read_sheet(text, "main", TODAY, **given)


def games(batch):
    assert not (batch.problems or batch.unread)
    return [(e.first.text, e.second.text, e.score) for e in batch.entries]


def days(batch):
    assert not (batch.problems or batch.unread)
    return [e.day and str(date.fromordinal(e.day)) for e in batch.entries]


@pytest.mark.parametrize(
    ("line", "game"),
    [
        ("Ann and Ben drew", DRAW),
        ("Ann and Ben drew ½-½", DRAW),
        ("Ann drew v Ben", DRAW),
        ("Ann v Ben - draw", DRAW),
        ("Ann v Ben - Ben won", LOSS),
        ("Ann v Ben (won by Ann)", WIN),
        ("Ann Lee v Ben Ray, Ben wins", ("Ann Lee", "Ben Ray", 0)),
        ("Ann bt Ben", WIN),
        ("Ann M. d. Ben", ("Ann M.", "Ben", 1)),
        ("ann d. lee 1-0 ben", ("ann d. lee", "ben", 1)),
        ("Ann checkmated Ben", WIN),
        ("Ann got checkmated by Ben", LOSS),
        ("Ann and Ben tied", DRAW),
        ("Ann was beaten by Ben", LOSS),
        ("Ann was defeated by Ben", LOSS),
        ("Ann resigned against Ben", LOSS),
        ("Ann - Ben stalemate", DRAW),
        ("Ann --- Ben 1-0", WIN),
        ("Ann Beat Ben", WIN),
        ("Ann beat Ben 1-0", WIN),
        ("Ann - Ben (0-1)", LOSS),
        ("Rd 1: Ann - Ben 1-0", WIN),
        ("Board 1 - Ann 1-0 Ben", WIN),
        ("**Ann** 1-0 **Ben**", WIN),
        ("Ann - Drew Smith 1-0", ("Ann", "Drew Smith", 1)),
        ("Ann beat Drew Smith", ("Ann", "Drew Smith", 1)),
        ("Ann - Beat Meier 0-1", ("Ann", "Beat Meier", 0)),
        ("Tom Friendly - Ben 1-0", ("Tom Friendly", "Ben", 1)),
        ("3 Jan Novak - May 1-0", ("Jan Novak", "May", 1)),
        ("Jan 1 May 0", ("Jan", "May", 1)),
        ("Guest 101 - Ben (Jr) 1-0", ("Guest 101", "Ben (Jr)", 1)),
        ("Ann 1-0 Jose de la Cruz", ("Ann", "Jose de la Cruz", 1)),
    ],
)
def test_a_line_with_nothing_but_its_game(line, game):
    batch = read(line)
    assert (games(batch), days(batch), batch.ignored, batch.notes) == ([game], [None], [], [])


@pytest.mark.parametrize(
    ("line", "ignored"),
    [
        ("Ann beat Ben, mated in 12", "“mated in 12”"),
        ("Ann beat Ben on time", "“on time”"),
        ("Ann 1-0 Ben - great game", "“great game”"),
        ("Ann (W) 1-0 Ben (B)", "“W”, “B”"),
        ("Ann 1650 1-0 Ben 1420", "“1650”, “1420”"),
        ("1\tAnn\t1650\t1-0\tBen\t1420", "“1650”, “1420”"),
        ("Ann\tBen\t1-0\tnice one", "“nice one”"),
        ("Blitz: Ann - Ben 1-0", "“Blitz”"),
        ("19:30 Ann - Ben 1-0", "“19:30”"),
        ("Ann - Ben 1-0 (not a friendly)", "“not a friendly”"),
        ("Ann - Ben 1-0 (time forfeit)", "“time forfeit”"),
        ("Ann - Ben 1-0 (rematch on 15 Jan)", "“rematch on 15 Jan”"),
        ("Ann (1650) 1-0 Ben (unrated)", "“1650”, “unrated (of the player, not the game)”"),
    ],
)
def test_other_remarks_stay_out_of_names_and_are_listed(line, ignored):
    batch = read(line)
    assert (games(batch), days(batch), batch.ignored) == ([WIN], [None], [f"Line 1: {ignored}"])


@pytest.mark.parametrize(
    ("line", "played"),
    [
        ("Ann - Ben 1-0 x2", [WIN, WIN]),
        ("Ann - Ben 1-0 x 2", [WIN, WIN]),
        ("Ann beat Ben twice", [WIN, WIN]),
        ("Ann 0-2 Ben", [LOSS, LOSS]),
        ("Ann beat Ben 2-0", [WIN, WIN]),
        ("Ann - Ben 1½-½", [WIN, DRAW]),
        ("Ann 0.5-1.5 Ben", [LOSS, DRAW]),
    ],
)
def test_two_games_on_a_line(line, played):
    batch = read(line)
    assert games(batch) == played and batch.notes == [f"Line 1, “{line}”: taken as 2 games."]
    assert [str(entry.place) for entry in batch.entries] == ["Line 1", "Line 1, game 2"]


def test_words_decide_against_the_order_of_a_score():
    batch = read("Ann lost to Ben 1-0")
    assert games(batch) == [LOSS] and "the words decide" in batch.notes[0]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Ann - Ben 1-0 (unrated)", "marked as not rated"),
        ("Ann 1-0 Ben friendly", "marked as not rated"),
        ("Friendly: Ann - Ben 1-0", "marked as not rated"),
        ("Ann - Ben 1X-0F", "a forfeit"),
        ("Ann - - + Ben", "a forfeit"),
        ("Ann - Ben 1-0 (def)", "a forfeit"),
        ("Ann ½ not paired", "a bye"),
    ],
)
def test_games_that_are_not_rated(line, why):
    batch = read(line)
    assert not games(batch) and batch.skipped == [f"Line 1, “{line}”: {why}"]


def test_a_heading_of_friendlies_holds_until_the_next():
    batch = read("Friendlies:\nRound 1\nCleo - Dev 1-0\nLeague\nAnn - Ben 1-0")
    assert games(batch) == [WIN] and "under a heading of unrated games" in batch.skipped[2]


@pytest.mark.parametrize(
    "line",
    [
        "Juniors",
        "Board 1",
        "Arbiter: John D. Smith",
        "Club night over for today",
        "Week 3/10",
        "Black tie",
        "Session 2/6",
        "Great night, 10/10",
        "Club night - 12/14 players came",
        "Week 4: Ann leads on 7/8",
        "Club blitz 5/3",
        "Club champion with 4/5",
        "Next week: Ann v Ben",
        "Thanks everyone!",
        "Round 3 Junior 2026",
        "Round 2 Open 2026",
        "Round 3 June 2026",
        "Club Championship - Round 2",
        "The draw for round 2 is up",
        "Well done to Ann who won the cup",
        "White\tBlack\tResult",
    ],
)
def test_text_passes_and_dates_nothing(line):
    batch = read(f"{line}\nAnn - Ben 1-0\n{line}")
    assert days(batch) == [None] and len(batch.skipped) == 2
    assert batch.prose == {Place(Unit.LINE, n): line for n in (1, 3)}


@pytest.mark.parametrize(
    "line",
    [
        "Round 1: Ann - Ben",
        "Ann - Ben 15 Sep 2026",
        "Ann - Drew Smith",
        "Ann 2 Ben 0",
        "Ann:Ben:W",
        "Ann won",
        "- A Baker: 0",
        "Ann Lee 1",
        "Ann - Ben 1-0 (drawn actually)",
        "Ann beat Ben 3-1",
        "Ann beat Ben ½-½",
        "Ann beat Ben and Cleo",
        "Ann - Ben 1-0, Cleo beat Dev",
        "Ann - Ben 1-0 (Ben won)",
        "Ann v Ben - Cleo won",
        "Ann Lee\tOxford\t1-0\tBen Ray\tLeeds",
        "Ann - Ben 1-0 " + "and so on " * 30,
    ],
)
def test_what_looks_like_a_game_is_never_a_title_or_a_guess(line):
    batch = read(line)
    assert (len(batch.unread + batch.problems), batch.entries, batch.prose) == (1, [], {})


@pytest.mark.parametrize(
    ("text", "dated"),
    [
        ("Tuesday 8th September\nAnn - Ben 1-0", ["2026-09-08"]),
        ("Club night 8 December\nAnn - Ben 1-0", ["2025-12-08"]),
        ("Tue 15/9\nAnn - Ben 1-0\nSept 22\nAnn - Ben 1-0", ["2026-09-15", "2026-09-22"]),
        ("2026-09-15 Ann - Ben 1-0\nAnn - Ben 1-0", ["2026-09-15", None]),
        ("15/09 Ann - Ben 1-0\nAnn 1-0 Ben 16 Sep", ["2026-09-15", "2026-09-16"]),
        (
            "1 Sep 2026\nAnn - Ben 1-0 (played 15/08/2026)\nAnn 1-0 Ben",
            ["2026-08-15", "2026-09-01"],
        ),
    ],
)
def test_dates(text, dated):
    batch = read(text)
    assert days(batch) == dated and set(games(batch)) == {WIN} and batch.notes


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Next club night 6 October\nAnn - Ben 1-0", {}),
        ("Ann - Ben 1-0\nPrizes on 6 October 2026", {}),
        ("8 September\nAnn - Ben 1-0", {"played_on": TODAY}),
    ],
)
def test_a_date_that_dates_nothing_is_listed(text, given):
    batch = read(text, **given)
    assert days(batch) == [None] and "its date" in batch.ignored[0]


@pytest.mark.parametrize("text", ["Club night 08/09/2026\nAnn 1-0 Ben", "Ann 1-0 Ben (08/09/2026)"])
def test_an_ambiguous_date_needs_the_servers_order(text):
    batch = read(text)
    assert batch.needs_date_order and "9 Aug 2026 or 8 Sep 2026" in batch.problems[0]
    batch = read(text, usual_order=Order.DAY_FIRST)
    assert days(batch) == ["2026-09-08"] and "read day-first" in batch.notes[0]
    assert not batch.needs_date_order


@pytest.mark.parametrize(
    "title",
    [
        "Tuesday 9/15 - first night!",
        "Week 2 (9/15)",
        "9/15 results",
        "Round 2, 15.9.",
        "Week of 9/15",
    ],
)
def test_a_day_and_month_in_a_title(title):
    assert days(read(f"{title}\nAnn - Ben 1-0")) == ["2026-09-15"]


def test_numbers_that_might_have_been_a_date_are_listed():
    batch = read("Juniors 9/15\nAnn - Ben 1-0")
    assert (days(batch), batch.ignored) == (
        [None],
        ["Line 1: “9/15”, which is not taken for a date"],
    )


@pytest.mark.parametrize(
    "line", ["Grace over Nathan", "Ava W, Noah L", "Kate Ng upset Bob", "Ann v Linh Tie"]
)
def test_a_game_in_words_that_i_do_not_know_blocks(line):
    assert "I see no result" in read(line).unread[0]


def test_a_heading_may_set_games_apart():
    assert not games(read("Blitz afterwards (not for the ladder)\nAnn - Ben 1-0"))
    assert "as a date" in read("Last week (forgot these):\nAnn - Ben 1-0").problems[0]
    assert days(read("Last Thursday:\nAnn - Ben 1-0")) == ["2026-09-24"]


def test_a_date_in_a_command():
    with pytest.raises(AmbiguousDateError, match="/club settings date_order:"):
        read_date("08/09/2026", TODAY)
    assert read_date("08/09/2026", TODAY, Order.MONTH_FIRST) == date(2026, 8, 9)
    assert read_date("15/09/2026", TODAY, Order.MONTH_FIRST) == date(2026, 9, 15)
    assert read_date("29 Feb", TODAY) == date(2024, 2, 29)
    assert read_date("3 März 2026", TODAY) == date(2026, 3, 3)
    with pytest.raises(KibitzError, match="cannot read"):
        read_date("3 Junior 2026", TODAY)
