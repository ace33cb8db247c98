"""The times that a player offers, as they write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.club.dates import WEEKDAYS, Order, month_called, read_date, readings
from bot.errors import KibitzError
from bot.text import normalise, one_line

MOST_OFFERS = 4
_TIME = re.compile(
    r"(?:\bat |@ ?)?(?<![0-9/.:-])(?P<hour>[0-9]{1,2})"
    r"(?:[:.h](?P<minute>[0-9]{2}))? ?(?:(?P<half>[ap])\.?m\.?)?(?![0-9/.:-]|\w)"
)
_FURTHEST = timedelta(days=300)  # a date beyond that has more likely just passed
_FILLERS = ("st", "nd", "rd", "th", "the", "of")
_EXAMPLE = "Write a day and a time, such as Tue 19:30, tomorrow 7pm or 14 March 20:00."


def read_times(text: str, zone: ZoneInfo, now: datetime, order: Order | None) -> list[datetime]:
    """One to a line. `order` settles a date such as 03/04."""
    lines = [
        one_line(line, 60) for line in re.split(r"[\n;]| or ", normalise(text)) if line.strip()
    ]
    if not 0 < len(lines) <= MOST_OFFERS:
        raise KibitzError(f"Offer from 1 to {MOST_OFFERS} times, one to a line. {_EXAMPLE}")
    found = set()
    for line in lines:
        try:
            found.add(_moment(line.lower(), now.astimezone(zone), order))
        except KibitzError as error:
            raise KibitzError(f"“{line}”: {error}") from None
    return sorted(found)


def read_day(text: str, today: date, order: Order | None) -> date:
    """The next such day, or else one that has just passed."""
    written = " ".join(one_line(text).lower().replace(",", " ").split())
    bare = re.sub(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? ?", "", written)
    is_to_come = written == "tomorrow" or not bare
    with suppress(KibitzError):
        is_to_come |= bool(_dates(bare, today))
    if is_to_come:
        return _day(written, datetime.combine(today, time.min), time.max, order)
    return read_date(written, today, order)


def _moment(text: str, now: datetime, order: Order | None) -> datetime:
    clocks = [found for found in _TIME.finditer(text) if found["minute"] or found["half"]]
    # 14.03 is a date beside 19:30, and a time beside Tuesday.
    clocks = [found for found in clocks if ":" in found[0] or found["half"]] or clocks[-1:]
    if len(clocks) != 1:
        raise KibitzError(f"I see {'several times' if clocks else 'no time'} there. {_EXAMPLE}")
    [clock] = clocks
    at = _time_of(clock)
    rest = " ".join(f"{text[: clock.start()]} {text[clock.end() :]}".replace(",", " ").split())
    day = _day(rest.removeprefix("on "), now, at, order)
    if not now.date() <= day <= now.date() + _FURTHEST:
        raise KibitzError("That day has passed, or is too far ahead.")
    moment = datetime.combine(day, at, now.tzinfo).astimezone(UTC)
    if moment.astimezone(now.tzinfo).time() != at:
        raise KibitzError("The clocks skip that time.")
    if moment <= now:
        raise KibitzError("That time has passed.")
    return moment


def _time_of(clock: re.Match[str]) -> time:
    hour, minute, half = int(clock["hour"]), int(clock["minute"] or 0), clock["half"]
    if minute > 59 or hour > (12 if half else 23):
        raise KibitzError("There is no such time of day.")
    if not half and len(clock["hour"]) == 1 and hour:
        raise KibitzError(
            f"Is that morning or evening? Add am or pm, or write {hour + 12}:{minute:02}."
        )
    return time(hour % 12 + 12 * (half == "p") if half else hour, minute)


def _day(text: str, now: datetime, at: time, order: Order | None) -> date:
    today, (first, _, rest) = now.date(), text.partition(" ")
    if text in ("today", "tonight", "tomorrow"):
        return today + timedelta(text == "tomorrow")
    first = first.rstrip(".")
    weekday = next(
        (n for n, name in enumerate(WEEKDAYS) if first[2:] and name.startswith(first)), None
    )
    if weekday is not None and not rest:
        ahead = (weekday - today.weekday()) % 7
        return today + timedelta(ahead or 7 * (at <= now.time()))
    days = _dates(text if weekday is None else rest, today)
    if fitting := {o: day for o, day in days.items() if weekday in (None, day.weekday())}:
        if len({*fitting.values()}) == 1 or order:
            return fitting.get(order or Order.DAY_FIRST) or next(iter(fitting.values()))
        raise KibitzError("That could have the day or the month first. Write the month's name.")
    raise KibitzError(
        "That date is on another day of the week." if days else f"I see no day there. {_EXAMPLE}"
    )


def _dates(text: str, today: date) -> dict[Order, date]:
    """Without a year, the next such day."""
    words = (word for word in re.findall(r"[^\W\d]+", text) if word not in _FILLERS)
    if unknown := [word for word in words if not month_called(word)]:
        if re.search("[0-9]", text):
            raise KibitzError(f"I do not know “{unknown[0]}”. A time zone goes in its own box.")
        return {}
    if re.search("[0-9]{4}|([0-9]+[/.-]){2}[0-9]", text):
        return readings(text)
    bare = text.rstrip(".")
    between = found[1] if (found := re.fullmatch("[0-9]+([/.-])[0-9]+", bare)) else " "
    return {
        order: day
        for year in (today.year + 1, today.year)
        for order, day in readings(f"{bare}{between}{year}").items()
        if today <= day <= today + _FURTHEST
    }
