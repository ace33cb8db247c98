"""Deep scores for the catalogue's commonest positions. scripts/score-openings makes the file."""

from functools import cache
from importlib.resources import files

import chess

from bot.analysis import Line

NODES = 1_000_000  # for each position
FILE = files("bot.engine") / "opening_scores.tsv"


def opening_key(board: chess.Board) -> str:
    """Move orders merge. The move number keeps out a position that was reached by repeating."""
    return f"{board.epd()} {board.fullmove_number}"


def opening_line(board: chess.Board) -> Line | None:
    known = _lines().get(opening_key(board))
    return Line.from_json(known) if known else None


@cache
def _lines() -> dict[str, str]:
    rows = (row.partition("\t") for row in FILE.read_text(encoding="ascii").splitlines())
    return {key: line for key, _, line in rows if not key.startswith("#")}
