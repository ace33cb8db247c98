"""The tactical motifs that a line shows, by the names of Lichess's puzzle themes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import chess

from bot.tactics.continuation import Continuation
from bot.tactics.material import (
    after,
    is_defended,
    is_exposed,
    name_at,
    piece_in_words,
    value_at,
    victim,
)

MOTIF_NAMES = {
    "mate": "mate",
    "backRankMate": "back-rank mate",
    "hangingPiece": "hanging piece",
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered attack",
    "trappedPiece": "trapped piece",
    "promotion": "promotion",
}


@dataclass(frozen=True)
class Tactic:
    motif: str
    index: int  # of the move that makes it
    phrase: str  # reads on from that move: "Nf6+, forking king and queen"


def find_tactics(line: Continuation, just_took: int = 0) -> list[Tactic]:
    """Earliest first. `just_took` is the worth of a capture on the square where the line starts."""
    found = list(_hanging_piece(line, just_took))
    for finder in _FINDERS:
        found += [tactic for index in line.turns for tactic in finder(line, index)][:1]
    if line.mates and _is_back_rank_mate(line.boards[-1]):
        found.append(Tactic("backRankMate", line.length - 1, "with a back-rank mate"))
    return sorted(found, key=lambda tactic: tactic.index)


def _hanging_piece(line: Continuation, just_took: int) -> Iterator[Tactic]:
    if not line.moves:
        return
    board, square = line.boards[0], line.moves[0].to_square
    worth = value_at(board, square) if board.is_capture(line.moves[0]) else 0
    keeps_it = line.mates or line.gain >= worth - 1
    if worth > max(1, just_took) and keeps_it and not is_defended(board, square):
        yield Tactic("hangingPiece", 0, f"taking the undefended {name_at(board, square)}")


def _fork(line: Continuation, index: int) -> Iterator[Tactic]:
    move, board = line.moves[index], line.boards[index + 1]
    square = move.to_square
    if (
        index + 2 >= line.length
        or move.promotion
        or board.piece_type_at(square) in (chess.KING, None)
    ):
        return
    if is_exposed(board, square) or _is_taken_for_nothing(line, index):
        return
    enemies = board.attacks(square) & board.occupied_co[not line.winner] & ~board.pawns
    targets = [
        target
        for target in enemies
        if value_at(board, target) > value_at(board, square)
        or not (is_defended(board, target) or square in board.attacks(target))
    ]
    # Deep in a line, a double attack that nothing comes of is chance.
    pays = index == 0 or line.moves[index + 2].to_square in (*targets, square)
    if len(targets) > 1 and pays:
        targets.sort(key=lambda target: -value_at(board, target))
        first, second = (name_at(board, target) for target in targets[:2])
        pair = f"two {first}s" if first == second else f"{first} and {second}"
        yield Tactic("fork", index, f"forking {pair}")


def _is_taken_for_nothing(line: Continuation, index: int) -> bool:
    own, reply, following = (move.to_square for move in line.moves[index : index + 3])
    return own == reply != following


def _pin(line: Continuation, index: int) -> Iterator[Tactic]:
    board, loser = line.boards[index + 1], not line.winner
    landed = line.moves[index].to_square
    later = [move.to_square for move in line.moves[index + 2 : line.length : 2]]
    for square in chess.SquareSet(board.occupied_co[loser]):
        if (ray := board.pin_mask(loser, square)) == chess.BB_ALL:
            continue
        worth = value_at(board, square)
        if landed in board.attacks(square) & ~ray and (
            value_at(board, landed) > worth or not is_defended(board, landed)
        ):
            yield Tactic("pin", index, f"since {piece_in_words(board, square)} is pinned")
        attackers = board.attackers(line.winner, square) & ray
        falls = square in later or (landed in attackers and landed in later[:1])
        if falls and any(value_at(board, each) < worth for each in attackers):
            yield Tactic("pin", index, f"pinning {piece_in_words(board, square)} to the king")
        elif square in later and worth > 1 and attackers and is_exposed(board, square):
            yield Tactic("pin", index, f"with {piece_in_words(board, square)} pinned and falling")


def _collects(line: Continuation, index: int) -> chess.SquareSet:
    """The squares that the winner's next move crosses to capture something that stood still."""
    if index + 2 >= line.length:
        return chess.SquareSet()
    reply, move, board = line.moves[index + 1], line.moves[index + 2], line.boards[index + 2]
    if not board.is_capture(move) or reply.to_square == move.to_square:
        return chess.SquareSet()
    return chess.SquareSet(chess.between(move.from_square, move.to_square))


def _skewer(line: Continuation, index: int) -> Iterator[Tactic]:
    if (crossed := _collects(line, index)) and line.moves[index + 1].from_square in crossed:
        board = line.boards[index + 1]
        front, back = line.moves[index + 1].from_square, line.moves[index + 2].to_square
        outranks = value_at(board, front) > value_at(board, back)
        if outranks and is_exposed(line.boards[index + 2], back):
            pair = f"{name_at(board, front)} and {name_at(board, back)}"
            yield Tactic("skewer", index, f"skewering {pair}")


def _discovered_attack(line: Continuation, index: int) -> Iterator[Tactic]:
    move, board = line.moves[index], line.boards[index + 1]
    if line.boards[index].is_castling(move):
        return
    if board.is_check() and move.to_square not in board.checkers():
        yield Tactic("discoveredAttack", index, "with a discovered check")
    elif move.from_square in _collects(line, index):
        capture = line.moves[index + 2]
        if move.to_square not in (capture.from_square, capture.to_square):
            target = piece_in_words(line.boards[index + 2], capture.to_square)
            yield Tactic("discoveredAttack", index, f"uncovering an attack on {target}")


def _trapped_piece(line: Continuation, index: int) -> Iterator[Tactic]:
    if index + 2 >= line.length:
        return
    board, reply, capture = line.boards[index + 1], *line.moves[index + 1 : index + 3]
    square = reply.from_square if reply.to_square == capture.to_square else capture.to_square
    taken = victim(line.boards[index + 2], capture)
    if taken not in (None, chess.PAWN) and is_trapped(board, square):
        yield Tactic("trappedPiece", index, f"trapping {piece_in_words(board, square)}")


def is_trapped(board: chess.Board, square: chess.Square) -> bool:
    """The piece's side is to move, and it is lost where it stands and wherever it goes."""
    if board.is_check() or board.is_pinned(board.turn, square) or not is_exposed(board, square):
        return False
    return all(
        value_at(board, move.to_square) < value_at(board, square)
        and is_exposed(after(board, move), move.to_square)
        for move in board.generate_legal_moves(chess.BB_SQUARES[square])
    )


def _promotion(line: Continuation, index: int) -> Iterator[Tactic]:
    if line.moves[index].promotion:
        yield Tactic("promotion", index, "promoting")


def _is_back_rank_mate(board: chess.Board) -> bool:
    loser = board.turn
    home, front = (
        (chess.BB_RANK_1, chess.BB_RANK_2) if loser else (chess.BB_RANK_8, chess.BB_RANK_7)
    )
    king = board.king(loser)
    if king is None or not (chess.BB_SQUARES[king] & home and board.checkers_mask() & home):
        return False
    return all(
        board.color_at(square) == loser and not board.is_attacked_by(not loser, square)
        for square in chess.SquareSet(chess.BB_KING_ATTACKS[king] & front)
    )


_FINDERS: tuple[Callable[[Continuation, int], Iterator[Tactic]], ...] = (
    _fork,
    _skewer,
    _discovered_attack,
    _trapped_piece,
    _pin,
    _promotion,
)
