"""An engine's line, played out as far as it takes to win what it wins."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import chess

from bot.tactics.findings import Trade
from bot.tactics.material import after, best_exchange, exchange, takings, victim
from bot.tactics.threats import is_forcing, is_giveaway

_LONGEST_TACTIC = 5  # in the winner's moves; the tail of an engine's line is barely searched
_WORTH_A_TACTIC = 2


class Continuation:
    """`boards[i]` is the position before `moves[i]`. The first mover is called the winner."""

    def __init__(self, board: chess.Board, moves: Sequence[chess.Move]) -> None:
        self.winner, self.moves = board.turn, tuple(moves)
        self.boards = list(accumulate(moves, after, initial=board))
        self.mates = self.boards[-1].is_checkmate() and self.boards[-1].turn != self.winner
        self._leads = list(
            accumulate(takings(self.boards[i], move) * (-1) ** i for i, move in enumerate(moves))
        )
        kept = self._kept()
        last = len(kept) - 1 if self.mates else _where_it_settles(kept[:_LONGEST_TACTIC])
        self.gain = kept[last] if kept else 0
        self.length = 2 * last + 1 if kept else 0  # up to the winner's last move that matters

    @property
    def turns(self) -> range:
        """The indices of the winner's moves that matter."""
        return range(0, self.length, 2)

    @cached_property
    def forced(self) -> "Continuation":
        """The line until either side sheds a piece for no need, as engines do in a decided game."""
        first = exchange(self.boards[0], self.moves[0]) if self.moves else 0
        for index in range(2, len(self.moves) if first > max(2, self.gain) else 0, 2):
            board = self.boards[index]
            if not board.is_check() and exchange(board, self.moves[index]) <= -3:
                return max(self, self._up_to(index), key=lambda line: line.gain)
        for index in range(1, self.length, 2):
            board, move = self.boards[index], self.moves[index]
            is_a_detail = self.gain > 1 and board.piece_type_at(move.from_square) == chess.PAWN
            if not is_a_detail and is_giveaway(board, move):
                return min(self._up_to(index), self, key=lambda line: line.gain)
        return self

    @property
    def quiet_moves(self) -> int:
        """How many of the winner's moves threaten nothing, and so leave the loser a free choice."""
        return sum(not is_forcing(self.boards[index], self.moves[index]) for index in self.turns)

    def trade(self, given: chess.PieceType | None = None) -> Trade | None:
        """What the winner gets, having already `given` a piece. None if pieces cannot say it."""
        end = self.length
        while 0 < end < len(self.moves) and (
            self.moves[end].to_square == self.moves[end - 1].to_square
            or (end == self.length and self._leads[end - 1] - self.gain > 1)
        ):
            end += 1
        if not end or any(move.promotion for move in self.moves[:end]):
            return None
        # A pawn that falls later is another story, but a piece is not.
        if abs(self._leads[end - 1] - self.gain) > 1:
            return None
        taken = [victim(self.boards[i], self.moves[i]) for i in range(end)]
        won, lost = taken[::2], [*taken[1::2], given]
        return Trade.net(list(filter(None, won)), list(filter(None, lost)))

    def _up_to(self, plies: int) -> "Continuation":
        return Continuation(self.boards[0], self.moves[:plies])

    def _kept(self) -> list[int]:
        """After each of the winner's moves, the lead that the rest of the line never gives up."""
        leads = self._leads[1::2]
        if len(self.moves) % 2:
            leads.append(self._leads[-1] - best_exchange(self.boards[-1]))
        elif leads and self.boards[-2].is_capture(self.moves[-1]):
            leads[-1] += best_exchange(self.boards[-1], chess.BB_SQUARES[self.moves[-1].to_square])
        # A dip that the very next move makes good is a trade that the other side began.
        steady = [max(leads[i : i + 2]) if i else leads[0] for i in range(len(leads))]
        return [min([lead, *steady[i + 1 : i + 3]]) for i, lead in enumerate(leads)]


def _where_it_settles(kept: Sequence[int]) -> int:
    if not kept:
        return 0
    goal = min(max(kept), _WORTH_A_TACTIC)
    index = next(i for i, lead in enumerate(kept) if lead >= goal)
    while index + 1 < len(kept) and kept[index + 1] - kept[index] >= _WORTH_A_TACTIC:
        index += 1
    return index
