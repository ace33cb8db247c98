"""The scores along a side line. Where the review has one, it stands."""

from dataclasses import replace
from enum import Enum, auto

import chess
from cachetools import LRUCache
from chess.engine import Cp, Score

from bot.analysis import Evaluation, Line
from bot.engine.budgets import Searcher
from bot.engine.process import Engine, Search
from bot.engine.scores import corrected
from bot.games.game import score_by_rules
from bot.review.highlights import shown_alternative
from bot.review.review import Review
from bot.scoring.chances import a_move_on, mates, seen_by, win_percent
from bot.what_if.side_line import SideLine, has_ended

# More than a review gives most positions. A line's later moves share theirs.
_NODES, _FOR_THE_REST, _FOR_A_RIVAL = 180_000, 220_000, 160_000
_A_SURPRISE = 15  # points of win percent
_POSITIONS_IN_MEMORY = 4000


class Surprise(Enum):
    """The search disagrees with the review, whose score is given all the same."""

    HIGHER = auto()
    LOWER = auto()


class LineScores:
    """What was searched is remembered, so that a position keeps its score while it is discussed."""

    def __init__(self) -> None:
        self._searched = LRUCache[tuple[str, SideLine], Evaluation](_POSITIONS_IN_MEMORY)

    async def along(
        self, review: Review, line: SideLine, engine: Engine, searcher: Searcher
    ) -> tuple[list[Evaluation], Surprise | None]:
        """From the position where it leaves the game."""
        positions = [line.at(plies) for plies in range(line.ply, line.plies + 1)]
        found = {each: self._known(review, each) for each in positions}
        rest = [each for each in positions[2:] if not found[each]]
        # The first move's score does not depend on what is asked after it.
        for some in (positions[:1], positions[1:2], rest[::-1]):
            unit, nodes = object(), min(_NODES, _FOR_THE_REST // max(1, len(some)))
            for each in some:
                found[each] = found[each] or await self._search(
                    review, each, engine, searcher, nodes, unit
                )
        evaluations = [each for each in found.values() if each]
        if not line.moves or has_ended(positions[1].board(review.game)):
            return evaluations, None
        mover = positions[0].board(review.game).turn
        score, surprise = _in_agreement(review, positions[1], evaluations[0], evaluations[1], mover)
        evaluations[1] = replace(evaluations[1], score=score)
        # The review's best move also goes on as it does there, unless that looks wrong.
        shown = review.moves[line.ply].line if line.ply < len(review.moves) else ()
        if shown[:1] == line.moves[:1] and shown[1:] and not surprise:
            evaluations[1] = Evaluation(score, Line(score, shown[1:]))
        return evaluations, surprise

    async def leading(
        self, review: Review, line: SideLine, count: int, engine: Engine, searcher: Searcher
    ) -> list[Line]:
        """The best moves from there, each with the score that it has once it is played."""
        game, board = review.game, line.board(review.game)
        best = (await self.along(review, line, engine, searcher))[0][-1].best
        found, unit = [best] if best else [], object()
        while 0 < len(found) < min(count, board.legal_moves.count()):
            search = Search(0, _FOR_A_RIVAL, besides=tuple(each.moves[0] for each in found))
            found.append(
                corrected(await engine.search(board, search, unit), search.nodes, searcher)
            )
        scored = []
        for each in found:
            child = line.then(game, each.moves[0])
            if (
                each.moves[1:]
                and not self._known(review, child)
                and (line.moves or each is not best)
            ):
                own = min(seen_by(board.turn, rival.score) for rival in (each, found[0]))
                score = a_move_on(seen_by(board.turn, own), board.turn, child.board(game))
                onward = Line(score, each.moves[1:])
                self._searched[game.fingerprint, child] = Evaluation(score, onward)
            end = (await self.along(review, child, engine, searcher))[0][-1]
            scored.append(Line(end.score, (each.moves[0], *end.longest_line)))
        others = sorted(scored[1:], key=lambda each: seen_by(board.turn, each.score), reverse=True)
        return [*scored[:1], *others]

    def _known(self, review: Review, position: SideLine) -> Evaluation | None:
        board = position.board(review.game)
        if position.moves and has_ended(board):
            score = score_by_rules(board)
            return Evaluation(Cp(0) if score is None else score)
        if _is_in_the_game(review, position, board) and (
            own := _by_the_review(review, position.plies)
        ):
            return own
        return self._searched.get((review.game.fingerprint, position))

    async def _search(
        self,
        review: Review,
        position: SideLine,
        engine: Engine,
        searcher: Searcher,
        nodes: int,
        unit: object,
    ) -> Evaluation:
        board, played = position.board(review.game), None
        if is_in_the_game := _is_in_the_game(review, position, board):
            played = next(iter(review.game.moves[position.plies :]), None)
        search = Search(0, nodes, without=played if board.legal_moves.count() > 1 else None)
        line = corrected(await engine.search(board, search, unit), nodes, searcher)
        if is_in_the_game:  # only its best move was lacking
            return Evaluation(score := review.scores[position.plies], Line(score, line.moves))
        self._searched[review.game.fingerprint, position] = found = Evaluation(line.score, line)
        return found


def _is_in_the_game(review: Review, position: SideLine, board: chess.Board) -> bool:
    """Perhaps by another order of moves."""
    game = review.game
    return position.plies <= len(game.moves) and board.epd() == game.board(position.plies).epd()


def _by_the_review(review: Review, ply: int) -> Evaluation | None:
    """With the move that the review shows as best: the game's, unless that lost something."""
    if ply == len(review.moves):
        last = review.moves[-1].after
        is_known = last.best or review.game.board(ply).is_game_over()
        return Evaluation(last.score, last.best) if is_known else None
    played, other = review.moves[ply], shown_alternative(review.moves[ply])
    if played.better and other:
        return Evaluation(played.before.score, other)
    if played.is_error:
        return None
    are_mates = played.before.score.is_mate() and played.after.score.is_mate()
    score = played.before.score if are_mates else played.after.score
    own = Line(score, (played.move, *played.after.longest_line))
    return Evaluation(played.before.score, own, other)


def _in_agreement(
    review: Review, first: SideLine, before: Evaluation, after: Evaluation, mover: chess.Color
) -> tuple[Score, Surprise | None]:
    """A move that the review shows has its score there, and no other has a better one."""
    shown = [each for each in (before.best, before.second) if each]
    own = next((each for each in shown if each.moves[0] == first.moves[0]), None)
    limit = seen_by(mover, a_move_on((own or shown[-1]).score, mover, first.board(review.game)))
    found = seen_by(mover, after.score)
    score = limit if own else min(found, limit)
    gap = win_percent(found) - win_percent(score)
    is_higher = gap >= _A_SURPRISE or mates(found) > mates(score)
    surprise = Surprise.HIGHER if is_higher else Surprise.LOWER if gap <= -_A_SURPRISE else None
    return seen_by(mover, score), surprise
