"""What is known of each position of a game, from the rules, the catalogue and searches."""

import math
from dataclasses import replace

from chess.engine import Cp, Mate, Score

from bot.analysis import Analysis, Evaluation, Line
from bot.engine import opening_scores
from bot.engine.budgets import Searcher
from bot.engine.process import LINE_PLIES, Search
from bot.games.game import Game, score_by_rules
from bot.scoring.chances import START_SCORE, seen_by, win_percent
from bot.scoring.labels import lichess_judgement

_A_SURPRISE = 20  # points of win percent; a decided game needs no correction
_LONG_SEARCH = 1_000_000  # nodes
_GROWTH = 0.03  # for each factor of e in nodes; fitted on the benchmark's tuning half
_UNCLEAR, _CLEAR = 100, 200  # centipawns


class Scores:
    def __init__(self, game: Game, searcher: Searcher, given: Analysis | None) -> None:
        self._game, self._searcher, self._given = game, searcher, given
        self.boards = list(game.positions())
        self._by_rules = [score_by_rules(board) for board in self.boards[:-1]] + [game.final_score]
        self.is_forced = [board.legal_moves.count() == 1 for board in self.boards[:-1]] + [False]
        self._best: dict[int, Line] = {}
        self._others: dict[int, Line] = {}  # the best line without the move that was played
        self.nodes: dict[int, int] = {}
        self.open_plies = [
            ply
            for ply, score in enumerate(self._by_rules)
            if score is None and not self.is_forced[ply]
        ]
        if searcher.is_stockfish and game.from_standard_start:
            for ply in self.open_plies:
                if line := opening_scores.opening_line(self.boards[ply]):
                    self._best[ply], self.nodes[ply] = line, opening_scores.NODES
        self.unknown_plies = [ply for ply in self.open_plies if ply not in self._best]

    def corrected(self, line: Line, nodes: int) -> Line:
        return corrected(line, nodes, self._searcher)

    def was_played(self, ply: int, line: Line) -> bool:
        return line.moves[:1] == self._game.moves[ply : ply + 1]

    def record(self, search: Search, line: Line) -> None:
        line = self.corrected(line, search.nodes)
        if search.without:
            self._others[search.ply] = line
        else:
            self._best[search.ply] = line
            self.nodes[search.ply] = search.nodes

    def positions(self) -> list[Evaluation]:
        found, final = self.own_positions(), self._game.final_score
        if self._given:
            found = [self._filled_in(ply, found[ply]) for ply in range(len(self._given.positions))]
        elif final is not None and final.is_mate():
            found.pop()
        return found

    def lichess_faults(self, ply: int) -> bool:
        """Lichess marks the move from this position, but the export names no better one."""
        given = self._given.positions if self._given else ()
        if ply + 1 >= len(given) or given[ply].best:
            return False
        before, after = (seen_by(self.boards[ply].turn, p.score) for p in given[ply : ply + 2])
        return lichess_judgement(before, after) is not None

    def refuted_plies(self) -> list[int]:
        """Where the engine's own move was played, and runs into a mate."""
        positions = self.own_positions()
        return [
            ply
            for ply, move in enumerate(self._game.moves)
            if ply in self._best
            and positions[ply].best_move == move
            and self._surprise(ply, self._as_played(ply, positions[ply + 1]), self._best[ply])
            <= -_A_SURPRISE
        ]

    def _filled_in(self, ply: int, own: Evaluation) -> Evaluation:
        """Lichess's score, verdict and line stand. Ours only fill the gaps."""
        assert self._given
        given = self._given.positions[ply]
        if self.lichess_faults(ply) and own.best_move == self._game.moves[ply]:
            return replace(given, best=own.second)
        if given.best and not (given.best_move == own.best_move and len(given.best.moves) == 1):
            return given
        return replace(own, score=given.score)

    def own_positions(self) -> list[Evaluation]:
        """Without Lichess's scores, and with a checkmated last position."""
        moves, positions = self._game.moves, list[Evaluation]()
        for ply in reversed(range(len(self.boards))):
            if (score := self._by_rules[ply]) is not None:
                positions.append(Evaluation(score))
            elif self.is_forced[ply]:
                line = self._as_played(ply, positions[-1])
                positions.append(Evaluation(line.score, line))
            else:
                positions.append(self._searched(ply, positions[-1] if ply < len(moves) else None))
        positions.reverse()
        for ply, move in enumerate(moves):
            before, after = positions[ply : ply + 2]
            if before.best_move == move and not after.score.is_mate():
                carried = self._still_mate(ply, before) or self._carried(ply, before, after)
                positions[ply + 1] = carried
        if self._game.from_standard_start:
            positions[0] = replace(positions[0], score=START_SCORE)
        return positions

    def _searched(self, ply: int, after: Evaluation | None) -> Evaluation:
        """The search's verdict, unless the game went on to a mate that the search did not see."""
        line, other = self._best[ply], self._others.get(ply)
        if after is None:
            return Evaluation(line.score, line)
        played = self._as_played(ply, after)
        surprise = self._surprise(ply, played, line)
        if not self.was_played(ply, line):
            if surprise >= _A_SURPRISE:
                return Evaluation(played.score, played, other or line)
            return Evaluation(line.score, line)
        if other and max(surprise, self._surprise(ply, played, other)) <= -_A_SURPRISE:
            return Evaluation(other.score, other)
        if not (line.score.is_mate() or played.score.is_mate()):
            line = replace(line, score=self._pooled(ply, line.score, played.score))
        return Evaluation(line.score, line, other)

    def _surprise(self, ply: int, played: Line, expected: Line) -> float:
        """How much better the move played turns out. Only a mate is proof against a search."""
        if self._given or not played.score.is_mate():
            return 0
        mover = self.boards[ply].turn
        found, thought = (win_percent(seen_by(mover, each.score)) for each in (played, expected))
        return found - thought

    def _as_played(self, ply: int, after: Evaluation) -> Line:
        """The game's move, which is worth what the next position is."""
        mover = self.boards[ply].turn
        score = seen_by(mover, after.score)
        if (mate := score.mate()) is not None and score > Mate(-1):
            score = Mate(mate + 1) if mate >= 0 else score
        moves = (self._game.moves[ply], *(after.best.moves if after.best else ()))
        return Line(seen_by(mover, score), moves[:LINE_PLIES])

    def _carried(self, ply: int, before: Evaluation, after: Evaluation) -> Evaluation:
        """After the engine's own move, both searches have scored the same line."""
        if not after.best:
            return after
        score = self._pooled(ply, before.score, after.score)
        return replace(after, score=score, best=replace(after.best, score=score))

    def _pooled(self, ply: int, before: Score, after: Score) -> Score:
        """Each opinion is weighed by its nodes. With a mate, the later one stands."""
        one, other = before.score(), after.score()
        if one is None or other is None:
            return after
        first, second = self.nodes.get(ply, 1), self.nodes.get(ply + 1, 1)
        return Cp(round((one * first + other * second) / (first + second)))

    def _still_mate(self, ply: int, before: Evaluation) -> Evaluation | None:
        """A mate that the game followed is still there, even if the next search missed it."""
        mover = self.boards[ply].turn
        mate = seen_by(mover, before.score).mate()
        if not mate or not before.best or len(before.best.moves) < 2:
            return None
        if self._by_rules[ply + 1] is not None:
            return None
        score = seen_by(mover, Mate(mate - 1 if mate > 0 else mate))
        return Evaluation(score, Line(score, before.best.moves[1:]))


def corrected(line: Line, nodes: int, searcher: Searcher) -> Line:
    """On the scale of a long search. Other engines than Stockfish are not measured."""
    if not searcher.is_stockfish:
        return line
    return replace(line, score=_grown(line.score, nodes * searcher.nodes_percent / 100))


def _grown(score: Score, nodes: float) -> Score:
    """A clear advantage grows as Stockfish searches on, so a short search understates it."""
    if (centipawns := score.score()) is None:
        return score
    clearness = min(1, max(0, (abs(centipawns) - _UNCLEAR) / (_CLEAR - _UNCLEAR)))
    growth = _GROWTH * max(0, math.log(_LONG_SEARCH / nodes))
    return Cp(round(centipawns * (1 + growth * clearness)))
