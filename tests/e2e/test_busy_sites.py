"""Members and followed games share the sites and the engines."""

import asyncio

from tests.e2e.driver import MANAGE_SERVER, check_conduct, is_private, labels, running_bot, text_of
from tests.e2e.steps import BRISK, erase, first_round, prove, shows, site_name
from tests.samples import LEGAL, OPERA, SCHOLAR, pgn
from tests.training.school import export

WORD = "Lichess asked me to slow down. You are in line, and I will ask again <t:"


async def test_links_wait_out_a_429_with_a_word(tmp_path):
    async with running_bot(tmp_path) as d:
        ann, ben, cleo, mal = [await d.join(name) for name in ("Ann", "Ben", "Cleo", "Mal")]
        for member in (ann, ben):
            await prove(d, member, (name := site_name(d, "player")))
            member["lichess"] = name
        rated = d.sites.lichess_game(SCHOLAR, ann["lichess"], ben["lichess"])
        links = [d.sites.lichess_game(moves, "Else", "Other") for moves in (LEGAL, OPERA)]
        live = d.sites.lichess_game("e4 e5 Nf3 Nc6 Bb5 a6", status="started")
        d.sites.requests.clear()
        d.sites.limited = 1

        by_command = await d.run(ann, "review", game=links[0])
        by_chat = await d.posted(await d.say(cleo, links[1]), WORD)
        by_elo = await d.run(ben, "elo", game=rated)
        cheating = await d.run(mal, "review", game=pgn("e4 e5 Nf3 Nc6 Bb5 a6", Site=live))
        for word in (by_command, by_elo, cheating):
            assert text_of(word).startswith(WORD) and is_private(word)
        await d.review(ben, pgn(OPERA))  # which needs no site
        leaver = await d.join("Leaver")
        linking = [await d.run(leaver, "link", lichess=name) for name in ("else", "other")]
        assert "Leaderboard" in text_of(await d.run(leaver, "leaderboard"))
        await d.run(leaver, "elo", guest="Guest", result="loss")
        await erase(d, leaver)
        for each in linking:
            await shows(d, each, "You asked to erase your data")
        assert len(d.sites.requests) == 1

        await shows(d, cheating, "still being played")
        await d.until(lambda: sum("Key moments" in labels(m) for m in d.after(by_command)) == 3)
        linked = await d.until(lambda: d.query("SELECT url FROM results WHERE url IS NOT NULL"))
        assert linked == [(rated.replace("game/", ""),)]
        assert len(d.query("SELECT * FROM accounts")) == 2
        await d.until(lambda: not [m for m in d.messages.values() if WORD in text_of(m)])
        assert by_chat["id"] not in d.messages
        check_conduct(d)


async def test_chat_that_holds_no_game_holds_up_no_followed_game(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        ann, ben, name = await d.join("Ann"), await d.join("Ben"), site_name(d, "ann")
        for moves in (LEGAL, OPERA):
            d.sites.play(export(moves, black=name))

        async def chatter():
            while True:
                await d.say(ben, "nice game [gg]")
                await asyncio.sleep(0.3)

        chatting = asyncio.ensure_future(chatter())
        await d.run(ann, "link", lichess=name)
        await d.run(ann, "follow")
        try:
            await d.until(lambda: len(d.query("SELECT * FROM played")) == 2)
        finally:
            chatting.cancel()
        check_conduct(d)


async def test_a_game_against_the_coach_is_reviewed_and_stays_out_of_progress(d, ann):
    d.sites.chesscom_coach_game(200000001, "coached", LEGAL, 1773500000)
    await d.run(ann, "link", chesscom="coached")
    link = "https://www.chess.com/game/coach/200000001"
    review = await d.review(ann, link)
    assert "Coach-Max" in text_of(review) and "200000001" not in str(review)
    assert "Coach-Max" not in text_of(await d.run(ann, "progress"))
    assert "1 reviewed game" not in text_of(await d.run(ann, "progress"))
    assert "against a bot" in text_of(await d.run(ann, "elo", game=link))


async def test_a_cancelled_challenge_is_replaced_whatever_the_tokens_scopes(tmp_path):
    async with running_bot(tmp_path, KIBITZ_LICHESS__TOKEN="no-scopes") as d:
        ann, ben, olga = await d.join("Ann"), await d.join("Ben"), await d.join("O", MANAGE_SERVER)
        for member in (ann, ben):
            await prove(d, member, site_name(d, "player"))
        its_round = await first_round(d, olga, ann, ben, rounds=1, clock="10+5")

        async def link_for(member):
            own = await d.press(member, its_round, "My game")
            return str((await d.press(member, own, "Play on Lichess"))["components"])

        assert "chal0000" in await link_for(ann) and "chal0000" in await link_for(ben)
        d.sites.challenge_states["chal0000"] = "canceled"
        assert "chal0001" in await link_for(ben) and "chal0001" in await link_for(ann)
        check_conduct(d)
