"""Today's links, from a member's message to the embed."""

import aiohttp
import pytest

from tests.e2e.driver import is_private, mention, running_bot, text_of
from tests.e2e.steps import under_more
from tests.samples import LEGAL, SCHOLAR, SCHOLAR_EVALS, pgn
from tests.standins.postgres import free_port
from tests.standins.sites import BY_IDS, answering, internal_error


@pytest.mark.parametrize(
    "said", ["gg {}", "my game “{}”", "{}😀", "看看{}吧", "[here's my game]({})", '[Round "3"] {}']
)
async def test_a_pasted_link(d, ann, said):
    link = d.sites.lichess_game(SCHOLAR, analysis=SCHOLAR_EVALS)
    review = await d.finished(await d.posted(await d.say(ann, said.format(link))))
    assert "3…Nf6??" in text_of(review) and review["embeds"][0]["url"][-8:] == link[-8:]


async def test_a_link_opens_at_its_ply_from_its_side(d, ann):
    link = d.sites.lichess_game(SCHOLAR, analysis=SCHOLAR_EVALS)
    black, white = [
        await d.press(ann, await d.review(ann, f"{link}/{side}#5"), "Key moments")
        for side in ("black", "white")
    ]
    assert text_of(black).startswith("3.Qh5") and d.file_of(black) != d.file_of(white)
    assert d.file_of(await under_more(d, ann, black, "Flip board")) == d.file_of(white)


async def test_both_forms_of_a_link_are_one_rated_game(d, olga):
    link = d.sites.lichess_game(SCHOLAR)
    claim = {"guest": "Dev", "colour": "white"}
    assert "Recorded" in text_of(
        await d.run(olga, "elo", game=link.replace("/game/", "/"), **claim)
    )
    assert "already recorded" in text_of(await d.run(olga, "elo", game=f"{link}/black", **claim))


async def test_an_old_game_behind_the_sign_up_page(d, ann):
    link = d.sites.lichess_game(SCHOLAR, "Veteran", analysis=SCHOLAR_EVALS)
    d.sites.walled.add(link[-8:])
    assert "Veteran" in text_of(await d.review(ann, link))
    d.sites.replies[BY_IDS] = answering(401)
    refusal = await d.run(ann, "review", game=link)
    del d.sites.replies[BY_IDS]
    assert is_private(refusal) and "host should set lichess.token" in text_of(refusal)


async def test_a_private_study_is_explained_only_when_asked(d, ann):
    link = "https://lichess.org/study/PrIvAtE1/ChApTeR1"
    d.sites.replies["/api/study/PrIvAtE1/ChApTeR1.pgn"] = answering(401)
    unasked = await d.say(ann, link)
    await d.until(lambda: any("PrIvAtE1" in request.path for request in d.sites.requests))
    asked = await d.posted(await d.say(ann, f"{mention(d.me)} {link}"))
    assert "study is private" in text_of(asked) and d.after(unasked) == [asked]
    assert "study is private" in text_of(await d.run(ann, "review", game=link))


async def test_a_closed_account_is_not_linked(d, ann):
    d.sites.replies["/api/user/gone"] = {"id": "gone", "username": "Gone", "disabled": True}
    d.sites.replies["/pub/player/gone"] = {"username": "gone", "status": "closed:fair_play"}
    for site in ("lichess", "chesscom"):
        assert "account gone is closed" in text_of(await d.run(ann, "link", **{site: "gone"}))
    assert "gone" not in text_of(await d.run(ann, "link"))


async def test_last_says_when_one_site_failed(d, ann):
    d.sites.lichess_game(SCHOLAR, "Steady", analysis=SCHOLAR_EVALS)
    d.sites.chesscom_game(165000000003, "shaky", pgn(LEGAL))
    await d.run(ann, "link", lichess="steady", chesscom="shaky")
    d.sites.replies["/pub/player/shaky/games/2026/03"] = internal_error
    shown = text_of(await d.review(ann, "last"))
    assert "Steady" in shown and "Chess.com is having trouble" in shown


async def test_the_chesscom_apps_share_text_needs_no_question(d, ann):
    d.sites.chesscom_game(165000000001, "sharer", pgn(SCHOLAR, White="sharer"), "2025/09")
    d.sites.chesscom_game(152000000000, "sharer", pgn(LEGAL), "2026/03")
    text = (
        "Check out this #chess game: sharer vs dev77 - https://www.chess.com/live/game/165000000001"
    )
    review = await d.finished(await d.posted(await d.say(ann, text)))
    assert "sharer 1–0 Ben" in text_of(review)


async def test_an_old_daily_game_in_a_month_that_has_moved(d, ann):
    link = d.sites.chesscom_game(365405793, "slow", pgn(SCHOLAR, White="slow"), "2022/03", "daily")
    for month in range(1, 13):
        d.sites.chesscom_game(700000000 + month, "slow", pgn(LEGAL), f"2025/{month:02}", "daily")
    month = "/pub/player/slow/games/2022/03"
    d.sites.replies["/pub/moved"] = d.sites.replies[month]
    d.sites.replies[month] = answering(301, Location="/pub/moved")
    await d.run(ann, "link", chesscom="slow")
    assert "slow 1–0 Ben" in text_of(await d.review(ann, link))
    unchanged = d.sites.unchanged
    assert "slow 1–0 Ben" in text_of(await d.review(ann, link)) and d.sites.unchanged > unchanged


async def test_a_malformed_reply_gets_a_plain_message(d, ann):
    d.sites.chesscom_game(165000000005, "spoilt", pgn(SCHOLAR), end_time=None)
    await d.run(ann, "link", chesscom="spoilt")
    absurd = d.sites.lichess_game(SCHOLAR, analysis=[{"eval": 10**400}] * 6)
    for game in ("last", absurd):
        refusal = await d.run(ann, "review", game=game)
        assert is_private(refusal) and "cannot" in text_of(refusal) and "read" in text_of(refusal)


async def test_an_unknown_form_is_explained_when_asked_and_always_counted(tmp_path):
    port, link = free_port(), "https://lichess.org/g/AbCd1234"
    async with running_bot(tmp_path, KIBITZ_MONITORING__PORT=str(port)) as d:
        ann = await d.join("Ann")
        unasked = await d.say(ann, f"gg {link}")
        await d.until(lambda: "not understood: lichess.org/g/AbCd1234" in d.logged)
        answers = [
            await d.posted(await d.say(ann, f"{mention(d.me)} {link}")),
            await d.run(ann, "review", game=link),
            await d.run(ann, "elo", game=link),
        ]
        assert all("do not know its form" in text_of(answer) for answer in answers)
        assert d.after(unasked) == answers
        await d.review(ann, pgn(SCHOLAR, Site=link))
        event = await d.run(ann, "review", game="https://www.chess.com/events/open/03/Ann-Ben")
        assert "cannot be fetched" in text_of(event)
        async with aiohttp.ClientSession() as session:
            metrics = await (await session.get(f"http://127.0.0.1:{port}/metrics")).text()
    assert 'kibitz_unknown_links_total{site="lichess.org"} 5.0' in metrics
    assert 'kibitz_unknown_links_total{site="chess.com"} 0.0' in metrics
