"""Tags, and when a guest plays, are for organisers."""

import pytest

from tests.club.office import HEADER, ago
from tests.e2e.driver import is_private, mention, text_of
from tests.e2e.steps import demote, import_file, prove, publish, shows, site_name
from tests.standins.discord.world import Upload
from tests.training.school import export

PLAYED_ON = f"{ago(9).day} {ago(9):%b %Y}"


@pytest.fixture
async def juniors(d, olga):
    await import_file(d, olga, "Name,Rating,Tags\nKit Nash,900,junior\nLou Gray,1500,")
    return await import_file(d, olga, f"{HEADER}{ago(9)},Kit Nash,Lou Gray,1-0")


async def offered(d, who):
    return [
        c["value"] for c in (await d.autocomplete(who, "leaderboard", "tag", "")).data["choices"]
    ]


async def test_a_member_cannot_tell_a_private_tag_from_none(d, olga, mal, juniors):
    said = [text_of(await d.run(mal, "leaderboard", tag=tag)) for tag in ("junior", "nobody")]
    assert said[0].replace("junior", "nobody") == said[1] and "Kit" not in said[0]
    assert (await offered(d, mal), await offered(d, olga)) == ([], ["junior"])
    hers = await d.run(olga, "leaderboard", tag="junior", season="current")
    assert is_private(hers) and "Kit Nash" in text_of(hers)
    demote(olga)
    assert "No public tag" in text_of(await d.press(olga, hers, "Gain"))


async def test_a_public_tag_is_everybodys_until_it_is_private_again(d, olga, mal, juniors):
    card = await d.run(olga, "tournament create", name="Cup", rounds=1)
    await d.run(olga, "tournament prizes", several=True)
    assert is_private(await d.run(olga, "tournament add", tag="junior", players="Lou Gray"))
    await publish(d, olga, "round 1")
    await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
    podium = await d.posted(card, "final results")
    assert not [m for m in d.after(juniors) if "junior" in text_of(m) and not is_private(m)]

    await d.run(olga, "club tag", tag="Junior", public=True)
    await shows(d, podium, "junior: **Kit Nash**")
    listed = await d.run(mal, "leaderboard", tag="junior", season="current")
    assert "Kit Nash" in text_of(listed) and await offered(d, mal) == ["junior"]
    workbook = Upload("club.xlsx", d.file_of(await d.run(olga, "club export")))
    await d.run(olga, "club tag", tag="junior", public=False)
    await d.until(lambda: "junior" not in text_of(podium))
    assert "No public tag" in text_of(await d.press(mal, listed, "Gain"))

    d.new_server()
    await d.click(olga, preview := await d.run(olga, "club import", file=workbook), "Record")
    await d.posted(preview, "Recorded:")
    assert await offered(d, mal) == ["junior"]


async def test_only_organisers_see_when_a_guest_plays(d, olga, mal, juniors):
    hers, his = [await d.run(who, "rating", guest="Kit Nash") for who in (olga, mal)]
    assert is_private(hers) and PLAYED_ON in text_of(hers)
    assert "Kit Nash 1–0 Lou Gray" in text_of(his) and d.file_of(his) != d.file_of(hers)
    await d.run(olga, "elo", player=mal, guest="Kit Nash", result="win", date=str(ago(9)))
    await d.run(mal, "rating")
    await d.run(mal, "leaderboard")
    for_all = [m for m in (juniors, *d.after(juniors)) if not is_private(m)]
    assert not [text_of(m) for m in for_all if PLAYED_ON in text_of(m)]


async def test_a_childs_site_name_does_not_give_their_name_away(d, olga, ann, mal):
    kits, hers, anybodys = (site_name(d, stem) for stem in ("zz", "ann", "stranger"))
    await import_file(d, olga, f"Name,Tags,Lichess\nKit Nash,junior,{kits}")
    assert "Kit" not in str(await d.run(mal, "link", lichess=kits))
    await d.run(mal, "link", lichess=anybodys)
    link = d.sites.play(export(white=anybodys, black=kits))
    guesses = ({}, {"guest": "Kit Nash"}, {"guest": "Lou Gray"})
    [said] = {text_of(await d.run(mal, "elo", game=link, **guess)) for guess in guesses}
    assert "prove their account" in said
    await prove(d, ann, hers)
    played = await d.run(ann, "elo", game=d.sites.play(export(white=hers, black=kits)))
    assert "Ann 1–0 Kit Nash" in text_of(played)
    assert "lichess.org" not in str(played["embeds"])
    his, own = [await d.press(who, played, "Review") for who in (mal, ann)]
    assert "lichess.org" not in text_of(his) and "lichess.org" in text_of(own) and is_private(own)


async def test_a_round_does_not_link_a_guests_game(d, olga, ann, mal):
    hers, tims = site_name(d, "ann"), site_name(d, "tim")
    await d.run(ann, "link", lichess=hers)
    await import_file(d, olga, f"Name,Lichess\nTim Small,{tims}")
    await d.run(olga, "tournament create", name="Cup", clock="10+5")
    await d.run(olga, "tournament add", players=f"Tim Small, {mention(ann)}")
    first = await publish(d, olga, "round 1")
    await d.press(ann, mine := await d.press(ann, first, "My game"), "Play on Lichess")
    d.sites.play(export(white=hers, black=tims, id=(game_id := [*d.sites.challenges][-1])))
    await d.press(ann, mine, "Play on Lichess")
    card = await d.posted(first, "Recorded.")
    await shows(d, first, "1 of 1 result in")
    assert game_id not in str([first, card, await d.run(mal, "tournament round")])


async def test_a_childs_entry_is_not_approved_in_bulk(d, olga, ann, mal, juniors):
    await d.run(mal, "claim", name="Kit Nash")
    await d.run(ann, "claim", name="Lou Gray")
    claims = await d.run(olga, "club claims")
    assert "**Kit Nash** · junior · ⚠ not in Approve all" in text_of(claims)
    await d.press(olga, claims, "Approve all 1")
    assert "Lou Gray" in text_of(await d.run(ann, "rating"))
    assert "Kit Nash" not in text_of(await d.run(mal, "rating"))


async def test_who_is_kept_apart_is_for_organisers(d, olga, mal):
    await d.run(olga, "tournament create", name="Cup")
    await d.run(olga, "tournament add", players="Kit, Lou, Max, Ned")
    assert is_private(await d.run(olga, "tournament apart", players="Kit, Lou"))
    await publish(d, olga, "round 1")
    hers, his = [d.file_of(await d.run(who, "tournament export")) for who in (olga, mal)]
    assert b"\n260 " in hers and b"\n260 " not in his
