"""Erased means gone."""

import asyncio
import zlib

import pytest

from tests.e2e.driver import (
    MANAGE_SERVER,
    check_conduct,
    labels,
    mention,
    running_bot,
    text_of,
)
from tests.e2e.steps import BRISK, erase, first_round, import_file, pinged, prove, site_name
from tests.samples import FOOL, LEGAL, SCHOLAR, pgn, unseen_game
from tests.standins.discord.process import held
from tests.standins.sites import lichess_export
from tests.training.school import export


def tables_holding(d, words):
    def unpacked(value):
        try:
            return zlib.decompress(value)
        except (TypeError, zlib.error):
            return value

    found = set()
    for (table,) in d.query("SELECT name FROM sqlite_master WHERE type = 'table'"):
        text = str([list(map(unpacked, row)) for row in d.query(f"SELECT * FROM {table}")]).lower()
        found |= {(table, word) for word in words if word.lower() in text}
    return found


async def test_site_names_and_game_ids_go_from_everybodys_data(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        olga, zoe, ben = [
            await d.join(*each) for each in (["Olga", MANAGE_SERVER], ["Zoe"], ["Ben"])
        ]
        hers, his = site_name(d, "zoltana"), site_name(d, "ben")
        await prove(d, zoe, hers)
        await prove(d, ben, his)
        sides = {"white": {"username": "ZoltanaCC"}, "black": {"username": "bencc"}}
        played = pgn(FOOL, White="ZoltanaCC", Black="bencc", Site="Chess.com")
        d.sites.chesscom_game(987654321, "bencc", played, **sides)
        d.sites.replies["/pub/player/zoltanacc"] = {"username": "zoltanacc", "status": "basic"}
        linked = await d.run(zoe, "link", chesscom="zoltanacc")
        card = await d.press(zoe, linked, "Prove my Chess.com account")
        d.sites.replies["/pub/player/zoltanacc"]["location"] = text_of(card)
        assert "You are zoltanacc" in text_of(await d.press(zoe, card, "Check"))
        await d.run(ben, "link", chesscom="bencc")

        first = await first_round(d, olga, zoe, ben, format="double round robin", clock="10+5")
        mine = await d.press(zoe, first, "My game")
        await d.press(zoe, mine, "Play on Lichess")
        [challenge] = d.sites.challenges
        d.sites.play(export() | lichess_export(challenge, SCHOLAR, his, hers))
        await d.press(zoe, mine, "Play on Lichess")
        rated, in_the_arena = export(LEGAL, hers, his, ago=9e5), export(FOOL, hers, his, ago=8e5)
        await d.review(ben, link := d.sites.play(rated))
        await d.run(ben, "elo", game=link)
        arena = d.sites.lichess_event("tournament", {hers: 2, his: 0}, [in_the_arena])
        await d.press(olga, await d.run(olga, "tournament import", link=arena), "Record")
        await d.run(ben, "follow")
        await d.until(lambda: len(d.query("SELECT * FROM played")) == 3)
        await d.run(ben, "train")
        d.new_server()  # where she is a stranger in the standings
        await d.press(olga, await d.run(olga, "tournament import", link=arena), "Record")
        await d.run(olga, "tournament import", link=d.sites.lichess_event("swiss", {hers: 1}, []))

        words = ["zoltana", challenge, rated["id"], in_the_arena["id"], "987654321"]
        assert {word for _, word in tables_holding(d, words)} == set(words)
        await erase(d, zoe)
        assert tables_holding(d, words) == set()
        games = text_of(await d.press(ben, await d.run(ben, "progress"), "Games"))
        assert games.count("against Former member") == 3
        assert "to move" in text_of(await d.run(ben, "train"))
        check_conduct(d)


@pytest.mark.parametrize("claimed_a_win", [False, True])
async def test_a_game_stays_watched_when_its_winner_erases(d, olga, ann, ben, claimed_a_win):
    names = site_name(d, "ann"), site_name(d, "ben")
    for member, name in zip((ann, ben), names, strict=True):
        await d.run(member, "link", lichess=name)
    first = await first_round(d, olga, ann, ben, clock="10+5")
    await d.press(ben, mine := await d.press(ben, first, "My game"), "Play on Lichess")
    if claimed_a_win:
        await d.press(ben, mine, "I won")
    asked = await d.press(ann, await d.run(ann, "privacy"), "Erase my data")
    d.sites.play(export() | lichess_export([*d.sites.challenges][-1], SCHOLAR, *names))
    assert "Erased. Messages" in text_of(await d.press(ann, asked, "Yes, erase it"))
    card = await d.posted(first, "its result on Lichess" if claimed_a_win else "Recorded.")
    assert "1–0 Ben" in text_of(card) and pinged(d, card) == {"Ben"}
    if claimed_a_win:
        assert "on a challenge of mine" in text_of(await d.press(ben, card, "Undo"))
    else:
        assert "Dispute" in labels(card)


async def test_a_result_that_a_slow_erasure_takes_is_posted_without_the_name(tmp_path):
    async with running_bot(tmp_path, KIBITZ_LICHESS__POLL_SECONDS="3600") as d:
        olga, zoe, ben = [
            await d.join(*each) for each in (["Olga", MANAGE_SERVER], ["Zoltana"], ["Ben"])
        ]
        names = site_name(d, "ben"), site_name(d, "zoe")
        for member, name in zip((ben, zoe), names, strict=True):
            await d.run(member, "link", lichess=name)
        first = await first_round(d, olga, zoe, ben, rounds=1, clock="10+5")
        await d.press(ben, await d.press(ben, first, "My game"), "Play on Lichess")
        d.sites.play(export() | lichess_export([*d.sites.challenges][-1], SCHOLAR, *names))
        with held(d.engines):
            # Cancelling her review is a step of the erasure, and Discord keeps it waiting.
            progress = await d.run(zoe, "review", game=unseen_game(1))
            d.faults[f"PATCH .*/{progress['id']}"], d.retry_after = (429, 0), 3
            erasing, earlier = asyncio.create_task(erase(d, zoe)), len(d.events)
            await d.until(lambda: any(event.status == 429 for event in d.events))
            d.faults.clear()
            await erasing
        card = await d.posted(first, "Recorded.")
        assert "Ben 1–0 Former member" in text_of(card)
        await d.posted(card, "final results")
        posting = ("POST", f"channels/{d.channel_id}/messages")
        sent = str([e.body for e in d.events[earlier:] if (e.method, e.path) == posting])
        assert "final results" in sent and "Zoltana" not in sent and mention(zoe) not in sent
        check_conduct(d)


async def test_erasing_a_borrowed_name_takes_nothing_from_its_owner(d, olga, ann, mal):
    await prove(d, ann, hers := site_name(d, "ann"))
    await import_file(d, olga, f"Name,Lichess\nAnna,{(listed := site_name(d, 'anna'))}")
    await d.review(ann, d.sites.play(export(white=listed, black=hers)))
    before = text_of(await d.press(ann, await d.run(ann, "progress"), "Games"))
    for name in (hers, listed):
        await d.run(mal, "link", lichess=name)
        asked = await d.press(mal, await d.run(mal, "privacy"), "Erase my data")
        assert f"{name} may be somebody else's" in text_of(asked)
        await erase(d, mal)
    assert text_of(await d.press(ann, await d.run(ann, "progress"), "Games")) == before
    assert listed in before


async def test_a_name_that_is_only_linked_is_not_erased_from_others_games(d, olga, ann, mal):
    await prove(d, ann, hers := site_name(d, "ann"))
    await d.review(ann, d.sites.play(export(white=(vic := site_name(d, "vic")), black=hers)))
    before = text_of(await d.press(ann, await d.run(ann, "progress"), "Games"))
    await d.run(mal, "link", lichess=vic)
    mine = await d.press(mal, await first_round(d, olga, mal, ann, clock="10+5"), "My game")
    await d.press(mal, mine, "Play on Lichess")
    assert vic in [*d.sites.challenges.values()][-1]["users"].split(",")
    asked = await d.press(mal, await d.run(mal, "privacy"), "Erase my data")
    assert f"{vic} may be somebody else's" in text_of(asked)
    await erase(d, mal)
    assert text_of(await d.press(ann, await d.run(ann, "progress"), "Games")) == before
    assert vic in before


@pytest.mark.parametrize("how", ["played their board", "on the roster"])
async def test_a_name_that_the_club_knows_is_erased_without_proof(d, olga, ann, ben, mal, how):
    await d.run(ann, "link", lichess=(hers := site_name(d, "zelda")))
    await d.run(ben, "link", lichess=(his := site_name(d, "ben")))
    await d.run(mal, "link", lichess=hers)
    if how == "on the roster":
        await import_file(d, olga, f"Name,Discord,Lichess\nAnn,{mention(ann)},{hers}")
    else:
        mine = await d.press(ann, await first_round(d, olga, ann, ben, clock="10+5"), "My game")
        await d.press(ann, mine, "Play on Lichess")
        d.sites.play(export() | lichess_export([*d.sites.challenges][-1], SCHOLAR, hers, his))
        await d.press(ann, mine, "Play on Lichess")
    await d.review(ben, d.sites.play(export(white=hers, black=his)))
    await erase(d, ann)
    games = text_of(await d.press(ben, await d.run(ben, "progress"), "Games"))
    assert "against Former member" in games and hers not in games
