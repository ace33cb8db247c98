"""A comment on a move, once it is chosen and before it has words."""

from enum import Enum, auto
from typing import NamedTuple

import chess

from bot.scoring.chances import Prospects
from bot.scoring.labels import Label
from bot.tactics.findings import Reason


class Mistake(NamedTuple):
    """An error that is told by what it allows."""

    allowed: Reason
    better: Reason | chess.Move | None


class Miss(NamedTuple):
    """An error that is told by what it passes up."""

    missed: Reason
    allowed: Reason | None


class Unexplained(NamedTuple):
    was: Prospects
    now: Prospects
    better: chess.Move | None
    is_checked: bool


class Excuse(Enum):
    LOST_ALREADY = auto()
    BOOK_MOVE = auto()
    STILL_ENOUGH = auto()


class Excused(NamedTuple):
    error: Mistake | Miss | Unexplained
    excuse: Excuse


class Sacrifice(NamedTuple):
    move: chess.Move
    offered: chess.Square
    made: Reason | None
    prospects: Prospects


class OnlyMove(NamedTuple):
    keeps: Prospects | None  # None if the next best is not bad enough to call it the only one
    made: Reason | None
    next_best: chess.Move
    avoided: Reason | None


class Unpraised(NamedTuple):
    """A move that is no error only because it was forced, or nothing much was left to lose."""

    is_forced: bool
    allowed: Reason | None


class Praise(NamedTuple):
    label: Label | None
    made: Reason | None


class Checkmate(NamedTuple):
    pass


Error = Mistake | Miss | Unexplained
Comment = Error | Excused | Sacrifice | OnlyMove | Unpraised | Praise | Checkmate
