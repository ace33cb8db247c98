"""The main search: neighbouring positions in rounds on one hash, so that no node is spent twice."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.engine.budgets import NodeBudget
from bot.engine.doubt import Sighting, doubts
from bot.engine.process import Search
from bot.engine.runs import Ask, Searched
from bot.engine.scores import Scores

_STEP = 3  # each round multiplies a doubtful position's nodes by this
_WORTH_A_ROUND = 1.6  # at this doubt, a club game averages about the usual nodes
_MOST_ON_AVERAGE = 3  # times the usual nodes


@dataclass(frozen=True)
class Stretch:
    """It sees the rest of the game only as it stood at the start, whatever other engines find."""

    scores: Scores
    budget: NodeBudget
    first_round: Mapping[int, int]  # nodes, by ply
    sightings: Mapping[int, Sighting]  # of its own positions, and of the one on either side

    async def search(self, ask: Ask) -> Searched:
        sightings, spent, lines = dict(self.sightings), dict[int, int](), {}
        wanted = self.first_round
        while wanted:
            for ply in sorted(wanted, reverse=True):
                lines[ply] = await ask(Search(ply, wanted[ply] - spent.get(ply, 0)))
                spent[ply] = wanted[ply]
                sightings[ply] = replace(
                    sightings[ply],
                    score=self.scores.corrected(lines[ply], spent[ply]).score,
                    played_best=self.scores.was_played(ply, lines[ply]),
                    searched=spent[ply] / self.budget.usual,
                )
            wanted = self._next_round(sightings, spent)
        return {Search(ply, spent[ply]): line for ply, line in lines.items()}

    def _next_round(
        self, sightings: Mapping[int, Sighting], spent: Mapping[int, int]
    ) -> dict[int, int]:
        """The most doubtful first, while the nodes last: a wild game may not cost without limit."""
        doubt = dict(zip(sightings, doubts(list(sightings.values())), strict=True))
        left = _MOST_ON_AVERAGE * self.budget.usual * len(spent) - sum(spent.values())
        wanted = {}
        for ply in sorted(spent, key=lambda ply: -doubt[ply]):
            nodes = min(spent[ply] * _STEP, self.budget.most)
            more = nodes - spent[ply]
            if doubt[ply] > _WORTH_A_ROUND and spent[ply] / 2 <= more <= left:
                wanted[ply], left = nodes, left - more
        return wanted


def split_into_stretches(
    scores: Scores, budget: NodeBudget, quoted: Mapping[int, int]
) -> list[Stretch]:
    """`quoted` holds the nodes that some positions need for their lines, in doubt or not."""
    sightings, plies = _sightings(scores, budget.usual), scores.unknown_plies
    order = list(sightings)
    places, stretches = {ply: place for place, ply in enumerate(order)}, []
    for own in _even_parts(plies, budget.stretch):
        seen = order[max(0, places[own[0]] - 1) : places[own[-1]] + 2]
        first_round = {ply: max(budget.least, quoted.get(ply, 0)) for ply in own}
        stretches.append(Stretch(scores, budget, first_round, {p: sightings[p] for p in seen}))
    # The longest first, so that the engines finish together.
    return sorted(stretches, key=lambda each: -sum(doubts(list(each.sightings.values()))))


def _sightings(scores: Scores, usual: int) -> dict[int, Sighting]:
    """A position with one legal move is left out: it is worth what the next one is.

    A glance counts as the usual nodes, since another stretch is about to search that position.
    """
    found = {}
    for ply, position in enumerate(scores.own_positions()):
        if not scores.is_forced[ply]:
            best, nodes = position.best, scores.nodes.get(ply, math.inf)
            played_best = best is not None and scores.was_played(ply, best)
            mover = scores.boards[ply].turn
            found[ply] = Sighting(mover, position.score, played_best, max(1, nodes / usual))
    return found


def _even_parts(plies: Sequence[int], longest: int) -> list[Sequence[int]]:
    count = math.ceil(len(plies) / longest)
    return [plies[len(plies) * i // count : len(plies) * (i + 1) // count] for i in range(count)]
