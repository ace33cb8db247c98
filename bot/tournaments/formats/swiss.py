"""The Swiss: each round is paired from the scores so far, by FIDE's Dutch system."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from bot.errors import KibitzError
from bot.runtime.processes import SHORT, Runner
from bot.text import counted
from bot.tournaments.event import (
    MOST_ROUNDS,
    Board,
    Entrant,
    Event,
    EventTable,
    Format,
    RankedBy,
    points_text,
)
from bot.tournaments.formats import gacrux
from bot.tournaments.formats.grid import Cell, Grid, cell_of, grid_of, virtual_points
from bot.tournaments.points import BYE_NAMES, BYE_WORTH, Mark, Scoring
from bot.tournaments.standings import by_points_and_tiebreaks

_SAFE_MARGIN = 5  # players more than rounds, from which no generated event met a dead end


class Swiss(Format):
    id = "Swiss"
    name = "Swiss"
    is_run_here = True
    has_a_trf_code = True
    choices = frozenset(
        {"bye_points", "half_byes", "top_has_white", "games", "win_points", "is_accelerated"}
    )
    usual_rules: ClassVar[Mapping[str, Any]] = {}
    has_fixed_field = False
    numbers_fixed_from = 4  # FIDE's rule
    leavers_forfeit = False
    takes_booked_byes = True
    spare_player_gets = Mark.PAIRING_BYE
    bye_names = BYE_NAMES
    pairs_by_results = True
    may_pair_by_hand = True
    keeps_players_apart = True
    meetings = 1
    forfeit_is_a_meeting = False
    warns_only_of_repeats = False
    ranked_by = RankedBy.POINTS
    usual_tiebreaks = ("BH/C1", "BH", "SB", "DE", "WIN")
    crosstable_is_by_opponent = False

    def total_rounds(self, event: Event) -> int:
        return event.planned

    def round_name(self, event: Event, number: int) -> str:
        return f"round {number}"

    def rule_lines(self, event: Event) -> list[str]:
        half = "half-point bye" if event.win_points == 1 else "one-point bye"
        off = f"{counted(event.half_byes, half)} each" if event.half_byes else "no points"
        bye = points_text(event.scoring.pairing_bye * event.games)
        lines = [f"Pairing bye: {bye}{', for both games' * (event.games > 1)}. A round off: {off}."]
        if event.is_accelerated:
            lines.append("Accelerated: the top half is paired among itself at first.")
        return lines

    def require_rules(self, event: Event, wanted: Event) -> None:
        if event.rounds and wanted.is_accelerated > event.is_accelerated:
            raise KibitzError("Acceleration can only begin with round 1.")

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
        first_game = len(event.rounds) * event.games + 1
        size = SHORT + len(event.entrants) ** 2 * max(10, first_game)
        ids = [None, *event.by_id]
        boards = [
            Board(ids[white] or 0, ids[black], None if black else Mark.PAIRING_BYE.value)
            for white, black in await run(size, pair, _grid(event), first_game) or ()
        ]
        booked = event.sitting_out.items()
        return boards + [Board(own, None, mark) for own, mark in booked if mark != Mark.ZERO_BYE]

    def pairing_basis(self, event: Event) -> Grid:
        return _grid(event)._replace(ratings=())

    def rounds_without_rematch(self, event: Event) -> int:
        return MOST_ROUNDS

    def tiebreak_games(self, event: Event) -> list[Board]:
        return []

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
    for own, turns in event.scorecards.items():
        taken = (t._replace(mark=Mark.DRAW) if t.mark is Mark.OPEN else t for t in turns)
        rows[own] = [cell_of(turn, event.numbers) for turn in taken]
        rows[own] += [Cell(mark=out[own])] if own in out else []
    return grid_of(event, rows)


def _score_for_pairing(event: Event, own: int, number: int) -> float:
    card = event.card_before(own, number)
    score = event.scoring.total(Mark.DRAW if t.mark is Mark.OPEN else t.mark for t in card)
    for points, first, last, players in virtual_points(event):
        if first <= len(card) + 1 <= last and event.numbers[own] <= players:
            return score + points
    return score


def _pair_with_rematches(grid: Grid, number: int) -> list[tuple[int, int]] | None:
    """Forget who met, from the first round on, until the rules allow a pairing."""

    def as_a_bye(cell: Cell) -> Cell:
        return Cell(mark=BYE_WORTH[Scoring.of(1, grid.bye_points).total(cell.mark)].value)

    for forgotten in range(grid.games, number, grid.games):
        rows = tuple((*map(as_a_bye, row[:forgotten]), *row[forgotten:]) for row in grid.rows)
        if pairs := gacrux.pair(grid._replace(rows=rows), number):
            return pairs
    return None
