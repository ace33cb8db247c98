"""A long queue, engines that rest, and smaller searches, as members and hosts meet them."""

import aiohttp
import pytest

from tests.e2e.driver import check_conduct, labels, running_bot, text_of
from tests.samples import unseen_game
from tests.standins.discord.process import held

HURRIED = "The wait was over a minute, so this is a quick review."


@pytest.fixture
async def small(tmp_path, unused_tcp_port):
    env = {
        "KIBITZ_REVIEW__EFFORT": "standard",
        "KIBITZ_ENGINE__NODES_PERCENT": "10",
        "KIBITZ_ENGINE__PROCESSES": "1",
        "KIBITZ_MONITORING__PORT": str(unused_tcp_port),
    }
    async with running_bot(tmp_path, **env) as d:
        yield d
        check_conduct(d)


async def test_a_long_wait_makes_only_a_review_that_named_no_effort_quick(small):
    d = small
    ann, ben, cem = [await d.join(name) for name in ("Ann", "Ben", "Cem")]
    with held(d.engines):
        long = [await d.run(ann, "review", game=unseen_game(n, 90), effort="deep") for n in (1, 2)]
        plain = await d.run(ben, "review", game=unseen_game(3))
        named = await d.run(cem, "review", game=unseen_game(4), effort="standard")
        for message in long:
            await d.press(ann, message, "Cancel")
    await d.restart()  # the choice is kept, although nothing is ahead any more
    await d.until(lambda: not d.query("SELECT id FROM jobs"))
    reviews = [m for m in d.messages.values() if "Key moments" in labels(m)]
    [plain], [named] = ([m for m in reviews if f"Seed {n}" in text_of(m)] for n in (3, 4))
    assert HURRIED in text_of(plain) and "0.1× nodes, quick" in text_of(plain)
    assert HURRIED not in text_of(named) and "0.1× nodes, standard" in text_of(named)

    asked_for = await d.review(cem, unseen_game(3), effort="quick")
    assert labels(asked_for) == labels(plain) and len(d.query("SELECT id FROM reviews")) == 2
    await d.press(ben, plain, "Deeper")
    await d.until(lambda: "0.1× nodes, standard" in text_of(plain))
    assert HURRIED not in text_of(plain)


async def test_a_stored_review_is_served_whatever_the_wait(small):
    d = small
    ann, ben = await d.join("Ann"), await d.join("Ben")
    first = await d.review(ben, unseen_game(3))
    with held(d.engines):
        for seed in (1, 2, 5):
            await d.run(ann, "review", game=unseen_game(seed, 500), effort="deep")
        again = await d.review(ben, unseen_game(3))
    assert text_of(again).endswith("standard") and text_of(again) in text_of(first)


async def test_a_game_is_analysed_again_once_the_host_changes_the_nodes(small):
    ann = await small.join("Ann")
    assert "0.1× nodes, standard" in text_of(await small.review(ann, unseen_game(3)))
    small.env["KIBITZ_ENGINE__NODES_PERCENT"] = "20"
    await small.restart()
    assert "0.2× nodes, standard" in text_of(await small.review(ann, unseen_game(3)))


async def test_a_quiet_bot_has_no_engines_stays_healthy_and_reviews_the_next_game(small):
    d, ann = small, await small.join("Ann")
    d.env["KIBITZ_ENGINE__IDLE_SECONDS"] = "0.5"
    await d.restart()
    await d.review(ann, unseen_game(3))
    await d.until(lambda: not d.engines)
    async with aiohttp.ClientSession() as session:
        url = f"http://127.0.0.1:{d.env['KIBITZ_MONITORING__PORT']}/healthz"
        assert (await session.get(url)).status == 200
    await d.review(ann, unseen_game(3))
    assert not d.engines  # a stored review needs none
    assert "Seed 4" in text_of(await d.review(ann, unseen_game(4)))
    assert "Replacing" not in d.logged
