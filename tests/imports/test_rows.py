import io
import re
import zipfile
from datetime import date

import openpyxl
import pytest

from bot.club.dates import AmbiguousDateError, Order
from bot.club.players.names import Name
from bot.errors import KibitzError
from bot.imports.batch import Place, RosterRow, Unit
from bot.imports.read.files import read_file
from bot.spreadsheets import xml_safe
from tests.samples import pgn

TODAY, ID = date(2026, 10, 1), 10**17
WIN, DRAW, LOSS = ("Ann", "Ben", 1), ("Ann", "Ben", 0.5), ("Ann", "Ben", 0)
GAME = "https://lichess.org/abcd1234"
EXPORT = ("Date", "White", "Black", "Result", "Pool", "State", "Colours known")


def read(data, **given):
    return read_file(data.encode() if isinstance(data, str) else data, "main", TODAY, **given)


def games(batch):
    assert not (batch.problems or batch.unread)
    return [(e.first.text, e.second.text, e.score) for e in batch.entries]


def days(batch):
    assert not (batch.problems or batch.unread)
    return [e.day and str(date.fromordinal(e.day)) for e in batch.entries]


def listed(batch):
    assert not (batch.problems or batch.unread)
    return [(each.name.text, each.rating) for each in batch.roster]


def workbook(**sheets):
    reader = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = reader.create_sheet(title)
        for row in rows:
            sheet.append(row)
    reader.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "game"),
    [
        ("Bo.,Name,Rtg,Result,Name,Rtg\n1,Ann,1650,1 - 0,Ben,1420", WIN),
        ("White,Score,Black,Score\nAnn,0,Ben,1", LOSS),
        ("White,Points,Result,Points,Black\nAnn,3,½ - ½,2,Ben", DRAW),
        ("White Name,Black Name,White Point\nAnn,Ben,1", WIN),
        ("White,Black,Black score\nAnn,Ben,1", LOSS),
        ("Player (Black),Player (White),Result\nBen,Ann,1-0", WIN),
        ("white_id,black_id,winner,rated\nAnn,Ben,black,TRUE", LOSS),
        ("White,Black,Result,Winner\nAnn,Ben,Checkmate,Ben", LOSS),
        ("Player 1,Player 2,Winner\nAnn,Ben,Player 2", LOSS),
        ("Player,Opponent,Colour,Result\nBen,Ann,black,White wins", WIN),
        ("Player,Opponent,W/L\nAnn,Ben,L", LOSS),
        ("Your name,Who did you play?,What color were you?,Did you win?\nBen,Ann,Black,No", WIN),
        ("Your name,Your opponent,Did you win?\nAnn,Ben,Draw", DRAW),
        ("What is your name?,Who was your opponent?,Result\nAnn,Ben,I lost", LOSS),
        ("Name,Opponent,What was the result?\nAnn,Ben,We drew", DRAW),
        ("Winner,Loser,Draw\nAnn,Ben,", WIN),
        ("Winner,Loser,Draw\nAnn,Ben,Yes", DRAW),
        ("Winner,Loser,Score\nAnn,Ben,1-0", WIN),
        ("Winner,Loser,Score\nBen,Ann,0-1", LOSS),
        ("Winner,Loser,Score\nAnn,Ben,½-½", DRAW),
        ("| White | Black | Result |\n|---|---|---|\n| Ann | Ben | 1-0 |", WIN),
        ("White,Black,Result,Note\nAnn,Ben,1-0,[Ann's first win]", WIN),
        ('White,Black,Result,PGN\nAnn,Ben,1-0,[White "Cleo"]', WIN),
    ],
)
def test_layouts(text, game):
    batch = read(text)
    assert games(batch) == [game] and not batch.skipped and not batch.roster


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("White,Score,Black,Score\nAnn,1,Ben,1", "“1” and “1” cannot be the result"),
        ("White,Black,Result,Winner\nAnn,Ben,1-0,Ben", "cannot be the result"),
        ("White,Black,Result,Draw\nAnn,Ben,1-0,yes", "cannot be the result"),
        ("Winner,Loser,Score\nAnn,Ben,2-1", "not a result"),
        ("Winner,Loser\nDraw,Ben", "both players"),
        ("White,Black,Result,Rated\nAnn,Ben,1-0,perhaps", "neither yes nor no"),
        ("White,Black,Colour,Result\nAnn,Ben,Black,Win", "either side"),
        ("White,Black,Result\nAnn,Ben,I won", "either side"),
        ("Your name,White,Black,Result\nBen,Ann,Ben,Win", "either side"),
        ("Your name,White,Black,Did you win?\nBen,Ann,Ben,Yes", "not a result"),
        ("White,Black,Note,Result\nAnn,Ben,1-0", "not in the column of results"),
        ("White,Black,Result\nAnn - Ben 1-0", "no two names"),
        ("Name,Rating,Games\nAnn,1500,many", "not a number of games"),
        ("Name\nLee, Ann", "more cells"),
    ],
)
def test_rows_that_are_not_guessed(text, cause):
    batch = read(text)
    [problem] = batch.unread
    assert problem.startswith("Row 2") and cause in problem and not batch.entries


@pytest.mark.parametrize(
    ("row", "why"),
    [
        *(
            (f"Ann,{r},Ben", "a forfeit")
            for r in ("- - +", "+ - -", "1X-0F", "1F-0F", "+/-", "0-0")
        ),
        ("Ann,1-0,Default", "a forfeit"),
        *((f"Ann,1,{bye}", "a bye") for bye in ("pairing-allocated bye", "BYE (half point)")),
        *(
            (f"Ann,1-0,Ben,,,{note}", f"marked “{note}”")
            for note in ("friendly - do not rate", "forfeit - Ben ill", "Ben defaulted")
        ),
        ("Ann,½,not paired", "a bye"),
        ("Ann,,Ben,2027-01-05", "no result, so not played yet"),
        (f"<@{ID}>,,Ben", "no result, so not played yet"),
        ("Ann,tbc,Ben", "not played"),
        ("Ann,1-0,Ben,,No", "marked as not rated"),
        ("Ann,1-0,Ben,,,Friendly", "marked “Friendly”"),
    ],
)
def test_rows_that_are_not_rated(row, why):
    batch = read(f"White,Result,Black,Date,Rated,Notes\n{row}")
    [line] = batch.skipped
    assert not games(batch) and line.startswith(f"Row 2: {why} (")


def test_columns_that_hold_something_and_are_not_used_are_named():
    batch = read("Bo.,White,Black,Result,Opening,Spare,\n1,Ann,Ben,1-0,French,,x")
    assert batch.ignored == ["Columns not used: Bo., Opening, column 7 (no heading)"]
    obeyed = "White,Black,Result,Note\nAnn,Ben,1-0,unrated\n"
    assert read(obeyed).ignored == []
    assert read(obeyed + "Ann,Ben,1-0,sharp").ignored == ["Row 3: “sharp”"]
    many = "".join(f"Ann,Ben,1-0,note {number}\n" for number in range(60))
    assert read(obeyed + many).ignored == ["Columns not used: Note"]


@pytest.mark.parametrize(
    ("text", "dated"),
    [
        ("Date of game,White,Black,Result\n15/09/2026,Ann,Ben,1-0", ["2026-09-15"]),
        ("Timestamp,White,Black,Result\n2026/09/15 9:04:11 PM GMT+1,Ann,Ben,1-0", ["2026-09-15"]),
        ("end_time,White,Black,Result\n1789500000,Ann,Ben,1-0", ["2026-09-15"]),
        (
            "Timestamp,Date,White,Black,Result\n"
            "16/09/2026 08:00,15/09/2026,Ann,Ben,1-0\n22/09/2026 21:00,,Ann,Ben,1-0",
            ["2026-09-15", "2026-09-22"],
        ),
        (
            "Round 1 on 2026/09/08 at 19:30\nWhite,Result,Black\nAnn,1 - 0,Ben\n"
            "Round 2 on 2026/09/15 at 19:30\nWhite,Result,Black\nCleo,0 - 1,Ann",
            ["2026-09-08", "2026-09-15"],
        ),
        (
            "White,Black,Result\n08/09/2026\nAnn,Ben,1-0\nRound 2,15/09/2026,\nAnn,Ben,1-0",
            ["2026-09-08", "2026-09-15"],
        ),
        (
            "White,Black,Result\nAnn,Ben,1-0\nRound 2 on 2026/09/15\n"
            "Black,White,Result\nAnn,Ben,1-0",
            [None, "2026-09-15"],
        ),
        ("Last update 15.09.2026\nWhite,Black,Result\nAnn,Ben,1-0", [None]),
    ],
)
def test_where_dates_are(text, dated):
    assert days(read(text)) == dated


@pytest.mark.parametrize(("undated", "pointed_out"), [(None, True), (TODAY, False)])
def test_a_titles_date_may_be_that_of_the_printing(undated, pointed_out):
    batch = read("Fall Open, 19 September 2026\nNo,Name,Rd 1\n1,Ann,W2\n2,Ben,L1", undated=undated)
    hint = "Row 1: “19 September 2026”. If the games were played then, give it as date:"
    assert (days(batch), hint in batch.ignored) == ([None], pointed_out)


@pytest.mark.parametrize(
    ("site", "day"),
    [
        (GAME, "2026-09-15"),
        ("Chess.com", "2026-09-15"),
        ("https://lichess.org/study/abcd1234", "2026-09-16"),
    ],
)
def test_a_sites_game_is_dated_in_the_clubs_time_zone(site, day):
    game = pgn("e4 e5", Site=site, Date="2026.09.16", UTCDate="2026.09.16", UTCTime="00:30:00")
    assert days(read(game, zone="America/New_York")) == [day]


def test_a_date_without_a_year_is_the_latest_such_day():
    batch = read("Date,White,Black,Result\n15-Sep,Ann,Ben,1-0\n2-Oct,Ann,Ben,1-0")
    assert days(batch) == ["2026-09-15", "2025-10-02"]
    assert batch.notes == ["A date without a year is the latest such day: “15-Sep” is 15 Sep 2026."]


def test_the_option_then_the_file_then_the_server_settle_the_order_of_dates():
    text, usual = "Date,White,Black,Result\n08/09/2026,Ann,Ben,1-0\n", Order.MONTH_FIRST
    with pytest.raises(AmbiguousDateError, match=r"dates:day-first.*/club settings date_order:"):
        read(text)
    batch = read(text, usual_order=usual)
    assert days(batch) == ["2026-08-09"] and "read month-first" in batch.notes[0]
    batch = read(text + "15/09/2026,Ann,Ben,1-0", usual_order=usual)
    assert days(batch) == ["2026-09-08", "2026-09-15"] and not batch.notes
    assert days(read(text, order=Order.DAY_FIRST, usual_order=usual)) == ["2026-09-08"]


def test_one_sheets_dates_settle_anothers():
    one, two = ([EXPORT[:4], (day, "Ann", "Ben", "1-0")] for day in ("08/09/2026", "15/09/2026"))
    assert days(read(workbook(A=one, B=two))) == ["2026-09-08", "2026-09-15"]


@pytest.mark.parametrize(
    ("ann", "ben", "cleo", "has_colours"),
    [
        ("2w1,3b½", "1b0,-1", "-½,1w½", True),
        ("W2,D 3", "L 1,B---", "H---,D1", False),
        ("+2,=3", "-1,bye", "bye,=1", False),
        ("2,=3", "-1,bye", "bye,=1", False),
        ("+W2,=B3", "-B1,+BYE", "=BYE,=W1", True),
        ("+ 2B,= 3N", "- 1N,EXE", "EXE,= 1B", True),
    ],
)
def test_swiss_crosstables(ann, ben, cleo, has_colours):
    batch = read(f"No,Name,Rtg,Rd 1,Rd 2\n1,Ann,1850,{ann}\n2,Ben,1700,{ben}\n3,Cleo,900,{cleo}")
    draw = ("Cleo", "Ann", 0.5) if has_colours else ("Ann", "Cleo", 0.5)
    assert games(batch) == [WIN, draw] and not batch.roster
    assert [entry.first_is_white for entry in batch.entries] == [has_colours] * 2
    assert batch.skipped == ["Row 4, round 1: a bye (Cleo)", "Row 3, round 2: a bye (Ben)"]
    assert batch.ignored == ["The column Rtg, for players whom the club knows already"]
    assert batch.side_ratings == {"Ann": 1850, "Ben": 1700, "Cleo": 900}


@pytest.mark.parametrize(("heading", "offered"), [("Old rating", {"Ann": 1800}), ("Club", {})])
def test_a_crosstables_rating_from_after_the_event_is_not_offered(heading, offered):
    batch = read(f"No,Name,New rating,{heading},R1\n1,Ann,1810,1800,W2\n2,Ben,1090,,L1")
    assert batch.side_ratings == offered


def test_opponents_are_numbered_by_whichever_column_fits():
    batch = read("Rk.,SNo,Name,1.Rd,2.Rd\n1,7,Ann,4w1,4b+\n2,4,Ben,7b0,7w-")
    assert games(batch) == [WIN] and batch.skipped == ["Row 2, round 2: a forfeit (Ann – Ben)"]


def test_each_section_of_a_crosstable_has_its_own_numbers():
    batch = read("No,Name,R1\n1,Ann,W2\n2,Ben,L1\nJuniors\nNo,Name,R1\n1,Cleo,D2\n2,Dev,D1")
    assert games(batch) == [WIN, ("Cleo", "Dev", 0.5)]


def test_a_crosstable_with_two_lines_for_each_player():
    batch = read(
        "Pair | Player Name |Total|Round|Round|\nNum | ID / Rtg | Pts | 1 | 2 |\n------------\n"
        "1 | Ann |1.5 |W  2|D  2|\nON | 15445895 / R: 1794 |N:2 |W |B |\n------------\n"
        "2 | Ben |0.5 |L  1|D  1|\nMI | 14598900 / R: 1553 |N:2 |B |W |\n"
    )
    assert games(batch) == [WIN, ("Ben", "Ann", 0.5)] and not batch.skipped


@pytest.mark.parametrize(
    ("ann", "ben", "cause"),
    [
        ("2w1", "1b1", "Ann has “2w1”, but Ben has “1b1”"),
        ("2w1", "1w0", "Ann has “2w1”, but Ben has “1w0”"),
        ("2w1", "-1", "Ann has “2w1”, but Ben has “-1”"),
        ("9w1", "-1", "names no other player"),
        ("2w1", "oops", "cannot read “oops”"),
        ("1", "0", "name no opponents"),
    ],
)
def test_a_crosstable_must_agree_with_itself(ann, ben, cause):
    batch = read(f"No,Name,Rtg,Round 1\n1,Ann,1850,{ann}\n2,Ben,1700,{ben}")
    [problem] = batch.unread or batch.problems
    assert cause in problem and not batch.entries and not batch.roster


@pytest.mark.parametrize("header", ["Name,1,2,3,Total", ",Ann,Ben,Cleo,Total"])
def test_round_robin_grids(header):
    batch = read(f"{header}\nAnn,*,1,+,2\nBen,0,X,½,0.5\nCleo,-,0.5,,0.5")
    assert games(batch) == [WIN, ("Ben", "Cleo", 0.5)]
    assert batch.skipped == ["Row 2, opponent 3: a forfeit (Ann – Cleo)"]


def test_grids_with_two_games_or_colours_or_a_slip():
    assert games(read("Name,1,2\nAnn,x,1 ½\nBen,0 ½,x")) == [WIN, DRAW]
    assert games(read("Name,1,2\nAnn,x,1\nBen,x,x")) == [WIN]
    assert games(read("Name,1,2\nBen,x,b0\nAnn,w1,x")) == [WIN]
    assert "Ann has “1”, but Ben has “1”" in read("Name,1,2\nAnn,x,1\nBen,1,x").unread[0]


def game(moves="e4 e5", **tags):
    return pgn(moves, **{"White": "Ann", "Black": "Ben", "Date": "2026.09.15"} | tags) + "\n"


def test_variants_and_abandoned_games_are_not_rated():
    batch = read(
        game(Variant="Atomic")
        + game("", Termination="Abandoned")
        + game(Variant="Chess960")
        + game(Termination="Time forfeit")
    )
    assert [str(entry.place) for entry in batch.entries] == ["Game 3", "Game 4"]
    assert batch.skipped == [
        "Game 1: the variant Atomic (Ann – Ben)",
        "Game 2: abandoned (Ann – Ben)",
    ]


def test_a_days_games_go_in_time_order():
    batch = read(
        game(UTCDate="2026.09.16", UTCTime="00:10:00")
        + game(UTCDate="2026.09.15", UTCTime="23:30:00")
        + game(UTCDate="2026.09.15", UTCTime="9:00:00")
    )
    assert [str(entry.place) for entry in batch.entries] == ["Game 3", "Game 2", "Game 1"]


def test_games_from_the_sites_name_their_links_and_accounts():
    live = "https://www.chess.com/game/live/123"
    batch = read(
        game(Site=GAME, White="KnightOwl7")
        + game(Site="Chess.com", Link=live, White="Cleo", Black="Dev")
        + game(Site="https://lichess.org/study/abcd1234", White="Eve", Black="Finn")
    )
    assert batch.links == {Place(Unit.GAME, 1): GAME, Place(Unit.GAME, 2): live}
    assert batch.accounts == {
        "KnightOwl7": "lichess:knightowl7",
        "Ben": "lichess:ben",
        "Cleo": "chesscom:cleo",
        "Dev": "chesscom:dev",
    }


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("White;Black;Ergebnisse\nAnn;Ben;1-0", "“White”, “Black”, “Ergebnisse”, but no Result"),
        ("White,Rival,Result\nAnn,Ben,1-0", "“White”, “Rival”, “Result”, but no Black column"),
        ("Name,Rtg,Result,Rival,Rtg\nAnn,1650,1-0,Ben,1420", "but no Opponent column"),
        ("Name,Rtg,Name,Rtg\nAnn,1650,Ben,1420", "but no Result column"),
        ("Rk.,Name,Pts.\n1,Ann,4", "looks like standings"),
        ("Name,Price\nTea,2", "“Name”, “Price”, but no Rating column"),
        ("Who,Rating\nAnn,1650", "but no Name column"),
        ("1. e4 e5 2. Nf3 1-0", "moves, but no players"),
        ("Ann - Ben 1-0\nCleo - Dev 0-1", "Use /club results"),
        ("Fruit\nApple\nPear", "no header row that I know, only “Fruit”"),
        ("Ann,win,Ben\nBen,draw,Cleo", "only games such as “Ann win Ben”"),
        ("012 Swiss\n001    1      Lee, Ann" + " " * 60 + "1.0    1     2 w 1", "report (TRF)"),
    ],
)
def test_a_refusal_says_what_it_found(text, said):
    with pytest.raises(KibitzError, match=re.escape(said)):
        read(text)


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("Name,ECF Rating\nAnn,1650", 1650),
        ("Name,USCF\nAnn,1650", 1650),
        ("Name,Grade,Rating\nAnn,5,800", 800),
        ("Name,Grade\nAnn,5", None),
        ("Name,Email\nAnn,ann@example.org", None),
        ("Name\nAnn", None),
        ("Name,USCF,FIDE\nAnn,12345678,1650", 1650),
        ("Name,Rating\nAnn,0 *", None),
    ],
)
def test_which_rating_a_roster_gives(text, rating):
    assert listed(read(text)) == [("Ann", rating)]


@pytest.mark.parametrize(
    ("header", "used", "rating"),
    [("FIDE,Club rating", "Club rating", 1700), ("DWZ,Elo", "DWZ", 1600)],
)
def test_of_several_ratings_the_clubs_own_is_offered_first(header, used, rating):
    batch = read(f"Name,{header}\nAnn,1600,1700")
    assert listed(batch) == [("Ann", rating)]
    assert batch.roster[0].ratings[0] == (used, rating, None)


def test_a_rosters_headings_and_footnotes_are_not_players():
    batch = read("Name,Rating\nJuniors\nAnn,900\nBen\nUpdated 1 Sept 2026\n```")
    assert listed(batch) == [("Ann", 900), ("Ben", None)] and len(batch.skipped) == 3


def test_rounds_go_by_their_numbers():
    assert games(read("No,Name,R2,R1\n1,Ann,D2,W2\n2,Ben,D1,L1")) == [WIN, DRAW]


def test_standings_with_ratings_are_a_roster_unless_they_hold_games():
    batch = read("Rk.,Name,Rtg,Pts.\n1,Ann,c.1650,4\n,Total: 60 members,,")
    assert [(row.name.text, row.rating) for row in batch.roster] == [("Ann", 1650)]
    assert "no games" in batch.notes[0]
    [problem] = read("Rk.,Name,Rtg,Tur I,Pts.\n1,Ann,1650,2w1,1").unread
    assert "“2w1” looks like a game" in problem


def test_notes_are_obeyed_or_listed():
    rows = ["2026-09-15,Ann,Ben,drawn - 1/2 each", "ditto,Cleo,Dev,postponed from May"]
    batch = read("\n".join(["Date,Winner,Loser,Notes", *rows]))
    assert [entry.score for entry in batch.entries] == [0.5, 1] and not batch.unread
    assert batch.entries[1].day == batch.entries[0].day
    assert batch.ignored == ["Row 3: “postponed from May”"]
    assert "disagree" in read("White,Black,Result,Notes\nAnn,Ben,1-0,Draw").unread[0]


def test_rating_suffixes():
    batch = read("Name,Rating\nAnn,1650K\nBen,1420A\nCleo,1100P12\nDev,1100/9\nEve,ug")
    given = [(each.rating, each.games) for each in batch.roster]
    assert given == [(1650, None), (1420, None), (1100, 12), (1100, 9), (None, None)]
    assert sum(each.rating is not None for each in batch.roster) == 4


def test_a_blank_start_rating_takes_the_current_one():
    batch = read("Name,Start rating,Current rating\nAnn,1500,1700\nBen,,1600")
    assert [(each.rating, each.is_start) for each in batch.roster] == [
        (1500, True),
        (1600, False),
    ]
    assert batch.notes == ["“Current rating” is used for 1 player without a starting rating."]
    assert listed(read("Name,Start rating,Rating now\nBen,,1600")) == [("Ben", None)]


def test_everything_a_roster_can_say():
    batch = read(
        "Name,Rating,Games played,Established,Pool,Tags,Discord,Lichess,Chess.com\n"
        "Ann,1650,150,yes,Blitz,junior; u12,@Ann.Lee,https://lichess.org/@/AnnL,@Ann_C\n"
        f'Ann,1500,,yes,,"a,b",<@{ID}>,no account,chess.com/member/AnnC\n'
    )
    handles = ("discord:ann.lee", "lichess:annl", "chesscom:ann_c")
    assert batch.roster == [
        RosterRow(Name("Ann"), 1650, 150, "blitz", handles=handles, tags=("junior", "u12")),
        RosterRow(Name("Ann", ID), 1500, 30, handles=("chesscom:annc",), tags=("a", "b")),
    ]
    assert batch.ignored == ["Row 3: “no account” is not an account"]
    batch = read("Name,Rating,Provisional\nAnn,1650,no\nBen,900,yes")
    assert [each.games for each in batch.roster] == [30, None]


def test_a_player_is_listed_once_for_each_pool():
    batch = read("Name,Rating,Pool\nAnn,1650,\nAnn,1500,blitz\nann,1400,Blitz")
    assert batch.unread == ["Row 4: ann is listed twice, with different ratings."]


def test_a_roster_and_results_on_one_sheet():
    batch = read("Name,Rating\nAnn,1650\n\nWhite,Black,Result\nAnn,Ben,1-0")
    assert listed(batch) == [("Ann", 1650)] and games(batch) == [WIN]


ODD_NAMES = ["Bye", "Exempt!", "Total", "1–0", "?", "-", "Bob\uffff", "_xFFFF_", "_x005F\ufffe"]


def test_every_name_in_an_export_is_literal():
    names = list(map(xml_safe, ODD_NAMES))
    results = [("2026-09-15", "Ann", name, "1–0", "main", "counted", "yes") for name in names]
    pools = ("Name", "Discord ID", "Pool", "Start rating", "Earlier games", "Games included")
    batch = read(
        workbook(
            Results=[EXPORT, *results],
            Roster=[
                ("Name", "Discord ID", "Start rating", "Rating now"),
                *((name, None, None, 1480) for name in names),
            ],
            Pools=[pools, ("Total", f"<@{ID}>", "blitz", 1700, 40, 3)],
        )
    )
    assert games(batch) == [("Ann", name, 1) for name in ODD_NAMES]
    assert listed(batch)[:-1] == [(name, None) for name in ODD_NAMES]
    assert batch.roster[-1] == RosterRow(Name("Total", ID), 1700, 40, "blitz", True, 3)
    assert batch.is_export and not (batch.skipped or batch.ignored or batch.notes)
    assert not read("White,Black,Result\nAnn,Ben,1-0").is_export


def test_an_export_with_a_character_that_xml_forbids_opens():
    sound = workbook(
        Results=[EXPORT, ("2026-09-15", "Ann", "Bob~", "1–0", "main", "counted", "no")]
    )
    with (
        zipfile.ZipFile(io.BytesIO(sound)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"~", "\uffff".encode()))
    assert games(read(file.getvalue())) == [("Ann", "Bob\uffff", 1)]
