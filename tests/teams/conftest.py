import pytest

from tests.teams.captain import ROSTER, Clubhouse
from tests.tournaments.conftest import one_database  # noqa: F401


@pytest.fixture
async def house(one_database):  # noqa: F811
    """A server of its own on SQLite, with three players."""
    club = Clubhouse(one_database)
    await club.load(ROSTER)
    return club
