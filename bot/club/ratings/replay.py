"""Ratings are what comes of replaying a ledger: by date played, then in order of reporting."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.club.ratings.elo import expected_score, k_factor


class CountedResult(NamedTuple):
    """A counted result. Sorting these puts them in replay order."""

    day: int
    result_id: int
    first: int
    second: int
    score: float  # the first player's


class CareerStep(NamedTuple):
    """One game in a player's history."""

    day: int
    result_id: int
    score: float
    rating: float  # after the game


class Career:
    """One player's history in one pool."""

    def __init__(
        self,
        start: float,
        steps: Iterable[CareerStep] = (),
        prior_games: int = 0,
        includes: Sequence[int] = (),
    ) -> None:
        """The start already holds the games up to the day and id in `includes`."""
        self.start = start
        self.prior_games, self.includes = prior_games, tuple(includes)
        self.steps = list(steps)
        self.peak = max([start, *(step.rating for step in self.steps)])
        self.rating = self.steps[-1].rating if self.steps else start

    def k(self, fixed: float | None) -> float:
        return fixed or k_factor(self.prior_games + len(self.steps), self.peak)

    def k_at(self, place: tuple[int, int], fixed: float | None) -> float:
        """K for the game with this day and id."""
        return 0 if self.includes and place <= self.includes else self.k(fixed)

    def play(
        self, game: CountedResult, score: float, surprise: float, fixed_k: float | None
    ) -> None:
        self.rating += self.k_at(game[:2], fixed_k) * surprise
        self.keep_step(game.day, game.result_id, score)
        if self.rating > self.peak:
            self.peak = self.rating

    def keep_step(self, day: int, result_id: int, score: float) -> None:
        self.steps.append(CareerStep(day, result_id, score, self.rating))


def replay(
    careers: Mapping[int, Career], games: Iterable[CountedResult], fixed_k: float | None = None
) -> None:
    """Extend the careers, which are keyed by player, with games that come after them."""
    for game in sorted(games):
        first, second = careers[game.first], careers[game.second]
        surprise = game.score - expected_score(first.rating, second.rating)
        first.play(game, game.score, surprise, fixed_k)
        second.play(game, 1 - game.score, -surprise, fixed_k)
