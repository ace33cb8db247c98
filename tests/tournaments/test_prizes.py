"""Who wins which prize."""

from dataclasses import asdict
from datetime import date

import pytest

from bot.errors import KibitzError
from bot.tournaments.event import Entrant, Event, EventTable, Placing
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.prizes import awards, read_prizes

TAGS = ("seniors", "juniors")
FIELD = [
    ("Ann", 2000, ["seniors"]),
    ("Ben", 1550, []),
    ("Cleo", 1800, []),
    ("Dev", 1599, ["juniors"]),
    ("Eve", 1600, ["seniors"]),
    ("Finn", 0, ["juniors"]),
]


def won(text=None, several=False, places=range(1, 7)):
    entrants = [Entrant(n, name, rating, tags=tags) for n, (name, rating, tags) in enumerate(FIELD)]
    listed = [asdict(prize) for prize in read_prizes(text, TAGS)] if text else []
    event = Event(
        "Cup", Swiss(), 5, date.min, entrants, prizes={"list": listed, "several": several}
    )
    rows = [Placing(e, place, 7 - place) for e, place in zip(entrants, places, strict=True)]
    return {
        "+".join(prize.name for prize in each.prizes): " ".join(
            r.entrant.name for r in each.winners
        )
        for each in awards(EventTable(event, rows))
    }


def test_the_winner_does_not_take_the_senior_prize_too():
    assert won() == {"1st": "Ann", "2nd": "Ben", "3rd": "Cleo", "juniors": "Dev", "seniors": "Eve"}
    assert won(several=True)["seniors"] == "Ann"


def test_places_come_before_bands_unless_a_band_is_worth_more():
    assert won("U1600, 1st, 2nd") == {"1st": "Ann", "2nd": "Ben", "U1600": "Dev"}
    assert won("1st: £1,000, 2nd £20, U1600: £25") == {"1st": "Ann", "2nd": "Cleo", "U1600": "Ben"}
    assert won("1st: £50, 2nd: £20, U1600: £20")["2nd"] == "Ben"


def test_a_bands_figure_is_no_amount():
    prizes = read_prizes("U1600 £100, 1400-1599 - 20 €, juniors $5", TAGS)
    assert [(p.name, p.amount) for p in prizes] == [
        ("U1600", 100),
        ("1400–1599", 20),
        ("juniors", 5),
    ]


def test_bands_go_by_the_starting_rating_and_the_unrated_are_in_none():
    assert won("Under 1600; 2nd U1600; 3rd U1600; 1600-1799; unrated") == {
        "U1600": "Ben", "2nd U1600": "Dev", "3rd U1600": "", "1600–1799": "Eve", "unrated": "Finn",
    }  # fmt: skip


def test_those_whom_nothing_separates_share():
    assert won("First prize, 2nd place, 3., best junior", places=(1, 1, 3, 3, 5, 6)) == {
        "1st+2nd": "Ann Ben", "3rd": "Cleo Dev", "juniors": "Finn",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1st, veterans", "I cannot tell who wins “veterans”"),
        ("1st, 3rd", "none for 2nd"),
        ("1st, winner", "1st is there twice"),
        ("1st a book", "a colon comes before"),
    ],
)
def test_an_unclear_list_is_refused(text, said):
    with pytest.raises(KibitzError, match=said):
        read_prizes(text, TAGS)
