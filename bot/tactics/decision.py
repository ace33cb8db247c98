"""A player's decision: the move played, another, and what the engine said about each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import chess
from chess.engine import Score

from bot.analysis import Evaluation, Line
from bot.scoring.chances import curve, mates, seen_by, win_percent
from bot.scoring.labels import MoveFacts
from bot.tactics.continuation import Continuation

_MATE, _A_PIECE = 3000, 250  # centipawns
_AT_STAKE = 10  # plies
_TOLERANCE, _AS_GOOD = 0.45, 7  # a share of the loss, and points of win percent


class Tried(NamedTuple):
    """One search's line."""

    score: Score
    line: Continuation


@dataclass(frozen=True)
class Decision:
    """Scores are the mover's. Every line starts before the move, and the deepest come first."""

    board: chess.Board  # knowing the moves before
    move: chess.Move
    before: Score
    after: Score
    other: chess.Move | None  # the engine's choice among the moves that were not played
    lines: Sequence[Line]
    asides: Sequence[Tried] = ()  # through a defence that the engine passes up
    is_final: bool = True  # False while more can be searched

    @classmethod
    def of(
        cls, board: chess.Board, move: chess.Move, before: Evaluation, after: Evaluation
    ) -> Self:
        """Where a position has no checks, its main line stands alone."""
        mover, other = board.turn, before.alternative(move)
        is_best = before.best_move == move
        lines = [line for line in before.checks if is_best or line.moves[0] != move]
        if other and not any(line.moves[0] == other.moves[0] for line in lines):
            lines.append(other)
        replies = [line for line in after.checks or filter(None, [after.best]) if line.moves[0]]
        lines += [Line(line.score, (move, *line.moves)) for line in replies]
        lines += [] if replies else [Line(after.score, (move,))]
        own = [Line(seen_by(mover, line.score), line.moves) for line in lines]
        scores = seen_by(mover, before.score), seen_by(mover, after.score)
        asides = [
            Tried(seen_by(mover, e.score), Continuation(board, e.moves)) for e in before.asides
        ]
        return cls(board, move, *scores, other.moves[0] if other else None, own, asides)

    def tried(self, *start: chess.Move) -> list[Tried]:
        return [each for each in self._tried if each.line.moves[: len(start)] == start]

    @property
    def better_lines(self) -> list[Tried]:
        return self.tried(self.other) if self.other else []

    @cached_property
    def answers(self) -> list[list[Tried]]:
        """The searches of the move played, by their reply. The engine's reply comes first."""
        replies = (line.moves[1] for _, line in self.tried(self.move) if line.moves[1:])
        return [self.tried(self.move, reply) for reply in dict.fromkeys(replies)]

    @property
    def main_lines(self) -> list[Tried]:
        return self.answers[0] if self.answers else self.tried(self.move)

    def against_sound_replies(self) -> Self:
        """Without the lines in which the move is answered badly, as when a sacrifice is taken."""
        most = win_percent(self.after) + _AS_GOOD

        def is_sound(line: Line) -> bool:
            return win_percent(line.score) <= most and mates(line.score) <= mates(self.after)

        return replace(
            self, lines=[e for e in self.lines if e.moves[0] != self.move or is_sound(e)]
        )

    @cached_property
    def _tried(self) -> list[Tried]:
        return [Tried(line.score, Continuation(self.board, line.moves)) for line in self.lines]

    @property
    def drop(self) -> int:
        """In centipawns."""
        return centipawns(self.before) - centipawns(self.after)

    @property
    def stands_out(self) -> bool:
        """For a good move: no later search of any other closes half of the gap."""
        own, next_best = win_percent(self.after), win_percent(self.better_lines[0].score)
        others = (e for e in self._tried if e.line.moves[0] and e.line.moves[0] != self.move)
        return all(2 * win_percent(each.score) <= own + next_best for each in others)

    def is_as_bad(self, score: Score) -> bool:
        """Another search bears out most of the loss."""
        return self._share_kept(score) <= _TOLERANCE

    def is_as_good(self, score: Score) -> bool:
        return self._share_kept(score) >= 1 - _TOLERANCE

    def _share_kept(self, score: Score) -> float:
        """From 0 at the score after the move to 1 at the score before it."""
        before, after, own = (curve(centipawns(s)) for s in (self.before, self.after, score))
        return (own - after) / (before - after) if before > after else 0.5


def centipawns(score: Score) -> int:
    return max(-_MATE, min(_MATE, score.score(mate_score=100_000)))


def is_a_collapse(move: MoveFacts) -> bool:
    """It loses a piece's worth or allows mate, however little that does to the chances."""
    drop = centipawns(move.before) - centipawns(move.after)
    return not move.is_best and (drop >= _A_PIECE or move.allows_mate)


def material_at_stake(
    board: chess.Board, move: chess.Move, best: Sequence[chess.Move], reply: Sequence[chess.Move]
) -> tuple[int | None, int | None]:
    """For a label, in pawns: what the move loses, and what it passes up. None without a line."""
    mover, played, better = (
        board.turn,
        Continuation(board, (move, *reply)),
        Continuation(board, best),
    )
    lost, missed = (
        own.most_kept(side, _AT_STAKE) - other.most_kept(side, _AT_STAKE)
        for side, own, other in ((not mover, played, better), (mover, better, played))
    )
    return lost if reply else None, missed if best else None
