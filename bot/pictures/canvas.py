"""A drawing surface. Pillow has no anti-aliased lines, so it draws at twice the size."""

import io
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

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
_SCALE = 2


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Bundled, so that text needs no font on the machine and looks the same on all."""
    path = Path(__file__).parent / "font" / "DejaVuSans.ttf"
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def legible(text: str) -> bool:
    """The font has all its letters, and they run from left to right."""
    missing = bytes(font(12).getmask("\uffff"))
    backwards = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return not backwards and all(bytes(font(12).getmask(letter)) != missing for letter in text)


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _scaled(points: Iterable[Point]) -> list[Point]:
    return [(x * _SCALE, y * _SCALE) for x, y in points]


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _SCALE, height * _SCALE), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def box(self, corner: Point, opposite: Point, colour: str, radius: float = 0) -> None:
        self._draw.rounded_rectangle(_scaled((corner, opposite)), radius * _SCALE, fill=colour)

    def line(self, points: Iterable[Point], colour: str, width: float = 1) -> None:
        self._draw.line(_scaled(points), colour, round(width * _SCALE), joint="curve")

    def polygon(self, points: Iterable[Point], colour: str) -> None:
        self._draw.polygon(_scaled(points), colour)

    def disc(self, centre: Point, radius: float, colour: str) -> None:
        self._draw.circle(_scaled([centre])[0], radius * _SCALE, colour)

    def text(
        self,
        at: Point,
        text: str,
        size: int,
        colour: str = INK,
        anchor: str = "mm",
        bold: bool = False,
    ) -> None:
        # The font runs wide, and sizes here are meant for a common sans-serif.
        face = font(round(size * _SCALE * 0.92))
        self._draw.text(_scaled([at])[0], text, colour, face, anchor, stroke_width=bold)

    def badge(self, centre: Point, glyph: str, colour: str, radius: int) -> None:
        """A glyph on its colour, so that colour is never the only signal."""
        self.disc(centre, radius + 1.5, BACKGROUND)
        self.disc(centre, radius, colour)
        self.text(centre, glyph, round(radius * 1.3), "#111111", bold=True)

    def png(self) -> bytes:
        return png(self._image.reduce(_SCALE))
