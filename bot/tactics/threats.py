"""What one position holds without any search: threats, loose pieces and pins."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

import chess

from bot.tactics.material import (
    after,
    exchange,
    is_defended,
    is_exposed,
    takings,
    value_at,
)

PASS = chess.Move.null()
_Captures = Mapping[chess.Square, tuple[int, chess.Move]]


class Pin(NamedTuple):
    pinned: chess.Square
    behind: chess.Square
    pinner: chess.Square


def mate_in_one(board: chess.Board) -> chess.Move | None:
    """By direct check, which spares trying every move."""
    if (king := board.king(not board.turn)) is None:
        return None
    diagonal = chess.BB_DIAG_ATTACKS[king][chess.BB_DIAG_MASKS[king] & board.occupied]
    straight = (
        chess.BB_RANK_ATTACKS[king][chess.BB_RANK_MASKS[king] & board.occupied]
        | chess.BB_FILE_ATTACKS[king][chess.BB_FILE_MASKS[king] & board.occupied]
    )
    checking = (
        (board.queens | board.pawns, diagonal | straight),
        (board.rooks, straight),
        (board.bishops, diagonal),
        (board.knights, chess.BB_KNIGHT_ATTACKS[king]),
    )
    moves = (move for masks in checking for move in board.generate_legal_moves(*masks))
    return next((move for move in moves if after(board, move).is_checkmate()), None)


@dataclass(frozen=True)
class _Position:
    """A board as a cache key, since many detectors ask about the same few positions."""

    key: tuple[int | None, ...]
    board: chess.Board = field(compare=False)

    @classmethod
    def of(cls, board: chess.Board) -> Self:
        kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens
        return cls((*kinds, *board.occupied_co, board.turn, board.ep_square), board)


def winning_captures(board: chess.Board) -> _Captures:
    """By the square taken on: the most that the side to move wins there, and how."""
    return _winning_captures(_Position.of(board))


@lru_cache(maxsize=256)
def _winning_captures(position: _Position) -> _Captures:
    board, found = position.board, dict[chess.Square, tuple[int, chess.Move]]()
    captures = board.generate_legal_captures(to_mask=chess.BB_ALL & ~board.kings)
    for move in sorted(captures, key=lambda capture: value_at(board, capture.from_square)):
        most = found.get(move.to_square, (0,))[0]
        if takings(board, move) > most and (gain := exchange(board, move)) > most:
            found[move.to_square] = gain, move
    return found


def evident_capture(board: chess.Board, square: chess.Square) -> chess.Move | None:
    """One on that square that wins something, as far as counting shows."""
    return winning_captures(board).get(square, (0, None))[1]


def threatened(board: chess.Board) -> _Captures:
    """The same for the other side, if the side to move passed."""
    return winning_captures(after(board, PASS))


def new_targets(board: chess.Board, move: chess.Move) -> list[chess.Square]:
    """What the move newly threatens to win, dearest first."""
    child = after(board, move)
    has = threatened(child)
    fresh = [
        square
        for square, (gain, _) in has.items()
        if child.attackers_mask(board.turn, square) & ~board.attackers_mask(board.turn, square)
        and gain > winning_captures(board).get(square, (0,))[0]
    ]
    return sorted(fresh, key=lambda square: -has[square][0])


def mate_threat(board: chess.Board) -> chess.Move | None:
    """Against the side to move."""
    return None if board.is_check() else mate_in_one(after(board, PASS))


def is_forcing(board: chess.Board, move: chess.Move) -> bool:
    if board.is_capture(move) or move.promotion:
        return True
    child = after(board, move)
    is_a_pawn = board.piece_type_at(move.from_square) == chess.PAWN
    runs = is_a_pawn and relative_rank(move.to_square, board.turn) >= 5
    return bool(child.is_check() or runs or new_targets(board, move) or mate_threat(child))


def relative_rank(square: chess.Square, colour: chess.Color) -> int:
    """From 0, on that side's back rank."""
    return chess.square_rank(square) if colour else 7 - chess.square_rank(square)


def pins(board: chess.Board, victim: chess.Color) -> Iterator[Pin]:
    """To the king, or to a dearer piece that could not afford to be taken."""
    own = board.occupied_co[victim]
    sliders = (board.bishops | board.rooks | board.queens) & board.occupied_co[not victim]
    for pinner in chess.scan_forward(sliders):
        for pinned in chess.scan_forward(board.attacks_mask(pinner) & own & ~board.kings):
            for behind in chess.scan_forward(chess.ray(pinner, pinned) & own & ~board.pawns):
                if chess.between(pinner, behind) & board.occupied != chess.BB_SQUARES[pinned]:
                    continue
                worth = value_at(board, behind)
                falls = worth > value_at(board, pinner) or not _is_guarded(board, behind, pinned)
                if worth > value_at(board, pinned) and falls:
                    yield Pin(pinned, behind, pinner)


def _is_guarded(board: chess.Board, square: chess.Square, without: chess.Square) -> bool:
    others = board.attackers_mask(bool(board.color_at(square)), square) & ~chess.BB_SQUARES[without]
    return bool(others) and is_defended(board, square)


def is_trapped(board: chess.Board, square: chess.Square) -> bool:
    """The piece's side is to move, and it is lost where it stands and wherever it goes."""
    if board.is_check() or board.is_pinned(board.turn, square) or not is_exposed(board, square):
        return False
    return all(
        value_at(board, move.to_square) < value_at(board, square)
        and is_exposed(after(board, move), move.to_square)
        for move in board.generate_legal_moves(chess.BB_SQUARES[square])
    )
