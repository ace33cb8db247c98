"""The three label schemes. docs/scoring.md gives their rules."""

from dataclasses import dataclass
from enum import StrEnum

from chess.engine import Cp, Mate, Score

from bot.scoring.chances import capped, curve, gets_mated, mates, win_percent


class Scheme(StrEnum):
    LICHESS = "lichess"
    CHESSCOM = "chesscom"
    CENTIPAWN = "centipawn"


class Label(StrEnum):
    BRILLIANT = "brilliant"
    GREAT = "great"
    BEST = "best"
    EXCELLENT = "excellent"
    GOOD = "good"
    BOOK = "book"
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    MISS = "miss"
    BLUNDER = "blunder"


ERRORS = (Label.INACCURACY, Label.MISTAKE, Label.MISS, Label.BLUNDER)
LICHESS_LIMITS = ((15, Label.BLUNDER), (10, Label.MISTAKE), (5, Label.INACCURACY))
_CHESSCOM_LIMITS = (
    (20, Label.BLUNDER),
    (10, Label.MISTAKE),
    (5, Label.INACCURACY),
    (2, Label.GOOD),
)
_CENTIPAWN_LIMITS = ((300, Label.BLUNDER), (100, Label.MISTAKE), (31, Label.INACCURACY))
_ASSUMED_RATING = 1500
_SLOPE_SPREAD = 0.15
_A_PIECE = 3  # pawns
_THE_GAME = 27  # points
_RESIGNABLE = Cp(-1000)


@dataclass(frozen=True)
class MoveFacts:
    """What the labels depend on. Scores are the mover's."""

    before: Score
    after: Score
    is_best: bool = False  # the engine's first choice, the only legal move, or mate
    is_book: bool = False
    number: int = 1
    earlier: Score | None = None  # before the opponent's last move
    rating: int | None = None
    # In pawns: what the reply wins, and what the best move would have won. None without lines.
    material_lost: int | None = None
    material_missed: int | None = None

    @property
    def points_lost(self) -> float:
        return max(0, win_percent(self.before) - win_percent(self.after))

    @property
    def points_offered(self) -> float:
        """What the opponent's last move lost."""
        return 0 if self.earlier is None else win_percent(self.before) - win_percent(self.earlier)

    @property
    def expected_points_lost(self) -> float:
        """On a curve for the mover's rating: a lead counts for less between beginners."""
        rating = max(1000, min(2000, self.rating or _ASSUMED_RATING))
        slope = 1 + _SLOPE_SPREAD * (rating - _ASSUMED_RATING) / 500
        return max(0, curve(slope * capped(self.before)) - curve(slope * capped(self.after)))

    @property
    def centipawns_lost(self) -> int:
        return max(0, capped(self.before) - capped(self.after))

    @property
    def allows_mate(self) -> bool:
        return gets_mated(self.after) and not gets_mated(self.before)

    @property
    def misses_mate(self) -> bool:
        return mates(self.before) and not mates(self.after)

    @property
    def inexperience(self) -> float:
        """From 0 at a rating of 2000 or more to 1 at 1000 or less."""
        return max(0, min(1, (2000 - (self.rating or _ASSUMED_RATING)) / 1000))


def label(scheme: Scheme, move: MoveFacts) -> Label | None:
    """The move's label. Chess.com-style Brilliant and Great need the board, and come on top."""
    match scheme:
        case Scheme.LICHESS:
            return None if move.is_best else lichess_judgement(move.before, move.after)
        case Scheme.CHESSCOM:
            return _chesscom(move)
        case Scheme.CENTIPAWN:
            return _centipawn(move)


def lichess_judgement(before: Score, after: Score) -> Label | None:
    had, has = before.score(), after.score()
    if had is not None and has is not None:
        return _graded(curve(had) - curve(has), LICHESS_LIMITS)
    if had is not None and gets_mated(after):
        return _mate_swing(-had)
    if mates(before) and not mates(after):
        return Label.BLUNDER if has is None else _mate_swing(has)
    return None


def _mate_swing(margin: int) -> Label:
    """A mate allowed or missed matters less in a game that is decided anyway."""
    return Label.INACCURACY if margin >= 1000 else Label.MISTAKE if margin > 700 else Label.BLUNDER


def _graded(loss: float, limits: tuple[tuple[int, Label], ...]) -> Label | None:
    return next((name for limit, name in limits if loss >= limit), None)


def _chesscom(move: MoveFacts) -> Label:
    # The cap hides a mate allowed or missed beyond ±10, but such a move did lose something.
    lost_nothing = move.points_lost == 0 and not (move.allows_mate or move.misses_mate)
    if move.is_best or (lost_nothing and not _passes_up_a_short_mate(move)):
        return Label.BOOK if move.is_book else Label.BEST
    graded = _graded(move.expected_points_lost, _CHESSCOM_LIMITS) or Label.EXCELLENT
    if move.allows_mate and move.before > _RESIGNABLE and graded is not Label.BLUNDER:
        return Label.MISTAKE
    if graded not in (Label.MISTAKE, Label.BLUNDER):
        return Label.BOOK if move.is_book else graded
    if _is_a_miss(move):
        return Label.MISS
    return graded if _costs_dearly(move) else Label.MISTAKE


def _passes_up_a_short_mate(move: MoveFacts) -> bool:
    return move.before >= Mate(2) and move.after <= move.before


def _is_a_miss(move: MoveFacts) -> bool:
    """The fault is the chance that it passes up, rather than anything that it gives away."""
    if move.allows_mate or (move.material_lost or 0) >= _A_PIECE:
        return False
    # A move that ends up well below where the game stood is an error in its own right.
    gives_back = move.points_offered >= 10 and move.points_lost < move.points_offered + 10
    return gives_back or (move.material_missed or 0) >= 2


def _costs_dearly(move: MoveFacts) -> bool:
    """A blunder loses material or the game."""
    loses_material = move.material_lost is None or move.material_lost >= _A_PIECE
    return loses_material or move.allows_mate or move.expected_points_lost >= _THE_GAME


def _centipawn(move: MoveFacts) -> Label:
    if mates(move.after) and move.before <= Cp(500):
        return Label.BRILLIANT
    if move.allows_mate and not move.is_best:
        return Label.BLUNDER
    level = max(abs(capped(move.before)), abs(capped(move.after))) <= 100
    if move.number <= 7 and level and move.centipawns_lost <= 30:
        return Label.BOOK
    if move.is_best:
        return Label.GREAT
    return _graded(move.centipawns_lost, _CENTIPAWN_LIMITS) or Label.GOOD
