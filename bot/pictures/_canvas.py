"""A drawing surface. Pillow has no anti-aliased lines, so it draws at twice the size."""

import io
import math
from collections.abc import Iterable
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from bot.scoring.labels import Label

Point = tuple[float, float]

BACKGROUND, PANEL, GRID = "#26272b", "#34363c", "#55585f"
INK, FAINT = "#f2f3f5", "#b5bac1"
BLUE, GREEN, RED = "#5aa9f0", "#6cb857", "#e5484d"
LABEL_COLOURS = {
    Label.BRILLIANT: "#19b5a5",
    Label.GREAT: "#4f8fdc",
    Label.BEST: GREEN,
    Label.EXCELLENT: GREEN,
    Label.GOOD: "#9db88a",
    Label.BOOK: "#b08d63",
    Label.INACCURACY: "#e9c23b",
    Label.MISTAKE: "#f08c2e",
    Label.MISS: "#e673b8",
    Label.BLUNDER: RED,
}
SCALE = 2


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, so that text needs none on the machine. It covers ASCII."""
    return ImageFont.load_default(size)


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _scaled(points: Iterable[Point]) -> list[Point]:
    return [(x * SCALE, y * SCALE) for x, y in points]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * SCALE, height * SCALE), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def box(self, corner: Point, opposite: Point, colour: str, radius: float = 0) -> None:
        self._draw.rounded_rectangle(_scaled((corner, opposite)), radius * SCALE, fill=colour)

    def line(self, points: Iterable[Point], colour: str, width: float = 1) -> None:
        self._draw.line(_scaled(points), colour, round(width * SCALE), joint="curve")

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        self._draw.polygon(_scaled(points), colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self._draw.circle(_scaled([centre])[0], radius * SCALE, colour)

    def text(
        self,
        at: Point,
        text: str,
        size: int,
        colour: str = INK,
        anchor: str = "mm",
        bold: bool = False,
    ) -> None:
        font = _font(size * SCALE)
        self._draw.text(_scaled([at])[0], text, colour, font, anchor, stroke_width=bold)

    def badge(self, centre: Point, glyph: str, colour: str, radius: int = 14) -> None:
        """A glyph on its colour, so that colour is never the only signal."""
        self.disc(centre, radius + 1.5, BACKGROUND)
        self.disc(centre, radius, colour)
        self.text(centre, glyph, round(radius * 1.3), "#111111", bold=True)

    def star(self, centre: Point, colour: str, radius: int = 13) -> None:
        self.badge(centre, "", colour, radius)
        tips = ((radius * (0.35 if i % 2 else 0.8), i * math.pi / 5) for i in range(10))
        x, y = centre
        self.polygon([(x + r * math.sin(a), y - r * math.cos(a)) for r, a in tips], "#111111")

    def paste(self, sprite: Image.Image, corner: Point) -> None:
        """`sprite` is RGBA, already at the drawing scale."""
        self._image.paste(sprite, (round(corner[0] * SCALE), round(corner[1] * SCALE)), sprite)

    def png(self) -> bytes:
        return png(self._image.reduce(SCALE))
