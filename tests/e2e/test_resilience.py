import asyncio
import sqlite3

import aiohttp
import psutil

from tests.e2e.driver import (
    MANAGE_SERVER,
    check_conduct,
    labels,
    mention,
    options,
    running_bot,
    text_of,
)
from tests.samples import SCHOLAR, SCHOLAR_EVALS, unseen_game
from tests.standins.discord.process import held
from tests.standins.discord.world import Upload
from tests.standins.postgres import free_port


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def reviews_of(d, seed):
    return [
        m
        for m in d.messages.values()
        if f"Seed {seed}" in text_of(m) and "Key moments" in labels(m)
    ]


async def test_a_first_look_is_provisional_and_cancel_stops_it(d, ann, ben):
    progress = await d.run(ann, "review", game=unseen_game(10, 80), effort="deep")
    await d.until(lambda: progress["attachments"])
    assert "Provisional" in text_of(progress) and "%" not in text_of(progress)
    with held(d.engines):
        assert "Only whoever" in text_of(await d.press(ben, progress, "Cancel"))
        assert "cancelled" in text_of(await d.press(ann, progress, "Cancel"))


async def test_a_member_has_a_share_of_the_queue(d, ann):
    await d.until(lambda: not d.query("SELECT id FROM jobs"))  # that earlier tests left
    with held(d.engines):
        asked = [await d.run(ann, "review", game=unseen_game(20 + n)) for n in range(4)]
        assert "place 1 in the queue" in text_of(asked[2]) and "the limit" in text_of(asked[3])
        for message in asked[2::-1]:
            await d.press(ann, message, "Cancel")


async def test_a_deleted_progress_message_is_replaced(d, ann):
    with held(d.engines):
        progress = await d.run(ann, "review", game=unseen_game(30))
        del d.messages[progress["id"]]
    assert mention(ann) in (await d.finished(await d.posted(progress)))["content"]


async def test_a_review_goes_by_dm_where_the_bot_may_not_post(d, ann):
    d.faults[f"POST channels/{d.channel_id}/messages"] = (403, 50013)
    review = await d.finished(await d.posted(await d.say(ann, unseen_game(31))))
    assert review["channel_id"] == ann["user"]["id"] and "needs View Channel" in d.logged


async def test_restarts_lose_and_double_nothing(tmp_path):
    async with running_bot(tmp_path) as d:
        ann, ben = await d.join("Ann"), await d.join("Ben")
        result = await d.run(ann, "elo", opponent=ben, result="win")
        with held(engines := d.engines):
            await d.run(ann, "review", game=unseen_game(40, 20))
            await d.posted(await d.say(ben, unseen_game(41, 20)))
            late = await d.slash(ben, "review", game=unseen_game(42, 20))
            await d.until(lambda: len(d.query("SELECT id FROM jobs")) == 3)
            await d.quiet(0.2)
            await d.kill()
            await asyncio.sleep(0.5)
            assert len(engines) == 2 and not any(map(is_alive, engines))
        d.faults[f"webhooks/\\d+/{late.request['token']}"] = (401, 50027)

        await d.restart()
        await d.until(lambda: all(reviews_of(d, seed) for seed in (40, 41, 42)))
        with held(d.engines):
            await d.run(ann, "review", game=unseen_game(43, 20))
            await d.restart()
        await d.until(lambda: reviews_of(d, 43))
        await d.quiet(0.5)
        assert [len(reviews_of(d, seed)) for seed in range(40, 44)] == [1, 1, 1, 1]
        assert mention(ben) in reviews_of(d, 42)[0]["content"]
        assert "Recorded" in text_of(await d.press(ben, result, "Confirm"))
        assert (await d.press(ann, reviews_of(d, 40)[0], "Key moments"))["attachments"]
        assert sum(event.method == "PUT" and "commands" in event.path for event in d.events) == 1
        check_conduct(d)


async def test_a_kill_in_mid_import_leaves_all_or_nothing(tmp_path):
    rows = "".join(f"2026-01-05,A{n % 50},B{n % 47},1-0\n" for n in range(8000))
    file = Upload("a.csv", f"Date,White,Black,Result\n{rows}".encode())

    def is_writing():
        with sqlite3.connect(tmp_path / "kibitz.db", timeout=0) as probe:
            try:
                probe.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return (tmp_path / "kibitz.db-wal").stat().st_size > 700_000

    def count():
        return (
            sqlite3.connect(tmp_path / "kibitz.db")
            .execute("SELECT count(*) FROM results")
            .fetchone()[0]
        )

    async with running_bot(tmp_path) as d:
        olga = await d.join("Olga", MANAGE_SERVER)
        preview = await d.run(olga, "club import", file=file)
        await d.click(olga, preview, "Record")
        await d.until(is_writing)
        await d.kill()
        assert count() == 0
        await d.restart()
        await d.click(olga, preview, "Record")
        await d.posted(preview, "Recorded: 8,000 games")
        assert count() == 8000


async def test_an_import_that_a_kill_left_partly_committed_is_taken_back(tmp_path):
    rows = "".join(f"2026-01-05,A{n % 50},B{n % 47},1-0\n" for n in range(25_000))
    async with running_bot(tmp_path) as d:
        olga = await d.join("Olga", MANAGE_SERVER)
        file = Upload("a.csv", f"Date,White,Black,Result\n{rows}".encode())
        preview = await d.run(olga, "club import", file=file)
        await d.click(olga, preview, "Record")
        await d.until(lambda: d.query("SELECT id FROM results LIMIT 1"))
        await d.kill()
        await d.restart()
        await d.until(lambda: not d.query("SELECT id FROM changes"))
        assert d.query("SELECT id FROM results UNION SELECT id FROM players") == []
        await d.click(olga, preview, "Record")
        await d.posted(preview, "Recorded: 25,000 games")


async def test_without_the_content_intent_with_monitoring_and_through_a_gateway_drop(tmp_path):
    port = free_port()
    async with running_bot(tmp_path, privileged=False, KIBITZ_MONITORING__PORT=str(port)) as d:
        assert "Message Content Intent" in d.logged and "oauth2/authorize" in d.logged
        ann = await d.join("Ann")
        await d.drop_gateway()
        await d.until(lambda: len(d.shards) == 2)
        assert "dropped" in d.logged
        said = await d.say(ann, f"{mention(d.me)} {d.sites.lichess_game(SCHOLAR)}")
        await d.finished(await d.posted(said))
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
            assert (await session.get("/healthz")).status == 200
            assert "kibitz_reviews_done 1.0" in await (await session.get("/metrics")).text()
        d.leave_server()
        assert not d.violations


async def test_sharding_by_setting(tmp_path):
    async with running_bot(tmp_path, KIBITZ_DISCORD__SHARDS="2") as d:
        assert d.shards == [[0, 2], [1, 2]]
        assert "100.00%" in text_of(await d.run(await d.join("Ann"), "accuracy", best=1))


async def test_after_a_kill_no_card_says_analysing_or_waiting(tmp_path):
    async with running_bot(tmp_path) as d:
        ann, ben = await d.join("Ann"), await d.join("Ben")
        result = await d.run(ann, "elo", opponent=ben, result="win")
        d.unanswered = "POST (interactions|channels)"
        cards = [await d.run(ann, "review", game=unseen_game(60, 8))]
        cards.append(await d.posted(await d.say(ben, unseen_game(61, 8))))
        d.unanswered, d.faults["POST interactions|PATCH"] = None, (404, 10062)
        d.ack_deadline = 0
        await d.click(ben, result, "Confirm")
        await d.until(lambda: d.query("SELECT state FROM results") == [("counted",)])
        await d.kill()
        assert "counts once" in text_of(result) and not any(
            "Key moments" in labels(c) for c in cards
        )
        d.faults.clear()
        await d.restart()
        for card in cards:
            await d.finished(card)
        await d.until(lambda: "Recorded" in text_of(result))
        assert [len(reviews_of(d, seed)) for seed in (60, 61)] == [1, 1]


async def test_a_card_follows_its_result_wherever_that_is_settled(d, ann, ben, olga):
    d.new_thread()
    card = await d.run(ann, "elo", opponent=ben, result="win")
    d.archive()
    pending = await d.run(olga, "club pending")
    private = await d.press(olga, pending, "Settle one", *options(pending).values())
    await d.press(olga, private, "Confirm")
    await d.until(lambda: "Recorded" in text_of(card))
    assert labels(card) == ["Dispute", "Undo"] and "is this right" not in card["content"]
    await d.until(lambda: not d.query(f"SELECT * FROM notes WHERE key LIKE '%{d.guild_id} card%'"))


async def test_games_that_lichess_has_analysed_count_against_a_share(tmp_path):
    env = {"KIBITZ_QUEUE__PER_MEMBER": "1", "KIBITZ_REVIEW__EFFORT": "deep"}
    async with running_bot(tmp_path, **env) as d:
        ann = await d.join("Ann")
        for engine in d.engines:
            engine.suspend()
        for name in ("Ben", "Cleo", "Dev"):
            await d.review(ann, d.sites.lichess_game(SCHOLAR, black=name, analysis=SCHOLAR_EVALS))
        assert d.query("SELECT count(*) FROM jobs") == [(1,)]
        assert "the limit" in text_of(await d.run(ann, "review", game=unseen_game(62)))
