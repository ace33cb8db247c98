"""Members, a stranger and a former organiser run commands, and press every button ever shown."""

import os
import random

import pytest

from tests.e2e.driver import check_conduct, running_bot
from tests.e2e.trust.arbiter import Arbiter
from tests.e2e.trust.crowd import FORMATS, Crowd

STEPS = 600


@pytest.mark.parametrize("seed", os.environ.get("SEEDS", "1 2").split())
async def test_nothing_changes_or_shows_but_by_the_rules(tmp_path, seed):
    async with running_bot(tmp_path) as d:
        crowd, done = Crowd(d, random.Random(seed)), set()
        arbiter = Arbiter(crowd)
        await crowd.gather()
        await arbiter.check()
        for number in range(STEPS):
            await crowd.act()
            step = crowd.step
            print(number, step.who, step.what, step.is_organiser, str(step.details)[:100])
            await arbiter.check()
            check_conduct(d)
            done.add(step.what)
        assert len(done) > 60 and arbiter.met >= {"conceded", "changed", "challenged"}
        assert {*crowd.formats} == FORMATS.keys()
