"""Pairing down the table, as far as recent meetings allow. There is always a pairing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

Costs = Mapping[frozenset[int], int]  # of pairs that should not meet: the higher, the worse


def down_the_table(order: Sequence[int], costs: Costs) -> list[tuple[int, int]]:
    """Each meets the next player with whom the rest can still be paired at the least cost."""
    rest, pairs = list(order), []
    most_barred = max(Counter(own for pair in costs for own in pair).values(), default=0)
    # While everybody left may meet half of the others, they can all be paired (Dirac's theorem).
    while rest and (len(rest) - 2 >= 2 * (most_barred + 1) or not costs):
        first = rest.pop(0)
        rest.remove(second := next(own for own in rest if frozenset((first, own)) not in costs))
        pairs.append((first, second))
    return pairs + (_best_matching(rest, costs) if rest else [])


def _best_matching(order: Sequence[int], costs: Costs) -> list[tuple[int, int]]:
    import networkx  # slow to import

    # As digits of one number: the cost, then the top player's opponent, then the next one's.
    base, graph = len(order) + 1, networkx.Graph()
    for (high, one), (low, other) in combinations(enumerate(order), 2):
        cost = costs.get(frozenset((one, other)), 0) * base**base + low * base ** (base - 2 - high)
        graph.add_edge(high, low, weight=-cost)
    matched = networkx.max_weight_matching(graph, maxcardinality=True)
    return [(order[high], order[low]) for high, low in sorted(map(sorted, matched))]
