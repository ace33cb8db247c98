"""A round's games take the round's date, by every road to a board."""

from datetime import timedelta

import pytest

from bot.club import seasons
from bot.club.results import confirming
from bot.club.results.second_reports import Fate
from bot.errors import KibitzError
from bot.imports.match.answers import RepeatAnswer
from bot.storage.tables import now, results, rounds
from bot.tournaments.board_results import BoardResult, set_result
from bot.tournaments.formats.round_robin import RoundRobin
from tests.club.office import ANN, BEN, OLGA, TODAY, ago, lines
from tests.ledgers import JUST_DRAWN
from tests.tournaments.hall import CLEO, DEV, trf

PLAYED = ago(75)
ROADS = {
    "organiser": lambda hall: hall.score(1, "10"),
    "My game": lambda hall: hall.press(CLEO, 0),
    "/elo": lambda hall: hall.elo(CLEO, ANN, 0, is_dated=False),
    "/elo for others": lambda hall: hall.elo(CLEO, ANN, 0, by=OLGA, is_dated=False),
    "sheet": lambda hall: hall.enter("Ann - Cleo 1-0"),
    "file": lambda hall: hall.load("White,Black,Result\nAnn,Cleo,1-0"),
}
by_every_road = pytest.mark.parametrize("road", ROADS.values(), ids=ROADS.keys())


async def days(hall):
    async with hall.read() as reader:
        found = await reader.results(limit=100)
    return [result.played_on for result in sorted(found, key=lambda result: result.id)]


async def let_pass(hall, count):
    """Whatever was published or reported so far was so that many days ago."""
    then = now() - timedelta(count)
    async with hall.database.write() as connection:
        for table, column in ((rounds, "published_at"), (results, "reported_at")):
            await connection.execute(
                table.update().filter_by(server_id=hall.server), {column: then}
            )


async def move_back(hall, count):
    """The rounds were published so many days ago, each with the date that it had then."""
    await let_pass(hall, count)
    async with hall.database.write() as connection:
        own = rounds.update().filter_by(server_id=hall.server)
        await connection.execute(own.values(day=rounds.c.day - count))


@pytest.fixture
async def dated(hall):
    await hall.create()
    await hall.publish(await hall.propose(day=PLAYED))
    return hall


@by_every_road
async def test_a_result_without_a_date_takes_its_rounds(dated, road):
    await road(dated)
    assert (await dated.boards())[0] == "Ann-Cleo 10"
    assert await days(dated) == [PLAYED]


async def test_on_either_database(both):
    await both.create()
    await both.publish(await both.propose(day=PLAYED))
    await both.press(CLEO, 0)
    await both.enter("Ann - Cleo 1-0\nDev - Ben 1-0")
    assert await days(both) == [PLAYED, PLAYED]


@by_every_road
async def test_a_round_without_a_date_is_played_over_weeks(hall, road):
    await hall.create()
    await hall.publish()
    await move_back(hall, 20)
    await road(hall)
    assert (await hall.boards())[0] == "Ann-Cleo 10"
    assert await days(hall) == [TODAY]


@by_every_road
@pytest.mark.parametrize(("round_days", "expected"), [(0, ago(1)), (7, TODAY)])
async def test_an_evenings_results_may_come_the_next_day(hall, road, round_days, expected):
    await hall.create(round_days=round_days)
    await hall.publish()
    await move_back(hall, 1)
    await road(hall)
    assert await days(hall) == [expected]


@by_every_road
async def test_a_round_that_was_given_todays_date_keeps_it(hall, road):
    await hall.create()
    await hall.publish(await hall.propose(day=TODAY))
    await move_back(hall, 5)
    await road(hall)
    assert await days(hall) == [ago(5)]


@pytest.mark.parametrize("name", ["organiser", "My game", "/elo", "/elo for others"])
async def test_a_game_that_was_reported_before_its_round_is_not_counted_again(hall, name):
    await hall.create([ANN, CLEO], rounds=1)
    await hall.elo(CLEO, ANN, 0, PLAYED)
    await hall.publish(await hall.propose(day=PLAYED))
    with pytest.raises(KibitzError, match=r"Cleo 0–1 Ann, is recorded.*recorded:\d+"):
        await ROADS[name](hall)
    await hall.elo(CLEO, ANN, 1, is_dated=False)  # with another score, it is another game
    assert await days(hall) == [PLAYED, PLAYED]


@pytest.mark.parametrize("day", [ago(70), TODAY])
async def test_a_date_that_is_given_stays(hall, day):
    await hall.create([ANN, BEN, CLEO, DEV], format_id=RoundRobin.id)
    for _ in range(2):
        await hall.publish(await hall.propose(day=PLAYED))
    await hall.elo(DEV, ANN, 0, day)
    await hall.enter("Ben - Cleo 1-0", day)
    await hall.enter(f"Club night {day}\nDev - Cleo 1-0")
    async with hall.change() as change:
        event = await hall.event()
        await set_result(
            change, OLGA, event, event.round(2).unsettled[0], BoardResult.WHITE_WINS, day
        )
    await hall.score(2, "==")
    assert not any(each.unsettled for each in (await hall.event()).rounds)
    assert await days(hall) == [day] * 4


async def test_no_game_is_dated_after_its_result(hall):
    await hall.create()
    await hall.publish(await hall.propose(day=ago(-1)))
    await hall.press(CLEO, 0)
    await hall.score(2, "10")
    assert await days(hall) == [TODAY, TODAY]


async def test_only_the_boards_of_a_sheet_take_the_date(dated):
    previewed = await dated.sheet("Ann - Cleo 1-0\nAnn - Ben 1-0\nDev - Ben +/-")
    assert lines(previewed, "Games") == [f"Ann 1–0 Cleo · {PLAYED}", "Ann 1–0 Ben"]
    await dated.record(previewed)
    assert await dated.boards() == ["Ann-Cleo 10", "Dev-Ben +-"]
    assert await days(dated) == [PLAYED, TODAY]


@by_every_road
async def test_a_game_that_is_told_again_counts_once(dated, road):
    await road(dated)
    assert (await dated.elo(ANN, CLEO, 1, is_dated=False)).filed.fate is not Fate.NEW
    for day in (None, PLAYED):
        assert lines(await dated.sheet("Cleo - Ann 0-1", day), "Already recorded, so left out")
    assert len(await dated.results()) == 1


@pytest.mark.parametrize(("later", "section"), [(5, "Check these games"), (20, "Games")])
async def test_a_later_sheet_is_a_question_and_at_last_another_game(dated, later, section):
    await dated.press(CLEO, 0)
    await let_pass(dated, later)
    assert len(lines(await dated.sheet("Ann - Cleo 1-0"), section)) == 1


async def test_tonights_game_is_not_the_one_that_was_caught_up_today(dated):
    await dated.score(1, "10")
    await dated.enter("Ann - Cleo 1-0", TODAY)
    assert await days(dated) == [PLAYED, TODAY]


async def test_a_sheets_correction_keeps_the_date(dated):
    await dated.score(1, "10")
    previewed = await dated.sheet("Ann - Cleo 0-1")
    await dated.record(await dated.answer(previewed, games={"Line 1": RepeatAnswer.CORRECT}))
    assert (await dated.boards())[0] == "Ann-Cleo 01"
    assert await days(dated) == [PLAYED]


async def test_a_sheet_asks_about_a_game_that_was_reported_on_the_night(hall):
    await hall.create([ANN, CLEO], rounds=1)
    await hall.elo(CLEO, ANN, 0, PLAYED)
    await hall.publish(await hall.propose(day=PLAYED))
    assert lines(await hall.sheet("Ann - Cleo 1-0"), "Check these games")


@pytest.mark.parametrize(
    ("given", "casual"), [({"is_dated": False}, TODAY), ({"day": PLAYED}, PLAYED)]
)
async def test_a_casual_game_gives_the_rounds_date_back(dated, given, casual):
    result = (await dated.elo(CLEO, ANN, 0, **given)).filed.outcome.result
    await confirming.take_off_its_board(dated.ledger, dated.server, CLEO, result.id, JUST_DRAWN)
    assert await days(dated) == [casual]
    reversed_ = await dated.press(CLEO, 1)
    assert reversed_.outcome.taken_back.id == result.id


async def test_a_game_that_was_wrongly_called_casual_takes_the_date_again(dated):
    result = (await dated.press(CLEO, 0)).outcome.result
    await confirming.take_off_its_board(dated.ledger, dated.server, CLEO, result.id, JUST_DRAWN)
    asked = await dated.elo(ANN, CLEO, 1, is_dated=False)
    handled = await dated.reports.answer(dated.server, ANN, asked.draft_id, is_same_game=True)
    assert handled.filed.fate is Fate.DISPUTED
    assert await days(dated) == [PLAYED]


async def test_in_a_closed_season_a_players_report_waits_for_an_organiser(hall):
    await hall.enter("Eve - Finn 1-0", ago(80))
    await hall.do(seasons.close_season, "Autumn", until=ago(30), minimum_games=None)
    await hall.create()
    proposal = await hall.propose(day=PLAYED)
    assert proposal.closed_season == "Autumn"
    await hall.publish(proposal)
    assert (await hall.press(CLEO, 0)).outcome.closed_season == "Autumn"
    await hall.press(ANN, 1)
    await hall.score(2, "10")
    assert await hall.boards() == ["Ann-Cleo ?10", "Dev-Ben 10"]
    assert (await hall.season("Autumn")).keys() == {"Eve", "Finn", "Dev", "Ben"}


@pytest.mark.parametrize("second", [ago(68), None])
async def test_an_imported_round_has_the_date_that_its_file_gives_it(hall, second):
    head = f"012 League\n042 {PLAYED}\n142 3"
    head += f"\n{'132':89}  {PLAYED:%y/%m/%d}  {second:%y/%m/%d}" if second else ""
    players = (
        ("Ann", 1900, "1.0", "3 w 1", "2 b  "),
        ("Ben", 1800, "0.0", "4 b  ", "1 w  "),
        ("Cleo", 1700, "0.0", "1 b 0", "4 w  "),
        ("Dev", 1600, "0.0", "2 w  ", "3 b  "),
    )
    await hall.import_report(trf(*players, head=head))
    await hall.score("Dev", "10", 1)
    await hall.score("Dev", "10", 2)
    await hall.enter("Ann - Cleo 1-0")
    assert await days(hall) == [PLAYED, PLAYED, second or TODAY, TODAY]
