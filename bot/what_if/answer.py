"""The verdict on a side line: its moves get labels and reasons just as a game's do."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import chess
from chess.engine import Score

from bot.analysis import Analysis, Evaluation, Line
from bot.engine.analyser import checked
from bot.engine.process import Engine
from bot.games.game import UNKNOWN_RESULT, Game
from bot.review import explain
from bot.review.build import last_move, with_reasons
from bot.review.highlights import shown_alternative
from bot.review.review import Review, ReviewedMove
from bot.scoring.chances import a_move_on, capped, win_percent
from bot.scoring.labels import Label
from bot.tactics.continuation import Continuation
from bot.tactics.findings import Reason, Role
from bot.tactics.material import after
from bot.training.off_limits import before_the_end
from bot.what_if.scores import Surprise
from bot.what_if.side_line import SideLine

_SEQUEL_PLIES = 3
_A_PAWN = 100  # centipawns
_SLIGHT, _PLAIN, _GREAT = 2, 8, 20  # points of win percent


class VersusPlayed(StrEnum):
    MUCH_BETTER = "much better"
    BETTER = "better"
    SLIGHTLY_BETTER = "slightly better"
    SAME = "same"
    SLIGHTLY_WORSE = "slightly worse"
    WORSE = "worse"
    MUCH_WORSE = "much worse"


@dataclass(frozen=True)
class WhatIfAnswer:
    """Scores are White's, after the move."""

    line: SideLine
    moves: tuple[ReviewedMove, ...]  # that were asked about. It may be one of the game's
    told: ReviewedMove  # the one that is explained
    played: ReviewedMove | None  # the game's, in place of the first that was asked about
    best: Line | None  # there, if it is another move than the game's
    sequel: tuple[chess.Move, ...]  # how the engine would go on
    surprise: Surprise | None = None

    @property
    def score(self) -> Score:
        return self.moves[-1].after.score

    @property
    def better(self) -> Line | None:
        """Than the move that is explained."""
        return _best(self.told)

    @property
    def comparison(self) -> VersusPlayed | None:
        """Of the first move with the game's. It never goes against their labels."""
        first, played = self.moves[0], self.played
        if played is None or played.move == first.move:
            return None
        own, theirs = first.facts.after, played.facts.after
        gap = abs(win_percent(own) - win_percent(theirs))
        is_better = own > theirs
        if first.is_error != played.is_error:
            is_better = played.is_error
        elif gap < _SLIGHT and abs(capped(own) - capped(theirs)) < _A_PAWN:
            return VersusPlayed.SAME
        # In a decided game the chances barely move, even for a piece.
        is_plain = gap >= _PLAIN or abs(capped(own) - capped(theirs)) >= 3 * _A_PAWN
        size = "much " if gap >= _GREAT else "" if is_plain else "slightly "
        return VersusPlayed(size + ("better" if is_better else "worse"))

    @property
    def shown_lines(self) -> list[tuple[chess.Move, ...]]:
        """All that it gives away, from where the line leaves the game."""
        moves, lead_up = self.line.moves, self.line.moves[: self.told.ply - 1 - self.line.ply]
        reasons = ((*lead_up, *reason.visible) for reason in self.told.reasons if moves)
        return [moves, (*moves, *self.sequel), *reasons]


def on_a_played_move(review: Review, ply: int) -> WhatIfAnswer:
    move = review.moves[ply - 1]
    move = replace(move, reasons=explain.reasons_of(review.game, move))
    sequel = to_a_rest(review.game, after(move.board, move.move), move.reply)
    return WhatIfAnswer(SideLine(ply), (move,), move, move, _best(move), sequel)


def to_a_rest(
    game: Game, start: chess.Board, moves: Sequence[chess.Move]
) -> tuple[chess.Move, ...]:
    """A few moves of the engine's line, which do not stop in the middle of an exchange."""
    return before_the_end(game, start, Continuation(start, moves).to_a_rest(_SEQUEL_PLIES))


async def on_a_side_line(
    review: Review,
    line: SideLine,
    since: int,
    evaluations: Sequence[Evaluation],
    surprise: Surprise | None,
    engine: Engine,
) -> WhatIfAnswer:
    """`evaluations` start where the line leaves the game. Moves before `since` are known."""
    game = replace(review.game, result=UNKNOWN_RESULT, clocks=(), truncated=False)
    game = replace(game, moves=game.moves[: line.ply] + line.moves)
    positions = [*review.analysis.positions[: line.ply], *evaluations]

    def up_to(ply: int) -> tuple[Game, Analysis]:
        """A move is measured against the best line, whose score may not be its position's."""
        before = positions[ply - 1]
        before = replace(before, score=before.best.score) if before.best else before
        own = (*positions[: ply - 1], before, positions[ply])
        return replace(game, moves=game.moves[:ply]), Analysis(own, "", is_checked=True)

    def all_labelled() -> list[ReviewedMove]:
        plies = range(max(since, line.ply) + 1, line.plies + 1)
        return [_not_best(last_move(*up_to(ply), review.scheme)) for ply in plies]

    moves = await asyncio.to_thread(all_labelled)
    told = _worth_telling(moves)
    so_far, analysis = up_to(told.ply)
    if told.is_error or told.facts.centipawns_lost:
        analysis = await checked(so_far, analysis, engine, since=told.ply - 1)
    told = await asyncio.to_thread(_explained, review, line, so_far, analysis)
    moves = [told if move.ply == told.ply else move for move in moves]
    played = next(iter(review.moves[line.ply :]), None) if since <= line.ply else None
    sequel = to_a_rest(review.game, line.board(review.game), evaluations[-1].longest_line)
    best = _best(played) if played else None
    return WhatIfAnswer(line, tuple(moves), told, played, best, sequel, surprise)


def _worth_telling(moves: Sequence[ReviewedMove]) -> ReviewedMove:
    """An error on the way, or else the line's score would be taken for its first move's."""
    errors = [move for move in moves if move.is_error]
    return max(errors, key=lambda move: move.facts.points_lost, default=moves[-1])


def _explained(review: Review, line: SideLine, game: Game, analysis: Analysis) -> ReviewedMove:
    move = _not_best(with_reasons(game, last_move(game, analysis, review.scheme), review.scheme))
    # The best move is named anyway, so a pawn that it would have won is not the point.
    found = [each for each in move.reasons if not _passes_up_a_trifle(each)]
    is_unexplained = not (move.mark or move.reasons)
    if is_unexplained and move.facts.centipawns_lost >= _A_PAWN and not move.facts.is_best:
        # In a decided game that is no error, but the asker still wants to know what it loses.
        faults = explain.faults(game, move, explain.decision_of(move))
        found = [reason for reason in faults if reason.role is Role.ALLOWED]
    elif is_unexplained:
        played = next(iter(review.moves[line.ply :]), None) if move.ply == line.ply + 1 else None
        # What the game's move missed, unless that takes another reply than the one that is shown.
        missed = [
            replace(reason, role=Role.MADE)
            for reason in (played.reasons if played else ())
            if reason.role is Role.MISSED
            and reason.line[:2] == (move.move, *move.after.longest_line[:1])
        ]
        found = missed or [*explain.merits(move, explain.decision_of(move))]
    whole = (
        each
        for each in found
        if before_the_end(review.game, move.board, each.visible) == each.visible
    )
    return replace(move, reasons=tuple(whole))


def _passes_up_a_trifle(reason: Reason) -> bool:
    return reason.role is Role.MISSED and reason.trade is not None and reason.trade.worth < 2


def _not_best(move: ReviewedMove) -> ReviewedMove:
    """Only one move is called the best, though another may lose nothing."""
    is_a_rival = move.label is Label.BEST and not move.facts.is_best
    return replace(move, label=Label.EXCELLENT) if is_a_rival else move


def _best(played: ReviewedMove) -> Line | None:
    if not played.better or (other := shown_alternative(played)) is None:
        return None
    then = after(played.board, other.moves[0])
    return Line(a_move_on(other.score, played.colour, then), other.moves[:1])
