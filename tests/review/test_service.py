import asyncio
import re
from dataclasses import replace

import pytest

from bot.analysis import Effort
from bot.config import load_settings
from bot.privacy.erasure import erase
from bot.review import service
from bot.review.jobs import Focus, Job, JobStore, Origin, OutOfReachError, Reviewed
from bot.review.reviewer import Request
from bot.scoring.labels import Scheme
from bot.services import open_services
from bot.sites.lichess_export import read_export
from tests.samples import SCHOLAR, game_of, pgn
from tests.standins.sites import lichess_export


class FakeDelivery:
    def __init__(self, refusals=0):
        self.refusals, self.delivered = refusals, asyncio.Queue()

    async def locate(self, job):
        pass

    async def show_progress(self, job, ticket):
        pass

    async def deliver(self, job, outcome):
        if self.refusals:
            self.refusals -= 1
            raise OutOfReachError
        self.delivered.put_nowait((job, outcome))

    async def withdraw(self, job):
        await self.deliver(job, "cancelled")


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("KIBITZ_DATABASE__URL", f"sqlite:///{tmp_path}/kibitz.db")
    return load_settings()


def job(**options):
    request = Request(game_of(pgn(SCHOLAR)), Effort.QUICK, Scheme.LICHESS)
    return Job(request, Origin(1, 2, 3, {"any": ["thing"]}), **options)


async def test_delivery_is_tried_after_the_last_pause_too(settings, monkeypatch):
    monkeypatch.setattr(service, "_RETRY_SECONDS", (0, 0))
    async with open_services(settings) as services:
        await services.review.service.hand_over(
            await services.review.service.accept(job(), delivery := FakeDelivery(2))
        )
        _, outcome = await asyncio.wait_for(delivery.delivered.get(), 60)
    assert isinstance(outcome, Reviewed) and not delivery.refusals


async def test_a_job_resumes_as_it_was_accepted(settings):
    asked = job(focus=Focus(3, False), remarks=("Read as German.",))
    async with open_services(settings) as services:
        await services.review.service.accept(asked, FakeDelivery())
    async with open_services(settings) as services:
        await services.review.service.resume(delivery := FakeDelivery())
        resumed, outcome = await asyncio.wait_for(delivery.delivered.get(), 60)
    assert resumed == asked and outcome.remarks == asked.remarks


async def test_a_review_under_way_loses_an_erased_players_name(settings):
    asked, game = job(), read_export(lichess_export("HerGame1", SCHOLAR, "Zelda")).game
    asked.request = replace(asked.request, game=game)
    async with open_services(settings) as services:
        await services.accounts.link(9, "lichess", "zelda")
        await services.accounts.prove(9, "lichess", "zelda")
        accepted = await services.review.service.accept(asked, delivery := FakeDelivery())
        await erase(services, 9)
        [waiting] = await JobStore(services.database).all()
        await services.review.service.hand_over(accepted)
        _, outcome = await asyncio.wait_for(delivery.delivered.get(), 60)
        kept = await services.review.reviewer.stored(outcome.review_id)
    assert (kept.game.white.name, kept.game.moves) == ("Former member", game.moves)
    assert not re.search("(?i)zelda|HerGame1", str([waiting, kept.game]))


async def test_a_cancellation_is_shown_once_an_outage_is_over(settings, monkeypatch):
    monkeypatch.setattr(service, "_RETRY_SECONDS", (0, 0))
    async with open_services(settings) as services:
        await services.review.service.hand_over(
            await services.review.service.accept(job(), delivery := FakeDelivery(2))
        )
        await services.review.service.cancel(1)
        assert await JobStore(services.database).all() == []
        assert (await asyncio.wait_for(delivery.delivered.get(), 60))[1] == "cancelled"


async def test_members_who_come_at_once_share_one_labelling(settings):
    async with open_services(settings) as services:
        reviewer, request = services.review.reviewer, job().request
        stored = await reviewer.keep(
            request, await reviewer.analyse(request, lambda progress: None)
        )
        first, *others = await asyncio.gather(
            *(reviewer.review(stored, Scheme.LICHESS) for _ in range(5))
        )
    assert all(other is first for other in others)
