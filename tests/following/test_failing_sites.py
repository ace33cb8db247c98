"""Following, while the sites fail in the ways that they are known to."""

import asyncio
import time
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.games.speeds import Speed
from bot.sites import http
from bot.storage.tables import backlog, feeds
from tests.club.office import ANN, BEN
from tests.standins.sites import BY_IDS, answering, internal_error, not_found
from tests.training.school import archive, export

DAY = 86_400
MONTHS = "/pub/player/ann/games/archives"


def month_of(ended):
    return f"/pub/player/ann/games/{datetime.fromtimestamp(ended, UTC):%Y/%m}"


async def problem(school, member=ANN):
    [account] = (await school.services.following.followers.status(member.id)).accounts
    return account.problem


@pytest.mark.parametrize("failure", [internal_error, not_found, answering(502)])
@pytest.mark.parametrize("from_the_start", [False, True])
async def test_a_failing_month_holds_up_no_other_and_comes_later(
    school, sites, failure, from_the_start
):
    november = datetime(2025, 11, 9, tzinfo=UTC).timestamp()
    first = archive(sites, 1, november)
    await school.follow(chesscom="ann")
    if not from_the_start:
        assert await school.poll() == {first}
    owed = {archive(sites, 2, november + DAY)} | ({first} if from_the_start else set())
    month, sites.replies[month_of(november)] = sites.replies[month_of(november)], failure
    for number in range(3, 7):
        later = archive(sites, number, november + 31 * DAY * (number - 2))
        assert await school.poll() == {later} and "November 2025" in await problem(school)
    await school.write(backlog.delete())
    sites.replies[month_of(november)] = month
    assert await school.poll() == owed and not await problem(school)
    await school.write(backlog.delete())
    sites.requests.clear()
    assert await school.poll() == set()
    assert month_of(november) not in [request.path for request in sites.requests]


async def test_the_latest_month_failing_leaves_the_older_ones(school, sites):
    older, _ = archive(sites, 1, time.time() - 40 * DAY), archive(sites, 2, time.time())
    sites.replies[month_of(time.time())] = internal_error
    await school.follow(chesscom="ann")
    assert await school.poll() == {older}


@pytest.mark.parametrize("failure", [internal_error, not_found])
async def test_months_are_read_directly_while_their_list_fails(school, sites, failure):
    def play(number, ended):
        sites.replies.pop(MONTHS, None)
        link = archive(sites, number, ended)
        sites.replies[MONTHS] = failure
        return link

    first = play(1, time.time() - 100 * DAY)
    await school.follow(chesscom="ann")
    assert await school.poll() == {first}
    second = play(2, time.time())
    assert await school.poll() == {second}


async def drained(school):
    """All that several polls bring, each once."""
    links = []
    for _ in range(8):
        links += await school.poll()
        await school.write(backlog.delete())
    assert len(links) == len(set(links))
    return set(links)


async def test_several_failing_months_hold_up_no_older_one(school, sites):
    times = [datetime(2026, month, 10, tzinfo=UTC).timestamp() for month in range(7, 13)]
    links, replies = [archive(sites, n, at) for n, at in enumerate(times, 1)], dict(sites.replies)
    sites.replies |= {month_of(at): answering(503) for at in times[2:]}
    await school.follow(chesscom="ann")
    assert await drained(school) == set(links[:2]) and "4 months" in await problem(school)
    sites.replies = replies
    assert await drained(school) == set(links[2:])


@pytest.mark.parametrize("is_the_latest", [False, True])
async def test_a_month_that_failed_at_first_gives_only_its_last_games(school, sites, is_the_latest):
    start = datetime(2025, 11, 2, tzinfo=UTC).timestamp()
    links = [archive(sites, number, start + 600 * number) for number in range(1, 101)]
    other = archive(sites, 999, start + (-20 if is_the_latest else 40) * DAY)
    month, sites.replies[month_of(start)] = sites.replies[month_of(start)], answering(503)
    await school.follow(chesscom="ann")
    assert await drained(school) == {other}
    sites.replies[month_of(start)] = month
    assert await drained(school) == set(links[-30 if is_the_latest else -29 :])
    new = archive(sites, 1000, start + (1 if is_the_latest else 41) * DAY)
    assert await drained(school) == {new}


async def test_a_time_control_that_is_chosen_while_a_month_fails_gets_its_games(school, sites):
    ended = datetime(2026, 12, 20, tzinfo=UTC).timestamp()
    bullet = archive(sites, 1, ended, time_control="60")
    archive(sites, 2, ended - 30 * DAY)
    await school.follow(chesscom="ann")
    await school.services.following.followers.choose_speeds(ANN.id, [Speed.RAPID])
    await drained(school)
    month, sites.replies[month_of(ended)] = sites.replies[month_of(ended)], answering(503)
    await school.services.following.followers.choose_speeds(ANN.id, [Speed.BULLET])
    assert await drained(school) == set()
    sites.replies[month_of(ended)] = month
    assert await drained(school) == {bullet}


@pytest.mark.parametrize("from_the_start", [False, True])
async def test_months_that_are_all_not_found_are_not_taken_as_empty(school, sites, from_the_start):
    links = {archive(sites, 1, time.time() - 60 * DAY)}
    await school.follow(chesscom="ann")
    links -= set() if from_the_start else await drained(school)
    links |= {archive(sites, 2, time.time() - 20 * DAY), archive(sites, 3, time.time() - DAY)}
    replies, sites.replies = sites.replies, {"/pub/player/ann": {"status": "basic"}}
    assert await drained(school) == set()
    sites.replies = replies
    assert await drained(school) == links


async def test_games_of_long_ago_come_once_their_list_does(school, sites):
    link, listing = archive(sites, 1, time.time() - 500 * DAY), sites.replies[MONTHS]
    sites.replies |= {month_of(time.time() - days * DAY): {"games": []} for days in range(400)}
    sites.replies[MONTHS] = internal_error
    await school.follow(chesscom="ann")
    assert await school.poll() == set()
    sites.requests.clear()
    assert await school.poll() == set() and len(sites.requests) <= 3
    sites.replies[MONTHS] = listing
    assert await drained(school) == {link}


async def test_an_outage_of_chesscom_loses_nothing(school, sites):
    archive(sites, 1, time.time() - 200 * DAY)
    await school.follow(chesscom="ann")
    await school.poll()
    links = {archive(sites, number, time.time() - number * 30 * DAY) for number in range(2, 7)}
    replies, sites.replies = sites.replies, {}
    sites.replies |= {month_of(time.time() - days * DAY): answering(503) for days in range(400)}
    sites.replies[MONTHS] = answering(503)
    for _ in range(3):
        assert await school.poll() == set()
    sites.replies = replies
    assert await school.poll() == links


@pytest.mark.parametrize("days_late", [2, 13])
async def test_a_game_that_is_published_days_late_arrives_once(school, sites, days_late):
    latest = datetime(2026, 3, 2, tzinfo=UTC).timestamp()
    archive(sites, 1, latest - DAY)
    await school.follow(chesscom="ann")
    await school.poll()
    newest = archive(sites, 3, latest)
    assert await school.poll() == {newest}
    late = archive(sites, 2, latest - days_late * DAY)  # in a month that was not even listed
    assert await school.poll() == {late}
    await school.write(backlog.delete())
    archive(sites, 4, latest - DAY, rules="bughouse")  # so that the month is read again
    assert await school.poll() == set()


@pytest.mark.parametrize("from_the_start", [False, True])
@pytest.mark.parametrize("began", [{}, {"createdAt": 1798000000000}], ids=["apart", "at once"])
async def test_every_one_of_hundreds_of_correspondence_games_arrives(
    school, sites, from_the_start, began
):
    sites.play(export(status="aborted"))
    await school.follow()
    if not from_the_start:
        await school.poll()
    games = [export(status="started", clock=None, **began) for _ in range(320)]
    for game in games:
        sites.play(game)
    assert await school.poll() == set()
    links = {sites.play(game | {"status": "mate"}) for game in games}
    assert await school.poll() == links


async def test_a_game_in_progress_is_asked_for_again_after_an_empty_reply(school, sites):
    sites.play(game := export(status="started"))
    sites.play(export())
    await school.follow()
    await school.poll()
    sites.replies[BY_IDS] = ""
    await school.poll()
    del sites.replies[BY_IDS]
    link = sites.play(game | {"status": "mate"})
    assert await school.poll() == {link}


async def test_a_game_that_lichess_has_deleted_is_let_go(school, sites):
    sites.play(export(status="started"))
    sites.play(export())
    await school.follow()
    sites.replies[BY_IDS] = ""
    for _ in range(15):
        sites.requests.clear()
        await school.poll()
    assert len(sites.requests) == 1


async def test_being_turned_away_stops_nobody(school, sites):
    sites.play(export(white="Ben"))
    for member in (ANN, BEN):
        await school.follow(member)
        sites.replies[f"/api/games/user/{member.name.lower()}"] = not_found
    assert await school.poll() == set() and "try again" in await problem(school)
    for name in ("ann", "ben"):
        del sites.replies[f"/api/games/user/{name}"]
    await school.poll()
    assert sorted(await school.column(backlog.c.user_id)) == [ANN.id, BEN.id]


@pytest.mark.parametrize(
    ("site", "path", "profile"),
    [
        ("lichess", "/api/user/ann", {"id": "ann", "disabled": True}),
        ("chesscom", "/pub/player/ann", {"status": "closed:abuse"}),
        ("chesscom", "/pub/player/ann", None),
    ],
)
async def test_an_account_is_gone_when_its_profile_is(school, sites, site, path, profile):
    await school.follow(**{site: "ann"})
    sites.replies[path] = answering(503)
    await school.poll()
    assert await school.column(feeds.c.due_at) != [None]
    sites.replies[path] = profile
    await school.poll()
    assert await school.column(feeds.c.due_at) == [None]
    assert "no such account" in await problem(school)


async def test_failing_accounts_cost_a_healthy_one_no_pause(open_school, sites):
    link = archive(sites, 1, time.time())
    async with open_school(request_seconds=0.3) as school:
        for member in (BEN, replace(BEN, id=BEN.id + 9, name="Cleo")):
            name = member.name.lower()
            for path in (MONTHS, *(month_of(time.time() - days * DAY) for days in range(400))):
                sites.replies[path.replace("ann", name)] = internal_error
            await school.follow(member, chesscom=name)
        await school.follow(ANN, chesscom="ann")
        assert await asyncio.wait_for(school.poll(), 40) == {link}
        assert len(sites.requests) == 13 + 13 + 2
        assert "try again" in await problem(school, BEN)


async def test_a_429_is_no_failure_of_the_account(school, sites, monkeypatch):
    monkeypatch.setattr(http, "_PAUSE_AFTER_429", 0.1)
    link, sites.limited = sites.play(export()), 1
    await school.follow()
    [poller, _] = school.services.following.background._pollers
    await poller.step()
    assert not await problem(school) and await school.column(feeds.c.idle) == [0]
    assert await school.column(feeds.c.asked_at) == [None] and await school.poll() == {link}
