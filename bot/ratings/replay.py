"""Ratings are what comes of replaying a ledger: by date played, then in order of reporting."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.ratings.elo import expected_score, k_factor


class Played(NamedTuple):
    """A counted result. Sorting these puts them in replay order."""

    day: int
    result_id: int
    first: int
    second: int
    score: float  # the first player's


class Step(NamedTuple):
    """One game in a player's history."""

    day: int
    result_id: int
    score: float
    rating: float  # after the game


class Career:
    """One player's history in one pool."""

    def __init__(self, start: float, steps: Iterable[Step] = ()) -> None:
        self.start = start
        self.steps = list(steps)
        self.peak = max([start, *(step.rating for step in self.steps)])

    @property
    def rating(self) -> float:
        return self.steps[-1].rating if self.steps else self.start

    def before(self, day: int, result_id: int) -> "Career":
        """The career as it stood just before that place in the ledger."""
        return Career(self.start, self.steps[: bisect_left(self.steps, (day, result_id))])

    def k(self, fixed: float | None) -> float:
        return fixed or k_factor(len(self.steps), self.peak)

    def _play(self, game: Played, opponent: float, score: float, fixed_k: float | None) -> None:
        own = self.rating
        rating = own + self.k(fixed_k) * (score - expected_score(own, opponent))
        self.steps.append(Step(game.day, game.result_id, score, rating))
        self.peak = max(self.peak, rating)


def replay(
    careers: Mapping[int, Career], games: Iterable[Played], fixed_k: float | None = None
) -> None:
    """Extend the careers, which are keyed by player, with games that come after them."""
    for game in sorted(games):
        first, second = careers[game.first], careers[game.second]
        first_before = first.rating
        first._play(game, second.rating, game.score, fixed_k)
        second._play(game, first_before, 1 - game.score, fixed_k)
