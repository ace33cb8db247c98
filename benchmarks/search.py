"""Kibitz against other ways to search a game: CPU, and agreement with Lichess."""

import argparse
import asyncio
import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks import baselines
from benchmarks.agreement import estimate, ratio, tally
from benchmarks.common import engines, half, metered, print_table
from bot.analysis import Effort
from bot.engine.host import usable_cpus
from bot.pictures.canvas import BLUE, FAINT, GRID, LABEL_COLOURS, Canvas
from bot.scoring.labels import Label

_PACKAGED, _PEERS = "peers' recipe, packaged", "peers' recipe"
_FLAT, _LICHESS = "flat", "Lichess's budget"


async def every_method(args, game):
    """One after another, so that a drift in the machine's speed touches them all alike."""
    async with engines(1) as pool:
        if args.against == "peers":
            efforts, runs = (
                (Effort.QUICK, Effort.STANDARD),
                {
                    _PACKAGED: baselines.search(args.packaged, baselines.PEERS, game),
                    _PEERS: baselines.search(pool.path, baselines.PEERS, game),
                    _FLAT: baselines.search(pool.path, baselines.flat(args.flat_nodes), game),
                },
            )
        else:
            efforts, runs = Effort, {_LICHESS: baselines.search(pool.path, baselines.LICHESS, game)}
        return runs | {effort.value: await metered(pool, game, effort) for effort in efforts}


def measure(args, game):
    return asyncio.run(every_method(args, game))


def report(found, results):
    """A table of every method, against the first. Returns the points to plot."""
    runs = {name: [result[name] for result in results] for name in results[0]}
    reference = next(iter(runs))
    tallies = {
        name: [tally(f, r.analysis) for f, r in zip(found, each, strict=True)]
        for name, each in runs.items()
    }
    cpu = {name: fmean(run.cpu for run in each) for name, each in runs.items()}
    rows, points = [], {}
    for name, counts in tallies.items():
        same = [100 * x for x in estimate(counts, "same", "flagged")]
        lead = [100 * x for x in estimate(counts, "same", "flagged", tallies[reference])]
        points[name] = (cpu[name], *same)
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
    return points


def plot(points, games):
    canvas, (left, right, top, bottom) = Canvas(760, 420), (70, 730, 50, 360)

    def at(cpu, same):
        across, up = math.log10(cpu / 0.5) / 2.8, (same - 32) / 50
        return left + (right - left) * across, bottom - (bottom - top) * up

    canvas.text(
        (left, 24), f"Same label as Lichess, with 95% intervals ({games} games)", 20, anchor="lm"
    )
    canvas.text(((left + right) / 2, 402), "Engine CPU seconds a game", 18, FAINT)
    for same in range(40, 81, 10):
        canvas.line([(left, y := at(1, same)[1]), (right, y)], GRID)
        canvas.text((left - 10, y), f"{same}%", 17, FAINT, "rm")
    for cpu in (1, 3, 10, 30, 100):
        canvas.text((at(cpu, 40)[0], bottom + 16), str(cpu), 17, FAINT)
    for name, (cpu, same, low, high) in points.items():
        ours = name in list(Effort)
        colour = BLUE if ours else LABEL_COLOURS[Label.MISTAKE]
        canvas.line([at(cpu, low), at(cpu, high)], colour, 2)
        canvas.disc(at(cpu, same), 7, colour)
        above = ours or name == _LICHESS
        canvas.text(at(cpu, high + 2 if above else low - 2), name.split(", ")[-1], 18, colour)
    return canvas.png()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", choices=["peers", "lichess"])
    parser.add_argument("files", nargs="+", help="Lichess exports with analysis")
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--packaged", default="/usr/games/stockfish")
    parser.add_argument("--flat-nodes", type=int, default=35_000, help="to cost what quick does")
    parser.add_argument("--games", type=int, help="only the first of the half")
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    found = half(args.files, args.half)[: args.games]
    with ProcessPoolExecutor(usable_cpus()) as workers:
        results = list(workers.map(partial(measure, args), [f.game for f in found]))
    points = report(found, results)
    if args.plot:
        args.plot.write_bytes(plot(points, len(found)))


if __name__ == "__main__":
    main()
