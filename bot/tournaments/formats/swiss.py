"""The Swiss: each round is paired from the scores so far, by FIDE's Dutch system."""

from collections.abc import Sequence

from bot.runtime.processes import SHORT, Runner
from bot.tournaments.event import Board, Entrant, Event, EventTable, Format
from bot.tournaments.formats import gacrux
from bot.tournaments.formats.grid import Cell, Grid, cell_of, grid_of
from bot.tournaments.points import BYE_WORTH, Mark, points_of
from bot.tournaments.standings import by_points_and_tiebreaks

_SAFE_MARGIN = 5  # players more than rounds, from which no generated event met a dead end


class Swiss(Format):
    id = "Swiss"
    name = "Swiss"
    is_run_here = True
    has_fixed_field = False
    numbers_fixed_from = 4  # FIDE's rule
    leavers_forfeit = False
    takes_booked_byes = True
    spare_player_gets = Mark.PAIRING_BYE
    pairs_by_results = True
    keeps_players_apart = True
    meetings = 1
    forfeit_is_a_meeting = False
    warns_only_of_repeats = False
    usual_tiebreaks = ("BH/C1", "BH", "SB", "DE", "WIN")
    crosstable_is_by_opponent = False

    def total_rounds(self, event: Event) -> int:
        return event.planned

    def require_choice_of_rounds(self) -> None:
        pass

    def require_tiebreaks(self, order: Sequence[str]) -> None:
        pass

    def last_entry_round(self, event: Event) -> int:
        return event.planned // 2 + 1

    def require_room(self, event: Event, players: int) -> None:
        pass

    def require_check_in(self, event: Event) -> None:
        pass

    def dead_end_warning(self, event: Event) -> str | None:
        rounds, field = event.planned, sum(entrant.is_playing for entrant in event.entrants)
        if event.rounds or rounds < 3 or field >= (safe := rounds + _SAFE_MARGIN):
            return None
        advice = "With so few, a round robin or fewer rounds is safer."
        if 1 < field <= rounds - field % 2:
            return f"{field} players cannot play {rounds} rounds without a rematch. {advice}"
        return f"With under {safe} players, {rounds} rounds may leave no legal pairing. {advice}"

    async def pair(self, event: Event, run: Runner, allows_rematches: bool) -> list[Board]:
        """Booked byes that score are boards too."""
        pair = _pair_with_rematches if allows_rematches else gacrux.pair
        size = SHORT + len(event.entrants) ** 2 * max(10, event.next_round)
        ids = [None, *event.by_id]
        boards = [
            Board(ids[white] or 0, ids[black], None if black else Mark.PAIRING_BYE.value)
            for white, black in await run(size, pair, _grid(event), event.next_round) or ()
        ]
        booked = event.sitting_out.items()
        return boards + [Board(own, None, mark) for own, mark in booked if mark != Mark.ZERO_BYE]

    def pairing_basis(self, event: Event) -> Grid:
        return _grid(event)._replace(ratings=())

    def fixtures(self, event: Event, number: int) -> list[Board]:
        return []

    def board_order(self, event: Event, games: Sequence[Board], number: int) -> Sequence[Board]:
        """FIDE's, which gacrux does not always follow."""
        scores = {own: _score_for_pairing(event, own, number) for own in event.by_id}

        def precedence(board: Board) -> tuple[float, float, int]:
            higher = min(board.sides, key=lambda own: (-scores[own], event.numbers[own]))
            return -scores[higher], -sum(scores[own] for own in board.sides), event.numbers[higher]

        return sorted(games, key=precedence)

    def dropped(self, event: Event) -> list[Entrant]:
        return []

    async def rank(self, event: Event, run: Runner) -> EventTable:
        return await by_points_and_tiebreaks(event, run)


def _grid(event: Event) -> Grid:
    """A game without a result counts as a draw."""
    out, rows = event.sitting_out, {}
    for own, turns in event.turns.items():
        taken = (t._replace(mark=Mark.DRAW) if t.mark is Mark.OPEN else t for t in turns)
        rows[own] = [cell_of(turn, event.numbers) for turn in taken]
        rows[own] += [Cell(mark=out[own])] if own in out else []
    return grid_of(event, rows)


def _score_for_pairing(event: Event, own: int, number: int) -> float:
    open_games = sum(turn.mark is Mark.OPEN for turn in event.turns[own][: number - 1])
    return event.points(own, before=number) + open_games / 2


def _pair_with_rematches(grid: Grid, number: int) -> list[tuple[int, int]] | None:
    """Forget who met, from the first round on, until the rules allow a pairing."""

    def as_a_bye(cell: Cell) -> Cell:
        return Cell(mark=BYE_WORTH[points_of(cell.mark, grid.bye_points)].value)

    for forgotten in range(1, number):
        rows = tuple((*map(as_a_bye, row[:forgotten]), *row[forgotten:]) for row in grid.rows)
        if pairs := gacrux.pair(grid._replace(rows=rows), number):
            return pairs
    return None
