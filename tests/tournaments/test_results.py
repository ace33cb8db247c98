"""Every road to a board gives one ledger result, and corrections keep both in step."""

import pytest

from bot.club.ledger import history
from bot.club.players import merging
from bot.club.results import confirming, corrections
from bot.club.results.second_reports import Fate
from bot.club.values import Guest, Member, link_source
from bot.errors import KibitzError
from bot.privacy.stored import erase_guest
from bot.tournaments import board_results, entries, rules
from bot.tournaments.board_results import BoardResult
from bot.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from tests.club.office import ANN, BEN, OLGA, ago, lines
from tests.ledgers import JUST_DRAWN
from tests.tournaments.hall import CLEO, DEV, FOUR


@pytest.fixture
async def begun(hall):
    await hall.create()
    await hall.publish()
    return hall


@pytest.fixture
async def rapid(hall):
    async with hall.change() as change:
        await change.add_pool("rapid")
    await hall.create(pool="rapid")
    await hall.publish()
    return hall


async def test_a_button_waits_for_the_opponent_whose_own_press_confirms_it(both):
    await both.create()
    await both.publish()
    filed = await both.press(CLEO, 1)
    assert filed.outcome.board == "Spring, round 1, board 1"
    assert await both.boards() == ["Ann-Cleo ?01", "Dev-Ben"]
    assert (await both.press(ANN, 0)).fate is Fate.CONFIRMED
    assert await both.boards() == ["Ann-Cleo 01", "Dev-Ben"]
    assert await both.results() == ["Ann 0 Cleo counted"]
    assert await both.ratings() == {"Cleo": 1520, "Ann": 1480}


async def test_a_board_never_takes_a_second_result(begun):
    await begun.press(ANN, 1)
    with pytest.raises(KibitzError, match="has a result already"):
        await begun.press(ANN, 0.5)
    assert (await begun.press(CLEO, 1)).fate is Fate.DISPUTED
    assert await begun.results() == ["Ann 1 Cleo disputed"]
    await begun.score(1, "==")
    assert await begun.results() == ["Ann 0.5 Cleo counted"]


async def test_the_server_s_rule_holds_on_a_board_and_for_an_organiser_s_own_win(hall):
    await hall.create([ANN, OLGA, BEN, CLEO])
    await hall.publish()
    await hall.score("Olga", "10")
    assert (await hall.boards())[1] == "Olga-Ben ?10"
    async with hall.change() as change:
        await change.configure(confirmation="organiser")
    await hall.press(ANN, 0)
    await hall.press(CLEO, 1)
    assert (await hall.boards())[0] == "Ann-Cleo ?01"
    await hall.act(board_results.confirm_reported, (await hall.event()).as_of)
    assert await hall.boards() == ["Ann-Cleo 01", "Olga-Ben 10"]


async def test_elo_and_a_link_settle_the_board_in_the_event_s_pool(rapid):
    await rapid.elo(CLEO, ANN, 0)
    url = "https://lichess.org/AbCd1234"
    await rapid.elo(BEN, DEV, 0, source=link_source(url), url=url, player_is_white=True)
    assert await rapid.boards() == ["Ann-Cleo 10", "Dev-Ben 10"]  # whatever the colours were
    assert (await rapid.elo(ANN, CLEO, 1)).filed.fate is Fate.AGREED
    assert await rapid.results() == ["Ann 1 Cleo counted", "Ben 0 Dev counted"]
    assert await rapid.ratings() == {}
    assert (await rapid.ratings("rapid"))["Ann"] == 1520


@pytest.mark.parametrize("given", [{"pool": "main"}, {"day": ago(1)}])
async def test_a_game_in_another_pool_or_from_before_the_round_is_not_the_board_s(rapid, given):
    await rapid.elo(CLEO, ANN, 0, **given)
    assert await rapid.boards() == ["Ann-Cleo", "Dev-Ben"]
    assert (await rapid.ratings())["Ann"] == 1520


async def test_a_friendly_before_the_round_is_not_taken_for_its_game(hall):
    await hall.create()
    await hall.elo(CLEO, ANN, 0.5)
    await hall.publish()
    assert (await hall.elo(ANN, CLEO, 0.5)).filed.fate is Fate.NEW
    assert (await hall.boards())[0] == "Ann-Cleo ?=="
    assert len(await hall.results()) == 2


async def test_a_casual_game_can_be_taken_off_the_board_and_an_early_one_put_on(rapid):
    result = (await rapid.elo(CLEO, ANN, 0)).filed.outcome.result
    with pytest.raises(KibitzError, match="Only an organiser"):
        await confirming.take_off_its_board(rapid.ledger, rapid.server, BEN, result.id, JUST_DRAWN)
    await confirming.take_off_its_board(rapid.ledger, rapid.server, CLEO, result.id, JUST_DRAWN)
    await rapid.do(corrections.edit_result, result.id, pool="rapid")
    assert (await rapid.boards())[0] == "Ann-Cleo"
    first, second = (await rapid.event()).round(1).boards
    with pytest.raises(KibitzError, match="no standing result of Dev and Ben"):
        await rapid.act(board_results.take_recorded, second, result.id)
    await rapid.act(board_results.take_recorded, first, result.id)
    assert (await rapid.boards())[0] == "Ann-Cleo 10"


async def test_a_report_days_later_confirms_the_board_s_result(hall):
    await hall.create()
    await hall.publish(await hall.propose(day=ago(12)))
    await hall.elo(ANN, CLEO, 1, ago(10))
    await hall.elo(DEV, BEN, 0.5, ago(10))
    assert (await hall.elo(CLEO, ANN, 0)).filed.fate is Fate.CONFIRMED
    await hall.enter("Dev - Ben ½-½")
    assert await hall.results() == ["Ann 1 Cleo counted", "Dev 0.5 Ben counted"]


async def test_a_sheet_settles_boards_once_and_leaves_other_games_alone(rapid):
    await rapid.press(BEN, 0)
    sheet = "Cleo - Ann 0-1\nDev - Ben 1-0\nAnn - Ben ½-½"
    previewed = await rapid.sheet(sheet)
    assert lines(previewed, "Tournament boards") == ["Line 1 settles Spring, round 1, board 1"]
    assert "Ann (rapid) 1500 → 1520" in lines(previewed, "Ratings")
    change = await rapid.record(previewed)
    assert await rapid.boards() == ["Ann-Cleo 10", "Dev-Ben 10"]
    assert len(await rapid.results()) == 3
    assert await rapid.ratings() == {"Ann": 1500, "Ben": 1500}
    assert (await rapid.sheet(sheet)).summary.is_empty
    await rapid.undo(change)
    assert await rapid.boards() == ["Ann-Cleo", "Dev-Ben 10"]


async def test_a_sheet_that_contradicts_a_board_asks(rapid):
    await rapid.score(1, "10")
    previewed = await rapid.sheet("Ann - Cleo 0-1")
    assert previewed.summary.is_blocked
    await rapid.record(await rapid.answer(previewed, all_games="correct"))
    assert await rapid.results() == ["Ann 0 Cleo counted"]


@pytest.mark.parametrize(
    ("line", "marks"),
    [
        ("Ann - Cleo +/-", "+-"),
        ("Cleo - Ann +:-", "-+"),
        ("Ann - Cleo 0F-1F", "-+"),
        ("Ann 1-0 Cleo (forfeit)", "+-"),
        ("Cleo beat Ann by default", "-+"),
        ("Ann - Cleo -/-", "--"),
        ("Ann - Cleo 0-0", "--"),
        ("Ann - Cleo 0-1 kampflos", "-+"),
    ],
)
async def test_a_forfeit_on_a_sheet_scores_and_is_not_rated(begun, line, marks):
    await begun.enter(line)
    assert (await begun.boards())[0] == f"Ann-Cleo {marks}"
    assert await begun.results() == []


async def test_a_forfeit_that_does_not_say_who_won_settles_nothing(begun):
    previewed = await begun.sheet("Ann - Cleo forfeit")
    assert "fits no open board" in lines(previewed, "Tournament boards")[0]
    assert previewed.summary.is_empty


async def test_an_unrated_event_moves_no_rating_until_it_is_given_a_pool(hall):
    await hall.create(is_rated=False)
    await hall.publish()
    await hall.elo(CLEO, ANN, 0)
    await hall.enter("Dev - Ben 0-1")
    assert await hall.ratings("(unrated)") == {}
    await hall.ledger.audit(hall.server)
    assert await hall.ratings("(unrated)") == {}
    assert await hall.points() == {"Ann": 1, "Ben": 1, "Cleo": 0, "Dev": 0}
    assert await hall.ratings() == {}
    elsewhere = hall.another_club()
    await elsewhere.load(await hall.imports.export(hall.by, "csv"))
    assert (len(await elsewhere.results()), await elsewhere.ratings()) == (2, {})
    change = await hall.act(rules.edit, rules.Wishes(is_rated=True))
    assert (await hall.ratings())["Ben"] == 1520
    await hall.undo(change)
    assert await hall.ratings() == {}


async def test_corrections_move_the_standings_and_never_a_published_round(both):
    await both.create()
    await both.play_round("10", "01")
    await both.publish()
    second = await both.boards(2)
    first, other = [board.result_id for board in (await both.event()).round(1).boards]
    await both.do(corrections.edit_result, first, score=0)
    assert await both.points() == {"Ben": 1, "Cleo": 1, "Ann": 0, "Dev": 0}
    void = await both.do(corrections.void_result, other)
    assert await both.boards(1) == ["Ann-Cleo 01", "Dev-Ben"]
    again = await both.score(2, "==", 1)
    with pytest.raises(KibitzError, match="would have two results"):
        await both.undo(void)
    await both.undo(again)
    await both.undo(void)
    moved = await both.do(corrections.edit_result, first, second=Guest("Eve"))
    assert await both.boards(1) == ["Ann-Cleo", "Dev-Ben 01"]
    await both.undo(moved)
    assert (await both.boards(1), await both.boards(2)) == (["Ann-Cleo 01", "Dev-Ben 01"], second)
    async with both.read() as reader:
        told = [line for each in await history.history(reader, None, 50) for line in each.details]
    assert {"Spring: set up", "Spring, Ann: entered", "Spring, round 2: published"} <= set(told)


async def test_a_forfeit_in_place_of_a_game_takes_its_rating_back(begun):
    await begun.score(1, "10")
    change = await begun.score(1, "+-")
    assert (await begun.results(), await begun.ratings()) == (["Ann 1 Cleo void"], {})
    assert (await begun.points())["Ann"] == 1
    with pytest.raises(KibitzError, match="organiser has settled"):
        await begun.press(CLEO, 1)
    await begun.undo(change)
    assert (await begun.boards())[0] == "Ann-Cleo 10"


async def test_a_merge_hands_the_entry_over_and_its_undo_hands_later_games_back(hall):
    eve = Member(10**17 + 5, "Eve")
    await hall.create([ANN, BEN, CLEO, Guest("Dora")])
    await hall.play_round("10", "10")
    await hall.publish()
    await hall.act(entries.enter, [eve])  # the same person, who pressed Join too
    merge = await hall.do(merging.merge_guest, "Dora", eve)
    assert [e.user_id for e in (await hall.event()).entrants][3:] == [eve.id]
    await hall.press(Member(eve.id, "Dora"), 0)
    before = await hall.boards()
    await hall.undo(merge)
    assert await hall.boards() == before
    assert (await hall.results())[-1] == "Dora 0 Ann counted"
    assert (await hall.entrant("Dora")).user_id is None


async def test_two_who_are_both_being_paired_cannot_be_merged(hall):
    await hall.create([ANN, BEN, CLEO, Guest("Dora")])
    await hall.publish()
    with pytest.raises(KibitzError, match="both been paired in Spring"):
        await hall.do(merging.merge_guest, "Dora", ANN)


async def test_a_merge_that_shows_a_double_keeps_the_board_settled(hall):
    await hall.create([ANN, BEN, CLEO, Guest("Dora")])
    await hall.publish()
    await hall.elo(BEN, Guest("Dora"), 0)
    await hall.load(f"Date,White,Black,Result\n{ago(0)},Zelda,Ben,1-0")
    await hall.do(merging.merge_guest, "Zelda", Guest("Dora"))
    assert await hall.results() == ["Dora 1 Ben void", "Dora 1 Ben counted"]
    assert (await hall.boards())[1] == "Dora-Ben 10"


async def test_an_erased_guest_leaves_the_event_and_their_opponent_keeps_the_point(hall):
    await hall.create([ANN, BEN, CLEO, Guest("Dora")])
    await hall.play_round("10", "01")
    await erase_guest(hall.ledger, hall.server, OLGA.id, (await hall.player("Dora")).id, True)
    assert "Dora" not in await hall.export()
    assert (await hall.points())["Ben"] == 1
    assert await hall.results() == ["Ann 1 Cleo counted"]
    assert sum(len(board.sides) for board in (await hall.propose()).boards) == 3


@pytest.mark.parametrize("with_games", [True, False])
async def test_erasing_a_guest_takes_no_points_from_a_round_robin(hall, with_games):
    await hall.create([*FOUR, Guest("Finn"), Guest("Gus")], format_id=RoundRobin.id)
    await hall.play_round("10", "10", "10")
    assert (await hall.boards())[0] == "Ann-Gus 10"
    await erase_guest(hall.ledger, hall.server, OLGA.id, (await hall.player("Gus")).id, with_games)
    assert "Gus" not in await hall.export()
    assert (await hall.points())["Ann"] == 1
    # Withdrawing them is the organiser's own step, which says what it costs and can be undone.
    await hall.act(entries.withdraw, [await hall.entrant("Former guest")])
    assert (await hall.points())["Ann"] == 0


async def test_each_game_of_a_double_round_robin_finds_its_own_board(hall):
    await hall.create(FOUR[:2], format_id=DoubleRoundRobin.id)
    await hall.publish()
    await hall.elo(ANN, BEN, 0)
    await hall.publish()
    await hall.elo(ANN, BEN, 0)
    assert await hall.boards(1) + await hall.boards(2) == ["Ann-Ben 01", "Ben-Ann 10"]
    assert (await hall.event()).is_over


@pytest.mark.parametrize(("entered", "told"), [(0, 9), (9, 0)])
async def test_a_board_s_game_told_again_on_any_day_of_its_round_is_a_question(hall, entered, told):
    await hall.create()
    await hall.publish(await hall.propose(day=ago(9)))
    async with hall.change() as change:
        event = await hall.event()
        await board_results.set_result(
            change, OLGA, event, event.round(1).boards[0], BoardResult.WHITE_WINS, ago(entered)
        )
    assert (await hall.elo(CLEO, ANN, 0, ago(told))).filed.fate is Fate.UNCLEAR
    [question] = lines(await hall.sheet("Ann - Cleo 1-0", ago(told)), "Check these games")
    assert "Spring, round 1, board 1" in question


async def test_a_sheet_goes_to_the_open_board_before_it_corrects_another_event(hall):
    await hall.create(rounds=1)
    await hall.play_round("10", "10")
    await hall.create(name="Cup")
    draft_id = (await hall.propose()).draft_id
    await hall.publish(await hall.director.revise(hall.by, draft_id, "Ann - Cleo\nDev - Ben"))
    previewed = await hall.sheet("Ann - Cleo ½-½\nDev - Ben 1-0")
    [question] = lines(previewed, "Check these games")
    assert question.startswith("Line 2")
    await hall.record(await hall.answer(previewed, all_games="another"))
    assert await hall.boards(name="Cup") == ["Ann-Cleo ==", "Dev-Ben 10"]
    assert await hall.boards(name="Spring") == ["Ann-Cleo 10", "Dev-Ben 10"]


async def test_a_name_without_its_accents_is_proposed_and_a_stranger_is_pointed_out(hall):
    await hall.create([ANN, Guest("Łukasz Wójcik")])
    await hall.publish()
    assert (await hall.entrant("lukasz")).name == "Łukasz Wójcik"
    assert (await hall.sheet("Lukasz - Ann 1-0")).summary.proposals == 1
    [warning] = lines(await hall.sheet("Wookie - Ann 1-0"), "Tournament boards")
    assert "does not settle Ann's board" in warning


async def test_undoing_a_change_of_pool_takes_later_games_along(begun):
    change = await begun.act(rules.edit, rules.Wishes(is_rated=False))
    await begun.score(1, "10")
    await begun.undo(change)
    assert await begun.ratings() == {"Ann": 1520, "Cleo": 1480}


async def test_two_who_face_each_other_cannot_be_merged(hall):
    await hall.create([ANN, Guest("Dora")])
    await hall.publish()
    await hall.act(entries.withdraw, [await hall.entrant("Dora")])
    with pytest.raises(KibitzError, match="paired with each other"):
        await hall.do(merging.merge_guest, "Dora", ANN)
