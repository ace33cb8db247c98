import pytest

from bot.storage.database import Database
from bot.storage.migrate import migrate
from tests.tournaments.hall import Hall


@pytest.fixture
async def both(database):
    """On each kind of database."""
    return Hall(database)


@pytest.fixture(scope="session")
async def one_database(tmp_path_factory):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('hall')}/hall.db")
    await migrate(database)
    yield database
    await database.close()


@pytest.fixture
def hall(one_database):
    """A server of its own, on SQLite."""
    return Hall(one_database)
