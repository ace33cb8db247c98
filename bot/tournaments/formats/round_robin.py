"""The round robin: all play all, once or twice."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from bot.errors import KibitzError
from bot.runtime.processes import Runner
from bot.tournaments.berger import berger_table, round_count
from bot.tournaments.event import MOST_ROUNDS, Board, Entrant, Event, EventTable, Format, RankedBy
from bot.tournaments.points import BYE_NAMES, Mark
from bot.tournaments.standings import by_points_and_tiebreaks


class RoundRobin(Format):
    id = "round robin"
    name = "round robin"
    is_run_here = True
    has_a_trf_code = True
    choices = frozenset({"bye_points", "half_byes", "top_has_white", "win_points"})
    usual_rules: ClassVar[Mapping[str, Any]] = {}
    has_fixed_field = True
    numbers_fixed_from = 1
    leavers_forfeit = True
    takes_booked_byes = False
    spare_player_gets = Mark.ZERO_BYE
    bye_names = BYE_NAMES
    pairs_by_results = False
    may_pair_by_hand = True
    keeps_players_apart = False
    meetings = 1
    forfeit_is_a_meeting = True
    warns_only_of_repeats = True  # the table has its own order of colours
    ranked_by = RankedBy.POINTS
    usual_tiebreaks = ("DE", "WIN", "SB")
    crosstable_is_by_opponent = True

    def total_rounds(self, event: Event) -> int:
        return event.planned if event.rounds else round_count(len(event.entrants), self.meetings)

    def round_name(self, event: Event, number: int) -> str:
        return f"round {number}"

    def rule_lines(self, event: Event) -> list[str]:
        return []

    def require_rules(self, event: Event, wanted: Event) -> None:
        pass

    def require_choice_of_rounds(self) -> None:
        raise KibitzError(
            "A round robin has as many rounds as its players need. Leave rounds: out."
        )

    def require_tiebreaks(self, order: Sequence[str]) -> None:
        if any(code.startswith("BH") for code in order):
            raise KibitzError(
                "FIDE forbids Buchholz in a round robin, where all meet the same field."
            )

    def last_entry_round(self, event: Event) -> int:
        return 1

    def require_room(self, event: Event, players: int) -> None:
        if (needed := round_count(players, self.meetings)) > MOST_ROUNDS:
            raise KibitzError(f"That would take over {MOST_ROUNDS} rounds, the limit. Try a Swiss.")
        if event.rounds and needed > round_count(len(event.entrants), self.meetings):
            raise KibitzError(
                "A round robin that has begun has room for one more only if its field is odd. "
                "/tournament take-back reopens it, until a game has a result."
            )

    def require_check_in(self, event: Event) -> None:
        if event.rounds:
            raise KibitzError("A round robin has check-in only before its first round.")

    def dead_end_warning(self, event: Event) -> str | None:
        return None

    async def pair(self, event: Event, run: Runner, allows_rematches: bool) -> list[Board]:
        if event.total_rounds > MOST_ROUNDS:
            raise KibitzError(f"That would take over {MOST_ROUNDS} rounds. Try a Swiss.")
        return self.fixtures(event, event.next_round)

    def pairing_basis(self, event: Event) -> None:
        return None

    def rounds_without_rematch(self, event: Event) -> int:
        return MOST_ROUNDS

    def tiebreak_games(self, event: Event) -> list[Board]:
        return []

    def fixtures(self, event: Event, number: int) -> list[Board]:
        """The field is those present at the start. Whoever has left since then forfeits."""
        ids, boards = list(event.by_id) if event.rounds else event.present, []
        for numbers in berger_table(len(ids), self.meetings, number):
            sides = [ids[own - 1] for own in numbers if own <= len(ids)]
            if len(sides) == 1:
                boards.append(Board(sides[0], None, Mark.ZERO_BYE.value))
            else:
                boards.append(Board(sides[0], sides[1], event.forfeit_of_leavers(sides)))
        return boards

    def board_order(self, event: Event, games: Sequence[Board], number: int) -> Sequence[Board]:
        return games

    def dropped(self, event: Event) -> list[Entrant]:
        """Whoever leaves with under half their games played (FIDE C.05)."""
        games = (len(event.entrants) - 1) * self.meetings
        leavers = (entrant for entrant in event.entrants if not entrant.is_playing)
        return [e for e in leavers if 2 * sum(t.is_played for t in event.turns[e.id]) < games]

    async def rank(self, event: Event, run: Runner) -> EventTable:
        return await by_points_and_tiebreaks(event, run)


class DoubleRoundRobin(RoundRobin):
    id = "double round robin"
    name = "double round robin"
    meetings = 2
