"""A time control that Lichess can play, as people write it."""

import re

from bot.errors import KibitzError

MOST_MINUTES, MOST_INCREMENT = 180, 60  # Lichess's


def read_clock(text: str) -> str:
    """Such as "10+5"."""
    found = re.fullmatch(r"([0-9]{1,3})(?: ?[+|] ?([0-9]{1,2}))?", text.strip())
    minutes, increment = (int(found[1]), int(found[2] or 0)) if found else (0, 0)
    if not (0 < minutes <= MOST_MINUTES and increment <= MOST_INCREMENT):
        raise KibitzError(
            f"Write the clock like 10+5: up to {MOST_MINUTES} minutes, and up to "
            f"{MOST_INCREMENT} seconds a move."
        )
    return f"{minutes}+{increment}"
