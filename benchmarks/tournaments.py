"""A Swiss or a Keizer through the real process: each preview's time, and what others feel."""

import argparse
import asyncio
import random
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import percentile, print_table, stay_on_loopback
from tests.club.office import ago
from tests.e2e.driver import MANAGE_SERVER, labels, running_bot, text_of
from tests.e2e.steps import import_file
from tests.standins.discord.rules import LOADING
from tests.standins.discord.world import Upload
from tests.tournaments.hall import trf

OPEN_BOARDS = """
    SELECT w.rating, b.rating, wp.name, bp.name FROM boards
    JOIN entrants w ON w.id = white_id JOIN players wp ON wp.id = w.player_id
    JOIN entrants b ON b.id = black_id JOIN players bp ON bp.id = b.player_id
    WHERE round_id = (SELECT max(id) FROM rounds)
"""


async def beside_light_commands(d, member, work, delays):
    """Its outcome and its seconds. Meanwhile another member asks for /rating ten times a second."""
    start, task = d.now(), asyncio.ensure_future(work)
    ended = []
    task.add_done_callback(lambda _: ended.append(d.now()))
    while not ended:
        delays.append(1000 * (await d.slash(member, "rating")).ack_seconds)
        await asyncio.wait([task], timeout=0.1)
    return await task, ended[0] - start


async def patiently(d, member, command, **options):
    reply = await d.slash(member, command, **options)
    await d.until(lambda: not reply.message["flags"] & LOADING, 300)
    return await d.answer(asyncio.sleep(0, reply))


async def play_round(d, olga, chooser, **dated):
    rows = ["White,Black,Result"]
    for own, other, white, black in d.query(OPEN_BOARDS):
        wins = chooser.random() < 1 / (1 + 10 ** ((other - own) / 400))
        rows.append(
            f"{white},{black},{'1/2-1/2' if chooser.random() < 0.2 else '1-0' if wins else '0-1'}"
        )
    file = Upload("round.csv", "\n".join(rows).encode())
    preview = await d.run(olga, "club import", file=file, **dated)
    await d.press(olga, preview, "Record")


async def event(folder, players, rounds):
    chooser, seconds, idle, busy = random.Random(players), [], [], []
    ratings = sorted((chooser.randint(1000, 2300) for _ in range(players)), reverse=True)
    field = [(f"Player {own}", rating, "0.0") for own, rating in enumerate(ratings, 1)]
    async with running_bot(folder) as d:
        olga, ann = await d.join("Olga", MANAGE_SERVER), await d.join("Ann")
        file = Upload("open.trf", trf(*field, head=f"012 Open\n142 {rounds}").encode())
        await d.press(olga, await d.run(olga, "tournament import", file=file), "Record")
        await d.restart()  # so that the first preview finds nothing warm
        for _ in range(rounds):
            await d.quiet(2)
            await beside_light_commands(d, ann, asyncio.sleep(1), idle)
            preview, taken = await beside_light_commands(
                d, ann, patiently(d, olga, "tournament pair"), busy
            )
            assert "Publish" in labels(preview), text_of(preview)
            seconds.append(taken)
            await d.press(olga, preview, "Publish")
            await play_round(d, olga, chooser)
        table = await patiently(d, olga, "tournament standings")
        assert "Final standings" in text_of(table)
        pdf, printing = await beside_light_commands(
            d, ann, patiently(d, olga, "tournament export", format="pdf"), []
        )
        assert not d.violations, d.violations
        return [
            players,
            *(f"{figure:.2f} s" for figure in (seconds[0], median(seconds), max(seconds))),
            *(f"{median(each):.0f} / {percentile(each, 0.99):.0f} ms" for each in (idle, busy)),
            f"{printing:.1f} s, {len(d.file_of(pdf)) / 1e6:.1f} MB",
        ]


async def keizer_season(folder, players, rounds):
    """Nine in ten come on each night. The last round is previewed after a restart, too."""
    chooser, seconds, busy = random.Random(players), [], []
    names = [f"Player {own}" for own in range(1, players + 1)]
    roster = "\n".join(["Name,Rating", *(f"{n},{chooser.randint(1000, 2300)}" for n in names)])
    async with running_bot(folder) as d:
        olga, ann = await d.join("Olga", MANAGE_SERVER), await d.join("Ann")
        await import_file(d, olga, roster)
        await d.run(olga, "tournament create", name="Season", format="Keizer")
        await d.run(olga, "tournament add", players=", ".join(names))

        async def previewed(night):
            await d.quiet(2)
            pairing = patiently(d, olga, "tournament pair", date=night)
            preview, taken = await beside_light_commands(d, ann, pairing, busy)
            assert "Publish" in labels(preview), text_of(preview)
            return preview, taken

        for number in range(1, rounds + 1):
            night = str(ago(7 * (rounds - number)))
            here = chooser.sample(names, players * 9 // 10)
            await d.run(olga, "tournament check-in", players=", ".join(here))
            if number == rounds:
                await d.restart()
                _, cold = await previewed(night)
                await d.run(olga, "tournament keizer", rematch_after=rounds)
                _, strict = await previewed(night)
                await d.run(olga, "tournament keizer", rematch_after=4)
            preview, taken = await previewed(night)
            seconds.append(taken)
            await d.press(olga, preview, "Publish")
            await play_round(d, olga, chooser, date=night)
        assert not d.violations, d.violations
    late = seconds[-10:]
    figures = (f"{figure:.2f} s" for figure in (median(late), max(late), cold, strict))
    return [players, *figures, f"{median(busy):.0f} / {percentile(busy, 0.99):.0f} ms"]


async def keizer(sizes, rounds):
    rows = []
    for players in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(await keizer_season(Path(scratch), players, rounds))
    late = ["Median of the last ten", "Slowest of those", "The last, after a restart"]
    print_table(
        ["Players", *late, "The last, with no rematch all season", "`/rating` meanwhile"], rows
    )


async def swiss(sizes, rounds):
    rows = []
    for players in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(await event(Path(scratch), players, rounds))
    headings = [
        "Players",
        "First preview",
        "Median",
        "Slowest",
        "`/rating`, idle",
        "During a preview",
        "Print",
    ]
    print_table(headings, rows)


if __name__ == "__main__":
    stay_on_loopback()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", type=int, nargs="*")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--keizer", action="store_true")
    args = parser.parse_args()
    if args.keizer:
        asyncio.run(keizer(args.players or [100], args.rounds or 30))
    else:
        asyncio.run(swiss(args.players or [20, 100, 500], args.rounds or 9))
