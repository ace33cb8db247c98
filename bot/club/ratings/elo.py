"""The Elo formula. Ratings stay unrounded."""

import math
from dataclasses import dataclass

PROVISIONAL_GAMES = 30
_MASTER = 2400


@dataclass(frozen=True)
class RatingChange:
    before: float
    expected: float
    change: float

    @property
    def after(self) -> float:
        return self.before + self.change


def expected_score(own: float, opponent: float) -> float:
    return 1 / (1 + math.pow(10, (opponent - own) / 400))


def rate(own: float, opponent: float, score: float, k: float) -> RatingChange:
    expected = expected_score(own, opponent)
    return RatingChange(own, expected, k * (score - expected))


def k_factor(games: int, peak: float) -> int:
    """K for a player who has played `games` games, and whose best rating so far is `peak`."""
    return 40 if games < PROVISIONAL_GAMES else 10 if peak >= _MASTER else 20
