"""One side of a reviewed game, reduced to what /progress, /openings and the digest need."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import chess

from bot.games.game import score_of
from bot.games.opening_line import OPENING_PLIES, OpeningError, OpeningLine
from bot.games.speeds import Speed, speed_of
from bot.review.build import build_review
from bot.review.insights import time_control
from bot.review.review import Review, ReviewedMove
from bot.review.store import StoredReview
from bot.review.story import best_moment
from bot.scoring.chances import seen_by, win_percent
from bot.scoring.labels import Label, Scheme
from bot.scoring.phases import Phase
from bot.training.key_moments import KeyMoment

SCHEME = Scheme.LICHESS  # the one whose limits are the same at every rating
_MOST_MISTAKES = 10  # kept of one game
TIMED_MOVES = 20
_PRAISE = {Label.BRILLIANT: 200, Label.GREAT: 100}
_A_CHANCE = 15  # points that the opponent's last move gave away


class Clock(StrEnum):
    """How much of their time a player had left."""

    PLENTY = "plenty"
    SOME = "some"
    SHORT = "short"

    @classmethod
    def _missing_(cls, value: object) -> "Clock | None":
        """As earlier releases stored it."""
        earlier = {"over half": cls.PLENTY, "half to a tenth": cls.SOME, "under a tenth": cls.SHORT}
        return earlier.get(str(value))


@dataclass(frozen=True)
class SideFigures:
    """What is counted alike for a member and their opponent. It is stored too."""

    accuracy: float | None
    moves: int
    mistakes: int
    phases: dict[str, list[int]]  # the same, but none for a decided phase
    tactics: list[int] | None  # allowed and missed. None until reasons have been checked
    highest: float  # their chances at best
    was_short: bool | None  # of time
    time_left: float | None  # after TIMED_MOVES, as a share of what they began with


@dataclass(frozen=True)
class Figures:
    """Stored as JSON: give every new field a default."""

    is_white: bool
    opponent: str
    rating: int | None
    opponent_rating: int | None
    score: float | None
    speed: str | None
    opening: str | None  # its family
    accuracy: float
    moves: int
    mistakes: int  # and blunders
    phases: dict[str, list[float]]  # moves, mistakes and accuracy; none for a decided phase
    clocks: dict[str, list[int]]  # moves and mistakes, by the time left
    lowest: float  # their chances at worst, and at the end
    final: float
    is_typed: bool = False  # as in `Game`
    sides: list[dict[str, Any]] | None = None  # theirs and the opponent's

    @property
    def both_sides(self) -> list[SideFigures]:
        """Neither, if the review was gone before these were kept."""
        return [SideFigures(**side) for side in self.sides or ()]


@dataclass(frozen=True)
class GameSummary:
    figures: Figures
    mistakes: Sequence[tuple[float, KeyMoment]]  # with the win chance lost, costliest first
    best_move: dict[str, Any]  # its `merit` and its `moment`, if there is one to praise
    opening: OpeningLine | None = None


def worth_practising(moves: Iterable[ReviewedMove], *, inaccuracies: bool = False) -> list[int]:
    """The plies of the errors that have a better move to find."""
    errors = (move for move in moves if move.is_error and move.better)
    return [move.ply for move in errors if inaccuracies or move.label is not Label.INACCURACY]


def summarise(stored: StoredReview, colour: chess.Color) -> GameSummary | None:
    """None for a game that is too short to say anything, or was only partly read."""
    review = build_review(stored.game, stored.analysis, SCHEME)
    side, game = review.side(colour), review.game
    if side.accuracy is None or review.is_short:
        return None
    own = [move for move in review.moves if move.colour == colour]
    errors = [review.moves[ply - 1] for ply in worth_practising(own)]
    erred = {move.ply for move in errors}

    def tally(moves: Sequence[ReviewedMove]) -> list[int]:
        return [len(moves), sum(move.ply in erred for move in moves)]

    chances = [win_percent(seen_by(colour, score)) for score in review.scores]
    by_clock = {clock: [m for m in own if _clock(review, m) is clock] for clock in Clock}
    sides = [_side_figures(review, each) for each in (colour, not colour)]
    figures = Figures(
        is_white=colour,
        opponent=game.player(not colour).name,
        rating=side.player.rating,
        opponent_rating=game.player(not colour).rating,
        score=score_of(game, colour),
        speed=speed_of(game),
        opening=review.opening and review.opening.partition(":")[0].partition(",")[0],
        accuracy=side.accuracy,
        moves=len(own),
        mistakes=len(errors),
        phases={
            phase: [*tally, side.phases.get(Phase(phase), side.accuracy)]
            for phase, tally in sides[0].phases.items()
        },
        clocks={clock: tally(moves) for clock, moves in by_clock.items() if moves},
        lowest=min(chances),
        final=chances[-1],
        is_typed=game.is_typed,
        sides=list(map(asdict, sides)),
    )
    errors.sort(key=lambda move: -move.facts.points_lost)
    kept = [(m.facts.points_lost, KeyMoment.of(review, m)) for m in errors[:_MOST_MISTAKES]]
    return GameSummary(figures, kept, _best_move(review, colour), _opening(review, colour))


def _side_figures(review: Review, colour: chess.Color) -> SideFigures:
    own = [move for move in review.moves if move.colour == colour]
    erred, phases = worth_practising(own), dict[str, list[int]]()
    for move in own:
        moves, mistakes = phases.get(phase := review.division.phase(move.ply), (0, 0))
        phases[phase] = [moves + 1, mistakes + (move.ply in erred)]
    # A game that never left the opening has no phases of its own.
    counted = set(review.side(colour).phases or [Phase.OPENING]) - set(review.decided_phases)
    weaknesses = (KeyMoment.of(review, review.moves[ply - 1]).weakness for ply in erred)
    missed = [each.is_missed for each in weaknesses if each and each.is_tactic]
    clocks = [_clock(review, move) for move in own]
    initial, _ = time_control(review.game)
    left = own[TIMED_MOVES - 1].clock if any(clocks[TIMED_MOVES - 1 :]) else None
    return SideFigures(
        review.side(colour).accuracy,
        len(own),
        len(erred),
        {phase: tally for phase, tally in phases.items() if phase in counted},
        [missed.count(False), missed.count(True)] if review.analysis.is_checked else None,
        max(win_percent(seen_by(colour, score)) for score in review.scores),
        Clock.SHORT in clocks if any(clocks) else None,
        left / initial if left is not None and initial else None,
    )


def _opening(review: Review, colour: chess.Color) -> OpeningLine | None:
    errors = [
        OpeningError(move.ply - 1, str(move.label), best.uci(), round(move.facts.points_lost, 1))
        for move in review.moves[:OPENING_PLIES]
        if move.colour == colour and move.is_error and move.better
        if (best := move.before.best_move)
    ]
    return OpeningLine.of(review.game, colour, errors)


def _clock(review: Review, move: ReviewedMove) -> Clock | None:
    if move.clock is None or speed_of(review.game) is Speed.DAILY:
        return None
    initial, _ = time_control(review.game)
    if move.clock > initial / 2:
        return Clock.PLENTY
    return Clock.SOME if move.clock > initial / 10 else Clock.SHORT


def _best_move(review: Review, colour: chess.Color) -> dict[str, Any]:
    if (move := best_moment(review, colour)) is None:
        return {}
    if move.highlight and (other := move.before.alternative(move.move)):
        margin = win_percent(move.facts.after) - win_percent(seen_by(colour, other.score))
        merit = _PRAISE[move.highlight] + margin
    elif (merit := move.facts.points_offered) < _A_CHANCE:
        return {}
    return {"merit": merit, "moment": KeyMoment.of(review, move).to_json()}
