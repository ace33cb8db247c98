"""Taking in a member's earlier games for /openings."""

import time
from datetime import timedelta

import pytest

from bot.following import histories, lichess
from bot.privacy.erasure import erase
from bot.privacy.retention import drop_expired
from bot.storage.tables import history, history_feeds, now, played
from bot.training.online_ratings import online_ratings
from tests.club.office import ANN, BEN
from tests.samples import FOOL, pgn
from tests.standins.sites import internal_error, not_found
from tests.training.school import archive, export


async def later(school):
    await school.write(history_feeds.update(), wanted_at=now() - timedelta(hours=1))
    return await school.fetch_history()


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch):
    monkeypatch.setattr(lichess, "GAMES_A_POLL", 3)


async def test_pages_go_back_to_the_limit_and_then_only_newer_games_are_asked_for(
    any_school, sites, monkeypatch
):
    monkeypatch.setattr(histories, "MOST_PLAYED", 5)
    await any_school.services.accounts.link(ANN.id, "lichess", "ann")
    links = [sites.play(export(FOOL, ago=100 * age)) for age in range(1, 20)]
    sites.play(export(ago=150, variant="atomic"))
    daily = export(ago=250, status="started")
    sites.play(daily)
    assert [game.url for game in await any_school.fetch_history()] == links[:5]
    assert len(sites.requests) == 3 and sites.most_at_once == 1
    assert sites.requests[0].query["evals"] == "false" and not any_school.services.engines.pids
    await any_school.fetch_history()
    assert len(sites.requests) == 3  # it has just been read

    ended = sites.play(daily | {"status": "mate", "lastMoveAt": round(1000 * time.time())})
    assert [game.url for game in await later(any_school)] == [ended, *links[:4]]
    await later(any_school)
    assert int(sites.requests[-1].query["since"]) > daily["createdAt"]


async def test_games_begun_together_across_a_page_all_come(school, sites):
    await school.services.accounts.link(ANN.id, "lichess", "ann")
    for began in (5, 4, 3, 3, 2, 1):
        sites.play(export(FOOL, createdAt=1773480000000 + began))
    assert len(await school.fetch_history()) == 6


async def test_a_chesscom_month_that_fails_holds_up_no_other_and_is_asked_for_again(school, sites):
    await school.services.accounts.link(ANN.id, "chesscom", "ann")
    for number in (1, 2, 3):
        archive(sites, number, time.time() - 86400 * 70 * (3 - number))
    middle = sites.replies["/pub/player/ann/games/archives"]["archives"][1].removeprefix(sites.url)
    month, sites.replies[middle] = sites.replies[middle], internal_error
    assert len(await school.fetch_history()) == 2
    assert "1 month" in (await school.services.following.histories.want(ANN.id)).problems[0]
    sites.replies[middle] = month
    assert len(await later(school)) == 3
    assert not (await school.services.following.histories.want(ANN.id)).problems


async def test_a_refusal_is_told_and_not_asked_again_at_once(school, sites):
    await school.services.accounts.link(ANN.id, "lichess", "ann")
    sites.replies["/api/games/user/ann"] = not_found
    for _ in range(2):
        assert await school.fetch_history() == []
    fetching = await school.services.following.histories.want(ANN.id)
    assert (len(sites.requests), fetching.sites) == (1, []) and "/link" in fetching.problems[0]


async def test_a_game_counts_once_also_after_its_opponent_is_erased(any_school, sites):
    school, services = any_school, any_school.services
    await services.accounts.link(BEN.id, "lichess", "benny")
    await services.accounts.prove(BEN.id, "lichess", "benny")
    sites.play(export(white="Benny"))
    await school.follow()
    await school.poll()
    await school.study()
    sites.play(export())  # the same moves, in a game with no review
    assert [bool(game.review_id) for game in await school.fetch_history()] == [False, True]
    between = await services.openings.clubmates.games_between(ANN.id, BEN.id, ["Ben"])
    assert [game.opponent for game in between] == ["Benny"]
    await erase(services, BEN.id)
    games = await later(school)
    assert [(g.opponent, bool(g.url)) for g in games] == [("Rival", True), ("Former member", False)]
    assert "Benny" not in await school.column(history.c.opponent)

    await services.accounts.link(ANN.id, "lichess", None)
    await services.following.histories.links_changed(ANN.id)
    assert not await school.column(history.c.url) and await school.column(played.c.id)


@pytest.mark.parametrize(("places", "kept"), [(0, []), (1, [BEN.id])])
async def test_the_hosts_limit_bounds_whose_games_are_kept(open_school, sites, places, kept):
    sites.play(export(white="Ben"))
    async with open_school(members=places) as school:
        for member in (ANN, BEN):
            await school.services.accounts.link(member.id, "lichess", member.name)
            await school.fetch_history(member)
        assert await school.column(history.c.user_id) == kept
    async with open_school(members=0) as school:
        await drop_expired(school.services)
        assert not await school.column(history.c.user_id)


async def test_an_online_rating_is_of_one_of_the_sites_own_speeds(school, sites):
    """5+5 is blitz on Chess.com and 30+0 rapid, though neither is on Lichess."""
    for site in ("lichess", "chesscom"):
        await school.services.accounts.link(ANN.id, site, "ann")
    sites.play(export())  # one point is no graph
    for number, (control, rating) in enumerate([("600", 900), ("300+5", 500), ("1800", 910)], 1):
        tags = {"White": "Rival", "Black": "Ann", "BlackElo": rating, "TimeControl": control}
        archive(sites, number, time.time() - 99 + number)
        [month] = (reply for reply in sites.replies.values() if "games" in reply)
        month["games"][-1]["pgn"] = pgn(FOOL, Site="Chess.com", **tags)
    [(site, speed, points)] = online_ratings(await school.fetch_history())
    assert (site, speed, [rating for _, rating in points]) == ("chesscom", "rapid", [900, 910])
