"""The Keizer: each round pairs those who came, down a table of their opponents' values."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from bot.errors import KibitzError
from bot.runtime.processes import SHORT, Runner
from bot.text import counted
from bot.tournaments.colours import coloured
from bot.tournaments.event import (
    MOST_ROUNDS,
    Board,
    Entrant,
    Event,
    EventTable,
    Format,
    Placing,
    RankedBy,
)
from bot.tournaments.keizer import values
from bot.tournaments.keizer.pairing import Costs, down_the_table
from bot.tournaments.keizer.rules import KeizerRules
from bot.tournaments.keizer.sums import rounded
from bot.tournaments.points import Mark
from bot.tournaments.standings import starting_order

_KEPT_APART = 10**9  # worse than any number of rematches


class Keizer(Format):
    id = "Keizer"
    name = "Keizer"
    is_run_here = True
    has_a_trf_code = False
    choices = frozenset({"half_byes", *KeizerRules.__annotations__})
    usual_rules: ClassVar[Mapping[str, Any]] = {"planned": MOST_ROUNDS, "half_byes": 5}
    has_fixed_field = False
    numbers_fixed_from = MOST_ROUNDS
    leavers_forfeit = False
    takes_booked_byes = True
    spare_player_gets = Mark.PAIRING_BYE
    bye_names: ClassVar[Mapping[str, str]] = {
        Mark.PAIRING_BYE: "bye",
        Mark.FULL_BYE: "club duty",
        Mark.HALF_BYE: "excused",
        Mark.ZERO_BYE: "absent",
    }
    pairs_by_results = True
    may_pair_by_hand = True
    keeps_players_apart = True
    meetings = 1
    forfeit_is_a_meeting = False
    warns_only_of_repeats = True
    ranked_by = RankedBy.VALUES
    usual_tiebreaks = ()
    crosstable_is_by_opponent = False

    def total_rounds(self, event: Event) -> int:
        return 0

    def round_name(self, event: Event, number: int) -> str:
        return f"round {number}"

    def rule_lines(self, event: Event) -> list[str]:
        rules = KeizerRules.of(event)
        lines = [
            "A win earns your opponent's value, and a draw half of it.",
            f"Without a game you get a share of your own: {rules.bye} for the bye, {rules.duty} "
            f"for club duty, {rules.excused} if excused (up to {counted(event.half_byes, 'time')}) "
            f"and {rules.absent} if absent.",
        ]
        if rules.top_value:
            lines.append(f"First place is worth {rules.top_value}.")
        if rules.left:
            lines.append(f"A win against somebody who has left is worth {rules.left} of your own.")
        if rules.rematch_after:
            lines.append(f"No rematch within {counted(rules.rematch_after, 'round')}.")
        return lines

    def require_rules(self, event: Event, wanted: Event) -> None:
        pass

    def require_choice_of_rounds(self) -> None:
        raise KibitzError("A Keizer goes on until you use /tournament finish. Leave rounds: out.")

    def require_tiebreaks(self, order: Sequence[str]) -> None:
        if order:
            raise KibitzError("A Keizer has no tie-breaks: level totals go by starting rating.")

    def last_entry_round(self, event: Event) -> int:
        return event.planned

    def require_room(self, event: Event, players: int) -> None:
        pass

    def require_check_in(self, event: Event) -> None:
        pass

    def dead_end_warning(self, event: Event) -> str | None:
        return None

    async def pair(self, event: Event, run: Runner, allows_rematches: bool) -> list[Board]:
        """A game without a result counts as a draw."""
        order = [own for own in _order(event, event.next_round) if own not in event.sitting_out]
        booked = event.sitting_out.items()
        byes = [Board(own, None, mark) for own, mark in booked if mark != Mark.ZERO_BYE]
        if len(order) % 2:
            had = {own: [t.mark for t in event.turns[own]].count(Mark.PAIRING_BYE) for own in order}
            order.remove(spare := min(reversed(order), key=had.__getitem__))
            byes.append(Board(spare, None, Mark.PAIRING_BYE.value))
        costs = _costs(event, set(order))
        pairs = await run(SHORT + 100 * len(costs), down_the_table, order, costs)
        return [coloured(event, *pair) for pair in pairs] + byes

    def pairing_basis(self, event: Event) -> object:
        history = [
            [(t.mark.value, t.opponent, t.is_white) for t in own] for own in event.turns.values()
        ]
        return history, _order(event, event.next_round), event.apart, KeizerRules.of(event)

    def rounds_without_rematch(self, event: Event) -> int:
        return KeizerRules.of(event).rematch_after

    def tiebreak_games(self, event: Event) -> list[Board]:
        return []

    def fixtures(self, event: Event, number: int) -> list[Board]:
        return []

    def board_order(self, event: Event, games: Sequence[Board], number: int) -> Sequence[Board]:
        places = {own: place for place, own in enumerate(_order(event, number))}
        return sorted(games, key=lambda board: min(places[side] for side in board.sides))

    def dropped(self, event: Event) -> list[Entrant]:
        return values.dropped(event)

    async def rank(self, event: Event, run: Runner) -> EventTable:
        if not (after := event.rounds_with_results):
            return starting_order(event, values.dropped(event))
        valuation = values.valued(event, after)
        places = [
            Placing(event.by_id[own], place, rounded(valuation.totals[own]))
            for place, own in enumerate(valuation.order, 1)
        ]
        return EventTable(event, places, after=after)


def _order(event: Event, number: int) -> list[int]:
    return values.valued(event, number - 1, open_as=Mark.DRAW).order


def _costs(event: Event, present: set[int]) -> Costs:
    """The more recent a meeting, the worse its repeat."""
    window = KeizerRules.of(event).rematch_after
    costs = {
        frozenset(board.sides): recency**2
        for recency, each in enumerate(event.rounds[-window:] if window else (), 1)
        for board in each.games
        if not board.is_forfeit
    }
    costs |= dict.fromkeys(map(frozenset, event.apart), _KEPT_APART)
    return {pair: cost for pair, cost in costs.items() if pair <= present}
