"""The ledger of a very large club, and of one a tenth of its size."""

import asyncio
import gc
import random
import tempfile
import time
from datetime import date, timedelta
from statistics import median

from benchmarks.common import print_table
from bot.club.results import corrections, reporting
from bot.club.results.second_reports import file_report
from bot.club.values import Member
from bot.runtime.tasks import favour_the_event_loop
from bot.storage.database import Database
from bot.storage.migrate import migrate
from cogs.common.leaderboard import View, table_reply
from tests.club.office import Office

_FIRST_ID = 10**17


async def milliseconds(work):
    start = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - start)


async def measure(club, players, results):
    ledger = club.ledger
    chooser, today, lines = random.Random(0), date.today(), ["Date,White,Black,Result"]
    for number in range(results):
        day = today - timedelta(days=2000 - 2000 * number // results)
        one, other = (f"Player {n} <@{_FIRST_ID + n}>" for n in chooser.sample(range(players), 2))
        lines.append(f"{day},{one},{other},{chooser.choice(['1-0', '0-1', '1/2'])}")

    async def record(number):
        one, other = (
            Member(_FIRST_ID + n, f"Player {n}") for n in chooser.sample(range(players), 2)
        )
        await file_report(
            ledger, 1, one, reporting.ResultReport(one, other, 0, today, f"event {number}")
        )

    async def correct(score):
        async with ledger.change(1, "edit", 1) as change:
            await corrections.edit_result(change, 1, score=score)

    def leaderboard():
        return milliseconds(table_reply(ledger, 1, View("main"), 0, Member(_FIRST_ID, "")))

    imported = await milliseconds(club.load("\n".join(lines)))
    gc.collect()
    recorded = [await milliseconds(record(number)) for number in range(30)]
    shown, corrected, meanwhile = [await leaderboard() for _ in range(30)], [], []
    async with ledger.read(1) as reader:
        first_score = (await reader.result(1)).score
    for step in (1, 2, 3):
        correcting = asyncio.create_task(milliseconds(correct((first_score + step / 2) % 1.5)))
        while not correcting.done():
            meanwhile.append(await leaderboard())
            await asyncio.wait([correcting], timeout=0.2)
        corrected.append(correcting.result())
    figures = (median(recorded), median(shown), median(corrected), max(meanwhile), imported)
    return [f"{players:,}", f"{results:,}", *(f"{figure:,.0f}" for figure in figures)]


async def main():
    favour_the_event_loop()
    rows = []
    for size in ((100, 10_000), (1000, 100_000)):
        with tempfile.TemporaryDirectory() as folder:
            database = Database(f"sqlite:///{folder}/kibitz.db")
            await migrate(database)
            rows.append(await measure(Office(database), *size))
            await database.close()
    header = ["Players", "Results", "Record ms", "Leaderboard ms", "Correct the first game ms"]
    print_table([*header, "Slowest leaderboard meanwhile ms", "Import ms"], rows)


if __name__ == "__main__":
    asyncio.run(main())
