"""A position, with the players' names, arrows, a verdict and an evaluation bar."""

from collections.abc import Iterator, Sequence

import chess

from bot.pictures import diagram
from bot.pictures.canvas import Point, png
from bot.review.board_views import BoardView, after_move
from bot.review.review import ReviewedMove

LIGHT, DARK = diagram.LIGHT, diagram.DARK
UNNAMED = ("White", "Black")
_SQUARE = 60


def view_picture(still: BoardView, side: chess.Color, names: Sequence[str] = UNNAMED) -> bytes:
    return png(diagram.Diagram(side, names, still.score is not None, _SQUARE).draw(still))


def move_picture(move: ReviewedMove, side: chess.Color, names: Sequence[str] = UNNAMED) -> bytes:
    """The position after the move, marked as its findings say."""
    return view_picture(after_move(move, move.findings), side, names)


def position_picture(
    board: chess.Board,
    side: chess.Color,
    arrows: Sequence[chess.Move] = (),
    names: Sequence[str] = UNNAMED,
) -> bytes:
    last = board.peek() if board.move_stack else None
    return view_picture(BoardView(board, last=last, better=arrows), side, names)


def squares(side: chess.Color, size: float) -> Iterator[tuple[chess.Square, Point, str]]:
    """Each square with its top left corner and its colour."""
    for square in chess.SQUARES:
        file, rank = chess.square_file(square), chess.square_rank(square)
        column, row = (file, 7 - rank) if side else (7 - file, rank)
        is_light = chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES
        yield square, (column * size, row * size), LIGHT if is_light else DARK
