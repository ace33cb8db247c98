"""What to search, and how deeply: a glance at everything, then more where a verdict is in doubt.

The plan depends only on the game and on the scores so far, never on timing or on the number of
engines, so the same game at the same effort always gets the same labels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from chess.engine import Mate

from bot.analysis import Analysis, Effort, Evaluation, Line
from bot.engine._doubt import doubts
from bot.engine.process import LINE_PLIES, Search
from bot.games.game import Game, score_by_rules
from bot.scoring.chances import START_SCORE, seen_by

# Raise it when the same effort would give other scores: stored analyses are keyed by it.
VERSION = 1
_LONGEST_RUN = 12


@dataclass(frozen=True)
class _Budget:
    """Nodes bound the cost. The depth ends a search early, on a finished iteration."""

    nodes: int
    depth: int
    doubt: float = 0  # spent on positions in at least this much doubt


_GLANCE = _Budget(20_000, 10)
# After the glance, each pass gives a position the first budget that its doubt earns.
_PASSES = {
    Effort.QUICK: [[_Budget(50_000, 12, 0.25)]],
    Effort.STANDARD: [[_Budget(200_000, 15, 0.27), _Budget(60_000, 12, 0.04)]],
    Effort.DEEP: [
        [_Budget(120_000, 14, 0.02)],
        [_Budget(600_000, 19, 0.3), _Budget(250_000, 16, 0.15)],
    ],
}


class Plan:
    def __init__(self, game: Game, effort: Effort, engine: str, given: Analysis | None) -> None:
        self._game, self._effort, self._engine, self._given = game, effort, engine, given
        self._boards = list(game.positions())
        self._by_rules = [score_by_rules(board) for board in self._boards[:-1]] + [game.final_score]
        self._forced = [board.legal_moves.count() == 1 for board in self._boards[:-1]] + [False]
        self._best: dict[int, Line] = {}
        self._depths: dict[int, int] = {}
        self._passes = self._all_passes()
        self._pending: set[Search] = set()
        self._span, self._size = (0.0, 0.0), 1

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
        self._best[search.ply] = line
        self._depths[search.ply] = search.depth or 0

    def analysis(self, *, provisional: bool = False) -> Analysis:
        return Analysis(tuple(self._positions()), self._engine, self._effort, provisional)

    def _all_passes(self) -> Iterator[tuple[list[Search], float]]:
        """Each pass, with how far along the work is when it ends."""
        open_plies = [
            ply
            for ply, score in enumerate(self._by_rules)
            if score is None and not self._forced[ply]
        ]
        yield [Search(ply, _GLANCE.nodes, _GLANCE.depth) for ply in open_plies], 0.15
        passes = _PASSES[self._effort]
        for number, budgets in enumerate(passes, 1):
            doubt = doubts(self._game, self._positions(), self._depths)
            earned = [
                Search(ply, budget.nodes, budget.depth)
                for ply in open_plies
                if (budget := next((b for b in budgets if doubt[ply] >= b.doubt), None))
            ]
            yield earned, 0.15 + 0.8 * number / len(passes)

    def _positions(self) -> list[Evaluation]:
        moves, positions = self._game.moves, list[Evaluation]()
        for ply in reversed(range(len(self._boards))):
            if (score := self._by_rules[ply]) is not None:
                positions.append(Evaluation(score))
            else:
                line = self._only_move(ply, positions[-1]) if self._forced[ply] else self._best[ply]
                positions.append(Evaluation(line.score, line))
        positions.reverse()
        for ply, move in enumerate(moves):
            if positions[ply].best_move == move and not positions[ply + 1].score.is_mate():
                positions[ply + 1] = self._still_mate(ply, positions[ply]) or positions[ply + 1]
        if self._game.from_standard_start:
            positions[0] = replace(positions[0], score=START_SCORE)
        final = self._game.final_score
        return positions[:-1] if final is not None and final.is_mate() else positions

    def _only_move(self, ply: int, after: Evaluation) -> Line:
        """A position with one legal move is worth what the next one is."""
        mover = self._boards[ply].turn
        score = seen_by(mover, after.score)
        if (mate := score.mate()) is not None and score > Mate(-1):
            score = Mate(mate + 1) if mate >= 0 else score
        moves = (self._game.moves[ply], *(after.best.moves if after.best else ()))
        return Line(seen_by(mover, score), moves[:LINE_PLIES])

    def _still_mate(self, ply: int, before: Evaluation) -> Evaluation | None:
        """A mate that the game followed is still there, even if the next search missed it."""
        mover = self._boards[ply].turn
        mate = seen_by(mover, before.score).mate()
        if not mate or not before.best or len(before.best.moves) < 2:
            return None
        if self._by_rules[ply + 1] is not None:
            return None
        score = seen_by(mover, Mate(mate - 1 if mate > 0 else mate))
        return Evaluation(score, Line(score, before.best.moves[1:]))


def split_into_runs(searches: Sequence[Search]) -> Iterator[list[Search]]:
    """Neighbours share an engine and its hash. Runs shrink, so that engines finish together."""
    left, run = sum(search.nodes for search in searches), list[Search]()
    for search in searches:
        run.append(search)
        nodes = sum(member.nodes for member in run)
        if len(run) == _LONGEST_RUN or nodes * 4 >= left:
            yield run
            left, run = left - nodes, []
