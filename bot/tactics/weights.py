"""How much each quiet reason weighs, and what it is measured by."""

from collections.abc import Callable

import chess

from bot.tactics import features
from bot.tactics.findings import Finding, Kind
from bot.tactics.threats import relative_rank

_Measure = Callable[[chess.Board, chess.Color], float]


def _fewer(measure: _Measure) -> _Measure:
    return lambda board, colour: -measure(board, colour)


def _against(measure: _Measure) -> _Measure:
    return lambda board, colour: -measure(board, not colour)


def _development(board: chess.Board, colour: chess.Color) -> float:
    return features.is_castled(board, colour) - features.undeveloped(board, colour).bit_count()


def _centre(board: chess.Board, colour: chess.Color) -> float:
    return features.centre_pawns(board, colour) - features.centre_pawns(board, not colour)


def _sound_pawns(board: chess.Board, colour: chess.Color) -> float:
    return -len(features.weak_pawns(board, colour))


def _pieces(board: chess.Board, _: chess.Color) -> float:
    return (board.occupied & ~board.pawns).bit_count()


def _king_pressure(board: chess.Board, colour: chess.Color) -> float:
    return features.king_attackers(board, colour).bit_count()


# How much each deserves a mention, and what must differ once both lines have settled.
WEIGHTS: dict[Kind, tuple[float, _Measure | None]] = {
    Kind.KING_DRAWN_OUT: (56, None),
    Kind.CAPTURE: (54, None),
    Kind.TRAPPED_PIECE: (52, None),
    Kind.MATE_THREAT: (50, None),
    Kind.FORK_THREAT: (44, None),
    Kind.CAPTURING_DEFENDER: (44, None),
    Kind.CHASING_DEFENDER: (44, None),
    Kind.OVERLOADING: (44, None),
    Kind.DEFLECTION: (44, None),
    Kind.INTERMEZZO: (47, None),
    Kind.DISCOVERED_ATTACK: (46, None),
    Kind.DOUBLE_ATTACK: (45, None),
    Kind.KING_CHASED: (34, None),
    Kind.KING_OPENED: (42, _against(features.cover)),
    Kind.STOPS_CASTLING: (42, _against(features.can_get_safe)),
    Kind.PINNED_TARGET: (41, None),
    Kind.TRADES_INTO_PAWN_ENDING: (41, _pieces),
    Kind.TWO_PIECES_FOR_A_ROOK: (55, None),
    Kind.FREES_PAWN: (40, None),
    Kind.GIVES_UP_FIANCHETTO: (39, None),
    Kind.DRIVES_KING_FORWARD: (34, _against(features.king_activity)),
    Kind.PAWN_STORM: (33, None),
    Kind.QUEENS_OFF: (35, _fewer(features.has_queen)),
    Kind.UNPINNING: (32, None),
    Kind.CRAMP: (27, _against(features.mobility)),
    Kind.WRONG_CAPTURE: (30, None),
    Kind.GIVES_UP_CASTLING: (34, features.can_get_safe),
    Kind.PAWN_ENDING: (38, _fewer(_pieces)),
    Kind.PASSED_PAWN: (39, features.passer_strength),
    Kind.PAWN_ADVANCE: (36, features.passer_strength),
    Kind.WEAKENS_KING: (37, features.cover),
    Kind.EXPOSES_KING: (37, None),
    Kind.TRADES_ATTACKER: (37, features.has_queen),
    Kind.KING_ATTACK: (35, _king_pressure),
    Kind.OPPOSITION: (35, None),
    Kind.TEMPO: (24, None),
    Kind.PIN: (33, None),
    Kind.STOPS_PAWN: (32, None),
    Kind.ESCAPE: (31, None),
    Kind.DEFENCE: (31, None),
    Kind.REMOVES_ATTACKER: (31, None),
    Kind.PREVENTION: (48, None),
    Kind.TRADES_WHEN_BEHIND: (30, _pieces),
    Kind.HELPFUL_TRADE: (30, None),
    Kind.SEVENTH_RANK: (29, None),
    Kind.PASSIVE_KING: (29, features.king_activity),
    Kind.ACTIVE_KING: (28, features.king_activity),
    Kind.WEAK_PAWNS: (28, _against(_sound_pawns)),
    Kind.WEAKENS_PAWNS: (28, _sound_pawns),
    Kind.ATTACK: (21, None),
    Kind.OUTPOST: (23, None),
    Kind.TRADES_ACTIVE_PIECE: (25, None),
    Kind.CASTLING: (24, features.is_castled),
    Kind.SLOW_DEVELOPMENT: (23, _development),
    Kind.PAWN_BREAK: (23, None),
    Kind.TRADES_QUEENS: (22, features.has_queen),
    Kind.GIVES_UP_CENTRE: (22, _centre),
    Kind.CENTRE: (22, _centre),
    Kind.GIVES_UP_BISHOP_PAIR: (21, features.has_bishop_pair),
    Kind.BLOCKS_PIECE: (21, features.mobility),
    Kind.PASSIVE_PIECE: (20, features.mobility),
    Kind.SIMPLIFICATION: (20, _fewer(_pieces)),
    Kind.OPEN_FILE: (19, features.open_file_rooks),
    Kind.DEVELOPMENT: (18, _development),
    Kind.BISHOP_PAIR: (22, _against(features.has_bishop_pair)),
    Kind.ACTIVE_PIECE: (16, features.mobility),
    Kind.TRADE: (10, None),
}
RESCUES = (Kind.ESCAPE, Kind.DEFENCE, Kind.REMOVES_ATTACKER)
ABOUT_A_TARGET = (
    Kind.CAPTURE,
    Kind.ATTACK,
    Kind.DOUBLE_ATTACK,
    Kind.DISCOVERED_ATTACK,
    *RESCUES,
)


def weight_of(found: Finding) -> float:
    """A pawn is a lesser target, except on f2 or f7, and a lesser danger far from promotion."""
    last = found.pieces[-1] if found.pieces else None
    is_a_pawn = found.kind in ABOUT_A_TARGET and (not last or last.piece_type == chess.PAWN)
    is_a_pawn = is_a_pawn and found.squares[-1] not in (chess.F2, chess.F7)
    is_far_off = found.kind in (Kind.PAWN_ADVANCE, Kind.PASSED_PAWN) and (
        last is not None and relative_rank(found.squares[0], last.color) < 4
    )
    is_the_queen = found.kind is Kind.PIN and str(found.pieces[0]) in "Qq"
    return WEIGHTS[found.kind][0] * (0.7 if is_a_pawn or is_far_off else 1.6 if is_the_queen else 1)
