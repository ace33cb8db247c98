"""Opening names and known opening positions, from the OCN catalogue with Lichess's names."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import chess

from bot.games.game import Game

_LONGEST_LINE = 40


@dataclass(frozen=True)
class Opening:
    name: str | None
    book_plies: frozenset[int]


@dataclass(frozen=True)
class _Catalogue:
    names: dict[str, str]  # by EPD
    lines: Counter[str]  # every beginning of every line, in UCI, with how many begin so
    weights: dict[str, int]  # by EPD: how many lines go on from a named position


def find_opening(game: Game, positions: Sequence[chess.Board]) -> Opening:
    if not game.from_standard_start:
        return Opening("Chess960" if game.chess960 else None, frozenset())
    catalogue, name, book, line = load_catalogue(), None, set(), ""
    for ply, move in enumerate(game.moves[:_LONGEST_LINE], 1):
        line = f"{line} {move.uci()}".lstrip()
        named = catalogue.names.get(positions[ply].epd())
        name = named or name
        if named or line in catalogue.lines:
            book.add(ply)
    return Opening(name, frozenset(book))


def name_of(board: chess.Board) -> str | None:
    """That of the last named position on its way from the usual start."""
    names, earlier = load_catalogue().names, board.copy()
    while earlier.move_stack and earlier.epd() not in names:
        earlier.pop()
    return names.get(earlier.epd())


def book_moves(board: chess.Board) -> list[chess.Move]:
    """What `find_opening` would count as book next, the most studied first. It needs the stack."""
    if len(board.move_stack) >= _LONGEST_LINE:
        return []
    catalogue, played, weights = load_catalogue(), [move.uci() for move in board.move_stack], {}
    for move in board.legal_moves:
        after = board.copy(stack=False)
        after.push(move)
        in_order = catalogue.lines[" ".join([*played, move.uci()])]
        weights[move] = max(in_order, catalogue.weights.get(after.epd(), 0))
    return sorted(filter(weights.get, weights), key=lambda move: -weights[move])


def named_lines() -> Iterator[list[str]]:
    """Each opening's moves, in UCI."""
    return (row["moves_uci"].split() for row in _rows("positions"))


@cache
def load_catalogue() -> _Catalogue:
    lichess_names = {row["ocn1"]: row["lichess_name"] for row in _rows("lichess-xref")}
    names, lines, ways = {}, Counter[str](), {}
    for row in _rows("positions"):
        names[row["fen_key"]] = lichess_names.get(row["ocn1"]) or row["canonical_name"]
        moves = row["moves_uci"].split()
        lines.update(" ".join(moves[:length]) for length in range(1, len(moves) + 1))
        ways[row["fen_key"]] = " ".join(moves)
    return _Catalogue(names, lines, {epd: lines[way] for epd, way in ways.items()})


def _rows(table: str) -> Iterator[dict[str, str]]:
    with (files("ocn") / "data" / f"ocn-1.{table}.tsv").open(encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t")
