"""A ladder is stored as an event whose every challenge is a round. `bot/ladders` runs it."""

from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn

from bot.errors import KibitzError
from bot.tournaments.boards.states import LADDER
from bot.tournaments.event import Board, Entrant, Event, Format, RankedBy
from bot.tournaments.points import BYE_NAMES, Mark


def _has_no_rounds(*args: Any, **options: Any) -> NoReturn:
    raise KibitzError("That is a ladder. See /ladder.")


class LadderFormat(Format):
    id = LADDER
    name = "ladder"
    is_run_here = False
    has_a_trf_code = False
    choices = frozenset[str]()
    usual_rules: ClassVar[Mapping[str, Any]] = {"planned": 10**6, "round_days": 14}
    has_fixed_field = False
    numbers_fixed_from = 0
    leavers_forfeit = True
    takes_booked_byes = False
    spare_player_gets = Mark.ZERO_BYE
    bye_names = BYE_NAMES
    pairs_by_results = False
    may_pair_by_hand = False
    keeps_players_apart = False
    meetings = 0
    forfeit_is_a_meeting = True
    warns_only_of_repeats = True
    ranked_by = RankedBy.PROGRESS
    usual_tiebreaks = ()
    crosstable_is_by_opponent = False

    require_choice_of_rounds = require_tiebreaks = require_check_in = _has_no_rounds
    pair = pairing_basis = rounds_without_rematch = fixtures = board_order = _has_no_rounds
    rank = rule_lines = last_entry_round = dead_end_warning = _has_no_rounds

    def total_rounds(self, event: Event) -> int:
        return 0

    def round_name(self, event: Event, number: int) -> str:
        return f"challenge {number}"

    def require_rules(self, event: Event, wanted: Event) -> None:
        pass

    def require_room(self, event: Event, players: int) -> None:
        pass

    def tiebreak_games(self, event: Event) -> list[Board]:
        return []

    def dropped(self, event: Event) -> list[Entrant]:
        return []
