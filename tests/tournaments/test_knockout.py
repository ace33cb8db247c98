"""The knockout: its bracket, its plate, and the chain that follows a draw."""

import io

import pytest
from PIL import Image

from bot.club.ledger.change import Change
from bot.club.results import confirming, corrections
from bot.club.values import Guest, Wish
from bot.errors import KibitzError
from bot.pictures.brackets import bracket_for_phone, bracket_for_the_wall
from bot.tournaments import board_results, entries, published_rounds, rules
from bot.tournaments.board_results import BoardResult
from bot.tournaments.knockout.bracket import brackets, overtaken, seeding
from bot.tournaments.knockout.rules import read_chain
from bot.tournaments.knockout.sheets import bracket_sheets
from tests.club.office import ANN, BEN, OLGA
from tests.ledgers import JUST_DRAWN
from tests.tournaments.hall import FOUR, guests


async def cup(hall, people=(ANN, BEN), games=None, **own):
    await hall.create(people, format_id="knockout", games=games, format_rules=own)
    await hall.publish()


async def places(hall):
    return [(row.place, row.entrant.name) for row in (await hall.table()).places]


async def favourites_win(hall):
    event = await hall.event()
    for board in event.round(None).unsettled:
        await hall.score(
            board.number, "10" if event.numbers[board.white] < event.numbers[board.black] else "01"
        )


@pytest.mark.parametrize("size", [2, 4, 8, 16, 64, 512])
def test_the_top_seeds_meet_as_late_as_can_be(size):
    left = seeding(size)
    while len(left) > 1:
        pairs = list(zip(left[::2], left[1::2], strict=True))
        assert {sum(pair) for pair in pairs} == {len(left) + 1}
        left = list(map(min, pairs))


async def test_byes_go_to_the_top_and_the_losers_play_for_a_plate(both):
    await cup(both, guests(7), plate=True)
    first = [board.replace("Player 00", "") for board in await both.boards()]
    assert first == ["5-4", "7-2", "6-3", "1 U"]
    with pytest.raises(KibitzError, match="need a winner first: Player 004 v Player 005, "):
        await both.propose()
    for _ in range(2):
        await favourites_win(both)
        await both.publish()
    await favourites_win(both)
    event = await both.event()
    pairs = [
        [(sorted(event.numbers[s] for s in b.sides), b.is_plate) for b in each.boards]
        for each in event.rounds[1:]
    ]
    assert pairs[0] == [([1, 4], False), ([2, 3], False), ([6, 7], True), ([5], True)]
    assert pairs[1] == [([1, 2], False), ([5, 6], True)]
    assert event.is_over and [event.numbers[each.winner] for each in brackets(event)] == [1, 5]
    assert [place for place, _ in await places(both)] == [1, 2, 3, 3, 5, 5, 5]
    assert [event.round_name(n) for n in (1, 2, 3)] == ["quarter-finals", "semi-finals", "final"]


async def test_the_chain_runs_down_to_armageddon_and_only_the_replay_is_rated(both):
    await cup(both)
    for marks in ("==", "==", "10", "10"):
        assert not (await both.event()).is_over
        await both.score(1, marks)
    assert await both.boards() == [
        "Ben-Ann ==",
        "Ann-Ben ==",
        "Ben-Ann 10",
        "Ann-Ben 10",
        "Ben-Ann",
    ]
    await both.score(1, "==")
    assert await places(both) == [(1, "Ann"), (2, "Ben")]
    event = await both.event()
    assert event.is_over
    assert [(b.stage, b.is_rated) for b in event.round(1).games] == [
        (None, True), ("replay", True), ("blitz", False), ("blitz", False), ("Armageddon", False),
    ]  # fmt: skip
    with pytest.raises(KibitzError, match=r"Say which: board 1\.1 or 1\.2"):
        await both.score(1, "10")
    with pytest.raises(KibitzError, match="so they are fixed"):
        await both.act(rules.edit, rules.Wishes(format_rules={"draws": "replay"}))
    await both.score("1.2", "01")
    assert await places(both) == [(1, "Ben"), (2, "Ann")]


@pytest.mark.parametrize(("draws", "winner"), [("higher seed", "Ann"), ("lower seed", "Ben")])
async def test_the_seeding_may_decide(hall, draws, winner):
    await cup(hall, games=2, draws=draws)
    await hall.enter("Ben - Ann 1-0\nAnn - Ben 1-0")
    assert (await hall.event()).is_over and (await places(hall))[0] == (1, winner)


async def test_a_tie_break_comes_and_goes_with_the_draw(hall):
    await cup(hall, draws="replay")
    drawn = await hall.score(1, "==")
    replay = (await hall.event()).round(1).games[1].id
    await hall.undo(drawn)
    assert await hall.boards() == ["Ben-Ann"]
    await hall.enter("Ben - Ann ½-½\nAnn - Ben ½-½")
    assert await hall.boards() == ["Ben-Ann ==", "Ann-Ben ==", "Ben-Ann"]
    assert (await hall.event()).round(1).games[1].id == replay


async def test_an_open_tie_break_follows_new_rules_and_its_colours_can_be_swapped(hall):
    await cup(hall)
    await hall.score(1, "==")
    await hall.act(rules.edit, rules.Wishes(format_rules={"draws": "Armageddon"}))
    ann, ben = (await hall.event()).entrants
    await hall.act(published_rounds.change_board, 1, ben.id, ann.id, False)
    assert await hall.boards() == ["Ben-Ann ==", "Ben-Ann"]
    await hall.score(1, "==")
    assert (await places(hall))[0] == (1, "Ann")


async def test_the_faster_games_go_to_their_pool_which_cannot_be_removed(both):
    await both.do(Change.add_pool, "blitz")
    await cup(both, draws="blitz", tiebreak_pool="blitz")
    with pytest.raises(KibitzError, match="is rated in that pool"):
        await both.do(Change.remove_pool, "blitz")
    await both.enter("Ben - Ann ½-½")
    await both.elo(BEN, ANN, 0, player_is_white=False)
    assert await both.ratings("blitz") == {"Ann": 1520, "Ben": 1480}
    assert (await both.event()).is_over


async def test_a_match_pasted_whole_leaves_its_faster_games_unrated(hall):
    await cup(hall)
    pasted = await hall.enter("Ben - Ann ½-½\nAnn - Ben ½-½\nBen - Ann 1-0\nAnn - Ben 0-1")
    event = await hall.event()
    assert event.is_over and await places(hall) == [(1, "Ben"), (2, "Ann")]
    assert [board.is_rated for board in event.round(1).games] == [True, True, False, False]
    assert await hall.ratings() == {"Ann": 1500, "Ben": 1500}
    await hall.undo(pasted)
    assert await hall.boards() == ["Ben-Ann"]


async def test_a_player_cannot_take_back_a_game_that_led_to_a_tie_break(hall):
    await cup(hall, FOUR, games=2)
    conceded = (await hall.press(ANN, 0)).outcome.result.id
    await hall.score("1.2", "10")
    assert len(await hall.boards()) == 5
    asked = await confirming.withdraw(hall.ledger, hall.server, ANN, conceded, JUST_DRAWN)
    assert asked.wish is Wish.UNDO and len(await hall.boards()) == 5


async def test_the_colours_tell_a_pairings_games_apart(hall):
    await cup(hall, games=2, draws="replay")
    await hall.elo(ANN, BEN, 1, player_is_white=False)
    await hall.enter("Ann - Ben 0-1")
    assert await hall.boards() == ["Ben-Ann ?01", "Ann-Ben 01"]
    await cup(other := hall.another_club(), games=2)
    await other.elo(BEN, ANN, 1, player_is_white=True)
    await other.elo(ANN, BEN, 1, player_is_white=True)
    assert await other.boards() == ["Ben-Ann ?10", "Ann-Ben ?10"]
    await cup(third := hall.another_club())
    await third.enter("Ben - Ann ½-½")
    await third.enter("Ann - Ben ½-½")
    assert (await third.boards())[:2] == ["Ben-Ann ==", "Ann-Ben =="]


async def test_a_tie_break_with_another_score_corrects_no_earlier_game(hall):
    await cup(hall, games=2, draws="replay, 2 blitz")
    await hall.enter("Ben - Ann 1-0\nAnn - Ben 1-0")
    drawn = await hall.elo(ANN, BEN, 0.5)
    assert (await hall.boards())[2] == "Ben-Ann ?==" and not drawn.draft_id
    await cup(other := hall.another_club(), draws="2 blitz")
    await other.enter("Ben - Ann ½-½")
    await other.enter("Ann - Ben 1-0\nBen - Ann 0-1")
    assert await other.boards() == ["Ben-Ann ==", "Ann-Ben 10", "Ben-Ann 01"]


async def test_only_the_open_replay_is_turned_round(hall):
    await cup(hall, draws="replay")
    await hall.enter("Ben - Ann ½-½\nAnn - Ben ½-½")
    ann, ben = (await hall.event()).entrants
    await hall.act(published_rounds.change_board, 1, ann.id, ben.id, False)
    assert await hall.boards() == ["Ben-Ann ==", "Ann-Ben ==", "Ann-Ben"]


async def test_a_seed_who_forfeits_does_not_go_through_and_nor_does_a_double_forfeit(hall):
    await cup(hall, games=2, draws="higher seed")
    await hall.score("1.1", "01")
    await hall.act(entries.withdraw, [await hall.entrant("Ann")])
    assert await places(hall) == [(1, "Ben"), (2, "Ann")]
    for game in ("1.1", "1.2"):
        await hall.score(game, "--")
    assert await places(hall) == [(2, "Ann"), (2, "Ben")]


@pytest.mark.parametrize("format_id", ["knockout", "round robin"])
async def test_an_undo_brings_nobody_into_a_field_that_is_drawn(hall, format_id):
    await hall.create([*FOUR, Guest("Eve")], format_id=format_id)
    left = await hall.act(entries.withdraw, [await hall.entrant("Eve")])
    await hall.publish()
    with pytest.raises(KibitzError, match="take-back reopens it"):
        await hall.undo(left)


async def test_a_granted_forfeit_covers_both_games(hall):
    await cup(hall, games=2)
    async with hall.change() as change:
        event = await hall.event()
        first = event.round(1).games[0]
        await board_results.grant_forfeit(change, OLGA, event, first, BoardResult("+-"), JUST_DRAWN)
    assert await hall.boards() == ["Ben-Ann +-", "Ann-Ben -+"]


async def test_a_double_forfeit_and_a_leaver_give_walkovers(hall):
    await cup(hall, FOUR, plate=True)
    await hall.score(1, "--")
    await hall.score(2, "==")
    await hall.act(entries.withdraw, [await hall.entrant("Ben")])
    await hall.publish()
    assert await hall.boards() == ["Cleo U"]
    assert (await hall.event()).is_over and (await places(hall))[0] == (1, "Cleo")


async def test_a_correction_leaves_a_published_round_and_is_pointed_out(hall):
    await cup(hall, FOUR)
    await favourites_win(hall)
    await hall.publish()
    event = await hall.event()
    await hall.do(corrections.edit_result, event.round(1).games[0].result_id, score=1)
    event = await hall.event()
    assert await hall.boards() == ["Ben-Ann"]
    assert overtaken(event, brackets(event)[0]) == [(event.entrants[0].id, 1, event.entrants[3].id)]
    await hall.act(published_rounds.take_back)
    await hall.publish()
    assert await hall.boards() == ["Ben-Dev"]


async def test_the_bracket_takes_no_late_entry_and_no_pairing_by_hand(hall):
    await cup(hall, FOUR)
    ann, ben, *_ = (await hall.event()).entrants
    with pytest.raises(KibitzError, match="The bracket is drawn"):
        await hall.act(entries.enter, [Guest("Eve")])
    with pytest.raises(KibitzError, match="the bracket decides who meets"):
        await hall.act(published_rounds.change_board, 1, ann.id, ben.id, True)


@pytest.mark.parametrize("players", [2, 3, 16, 37])
async def test_every_player_is_on_a_picture_that_fits_a_phone(hall, players):
    await cup(hall, guests(players))
    event = await hall.event()
    sheets = bracket_sheets(event, 3)
    assert all(any(sheet.has(own) for sheet in sheets) for own in event.by_id)
    assert sheets[-1].headings[-1] == "Final"
    assert max(Image.open(io.BytesIO(bracket_for_phone(sheets[0]))).size) < 1050
    assert bracket_for_the_wall(bracket_sheets(event, 5)[-1:]).startswith(b"%PDF")


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("Replay, then two rapid games, then ARMAGEDDON", "replay, 2 × rapid, Armageddon"),
        ("2x10+5; 2 x 3|2 > armageddon 5+0", "2 × 10+5, 2 × 3+2, Armageddon 5+0"),
        ("a replay, 2 blitz games at 5+3, higher seed", "replay, 2 × blitz 5+3, higher seed"),
        ("15+10, 25+10", "15+10, 25+10"),
    ],
)
def test_a_chain_as_clubs_write_it(text, chain):
    assert ", ".join(map(str, read_chain(text))) == chain
    assert read_chain(chain) == read_chain(text)


@pytest.mark.parametrize("text", ["", "coin toss", "3 blitz", "armageddon, replay", "2 armageddon"])
def test_a_chain_that_cannot_be_played_is_refused(text):
    with pytest.raises(KibitzError):
        read_chain(text)
