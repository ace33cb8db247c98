"""Pages for the wall. As pictures they have every letter, and without greys they are small."""

import io
from collections.abc import Iterable

from PIL import Image, ImageDraw

from bot.pictures.canvas import font
from bot.pictures.lettering import cut_to

A4, MARGIN = (2480, 3508), 165
HEAD = MARGIN + 225  # where the room below the titles begins
_DPI, _TITLE, _SUBTITLE = 300, 84, 54


def headed_page(
    size: tuple[int, ...], title: str, subtitle: str
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    page = Image.new("1", (size[0], size[1]), "white")
    draw = ImageDraw.Draw(page)
    title = cut_to(title, (size[0] - 2 * MARGIN) / _TITLE)
    draw.text((MARGIN, MARGIN), title, "black", font(_TITLE))
    draw.text((MARGIN, MARGIN + 120), subtitle, "black", font(_SUBTITLE))
    return page, draw


def as_pdf(pages: Iterable[Image.Image]) -> bytes:
    file = io.BytesIO()
    for index, page in enumerate(pages):
        page.save(file, "PDF", append=index > 0, resolution=_DPI)
    return file.getvalue()
