import os
import runpy
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import pytest
from hypothesis import Phase, settings

from bot.config import ChesscomSettings, EngineSettings, LichessSettings, Settings
from bot.engine.pool import EnginePool
from bot.services import open_services
from bot.sites.chesscom import Chesscom
from bot.sites.fair_play import Asker
from bot.sites.finder import GameFinder
from bot.sites.lichess import Lichess
from bot.storage.database import Database
from tests.club.office import Office
from tests.databases import ready_postgres, ready_sqlite
from tests.standins.postgres import postgres_server
from tests.standins.sites import Sites
from tests.training.school import School

# Neither this process nor its children may leave loopback, or touch the developer's own data.
_GUARD = Path(__file__).parent / "standins" / "guard"
runpy.run_path(str(_GUARD / "sitecustomize.py"))
for _name in list(os.environ):
    if _name.lower().endswith("_proxy") or _name.startswith(("KIBITZ_", "DISCORD_")):
        del os.environ[_name]
_HOME = tempfile.TemporaryDirectory()
(Path(_HOME.name) / "empty.toml").touch()
os.environ |= {
    "PYTHONPATH": str(_GUARD),
    "KIBITZ_CONFIG": f"{_HOME.name}/empty.toml",
    "XDG_DATA_HOME": _HOME.name,
}

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, phases=[Phase.generate]
)
settings.load_profile("seeded")


_SLOW_FIRST = (
    "growth",
    "test_workers",
    "test_improving",
    "test_resilience",
    "test_random",
    "replay",
)


def pytest_collection_modifyitems(items):
    """So that no process is left with a long test at the end."""
    items.sort(key=lambda item: not any(name in item.path.name for name in _SLOW_FIRST))


@pytest.fixture(scope="session")
def new_postgres():
    with postgres_server() as new_database:
        yield new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    return request.param


@pytest.fixture
def database_url(request, database_kind, tmp_path):
    """With no tables."""
    if database_kind == "sqlite":
        return f"sqlite:///{tmp_path}/kibitz.db"
    return request.getfixturevalue("new_postgres")()


@pytest.fixture
def _server_if_needed(request, database_kind):
    return None if database_kind == "sqlite" else request.getfixturevalue("new_postgres")


@pytest.fixture
async def migrated_url(_server_if_needed, tmp_path):
    if _server_if_needed:
        return await ready_postgres(_server_if_needed)
    return await ready_sqlite(tmp_path / "kibitz.db")


@pytest.fixture
async def database(migrated_url):
    opened = Database(migrated_url)
    yield opened
    await opened.close()


@pytest.fixture
async def sites():
    async with Sites() as running:
        yield running


@pytest.fixture
async def pool():
    engines = EnginePool(EngineSettings(processes=2))
    yield engines
    await engines.close()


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


@pytest.fixture
async def open_school(tmp_path, sites):
    own = await ready_sqlite(tmp_path / "school.db")

    @asynccontextmanager
    async def opened(url=own, engine="", **following):
        settings = Settings(
            database={"url": url},
            engine={"processes": 1, "path": engine},
            lichess={"base_url": sites.url},
            chesscom={"base_url": sites.url},
            following={"request_seconds": 0.0001} | following,
        )
        async with open_services(settings) as services:
            yield School(services, sites)

    return opened


@pytest.fixture
async def school(open_school):
    async with open_school() as opened:
        yield opened


@pytest.fixture
async def any_school(open_school, migrated_url):
    """On each kind of database."""
    async with open_school(migrated_url) as opened:
        yield opened


@pytest.fixture
async def finder(sites):
    async with aiohttp.ClientSession() as session:
        yield GameFinder(
            Lichess(LichessSettings(base_url=sites.url, timeout_seconds=1), session),
            Chesscom(ChesscomSettings(base_url=sites.url), session),
        )


@pytest.fixture
def find(finder):
    return lambda text, answers=None, **accounts: finder.find(text, answers or {}, Asker(accounts))
