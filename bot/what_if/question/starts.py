"""The positions that a question's words point to. Several mean that they do not say which."""

import re
from collections.abc import Sequence
from dataclasses import replace

import chess

from bot.text import one_line
from bot.what_if.question.asking import Asking, Mood, Mover, NamedMove, When
from bot.what_if.question.setting import Setting, UnclearError
from bot.what_if.side_line import SideLine

_SHIFTS: dict[When | None, int] = {When.A_MOVE_EARLIER: -2, When.A_MOVE_LATER: 2}  # plies


def quoted(move: NamedMove) -> str:
    return f"“{one_line(move.text, 40)}”"


class Starts:
    """For a question's first move, or with None for its want."""

    def __init__(self, asking: Asking, setting: Setting, move: NamedMove | None) -> None:
        self._asking, self._setting, self._move = asking, setting, move
        self._own_number = move.number if move else None
        self._number = self._own_number or asking.number
        self._whose = (move.whose if move else None) or asking.whose

    def find(self, led_up_to: Sequence[SideLine] = ()) -> list[SideLine]:
        starts = [*led_up_to] or self._replacing() or self._near() or self._numbered()
        starts = starts or self._unnumbered()
        if (shift := _SHIFTS.get(self._asking.when)) and not self._number:
            plies = (each.plies + shift for each in starts)
            starts = [SideLine(ply) for ply in plies if 0 <= ply <= len(self._setting.game.moves)]
        starts = self._for_the_side(starts)
        if self._own_number:
            starts = [s for s in starts if self._board(s).fullmove_number == self._own_number]
        own = [start for start in starts if self._board(start).turn == self._setting.own]
        is_sided = self._move is not None and self._move.dots > 0
        return own if self._number and not is_sided and any(map(self._fits, own)) else starts

    def _replacing(self) -> list[SideLine]:
        if (anchor := self._asking.instead_of) is None:
            return []
        played = self._setting.where_played(anchor, self._number)
        advised = self._setting.where_advised(anchor, self._number)
        if not (played or advised or self._number) and self._move is None:
            raise UnclearError(
                f"I do not find {quoted(anchor)} in the game. Which move do you mean?"
            )
        # Of several times that it was played, the one that is shown.
        shown = [each for each in played if each in self._setting.shown]
        return [each.previous for each in (*advised, *(shown or played))]

    def _near(self) -> list[SideLine]:
        setting, near = self._setting, self._asking.near
        number = self._asking.number
        if near is None or self._own_number or (number and self._asking.when in _SHIFTS):
            return []
        advised = [] if near.is_told else setting.where_advised(near, number)
        played = setting.where_played(near, number)
        named = [*advised, *(played or setting.where_played(replace(near, whose=None), number))]
        shown = [each for each in named if each in setting.shown]
        starts = [start for each in shown or named for start in self._around(each, near)]
        # "On move 9 I played Nf6" may say where a move on 9 or 10 belongs, or be an aside.
        return starts if not (number and self._move) or any(map(self._fits, starts)) else []

    def _numbered(self) -> list[SideLine]:
        """A line that is under discussion has the first claim on its moves' numbers."""
        setting, number = self._setting, self._number
        if number is None:
            return []
        wanted = [(number, chess.WHITE), (number, chess.BLACK)]
        if self._asking.is_after_the_number and not self._own_number:
            wanted = [(number, chess.BLACK), (number + 1, chess.WHITE), (number + 1, chess.BLACK)]

        def has_it(start: SideLine) -> bool:
            return (self._board(start).fullmove_number, self._board(start).turn) in wanted

        in_the_line = [*filter(has_it, setting.in_the_line)]
        taken = {start.plies for start in in_the_line if self._own_number}
        starts = in_the_line + [
            s for s in setting.in_the_game if has_it(s) and s.plies not in taken
        ]
        if not starts:
            first, last = (setting.review.moves[end].board.fullmove_number for end in (0, -1))
            raise UnclearError(
                f"This game runs from move {first} to move {last}. Which do you mean?"
            )
        return starts

    def _unnumbered(self) -> list[SideLine]:
        asking, setting = self._asking, self._setting
        if asking.when is When.AT_THE_END:
            return setting.in_the_game[-3:-1]
        beside = self._beside(setting.line) if setting.line else []
        if any(map(self._fits, beside)) and asking.when is not When.ELSEWHERE:
            return beside
        may_be_played = asking.mood is Mood.RECALLING or not (
            asking.mood is Mood.SUPPOSING or setting.line
        )
        played = setting.where_played(self._move) if self._move and may_be_played else []
        played = [each for each in played if self._board(each).turn != setting.own] or played
        played = [each for each in played if each in setting.shown] or played
        if asking.mood is Mood.RECALLING and (marked := [*filter(setting.is_talked_of, played)]):
            return [each.previous for each in marked]
        shown = [] if asking.when is When.ELSEWHERE else setting.shown
        if asking.story and not setting.line:
            shown = [each for each in shown if setting.is_told_of(each, asking.story)]
        if asking.story and not (shown or self._move):
            errors = (SideLine(move.ply) for move in setting.errors)
            shown = [each for each in errors if setting.is_told_of(each, asking.story)]
            return (
                [each.previous for each in shown] if re.search("[a-h][1-8]", asking.story) else []
            )
        starts = [start for each in shown for start in self._beside(each)]
        return [*starts, *(each.previous for each in played)]

    def _around(self, played: SideLine, named: NamedMove) -> list[SideLine]:
        """What was best is asked of the asker's own move, and so after one of the opponent's."""
        if self._move:
            return self._beside(played)
        is_theirs = self._board(played).turn == self._setting.own or named.whose is Mover.OPPONENT
        return [played if is_theirs else played.previous]

    def _beside(self, shown: SideLine) -> list[SideLine]:
        """A move is in place of the one that is shown, or else a reply to it."""
        setting, move, when = self._setting, self._move, self._asking.when
        both = self._for_the_side([shown.previous, shown])
        if when is When.INSTEAD or when in _SHIFTS:
            return both[:1]
        words = move.description if move and shown == setting.line else None
        is_a_reply = words and (self._whose is Mover.OPPONENT or words.takes_anything)
        if when is When.NEXT and shown == setting.line and shown not in both:
            side = chess.COLOR_NAMES[self._board(shown).turn].title()
            raise UnclearError(f"It is {side}'s turn there. What does {side} play first?")
        if when is When.NEXT or setting.is_on_the_board or is_a_reply:
            return both[-1:]
        fitting = [start for start in both if self._fits(start)]
        if shown == setting.line:
            return (fitting if move else []) or both[-1:]
        # "Take the knight" fits too many positions to be handed to the other side.
        return both[:1] if move is None or move.description else fitting[:1] or both[:1]

    def _for_the_side(self, starts: Sequence[SideLine]) -> list[SideLine]:
        colour, dots = self._setting.colour(self._whose), self._move.dots if self._move else 0
        if dots:
            # Those who had Black also write 7.Bb6.
            is_loose = dots == 1 and chess.BLACK in (colour, self._setting.own)
            colour = None if is_loose else dots == 1
        return [each for each in dict.fromkeys(starts) if colour in (None, self._board(each).turn)]

    def _fits(self, start: SideLine) -> bool:
        return self._move is None or bool(self._setting.moves(start, self._move))

    def _board(self, start: SideLine) -> chess.Board:
        return self._setting.board(start)
