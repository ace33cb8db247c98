"""A game of chess, as a value that can be stored and sent between machines."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import chess
from chess.engine import Cp, Mate, MateGiven, Score

from bot.analysis import Analysis
from bot.games.bots import is_against_a_bot
from bot.text import counted

MAX_PLIES = 600
UNKNOWN_RESULT = "*"
DRAW = "1/2-1/2"
WHITE_SCORES = {"1-0": 1.0, DRAW: 0.5, "0-1": 0.0}


@dataclass(frozen=True)
class GamePlayer:
    name: str
    rating: int | None = None
    account: str | None = None  # such as "lichess:ann", always in lower case


@dataclass(frozen=True)
class Notes:
    """What the PGN's author wrote beside the moves, as they wrote it."""

    # By the number of plies before it: "{" for a comment, "(" for a variation or "$" for glyphs.
    entries: tuple[tuple[int, str, str], ...]
    language: str  # of the piece letters
    caseless: bool


@dataclass(frozen=True)
class Game:
    moves: tuple[chess.Move, ...]
    white: GamePlayer = GamePlayer("White")
    black: GamePlayer = GamePlayer("Black")
    result: str = UNKNOWN_RESULT
    fen: str = chess.STARTING_FEN
    chess960: bool = False
    clocks: tuple[float | None, ...] = ()  # seconds left after each ply
    tags: Mapping[str, str] = field(default_factory=dict)  # those with no field of their own
    url: str | None = None  # built by us from a parsed id, never copied from the input
    truncated: bool = False  # the rest of the moves could not be read
    notes: Notes | None = field(default=None, compare=False)
    chesscom_accuracy: tuple[float, float] | None = None  # its own figures, for White and Black
    is_typed: bool = field(default=False, compare=False)  # no site has vouched for its accounts

    def board(self, ply: int = 0) -> chess.Board:
        """The position after `ply` moves, with its history."""
        board = chess.Board(self.fen, chess960=self.chess960)
        for move in self.moves[:ply]:
            board.push(move)
        return board

    def positions(self) -> Iterator[chess.Board]:
        """Every position from the start to the end, each a copy that knows only its last move."""
        board = self.board()
        yield board.copy()
        for move in self.moves:
            board.push(move)
            yield board.copy(stack=1)

    def player(self, colour: chess.Color) -> GamePlayer:
        return self.white if colour == chess.WHITE else self.black

    @property
    def from_standard_start(self) -> bool:
        return self.fen == chess.STARTING_FEN and not self.chess960

    @property
    def is_between_accounts(self) -> bool:
        """On a site, that is neither an import nor a game against its computer."""
        return bool(self.white.account and self.black.account)

    @property
    def is_against_a_bot(self) -> bool:
        return is_against_a_bot(self.tags, self.white.name, self.black.name)

    @cached_property
    def final_score(self) -> Score | None:
        """White's score in the last position, where the rules decide it."""
        board = self.board(len(self.moves))
        # A draw that could be claimed ends nothing if the game went on to be won.
        claimable = self.result in (DRAW, UNKNOWN_RESULT) and not self.truncated
        claimed = claimable and (board.is_repetition() or board.is_fifty_moves())
        score = score_by_rules(board)
        return Cp(0) if score is None and claimed else score

    @cached_property
    def final_position(self) -> str:
        """As EPD."""
        return self.board(len(self.moves)).epd()

    @cached_property
    def fingerprint(self) -> str:
        """Equal for games that an engine cannot tell apart."""
        parts = (self.fen, self.chess960, self.final_score, *self.moves)
        return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:32]

    def to_json(self) -> dict[str, Any]:
        # Left out where there are none, since a review's id is a digest of this.
        extras = {
            "notes": self.notes and asdict(self.notes),
            "chesscom_accuracy": self.chesscom_accuracy,
            "is_typed": self.is_typed,
        }
        return {key: value for key, value in extras.items() if value} | {
            "moves": " ".join(move.uci() for move in self.moves),
            "white": asdict(self.white),
            "black": asdict(self.black),
            "result": self.result,
            "fen": self.fen,
            "chess960": self.chess960,
            "clocks": list(self.clocks),
            "tags": dict(self.tags),
            "url": self.url,
            "truncated": self.truncated,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        converted: dict[str, Any] = {
            "moves": tuple(map(chess.Move.from_uci, data["moves"].split())),
            "white": GamePlayer(**data["white"]),
            "black": GamePlayer(**data["black"]),
            "clocks": tuple(data["clocks"]),
        }
        if notes := data.get("notes"):
            converted["notes"] = Notes(**notes | {"entries": tuple(map(tuple, notes["entries"]))})
        if accuracy := data.get("chesscom_accuracy"):
            converted["chesscom_accuracy"] = tuple(accuracy)
        return cls(**data | converted)


@dataclass(frozen=True)
class FoundGame:
    """A game as it arrived, with whatever came along."""

    game: Game
    analysis: Analysis | None = None  # Lichess's
    ply: int | None = None  # where the link pointed
    side: chess.Color | None = None  # the side that the link views the game from
    remarks: tuple[str, ...] = ()  # what the member should know about how it was found


def score_of(game: Game, side: chess.Color) -> float | None:
    score = WHITE_SCORES.get(game.result)
    return score if side == chess.WHITE or score is None else 1 - score


def length_in_words(plies: int) -> str:
    return counted((plies + 1) // 2, "move")


def score_by_rules(board: chess.Board) -> Score | None:
    """White's score if the game is over, whatever the players wish."""
    if (outcome := board.outcome()) is None:
        return None
    return Cp(0) if outcome.winner is None else MateGiven if outcome.winner else Mate(0)
