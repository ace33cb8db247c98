"""A game that the bot can know to be in progress gets no engine."""

from tests.e2e.driver import MANAGE_SERVER, check_conduct, labels, running_bot, text_of
from tests.e2e.steps import BRISK, first_round, site_name
from tests.samples import OPERA, SCHOLAR, pgn
from tests.standins.sites import answering, lichess_export
from tests.training.school import export

SO_FAR = " ".join(OPERA.split()[:18])


async def test_a_daily_game_is_refused_by_its_link(d, mal):
    link = d.sites.chesscom_daily(77001, "slowmal", pgn(SO_FAR, "*"))
    for result in ("*", "1/2-1/2"):
        pasted = pgn(f"{SO_FAR} a3", result, White="slowmal", Link=link)
        assert "still being played" in text_of(await d.run(mal, "review", game=pasted))


async def test_the_typed_moves_of_a_tournament_game_are_refused_from_anybody(
    d, olga, ann, ben, mal
):
    names = site_name(d, "ann"), site_name(d, "ben")
    for member, name in zip((ann, ben), names, strict=True):
        await d.run(member, "link", lichess=name)
    first = await first_round(d, olga, ann, ben, clock="10+5")
    await d.press(ann, await d.press(ann, first, "My game"), "Play on Lichess")
    game = lichess_export(list(d.sites.challenges)[-1], SO_FAR, *names)
    d.sites.play(game | {"status": "started", "winner": None})
    await d.run(ann, "link", lichess="-")
    for asker in (mal, ann):
        refusal = await d.run(asker, "review", game=pgn(f"{SO_FAR} a3"))
        assert "still being played" in text_of(refusal)
    await d.run(mal, "elo", opponent=olga, result="loss")
    server, d.guild_id = d.guild_id, None
    for asker in (mal, ann):
        assert "still being played" in text_of(await d.run(asker, "review", game=pgn(SO_FAR)))
    d.guild_id = server
    d.sites.play(game)
    assert "Turning point" in text_of(await d.review(ann, pgn(SO_FAR)))


async def test_a_copy_of_a_tournament_game_is_neither_followed_nor_deepened(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        olga, ann, ben = [
            await d.join(*each) for each in (["Olga", MANAGE_SERVER], ["Ann"], ["Ben"])
        ]
        names = site_name(d, "ann"), site_name(d, "ben")
        for member, name in zip((ann, ben), names, strict=True):
            await d.run(member, "link", lichess=name)
        review = await d.review(ben, d.sites.play(export(OPERA, "Morphy", "Duke")))
        first = await first_round(d, olga, ann, ben, clock="10+5")
        await d.press(ann, await d.press(ann, first, "My game"), "Play on Lichess")
        d.sites.play(export(SO_FAR, *names, id=[*d.sites.challenges][-1], status="started"))
        assert "still being played" in text_of(await d.press(ben, review, "Deeper"))
        d.sites.play(export(SCHOLAR, "alt", "other", ago=99))
        copy = d.sites.play(export(f"{SO_FAR} Be2 h6", "alt", "other", ago=9))
        await d.run(friend := await d.join("Friend"), "elo", opponent=olga, result="loss")
        await d.run(friend, "link", lichess="alt")
        await d.run(friend, "follow")
        await d.until(lambda: d.query("SELECT * FROM played"))
        assert d.query("SELECT url, failures FROM backlog") == [(copy, 1)]
        check_conduct(d)


async def test_an_old_review_goes_no_deeper_into_a_game_that_has_begun_since(d, mal):
    review = await d.review(mal, pgn(SO_FAR, White="Prepared"))
    await d.run(mal, "link", lichess=(name := site_name(d, "mal")))
    d.sites.play(lichess_export("LiveGame", SO_FAR, name) | {"status": "started"})
    assert "still being played" in text_of(await d.press(mal, review, "Deeper"))


async def test_a_pgn_waits_while_its_site_cannot_answer(tmp_path):
    async with running_bot(tmp_path) as d:
        mal, link = await d.join("Mal"), d.sites.lichess_game(SO_FAR, status="started")
        d.sites.replies["/game/export/abcd1234"] = answering(429, **{"Retry-After": "3000"})
        assert "PGN" not in text_of(await d.run(mal, "review", game="lichess.org/abcd1234"))
        waiting = await d.run(mal, "review", game=pgn(SO_FAR, Site=link))
        assert "waits until I can ask" in text_of(waiting) and labels(waiting) == ["Try again"]
        assert "waits until I can ask" in text_of(await d.press(mal, waiting, "Try again"))
        assert d.query("SELECT * FROM reviews") == []
        await d.review(mal, pgn(SCHOLAR, Site=link))
        check_conduct(d)
