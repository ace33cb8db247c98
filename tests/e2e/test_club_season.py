"""A Keizer, a cup, sections, a ladder and challenges, by their commands and buttons."""

import copy
import sqlite3
from contextlib import closing

import pytest

from tests.e2e.driver import (
    MANAGE_SERVER,
    check_conduct,
    is_private,
    labels,
    mention,
    options,
    running_bot,
    text_of,
)
from tests.e2e.steps import erase, import_file, pinged, public, publish, shows, site_name
from tests.samples import SCHOLAR
from tests.standins.discord.channels import CREATE_THREADS
from tests.training.school import export


@pytest.fixture
async def cleo(d):
    return await d.join("Cleo")


def rewrite(d, sql):
    with closing(sqlite3.connect(d.cwd / "kibitz.db", timeout=10)) as database, database:
        database.execute(sql)


async def appears(d, text):
    return (await d.until(lambda: public(d, text)))[-1]


async def test_a_keizer_night(d, olga, ann, ben, cleo):
    card = await d.run(olga, "tournament create", name="Season", format="Keizer")
    assert "1/3 if excused (up to 5 times)" in text_of(card) and "join at any time" in text_of(card)
    assert "for organisers" in text_of(await d.run(ann, "tournament keizer", duty="1"))
    assert "0.7 for club duty" in text_of(await d.run(olga, "tournament keizer", duty="70%"))
    await d.press(cleo, card, "Join")
    await d.run(olga, "tournament add", players="Dev Rao")
    await d.run(olga, "tournament bye", player="Dev Rao", reason="club duty")
    await d.run(olga, "tournament check-in")
    check_in = await appears(d, "check-in for round 1")
    for who in (ann, ben):
        await d.press(who, check_in, "I am here")
    assert "Round 1: excused" in text_of(await d.press(cleo, check_in, "I cannot come"))
    as_it_was = copy.deepcopy(check_in)
    first = await publish(d, olga, "Season: round 1")
    assert "⚪ Ben v ⚫ Ann\nCleo: excused\nDev Rao: club duty" in text_of(first)
    assert "is closed" in text_of(await d.press(cleo, as_it_was, "I cannot come"))
    await d.press(ann, await d.press(ann, first, "My game"), "I lost")
    own = await d.run(ben, "tournament standings", player=mention(ben))
    assert "Own value: 3\nR1 beat Ann: 4\nTotal: 7" in text_of(own)
    await d.until(lambda: "Open check-in for round 2" in labels(first))
    await d.press(olga, first, "Open check-in for round 2")
    second = await appears(d, "check-in for round 2")
    assert "Nobody was checked in" in text_of(
        await d.run(olga, "tournament check-in", players="Ann, Zed")
    )
    await d.run(olga, "tournament check-in", players=f"Ann, {mention(olga)}")
    await shows(d, second, "Here (2): Ann, Olga")
    await d.run(olga, "tournament withdraw", players="Olga")
    await d.run(olga, "tournament prizes", list="1st: £20, unrated: a book")
    preview = text_of(await d.run(ann, "tournament prizes"))
    assert "1st (£20): **Ben** 7\nunrated (a book): **Ann** 4, place 2" in preview
    await d.run(olga, "tournament finish")
    assert "unrated (a book): **Ann**" in text_of(await appears(d, "Season: final results"))


async def test_a_cup_down_to_armageddon(d, olga, ann, ben, cleo):
    card = await d.run(olga, "tournament create", name="Cup", format="knockout")
    await d.run(olga, "tournament knockout", draws="armageddon")
    await shows(d, card, "Armageddon, where a draw is Black's win")
    for who in (ann, ben, cleo):
        await d.press(who, card, "Join")
    semis = await publish(d, olga, "Cup: semi-finals")
    assert "⚪ Cleo v ⚫ Ben\nAnn: bye" in text_of(semis)
    await d.press(ben, await d.press(ben, semis, "My game"), "Draw")
    await d.press(cleo, await appears(d, "counts once Cleo confirms"), "Confirm")
    level = await appears(d, "need a tie-break")
    assert pinged(d, level) == {"Ben", "Cleo"} and "A draw wins the match for Cleo" in text_of(
        level
    )
    assert "need a winner first" in text_of(await d.run(olga, "tournament pair"))
    assert "Game 2: I won" in labels(await d.press(ben, level, "My game"))
    entered = await d.run(olga, "tournament result", board="Ben", result="Draw, ½-½")
    assert "Cleo wins the match" in text_of(entered)
    await publish(d, olga, "Cup: final")
    slip = await d.run(olga, "tournament result", board="1.2", round=1, result="White wins, 1-0")
    warning = await appears(d, "Cleo went on from round 1")
    await d.press(olga, slip, "Undo")
    await shows(d, warning, "agrees with the results again")
    await d.run(olga, "tournament result", board="1", result="White wins by forfeit")
    podium = await appears(d, "Cup: final results")
    bracket = await d.press(ben, podium, "Bracket")
    assert "wins the cup" in text_of(bracket) and d.file_of(bracket).startswith(b"\x89PNG")
    assert d.file_of(await d.press(ben, bracket, "Print")).startswith(b"%PDF")
    assert "Seed 3" in text_of(await d.run(ben, "tournament standings", player="Cleo"))
    await d.run(olga, "series add", name="Grand Prix", event="Cup")
    await d.run(olga, "series edit", by="places")
    assert "` 3` Ben **6**" in text_of(await d.run(ann, "series table"))


async def test_sections_are_joined_paired_and_shown_together(d, olga, ann, ben):
    await import_file(d, olga, "Name,Rating\nIda Roe,1900\nJo Kim,1800\nKai Orr,1200")
    card = await d.run(olga, "tournament create", name="Autumn", rounds=1)
    await d.run(olga, "tournament add", players="Ida Roe, Kai Orr")
    await d.run(olga, "tournament sections", split="Open 1600, Minor")
    await appears(d, "Autumn: Minor")
    assert "You are in Autumn: Minor" in text_of(await d.press(ann, card, "Join"))
    assert "Entered in Autumn: Open" in text_of(
        await d.run(olga, "tournament add", players="Jo Kim")
    )
    preview = await d.run(olga, "tournament pair")
    assert "Minor: round 1 of 1" in text_of(preview)
    await d.press(olga, preview, "Look at Minor")
    await d.press(olga, preview, "Publish all sections")
    assert public(d, "Autumn: Open: round 1") and public(d, "Autumn: Minor: round 1")
    assert "Say which" in text_of(
        await d.run(olga, "tournament result", board="1", result="Draw, ½-½")
    )
    await d.run(olga, "tournament result", board="Ida Roe", result="Draw, ½-½")
    table = await d.run(ann, "tournament standings")
    assert text_of(table).startswith("Autumn: Minor")
    assert "Ida Roe **½**" in text_of(await d.press(ben, table, "Open"))


async def test_a_ladder_with_a_sore_loser_a_stranger_and_old_buttons(d, olga, ann, ben, cleo):
    await d.run(olga, "ladder create")
    table = await appears(d, "Nobody is on it yet")
    await d.until(lambda: table["id"] in d.pinned)
    await d.fill(olga, d.slash(olga, "ladder order"), f"1. {mention(ann)}\n2. Dev Rao")
    assert "in place 3" in text_of(await d.press(ben, table, "Join"))
    assert "You are not on" in text_of(await d.press(cleo, table, "Challenge"))
    whom = await d.press(ben, table, "Challenge")
    await d.press(ben, whom, "Whom do you challenge?", options(whom)["1. Ann"])
    card = await appears(d, "Ben challenges Ann")
    assert pinged(d, card) == {"Ann"}
    assert "between Ben and Ann" in text_of(await d.press(cleo, card, "Accept"))
    assert "is for Ann" in text_of(await d.press(ben, card, "Accept"))
    sure = await d.press(ann, card, "Decline")
    accepted = await d.press(ann, card, "Accept")
    assert pinged(d, accepted) == {"Ben"}
    assert "has been answered" in text_of(await d.press(ann, sure, "Decline and forfeit"))
    await d.press(ben, await d.press(ben, accepted, "My game"), "I won")
    result = await appears(d, "once Ann confirms")
    await d.press(ann, result, "Dispute")
    await d.run(olga, "ladder result", challenge="Ben", result="The challenger wins")
    await shows(d, table, "` 1` Ben\n` 2` Ann\n` 3` Dev Rao")
    await d.run(olga, "ladder result", challenge="1", result="Draw")
    await shows(d, table, "` 1` Ann\n` 2` Dev Rao\n` 3` Ben")
    assert "Ann is on a break" in text_of(await d.run(ann, "ladder break", days=7))
    await d.run(ben, "ladder challenge", opponent="Dev Rao")
    assert "My game" in labels(await d.run(ben, "ladder show"))
    await erase(d, ben)
    await d.until(lambda: "Ben" not in text_of(table) + text_of(card))
    await d.run(olga, "ladder pin")
    await shows(d, table, "This table has moved")
    assert "`1` Ann" in text_of(await d.run(olga, "ladder close"))


async def test_a_pairing_without_a_thread_is_arranged_in_the_channel(d, olga, ann, ben):
    d.deny(CREATE_THREADS)
    await d.run(olga, "tournament create", name="Cup", format="knockout")
    await d.run(olga, "tournament add", players=f"{mention(ann)} {mention(ben)}")
    own = await d.press(ann, await publish(d, olga, "Cup: final"), "My game")
    await d.fill(ann, d.click(ann, own, "Offer times"), "tomorrow 19:30")
    assert "Accept 1" in labels(await appears(d, "Ann offers"))


async def test_deadlines_reminders_and_results_come_by_themselves_and_once(tmp_path):
    async with running_bot(tmp_path, KIBITZ_LICHESS__POLL_SECONDS="0.2") as d:
        olga, ann, ben, mal = [
            await d.join(n, MANAGE_SERVER * (n == "Olga")) for n in ("Olga", "Ann", "Ben", "Mal")
        ]
        both = f"{mention(ann)} {mention(ben)}"

        names = [site_name(d, "ann"), site_name(d, "ben")]
        assert "no Lichess name for Ann" in text_of(await d.run(ann, "challenge", opponent=ben))
        for who, name in zip((ann, ben), names, strict=True):
            await d.run(who, "link", lichess=name)
        asked = await d.run(ann, "challenge", opponent=ben, colour="black")
        assert pinged(d, asked) == {"Ben"}
        assert "is for Ben" in text_of(await d.press(mal, asked, "Accept"))
        assert "You have White" in text_of(await d.press(ben, asked, "Accept"))
        assert pinged(d, await appears(d, "⚪ Ben v ⚫ Ann")) == {"Ann"}

        await d.run(olga, "ladder create")
        await d.run(olga, "ladder add", players=both)
        await d.run(ben, "ladder challenge", opponent="Ann")

        await d.run(olga, "tournament create", name="Cup", format="knockout")
        await d.run(olga, "tournament edit", threads=True)
        await d.run(olga, "tournament add", players=both)
        await publish(d, olga, "Cup: final")
        card = await appears(d, "find a time")
        assert d.channels[card["channel_id"]]["name"] == "Ben v Ann"
        assert "Neither has offered a time: Ben v Ann" in text_of(
            await d.run(olga, "tournament times")
        )
        assert "not your game" in text_of(await d.press(mal, card, "Offer times"))
        form = await d.click(ann, card, "Offer times")
        await d.answer(
            d.submit(ann, form, {"text": "tomorrow 7pm\ntomorrow 21:00", "zone": "Tokyo"})
        )
        offer = await appears(d, "Times on offer")
        assert pinged(d, offer) == {"Ben"}
        assert "**Ben** · Ben v Ann" in text_of(await d.run(olga, "tournament times"))
        assert "your own offer" in text_of(await d.press(ann, offer, "Accept 1"))
        await d.press(ben, offer, "Accept 1")
        assert "no longer on offer" in text_of(await d.press(ben, offer, "Accept 2"))
        [[agreed]] = d.query("SELECT agreed FROM appointments")
        assert agreed.endswith(" 10:00:00.000000")
        assert "Asia/Tokyo" in text_of(await d.run(ann, "privacy"))

        rewrite(d, "UPDATE appointments SET agreed = datetime('now', '+30 minutes')")
        # It runs out a moment after the restart.
        rewrite(d, "UPDATE ladder_steps SET at = datetime('now', '-36 hours', '+6 seconds')")
        d.sites.play(export(SCHOLAR, *names[::-1], id="chal0000"))
        assert pinged(d, await appears(d, "Your game is soon")) == {"Ann", "Ben"}
        result = await appears(d, "Ben 1–0 Ann")
        await d.restart()
        ended = await appears(d, "time is up")
        assert "**Ben** wins by forfeit" in text_of(ended)
        ruling = await d.press(ann, ended, "Dispute")
        assert pinged(d, ruling) == {"Olga"}
        assert is_private(await d.press(ann, ruling, "Give them more time"))
        upheld = await d.press(olga, ruling, "Let the forfeit stand")
        assert pinged(d, upheld) == {"Ann", "Ben"}
        assert "has changed since" in text_of(await d.press(olga, ruling, "Give them more time"))
        await d.finished(await d.press(ann, result, "Review"))
        assert [len(public(d, text)) for text in ("Your game is soon", "Result #1")] == [1, 1]
        check_conduct(d)
