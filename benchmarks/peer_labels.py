"""Chess.com-style labels, against games that carry the labels of Chess.com's own review."""

import argparse
import asyncio
import random
from collections import Counter
from pathlib import Path

import chess.pgn

from benchmarks.common import HALVES, engines, load_games, metered, percentile, print_table
from bot.analysis import Effort
from bot.review.build import build_review
from bot.scoring.labels import Label, Scheme

NAGS = {
    3: Label.BRILLIANT,
    1: Label.GREAT,
    6: Label.INACCURACY,
    2: Label.MISTAKE,
    9: Label.MISS,
    4: Label.BLUNDER,
}


def their_labels(file):
    with Path(file).open() as text:
        while game := chess.pgn.read_game(text):
            yield [
                next((NAGS[n] for n in node.nags if n in NAGS), None) for node in game.mainline()
            ]


def pairs(game, analysis, theirs):
    """How often each pair of their label and ours comes up, among moves that either flags."""
    labels = (move.label for move in build_review(game, analysis, Scheme.CHESSCOM).moves)
    ours = [label if label in NAGS.values() else None for label in labels]
    return Counter(pair for pair in zip(theirs, ours, strict=True) if any(pair))


def shares(games, labels):
    """Of their calls, how many we make; and of ours, how many they make."""
    seen = sum(games, Counter())
    same = sum(seen[label, label] for label in labels)
    theirs, ours = (sum(n for pair, n in seen.items() if pair[i] in labels) for i in (0, 1))
    return theirs, same / (theirs or 1), ours, same / (ours or 1), same / (seen.total() or 1)


def report(games):
    chance = random.Random(0)
    samples = [chance.choices(games, k=len(games)) for _ in range(1000)]

    def figure(labels, column):
        spread = [shares(sample, labels)[column] for sample in samples]
        low, high = (100 * percentile(spread, share) for share in (0.025, 0.975))
        return f"{shares(games, labels)[column]:.0%} ({low:.0f}–{high:.0f})"

    groups = {label.title(): [label] for label in NAGS.values()}
    groups["Great and Miss"] = [Label.GREAT, Label.MISS]
    rows = [
        [name, shares(games, g)[0], figure(g, 1), shares(games, g)[2], figure(g, 3)]
        for name, g in groups.items()
    ]
    print_table(["Label", "Their calls", "Found", "Our calls", "Right"], rows)
    flagged = sum(game.total() for game in games)
    print(f"Same label: {figure(list(NAGS.values()), 4)} of {flagged} moves, {len(games)} games")


async def compared(file, half):
    """Even games are for tuning, odd games for reporting."""
    cases = list(zip(load_games(file), their_labels(file), strict=True))[HALVES[half]]
    async with engines() as pool:
        return [
            pairs(found.game, (await metered(pool, found.game, Effort.STANDARD)).analysis, theirs)
            for found, theirs in cases
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="PGN, with Chess.com's labels as NAGs")
    parser.add_argument("--half", choices=HALVES, default="report")
    args = parser.parse_args()
    report(asyncio.run(compared(args.file, args.half)))
