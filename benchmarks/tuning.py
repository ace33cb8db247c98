"""Try a change to the search in seconds, on scores that the engine gave once.

`record` keeps every report of one long search of each position, on an empty hash. `replay` runs
the real plan on those reports. It misses what a neighbour's hash gives, so confirm the best few
changes with `engine`. All three use the tuning half of the games.
"""

import argparse
import asyncio
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean

import chess.engine

from benchmarks.agreement import ratio, tally
from benchmarks.common import engines, half, metered, print_table
from bot.analysis import Effort, Line
from bot.engine.budgets import Searcher
from bot.engine.host import find_engine, usable_cpus
from bot.engine.plan import Plan
from bot.engine.process import LINE_PLIES


def record(nodes, game):
    """For each position, the engine's reports in order: the nodes so far, and the line."""
    limit, positions = chess.engine.Limit(nodes=nodes), []
    with chess.engine.SimpleEngine.popen_uci(find_engine("")) as engine:
        for board in (game.board(ply) for ply in range(len(game.moves) + 1)):
            with engine.analysis(board, limit, game=object()) as reports:
                positions.append([_kept(report) for report in reports if report.get("pv")])
    return positions


def _kept(report):
    line = Line(report["score"].white(), tuple(report["pv"][:LINE_PLIES]))
    return report["nodes"], line.to_json()


async def replayed(game, effort, positions):
    """The analysis and its nodes. Second lines and probes are not recorded, and cost nothing."""
    plan, total = Plan(game, effort, Searcher("Stockfish"), None), 0

    async def ask(spent, search):
        if search.without or search.through:
            return None
        spent[search.ply] += search.nodes
        reached = [line for nodes, line in positions[search.ply] if nodes <= spent[search.ply]]
        return Line.from_json(reached[-1] if reached else positions[search.ply][0][1])

    while current := plan.next_pass():
        for run in current.runs:
            searched = await run.search(partial(ask, spent := Counter()))
            plan.record({search: line for search, line in searched.items() if line})
            total += spent.total()
    return plan.analysis(), total / len(positions)


async def searched(game, effort):
    async with engines(1) as pool:
        run = await metered(pool, game, effort)
    return run.analysis, run.cpu


def measure(effort, found, positions):
    work = replayed(found.game, effort, positions) if positions else searched(found.game, effort)
    analysis, cost = asyncio.run(work)
    return tally(found, analysis), cost


def row(effort, results):
    counts, costs = zip(*results, strict=True)
    return [
        effort,
        f"{fmean(costs):,.2f}",
        f"{ratio(counts, 'same', 'flagged'):.1%}",
        f"{ratio(counts, 'loss_error', 'moves'):.3f}",
        f"{ratio(counts, 'error', 'sides'):.2f}",
        f"{ratio(counts, 'bias', 'sides'):+.2f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["record", "replay", "engine"])
    parser.add_argument("files", nargs="+", help="Lichess exports with analysis")
    parser.add_argument("--recording", type=Path, default=Path("recording.json"))
    parser.add_argument("--nodes", type=int, default=450_000, help="to record for each position")
    parser.add_argument("--effort", type=Effort, action="append", help="quick and standard if none")
    args = parser.parse_args()
    found, is_replay = half(args.files, "tune"), args.which == "replay"
    keys = [each.game.fingerprint for each in found]
    with ProcessPoolExecutor(usable_cpus()) as workers:
        if args.which == "record":
            reports = workers.map(partial(record, args.nodes), [each.game for each in found])
            args.recording.write_text(json.dumps(dict(zip(keys, reports, strict=True))))
            return
        recorded = json.loads(args.recording.read_text()) if is_replay else dict.fromkeys(keys)
        rows = [
            row(effort, workers.map(partial(measure, effort), found, [recorded[k] for k in keys]))
            for effort in args.effort or [Effort.QUICK, Effort.STANDARD]
        ]
    cost = "Nodes a position" if is_replay else "CPU s a game"
    print_table(["Effort", cost, "Same label", "Loss error", "Accuracy error", "Bias"], rows)


if __name__ == "__main__":
    main()
