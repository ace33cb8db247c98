import asyncio
import json

import aiohttp
import pytest
from aiohttp import web

from bot.config import LichessSettings
from bot.errors import KibitzError, NotAGameError, NotFoundError, SiteError
from bot.games.examine import Picker
from bot.games.links import LichessGame, LichessStudy
from bot.sites import http
from bot.sites.lichess import Lichess
from bot.sites.lichess_export import read_export
from bot.sites.patience import patience
from tests.samples import LEGAL, SCHOLAR, SHARED, needs_shared_data, pgn
from tests.standins.sites import BY_IDS, answering, internal_error, lichess_export, not_found


async def test_requests_are_named_and_one_at_a_time(sites, find):
    sites.delay = 0.02
    await asyncio.gather(*(find(sites.lichess_game(SCHOLAR)) for _ in range(4)))
    assert sites.most_at_once == 1
    assert sites.requests[0].headers["User-Agent"].startswith("Kibitz/")


async def test_a_site_that_was_slow_is_remembered(sites):
    async with aiohttp.ClientSession() as session:
        lichess = Lichess(LichessSettings(base_url=sites.url), session)
        sites.lichess_game(SCHOLAR)
        assert not lichess.is_slow
        sites.delay = 1.2
        await lichess.profile_text("ann")
        assert lichess.is_slow


async def test_nothing_is_sent_after_a_429(sites, find):
    sites.replies["/game/export/abcd1234"] = lambda: web.Response(status=429)
    for link in ("lichess.org/abcd1234", sites.lichess_game(SCHOLAR)):
        with pytest.raises(SiteError, match="slow down"):
            await find(link)
    assert len(sites.requests) == 1


async def test_those_who_can_be_told_wait_out_a_429_in_order(sites, find, monkeypatch):
    monkeypatch.setattr(http, "_PAUSE_AFTER_429", 0.3)
    links, told = [sites.lichess_game(SCHOLAR) for _ in range(4)], []
    sites.limited = 2
    with patience(told.append):
        found = await asyncio.gather(*map(find, links))
    assert [each.game.url[-8:] for each in found] == [link[-8:] for link in links]
    assert {pause.site for pause in told} == {"Lichess"} and len(told) == 8
    assert len(sites.requests) == 6 and sites.times[2] - sites.times[0] >= 0.6


async def test_nobody_waits_for_a_very_long_pause_or_for_a_check_that_can_be_left_out(sites, find):
    sites.replies["/game/export/abcd1234"], told = answering(429, **{"Retry-After": "3000"}), []
    with patience(told.append):
        with pytest.raises(SiteError, match="Try again in 3000 seconds"):
            await find("lichess.org/abcd1234")
        sites.replies["/pub/player/ann/games"] = answering(429)
        assert (await find(pgn("e4 e5 Nf3"), chesscom="ann")).game.moves
    assert not told


async def test_a_token_goes_only_where_it_is_needed(sites):
    def signed():
        said = ["Authorization" in request.headers for request in sites.requests]
        sites.requests.clear()
        return said

    async with aiohttp.ClientSession() as session:
        lichess = Lichess(LichessSettings(base_url=sites.url, token="no-scopes"), session)
        game = sites.lichess_game(SCHOLAR)[-8:]
        sites.replies["/api/study/abcd1234.pgn"] = pgn(SCHOLAR)
        assert await lichess.is_open(await lichess.open_challenge("ann", "ben", "10+5", "Cup"))
        assert "Qxf7#" in await lichess.study(LichessStudy("abcd1234"))
        await lichess.profile_text("ann")
        assert signed() == [False] * 4
        await lichess.game(LichessGame(game))
        assert signed() == [True]

        def private():
            is_signed = "Authorization" in sites.requests[-1].headers
            return web.Response(text=pgn(LEGAL), status=200 if is_signed else 401)

        sites.replies["/api/study/abcd1234.pgn"] = private
        with pytest.raises(NotAGameError, match="study is private"):
            await lichess.study(LichessStudy("abcd1234"))
        sites.scopes.add("study:read")
        assert "Nd5#" in await lichess.study(LichessStudy("abcd1234"))


async def test_a_player_whose_games_are_withheld_is_not_called_unknown(sites, find):
    sites.lichess_game(SCHOLAR)
    sites.replies["/api/games/user/ann"] = not_found
    with pytest.raises(SiteError, match=r"will not list ann's games.*lichess\.token"):
        await find("last", lichess="ann")
    with pytest.raises(NotFoundError, match="no player called nobody"):
        await find("last", lichess="nobody")


@pytest.mark.parametrize("reply", ["x" * 1_100_000, "<html>", "", "[]"], ids=len)
async def test_unusable_replies_are_blamed_on_the_site(sites, find, reply):
    sites.replies["/game/export/abcd1234"] = reply
    with pytest.raises(SiteError, match=r"too large|cannot read"):
        await find("lichess.org/abcd1234")
    assert len(sites.requests) == 1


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


@pytest.mark.parametrize(
    "refusal",
    [
        answering(303, Location="/signup"),
        answering(301, Location="/elsewhere"),
        answering(401),
        answering(403),
        lambda: web.Response(status=404, text="<html>", content_type="text/html"),
    ],
)
async def test_a_refused_export_is_fetched_by_id(sites, find, refusal):
    sites.replies["/game/export/abcd1234"] = refusal
    sites.replies[BY_IDS] = json.dumps(lichess_export("abcd1234", SCHOLAR)) + "\n"
    assert len((await find("lichess.org/game/abcd1234")).game.moves) == 7
    assert [(request.method, request.path) for request in sites.requests[1:]] == [("POST", BY_IDS)]
    assert sites.requests[1].query["evals"] == "true"

    sites.replies[BY_IDS] = ""
    with pytest.raises(NotFoundError, match="no game at that link"):
        await find("lichess.org/game/abcd1234")
    sites.replies[BY_IDS] = refusal
    with pytest.raises(SiteError, match=r"host should set lichess\.token"):
        await find("lichess.org/game/abcd1234")


async def test_a_live_game_is_refused_behind_the_wall_too(sites, find):
    link = sites.lichess_game(LEGAL[:20], status="started", id="LiVe5678")
    sites.walled.add("LiVe5678")
    for text in (link, pgn(LEGAL[:20], Site=link)):
        with pytest.raises(KibitzError, match="still being played"):
            await find(text)


@pytest.mark.parametrize("status", [401, 403])
async def test_a_private_study_is_private_but_a_refused_broadcast_needs_a_token(
    sites, find, status
):
    sites.replies["/api/study/abcd1234/wxyz5678.pgn"] = answering(status)
    with pytest.raises(NotAGameError, match="study is private"):
        await find("lichess.org/study/abcd1234/wxyz5678")
    with pytest.raises(SiteError, match=r"lichess\.token"):
        await find("lichess.org/broadcast/a/b/abcd1234/wxyz5678")


async def test_an_analysis_link_keeps_its_variation(find):
    link = "https://lichess.org/analysis/pgn/1.e4+e5+2.Qh5+Nc6+(2...d6)+3.Bc4+Nf6??+4.Qxf7%23"
    for text in (
        link,
        f"({link})",
        f"[mine]({link}), 1 e4",
        f"{link}?color=black#3",
        f"{link}.",
        f"{link}吧",
        f"{link}#7吧",
    ):
        game = (await find(text)).game
        assert (len(game.moves), game.result) == (7, "1-0"), text


async def test_words_that_look_like_a_tag_hide_no_link(sites, find):
    link = sites.lichess_game(SCHOLAR)
    for words in ('[Round "3"]', '[my "best" game]', "[White’s “win”]"):
        for after in ("", "e4 all the way", "I played 1. e4 e5 and won", ":("):
            assert len((await find(f"{words} {link} {after}")).game.moves) == 7


async def test_one_sites_failure_leaves_the_others_latest_game(sites, find):
    sites.lichess_game(SCHOLAR, white="ann")
    sites.chesscom_game(165000000001, "cleo", pgn(LEGAL))
    both = {"lichess": "ann", "chesscom": "cleo"}
    found = await find("last", **both)
    assert (len(found.game.moves), found.remarks) == (13, ())

    path = "/pub/player/cleo/games/2026/03"
    sites.replies[path], month = internal_error, sites.replies[path]
    found = await find("last", **both)
    assert len(found.game.moves) == 7 and "Chess.com is having trouble" in found.remarks[0]

    sites.replies["/api/games/user/ann"] = answering(503)
    with pytest.raises(SiteError, match=r"Chess\.com is having trouble.*Lichess is having trouble"):
        await find("last", **both)

    sites.replies[path] = month
    found = await find("last", **both)
    assert len(found.game.moves) == 13 and "Lichess is having trouble" in found.remarks[0]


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
