"""What to search, and in what order: a glance at everything, the main search, then the proofs.

The plan depends only on the game and on the scores so far, never on timing or on the number of
engines, so the same game at the same effort always gets the same labels.
"""

from collections.abc import Iterator, Sequence

import chess

from bot.analysis import Analysis, Effort, Evaluation
from bot.engine.budgets import BESIDE_LICHESS, GLANCE, PEEK, Searcher
from bot.engine.process import Search
from bot.engine.runs import Pass, Searched, split_into_runs
from bot.engine.scores import Scores
from bot.engine.stretches import split_into_stretches
from bot.games.game import Game
from bot.scoring.chances import seen_by, win_percent
from bot.scoring.highlights import is_great, may_be_brilliant, may_be_great, punishes
from bot.scoring.labels import MoveFacts
from bot.tactics.material import best_exchange, exchange
from bot.tactics.praise import is_a_find
from bot.tactics.sacrifices import offered_piece

# Raise it when the same effort would give other scores: stored analyses are keyed by it.
VERSION = 5
_ERROR_POINTS = 8  # a loss that may be a mistake, whose lines will be quoted
_SHALLOW_SLACK = 5
_FOR_A_SUBTLE_ERROR = 2  # times the nodes for lines
_WORTH_REPEATING = 1.5  # times the nodes that a position has had


class Plan:
    def __init__(
        self, game: Game, effort: Effort, searcher: Searcher, given: Analysis | None
    ) -> None:
        self._game, self._effort, self._given = game, effort, given
        self._scored_by = given.scored_by if given else searcher.credit
        # Lichess's scores are stored once, with the lines of whoever came first.
        self._budget = searcher.budget(Effort.QUICK if given else effort)
        self._scores = Scores(game, searcher, given)
        self._passes = self._all_passes()
        self._choices = [ply for ply in self._scores.open_plies if ply < len(game.moves)]

    def next_pass(self) -> Pass | None:
        """Record every run of one pass before asking for the next."""
        return next((each for each in self._passes if each.runs), None)

    def record(self, searched: Searched) -> None:
        for search, line in searched.items():
            self._scores.record(search, line)

    def analysis(self) -> Analysis:
        return Analysis(tuple(self._scores.positions()), self._scored_by, self._effort)

    def _all_passes(self) -> Iterator[Pass]:
        budget, scores, moves = self._budget, self._scores, self._game.moves
        glance = BESIDE_LICHESS if self._given else GLANCE
        yield _fixed(self._deeper(dict.fromkeys(scores.unknown_plies, glance)), 0.1)
        offers = {p for p in self._choices if offered_piece(scores.boards[p], moves[p]) is not None}
        if self._given:
            yield _fixed(self._deeper(self._quoted(offers)), 0.3)
        else:
            yield Pass(
                split_into_stretches(scores, budget, self._quoted(offers)), 0.75, is_long=True
            )
        yield _fixed(self._deeper(self._unproven(offers)) + self._peeks(offers), 0.78)
        yield _fixed([self._without(ply, budget.lines) for ply in scores.refuted_plies()], 0.78)
        yield _fixed(self._second_lines(offers), 0.8)

    def _quoted(self, offers: set[int]) -> dict[int, int]:
        """The nodes that errors and sacrifices need for their lines."""
        positions, needed = self._scores.positions(), dict[int, int]()
        for ply, facts in self._facts(positions):
            swings = facts.points_lost >= _ERROR_POINTS or facts.allows_mate
            if swings or (ply in offers and may_be_brilliant(facts)):
                is_subtle = swings and not self._is_plain(ply, positions)
                least = self._budget.lines * (_FOR_A_SUBTLE_ERROR if is_subtle else 1)
                needed |= {end: max(needed.get(end, 0), least) for end in (ply, ply + 1)}
        return needed

    def _is_plain(self, ply: int, positions: Sequence[Evaluation]) -> bool:
        """The error hangs a piece or a mate, or passes one up, so its reason needs no depth."""
        for board, found in zip(self._scores.boards[ply:], positions[ply : ply + 2], strict=False):
            if found.score.is_mate() or (found.best_move and exchange(board, found.best_move) >= 2):
                return True
        return False

    def _unproven(self, offers: set[int]) -> dict[int, int]:
        """Shallow searches overlook a mate that is still there, and the point of a sacrifice.

        In a decided position they can even pass over a queen that hangs.
        """
        positions, earned = self._scores.positions(), {}
        for ply, facts in self._facts(positions):
            if facts.misses_mate and not self._given:
                earned[ply + 1] = self._budget.proof
            elif ply in offers and not self._given and _may_be_sound(facts):
                earned[ply] = earned[ply + 1] = self._budget.proof
            elif ply in offers and not facts.is_best and self._spares_the_queen(ply, positions):
                earned[ply + 1] = self._budget.proof
        return earned

    def _spares_the_queen(self, ply: int, positions: Sequence[Evaluation]) -> bool:
        board, reply = self._scores.boards[ply + 1], positions[ply + 1]
        if reply.best_move is None or reply.score.is_mate():
            return False
        queens = board.pieces_mask(chess.QUEEN, not board.turn)
        return best_exchange(board, queens & ~chess.BB_SQUARES[reply.best_move.to_square]) >= 6

    def _peeks(self, offers: set[int]) -> list[Search]:
        return [
            self._without(ply, PEEK)
            for ply, facts in self._facts(self._scores.positions())
            if may_be_great(facts)
            and ply not in offers
            and is_a_find(self._scores.boards[ply], self._game.moves[ply], punishes(facts))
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
                wanted.append(self._without(ply, self._budget.lines))
        return wanted

    def _facts(self, positions: Sequence[Evaluation]) -> Iterator[tuple[int, MoveFacts]]:
        """Each move that was a choice, by the position that it was played from."""
        for ply in self._choices:
            if ply + 1 < len(positions):
                yield ply, facts_of(self._game, self._scores.boards[ply].turn, positions, ply)

    def _deeper(self, wanted: dict[int, int]) -> list[Search]:
        had = self._scores.nodes
        return [
            Search(ply, wanted[ply])
            for ply in self._scores.open_plies
            if wanted.get(ply, 0) > _WORTH_REPEATING * had.get(ply, 0)
        ]

    def _without(self, ply: int, nodes: int) -> Search:
        return Search(ply, nodes, without=self._game.moves[ply])


def facts_of(
    game: Game, mover: chess.Color, positions: Sequence[Evaluation], ply: int
) -> MoveFacts:
    """Of the move that was played from that position."""
    before, after = (seen_by(mover, position.score) for position in positions[ply : ply + 2])
    is_best = positions[ply].best_move == game.moves[ply]
    earlier = seen_by(mover, positions[ply - 1].score) if ply else None
    return MoveFacts(before, after, is_best, earlier=earlier, rating=game.player(mover).rating)


def _fixed(searches: Sequence[Search], ends_at: float) -> Pass:
    return Pass(list(split_into_runs(searches)), ends_at)


def _may_be_sound(sacrifice: MoveFacts) -> bool:
    """It looks close to sound, but not yet good enough."""
    hopeful = sacrifice.points_lost < 15 and win_percent(sacrifice.after) > 30
    return hopeful and not may_be_brilliant(sacrifice)
