"""A line played out on the board: what it takes, and where it comes to rest."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

import chess

from bot.tactics.material import VALUES, after, best_exchange, takings

_HOLDS_FOR = 6  # plies
_Squares = frozenset[chess.Square]  # of pieces that are left out of a count, by where they start
_NONE = _Squares()


class Capture(NamedTuple):
    ply: int  # the index of the move that takes
    taker: chess.Color
    piece: chess.PieceType  # as it was at the start: a new queen is still a pawn
    origin: chess.Square  # where it stood then, which tells it from its like
    square: chess.Square  # where it falls


class Continuation:
    """`boards[i]` is the position before `moves[i]`."""

    def __init__(self, board: chess.Board, moves: Sequence[chess.Move]) -> None:
        self.moves = tuple(moves)
        self.boards = list(accumulate(moves, after, initial=board))
        self._known_leads: dict[tuple[chess.Color, _Squares], list[int]] = {}

    @property
    def mates(self) -> bool:
        """The side that moves first does."""
        return len(self.moves) % 2 == 1 and self.boards[-1].is_checkmate()

    @cached_property
    def captures(self) -> list[Capture]:
        found = []
        for index, (board, move) in enumerate(zip(self.boards, self.moves, strict=False)):
            if move and board.is_capture(move):
                square = move.to_square ^ 8 if board.is_en_passant(move) else move.to_square
                origin = self.square_at(0, square, index)
                piece = self.boards[0].piece_type_at(origin) or chess.ROOK  # that has castled
                found.append(Capture(index, board.turn, piece, origin, square))
        return found

    def in_common(self, other: "Continuation") -> int:
        """How many moves are played before the two lines part."""
        pairs = zip(self.moves, other.moves, strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    def square_at(self, earlier: int, square: chess.Square, plies: int) -> chess.Square:
        """Where the piece that is on `square` after `plies` moves was after `earlier` ones."""
        colour = self.boards[plies].color_at(square)
        for index in reversed(range(earlier, plies)):
            board, move = self.boards[index], self.moves[index]
            if move and board.turn == colour and move.to_square == square:
                square = square if board.is_castling(move) else move.from_square
        return square

    def unmatched(self, plies: int, without: _Squares = _NONE) -> list[Capture]:
        """The captures so far, less the even trades, and less the pieces from those squares."""
        left = [c for c in self.captures if c.ply < plies and c.origin not in without]
        pairs = [
            (one, other)
            for one in left
            for other in left
            if one.ply < other.ply
            and one.taker != other.taker
            and VALUES[one.piece] == VALUES[other.piece]
        ]
        for one, other in sorted(pairs, key=lambda pair: pair[1].ply - pair[0].ply):
            if one in left and other in left:
                left = [each for each in left if each not in (one, other)]
        return left

    def lead(self, side: chess.Color, plies: int, without: _Squares = _NONE) -> int:
        """What that side has gained after so many moves, in pawns."""
        return self._leads_of(side, without)[plies]

    def _leads_of(self, side: chess.Color, without: _Squares) -> list[int]:
        if (side, without) not in self._known_leads:
            leads = [lead if side else -lead for lead in self._leads]
            for capture in (each for each in self.captures if each.origin in without):
                worth = VALUES[capture.piece] * (1 if capture.taker == side else -1)
                leads[capture.ply + 1 :] = (lead - worth for lead in leads[capture.ply + 1 :])
            self._known_leads[side, without] = leads
        return self._known_leads[side, without]

    @cached_property
    def _leads(self) -> list[int]:
        played = zip(self.boards, self.moves, strict=False)
        each = (takings(board, move) * (1 if board.turn else -1) for board, move in played)
        return list(accumulate(each, initial=0))

    def kept(self, side: chess.Color, plies: int, without: _Squares = _NONE) -> int:
        """The part of that side's lead there that the next few moves do not give back."""
        leads, last = self._leads_of(side, without), len(self.moves)
        floors = [leads[plies]]
        for later in range(plies, min(plies + _HOLDS_FOR, last) + 1):
            is_to_move = self.boards[later].turn == side
            if later == last:
                floors.append(leads[last] + self._left_to_take * (1 if is_to_move else -1))
            elif is_to_move:
                # A dip that is made good at once, or after a check, is only half of a trade.
                ahead = 3 if self._checks[later + 1] else 1
                floors.append(max(leads[later], leads[later + 1], leads[min(later + ahead, last)]))
        return min(floors)

    @cached_property
    def _left_to_take(self) -> int:
        return best_exchange(self.boards[-1])

    @cached_property
    def _checks(self) -> list[bool]:
        return [board.is_check() for board in self.boards]

    def most_kept(self, side: chess.Color, within: int, without: _Squares = _NONE) -> int:
        ends = (end for end in self.ends_of_exchanges if end <= within)
        return max([0, *(self.kept(side, end, without) for end in ends)])

    @cached_property
    def ends_of_exchanges(self) -> list[int]:
        """After how many moves something has been taken or promoted, and is not taken back."""
        moves, leads = self.moves, self._leads
        return [
            plies
            for plies in range(1, len(leads))
            if leads[plies] != leads[plies - 1]
            and (plies == len(moves) or moves[plies].to_square != moves[plies - 1].to_square)
        ]

    def is_quiet(self, plies: int) -> bool:
        """Nobody is in check, and no exchange is under way."""
        board, leads = self.boards[plies], self._leads
        if board.is_check():
            return board.is_checkmate()
        if plies == len(self.moves):
            return not self._left_to_take
        # A check may only be the start of something, and a recapture may only be put off.
        ahead = 3 if self.boards[plies + 1].is_check() else 1
        landed = chess.BB_SQUARES[self.moves[plies - 1].to_square]
        is_owed = leads[plies] != leads[plies - 1] and best_exchange(board, landed) > 0
        return len(set(leads[plies : plies + ahead + 1])) == 1 and not is_owed

    def until_quiet(self, fewest: int) -> tuple[chess.Move, ...] | None:
        """To the first quiet position after so many moves, if the line reaches one."""
        ends = (plies for plies in range(fewest, len(self.boards)) if self.is_quiet(plies))
        return next((self.moves[:plies] for plies in ends), None)

    def to_a_rest(self, plies: int) -> tuple[chess.Move, ...]:
        """The same, or else to the last quiet position before that. The first move always stays."""
        earlier = (
            each for each in range(min(plies, len(self.moves)), 1, -1) if self.is_quiet(each)
        )
        return self.until_quiet(plies) or self.moves[: next(earlier, 1)]
