"""What could not be posted comes when it can, and once."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from tests.e2e.driver import MANAGE_SERVER, check_conduct, options, running_bot, text_of
from tests.e2e.steps import BRISK, enter_sheet, first_round, public, shows, site_name
from tests.samples import SCHOLAR
from tests.standins.discord.channels import EMBED_LINKS, SEND_MESSAGES, VIEW_CHANNEL
from tests.standins.sites import lichess_export


def store(d, sql, *values):
    with closing(sqlite3.connect(d.cwd / "kibitz.db")) as database, database:
        database.execute(sql, values)


def owed(d):
    return d.query(f"SELECT value FROM notes WHERE key LIKE 'server {d.guild_id} owed %'")


@pytest.mark.parametrize("permission", [SEND_MESSAGES, EMBED_LINKS, VIEW_CHANNEL])
async def test_a_round_and_its_podium_come_with_the_permission(d, ann, ben, olga, permission):
    its_round = await first_round(d, olga, ann, ben, rounds=1)
    d.deny(permission)
    await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
    await d.until(lambda: owed(d))
    assert "0 of 1 result" in text_of(its_round)
    d.deny(0)
    await d.posted(its_round, "Cup: final")
    await d.until(lambda: not owed(d))
    assert "0 of 1 result" not in text_of(its_round)
    assert len([m for m in d.after(its_round) if "Cup: final" in text_of(m)]) == 1


async def test_an_event_whose_channel_is_gone_is_not_tried_for_ever(d, ann, ben, olga):
    await first_round(d, olga, ann, ben, rounds=1)
    d.faults[f"POST channels/{d.channel_id}/"] = (404, 10003)
    await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
    stale = (
        f"SELECT * FROM tournaments WHERE server_id = {d.guild_id} AND revision > shown_revision"
    )
    await d.until(lambda: any(e.status == 404 for e in d.events[-5:]) and not d.query(stale))
    assert not owed(d)


async def test_pins_cards_and_podiums_catch_up_after_a_restart(tmp_path):
    async with running_bot(tmp_path) as d:
        ann, ben, olga = await d.join("Ann"), await d.join("Ben"), await d.join("O", MANAGE_SERVER)
        await d.run(olga, "club pin")
        [pinned] = await d.until(lambda: public(d, "Leaderboard"))
        card = await d.run(ann, "elo", opponent=ben, result="win")
        its_round = await first_round(d, olga, await d.join("Cy"), await d.join("Di"), rounds=1)
        waiting = text_of(card)
        d.deny(EMBED_LINKS)
        await d.run(ben, "elo", opponent=ann, result="loss")
        await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
        await d.until(lambda: len(owed(d)) == 3)
        assert "No games yet" in text_of(pinned) and text_of(card) == waiting
        await d.stop()
        d.deny(0)
        await d.restart()
        await shows(d, pinned, "**1520?** Ann")
        await shows(d, card, "1520")
        await d.posted(its_round, "Cup: final")
        await d.until(lambda: not owed(d))
        check_conduct(d)


async def test_what_discord_refuses_without_notice_is_tried_again(tmp_path):
    async with running_bot(tmp_path, **BRISK, KIBITZ_LICHESS__POLL_SECONDS="0.2") as d:
        ann, ben, olga = await d.join("Ann"), await d.join("Ben"), await d.join("O", MANAGE_SERVER)
        its_round = await first_round(d, olga, ann, ben, rounds=1)
        await enter_sheet(d, olga, "Cy - Di 1-0")
        yesterday = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%d %H:%M:%S}"
        store(d, "UPDATE results SET reported_at = ?", yesterday)
        d.deny(SEND_MESSAGES, announced=False)
        await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
        now = datetime.now(UTC)
        await d.run(olga, "club together", digest="on", day=f"{now:%A}", hour=now.hour)

        def refused(words):
            return any(e.status == 403 and words in json.dumps(e.body) for e in d.events)

        await d.until(lambda: refused("Cup: final") and refused("The club's week"))
        d.deny(0, announced=False)
        await d.posted(its_round, "Cup: final")
        await d.posted(its_round, "The club's week")
        check_conduct(d)


async def test_a_digest_that_was_made_up_for_is_not_followed_by_another(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        olga, now = await d.join("Olga", MANAGE_SERVER), datetime.now(UTC)
        for sheet, days_ago in (("Ann - Ben 1-0", 6), ("Cy - Di 1-0", 1)):
            await enter_sheet(d, olga, sheet)
            dated = "UPDATE results SET reported_at = ? WHERE id = (SELECT max(id) FROM results)"
            store(d, dated, f"{now - timedelta(days_ago):%Y-%m-%d %H:%M:%S}")
        missed = now - timedelta(days=5)
        await d.run(olga, "club together", digest="on", day=f"{missed:%A}", hour=missed.hour)
        await d.stop()
        store(d, "UPDATE servers SET settings = json_set(settings, '$.digests_since', 0)")
        await d.restart()
        await d.until(lambda: d.query("SELECT * FROM notes WHERE value LIKE '%\"is_done\": true%'"))
        await d.run(olga, "club together", day=f"{now:%A}", hour=now.hour)
        await d.quiet(2)
        assert len(public(d, "The club's week")) == 1
        check_conduct(d)


async def test_a_daily_dm_that_cannot_be_noted_as_sent_is_not_sent_again(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        ann = await d.join("Ann")
        full = "BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
        store(d, f"CREATE TRIGGER full BEFORE UPDATE OF told_at ON followers {full}")
        await d.run(ann, "link", lichess=site_name(d, "daily"))
        await d.press(ann, await d.run(ann, "follow"), "Send me a daily DM")
        letters = await d.until(lambda: public(d, "Your chess today"))
        d._nonces.clear()
        await d.until(lambda: d.logged.count("A daily message has to wait") >= 3)
        assert public(d, "Your chess today") == letters


async def test_daily_dms_are_paced_and_sent_once_whatever_fails(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        members = ann, ben, cleo = [await d.join(name) for name in ("Ann", "Ben", "Cleo")]
        d.faults["POST users/@me/channels"] = (403, 40003)  # too many DMs are being opened
        for member in members:
            await d.run(member, "link", lichess=site_name(d, "daily"))
            await d.press(member, await d.run(member, "follow"), "Send me a daily DM")
        await d.until(lambda: any(event.status == 403 for event in d.events))
        d.faults = {f"POST channels/{ann['user']['id']}/": (503, 0)}
        await d.until(lambda: len(public(d, "Your chess today")) == 2)
        assert d.query("SELECT count(*) FROM followers WHERE told_at IS NULL") >= [(1,)]

        d.faults, d.unanswered = {}, "POST channels/"
        letters = await d.until(lambda: len(sent := public(d, "Your chess today")) == 3 and sent)
        await d.kill()
        d.unanswered = None
        d._nonces.clear()  # as if the bot had stayed down for long
        await d.restart()
        await d.until(lambda: not d.query("SELECT * FROM followers WHERE told_at IS NULL"))
        assert public(d, "Your chess today") == letters
        assert [m["channel_id"] for m in letters] == [m["user"]["id"] for m in (ben, cleo, ann)]
        assert not d.query("SELECT * FROM followers WHERE dm_refused")
        times = [e.at for e in d.events if e.status == 200 and "chess today" in json.dumps(e.body)]
        assert min(later - earlier for earlier, later in pairwise(times)) > 0.5
        check_conduct(d)


async def test_a_deleted_leaderboard_is_forgotten_and_not_owed(d, ann, ben, olga):
    pins = f"SELECT json_extract(settings, '$.pins') FROM servers WHERE id = {d.guild_id}"
    await d.run(olga, "club pin")
    assert d.query(pins) != [("{}",)]
    d.faults[f"PATCH channels/{d.channel_id}/messages/{d.pinned[-1]}"] = (404, 10008)
    await d.run(ann, "elo", opponent=ben, result="loss")
    await d.until(lambda: d.query(pins) == [("{}",)])
    assert not owed(d)


async def test_a_waiting_game_that_a_kill_left_unnoted_follows_its_result(tmp_path):
    async with running_bot(tmp_path, KIBITZ_LICHESS__POLL_SECONDS="0.2") as d:
        ann, ben, olga = await d.join("Ann"), await d.join("Ben"), await d.join("O", MANAGE_SERVER)
        names = site_name(d, "ann"), site_name(d, "ben")
        for member, name in zip((ann, ben), names, strict=True):
            await d.run(member, "link", lichess=name)
        first = await first_round(d, olga, ann, ben, clock="10+5")
        await d.run(olga, "club settings", confirmation="organiser")
        await d.press(ben, await d.press(ben, first, "My game"), "Play on Lichess")
        d.unanswered = "POST channels/"
        d.sites.replies["/game/export/chal0000"] = lichess_export("chal0000", SCHOLAR, *names)
        game = await d.posted(first, "1–0")
        await d.kill()
        d.unanswered = None
        await d.restart()
        await d.until(
            lambda: not d.query("SELECT * FROM tournaments WHERE revision > shown_revision")
        )
        pending = await d.run(olga, "club pending")
        one = await d.press(olga, pending, "Settle one", *options(pending).values())
        await d.press(olga, one, "Confirm")
        await shows(d, game, "Recorded")
        check_conduct(d)
