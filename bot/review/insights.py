"""Patterns across a review's moves."""

import re

import chess

from bot.commentary.english.phrases import side_name
from bot.games.game import Game
from bot.games.notation import choices_text
from bot.games.openings import book_moves
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.scoring.rounding import decimals
from bot.text import counted

_CLUSTER_ERRORS, _CLUSTER_PLIES = 3, 10
_TIME_TROUBLE_SHARE, _TIME_TROUBLE_SECONDS = 0.1, 300
_MOST_BOOK_MOVES = 3
_SLOW_ENOUGH, _HASTE_SECONDS = 180, 10  # in bullet, every move is hasty


def key_moments(review: Review) -> list[ReviewedMove]:
    """Those with a reason come first. Inaccuracies count only in a game with little else."""
    marked = [move for move in review.moves if move.mark]
    weighty = [move for move in marked if move.mark is not Label.INACCURACY]
    return sorted(weighty if len(weighty) >= 3 else marked, key=lambda move: not move.reasons)


def highlights(review: Review) -> list[ReviewedMove]:
    """Brilliant moves first. Then quiet ones, which are harder to find than captures."""
    praised = (move for move in review.moves if move.highlight)
    return sorted(praised, key=lambda m: (m.highlight is Label.GREAT, m.board.is_capture(m.move)))


def disagreements(review: Review) -> list[ReviewedMove]:
    """Moves that the schemes do not all call the same error, or all let pass."""
    return [
        move
        for move in review.moves
        if len({label if label in ERRORS else None for label in move.labels.values()}) > 1
    ]


def why_schemes_differ(move: ReviewedMove) -> str:
    facts, labels = move.facts, move.labels
    if facts.allows_mate or facts.misses_mate:
        what = "allows" if facts.allows_mate else "lets go of"
        return f"It {what} a forced mate, which each scheme weighs by a rule of its own."
    reasons = [
        f"It loses {decimals(facts.points_lost, 1)} points of win chance and "
        f"{facts.centipawns_lost} centipawns."
    ]
    lichess, chesscom = labels[Scheme.LICHESS], labels[Scheme.CHESSCOM]
    if chesscom is Label.MISS:
        reasons.append("Only Chess.com-style has Miss, for passing up a chance.")
    elif chesscom is Label.BOOK:
        reasons.append("Chess.com-style lets a known opening move pass.")
    elif lichess is Label.BLUNDER and chesscom is Label.MISTAKE:
        reasons.append(
            "A blunder starts at 15 points for Lichess. For Chess.com it starts at 20, "
            "and loses a piece or the game."
        )
    elif lichess is not chesscom and {lichess, chesscom} & set(ERRORS) and facts.rating:
        expected = decimals(facts.expected_points_lost, 1)
        reasons.append(f"Chess.com-style goes by rating too: at {facts.rating}, it is {expected}.")
    elif facts.centipawns_lost > 30 * facts.points_lost:
        reasons.append("In a decided position, centipawns barely move the chances.")
    else:
        reasons.append("The limits are 5, 10 and 15 points, or 31, 100 and 300 centipawns.")
    return " ".join(reasons)


def error_cluster(review: Review, colour: chess.Color) -> str | None:
    errors = [move for move in review.moves if move.colour == colour and move.is_error]
    runs = ([e for e in errors if 0 <= e.ply - first.ply <= _CLUSTER_PLIES] for first in errors)
    run = max(runs, key=len, default=[])
    if len(run) < _CLUSTER_ERRORS:
        return None
    span = f"{run[0].board.fullmove_number}–{run[-1].board.fullmove_number}"
    rushed = ", in time trouble" * all(time_trouble(review, move) for move in run)
    return f"{len(run)} of {len(errors)} errors came in moves {span}{rushed}."


def time_trouble(review: Review, move: ReviewedMove) -> bool:
    """It is an error that was made with little left on the clock."""
    if move.clock is None or not move.is_error:
        return False
    initial, _ = time_control(review.game)
    return move.clock <= min(initial * _TIME_TROUBLE_SHARE, _TIME_TROUBLE_SECONDS)


def clock_remark(review: Review, move: ReviewedMove) -> str | None:
    """Where the clock explains an error: little time, or plenty and none of it used."""
    if move.clock is None:
        return None
    if time_trouble(review, move):
        return f"Time trouble: {_on_the_clock(move.clock)} left."
    initial, increment = time_control(review.game)
    had = review.moves[move.ply - 3].clock if move.ply > 2 else None
    is_serious = move.is_error and move.label is not Label.INACCURACY
    if not is_serious or had is None or increment is None:
        return None
    spent = had + increment - move.clock
    if initial < _SLOW_ENOUGH or not -1 < spent <= min(initial / 200, _HASTE_SECONDS):
        return None
    taken = counted(round(spent), "second") if spent >= 1 else "under a second"
    return f"Played in {taken}, with {_on_the_clock(move.clock)} on the clock."


def time_control(game: Game) -> tuple[float, int | None]:
    """The seconds at the start, and those added a move if the tag says."""
    tag = game.tags.get("TimeControl", "")
    if simple := re.fullmatch(r"([0-9]{1,5})(?:\+([0-9]{1,3}))?", tag):
        return int(simple[1]), int(simple[2] or 0)
    control = re.match(r"(?:\d+/)?([0-9]{1,5})\b", tag)
    return int(control[1]) if control else max(filter(None, game.clocks), default=0), None


def _on_the_clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def left_book(review: Review, colour: chess.Color) -> ReviewedMove | None:
    """That side's first move after its last known one."""
    if not review.game.from_standard_start:
        return None
    own = [move for move in review.moves if move.colour == colour]
    last = max((move.ply for move in own if move.facts.is_book), default=0)
    return next((move for move in own if move.ply > last), None)


def book_remark(review: Review, move: ReviewedMove, viewer: chess.Color | None) -> str | None:
    if left_book(review, move.colour) is not move:
        return None
    left = f"This is where {side_name(move.colour, viewer)} left the opening book"
    known = _book_moves(review, move)
    return f"{left}, which has {known}." if known else f"{left}, which has no move here."


def book_summary(review: Review, viewer: chess.Color | None = None) -> str | None:
    moves = sorted(filter(None, (left_book(review, c) for c in chess.COLORS)), key=lambda m: m.ply)
    if not moves:
        return None

    def exit_of(move: ReviewedMove) -> str:
        known = _book_moves(review, move)
        return f"{move.bare} (it has {known})" if known else move.bare

    who = side_name(moves[0].colour, viewer)
    then = "".join(f", and {side_name(m.colour, viewer)} with {exit_of(m)}" for m in moves[1:])
    return f"{who[0].upper()}{who[1:]} left the opening book with {exit_of(moves[0])}{then}."


def _book_moves(review: Review, move: ReviewedMove) -> str:
    """Those that could have been played in its place. A mate is not counted as book."""
    known = (each for each in book_moves(review.game.board(move.ply - 1)) if each != move.move)
    return choices_text(move.board, list(known)[:_MOST_BOOK_MOVES])
