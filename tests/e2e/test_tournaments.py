"""Tournaments through the real process."""

import asyncio
import io
import re
import sqlite3
from contextlib import closing

import openpyxl
from PIL import Image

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
from tests.e2e.steps import publish, shows
from tests.samples import SCHOLAR
from tests.standins.discord.world import Upload
from tests.standins.sites import lichess_export
from tests.tournaments.hall import trf


async def test_a_swiss_from_its_entry_list_to_its_podium(d, olga, ann, ben):
    assert "for organisers" in text_of(await d.run(ann, "tournament create", name="Mine"))
    card = await d.run(
        olga,
        "tournament create",
        name="**Spring** @everyone",
        rounds=2,
        first_colour="white",
        half_byes=1,
    )
    for member in (ann, ben):
        assert "You are in" in text_of(await d.press(member, card, "Join"))
    await d.run(olga, "tournament add", players="Cleo Ødegård, Дмитрий Орлов, Eve")
    unclear = await d.run(olga, "tournament add", players="Cleo Odegard")
    assert "already" in text_of(await d.press(olga, unclear, "Enter Cleo Ødegård"))
    await d.run(olga, "club tag", tag="junior", players="Eve, Ben", public=True)
    await shows(d, card, "Players (5)")
    assert text_of(card).startswith(r"\*\*Spring\*\* @" + "\u200beveryone")
    assert "half-point bye" in text_of(await d.run(olga, "tournament bye", player="Eve"))

    first = await publish(d, olga, "round 1 of 2")
    assert {user for user, message in d.pings if message is first} == {
        m["user"]["id"] for m in (ann, ben)
    }
    mine = await d.press(ann, first, "My game")
    assert "You have **White** against **Cleo Ødegård**" in text_of(mine)
    assert "not in" in text_of(await d.press(olga, first, "My game"))
    await d.press(ann, mine, "I won")
    assert "round 1, board 1" in text_of(await d.posted(mine, "Result #"))
    await shows(d, first, "Ann 1–0 Cleo Ødegård · unconfirmed")
    assert "for organisers" in text_of(await d.press(ann, first, "Enter results"))
    desk = await d.press(olga, first, "Enter results")
    assert "Board 2: Дмитрий Орлов (White) against Ben" in text_of(desk)
    await d.press(olga, desk, "½-½")
    assert "has a result" in text_of(await d.run(olga, "tournament take-back"))

    preview = await d.run(olga, "tournament pair")
    await d.press(olga, preview, "Confirm 1 reported result")
    await d.fill(olga, d.click(olga, preview, "Change boards"), "Ann - Cleo")
    assert "A repeat: Ann and Cleo Ødegård meet in round 1 too" in text_of(preview)
    await d.press(olga, preview, "Publish")
    mistaken = await d.posted(preview, "round 2 of 2")
    await d.run(olga, "tournament take-back")
    await shows(d, mistaken, "taken back")
    second = await publish(d, olga, "round 2 of 2")
    assert "`1` ⚪ Ben (½) v ⚫ Ann (1)" in text_of(second)
    await d.run(ben, "elo", opponent=ann, result="loss")
    sheet = await d.fill(olga, d.slash(olga, "club results"), "Eve - Дмитрий Орлов +/-")
    await d.press(olga, sheet, "Record")

    podium = await d.posted(second, "final results")
    assert "🥇 1. **Ann** 2 · performance 2300" in text_of(podium)
    assert "junior: **Ben** ½, place 4" in text_of(podium)  # Eve has the second prize
    assert "Ann **2300** · unrated" in text_of(podium) and "**700**" not in text_of(podium)
    assert "2 of 2 results in" in text_of(second)
    table = await d.press(ben, podium, "Standings")
    await d.press(ben, table, "How a place was reached", options(table)["1. Ann"])
    assert "R1 Cleo Ødegård: 1" in text_of(table)
    crosstable = await d.press(ben, podium, "Crosstable")
    assert Image.open(io.BytesIO(d.file_of(crosstable))).width < 700
    for printable in (podium, second):
        assert d.file_of(await d.press(ben, printable, "Print")).startswith(b"%PDF")
    workbook = d.file_of(await d.run(olga, "tournament export", format="xlsx"))
    assert openpyxl.load_workbook(io.BytesIO(workbook)).active["B2"].value == "Ann"
    await d.run(olga, "tournament result", board="Ann", round=2, result="White wins, 1-0")
    await shows(d, podium, "have been corrected")
    assert "🥇 1. **Ann**" not in text_of(await d.posted(podium, "final results"))
    assert "1 tournament entry" in text_of(await d.run(ann, "privacy"))


async def test_check_in_a_forfeit_claim_a_changed_board_and_a_dead_end(d, olga, ann, ben):
    await d.run(olga, "club start-rating", player="Cleo", rating=1400)
    await d.run(olga, "club tag", tag="adults", players="Cleo")
    card = await d.run(olga, "tournament create", name="Tiny", rounds=3, first_colour="white")
    assert "may leave no legal pairing" in text_of(card)
    await d.run(olga, "tournament add", tag="adults", players=f"{mention(ann)} Dev")
    await d.run(olga, "tournament check-in")
    desk = await d.posted(card, "check-in for round 1")
    for member in (ann, ben):
        await d.press(member, desk, "I am here")
    await d.press(olga, desk, "Organisers: check others in", options(desk)["Cleo"])
    preview = await d.press(olga, desk, "Pair round 1")
    assert "Not paired, so no points: Dev" in text_of(preview)
    await d.run(olga, "tournament withdraw", players="Cleo, Dev")
    await d.press(olga, preview, "Publish")
    assert "have changed since that preview" in text_of(preview)
    await d.press(olga, preview, "Publish")
    first = await d.posted(preview, "round 1 of 3")
    await d.run(olga, "tournament apart", players="Ann, Ben")
    warning = await d.run(olga, "tournament board", white="Ben", black="Ann")
    assert is_private(warning) and "kept apart" in text_of(warning)
    assert mention(ben) in (await d.press(olga, warning, "Change it anyway"))["content"]
    await shows(d, first, "⚪ Ben v ⚫ Ann")
    mine = await d.press(ann, first, "My game")
    await d.click(ann, mine, "My opponent did not turn up")
    claim = await d.posted(mine, "Ann claims a forfeit")
    assert "for organisers" in text_of(await d.press(ann, claim, "Grant it"))
    await d.press(olga, claim, "Grant it")
    await shows(d, first, "Ben **−/+** Ann · forfeit")
    stuck = await d.press(olga, first, "Pair round 2")
    assert labels(stuck) == ["Allow rematches", "Pair by hand", "Finish now", "Discard"]
    assert "do not help" in text_of(await d.press(olga, stuck, "Allow rematches"))
    by_hand = await d.press(olga, first, "Pair round 2")
    await d.fill(olga, d.click(olga, by_hand, "Pair by hand"), "Ann - Ben")
    assert "Publish" in labels(by_hand) and "kept apart" in text_of(by_hand)
    await d.run(olga, "tournament add", players="Cleo")
    preview = await d.run(olga, "tournament pair")
    await d.press(olga, preview, "Withdraw 1 no-show")
    assert "Ben" not in text_of(preview)
    await d.press(olga, stuck, "Finish now")
    assert "**Ann** 1" in text_of(await d.posted(stuck, "final results"))


async def test_a_small_field_becomes_a_round_robin_and_the_other_commands_work(d, olga, ann, ben):
    card = await d.run(olga, "tournament create", name="Cup")
    cleo = await d.join("Cleo")
    for member in (olga, ann, ben, cleo):
        await d.run(member, "tournament join")
    assert "have left" in text_of(await d.press(cleo, card, "Leave"))
    await d.run(olga, "tournament add", players="Dev")
    offered = await d.autocomplete(olga, "tournament result", "board", "an")
    assert offered.data["choices"] == [{"name": "Ann", "value": mention(ann)}]
    [named] = (await d.autocomplete(ann, "tournament standings", "event", "cu")).data["choices"]
    assert "not rated" in text_of(
        await d.run(olga, "tournament edit", rated=False, event=named["value"])
    )
    preview = await d.run(olga, "tournament pair")
    await d.press(olga, preview, "Make it a round robin")
    await d.press(olga, preview, "Publish")
    first = await d.posted(preview, "round 1 of 3")
    assert "⚪ Ann v ⚫ Olga" in text_of(first)

    own_win = await d.run(olga, "tournament result", board="1", result="Black wins, 0-1")
    assert "It counts once Ann" in text_of(own_win) and "→" not in text_of(own_win)
    await d.press(ann, own_win, "Confirm")
    casual = await d.run(ben, "elo", guest="Dev", result="loss")
    await d.press(ben, casual, "It was a casual game")
    assert "1500 → **1480**" in text_of(casual)
    number = int(re.search(r"Result #(\d+)", text_of(casual))[1])
    assert "Ben **0–1** Dev" in text_of(
        await d.run(olga, "tournament result", board="Dev", recorded=number)
    )
    assert "beat Ann" in text_of(await d.run(ben, "tournament standings", player="Olga"))
    leaving = await d.run(ann, "tournament withdraw")
    assert "leaves the standings" in text_of(await d.press(olga, leaving, "Withdraw them"))
    asked = await d.press(ben, await d.run(ben, "privacy"), "Erase my data")
    await d.press(ben, asked, labels(asked)[0])
    assert "Ben" not in text_of(table := await d.run(ann, "tournament standings"))
    assert "not counted: Ann" in text_of(table) and "Dev **1**" in text_of(table)
    await d.run(olga, "tournament finish", cancel=True)
    await shows(d, card, "called off")


async def test_a_large_report_is_imported_carried_on_and_exported(d, olga):
    def line(own):
        other, is_top = (own + 90, True) if own <= 90 else (own - 90, False)
        cell = f"{other} {'w 1' if is_top else 'b 0'}"
        return f"Featherstonehaugh-{own:03}, Maximilian", 2300 - own, f"{is_top:.1f}", cell

    file = Upload("open.trf", trf(*map(line, range(1, 181))).encode())
    assert "1 tournament" in text_of(await d.run(olga, "club import", file=file))
    preview = await d.run(olga, "tournament import", file=file)
    assert "Preview: 1 tournament, 90 games" in text_of(preview)
    await d.press(olga, preview, "Record")
    organisers = (olga, await d.join("Omar", MANAGE_SERVER))
    previews = [await d.run(each, "tournament pair") for each in organisers]
    presses = map(d.press, organisers, previews, ["Publish"] * 2)
    said = [text_of(answer) for answer in await asyncio.gather(*presses)]
    assert sum("published already" in text for text in said) == 1
    [second] = [m for m in d.after(preview) if "round 2 of 3" in text_of(m) and not is_private(m)]
    desk = await d.press(olga, second, "Enter results")
    await d.press(olga, desk, "Another board", list(options(desk).values())[6])
    assert "**Board 7:" in text_of(desk)
    table = await d.press(olga, second, "Standings")
    assert "Previous" in labels(await d.press(olga, table, "Next"))
    page = await d.press(olga, second, "All boards")
    await d.press(olga, page, "Next")
    assert "`26`" in text_of(page)
    exported = d.file_of(await d.run(olga, "tournament export", format="trf")).decode()
    assert len(re.findall(r"^001 .* [wb] [10] +\d+ [wb]  \r$", exported, re.MULTILINE)) == 180


async def test_a_kill_while_publishing_an_online_round_and_its_reminder(tmp_path):
    async with running_bot(tmp_path, KIBITZ_LICHESS__POLL_SECONDS="0.2") as d:
        olga, ann, ben = (
            await d.join("Olga", MANAGE_SERVER),
            await d.join("Ann"),
            await d.join("Ben"),
        )
        d.sites.lichess_game(SCHOLAR)
        card = await d.run(
            olga, "tournament create", name="Online", format="double round robin", clock="10+5"
        )
        for member, name in ((ann, "ann"), (ben, "ben")):
            await d.run(member, "link", lichess=name)
            await d.press(member, card, "Join")
        preview = await d.run(olga, "tournament pair")
        d.unanswered = "POST channels/"
        await d.click(olga, preview, "Publish")
        first = await d.posted(preview, "round 1 of 2")
        await d.kill()
        d.unanswered = None
        d._nonces.clear()  # as if the bot had stayed down for long
        with closing(sqlite3.connect(tmp_path / "kibitz.db")) as database, database:
            database.execute("UPDATE rounds SET published_at = '2020-01-01 00:00:00.000000'")
        await d.restart()

        reminder = await d.posted(first, "round 1 is overdue")
        assert "published already" in text_of(await d.press(olga, preview, "Publish"))
        mine = await d.press(ben, reminder, "My game")
        assert "To come: Round 2: **White** against **Ann**" in text_of(mine)
        assert "⚪ Ben v ⚫ Ann" in text_of(await d.run(ben, "tournament round", round=2))
        link = await d.press(ben, mine, "Play on Lichess")
        assert link["components"][0]["components"][0]["url"].endswith("/chal0000?color=black")
        assert d.sites.challenges["chal0000"]["users"] == "ann,ben"
        d.sites.replies["/game/export/chal0000"] = lichess_export("chal0000", SCHOLAR)
        result = await d.posted(reminder, "Ann 1–0 Ben")
        await shows(d, first, "1 of 1 result in")
        await d.finished(await d.press(ben, result, "Review"))
        said = [text_of(message) for message in d.after(preview)]
        for once in ("round 1 of 2", "is overdue", "Result #1"):
            assert sum(once in text for text in said) == 1

        arena = d.sites.lichess_event("tournament", {"Ben": 4, "Ann": 2}, [])
        await d.press(olga, await d.run(olga, "tournament import", link=arena), "Record")
        assert "🥇 1. **Ben** 4" in text_of(await d.posted(result, "Friday Arena: final results"))
        check_conduct(d)
