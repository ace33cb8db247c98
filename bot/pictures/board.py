"""A position, with the players' names, arrows, a verdict and an evaluation bar."""

import io
import math
from collections.abc import Sequence
from functools import cache

import chess
import chess.svg
import resvg_py
from chess.engine import Score
from PIL import Image, ImageDraw

from bot.games.notation import score_text
from bot.pictures.canvas import (
    BACKGROUND,
    FAINT,
    INK,
    LABEL_COLOURS,
    RED,
    Point,
    font,
    legible,
    png,
)
from bot.review.board_views import BoardView
from bot.review.review import GLYPHS
from bot.scoring.chances import seen_by, win_percent

_LIGHT, _DARK = "#f0d9b5", "#b58863"
_MOVED = {_LIGHT: "#dbd588", _DARK: "#c3b467"}
_BETTER, _NIGHT = "#2f9e44", "#111111"
_LEFT, _STRIP, _FILES, _BAR = 24, 38, 24, 62
_SMOOTH = 3  # shapes are drawn at this many times the size
_SQUARE, _BADGE = 60, 14  # a side, and a radius
_SMALL_SQUARE = 44


def view_picture(view: BoardView, side: chess.Color, names: Sequence[str]) -> bytes:
    return png(Diagram(side, names, view.score is not None, _SQUARE).draw(view))


def position_picture(
    board: chess.Board,
    side: chess.Color,
    arrows: Sequence[chess.Move] = (),
    names: Sequence[str] = ("White", "Black"),
) -> bytes:
    last = board.peek() if board.move_stack else None
    return view_picture(BoardView(board, last=last, better=arrows), side, names)


def pair_picture(as_white: BoardView, as_black: BoardView, name: str) -> bytes:
    """Two small boards side by side, each from the side of the player who is named."""
    left = Diagram(chess.WHITE, (name, "Black"), False, _SMALL_SQUARE).draw(as_white)
    right = Diagram(chess.BLACK, ("White", name), False, _SMALL_SQUARE).draw(as_black)
    both = Image.new("RGB", (2 * left.width + _LEFT, left.height), BACKGROUND)
    both.paste(left)
    both.paste(right, (left.width + _LEFT, 0))
    return png(both)


class Diagram:
    """Put together from ready-made squares, so that a whole game can be drawn in time."""

    def __init__(self, side: chess.Color, names: Sequence[str], has_bar: bool, square: int) -> None:
        """`names` are White's and Black's."""
        self._side, self._square, self._size = side, square, 8 * square
        self._width = _LEFT + self._size + 6 + (_BAR + 6) * has_bar
        self._blank = Image.new("RGB", (self._width, self._size + 2 * _STRIP + _FILES), BACKGROUND)
        draw = ImageDraw.Draw(self._blank)
        for index in range(8):
            x, y = self._centre(chess.square(index, index))
            draw.text((x, _STRIP + self._size + 12), chess.FILE_NAMES[index], FAINT, font(19), "mm")
            draw.text((_LEFT / 2, y), chess.RANK_NAMES[index], FAINT, font(19), "mm")
        for colour, name in zip(chess.COLORS, names, strict=True):
            y = self._blank.height - _STRIP / 2 - 2 if colour == side else _STRIP / 2
            swatch = INK if colour else _NIGHT
            draw.rectangle((_LEFT, y - 9, _LEFT + 18, y + 9), swatch, FAINT)
            name = name if legible(name) else chess.COLOR_NAMES[colour].title()
            room = self._width - _LEFT - (40 if colour == side else 230)
            draw.text((_LEFT + 28, y), _fitted(name, room), INK, font(22), "lm")

    def draw(self, view: BoardView) -> Image.Image:
        image = self._blank.copy()
        moved = (view.last.from_square, view.last.to_square) if view.last else ()
        pieces = view.board.piece_map()
        for square in chess.SQUARES:
            shade = _LIGHT if chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES else _DARK
            shade = _MOVED[shade] if square in moved else shade
            image.paste(_tile(pieces.get(square), shade, self._square), self._corner(square))
        for square in view.ringed:
            image.paste(RED, self._corner(square), _ring(self._square))
        for move in view.threats:
            self._arrow(image, move, RED)
        ranks = "★" if len(view.better) == 1 else "123"
        choices = [(move, rank, _BETTER) for move, rank in zip(view.better, ranks, strict=False)]
        if view.played and view.mark:
            choices.append((view.played, GLYPHS[view.mark], LABEL_COLOURS[view.mark]))
        elif view.last and view.mark:
            x, y = self._corner(view.last.to_square)
            _stamp(
                image, (x + self._square - 9, y + 9), GLYPHS[view.mark], LABEL_COLOURS[view.mark]
            )
        self._choices(image, choices)
        draw = ImageDraw.Draw(image)
        draw.text((self._width - 8, _STRIP / 2), view.caption, INK, font(22), "rm")
        if view.score is not None:
            self._bar(draw, view.score)
        return image

    def _choices(self, image: Image.Image, choices: list[tuple[chess.Move, str, str]]) -> None:
        """Each badge rides on its own arrow, as two moves may start or end on one square."""
        choices.sort(
            key=lambda each: -chess.square_distance(each[0].from_square, each[0].to_square)
        )
        for move, _, colour in choices:
            self._arrow(image, move, colour)
        taken: list[Point] = []
        for move, glyph, colour in reversed(choices):
            (x0, y0), (x1, y1) = self._centre(move.from_square), self._centre(move.to_square)
            length = math.hypot(x1 - x0, y1 - y0)
            shares = (max(0.3, 1 - back * self._square / length) for back in (0.8, 1.4, 0.1))
            places = [(x0 + share * (x1 - x0), y0 + share * (y1 - y0)) for share in shares]
            free = (p for p in places if all(math.dist(p, other) > 2 * _BADGE for other in taken))
            taken.append(next(free, places[0]))
            _stamp(image, taken[-1], glyph, colour)

    def _corner(self, square: chess.Square) -> tuple[int, int]:
        file, rank = chess.square_file(square), chess.square_rank(square)
        column, row = (file, 7 - rank) if self._side else (7 - file, rank)
        return _LEFT + column * self._square, _STRIP + row * self._square

    def _centre(self, square: chess.Square) -> Point:
        x, y = self._corner(square)
        return x + self._square / 2, y + self._square / 2

    def _bar(self, draw: ImageDraw.ImageDraw, score: Score) -> None:
        own = win_percent(seen_by(self._side, score)) / 100
        near, far = (INK, _NIGHT) if self._side else (_NIGHT, INK)
        left, bottom = _LEFT + self._size + 6, _STRIP + self._size - 1
        draw.rectangle((left, _STRIP, left + _BAR, bottom), far)
        draw.rectangle((left, round(bottom - own * self._size), left + _BAR, bottom), near)
        middle = (_STRIP + bottom) // 2
        draw.line((left, middle, left + _BAR, middle), "#8a8d93", 2)
        text = score_text(score)
        y, ink = (bottom - 18, far) if own >= 0.5 else (_STRIP + 18, near)
        draw.text((left + _BAR / 2 + 1, y), text, ink, font(22 if len(text) < 5 else 18), "mm")

    def _arrow(self, image: Image.Image, move: chess.Move, colour: str) -> None:
        (x0, y0), (x1, y1) = self._centre(move.from_square), self._centre(move.to_square)
        # It stops short of the centres, which leaves both pieces in view.
        length = math.hypot(x1 - x0, y1 - y0)
        dx, dy, tip = (x1 - x0) / length, (y1 - y0) / length, length - 8
        half = [(15, 5), (tip - 21, 5), (tip - 21, 15)]
        outline = [*half, (tip, 0), *((along, -across) for along, across in reversed(half))]
        left, top = round(min(x0, x1)) - 20, round(min(y0, y1)) - 20
        points = [(x0 + a * dx - b * dy - left, y0 + a * dy + b * dx - top) for a, b in outline]
        size = (round(abs(x1 - x0)) + 40) * _SMOOTH, (round(abs(y1 - y0)) + 40) * _SMOOTH
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).polygon([(x * _SMOOTH, y * _SMOOTH) for x, y in points], 215)
        image.paste(colour, (left, top), mask.reduce(_SMOOTH))


def _stamp(image: Image.Image, centre: Point, glyph: str, colour: str) -> None:
    badge = _badge(glyph, colour)
    image.paste(badge, (round(centre[0]) - _BADGE, round(centre[1]) - _BADGE), badge)


def _fitted(name: str, room: int) -> str:
    shown = name
    while font(22).getlength(shown) > room:
        name = name[:-1]
        shown = name.rstrip() + "…"
    return shown


@cache
def _sprite(piece: chess.Piece, size: int) -> Image.Image:
    drawn = resvg_py.svg_to_bytes(
        svg_string=chess.svg.piece(piece, size=size), skip_system_fonts=True
    )
    return Image.open(io.BytesIO(bytes(drawn))).convert("RGBA")


@cache
def _tile(piece: chess.Piece | None, shade: str, size: int) -> Image.Image:
    tile = Image.new("RGB", (size, size), shade)
    if piece:
        tile.paste(_sprite(piece, size), mask=_sprite(piece, size))
    return tile


@cache
def _ring(size: int) -> Image.Image:
    mask, centre = Image.new("L", (size * _SMOOTH,) * 2), size * _SMOOTH / 2
    ImageDraw.Draw(mask).circle((centre, centre), centre - 2, outline=255, width=4 * _SMOOTH)
    return mask.reduce(_SMOOTH)


@cache
def _badge(glyph: str, colour: str) -> Image.Image:
    """A glyph on its colour, so that colour is never the only signal."""
    radius = _BADGE * _SMOOTH
    badge = Image.new("RGBA", (2 * radius + _SMOOTH,) * 2)
    draw, centre = ImageDraw.Draw(badge), (radius + 1, radius + 1)
    draw.circle(centre, radius, colour, BACKGROUND, _SMOOTH)
    draw.text(centre, glyph, _NIGHT, font(17 * _SMOOTH), "mm", stroke_width=1)
    return badge.reduce(_SMOOTH)
