"""A sheet's line that gives one player's points, as standings and half-point byes do."""

import re

from bot.games.results import SCORE
from bot.imports.read.dates import WEEKDAY, date_in
from bot.imports.read.sheets.lines import TITLE_WORDS, VERSUS, names_a_result

_HEADINGS = {
    "standings": re.compile(
        r"(?!.*\b(?:results|games|night)\b).*\b(?:standings?|leaderboard|tabelle|rangliste"
        r"|classement|(?:league|final) table|(?:points|scores?|table|stand) (?:after|so far))\b"
        r"|\W*(?:table|totals|rankings?|stand)\W*$",
        re.IGNORECASE,
    ),
    "byes": re.compile(r".*\bbyes\b", re.IGNORECASE),
}
_WORD = r"(?:[^\W\d½]|<@)"
_BETWEEN_TWO = re.compile(rf"{_WORD}.*(?:{VERSUS.pattern}|\s(?:{SCORE})\s)\W*{_WORD}", re.I)


def tallies_below(line: str) -> str | None:
    """What the rest of this line and those under it are, if it says that they are no games."""
    found = (what for what, heading in _HEADINGS.items() if heading.match(line))
    return None if _is_a_game(line) else next(found, None)


def is_a_tally(line: str) -> bool:
    """Of a line under such a heading: one that is neither a further heading nor plainly a game."""
    words = re.sub(rf"\b{WEEKDAY}\b", "", line.replace(date_in(line), ""), flags=re.IGNORECASE)
    is_a_heading = TITLE_WORDS.search(line) or not re.search(_WORD, words)
    return bool(re.search(r"[\d½=]", line)) and not (is_a_heading or _is_a_game(line))


def _is_a_game(line: str) -> bool:
    has_a_result = re.search(rf"{SCORE}|\s(?:½|1/2|=)(?:\s|$)", line)
    return bool(has_a_result and _BETWEEN_TWO.search(line)) or names_a_result(line)
