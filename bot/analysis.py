"""What an engine said about a game, and nothing derived from it. Every score is White's."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import chess
from chess.engine import Cp, Mate, MateGiven, Score

LICHESS = "Lichess"


class Effort(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"


def parse_score(text: str) -> Score:
    """The inverse of `str(score)`."""
    if text == "#+0":
        return MateGiven
    return Mate(int(text[1:])) if text.startswith("#") else Cp(int(text))


@dataclass(frozen=True, slots=True)
class Line:
    score: Score
    moves: tuple[chess.Move, ...]

    def to_json(self) -> str:
        return " ".join([str(self.score), *(move.uci() for move in self.moves)])

    @classmethod
    def from_json(cls, data: str) -> Self:
        score, *moves = data.split()
        return cls(parse_score(score), tuple(map(chess.Move.from_uci, moves)))


@dataclass(frozen=True, slots=True)
class Evaluation:
    """One position. `score` differs from `best.score` only where it came from Lichess."""

    score: Score
    best: Line | None = None
    second: Line | None = None
    # Short searches for the detectors: a pass, or a tempting capture, and what follows from here.
    probes: tuple[Line, ...] = ()

    @property
    def best_move(self) -> chess.Move | None:
        return self.best.moves[0] if self.best else None

    def to_json(self) -> list[str | None]:
        lines = [
            line.to_json() if line else None for line in (self.best, self.second, *self.probes)
        ]
        return [str(self.score), *lines]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        best, second = (Line.from_json(line) if line else None for line in data[1:3])
        return cls(parse_score(data[0]), best, second, tuple(map(Line.from_json, data[3:])))


@dataclass(frozen=True)
class Analysis:
    """Position 0 is the start. A checkmated last position is left out, as Lichess leaves it."""

    positions: tuple[Evaluation, ...]
    scored_by: str
    effort: Effort | None = None  # None: no engine of ours has looked at the game
    provisional: bool = False

    @property
    def imported(self) -> bool:
        return self.scored_by == LICHESS

    def to_json(self) -> dict[str, Any]:
        return {
            "positions": [position.to_json() for position in self.positions],
            "scored_by": self.scored_by,
            "effort": self.effort,
            "provisional": self.provisional,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            tuple(map(Evaluation.from_json, data["positions"])),
            data["scored_by"],
            data["effort"] and Effort(data["effort"]),
            data["provisional"],
        )
