"""Which column holds what, and so what kind of table a header begins."""

from collections.abc import Callable, Sequence
from typing import Literal

from bot.errors import KibitzError
from bot.imports.read.tables.headings import folded, read_heading

Row = Sequence[str]
TableKind = Literal["results", "crosstable", "roster", "settings", "standings"]
_PAIRS = (("white", "black"), ("player", "opponent"), ("winner", "loser"))
# Pairing lists give each side the same headings.
_SECOND_OF = {"player": "opponent", "score": "other_score", "result": "other_score"}
_OF_GAMES = ("white", "black", "opponent", "result", "winner", "loser")
_HANDLES = ("id", "discord", "lichess", "chesscom")
_OF_PEOPLE = {
    *("player", "given_name", "surname", "personal", "number", "remark", "tags", "pool"),
    *("games", "established", "provisional", "state"),
}
_EXPORTED_ROSTERS = (
    ("Name", "Discord ID", "Start rating", "Rating now"),
    ("Name", "Discord ID", "Pool", "Start rating", "Earlier games", "Games included"),
)


class Columns:
    def __init__(self, header: Row) -> None:
        self.header, self.used = header, set[int]()
        self._headings = [read_heading(text) for text in header]
        self._at: dict[str, list[int]] = {}
        ranked = (
            (each.looseness, i, each.meaning) for i, each in enumerate(self._headings) if each
        )
        for _, index, meaning in sorted(ranked):
            self._at.setdefault(meaning, []).append(index)
        if len(self.all("points")) == 2 and not self.has_any("result", "score", "winner"):
            self._at["score"] = self._at.pop("points")
        is_black_first = self.all("black") < self.all("white") and "black" in self
        for meaning, second in _SECOND_OF.items():
            found = self.all(meaning)
            is_twice = len(found) == 2 and folded(header[found[0]]) == folded(header[found[1]])
            if is_twice and second not in self:
                self._at[second] = [found.pop(0 if is_black_first else 1)]
        if len(self.all("round")) > 1:
            self._at["rounds"] = self._at.pop("round")

    def __contains__(self, meaning: str) -> bool:
        return meaning in self._at

    def has_any(self, *meanings: str) -> bool:
        return any(meaning in self._at for meaning in meanings)

    @property
    def width(self) -> int:
        return len(self.header)

    def all(self, meaning: str) -> list[int]:
        """The likeliest first."""
        return self._at.get(meaning, [])

    def index(self, *meanings: str) -> int | None:
        """Of the first of these columns that there is, which then counts as used."""
        for meaning in filter(self.__contains__, meanings):
            index, *others = self._at[meaning]
            if others and self._headings[others[0]] == (meaning, 0):
                both = f"“{self.header[index]}” and “{self.header[others[0]]}”"
                raise KibitzError(f"The columns {both} mean the same to me. Rename one of them.")
            self.used.add(index)
            return index
        return None

    def cell(self, row: Row, *meanings: str) -> str:
        return cell_at(row, self.index(*meanings))

    def reader(self, *meanings: str) -> Callable[[Row], str]:
        """Like `cell`, for many rows."""
        index = self.index(*meanings)
        if index is None:
            return lambda _: ""
        return lambda row: row[index] if index < len(row) else ""

    @property
    def players(self) -> tuple[str, str] | None:
        return next((pair for pair in _PAIRS if pair[0] in self and pair[1] in self), None)

    @property
    def is_export(self) -> bool:
        if "state" in self and "colours_known" in self:
            return True
        return any(tuple(self.header[: len(own)]) == own for own in _EXPORTED_ROSTERS)

    @property
    def has_a_name(self) -> bool:
        return self.has_any("player", "surname")

    @property
    def is_about_games(self) -> bool:
        return self.has_any(*_OF_GAMES)

    @property
    def is_standings(self) -> bool:
        return self.has_a_name and self.has_any("score", "points", "total", "rounds")

    @property
    def holds(self) -> TableKind | None:
        if self.players and self.has_any("result", "score", "other_score", "record", "winner"):
            return "results"
        if self.has_a_name and not self.players and self._has_rounds:
            return "crosstable"
        is_rated = self.has_any("start", "rating", "rating_now")
        if self.is_about_games or "rounds" in self or (self.is_standings and not is_rated):
            return None
        if self.has_a_name and self.has_any("start", "rating", "rating_now", "grade", *_HANDLES):
            return "roster"
        return "settings" if "setting" in self and "value" in self else None

    @property
    def _has_rounds(self) -> bool:
        """Bare numbers may be cells of some other table, unless they count up from 1."""
        rounds = [self.header[index] for index in self.all("rounds")]
        return {"1", "2"} <= set(rounds) or not all(map(str.isdigit, rounds))

    @property
    def lists_names(self) -> bool:
        """Names without ratings are a roster only if every other column is about people too."""
        return self.has_a_name and all(
            heading and heading.meaning in _OF_PEOPLE
            for text, heading in zip(self.header, self._headings, strict=True)
            if text
        )


def cell_at(row: Row, index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""
