"""What a file leaves to the organiser: columns, pools, summed scores, boards and bad rows."""

import pytest

from bot.club.ledger.change import Change
from bot.club.settings import ClubSettings
from bot.errors import KibitzError
from bot.imports.match.answers import QuestionKind, RepeatAnswer
from bot.imports.service import Previewed
from tests.club.office import ANN, HEADER, OLGA, TODAY, Office, ago, lines
from tests.imports.test_pages import GAME, page, table
from tests.tournaments.hall import CLEO, Hall

ROSTER = "Name,Elo,DWZ\nAnna Kern,1802,1850\nBernd Roth,,1875\nCleo Diaz,1600,0"
POOLS = "Pool,White,Black,Result\nA,Ann,Ben,1-0\nBlitz,Cleo,Dev,1-0"
SUMMED = "Name,1,2,3,Total\nAnn,X,{},2,3.5\nBen,{},X,1,1.5\nCleo,0,1,X,1"
PAIRS = ["Ann,Ben", "Cleo,Dev", "Eve,Finn", "Gus,Hal", "Ida,Joe", "Kit,Lou"]
NOT_THAT_GAME = "Not the tournament game"


def history(*bad, dated=True):
    day = f"{ago(20)}," * dated
    rows = (f"{day}{pair},{'1-?' if n in bad else '1-0'}" for n, pair in enumerate(PAIRS))
    return (HEADER if dated else "White,Black,Result\n") + "\n".join(rows)


def some_days_later(monkeypatch, days):
    monkeypatch.setattr(ClubSettings, "today", property(lambda _: ago(-days)))


async def test_a_form_with_the_newest_first_is_rated_by_time(quick):
    rows = ("21:30:00,Cleo,Ann", "20:15:00,Ann,Dev", "19:00:00,Ann,Ben")
    text = "Timestamp,White,Black,Result\n" + "".join(f"{ago(3)} {row},1-0\n" for row in rows)
    await quick.load(text)
    assert await quick.ratings() == {"Cleo": 1522, "Ann": 1517, "Dev": 1481, "Ben": 1480}
    assert (await quick.file(text)).summary.is_empty


async def test_a_log_keeps_its_sides_when_it_is_put_in_order(quick):
    rows = ("21:00,Ben,Ann,Loss,Black", "20:00,Ann,Ben,Win,White", "19:00,Ann,Cleo,Win,Black")
    text = "Timestamp,Player,Opponent,Result,Colour\n" + "".join(f"{ago(3)} {r}\n" for r in rows)
    await quick.load(text)
    assert await quick.results() == ["Cleo 0 Ann counted", "Ann 1 Ben counted"]


@pytest.mark.parametrize(("column", "anna"), [("Elo", 1802), ("DWZ", 1850)])
async def test_the_organiser_chooses_the_rating_column(quick, column, anna):
    asked = await quick.file(ROSTER)
    assert asked.summary.is_blocked
    await quick.record(await quick.choose(asked, f"Use {column}"))
    starts = [await quick.player(name) for name in ("Anna Kern", "Bernd Roth", "Cleo Diaz")]
    assert [player.start_rating for player in starts] == [anna, 1875, 1600]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Elo,DWZ\nAnn,1802,\nBen,,1875",
        "Name,Elo,ECF grade,USCF\nAnn,1802,150,12345678\nBen,1875,,",
    ],
)
async def test_columns_that_leave_nothing_to_choose_are_no_question(quick, text):
    await quick.load(text)
    assert [(await quick.player(name)).start_rating for name in ("Ann", "Ben")] == [1802, 1875]


async def test_each_new_pool_is_a_question(quick):
    asked = await quick.file(POOLS)
    assert asked.summary.is_blocked and not lines(asked, "Settings")
    asked = await quick.answer(asked, topic=QuestionKind.POOL, chosen={"blitz": "pool"})
    await quick.record(await quick.choose(asked, "A group, rated in main"))
    assert (await quick.ledger.settings(1)).pools == ("main", "blitz")
    assert [set(await quick.ratings(pool)) for pool in ("main", "blitz")] == [
        {"Ann", "Ben"},
        {"Cleo", "Dev"},
    ]


async def test_more_groups_than_a_club_may_have_pools(quick):
    rows = "".join(f"{group},Ann,Ben,1-0\n" for group in "ABCDEFGHIJKL")
    asked = await quick.file(f"Pool,White,Black,Result\n{rows}")
    await quick.record(await quick.choose(asked, "A group, rated in main"))
    assert len(await quick.results()) == 12


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
async def test_an_export_brings_its_pools_unasked(quick, kind):
    await quick.record(await quick.choose(await quick.file(POOLS), "A new rating pool"))
    other = Office(quick.database, 2)
    await other.load(await quick.imports.export(quick.by, kind))
    assert await other.ratings("blitz") == {"Cleo": 1520, "Dev": 1480}


@pytest.mark.parametrize("cells", [("1.5", "0.5"), ("1½", "½"), ('"1,5"', '"0,5"'), ("1.5", "")])
@pytest.mark.parametrize(
    ("answer", "last"),
    [("Two draws", ["0.5", "0.5"]), ("A win each", ["1", "0"]), ("Leave it out", [])],
)
async def test_a_double_round_robin_with_summed_scores(quick, cells, answer, last):
    asked = await quick.file(SUMMED.format(*cells))
    assert asked.summary.is_blocked and "Ben 1–1 Cleo" in lines(asked, "To decide")[0]
    answered = await quick.choose(asked, answer)
    assert len(lines(answered, "Left out")) == (not last)
    await quick.record(answered)
    played = ["Ann 1 Ben", "Ann 0.5 Ben", "Ann 1 Cleo", "Ann 1 Cleo"]
    played += [f"Ben {score} Cleo" for score in last]
    assert await quick.results() == [f"{game} counted" for game in played]


async def test_without_halves_it_may_be_two_points_for_a_win(quick):
    asked = await quick.file(SUMMED.format(0, 2))
    await quick.record(await quick.choose(asked, "One game, with 2 points for a win"))
    played = ["Ann 0 Ben", "Ann 1 Cleo", "Ben 0.5 Cleo"]
    assert await quick.results() == [f"{game} counted" for game in played]


@pytest.mark.parametrize(
    ("answer", "games"), [("Same game: count it once", 2), ("Another game: add it", 3)]
)
async def test_a_page_with_both_the_pairings_and_the_crosstable(quick, answer, games):
    crosstable = table(("Name", "R1", "R2"), ("Ann", "W2", "D2"), ("Ben", "L1", "D1"))
    await quick.record(await quick.choose(await quick.file(page(crosstable + GAME)), answer))
    assert len(await quick.results()) == games


async def test_the_rest_is_recorded_and_the_mended_file_adds_what_is_missing(club):
    asked = await club.file(history(1, 4))
    assert asked.summary.is_blocked and len(lines(asked, "Cannot be read")) == 2
    assert isinstance(await club.imports.record_or_ask(club.by, asked.draft_id, False), Previewed)
    await club.choose(asked, "Go on without 2 rows")
    entered = await club.imports.record_or_ask(club.by, asked.draft_id, False)
    assert entered.amount == "4 games, 2 rows left out"
    kept = await club.imports.left_out(club.by, entered.left_out_id)
    assert [line.partition(":")[0] for line in kept] == ["Row 3 (Cleo – Dev)", "Row 6 (Ida – Joe)"]
    mended = await club.file(history())
    assert mended.summary.amount == "2 games"
    await club.record(mended)
    assert len(set(await club.results())) == len(await club.results()) == 6


@pytest.mark.parametrize("days", [0, 1, 30])
async def test_an_undated_file_is_known_again_when_it_is_mended_twice(quick, monkeypatch, days):
    asked = await quick.file(history(1, 4, dated=False))
    await quick.record(await quick.choose(asked, "Go on without 2 rows"))
    some_days_later(monkeypatch, days)
    better = await quick.choose(await quick.file(history(4, dated=False)), "Go on without 1 row")
    assert better.summary.amount == "1 game, 1 row left out"
    await quick.record(better)
    some_days_later(monkeypatch, 2 * days)
    mended = await quick.file(history(dated=False))
    assert mended.summary.amount == "1 game" + ", 1 game in question" * bool(days)
    await quick.record(await quick.answer(mended, all_games=RepeatAnswer.KEEP))
    assert len(set(await quick.results())) == len(await quick.results()) == 6


async def test_return_games_that_end_alike_are_not_taken_for_repeats(quick, monkeypatch):
    await quick.load(history(dated=False))
    some_days_later(monkeypatch, 7)
    turned = history(dated=False).replace("White,Black", "Black,White").replace("1-0", "0-1")
    assert (await quick.file(turned)).summary.amount == "6 games in question"


async def test_a_sheet_that_is_mended_next_week_is_a_question(quick, monkeypatch):
    text = "Ann - Ben 1-0\nCleo - Dev 0-1\nEve - Finn {}"
    await quick.record(
        await quick.choose(await quick.sheet(text.format(7)), "Go on without 1 line")
    )
    some_days_later(monkeypatch, 7)
    asked = await quick.sheet(text.format("1-0"))
    assert asked.summary.amount == "1 game, 2 games in question"
    await quick.record(await quick.answer(asked, all_games=RepeatAnswer.KEEP))
    assert len(await quick.results()) == 3


async def test_a_row_that_has_gone_bad_does_not_offer_its_game_for_voiding(quick):
    await quick.load(history())
    previewed = await quick.choose(await quick.file(history(2)), "Go on without 1 row")
    assert previewed.summary.is_empty and not previewed.summary.may_void


async def test_neither_of_two_rows_that_disagree_is_recorded(quick):
    rows = ("Ann,Ben,Win,1", "Ben,Ann,Win,1", "Ann,Cleo,Win,2", "Dev,dev,Win,3", "Ben,Eve,Win,4")
    asked = await quick.file("\n".join(["Player,Opponent,Result,Game", *rows]))
    await quick.record(await quick.choose(asked, "Go on without 2 rows"))
    assert await quick.results() == ["Ann 1 Cleo counted", "Ben 1 Eve counted"]


@pytest.mark.parametrize(
    "text",
    [
        history(0, 1, 2, 3),
        f"{history(0)}\nSetting,Value\nno_such,1",
        history(0).replace("Result", "Result,State,Colours known"),
    ],
    ids=["most rows", "another fault", "an export"],
)
async def test_the_rest_is_not_always_on_offer(quick, text):
    asked = await quick.file(text)
    assert lines(asked, "Fix these first") and not asked.summary.questions
    assert (
        await quick.answer(asked, topic=QuestionKind.UNREAD, chosen={"": "1"})
    ).summary.is_blocked


@pytest.mark.parametrize("title", ["Riverside v Hilltop, 8 September", "Club night 31 June 2026"])
async def test_a_title_with_a_date_is_never_left_out(quick, title):
    asked = await quick.sheet(f"{title}\nAnn - Ben 1-0\nCleo - Dev 1-0")
    assert lines(asked, "Fix these first") and not asked.summary.questions


async def test_the_list_of_rows_left_out_goes_when_somebody_in_it_is_erased(quick):
    asked = await quick.choose(await quick.file(history(0)), "Go on without 1 row")
    entered = await quick.imports.record_or_ask(quick.by, asked.draft_id, False)
    await quick.imports.withdraw_mentioning(OLGA.id, None, {1: {99: ["Ben"]}})
    with pytest.raises(KibitzError, match="erased"):
        await quick.imports.left_out(quick.by, entered.left_out_id)


@pytest.fixture
async def hall(quick):
    """Ann - Cleo and Dev - Ben are open."""
    hall = Hall(quick.database)
    await hall.do(Change.add_pool, "cup")
    await hall.create(pool="cup")
    await hall.publish()
    return hall


async def marks(hall):
    return [board.marks for board in (await hall.event()).round(None).boards]


@pytest.mark.parametrize("line", ["Cleo - Ann 1-0", "Cleo - Ann +/-"])
async def test_a_line_may_not_be_the_tournament_game(hall, line):
    previewed = await hall.sheet(f"Blitz night\n{line}\nDev - Ben 1-0")
    [offer] = [each for each in previewed.summary.offers if str(each.subject) == "Line 2"]
    await hall.answer(previewed, topic=QuestionKind.BOARD, chosen={offer.key: "casual"})
    await hall.record(previewed)
    assert list(map(bool, await marks(hall))) == [False, True]
    assert set(await hall.ratings()) == ({"Ann", "Cleo"} if "1-0" in line else set())


async def test_the_pairs_next_row_then_settles_the_board(hall):
    previewed = await hall.file(f"{HEADER}{TODAY},Cleo,Ann,1-0\n{TODAY},Ann,Cleo,1-0")
    previewed = await hall.choose(previewed, NOT_THAT_GAME)
    assert lines(previewed, "Tournament boards")[1].startswith("Row 3 settles")
    await hall.record(previewed)
    assert [(await hall.ratings(pool))["Ann"] for pool in ("main", "cup")] == [1480, 1520]


async def test_that_answer_can_be_taken_back(hall):
    previewed = await hall.choose(await hall.sheet("Cleo - Ann 1-0"), NOT_THAT_GAME)
    await hall.record(await hall.choose(previewed, "It is the tournament game"))
    assert (await marks(hall))[0] and not await hall.ratings()


async def test_a_casual_game_does_not_overrule_a_boards_waiting_result(hall):
    await hall.elo(ANN, CLEO, 1)
    previewed = await hall.sheet("Cleo - Ann 1-0")
    assert previewed.summary.amount == "1 result settled"
    await hall.record(await hall.choose(previewed, NOT_THAT_GAME))
    assert await hall.results() == ["Ann 1 Cleo pending", "Cleo 1 Ann counted"]
