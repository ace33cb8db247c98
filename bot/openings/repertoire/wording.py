"""What a repertoire says of a game, and of its own moves, in a sentence."""

from collections.abc import Iterable
from itertools import islice

import chess

from bot.games.notation import choices_text, line_text
from bot.games.opening_line import OPENING_PLIES, board_after
from bot.openings.repertoire.repertoire import Departure, Ending, Repertoire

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
    prepared = choices_text(board_after(moves[:plies]), _some(left.choices))
    return f"You left your repertoire with {_move_text(left, plies)}. It has {prepared}."


def disagreement_text(new: Repertoire, old: Repertoire, name: str = "This") -> str | None:
    if not (positions := new.disagreements(old)):
        return None
    board = new.board_at(first := positions[0])
    own, other = (choices_text(board, _some(each.moves[first])) for each in (new, old))
    where = (
        f"after {line_text(board.root(), board.move_stack)}" if board.move_stack else "at the start"
    )
    more = f" They differ in {len(positions):,} positions." if positions[1:] else ""
    said = f"{name} has {own} {where}, where your repertoire has {other}."
    return f"{said}{more} With both, either is right."


def warnings_text(repertoire: Repertoire) -> str:
    some = repertoire.warnings[:_MOST_CHOICES]
    moves = ", ".join(line_text(repertoire.board_at(at), _some([move])) for at, move in some)
    more = f" and {len(repertoire.warnings) - len(some)} more" * (
        len(repertoire.warnings) > len(some)
    )
    return f"Not counted as yours, as the author marks them as bad: {moves}{more}." if some else ""


def _some(moves: Iterable[str]) -> list[chess.Move]:
    return [chess.Move.from_uci(move) for move in islice(moves, _MOST_CHOICES)]


def _move_text(left: Departure, plies: int) -> str:
    moves = left.line.moves
    return line_text(board_after(moves[:plies]), [chess.Move.from_uci(moves[plies])])
