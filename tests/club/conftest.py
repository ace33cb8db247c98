import pytest

from bot.storage.database import Database
from tests.club.office import Office
from tests.databases import ready_sqlite


@pytest.fixture
async def club(database):
    """On each kind of database."""
    return Office(database)


@pytest.fixture
async def quick(tmp_path):
    """On SQLite alone, for rules that no database has a say in."""
    database = Database(await ready_sqlite(tmp_path / "quick.db"))
    yield Office(database)
    await database.close()
