"""Opening names and known opening positions, from the OCN catalogue with Lichess's names."""

import csv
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
    lines: frozenset[str]  # every beginning of every line, in UCI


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


def named_lines() -> Iterator[list[str]]:
    """Each opening's moves, in UCI."""
    return (row["moves_uci"].split() for row in _rows("positions"))


@cache
def load_catalogue() -> _Catalogue:
    lichess_names = {row["ocn1"]: row["lichess_name"] for row in _rows("lichess-xref")}
    names, lines = {}, set[str]()
    for row in _rows("positions"):
        names[row["fen_key"]] = lichess_names.get(row["ocn1"]) or row["canonical_name"]
        moves = row["moves_uci"].split()
        lines.update(" ".join(moves[:length]) for length in range(1, len(moves) + 1))
    return _Catalogue(names, frozenset(lines))


def _rows(table: str) -> Iterator[dict[str, str]]:
    with (files("ocn") / "data" / f"ocn-1.{table}.tsv").open(encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t")
