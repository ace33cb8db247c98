"""A tournament's printouts: in colour for a phone, and black on white for the wall."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from PIL import Image, ImageDraw

from bot.pictures.canvas import BACKGROUND, FAINT, GRID, INK, PANEL, font, legible, png
from bot.tournaments.printouts import Printout

ROWS_A_PICTURE = 20
_DPI, _A4, _MARGIN = 300, (2480, 3508), 165
_LARGEST, _SMALLEST_UPRIGHT = 60, 42  # pixels of type on the wall: 14 and 10 points
_TITLE, _SUBTITLE, _KEY = 84, 54, 33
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
    """A PDF of A4 pages. They are pictures, so any printer has every letter, and have no greys,
    which keeps them small.
    """
    file = io.BytesIO()
    for index, page in enumerate(page for printout in printouts for page in _pages(printout)):
        page.save(file, "PDF", append=index > 0, resolution=_DPI)
    return file.getvalue()


def _pages(printout: Printout) -> Iterator[Image.Image]:
    printout = _fitted(printout, _NAME_EMS)
    ems = _widths(printout)
    is_upright = (_A4[0] - 2 * _MARGIN) / sum(ems) >= _SMALLEST_UPRIGHT
    width, height = _A4 if is_upright else _A4[::-1]
    room = width - 2 * _MARGIN
    size, top = min(_LARGEST, int(room / sum(ems))), _MARGIN + 225
    widths = [round(each * room / sum(ems)) for each in ems]
    depth = height - top - _MARGIN - 2 * _KEY
    a_page = depth // _row_height(size) - 1
    # A short table spreads out, which leaves room to write in it.
    step = max(_row_height(size), min(3 * size, depth // (len(printout.rows) + 1)))
    for start in range(0, max(1, len(printout.rows)), a_page):
        page = Image.new("1", (width, height), _PRINT.paper)
        draw = ImageDraw.Draw(page)
        draw.text((_MARGIN, _MARGIN), _cut(printout.title, room / _TITLE), _PRINT.ink, font(_TITLE))
        draw.text((_MARGIN, _MARGIN + 120), printout.subtitle, _PRINT.faint, font(_SUBTITLE))
        some = replace(printout, rows=printout.rows[start : start + a_page])
        _table(draw, (_MARGIN, top), some, widths, size, step, _PRINT)
        key = _cut(printout.key, room / _KEY)
        draw.text((_MARGIN, height - _MARGIN), key, _PRINT.faint, font(_KEY), "ls")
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


def _ems(text: str) -> float:
    return font(100).getlength(text) / 100


def _widths(printout: Printout) -> list[float]:
    rows = (printout.headings, *printout.rows)
    return [
        max(map(_ems, {row[column] for row in rows if column < len(row)})) + 0.7
        for column in range(len(printout.headings))
    ]


def _fitted(printout: Printout, ems: float) -> Printout:
    def fitted(row: Sequence[str]) -> list[str]:
        return [_name(text, ems) if i in printout.names else text for i, text in enumerate(row)]

    return replace(printout, rows=list(map(fitted, printout.rows)))


def _name(name: str, ems: float) -> str:
    """Given names shrink to initials before a surname is cut."""
    *given, surname = _drawable(name).split() or ["?"]
    whole = " ".join([*given, surname])
    initials = " ".join([*(f"{each[0]}." for each in given), surname])
    return whole if _ems(whole) <= ems else _cut(initials, ems)


def _drawable(text: str) -> str:
    """An emoji is left out, and a letter that the font lacks is a question mark."""
    return "".join(c if _is_in_font(c) else "?" * c.isalpha() for c in text)


@cache
def _is_in_font(letter: str) -> bool:
    return letter == " " or legible(letter)


def _cut(text: str, ems: float) -> str:
    text = _drawable(text)
    if _ems(text) <= ems:
        return text
    while _ems(f"{text}…") > ems:
        text = text[:-1]
    return f"{text}…"
