import csv
import io
from datetime import date, datetime

import openpyxl
import pytest

from bot.club.dates import Order
from bot.club.results import corrections
from bot.club.standings import leaderboard
from bot.errors import KibitzError
from bot.imports.read.files import read_file
from bot.imports.read.sheets.sheet import read_sheet
from tests.club.office import Office, lines
from tests.samples import pgn

TODAY, PLAYED = date(2026, 6, 1), date(2026, 3, 14).toordinal()
HEADER = "Date,White,Black,Result\n"


def games(batch):
    assert not (batch.problems or batch.unread)
    return [(e.first.text, e.second.text, e.score) for e in batch.entries]


def read(data, **given):
    return read_file(data.encode() if isinstance(data, str) else data, "main", TODAY, **given)


def workbook(*rows):
    reader, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        reader.active.append(row)
    reader.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("line", "game"),
    [
        ("Ann - Ben 1-0", ("Ann", "Ben", 1)),
        ("Ann 1 0 Ben", ("Ann", "Ben", 1)),
        ("Smith, J ½-½ Müller", ("Smith, J", "Müller", 0.5)),
        ("3. Anne-Marie Li (1720) vs Ben O'Neil (1600) 0:1", ("Anne-Marie Li", "Ben O'Neil", 0)),
        ("Board 2: Ann 0.5 - 0.5 Ben", ("Ann", "Ben", 0.5)),
        ("1 Ann 0-1 Ben", ("Ann", "Ben", 0)),
        ("4\tAnn Lee\tBen Roy\t1/2", ("Ann Lee", "Ben Roy", 0.5)),
        ("Ann 0 Ben 1", ("Ann", "Ben", 0)),
        ("Ann lost to Ben", ("Ann", "Ben", 0)),
        ("1-0 Ann - Ben", ("Ann", "Ben", 1)),
        ("Ann - Ben 1-0 (on time)", ("Ann", "Ben", 1)),
        ("Ann-Ben 1–0", ("Ann", "Ben", 1)),
        ("Stockfish 15 - Ben 1-0", ("Stockfish 15", "Ben", 1)),
        ("Tom Bye - Ben 1-0", ("Tom Bye", "Ben", 1)),
    ],
)
def test_sheet_lines(line, game):
    assert games(read_sheet(line, "main", TODAY)) == [game]


@pytest.mark.parametrize(
    "line",
    [
        "Eve bye",
        "Eve - BYE 1-0",
        "Ann - Ben +/-",
        "Ann - Ben 1-0 ff",
        "Ann 1F-0F Ben",
        "Ann - Ben 1-0 (forfeit)",
        "Round 2",
        "Tuesday Blitz",
    ],
)
def test_lines_that_are_not_rated(line):
    batch = read_sheet(line, "main", TODAY)
    assert not games(batch) and len(batch.skipped) == 1


@pytest.mark.parametrize(
    "line",
    [
        "Ann - Ben",
        "Ann - Ben 1-1",
        "Ann 1 1 Ben",
        "Ann Lee Ben 1-0",
        "Ann 1-0",
        "Ann - Ben 1-0 Cleo - Dev 0-1",
    ],
)
def test_lines_that_are_not_guessed(line):
    batch = read_sheet(line, "main", TODAY)
    assert not batch.entries and batch.unread[0].startswith("Line 1")


@pytest.mark.parametrize(
    "data",
    [
        HEADER + "2026-03-14,Zoë,Ben,1-0\n",
        "Club\r\n;;;\r\nERGEBNIS;Schwarz;Weiß;Datum\r\n\r\n1:0;Ben;Zoë;14.03.2026\r\n".encode(
            "cp1252"
        ),
        "Date\tPlayer\tOpponent\tResult\n3/14/26\tZoë\tBen\twin\n".encode("utf-16"),
        'sep=|\nWhite|Black|Winner|Date\n"Zoë"|Ben|zoë|14 March 2026\n',
        workbook(
            ["Results"],
            [],
            ["Date", "White", "Black", "Result"],
            [datetime(2026, 3, 14), "Zoë", "Ben", 1],
        ),
        pgn("e4 e5", White="Zoë", Date="2026.03.14"),
        pgn("", White="Zoë", Date="2026.03.14"),
    ],
    ids=range(7),
)
def test_files_as_people_save_them(data):
    batch = read(data)
    assert games(batch) == [("Zoë", "Ben", 1)] and batch.entries[0].day == PLAYED


def test_ambiguous_dates_are_asked_about():
    text = HEADER + "03/04/2026,Ann,Ben,1-0\n"
    with pytest.raises(KibitzError, match="3 Apr 2026 or 4 Mar 2026"):
        read(text)
    march = date(2026, 3, 4).toordinal()
    assert read(text, order=Order.MONTH_FIRST).entries[0].day == march
    assert read(text + "03/14/2026,Ann,Ben,1-0").entries[0].day == march


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (HEADER + "2026-03-14,Ann,Ben,Jan-00", "turned this result into a date"),
        (
            workbook(HEADER.strip().split(","), ["2026-03-14", "Ann", "Ben", datetime(2026, 1, 2)]),
            "into a date",
        ),
        (HEADER + "2026-03-14,Ann,,1-0", "name is missing"),
        (HEADER + "2026-03-14,Smith, J,Ben,1-0", "more cells"),
        (HEADER + "2031-03-14,Ann,Ben,1-0", "future"),
        ("Player,Opponent,Colour,Result\nAnn,Ben,black,1-0", "either side"),
        ("Name,Rating\nAnn,15000", "not a rating"),
    ],
    ids=range(7),
)
def test_errors_name_their_row(data, cause):
    [problem] = read(data).unread
    assert problem.startswith("Row 2") and cause in problem


@pytest.mark.parametrize(
    "data", [b"", b"PK\3\4broken", b"\xd0\xcf\x11\xe0", b"a,b\n1,2", b"\0\1\2\3" * 99 + b"x"]
)
def test_unusable_files(data):
    with pytest.raises(KibitzError):
        read(data)


def test_a_roster():
    batch = read('First name,Last name,Elo\nAnn,Lee,"1,720"\nBen,Roy,\nAverage,,1720')
    assert [(row.name.text, row.rating) for row in batch.roster] == [
        ("Ann Lee", 1720),
        ("Ben Roy", None),
    ]


def test_an_undated_file_keeps_the_digest_that_its_stored_rows_carry():
    batch = read("White,Black,Result\nAnn,Müller,1-0\nBen,Ann,1/2")
    assert batch.origin == "df072b691aec5fccf799e24e06bb067b3c17aa9183e91109e9c484b794b66d71"


async def table(club):
    async with club.read() as reader:
        return [(r.name, r.user_id, r.rating, r.record) for r in await leaderboard(reader, "main")]


async def test_importing_twice_changes_nothing_but_twin_games_count(club):
    async def added(text, count_repeats=False):
        before = len(await club.results())
        await club.record(await club.file(text), count_repeats)
        return len(await club.results()) - before

    twins = HEADER + "2026-03-14,Ann,Ben,1-0\n" * 2
    assert await added(twins) == 2
    await club.do(corrections.edit_result, 1, score=0.5)
    assert await added(twins) == 0
    assert await added(twins + "2026-03-14,Ann,Ben,1-0") == 1
    assert await added(twins, count_repeats=True) == 2


async def test_one_bad_row_commits_nothing(club):
    asked = await club.file(HEADER + "2026-03-14,Ann,Ben,1-0\n2026-03-14,Cleo,cleo,1-0")
    assert "both sides" in lines(asked, "Cannot be read")[0]
    with pytest.raises(KibitzError):
        await club.record(asked)
    assert not await table(club)


async def test_namesakes_must_be_told_apart(club):
    await club.load(HEADER + f"2026-03-14,Ann <@{10**17}>,Ann <@{10**17 + 1}>,1-0")
    asked = await club.sheet("Ann - Ben 1-0")
    assert asked.summary.is_blocked
    assert not (await club.answer(asked, names={"ann": 1})).summary.is_blocked


async def test_exports_round_trip_and_hold_no_formula(club):
    names = ["=1+1", "@SUM(A1)", "+x", "007", "#N/A", f"007 <@{10**17}>"]
    await club.load("Name,Rating\n=1+1,1712.5\nIdle,1900")
    await club.load(HEADER + "".join(f"2026-03-14,{name},Ben,1-0\n" for name in names))
    xlsx, text = [await club.imports.export(club.by, kind) for kind in ("xlsx", "csv")]
    cells = [
        cell for sheet in openpyxl.load_workbook(io.BytesIO(xlsx)) for row in sheet for cell in row
    ]
    assert {cell.data_type for cell in cells} <= {"s", "n", "d", "b"}
    assert not any(
        cell.startswith(tuple("=+-@"))
        for row in csv.reader(io.StringIO(text.decode()))
        for cell in row
    )
    other = Office(club.database, 2)
    await other.load(xlsx)
    assert await table(other) == await table(club)
    for data in (xlsx, text):
        assert (await club.file(data)).summary.is_empty
