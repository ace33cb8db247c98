"""A bracket as names and scores, cut into parts that fit a phone or a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.tournaments.event import Event, points_text
from bot.tournaments.knockout.bracket import Bracket, BracketMatch, brackets, stage_name
from bot.tournaments.points import Mark


class BracketLine(NamedTuple):
    name: str = ""  # empty while it is not known
    seed: int | None = None
    score: str = ""
    has_won: bool = False
    entrant_id: int | None = None


@dataclass(frozen=True)
class BracketSheet:
    title: str
    part: str  # such as "Plate", or "Cup, part 2 of 4"
    is_plate: bool
    headings: Sequence[str]
    columns: Sequence[Sequence[tuple[BracketLine, BracketLine]]]  # each half as long as the last

    def has(self, entrant_id: int) -> bool:
        return any(line.entrant_id == entrant_id for c in self.columns for m in c for line in m)

    @property
    def has_begun(self) -> bool:
        """Its first column has all its players."""
        return all(upper.name and lower.name for upper, lower in self.columns[0])

    @property
    def in_words(self) -> str:
        def said(match: tuple[BracketLine, BracketLine]) -> str:
            lines = (
                f"{x.name} {x.score}".strip() + " (through)" * x.has_won for x in match if x.name
            )
            return " v ".join(lines)

        rounds = zip(self.headings, self.columns, strict=True)
        return ". ".join(
            f"{h}: {'; '.join(filter(None, map(said, c))) or 'to come'}" for h, c in rounds
        )


def bracket_sheets(event: Event, rounds_a_sheet: int) -> list[BracketSheet]:
    """From the first round to the final, and then the plate's."""
    return [sheet for each in brackets(event) for sheet in _sheets(event, each, rounds_a_sheet)]


def _sheets(event: Event, bracket: Bracket, width: int) -> list[BracketSheet]:
    count, found = len(bracket.rounds), []
    starts = sorted(
        {max(0, start) for start in range(count - width, -width, -width)} if count else ()
    )
    for start in starts:
        shown = bracket.rounds[start : start + width]
        tall = max(8, 2 ** (width - 1))  # matches in its first column
        parts = max(1, len(shown[0]) // tall)
        headings = [stage_name(start + 1 + n, count).capitalize() for n in range(len(shown))]
        for part in range(parts):
            columns = [
                [_lines(event, match) for match in each[part * size :][:size]]
                for each in shown
                for size in [len(each) // parts]
            ]
            name = "Plate" if bracket.is_plate else "Bracket"
            name += f", from the {headings[0].lower()}" * bool(start and count - start < 4)
            name += f", from {headings[0].lower()}" * bool(start and count - start >= 4)
            name += f", part {part + 1} of {parts}" * (parts > 1)
            found.append(BracketSheet(event.name, name, bracket.is_plate, headings, columns))
    return found


def _lines(event: Event, match: BracketMatch) -> tuple[BracketLine, BracketLine]:
    def line(own: int | None) -> BracketLine:
        if not own:
            return BracketLine("bye" if match.is_bye else "")
        marks = set(match.verdict.marks(own))
        score = points_text(match.verdict.score(own)) if marks else ""
        if marks and marks <= {Mark.FORFEIT_WIN, Mark.FORFEIT_LOSS} and len(marks) == 1:
            score = "+" if Mark.FORFEIT_WIN in marks else "−"
        has_won = own == match.verdict.winner and not match.is_bye
        if has_won and len(set(map(match.verdict.score, match.players))) == 1:
            score += "*"
        return BracketLine(event.by_id[own].name, event.numbers[own], score, has_won, own)

    return line(match.sides[0]), line(match.sides[1])
