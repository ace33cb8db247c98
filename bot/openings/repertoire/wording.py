"""What a repertoire says of a game, in a sentence."""

import chess

from bot.games.notation import choices_text, line_text
from bot.games.opening_line import OPENING_PLIES, board_after
from bot.openings.repertoire.repertoire import Departure, Ending

_MOST_CHOICES = 3


def departure_text(left: Departure) -> str:
    moves, plies = left.line.moves, left.plies
    if left.ending is Ending.NEVER_REACHED or (left.ending is Ending.IT_ENDED and not plies):
        return "The game never reached your repertoire."
    if left.ending is Ending.STAYED:
        span = f"for its first {plies // 2} moves" if plies == OPENING_PLIES else "to its end"
        return f"The game followed your repertoire {span}."
    if left.ending is Ending.IT_ENDED:
        return f"Your repertoire ended after {_move_text(left, plies - 1)}."
    if left.ending is Ending.THEY_LEFT:
        return f"Your opponent left your repertoire with {_move_text(left, plies)}."
    choices = [chess.Move.from_uci(move) for move in left.choices[:_MOST_CHOICES]]
    prepared = choices_text(board_after(moves[:plies]), choices)
    return f"You left your repertoire with {_move_text(left, plies)}. It has {prepared}."


def _move_text(left: Departure, plies: int) -> str:
    moves = left.line.moves
    return line_text(board_after(moves[:plies]), [chess.Move.from_uci(moves[plies])])
