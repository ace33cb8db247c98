"""What the scores must say for a move to be Brilliant or Great. All scores are the mover's."""

from chess.engine import Cp, Score

from bot.scoring.chances import Prospects, mates, prospects, win_percent
from bot.scoring.labels import MoveFacts

_WON_ANYWAY = Cp(600)
_HOLDS, _FIGHTS_ON, _WINS_EASILY = 42, 33, 80
_AN_ERROR, _A_PIECE = 10, 3


def may_be_brilliant(move: MoveFacts) -> bool:
    """Best or nearly, and no worse than roughly level afterwards."""
    nearly_best = move.is_best or move.points_lost <= 3 + 1.5 * move.inexperience
    return nearly_best and not move.misses_mate and win_percent(move.after) >= _HOLDS


def is_brilliant(move: MoveFacts, alternative: Score, lead: int) -> bool:
    """For a move that offers a piece, with a `lead` in pawns. `alternative` is the next best."""
    only_mate = mates(move.after) and not mates(alternative)
    gives_back = lead >= _A_PIECE and prospects(alternative).value >= Prospects.CLEARLY_BETTER.value
    return may_be_brilliant(move) and (only_mate or not (alternative >= _WON_ANYWAY or gives_back))


def punishes(move: MoveFacts) -> bool:
    """The opponent's last move was a mistake."""
    return move.points_offered >= _AN_ERROR


def may_be_great(move: MoveFacts) -> bool:
    return move.is_best and not move.is_book and win_percent(move.after) >= _FIGHTS_ON


def is_great(move: MoveFacts, alternative: Score, slack: float = 0) -> bool:
    """Any other move would have been a mistake. `slack` allows for a shallow search."""
    own = min(win_percent(move.before), win_percent(move.after))
    other = win_percent(alternative) - slack
    return may_be_great(move) and other < _WINS_EASILY and own - other >= 16 - 4 * move.inexperience
