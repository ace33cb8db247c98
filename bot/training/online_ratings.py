"""A member's rating on each site, as their games there give it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bot.training.past_games import PastGame


class OnlineRating(NamedTuple):
    site: str
    speed: str
    points: list[tuple[date, float]]  # oldest first


def online_ratings(games: Sequence[PastGame]) -> list[OnlineRating]:
    """For each site, the speed that they play most: a site's ratings are on scales of their own."""
    series = defaultdict[tuple[str, str], list[tuple[date, float]]](list)
    for game in reversed(games):
        if game.account and game.rating and game.line.site_speed:
            series[game.account, game.line.site_speed].append((game.ended_at.date(), game.rating))
    found: dict[str, OnlineRating] = {}
    for (account, speed), points in sorted(series.items(), key=lambda pair: -len(pair[1])):
        site = account.partition(":")[0]
        found.setdefault(site, OnlineRating(site, speed, points))
    return [rating for rating in found.values() if len(rating.points) > 1]
