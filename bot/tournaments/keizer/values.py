"""Each place's value, and each player's total.

After a round, every round so far is valued once more, by the table as it stood before that round.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from bot.tournaments.event import Entrant, Event, PlayersRound
from bot.tournaments.keizer.rules import KeizerRules
from bot.tournaments.points import Mark

_EARNED: dict[str, Fraction] = {
    Mark.WIN: Fraction(1),
    Mark.FORFEIT_WIN: Fraction(1),
    Mark.DRAW: Fraction(1, 2),
}


class Earning(NamedTuple):
    """What a round brought: a share of somebody's value."""

    share: Fraction
    of: int  # an entrant


@dataclass(frozen=True)
class Valuation:
    order: list[int]  # entrants, best first
    totals: Mapping[int, Fraction]
    values: Mapping[int, int]  # those that the totals were made from
    next_values: Mapping[int, int]


def dropped(event: Event) -> list[Entrant]:
    return [e for e in event.entrants if not e.is_playing and KeizerRules.of(event).left]


def earnings(event: Event, open_as: Mark = Mark.LOSS) -> dict[int, list[Earning]]:
    """Of those in the table, by round."""
    rules, gone = KeizerRules.of(event), {entrant.id for entrant in dropped(event)}
    shares = {mark: Fraction(share) for mark, share in rules.shares.items()}

    def earning(own: int, turn: PlayersRound) -> Earning:
        if not turn.opponent:
            return Earning(shares[turn.mark], own)
        share = _EARNED.get(open_as if turn.mark is Mark.OPEN else turn.mark, Fraction())
        if turn.opponent in gone:
            return Earning(share * Fraction(rules.left), own)
        return Earning(share, turn.opponent)

    ranked = (own for own in event.by_id if own not in gone)
    return {own: [earning(own, turn) for turn in event.turns[own]] for own in ranked}


def valued(event: Event, rounds: int, open_as: Mark = Mark.LOSS) -> Valuation:
    """After so many rounds. Level totals go by seeding, as in KeizerForClubs."""
    earned = earnings(event, open_as)
    # In whole parts of a point, which add up exactly and quickly.
    parts = math.lcm(*{each.share.denominator for own in earned.values() for each in own})
    weights = {own: [(int(e.share * parts), e.of) for e in earned[own]] for own in earned}
    order, field = list(earned), len(earned)
    # So that the first place is worth about three times the last.
    top = max(field, KeizerRules.of(event).top_value or round(1.5 * (field - 1)))

    def by_place() -> dict[int, int]:
        return {own: top - index for index, own in enumerate(order)}

    values = by_place()
    totals = {own: value * parts for own, value in values.items()}
    for played in range(1, rounds + 1):
        values = by_place()
        for own in order:
            won = sum(weight * values[of] for weight, of in weights[own][:played])
            totals[own] = values[own] * parts + won
        order.sort(key=lambda own: (-totals[own], event.numbers[own]))
    exact = {own: Fraction(total, parts) for own, total in totals.items()}
    return Valuation(order, exact, values, by_place())
