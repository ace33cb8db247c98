"""Who is to be paired, what gacrux or the Berger table makes of them, and in what order."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.tournaments.event import Board, Event
from bot.tournaments.formats import gacrux, round_robin
from bot.tournaments.formats.grid import Cell, Grid, cell_of, grid_of
from bot.tournaments.points import BYE_WORTH, Mark, points_of


def sitting_out(event: Event) -> dict[int, str]:
    """What each player gets who is not to be paired in the next round."""
    number, out = event.next_round, dict[int, str]()
    for entrant in event.entrants:
        is_missing = event.is_checking_in and entrant.checked_in != number
        if entrant.is_playing and number in entrant.byes and not event.system.cycles:
            out[entrant.id] = entrant.byes[number]
        elif is_missing or not entrant.is_playing:
            out[entrant.id] = Mark.ZERO_BYE.value
    return out


def present(event: Event) -> list[int]:
    out = sitting_out(event)
    return [entrant.id for entrant in event.entrants if entrant.id not in out]


def grid_to_pair(event: Event) -> Grid:
    """A game without a result counts as a draw."""
    out, rows = sitting_out(event), {}
    for own, turns in event.turns.items():
        taken = (t._replace(mark=Mark.DRAW) if t.mark is Mark.OPEN else t for t in turns)
        rows[own] = [cell_of(turn, event.numbers) for turn in taken]
        rows[own] += [Cell(mark=out[own])] if own in out else []
    return grid_of(event, rows)


def pair_with_rematches(grid: Grid, number: int) -> list[tuple[int, int]] | None:
    """Forget who met, from the first round on, until the rules allow a pairing."""
    for forgotten in range(1, number):
        rows = tuple(
            (*(_as_a_bye(cell, grid) for cell in row[:forgotten]), *row[forgotten:])
            for row in grid.rows
        )
        if pairs := gacrux.pair(grid._replace(rows=rows), number):
            return pairs
    return None


def _as_a_bye(cell: Cell, grid: Grid) -> Cell:
    return Cell(mark=BYE_WORTH[points_of(cell.mark, grid.bye_points)].value)


def swiss_boards(event: Event, pairs: Iterable[tuple[int, int]]) -> list[Board]:
    """From pairing numbers. Booked byes that score are boards too."""
    ids = [None, *event.by_id]
    boards = [
        Board(ids[white] or 0, ids[black], None if black else Mark.PAIRING_BYE.value)
        for white, black in pairs
    ]
    booked = sitting_out(event).items()
    return boards + [Board(own, None, mark) for own, mark in booked if mark != Mark.ZERO_BYE]


def berger_boards(event: Event, number: int) -> list[Board]:
    """The field is those present at the start. Whoever has left since then forfeits."""
    ids = list(event.by_id) if event.rounds else present(event)
    boards = []
    for numbers in round_robin.boards(len(ids), event.system.cycles, number):
        sides = [ids[own - 1] for own in numbers if own <= len(ids)]
        if len(sides) == 1:
            boards.append(Board(sides[0], None, Mark.ZERO_BYE.value))
        else:
            boards.append(Board(sides[0], sides[1], forfeit_of_leavers(event, sides)))
    return boards


def forfeit_of_leavers(event: Event, sides: Sequence[int]) -> str | None:
    marks = "".join("+" if event.by_id[side].is_playing else "-" for side in sides)
    return None if marks == "++" else marks


def in_board_order(event: Event, boards: Iterable[Board], number: int) -> list[Board]:
    """Numbered, with byes last. A Swiss follows FIDE's order, which gacrux does not always."""
    games = [board for board in boards if board.black]
    if not event.system.cycles:
        scores = {own: _score_for_pairing(event, own, number) for own in event.by_id}
        games.sort(key=lambda board: _precedence(board, scores, event.numbers))
    byes = sorted((b for b in boards if not b.black), key=lambda b: event.numbers[b.white])
    return [replace(board, number=place) for place, board in enumerate(games, 1)] + byes


def _score_for_pairing(event: Event, own: int, number: int) -> float:
    open_games = sum(turn.mark is Mark.OPEN for turn in event.turns[own][: number - 1])
    return event.points(own, before=number) + open_games / 2


def _precedence(
    board: Board, scores: Mapping[int, float], numbers: Mapping[int, int]
) -> tuple[float, float, int]:
    higher = min(board.sides, key=lambda own: (-scores[own], numbers[own]))
    return -scores[higher], -sum(scores[own] for own in board.sides), numbers[higher]
