"""The many spellings of a game's result."""

import re

from bot.games.game import DRAW

DASH_CHARACTERS = "-‐‑‒–—―−﹣－"
DASHES = re.escape(DASH_CHARACTERS)  # for use in a character class
_HALF = r"(?:½|1[/⁄]2|0?[.,]5)"
_BETWEEN = rf"[ \t]{{0,3}}(?:[{DASHES}]{{1,2}}|:)[ \t]{{0,3}}"
_ONE, _NOUGHT = r"1(?:[.,]0)?", r"(?:0(?:[.,]0)?|[Oo])"
# The pattern of a result written as a score, for those who look for one in longer text.
SCORE = (
    rf"{_ONE}{_BETWEEN}{_NOUGHT}|{_NOUGHT}{_BETWEEN}{_ONE}|{_HALF}{_BETWEEN}{_HALF}|={_BETWEEN}="
)
_DRAWN = "draw|drawn|draw agreed|remis|remise|nulle|tablas|patta|empate|ничья|unentschieden"
_WINS, _LOSES = "(?:wins|won|win)", "(?:resigns|resigned|loses|lost)"
WORDS = rf"(?i:(?:white|black) (?:{_WINS}|{_LOSES})|{_DRAWN})"

_SPELLINGS = {
    "1-0": rf"{_ONE}(?:{_BETWEEN}|[ /]){_NOUGHT}|white(?: {_WINS})?|black {_LOSES}",
    "0-1": rf"{_NOUGHT}(?:{_BETWEEN}|[ /]){_ONE}|black(?: {_WINS})?|white {_LOSES}",
    DRAW: rf"{_HALF}(?:(?:{_BETWEEN}| ){_HALF})?|=(?:{_BETWEEN}=)?|{_DRAWN}",
}


def read_result(text: str) -> str | None:
    """The result as PGN writes it, or None if the text is not a result."""
    text = " ".join(text.strip("(). ").lower().split()) if text[:2] != ".5" else text
    return next((r for r, spelling in _SPELLINGS.items() if re.fullmatch(spelling, text)), None)
