"""Accuracy estimated from one player's move counts, in exact arithmetic."""

from dataclasses import dataclass
from fractions import Fraction

from bot.errors import KibitzError
from bot.scoring.rounding import decimals

_BANDS = (
    (95, "Excellent"),
    (85, "Very Good"),
    (75, "Good"),
    (60, "Average"),
    (40, "Needs Improvement"),
    (0, "Poor"),
)


@dataclass(frozen=True)
class MoveCounts:
    best: int = 0
    good: int = 0
    inaccuracies: int = 0
    mistakes: int = 0
    blunders: int = 0
    total: int | None = None

    def __post_init__(self) -> None:
        if min(self.each) < 0:
            raise KibitzError("A count cannot be negative.")
        if self.total is not None and self.total < self.classified:
            raise KibitzError(
                f"The counts add up to {self.classified}, which is more than the total of "
                f"{self.total}. Raise the total, or leave it out."
            )
        if self.moves < 1:
            raise KibitzError("Give at least one count, such as best:20 good:12 blunders:1.")

    @property
    def each(self) -> tuple[int, int, int, int, int]:
        return self.best, self.good, self.inaccuracies, self.mistakes, self.blunders

    @property
    def classified(self) -> int:
        return sum(self.each)

    @property
    def moves(self) -> int:
        return self.classified if self.total is None else self.total

    @property
    def unclassified(self) -> int:
        return self.moves - self.classified


@dataclass(frozen=True)
class Weighted:
    accuracy: Fraction
    quality: Fraction
    error_rate: Fraction

    @property
    def band(self) -> str:
        return next(name for floor, name in _BANDS if decimals(self.accuracy, 2) >= floor)


@dataclass(frozen=True)
class Signed:
    accuracy: Fraction
    points: Fraction
    moves: int
    blunder_rate: Fraction
    mistake_rate: Fraction
    good_rate: Fraction


def weighted(counts: MoveCounts) -> Weighted:
    """Percentages over all moves, the unclassified included."""

    def percent(*weights: int) -> Fraction:
        each = zip((*counts.each, counts.unclassified), weights, strict=True)
        return Fraction(sum(count * weight for count, weight in each), counts.moves)

    return Weighted(
        accuracy=percent(100, 85, 60, 30, 0, 50),
        quality=percent(100, 75, 40, 0, 0, 0),
        error_rate=percent(0, 0, 100, 100, 100, 0),
    )


def signed(counts: MoveCounts) -> Signed:
    """Percentages over the classified moves alone; all are 0 when there are none."""
    moves = counts.classified
    tenths = zip(counts.each, (10, 5, -2, -5, -10), strict=True)
    points = Fraction(sum(count * worth for count, worth in tenths), 10)

    def percent(amount: int | Fraction) -> Fraction:
        return Fraction(100 * amount, moves) if moves else Fraction(0)

    return Signed(
        accuracy=percent((points + moves) / 2),
        points=points,
        moves=moves,
        blunder_rate=percent(counts.blunders),
        mistake_rate=percent(counts.mistakes),
        good_rate=percent(counts.good),
    )
