import pytest

from tests.busy_club import BusyClub
from tests.tournaments.conftest import one_database  # noqa: F401


@pytest.fixture(scope="session")
async def busy(one_database):  # noqa: F811
    """Shared, so to be read and not changed."""
    return await BusyClub(one_database).fill()


@pytest.fixture
def empty(one_database):  # noqa: F811
    return BusyClub(one_database)
