"""Through the real bot process and the stand-ins: latency, load, rest, and one worker or two."""

import argparse
import asyncio
import itertools
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import fmean, median

import psutil

from benchmarks.common import AS_INSTALLED, megabytes, percentile, print_table, stay_on_loopback
from bot.sites.lichess_export import read_export
from tests import heavy
from tests.e2e.driver import MANAGE_SERVER, Driver, labels, running_bot, text_of
from tests.samples import LEGAL, pgn
from tests.standins.discord.world import Reply
from tests.standins.postgres import postgres_server


def publish(d, number, export):
    key = f"game{number:04}"
    d.sites.replies[f"/game/export/{key}"] = export | {"id": key}
    return f"https://lichess.org/game/{key}"


def unanalysed(export, plies=None):
    moves = " ".join(export["moves"].split()[:plies])
    return export | {"analysis": [], "moves": moves, "status": "resign", "winner": "white"}


def reviews(d):
    return [message for message in d.messages.values() if "Key moments" in labels(message)]


def is_delivered(reply):
    return any("Key moments" in labels(message) for message in (reply.message, *reply.followups))


async def latency(exports, folder):
    async def timed(action):
        reply = await action
        message = await d.answer(asyncio.sleep(0, reply))
        answered = [e.at for e in d.events if reply.request["token"] in e.path][-1]
        return message, 1000 * (answered - reply.sent)

    async with running_bot(folder, **AS_INSTALLED) as d:
        ann, times, sizes = await d.join("Ann"), defaultdict(list), []
        for number, export in enumerate(exports[:10]):
            link = publish(d, number, export)
            for name in ("Link, analysed by Lichess", "Link, stored"):
                review, taken = await timed(d.slash(ann, "review", game=link))
                times[name].append(taken)
                await d.until(lambda r=review: r["attachments"])
                await d.quiet(2.5 if name != "Link, stored" else 0)  # the lines are being filled in
            paste = pgn(export["moves"], read_export(export).game.result)
            await d.review(ann, paste)
            times["Paste, stored"].append((await timed(d.slash(ann, "review", game=paste)))[1])
            walk = await d.press(ann, review, "Key moments")
            back = "‹ Move" in labels(walk)
            times["Step"] += [
                (await timed(d.click(ann, walk, "Move ›" if step % 2 == back else "‹ Move")))[1]
                for step in range(4)
            ]
            more = await d.press(ann, review, "More")
            replay, taken = await timed(d.click(ann, more, "Replay"))
            times["Replay"].append(taken)
            sizes.append(len(d.file_of(replay)))
            walk = await d.press(ann, review, "Key moments")
            for label in ("Show why", "Step ›", "Step ›"):
                if label in labels(walk):
                    times[label].append((await timed(d.click(ann, walk, label)))[1])
    print_table(
        ["Until the finished embed", "Median ms", "Slowest ms"],
        [[k, round(median(v)), round(max(v))] for k, v in times.items()],
    )
    print(f"Replays: {median(sizes) / 1000:.0f} KB, and at most {max(sizes) / 1000:.0f} KB")


async def send_heavy(d: Driver, sent: list[asyncio.Future[Reply]]) -> None:
    """Every ten seconds, all the inputs that are slow to read. Lichess is slow after the first."""
    olga, tagged = await d.join("Olga", MANAGE_SERVER), itertools.count()
    while True:
        mallory = await d.join("Mallory")
        for file in heavy.GAMES:
            await d.say(mallory, "", file)
        actions = [d.slash(mallory, "review", file=file) for file in heavy.GAMES]
        actions += [d.slash(olga, "club import", file=file) for file in heavy.WORKBOOKS]
        for number in itertools.islice(tagged, 4):
            game = pgn(LEGAL, Site=f"https://lichess.org/slow{number:04}")
            actions.append(d.slash(await d.join("Tagger"), "review", game=game))
        sent += map(asyncio.ensure_future, actions)
        await asyncio.sleep(10)
        d.sites.delay = 2


async def load(exports, folder, count=200):
    async with running_bot(folder, **AS_INSTALLED) as d:
        members = [await d.join(f"Member {number}") for number in range(count)]
        light, memory, kills = [], [], 0
        # Openings of different lengths make distinct games out of a few.
        cuts = (
            (export, plies)
            for plies in range(8, 200)
            for export in exports
            if len(export["moves"].split()) >= plies
        )
        games = {game["moves"]: game for game in itertools.starmap(unanalysed, cuts)}
        links = [publish(d, *numbered) for numbered in enumerate(list(games.values())[:count])]
        start = d.now()
        asked = [
            asyncio.ensure_future(d.slash(m, "review", game=link))
            for m, link in zip(members, links, strict=True)
        ]
        sent = []
        sending = asyncio.ensure_future(send_heavy(d, sent))
        commands = itertools.cycle(
            [
                ("accuracy", {"best": 20, "good": 12}),
                ("leaderboard", {}),
                ("rating", {}),
                ("help", {}),
            ]
        )
        for tick in range(1, 20 * 900):
            name, options = next(commands)
            light.append(asyncio.ensure_future(d.slash(members[tick % count], name, **options)))
            await asyncio.sleep(start + tick / 20 - d.now())
            if tick % 200 == 0:
                with suppress(IndexError, psutil.Error):
                    d.engines[0].kill()
                    kills += 1
            if tick % 20 == 0:
                memory.append(megabytes(d.pid))
                if tick % 400 == 0:
                    print(f"{tick // 20} s: {len(reviews(d))} delivered", file=sys.stderr)
                if all(task.done() and is_delivered(task.result()) for task in asked):
                    break
        seconds = d.now() - start
        sending.cancel()
        groups = {
            "Reviews": await asyncio.gather(*asked),
            "Light commands": await asyncio.gather(*light),
            "Heavy inputs": await asyncio.gather(*sent),
        }
        groups["All"] = [reply for replies in groups.values() for reply in replies]
        rows = [
            [
                name,
                len(replies),
                *(
                    round(1000 * percentile([r.ack_seconds or 3 for r in replies], share))
                    for share in (0.5, 0.99, 1)
                ),
            ]
            for name, replies in groups.items()
        ]
        print_table(
            ["First response", "Count", "Median ms", "99th percentile ms", "Slowest ms"], rows
        )
        quarters = [round(memory[(len(memory) - 1) * quarter // 4]) for quarter in range(5)]
        delivered = sum(map(is_delivered, groups["Reviews"]))
        print(f"{delivered} of {count} delivered in {seconds:.0f} s; {kills} engines killed")
        quick = sum(text_of(review).endswith("quick") for review in reviews(d))
        print(f"{quick} of {len(reviews(d))} reviews were quick")
        print(f"{len(d.violations)} violations; MB by quarter {quarters}, peak {max(memory):.0f}\n")


async def rest(exports, folder):
    """The same games on engines that are running, and on engines that have stopped."""

    def with_engines():
        return megabytes(d.pid) + sum(engine.memory_info().rss for engine in d.engines) / 1e6

    rows = []
    for name, idle_seconds in (("Running", "0"), ("Stopped", "2")):
        (home := Path(folder) / name).mkdir()
        async with running_bot(home, **AS_INSTALLED, KIBITZ_ENGINE__IDLE_SECONDS=idle_seconds) as d:
            olga, times = await d.join("Olga", MANAGE_SERVER), []
            await d.run(olga, "club import", file=heavy.WORKBOOKS[0])  # which starts the readers
            for number, export in enumerate(exports[:6]):
                await asyncio.sleep(4.5)
                held, start = with_engines(), d.now()
                await d.review(olga, publish(d, number, unanalysed(export)))
                times.append(d.now() - start)
            rows.append([name, round(held), " ".join(f"{seconds:.1f}" for seconds in times)])
            rows[-1].append(f"{fmean(times):.2f}")
    print_table(["Engines", "MB while quiet", "Seconds a review", "Mean"], rows)


async def workers(exports, folder, count=8):
    rows = []
    with postgres_server() as new_database:
        for size in (1, 2):
            env = {
                "KIBITZ_DATABASE__URL": new_database(),
                "KIBITZ_QUEUE__WORKERS": "true",
                "KIBITZ_ENGINE__PROCESSES": "1",
                "KIBITZ_ENGINE__NODES_PERCENT": "100",
            }
            async with running_bot(folder, **env) as d:
                command = [Path(sys.executable).with_name("kibitz"), "worker"]
                started = [
                    subprocess.Popen(command, env=d.env, stderr=subprocess.DEVNULL)
                    for _ in range(size)
                ]
                try:
                    await d.until(lambda size=size: f"Workers running: {size}" in d.logged)
                    start = d.now()
                    for number, export in enumerate(exports[:count]):
                        await d.slash(
                            await d.join("Ann"),
                            "review",
                            game=publish(d, number, unanalysed(export)),
                        )
                    await d.until(lambda: len(reviews(d)) == count, 900)
                    rows.append([size, count, f"{d.now() - start:.1f}"])
                finally:
                    for worker in started:
                        worker.kill()
    print_table(["Workers of one engine", "Quick reviews", "Seconds"], rows)


if __name__ == "__main__":
    stay_on_loopback()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["latency", "load", "rest", "workers"])
    parser.add_argument("export", type=Path, help="Lichess games with analysis, as NDJSON")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(
            globals()[args.which](
                list(map(json.loads, args.export.read_text().splitlines())), scratch
            )
        )
