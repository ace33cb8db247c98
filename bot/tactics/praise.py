"""Which moves are Brilliant or Great, and which of them were hard to find."""

import chess

from bot.analysis import Evaluation
from bot.scoring.chances import seen_by
from bot.scoring.highlights import is_brilliant, is_great, punishes
from bot.scoring.labels import Label, MoveFacts
from bot.tactics.material import exchange, is_defended, is_recapture, lead, value_at
from bot.tactics.sacrifices import falls_in_both, offered_piece
from bot.tactics.threats import mate_threat, threatened

_FEW_MOVES = 3


def acclaim(
    board: chess.Board,
    move: chess.Move,
    facts: MoveFacts,
    before: Evaluation,
    after: Evaluation,
    *,
    follows_up: bool = False,
) -> Label | None:
    """The Chess.com-style label. It goes to a sacrifice, not to the move that `follows_up`."""
    if (other := before.alternative(move)) is None:
        return None
    next_best = seen_by(board.turn, other.score)
    if not follows_up and is_brilliant(facts, next_best, lead(board, board.turn)):
        offered = offered_piece(board, move)
        played = (move, *(after.best.moves if after.best else ()))
        if offered is not None and not falls_in_both(board, offered, played, other.moves):
            return Label.BRILLIANT
    if is_great(facts, next_best) and is_a_find(board, move, punishes(facts)):
        return Label.GREAT
    return None


def is_a_find(board: chess.Board, move: chess.Move, punishes: bool) -> bool:
    """By Chess.com's lights, for which a free piece counts if it `punishes` an error just made."""
    if is_recapture(board, move) or move.promotion == chess.QUEEN or board.gives_checkmate(move):
        return False
    if board.is_capture(move) and exchange(board, move) > 0:
        return punishes
    if board.is_check():
        return board.legal_moves.count() > 2
    if board.is_capture(move) or board.gives_check(move):
        return True
    attackers = board.attackers(not board.turn, move.from_square)
    return all(value_at(board, each) >= value_at(board, move.from_square) for each in attackers)


def is_hard_to_find(board: chess.Board, move: chess.Move) -> bool:
    """It takes nothing that hangs, and the position did not all but dictate it."""
    if board.legal_moves.count() <= _FEW_MOVES or board.gives_checkmate(move):
        return False
    is_free = board.is_capture(move) and not is_defended(board, move.to_square)
    if is_free and value_at(board, move.to_square) > 1:
        return False
    if offered_piece(board, move) is not None:
        return True
    if is_recapture(board, move) or exchange(board, move) > 0:
        return False
    if board.is_check() or mate_threat(board):
        return False
    at_stake, _ = threatened(board).get(move.from_square, (0, None))
    return at_stake < 2 or board.gives_check(move)
