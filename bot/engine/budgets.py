"""How many nodes each effort spends. There is no depth limit: a depth is less work each year."""

import re
from dataclasses import astuple, dataclass, replace

from bot.analysis import Effort
from bot.games.game import Game


@dataclass(frozen=True)
class NodeBudget:
    """Nodes a position, before `engine.nodes_percent`."""

    least: int
    usual: int  # more where a verdict is in doubt, fewer where it is not
    most: int
    lines: int  # the least around errors, and for the second line of a highlight
    proof: int  # for sacrifices, and for mates that seem to have been lost
    stretch: int  # positions on one hash, all searched again if urgent work takes the engine


@dataclass(frozen=True)
class CheckBudget:
    """Nodes for a line of a key moment, besides the main search's."""

    second: int  # for a second opinion
    third: int  # where those disagree
    fourth: int  # where that settles nothing
    tail: int  # for each further look along a line


CHECKS = {
    Effort.QUICK: CheckBudget(6_000, 18_000, 54_000, tail=2_000),
    Effort.STANDARD: CheckBudget(18_000, 48_000, 144_000, tail=4_500),
    Effort.DEEP: CheckBudget(60_000, 200_000, 600_000, tail=15_000),
}
WHILE_THEY_WAIT = replace(CHECKS[Effort.STANDARD], fourth=0)  # for a move that a member tries
GLANCE, PEEK = 2_500, 2_500
BESIDE_LICHESS = 8_000  # its scores stand, so only the best moves are wanted
_BUDGETS = {
    Effort.QUICK: NodeBudget(4_400, 22_000, 120_000, lines=15_000, proof=130_000, stretch=14),
    Effort.STANDARD: NodeBudget(15_600, 78_000, 420_000, lines=33_000, proof=230_000, stretch=12),
    # Searching longer than Lichess does brings its labels no nearer.
    Effort.DEEP: NodeBudget(120_000, 330_000, 1_080_000, lines=120_000, proof=800_000, stretch=7),
}
# Before Stockfish 16 a node is cheaper and sees less, which tells most in a short search.
_OLDER_STOCKFISH, _FOR_AN_OLDER = re.compile(r"Stockfish (\d|1[0-5])\b"), 1.5


@dataclass(frozen=True)
class Searcher:
    """An engine as this host runs it. With the effort, it decides every score of a game."""

    name: str
    nodes_percent: int = 100

    @property
    def is_stockfish(self) -> bool:
        return self.name.startswith("Stockfish")

    @property
    def credit(self) -> str:
        """A percentage would be taken for an accuracy."""
        share = self.nodes_percent / 100
        return self.name if share == 1 else f"{self.name} at {share:g}× nodes"

    def budget(self, effort: Effort) -> NodeBudget:
        budget = _BUDGETS[effort]
        if effort is Effort.DEEP or not _OLDER_STOCKFISH.match(self.name):
            return budget
        *nodes, stretch = astuple(budget)
        least, usual, most, lines, proof = (round(each * _FOR_AN_OLDER) for each in nodes)
        return NodeBudget(least, usual, most, lines, proof, stretch)


def expected_nodes(game: Game, effort: Effort, *, is_beside_lichess: bool) -> int:
    """Roughly, for telling how long a queue will take."""
    each = 2 * BESIDE_LICHESS if is_beside_lichess else _BUDGETS[effort].usual
    each += CHECKS[Effort.STANDARD if is_beside_lichess else effort].second
    return each * (len(game.moves) + 1)
