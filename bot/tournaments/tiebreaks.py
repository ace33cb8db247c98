"""The tie-breaks that an organiser can choose, by FIDE's codes. Each format has its usual ones."""

import re
from typing import NamedTuple

from bot.errors import KibitzError
from bot.text import one_line

NAMES = {
    "BH/C1": "Buchholz cut 1",
    "BH/M1": "Median Buchholz",
    "BH": "Buchholz",
    "SB": "Sonneborn-Berger",
    "DE": "Direct encounter",
    "WIN": "Wins",
    "WON": "Games won",
    "BPG": "Games with Black",
    "BWG": "Wins with Black",
    "PS": "Progressive score",
    "ARO": "Average rating of opponents",
    "TPR": "Performance",
}
_MOST = 6
_ALSO = {"progressive": "PS", "cumulative": "PS", "headtohead": "DE", "median": "BH/M1"}


class TiebreakValue(NamedTuple):
    total: float | None
    by_round: dict[int, float]
    cut: list[int]  # the rounds left out


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


_CODES = {_bare(way): code for code, name in NAMES.items() for way in (code, name)} | _ALSO


def read_order(text: str) -> list[str]:
    """From codes or names with commas between them, or codes with spaces."""
    parts = [part for part in re.split("[,;>]", text) if part.strip()]
    words = [word for part in parts for word in ([part] if _bare(part) in _CODES else part.split())]
    words = [word for word in words if _bare(word) not in ("pts", "points", "none")]
    if unknown := next((word for word in words if _bare(word) not in _CODES), None):
        known = ", ".join(f"{code} ({name})" for code, name in NAMES.items())
        raise KibitzError(f"I know no tie-break “{one_line(unknown, 30)}”. There are: {known}.")
    order = list(dict.fromkeys(_CODES[_bare(word)] for word in words))
    if len(order) > _MOST:
        raise KibitzError(f"Give at most {_MOST} tie-breaks.")
    return order
