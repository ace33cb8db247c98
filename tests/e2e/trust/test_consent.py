"""A result that others rely on changes only with the opponent's or an organiser's consent."""

import re

import pytest

from tests.club.office import HEADER, ago
from tests.e2e.driver import is_private, labels, mention, options, text_of
from tests.e2e.steps import (
    demote,
    enter_sheet,
    erase,
    first_round,
    import_file,
    pinged,
    prove,
    publish,
    shows,
    site_name,
    table,
)
from tests.standins.discord.world import Upload
from tests.training.school import export


async def standings(d, who):
    return text_of(await d.run(who, "tournament standings"))


@pytest.fixture
async def finished(d, olga, ann, ben, cleo, dev):
    """Cleo's card for the game that she lost to Ann, and the podium."""
    first = await first_round(d, olga, ann, ben, cleo, dev, rounds=1)
    await d.press(cleo, await d.press(cleo, first, "My game"), "I lost")
    card = await d.posted(first, "Ann 1–0 Cleo")
    await d.run(olga, "tournament result", board="2", result="Draw, ½-½")
    return card, await d.posted(card, "final results")


@pytest.mark.parametrize("button", ["Undo", "It was a casual game"])
async def test_a_loser_cannot_take_the_point_back_after_the_podium(
    d, ann, ben, cleo, finished, button
):
    (card, podium), before = finished, await standings(d, ann)
    await d.click(cleo, card, button)
    asked = await d.posted(podium, "It keeps counting unless Ann or an organiser agrees")
    assert pinged(d, asked) == {"Ann"}
    agree = labels(asked)[0]
    for other in (cleo, ben):
        assert "Only Ann or an organiser" in text_of(await d.press(other, asked, agree))
    assert "in question already" in text_of(await d.press(cleo, card, button))
    assert "Ann lets it stand" in text_of(await d.press(ann, asked, "Let it stand"))
    assert "has settled" in text_of(await d.press(cleo, card, button))
    assert await standings(d, ann) == before and "🥇 1. **Ann**" in text_of(podium)


@pytest.mark.parametrize("who", ["Ann", "Olga"])
async def test_with_consent_it_changes_and_both_are_told(d, ann, olga, cleo, finished, who):
    card, podium = finished
    await d.click(cleo, card, "Undo")
    asked = await d.posted(podium, "asks to take a result back")
    await d.press({"Ann": ann, "Olga": olga}[who], asked, "Agree: take it back")
    assert pinged(d, await d.posted(asked, "About your games")) == {"Ann", "Cleo"} - {who}
    assert "Ann" not in await table(d, ann)


async def test_a_published_round_fixes_the_one_before(d, olga, ann, ben, cleo, dev):
    await first_round(d, olga, ann, ben, cleo, dev, format="round robin")
    slip = await d.run(dev, "elo", opponent=ann, result="loss")
    await d.press(dev, slip, "Undo")
    assert pinged(d, await d.posted(slip, "About your games")) == {"Ann"}
    card = await d.run(dev, "elo", opponent=ann, result="loss")
    second = await publish(d, olga, "round 2")
    before = await standings(d, ann)
    await d.click(dev, card, "It was a casual game")
    await d.posted(second, "says that it was a casual game")
    assert await standings(d, ann) == before
    pending = await d.run(olga, "club pending")
    assert "counts, but is in question" in text_of(pending)
    assert [label.split(":")[0] for label in options(pending)] == ["Let it stand", "Void the game"]
    await d.press(olga, pending, "Confirm these", *set(options(pending).values()))
    assert "Nothing is waiting" in text_of(await d.run(olga, "club pending"))

    await d.run(olga, "tournament result", board="Ann", round=1, result="Draw, ½-½")
    assert pinged(d, await d.posted(pending, "About your games")) == {"Ann", "Dev"}


async def test_a_winner_who_is_called_casual_takes_it_to_an_organiser(d, olga, ann, ben):
    first = await first_round(d, olga, ann, ben, format="double round robin")
    card = await d.run(ben, "elo", opponent=ann, result="loss")
    await d.press(ben, card, "It was a casual game")
    assert pinged(d, await d.posted(card, "gives no tournament point")) == {"Ann"}
    mine = await d.press(ann, first, "My game")
    asked = await d.press(ann, mine, "I won")
    await d.click(ann, asked, "Same game: dispute it")
    pending = await d.press(olga, await d.posted(asked, "Ann disputes a result"), "Settle")
    assert "was it their tournament game?" in text_of(pending)
    assert "has that result too" in text_of(await d.press(ben, card, "Undo"))
    await d.press(olga, pending, "Confirm these", *options(pending).values())
    await shows(d, first, "Ann **1–0** Ben")
    assert "Ann · +1 =0 −0" in await table(d, ann)


@pytest.mark.parametrize("button", ["Undo", "It was a casual game"])
async def test_a_loss_that_turns_into_a_win_is_pointed_out(d, olga, mal, button):
    await d.run(olga, "tournament create", name="Cup", first_colour="white")
    await d.run(olga, "tournament add", players=f"{mention(mal)} Zed")
    mine = await d.press(mal, await publish(d, olga, "round 1"), "My game")
    await d.press(mal, await d.run(mal, "elo", guest="Zed", result="loss"), button)
    await d.press(mal, await d.run(mal, "elo", guest="Zed", result="draw"), "Undo")
    await d.press(mal, mine, "I won")
    card, pending = await d.posted(mine, "Mal 1–0 Zed"), await d.run(olga, "club pending")
    assert all("first said Mal 0–1 Zed" in text_of(each) for each in (card, pending))
    await d.press(olga, pending, "Reject these", *options(pending).values())
    assert pinged(d, await d.posted(pending, "About your games")) == {"Mal"}


async def test_a_winner_is_told_of_a_loss_that_may_be_made_up(d, ann, mal):
    card = await d.run(mal, "elo", opponent=ann, result="loss", date=str(ago(40)))
    assert pinged(d, card) == {"Ann"}
    await d.press(ann, card, "Dispute")
    assert "No games yet" in await table(d, ann)


@pytest.mark.parametrize("how", ["withdraw", "erase"])
async def test_leaving_a_round_robin_takes_nobodys_point(d, olga, ann, ben, cleo, dev, how):
    await first_round(d, olga, ann, ben, cleo, dev, format="round robin")
    card = await d.run(dev, "elo", opponent=ann, result="loss")
    await (erase(d, dev) if how == "erase" else d.run(dev, "tournament withdraw"))
    assert "beat" in text_of(await d.run(ann, "tournament standings", player="Ann"))
    assert "not counted" not in await standings(d, ann)
    if how == "withdraw":
        asked = await d.posted(card, "Dev asks to leave")
        assert "for organisers" in text_of(await d.press(dev, asked, "Withdraw them"))
        assert pinged(d, await d.press(olga, asked, "Withdraw them")) == {"Ann", "Dev"}
        assert "not counted: Dev" in await standings(d, ann)


async def test_a_former_organiser_cannot_undo_what_they_entered(d, olga, ann, ben):
    card = await d.run(olga, "elo", player=ann, opponent=ben, result="win")
    assert pinged(d, card) == {"Ben"}
    demote(olga)
    assert "takes an organiser" in text_of(await d.press(olga, card, "Undo"))
    assert "1520" in await table(d, ann)


@pytest.fixture
async def autumn(d, olga):
    games = f"{ago(50)},Ann Lee,Ben Ray,1-0\n{ago(43)},Ann Lee,Ben Ray,1/2"
    await import_file(d, olga, HEADER + games)
    await close(d, olga, "Autumn", until=str(ago(20)))
    return await table(d, olga, season="Autumn")


async def close(d, olga, name, **given):
    asked = await d.run(olga, "club close-season", name=name, minimum=0, **given)
    await d.press(olga, asked, labels(asked)[0])


async def test_a_members_report_into_a_closed_season_waits(d, olga, ann, mal, autumn):
    card = await d.run(mal, "elo", guest="Ben Ray", result="loss", date=str(ago(30)))
    assert "Its date is in Autumn, a closed season" in text_of(card)
    agreed = await d.run(mal, "elo", opponent=ann, result="win", date=str(ago(25)))
    assert "Only an organiser" in text_of(await d.press(ann, agreed, "Confirm"))
    await d.run(ann, "elo", opponent=mal, result="loss", date=str(ago(25)))
    assert await table(d, mal, season="Autumn") == autumn
    assert "in Autumn, a closed season" in text_of(await d.run(olga, "club pending"))
    await d.press(olga, card, "Confirm")
    assert "Mal" in await table(d, mal, season="Autumn")


async def test_what_waited_when_a_season_closed_and_what_counted(d, olga, ann, ben):
    card = await d.run(ben, "elo", opponent=ann, result="loss")
    await close(d, olga, "Winter")
    before = await table(d, ann, season="Winter")
    await d.click(ben, card, "Undo")
    await d.posted(card, "asks to take a result back")
    assert await table(d, ann, season="Winter") == before


@pytest.mark.parametrize(
    "how",
    [
        "Current ratings: they include the games",
        "Ratings from before the games",
        "command",
        "merge",
        "k",
        "start_rating",
    ],
)
async def test_no_roster_or_setting_rewrites_a_closed_season(d, olga, ann, autumn, how):
    await import_file(d, olga, f"{HEADER}{ago(5)},Ann Lee,Ben Ray,1-0")
    if how == "command":
        await d.run(olga, "club start-rating", player="Ben Ray", rating=1400)
    elif how in ("k", "start_rating"):
        for value in {"k": (16, 24), "start_rating": (1200, 1300)}[how]:
            await d.run(olga, "club settings", **{how: value})
    elif how == "merge":
        await d.run(olga, "club start-rating", player=mention(ann), rating=1900)
        await d.run(olga, "club merge", guest="Ann Lee", into=mention(ann))
    else:
        await import_file(d, olga, "Name,Rating\nAnn Lee,1700\nBen Ray,1400", how)
    now = await table(d, olga)
    assert await table(d, olga, season="Autumn") == autumn and "1535" not in now

    workbook = Upload("club.xlsx", d.file_of(await d.run(olga, "club export")))
    d.new_server()
    await d.click(olga, preview := await d.run(olga, "club import", file=workbook), "Record")
    await d.posted(preview, "Recorded:")
    assert (await table(d, olga, season="Autumn"), await table(d, olga)) == (autumn, now)


@pytest.mark.parametrize("road", ["merge", "claim"])
async def test_two_players_of_a_closed_season_are_not_joined_by_a_roster(d, olga, ann, road):
    await d.run(olga, "club start-rating", player="Ann Lee", rating=1700)
    games = f"{ago(50)},Ann Lee,Ben Ray,0-1\n{ago(43)},{mention(ann)},Cy Fox,1-0"
    await import_file(d, olga, HEADER + games)
    await close(d, olga, "Autumn", until=str(ago(20)))
    before = await table(d, olga, season="Autumn")
    roster = Upload("club.csv", f"Name,Discord\nAnn Lee,{mention(ann)}".encode())
    refused = await d.run(olga, "club import", file=roster)
    assert "use /club merge first" in text_of(refused) and "Record" not in labels(refused)
    if road == "merge":
        card = await d.run(olga, "club merge", guest="Ann Lee", into=mention(ann))
    else:
        await d.run(ann, "claim", name="Ann Lee")
        await d.click(olga, claims := await d.run(olga, "club claims"), "Approve all 1")
        card = await d.posted(claims, "Claims approved")
    assert "are now one player in Autumn" in text_of(card)
    assert len((await table(d, olga, season="Autumn")).splitlines()) == len(before.splitlines()) - 1
    assert "/club merge" not in text_of(await d.run(olga, "club import", file=roster))
    await d.press(olga, card, "Undo")
    assert await table(d, olga, season="Autumn") == before


async def test_undoing_an_import_asks_about_corrected_games(d, olga):
    card = await import_file(d, olga, f"{HEADER}{ago(9)},Cy,Di,1-0\n{ago(9)},Ed,Flo,1-0")
    [choice] = (await d.autocomplete(olga, "club edit", "id", "cy")).data["choices"]
    await d.run(olga, "club edit", id=choice["value"], result="0-1")
    asked = await d.press(olga, card, "Undo")
    assert "Cy 0–1 Di" in text_of(asked) and "Flo" in await table(d, olga)
    await d.press(olga, asked, "Undo all of it")
    assert "No games yet" in await table(d, olga)


async def test_changing_tie_breaks_under_way_asks(d, olga, ann, ben, cleo, dev):
    await first_round(d, olga, ann, ben, cleo, dev)
    await d.run(olga, "tournament result", board="1", result="White wins, 1-0")
    before = await standings(d, ann)
    asked = await d.run(olga, "tournament edit", tiebreaks="WIN")
    assert is_private(asked) and await standings(d, ann) == before
    assert not is_private(await d.press(olga, asked, "Change it anyway"))
    assert await standings(d, ann) != before
    assert "Changed" in text_of(await d.run(olga, "tournament edit", name="Plate"))


@pytest.fixture
async def proven(d, olga, ann, ben):
    """A game that Ann has won against Ben, in a server that takes Lichess's word."""
    hers, his = site_name(d, "ann"), site_name(d, "ben")
    await prove(d, ann, hers)
    await prove(d, ben, his)
    await d.run(olga, "club settings", proven_games="count at once")
    return lambda **given: d.sites.play(export(white=hers, black=his, **given))


@pytest.mark.parametrize(
    ("clock", "game"),
    [
        ("10+5", {"clock": {"initial": 15, "increment": 0}}),
        ("10+5", {"clock": {"initial": 600, "increment": 0}}),
        ("10+5", {"ago": 5 * 365 * 86400}),
        (None, {"clock": {"initial": 15, "increment": 0}}),
    ],
)
async def test_a_linked_game_that_does_not_fit_leaves_the_board_open(
    d, olga, ann, ben, proven, clock, game
):
    await first_round(d, olga, ann, ben, **{"clock": clock} if clock else {})
    link = proven(**game)
    card = await d.run(ann, "elo", game=link)
    assert pinged(d, card) == {"Ben"} and "round 1, board 1." not in text_of(card)
    await d.run(ben, "elo", game=link)
    assert "0 of 1 result in" in text_of(await d.run(ann, "tournament round"))


async def test_whoever_a_result_counts_against_at_once_can_dispute_it(
    d, olga, ann, ben, mal, proven
):
    await first_round(d, olga, ann, ben, format="double round robin", clock="10+5")
    card = await d.run(ann, "elo", game=proven(ago=-50))
    assert "round 1, board 1" in text_of(card) and pinged(d, card) == {"Ben"}
    assert "1520" in await table(d, ann)
    for other in (mal, ann):
        assert "Only a player" in text_of(await d.press(other, card, "Dispute"))
    await d.click(ben, card, "Dispute")
    assert pinged(d, await d.posted(card, "Ben disputes a result")) == {"Olga"}
    assert "No games yet" in await table(d, ann)


async def test_a_sheet_tells_its_losers_and_their_dispute_goes_to_an_organiser(d, olga, ann, ben):
    for member in (ann, ben):
        await d.run(olga, "club start-rating", player=mention(member), rating=1500)
    recorded = await enter_sheet(d, olga, "Ann - Ben 1-0\nCy - Ben 1-0")
    told = await d.posted(recorded, "About your games")
    assert pinged(d, told) == {"Ben"}
    assert "No recent result" in text_of(await d.press(ann, told, "Dispute"))
    which, before = await d.press(ben, told, "Dispute"), await table(d, ben)
    await d.press(ben, which, "Choose one", list(options(which).values())[-1])
    await d.click(ben, which, "Dispute")
    asked = await d.posted(which, "Ben disputes a result")
    assert "Only an organiser" in text_of(await d.press(ann, asked, "Organisers: let it stand"))
    assert await table(d, ben) == before and pinged(d, asked) == {"Olga", "Ann"}
    await d.press(olga, asked, "Agree: take it back")
    assert "Ann · +0 =0 −0" in await table(d, ben)


async def test_a_like_result_from_before_the_round_is_no_contradiction(d, olga, ann, ben):
    await d.run(ben, "elo", opponent=ann, result="loss")
    await first_round(d, olga, ann, ben)
    preview = await d.fill(olga, d.slash(olga, "club results"), "Ann - Ben 1-0")
    assert "Same game?" in text_of(preview) and "contradicts" not in text_of(preview)


async def test_a_change_made_in_a_hidden_channel_is_sent_to_its_players(d, olga, ann, ben):
    card = await d.run(ben, "elo", opponent=ann, result="loss")
    await close(d, olga, "Winter")
    d.hide_channel()
    await d.run(olga, "club void", id=int(re.search(r"Result #(\d+)", text_of(card))[1]))
    wanted = {each["user"]["id"] for each in (ann, ben)}
    await d.until(lambda: wanted <= {message["channel_id"] for message in d.after(card)})
    await shows(d, d.after(card)[-1], "void")
