from contextlib import asynccontextmanager

import pytest

from bot.config import Settings
from bot.services import open_services
from tests.databases import ready_sqlite
from tests.improving.school import School


@pytest.fixture
async def open_school(tmp_path, sites):
    own = await ready_sqlite(tmp_path / "school.db")

    @asynccontextmanager
    async def opened(url=own, engine="", **following):
        settings = Settings(
            database={"url": url},
            engine={"processes": 1, "path": engine},
            review={"effort": "quick"},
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
