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
        self.rating = self.steps[-1].rating if self.steps else start

    def before(self, day: int, result_id: int) -> "Career":
        """The career as it stood just before that place in the ledger."""
        return Career(self.start, self.steps[: bisect_left(self.steps, (day, result_id))])

    def k(self, fixed: float | None) -> float:
        return fixed or k_factor(len(self.steps), self.peak)

    def _play(self, game: Played, score: float, surprise: float, fixed_k: float | None) -> None:
        self.rating += self.k(fixed_k) * surprise
        self._keep(game.day, game.result_id, score)
        if self.rating > self.peak:
            self.peak = self.rating

    def _keep(self, day: int, result_id: int, score: float) -> None:
        self.steps.append(Step(day, result_id, score, self.rating))


def replay(
    careers: Mapping[int, Career], games: Iterable[Played], fixed_k: float | None = None
) -> None:
    """Extend the careers, which are keyed by player, with games that come after them."""
    for game in sorted(games):
        first, second = careers[game.first], careers[game.second]
        surprise = game.score - expected_score(first.rating, second.rating)
        first._play(game, game.score, surprise, fixed_k)
        second._play(game, 1 - game.score, -surprise, fixed_k)
