"""A comment on a move, once it is chosen and before it has words."""

from enum import Enum, auto
from typing import NamedTuple

import chess

from bot.scoring.labels import Label
from bot.tactics.findings import Finding, Trade


class Prospects(Enum):
    """How a side stands. Each value is the least win percent for it."""

    WINNING = 85
    CLEARLY_BETTER = 66
    SLIGHTLY_BETTER = 56
    LEVEL = 44
    SLIGHTLY_WORSE = 34
    CLEARLY_WORSE = 15
    LOST = 0


class Quote(NamedTuple):
    """The moves `line[start:end]`, of a line from before the move."""

    line: tuple[chess.Move, ...]
    start: int = 0
    end: int = 1


class Point(NamedTuple):
    """Such as "pinning the knight on f6 to the queen and winning it"."""

    found: Finding
    gain: Trade | None = None
    wins_the_target: bool = False  # the gain is the piece that the finding names
    also: Finding | None = None
    means: Finding | None = None  # for a threat: told in its place, as what carries it out


class Tactic(NamedTuple):
    """Such as "Nf6+, forking king and queen"."""

    moves: Quote
    point: Point
    later: Quote | None = None  # the move that makes the point, if `moves` stop short of it


class Outlook(NamedTuple):
    """A point too far off to quote: "Rd1, taking the open d-file, which leads to a pin"."""

    first: Quote
    point: Point
    idea: Finding | None = None  # of the first move


class ForcedMate(NamedTuple):
    distance: int | None  # None if it is too long to be sure of
    moves: Quote | None = None
    is_whole: bool = False  # the moves go as far as the mate
    is_back_rank: bool = False


class Threat(NamedTuple):
    move: Quote


Variation = Tactic | Outlook | ForcedMate | Threat
Aim = Point | Tactic | Outlook | ForcedMate  # of a good move, which is not quoted again


class Payback(Enum):
    """What comes of taking a piece that seems to hang, where no trade can be named."""

    CHECKMATE = auto()
    MATE_LATER = auto()
    MATERIAL = auto()
    PROMOTION = auto()


class Poisoned(NamedTuple):
    """Such as "If 19.Nxe5, then Qa5+ wins a piece"."""

    found: Finding
    payback: Trade | Payback | None


class Flaw(NamedTuple):
    found: Finding
    since: Finding | None = None


class Allows(NamedTuple):
    variation: Variation
    cause: Finding | None


class HowLost(Enum):
    BY_A_CAPTURE = auto()  # on a guarded square
    WITH_MORE = auto()  # than the piece that is taken first
    UNPROMPTED = auto()  # with no cause to name
    GIVEN_UP = auto()
    FOR_LESS = auto()
    HUNG = auto()
    ON_AN_OPENED_LINE = auto()
    LEFT_HANGING = auto()
    UNGUARDED = auto()


class Loss(NamedTuple):
    """The reply simply takes something."""

    how: HowLost
    capture: Finding
    trade: Trade | None
    cause: Finding | None = None


Fault = Flaw | Allows | Loss


class Prevention(NamedTuple):
    """The better move, where all that it does is to prevent the fault."""

    move: Quote


class Miss(NamedTuple):
    """An error that is told by what it passes up."""

    variation: Variation
    poisoned: Poisoned | None
    also: Fault | None


class Mistake(NamedTuple):
    """An error that is told by what it does wrong."""

    fault: Fault
    poisoned: Poisoned | None
    mate_follows: bool
    better: Quote | Prevention | Variation | None


class Unexplained(NamedTuple):
    better: Quote | None


class Excuse(Enum):
    LOST_ALREADY = auto()
    BOOK_MOVE = auto()
    STILL_ENOUGH = auto()


class Excused(NamedTuple):
    error: Miss | Mistake | Unexplained
    excuse: Excuse


class ForcingSacrifice(NamedTuple):
    offer: Finding
    mate: ForcedMate | None  # otherwise it forces a perpetual check


class RefutedCapture(NamedTuple):
    """A sacrifice that is told by what happens if it is taken."""

    offer: Finding
    capture: Finding
    answer: Finding | ForcedMate
    tells_the_pin: bool = False
    tells_the_answer: bool = False  # what it does, besides the move itself
    payback: Trade | Payback | None = None


class SoundSacrifice(NamedTuple):
    offer: Finding
    aim: Aim | None
    prospects: Prospects


class OnlyMove(NamedTuple):
    keeps: Prospects | None  # None if the next best is not bad enough to call it the only one
    aim: Aim | None
    poisoned: Poisoned | None
    next_best: Quote
    allows: Variation | None


class Unpraised(NamedTuple):
    """A move that is no error only because it was forced, or nothing much was left to lose."""

    is_forced: bool
    fault: Fault | None


class Praise(NamedTuple):
    label: Label | None
    aim: Aim | None


class Checkmate(NamedTuple):
    pass


Error = Miss | Mistake | Unexplained
Sacrifice = ForcingSacrifice | RefutedCapture | SoundSacrifice
Comment = Error | Excused | Sacrifice | OnlyMove | Unpraised | Praise | Checkmate
