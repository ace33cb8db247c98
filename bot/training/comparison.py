"""A member beside their own opponents in the same games, which cancels site, speed and engine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import NormalDist
from typing import NamedTuple

from bot.scoring.chances import Prospects
from bot.scoring.phases import Phase
from bot.training.figures import Figures, SideFigures

FEWEST_COMPARED = 20  # games behind a difference that is called real
_WON = Prospects.WINNING.value  # as in a review
FALSE_ALARMS = 0.05  # of members who play just as their opponents do, and are told otherwise


class Measure(Enum):
    ACCURACY = auto()
    MISTAKES = auto()
    IN_THE_OPENING = auto()
    IN_THE_MIDDLEGAME = auto()
    IN_THE_ENDGAME = auto()
    TACTICS_ALLOWED = auto()
    TACTICS_MISSED = auto()
    WON_POSITIONS = auto()
    LOST_POSITIONS = auto()
    TIME_TROUBLE = auto()
    TIME_LEFT = auto()


_PHASES = {
    Measure.IN_THE_OPENING: Phase.OPENING,
    Measure.IN_THE_MIDDLEGAME: Phase.MIDDLEGAME,
    Measure.IN_THE_ENDGAME: Phase.ENDGAME,
}
_MORE_IS_BETTER = (
    Measure.ACCURACY,
    Measure.WON_POSITIONS,
    Measure.LOST_POSITIONS,
    Measure.TIME_LEFT,
)
# Each measure is another chance of a false alarm, so they share it. In standard errors.
_BEYOND_CHANCE = NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / len(Measure))


class Share(NamedTuple):
    times: float
    out_of: int

    @property
    def percent(self) -> float:
        return 100 * self.times / self.out_of


@dataclass(frozen=True)
class Compared:
    measure: Measure
    own: Share
    opponents: Share
    games: int
    is_real: bool

    @property
    def is_better(self) -> bool:
        return (self.own.percent > self.opponents.percent) == (self.measure in _MORE_IS_BETTER)


def compare(games: Sequence[Figures]) -> dict[Measure, Compared]:
    """A measure that either side never had the chance of is left out."""
    sides = [(game.score, both[0], both[1]) for game in games if (both := game.both_sides)]
    found = {}
    for measure in Measure:
        pairs = [
            (_share(measure, own, other, score), _share(measure, other, own, _opposite(score)))
            for score, own, other in sides
        ]
        pairs = [pair for pair in pairs if pair[0].out_of or pair[1].out_of]
        mine, theirs = (_total([pair[side] for pair in pairs]) for side in (0, 1))
        if mine.out_of and theirs.out_of:
            is_real = len(pairs) >= FEWEST_COMPARED and _is_beyond_chance(pairs, mine, theirs)
            found[measure] = Compared(measure, mine, theirs, len(pairs), is_real)
    return found


def _opposite(score: float | None) -> float | None:
    return None if score is None else 1 - score


def _share(measure: Measure, side: SideFigures, other: SideFigures, score: float | None) -> Share:
    """In one game."""
    match measure:
        case Measure.ACCURACY if side.accuracy is not None and other.accuracy is not None:
            return Share(side.accuracy / 100, 1)
        case Measure.MISTAKES:
            return Share(side.mistakes, side.moves)
        case _ if measure in _PHASES:
            moves, mistakes = side.phases.get(_PHASES[measure], (0, 0))
            return Share(mistakes, moves)
        case Measure.TACTICS_ALLOWED | Measure.TACTICS_MISSED if side.tactics:
            return Share(side.tactics[measure is Measure.TACTICS_MISSED], side.moves)
        case Measure.WON_POSITIONS if score is not None and side.highest >= _WON:
            return Share(score == 1, 1)
        case Measure.LOST_POSITIONS if score is not None and other.highest >= _WON:
            return Share(score > 0, 1)
        case Measure.TIME_TROUBLE if None not in (side.was_short, other.was_short):
            return Share(bool(side.was_short), 1)
        case Measure.TIME_LEFT if side.time_left is not None and other.time_left is not None:
            return Share(side.time_left, 1)
    return Share(0, 0)


def _total(shares: Sequence[Share]) -> Share:
    return Share(sum(each.times for each in shares), sum(each.out_of for each in shares))


def _is_beyond_chance(pairs: Sequence[tuple[Share, Share]], own: Share, other: Share) -> bool:
    """Game by game, because one wild game holds many mistakes by both sides."""
    rate = _total((own, other)).percent / 100

    def excess(part: Share, whole: Share) -> float:
        return (part.times - rate * part.out_of) / whole.out_of

    gaps = [excess(mine, own) - excess(theirs, other) for mine, theirs in pairs]
    return abs(math.fsum(gaps)) > _BEYOND_CHANCE * math.hypot(*gaps)
