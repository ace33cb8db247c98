"""A review: what one analysis says about a game, under one label scheme."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import chess
from chess.engine import Score

from bot.analysis import Analysis, Evaluation
from bot.games.game import Game, GamePlayer
from bot.games.notation import move_number
from bot.scoring.chances import Prospects, is_decided, prospects
from bot.scoring.labels import ERRORS, Label, MoveFacts, Scheme
from bot.scoring.phases import Division, Phase
from bot.tactics.findings import Reason

SHORT_PLIES = 5
_MOSTLY = 2 / 3
_A_REAL_ERROR = 10  # points of win percent
GLYPHS = {
    Label.BRILLIANT: "!!",
    Label.GREAT: "!",
    Label.INACCURACY: "?!",
    Label.MISTAKE: "?",
    Label.MISS: "?",
    Label.BLUNDER: "??",
}


@dataclass(frozen=True)
class ReviewedMove:
    ply: int
    board: chess.Board  # before the move; shared, so copy it before changing it
    move: chess.Move
    san: str
    before: Evaluation
    after: Evaluation
    facts: MoveFacts
    labels: Mapping[Scheme, Label | None]
    label: Label | None  # under the review's scheme
    clock: float | None
    line: tuple[chess.Move, ...] = ()  # the engine's, from before the move
    reply: tuple[chess.Move, ...] = ()  # the best play after it
    highlight: Label | None = None
    motifs: tuple[str, ...] = ()
    why: str | None = None
    reasons: tuple[Reason, ...] = ()  # for an error or a highlight, the greater first
    is_checked: bool = True  # False until the engine has looked for reasons

    @property
    def colour(self) -> chess.Color:
        return self.board.turn

    @property
    def is_error(self) -> bool:
        return self.label in ERRORS

    @property
    def mark(self) -> Label | None:
        """What is worth a glyph. The centipawn scheme's "great" is only the engine's move."""
        earned = self.is_error or self.label is Label.BRILLIANT
        return self.label if earned else self.highlight

    @property
    def is_in_open_play(self) -> bool:
        """The mover was not lost before it, and is not simply winning both before and after."""
        before, after = self.facts.before, self.facts.after
        return prospects(before) is not Prospects.LOST and not is_decided(before, after)

    @property
    def bare(self) -> str:
        """Such as "18…Qd7"."""
        return f"{move_number(self.board)}{self.san}"

    @property
    def written(self) -> str:
        """Such as "18…Qd7??"."""
        return self.bare + (GLYPHS[self.mark] if self.mark else "")

    @property
    def better(self) -> str | None:
        """The engine's choice, such as "18…Kh8", where it is another move."""
        best = self.before.best_move
        if best is None or best == self.move:
            return None
        return f"{move_number(self.board)}{self.board.copy(stack=False).san(best)}"


@dataclass(frozen=True)
class Side:
    player: GamePlayer
    accuracy: float | None
    acpl: int | None
    counts: Counter[Label]
    phases: Mapping[Phase, float]


@dataclass(frozen=True)
class Review:
    game: Game
    analysis: Analysis
    scheme: Scheme
    moves: tuple[ReviewedMove, ...]
    white: Side
    black: Side
    opening: str | None
    division: Division

    def side(self, colour: chess.Color) -> Side:
        return self.white if colour == chess.WHITE else self.black

    @property
    def scores(self) -> list[Score]:
        """White's score in every position, a final mate included."""
        return [self.moves[0].before.score, *(move.after.score for move in self.moves)]

    @property
    def decided_phases(self) -> list[Phase]:
        """Those that were played out with one side winning, where accuracy comes cheap."""
        found = []
        for phase in self.white.phases:
            moves = [move for move in self.moves if self.division.phase(move.ply) is phase]
            decided = sum(is_decided(move.facts.before, move.facts.after) for move in moves)
            found += [phase] * (decided >= _MOSTLY * len(moves))
        return found

    @property
    def is_short(self) -> bool:
        return len(self.moves) < SHORT_PLIES

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The costliest error; in a decided game, the loser's, if they made a real one.

        One that was handed straight back turned nothing, so a lasting one goes before it.
        """
        errors = [move for move in self.moves if move.is_error]
        loser = {"1-0": chess.BLACK, "0-1": chess.WHITE}.get(self.game.result)
        real = [move for move in errors if move.facts.points_lost >= _A_REAL_ERROR]
        own = [move for move in real if move.colour == loser] or real
        lasting = [move for move in own if not self._is_handed_back(move)]
        return max(lasting or own or errors, key=lambda move: move.facts.points_lost, default=None)

    def _is_handed_back(self, error: ReviewedMove) -> bool:
        reply = self.moves[error.ply : error.ply + 1]
        return any(each.facts.points_lost >= _MOSTLY * error.facts.points_lost for each in reply)
