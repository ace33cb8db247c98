"""The dates in a file or a sheet: finding one among words, and settling which day it means."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from bot.club.dates import (
    AmbiguousDateError,
    Order,
    check_played,
    latest_readings,
    month_called,
    readings,
    spelt_out,
)
from bot.errors import KibitzError
from bot.imports.batch import Batch
from bot.text import one_line

WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
ROUND = r"(?:round|runde|ronde|ronda|rnd|rd)"
_DAY, _MONTH, _YEAR = r"\d{1,2}(?:st|nd|rd|th|er)?", r"([^\W\d]{3,10})\.?", r"(?:19|20)\d\d"
# A lookahead, so that a false start such as "night 8" does not use up the real date's day.
_DATE = re.compile(
    r"(?<![\w/.-])(?=(\d{4}[-./]\d{1,2}[-./]\d{1,2}|\d{1,2}[-./]\d{1,2}[-./](?:\d{4}|\d\d)"
    rf"|{_DAY}\.?[ -]?(?:of )?{_MONTH}(?:,? {_YEAR}|-{_YEAR}|-\d\d)?"
    rf"|{_MONTH} {_DAY}(?:,? {_YEAR})?)(?![\w/]|:\d))",
    re.IGNORECASE,
)
_COUNTS = re.compile(
    rf"\b(?:{ROUND}|week|session|board|game|match|group|section|division|div|under|top)\.? ?#?$",
    re.I,
)
_ONLY_DAY_AND_MONTH = re.compile(
    rf"(?:(?:{WEEKDAY}|club|night|date|results|played|on|for)\W{{1,3}}){{0,4}}"
    r"(?!1/2$)(\d{1,2}/\d{1,2}|\d{1,2}\.\d{1,2}\.):?",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"(?<![\w/.:-])(?!1/2\b)(?:\d\d?/\d\d?(?![\w/])|\d\d?\.\d\d?\.(?!\d))")
_OF_AN_EVENING = (
    rf"(?:{WEEKDAY}|{ROUND}|chess|club|night|evening|week|results|games|meeting|session|played)\b"
)
_BEFORE_A_DAY = re.compile(
    rf"(?:{_OF_AN_EVENING}|(?:of|on|for|from|the)\b|[\W\d])*|.*\b{WEEKDAY}\W+", re.IGNORECASE
)
_AFTER_A_DAY = re.compile(rf" ?(?:[^\w ]|$|{_OF_AN_EVENING})", re.IGNORECASE)
_LONGEST = 200


def find_date(text: str) -> tuple[int, int] | None:
    """Where the first date is. In "Round 3 June 2026", the 3 is the round's."""
    for found in _DATE.finditer(text, endpos=_LONGEST):
        month = found[2] or found[3]
        is_a_count = month and found[1][0].isdigit() and _COUNTS.search(text[: found.start()])
        if (not month or month_called(month)) and not is_a_count:
            return found.span(1)
    short = _ONLY_DAY_AND_MONTH.fullmatch(text)
    return short.span(1) if short else None


def date_in(text: str) -> str:
    span = find_date(text)
    return text[span[0] : span[1]] if span else ""


def date_in_a_title(text: str) -> str:
    """A bare 9/15 counts too, beside words such as Week 2. Elsewhere it may be a score."""
    if (written := date_in(text)) or not (written := like_a_date(text)):
        return written
    before, _, after = text.partition(written)
    stands_apart = _BEFORE_A_DAY.fullmatch(before) and _AFTER_A_DAY.match(after)
    return written if stands_apart and not _COUNTS.search(before) else ""


def like_a_date(text: str) -> str:
    found = _DAY_AND_MONTH.search(text, endpos=_LONGEST)
    return found[0] if found and readings(f"{found[0]} 2000") else ""


@lru_cache(maxsize=4096)
def all_readings(text: str, today: date) -> dict[Order, date]:
    return readings(text) or latest_readings(text, today)


class DateRules(NamedTuple):
    today: date
    order: Order | None  # as the organiser gave it for this file
    usual_order: Order | None  # the server's
    zone: str


class Calendar:
    """Reads one table's dates, all in one order."""

    def __init__(self, batch: Batch, today: date, order: Order) -> None:
        self.today, self._batch, self._order = today, batch, order
        self._days: dict[str, int] = {}
        self._has_noted_a_year = False

    def day(self, text: str) -> int:
        if text not in self._days:
            self._days[text] = self._read(text).toordinal()
        return self._days[text]

    def _read(self, text: str) -> date:
        shown = one_line(text, 30)
        if self._order not in (found := all_readings(text, self.today)):
            kind = f"a {self._order} date" if found else "a date"
            raise KibitzError(f"I cannot read “{shown}” as {kind}. Write it like {self.today}.")
        day = found[self._order]
        if not self._has_noted_a_year and not readings(text):
            self._has_noted_a_year = True
            self._batch.notes.append(
                f"A date without a year is the latest such day: “{shown}” is {spelt_out(day)}."
            )
        return check_played(day, self.today)


def calendars(
    batch: Batch, tables: Sequence[Collection[str]], rules: DateRules
) -> Iterator[Calendar]:
    """One for each table's dates. A table's own evidence counts before the rest of the file's."""
    today, order, usual_order, _ = rules

    def possible(texts: Iterator[str]) -> set[Order]:
        return set(Order).intersection(*filter(None, (all_readings(t, today) for t in texts)))

    def is_unclear(text: str) -> bool:
        return len(set(all_readings(text, today).values())) > 1

    in_the_file, has_noted = possible(chain(*tables)), False
    for texts in tables:
        orders, unclear = possible(iter(texts)), next(filter(is_unclear, texts), None)
        if order:
            orders = {order}
        elif len(orders) > 1 and len(in_the_file) == 1:
            orders = in_the_file
        elif unclear and len(orders) != 1:
            shown, days = one_line(unclear), all_readings(unclear, today)
            if usual_order is None:
                one, other = map(spelt_out, days.values())
                raise AmbiguousDateError(
                    f"The dates are ambiguous: “{shown}” could be {one} or {other}. Import again "
                    "with dates:day-first or dates:month-first, or set the order once with "
                    "/club settings date_order:."
                )
            if not has_noted:
                batch.notes.append(
                    f"Dates are read {usual_order}, as this server is set to: “{shown}” is "
                    f"{spelt_out(days[usual_order])}."
                )
            orders, has_noted = {usual_order}, True
        yield Calendar(batch, today, min(orders, default=usual_order or Order.DAY_FIRST))
