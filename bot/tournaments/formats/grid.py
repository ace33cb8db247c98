"""An event without its names, as TRF's columns hold it."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.tournaments.event import Event, PlayersRound
from bot.tournaments.points import Mark, Scoring

NAME_WIDTH = 33


class Cell(NamedTuple):
    opponent: int = 0  # a pairing number
    colour: str = "-"
    mark: str = Mark.ZERO_BYE.value


class Acceleration(NamedTuple):
    """Points that the top players have for the pairing alone."""

    points: float
    first: int  # round
    last: int
    players: int


class Grid(NamedTuple):
    """Players are numbered from 1 in the order of the rows. Previews hold its repr's checksum."""

    ratings: tuple[int, ...]
    rows: tuple[tuple[Cell, ...], ...]
    rounds: int
    is_swiss: bool
    bye_points: float
    top_has_white: bool
    apart: tuple[tuple[int, int], ...]
    win_points: int = 1
    games: int = 1  # each of a pairing's games is a round here
    acceleration: tuple[Acceleration, ...] = ()

    def __repr__(self) -> str:
        """A field that has its default is left out, so that a new one outdates no preview."""
        given = (
            f"{k}={v!r}" for k, v in self._asdict().items() if v != self._field_defaults.get(k)
        )
        return f"Grid({', '.join(given)})"

    @property
    def scoring(self) -> Scoring:
        return Scoring.of(self.win_points, self.bye_points)


def accelerated_players(event: Event) -> int:
    """The top half of round 1, as an even number, and whoever has been seeded among them since."""
    if event.rounds and event.last_accelerated in event.numbers:
        return event.numbers[event.last_accelerated]
    return min(len(event.entrants), 2 * math.ceil(len(event.entrants) / 4))


def virtual_points(event: Event) -> tuple[Acceleration, ...]:
    """By FIDE's Baku method: a win for a quarter of the rounds, then half a win to halfway."""
    if not (event.is_accelerated and (players := accelerated_players(event))):
        return ()
    quarter, half = (math.ceil(event.planned / part) * event.games for part in (4, 2))
    win = event.scoring.win * event.games
    both = Acceleration(win, 1, quarter, players), Acceleration(win / 2, quarter + 1, half, players)
    return tuple(each for each in both if each.first <= each.last)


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
        event.total_rounds * event.games,
        event.format.pairs_by_results,
        event.bye_points,
        event.top_has_white,
        tuple((numbers[a], numbers[b]) for a, b in event.apart if a in numbers and b in numbers),
        event.win_points,
        event.games,
        virtual_points(event),
    )


def rule_lines(grid: Grid) -> list[str]:
    win, draw, bye = grid.scoring
    return [
        f"092 Individual: {'Swiss-System' if grid.is_swiss else 'Round Robin'}",
        f"142 {grid.rounds}",
        f"152 {'W' if grid.top_has_white else 'B'}",
        f"162  W{win:4.1f}    D{draw:4.1f}    L 0.0    A 0.0    P{bye:4.1f}",
        # Without these, gacrux accelerates nothing, whatever 192 says.
        *(
            f"250{a.points:10.1f} {a.first:3} {a.last:3}    1 {a.players:4}"
            for a in grid.acceleration
        ),
        *(f"260 001 {grid.rounds:03} {one:4} {other:4}" for one, other in grid.apart),
    ]


class ReportedPlayer(NamedTuple):
    """Columns 10 to 79 of a player's line."""

    name: str = ""
    rating: str = ""
    sex: str = ""
    title: str = ""
    federation: str = ""
    id: str = ""
    born: str = ""

    def __str__(self) -> str:
        who = f"{self.sex:1.1}{self.title:>3.3} {self.name:{NAME_WIDTH}.{NAME_WIDTH}}"
        return f"{who} {self.rating:>4.4} {self.federation:3.3} {self.id:>11.11} {self.born:10.10}"


def player_line(
    number: int, who: ReportedPlayer, points: float, rank: int, cells: Sequence[Cell]
) -> str:
    played = "".join(f"  {c.opponent or '0000':>4} {c.colour} {c.mark}" for c in cells)
    total = f"{points:4.1f}" if points < 100 else f"{points:4.0f}"
    return f"001 {number:4} {who} {total} {rank:4}{played}"
