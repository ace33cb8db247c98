import pytest

from tests.ladders.climbers import Climbers
from tests.tournaments.conftest import one_database  # noqa: F401


@pytest.fixture
def club(one_database):  # noqa: F811
    return Climbers(one_database)
