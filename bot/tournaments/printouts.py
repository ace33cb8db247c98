"""Standings, crosstables and pairings as rows of text, for a picture, the wall or a workbook."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.club.dates import spelt_out
from bot.errors import KibitzError
from bot.spreadsheets import Cells, write_workbook
from bot.text import counted
from bot.tournaments.event import (
    Board,
    Event,
    EventTable,
    PlayersRound,
    RankedBy,
    Round,
    points_text,
)
from bot.tournaments.points import Mark
from bot.tournaments.tiebreak_explanations import figure
from bot.tournaments.tiebreaks import NAMES
from bot.tournaments.trf.writer import write_report

_Row = list[str | float]  # a spreadsheet can sort and add up 2.5, but not 2½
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


def total_text(event: Event, points: float) -> str:
    """A Keizer's totals have thirds, which read best as decimals beside one another."""
    return f"{points:.9g}" if event.format.ranked_by is RankedBy.VALUES else points_text(points)


def progress(table: EventTable) -> str:
    event = table.event
    if not event.format.is_run_here:
        return f"Final standings · {event.format.name}, {spelt_out(event.day)}"
    if not table.after:
        return f"Starting order · {counted(len(table.places), 'player')}"
    if event.is_over:
        return f"Final standings after {counted(table.after, 'round')}"
    unsettled = sum(len(each.unsettled) for each in event.rounds[: table.after])
    still = f", with {counted(unsettled, 'board')} open" if unsettled else ""
    if event.format.ranked_by is RankedBy.PROGRESS:
        return f"{event.round_name(table.after).capitalize()}{still}"
    return f"After {event.round_out_of(table.after)}{still}"


def standings_sheet(table: EventTable) -> Printout:
    headings, *rows = (_worded(table.event, row) for row in _standings(table))
    key = " · ".join(f"{code}: {NAMES[code]}" for code in table.codes)
    rounds = table.event.rounds[: table.after]
    since = f" · round {table.after} began {spelt_out(rounds[-1].day)}" if rounds else ""
    return Printout(table.event.name, progress(table) + since, headings, rows, key=key)


def crosstable_sheet(table: EventTable, in_full: bool = True) -> Printout:
    """For a phone, it has no ratings or tie-breaks."""
    event = table.event
    if not event.format.is_run_here:
        raise KibitzError(f"{event.name} has only standings here. Its games are at {event.url}")
    headings, *rows = (_worded(event, row) for row in _crosstable(table, in_full))
    key = "4w1: beat the player of row 4, with White. + and − are forfeits."
    if event.format.crosstable_is_by_opponent:
        key = "Each column is the player of that row. + and − are forfeits."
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
        replace(whole, headings=cut(whole.headings, *at), rows=[cut(r, *at) for r in whole.rows])
        for at in pairwise(edges)
    ]


def pairings_sheet(event: Event, its_round: Round) -> Printout:
    has_points = event.format.ranked_by is RankedBy.POINTS

    def beside(own: int) -> str:
        points = points_text(event.points(own, before=its_round.number))
        return points if has_points else str(event.by_id[own].rating or "")

    def row(board: Board) -> Sequence[str]:
        white, *black = ((event.by_id[side].name, beside(side)) for side in board.sides)
        if not black:
            return "", *white, "", event.format.bye_names[board.marks or Mark.ZERO_BYE], ""
        result = marks_text(board.marks) if board.marks else _TO_FILL_IN
        return event.label(board.number, board.game), *white, result, *black[0]

    column = "Pts" if has_points else "Rating"
    headings = ("Board", "White", column, "Result", "Black", column)
    subtitle = f"{event.round_out_of(its_round.number).capitalize()} · {spelt_out(its_round.day)}"
    return Printout(event.name, subtitle, headings, list(map(row, its_round.boards)), names=(1, 4))


def as_trf(table: EventTable) -> bytes:
    if not table.event.format.is_run_here:
        raise KibitzError(f"{table.event.name} has only standings here. Use format:xlsx.")
    if not table.event.fits_a_report:
        kind = table.event.format.name if table.event.games == 1 else "round of two games"
        raise KibitzError(f"TRF cannot describe a {kind}. Use format:xlsx or format:pdf.")
    return write_report(table)


def as_xlsx(table: EventTable) -> bytes:
    sheets: dict[str, Cells] = {"Standings": _standings(table)}
    if table.event.format.is_run_here:
        sheets = {"Crosstable": _crosstable(table, in_full=True), **sheets}
    return write_workbook(sheets, widths=(6, 32))


def _worded(event: Event, row: _Row) -> list[str]:
    return [cell if isinstance(cell, str) else total_text(event, cell) for cell in row]


def _standings(table: EventTable) -> Iterator[_Row]:
    """The headings, then each player."""
    has_leavers = not all(row.entrant.is_playing for row in table.places)
    has_performance = table.event.format.ranked_by is RankedBy.POINTS
    yield [
        "#",
        "Name",
        "Rating",
        "Points",
        *table.codes,
        *["Perf."] * has_performance,
        *[""] * has_leavers,
    ]
    for row in table.places:
        who: _Row = [row.place, row.entrant.name, row.entrant.rating or ""]
        state = ["" if row.entrant.is_playing else "withdrew"] * has_leavers
        figures = map(figure, table.codes, row.values)
        yield [*who, row.points, *figures, *[row.performance or ""] * has_performance, *state]


def _crosstable(table: EventTable, in_full: bool) -> Iterator[_Row]:
    """The headings, then each player. Opponents go by their row."""
    event, codes = table.event, table.codes if in_full else ()
    lines = {row.entrant.id: number for number, row in enumerate(table.places, 1)}
    is_by_opponent = event.format.crosstable_is_by_opponent
    rounds = [f"Rd {event.label_on_card(n + 1)}" for n in range(len(event.rounds) * event.games)]
    columns = map(str, lines.values()) if is_by_opponent else rounds
    yield ["No", "Name", *["Rating"] * in_full, *columns, "Pts", *codes]
    for row in table.places:
        turns, own = event.scorecards[row.entrant.id], row.entrant.id
        if is_by_opponent:
            cells = ["×" if other == own else _games(event, turns, other) for other in lines]
        else:
            cells = [_cell(event, turn, lines.get(turn.opponent or 0)) for turn in turns]
        who: _Row = [lines[own], row.entrant.name, *[row.entrant.rating or ""] * in_full]
        yield [*who, *cells, row.points, *map(figure, codes, row.values)]


def _cell(event: Event, turn: PlayersRound, opponent: int | None) -> str:
    if opponent is None and turn.opponent:
        return f"left {_SIGNS.get(turn.mark, turn.mark)}".strip()
    if opponent is None:
        said = f"bye {points_text(event.scoring.total(turn.mark))}"
        if event.format.ranked_by is not RankedBy.POINTS:
            said = event.format.bye_names[turn.mark]
        return "" if turn.mark is Mark.ZERO_BYE else said
    return f"{opponent}{'w' if turn.is_white else 'b'}{_SIGNS.get(turn.mark, turn.mark)}"


def _games(event: Event, turns: Sequence[PlayersRound], opponent: int) -> str | float:
    games = [turn for turn in turns if turn.opponent == opponent and turn.mark is not Mark.OPEN]
    if len(games) == 1 and games[0].is_played:
        return event.scoring.total(games[0].mark)
    return " ".join(_SIGNS.get(turn.mark, turn.mark) for turn in games)
