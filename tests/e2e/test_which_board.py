"""A result goes to the game that the organiser meant, or else the bot asks."""

import re

from tests.e2e.driver import mention, text_of
from tests.e2e.steps import import_file, publish

DRAW = "Draw, ½-½"


def offered(question):
    """As an organiser would copy them."""
    return re.search(r"may be (.+) or (.+?)\. ", text_of(question)).groups()


async def test_namesakes_boards_are_found_by_the_words_that_the_bot_offers(d, olga, ann, ben):
    twins = [await d.join("Gus Holt") for _ in range(2)]
    await d.run(olga, "tournament create", name="Weekly", format="Keizer")
    for who in (twins[0], ann, twins[1], ben):
        await d.run(who, "tournament join")
    await publish(d, olga, "round 1")
    asked = await d.run(olga, "tournament board", white="Gus Holt", black="Ann")
    first, second = offered(asked)
    await d.run(olga, "tournament board", white=first, black="Ann")
    assert offered(await d.run(olga, "tournament result", board="Gus Holt", result=DRAW)) == (
        first,
        second,
    )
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
