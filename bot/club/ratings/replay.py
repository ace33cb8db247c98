"""Ratings are what comes of replaying a ledger: by date played, then in order of reporting."""

import struct
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple

from bot.club.ratings.elo import expected_score, k_factor
from bot.club.values import Start

BEGINNING = (0, 0)
_STEP, _GAME = struct.Struct("<iqdd"), struct.Struct("<iiiif")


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


def unpack_steps(packed: bytes | None) -> list[CareerStep]:
    return list(map(CareerStep._make, _STEP.iter_unpack(packed or b"")))


def pack_games(games: Iterable[Sequence[Any]]) -> bytes:
    """Each has the fields of a CountedResult."""
    return b"".join(starmap(_GAME.pack, games))


def steps_before(packed: bytes | None, place: tuple[int, int]) -> bytes:
    if not packed or place == BEGINNING:
        return b""
    starts = range(0, len(packed), _STEP.size)
    kept = bisect_left(starts, place, key=lambda start: _STEP.unpack_from(packed, start)[:2])
    return packed[: kept * _STEP.size]


class PackedCareer(Career):
    """Its history is in `packed`, and `steps` stays empty."""

    def __init__(self, start: Start, packed: bytes) -> None:
        super().__init__(start.rating, (), start.games, start.includes)
        self.packed = bytearray(packed)
        ratings = [start.rating, *(step[3] for step in _STEP.iter_unpack(packed))]
        self.peak, self.rating = max(ratings), ratings[-1]

    def k(self, fixed: float | None) -> float:
        return fixed or k_factor(self.prior_games + len(self.packed) // _STEP.size, self.peak)

    def keep_step(self, day: int, result_id: int, score: float) -> None:
        self.packed += _STEP.pack(day, result_id, score, self.rating)


def replayed(
    earlier: Mapping[int, tuple[Start, bytes]], parts: Iterable[bytes], fixed_k: float | None
) -> dict[int, dict[str, Any]]:
    """The standing of each player who has a game, from their start, their steps and more games."""
    careers = {player_id: PackedCareer(*so_far) for player_id, so_far in earlier.items()}
    for part in parts:
        replay(careers, map(CountedResult._make, _GAME.iter_unpack(part)), fixed_k)
    return {player_id: _standing(career) for player_id, career in careers.items() if career.packed}


def _standing(career: PackedCareer) -> dict[str, Any]:
    scores = [step[2] for step in _STEP.iter_unpack(career.packed)]
    return {
        "rating": career.rating,
        "games": len(scores),
        "wins": scores.count(1),
        "draws": scores.count(0.5),
        "last_day": _STEP.unpack_from(career.packed, -_STEP.size)[0],
        "steps": bytes(career.packed),
    }
