"""The motifs named for a puzzle's first move, against the themes that Lichess gave the puzzle."""

import argparse
import asyncio
import csv
from collections import Counter
from pathlib import Path

import chess

from benchmarks.common import engines, metered, print_table
from bot.analysis import Effort
from bot.games.game import Game
from bot.review.build import build_review
from bot.scoring.labels import Scheme
from bot.tactics.means import MOTIFS


def puzzles(file, half, limit):
    """Even rows are for tuning, odd rows for reporting. The sample is spread over the file."""
    rows = list(csv.DictReader(Path(file).read_text().splitlines()))[half == "report" :: 2]
    for row in rows[:: max(1, len(rows) // limit)][:limit]:
        # Only the error is given: the engine has to find the punishment itself.
        game = Game((chess.Move.from_uci(row["Moves"].split()[0]),), fen=row["FEN"])
        yield game, set(row["Themes"].split()) & set(MOTIFS)


def report(cases):
    """Each case is a game, its analysis and its themes."""
    carried, named, right = Counter(), Counter(), Counter()
    for game, analysis, themes in cases:
        move = build_review(game, analysis, Scheme.LICHESS).moves[0]
        ours = set(move.motifs)
        if move.is_error:
            carried["errors"] += len(themes)
            named["errors"] += len(ours)
            right["errors"] += len(ours & themes)
        for counter, motifs in ((carried, themes), (named, ours), (right, ours & themes)):
            counter.update([*motifs, *["all"] * len(motifs)])
    print_table(
        ["Motif", "Puzzles", "Named", "Times named", "Among the themes"],
        [
            [
                m,
                carried[m],
                f"{right[m] / (carried[m] or 1):.0%}",
                named[m],
                f"{right[m] / (named[m] or 1):.0%}",
            ]
            for m in (*MOTIFS, "all", "errors")
        ],
    )


async def analysed(file, half, limit):
    async def case(game, themes):
        async with turn:
            return game, (await metered(pool, game, Effort.STANDARD)).analysis, themes

    async with engines() as pool:
        turn = asyncio.Semaphore(2 * pool.size)
        return await asyncio.gather(*(case(*puzzle) for puzzle in puzzles(file, half, limit)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="Lichess puzzles as CSV")
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--limit", type=int, default=500)
    args = parser.parse_args()
    report(asyncio.run(analysed(args.file, args.half, args.limit)))
