"""The live pages of a large club: each one's time, and what members feel during a flood."""

import argparse
import asyncio
import itertools
import random
import re
import socket
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import aiohttp

from benchmarks.common import percentile, print_table, stay_on_loopback
from benchmarks.neighbours import history
from benchmarks.tournaments import beside_light_commands, patiently, play_round
from tests.e2e.driver import MANAGE_SERVER, check_conduct, running_bot
from tests.standins.discord.world import Upload
from tests.tournaments.hall import trf

_TRIES, _FLOOD_SECONDS = 9, 10


async def flood(urls: list[str], connections: int) -> None:
    """Each connection asks again as soon as it is answered."""
    answers, turn, end = Counter[int](), itertools.cycle(urls), time.monotonic() + _FLOOD_SECONDS

    async def ask(session: aiohttp.ClientSession) -> None:
        while time.monotonic() < end:
            async with session.get(next(turn)) as response:
                await response.read()
                answers[response.status] += 1

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        askers = [asyncio.ensure_future(ask(session)) for _ in range(connections)]
        await asyncio.wait(askers, timeout=_FLOOD_SECONDS)
        for each in askers:
            each.cancel()
    print(", ".join(f"{count} × {status}" for status, count in sorted(answers.items())))


async def fill(d, olga, players: int) -> None:
    """Twenty games each, and a Swiss of them all."""
    file = history(10 * players, players)
    await d.press(olga, await patiently(d, olga, "club import", file=file), "Record")
    field = [(name, 1500, "0.0") for [name] in d.query("SELECT name FROM players")]
    report = Upload("open.trf", trf(*field, head="012 Open\n142 5").encode())
    await d.press(olga, await patiently(d, olga, "tournament import", file=report), "Record")
    for _ in range(5):
        await d.press(olga, await patiently(d, olga, "tournament pair"), "Publish")
        await play_round(d, olga, random.Random(0))


async def milliseconds(session: aiohttp.ClientSession, url: str) -> float:
    began = time.monotonic()
    async with session.get(url, raise_for_status=True) as response:
        await response.read()
    return 1000 * (time.monotonic() - began)


async def time_pages(d, ann, url: str) -> None:
    rows = []
    async with aiohttp.ClientSession() as session:
        for key in ("ratings", "season-0", "player-7", "event-1"):
            first, made, kept = await milliseconds(session, url + key), [], []
            for _ in range(_TRIES):
                await d.run(ann, "page name", shown=True)  # after which no page is kept
                await asyncio.sleep(1.5)
                made.append(await milliseconds(session, url + key))
                await asyncio.sleep(0.05)
                kept.append(await milliseconds(session, url + key))
            rows.append(
                [key, *(f"{ms:.0f}" for ms in (first, median(made), max(made), median(kept)))]
            )
    print_table(["Page, in ms", "First ever", "After a change", "Slowest", "Kept"], rows)


async def time_commands(d, ann, url: str, players: int, connections: int) -> None:
    floods = {
        "No flood": [],
        "One page": [url],
        "Every player's page": [f"{url}player-{own}" for own in range(1, players + 1)],
        "Wrong addresses": [f"{url[:-3]}/"],
        "No flood, again": [],
    }
    rows = []
    for name, urls in floods.items():

        async def flooding(urls: list[str] = urls) -> str:
            if not urls:
                return await asyncio.sleep(_FLOOD_SECONDS, "")
            command = [sys.executable, "-m", __spec__.name, "--connections", str(connections)]
            process = await asyncio.create_subprocess_exec(*command, "--flood", *urls, stdout=-1)
            return (await process.communicate())[0].decode().strip()

        answers, _ = await beside_light_commands(d, ann, flooding(), delays := [])
        rows.append([name, f"{median(delays):.0f}", f"{percentile(delays, 0.95):.0f}", answers])
        await asyncio.sleep(3)
    print_table(["/rating, in ms", "Median", "95%", "Pages answered"], rows)


async def measure(folder: Path, players: int, connections: int) -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    async with running_bot(folder, KIBITZ_WEB__PORT=str(port)) as d:
        olga, ann = await d.join("Olga", MANAGE_SERVER), await d.join("Ann")
        await fill(d, olga, players)
        began, preview = d.now(), await patiently(d, olga, "page preview")
        print(f"The file: {len(d.file_of(preview)) / 1e6:.1f} MB in {d.now() - began:.1f} s")
        await d.press(olga, preview, "Turn it on")
        url = re.findall("<(.*)>", preview["content"])[0]
        await d.restart()  # so that the first request finds nothing warm
        await d.quiet(2)
        await time_pages(d, ann, url)
        await time_commands(d, ann, url, players, connections)
        check_conduct(d)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=500)
    parser.add_argument("--connections", type=int, default=500)
    parser.add_argument("--flood", nargs="+", help=argparse.SUPPRESS)
    given = parser.parse_args()
    stay_on_loopback()
    with tempfile.TemporaryDirectory() as temporary:
        if given.flood:
            asyncio.run(flood(given.flood, given.connections))
        else:
            asyncio.run(measure(Path(temporary), given.players, given.connections))
