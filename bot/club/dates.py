"""Dates as people write them. One that could be read two ways is never guessed."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import lru_cache
from zoneinfo import ZoneInfo

from bot.errors import KibitzError
from bot.text import one_line

_MONTH_NAMES = (
    "january januar januari janner janvier enero gennaio janeiro",
    "february februar februari fevrier febrero febbraio fevereiro",
    "march marz maerz mrz maart mrt mars marzo marco",
    "april avril abril aprile",
    "may mai mei mayo maggio maio maj",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august augustus augusti aout agosto",
    "september septembre septiembre setiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro desember",
)
# A month's name may be cut short, but never run on: Junior is not June.
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"  # juin or juillet
}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_TIME = re.compile(
    r"(?:[t ,]| at )+\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]\.?m\.?)?"
    r" ?([a-z]{1,4})? ?([+-]\d\d?:?\d{0,2})?$"
)
_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?):([0-5]\d)(?::([0-5]\d))?(?:\.\d+)?\s?(?:([ap])\.?m)?")
_UNIX_TIME = re.compile(r"1\d{9}(\d{3})?")  # in seconds or milliseconds
_WITH_A_ZONE = re.compile(r"(\d{4}-\d\d-\d\d[T ][\d:.]{5,18}) ?(?:Z|UTC|GMT|([+-]\d\d(?::?\d\d)?))")
_SERIAL = re.compile(r"[2-6]\d{4}(\.\d+)?")  # a date cell that lost its format
_WITHOUT_A_YEAR = re.compile(
    r"(?:[^\W\d]{2,10}\.?,? )?(?:the )?(?P<date>\d{1,2}/\d{1,2}|\d{1,2}\.\d{1,2}\.|\d\d-\d\d"
    r"|\d{1,2}[a-z]{0,2}\.?[ /-]?(?:of )?[^\W\d]{3,10}\.?|[^\W\d]{3,10}\.?[ /-]?\d{1,2}[a-z]{0,2})",
    re.IGNORECASE,
)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_EARLIEST = date(1900, 1, 1)
_DAY = 86_400  # seconds
_LONGEST = 100  # characters, with room for a weekday, a time and a zone


class Order(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class AmbiguousDateError(KibitzError):
    """It would not be, if the server had a date order."""


@lru_cache(maxsize=4096)
def readings(text: str) -> dict[Order, date]:
    """The date under each order that gives one. Where order is no matter, both are there."""
    if len(text) > _LONGEST:
        return {}
    plain = _TIME.sub("", _plain(text))
    if _UNIX_TIME.fullmatch(plain):
        return dict.fromkeys(Order, date(1970, 1, 1) + timedelta(seconds=int(plain[:10])))
    if _SERIAL.fullmatch(plain):
        return dict.fromkeys(Order, _SPREADSHEET_EPOCH + timedelta(days=int(float(plain))))
    plain = re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", plain)
    numbers = re.findall(r"\d+", plain)
    months = [month for word in re.findall("[a-z]{3,}", plain) if (month := month_called(word))]
    if len(numbers) == 2 and months:
        day, year = numbers if len(numbers[0]) < 4 else numbers[::-1]
        orders = dict.fromkeys(Order, (year, str(months[-1]), day))
    elif len(numbers) != 3 or months:
        return {}
    elif len(numbers[0]) == 4:
        orders = dict.fromkeys(Order, (numbers[0], numbers[1], numbers[2]))
    else:
        first, second, year = numbers
        orders = {Order.DAY_FIRST: (year, second, first), Order.MONTH_FIRST: (year, first, second)}
        if re.search(r"\d\. ?\d+\.", plain):  # nobody who writes dots puts the month first
            orders[Order.MONTH_FIRST] = orders[Order.DAY_FIRST]
    found = {}
    for order, (year, month_number, day) in orders.items():
        with suppress(ValueError, OverflowError):
            century = (2000 if int(year) < 70 else 1900) if len(year) == 2 else 0
            if (when := date(century + int(year), int(month_number), int(day))) >= _EARLIEST:
                found[order] = when
    return found


def in_zone(text: str, zone: ZoneInfo) -> str:
    """A Unix time, or one that names its zone, by the club's clocks. Other text stays as it is."""
    with suppress(ValueError, OverflowError):
        if _UNIX_TIME.fullmatch(text):
            moment = datetime.fromtimestamp(int(text[:10]), UTC)
        elif written := _WITH_A_ZONE.fullmatch(text):
            moment = datetime.fromisoformat(written[1] + (written[2] or "Z"))
        else:
            return text
        # Midnight is how programs write a bare date, and a club in UTC may have set no zone.
        if moment.time() != time() and not (zone.key == "UTC" and moment.utcoffset()):
            return f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}"
    return text


def time_of_day(text: str) -> int | None:
    """In seconds, of a time that stands alone or after a date."""
    if _UNIX_TIME.fullmatch(text):
        return int(text[:10]) % _DAY
    if serial := _SERIAL.fullmatch(text):
        return round(float(serial[1]) * _DAY) if serial[1] else None
    if not (clock := _CLOCK.search(text[:_LONGEST].lower())):
        return None
    hours = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    return 3600 * hours + 60 * int(clock[2]) + int(clock[3] or 0)


def possible_orders(texts: Iterable[str]) -> set[Order]:
    """The orders under which every readable date in a column makes sense."""
    return set(Order).intersection(*(found for text in set(texts) if (found := readings(text))))


def spelt_out(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def check_played(day: date, today: date) -> date:
    # A day's grace, for a club east of the zone that its server is set to.
    if day > today + timedelta(days=1):
        raise KibitzError(f"{spelt_out(day)} is in the future.")
    return day


def read_date(text: str | None, today: date, order: Order | None = None) -> date:
    """A date typed into a command. None means today. `order` settles one that has two readings."""
    word = (text or "today").strip().lower()
    if word in ("today", "yesterday"):
        return today - timedelta(days=word == "yesterday")
    if word.startswith("last ") and word[5:] in WEEKDAYS:
        return read_date(word[5:], today - timedelta(days=1))
    if word in WEEKDAYS:
        return today - timedelta(days=(today.weekday() - WEEKDAYS.index(word)) % 7)
    found = readings(word) or latest_readings(word, today)
    days = [found[order]] if order and order in found else sorted(set(found.values()))
    if len(days) > 1:
        raise AmbiguousDateError(
            f"“{one_line(word, 30)}” could be {spelt_out(days[0])} or {spelt_out(days[1])}. "
            f"Write it as {days[0]} or {days[1]}, or have an organiser set "
            "/club settings date_order: once."
        )
    if not days:
        raise KibitzError(f"I cannot read “{one_line(word, 30)}” as a date. Write it like {today}.")
    return check_played(days[0], today)


def local_day(utc_date: str, utc_time: str, zone: str) -> date | None:
    """The sites date a game in UTC, where an American club's evening is the next day."""
    try:
        began = datetime.strptime(f"{utc_date} {utc_time}Z", "%Y.%m.%d %H:%M:%S%z")
        return began.astimezone(ZoneInfo(zone)).date()
    except (ValueError, OverflowError):
        return None


def latest_readings(text: str, today: date) -> dict[Order, date]:
    """Like `readings`, for a date without a year: the latest such day that is not in the future."""
    if len(text) > _LONGEST or not (written := _WITHOUT_A_YEAR.fullmatch(_TIME.sub("", text))):
        return {}
    return {
        order: day
        for year in range(today.year - 4, today.year + 1)  # back to a 29 February
        for order, day in readings(f"{written['date']} {year}").items()
        if day <= today
    }


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower().strip()


def month_called(word: str) -> int | None:
    return _MONTHS.get(_plain(word))
