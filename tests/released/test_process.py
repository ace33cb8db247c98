"""The running bot still writes, and reads, the first release's drafts, jobs and keys."""

import json
import sqlite3
import zlib
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.e2e.driver import MANAGE_SERVER, check_conduct, running_bot, text_of
from tests.released import expected
from tests.released.expected import assert_keeps
from tests.samples import SCHOLAR, SCHOLAR_EVALS, pgn


@pytest.fixture(scope="module")
async def bot(tmp_path_factory):
    async with running_bot(tmp_path_factory.mktemp("bot")) as driver:
        yield driver


@pytest.fixture
async def d(bot):
    bot.move_on()
    yield bot
    check_conduct(bot)


@pytest.fixture
async def olga(d):
    return await d.join("Olga", MANAGE_SERVER)


def id_of(member):
    return int(member["user"]["id"])


def insert(d, table, *row):
    with closing(sqlite3.connect(d.cwd / "kibitz.db")) as database, database:
        database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def now():
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"


def store_draft(d, draft_id, member, content):
    packed = zlib.compress(json.dumps(content).encode())
    insert(d, "drafts (id, user_id, content, created_at)", draft_id, id_of(member), packed, now())


def latest_draft(d):
    [(packed,)] = d.query("SELECT content FROM drafts ORDER BY created_at DESC LIMIT 1")
    return json.loads(zlib.decompress(packed))


def posted_earlier(d, custom_id):
    button = {"type": 2, "style": 2, "label": "Old", "custom_id": custom_id}
    row = {"type": 1, "components": [button]}
    return d._publish(d._blank(d.me) | {"content": "From a release", "components": [row]})


async def test_a_rated_link_is_filed_under_the_same_key(d, olga):
    link = d.sites.lichess_game(SCHOLAR, id="AbCd1234")
    await d.run(olga, "elo", game=link, guest="Dev", colour="white")
    assert d.query("SELECT source FROM results ORDER BY id DESC")[0] == (expected.LINK_SOURCE,)


async def test_a_stored_question(d, olga):
    await d.run(olga, "review", game="1. d4 d5 2. c4 e6")
    assert_keeps(latest_draft(d), expected.QUESTION_DRAFT)
    store_draft(d, "question", olga, expected.QUESTION_DRAFT)
    message = posted_earlier(d, "answer:question:2")
    await d.click(olga, message, "Old")
    assert "White ½–½ Black" in text_of(await d.finished(message))


async def test_a_stored_preview(d, olga):
    await d.fill(olga, d.slash(olga, "club results", date="2026-03-14"), "Cleo - Dev 1-0")
    assert_keeps(latest_draft(d), expected.preview_draft(int(d.guild_id)))
    roster = [[["Cleo", None], 1700.0]]
    store_draft(d, "preview", olga, expected.preview_draft(int(d.guild_id), roster))
    message = posted_earlier(d, "commit:preview:0")
    await d.click(olga, message, "Old")
    await d.posted(message, "Recorded: 1 game, 1 starting rating")
    assert "Cleo · 1710" in text_of(await d.run(olga, "rating", guest="Cleo"))


async def test_a_stored_review_and_practice_game(d, olga):
    content = map(json.dumps, (expected.STORED_GAME, expected.STORED_ANALYSIS))
    insert(d, "reviews (id, game, analysis, created_at, used_at)", "old", *content, now(), now())
    puzzle = await d.press(olga, posted_earlier(d, "try-again:old:lichess:"), "Old")
    await d.press(olga, puzzle, "Play on from here", "1600")
    assert_keeps(latest_draft(d), expected.play_on_draft("old"))
    store_draft(d, "practice", olga, expected.play_on_draft("old"))
    message = posted_earlier(d, "play-enter:practice")
    played = await d.fill(olga, d.click(olga, message, "Old"), "g6")
    assert "3…g6" in text_of(played) and "The engine plays" in text_of(played)


async def test_stored_jobs(d, olga):
    def destination(event_id, message):
        place = (id_of(olga), int(d.channel_id), int(d.guild_id))
        return expected.job_destination(int(event_id), *place, int(message["id"]))

    await d.review(olga, d.sites.lichess_game(SCHOLAR, analysis=SCHOLAR_EVALS))
    await d.until(lambda: not d.query("SELECT id FROM jobs"))
    for engine in d.engines:
        engine.suspend()  # so that the job stays
    said = await d.say(olga, pgn(SCHOLAR, White="Stored"))
    progress = await d.posted(said)
    await d.until(lambda: progress["id"] in str(d.query("SELECT destination FROM jobs")))
    await d.kill()
    [(request, to)] = d.query("SELECT request, destination FROM jobs")
    assert_keeps(json.loads(request), expected.JOB_REQUEST)
    assert_keeps(json.loads(to), destination(said["id"], progress))

    requests = (expected.JOB_REQUEST, expected.JOB_REQUEST | {"given": expected.STORED_ANALYSIS})
    messages = [posted_earlier(d, "cancel:1:1") for _ in requests]
    for job_id, (request, message) in enumerate(zip(requests, messages, strict=True), 1):
        content = map(json.dumps, (request, destination(job_id, message)))
        table = "jobs (id, user_id, request, destination, created_at)"
        insert(d, table, job_id, id_of(olga), *content, now())
    await d.restart()
    assert "Stockfish" in text_of(await d.finished(messages[0]))
    assert "Lichess's analysis" in text_of(await d.finished(messages[1]))
