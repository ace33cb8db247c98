"""A position, with arrows, a verdict and an evaluation bar."""

import io
import math
from collections.abc import Iterator, Sequence
from functools import cache

import chess
import chess.svg
import resvg_py
from chess.engine import Score
from PIL import Image

from bot.pictures._canvas import BACKGROUND, GREEN, INK, LABEL_COLOURS, SCALE, Canvas, Point
from bot.review.review import GLYPHS, ReviewedMove
from bot.scoring.chances import win_percent

LIGHT, DARK = "#f0d9b5", "#b58863"
_SQUARE, _BAR = 60, 26
_SIZE = 8 * _SQUARE
_PLAYED = "#4a5a78"


def move_picture(move: ReviewedMove, side: chess.Color) -> bytes:
    """The position before the move. The played move's arrow is solid; the engine's is starred."""
    canvas = _position(move.board, side, move.after.score)
    if move.better and (best := move.before.best_move):
        _arrow(canvas, best, side, GREEN)
        canvas.star(_corner_mark(best.to_square, side, left=True), GREEN)
    colour = LABEL_COLOURS[move.mark] if move.mark else _PLAYED
    _arrow(canvas, move.move, side, colour)
    if move.mark:
        canvas.badge(_corner_mark(move.move.to_square, side), GLYPHS[move.mark], colour, 13)
    return canvas.png()


def position_picture(
    board: chess.Board, side: chess.Color, arrows: Sequence[chess.Move] = ()
) -> bytes:
    canvas = _position(board, side, None)
    for move in arrows:
        _arrow(canvas, move, side, GREEN)
    return canvas.png()


def squares(side: chess.Color, size: float) -> Iterator[tuple[chess.Square, Point, str]]:
    """Each square with its top left corner and its colour."""
    for square in chess.SQUARES:
        is_light = chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES
        yield square, _corner(square, side, size), LIGHT if is_light else DARK


def _corner(square: chess.Square, side: chess.Color, size: float = _SQUARE) -> Point:
    file, rank = chess.square_file(square), chess.square_rank(square)
    return (file * size, (7 - rank) * size) if side else ((7 - file) * size, rank * size)


def _corner_mark(square: chess.Square, side: chess.Color, left: bool = False) -> Point:
    x, y = _corner(square, side)
    return x + (15 if left else _SQUARE - 15), y + 15


@cache
def _sprite(piece: chess.Piece) -> Image.Image:
    drawn = resvg_py.svg_to_bytes(
        svg_string=chess.svg.piece(piece, size=_SQUARE * SCALE), skip_system_fonts=True
    )
    return Image.open(io.BytesIO(bytes(drawn))).convert("RGBA")


def _position(board: chess.Board, side: chess.Color, score: Score | None) -> Canvas:
    canvas = Canvas(_SIZE + (0 if score is None else _BAR + 6), _SIZE)
    last = (board.peek().from_square, board.peek().to_square) if board.move_stack else ()
    for square, (x, y), colour in squares(side, _SQUARE):
        canvas.box((x, y), (x + _SQUARE, y + _SQUARE), colour)
        if square in last:
            canvas.box((x, y), (x + _SQUARE, y + _SQUARE), "#cdd26a99")
        if piece := board.piece_at(square):
            canvas.paste(_sprite(piece), (x, y))
        file, rank = list(chess.square_name(square))
        if x == 0:
            canvas.text((x + 6, y + 10), rank, 14, BACKGROUND)
        if y == _SIZE - _SQUARE:
            canvas.text((x + _SQUARE - 6, y + _SQUARE - 9), file, 14, BACKGROUND)
    if score is not None:
        own = win_percent(score if side else -score) / 100
        near, far = (INK, "#111111") if side else ("#111111", INK)
        left, right = _SIZE + 6, _SIZE + 6 + _BAR
        canvas.box((left, 0), (right, _SIZE), far)
        canvas.box((left, _SIZE * (1 - own)), (right, _SIZE), near)
        canvas.line([(left, _SIZE / 2), (right, _SIZE / 2)], "#8a8d93", 2)
    return canvas


def _arrow(canvas: Canvas, move: chess.Move, side: chess.Color, colour: str) -> None:
    ends = (_corner(square, side) for square in (move.from_square, move.to_square))
    (x0, y0), (x1, y1) = ((x + _SQUARE / 2, y + _SQUARE / 2) for x, y in ends)
    length = math.hypot(x1 - x0, y1 - y0)
    dx, dy, neck = (x1 - x0) / length, (y1 - y0) / length, length - 24
    half = [(14, 6), (neck, 6), (neck, 17)]
    outline = [*half, (length, 0), *((along, -across) for along, across in reversed(half))]
    points = [(x0 + a * dx - b * dy, y0 + a * dy + b * dx) for a, b in outline]
    canvas.polygon(points, colour + "d0")
