"""Who won, from whichever of a row's columns say so."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from bot.club.dates import month_called, readings
from bot.club.players.names import Name
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.games.game import WHITE_SCORES
from bot.games.results import read_result
from bot.imports.read.tables.columns import Columns, Row, folded
from bot.imports.read.unrated import Unrated, why_unrated
from bot.text import one_line

_OWN_SCORES = {
    1.0: r"1([.,]0+)?|w|win|(i )?won|sieg",
    0.5: r"0?[.,]50*|½|1/2|=|d|(it was a )?(draw|tie)|(i |we )?(drew|tied)|r"
    r"|stalemate|repetition|agreed|insufficient",
    0.0: r"0([.,]0+)?|l|loss|(i )?lost|lose|niederlage",
}
_ENDING = re.compile(r"(?:by |on )?(?:(?:check)?mated?|resign(?:ed|ation)?|time(?: ?out)?)", re.I)
_LOOKS_LIKE_A_DATE = re.compile(
    r"\d{1,4}[-/. ]+([^\W\d]{3,4})\.?|([^\W\d]{3,4})[-/. ]+\d{1,4}"
    r"|0[01]:0[01](:00)?|\d:\d\d.*|.*\(a time\)"
)
_POINTS = re.compile(r"(?=.)(0(?!½| )|[1-9]\d?)?(?:[.,]0+|( ?½|[.,]50*|(?<!\d) ?1/2))?")
_HEADS_POINTS = re.compile("pts|pkt|pun[kt]|points", re.IGNORECASE)
_YES = ("yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "si", "sí", "wahr", "rated", "draw")
_NO = ("no", "n", "false", "0", "nein", "non", "falsch", "unrated", "casual", "friendly")


def yes_or_no(text: str, heading: str) -> bool | None:
    """None for a blank."""
    if text.lower() in (*_YES, *_NO):
        return text.lower() in _YES
    if text.strip("-–"):
        raise KibitzError(f"“{one_line(text, 30)}” under {heading} is neither yes nor no.")
    return None


@lru_cache(maxsize=1024)
def own_score(text: str) -> float | None:
    """One player's, as "1" or "loss" gives it."""
    lower = text.lower()
    return next((score for score, word in _OWN_SCORES.items() if re.fullmatch(word, lower)), None)


@lru_cache(maxsize=1024)
def points(text: str) -> float | None:
    """From any number of games, such as 2, 1.5 or 1½."""
    if not (found := _POINTS.fullmatch(text)):
        return None
    return int(found[1] or 0) + 0.5 * bool(found[2])


@lru_cache(maxsize=1024)
def _white_score(text: str) -> float | None:
    result = read_result(text)
    return WHITE_SCORES[result] if result else None


_why_no_score = lru_cache(maxsize=1024)(why_unrated)


def _as_a_result(answer: Callable[[Row], str]) -> Callable[[Row], str]:
    return lambda row: {"yes": "win", "no": "loss"}.get(answer(row).lower(), answer(row))


class ScoreColumns:
    def __init__(self, columns: Columns) -> None:
        assert columns.players
        self._by_colour = columns.players[0] == "white"
        self._winner_is_first = columns.players[0] == "winner"
        self._is_export = columns.is_export
        self._headings = [name_key(columns.cell(columns.header, side)) for side in columns.players]
        is_opponent_first = columns.all("opponent") < columns.all("player")
        self._is_defender_first = self._headings[0] == "challenger" and is_opponent_first
        self._draw = columns.reader("draw")
        self._winner = columns.reader() if self._winner_is_first else columns.reader("winner")
        self._own = columns.reader("result", "score", "record")
        self._answer, self._has_a_sender = self._own, "player" in columns
        is_a_log = columns.players[0] == "player"
        self.asks_if_won = is_a_log and folded(self._own(columns.header)) == "didyouwin"
        if self.asks_if_won:
            self._own = _as_a_result(self._own)
        # Beside a Result column, each side's points are those of the whole tournament.
        result, other = columns.all("result"), columns.all("other_score")
        is_running_total = result and other and "score" in columns
        self._other = columns.reader() if is_running_total else columns.reader("other_score")
        self.are_points = bool(_HEADS_POINTS.search(self._other(columns.header)))

    def are_running_totals(self, rows: Iterable[Row]) -> bool:
        """A list of pairings gives each player's points so far, which seldom add up to one game."""
        pairs = ((points(self._own(row)), points(self._other(row))) for row in rows)
        sums = [own + other for own, other in pairs if own is not None and other is not None]
        return 4 * sums.count(1) < 3 * len(sums)

    def written(self, row: Row) -> str:
        return self._own(row) or self._other(row) or self._winner(row)

    def only_did_not_win(self, row: Row) -> bool:
        return self.asks_if_won and self._answer(row).lower() == "no"

    def why_none(self, row: Row) -> str | None:
        """Why the row has no result to rate."""
        own, other = self._own(row), self._other(row)
        if written := own or other or self._winner(row):
            is_a_forfeit = other and _why_no_score(f"{own}:{other}") is Unrated.FORFEIT
            return Unrated.FORFEIT if is_a_forfeit else _why_no_score(written)
        if self._winner_is_first or self._draw(row).lower() in _YES:
            return None
        return "no result, so not played yet"

    def winner_had_black(self, row: Row) -> bool:
        return self._winner_is_first and read_result(self._own(row)) == "0-1"

    def first_score(self, row: Row, first: Name, second: Name, is_white: bool | None) -> float:
        """`is_white` is what a Colour column says."""
        own, other, winner = self._own(row), self._other(row), self._winner(row)
        is_drawn = yes_or_no(draw, "Draw") if (draw := self._draw(row)) else None
        if self._winner_is_first and _white_score(first.text) == 0.5 and not is_drawn:
            raise KibitzError("a draw needs both players' names. Mark it in a Draw column.")
        said = {0.5} if is_drawn else set()
        # How a game ended says nothing of who won, if another cell does.
        if own and not ((other or winner or self._winner_is_first) and _ENDING.fullmatch(own)):
            said.add(self._read(own, first, second, is_white))
        if other and not (said and _ENDING.fullmatch(other)):
            if (score := own_score(other)) is None:
                raise _not_a_result(other)
            said.add(1 - score)
        if winner and not (said and winner.lower() in ("-", "–", "none", "n/a", "na")):
            said.add(self._read_winner(winner, first, second, is_white))
        if self._winner_is_first and not said:
            return 1.0
        if len(said) != 1 or (self._winner_is_first and 0.0 in said):
            cells = " and ".join(f"“{one_line(c, 30)}”" for c in (own, other, winner, draw) if c)
            raise KibitzError(f"{cells} cannot be the result of this game. Write 1-0, 0-1 or 1/2.")
        return said.pop()

    def _read_winner(self, text: str, first: Name, second: Name, is_white: bool | None) -> float:
        named = Name.read(text)
        if named.user_id and named.user_id in (first.user_id, second.user_id):
            return float(named.user_id == first.user_id)
        return self._read(text, first, second, is_white)

    def _read(self, written: str, first: Name, second: Name, is_white: bool | None) -> float:
        text = " ".join(written.split()).lstrip("'")
        key = name_key(text).removesuffix(" won").removesuffix(" wins")
        if not self._is_export and key in (keys := (name_key(first.text), name_key(second.text))):
            return float(key != keys[1])
        if key in self._headings:
            return float(key == self._headings[0])
        either_side = f"“{text}” could be read from either side."
        if (score := own_score(text)) is not None:
            is_in_words = self._has_a_sender and text[0].isalpha()
            is_the_senders = is_in_words or text.lower().startswith("i ")
            if self._by_colour and (is_white is False or is_the_senders) and score != 0.5:
                raise KibitzError(f"{either_side} Write 1-0 or 0-1.")
            return score
        score = _white_score("black" if self._by_colour and key == "b" else text)
        if score is None:
            raise _not_a_result(text)
        if self._by_colour or score == 0.5:
            return score
        if self._winner_is_first:
            return 1.0
        names_a_colour = text[0].isalpha()
        if names_a_colour and is_white is not None:
            return score if is_white else 1 - score
        if names_a_colour or is_white is False or self._is_defender_first:
            raise KibitzError(f"{either_side} Write win or loss.")
        return score


def _not_a_result(text: str) -> KibitzError:
    dated = _LOOKS_LIKE_A_DATE.fullmatch(text)
    if (dated and all(map(month_called, filter(None, dated.groups())))) or readings(text):
        return KibitzError(
            f"the spreadsheet turned this result into a date or time ({one_line(text, 30)}). "
            "Format the column as text, and type the results again."
        )
    return KibitzError(f"“{one_line(text, 30)}” is not a result. Write 1-0, 0-1 or 1/2.")
