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
    second: Line | None = None  # without the first move of `best`
    # What reasons rest on: lines from here that were followed until quiet, and one after a pass.
    checks: tuple[Line, ...] = ()
    asides: tuple[Line, ...] = ()  # the same, through a defence that the engine would not choose

    @property
    def best_move(self) -> chess.Move | None:
        return self.best.moves[0] if self.best else None

    @property
    def longest_line(self) -> tuple[chess.Move, ...]:
        """The best line, as far as it has been followed."""
        followed = (line for line in self.checks[:1] if line.moves[0] == self.best_move)
        line = next(followed, self.best)
        return line.moves if line else ()

    def alternative(self, move: chess.Move) -> Line | None:
        """The engine's best line among the other moves."""
        return self.second if self.best_move == move else self.best

    def to_json(self) -> list[Any]:
        lines = [line.to_json() if line else None for line in (self.best, self.second)]
        checks = [[line.to_json() for line in each] for each in (self.checks, self.asides)]
        return [str(self.score), *lines, *(checks if any(checks) else ())]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        best, second = (Line.from_json(line) if line else None for line in data[1:3])
        checks = (tuple(map(Line.from_json, each)) for each in data[3:])
        return cls(parse_score(data[0]), best, second, *checks)


@dataclass(frozen=True)
class Analysis:
    """Position 0 is the start. A checkmated last position is left out, as Lichess leaves it."""

    positions: tuple[Evaluation, ...]
    scored_by: str
    effort: Effort | None = None  # None: no engine of ours has looked at the game
    provisional: bool = False
    is_checked: bool = False  # its key moments have their `checks`

    @property
    def imported(self) -> bool:
        return self.scored_by == LICHESS

    def to_json(self) -> dict[str, Any]:
        return {
            "positions": [position.to_json() for position in self.positions],
            "scored_by": self.scored_by,
            "effort": self.effort,
            "provisional": self.provisional,
            "is_checked": self.is_checked,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        is_checked = data.get("is_checked", False)
        # Earlier releases kept short probes where the checks are now.
        positions = (each if is_checked else each[:3] for each in data["positions"])
        return cls(
            tuple(map(Evaluation.from_json, positions)),
            data["scored_by"],
            data["effort"] and Effort(data["effort"]),
            data["provisional"],
            is_checked,
        )
