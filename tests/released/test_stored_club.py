"""Each release's database, backup and workbook opens, whole, and shows what the release showed."""

import csv
import io
import re
import zipfile
from collections import Counter

import openpyxl
import pytest
import sqlalchemy as sa

from tests.e2e.driver import check_conduct, labels, text_of
from tests.released.expected import FILES
from tests.released.releases import RELEASES, Scene
from tests.standins.discord.world import Upload

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=str)
_NAMES = r"\b(?:Ann|Ben|Bob|Bye|Cleo|Davy|Dev|Devendra|Diaz|Eve|Idle|Olga|Rival|juniors)\b"
_TABLES = ("leaderboard", "tournament standings", "club roster")


def assert_shows_the_same(text, shown):
    """Each line's names and figures, and a table's order. More may be shown."""

    def facts(text):
        lines = (re.findall(rf"{_NAMES}|[−+=]?[\d½]+(?:\.\d+)?", x) for x in text.splitlines())
        return list(map(Counter, filter(None, lines)))

    for released in facts(shown["text"]):
        assert any(released <= line for line in facts(text)), f"{released} is not in\n{text}"
    if shown["command"] in _TABLES:
        assert re.findall(_NAMES, text) == re.findall(_NAMES, shown["text"])


def rows_in(url, only=None):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    schema = sa.MetaData()
    schema.reflect(engine, only=only)
    with engine.connect() as connection:
        found = {
            name: sorted(connection.execute(table.select()).mappings(), key=_by_key(table))
            for name, table in schema.tables.items()
        }
    engine.dispose()
    return found


def _by_key(table):
    return lambda row: [row[column.name] for column in table.primary_key]


def sheets_of(data):
    """Without a character that XML forbids, which the first release did not escape."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(file, "w") as mended:
        for name in given.namelist():
            mended.writestr(name, re.sub("\uffff|_xFFFF_".encode(), b"", given.read(name)))
    workbook = openpyxl.load_workbook(file)
    return {sheet.title: list(sheet.values) for sheet in workbook}


def assert_keeps_rows(found, released):
    """Columns may have been added on the right."""
    width = len(released[0])
    assert [tuple(row[:width]) for row in found] == list(map(tuple, released))


async def check_all_that_was_shown(d, release):
    for name in release.scenes:
        s = Scene(d, name)
        for shown in s.shown:
            answer = await d.run(getattr(s, shown["who"]), shown["command"], **shown["options"])
            assert_shows_the_same(text_of(answer), shown)


async def check_exports(d, release):
    def cells(data):
        return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))

    olga = Scene(d, "club").olga
    exported = d.file_of(await d.run(olga, "club export", format="csv"))
    assert_keeps_rows(cells(exported), cells(release.upload("club.csv").data))
    sheets = sheets_of(d.file_of(await d.run(olga, "club export")))
    for title, rows in sheets_of(release.upload("club.xlsx").data).items():
        if title == "Settings":
            assert set(rows) <= set(sheets[title])
        else:
            assert_keeps_rows(sheets[title], rows)
    if "finished_event" in release.scenes:
        olga = Scene(d, "finished_event").olga
        sheets = sheets_of(d.file_of(await d.run(olga, "tournament export", format="xlsx")))
        for title, rows in sheets_of(release.upload("event.xlsx").data).items():
            assert_keeps_rows(sheets[title], rows)
        report = d.file_of(await d.run(olga, "tournament export", format="trf"))
        assert set(release.upload("event.trf").data.splitlines()) <= set(report.splitlines())


async def check_that_the_club_goes_on(d, release):
    s = Scene(d, "club")
    for name in ("spring", "later"):
        again = await d.run(s.olga, "club import", file=Upload("a.csv", FILES[name].encode()))
        assert "Nothing new" in text_of(again) and "Record" not in labels(again)
    await d.press(s.ben, s.waiting, "Confirm")
    assert "**1½/2** Ann" in text_of(await d.run(s.olga, "leaderboard", season="Spring"))
    current = text_of(await d.run(s.olga, "leaderboard", season="current"))
    # The first release ended a season by a result's id, and the others by its date.
    playing = {"Eve", "Dev"} if release.name == "73f0c84" else set()
    assert set(re.findall(_NAMES, current)) == playing


async def check_that_the_workbook_imports(d, release):
    s = Scene(d, "club")
    d.new_server()
    preview = await d.run(s.olga, "club import", file=release.upload("club.xlsx"))
    await d.click(s.olga, preview, "Record")
    await d.posted(preview, "Recorded:")
    pools = [shown for shown in s.shown if "pool" in shown["options"]]
    assert len(pools) == 2
    for shown in pools:
        answer = await d.run(s.olga, shown["command"], **shown["options"])
        assert_shows_the_same(text_of(answer), shown)
    assert "Bye · 1488" in text_of(await d.run(s.ben, "rating"))


async def check_opens(release, folder, url):
    def ratings(url):
        rows = rows_in(url, ["standings"])["standings"]
        return {(row["player_id"], row["pool"]): (row["rating"], row["games"]) for row in rows}

    (original := folder / "original").mkdir()
    released = ratings(f"sqlite:///{release.unpack('kibitz.db', original)}")
    async with release.running(folder, url) as d:
        await check_all_that_was_shown(d, release)
        await check_exports(d, release)
        assert released.items() <= ratings(url).items()  # unrounded
        await check_that_the_club_goes_on(d, release)
        await check_that_the_workbook_imports(d, release)
        check_conduct(d)


async def test_its_database_opens_and_shows_the_same(release, tmp_path):
    await check_opens(release, tmp_path, f"sqlite:///{release.unpack('kibitz.db', tmp_path)}")


async def test_its_backup_restores_whole(release, database_kind, database_url, tmp_path):
    await release.restore(tmp_path, database_url)
    (source := tmp_path / "source").mkdir()
    assert rows_in(database_url) == rows_in(f"sqlite:///{release.unpack('kibitz.db', source)}")
    if database_kind != "sqlite":  # where it is now the database of the test above
        await check_opens(release, tmp_path, database_url)
