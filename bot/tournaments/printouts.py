"""Standings, crosstables and pairings as rows of text, for a picture, the wall or a workbook."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.club.dates import spelt_out
from bot.errors import KibitzError
from bot.spreadsheets import write_workbook
from bot.text import counted
from bot.tournaments.event import (
    Board,
    Event,
    EventTable,
    Placing,
    PlayersRound,
    Round,
    points_text,
)
from bot.tournaments.points import BYE_NAMES, Mark, points_of
from bot.tournaments.tiebreak_explanations import value_text
from bot.tournaments.tiebreaks import NAMES
from bot.tournaments.trf.writer import write_report

_SIGNS = {"=": "½", "-": "−", " ": ""}
_TO_FILL_IN = "___ – ___"
_PHONE_ROUNDS, _PHONE_OPPONENTS = 5, {1: 10, 2: 7}  # columns; the latter by the games in a cell


@dataclass(frozen=True)
class Printout:
    title: str
    subtitle: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: Sequence[int] = (1,)  # the columns that hold them
    key: str = ""  # how to read it


def marks_text(marks: str) -> str:
    white, black = (_SIGNS.get(mark, mark) for mark in marks)
    return f"{white}/{black}" if Mark.FORFEIT_LOSS in marks else f"{white}–{black}"


def progress(table: EventTable) -> str:
    event = table.event
    if not event.format.is_run_here:
        return f"Final standings · {event.format.name}, {spelt_out(event.day)}"
    if not table.after:
        return f"Starting order · {counted(len(table.places), 'player')}"
    if event.is_over:
        return f"Final standings after {counted(table.after, 'round')}"
    still = f", with {counted(table.open_boards, 'board')} open" if table.open_boards else ""
    return f"After round {table.after} of {event.total_rounds}{still}"


def standings_sheet(table: EventTable) -> Printout:
    headings = ["#", "Name", "Rating", "Points", *table.codes, "Perf."]
    rows = [[*_who(row), *_figures(table, row), str(row.performance or "")] for row in table.places]
    if not all(row.entrant.is_playing for row in table.places):
        headings.append("")
        for cells, row in zip(rows, table.places, strict=True):
            cells.append("" if row.entrant.is_playing else "withdrew")
    key = " · ".join(f"{code}: {NAMES[code]}" for code in table.codes)
    rounds = table.event.rounds[: table.after]
    since = f" · round {table.after} began {spelt_out(rounds[-1].day)}" if rounds else ""
    return Printout(table.event.name, progress(table) + since, headings, rows, key=key)


def crosstable_sheet(table: EventTable, in_full: bool = True) -> Printout:
    """Opponents go by their row. For a phone, it has no ratings or tie-breaks."""
    event, codes = table.event, table.codes if in_full else ()
    if not event.format.is_run_here:
        raise KibitzError(f"{event.name} has only standings here. Its games are at {event.url}")
    lines = {row.entrant.id: number for number, row in enumerate(table.places, 1)}
    columns = [str(line) for line in lines.values()]
    key = "Each column is the player of that row. + and − are forfeits."
    if not event.format.crosstable_is_by_opponent:
        columns = [f"Rd {each.number}" for each in event.rounds]
        key = "4w1: beat the player of row 4, with White. + and − are forfeits."
    rows = []
    for row in table.places:
        turns, own = event.turns[row.entrant.id], row.entrant.id
        if event.format.crosstable_is_by_opponent:
            cells = ["×" if other == own else _games(turns, other) for other in lines]
        else:
            cells = [_cell(turn, lines.get(turn.opponent or 0), event.bye_points) for turn in turns]
        _, name, rating = _who(row)
        figures = _figures(table, row)[: 1 + len(codes)]
        rows.append((str(lines[own]), name, *[rating] * in_full, *cells, *figures))
    headings = ("No", "Name", *["Rating"] * in_full, *columns, "Pts", *codes)
    return Printout(event.name, progress(table), headings, rows, key=key)


def crosstable_parts(table: EventTable) -> list[Printout]:
    """For a phone: each has the names, the points, and as many columns as can be read there."""
    whole = crosstable_sheet(table, in_full=False)
    count, format = len(whole.headings) - 3, table.event.format
    room = _PHONE_OPPONENTS[format.meetings] if format.crosstable_is_by_opponent else _PHONE_ROUNDS
    parts = max(1, math.ceil(count / room))
    edges = [2 + math.ceil(count * part / parts) for part in range(parts + 1)]

    def cut(row: Sequence[str], start: int, end: int) -> Sequence[str]:
        return (*row[:2], *row[start:end], row[-1])

    return [
        replace(
            whole, headings=cut(whole.headings, *span), rows=[cut(r, *span) for r in whole.rows]
        )
        for span in pairwise(edges)
    ]


def pairings_sheet(event: Event, its_round: Round) -> Printout:
    def row(board: Board) -> Sequence[str]:
        white, *black = (
            (event.by_id[side].name, points_text(event.points(side, before=its_round.number)))
            for side in board.sides
        )
        if not black:
            return "", *white, "", BYE_NAMES[board.marks or Mark.ZERO_BYE], ""
        return (
            str(board.number),
            *white,
            marks_text(board.marks) if board.marks else _TO_FILL_IN,
            *black[0],
        )

    headings = ("Board", "White", "Pts", "Result", "Black", "Pts")
    subtitle = f"Round {its_round.number} of {event.total_rounds} · {spelt_out(its_round.day)}"
    return Printout(event.name, subtitle, headings, list(map(row, its_round.boards)), names=(1, 4))


def as_trf(table: EventTable) -> bytes:
    if not table.event.format.is_run_here:
        raise KibitzError(f"{table.event.name} has only standings here. Use format:xlsx.")
    return write_report(table)


def as_xlsx(table: EventTable) -> bytes:
    sheets = {"Standings": standings_sheet(table)}
    if table.event.format.is_run_here:
        sheets = {"Crosstable": crosstable_sheet(table), **sheets}
    return write_workbook(
        {title: [s.headings, *map(_with_numbers, s.rows)] for title, s in sheets.items()},
        widths=(6, 32),
    )


def _with_numbers(row: Sequence[str]) -> list[str | float]:
    """A spreadsheet can sort and add up 2.5, but not 2½. A name stays text."""

    def number(text: str) -> str | float:
        plain = text.translate({ord("¼"): ".25", ord("½"): ".5", ord("¾"): ".75"})
        return float(plain) if plain.replace(".", "", 1).isdecimal() else text

    return [text if column == 1 else number(text) for column, text in enumerate(row)]


def _who(row: Placing) -> tuple[str, str, str]:
    return str(row.place), row.entrant.name, str(row.entrant.rating or "")


def _figures(table: EventTable, row: Placing) -> list[str]:
    return [points_text(row.points), *map(value_text, table.codes, row.values)]


def _cell(turn: PlayersRound, opponent: int | None, bye_points: float) -> str:
    if opponent is None:
        points = points_text(points_of(turn.mark, bye_points))
        return "" if turn.mark is Mark.ZERO_BYE else f"bye {points}"
    return f"{opponent}{'w' if turn.is_white else 'b'}{_SIGNS.get(turn.mark, turn.mark)}"


def _games(turns: Sequence[PlayersRound], opponent: int) -> str:
    return " ".join(_SIGNS.get(t.mark, t.mark) for t in turns if t.opponent == opponent).strip()
