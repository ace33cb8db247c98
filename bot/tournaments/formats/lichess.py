"""An arena or a Swiss that Lichess ran. It is over when it comes, and has only its standings."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NoReturn

from bot.errors import KibitzError
from bot.runtime.processes import Runner
from bot.tournaments.event import Board, Entrant, Event, EventTable, Format, Placing, RankedBy
from bot.tournaments.points import BYE_NAMES, Mark
from bot.tournaments.tiebreaks import TiebreakValue


def _has_only_standings(*args: Any, **options: Any) -> NoReturn:
    raise KibitzError("Lichess ran that event, so it has only its standings here.")


class _RunByLichess(Format):
    is_run_here = False
    has_a_trf_code = False
    choices = frozenset[str]()
    usual_rules: ClassVar[Mapping[str, Any]] = {}
    has_fixed_field = True
    numbers_fixed_from = 0
    leavers_forfeit = False
    takes_booked_byes = False
    spare_player_gets = Mark.ZERO_BYE
    bye_names = BYE_NAMES
    pairs_by_results = True
    may_pair_by_hand = False
    keeps_players_apart = False
    meetings = 0
    forfeit_is_a_meeting = False
    warns_only_of_repeats = False
    ranked_by = RankedBy.POINTS
    usual_tiebreaks = ()
    crosstable_is_by_opponent = False
    _given_tiebreaks: ClassVar[Sequence[str]]

    require_choice_of_rounds = require_room = require_check_in = _has_only_standings
    pair = pairing_basis = fixtures = board_order = _has_only_standings
    round_name = rounds_without_rematch = _has_only_standings

    def rule_lines(self, event: Event) -> list[str]:
        return []

    def require_rules(self, event: Event, wanted: Event) -> None:
        pass

    def tiebreak_games(self, event: Event) -> list[Board]:
        return []

    def total_rounds(self, event: Event) -> int:
        return event.planned

    def require_tiebreaks(self, order: Sequence[str]) -> None:
        pass

    def last_entry_round(self, event: Event) -> int:
        return 0

    def dead_end_warning(self, event: Event) -> str | None:
        return None

    def dropped(self, event: Event) -> list[Entrant]:
        return []

    async def rank(self, event: Event, run: Runner) -> EventTable:
        places = []
        for entrant in event.entrants:
            place, points, tiebreak, performance = entrant.final
            values = [TiebreakValue(tiebreak, {}, []) for _ in self._given_tiebreaks]
            figure = None if performance is None else round(performance)
            places.append(Placing(entrant, int(place or 0), points or 0, values, figure))
        return EventTable(event, places, self._given_tiebreaks, event.planned)


class LichessArena(_RunByLichess):
    id = "Lichess arena"
    name = "Lichess arena"
    _given_tiebreaks = ()


class LichessSwiss(_RunByLichess):
    id = "Lichess Swiss"
    name = "Lichess Swiss"
    _given_tiebreaks = ("SB",)
