"""An event without its names, as TRF's columns hold it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.tournaments.event import Event, PlayersRound
from bot.tournaments.points import Mark

NAME_WIDTH = 33


class Cell(NamedTuple):
    opponent: int = 0  # a pairing number
    colour: str = "-"
    mark: str = Mark.ZERO_BYE.value


class Grid(NamedTuple):
    """Players are numbered from 1 in the order of the rows. Previews hold its repr's checksum."""

    ratings: tuple[int, ...]
    rows: tuple[tuple[Cell, ...], ...]
    rounds: int
    is_swiss: bool
    bye_points: float
    top_has_white: bool
    apart: tuple[tuple[int, int], ...]


def cell_of(turn: PlayersRound, numbers: Mapping[int, int]) -> Cell:
    if turn.opponent is None:
        return Cell(mark=turn.mark.value)
    return Cell(numbers[turn.opponent], "w" if turn.is_white else "b", turn.mark.value)


def grid_of(event: Event, rows: Mapping[int, Sequence[Cell]]) -> Grid:
    """`rows` is by entrant, in order."""
    numbers = {own: number for number, own in enumerate(rows, 1)}
    return Grid(
        tuple(event.by_id[own].strength for own in rows),
        tuple(map(tuple, rows.values())),
        event.total_rounds,
        event.format.pairs_by_results,
        event.bye_points,
        event.top_has_white,
        tuple((numbers[a], numbers[b]) for a, b in event.apart if a in numbers and b in numbers),
    )


def rule_lines(grid: Grid) -> list[str]:
    return [
        f"092 Individual: {'Swiss-System' if grid.is_swiss else 'Round Robin'}",
        f"142 {grid.rounds}",
        f"152 {'W' if grid.top_has_white else 'B'}",
        f"162  W 1.0    D 0.5    L 0.0    A 0.0    P{grid.bye_points:4.1f}",
        *(f"260 001 {grid.rounds:03} {one:4} {other:4}" for one, other in grid.apart),
    ]


def player_line(
    number: int, name: str, rating: int, points: float, rank: int, cells: Sequence[Cell]
) -> str:
    played = "".join(f"  {c.opponent or '0000':>4} {c.colour} {c.mark}" for c in cells)
    who = f"{name:{NAME_WIDTH}.{NAME_WIDTH}} {rating or '':>4}"
    return f"001 {number:4}      {who}{'':28}{points:4.1f} {rank:4}{played}"
