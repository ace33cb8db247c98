"""A player's decision: the move played, the best one, and all that the engine said about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import chess
from chess.engine import Cp, Score

from bot.analysis import Line
from bot.tactics.continuation import Continuation
from bot.tactics.findings import VALUES
from bot.tactics.material import after, takings, victim

_MATE, _A_PIECE = 3000, 250  # centipawns


@dataclass(frozen=True)
class Decision:
    """Scores are the mover's, in the probes too."""

    board: chess.Board  # before the move, knowing the one before
    move: chess.Move
    before: Score
    after: Score
    best_moves: Sequence[chess.Move]
    reply_moves: Sequence[chess.Move]
    probes: Sequence[Line] = ()  # from `board`: after a pass, or through a tempting capture

    @cached_property
    def best(self) -> Continuation:
        return Continuation(self.board, self.best_moves)

    @cached_property
    def played(self) -> Continuation:
        return Continuation(self.board, (self.move, *self.reply_moves))

    @cached_property
    def reply(self) -> Continuation:
        return Continuation(after(self.board, self.move), self.reply_moves)

    @property
    def drop(self) -> int:
        """In centipawns."""
        return centipawns(self.before) - centipawns(self.after)

    @property
    def took(self) -> int:
        return takings(self.board, self.move)

    @property
    def captured(self) -> int:
        """The same, without what a promotion adds."""
        taken = victim(self.board, self.move)
        return VALUES[taken] if taken else 0

    @property
    def material_lost(self) -> int:
        """In pawns, beyond what the best line loses too."""
        return self.reply.gain - self.took - max(0, -self.best.gain)

    @property
    def material_missed(self) -> int:
        return self.best.gain - max(0, self.took - self.reply.gain)

    @property
    def is_a_collapse(self) -> bool:
        """It loses a piece's worth, or mate follows."""
        return self.drop >= _A_PIECE or (self.after.is_mate() and self.after < Cp(0))

    def probe(self, *start: chess.Move) -> Line | None:
        return next((line for line in self.probes if line.moves[: len(start)] == start), None)


def centipawns(score: Score) -> int:
    return max(-_MATE, min(_MATE, score.score(mate_score=100_000)))
