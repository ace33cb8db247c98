"""Particulars, and the reports that rating offices take."""

import io
import zipfile
from datetime import date

import dbfread
import pytest

from bot.club.players.particulars import Particulars, read_fact
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.offices import editing
from bot.offices.fide import fide_lacks, for_members
from bot.offices.us_chess import us_chess_lacks, us_chess_report
from bot.privacy.stored import erase_guest
from bot.tournaments import byes, rules
from bot.tournaments.points import Mark
from bot.tournaments.printouts import as_trf
from tests.club.office import OLGA, lines
from tests.samples import ROOT
from tests.storage.test_storage import contents

REPORT = """012 Test Open
022 Leeds
032 ENG
042 2026/12/01
052 2026/12/02
092 Individual: Swiss-System (Standard)
102 Arbiter, Alex (400999)
112 Pablo Ruiz Soto
112 Second Deputy
122 90+30
172 ENG FIDON
182 Another Program 3.1
XXR 1
001    1 w    Wang Fang                         2000 CHN     8600001 1990/01/01  1.0    1     2 w 1
001    2 m FM van der Berg, Ed                  1900 NED     1000001 1960/00/00  0.0    3     1 b 0
001    3 wWGM Gil Paz, Ana María                1800 ESP     2200001 2015/05/31  1.0    2     4 w 1
001    4 m  g Ruiz Soto Pablo                        ESP           0 1970        0.0    4     3 b 0
ENG    2 m    van der Berg, Ed                  1955 YOR     123456A 1960/00/00
"""
ROSTER = """Name,FIDE ID,FIDE,USCF,USCF ID,Born,Fed,Sex,Title
Ann Lee,400001,1850,1900,01234567,1980,USA,F,wfm
"Müller, Jörg",,,1700,12345678,24/03/2015,,male,
Ed van der Berg,400003,1600,,,03/04/1999,ned,,
"""
REAL = sorted((ROOT.parent / "shared" / "data" / "tournaments" / "real").glob("*.trf"))


def who(text):
    return [line[:79] for line in text.splitlines() if line.startswith("001")]


def head(text):
    return {line.rstrip() for line in text.splitlines() if line.strip() and line[:3] != "001"}


async def with_a_roster(hall):
    await hall.record(await hall.choose(await hall.file(ROSTER), "Use USCF"))
    names = ("Ann Lee", "Jörg Müller", "Ed van der Berg")
    await hall.create([Guest(name) for name in names], rounds=2)


async def test_a_report_comes_back_as_it_was(both):
    await both.import_report(REPORT)
    exported = await both.export()
    assert who(exported) == who(REPORT) and head(exported) >= head(REPORT)
    elsewhere = both.another_club()
    await elsewhere.import_report(exported)
    assert await elsewhere.export() == exported
    assert Particulars(**(await both.player("Ed van der Berg")).particulars) == Particulars(
        "van der Berg, Ed", "1000001", 1900, "123456A", 1955, "NED", "FM", "m", "1960"
    )


@pytest.mark.parametrize("file", REAL, ids=lambda file: file.stem)
async def test_real_reports_come_back_as_they_were(hall, file):
    await hall.import_report(text := file.read_text())
    exported = await hall.export()
    assert who(exported) == who(text) and head(exported) >= head(text) - {"132"}


async def test_what_has_changed_since_the_import_is_written_as_it_is_now(hall):
    await hall.import_report(REPORT)
    await hall.act(rules.edit, rules.Wishes(name="Winter Open", rounds=2))
    await hall.do(
        editing.set_particulars, Guest("Wang Fang"), {"fide_id": "8600002", "sex": "none"}
    )
    await hall.do(editing.set_details, [await hall.event()], {"city": "York", "clock": "60+5"})
    exported = await hall.export()
    assert head(exported) >= {"012 Winter Open", "022 York", "142 2", "122 60+5", "222 3600+5"}
    assert head(exported).isdisjoint({"012 Test Open", "022 Leeds", "XXR 1", "052 2026/12/02"})
    assert who(exported)[0].split()[2:] == ["Wang", "Fang", "2000", "CHN", "8600002", "1990/01/01"]


async def test_members_get_no_personal_details(hall):
    await hall.import_report(REPORT)
    table = await hall.table()
    text = as_trf(type(table)(for_members(table.event), table.places, table.codes, 1)).decode()
    assert "FM van der Berg, Ed                  1900 NED" in text
    for secret in ("8600001", "1990", "2015", "123456A", "400999", " w    Wang", "wWGM"):
        assert secret not in text


async def test_erasure_takes_particulars_from_everywhere(both):
    await both.import_report(REPORT)
    await both.do(editing.set_particulars, Guest("Ruiz Soto Pablo"), {"born": "1971-02-03"})
    await both.do(editing.set_details, [await both.event()], {"city": "York"})
    for name in ("Ed van der Berg", "Ruiz Soto Pablo"):
        await erase_guest(both.ledger, both.server, OLGA.id, (await both.player(name)).id, False)
    stored = str([tuple(row) for rows in (await contents(both.database)).values() for row in rows])
    assert "8600001" in stored and "Second Deputy" in stored
    assert not [t for t in ("1000001", "123456A", "Berg", "1960", "Ruiz", "1971-02") if t in stored]


async def test_a_fide_id_finds_its_player_and_an_old_file_only_fills_gaps(hall):
    await hall.load("Name,FIDE ID,FIDE\nFang W,8600001,2100\n")
    preview = await hall.report(REPORT)
    assert "Wang Fang is Fang W, who has that FIDE id." in lines(preview, "Assumed")
    await hall.record(preview)
    own = Particulars(**(await hall.player("Fang W")).particulars)
    assert (own.fide_rating, own.born) == (2100, "1990-01-01")
    assert who(await hall.export()) == who(REPORT)


async def test_a_roster_gives_particulars_and_each_rating_goes_where_it_belongs(hall):
    await with_a_roster(hall)
    await hall.do(editing.set_details, [await hall.event()], {"federation": "usa"})
    exported = await hall.export()
    assert [line[9:] for line in who(exported)] == [
        "wWFM Ann Lee                           1850 USA      400001 1980/00/00",
        "m    Müller, Jörg                                           2015/03/24",
        "     Ed van der Berg                   1600 NED      400003 1999/04/03",
    ]
    national = [line.split() for line in exported.splitlines() if line.startswith(("USA", "172"))]
    assert national[:2] == [["172", "USA", "OTHER"], ["USA", "1", "Ann", "Lee", "1900", "01234567"]]
    elsewhere = hall.another_club()
    await elsewhere.import_report(exported)
    assert [entrant.rating for entrant in (await elsewhere.event()).entrants] == [1900, 1700, 1600]


async def test_no_surname_is_guessed_and_the_export_lists_what_is_missing(hall):
    await with_a_roster(hall)
    event = await hall.event()
    lacks = "\n".join(fide_lacks(event))
    assert "city, federation, chief arbiter, time control" in lacks and "not over" in lacks
    assert (
        "The FIDE id of Jörg Müller." in lacks and "surname of Ann Lee, Ed van der Berg." in lacks
    )
    proposed = [editing.proposed_name(each) for each in editing.without_surnames([event])]
    assert proposed == ["Lee, Ann", "van der Berg, Ed"]
    with pytest.raises(KibitzError, match="needs one comma"):
        await hall.do(editing.set_surnames, [event], "Lee Ann")
    await hall.do(editing.set_surnames, [event], "Ann, Lee\nvan der Berg, Ed")
    assert "Ann, Lee  " in await hall.export()
    assert "surname" not in "".join(fide_lacks(await hall.event()))


async def test_each_federations_line_comes_back_under_its_own_code(hall):
    dutch = "NED    2 m    van der Berg, Ed                  1977 NED     7654321 1960/00/00\n"
    await hall.import_report(report := REPORT + dutch + dutch.replace("   2 ", "   3 "))
    assert head(await hall.export()) >= head(report)
    assert (await hall.player("Ed van der Berg")).particulars["national_id"] == "123456A"
    assert "national_id" not in (await hall.player("Ana María Gil Paz")).particulars


async def test_another_programs_acceleration_is_kept_until_kibitz_pairs_a_round(hall):
    given = ["XXA    1  1.0  0.5", "XXA    2  1.0  0.5"]
    await hall.import_report(REPORT.replace("XXR 1", "\n".join(["XXR 3", *given])))
    assert head(await hall.export()) >= set(given)
    await hall.publish()
    assert "XXA" not in await hall.export()


async def test_figures_are_read_as_spreadsheets_write_them(hall):
    await hall.load('Name,FIDE ID,FIDE,Born\nAnn Lee,400001.0,"1,850",2012.0\n')
    wanted = {"fide_id": "400001", "fide_rating": 1850, "born": "2012"}
    assert (await hall.player("Ann Lee")).particulars == wanted


async def test_a_date_of_birth_that_reads_two_ways_keeps_only_its_year(hall):
    preview = await hall.file("Name,Rating,DOB,Sex\nAnn Lee,1500,03/04/2012,x\n")
    assert (
        "only their year" in lines(preview, "Assumed")[0]
        and "no sex" in lines(preview, "Ignored")[0]
    )
    await hall.record(preview)
    assert (await hall.player("Ann Lee")).particulars == {"born": "2012"}


@pytest.mark.parametrize(
    ("born", "is_a_child"),
    [("", False), ("2008", False), ("2009", True), ("2009-06-15", False), ("2009-06-16", True)],
)
def test_who_may_be_under_18(born, is_a_child):
    assert Particulars(born=born).may_be_a_child(date(2027, 6, 15)) is is_a_child


@pytest.mark.parametrize(
    ("key", "written"),
    [
        ("fide_id", "12a"),
        ("born", "2999"),
        ("title", "Sir"),
        ("fide_rating", "18500"),
        ("federation", "GB"),
    ],
)
def test_a_bad_fact_is_refused(key, written):
    with pytest.raises(KibitzError, match="Write it like"):
        read_fact(key, written)


async def test_us_chess_files_are_read_by_another_library(hall, tmp_path):
    await with_a_roster(hall)
    with pytest.raises(KibitzError, match="needs a round"):
        us_chess_report([await hall.event()])
    await hall.play_round("10")
    await hall.act(byes.book_bye, await hall.entrant("Müller"), 2, Mark.HALF_BYE)
    await hall.play_round("+-")
    assert "affiliate id" in next(us_chess_lacks([await hall.event()]))
    details = {"affiliate": "a1234567", "director_id": "00112233", "city": "São Paulo"}
    details |= {"state": "ny", "zip": "01011", "clock": "g/60; d5"}
    await hall.do(editing.set_details, [await hall.event()], details)
    event = await hall.event()
    assert next(us_chess_lacks([event])) == "The eight-digit US Chess id of Ed van der Berg."
    zipfile.ZipFile(io.BytesIO(us_chess_report([event]))).extractall(tmp_path)
    header, section, players = (dbfread.DBF(tmp_path / f"T{kind}EXPORT.DBF") for kind in "HSD")
    assert header.header.dbversion == 3
    assert [f.length for f in header.fields] == [
        5,
        10,
        12,
        35,
        2,
        8,
        8,
        8,
        21,
        2,
        10,
        21,
        1,
        8,
        8,
        255,
    ]
    assert [f.length for f in section.fields] == [12, 2, 30, 1, 40, 8, 8, 1, 2, 4, 8, 8, 1, 1, 3, 1]
    [top], [own] = header, section
    assert [
        top[f"H_{key}"] for key in ("FORMAT", "AFF_ID", "CITY", "ZIPCODE", "CTD_ID", "BEG_DATE")
    ] == [*("2C", "A1234567", "Sao Paulo", "01011", "00112233", event.rounds[0].day)]
    assert [own[f"S_{key}"] for key in ("R_SYSTEM", "TIMECTL", "TOT_RNDS", "LST_PAIR")] == [
        "D",
        "G/60;d5",
        "2",
        "3",
    ]
    assert [list(row.values())[2:] for row in players] == [
        ["1", "01234567", "ANN LEE", "", "1900", "W2W", "F0"],
        ["2", "12345678", "MULLER, JORG", "", "1700", "L1B", "H0"],
        ["3", "", "ED VAN DER BERG", "", "0", "B0", "X0"],
    ]
