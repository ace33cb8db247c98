"""What the released code itself stores opens with the same ratings."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.club import reporting
from bot.storage.backup import open_database, restore
from bot.storage.database import Database
from bot.storage.migrate import schema_version
from tests.club.office import Office
from tests.released import make_club


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder, root = tmp_path_factory.mktemp("released"), Path(__file__).parents[2]
    code = subprocess.check_output(["git", "archive", "73f0c84", "bot"], cwd=root)
    subprocess.run(["tar", "-x"], input=code, cwd=folder, check=True)
    path = os.pathsep.join((str(folder), os.environ["PYTHONPATH"]))
    env = os.environ | {"PYTHONPATH": path}
    subprocess.run([sys.executable, make_club.__file__], cwd=folder, env=env, check=True)
    return folder


def shown(released):
    return json.loads((released / "tables.json").read_text())


async def test_its_backup_restores_and_migrates(released, database_url):
    club = Office(database := Database(database_url))
    await restore(released / "backup.db", database)
    assert await schema_version(database) == "0001"
    await open_database(database)
    await club.ledger.audit(1)
    async with club.read() as book:
        assert await make_club.tables(book) == shown(released)
    for text in (make_club.SPRING, make_club.LATER):
        assert (await club.file(text)).summary.is_empty
    await reporting.confirm(club.ledger, 1, make_club.BEN, 4)
    assert (await club.season("Spring"))["Ann"][:2] == (1.5, 2)
    assert set(await club.season("current")) == {"Eve", "Dev"}
    await database.close()


async def test_its_workbook_imports(released, database):
    club = Office(database)
    await club.load((released / "club.xlsx").read_bytes())
    for pool, table in zip(("main", "blitz"), shown(released), strict=False):
        assert await club.ratings(pool) == {name: round(rating) for name, _, rating, _ in table}
    assert (await club.player("Bye")).user_id == make_club.BEN.id
