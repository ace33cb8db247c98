"""How other reviewers search a game. They are slow, so their results are cached outside git."""

import hashlib
import json
import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import chess
import chess.engine
import psutil

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kibitz-benchmarks"


@dataclass(frozen=True)
class Recipe:
    name: str
    limit: chess.engine.Limit
    lines: int
    backwards: bool


PEERS = Recipe("peers", chess.engine.Limit(depth=16), lines=2, backwards=False)
LICHESS = Recipe("lichess", chess.engine.Limit(nodes=857_000), lines=1, backwards=True)


@dataclass(frozen=True)
class Searched:
    """White's score and the best move of each position; None where the game is over."""

    positions: list[tuple[str, str] | None]
    cpu: float
    wall: float


def search(engine_path: str, recipe: Recipe, final: chess.Board) -> Searched:
    """Search every position of the game that led to `final`."""
    boards = [final.root()]
    for move in final.move_stack:
        boards.append(boards[-1].copy())
        boards[-1].push(move)
    found: list[tuple[str, str] | None] = [None] * len(boards)
    with chess.engine.SimpleEngine.popen_uci(engine_path) as engine:
        engine.ping()
        process = psutil.Process(engine.transport.get_pid())
        cpu, wall = sum(process.cpu_times()[:2]), time.perf_counter()
        for index in sorted(range(len(boards)), reverse=recipe.backwards):
            if not any(boards[index].legal_moves):
                continue
            with engine.analysis(boards[index], recipe.limit, multipv=recipe.lines) as running:
                for info in running:
                    bound = info.get("lowerbound") or info.get("upperbound")
                    if info.get("pv") and info.get("multipv", 1) == 1 and not bound:
                        found[index] = (str(info["score"].white()), info["pv"][0].uci())
        return Searched(found, sum(process.cpu_times()[:2]) - cpu, time.perf_counter() - wall)


def cached_search(engine_path: str, recipe: Recipe, final: chess.Board) -> Searched:
    build = hashlib.sha256(Path(engine_path).read_bytes()).hexdigest()[:12]
    game = " ".join([final.root().fen(), *map(str, final.move_stack)])
    file = CACHE / build / recipe.name / f"{hashlib.sha256(game.encode()).hexdigest()[:16]}.json"
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(asdict(search(engine_path, recipe, final))))
    return Searched(**json.loads(file.read_text()))
