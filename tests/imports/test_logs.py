"""A file that holds one game twice."""

from datetime import date

import pytest

from bot.club.ledger.change import Change
from bot.club.results import corrections
from bot.imports.match.answers import RepeatAnswer
from bot.storage.tables import results
from tests.club.office import ANN, BEN, HEADER, lines

GAME, OTHER_GAME = "https://lichess.org/abcd1234", "https://lichess.org/wxyz5678"
LOG = "Date,Player,Opponent,Result,Colour,Game ID,Link\n"
FORM = "Timestamp,Your name,Opponent,Result,Colour\n"
TWICE, ASKED = "In the file twice, so counted once", "Check these games"
REPEATS = "Already recorded, so left out"


@pytest.fixture
async def known(quick):
    await quick.load("Name\nAnn Lee\nBenjamin Ray")
    return quick


async def read(club, text):
    """How many rows are games, repeats, questions and problems."""
    previewed = await club.answer(await club.file(text), accepts_proposals=True)
    return tuple(len(lines(previewed, s)) for s in ("Games", TWICE, ASKED, "Fix these first"))


@pytest.mark.parametrize("names", ["Benjamin Ray,Ann Lee", "Ben Ray,ann"])
@pytest.mark.parametrize(
    ("ann", "ben", "counts"),
    [
        ("Win,White", "Loss,Black", (1, 1, 0, 0)),
        ("Win,,7", "Loss,,7", (1, 1, 0, 0)),
        (f"Win,,,{GAME}", f"Loss,,,{GAME}/black", (1, 1, 0, 0)),
        ("Win,White", f"Loss,Black,,{GAME}", (1, 1, 0, 0)),
        ("Win,White", "Win,Black", (0, 0, 0, 1)),
        ("Win,,7", "Draw,,7", (0, 0, 0, 1)),
        (f"Win,,,{GAME}", f"Win,,,{GAME}", (0, 0, 0, 1)),
        ("Win", "Loss", (1, 0, 1, 0)),
        ("Win,White", "Loss", (1, 0, 1, 0)),
        ("Win,White,1", "Loss,Black,2", (1, 0, 1, 0)),
        ("Win,White,1", "Win,Black,2", (2, 0, 0, 0)),
        ("Win", "Win", (2, 0, 0, 0)),
        ("Win,White", "Loss,White", (2, 0, 0, 0)),
        (f"Win,,,{GAME}", f"Loss,,,{OTHER_GAME}", (2, 0, 0, 0)),
    ],
)
async def test_a_row_from_each_side(known, names, ann, ben, counts):
    text = f"{LOG}2026-09-15,Ann Lee,Benjamin Ray,{ann}\n2026-09-15,{names},{ben}"
    assert await read(known, text) == counts


async def test_each_side_answers_one_game_of_its_own_day(quick):
    ann, ben = "Ann,Ben,Win,White\n", "Ben,Ann,Loss,Black\n"
    text = f"{LOG}2026-09-15,{ann}2026-09-15,{ann}2026-09-15,{ben}2026-09-16,{ben}"
    previewed = await quick.file(text)
    assert lines(previewed, TWICE) == ["Row 4: the same game as row 2"]
    assert previewed.summary.amount == "3 games"


async def test_without_dates_colours_prove_it_only_if_every_row_has_its_other_side(quick):
    text = "Player,Opponent,Result,Colour\nAnn,Ben,Win,White\nBen,Ann,Loss,Black\n"
    assert await read(quick, text) == (1, 1, 0, 0)
    assert await read(quick, text + "Ann,Cleo,Win,White") == (2, 0, 1, 0)


@pytest.mark.parametrize(("column", "cells"), [("Round", "12"), ("Pool", ["main", "blitz"])])
async def test_another_round_or_pool_is_another_game(quick, column, cells):
    await quick.do(Change.add_pool, "blitz")
    rows = f"2026-09-15,Ann,Ben,Win,{cells[0]}\n2026-09-15,Ben,Ann,Loss,{cells[1]}"
    assert await read(quick, f"Date,Player,Opponent,Result,{column}\n{rows}") == (2, 0, 0, 0)


async def test_the_side_with_the_link_is_kept(quick):
    await quick.load(f"{LOG}2026-09-15,Ann,Ben,Win,White\n2026-09-15,Ben,Ann,Loss,Black,,{GAME}")
    async with quick.read() as reader:
        assert (await reader.result(1)).url == GAME


async def test_a_game_with_both_its_sides_takes_no_third(quick):
    rows = (f"Ann,Ben,Win,White,,{GAME}", f"Ben,Ann,Loss,Black,,{GAME}", "Ben,Ann,Loss,Black")
    assert await read(quick, LOG + "".join(f"2026-09-15,{r}\n" for r in rows)) == (2, 1, 0, 0)


async def test_links_to_games(quick):
    rows = (f"{GAME}/black#3", "https://lichess.org/study/abcd1234", "", GAME)
    text = "White,Black,Result,URL\n" + "".join(f"Ann,Ben,1-0,{url}\n" for url in rows)
    previewed = await quick.file(text)
    assert lines(previewed, TWICE) == ["Row 5: the same game as row 2"]
    await quick.record(previewed)
    async with quick.read() as reader:
        assert sorted(result.url or "" for result in await reader.results(limit=9)) == [
            "",
            "",
            GAME,
        ]


@pytest.mark.parametrize(("answer", "games"), [(RepeatAnswer.KEEP, 1), (RepeatAnswer.ANOTHER, 2)])
async def test_without_colours_it_is_a_question(quick, answer, games):
    asked = await quick.file(f"{LOG}2026-09-15,Ann,Ben,Win\n2026-09-15,Ben,Ann,Loss")
    assert lines(asked, ASKED) == [
        "Row 3, Ben 0–1 Ann · 2026-09-15: is that the game in row 2 again?"
    ]
    await quick.record(await quick.answer(asked, all_games=answer))
    assert sum(result.endswith("counted") for result in await quick.results()) == games


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("ann", "ben", "asked"), [(",White", ",Black", 0), ("", "", 1)])
async def test_the_other_side_comes_after_the_first_was_recorded(known, step, ann, ben, asked):
    rows = [f"2026-09-15,Ann Lee,Benjamin Ray,Win{ann}\n", f"2026-09-15,Ben Ray,ann,Loss{ben}\n"]
    await known.load(LOG + rows[0])
    assert await read(known, LOG + "".join(rows[::step])) == (0, 1 - asked, asked, 0)


WON, LOST = "Ann,Ben,Win,White", "Ben,Ann,Loss,Black"


@pytest.mark.parametrize(
    ("rows", "counts"),
    [
        ([(15, WON), (16, LOST)], (1, 0, 1, 0)),
        ([(15, WON), (17, LOST)], (2, 0, 0, 0)),
        ([(15, WON), (16, "Ben,Ann,Loss,White")], (2, 0, 0, 0)),
        ([(15, WON), (15, WON)], (1, 0, 1, 0)),
        ([(15, WON), (15, WON), (15, LOST)], (1, 1, 1, 0)),
        ([(15, WON), (15, WON), (15, LOST), (15, LOST)], (2, 2, 0, 0)),
        ([(15, WON), (16, WON)], (2, 0, 0, 0)),
        ([(15, "Ann,Ben,Win"), (15, WON)], (1, 0, 1, 0)),
        ([(15, "Ann,Ben,Win"), (15, WON), (15, LOST)], (1, 1, 1, 0)),
        ([(15, WON), (15, LOST), (15, LOST), (15, "Ann,Ben,Draw,White")], (2, 1, 1, 0)),
        (
            [(15, WON), (15, "Ann,Ben,Win,Black"), (16, "Ben,Ann,Loss,White"), (16, LOST)],
            (2, 0, 2, 0),
        ),
    ],
)
async def test_a_form_may_be_sent_next_morning_or_twice(quick, rows, counts):
    text = "".join(f"2026-09-{day} 21:00:0{n},{row}\n" for n, (day, row) in enumerate(rows))
    assert await read(quick, FORM + text) == counts


@pytest.mark.parametrize(("heading", "asked"), [("Timestamp", 1), ("Date", 0)])
@pytest.mark.parametrize("day", [15, 16])
async def test_both_players_may_send_a_form_with_white_and_black(quick, heading, day, asked):
    text = f"{heading},White,Black,Result\n2026-09-15,Ann,Ben,1-0\n2026-09-{day},Ann,Ben,1-0"
    assert await read(quick, text) == (2 - asked, 0, asked, 0)


@pytest.mark.parametrize(
    ("header", "first", "second", "counts"),
    [
        (
            "Timestamp,White,Black,Result,Link",
            "15,Ann,Ben,1-0",
            f"15,Ann,Ben,1-0,{GAME}",
            (1, 0, 1, 0),
        ),
        ("Timestamp,Player 1,Player 2,Result", "15,Ann,Ben,1-0", "16,Ann,Ben,1-0", (1, 0, 1, 0)),
        ("Date,Name,Opponent,Result,Game", "15,Ann,Ben,W,7", "16,Ben,Ann,L,7", (1, 0, 1, 0)),
        ("Date,Name,Opponent,Result,Round", "15,Ann,Ben,W,R1", "15,Ben,Ann,L,1", (1, 0, 1, 0)),
        ("Date,Name,Opponent,Result,Round", "15,Ann,Ben,W,1", "15,Ben,Ann,L,", (1, 0, 1, 0)),
        ("Date,Name,Opponent,Did you win?", "15,Ann,Ben,No", "15,Ben,Ann,No", (0, 0, 0, 1)),
        ("Date,Name,Opponent,Did you win?", "15,Ann,Ben,Loss", "15,Ben,Ann,No", (2, 0, 0, 0)),
    ],
)
async def test_two_rows_that_are_not_quite_alike(quick, header, first, second, counts):
    assert await read(quick, f"{header}\n2026-09-{first}\n2026-09-{second}") == counts


async def test_a_repeat_is_asked_about_once(club):
    text = f"{FORM}2026-09-15 21:00,{WON}\n2026-09-16 08:00,{LOST}"
    await club.elo(BEN, ANN, 0, date(2026, 9, 22))
    asked = await club.file(text)
    assert lines(asked, ASKED)[0].endswith("is that the game in row 2 again?")
    await club.record(await club.answer(asked, all_games=RepeatAnswer.KEEP))
    again = await club.file(text)
    assert again.summary.is_empty and lines(again, TWICE) == ["Row 3: the same game as row 2"]
    assert await club.results() == ["Ben 0 Ann counted", "Ann 1 Ben counted", "Ann 1 Ben void"]


async def test_a_game_that_was_moved_is_known_by_either_side(known):
    ann, ben = "2026-09-15,Ann Lee,Benjamin Ray,Win,White\n", "2026-09-15,Ben Ray,ann,Loss,Black\n"
    await known.record(await known.answer(await known.file(LOG + ben), accepts_proposals=True))
    async with known.change("edit") as change:
        await change.update(results, {1: {"day": date(2026, 9, 1).toordinal()}})
    again = await known.file(LOG + ann + ben)
    assert again.summary.is_empty and "which is now #1" in lines(again, REPEATS)[0]


async def test_a_repeat_that_was_changed_since_says_so(quick):
    text = f"{HEADER}2026-09-15,Ann,Ben,1-0\n2026-09-15,Cleo,Dev,1-0"
    await quick.load(text)
    await quick.do(corrections.void_result, 2)
    assert lines(await quick.file(text), REPEATS) == [
        "Cleo 1–0 Dev · 2026-09-15, which is now #2 Cleo 1–0 Dev (15 Sep 2026, void)",
        "Ann 1–0 Ben · 2026-09-15",
    ]


async def test_a_corrected_score_is_a_change_and_another_order_of_names_is_none(quick):
    text = "Date,Player,Opponent,Result\n2026-09-15,Ann,Ben,Win"
    await quick.elo(BEN, ANN, 1, date(2026, 9, 15))
    await quick.load(text)
    assert lines(await quick.file(text), REPEATS) == ["Ann 1–0 Ben · 2026-09-15"]
    drawn = await quick.file(text.replace("Win", "Draw"))
    await quick.record(await quick.answer(drawn, all_games=RepeatAnswer.KEEP))
    [line] = lines(await quick.file(text.replace("Win", "Draw")), REPEATS)
    assert line.endswith("which is now #1 Ben 0–1 Ann (15 Sep 2026)")
