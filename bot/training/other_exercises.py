"""Exercises whose answers no review gave: a move of one's repertoire, and a Lichess puzzle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

import chess

from bot.games.numbers import sensible
from bot.games.opening_line import board_after
from bot.games.positions import key_of, position_of
from bot.tactics.continuation import Continuation
from bot.training.exercises import Exercise

_MOST_RATING = 9999


class CardOrigin(StrEnum):
    GAME = "game"
    REPERTOIRE = "repertoire"
    LICHESS = "lichess"


@dataclass(frozen=True)
class PreparedMove:
    """Moves are in UCI."""

    fen: str
    line: Sequence[str]  # from there to the position
    choices: Sequence[str]
    notes: Sequence[str]  # the author's, on each
    slip: str | None = None  # what they played in its place in a game
    chapter: str = ""  # if it starts from a position of its own

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def board(self) -> chess.Board:
        return board_after(self.line, self.fen)

    @property
    def position(self) -> str:
        return self.position_at(key_of(self.board()))

    @staticmethod
    def position_at(key: str) -> str:
        """Apart from a mistake's card in the same position, which may have another answer."""
        return f"repertoire {key}"

    @property
    def answers(self) -> list[tuple[chess.Move, ...]]:
        return [(chess.Move.from_uci(move),) for move in self.choices]

    @property
    def task(self) -> str:
        return "Play the move of your repertoire."


@dataclass(frozen=True)
class LichessPuzzle:
    """Moves are in UCI."""

    puzzle_id: str
    fen: str  # before `last`
    last: str  # the opponent's
    solution: Sequence[str]
    rating: int

    @classmethod
    def read(cls, reply: Mapping[str, Any]) -> Self | None:
        """As the API gives it: the game's moves end where the solver's begin. None for nonsense."""
        try:
            puzzle, board = reply["puzzle"], chess.Board()
            for san in reply["game"]["pgn"].split():
                board.push_san(san)
            start = board.copy()
            last = start.pop()
            solution = [board.push_uci(move).uci() for move in puzzle["solution"]]
            rating = int(sensible(puzzle["rating"], _MOST_RATING))
            is_whole = len(solution) % 2 and all(board.move_stack)
            if is_whole and re.fullmatch("[A-Za-z0-9]{5,8}", puzzle["id"]):
                return cls(puzzle["id"], start.fen(), last.uci(), solution, rating)
        except (LookupError, TypeError, ValueError, AttributeError):
            pass
        return None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def board(self) -> chess.Board:
        return board_after([self.last], self.fen)

    @property
    def position(self) -> str:
        return position_of(self.board())

    @property
    def url(self) -> str:
        return f"https://lichess.org/training/{self.puzzle_id}"

    @property
    def answers(self) -> list[tuple[chess.Move, ...]]:
        return [tuple(map(chess.Move.from_uci, self.solution))]

    @property
    def mate_in(self) -> int | None:
        mates = Continuation(self.board(), self.answers[0]).mates
        return (len(self.solution) + 1) // 2 if mates else None

    @property
    def task(self) -> str:
        return f"Mate in {self.mate_in}." if self.mate_in else "Find the best move."


AnyExercise = Exercise | PreparedMove | LichessPuzzle


def exercise_from(stored: dict[str, Any]) -> AnyExercise:
    if "moment" in stored:
        return Exercise.from_json(stored)
    return LichessPuzzle(**stored) if "puzzle_id" in stored else PreparedMove(**stored)


def origin_of(exercise: AnyExercise) -> CardOrigin:
    if isinstance(exercise, Exercise):
        return CardOrigin.GAME
    return CardOrigin.LICHESS if isinstance(exercise, LichessPuzzle) else CardOrigin.REPERTOIRE
