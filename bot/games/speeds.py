"""Kinds of time control, by Lichess's limits for both sites unless a site's rating is meant."""

import re
from enum import StrEnum

from bot.games.game import Game

_MOVES_A_GAME = 40


class Speed(StrEnum):
    BULLET = "bullet"
    BLITZ = "blitz"
    RAPID = "rapid"
    CLASSICAL = "classical"
    DAILY = "daily"


_UNDER_SECONDS = {Speed.BULLET: 180, Speed.BLITZ: 480, Speed.RAPID: 1500, Speed.CLASSICAL: 43_200}


# Each site keeps a rating for each of its own speeds.
_SITE_SPEEDS: dict[str, dict[str, int]] = {
    "lichess": {"ultrabullet": 30} | {speed.value: most for speed, most in _UNDER_SECONDS.items()},
    "chesscom": {Speed.BULLET: 180, Speed.BLITZ: 600, Speed.RAPID: 43_200},
}


def speed_of_control(control: str) -> Speed | None:
    """From a TimeControl tag, such as "180+2", "40/5400+30:1800" or "1/86400"."""
    if (seconds := _length(control)) is None:
        return None
    return next((speed for speed, most in _UNDER_SECONDS.items() if seconds < most), Speed.DAILY)


def _length(control: str) -> int | None:
    match = re.match(r"(?:[0-9]{1,3}/)?([0-9]{1,8})(?:\+([0-9]{1,4}))?", control)
    return int(match[1]) + _MOVES_A_GAME * int(match[2] or 0) if match else None


def site_speed_of(game: Game) -> str | None:
    """As the site that it was played on names it."""
    site = (game.white.account or game.black.account or "").partition(":")[0]
    if site not in _SITE_SPEEDS:
        return None
    if (seconds := _length(game.tags.get("TimeControl", ""))) is None:
        return speed_of(game)
    return next((name for name, most in _SITE_SPEEDS[site].items() if seconds < most), Speed.DAILY)


def speed_of(game: Game) -> Speed | None:
    """Lichess gives a correspondence game no clock."""
    if speed := speed_of_control(game.tags.get("TimeControl", "")):
        return speed
    is_on_lichess = (game.white.account or game.black.account or "").startswith("lichess:")
    return Speed.DAILY if is_on_lichess and game.url else None
