"""What one cell of a crosstable says, in the notations of the common pairing programs."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.club.players.names import Name
from bot.games.results import DASHES
from bot.imports.batch import GameRow, Place, StoredPlace
from bot.imports.read.tables.scores import own_score
from bot.imports.read.unrated import ABSENT, BYE, WALKOVER, Unrated
from bot.text import one_line

_OPPONENT = r"(?P<opponent>[1-9]\d{0,3})"
_HALF = r"½|1/2|0?[.,]5"
# Swiss-Manager's 12w1. Here + and - are forfeits, and -1 is a bye.
_POINTS_LAST = re.compile(
    rf"{_OPPONENT}(?P<colour>[wbsn])(?P<mark>{_HALF}|[10=]|[+-]|[10][fk]|\*?)"
)
_LETTER_FIRST = re.compile(rf"(?P<mark>[wldxf]){_OPPONENT}(?P<colour>[wb]?)")
_LETTER_LAST = re.compile(rf"{_OPPONENT}:(?P<mark>[wld+-])(?P<colour>)")
_SIGNED = (
    re.compile(rf"(?P<mark>[+=<>-]){_OPPONENT}(?P<colour>[wbn]?)"),
    re.compile(rf"(?P<mark>[+=-])(?P<colour>[wbf]){_OPPONENT}"),
    re.compile(rf"(?P<colour>[wb]){_OPPONENT}(?P<mark>[+=-])"),
)
# Vega's 1 12, or the other way round. Only the space divides the score from the opponent.
_SPACED = (
    re.compile(rf"(?P<mark>{_HALF}|[10=]) {_OPPONENT} ?(?P<colour>[wbf]?)"),
    re.compile(rf"{_OPPONENT} (?P<mark>{_HALF}|[10=])(?P<colour>)"),
)
_COLOUR_FIRST = re.compile(rf"([wb])({_HALF}|[wld10=])")
_SIGNS = {"+": 1.0, "=": 0.5, "-": 0.0}
_ABSENT = re.compile(r"-*[uz0]?-*0?|abs(?:ent)?|wd|withdrawn|notpaired|\.+")
_BYE = re.compile(rf"[+=-]*(?:[bh]|{BYE}|exe|pab|1|{_HALF})?-*(?:[01]|{_HALF})?|.*bye.*")
_FORFEIT = re.compile(rf"[+-]?[xf]-*0?|[01]f|[<>]|[01+-]?(?:{ABSENT}|{WALKOVER})")
_UNRATED = {Unrated.NOT_PAIRED: _ABSENT, Unrated.FORFEIT: _FORFEIT, Unrated.BYE: _BYE}


class CrosstableRow(NamedTuple):
    """A player's row."""

    place: Place
    name: Name
    cells: Sequence[str]
    numbers: Sequence[str]  # under No., Rank and the like


class CrosstableCell(NamedTuple):
    opponent: int = 0  # 0 for none
    score: float = 0.0
    is_white: bool | None = None
    why_unrated: Unrated | None = None

    def turned(self) -> "CrosstableCell":
        is_white = None if self.is_white is None else not self.is_white
        return self._replace(score=1 - self.score, is_white=is_white)

    def matches(self, other: "CrosstableCell") -> bool:
        if self.why_unrated or other.why_unrated:
            return self.why_unrated == other.why_unrated
        same_colour = self.is_white is not None and self.is_white == other.is_white
        return self.score + other.score == 1 and not same_colour

    def game(self, place: StoredPlace, one: CrosstableRow, other: CrosstableRow) -> GameRow:
        if self.is_white is False:
            return GameRow(place, other.name, one.name, 1 - self.score, None, None, True)
        return GameRow(place, one.name, other.name, self.score, None, None, bool(self.is_white))


def players(one: CrosstableRow, other: CrosstableRow) -> str:
    return f"{one.name.text} – {other.name.text}"


def disagreement(one: CrosstableRow, own: str, other: CrosstableRow, theirs: str) -> str:
    return (
        f"{one.name.text} has “{one_line(own, 30)}”, but {other.name.text} has "
        f"“{one_line(theirs, 30)}”. Correct one."
    )


def pairing_reader(cells: Iterable[str]) -> Callable[[str], CrosstableCell | None]:
    """For a table with these cells, which settle what "-1", "B" and "1 0" mean."""
    cells = set(cells)
    texts = set(map(_compact, cells))
    spaced = max(_SPACED, key=lambda way: sum(bool(way.fullmatch(_spaced(c))) for c in cells))
    has_a_sign = any(way.fullmatch(text) for text in texts - {"-1", "+1"} for way in _SIGNED)
    is_signed = has_a_sign or {"-1", "2"} <= texts
    is_french = any(re.fullmatch(r"\W?\d+n.?", text) for text in texts)  # blancs and noirs
    colours = {"w": True, "b": is_french, "s": False, "n": False}
    patterns = (spaced, _POINTS_LAST, _LETTER_FIRST, _LETTER_LAST, *(_SIGNED if is_signed else ()))

    @lru_cache(maxsize=4096)
    def read(cell: str) -> CrosstableCell | None:
        text = _compact(cell)
        if is_signed and text.isdecimal() and int(text):
            text = f"+{text}"  # a spreadsheet drops the sign
        for pattern in patterns:
            if found := pattern.fullmatch(_spaced(cell) if pattern is spaced else text):
                mark, opponent = found["mark"], int(found["opponent"])
                score = _SIGNS.get(mark) if pattern in _SIGNED else own_score(mark)
                if score is None or found["colour"] == "f":
                    why = Unrated.FORFEIT if mark.strip("*") else Unrated.NOT_PLAYED
                    return CrosstableCell(opponent, why_unrated=why)
                return CrosstableCell(opponent, score, colours.get(found["colour"]))
        for why, pattern in _UNRATED.items():
            if pattern.fullmatch(text):
                return CrosstableCell(why_unrated=why)
        return None

    return read


def hides_forfeits(cell: str) -> bool:
    """As Vega's do once they are copied out of its page."""
    return any((found := way.fullmatch(_spaced(cell))) and not found["colour"] for way in _SPACED)


def _spaced(cell: str) -> str:
    return " ".join(cell[:40].lower().split())


def _compact(cell: str) -> str:
    return re.sub(f"[{DASHES}]", "-", re.sub(r"[\s()]", "", cell[:40].lower()))


def is_a_forfeit(cell: str) -> bool:
    """In a grid, where a bare x only fills a cell."""
    return cell.lower() != "x" and _FORFEIT.fullmatch(_compact(cell)) is not None


def grid_games(cell: str) -> list[CrosstableCell] | None:
    """The row's player's games against one opponent, or None if the cell is something else."""
    if not cell.strip(" .*-–—xX"):
        return []
    if (score := own_score(cell)) is not None:
        return [CrosstableCell(score=score)]
    coloured = _COLOUR_FIRST.fullmatch(_compact(cell))
    if coloured and (score := own_score(coloured[2])) is not None:
        return [CrosstableCell(score=score, is_white=coloured[1] == "w")]
    parts = list(cell) if re.fullmatch("[01½=]{2}", cell) else re.split(r"[ ;]+|, ", cell)
    games = [CrosstableCell(score=score) for score in map(own_score, parts) if score is not None]
    return games if len(games) == len(parts) else None
