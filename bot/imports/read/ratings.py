"""A rating in a table's cell, as federations and spreadsheets write it."""

import re
from functools import lru_cache

from bot.club.settings import HIGHEST_RATING, LOWEST_RATING
from bot.errors import KibitzError
from bot.text import one_line

_UNRATED = re.compile(
    r"(?:[-–—?]*|n/a|none|0+|unr(?:at(?:ed)?)?|u/?[rg]|ungraded|nr|new)[ .*]*", re.I
)
THOUSANDS = re.compile(r"(?<=^\d)[,. \xa0\u202f'](?=\d{3}\b)")
# After the number comes a category (1650K), or how many games it rests on (1100P12, 1100/12).
_RATING = re.compile(
    r"(?:(?:c|ca|approx|about|est)\.? ?|~ ?)?\(?(\d{1,5}(?:\.\d+)?)\)? ?(?:\(?[p/] ?(\d{1,3})\)?"
    r"|[?*]|\(?(?:[a-z]|est\.?|prov\.?)\)?\*?|-\d{1,3})?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def is_unrated(written: str) -> bool:
    return _UNRATED.fullmatch(written) is not None


def rating_in(written: str) -> re.Match[str] | None:
    return _RATING.fullmatch(THOUSANDS.sub("", written).replace(",", "."))


@lru_cache(maxsize=4096)
def read_rating(written: str) -> tuple[float | None, int | None]:
    """The rating, and the games that its suffix says it rests on."""
    if is_unrated(written):
        return None, None
    number = rating_in(written)
    if not number or not LOWEST_RATING <= float(number[1]) <= HIGHEST_RATING:
        limits = f"from {LOWEST_RATING} to {HIGHEST_RATING}"
        raise KibitzError(f"“{one_line(written, 30)}” is not a rating {limits}.")
    return float(number[1]), int(number[2]) if number[2] else None
