"""How other reviewers search a game: the same limit for every position, on one warm hash."""

import time
from dataclasses import dataclass

import chess.engine
import psutil

from benchmarks.common import Run
from bot.analysis import Analysis, Evaluation, Line
from bot.scoring.chances import START_SCORE


@dataclass(frozen=True)
class Recipe:
    limit: chess.engine.Limit
    lines: int = 1
    backwards: bool = True


PEERS = Recipe(chess.engine.Limit(depth=16), lines=2, backwards=False)
LICHESS = Recipe(chess.engine.Limit(nodes=857_000))


def flat(nodes):
    return Recipe(chess.engine.Limit(nodes=nodes))


def search(engine_path, recipe, game):
    boards, final = [game.board(ply) for ply in range(len(game.moves) + 1)], game.final_score
    positions = {} if final is None or final.is_mate() else {len(game.moves): Evaluation(final)}
    with chess.engine.SimpleEngine.popen_uci(engine_path) as engine:
        engine.ping()
        process = psutil.Process(engine.transport.get_pid())
        cpu, wall = sum(process.cpu_times()[:2]), time.perf_counter()
        for ply in sorted(range(len(boards) - (final is not None)), reverse=recipe.backwards):
            best = engine.analyse(boards[ply], recipe.limit, multipv=recipe.lines)[0]
            score = START_SCORE if game.from_standard_start and not ply else best["score"].white()
            positions[ply] = Evaluation(score, Line(score, tuple(best["pv"][:1])))
        cpu, wall = sum(process.cpu_times()[:2]) - cpu, time.perf_counter() - wall
    return Run(Analysis(tuple(positions[ply] for ply in sorted(positions)), "baseline"), cpu, wall)
