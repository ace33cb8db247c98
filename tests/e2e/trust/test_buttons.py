"""A button means what it said."""

import inspect
from importlib import import_module

from bot.app import _COGS
from cogs.common import routes
from tests.e2e.driver import MANAGE_SERVER, labels, options, text_of
from tests.e2e.steps import (
    enter_sheet,
    first_round,
    go_to,
    public,
    publish,
    shows,
    table,
    under_more,
)
from tests.samples import LEGAL, pgn


async def test_a_forfeit_is_not_granted_once_the_colours_are_swapped(d, olga, ann, ben):
    first = await first_round(d, olga, ann, ben, format="double round robin")

    async def claimed():
        mine = await d.press(ann, first, "My game")
        await d.click(ann, mine, "My opponent did not turn up")
        return await d.posted(mine, "Ann claims a forfeit")

    claim, desk = await claimed(), await d.press(olga, first, "Enter results")
    await d.run(olga, "tournament board", white="Ben", black="Ann")
    assert "colours were swapped" in text_of(await d.press(olga, claim, "Grant it"))
    assert "colours were swapped" in text_of(await d.press(olga, desk, "1-0"))
    assert "Ben (White) against Ann" in text_of(desk)
    assert "0 of 1 result in" in text_of(await d.run(ann, "tournament round"))
    await d.press(olga, await claimed(), "Grant it")
    await shows(d, first, "Ben **−/+** Ann · forfeit")


async def test_an_old_desk_does_not_overwrite_another_organisers_result(d, olga, ann, ben):
    first = await first_round(d, olga, ann, ben, format="double round robin")
    desk = await d.press(olga, first, "Enter results")
    omar = await d.join("Omar", MANAGE_SERVER)
    await d.run(omar, "tournament result", board="1", result="Black wins, 0-1")
    assert "has another result" in text_of(await d.press(olga, desk, "1-0"))
    await shows(d, first, "Ann **0–1** Ben")


async def test_confirm_is_for_the_result_that_the_card_showed(d, olga, ann, ben):
    card = await d.run(ann, "elo", opponent=ben, result="draw")
    pending = await d.run(olga, "club pending")
    [number] = options(pending).values()
    await d.run(await d.join("Omar", MANAGE_SERVER), "club edit", id=int(number), result="1-0")
    assert "has changed" in text_of(await d.press(olga, pending, "Confirm these", number))
    await d.click(ben, card, "Confirm")
    await d.posted(card, "has changed since that message")
    assert "Ann 1–0 Ben" in text_of(card) and "No games yet" in await table(d, ann)
    await d.press(ben, card, "Confirm")
    assert "1520" in await table(d, ann)


async def test_finish_now_is_for_the_dead_end_that_it_was_offered_at(d, olga, ann, ben, cleo, dev):
    await first_round(d, olga, ann, ben, rounds=3)
    await d.run(olga, "tournament result", board="1", result="White wins, 1-0")
    stuck = await d.run(olga, "tournament pair")
    for late in (cleo, dev):
        await d.run(late, "tournament join")
    await publish(d, olga, "round 2")
    assert "have changed since" in text_of(await d.press(olga, stuck, "Finish now"))


async def test_erasing_a_guest_takes_only_the_games_that_were_counted(d, olga):
    await enter_sheet(d, olga, "Kit - Lou 1-0")
    asked = await d.run(olga, "club erase", guest="Kit")
    await enter_sheet(d, olga, "Kit - Max 1-0")
    assert "have changed since" in text_of(await d.press(olga, asked, "Erase with their games"))
    assert "Kit" in await table(d, olga)


async def test_a_coachs_old_pages_open_nothing_once_access_is_taken_back(d, olga, ann, ben):
    await d.run(olga, "club together", coaches="on", share="on")
    await d.press(ben, await d.run(ben, "together"), "Opt in")
    server, d.guild_id = d.guild_id, None
    walk = await d.press(ann, await d.review(ann, pgn(LEGAL, White="Secret")), "Key moments")
    await under_more(d, ann, walk, "I was Black")
    d.guild_id = server
    hers = await d.run(ann, "coach", allow=ben)
    games, opened = [
        await d.press(ben, await d.run(ben, "progress", student=ann), "Games") for _ in range(2)
    ]
    await d.press(ben, opened, "1")
    await go_to(d, ben, opened, 10)
    assert not {"Share", "I was White"} & set(labels(await d.press(ben, opened, "More")))
    offer = await under_more(d, ben, opened, "Assign")

    await d.press(ann, hers, "Take back from Ben")
    await d.run(olga, "coach", allow=ben)
    assert "not yours" in text_of(await d.press(ben, games, "1"))
    for label in set(labels(opened)):
        assert "not yours" in text_of(await d.press(ben, opened, label)), label
    assert "not yours" in text_of(await d.press(ben, offer, labels(offer)[-1]))
    assert not public(d, "Shared by")


async def test_a_review_in_a_channel_opens_for_all_who_can_see_it(d, ann, ben):
    walk = await d.press(ben, await d.review(ann, pgn(LEGAL, White="Public")), "Key moments")
    assert "What if…" in labels(await under_more(d, ben, walk, "Flip board"))


def test_every_button_of_a_review_checks_access():
    for name in _COGS:
        import_module(f"cogs.{name}")
    declared = [each for each in vars(routes).values() if isinstance(each, routes.Route)]
    of_reviews = {
        name
        for name, (handle, _) in routes._handlers.items()
        if "review_id" in inspect.signature(handle).parameters
    }
    assert of_reviews == {route._name for route in declared if route._review_access} != set()
