"""A result goes to the game that the organiser meant, or else the bot asks."""

import re

from tests.e2e.driver import mention, text_of
from tests.e2e.steps import import_file, publish

DRAW = "Draw, ½-½"


def offered(question):
    """As an organiser would copy them."""
    return re.findall(r"Gus Holt \(\w+ \d+\)", text_of(question))


async def test_namesakes_boards_are_found_by_the_words_that_the_bot_offers(d, olga, ann, ben):
    twins = [await d.join("Gus Holt") for _ in range(2)]
    await d.run(olga, "tournament create", name="Weekly", format="Keizer")
    for who in (twins[0], ann, twins[1], ben):
        await d.run(who, "tournament join")
    await publish(d, olga, "round 1")
    asked = await d.run(olga, "tournament board", white="Gus Holt", black="Ann")
    first, second = offered(asked)
    await d.run(olga, "tournament board", white=first, black="Ann")
    asked = await d.run(olga, "tournament result", board="Gus Holt", result=DRAW)
    assert offered(asked) == [first, second]
    for name, opponent in ((second, "Ben"), (first, "Ann")):
        settled = text_of(await d.run(olga, "tournament result", board=name, result=DRAW))
        assert "Gus Holt" in settled and opponent in settled and "½–½" in settled
    stale = first.replace("Gus Holt", "Ann")
    assert "Nobody called" in text_of(
        await d.run(olga, "tournament result", board=stale, result=DRAW)
    )


async def test_a_namesakes_challenge_is_not_taken_for_the_one_with_their_number(d, olga, ann, ben):
    gus, cleo = await d.join("Gus Holt"), await d.join("Cleo")
    await d.run(olga, "ladder create")
    for who in (gus, ann, ben, cleo, await d.join("Gus Holt")):
        await d.run(who, "ladder join")
    await d.run(cleo, "ladder challenge", opponent="Ben")
    await d.run(ann, "ladder challenge", opponent=mention(gus))
    won = {"result": "The defender wins"}
    top, newcomer = offered(await d.run(olga, "ladder result", challenge="Gus Holt", **won))
    assert "no challenge" in text_of(await d.run(olga, "ladder result", challenge=newcomer, **won))
    settled = text_of(await d.run(olga, "ladder result", challenge=top, **won))
    assert "Gus Holt" in settled and "Cleo" not in settled


async def test_no_section_is_chosen_because_a_board_or_a_name_is_unclear_in_the_other(d, olga):
    names = "Ida Roe", "Jo Kim", "Jo Poe", "Kai Orr", "Jo Wu", "Lea Fox"
    rows = (f"{name},{2000 - 120 * place}" for place, name in enumerate(names))
    await import_file(d, olga, "\n".join(["Name,Rating", *rows]))
    await d.run(olga, "tournament create", name="Autumn", rounds=2)
    await d.run(olga, "tournament add", players=", ".join(names))
    await d.run(olga, "tournament sections", split="Open 1600, Minor")
    await d.press(olga, await d.run(olga, "tournament pair"), "Publish all sections")
    await d.run(olga, "tournament result", board="Ida Roe", result=DRAW)
    await d.run(olga, "tournament withdraw", players="Ida Roe")  # the Open's player 1
    for board in ("1", "Jo"):
        asked = await d.run(olga, "tournament result", board=board, result=DRAW)
        assert "Say which tournament" in text_of(asked), board
    assert "Autumn: Open" in text_of(await d.run(olga, "tournament result", board="2", result=DRAW))


async def test_an_offered_name_keeps_its_meaning_when_places_change(d, olga, ann, ben):
    twins = [await d.join("Gus Holt") for _ in range(2)]
    await d.run(olga, "ladder create")
    for who in (*twins, ann, ben):
        await d.run(who, "ladder join")
    await d.run(ben, "ladder challenge", opponent=mention(twins[0]))
    await d.run(ann, "ladder challenge", opponent=mention(twins[1]))
    won = {"result": "The challenger wins"}
    names = offered(await d.run(olga, "ladder result", challenge="Gus Holt", **won))
    for name, challenger in zip(names, ("Ben", "Ann"), strict=True):
        settled = await d.run(olga, "ladder result", challenge=name, **won)
        assert f"{challenger} v Gus Holt" in text_of(settled)


async def test_an_offered_name_means_one_player_in_every_section_and_command(d, olga):
    rows = "Ida Roe,1900", "Jo Kim,1800", "Kai Orr,1400", "Gus Holt,1000", "Lea Fox,1100"
    await import_file(d, olga, "\n".join(["Name,Rating", *rows]))
    await d.run(olga, "tournament create", name="Autumn", rounds=2)
    await d.run(olga, "tournament add", players=", ".join(row.split(",")[0] for row in rows))
    await d.run(olga, "tournament add", players=mention(await d.join("Gus Holt")), rating=1500)
    await d.run(olga, "tournament sections", split="Open 1600, Minor")
    await d.press(olga, await d.run(olga, "tournament pair"), "Publish all sections")
    asked = await d.run(olga, "tournament standings", player="Gus Holt")
    member, guest = offered(asked)
    assert f"{member}, a member rated 1500, or {guest}, a guest rated 1000." in text_of(asked)
    for name, board in ((member, "`1`"), (guest, "`2`")):
        assert board in text_of(await d.run(olga, "tournament result", board=name, result=DRAW))
