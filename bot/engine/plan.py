"""What to search, and how deeply: a glance at everything, then more where a verdict is in doubt.

The plan depends only on the game and on the scores so far, never on timing or on the number of
engines, so the same game at the same effort always gets the same labels.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, harmonic_mean

import chess

from bot.analysis import Analysis, Effort, Evaluation, Line
from bot.engine.process import Search
from bot.engine.scores import Scores
from bot.games.game import Game
from bot.scoring.accuracy import move_accuracy, volatility_weights
from bot.scoring.chances import curve, seen_by, win_percent
from bot.scoring.highlights import is_great, may_be_brilliant, may_be_great, punishes
from bot.scoring.labels import LICHESS_LIMITS, MoveFacts
from bot.tactics.material import best_exchange, exchange
from bot.tactics.praise import is_a_find, offered_piece
from bot.tactics.probes import acceptance, declined_recapture, questions

# Raise it when the same effort would give other scores: stored analyses are keyed by it.
VERSION = 3
_LONGEST_RUN = 12
_MOST_RUN_NODES = 1_200_000  # how long an interactive search may have to wait
_ERROR_POINTS = 8  # a loss that may be a mistake, whose lines will be quoted
_SHALLOW_SLACK = 5
_FOR_A_SUBTLE_ERROR = 2  # times the nodes for lines
# For sharing out the nodes by how much each move is in doubt.
_LIMITS = [limit for limit, _ in LICHESS_LIMITS]
_GLANCE_ERROR = 4  # in the points that a move loses, in a level position
_ACCURACY_SHARE = 0.0009
_ENGINE_AGREES = 0.45  # the engine's own move is flagged only if a deeper search changes its mind
_USUAL, _MOST, _EVENNESS = 0.6, 4, 0.75


@dataclass(frozen=True)
class _Recipe:
    """Nodes a position. There is no depth limit: a depth means less work on a newer engine."""

    glance: int
    usual: int  # more where a verdict is in doubt, fewer where it is not
    lines: int  # the least around errors, and for the second line of a highlight
    proof: int  # for sacrifices, and for mates that seem to have been lost


_PEEK, _PROBE = 2_500, 4_000
_BESIDE_LICHESS = 8_000  # its scores stand, so only the best moves are wanted
_WORTH_REPEATING = 1.5  # times the nodes that a position has had
_RECIPES = {
    Effort.QUICK: _Recipe(glance=2_500, usual=9_800, lines=9_000, proof=25_000),
    Effort.STANDARD: _Recipe(glance=2_500, usual=30_000, lines=22_000, proof=130_000),
    Effort.DEEP: _Recipe(glance=10_000, usual=208_000, lines=120_000, proof=500_000),
}
# Before Stockfish 16 a node is cheaper and sees less, which tells most in a short search.
_OLDER_STOCKFISH = re.compile(r"Stockfish (\d|1[0-5])\b")
_OLDER_RECIPES = _RECIPES | {
    Effort.QUICK: _Recipe(glance=3_000, usual=14_000, lines=12_000, proof=40_000),
    Effort.STANDARD: _Recipe(glance=3_000, usual=50_000, lines=40_000, proof=250_000),
}


class Plan:
    def __init__(self, game: Game, effort: Effort, engine: str, given: Analysis | None) -> None:
        self._game, self._effort, self._given = game, effort, given
        self._scored_by = given.scored_by if given else engine
        recipes = _OLDER_RECIPES if _OLDER_STOCKFISH.match(engine) else _RECIPES
        self._recipe, self._scores = recipes[effort], Scores(game, engine, given)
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
        glance = _BESIDE_LICHESS if self._given else recipe.glance
        yield self._deeper(dict.fromkeys(scores.open_plies, glance)), 0.1
        offers = {p for p in self._choices if offered_piece(scores.boards[p], moves[p]) is not None}
        yield self._deeper(self._earned(offers)), 0.9
        yield self._deeper(self._unproven(offers)) + self._peeks(offers), 0.95
        yield [self._without(ply, recipe.lines) for ply in scores.refuted_plies()], 0.95
        yield self._second_lines(offers) + self._probes(offers), 1

    def _earned(self, offers: set[int]) -> dict[int, int]:
        positions, recipe, earned = self._scores.positions(), self._recipe, dict[int, int]()
        if not self._given:
            for ply, share in enumerate(_shares(self._game, positions)):
                earned[ply] = round(share * recipe.usual)
        for ply, facts in self._facts(positions):
            swings = facts.points_lost >= _ERROR_POINTS or facts.allows_mate
            if swings or (ply in offers and may_be_brilliant(facts)):
                has_time = self._effort is not Effort.QUICK
                is_subtle = has_time and swings and not self._is_plain(ply, positions)
                least = recipe.lines * (_FOR_A_SUBTLE_ERROR if is_subtle else 1)
                earned |= {end: max(earned.get(end, 0), least) for end in (ply, ply + 1)}
        return earned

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
                earned[ply + 1] = self._recipe.proof
            elif ply in offers and not self._given and _may_be_sound(facts):
                earned[ply] = earned[ply + 1] = self._recipe.proof
            elif ply in offers and not facts.is_best and self._spares_the_queen(ply, positions):
                earned[ply + 1] = self._recipe.proof
        return earned

    def _spares_the_queen(self, ply: int, positions: Sequence[Evaluation]) -> bool:
        board, reply = self._scores.boards[ply + 1], positions[ply + 1]
        if reply.best_move is None or reply.score.is_mate():
            return False
        queens = board.pieces_mask(chess.QUEEN, not board.turn)
        return best_exchange(board, queens & ~chess.BB_SQUARES[reply.best_move.to_square]) >= 6

    def _peeks(self, offers: set[int]) -> list[Search]:
        return [
            self._without(ply, _PEEK)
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
                wanted.append(self._without(ply, self._recipe.lines))
        return wanted

    def _probes(self, offers: set[int]) -> list[Search]:
        """For errors and highlights: what was threatened, and whether a tempting capture works."""
        positions, wanted = self._scores.positions(), []
        for ply, facts in self._facts(positions):
            board, move = self._scores.boards[ply], self._game.moves[ply]
            best, reply = (position.best for position in positions[ply : ply + 2])
            if facts.points_lost >= _ERROR_POINTS and not facts.is_best:
                starts = questions(board, move, best, reply)
            elif ply in offers and may_be_brilliant(facts):
                starts = acceptance(board, move, reply)
            elif best and facts.is_best and positions[ply].second and reply:
                starts = declined_recapture(board, (move, *reply.moves))
            else:
                continue
            wanted += [Search(ply, _PROBE, through=start) for start in starts]
        return wanted

    def _facts(self, positions: Sequence[Evaluation]) -> Iterator[tuple[int, MoveFacts]]:
        """Each move that was a choice, by the position that it was played from."""
        for ply in self._choices:
            if ply + 1 < len(positions):
                mover = self._scores.boards[ply].turn
                before, after = (seen_by(mover, p.score) for p in positions[ply : ply + 2])
                is_best = positions[ply].best_move == self._game.moves[ply]
                earlier = seen_by(mover, positions[ply - 1].score) if ply else None
                rating = self._game.player(mover).rating
                yield ply, MoveFacts(before, after, is_best, earlier=earlier, rating=rating)

    def _deeper(self, wanted: dict[int, int]) -> list[Search]:
        had = self._scores.nodes
        return [
            Search(ply, wanted[ply])
            for ply in self._scores.open_plies
            if wanted.get(ply, 0) > _WORTH_REPEATING * had.get(ply, 0)
        ]

    def _without(self, ply: int, nodes: int) -> Search:
        return Search(ply, nodes, without=self._game.moves[ply])


def split_into_runs(searches: Sequence[Search]) -> Iterator[list[Search]]:
    """Neighbours share an engine and its hash. Runs shrink, so that engines finish together."""
    left, run = sum(search.nodes for search in searches), list[Search]()
    for search in searches:
        run.append(search)
        nodes = sum(member.nodes for member in run)
        if len(run) == _LONGEST_RUN or nodes * 4 >= left or nodes >= _MOST_RUN_NODES:
            yield run
            left, run = left - nodes, []


def _may_be_sound(sacrifice: MoveFacts) -> bool:
    """It looks close to sound, but not yet good enough."""
    hopeful = sacrifice.points_lost < 15 and win_percent(sacrifice.after) > 30
    return hopeful and not may_be_brilliant(sacrifice)


def _shares(game: Game, positions: Sequence[Evaluation]) -> list[float]:
    """Each position's share of the nodes, about 1 on average. Both ends of a move share a doubt."""
    ends = pairwise([0, *_doubts(game, positions), 0])
    return [min(_MOST, fmean(doubts) / _USUAL) ** _EVENNESS for doubts in ends]


def _doubts(game: Game, positions: Sequence[Evaluation]) -> list[float]:
    """For each move: is its loss near a label's limit, and does it weigh in the accuracy?"""
    wins = [curve(position.score.score(mate_score=3000)) for position in positions]
    sign = 1 if game.board().turn == chess.WHITE else -1
    losses = [(a - b) * sign * (-1) ** ply for ply, (a, b) in enumerate(pairwise(wins))]
    # The curve flattens at its ends, where an error in the score matters less.
    slopes = [max(0.1, 4 * win / 100 * (1 - win / 100)) for win in wins]
    found = []
    for ply, (loss, leverage) in enumerate(zip(losses, _leverages(wins, losses), strict=True)):
        error = _GLANCE_ERROR * fmean(slopes[ply : ply + 2]) * (1 + max(0, loss) / 25)
        doubt = math.exp(-min(abs(loss - limit) for limit in _LIMITS) / error)
        doubt += _ACCURACY_SHARE * leverage * error
        before, after = positions[ply : ply + 2]
        if before.best_move == game.moves[ply]:
            doubt *= _ENGINE_AGREES
        elif before.score.is_mate() != after.score.is_mate():
            doubt = max(doubt, _USUAL)
        found.append(doubt)
    return found


def _leverages(wins: Sequence[float], losses: Sequence[float]) -> list[float]:
    """How far each loss moves its player's accuracy. A harmonic mean magnifies the worst moves."""
    accuracies = [max(1, move_accuracy(loss)) for loss in losses]
    weights, found = volatility_weights(wins), [0.0] * len(losses)
    for side in range(min(2, len(losses))):
        usual, harmonic = fmean(weights[side::2]), harmonic_mean(accuracies[side::2])
        found[side::2] = [
            accuracy * (weight / usual + (harmonic / accuracy) ** 2) / 2
            for accuracy, weight in zip(accuracies[side::2], weights[side::2], strict=True)
        ]
    return found
