"""The tables of a saved web page."""

import pytest

from bot.errors import KibitzError
from tests.imports.test_rows import DRAW, WIN, days, games, read

HEADER = ("White", "Black", "Result")


def table(*rows):
    """A cell that begins with a tag is left as it is."""
    cells = ("".join(c if c.startswith("<td") else f"<td>{c}</td>" for c in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in cells) + "</table>"


def page(body):
    return f'<!DOCTYPE html>\n<html><head><meta name="a" content="b, c"></head><body>{body}</html>'


GAME = table(HEADER, ("Ann", "Ben", "1-0"))
MENU = table(("Home",), ("News",))


@pytest.mark.parametrize(
    "text",
    [
        page(GAME),
        GAME.upper().replace("ANN", "Ann").replace("BEN", "Ben"),
        f'<?xml version="1.0" encoding="utf-8"?>\n{page(GAME)}',
        page(GAME).encode("utf-16"),
        page(GAME.replace("</td>", "").replace("</tr>", "").replace("<td>", "<td><div>")),
        page(table((MENU, table((GAME,))), ("Footer", ""))),
        page(f"<h2>Players</h2>{MENU}{GAME}<script>'{GAME}'</script><!-- {GAME} -->"),
        page(table(HEADER, (table(("<img src=a.png>", "Ann")), "<b>B</b>en&nbsp;", "1&ndash;0"))),
        page(table(("<td colspan=2>White", "Black", "Result"), ("GM", "Ann", "Ben", "1-0"))),
        page(table(("White", "<td colspan=3>Result", "Black"), ("Ann", "1", "-", "0", "Ben"))),
    ],
    ids=range(10),
)
def test_a_pages_game_is_found_once(text):
    batch = read(text)
    assert games(batch) == [WIN] and not batch.roster


def test_each_table_has_the_date_of_its_heading():
    prizes = table(("First", "£20"), ("Second", "£10"))
    second = GAME.replace("<table>", "<table><caption>Round 2, 15 Sep 2026</caption>")
    batch = read(page(f"<h2>Round 1, 8 Sep 2026</h2>{GAME}{second}{prizes}"))
    assert days(batch) == ["2026-09-08", "2026-09-15"]
    assert [str(entry.place) for entry in batch.entries] == ["Table 1, row 2", "Table 2, row 2"]
    assert batch.skipped[0].startswith("“Table 3” is not read")


def test_cells_that_span_rows():
    rows = ("Ann", "Ben", "<td rowspan=2>2026-09-08", "1-0"), ("Ann", "Ben", "½-½")
    batch = read(page(table(("White", "Black", "Date", "Result"), *rows)))
    assert games(batch) == [WIN, DRAW] and days(batch) == ["2026-09-08"] * 2
    top = (
        "<td rowspan=2>Name",
        "<td rowspan=2>Rating",
        "<td colspan=2>Rounds",
        "<td rowspan=2>Pts",
    )
    rows = ("Ann", "1800", "W2", "D2", "1½"), ("Ben", "1700", "L1", "D1", "½")
    batch = read(page(table(top, ("1", "2"), *rows)))
    assert games(batch) == [WIN, DRAW] and not any("standings" in note for note in batch.notes)


def test_vega_shows_colours_and_forfeits_only_by_class():
    def cell(score, kind, opponent):
        return f'<td><div class="res">{score}</div><div class="c{kind}">{opponent}  </div>'

    def player(number, name, rating):
        return f"<div><span>{name}</span></div><div>{number}</div><div>-</div><div>{rating}</div>"

    rows = (
        ("1", player(1, "Lee,Ann", 1832), cell(1, "b", 2), cell(1, "f", 2), cell("½", "f", "BYE")),
        ("2", player(2, "Ray,Ben", 0), cell(0, "w", 1), cell(0, "f", 1), " "),
    )
    batch = read(page(table(("#", "Player", "1", "2", "3"), *rows)))
    assert games(batch) == [("Ray,Ben", "Lee,Ann", 0)] and batch.entries[0].first_is_white
    assert batch.skipped == [
        "Row 2, round 2: a forfeit (Lee,Ann – Ray,Ben)",
        "Row 2, round 3: a bye (Lee,Ann)",
    ]
    assert batch.side_ratings == {"Lee,Ann": 1832}


def test_nothing_outside_the_page_is_read(tmp_path):
    (other := tmp_path / "other.html").write_text("Cleo")
    head = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{other.as_uri()}">]><iframe src="{other}"></iframe>'
    assert games(read(head + GAME.replace("Ann", "&x;"))) == [("&x;", "Ben", 1)]


@pytest.mark.parametrize(
    "body",
    ["<div>" * 2000 + GAME, GAME * 1001, "<table>" + "<tr><td colspan=60 rowspan=999>" * 9],
    ids=["deep", "tables", "cells"],
)
def test_a_page_past_a_limit_is_refused(body):
    with pytest.raises(KibitzError, match="limit"):
        read(page(body))


def test_a_huge_span_stays_within_the_table():
    wide = "<td colspan=999999999 rowspan=999999999>Notes"
    assert games(read(page(table((*HEADER, wide), ("Ann", "Ben", "1-0"))))) == [WIN]
