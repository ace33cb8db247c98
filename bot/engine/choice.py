"""Start the configured engine, or else the best installed one that really runs here."""

import os

import chess

from bot.config import EngineSettings
from bot.engine.host import NOT_INSTALLED, find_engine, installed_engines
from bot.engine.process import Engine, Search
from bot.errors import EngineError

_FIX = "Point engine.path at Stockfish."


async def start_best_engine(settings: EngineSettings) -> tuple[str, Engine, list[str]]:
    """Its path, the running engine, and what is wrong with each binary that came before it."""
    if settings.path:
        path = find_engine(settings.path)
        try:
            return path, await Engine.start(path, settings), []
        except EngineError as error:
            raise EngineError(f"{error}. {_FIX}") from error
    problems = list[str]()
    for path in installed_engines():
        try:
            return path, await _tried(path, settings), problems
        except EngineError as error:
            problems.append(str(error))
    raise EngineError(". ".join([*problems, _FIX]) if problems else NOT_INSTALLED)


async def _tried(path: str, settings: EngineSettings) -> Engine:
    """A build for another CPU may start well, and die only when it evaluates a position."""
    if not os.access(path, os.X_OK):
        raise EngineError(f"{path} is not executable (chmod +x)")
    engine = await Engine.start(path, settings)
    try:
        await engine.search(chess.Board(), Search(0, 1000), object())
    except BaseException as error:
        await engine.kill()
        if isinstance(error, EngineError):
            raise EngineError(f"{path}: {error}") from error
        raise
    return engine
