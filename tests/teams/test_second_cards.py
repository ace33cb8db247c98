"""A card that may correct an earlier one, and a captain who would like it to."""

import pytest

from bot.club.ledger.actions import Action
from bot.club.players import merging
from bot.club.privacy import erasable_called
from bot.club.results import corrections
from bot.club.seasons import close_season
from bot.club.settings import UNRATED
from bot.club.values import Guest
from bot.errors import KibitzError
from bot.pages.consent import player_or_visitor
from bot.teams import events, organising, scoring
from bot.teams.store import match_called, next_match
from bot.teams.values import TeamSystem
from tests.club.office import ANN, BEN, OLGA, TODAY, ago
from tests.teams.captain import CARD
from tests.teams.test_matches import AFTER, first_result

HEAD = "Riverside A v Hilltop B\n"


@pytest.mark.parametrize(
    ("days_ago", "card", "given"),
    [
        (60, CARD, {}),
        (60, "Hilltop B v Riverside A\nOtto Vane 1950 1-0 Ann Lee", {}),
        (0, CARD, {"date": str(ago(7))}),
        (6, f"{HEAD}2. Ben Ray 1-0 Pia Wu (2100)\n3. Cleo Diaz 0-1 Quinn Yeoh (2050)", {}),
        (0, CARD.replace("Riverside A", "Riverside B"), {}),
        (0, f"{HEAD}Ann Lee 1-0 Pia Wu 2100\nBen Ray 1-0 Otto Vane 1950", {"date": str(TODAY)}),
    ],
)
async def test_a_card_that_may_be_an_earlier_match_gets_a_question(house, days_ago, card, given):
    await house.card(date=str(ago(days_ago)))
    await house.team("Riverside B")
    asked = await house.look_at(card, **given)
    assert asked.outcome.text == "Which match is this card of?"
    await house.accept(await house.say(asked, "Another match"))
    assert len((await house.teams()).matches) == 2 and len(await house.results()) > 3


@pytest.mark.parametrize("fixture", [{"is_home": False}, {"opponent": "Hilltop"}])
async def test_todays_fixture_is_offered_though_the_heading_differs(house, fixture):
    await house.team()
    match = await house.fixture(TODAY, **fixture)
    await house.accept(await house.say(await house.look_at(CARD), match.title))
    assert (await house.match(match.id)).is_over and await house.ratings() == AFTER


@pytest.mark.parametrize(
    ("played", "fixture", "card", "given"),
    [
        (60, (0, "Hilltop B"), CARD, {}),
        (7, (-60, "Dale"), CARD.removeprefix(HEAD), {"date": str(ago(14))}),
        (7, (-60, "Hilltop B"), CARD, {"date": str(ago(14))}),
        (25, (-1, "Dale"), CARD.removeprefix(HEAD), {}),
        (28, (0, "Dale"), "Cleo Diaz 0-1 Quin Yeo", {}),
    ],
)
async def test_a_correction_does_not_slip_onto_another_fixture(house, played, fixture, card, given):
    await house.card(CARD.replace("0-1", "v"), date=str(ago(played)))
    earlier, coming = await house.match(), await house.fixture(ago(fixture[0]), fixture[1])
    asked = await house.look_at(card, **given)
    assert coming.id in asked.outcome.options
    await house.accept(await house.say(asked, earlier.title))
    assert await house.ratings() == AFTER and not (await house.match(coming.id)).has_begun


@pytest.mark.parametrize("days_ago", [-7, 7])
async def test_a_match_that_was_played_early_or_after_a_forfeit_is_offered(house, days_ago):
    await house.team()
    match = await house.fixture(ago(days_ago))
    for loser in ("Riverside A", "Hilltop B") if days_ago > 0 else ():
        await house.do(scoring.forfeit, OLGA, await house.match(), loser)
    title = (await house.match()).title
    assert title == ("Riverside A 3–0 Hilltop B" if days_ago > 0 else match.title)
    await house.accept(await house.say(await house.look_at(CARD), title))
    assert (await house.match(match.id)).score_text == "1½–1½"


async def test_a_typed_match_is_never_guessed_and_the_next_is_still_to_come(house):
    await house.card(CARD.replace("0-1", "v"), date=str(ago(1)))
    await house.fixture(ago(20), "Moor")
    away = await house.fixture(ago(-60), is_home=False)
    club = await house.teams()
    assert match_called(club, "riverside a v hilltop b").has_begun
    with pytest.raises(KibitzError, match=f"Say which match.*#{away.id}"):
        match_called(club, "Hilltop")
    assert next_match(club, None, OLGA.id, TODAY).id == away.id


async def test_a_captain_mends_their_own_slips_even_after_a_merge(house):
    await house.team(captain=ANN)
    await house.card(CARD.replace("3.", "4.").replace("Hilltop", "Hiltop"), ANN)
    async with house.change(Action.MERGE) as change:
        await merging.merge_guest(change, "Ben Ray", BEN)
    mended = organising.FixtureWishes(opponent="Hilltop B")
    await house.do(organising.move_match, ANN, await house.match(), mended)
    await house.card(CARD, ANN)
    await house.card(f"{HEAD}2. Ben Ray 1-0 Pia Wu", ANN)
    assert (await house.match()).title == "Riverside A 2–1 Hilltop B"
    assert sorted((await house.ratings()).values()) == [1792, 1930, 2017]


async def test_a_match_of_an_unrated_event_stays_unrated_when_that_is_called_off(house):
    event = await house.team_event(["Reds", "Blues"], pool=UNRATED)
    await house.play(*event.matches[0].names, "1-0", "v")
    await house.do(events.cancel_event, (await house.teams()).events[0])
    await house.play(*event.matches[0].names, "1-0", "1-0")
    assert [(b.marks, b.is_rated) for b in (await house.match()).boards] == [("10", False)] * 2


async def test_no_undo_leaves_a_cup_match_without_its_cup(house):
    await house.team_event(["Reds", "Blues"], TeamSystem.KNOCKOUT)
    final = await house.play("Reds", "Blues", "1-0", "1-0")
    await house.do(events.cancel_event, (await house.teams()).events[0])
    with pytest.raises(KibitzError, match="called off since"):
        await house.undo(final)


async def test_a_corrected_date_takes_the_games_along_but_a_late_game_does_not(house):
    await house.team(captain=ANN)
    unfinished = CARD.replace("0-1", "v")
    await house.card(unfinished, ANN)
    match_id = (await house.match()).id
    await house.card(unfinished, ANN, match_id=match_id, date=str(ago(9)))
    await house.card("Cleo Diaz 0-1 Quin Yeo", ANN, match_id=match_id, date=str(TODAY))
    match = await house.match()
    async with house.read() as reader:
        days = {(await reader.result(board.result_id)).played_on for board in match.boards}
    assert days == {match.day} == {ago(9)} and await house.ratings() == AFTER


async def test_a_voided_game_has_no_way_back(house):
    await house.team(captain=ANN)
    await house.card(by=ANN)
    async with house.change(Action.VOID) as change:
        await corrections.void_result(change, await first_result(house))
    match, ruled = await house.match(), await house.ratings()
    with pytest.raises(KibitzError, match="organiser"):
        await house.do(scoring.forfeit, ANN, match, "Hilltop B")
    with pytest.raises(KibitzError, match="organiser"):
        await house.card("4. Ann Lee 1-0 Otto Vane (1950)", ANN, match_id=match.id)
    assert await house.ratings() == ruled


async def test_a_captain_changes_no_board_that_somebody_else_entered(house):
    await house.team(captain=ANN)
    await house.card(card := CARD.replace("1-0", "-/+"))
    match = await house.match()
    for changed in (card.replace("-/+", "+/-"), card.replace("0-1", "1-0")):
        with pytest.raises(KibitzError, match="takes an organiser"):
            await house.look_at(changed, ANN)
    with pytest.raises(KibitzError, match="takes an organiser"):
        await house.do(organising.move_match, ANN, match, organising.FixtureWishes(ago(200)))
    assert await house.match() == match


async def test_a_captain_changes_no_default_in_a_closed_season(house):
    await house.team(captain=ANN)
    await house.card(card := CARD.replace("1-0", "-/+"), ANN)
    await house.do(close_season, "Autumn", None, None)
    with pytest.raises(KibitzError, match="closed season"):
        await house.card(card.replace("-/+", "+/-"), ANN)


async def test_where_organisers_confirm_a_captain_takes_back_nothing_that_counts(house):
    await house.team(captain=ANN)
    await house.card(by=ANN)
    await house.do(lambda change: change.configure(confirmation="organiser"))
    with pytest.raises(KibitzError, match="takes an organiser"):
        await house.card(CARD.replace("0-1", "+/-"), ANN)
    assert await house.ratings() == AFTER


async def test_a_card_neither_wipes_nor_silently_doubles_a_reported_game(house):
    await house.team(captain=ANN)
    await house.elo(Guest("Cleo Diaz"), Guest("Quin Yeo"), 0, by=OLGA)
    differing = await house.look_at(f"{HEAD}Cleo Diaz ½-½ Quin Yeo 2050", ANN)
    assert any("differs from result" in note for note in differing.outcome.notes)
    with pytest.raises(KibitzError, match="which is rated"):
        await house.card(f"{HEAD}Cleo Diaz 0-1 Quin Yeo", ANN)
    await house.card(by=ANN)
    with pytest.raises(KibitzError, match="takes an organiser"):
        await house.card(CARD.replace("0-1", "v"), ANN)
    assert await house.ratings() == AFTER


async def test_a_retired_teams_captain_enters_nothing(house):
    team = await house.team(captain=ANN)
    retired = organising.TeamWishes(is_retired=True)
    await house.do(organising.edit_team, await house.teams(), team, retired)
    with pytest.raises(KibitzError, match="retired"):
        await house.look_at(CARD, ANN)


@pytest.mark.parametrize("find", [erasable_called, player_or_visitor])
async def test_a_guest_and_a_visitor_of_one_name_are_told_apart(house, find):
    await house.card(CARD.replace("Otto Vane", "Cleo Diaz"))
    async with house.read() as reader:
        with pytest.raises(KibitzError, match="A guest and a visitor"):
            await find(reader, "Cleo Diaz")
        both = [await find(reader, f"Cleo Diaz ({which})") for which in ("guest", "visitor")]
    assert [player.is_visitor for player in both] == [False, True]
