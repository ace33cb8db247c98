import pytest

from tests.e2e.driver import MANAGE_SERVER, check_conduct, running_bot


@pytest.fixture(scope="session")
async def shared_bot(tmp_path_factory):
    async with running_bot(tmp_path_factory.mktemp("bot")) as driver:
        yield driver


@pytest.fixture
async def d(shared_bot):
    """One bot process serves many tests, each in a server of its own."""
    shared_bot.move_on()
    shared_bot.violations.clear()
    shared_bot.faults.clear()
    shared_bot.log.clear()
    shared_bot.sites.delay = 0
    yield shared_bot
    check_conduct(shared_bot)


@pytest.fixture
async def ann(d):
    return await d.join("Ann")


@pytest.fixture
async def ben(d):
    return await d.join("Ben")


@pytest.fixture
async def olga(d):
    return await d.join("Olga", MANAGE_SERVER)
