"""One effort against other ways to search a game: CPU, and agreement with Lichess."""

import argparse
import asyncio
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean

from benchmarks import baselines
from benchmarks.agreement import estimate, ratio, tally
from benchmarks.common import engines, half, metered, print_table
from bot.analysis import Effort
from bot.engine.host import usable_cpus


async def every_method(args, game):
    """One after another, so that a drift in the machine's speed touches them all alike."""
    async with engines(1) as pool:
        rivals = {
            Effort.QUICK: {
                "peers' recipe, packaged": (args.packaged, baselines.PEERS),
                "flat": (pool.path, baselines.flat(args.flat_nodes)),
            },
            Effort.STANDARD: {"peers' recipe": (pool.path, baselines.PEERS)},
            Effort.DEEP: {"Lichess's budget": (pool.path, baselines.LICHESS)},
        }
        runs = {name: baselines.search(*how, game) for name, how in rivals[args.effort].items()}
        return runs | {args.effort.value: await metered(pool, game, args.effort)}


def measure(args, game):
    return asyncio.run(every_method(args, game))


def report(found, results):
    """A table of every method, against the first."""
    runs = {name: [result[name] for result in results] for name in results[0]}
    reference = next(iter(runs))
    tallies = {
        name: [tally(f, r.analysis) for f, r in zip(found, each, strict=True)]
        for name, each in runs.items()
    }
    cpu = {name: fmean(run.cpu for run in each) for name, each in runs.items()}
    rows = []
    for name, counts in tallies.items():
        same = [100 * x for x in estimate(counts, "same", "flagged")]
        lead = [100 * x for x in estimate(counts, "same", "flagged", tallies[reference])]
        rows.append(
            [
                name,
                f"{cpu[name]:.2f}",
                f"{cpu[reference] / cpu[name]:.1f}×",
                "{:.1f}% ({:.0f}–{:.0f})".format(*same),
                "{:+.1f} ({:+.0f} to {:+.0f})".format(*lead) if name != reference else "",
                f"{estimate(counts, 'near', 'flagged')[0]:.1%}",
                f"{estimate(counts, 'found', 'blunders')[0]:.1%}",
                sum(c["invented"] for c in counts),
                f"{ratio(counts, 'loss_error', 'moves'):.2f}",
                "{:.2f} ({:.2f}–{:.2f})".format(*estimate(counts, "error", "sides")),
                f"{estimate(counts, 'bias', 'sides')[0]:+.2f}",
            ]
        )
    plies = sum(len(f.game.moves) for f in found)
    print(f"{len(found)} games, {plies:,} plies, against {reference}:\n")
    header = ["Search", "CPU s a game", "Less CPU", "Same label", "Lead", "Within one"]
    header += ["Blunders found", "False blunders", "Loss error", "Accuracy error", "Bias"]
    print_table(header, rows)
    for name, each in runs.items():
        if own := fmean(run.own_cpu for run in each):
            print(f"{name}: Python's CPU is {own / cpu[name]:.1%} of the engine's\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("effort", type=Effort)
    parser.add_argument("files", nargs="+", help="Lichess exports with analysis")
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--packaged", default="/usr/games/stockfish")
    parser.add_argument("--flat-nodes", type=int, default=35_000, help="about what quick costs")
    parser.add_argument("--games", type=int, help="only the first of the half")
    args = parser.parse_args()
    found = half(args.files, args.half)[: args.games]
    with ProcessPoolExecutor(usable_cpus()) as workers:
        results = list(workers.map(partial(measure, args), [f.game for f in found]))
    report(found, results)


if __name__ == "__main__":
    main()
