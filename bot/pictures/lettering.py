"""Names and titles, made to fit their room in the bundled font."""

from functools import cache

from bot.pictures.canvas import font, legible


def ems(text: str) -> float:
    return font(100).getlength(text) / 100


def fitted_name(name: str, room: float) -> str:
    """Given names shrink to initials before a surname is cut. The room is in ems."""
    *given, surname = _drawable(name).split() or ["?"]
    whole = " ".join([*given, surname])
    initials = " ".join([*(f"{each[0]}." for each in given), surname])
    return whole if ems(whole) <= room else cut_to(initials, room)


def cut_to(text: str, room: float) -> str:
    text = _drawable(text)
    if ems(text) <= room:
        return text
    while ems(f"{text}…") > room:
        text = text[:-1]
    return f"{text}…"


def _drawable(text: str) -> str:
    """An emoji is left out, and a letter that the font lacks is a question mark."""
    return "".join(c if _is_in_font(c) else "?" * c.isalpha() for c in text)


@cache
def _is_in_font(letter: str) -> bool:
    return letter == " " or legible(letter)
