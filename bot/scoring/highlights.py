"""What the scores must say for a move to be Brilliant or Great. All scores are the mover's."""

from chess.engine import Cp, Score

from bot.scoring.chances import win_percent
from bot.scoring.labels import MoveFacts

_WON_ANYWAY = Cp(700)
_HOLDS, _WINS = 42, 68


def may_be_brilliant(move: MoveFacts) -> bool:
    """Best or nearly, and no worse than roughly level afterwards."""
    nearly_best = move.is_best or move.points_lost <= 3 + 1.5 * move.inexperience
    return nearly_best and not move.misses_mate and win_percent(move.after) >= _HOLDS


def is_brilliant(move: MoveFacts, alternative: Score) -> bool:
    """For a move that offers a piece. `alternative` is the score of the best other move."""
    return may_be_brilliant(move) and alternative < _WON_ANYWAY


def may_be_great(move: MoveFacts) -> bool:
    return move.is_best and not move.is_book and win_percent(move.after) >= _HOLDS


def is_great(move: MoveFacts, alternative: Score, slack: float = 0) -> bool:
    """The one move that wins, or the one that holds. `slack` allows for a shallow search."""
    own = min(win_percent(move.before), win_percent(move.after))
    other = win_percent(alternative) - slack
    decides = own >= _WINS > other + 5 or own >= _HOLDS > other + 5
    return may_be_great(move) and decides and own - other >= 20 - 5 * move.inexperience
