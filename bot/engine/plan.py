"""What to search, and how deeply: a glance at everything, then more where a verdict is in doubt.

The plan depends only on the game and on the scores so far, never on timing or on the number of
engines, so the same game at the same effort always gets the same labels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.analysis import Analysis, Effort, Evaluation, Line
from bot.engine._doubt import doubts
from bot.engine._scores import Scores
from bot.engine.process import Search
from bot.games.game import Game
from bot.scoring.chances import seen_by, win_percent
from bot.scoring.highlights import is_great, may_be_brilliant, may_be_great
from bot.scoring.labels import MoveFacts
from bot.tactics.praise import is_obvious, offered_piece

# Raise it when the same effort would give other scores: stored analyses are keyed by it.
VERSION = 1
_LONGEST_RUN = 12
_MOST_RUN_NODES = 1_200_000  # how long an interactive search may have to wait
_ERROR_POINTS = 8  # a loss that may be a mistake, whose lines will be quoted
_SHALLOW_SLACK = 5


@dataclass(frozen=True)
class _Budget:
    """Nodes bound the cost. The depth ends a search early, on a finished iteration."""

    nodes: int
    depth: int
    doubt: float = 0  # spent on positions in at least this much doubt


@dataclass(frozen=True)
class _Recipe:
    glance: _Budget
    passes: Sequence[Sequence[_Budget]]  # each gives a position the first budget that it earns
    lines: _Budget  # around errors, and for the second line of a highlight
    proof: _Budget  # for sacrifices, and for mates that seem to have been lost


_PEEK = _Budget(6_000, 7)
_RECIPES = {
    Effort.QUICK: _Recipe(
        glance=_Budget(16_000, 10),
        passes=[[_Budget(40_000, 12, 0.38)]],
        lines=_Budget(20_000, 10),
        proof=_Budget(40_000, 12),
    ),
    Effort.STANDARD: _Recipe(
        glance=_Budget(12_000, 9),
        passes=[[_Budget(50_000, 12, 0.1)], [_Budget(160_000, 15, 0.37)]],
        lines=_Budget(50_000, 12),
        proof=_Budget(400_000, 18),
    ),
    Effort.DEEP: _Recipe(
        glance=_Budget(12_000, 9),
        passes=[[_Budget(120_000, 14, 0.03)], [_Budget(500_000, 18, 0.27)]],
        lines=_Budget(120_000, 14),
        proof=_Budget(500_000, 18),
    ),
}


class Plan:
    def __init__(self, game: Game, effort: Effort, engine: str, given: Analysis | None) -> None:
        self._game, self._effort, self._given = game, effort, given
        self._scored_by = given.scored_by if given else engine
        self._recipe, self._scores = _RECIPES[effort], Scores(game, given)
        self._passes = self._all_passes()
        self._pending: set[Search] = set()
        self._span, self._size = (0.0, 0.0), 1
        self._choices = [ply for ply in self._scores.open_plies if ply < len(game.moves)]

    @property
    def done(self) -> float:
        start, end = self._span
        return end - (end - start) * len(self._pending) / self._size

    def next_pass(self) -> list[Search]:
        """The next searches, last position first; none once the analysis is complete."""
        for searches, end in self._passes:
            if searches:
                self._pending, self._size = set(searches), len(searches)
                self._span = (self._span[1], end)
                return sorted(searches, key=lambda search: -search.ply)
        return []

    def record(self, search: Search, line: Line) -> None:
        self._pending.discard(search)
        self._scores.record(search, line)

    def analysis(self, *, provisional: bool = False) -> Analysis:
        positions = tuple(self._scores.positions())
        return Analysis(positions, self._scored_by, self._effort, provisional)

    def _all_passes(self) -> Iterator[tuple[list[Search], float]]:
        """Each pass, with how far along the work is when it ends."""
        recipe, scores, moves = self._recipe, self._scores, self._game.moves
        yield self._deeper(dict.fromkeys(scores.open_plies, recipe.glance)), 0.2
        offers = {p for p in self._choices if offered_piece(scores.boards[p], moves[p]) is not None}
        passes = [[]] if self._given else recipe.passes
        for number, budgets in enumerate(passes, 1):
            yield self._deeper(self._earned(budgets, offers)), 0.2 + 0.7 * number / len(passes)
        yield self._deeper(self._unproven(offers)) + self._peeks(offers), 0.95
        yield self._second_lines(offers), 1

    def _earned(self, budgets: Sequence[_Budget], offers: set[int]) -> dict[int, _Budget]:
        positions, earned = self._scores.positions(), dict[int, _Budget]()
        for ply, doubt in enumerate(doubts(self._game, positions, self._scores.depths)):
            if budget := next((b for b in budgets if doubt >= b.doubt), None):
                earned[ply] = budget
        for ply, facts in self._facts(positions):
            swings = facts.points_lost >= _ERROR_POINTS or facts.allows_mate
            if swings or (ply in offers and may_be_brilliant(facts)):
                earned = dict.fromkeys((ply, ply + 1), self._recipe.lines) | earned
        return earned

    def _unproven(self, offers: set[int]) -> dict[int, _Budget]:
        """Shallow searches overlook a mate that is still there, and the point of a sacrifice."""
        earned = {}
        for ply, facts in self._facts(self._scores.positions()):
            if facts.misses_mate and not self._given:
                earned[ply + 1] = self._recipe.proof
            elif ply in offers and not self._given and _may_be_sound(facts):
                earned[ply] = earned[ply + 1] = self._recipe.proof
        return earned

    def _peeks(self, offers: set[int]) -> list[Search]:
        return [
            self._without(ply, _PEEK)
            for ply, facts in self._facts(self._scores.positions())
            if may_be_great(facts)
            and ply not in offers
            and not is_obvious(self._scores.boards[ply], self._game.moves[ply])
        ]

    def _second_lines(self, offers: set[int]) -> list[Search]:
        positions, wanted = self._scores.positions(), []
        for ply, facts in self._facts(positions):
            peeked, mover = positions[ply].second, self._scores.boards[ply].turn
            if (
                (ply in offers and facts.is_best and may_be_brilliant(facts))
                or (peeked and is_great(facts, seen_by(mover, peeked.score), _SHALLOW_SLACK))
                or (self._scores.lichess_faults(ply) and positions[ply].best is None)
            ):
                wanted.append(self._without(ply, self._recipe.lines))
        return wanted

    def _facts(self, positions: Sequence[Evaluation]) -> Iterator[tuple[int, MoveFacts]]:
        """Each move that was a choice, by the position that it was played from."""
        for ply in self._choices:
            if ply + 1 < len(positions):
                mover = self._scores.boards[ply].turn
                before, after = (seen_by(mover, p.score) for p in positions[ply : ply + 2])
                is_best = positions[ply].best_move == self._game.moves[ply]
                yield ply, MoveFacts(before, after, is_best, rating=self._game.player(mover).rating)

    def _deeper(self, budgets: dict[int, _Budget]) -> list[Search]:
        depths = self._scores.depths
        return [
            Search(ply, budget.nodes, budget.depth)
            for ply in self._scores.open_plies
            if (budget := budgets.get(ply)) and budget.depth > depths.get(ply, 0)
        ]

    def _without(self, ply: int, budget: _Budget) -> Search:
        return Search(ply, budget.nodes, budget.depth, without=self._game.moves[ply])


def _may_be_sound(sacrifice: MoveFacts) -> bool:
    """It looks close to sound, but not yet good enough."""
    hopeful = sacrifice.points_lost < 15 and win_percent(sacrifice.after) > 30
    return hopeful and not may_be_brilliant(sacrifice)


def split_into_runs(searches: Sequence[Search]) -> Iterator[list[Search]]:
    """Neighbours share an engine and its hash. Runs shrink, so that engines finish together."""
    left, run = sum(search.nodes for search in searches), list[Search]()
    for search in searches:
        run.append(search)
        nodes = sum(member.nodes for member in run)
        if len(run) == _LONGEST_RUN or nodes * 4 >= left or nodes >= _MOST_RUN_NODES:
            yield run
            left, run = left - nodes, []
