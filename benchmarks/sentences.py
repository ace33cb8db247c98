"""How many mistakes and blunders get no reason, and a sample of sentences for a reader to judge."""

import argparse
import asyncio
import random
from pathlib import Path

from benchmarks.common import engines, load_games, metered
from bot.analysis import Effort
from bot.review.build import build_review
from bot.review.insights import key_moments
from bot.scoring.labels import Label, Scheme

GAMES, SENTENCES = 36, 150


async def reviewed(file, batch):
    """Batches do not overlap, so a batch that nobody has read is new."""
    games = [found.game for found in load_games(file)]
    random.Random(1).shuffle(games)
    games = [game for game in games if 30 < len(game.moves) < 130][GAMES * batch :][:GAMES]
    async with engines() as pool:
        runs = [await metered(pool, game, Effort.STANDARD) for game in games]
    return [
        build_review(g, run.analysis, Scheme.LICHESS) for g, run in zip(games, runs, strict=True)
    ]


def report(reviews, sample):
    moves = [move for review in reviews for move in review.moves]
    errors = [move for move in moves if move.label in (Label.MISTAKE, Label.BLUNDER)]
    empty = sum(not any(found.is_certain for found in move.findings) for move in errors)
    print(f"No reason: {empty} of {len(errors)} mistakes and blunders ({empty / len(errors):.1%})")
    moments = [move for review in reviews for move in key_moments(review)]
    chosen = random.Random(0).sample(moments, min(SENTENCES, len(moments)))
    rows = [f"{n}\t{m.board.fen()}\t{m.san}\t{m.why}\n" for n, m in enumerate(chosen, 1)]
    if sample:
        sample.write_text("".join(["id\tfen\tmove\tsentence\n", *rows]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--batch", type=int, default=0)
    parser.add_argument("--sample", type=Path, help="where to write the sentences, as TSV")
    args = parser.parse_args()
    report(asyncio.run(reviewed(args.file, args.batch)), args.sample)
