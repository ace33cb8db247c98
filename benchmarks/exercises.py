"""Do the deck's searches accept Lichess's puzzles, give their answers, and play them to the end?"""

import argparse
import asyncio
import csv
import time
from collections import Counter
from functools import partial
from pathlib import Path

import chess

from benchmarks.common import engine_cpu, engines, print_table
from bot.training.exercises import clear_answers, to_its_end


async def judged(row, engine):
    board = chess.Board(row["FEN"])
    error, *solution = map(chess.Move.from_uci, row["Moves"].split())
    board.push(error)
    if not (answers := await clear_answers(board, engine)):
        return "Left out"
    if not (first := next((line for line in answers if line.moves[0] == solution[0]), None)):
        return "Another answer"
    plies = len((await to_its_end(board, first, engine)).moves)
    if plies == len(solution):
        return "Same answer and length"
    return "Same answer, longer" if plies > len(solution) else "Same answer, shorter"


async def main(file, first, count):
    with file.open() as lines:
        rows = list(csv.DictReader(lines))[first : first + count]
    async with engines() as pool:
        start = time.perf_counter()
        found = Counter(await asyncio.gather(*(pool.run(partial(judged, row)) for row in rows)))
        print_table(["Lichess puzzles", "Count"], found.most_common())
        seconds = time.perf_counter() - start
        print(f"{pool.name}: {engine_cpu(pool) / len(rows):.2f} CPU s each, {seconds:.0f} s in all")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path, help="Lichess's puzzle CSV")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    asyncio.run(main(args.puzzles, args.first, args.count))
