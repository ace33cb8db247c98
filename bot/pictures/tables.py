"""A tournament's printouts: in colour for a phone, and black on white for the wall."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw

from bot.pictures import lettering
from bot.pictures.canvas import BACKGROUND, FAINT, GRID, INK, PANEL, font, png
from bot.pictures.paper import A4, HEAD, MARGIN, as_pdf, headed_page
from bot.tournaments.printouts import Printout

ROWS_A_PICTURE = 20
_LARGEST, _SMALLEST_UPRIGHT = 60, 42  # pixels of type on the wall: 14 and 10 points
_KEY = 33
_PHONE_SIZE = 30
_NAME_EMS, _PHONE_NAME_EMS = 17, 8.5


@dataclass(frozen=True)
class _Style:
    paper: str
    ink: str
    faint: str
    stripe: str | None  # with none, each row has a rule under it
    rule: str


_DARK = _Style(BACKGROUND, INK, FAINT, PANEL, GRID)
_PRINT = _Style("white", "black", "black", None, "black")


def for_phone(printout: Printout, page: int) -> bytes:
    """The message around it has the title and the key."""
    rows = printout.rows[page * ROWS_A_PICTURE :][:ROWS_A_PICTURE]
    printout = _fitted(replace(printout, rows=rows), _PHONE_NAME_EMS)
    widths = [round(ems * _PHONE_SIZE) for ems in _widths(printout)]
    step = _row_height(_PHONE_SIZE)
    image = Image.new("RGB", (sum(widths), step * (len(rows) + 1) + 8), _DARK.paper)
    _table(ImageDraw.Draw(image), (0, 4), printout, widths, _PHONE_SIZE, step, _DARK)
    return png(image)


def for_the_wall(printouts: Sequence[Printout]) -> bytes:
    return as_pdf(page for printout in printouts for page in _pages(printout))


def _pages(printout: Printout) -> Iterator[Image.Image]:
    printout = _fitted(printout, _NAME_EMS)
    ems = _widths(printout)
    is_upright = (A4[0] - 2 * MARGIN) / sum(ems) >= _SMALLEST_UPRIGHT
    width, height = A4 if is_upright else A4[::-1]
    room = width - 2 * MARGIN
    size, top = min(_LARGEST, int(room / sum(ems))), HEAD
    widths = [round(each * room / sum(ems)) for each in ems]
    depth = height - top - MARGIN - 2 * _KEY
    a_page = depth // _row_height(size) - 1
    # A short table spreads out, which leaves room to write in it.
    step = max(_row_height(size), min(3 * size, depth // (len(printout.rows) + 1)))
    for start in range(0, max(1, len(printout.rows)), a_page):
        page, draw = headed_page((width, height), printout.title, printout.subtitle)
        some = replace(printout, rows=printout.rows[start : start + a_page])
        _table(draw, (MARGIN, top), some, widths, size, step, _PRINT)
        key = lettering.cut_to(printout.key, room / _KEY)
        draw.text((MARGIN, height - MARGIN), key, _PRINT.faint, font(_KEY), "ls")
        yield page


def _table(
    draw: ImageDraw.ImageDraw,
    corner: tuple[int, int],
    printout: Printout,
    widths: Sequence[int],
    size: int,
    step: int,
    style: _Style,
) -> None:
    left, top = corner
    for index, row in enumerate((printout.headings, *printout.rows)):
        y, x = top + index * step, left
        ink = style.ink if index else style.faint
        if not style.stripe:
            draw.line((left, y + step, left + sum(widths), y + step), style.rule)
        elif index % 2:
            draw.rectangle((left, y, left + sum(widths), y + step), style.stripe)
        for column, (text, width) in enumerate(zip(row, widths, strict=False)):
            at, anchor = (x + size / 3, "lm") if column in printout.names else (x + width / 2, "mm")
            draw.text((at, y + step / 2), text, ink, font(size), anchor)
            x += width
    draw.line((left, top + step, left + sum(widths), top + step), style.rule, max(2, size // 12))


def _row_height(size: int) -> int:
    return round(size * 1.7)


def _widths(printout: Printout) -> list[float]:
    rows = (printout.headings, *printout.rows)
    return [
        max(map(lettering.ems, {row[column] for row in rows if column < len(row)})) + 0.7
        for column in range(len(printout.headings))
    ]


def _fitted(printout: Printout, ems: float) -> Printout:
    def fitted(row: Sequence[str]) -> list[str]:
        return [
            lettering.fitted_name(text, ems) if i in printout.names else text
            for i, text in enumerate(row)
        ]

    return replace(printout, rows=list(map(fitted, printout.rows)))
