"""Through the real process: what 2,000 servers cost at the start, and while nothing is due."""

import asyncio
import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import psutil

from benchmarks.common import print_table, stay_on_loopback
from bot.club.ledger.change import Change
from bot.community.schedule import ScheduledPost, due_post, note_post
from bot.storage.database import Database
from bot.storage.migrate import migrate
from tests.club.office import Office
from tests.e2e.driver import stand_ins

SERVERS, START_SECONDS, IDLE_MINUTES = 2000, 55, 2


async def fill(d, count, posts):
    """Each has a few games. With `posts`, its latest puzzle and digest have been posted."""
    database, at = Database(d.env["KIBITZ_DATABASE__URL"]), datetime.now(UTC)
    await migrate(database)
    for _ in range(count):
        club = Office(database, server := int(d.new_server()))
        await club.enter("Ann - Ben 1-0\nCleo - Dev 0-1\nAnn - Dev 1/2")
        if posts:
            on = dict.fromkeys(("puzzle_channel", "digest_channel"), int(d.channel_id))
            await club.do(Change.configure, posting_hour=(at.hour + 12) % 24, **on)
        settings = await club.ledger.settings(server)
        for what in ScheduledPost:
            if due := await due_post(database, server, settings, what, at):
                await note_post(database, server, what, replace(due, is_done=True))
    await database.close()


async def measure(count, posts):
    with tempfile.TemporaryDirectory() as folder:
        async with stand_ins(Path(folder)) as d:
            await fill(d, count, posts)
            await d.restart()
            await asyncio.sleep(START_SECONDS)
            start = sum(psutil.Process(d.pid).cpu_times()[:2])
            await asyncio.sleep(60 * IDLE_MINUTES)
            idle = sum(psutil.Process(d.pid).cpu_times()[:2]) - start
            assert not d.violations and "Traceback" not in d.logged, d.logged
    return [count, "on" if posts else "off", f"{start:.1f}", f"{idle / IDLE_MINUTES:.2f}"]


async def main():
    rows = [await measure(*each) for each in ((1, False), (SERVERS, False), (SERVERS, True))]
    print_table(["Servers", "Puzzle and digest", "CPU s, first minute", "CPU s a minute"], rows)


if __name__ == "__main__":
    stay_on_loopback()
    asyncio.run(main())
