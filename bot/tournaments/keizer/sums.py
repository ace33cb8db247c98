"""How one player's Keizer total is made up, in words."""

from fractions import Fraction

from bot.tournaments.event import EventTable
from bot.tournaments.keizer.rules import KeizerRules
from bot.tournaments.keizer.values import earnings, valued
from bot.tournaments.points import Mark
from bot.tournaments.tiebreak_explanations import outcome


def rounded(total: Fraction) -> float:
    return float(round(total, 2))


def sum_lines(table: EventTable, entrant_id: int) -> list[str]:
    event = table.event
    rules, valuation = KeizerRules.of(event), valued(event, table.after)
    lines = [f"Own value: {valuation.values[entrant_id]}"]
    earned = earnings(event)[entrant_id][: table.after]
    for number, (turn, each) in enumerate(zip(event.turns[entrant_id], earned, strict=False), 1):
        value, said = valuation.values[each.of], outcome(event, turn)
        share = "½" if turn.opponent else rules.shares[turn.mark]
        if turn.opponent and each.of == entrant_id:
            said += ", who has left"
            share = "½ × " * (turn.mark is Mark.DRAW) + rules.left
        working = f"{share} × {value} = " if 0 < each.share < 1 else ""
        lines.append(f"R{number} {said}: {working}{rounded(each.share * value):.9g}")
    return [
        *lines,
        f"Total: {rounded(valuation.totals[entrant_id]):.9g}",
        f"Value in the next round: {valuation.next_values[entrant_id]}",
    ]
