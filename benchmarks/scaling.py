"""One engine against two, what the highlights cost, and how time and memory grow with the input."""

import argparse
import asyncio
import time
import tracemalloc
from collections import Counter
from dataclasses import replace

from benchmarks.common import engine_cpu, engines, load_games, metered, print_table
from bot.analysis import Effort
from bot.engine.analyser import LocalAnalyser
from bot.games.pgn import clean_pgn, read_game, split_games
from bot.review.build import build_review
from bot.scoring.labels import Scheme


async def two_engines(games):
    walls, cpus, same, looks = Counter(), Counter(), 0, 0
    async with engines(1) as one, engines(2) as two:
        for game in games:
            runs = [await metered(pool, game, Effort.STANDARD) for pool in (one, two)]
            same += runs[0].analysis == runs[1].analysis
            looks += runs[1].first_look
            for count, run in enumerate(runs, 1):
                walls[count] += run.wall
                cpus[count] += run.cpu
    rows = [[n, f"{walls[n]:.1f}", f"{cpus[n]:.1f}", f"{walls[1] / walls[n]:.2f}×"] for n in walls]
    print_table(["Engines", "Wall s", "Engine CPU s", "Speed-up"], rows)
    print(f"Identical analyses: {same} of {len(games)}\n")
    wall, look = walls[2] / len(games), looks / len(games)
    print(f"On two engines: {wall:.2f} s a game, and {look:.2f} s to a first look\n")


async def cost_of_extras(games):
    """The CPU of the passes that only reasons need, which are the last fifth of the progress."""
    spent, before, is_extra = Counter(), 0, False

    def watch(progress):
        nonlocal before, is_extra
        spent[is_extra] += (used := engine_cpu(pool)) - before
        before, is_extra = used, progress.done > 0.799

    async with engines(1) as pool:
        for game in games:
            before, is_extra = engine_cpu(pool), False
            await LocalAnalyser(pool).analyse(game, Effort.STANDARD, watch)
    print(f"The checks add {spent[True] / spent[False]:.1%} to the engines' CPU\n")


def measured(work):
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [f"{seconds:.3f}", f"{peak / 1e6:.1f}"]


async def growth(games):
    longest, rows = max(games, key=lambda game: len(game.moves)), []
    async with engines() as pool:
        for plies in (len(longest.moves) // 10, len(longest.moves) // 10 * 10):
            game = replace(longest, moves=longest.moves[:plies], clocks=())
            run = await metered(pool, game, Effort.QUICK)
            rows.append([f"Analyse {plies} plies, quick", f"{run.cpu + run.own_cpu:.3f}", ""])
            build_review(game, run.analysis, Scheme.CHESSCOM)
            rows.append(
                [
                    f"Label {plies} plies",
                    *measured(lambda g=game, r=run: build_review(g, r.analysis, Scheme.CHESSCOM)),
                ]
            )
    for count in (20, 200):
        text = "\n\n".join([clean_pgn(replace(games[0], clocks=()))] * count)
        rows.append(
            [
                f"Read {count} games",
                *measured(lambda t=text: [read_game(g) for g in split_games(t)]),
            ]
        )
    print_table(["Work", "CPU s", "Peak MB"], sorted(rows, key=lambda row: row[0].split()[0]))


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a PGN or a Lichess export")
    parser.add_argument("--games", type=int, default=5)
    args = parser.parse_args()
    games = [found.game for found in load_games(args.source)]
    await two_engines(games[: args.games])
    await cost_of_extras(games[: args.games])
    await growth(games)


if __name__ == "__main__":
    asyncio.run(main())
