"""Permissions, pings, threads, rate limits and install types, as Discord enforces them."""

import itertools

import pytest

from tests.e2e.driver import is_private, labels, running_bot, stand_ins, text_of
from tests.samples import SCHOLAR, SCHOLAR_EVALS, pgn, random_moves
from tests.standins.discord.channels import (
    ATTACH_FILES,
    EMBED_LINKS,
    READ_HISTORY,
    SEND_IN_THREADS,
    SEND_MESSAGES,
)
from tests.standins.discord.process import held
from tests.standins.sites import answering

SEEDS = itertools.count(100)  # the bot is shared, and a game that it has seen is not fresh


@pytest.fixture(params=["fresh", "stored", "analysed by Lichess"])
async def game(request, d, ann):
    moves = random_moves(next(SEEDS), 8)
    if request.param == "stored":
        await d.review(ann, pgn(moves))
    if request.param == "analysed by Lichess":
        return d.sites.lichess_game(SCHOLAR, analysis=SCHOLAR_EVALS)
    return pgn(moves)


async def all_replies(d, said):
    """Once the review has arrived, and nothing more is to come."""
    await d.until(lambda: any("Key moments" in labels(message) for message in d.after(said)))
    await d.until(lambda: not d.query(f"SELECT id FROM jobs WHERE id = {said['id']}"))
    return d.after(said)


@pytest.mark.parametrize("announced", [True, False])
async def test_without_attach_files_the_review_comes_without_its_graph(d, ann, game, announced):
    d.deny(ATTACH_FILES, announced)
    [review] = await all_replies(d, await d.say(ann, game))
    assert review["channel_id"] == d.channel_id and "Attach Files" in review["content"]
    assert not review["attachments"] and "image" not in review["embeds"][0]


async def test_without_send_messages_it_comes_by_dm(d, ann, game):
    d.deny(SEND_MESSAGES)
    [review] = await all_replies(d, await d.say(ann, game))
    assert review["channel_id"] == ann["user"]["id"] and review["attachments"]
    assert "where I need Send Messages, so" in review["content"]


async def test_without_embed_links_the_channel_is_told_too(d, ann, game):
    d.deny(EMBED_LINKS)
    review, told = await all_replies(d, await d.say(ann, game))
    assert review["channel_id"] == ann["user"]["id"] and "Embed Links" in review["content"]
    assert told["channel_id"] == d.channel_id and "Embed Links" in told["content"]


async def test_with_dms_closed_the_channel_still_hears_why(d, ann):
    d.deny(EMBED_LINKS | READ_HISTORY)
    d.closed_dms.add(ann["user"]["id"])
    told = await d.posted(await d.say(ann, pgn(SCHOLAR)))
    assert "Embed Links" in told["content"] and "/review" in told["content"]


async def test_a_permission_lost_in_mid_review_leaves_no_progress_behind(d, ann):
    with held(d.engines):
        said = await d.say(ann, pgn(random_moves(next(SEEDS), 24)))
        await d.posted(said, "Analysing")
        d.deny(SEND_MESSAGES | EMBED_LINKS)
    [review] = await all_replies(d, said)
    assert review["channel_id"] == ann["user"]["id"]


async def test_a_question_comes_by_dm_but_an_unasked_refusal_does_not(d, ann):
    d.deny(SEND_MESSAGES)
    said = await d.say(ann, d.sites.lichess_game("e4 e5", status="started"))
    await d.until(lambda: "needs Send Messages there" in d.logged)
    question = await d.posted(await d.say(ann, pgn("d4 d5 c4 e6", "*")))
    assert "How did it end" in text_of(question) and d.after(said) == [question]


async def test_a_thread_has_a_permission_of_its_own(d, ann):
    d.new_thread()
    link = d.sites.lichess_game(SCHOLAR, analysis=SCHOLAR_EVALS)
    d.deny(SEND_MESSAGES)
    [review] = await all_replies(d, await d.say(ann, link))
    assert review["channel_id"] == d.channel_id and review["attachments"]
    d.deny(SEND_IN_THREADS)
    [review] = await all_replies(d, await d.say(ann, link))
    assert "Send Messages in Threads" in review["content"]


async def test_a_slow_result_still_notifies_the_opponent(d, ann, ben):
    link, d.sites.delay = d.sites.lichess_game(SCHOLAR), 2
    reply = await d.slash(ann, "elo", game=link, opponent=ben, colour="white")
    await d.until(lambda: reply.followups and reply.message["id"] not in d.messages)
    [result] = reply.followups
    assert reply.callback == 5 and not is_private(result) and "Confirm" in labels(result)
    assert [ping for ping in d.pings if ping[0] == ben["user"]["id"]] == [
        (ben["user"]["id"], result)
    ]


@pytest.mark.parametrize("command", ["review", "elo"])
async def test_a_slow_refusal_is_never_seen_by_others(d, ann, command):
    d.sites.replies["/game/export/DownDown"], d.sites.delay = answering(503), 2
    refusal = await d.run(ann, command, game="https://lichess.org/game/DownDown")
    assert is_private(refusal) and "having trouble" in text_of(refusal)
    assert not d.seen_by_all


async def test_a_slow_review_is_public(d, ann):
    link, d.sites.delay = d.sites.lichess_game(random_moves(next(SEEDS), 8)), 2
    assert not is_private(await d.review(ann, link))


async def test_a_mention_of_the_bots_role_is_a_mention(d, ann):
    short = "1. e4 e5 1-0"  # which nobody gets a review of unasked
    ignored = await d.say(ann, f"<@&{d.add_role('Juniors')['id']}> {short}")
    review = await d.finished(await d.posted(await d.say(ann, f"<@&{d.me['roles'][0]}> {short}")))
    assert d.after(ignored) == [review]


async def test_without_the_intent_a_role_mention_is_answered_with_the_way(tmp_path):
    async with running_bot(tmp_path, privileged=False) as d:
        said = await d.say(await d.join("Ann"), f"<@&{d.me['roles'][0]}> {SCHOLAR}")
        assert "mentions my role" in text_of(await d.posted(said))


async def test_a_board_in_an_archived_thread_keeps_updating(d, ann, ben, olga):
    parent = d.channel_id
    d.new_thread()
    await d.run(olga, "club pin")
    board = d.messages[d.pinned[-1]]
    await d.until(lambda: any(e.method == "PATCH" and board["id"] in e.path for e in d.events))
    d.archive()
    d.channel_id = parent
    await d.run(ann, "elo", opponent=ben, result="loss")
    await d.until(lambda: "**1520?** Ben" in text_of(board))


async def test_a_board_names_the_permission_that_it_lacks(d, olga):
    d.deny(EMBED_LINKS)
    assert text_of(await d.run(olga, "club pin")) == "I need Embed Links here."


async def test_a_burst_in_one_channel_outlasts_the_rate_limit(d):
    first = await d.say(await d.join("Ann"), "Round one:")
    for number in range(7):
        link = d.sites.lichess_game(SCHOLAR, f"Burst{number}", analysis=SCHOLAR_EVALS)
        await d.say(await d.join(f"Member {number}"), link)
    await d.until(lambda: len(d.after(first)) == 7)
    sent = [e for e in d.events if e.path == f"channels/{d.channel_id}/messages"]
    assert [e.status for e in sent] == [200] * 7 and sent[-1].at - sent[0].at > 4


async def test_a_rate_limit_that_will_not_lift_delays_a_stored_review(d, ann):
    await d.review(ann, pgn(SCHOLAR))
    d.faults[f"POST channels/{d.channel_id}/messages"], d.retry_after = (429, 0), 0.01
    said = await d.say(ann, pgn(SCHOLAR))
    await d.until(lambda: f"Delivering review {said['id']} again" in d.logged)
    d.faults.clear()
    [review] = await all_replies(d, said)
    assert review["channel_id"] == d.channel_id


async def test_a_new_application_starts_and_syncs_once_discord_lets_it(tmp_path):
    async with stand_ins(tmp_path) as d:
        d.application["integration_types_config"] = {"0": {}}
        d.faults["PUT applications"] = (400, 50035)
        await d.restart()
        assert d.logged.index("oauth2/authorize") < d.logged.index("could not be synced")
        d.faults.clear()
        await d.until(lambda: d.commands)
        assert {tuple(command["integration_types"]) for command in d.commands["global"]} == {(0,)}
        ann, d.guild_id = await d.join("Ann"), None
        assert "100.00%" in text_of(await d.run(ann, "accuracy", best=3))

        d.application["integration_types_config"]["1"] = {}
        await d.restart()
        assert any(1 in command["integration_types"] for command in d.commands["global"])
        assert not d.violations
