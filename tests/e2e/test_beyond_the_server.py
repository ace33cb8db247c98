"""League matches, rating reports and the public page, by their commands and buttons."""

import asyncio
import copy
import json
import re
import socket
import time

import aiohttp
import pytest

from tests.club.office import ago
from tests.e2e.driver import (
    MANAGE_SERVER,
    check_conduct,
    is_private,
    labels,
    mention,
    running_bot,
    text_of,
)
from tests.e2e.steps import BRISK, demote, erase, import_file, pinged, public, shows, table
from tests.standins.discord.rules import walk
from tests.standins.discord.world import Upload
from tests.teams.captain import CARD, ROSTER
from tests.teams.test_reading_cards import TABLE
from tests.tournaments.test_offices import REPORT


async def appears(d, text):
    return (await d.until(lambda: public(d, text)))[-1]


def filled_in(reply):
    return next(c["value"] for c in walk(reply.data["components"]) if "value" in c)


async def test_a_captains_week_with_a_stranger_a_sore_loser_and_old_buttons(d, olga, ann, ben):
    eve = await d.join("Eve")
    ids = [who["user"]["id"] for who in (ann, ben)]
    await import_file(
        d, olga, f"Name,Discord ID,Rating\nAnn Lee,{ids[0]},1700\nBen Ray,{ids[1]},1900"
    )
    assert "for organisers" in text_of(await d.run(ann, "team create", name="Mine"))
    await d.run(olga, "team create", name="Riverside A", captain=ann, boards=2, tolerance=80)
    assert "captain of Riverside A" in text_of(await d.run(ben, "team squad", add=mention(eve)))
    await d.run(ann, "team squad", add=f"{mention(ann)} {mention(ben)}")
    match = {"opponent": "Hilltop B", "venue": "away", "board_one": "white"}
    await d.run(ann, "team fixture", date=str(ago(-30)), **match)
    await d.run(ann, "team move", match="Hilltop", date=str(ago(-3)))
    call = await appears(d, "are you free?")
    assert pinged(d, call) == {"Ann", "Ben"} and len(public(d, "are you free?")) == 1
    as_it_was = copy.deepcopy(call)
    await d.run(ann, "team move", match="Hilltop", date="tomorrow")
    await shows(d, call, "This fixture has changed")
    assert "has moved" in text_of(await d.press(ben, as_it_was, "I can play"))
    call = await appears(d, "are you free?")
    await d.press(ben, call, "I can play")
    await d.press(eve, call, "If needed")
    await shows(d, call, "Free (1): Ben Ray\nIf needed (1): Eve (reserve)\nYet to answer: Ann Lee")
    for label in ("Line-up", "Enter the card"):
        assert "captain of" in text_of(await d.press(ben, call, label))
    assert filled_in(await d.click(ann, call, "Line-up")) == "Ben Ray\nAnn Lee"
    picked = await d.fill(ann, d.click(ann, call, "Line-up"), "1. Ann Lee\n2. Ben Ray")
    assert "Ben Ray is rated 200 above Ann Lee" in text_of(picked) and "⚪ Ann Lee" in text_of(
        picked
    )
    assert "Ben" in pinged(d, picked) and "Undo" not in labels(picked)

    blank = filled_in(await d.click(ann, call, "Enter the card"))
    typed = blank.replace(" v Ann", "Otto Vane 1700 0-1 Ann").replace(
        " v Ben", "Pia Wu 2300 1-0 Ben"
    )
    preview = await d.fill(ann, d.click(ann, call, "Enter the card"), typed)
    assert is_private(preview) and "Preview: Hilltop B 1–1 Riverside A" in text_of(preview)
    before = copy.deepcopy(call), copy.deepcopy(preview)
    await d.press(ann, preview, "Record")
    await shows(d, call, "⚫ Otto Vane (1700) **0–1** Ann Lee")
    assert "too late" in text_of(await d.press(ben, before[0], "I cannot"))
    assert "answered already" in text_of(await d.press(ann, before[1], "Record"))
    leaders = await table(d, eve)
    assert "1896" in leaders and "1720" in leaders and "Otto" not in leaders
    await d.press(ben, await appears(d, "About your games"), "Dispute")
    assert "1896" in await table(d, eve) and "Pia Wu" in text_of(await d.run(olga, "club pending"))
    again = await d.fill(
        ann,
        d.click(ann, call, "Correct the card"),
        filled_in(await d.click(ann, call, "Correct the card")),
    )
    assert "recorded already" in text_of(await d.press(ann, again, "Record"))
    assert "Ann Lee **1/1** · opponents 1700" in text_of(await d.run(eve, "team record"))
    assert "Hilltop B 1–1 Riverside A" in text_of(await d.run(eve, "team show"))
    assert "Hilltop B v Riverside A" in text_of(await d.run(olga, "club history"))
    assert "1 team squad" in text_of(await d.run(ben, "privacy"))
    await erase(d, ben)
    await shows(d, call, "Former member")
    await d.press(
        olga,
        await d.run(olga, "club erase", guest="Otto Vane"),
        "Erase, and keep opponents' ratings",
    )
    await shows(d, call, "Former guest")
    assert "1720" in await table(d, eve)


async def test_a_leagues_file_goes_through_club_import(d, olga):
    await import_file(d, olga, ROSTER)
    preview = await d.run(olga, "club import", file=Upload("card.csv", TABLE.encode()))
    assert "Riverside A becomes one of the club's teams" in text_of(preview)
    await d.press(olga, preview, "Record")
    assert "Ann Lee 2000 → **2013**" in text_of(await appears(d, "Riverside A 1½–1½ Hilltop B"))
    preview = await d.run(
        olga, "team card", file=Upload("card.csv", TABLE.replace("Ann", "Anne").encode())
    )
    assert "Who is Lee, Anne?" in text_of(preview)
    await d.press(olga, preview, "Ann Lee (guest)")
    assert "A new match" in text_of(await d.press(olga, preview, "It is another match"))


async def test_a_captain_tidies_fixtures_and_is_asked_which_one_a_card_is_of(d, olga, ann, ben):
    await import_file(d, olga, ROSTER)
    await d.run(olga, "team create", name="Riverside A", captain=ben)
    assert "Captain: Ann" in text_of(await d.run(olga, "team edit", captain=ann, boards=3))
    for week in range(5, 11):
        day = str(ago(-7 * week))
        await d.run(ann, "team fixture", opponent="Hilltop B", date=day, venue="home")
    which = text_of(await d.run(ann, "team cancel", match="Hilltop"))
    assert "Say which match" in which
    # Numbers run on from other servers' matches.
    _, second, _, _, _, last = sorted(re.findall(r"#(\d+)", which), key=int)
    assert "captain of" in text_of(await d.run(ben, "team cancel", match=f"#{last}"))
    assert "Called off" in text_of(await d.run(ann, "team cancel", match=f"#{last}"))
    assert "v Hilltop B" in text_of(await d.run(ann, "team match"))
    asked = await d.fill(ann, d.slash(ann, "team card"), CARD)
    await d.press(ann, asked, "Choose", second)
    await d.press(ann, asked, "Record")
    assert "1½ Dale" in text_of(await d.run(ann, "team move", match=f"#{second}", opponent="Dale"))
    opened = await d.press(ben, await d.run(ben, "team record"), "Open a match", second)
    assert "Otto Vane (1950)" in text_of(opened)
    for who in (mention(ben), "Otto Vane"):
        assert "kept off" in text_of(await d.run(olga, "page name", shown=False, player=who))
    assert b"Otto" not in d.file_of(await d.run(olga, "club export", format="html"))


async def test_the_clubs_own_team_events(d, olga, ann):
    for name in ("Reds", "Blues", "Greens"):
        await d.run(olga, "team create", name=name, boards=2, captain=ann)
    await d.run(olga, "team event", name="Houses", teams="Reds, Blues, Greens")
    refusal = await d.run(ann, "team forfeit", match="Blues Greens", team="Greens")
    assert "for an organiser" in text_of(refusal)
    await d.run(olga, "team forfeit", match="Blues Greens", team="Greens")
    standings = await d.run(ann, "team table")
    assert "` 1` Blues **2** from 1 match" in text_of(standings)
    first = await d.press(ann, standings, "Round 1")
    assert "Blues 2–0 Greens" in text_of(first)
    await d.run(olga, "team cancel", event="Houses")
    assert "no team event" in text_of(await d.press(ann, standings, "Round 1"))
    await d.run(olga, "team event", name="Cup", teams="Reds, Blues", format="knockout")
    card = "Reds v Blues\nAda Roe 0-1 Kai Orr\nIda Kim 1-0 Jo Poe"
    await d.press(olga, await d.fill(olga, d.slash(olga, "team card"), card), "Record")
    assert "**Blues** wins the cup on board count" in text_of(await d.run(ann, "team table"))


async def test_reports_for_rating_offices(d, olga, ann):
    file = Upload("open.trf", REPORT.encode())
    await d.press(olga, await d.run(olga, "tournament import", file=file), "Record")
    report = await d.run(olga, "tournament export")
    assert "The FIDE id of Ruiz Soto Pablo" in text_of(report) and b"1990/01/01" in d.file_of(
        report
    )
    assert b"1990" not in d.file_of(await d.run(ann, "tournament export"))
    await d.fill(olga, d.click(olga, report, "Check the surnames"), "Ruiz Soto, Pablo")
    d.sites.replies["/api/fide/player/2200002"] = {
        "name": "Ruiz Soto, Pablo",
        "year": 1971,
        "standard": 1700,
    }
    own = await d.run(
        olga, "federation player", player="Ruiz Soto Pablo", fide_id="2200002", look_up=True
    )
    assert is_private(own) and "birth: 1971" in text_of(own)
    report = await d.run(olga, "tournament export")
    assert "nothing missing for FIDE" in text_of(report) and b"Ruiz Soto, Pablo" in d.file_of(
        report
    )
    seen = text_of(await d.run(ann, "federation player", player="Ruiz Soto Pablo"))
    assert "FIDE rating: 1700" in seen and "1971" not in seen and "2200002" not in seen
    for command, given in (
        ("federation player", {"title": "GM"}),
        ("federation event", {}),
        ("tournament export", {"format": "uschess"}),
    ):
        assert "for organisers" in text_of(await d.run(ann, command, **given))
    assert "state: NY" in text_of(await d.run(olga, "federation event", state="ny"))
    zipped = await d.run(olga, "tournament export", format="uschess")
    assert "affiliate id" in text_of(zipped) and d.file_of(zipped).startswith(b"PK")
    page = d.file_of(await d.run(olga, "club export", format="html"))
    assert b"Ed B." in page and b"der Berg" not in page
    assert "web.port" in text_of(await d.run(olga, "page address"))


@pytest.fixture
async def hosted(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    async with running_bot(tmp_path, KIBITZ_WEB__PORT=str(port), **BRISK) as d:
        d.root = f"http://127.0.0.1:{port}"
        yield d
        check_conduct(d)


async def test_the_live_page_and_a_followed_lichess_team(hosted):
    """One test, since both need a bot of their own."""
    d = hosted
    olga, ann, ben = (
        await d.join("Olga", MANAGE_SERVER),
        await d.join("Ann Lee"),
        await d.join("Ben Ray"),
    )
    await follow_a_team(d, olga, ann)
    await d.run(ann, "elo", opponent=ben, result="loss")
    async with aiohttp.ClientSession() as session:

        async def get(url, method="GET"):
            async with session.request(method, url) as response:
                assert "noindex" in response.headers["X-Robots-Tag"]
                return await response.text() if response.ok else response.status

        assert await get(d.root) == await get(f"{d.root}/{d.guild_id}/") == 404
        assert "for organisers" in text_of(await d.run(ann, "page preview"))
        preview = await d.run(olga, "page preview")
        unpressed = copy.deepcopy(preview)
        assert b"Ann L." in d.file_of(preview)
        await d.press(olga, preview, "Turn it on")
        url = preview["content"].split("<")[1].split(">")[0]
        assert "Ann L." in await get(url) and await get(url[:-1]) == await get(url)
        assert await get(url, "POST") == 405 and await get(f"{url}player-9") == 404
        assert "Disallow: /" in await get(f"{d.root}/robots.txt")
        notice = await appears(d, "The club has a public page")
        assert url not in text_of(notice) and url.split("/")[-2] not in d.logged

        await d.press(olga, await d.run(olga, "page preview", names="full"), "Use these names")
        await d.press(ann, notice, "Keep my name off it")
        assert "Ann" not in await get(url) and "Ben Ray" in await get(url)
        refusal = await d.run(olga, "page name", shown=True, player="Ann Lee")
        assert "Only that member" in text_of(refusal)
        await erase(d, ben)
        assert not [
            page for page in await asyncio.gather(get(url), get(f"{url}season-0")) if "Ben" in page
        ]

        await d.restart()
        new = text_of(await d.run(olga, "page address", change=True)).split("<")[1].split(">")[0]
        assert await get(url) == 404 and "Name withheld" in await get(new)
        await d.run(olga, "page off")
        demote(olga)
        assert "for organisers" in text_of(await d.press(olga, unpressed, "Turn it on"))
        assert await get(new) == 404
    assert len(public(d, "Friday Blitz")) == 2


async def follow_a_team(d, olga, ann):
    def arena(game_id, name, days, status):
        starts = int(1000 * (time.time() + 86_400 * days))
        return {
            "id": game_id,
            "fullName": name,
            "startsAt": starts,
            "status": status,
            "nbPlayers": 2,
        }

    def serve(*events):
        d.sites.replies["/api/team/riverside/arena"] = "\n".join(map(json.dumps, events))

    link = "https://lichess.org/team/riverside"
    assert "no team at that link" in text_of(await d.run(olga, "team follow", lichess=link))
    d.sites.replies["/api/team/riverside"] = {"id": "riverside", "name": "Riverside"}
    d.sites.replies["/api/team/riverside/swiss"] = "\n"
    others = arena("faraway1", "Far Ahead", 30, 10), arena("longago1", "Long Ago", -3, 30)
    serve(arena("friday01", "Friday Blitz", 2, 10), *others)
    assert "for organisers" in text_of(await d.run(ann, "team follow", lichess=link))
    await d.run(olga, "team follow", lichess=link)
    await appears(d, "Friday Blitz")
    serve(over := arena("friday01", "Friday Blitz", -0.1, 30), *others)
    offer = await appears(d, "Friday Blitz is over")
    assert not public(d, "Far Ahead") and not public(d, "Long Ago")
    d.sites.replies["/api/tournament/friday01"] = over
    d.sites.replies["/api/tournament/friday01/results"] = json.dumps(
        {"rank": 1, "username": "rooklifter", "score": 9}
    )
    assert "for organisers" in text_of(await d.press(ann, offer, "Import"))
    assert "Record" in labels(await d.press(olga, offer, "Import"))
