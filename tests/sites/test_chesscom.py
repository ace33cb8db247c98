import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from bot.errors import KibitzError, NotFoundError, SiteError
from bot.sites import chesscom
from bot.sites.finder import NameNeeded
from tests.samples import LEGAL, SCHOLAR, SHARED, needs_shared_data, pgn
from tests.standins.sites import answering, internal_error, not_found

MONTHS = [f"{year}/{month:02}" for year in range(2019, 2027) for month in range(1, 13)]
MARCH = "/pub/player/cleo/games/2026/03"


def long_career(sites):
    """Eight years. Of late, live ids run in two series. Daily games end long after they start."""
    chooser, links, played = random.Random(1), [], pgn(SCHOLAR, Site="Chess.com")
    for number, month in enumerate(MONTHS):
        for _ in range(4):
            odd = int((number + 3 + chooser.random()) * 1.8e9) | 1
            live = odd + 9 * 10**9 + 1 if number > 77 and chooser.random() < 0.5 else odd
            links.append(sites.chesscom_game(live, "cleo", played, month))
        if chooser.random() < 0.3:
            daily = int((40 + number - chooser.uniform(0, 18)) * 7e6)
            links.append(sites.chesscom_game(daily, "cleo", played, month, "daily"))
    return links


async def test_every_game_of_a_long_career_is_found(sites, find):
    requests = []
    for link in long_career(sites):
        sites.requests.clear()
        assert (await find(link, chesscom="cleo")).game.url == link
        requests += [len(sites.requests)] if "/live/" in link else []
    # The list of months, the two latest, and a halving of the rest.
    assert sorted(requests)[len(requests) // 2] <= 10 and requests[-1] == 2


async def test_a_miss_reads_each_month_once_and_then_only_asks_what_changed(sites, find):
    long_career(sites)
    for unchanged in (0, len(MONTHS) + 1):
        sites.requests.clear()
        with pytest.raises(NotFoundError, match="not among the finished games of cleo"):
            await find("chess.com/game/live/5000000001?username=Cleo")
        assert (len(sites.requests), sites.unchanged) == (len(MONTHS) + 1, unchanged)
    link = sites.chesscom_game(5000000001, "cleo", pgn(LEGAL), MONTHS[-1])
    assert len((await find(link, chesscom="cleo")).game.moves) == 13


async def test_a_search_that_runs_out_of_time_says_so(sites, find, monkeypatch):
    monkeypatch.setattr(chesscom, "_SEARCH_SECONDS", 0)
    with pytest.raises(SiteError, match="than I can look through"):
        await find(sites.chesscom_game(1, "cleo", pgn(SCHOLAR)), chesscom="cleo")


async def test_the_kind_is_kept_apart(sites, find):
    sites.chesscom_game(285275822, "cleo", pgn(LEGAL), "2020/10", "daily")
    assert len((await find("chess.com/game/285275822", chesscom="cleo")).game.moves) == 13
    with pytest.raises(NameNeeded, match="not among"):
        await find("chess.com/game/live/285275822", chesscom="cleo")


@pytest.mark.parametrize("failure", [internal_error, not_found])
async def test_a_listed_month_that_fails_is_not_empty(sites, find, failure):
    older = sites.chesscom_game(163000000001, "cleo", pgn(LEGAL), "2026/02")
    newer = sites.chesscom_game(165000000001, "cleo", pgn(SCHOLAR))
    sites.replies[MARCH] = failure
    for text in ("last", newer):
        with pytest.raises(SiteError, match="having trouble"):
            await find(text, chesscom="cleo")
    assert (await find(older, chesscom="cleo")).game.url == older


@pytest.mark.parametrize(
    "text",
    [
        "Check out this #chess game: Cleo vs dev77 - https://www.chess.com/live/game/165000000001",
        "Check out this #chess game: gone vs cleo -\nhttps://www.chess.com/game/live/165000000001",
        "https://www.chess.com/game/165000000001?move=3&username=Cleo.",
        "__https://www.chess.com/game/165000000001?username=cleo__",
    ],
)
async def test_a_name_comes_with_the_link(sites, find, text):
    link = sites.chesscom_game(165000000001, "cleo", pgn(SCHOLAR))
    assert (await find(text)).game.url == link


async def test_words_that_are_nobodys_names_lead_to_the_linked_one_or_a_question(sites, find):
    text = "me vs dad - " + sites.chesscom_game(165000000001, "cleo", pgn(SCHOLAR))
    assert (await find(text, chesscom="cleo")).game.moves
    with pytest.raises(NameNeeded):
        await find(text)


async def test_a_301_is_followed_within_the_host_only(sites, find):
    link = sites.chesscom_game(165000000001, "cleo", pgn(SCHOLAR))
    sites.replies["/pub/moved"] = sites.replies[MARCH]
    for target in ("/pub/moved", f"{sites.url}/pub/moved"):
        sites.replies[MARCH] = answering(301, Location=target)
        assert (await find(link, chesscom="cleo")).game.url == link
    elsewhere = sites.url.replace("127.0.0.1", "localhost") + "/pub/moved"
    for target in (elsewhere, MARCH, "http://["):
        sites.replies[MARCH] = answering(301, Location=target)
        with pytest.raises(SiteError, match="error 301"):
            await find(link, chesscom="cleo")


@pytest.mark.parametrize("kind", ["coach/", "daily/", ""])
async def test_a_game_against_the_coach_is_found_and_gets_no_link(sites, find, kind):
    sites.chesscom_coach_game(200000001, "cleo", SCHOLAR, 1773500000)
    game = (await find(f"chess.com/game/{kind}200000001", chesscom="cleo")).game
    assert (game.is_against_a_bot, game.url, game.white.account) == (True, None, "chesscom:cleo")
    pasted = (await find(sites.replies[MARCH]["games"][0]["pgn"])).game
    assert (pasted.is_against_a_bot, pasted.url) == (True, None)


async def test_a_daily_game_with_the_number_of_a_coachs_is_kept_apart(sites, find):
    link = sites.chesscom_game(7, "cleo", pgn(LEGAL), kind="daily")
    sites.chesscom_coach_game(7, "cleo", SCHOLAR, 1773500000)
    for text, plies in ((link, 13), ("chess.com/game/coach/7", 7)):
        assert len((await find(text, chesscom="cleo")).game.moves) == plies


async def test_a_game_against_a_bot_is_looked_for_in_the_latest_months(sites, find):
    long_career(sites)
    link = sites.chesscom_game(5, "cleo", pgn(LEGAL, Event="Play vs Bot"), MONTHS[-1], "computer")
    assert (await find(link, chesscom="cleo")).game.is_against_a_bot
    sites.requests.clear()
    for linked in ({"chesscom": "cleo"}, {}):
        with pytest.raises(KibitzError, match=r"does not publish.*PGN"):
            await find("https://www.chess.com/game/computer/123456789?move=0", **linked)
    assert len(sites.requests) == 3


@pytest.mark.parametrize("failure", [internal_error, not_found, answering(503)])
async def test_recent_months_are_read_when_their_list_fails(sites, find, failure):
    month = f"{datetime.now(UTC) - timedelta(days=70):%Y/%m}"
    link = sites.chesscom_game(1, "cleo", pgn(SCHOLAR), month)
    sites.replies["/pub/player/cleo/games/archives"] = failure
    for text in (link, "last"):
        assert (await find(text, chesscom="cleo")).game.url == link
    with pytest.raises(SiteError, match="having trouble"):  # it may be in an older month
        await find("chess.com/game/live/2", chesscom="cleo")


@needs_shared_data
async def test_real_archived_games_are_found(sites, find):
    files = (SHARED / "replies").glob("chesscom_*.json")
    games = [game for file in files for game in json.loads(file.read_text())["games"]]
    for game in games:
        month = f"{datetime.fromtimestamp(game['end_time'], UTC):%Y/%m}"
        sites.chesscom_game(0, "cleo", None, month)
        sites.replies[f"/pub/player/cleo/games/{month}"]["games"][-1] = game
    for game in games:
        if game["rules"] in ("chess", "chess960"):
            assert (await find(game["url"], chesscom="cleo")).game.url == game["url"]
        else:
            with pytest.raises(KibitzError, match=r"is not reviewed|more men than"):
                await find(game["url"], chesscom="cleo")
    assert len(games) > 20
