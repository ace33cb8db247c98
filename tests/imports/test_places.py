"""Where a row stands in its file, and drafts whose places are stored in words."""

import pytest

from bot.imports.batch import Place, Unit, in_a_sentence
from bot.imports.match.answers import RepeatAnswer
from bot.storage.drafts import DraftStore
from bot.storage.packed_json import packed
from tests.club.office import OLGA, ago, lines

LINK = "https://lichess.org/abcd1234"


@pytest.mark.parametrize(
    ("place", "alone", "within"),
    [
        (Place(Unit.ROW, 12), "Row 12", "row 12"),
        (Place(Unit.ROW, 12, "Autumn"), "Autumn, row 12", "Autumn, row 12"),
        (Place(Unit.GAME, 2, Place(Unit.LINE, 3)), "Line 3, game 2", "Line 3, game 2"),
        ("Row 12", "Row 12", "row 12"),
    ],
)
def test_a_place_in_words(place, alone, within):
    assert (str(place), in_a_sentence(place)) == (alone, within)


async def test_games_of_one_line_are_answered_apart(quick):
    await quick.enter("Ann - Ben 2-0", ago(3))
    asked = await quick.sheet("Ann - Ben 0-2", ago(3))
    _, second = asked.summary.clashes
    answered = await quick.answer(asked, games={"Line 1": RepeatAnswer.KEEP})
    assert answered.summary.clashes == [second] and str(second.place) == "Line 1, game 2"


async def test_a_draft_with_places_in_words_keeps_its_answers(quick):
    await quick.enter("Ann - Ben 1-0\nCleo - Dev 1-0", ago(3))
    day = ago(3).toordinal()
    pairs = [("Ann", "Ben"), ("Cleo", "Dev"), ("Eve", "Finn"), ("Eve", "Finn"), ("Gus", "Hal")]
    batch = {
        "day": day,
        "pool": "main",
        "roster": [],
        "entries": [
            [f"Row {number}", [one, None], [other, None], 0.0, day, None, True]
            for number, (one, other) in enumerate(pairs, 2)
        ],
        "links": {"Row 4": LINK, "Row 5": LINK},
        "unclear": [["Row 6", "how did each end?", {"each": [1.0, 0.0]}]],
    }
    answers = {"games": {"Row 2": "correct"}, "chosen": {"result": {"Row 6": "each"}}}
    stored = {"batch": batch, "choices": {}, "sheet": None, "server": 1, "answers": answers}
    draft_id = await DraftStore(quick.database).put_packed(OLGA.id, packed(stored))
    asked = await quick.imports.record_or_ask(quick.by, draft_id, False)
    assert asked.summary.amount == "3 games, 1 result settled, 1 game in question"
    assert lines(asked, "In the file twice, so counted once") == ["Row 5: the same game as row 4"]
    await quick.record(await quick.answer(asked, games={"Row 3": RepeatAnswer.KEEP}))
    games = ["Ann 0 Ben", "Cleo 1 Dev", "Eve 0 Finn", "Gus 1 Hal", "Gus 0 Hal"]
    assert await quick.results() == [f"{game} counted" for game in games]


async def test_the_second_game_of_a_row_in_words_keeps_its_answer(quick):
    await quick.enter("Ann - Ben 2-0", ago(3))
    day = ago(3).toordinal()
    batch = {
        "day": day,
        "pool": "main",
        "roster": [],
        "entries": [["Row 2", ["Ann", None], ["Ben", None], 0.5, day, None, False]],
        "unclear": [["Row 2", "how did each end?", {"draws": [0.5, 0.5]}]],
    }
    games = {"Row 2": "keep", "Row 2, game 2": "correct"}
    answers = {"games": games, "chosen": {"result": {"Row 2": "draws"}}}
    stored = {"batch": batch, "choices": {}, "sheet": None, "server": 1, "answers": answers}
    draft_id = await DraftStore(quick.database).put_packed(OLGA.id, packed(stored))
    await quick.imports.record_or_ask(quick.by, draft_id, False)
    assert await quick.results() == ["Ann 1 Ben counted", "Ann 0.5 Ben counted"]
