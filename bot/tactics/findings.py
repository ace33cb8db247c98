"""What there is to see in a move, as data. `bot.commentary` chooses among these and words them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import chess

VALUES = {
    chess.PAWN: 1,
    chess.KNIGHT: 3,
    chess.BISHOP: 3,
    chess.ROOK: 5,
    chess.QUEEN: 9,
    chess.KING: 100,
}


class Role(StrEnum):
    FLAW = "flaw"  # what the move itself does wrong
    ALLOWED = "allowed"  # what the opponent can do after it
    MISSED = "missed"  # what the better move does
    MADE = "made"  # what a good move does
    AVOIDED = "avoided"  # what the opponent could have done after the next best move


class Kind(StrEnum):
    """Where Lichess has a puzzle theme for it, that is its name."""

    MATE = "mate"
    BACK_RANK_MATE = "backRankMate"
    HANGING_PIECE = "hangingPiece"
    CAPTURE = "capture"
    RECAPTURE = "recapture"
    COMBINATION = "combination"
    FORK = "fork"
    PIN = "pin"
    PINNED_DEFENDER = "pinnedDefender"
    PINNED_TARGET = "pinnedTarget"
    SKEWER = "skewer"
    DISCOVERED_ATTACK = "discoveredAttack"
    DOUBLE_CHECK = "doubleCheck"
    TRAPPED_PIECE = "trappedPiece"
    PROMOTION = "promotion"
    CAPTURING_DEFENDER = "capturingDefender"
    CHASING_DEFENDER = "chasingDefender"
    OVERLOADING = "overloading"
    DEFLECTION = "deflection"
    INTERMEZZO = "intermezzo"
    PERPETUAL_CHECK = "perpetualCheck"
    # Pressure that wins nothing yet.
    MATE_THREAT = "mateThreat"
    FORK_THREAT = "forkThreat"
    THREAT = "threat"
    TARGET = "target"
    DOUBLE_ATTACK = "doubleAttack"
    ATTACK = "attack"
    TEMPO = "tempo"
    KING_DRAWN_OUT = "kingDrawnOut"
    KING_OPENED = "kingOpened"
    KING_CHASED = "kingChased"
    KING_ATTACK = "kingAttack"
    STOPS_CASTLING = "stopsCastling"
    # Defence.
    ESCAPE = "escape"
    DEFENCE = "defence"
    PREVENTION = "prevention"
    REMOVES_ATTACKER = "removesAttacker"
    KEEPS_GUARD = "keepsGuard"
    UNPINNING = "unpinning"
    QUEENS_OFF = "queensOff"
    STOPS_PAWN = "stopsPawn"
    # Quiet gains.
    CASTLING = "castling"
    DEVELOPMENT = "development"
    CENTRE = "centre"
    PAWN_BREAK = "pawnBreak"
    WEAK_PAWNS = "weakPawns"
    PASSED_PAWN = "passedPawn"
    PAWN_ADVANCE = "pawnAdvance"
    CRAMP = "cramp"
    PAWN_STORM = "pawnStorm"
    OPEN_FILE = "openFile"
    SEVENTH_RANK = "seventhRank"
    OUTPOST = "outpost"
    ACTIVE_PIECE = "activePiece"
    ACTIVE_KING = "activeKing"
    OPPOSITION = "opposition"
    SIMPLIFICATION = "simplification"
    PAWN_ENDING = "pawnEndgame"
    BISHOP_PAIR = "bishopPair"
    TRADES_ACTIVE_PIECE = "tradesActivePiece"
    TRADE = "trade"
    # Flaws.
    MOVES_INTO_ATTACK = "movesIntoAttack"
    LOSING_CAPTURE = "losingCapture"
    LEAVES_ATTACKED = "leavesAttacked"
    STOPS_GUARDING = "stopsGuarding"
    BLOCKS_GUARD = "blocksGuard"
    OPENS_LINE = "opensLine"
    IGNORES_THREAT = "ignoresThreat"
    WEAKENS_KING = "weakensKing"
    EXPOSES_KING = "exposesKing"
    GIVES_UP_CASTLING = "givesUpCastling"
    SLOW_DEVELOPMENT = "slowDevelopment"
    BLOCKS_PIECE = "blocksPiece"
    PASSIVE_PIECE = "passivePiece"
    PASSIVE_KING = "passiveKing"
    WEAKENS_PAWNS = "weakensPawns"
    GIVES_UP_CENTRE = "givesUpCentre"
    TRADES_WHEN_BEHIND = "tradesWhenBehind"
    TRADES_INTO_PAWN_ENDING = "tradesIntoPawnEnding"
    TRADES_QUEENS = "tradesQueens"
    TRADES_ATTACKER = "tradesAttacker"
    GIVES_UP_BISHOP_PAIR = "givesUpBishopPair"
    GIVES_UP_FIANCHETTO = "givesUpFianchetto"
    TWO_PIECES_FOR_A_ROOK = "twoPiecesForARook"
    WRONG_CAPTURE = "wrongCapture"
    DELAYS_CAPTURE = "delaysCapture"
    FREES_PAWN = "freesPawn"
    DRIVES_KING_FORWARD = "drivesKingForward"
    HELPFUL_TRADE = "helpfulTrade"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficientMaterial"
    REPETITION = "repetition"
    FIFTY_MOVES = "fiftyMoves"
    # Praise.
    SACRIFICE = "sacrifice"
    POISONED = "poisoned"


# The flaws that say why a reply works.
CAUSES = (
    Kind.MOVES_INTO_ATTACK,
    Kind.LOSING_CAPTURE,
    Kind.LEAVES_ATTACKED,
    Kind.STOPS_GUARDING,
    Kind.BLOCKS_GUARD,
    Kind.OPENS_LINE,
    Kind.IGNORES_THREAT,
)
THEMES = {
    Kind.MATE: Kind.MATE,
    Kind.BACK_RANK_MATE: Kind.BACK_RANK_MATE,
    Kind.HANGING_PIECE: Kind.HANGING_PIECE,
    Kind.FORK: Kind.FORK,
    Kind.PIN: Kind.PIN,
    Kind.PINNED_DEFENDER: Kind.PIN,
    Kind.PINNED_TARGET: Kind.PIN,
    Kind.SKEWER: Kind.SKEWER,
    Kind.DISCOVERED_ATTACK: Kind.DISCOVERED_ATTACK,
    Kind.TRAPPED_PIECE: Kind.TRAPPED_PIECE,
    Kind.PROMOTION: Kind.PROMOTION,
}


@dataclass(frozen=True)
class Trade:
    """What one side takes and gives, most valuable first."""

    won: tuple[chess.PieceType, ...]
    lost: tuple[chess.PieceType, ...] = ()

    @classmethod
    def net(cls, won: Sequence[chess.PieceType], lost: Sequence[chess.PieceType]) -> Self:
        """Without the even trades."""
        gains, costs = sorted(won, reverse=True), sorted(lost, reverse=True)
        for same_kind in (True, False):
            for piece in list(gains):
                alike = [
                    p for p in costs if (p == piece if same_kind else VALUES[p] == VALUES[piece])
                ]
                if alike:
                    gains.remove(piece)
                    costs.remove(alike[0])
        return cls(tuple(gains), tuple(costs))

    @property
    def worth(self) -> int:
        return sum(VALUES[piece] for piece in self.won) - sum(VALUES[p] for p in self.lost)


@dataclass(frozen=True)
class Finding:
    kind: Kind
    line: tuple[chess.Move, ...]  # from before the move; a null move is a pass, to show a threat
    index: int = 0  # of the move in the line that makes the point
    squares: tuple[chess.Square, ...] = ()
    pieces: tuple[chess.Piece | None, ...] = ()  # what stands on each of them at that point
    trade: Trade | None = None  # what the line wins by force
    mate_in: int | None = None
    pays: bool = False  # the line goes on to mate or to win material
    role: Role = Role.MADE
    weight: float = 0  # how much it deserves a mention
    is_certain: bool = True  # False deep in a line that is best play, but not forced

    @classmethod
    def on(
        cls,
        board: chess.Board,
        kind: Kind,
        line: Sequence[chess.Move],
        *squares: chess.Square,
        index: int = 0,
    ) -> Self:
        """With the pieces that `board` has on the squares."""
        return cls(kind, tuple(line), index, squares, tuple(map(board.piece_at, squares)))

    @property
    def is_check_or_mate(self) -> bool:
        """The motif is itself a kind of check or of mate."""
        if self.kind is Kind.DISCOVERED_ATTACK:
            return self.pieces[0] is not None and self.pieces[0].piece_type == chess.KING
        return self.kind in (Kind.BACK_RANK_MATE, Kind.DOUBLE_CHECK, Kind.PERPETUAL_CHECK)

    @property
    def motif(self) -> str | None:
        """Lichess's theme, which for a pin is one against the king."""
        theme = THEMES.get(self.kind) if self.pays else None
        if theme is Kind.PIN and (behind := self.pieces[1]) and behind.piece_type != chess.KING:
            return None
        return theme.value if theme else None

    def to_json(self) -> list[Any]:
        """The fields in order. An empty square is a dot."""
        return [
            self.kind,
            " ".join(move.uci() for move in self.line),
            self.index,
            self.squares,
            "".join(piece.symbol() if piece else "." for piece in self.pieces),
            self.trade and [self.trade.won, self.trade.lost],
            *(self.mate_in, self.pays, self.role, self.weight, self.is_certain),
        ]

    @classmethod
    def from_json(cls, data: list[Any]) -> Self:
        kind, line, index, squares, pieces, trade, mate_in, pays, role, weight, is_certain = data
        return cls(
            Kind(kind),
            tuple(map(chess.Move.from_uci, line.split())),
            index,
            tuple(squares),
            tuple(None if symbol == "." else chess.Piece.from_symbol(symbol) for symbol in pieces),
            trade and Trade(*map(tuple, trade)),
            *(mate_in, pays, Role(role), weight, is_certain),
        )


def motifs_of(findings: Iterable[Finding]) -> tuple[str, ...]:
    """Those of the tactic that counts most: what the move allows, or else what it misses."""
    themed = [finding for finding in findings if finding.motif]
    own = [finding.motif for finding in themed if finding.role is themed[0].role]
    return tuple(dict.fromkeys(filter(None, own)))
