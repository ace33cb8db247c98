"""Boards played on Lichess, and events that Lichess ran."""

from datetime import date, timedelta

import aiohttp
import pytest

from bot.accounts.store import AccountStore
from bot.club.values import Guest, link_source
from bot.config import LichessSettings
from bot.errors import KibitzError
from bot.privacy.stored import erase_member
from bot.sites.lichess import Lichess
from bot.storage.tables import challenges, now
from bot.tournaments import rules
from bot.tournaments.lichess.challenges import OnlineBoards
from tests.club.office import ANN, BEN, lines
from tests.samples import SCHOLAR
from tests.standins.sites import BY_IDS, answering, lichess_export
from tests.tournaments.hall import Hall


@pytest.fixture
async def hall(one_database, sites):
    async with aiohttp.ClientSession() as session:
        lichess = Lichess(LichessSettings(base_url=sites.url), session)
        hall, accounts = Hall(one_database, lichess), AccountStore(one_database)
        hall.online = OnlineBoards(hall.ledger, lichess)
        await accounts.link(ANN.id, "lichess", "Ann_L")
        await hall.load("Name,Lichess\nZoe Park,zp77")
        yield hall
        async with hall.database.write() as connection:
            await connection.execute(challenges.delete())


async def watch_until(hall, moment):
    async with hall.database.write() as connection:
        watched = challenges.update().where(challenges.c.watched_until.is_not(None))
        await connection.execute(watched, {"watched_until": moment})


async def challenge(hall):
    event = await hall.event()
    return await hall.online.challenge(hall.server, event.id, event.round(1).boards[0].id)


@pytest.fixture
async def play(hall, sites):
    """Ann has a challenge against Zoe. This puts its game on Lichess, and lets the bot look."""
    await hall.create([ANN, Guest("Zoe Park")], clock="10+5")
    await hall.publish()
    made = await challenge(hall)

    async def played(white="Ann_L", black="ZP77", **extra):
        game = lichess_export(made.url[-8:], SCHOLAR, white, black) | extra
        sites.replies[f"/game/export/{game['id']}"] = game
        await hall.online.collect_results()
        return made.url

    return played


async def test_a_challenge_is_for_those_two_and_its_result_is_taken_once(hall, sites, play):
    assert (await challenge(hall)).url == "https://lichess.org/chal0000"
    [form] = sites.challenges.values()
    assert (
        form.items()
        >= {"users": "ann_l,zp77", "clock.limit": "600", "clock.increment": "5"}.items()
    )
    await play(status="started", winner=None)
    assert await hall.boards() == ["Ann-Zoe Park"]
    url = await play()
    assert await hall.results() == ["Ann 1 Zoe Park counted"]
    asked = len(sites.requests)
    await hall.online.collect_results()
    assert len(sites.requests) == asked
    await hall.elo(ANN, Guest("Zoe Park"), 1, source=link_source(url), url=url)
    assert (await hall.boards(), len(await hall.results())) == (["Ann-Zoe Park 10"], 1)


async def test_an_erasure_leaves_only_that_a_result_came_from_a_challenge(database, sites):
    async with aiohttp.ClientSession() as session:
        lichess = Lichess(LichessSettings(base_url=sites.url), session)
        hall = Hall(database, lichess)
        hall.online = OnlineBoards(hall.ledger, lichess)
        for member in (ANN, BEN):
            await AccountStore(database).link(member.id, "lichess", member.name)
        await hall.create([ANN, BEN], clock="10+5")
        await hall.publish()
        url = (await challenge(hall)).url
        sites.play(lichess_export(url[-8:], SCHOLAR))
        await hall.online.collect_results()
    for member in (ANN, BEN):
        await erase_member(database, member.id)
        [board] = (await hall.event()).round(1).boards
        assert board.was_watched and not board.url
        async with database.read() as connection:
            [left] = await connection.execute(challenges.select())
        assert (left.id, left.white, left.black) == (link_source(url), "", "")


async def test_lichess_overrules_a_report_that_waits_and_organisers_keep_their_say(hall, play):
    async with hall.change() as change:
        await change.configure(confirmation="organiser")
    await hall.press(ANN, 0.5)
    await play(white="zp77", black="ann_l")
    assert await hall.results() == ["Ann 0 Zoe Park pending"]


@pytest.mark.parametrize("game", [{"status": "aborted"}, {"status": "noStart"}, {"black": "other"}])
async def test_a_game_that_is_not_the_board_s_gets_a_new_challenge(hall, play, game):
    url = await play(**game)
    assert await hall.results() == []
    assert (await challenge(hall)).url != url


@pytest.mark.parametrize("status", ["canceled", "declined", None])
async def test_a_challenge_that_has_died_is_not_handed_out(hall, sites, play, status):
    sites.challenge_states["chal0000"] = status
    assert [(await challenge(hall)).url[-8:] for _ in range(2)] == ["chal0001"] * 2
    await play()  # Lichess was wrong, and the first was played after all
    assert await hall.results() == ["Ann 1 Zoe Park counted"]


async def test_a_challenge_is_handed_out_again_only_while_it_is_known_to_be_open(hall, sites, play):
    sites.challenge_states["chal0000"] = "offline"
    assert (await challenge(hall)).url.endswith("chal0000")
    sites.replies["/api/challenge/chal0000/show"] = answering(503)
    with pytest.raises(KibitzError, match="having trouble"):
        await challenge(hall)
    await watch_until(hall, now() + timedelta(hours=9))  # its day is over
    assert (await challenge(hall)).url.endswith("chal0001")


async def test_a_game_that_ended_while_the_bot_was_away_is_still_taken(hall, play):
    await watch_until(hall, now() - timedelta(days=3))
    await play(status="draw", winner=None)
    assert await hall.boards() == ["Ann-Zoe Park =="]


async def test_while_lichess_cannot_say_a_player_may_be_playing(hall, sites, play):
    assert not await hall.online.may_be_playing(ANN.id)
    sites.replies[BY_IDS] = answering(429)
    assert await hall.online.may_be_playing(ANN.id)
    assert not await hall.online.may_be_playing(BEN.id)
    await watch_until(hall, now() - timedelta(hours=1))
    assert not await hall.online.may_be_playing(ANN.id)


async def test_a_player_without_a_lichess_name_is_named(hall):
    await hall.create([ANN, Guest("Yuri")], clock="5")
    await hall.publish()
    with pytest.raises(KibitzError, match="no Lichess name for Yuri"):
        await challenge(hall)


def games(*each):
    return [
        lichess_export(f"game{i:04}", SCHOLAR, white, black)
        | {"createdAt": 1773511200000 + i}
        | extra
        for i, (white, black, extra) in enumerate(each)
    ]


async def preview(hall, link, pool=None):
    async def find(handles):
        return {handle: hall.members[handle] for handle in handles if handle in hall.members}

    return await hall.importer.preview_link(hall.by, link, pool, None, None, find)


@pytest.mark.parametrize("kind", ["tournament", "swiss"])
async def test_an_event_keeps_its_standings_and_rates_known_players_once(hall, sites, kind):
    played = games(
        ("Ann_L", "zp77", {}),
        ("zp77", "stranger", {}),
        ("benji", "Ann_L", {}),
        ("zp77", "Ann_L", {"status": "noStart"}),
        ("zp77", "Ann_L", {"status": "draw", "winner": None}),
    )
    link = sites.lichess_event(kind, {"stranger": 7, "Ann_L": 3, "zp77": 2, "benji": 1}, played)
    hall.members["lichess:ann_l"] = ANN
    async with hall.change() as change:
        await change.add_pool("blitz")
    previewed = await preview(hall, f"see <{link}?page=2>", "blitz")
    assert "zp77 is Zoe Park" in lines(previewed, "Tournament")
    await hall.record(previewed)
    assert await hall.points() == {"stranger": 7, "Ann": 3, "Zoe Park": 2, "benji": 1}
    assert await hall.results() == ["Ann 1 Zoe Park counted", "Zoe Park 0.5 Ann counted"]
    assert (await hall.ratings("blitz")).keys() == {"Ann", "Zoe Park"}
    with pytest.raises(KibitzError, match="here already"):
        await preview(hall, link, "blitz")
    hall.members["lichess:benji"] = BEN
    await hall.record(await preview(hall, link, "blitz"))
    assert (await hall.results())[2:] == ["Ben 1 Ann counted"]
    assert (await hall.table()).places[3].entrant.user_id == BEN.id


async def test_an_arena_s_game_is_not_taken_for_an_open_board(hall, sites):
    await hall.create([ANN, Guest("Zoe Park")])
    await hall.publish(await hall.propose(day=date(2026, 3, 1)))
    hall.members["lichess:ann_l"] = ANN
    link = sites.lichess_event("tournament", {"Ann_L": 2, "zp77": 0}, games(("Ann_L", "zp77", {})))
    await hall.record(await preview(hall, link))
    assert (await hall.boards(), len(await hall.results())) == (["Ann-Zoe Park"], 1)


@pytest.mark.parametrize(
    ("extra", "said"),
    [
        ({"isFinished": False}, "not finished"),
        ({"nbPlayers": 501}, "over 500 players"),
        ({"startsAt": None}, "cannot read"),
    ],
)
async def test_an_event_that_cannot_be_taken_says_why(hall, sites, extra, said):
    with pytest.raises(KibitzError, match=said):
        await preview(hall, sites.lichess_event("tournament", {"zp77": 1}, [], **extra))
    with pytest.raises(KibitzError, match="no event at that link"):
        await preview(hall, "lichess.org/swiss/AbCd1234")
    with pytest.raises(KibitzError, match="takes one Lichess arena or Swiss"):
        await preview(hall, "https://example.org/tournament/AbCd1234")


async def test_an_arena_that_is_renamed_gains_no_rounds(hall, sites):
    await hall.record(await preview(hall, sites.lichess_event("tournament", {"zp77": 1}, [])))
    await hall.act(rules.edit, rules.Wishes(name="Friday arena"))
    event = await hall.event()
    assert (event.name, event.total_rounds) == ("Friday arena", 0)
