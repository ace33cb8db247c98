"""A team event without its names, as TRF's records hold it."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from bot.tournaments.formats.grid import Cell, ReportedPlayer, player_line
from bot.tournaments.points import Mark, Scoring

_SCORING = Scoring(pairing_bye=0.5)  # on each board


class TeamCell(NamedTuple):
    marks: str  # the team's own, by board
    opponent: int = 0  # a team's number
    has_white: bool = False  # on board 1


class TeamGrid(NamedTuple):
    """Teams are numbered from 1 in the order of the rows."""

    rows: tuple[tuple[TeamCell, ...], ...]
    boards: int
    began: date  # which decides the edition of FIDE's tie-break rules
    is_swiss: bool


def team_lines(grid: TeamGrid) -> list[str]:
    """Each board of each team stands as one player, whoever sat there."""
    return [
        "012 Event",
        f"042 {grid.began:%Y/%m/%d}",
        f"092 Team: {'Swiss-System' if grid.is_swiss else 'Round Robin'}",
        f"142 {len(grid.rows[0])}",
        "162  W 1.0    D 0.5    L 0.0    A 0.0    P 0.5",
        f"352 {('WB' * grid.boards)[: grid.boards]}",
        "362 TW 2.0   TD 1.0   TL 0.0",
        *_teams(grid),
        *_byes(grid),
        *_players(grid),
    ]


def _player(grid: TeamGrid, team: int, index: int) -> int:
    return (team - 1) * grid.boards + index + 1


def _teams(grid: TeamGrid) -> Iterator[str]:
    for team in range(1, len(grid.rows) + 1):
        players = "".join(f" {_player(grid, team, at):4}" for at in range(grid.boards))
        yield f"310 {team:3} {f'Team {team}':63} {players}"


def _byes(grid: TeamGrid) -> Iterator[str]:
    """A whole team's. The pairing bye scores as a drawn match."""
    spare = []
    for number, cells in enumerate(zip(*grid.rows, strict=True), 1):
        byes = {team: cell.marks[0] for team, cell in enumerate(cells, 1) if not cell.opponent}
        spare.append(next((team for team in byes if byes[team] == Mark.PAIRING_BYE), 0))
        yield from (f"240 H {number:3} {team:4}" for team in byes if byes[team] == Mark.HALF_BYE)
    if any(spare):
        yield f"320  1.0 {grid.boards / 2:4.1f}" + "".join(f" {team or '':3}" for team in spare)


def _players(grid: TeamGrid) -> Iterator[str]:
    for team, row in enumerate(grid.rows, 1):
        for at in range(grid.boards):
            cells = [
                Cell(_player(grid, c.opponent, at), "wb"[(at + (not c.has_white)) % 2], c.marks[at])
                if c.opponent
                else Cell(mark=c.marks[at])
                for c in row
            ]
            own = _player(grid, team, at)
            points = _SCORING.total(cell.mark for cell in cells)
            yield player_line(own, ReportedPlayer(f"Player {own}"), points, own, cells)
