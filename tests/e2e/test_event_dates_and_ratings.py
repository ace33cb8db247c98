"""A round's date and a newcomer's rating, through the commands and buttons."""

from bot.club.dates import spelt_out
from tests.club.office import HEADER, ago
from tests.e2e.driver import labels, text_of
from tests.e2e.steps import import_file, publish, table


async def test_a_round_that_is_caught_up_later_keeps_its_date(d, olga, ann, ben):
    played = ago(48)
    await import_file(d, olga, f"{HEADER}{ago(50)},Yan,Zoe,1-0")
    closing = await d.run(olga, "club close-season", name="Autumn", until=str(ago(20)))
    await d.press(olga, closing, labels(closing)[0])
    card = await d.run(olga, "tournament create", name="Nov", rounds=1, first_colour="white")
    for member in (ann, ben):
        await d.press(member, card, "Join")
    await d.run(olga, "tournament add", players="Cleo, Dev, Eve, Finn, Gus, Hal")
    assert "in the future" in text_of(await d.run(olga, "tournament pair", date=str(ago(-7))))
    preview = await d.run(olga, "tournament pair", date=str(played))
    assert f"Its games are dated {spelt_out(played)}" in text_of(preview)
    assert "Autumn, a closed season" in text_of(preview)
    await d.press(olga, preview, "Publish")
    posted = await d.posted(preview, "round 1 of 1")

    mine = await d.press(ann, posted, "My game")
    await d.press(ann, mine, "I lost")
    assert "It counts once an organiser" in text_of(await d.posted(mine, "Result #"))
    assert "a closed season" in text_of(await d.run(ben, "elo", guest="Finn", result="loss"))
    await d.press(olga, await d.press(olga, posted, "Enter results"), "1-0")
    await d.run(olga, "tournament result", board="4", result="Draw, ½-½")
    for board in "12":
        await d.run(olga, "tournament result", board=board, result="Draw, ½-½")
    exported = d.file_of(await d.run(olga, "club export", format="csv")).decode()
    assert exported.count(str(played)) == 4 and str(ago(0)) not in exported


async def test_a_rating_at_entry_seeds_everybody_and_rates_a_newcomer(d, olga):
    await import_file(d, olga, "Name,Rating\nAnn Lee,1100")
    await d.run(olga, "tournament create", name="J", rounds=1)
    unrated = await d.run(olga, "tournament add", players="Abe Orr")
    assert "Unrated, so seeded last: Abe Orr" in text_of(unrated)
    await d.press(olga, unrated, "Undo")
    entered = text_of(await d.run(olga, "tournament add", players="Mia Fox", rating=1100))
    assert "Seeded at 1100, and rated from it: Mia Fox" in entered
    unclear = await d.run(olga, "tournament add", players="Anne Lee", rating=1900)
    seeded = await d.press(olga, unclear, "Enter Ann Lee")
    assert "still rated from their club rating: Ann Lee 1100" in text_of(seeded)
    await publish(d, olga, "round 1")
    await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
    assert (await table(d, olga)).count("1100") == 2
