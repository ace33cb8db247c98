"""What a message asks about a game, before any board is looked at."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

import chess

from bot.games.pgn.notation import Meanings, meanings
from bot.what_if.question.descriptions import Description


class Mover(Enum):
    ASKER = auto()
    OPPONENT = auto()
    WHITE = auto()
    BLACK = auto()


class When(Enum):
    """Where the words put a move, in relation to the one that is shown or numbered."""

    INSTEAD = auto()
    NEXT = auto()
    A_MOVE_EARLIER = auto()
    A_MOVE_LATER = auto()
    AT_THE_END = auto()
    ELSEWHERE = auto()  # at some time that only the asker knows


class Mood(Enum):
    SUPPOSING = auto()  # "why not …": it was not played
    RECALLING = auto()  # "why was … bad": it probably was
    OPEN = auto()
    BARE = auto()  # nothing but moves
    STATING = auto()  # "8...Nc6 gains a tempo": meant for the bot only if it was not played
    CHAT = auto()


class Want(Enum):
    """What is wanted where no move is put forward."""

    THE_BEST = auto()
    THE_VERDICT = auto()
    THE_WORST = auto()
    THE_LAST_CHANCE = auto()
    UNREAD = auto()  # a move in words that are not understood


@dataclass(frozen=True)
class NamedMove:
    text: str
    description: Description | None = None  # None: it is in notation
    number: int | None = None
    dots: int = 0  # before it: one for White, and more for Black
    whose: Mover | None = None
    is_told: bool = False  # as having been played: "he took on e5"
    may_be_a_plan: bool = False  # the same side's next move, as in "h6 and then castle"
    beside: tuple[str, ...] = ()  # the message's moves in notation, which show its language

    def meanings(self, board: chess.Board) -> Meanings:
        if self.description:
            return Meanings(self.description.moves(board))
        found = meanings(board, self.text, self.beside)
        has_capitals = any(each[0].isupper() for each in self.beside)
        if has_capitals or not re.match("bx?[ac][1-8]", self.text):
            return found
        bishops = meanings(board, self.text.capitalize())
        moves = [*found.moves, *bishops.moves * bishops.is_sure]
        return Meanings(list(dict.fromkeys(moves)), found.is_sure)


@dataclass(frozen=True)
class Asking:
    mood: Mood
    lines: tuple[tuple[NamedMove, ...], ...] = ()  # several if joined by "or"
    after: tuple[NamedMove, ...] = ()  # what leads up to them
    instead_of: NamedMove | None = None
    also: tuple[NamedMove, ...] = ()  # asked about in a second question
    near: NamedMove | None = None  # "I played Nf6. Why not …"
    number: int | None = None  # "on move 12"
    is_after_the_number: bool = False  # "after move 12"
    whose: Mover | None = None
    when: When | None = None
    want: Want | None = None
    is_in_the_game: bool = False  # and not in the line that is shown
    is_only_a_lead_up: bool = False  # "after 13.Bxc3", with that as its line
    names_a_game: bool = False  # "in the Sicilian game"
    story: str = ""  # "I hung my bishop on b4. Why not …" may be about another time than is shown

    @property
    def has_a_subject(self) -> bool:
        return bool(self.lines or self.want)

    @property
    def is_placed(self) -> bool:
        """It says where, and does not leave that to what is shown."""
        is_numbered = self.number or (self.lines and self.lines[0][0].number)
        return bool(is_numbered or self.instead_of or self.after)

    def completing(self, earlier: Self) -> Self:
        """An answer to the bot's question, with the move or the place that it does not repeat."""
        if self.is_only_a_lead_up:
            return replace(earlier, after=self.lines[0], when=None, number=None)
        if self.is_placed and self.lines:
            return self
        if not self.lines:
            lines = (tuple(replace(move, number=None) for move in line) for line in earlier.lines)
            whose, want = self.whose or earlier.whose, earlier.want
            return replace(self, mood=Mood.SUPPOSING, lines=tuple(lines), whose=whose, want=want)
        number = earlier.number or (earlier.lines[0][0].number if earlier.lines else None)
        (move, *rest), vague = self.lines[0], earlier.lines[0][0] if earlier.lines else None
        square = re.fullmatch(r"(?:back to )?([a-h][1-8])", move.text)
        if square and vague and vague.description:  # "Move the rook", and then "to c1"
            to = replace(vague.description, target=chess.BB_SQUARES[chess.parse_square(square[1])])
            move = replace(move, description=to)
        given = ((move, *rest), *self.lines[1:])
        return replace(earlier, mood=Mood.SUPPOSING, lines=given, number=number, want=None)
