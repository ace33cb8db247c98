import pytest

from bot.storage.database import Database
from bot.storage.migrate import migrate
from tests.club.office import Office


@pytest.fixture
async def club(database):
    """On each kind of database."""
    return Office(database)


@pytest.fixture
async def quick(tmp_path):
    """On SQLite alone, for rules that no database has a say in."""
    database = Database(f"sqlite:///{tmp_path}/quick.db")
    await migrate(database)
    yield Office(database)
    await database.close()
