"""A knockout's bracket: in colour for a phone, and black on white for the wall."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.pictures.canvas import BACKGROUND, FAINT, GRID, INK, PANEL, font, png
from bot.pictures.lettering import fitted_name
from bot.pictures.paper import A4, HEAD, MARGIN, as_pdf, headed_page
from bot.tournaments.knockout.sheets import BracketLine, BracketSheet

ROUNDS_ON_A_PHONE, ROUNDS_ON_A_PAGE = 3, 5
_PHONE_SIZE, _PHONE_COLUMN, _LARGEST = 28, 305, 64


class _Inks(NamedTuple):
    box: str
    ink: str
    faint: str
    rule: str


_DARK, _PRINT = _Inks(PANEL, INK, FAINT, GRID), _Inks("white", "black", "black", "black")


def bracket_for_phone(sheet: BracketSheet) -> bytes:
    width = _PHONE_COLUMN * max(2, len(sheet.columns))
    height = round(_PHONE_SIZE * (2.4 + 3.9 * len(sheet.columns[0])))
    image = Image.new("RGB", (width + 16, height + 8), BACKGROUND)
    _draw(ImageDraw.Draw(image), sheet, (8, 0, width, height), _PHONE_SIZE, _DARK)
    return png(image)


def bracket_for_the_wall(sheets: Sequence[BracketSheet]) -> bytes:
    def page(sheet: BracketSheet) -> Image.Image:
        is_upright = len(sheet.columns[0]) > 8 or len(sheet.columns) < 3
        paper = A4 if is_upright else A4[::-1]
        image, draw = headed_page(paper, sheet.title, sheet.part)
        width, height = paper[0] - 2 * MARGIN, paper[1] - HEAD - MARGIN
        size = min(
            _LARGEST,
            width / len(sheet.columns) / 12.5,
            height / (2.4 + 3.6 * len(sheet.columns[0])),
        )
        height = min(height, round(size * (2.4 + 7 * len(sheet.columns[0]))))
        _draw(draw, sheet, (MARGIN, HEAD, width, height), int(size), _PRINT)
        return image

    return as_pdf(map(page, sheets))


def _draw(
    draw: ImageDraw.ImageDraw,
    sheet: BracketSheet,
    area: tuple[int, int, int, int],
    size: int,
    inks: _Inks,
) -> None:
    left, top, width, height = area
    gap, line, head = size * 0.8, size * 1.6, size * 2.4
    step, thickness = (width + gap) / len(sheet.columns), max(2, size // 14)
    for index, (heading, matches) in enumerate(zip(sheet.headings, sheet.columns, strict=True)):
        x, right, apart = (
            left + index * step,
            left + (index + 1) * step - gap,
            (height - head) / len(matches),
        )
        draw.text(((x + right) / 2, top + head / 2), heading, inks.faint, font(size), "mm")
        for place, match in enumerate(matches):
            y = top + head + (place + 0.5) * apart
            if index + 1 < len(sheet.columns):
                onward = y + apart / 2 * (-1 if place % 2 else 1)
                bend = right + gap / 2
                draw.line(
                    [(right, y), (bend, y), (bend, onward), (right + gap, onward)],
                    inks.faint,
                    thickness,
                )
            draw.rectangle((x, y - line, right, y + line), inks.box, inks.rule, thickness)
            draw.line([(x, y), (right, y)], inks.rule, max(1, thickness // 2))
            for player, middle in zip(match, (y - line / 2, y + line / 2), strict=True):
                is_out = not player.has_won and any(each.has_won for each in match)
                ink = inks.faint if is_out or not player.seed else inks.ink
                _player(draw, player, (x, right, middle), size, ink, has_seed=not index)


def _player(
    draw: ImageDraw.ImageDraw,
    player: BracketLine,
    place: tuple[float, float, float],
    size: int,
    ink: str,
    has_seed: bool,
) -> None:
    """A winner is in bold."""
    left, right, y = place
    start, bold = left + size * (1.7 if has_seed else 0.35), player.has_won * max(1, size // 40)
    if has_seed and player.seed:
        draw.text((left + size * 0.85, y), str(player.seed), ink, font(round(size * 0.7)), "mm")
    score_room = font(size).getlength(player.score) + size * (0.6 if player.score else 0.3)
    if player.name:
        name = fitted_name(player.name, (right - start - score_room) / size)
        draw.text((start, y), name, ink, font(size), "lm", stroke_width=bold)
    draw.text((right - size * 0.3, y), player.score, ink, font(size), "rm", stroke_width=bold)
