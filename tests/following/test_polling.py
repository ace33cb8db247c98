import asyncio
import json
import time
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from bot.community.participants import ids_in
from bot.errors import KibitzError
from bot.games.links import LichessGame
from bot.games.speeds import Speed, speed_of_control
from bot.storage.tables import backlog, feeds, now
from tests.club.office import ANN, BEN
from tests.samples import SHARED, needs_shared_data
from tests.standins.sites import answering, internal_error
from tests.training.school import archive, export

BULLET = {"clock": {"initial": 60, "increment": 0}, "perf": "bullet"}
HOUR = 3600


@pytest.mark.parametrize(
    ("control", "speed"),
    [
        ("120+1", "bullet"),
        ("180", "blitz"),
        ("300+5", "rapid"),
        ("40/5400+30:1800", "classical"),
        ("1/86400", "daily"),
        ("-", None),
    ],
)
def test_time_controls(control, speed):
    assert speed_of_control(control) == speed


async def test_the_last_thirty_come_first_and_then_each_new_one(any_school, sites):
    links = [sites.play(export()) for _ in range(35)]
    await any_school.follow()
    assert await any_school.poll() == set(links[5:])
    assert await any_school.poll() == set()
    for odd in ({"status": "noStart"}, {"variant": "atomic"}, {"clock": "soon"}):
        sites.play(export(**odd))
    new = sites.play(export())
    assert await any_school.poll() == {new}
    assert all("max" in request.query for request in sites.requests)


async def test_a_game_that_ends_after_a_later_one_is_not_lost(open_school, sites):
    older, newer = export(status="started", ago=99), export(status="started")
    sites.play(older)
    first = sites.play(export(ago=50))
    async with open_school() as school:
        await school.follow()
        assert await school.poll() == {first}
        sites.play(newer)
        short = sites.play(export())
        assert await school.poll() == {short}
        assert await school.poll() == set()
    ended = {sites.play(game | {"status": "mate"}) for game in (older, newer)}
    async with open_school() as school:
        assert await school.poll() == ended
        sites.requests.clear()
        assert await school.poll() == set() and len(sites.requests) == 1


async def test_a_long_gap_comes_in_pages_as_the_backlog_has_room(school, sites):
    sites.play(export(ago=999))
    await school.follow()
    await school.poll()
    games = [export() for _ in range(120)]
    games[50]["createdAt"] = games[49]["createdAt"]  # a simul, across the end of a page
    links, seen = set(map(sites.play, games)), set()
    await school.write(backlog.delete())
    while page := await school.poll():
        assert len(page) <= 50
        seen |= page
        await school.write(backlog.delete())
    assert seen == links


async def test_time_controls_are_chosen_and_changed(school, sites):
    rapid = sites.play(export(ago=2 * HOUR))
    bullets = [sites.play(export(ago=2 * HOUR, **BULLET)) for _ in range(31)]
    await school.follow()
    assert await school.poll() == set(bullets[1:])
    await school.services.following.followers.choose_speeds(ANN.id, [Speed.RAPID])
    await school.poll()
    sites.play(export(**BULLET))
    later = sites.play(export())
    await school.poll()
    assert await school.waiting() == {rapid, later}


@pytest.mark.parametrize("site", ["lichess", "chesscom"])
async def test_a_change_of_time_controls_skips_no_game(school, sites, site):
    def play(number):
        return sites.play(export()) if site == "lichess" else archive(sites, number, 2e9 + number)

    play(1)
    await school.follow(**{site: "ann"})
    await school.poll()
    unread = {play(number) for number in range(2, 42)}
    await school.services.following.followers.choose_speeds(ANN.id, [Speed.BLITZ, Speed.RAPID])
    assert await school.poll() == unread


async def test_an_idle_account_is_asked_less_and_less_until_it_plays(school, sites):
    async def minutes_to_the_next():
        await school.poll()
        [due] = await school.column(feeds.c.due_at)
        return round((due - now()).total_seconds() / 60)

    sites.play(export())
    await school.follow()
    assert [await minutes_to_the_next() for _ in range(7)] == [10, 20, 40, 80, 160, 320, 320]
    sites.play(export())
    assert await minutes_to_the_next() == 10
    await school.write(feeds.update(), asked_at=datetime(2020, 1, 1))
    await school.services.following.followers.nudge(ANN.id)
    assert (await school.column(feeds.c.due_at))[0] <= now()


async def test_requests_are_spaced_and_a_429_stops_them(open_school, sites):
    sites.play(export(white="Ben"))
    async with open_school(request_seconds=0.05) as school:
        await school.follow(ANN)
        await school.follow(BEN)
        await school.poll()
        assert min(later - earlier for earlier, later in pairwise(sites.times)) > 0.02
        assert sites.most_at_once == 1 and len(sites.requests) == 4
        sites.replies["/api/games/user/ann"] = sites.replies["/api/games/user/ben"] = answering(429)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(school.poll(), 1)
        assert len(sites.requests) == 5


async def test_a_pasted_link_goes_ahead_of_a_poll_that_hangs(school, sites):
    link = sites.play(game := export())
    await school.follow()
    sites.delay, polling = 600, asyncio.ensure_future(school.poll())
    while not sites.requests:
        await asyncio.sleep(0.01)
    sites.delay = 0
    # Half the site's timeout, after which the poll would let go by itself.
    pasted = await asyncio.wait_for(school.services.finder.lichess.game(LichessGame(game["id"])), 7)
    assert pasted["id"] == game["id"] and await polling == {link}


async def test_an_account_that_is_gone_is_not_asked_for_again(school, sites):
    await school.follow()
    await school.poll()
    await school.poll()
    [account] = (await school.services.following.followers.status(ANN.id)).accounts
    assert "no such account" in account.problem and len(sites.requests) == 2


async def test_the_host_caps_it_or_turns_it_off(open_school, sites):
    hers = sites.play(export())
    sites.play(export(black="Ben"))
    async with open_school() as school:
        with pytest.raises(KibitzError, match="/link"):
            await school.services.following.followers.follow(ANN.id)
        await school.follow(ANN)
        await school.follow(BEN)
    async with open_school(members=1) as school:
        assert await school.poll() == {hers}
        assert not (await school.services.following.followers.status(BEN.id)).has_a_place
        await school.services.following.followers.stop(BEN.id)
        with pytest.raises(KibitzError, match="as many members"):
            await school.follow(BEN)
    async with open_school(members=0) as school:
        assert not await school.services.following.background.study()
        with pytest.raises(KibitzError, match="turned following off"):
            await school.follow(BEN)


async def test_a_new_link_takes_the_place_of_the_old(school, sites):
    sites.play(export())
    other = sites.play(export(black="Annie"))
    await school.follow()
    await school.poll()
    await school.services.accounts.link(ANN.id, "lichess", "annie")
    await school.services.following.followers.links_changed(ANN.id)
    await school.poll()
    assert await school.waiting() == {other}


async def test_chesscom_across_months_with_late_games_and_etags(any_school, sites):
    turn = datetime(2026, 3, 1, tzinfo=UTC).timestamp()
    links = [archive(sites, n, turn + (n - 30) * 60) for n in range(1, 41)]
    await any_school.follow(chesscom="ann")
    assert await any_school.poll() == set(links[10:])
    assert await any_school.poll() == set() and sites.unchanged == 2
    await any_school.write(backlog.delete())
    late = archive(sites, 50, turn - 1)
    archive(sites, 51, turn + HOUR, rules="bughouse")
    new = archive(sites, 52, turn + 50 * 24 * HOUR)
    assert await any_school.poll() == {late, new}
    await any_school.write(backlog.delete())
    sites.requests.clear()
    assert await any_school.poll() == set()
    assert [r.path.split("/")[-1] for r in sites.requests] == ["archives", "04"]


async def test_chesscom_failing_for_a_month_loses_none_of_it(school, sites):
    start = time.time() - 90 * 24 * HOUR
    archive(sites, 1, start)
    await school.follow(chesscom="ann")
    await school.poll()
    links, seen = {archive(sites, n, start + n * 15 * HOUR) for n in range(2, 122)}, []
    path = sorted(path for path in sites.replies if "/games/2" in path)[1]
    month, sites.replies[path] = sites.replies[path], internal_error
    await school.write(backlog.delete())
    for expected in (links - {game["url"] for game in month["games"]}, links):
        while page := await school.poll():
            assert len(page) <= 50
            seen += page
            await school.write(backlog.delete())
        assert sorted(seen) == sorted(expected)
        sites.replies[path] = month


async def test_one_bad_chesscom_month_holds_up_nobody(open_school, sites):
    archive(sites, 1, datetime(2025, 1, 9).timestamp())
    recent = archive(sites, 2, time.time())
    sites.replies["/pub/player/ann/games/2025/01"] = internal_error
    sites.replies["/pub/player/ben/games/archives"] = internal_error
    async with open_school(request_seconds=0.05) as school:
        await school.follow(BEN, chesscom="ben")
        await school.follow(ANN, chesscom="ann")
        assert await asyncio.wait_for(school.poll(), 7) == {recent}


async def test_a_digest_can_wait_for_the_weeks_last_games(any_school, sites):
    await any_school.follow()
    sites.play(export())
    await any_school.services.community.participants.opt_in(1, ANN)
    followers, end = any_school.services.following.followers, now()
    assert not await followers.catch_up(ids_in(1), end) and await followers.catch_up(ids_in(2), end)
    await any_school.poll()
    assert not await followers.catch_up(ids_in(1), end)
    await any_school.write(backlog.delete())
    assert await followers.catch_up(ids_in(1), end)


async def test_a_renamed_chesscom_account_is_reported(school, sites):
    archive(sites, 1, time.time(), black={"username": "NewName"})
    await school.follow(chesscom="ann")
    assert await school.poll() == set()
    assert (
        "new name" in (await school.services.following.followers.status(ANN.id)).accounts[0].problem
    )


@needs_shared_data
async def test_real_replies(school, sites):
    def reply(name):
        return json.loads((SHARED / "replies" / f"{name}.json").read_text())

    kept, bots = ("analysed", "anonymous", "variant_chess960"), ("ai", "from_position_vs_ai")
    others = ("ongoing", "aborted", "variant_crazyhouse", "variant_threecheck", *bots)
    games = {name: reply(f"lichess_{name}") for name in (*kept, *others)}
    sites.replies["/api/games/user/ann"] = "".join(f"{json.dumps(g)}\n" for g in games.values())
    month = reply("chesscom_month")
    sites.replies["/pub/player/hikaru/games/archives"] = {"archives": ["/games/2022/02"]}
    sites.replies["/pub/player/hikaru/games/2022/02"] = month
    await school.follow(lichess="ann", chesscom="hikaru")
    expected = {LichessGame(games[name]["id"]).url for name in kept}
    assert await school.poll() == expected | {game["url"] for game in month["games"]}
    assert [games["ongoing"]["id"]] in [m.get("open") for m in await school.column(feeds.c.mark)]


async def test_an_account_is_proved_by_its_own_code(any_school, sites):
    accounts, proofs = any_school.services.accounts, any_school.services.following.proofs
    for member in (ANN, BEN):
        await accounts.link(member.id, "lichess", "ann")
    (_, hers), (_, his) = [await proofs.code(member.id, "lichess") for member in (ANN, BEN)]
    sites.replies["/api/user/ann"] = {"id": "ann", "profile": {"bio": f"Hi! {hers.upper()}."}}
    with pytest.raises(KibitzError, match=f"do not see {his}"):
        await proofs.check(BEN.id, "lichess")
    await proofs.check(ANN.id, "lichess")
    await accounts.link(ANN.id, "lichess", "Ann")
    assert [await accounts.proven(m.id) for m in (ANN, BEN)] == [{"lichess:ann"}, set()]
    await accounts.link(ANN.id, "lichess", "magnus")
    assert not await accounts.proven(ANN.id)
    await accounts.link(ANN.id, "chesscom", "ann")
    _, code = await proofs.code(ANN.id, "chesscom")
    sites.replies["/pub/player/ann"] = {"status": "basic", "location": f"Oslo {code}"}
    await proofs.check(ANN.id, "chesscom")
    assert await accounts.proven(ANN.id) == {"chesscom:ann"}
