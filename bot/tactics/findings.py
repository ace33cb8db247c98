"""Why a move is bad or good, as data. `bot.commentary` puts it into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self

import chess

from bot.tactics.material import VALUES


class Role(StrEnum):
    ALLOWED = "allowed"  # what the opponent can do after the move
    MISSED = "missed"  # what the better move does
    MADE = "made"  # what a good move does
    AVOIDED = "avoided"  # what the opponent could have done after the next best move


class Kind(StrEnum):
    """Where Lichess has a puzzle theme for it, that is its name."""

    # Outcomes: how the two lines differ.
    MATE = "mate"
    MATERIAL = "material"
    PROMOTION = "promotion"
    PERPETUAL_CHECK = "perpetualCheck"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficientMaterial"
    REPETITION = "repetition"
    FIFTY_MOVES = "fiftyMoves"
    ATTACK = "kingAttack"  # no outcome, but it may be told in place of one
    # Means: how an outcome comes about.
    BACK_RANK_MATE = "backRankMate"
    HANGING_PIECE = "hangingPiece"
    CAPTURE = "capture"
    PAWN_CAPTURE = "pawnCapture"
    RECAPTURE = "recapture"
    COMBINATION = "combination"
    FORK = "fork"
    PIN = "pin"
    PINNED_DEFENDER = "pinnedDefender"
    SKEWER = "skewer"
    DISCOVERED_ATTACK = "discoveredAttack"
    TRAPPED_PIECE = "trappedPiece"
    CAPTURING_DEFENDER = "capturingDefender"
    CHASING_DEFENDER = "chasingDefender"
    OVERLOADING = "overloading"
    DEFLECTION = "deflection"
    MATE_THREAT = "mateThreat"
    PASSED_PAWN = "passedPawn"
    # Causes: what the move did to make it possible.
    MOVES_INTO_ATTACK = "movesIntoAttack"
    LEAVES_ATTACKED = "leavesAttacked"
    STOPS_GUARDING = "stopsGuarding"
    BLOCKS_GUARD = "blocksGuard"
    OPENS_LINE = "opensLine"
    IGNORES_THREAT = "ignoresThreat"


DRAWS = (
    Kind.PERPETUAL_CHECK,
    Kind.STALEMATE,
    Kind.INSUFFICIENT_MATERIAL,
    Kind.REPETITION,
    Kind.FIFTY_MOVES,
)
UNDERMINING = (Kind.CAPTURING_DEFENDER, Kind.CHASING_DEFENDER, Kind.OVERLOADING, Kind.DEFLECTION)
SIMPLE_CAPTURES = (Kind.HANGING_PIECE, Kind.CAPTURE, Kind.PAWN_CAPTURE, Kind.RECAPTURE)


@dataclass(frozen=True)
class Trade:
    """What one side takes and gives, most valuable first."""

    won: tuple[chess.PieceType, ...]
    lost: tuple[chess.PieceType, ...] = ()

    @property
    def worth(self) -> int:
        return sum(VALUES[piece] for piece in self.won) - sum(VALUES[p] for p in self.lost)

    @property
    def pieces(self) -> int:
        """How many more are taken than given, leaving out pawns."""
        return sum(p != chess.PAWN for p in self.won) - sum(p != chess.PAWN for p in self.lost)


@dataclass(frozen=True)
class Finding:
    """Something to be seen once `plies` moves of a line have been played."""

    kind: Kind
    plies: int
    squares: tuple[chess.Square, ...] = ()  # of the pieces that it names; for an attack, the mate

    def to_json(self) -> list[Any]:
        return [self.kind, self.plies, self.squares]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        return cls(Kind(data[0]), data[1], tuple(data[2]))


class Query(NamedTuple):
    """For the engine: after these moves, what if the answer is one of those?"""

    moves: tuple[chess.Move, ...]
    among: tuple[chess.Move, ...]

    def is_answered_by(self, line: tuple[chess.Move, ...]) -> bool:
        plies = len(self.moves)
        return line[:plies] == self.moves and len(line) > plies and line[plies] in self.among


@dataclass(frozen=True)
class Reason:
    """An outcome, with the one line that shows it and everything that is said about it."""

    role: Role
    line: tuple[chess.Move, ...]  # from before the move, to a quiet position
    outcome: Finding  # with the piece that falls or queens, or the king that is mated
    told: int  # how much of the line a sentence quotes
    trade: Trade | None = None
    is_net: bool = False  # the quoted moves take more than the trade names
    mate_in: int | None = None
    means: Finding | None = None
    cause: Finding | None = None
    motifs: tuple[str, ...] = ()  # Lichess's themes
    aside: tuple[chess.Move, ...] = ()  # after the quoted moves: why taking back does not help
    shown: int | None = None  # how much of the line may be seen, if not all
    questions: tuple[Query, ...] = ()  # while any is open, it is neither told nor stored

    @property
    def start(self) -> int:
        """The index of the first move of the side that gains."""
        return int(self.role in (Role.ALLOWED, Role.AVOIDED))

    @property
    def visible(self) -> tuple[chess.Move, ...]:
        return self.line[: self.shown]

    @property
    def kind(self) -> Kind:
        """What a player would study."""
        if self.outcome.kind is not Kind.MATERIAL:
            return self.outcome.kind
        if self.cause and self.cause.kind is Kind.IGNORES_THREAT:
            return self.cause.kind
        return self.means.kind if self.means else Kind.COMBINATION

    def to_json(self) -> list[Any]:
        """The fields in order."""
        return [
            self.role,
            _text(self.line),
            self.outcome.to_json(),
            self.told,
            self.trade and [self.trade.won, self.trade.lost],
            *(self.is_net, self.mate_in),
            *(found and found.to_json() for found in (self.means, self.cause)),
            *(self.motifs, _text(self.aside), self.shown),
        ]

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Self:
        role, line, outcome, told, trade, is_net, mate_in, *rest = data
        means, cause, motifs, aside, shown = rest
        return cls(
            Role(role),
            _moves(line),
            Finding.from_json(outcome),
            told,
            trade and Trade(*map(tuple, trade)),
            is_net,
            mate_in,
            means and Finding.from_json(means),
            cause and Finding.from_json(cause),
            tuple(motifs),
            _moves(aside),
            shown,
        )


def _text(moves: Sequence[chess.Move]) -> str:
    return " ".join(move.uci() for move in moves)


def _moves(text: str) -> tuple[chess.Move, ...]:
    return tuple(map(chess.Move.from_uci, text.split()))
