"""What rating offices want to know of a player, and each fact as people write it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import date
from typing import Any

from bot.club.dates import AmbiguousDateError, Order, readings
from bot.club.settings import HIGHEST_RATING, LOWEST_RATING
from bot.errors import KibitzError
from bot.text import one_line

_TITLES = ("GM", "IM", "FM", "CM", "WGM", "WIM", "WFM", "WCM", "AGM", "AIM", "AFM", "ACM")
_SHORT_TITLES = {"G": "GM", "M": "IM", "F": "FM", "C": "CM"}  # as older TRF files have them
_SEXES = dict.fromkeys(("m", "male", "man", "boy", "männlich"), "m")
_SEXES |= dict.fromkeys(("w", "f", "female", "woman", "girl", "weiblich"), "w")
_ADULT = 18
LABELS = {
    "name": "name in reports",
    "fide_id": "FIDE id",
    "fide_rating": "FIDE rating",
    "national_id": "national id",
    "national_rating": "national rating",
    "federation": "federation",
    "title": "title",
    "sex": "sex",
    "born": "birth",
}


@dataclass(frozen=True)
class Particulars:
    """Stored by these names, without the empty ones."""

    name: str = ""  # such as "van der Berg, Ed", only ever as somebody gave it
    fide_id: str = ""
    fide_rating: int = 0
    national_id: str = ""
    national_rating: int = 0
    federation: str = ""
    title: str = ""
    sex: str = ""  # m or w
    born: str = ""  # "1980" or "1980-03-04"

    @property
    def stored(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}

    @property
    def public(self) -> "Particulars":
        """An id leads to the rest, on the federation's site."""
        return replace(self, name="", fide_id="", national_id="", sex="", born="")

    @property
    def lines(self) -> list[str]:
        return [f"{LABELS[key]}: {value}" for key, value in self.stored.items()]

    def may_be_a_child(self, today: date) -> bool:
        """With only a year, until the last day on which they can turn 18."""
        born = f"{self.born}-12-31"[:10]
        return bool(self.born) and f"{today.year - _ADULT}-{today:%m-%d}" < born


def with_facts(known: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A year alone does not replace a date in that year."""
    joined = {**known, **given}
    if str(known.get("born", "")).startswith(given.get("born") or "-"):
        joined["born"] = known["born"]
    return Particulars(**joined).stored


def read_fact(key: str, written: str, order: Order | None = None) -> str | int:
    """`key` is a field of `Particulars`. `order` settles a date of birth such as 03/04/2010."""
    text = one_line(written, 60)
    value = _birth(text, order) if key == "born" else _READERS[key][0](text)
    if not value:
        like = "1985 or 1985-03-24" if key == "born" else _READERS[key][1]
        raise KibitzError(f"“{one_line(text, 30)}” is no {LABELS[key]}. Write it like {like}.")
    return value


def is_blank(written: str) -> bool:
    return bool(re.fullmatch(r"[-–—?0/. ]*|n/a|none|unr(ated)?", written.strip(), re.IGNORECASE))


def _birth(text: str, order: Order | None) -> str:
    year = re.fullmatch(r"((?:19|20)\d\d)(?:[/.-]00[/.-]00)?|00[/.-]00[/.-]((?:19|20)\d\d)", text)
    if year:
        return (year[1] or year[2]) * (int(year[1] or year[2]) <= date.today().year)
    found = readings(text)
    if not re.search(r"\d{4}", text):  # of two digits, the latest that has passed
        found = {o: day.replace(day.year - 100 * (day > date.today())) for o, day in found.items()}
    days = [found[order]] if order and order in found else sorted(set(found.values()))
    if len(days) > 1:
        raise AmbiguousDateError(f"“{text}” could be {days[0]} or {days[1]}. Write one of those.")
    return days[0].isoformat() if days and days[0] <= date.today() else ""


def _title(text: str) -> str:
    bare = text.upper()
    full = "W" * bare.startswith("W") + _SHORT_TITLES.get(bare.removeprefix("W"), "")
    return next((title for title in (bare, full) if title in _TITLES), "")


def _rating(text: str) -> int:
    number = re.fullmatch(r"([0-9]{3,4})(?: ?[A-Za-z*?]|[pP/-][0-9]{1,3})?", text)
    return int(number[1]) if number and LOWEST_RATING <= int(number[1]) <= HIGHEST_RATING else 0


def _fitting(pattern: str) -> Callable[[str], str]:
    return lambda text: text.upper() if re.fullmatch(pattern, text, re.ASCII) else ""


_READERS: dict[str, tuple[Callable[[str], str | int], str]] = {
    "name": (lambda text: text if re.search(r"[^\W\d]", text) else "", "van der Berg, Ed"),
    "fide_id": (_fitting(r"\d{4,11}"), "1503014"),
    "fide_rating": (_rating, "1850"),
    "national_id": (_fitting(r"[A-Za-z\d][A-Za-z\d/-]{0,10}"), "12345678 or 123456A"),
    "national_rating": (_rating, "1850"),
    "federation": (_fitting("[A-Za-z]{3}"), "ENG or USA"),
    "title": (_title, "FM or WGM"),
    "sex": (lambda text: _SEXES.get(text.lower(), ""), "m or w"),
}
