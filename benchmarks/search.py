"""Kibitz against the peers' recipe and Lichess's budget: CPU, and agreement with Lichess."""

import argparse
import asyncio
import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

import chess
from chess.engine import Cp

from benchmarks.agreement import estimate, tally
from benchmarks.baselines import LICHESS, PEERS, cached_search, search
from benchmarks.common import Run, engines, load_games, metered, print_table
from bot.analysis import Analysis, Effort, Evaluation, Line, parse_score
from bot.config import load_settings
from bot.engine.host import find_engine, usable_cpus
from bot.pictures._canvas import BLUE, FAINT, GRID, LABEL_COLOURS, Canvas
from bot.scoring.chances import START_SCORE
from bot.scoring.labels import Label

_NAMES = {PEERS.name: "peers' recipe", LICHESS.name: "Lichess's budget"}


def as_analysis(game, searched):
    positions = [
        Evaluation(score := parse_score(p[0]), Line(score, (chess.Move.from_uci(p[1]),)))
        if p
        else Evaluation(Cp(0))
        for p in searched.positions
    ]
    if game.from_standard_start:
        positions[0] = Evaluation(START_SCORE, positions[0].best)
    final = game.final_score
    if final is not None:
        positions[-1:] = [] if final.is_mate() else [Evaluation(final)]
    return Analysis(tuple(positions), "baseline")


def baseline(recipe, games, retimed):
    """Cached searches. Their times are scaled by how long a few of the games take now."""
    path, boards = find_engine(load_settings().engine.path), [g.board(len(g.moves)) for g in games]
    with ThreadPoolExecutor(usable_cpus()) as threads:
        cached = list(threads.map(partial(cached_search, path, recipe), boards))
        sample = sorted(range(len(games)), key=lambda i: cached[i].cpu)[len(games) // 5 :][:retimed]
        again = list(threads.map(partial(search, path, recipe), [boards[i] for i in sample]))
    scale = sum(s.cpu for s in again) / sum(cached[i].cpu for i in sample) if sample else 1
    print(f"{_NAMES[recipe.name]}: cached times scaled by {scale:.2f}\n", flush=True)
    # One engine, so its wall time on an idle host is its CPU time.
    return [
        Run(as_analysis(g, s), s.cpu * scale, s.cpu * scale)
        for g, s in zip(games, cached, strict=True)
    ]


def report(found, runs, reference):
    """A table of every method that ran on all these games. Returns the points to plot."""
    runs = {name: each[: len(found)] for name, each in runs.items() if len(each) >= len(found)}
    tallies = {
        name: [tally(f, r.analysis) for f, r in zip(found, each, strict=True)]
        for name, each in runs.items()
    }
    cpu = {name: fmean(run.cpu for run in each) for name, each in runs.items()}
    rows, points = [], {}
    for name, counts in tallies.items():
        same = [100 * x for x in estimate(counts, "same", "flagged")]
        lead = [100 * x for x in estimate(counts, "same", "flagged", tallies[reference])]
        blunders = [100 * x for x in estimate(counts, "found", "blunders")]
        points[name] = (cpu[name], *same)
        rows.append(
            [
                name,
                f"{cpu[name]:.1f}",
                f"{cpu[reference] / cpu[name]:.1f}×",
                f"{fmean(run.wall for run in runs[name]):.1f}",
                "{:.1f}% ({:.0f}–{:.0f})".format(*same),
                "{:+.1f} ({:+.0f} to {:+.0f})".format(*lead) if name != reference else "",
                "{:.1f}% ({:.0f}–{:.0f})".format(*blunders),
                sum(c["invented"] for c in counts),
                "{:.2f} ({:.2f}–{:.2f})".format(*estimate(counts, "error", "sides")),
            ]
        )
    plies = sum(len(f.game.moves) for f in found)
    print(f"{len(found)} games, {plies:,} plies, against {reference}:\n")
    header = [
        "Search",
        "CPU s a game",
        "Less CPU",
        "Wall s",
        "Same label",
        "Lead",
        "Blunders found",
    ]
    print_table([*header, "False blunders", "Accuracy error"], rows)
    return points


def plot(points, games):
    canvas, (left, right, top, bottom) = Canvas(760, 420), (70, 730, 50, 360)

    def at(cpu, same):
        return left + (right - left) * math.log10(cpu) / 2.6, bottom - (bottom - top) * (
            same - 30
        ) / 50

    canvas.text(
        (left, 24), f"Same label as Lichess, with 95% intervals ({games} games)", 20, anchor="lm"
    )
    canvas.text(((left + right) / 2, 402), "Engine CPU seconds a game", 18, FAINT)
    for same in range(30, 81, 10):
        canvas.line([(left, y := at(1, same)[1]), (right, y)], GRID)
        canvas.text((left - 10, y), f"{same}%", 17, FAINT, "rm")
    for cpu in (1, 3, 10, 30, 100, 300):
        canvas.text((at(cpu, 30)[0], bottom + 16), str(cpu), 17, FAINT)
    for name, (cpu, same, low, high) in points.items():
        colour = LABEL_COLOURS[Label.MISTAKE] if name in _NAMES.values() else BLUE
        canvas.line([at(cpu, low), at(cpu, high)], colour, 2)
        canvas.disc(at(cpu, same), 7, colour)
        canvas.text(
            at(cpu, low - 2.5 if name == _NAMES[PEERS.name] else high + 2.5), name, 18, colour
        )
    return canvas.png()


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sources", nargs="+", help="Lichess exports with analysis, as FILE or FILE:ID_PREFIX"
    )
    parser.add_argument(
        "--slow-games", type=int, default=20, help="how many get deep and Lichess's budget"
    )
    parser.add_argument(
        "--retime", type=int, default=2, help="baseline games to time again in this run"
    )
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    found = [f for source in args.sources for f in load_games(source) if f.analysis]
    games, slow = [f.game for f in found], args.slow_games
    runs = {_NAMES[PEERS.name]: baseline(PEERS, games, args.retime)}
    async with engines() as pool:
        for effort in Effort if slow else (Effort.QUICK, Effort.STANDARD):
            chosen = games[:slow] if effort is Effort.DEEP else games
            runs[effort.value] = each = [await metered(pool, game, effort) for game in chosen]
            own = sum(run.own_cpu for run in each) / sum(run.cpu for run in each)
            first = fmean(run.first_look for run in each)
            print(
                f"{effort}: Python's CPU {own:.1%} of the engines'; first look {first:.1f} s\n",
                flush=True,
            )
    points = report(found, runs, _NAMES[PEERS.name])
    if slow:
        runs[_NAMES[LICHESS.name]] = baseline(LICHESS, games[:slow], args.retime)
        points = report(found[:slow], runs, _NAMES[LICHESS.name])
    if args.plot:
        args.plot.write_bytes(plot(points, len(found[: slow or None])))


if __name__ == "__main__":
    asyncio.run(main())
