"""League matches: visitors, cards, corrections, and who may do what."""

import pytest

from bot.club.ledger.actions import Action
from bot.club.players import merging
from bot.club.players.claims import guests_like
from bot.club.players.roster import roster_of
from bot.club.results import corrections
from bot.club.seasons import close_season
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.privacy.stored import erase_guest
from bot.teams import lineups, organising, scoring
from bot.teams.record import team_record
from bot.teams.values import Availability, OrderBy
from tests.club.office import ANN, BEN, OLGA, TODAY, ago, lines
from tests.teams.captain import CARD, ROSTER, Clubhouse, card_of

# Each by the Elo formula with K = 40, against 1950, 2100 and 2050.
AFTER = {"Ann Lee": 2017, "Ben Ray": 1910, "Cleo Diaz": 1792}
BEFORE = {"Ann Lee": 2000, "Ben Ray": 1900, "Cleo Diaz": 1800}
SHEET = """1 Ann Lee (2000) 1-0 Otto Vane (1950)
2 Ben Ray (1900) ½-½ Pia Wu (2100)
3 Cleo Diaz (1800) 0-1 Quin Yeo (2050)"""


async def first_result(house):
    return (await house.match()).boards[0].result_id


async def test_visitors_are_rated_as_given_and_stay_off_every_table(database):
    house = Clubhouse(database)
    await house.load(ROSTER)
    entered = await house.card()
    assert await house.ratings() == AFTER and set(await house.season("current")) == set(AFTER)
    async with house.read() as reader:
        assert {line.player.name for line in await roster_of(reader)} == set(AFTER)
        assert await reader.find(Guest("Otto Vane")) is None
        with pytest.raises(KibitzError, match="nobody called"):
            await guests_like(reader, "Otto Vane")
    assert (await house.match()).title == "Riverside A 1½–1½ Hilltop B"
    undone = await house.undo(entered)
    assert await house.ratings() == BEFORE and not (await house.teams()).teams
    await house.undo(undone)
    assert await house.ratings() == AFTER and (await house.match()).is_over


async def test_a_visitors_rating_never_moves_and_a_new_one_changes_no_old_game(house):
    await house.card("Riverside A v X\nAnn Lee 1-0 Otto Vane 2000", date=str(ago(20)))
    await house.card("Riverside A v Y\nBen Ray 1-0 Otto Vane 2000", date=str(ago(10)))
    await house.card("Riverside A v Z\nCleo Diaz 1-0 Otto Vane 1800")
    assert await house.ratings() == {"Ann Lee": 2020, "Ben Ray": 1926, "Cleo Diaz": 1820}


async def test_with_no_rating_a_game_is_recorded_and_not_rated(house):
    await house.card("Riverside A v Hilltop B\nAnn Lee 0-1 Otto Vane")
    assert (
        await house.results() == ["Ann Lee 0 Otto Vane counted"] and await house.ratings() == BEFORE
    )
    with pytest.raises(KibitzError, match="without a rating"):
        await house.do(corrections.edit_result, await first_result(house), pool="main")
    await house.card("Riverside A v Hilltop B\nAnn Lee 0-1 Otto Vane 2000")
    assert len(await house.results()) == 1 and (await house.ratings())["Ann Lee"] == 1980


async def test_a_visitor_with_a_members_name_is_somebody_else(house):
    preview = await house.look_at(CARD.replace("Otto Vane", "Cleo Diaz"))
    assert any("not for our player" in note for note in preview.outcome.notes)
    await house.accept(preview)
    await house.enter("Cleo Diaz - Ben Ray 1-0")
    assert (await house.season("current"))["Cleo Diaz"][:2] == (1, 2)


async def test_an_old_grade_is_not_taken_for_a_rating(house):
    with pytest.raises(KibitzError, match="three-digit grade"):
        await house.look_at("Riverside A v Hilltop B\nAnn Lee 1-0 Otto Vane 175")


@pytest.mark.parametrize(
    "written",
    [
        SHEET,
        "White,Rating,Black,Rating,Result\nAnn Lee,,Otto Vane,1950,1-0\n"
        "Pia Wu,2100,Ben Ray,,1/2\nCleo Diaz,1800,Quin Yeo,2050,0-1",
    ],
)
async def test_a_match_on_a_sheet_has_visitors_too(house, written):
    preview = await (house.file if "," in written else house.sheet)(written)
    assert lines(preview, "Visitors, who stay off the club's tables")[0] == "Otto Vane 1950"
    assert not lines(preview, "New guests") and len(lines(preview, "Ratings")) == 3
    await house.record(preview)
    assert await house.ratings() == AFTER
    assert (await house.sheet(SHEET)).summary.is_empty
    await house.card()
    assert await house.ratings() == AFTER and len(await house.results()) == 3


async def test_the_organiser_can_say_that_they_are_guests_or_visitors(house):
    as_guests = await house.choose(await house.sheet(SHEET), "The new names are our own guests")
    assert len(lines(as_guests, "New guests")) == 3
    night = await house.sheet("Ann Lee - Ben Ray 1-0\nCleo Diaz 0-1 Quin Yeo (2050)")
    assert lines(night, "New guests") == ["Quin Yeo"]
    await house.record(await house.choose(night, "The new names are visitors"))
    assert (await house.ratings())["Cleo Diaz"] == 1792


async def test_a_game_counts_once_whoever_enters_it_first(house):
    await house.elo(Guest("Cleo Diaz"), Guest("Quin Yeo"), 0, by=OLGA)
    await house.card()
    assert await house.ratings() == AFTER
    with pytest.raises(KibitzError, match="already"):
        await house.elo(Guest("Ann Lee"), Guest("Otto Vane"), 1, by=OLGA)
    assert (await house.sheet("Ann Lee - Otto Vane 1-0")).summary.is_empty
    assert await house.card() is None and await house.ratings() == AFTER


async def test_a_card_finds_its_fixture_and_not_the_return_match(house):
    await house.team()
    home, away = await house.fixture(ago(1)), await house.fixture(ago(2), is_home=False)
    later = await house.fixture(ago(-30), is_home=False)
    await house.card("Hilltop B v Riverside A\n1 (W) Otto Vane 1950 0-1 Ann Lee")
    assert card_of(await house.match(away.id))[0] == "Otto Vane 01 Ann Lee"
    assert await house.results() == ["Otto Vane 0 Ann Lee counted"]
    await house.card("Ann Lee ½-½ Pia Wu 2000", match_id=home.id)
    assert card_of(await house.match(home.id))[0] == "Ann Lee == Pia Wu"
    await house.card("Ann Lee 1-0 Zed Orr 2000", match_id=later.id)  # our side first, though away
    played_early = await house.match(later.id)
    assert (card_of(played_early)[0], played_early.day) == ("Zed Orr 01 Ann Lee", TODAY)


async def test_games_written_with_white_first_are_sorted_out(house):
    await house.team()
    match = await house.fixture(TODAY)
    await house.card(
        "Otto Vane 1950 0-1 Ann Lee\nBen Ray ½-½ Pia Wu 2100\nQuin Yeo 2050 1-0 Cleo Diaz"
    )
    assert await house.ratings() == AFTER and (await house.match(match.id)).home_has_white is False


async def test_what_is_unclear_is_asked(house):
    await house.team("First team")
    asked = await house.look_at("Riverside A v Hilltop B\nAnn Lea 1-0 Otto Vane 1950")
    assert asked.outcome.text == "Which side is ours?"
    asked = await house.say(asked, "Riverside A")
    assert asked.outcome.text == "Which of our teams is Riverside A?"
    asked = await house.say(asked, "First team")
    await house.accept(await house.say(asked, "Ann Lee"))
    assert (await house.match()).title == "First team 1–0 Hilltop B"
    assert await house.ratings() == BEFORE | {"Ann Lee": 2017}


async def test_a_card_follows_corrections_voids_merges_and_erasures(house):
    await house.card()
    first, second, _ = (board.result_id for board in (await house.match()).boards)
    await house.do(corrections.edit_result, first, first=Guest("Dev Rao"), score=0.5)
    await house.do(corrections.void_result, second)
    await house.do(merging.merge_guest, "Dev Rao", ANN)
    quin = await house.player("Quin Yeo")
    await erase_guest(house.ledger, house.server, OLGA.id, quin.id, with_games=True)
    assert card_of(await house.match()) == [
        "Dev Rao == Otto Vane",
        "Ben Ray ? Pia Wu",
        f"Cleo Diaz 01 Former guest {quin.id}",
    ]
    assert (await house.match()).boards[0].players[0].user_id == ANN.id


async def test_an_adjourned_game_can_come_later_by_itself(house):
    await house.card(CARD.replace("0-1", "v"))
    assert not (await house.match()).is_over
    await house.card("Cleo Diaz 0-1 Quin Yeo 2050", match_id=(await house.match()).id)
    assert await house.ratings() == AFTER and (await house.match()).is_over


async def test_only_its_captain_or_an_organiser_enters_a_card(house):
    await house.team(captain=ANN)
    await house.team("Riverside B", captain=BEN)
    with pytest.raises(KibitzError, match="captain of Riverside A"):
        await house.look_at(CARD, BEN)
    preview = await house.look_at(CARD, ANN)
    async with house.change() as change:
        club = await house.teams()
        await organising.edit_team(change, club, club.teams[0], organising.TeamWishes(captain=BEN))
    with pytest.raises(KibitzError, match="captain of Riverside A"):
        await house.accept(preview, ANN)
    with pytest.raises(KibitzError, match="two of our teams"):
        await house.look_at("Riverside A v Riverside B\nAnn Lee 1-0 Ben Ray", BEN)


@pytest.mark.parametrize("ruling", ["edit", "void", "season"])
async def test_a_captain_cannot_overrule_an_organiser(house, ruling):
    await house.team(captain=ANN)
    await house.card(by=ANN)
    result_id = await first_result(house)
    async with house.change(Action.EDIT) as change:
        if ruling == "season":
            await close_season(change, "Autumn", None, None)
        elif ruling == "void":
            await corrections.void_result(change, result_id)
        else:
            await corrections.edit_result(change, result_id, score=0.5)
    ruled = await house.ratings()
    for score in ("0-1", "v", "+/-") if ruling != "void" else ("1-0", "0-1", "+/-"):
        with pytest.raises(KibitzError, match="organiser"):
            await house.card(CARD.replace("1-0", score), ANN)
    assert await house.ratings() == ruled


async def test_where_organisers_confirm_everything_a_captains_card_waits(house):
    await house.team(captain=ANN)
    await house.do(lambda change: change.configure(confirmation="organiser"))
    await house.card(by=ANN)
    assert await house.ratings() == BEFORE
    ids = [board.result_id for board in (await house.match()).boards]
    await house.do(corrections.settle, ids, corrections.Ruling.CONFIRM)
    assert await house.ratings() == AFTER


async def test_an_old_preview_records_nothing_that_it_did_not_show(house):
    old = await house.look_at(CARD.replace("1-0", "0-1"))
    await house.card()
    again = await house.cards.record(house.server, OLGA, old.draft_id, old.outcome.checksum, None)
    assert "has changed" in again.outcome.notes[0] and await house.ratings() == AFTER


async def test_no_undo_hides_a_match_that_has_results(house):
    await house.team()
    await house.fixture(TODAY)
    entered = await house.card()
    for earlier, why in ((entered - 1, "has results"), (entered - 2, "has had fixtures")):
        with pytest.raises(KibitzError, match=why):
            await house.undo(earlier)
    with pytest.raises(KibitzError, match="has results"):
        await house.do(organising.call_off, await house.match())


@pytest.mark.parametrize(("tolerance", "warnings"), [(None, 0), (200, 0), (199, 1), (99, 2)])
async def test_a_line_up_warns_beyond_the_tolerance(house, tolerance, warnings):
    team = await house.team(squad=BEFORE, tolerance=tolerance)
    match = await house.fixture(ago(-3))
    await house.do(lineups.set_line_up, match, team, [Guest(name) for name in reversed(BEFORE)])
    picked = lineups.line_up(await house.match(), team)
    async with house.read() as reader:
        found = list(
            lineups.out_of_order(team, picked, await lineups.order_ratings(reader, team, picked))
        )
    assert len(found) == warnings and [p.name for p in picked] == [*reversed(BEFORE)]
    assert not found or "Ann Lee is rated 200 above Cleo Diaz" in found[-1]


async def test_the_suggested_line_up_goes_by_who_is_free_and_by_the_leagues_ratings(house):
    await house.load(f"Name,Discord ID,ECF\nZoe Park,<@{ANN.id}>,1400\nYves Orr,<@{BEN.id}>,2300\n")
    team = await house.team(squad=[ANN, BEN, *BEFORE], order_by=OrderBy.NATIONAL)
    match = await house.fixture(ago(-3))
    for member, answer in ((ANN, Availability.YES), (BEN, Availability.NO)):
        await house.do(lineups.say_if_free, match, member, answer)
    async with house.read() as reader:
        picked = await lineups.suggested(reader, await house.match(), team)
    assert [player.name for player in picked] == ["Ann Lee", "Ben Ray", "Zoe Park"]
    await house.do(organising.move_match, OLGA, match, organising.FixtureWishes(ago(-9)))
    assert not (await house.match()).answers


async def test_a_seasons_record_by_match_and_by_player(house):
    await house.card(date=str(ago(30)))
    await house.do(close_season, "Autumn", None, None)
    await house.card(
        "Dale v Riverside A\nXi Yun 1800 0-1 Ann Lee\nDefault 0-1 Ben Ray", date=str(ago(5))
    )
    await house.card("Riverside A v Fell\nAnn Lee ½-½ Zia Wu 1600\nBen Ray 0-1 Una Vos")
    await house.do(scoring.forfeit, OLGA, await house.fixture(TODAY, "Moor"), "Moor")
    club = await house.teams()
    async with house.read() as reader:
        now = await team_record(reader, club, club.teams[0], 0)
    assert (now.won.wins, now.won.draws, now.won.losses, now.game_points) == (2, 0, 1, (5.5, 1.5))
    own = [
        (p.player.name, p.games.points, p.games.games, p.forfeit_wins, p.opponents)
        for p in now.players
    ]
    assert own == [("Ann Lee", 1.5, 2, 0, 1700), ("Ben Ray", 0, 1, 1, None)]
