"""The defences that a reader would ask about. A gain counts only once they have been tried."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import chess

from bot.tactics.continuation import Continuation
from bot.tactics.decision import Tried, centipawns
from bot.tactics.findings import Query
from bot.tactics.gains import PLENTY, Gain
from bot.tactics.material import after, best_exchange, takings
from bot.tactics.threats import evident_capture

_ANSWERED_WITHIN, _LOST_WITHIN = 4, 6  # plies
_NO_WORSE = 150  # centipawns, and a quarter of the score on top


def defended(gain: Gain, asides: Sequence[Tried], first_choice: int) -> Gain | None:
    """None if a defence holds. Those that have yet to be tried become its `questions`.

    The loser's moves before the index `first_choice` are taken as given.
    """
    questions = []
    for question, judge in (
        (_saving(gain, first_choice), _if_saved),
        (_retaking(gain), _if_retaken),
    ):
        if question is None:
            continue
        answers = [each for each in asides if question.is_answered_by(each.line.moves)]
        questions += [] if answers else [question]
        for answer in answers:
            if (standing := judge(gain, answer, len(question.moves))) is None:
                return None
            gain = standing
    return replace(gain, questions=tuple(questions))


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


def _if_saved(gain: Gain, answer: Tried, plies: int) -> Gain | None:
    """The rescue has to lose as much after all, or be much worse."""
    own = centipawns(gain.score)
    is_much_worse = centipawns(answer.score) - own > _NO_WORSE + abs(own) / 4
    # A piece that was thrown in may be more than had to go.
    was_thrown_in = gain.line.moves[plies].to_square == gain.prize.square
    least = gain.least if was_thrown_in else min(gain.least, PLENTY)
    loses_too = gain.is_matched_by(answer.line, plies + _LOST_WITHIN, least)
    return gain if is_much_worse or loses_too else None


def _retaking(gain: Gain) -> Query | None:
    """A recapture that seems to be there when the quoted moves end."""
    board, quoted = gain.line.boards[gain.told], gain.line.moves[: gain.told]
    recapture = evident_capture(board, quoted[-1].to_square) if board.turn != gain.side else None
    return Query(quoted, (recapture,)) if recapture else None


def _if_retaken(gain: Gain, answer: Tried, plies: int) -> Gain | None:
    """It has to fail, in a way that can be shown."""
    line, side = answer.line, gain.side
    last = min(len(line.moves), plies + _ANSWERED_WITHIN)
    if line.boards[last].is_checkmate() and line.boards[last].turn != side:
        return replace(gain, aside=line.moves[plies:last])
    for end in (end for end in line.ends_of_exchanges if plies + 1 < end <= last):
        if line.kept(side, end, gain.shared) >= gain.trade.worth:
            return replace(gain, aside=line.moves[plies:end])
    # A pawn that comes back for a piece changes nothing.
    return gain if line.kept(side, plies + 1, gain.shared) >= max(2, gain.least) else None
