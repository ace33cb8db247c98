"""Brilliant calls, against games whose BrilliantPly tag marks a move that Chess.com called so."""

import argparse
import asyncio

from benchmarks.common import HALVES, engines, load_games, metered, print_table
from bot.analysis import Effort
from bot.review.build import build_review
from bot.scoring.labels import Label, Scheme


def report(cases):
    found = others = great = moves = 0
    for game, analysis in cases:
        review = build_review(game, analysis, Scheme.CHESSCOM)
        calls = {move.ply for move in review.moves if move.highlight is Label.BRILLIANT}
        marked = {int(game.tags["BrilliantPly"])}
        found, others = found + len(calls & marked), others + len(calls - marked)
        great += sum(move.highlight is Label.GREAT for move in review.moves)
        moves += len(review.moves)
    print_table(
        ["Games", "Moves", "Found", "Other calls per 1,000 moves", "Great per 1,000 moves"],
        [
            [
                len(cases),
                f"{moves:,}",
                f"{found} ({found / len(cases):.0%})",
                f"{1000 * others / moves:.1f}",
                f"{1000 * great / moves:.0f}",
            ]
        ],
    )


async def analysed(file, half):
    """Even games are for tuning, odd games for reporting."""
    games = [found.game for found in load_games(file)][HALVES[half]]
    async with engines() as pool:
        return [(game, (await metered(pool, game, Effort.STANDARD)).analysis) for game in games]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--half", choices=HALVES, default="report")
    args = parser.parse_args()
    report(asyncio.run(analysed(args.file, args.half)))
