"""Times as players write them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.club.dates import Order
from bot.errors import KibitzError
from bot.tournaments.scheduling.times import read_times

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 9, 19, 0, tzinfo=UTC)  # a Tuesday, 20:00 in Berlin


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("Tue 19:30", "03-16 18:30"),
        ("tuesday 21.15", "03-09 20:15"),
        ("Thurs. at 7:30 p.m.", "03-11 18:30"),
        ("7pm tomorrow", "03-10 18:00"),
        ("tonight 22h30", "03-09 21:30"),
        ("12am on Friday", "03-11 23:00"),
        ("Sun 14 March, 09:00", "03-14 08:00"),
        ("March 14th 8PM", "03-14 19:00"),
        ("14.03. 19:30", "03-14 18:30"),
        ("14.03 19.30", "03-14 18:30"),
        ("3/14 10:00", "03-14 09:00"),
        ("Sat 03/04 19:00", "04-03 17:00"),
        ("2027-03-30 19:00", "03-30 17:00"),  # summer time has begun
    ],
)
def test_a_time_is_read_in_the_writers_zone(text, utc):
    assert [f"{each:%Y-%m-%d %H:%M}" for each in read_times(text, BERLIN, NOW, None)] == [
        f"2027-{utc}"
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Wed 7:30", "morning or evening"),
        ("05/04 19:00", "day or the month first"),
        ("Monday 14 March 19:00", "another day of the week"),
        ("28 March 02:30", "clocks skip"),
        ("today 18:00", "has passed"),
        ("31/12/9999 23:59", "too far ahead"),
        ("Friday evening", "no time"),
        ("19:00", "no day"),
        ("Fri 19:00 to 21:00", "several times"),
        ("Fri 25:00", "no such time"),
        ("Fri 19:00 EST", "no day"),
        ("12 March 19:00 EST", "zone"),
        ("Fri 7pm\n" * 5, "from 1 to 4"),
    ],
)
def test_a_doubtful_time_gets_a_question(text, said):
    with pytest.raises(KibitzError, match=said):
        read_times(text, BERLIN, NOW, None)


def test_several_times_and_the_clubs_date_order():
    found = read_times("04/05 19:00\r\nFri 7pm or Sat 7pm", BERLIN, NOW, Order.MONTH_FIRST)
    assert [f"{each:%m-%d}" for each in found] == ["03-12", "03-13", "04-05"]
