"""One server's /elo, ten times a second, while another moves a very large history about."""

import argparse
import asyncio
import itertools
import random
import tempfile
from collections.abc import Awaitable, Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from benchmarks.common import megabytes, percentile, print_table, stay_on_loopback
from tests.e2e.driver import MANAGE_SERVER, Driver, check_conduct, running_bot, text_of
from tests.standins.discord.world import Reply, Upload

_PATIENCE = 600
_Message = dict[str, Any]


def history(rows: int, players: int = 1000) -> Upload:
    chooser, lines = random.Random(0), ["Date,White,Black,Result"]
    names = ["".join(chooser.choices("aeioubdklmnprst", k=12)).title() for _ in range(players)]
    for number in range(rows):
        day = date.today() - timedelta(days=2001 - 2000 * number // rows)
        one, other = chooser.sample(names, 2)
        lines.append(f"{day},{one},{other},{chooser.choice(['1-0', '0-1', '1/2'])}")
    return Upload("history.csv", "\n".join(lines).encode())


async def measure(d: Driver, rows: int) -> None:
    large = d.guild_id
    olga, ann, ben = await d.join("Olga", MANAGE_SERVER), await d.join("Ann"), await d.join("Ben")
    small, file, table = d.new_server(), history(rows), []
    days = (date(2000, 1, 1) + timedelta(number) for number in itertools.count())

    async def in_server(server: str, action: Callable[[], Awaitable[Reply]]) -> Reply:
        d.guild_id = server
        return await action()

    def report() -> Awaitable[Reply]:
        played = str(next(days))  # each on a day of its own, or it would be a question
        return d.slash(ann, "elo", opponent=ben, result="loss", date=played)

    async def step(name: str, action: Callable[[], Awaitable[Reply]], says: str) -> _Message:
        async def finished() -> _Message:
            reply = await in_server(large, action)

            def shown() -> list[_Message]:
                said = (reply.message, *reply.followups)
                return [m for m in said if says in text_of(m) + str(m["attachments"])]

            return dict((await d.until(shown, _PATIENCE))[0])

        start, work, peak, games = d.now(), asyncio.ensure_future(finished()), 0.0, []
        for tick in itertools.count(1):
            games.append(asyncio.ensure_future(in_server(small, report)))
            peak = max(peak, await asyncio.to_thread(megabytes, d.pid))
            if (await asyncio.wait([work], timeout=start + tick / 10 - d.now()))[0]:
                break
        seconds, replies = d.now() - start, await asyncio.gather(*games)
        await d.quiet(1)
        # The last request with an interaction's token is the one that shows its reply.
        last = {part: event.at for event in d.events for part in event.path.split("/")}
        waits = [last[reply.request["token"]] - reply.sent for reply in replies]
        shares = (round(1000 * percentile(waits, share)) for share in (0.5, 0.99))
        table.append([name, f"{seconds:.1f}", len(waits), *shares, round(peak)])
        return work.result()

    def club(command: str, **options: object) -> Callable[[], Awaitable[Reply]]:
        return lambda: d.slash(olga, f"club {command}", **options)

    preview = await step("Preview the file", club("import", file=file), "Preview:")
    recorded = await step("Record it", lambda: d.click(olga, preview, "Record"), "Recorded:")
    [(first, score)] = d.query(f"SELECT min(id), score FROM results WHERE server_id = {large}")
    correction = club("edit", id=first, result="0-1" if score else "1-0")
    await step("Correct its first game", correction, "Corrected")
    await step("Preview it again", club("import", file=file), "Nothing new")
    await step("Export it", club("export"), ".xlsx")
    d.guild_id = large
    asked = await d.press(olga, recorded, "Undo")  # because its first game was corrected
    await step("Undo the import", lambda: d.click(olga, asked, "Undo all of it"), "Undone")
    header = ["Meanwhile", "Seconds", "/elo count", "Median ms", "99th percentile ms", "Peak MB"]
    print_table(header, table)
    check_conduct(d)


async def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        async with running_bot(Path(folder)) as d:
            await measure(d, rows)


if __name__ == "__main__":
    stay_on_loopback()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    asyncio.run(main(parser.parse_args().rows))
