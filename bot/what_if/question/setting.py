"""What an asker has in front of them, and what their question may come to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import chess

from bot.errors import KibitzError
from bot.games.game import Game
from bot.review.review import Review, ReviewedMove
from bot.what_if.question.asking import Mover, NamedMove
from bot.what_if.side_line import SideLine

MOST_CHOICES = 9  # buttons, in two rows with the one for the board


class Meant(NamedTuple):
    line: SideLine
    since: int = 0  # the plies, from the start of the game, that were not asked about
    wants_the_best: bool = False  # the engine's move from there


class UnclearError(KibitzError):
    """One short question, with the likeliest answers."""

    def __init__(
        self, text: str, choices: Sequence[Meant] = (), starts: Sequence[SideLine] = ()
    ) -> None:
        """`starts` are the positions that it may be about."""
        super().__init__(text)
        self.starts = starts
        likeliest = list({each.line: each for each in choices}.values())[:MOST_CHOICES]
        self.choices = sorted(likeliest, key=lambda each: each.line.plies)

    def spelt_out(self, game: Game) -> KibitzError:
        """For where there is no room for buttons."""
        choices = " or ".join(f"“{each.line.written(game)}”" for each in self.choices)
        return KibitzError(f"{self} Try {choices}." if choices else str(self))


@dataclass(frozen=True)
class Setting:
    """A move that is shown goes by the position after it."""

    review: Review
    own: chess.Color | None = None
    line: SideLine | None = None  # of the answer that they reply to, or of their board
    is_on_the_board: bool = False  # where a move goes on from the position
    seen: Sequence[SideLine] = ()  # elsewhere, a short while ago

    @property
    def game(self) -> Game:
        return self.review.game

    @cached_property
    def _boards(self) -> dict[SideLine, chess.Board]:
        return {SideLine(ply): board for ply, board in enumerate(self.game.positions())}

    def board(self, line: SideLine) -> chess.Board:
        """It is shared, and knows only its last move."""
        if line not in self._boards:
            self._boards[line] = self.board(line.previous).copy(stack=False)
            self._boards[line].push(line.moves[-1])
        return self._boards[line]

    @property
    def in_the_game(self) -> list[SideLine]:
        return [SideLine(ply) for ply in range(len(self.game.moves) + 1)]

    @property
    def in_the_line(self) -> list[SideLine]:
        """The positions that are not the game's."""
        line = self.line or SideLine(0)
        return [line.at(plies + 1) for plies in range(line.ply, line.plies)]

    @property
    def errors(self) -> list[ReviewedMove]:
        """The costliest first."""
        errors = (move for move in self.review.moves if move.is_error)
        return sorted(errors, key=lambda move: -move.facts.points_lost)

    def colour(self, whose: Mover | None) -> chess.Color | None:
        if whose in (Mover.WHITE, Mover.BLACK):
            return whose is Mover.WHITE
        if whose is None or self.own is None:
            return None
        return self.own == (whose is Mover.ASKER)

    def moves(self, start: SideLine, move: NamedMove) -> list[chess.Move]:
        """Those that it surely can mean there."""
        moves, is_sure = move.meanings(self.board(start))
        return moves if is_sure else []

    def where_played(self, move: NamedMove, number: int | None = None) -> list[SideLine]:
        """The positions after it: in the line, or failing that in the game."""
        number, colour = move.number or number, self.colour(move.whose)
        colour = chess.BLACK if move.dots > 1 else colour

        def led_to(position: SideLine) -> bool:
            before = self.board(position.previous)
            fits = number in (None, before.fullmove_number) and colour in (None, before.turn)
            return fits and self.board(position).peek() in self.moves(position.previous, move)

        return [*filter(led_to, self.in_the_line)] or [*filter(led_to, self.in_the_game[1:])]

    @property
    def shown(self) -> list[SideLine]:
        if self.line:
            return [self.line]
        return [
            *self.seen,
            *(SideLine(move.ply) for move in filter(None, [self.review.turning_point])),
        ]

    def where_advised(self, move: NamedMove, number: int | None = None) -> list[SideLine]:
        """The positions after it, where it is the better move for one that is shown."""
        errors = (self.review.moves[e.ply - 1] for e in self.shown if e.ply and not e.moves)
        return [
            SideLine(error.ply - 1, (best,))
            for error in errors
            if error.better and (best := error.before.best_move)
            if (move.number or number) in (None, error.board.fullmove_number)
            and best in self.moves(SideLine(error.ply - 1), move)
        ]

    def is_told_of(self, position: SideLine, story: str) -> bool:
        """The story names no piece or square that the move which led there does not touch."""
        before, move = self.board(position.previous), self.board(position).peek()
        touched = {move.from_square, move.to_square}
        pieces = {before.piece_type_at(square) for square in touched}
        named = {piece for piece in chess.PIECE_TYPES if chess.piece_name(piece) in story.lower()}
        squares = set(map(chess.parse_square, re.findall("[a-h][1-8]", story)))
        return bool(named or squares) and named <= pieces and squares <= touched

    def is_talked_of(self, position: SideLine) -> bool:
        """The move that led to it is the line's, or has a mark in the review."""
        return bool(position.moves) or self.review.moves[position.ply - 1].mark is not None
