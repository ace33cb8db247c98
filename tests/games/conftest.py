import aiohttp
import pytest

from bot.config import ChesscomSettings, LichessSettings
from bot.games.chesscom import Chesscom
from bot.games.fair_play import Asker
from bot.games.finder import GameFinder
from bot.games.lichess import Lichess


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
