"""The defences that a reader would ask about. A gain counts only once they have been tried."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import chess
from chess.engine import Score

from bot.scoring.chances import mates
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Tried, centipawns
from bot.tactics.findings import Query
from bot.tactics.gains import PLENTY, Gain
from bot.tactics.material import after, best_exchange, exchange, takings
from bot.tactics.threats import evident_capture, mate_threat, threatened

_ANSWERED_WITHIN, _LOST_WITHIN = 4, 6  # plies
_AS_GOOD, _NO_WORSE = 60, 150  # centipawns, and a part of the score on top

# Given a search of the defence, and the index of its move: the gain, if that still stands.
_Judge = Callable[[Gain, Tried, int], Gain | None]


def defended(gain: Gain, searched: Sequence[Tried], first_choice: int) -> Gain | None:
    """None if a defence holds. Those that have yet to be tried become its `questions`.

    The loser's moves before the index `first_choice` are taken as given.
    """
    questions = []
    for question, judge in _defences(gain, first_choice):
        answers = [each for each in searched if question.is_answered_by(each.line.moves)]
        questions += [] if answers else [question]
        for answer in answers:
            if (standing := judge(gain, answer, len(question.moves))) is None:
                return None
            gain = standing
    return replace(gain, questions=tuple(questions))


def is_as_good(defence: Tried, score: Score) -> bool:
    """For the loser, beside a line with that score. Both scores are the winner's."""
    return _worse_by(defence, score) <= _AS_GOOD + abs(centipawns(score)) / 6


def _worse_by(defence: Tried, score: Score) -> int:
    return centipawns(defence.score) - centipawns(score)


def _defences(gain: Gain, first_choice: int) -> Iterator[tuple[Query, _Judge]]:
    line = gain.line
    if saving := _saving(gain, first_choice):
        yield saving, _if_saved
    for index in range(first_choice, gain.told, 2):
        board, before, move = line.boards[index], line.moves[:index], line.moves[index]
        if recapture := _passed_up(gain, index):
            yield Query(before, (recapture,)), _if_retaken_sooner
        elif others := _other_moves(board, move, before[-1]):
            yield Query(before, others), _if_varied
    board, quoted = line.boards[gain.told], line.moves[: gain.told]
    if board.turn != gain.side and (recapture := evident_capture(board, quoted[-1].to_square)):
        yield Query(quoted, (recapture,)), _if_retaken


def _saving(gain: Gain, first_choice: int) -> Query | None:
    """Where the loser gives up most, though some move would seem to keep it.

    An engine often sheds material by choice: for an attack, or because all moves lose.
    """
    line = gain.line
    last = max(each.ply for each in gain.captures if each.taker == gain.side)
    turns = range(last - 1, first_choice - 1, -2)
    costs = {index: _cost(line.boards[index], line.moves[index]) for index in turns}
    for index in sorted(costs, key=lambda index: -costs[index]):
        if costs[index] > 0 and (safe := _safe_moves(line, index, max(1, costs[index] - 1))):
            return Query(line.moves[:index], safe)
    return None


@lru_cache(maxsize=64)
def _safe_moves(line: Continuation, index: int, cost: int) -> tuple[chess.Move, ...]:
    """A check would only put it off."""
    board = line.boards[index]
    moves = (move for move in board.legal_moves if not board.gives_check(move))
    return tuple(move for move in moves if _cost(board, move) < cost)


def _cost(board: chess.Board, move: chess.Move) -> int:
    return best_exchange(after(board, move)) - takings(board, move)


def _if_saved(gain: Gain, answer: Tried, index: int) -> Gain | None:
    """The rescue has to lose as much after all, or be much worse."""
    if _is_mated(answer, index + _LOST_WITHIN):
        return replace(gain, or_mated=index)
    if _is_put_en_prise(gain, index):
        return None
    is_much_worse = _worse_by(answer, gain.score) > _NO_WORSE + abs(centipawns(gain.score)) / 4
    return gain if is_much_worse or _loses_too(gain, answer, index) else None


def _is_mated(defence: Tried, within: int) -> bool:
    return mates(defence.score) and len(defence.line.moves) <= within


def _is_put_en_prise(gain: Gain, index: int) -> bool:
    """With nothing on the board to show why, which teaches nothing even where all moves lose."""
    line, prize = gain.line, gain.prize
    board, move = line.boards[index], line.moves[index]
    if (prize.ply, prize.square) != (index + 1, move.to_square):
        return False
    return not (board.is_check() or mate_threat(board) or move.from_square in threatened(board))


def _other_moves(board: chess.Board, move: chess.Move, last: chess.Move) -> tuple[chess.Move, ...]:
    """Where a piece is taken back, only the other ways to do that are worth a search."""
    others = (each for each in board.legal_moves if each != move)
    if move.to_square == last.to_square and exchange(board, move) >= 2:
        return tuple(each for each in others if each.to_square == move.to_square)
    return tuple(each for each in others if board.is_capture(each) or not board.gives_check(each))


def _if_varied(gain: Gain, answer: Tried, index: int) -> Gain | None:
    return gain if not is_as_good(answer, gain.score) or _loses_too(gain, answer, index) else None


def _loses_too(gain: Gain, answer: Tried, index: int) -> bool:
    line, within = gain.line, max(index + _LOST_WITHIN, gain.told + 2)
    if _is_mated(answer, within):
        return True
    won = [each for each in gain.captures if each.taker == gain.side]
    fallen = {each.origin for each in answer.line.captures if each.ply <= within}
    is_thrown_in = exchange(line.boards[index], line.moves[index]) < 0 and any(
        (each.ply, each.square) == (index + 1, line.moves[index].to_square)
        for each in won
        if each.origin not in fallen
    )
    if not is_thrown_in:
        return gain.is_matched_by(answer.line, within, min(gain.least, PLENTY))
    # A piece may go in place of another, but not on top of it, and not where less would do.
    return len(won) == 1 and gain.is_matched_by(answer.line, within, gain.trade.worth)


def _passed_up(gain: Gain, index: int) -> chess.Move | None:
    """A recapture that seems to be there, and that the quoted moves never make."""
    line = gain.line
    square = line.moves[index - 1].to_square
    has_taken = line.boards[index - 1].is_capture(line.moves[index - 1])
    is_made = any(move.to_square == square for move in line.moves[index : gain.told : 2])
    return evident_capture(line.boards[index], square) if has_taken and not is_made else None


def _if_retaken_sooner(gain: Gain, answer: Tried, index: int) -> Gain | None:
    """If it is no worse, then its line is the one to show."""
    return None if is_as_good(answer, gain.score) else gain


def _if_retaken(gain: Gain, answer: Tried, index: int) -> Gain | None:
    """It has to fail, in a way that can be shown."""
    line, side = answer.line, gain.side
    # Checks leave nothing to explain, so they may go on for longer.
    checks = [board.is_check() for board in line.boards[index + 2 : index + 5 : 2]]
    last = min(len(line.moves), index + _ANSWERED_WITHIN + 2 * all(checks))
    if line.boards[last].is_checkmate() and line.boards[last].turn != side:
        return replace(gain, aside=line.moves[index:last])
    for end in (end for end in line.ends_of_exchanges if index + 1 < end <= last):
        is_enough = line.kept(side, end, gain.shared) >= gain.trade.worth
        if is_enough and gain.is_more_than_owed(line, end):
            return replace(gain, aside=line.moves[index:end])
    # A pawn that comes back for a piece changes nothing.
    return gain if line.kept(side, index + 1, gain.shared) >= max(2, gain.least) else None
