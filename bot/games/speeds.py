"""Kinds of time control, by Lichess's limits for both sites."""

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


def speed_of_control(control: str) -> Speed | None:
    """From a TimeControl tag, such as "180+2", "40/5400+30:1800" or "1/86400"."""
    if not (match := re.match(r"(?:[0-9]{1,3}/)?([0-9]{1,8})(?:\+([0-9]{1,4}))?", control)):
        return None
    seconds = int(match[1]) + _MOVES_A_GAME * int(match[2] or 0)
    return next((speed for speed, most in _UNDER_SECONDS.items() if seconds < most), Speed.DAILY)


def speed_of(game: Game) -> Speed | None:
    """Lichess gives a correspondence game no clock."""
    if speed := speed_of_control(game.tags.get("TimeControl", "")):
        return speed
    is_on_lichess = (game.white.account or game.black.account or "").startswith("lichess:")
    return Speed.DAILY if is_on_lichess and game.url else None
