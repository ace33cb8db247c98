import asyncio
import json

import aiohttp
import pytest
from aiohttp import web

from bot.config import ChesscomSettings, LichessSettings
from bot.errors import KibitzError, SiteError
from bot.games.chesscom import Chesscom
from bot.games.finder import GameFinder, Picker
from bot.games.lichess import Lichess
from bot.games.lichess_export import read_export
from bot.games.links import ChesscomGame, LichessGame, LichessStudy, find_links
from tests.samples import LEGAL, SCHOLAR, SHARED, needs_shared_data, pgn


@pytest.fixture
async def find(sites):
    async with aiohttp.ClientSession() as session:
        finder = GameFinder(
            Lichess(LichessSettings(base_url=sites.url, timeout_seconds=1), session),
            Chesscom(ChesscomSettings(base_url=sites.url), session),
        )
        yield lambda text, answers=None, **accounts: finder.find(text, answers or {}, accounts)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("lichess.org/abcd1234wxyz", LichessGame("abcd1234")),
        ("<https://lichess.org/abcd1234/black#12>.", LichessGame("abcd1234")),
        ("https://lichess.org/study/abcd1234/wxyz5678", LichessStudy("abcd1234", "wxyz5678")),
        (
            "https://lichess.org/broadcast/a/b/abcd1234/wxyz5678",
            LichessStudy("abcd1234", "wxyz5678", True),
        ),
        ("https://www.chess.com/analysis/game/live/123?tab=review", ChesscomGame(123, "live")),
        ("https://lichess.org/training", None),
        ("https://lichess.org/@/someone", None),
        ("https://lichess.org.evil.example/abcd1234", None),
        ("https://evil.example/lichess.org/abcd1234", None),
    ],
)
def test_links(text, link):
    assert find_links(text) == ([link] if link else [])


async def test_requests_are_named_and_one_at_a_time(sites, find):
    sites.delay = 0.02
    await asyncio.gather(*(find(sites.lichess_game(SCHOLAR)) for _ in range(4)))
    assert sites.most_at_once == 1
    assert sites.requests[0].headers["User-Agent"].startswith("Kibitz/")


async def test_nothing_is_sent_after_a_429(sites, find):
    sites.replies["/game/export/abcd1234"] = lambda: web.Response(status=429)
    for link in ("lichess.org/abcd1234", sites.lichess_game(SCHOLAR)):
        with pytest.raises(SiteError, match="slow down"):
            await find(link)
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "x" * 1_100_000,
        "<html>",
        lambda: web.Response(status=302, headers={"Location": "/elsewhere"}),
    ],
    ids=["huge", "html", "redirect"],
)
async def test_unusable_replies_suggest_the_pgn(sites, find, reply):
    sites.replies["/game/export/abcd1234"] = reply
    with pytest.raises(SiteError, match="PGN"):
        await find("lichess.org/abcd1234")
    assert len(sites.requests) == 1


async def test_a_silent_site_lets_a_pgns_result_stand(sites, find):
    sites.delay = 5
    found = await find(pgn(LEGAL[:20], Site=sites.lichess_game(LEGAL[:20], status="started")))
    assert found.game.result == "1-0"


@pytest.mark.parametrize("status", ["started", "created", "somethingNew"])
async def test_only_finished_games(sites, find, status):
    with pytest.raises(KibitzError, match="still being played"):
        await find(sites.lichess_game("e4 e5", status=status))


async def test_studies_and_broadcasts(sites, find):
    sites.replies["/api/study/abcd1234.pgn"] = pgn(SCHOLAR) + pgn(LEGAL)
    sites.replies["/api/study/abcd1234/wxyz5678.pgn"] = pgn("e4 e5", "*")
    with pytest.raises(Picker):
        await find("lichess.org/study/abcd1234")
    assert len((await find("lichess.org/study/abcd1234", {"game": "2"})).game.moves) == 13
    with pytest.raises(KibitzError, match="still being played"):
        await find("lichess.org/broadcast/a/b/abcd1234/wxyz5678")


async def test_chesscom_by_the_name_in_the_link_or_the_linked_one(sites, find):
    link = sites.chesscom_game(165000000000, "cleo", pgn(SCHOLAR))
    for found in (
        await find(f"{link}?username=Cleo"),
        await find(link, chesscom="cleo"),
        await find("last", chesscom="cleo"),
    ):
        assert found.game.url == link


@needs_shared_data
def test_real_lichess_replies():
    refused = set()
    for file in (SHARED / "replies").glob("lichess_*.json"):
        try:
            assert (
                file.stem == "lichess_user" or read_export(json.loads(file.read_text())).game.moves
            )
        except KibitzError:
            refused.add(file.stem.removeprefix("lichess_"))
    assert refused == {"aborted", "ongoing", "variant_crazyhouse", "variant_threecheck"}
