import asyncio

import pytest

from tests.e2e.driver import is_private, labels, text_of
from tests.samples import SCHOLAR, SCHOLAR_EVALS


async def test_accuracy(d, ann):
    counts = {"best": 20, "good": 12, "inaccuracies": 4, "mistakes": 2, "blunders": 1, "total": 40}
    message = await d.run(ann, "accuracy", **counts)
    for part in ("84.25% · Good", "Move quality: 76.50%", "Error rate: 17.50%", "not a rating"):
        assert part in text_of(message)
    assert d.file_of(message).startswith(b"\x89PNG")
    signed = await d.run(
        ann, "accuracy", best=15, good=25, inaccuracies=3, mistakes=1, model="signed"
    )
    assert signed["embeds"][0]["title"] == "Accuracy 80.00%"


@pytest.mark.parametrize(
    ("counts", "cause"), [({}, "at least one"), ({"best": 9, "total": 5}, "total of 5")]
)
async def test_bad_counts_are_refused_privately(d, ann, counts, cause):
    message = await d.run(ann, "accuracy", **counts)
    assert is_private(message) and cause in text_of(message)


async def test_the_calculator_stores_nothing(d, ann):
    message = await d.run(ann, "elo-calc", rating=1800, opponent=2000, result="win", k=20)
    assert "1815.2" in text_of(message) and "0.240" in text_of(message) and message["attachments"]
    assert "No games yet" in text_of(await d.run(ann, "leaderboard"))


async def test_a_loss_counts_at_once_and_can_be_undone(d, ann, ben):
    message = await d.run(ann, "elo", opponent=ben, result="loss")
    assert "1500 → **1480** (−20.0)" in text_of(message)
    assert "Ben · 1520" in text_of(await d.run(ben, "rating"))
    assert is_private(await d.press(ben, message, "Undo"))
    await d.press(ann, message, "Undo")
    assert "Ben · 1500" in text_of(await d.run(ben, "rating"))


async def test_a_win_waits_for_the_opponent_and_counts_once(d, ann, ben):
    reply = await d.slash(ann, "elo", opponent=ben, result="win", colour="black", date="2026-03-14")
    d.repeat(reply)
    message = await d.answer(asyncio.sleep(0, reply))
    assert d.pings[-1] == (ben["user"]["id"], message)
    assert "Ben 0–1 Ann" in text_of(message) and "14 Mar 2026" in text_of(message)
    assert "Only Ben" in text_of(await d.press(ann, message, "Confirm"))
    assert "Ann · 1500" in text_of(await d.run(ann, "rating"))
    await asyncio.gather(d.press(ben, message, "Confirm"), d.press(ben, message, "Confirm"))
    rating = text_of(await d.run(ann, "rating", versus=ben))
    assert "Ann · 1520" in rating and "Record: +1 =0 −0" in rating and "win +17.7" in rating


async def test_an_organiser_settles_a_dispute(d, ann, ben, olga):
    await d.press(ben, await d.run(ann, "elo", opponent=ben, result="win"), "Dispute")
    waiting = await d.run(olga, "club pending")
    assert "disputed" in text_of(waiting)
    value = waiting["components"][0]["components"][0]["options"][0]["value"]
    await d.press(olga, await d.press(olga, waiting, "Settle one", value), "Confirm")
    assert "**1520?** Ann" in text_of(await d.run(ben, "leaderboard"))


async def test_who_may_record_what(d, ann, ben, olga):
    assert "two different" in text_of(await d.run(ann, "elo", opponent=ann, result="loss"))
    assert "organiser" in text_of(await d.run(ann, "elo", player=ben, opponent=olga, result="loss"))
    assert "Give opponent" in text_of(await d.run(ann, "elo", result="win"))
    assert "could be" in text_of(
        await d.run(ann, "elo", opponent=ben, result="win", date="03/04/2026")
    )
    assert "Recorded" in text_of(await d.run(olga, "elo", player=ann, opponent=ben, result="win"))


async def test_a_win_over_a_guest_needs_an_organiser(d, ann, olga):
    message = await d.run(ann, "elo", guest="Little **Tim**", result="win")
    assert "Only an organiser" in text_of(await d.press(ann, message, "Confirm"))
    await d.press(olga, message, "Confirm")
    suggested = await d.autocomplete(ann, "rating", "guest", "lit")
    assert [choice["value"] for choice in suggested.data["choices"]] == ["Little **Tim**"]
    assert r"Little \*\*Tim\*\* · 1480" in text_of(
        await d.run(ann, "rating", guest="little **tim**")
    )


async def test_ratings_belong_to_one_server(d, ann, ben, olga):
    recorded = await d.run(ann, "elo", opponent=ben, result="loss")
    result_id = int(text_of(recorded).split("Result #")[1].split()[0])
    d.new_server()
    assert "Ben · 1500" in text_of(await d.run(ben, "rating"))
    assert "has no result" in text_of(await d.run(olga, "club void", id=result_id))


async def test_a_linked_game_is_rated_once(d, ann, ben):
    link = d.sites.lichess_game(SCHOLAR, "AnnRated", "BenRated", analysis=SCHOLAR_EVALS)
    assert "cannot tell" in text_of(await d.run(ann, "elo", game=link, opponent=ben))
    await d.run(ann, "link", lichess="annrated")
    await d.run(ben, "link", lichess="benrated")
    assert "ended 1-0" in text_of(await d.run(ann, "elo", game=link, result="loss"))
    result = await d.press(ann, await d.review(ann, link), "Rate this game")
    assert "Ann 1–0 Ben" in text_of(result) and "Confirm" in labels(result)
    assert "already recorded" in text_of(await d.run(ben, "elo", game=link))
    assert "AnnRated" in text_of(await d.finished(await d.press(ben, result, "Review")))
