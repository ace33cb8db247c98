"""A game from /challenge is rated once, if both agreed, whatever its loser does."""

import time

import aiohttp
import pytest

from bot.accounts.store import AccountStore
from bot.club.ledger.change import Change
from bot.club.results import confirming
from bot.club.values import link_source
from bot.config import LichessSettings
from bot.errors import KibitzError
from bot.friendlies.friendly import FriendlyState, read_time_control
from bot.friendlies.service import Friendlies
from bot.privacy.stored import erase_member
from bot.sites.lichess import Lichess
from bot.storage.tables import friendlies, now
from tests.club.office import ANN, BEN, ago
from tests.ledgers import JUST_DRAWN
from tests.samples import SCHOLAR
from tests.standins.sites import lichess_export
from tests.tournaments.hall import CLEO, DEV, Hall


class Players(Hall):
    async def ask(self, opponent=BEN, clock="10+5", is_rated=True):
        self.asked = await self.service.ask(
            (self.server, 1), ANN, opponent, clock, is_rated=is_rated, pool=None, as_white=True
        )

    async def accept(self, who=BEN, is_rated=True):
        self.asked = await self.service.accept(self.server, self.asked.id, who, is_rated)

    async def finish(self, **extra):
        """Ann wins."""
        game = lichess_export(self.asked.game_id, SCHOLAR, "Ann_L", "Ben_L")
        began = {"createdAt": round(1000 * time.time())}
        self.sites.replies[f"/game/export/{game['id']}"] = game | began | extra
        return await self.look()

    async def look(self):
        await self.service.collect_results(lambda server_id: None)
        return await self.service.get(self.server, self.asked.id)


@pytest.fixture
async def club(database, sites):
    async with aiohttp.ClientSession() as session:
        club = Players(database)
        club.sites = sites
        club.service = Friendlies(
            club.ledger, Lichess(LichessSettings(base_url=sites.url), session)
        )
        for who in (ANN, BEN, CLEO):
            await AccountStore(database).link(who.id, "lichess", f"{who.name}_L")
        yield club


async def test_it_is_watched_kept_from_the_engine_and_rated_once(club, sites):
    await club.create([ANN, BEN], rounds=1)
    await club.publish()
    await club.ask()
    for who, said in ((ANN, "your own challenge"), (CLEO, "is for Ben")):
        with pytest.raises(KibitzError, match=said):
            await club.accept(who)
    await club.accept()
    assert [form["users"] for form in sites.challenges.values()] == ["ann_l,ben_l"]
    with pytest.raises(KibitzError, match="no longer open"):
        await club.service.call_off(club.server, club.asked.id, BEN)
    await club.finish(status="started", winner=None)
    asker = await AccountStore(club.database).asker(BEN.id, None)
    assert asker.challenges == [club.asked.game_id] and asker.has_a_challenge
    await club.finish()
    await club.look()
    assert await club.results() == ["Ann 1 Ben counted"]
    assert await club.ratings() == {"Ann": 1520, "Ben": 1480}
    assert await club.boards() == ["Ann-Ben"]
    assert not (await AccountStore(club.database).asker(BEN.id, None)).challenges


@pytest.mark.parametrize("wishes", [(True, False), (False, True)])
async def test_it_is_not_rated_unless_both_want_it(club, wishes):
    await club.ask(is_rated=wishes[0])
    await club.accept(is_rated=wishes[1])
    await club.elo(ANN, BEN, 1, url=club.asked.url, source=link_source(club.asked.url))
    await club.finish()
    assert await club.results() == ["Ann 1 Ben counted"] and not await club.ratings()


async def test_a_loser_who_reports_it_first_cannot_take_it_back(club):
    await club.ask()
    await club.accept()
    await club.elo(BEN, ANN, 0)
    played = await club.finish()
    with pytest.raises(KibitzError, match="on a challenge of mine"):
        await confirming.withdraw(club.ledger, club.server, BEN, played.result_id, JUST_DRAWN)
    assert await club.results() == ["Ann 1 Ben counted"]


async def test_a_loser_cannot_choose_its_pool_or_its_date(club):
    await club.do(Change.add_pool, "blitz")
    await club.ask()
    await club.accept()
    link = {"url": club.asked.url, "source": link_source(club.asked.url)}
    await club.elo(BEN, ANN, 0, ago(300), pool="blitz", **link)
    played = await club.finish()
    async with club.read() as reader:
        result = await reader.result(played.result_id)
    assert (result.pool, result.played_on) == ("main", ago(0))


async def test_an_open_one_at_days_a_move_is_watched_until_it_ends(club, sites):
    await club.ask(None, "3 Days")
    with pytest.raises(KibitzError, match="no Lichess name for Dev"):
        await club.accept(DEV)
    await club.accept()
    [form] = sites.challenges.values()
    assert form["days"] == "3" and "clock.limit" not in form
    await club.database.execute(friendlies.update().values(due_at=now()))
    assert (await club.finish(status="started", winner=None)).is_live
    assert (await club.finish(status="aborted", winner=None)).state is FriendlyState.NOT_PLAYED
    assert not await club.results()


async def test_it_ends_with_its_day_or_with_an_erasure(club):
    await club.ask()
    await club.database.execute(friendlies.update().values(due_at=now()))
    assert (await club.look()).state is FriendlyState.UNANSWERED
    await club.ask()
    await club.accept()
    await erase_member(club.database, BEN.id)
    ended = await club.finish()
    assert (ended.opponent, ended.black, await club.results()) == ("Former member", None, [])


def test_time_controls():
    assert list(map(read_time_control, ("5|3", "15", "1d", "7 days a move"))) == [
        "5+3",
        "15+0",
        "1 day",
        "7 days",
    ]
    for bad in ("4 days", "0+1", "blitz"):
        with pytest.raises(KibitzError, match="days a move"):
            read_time_control(bad)
