"""What a release is made to store. Each scene has a server and members of its own.

A scene leaves things unfinished, and its namesake in test_carried_on.py finishes them. One that
yields goes on once the engine hangs, and after a second yield, once Discord has stopped answering.
Then the bot is killed. Only names that every release's tests have may be imported at the top.
"""

import inspect
import json
import re
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from tests.e2e.driver import MANAGE_SERVER, is_private, labels, mention, options, text_of
from tests.e2e.steps import go_to, under_more
from tests.released import doors
from tests.released.expected import FILES, LARGE_FILE_GAMES
from tests.samples import LEGAL, SCHOLAR, SCHOLAR_EVALS, pgn, random_moves
from tests.standins.discord.world import Upload
from tests.standins.sites import lichess_export

_SCENES = []
_DAY = 86_400


@dataclass
class Scene:
    place: dict
    members: dict
    messages: dict = field(default_factory=dict)
    shown: list = field(default_factory=list)
    files: dict = field(default_factory=dict)

    def __getattr__(self, name):
        return self.members[name]

    def keep(self, **messages):
        self.messages |= messages

    async def look(self, d, who, command, **given):
        """Note what a command shows, once nothing in the scene changes any more."""
        text = text_of(await d.run(self.members[who], command, **given))
        self.shown.append({"who": who, "command": command, "options": given, "text": text})


def scene(needs="review"):
    """`needs` is a command, without which a release cannot play it."""
    return lambda script: _SCENES.append((needs, script))


async def play(d, hang_the_engine):
    offered, played, waiting = doors.commands(d), {}, []

    async def go_on():
        for s, script in waiting:
            d.guild_id, d.channel_id = s.place["server"], s.place["channel"]
            with suppress(StopAsyncIteration):
                await anext(script)

    for script in (script for needs, script in _SCENES if needs in offered):
        roles = d.me["roles"]
        d.new_server()
        place = {"server": d.guild_id, "channel": d.channel_id, "bot_role": d.me["roles"][0]}
        d.me["roles"] += roles
        members = {name.lower(): await d.join(name) for name in ("Ann", "Ben")}
        members["olga"] = await d.join("Olga", MANAGE_SERVER)
        s = played[script.__name__] = Scene(place, members)
        if inspect.isasyncgen(running := script(d, s)):
            waiting.append((s, running))
            running = anext(running)
        await running
    await d.quiet(3)
    hang_the_engine()
    await go_on()
    await d.quiet(1)
    d.unanswered = "POST channels/"
    await go_on()
    with suppress(ProcessLookupError):  # a scene may have chosen the moment
        await d.kill()
    return played


def has(d, command):
    return command in doors.commands(d)


@asynccontextmanager
async def days_ago(d, days):
    today = d.env["CLOCK_SHIFT"]
    d.env["CLOCK_SHIFT"] = str(float(today) - days * _DAY)
    await d.restart()
    yield
    d.env["CLOCK_SHIFT"] = today
    await d.restart()


def upload(text, name="club.csv"):
    return Upload(name, text.encode())


def sheet(d, s, text, **given):
    return d.fill(s.olga, d.slash(s.olga, "club results", **given), text)


async def record(d, s, preview):
    await d.click(s.olga, preview, "Record")
    return await d.posted(preview, "Recorded:")


async def close_season(d, s, name):
    closing = await d.run(s.olga, "club close-season", name=name)
    if "Close the season" in labels(closing):
        await d.click(s.olga, closing, "Close the season")
        await d.posted(closing, "The season is closed")


async def posted_here(d, containing):
    def found():
        here = (m for m in d.messages.values() if m["channel_id"] == d.channel_id)
        return [m for m in here if containing in text_of(m) and not is_private(m)]

    return (await d.until(found))[-1]


def count(d, table, who):
    return len(d.query(f"SELECT * FROM {table} WHERE user_id = {who['user']['id']}"))


def unseen(seed):
    return pgn(random_moves(seed, 8), White=f"Seed {seed}")


def online_game(d, key, white, black, moves=SCHOLAR, ago=7200, **extra):
    began = round(1000 * (time.time() - ago))
    game = lichess_export(key, moves, white, black)
    game |= {"createdAt": began, "lastMoveAt": began + 1000, "perf": "rapid"}
    return d.sites.play(game | ({"analysis": SCHOLAR_EVALS} if moves == SCHOLAR else {}) | extra)


async def prove(d, who, name):
    card = await d.press(who, await d.run(who, "link", lichess=name), "Prove my Lichess account")
    d.sites.replies[f"/api/user/{name}"]["profile"] = {"bio": text_of(card)}
    assert f"You are {name}" in text_of(await d.press(who, card, "Check"))


async def follow_a_loss(d, who, name, moves=SCHOLAR):
    """They lost as Black, and have a card for it."""
    online_game(d, f"{name:0<8}"[:8], "Rival", name, moves)
    await prove(d, who, name)
    following = await d.run(who, "follow")
    await d.until(lambda: count(d, "cards", who))
    return following


def type_move(d, who, message, move):
    return d.fill(who, d.click(who, message, "Type a move"), move)


async def create_event(d, s, name, *guests, **rules):
    entries = await d.run(s.olga, "tournament create", name=name, first_colour="white", **rules)
    for member in (s.ann, s.ben):
        await d.press(member, entries, "Join")
    if guests:
        await d.run(s.olga, "tournament add", players=", ".join(guests))
    return entries


async def publish(d, s, title):
    await d.press(s.olga, await d.run(s.olga, "tournament pair"), "Publish")
    return await posted_here(d, title)


# The ledger.


@scene()
async def club(d, s):
    s.ben["user"]["username"] = "Bye"
    await d.run(s.olga, "club pool", action="add", name="blitz")
    for name in ("roster", "spring"):
        await record(d, s, await d.run(s.olga, "club import", file=upload(FILES[name])))
    s.keep(waiting=await d.run(s.ann, "elo", opponent=s.ben, result="win", date="2026-03-15"))
    await d.run(s.ben, "elo", guest="Bob\uffff", result="loss", date="2026-03-15")
    await d.run(s.olga, "club settings", k=24, timezone="Europe/Berlin")
    await d.run(s.olga, "club merge", guest="Davy", into=mention(s.ann))
    await close_season(d, s, "Spring")
    async with days_ago(d, 31):  # undated, and so earlier by date than the season's last game
        await record(d, s, await d.run(s.olga, "club import", file=upload(FILES["later"])))
    if has(d, "club roster"):
        await d.run(s.olga, "club tag", tag="juniors", players="Dev, Eve")
        await d.run(s.olga, "club spelling", player="Dev", spelling="Devendra")
        await d.run(s.olga, "club start-rating", player="Eve", rating=1650, games=12, pool="blitz")
        await s.look(d, "olga", "club roster")
        await s.look(d, "olga", "leaderboard", tag="juniors")
        await s.look(d, "olga", "leaderboard", season="Spring")
    else:
        await s.look(d, "olga", "leaderboard", season="Spring")
        # The first release ranked a season by rating, with no shared places and no points.
        s.shown[-1]["options"]["by"] = "rating"
        s.shown[-1]["text"] = re.sub("`.*`| · .*", "", s.shown[-1]["text"])
    for pool in ("main", "blitz"):
        await s.look(d, "olga", "leaderboard", pool=pool)
    await s.look(d, "olga", "rating", guest="Dev")
    for command in ("club settings", "club pending", "club history"):
        await s.look(d, "olga", command)
    for kind in ("xlsx", "csv"):
        s.files[f"club.{kind}"] = d.file_of(await d.run(s.olga, "club export", format=kind))


@scene()
async def result_cards(d, s):
    disputed = await d.run(s.ann, "elo", opponent=s.ben, result="draw", date="2026-03-01")
    await d.press(s.ben, disputed, "Dispute")
    s.keep(
        disputed=disputed,
        waiting=await d.run(s.ann, "elo", opponent=s.ben, result="win"),
        counted=await d.run(s.ann, "elo", guest="Dev", result="loss"),
        recorded=await record(d, s, await sheet(d, s, "Cleo - Finn 1-0")),
    )


@scene("club setup")
async def watched_result_card(d, s):
    s.keep(waiting=await d.run(s.ann, "elo", opponent=s.ben, result="win"))


@scene()
async def expiring_result(d, s):
    await d.run(s.olga, "club settings", expiry_days=3)
    s.keep(waiting=await d.run(s.ann, "elo", opponent=s.ben, result="win"))


@scene()
async def pinned_leaderboard(d, s):
    role = d.add_role("Strong")
    s.place["role"] = role["id"]
    await d.run(s.olga, "club role", role=role, from_rating=1510)
    await d.run(s.olga, "club pin")
    s.keep(pinned=d.messages[d.pinned[-1]])


@scene("club setup")
async def welcome(d, s):
    d.leave_server()
    d.invite_again()
    s.keep(welcome=await posted_here(d, "/club setup"))


@scene("claim")
async def claim(d, s):
    roster = upload("Name,Rating\nAnn Lee,1900")
    await record(d, s, await d.run(s.olga, "club import", file=roster))
    s.keep(claim=await d.run(s.ann, "claim", name="Ann Lee"))


# Drafts.


@scene()
async def question(d, s):
    s.keep(asked=await d.run(s.ann, "review", game="1. d4 d5 2. c4 e6"))


@scene()
async def picker(d, s):
    games = "\n".join(pgn(SCHOLAR, White=name) for name in ("First", "Second"))
    s.keep(asked=await d.run(s.ann, "review", file=upload(games, "games.pgn")))


@scene()
async def name_question(d, s):
    link = d.sites.chesscom_game(165000000000, "cleo", pgn(SCHOLAR, White="cleo"))
    s.keep(asked=await d.run(s.ann, "review", game=link))


@scene()
async def practice_game(d, s):
    puzzle = await d.press(s.ann, await d.review(s.ann, pgn(SCHOLAR)), "Try again")
    game = await d.press(s.ann, puzzle, "Play on from here", "1600")
    typing = "Enter move" if "Enter move" in labels(game) else "Type a move"
    s.keep(game=await d.fill(s.ann, d.click(s.ann, game, typing), "g6"))


@scene()
async def sheet_preview(d, s):
    await record(d, s, await sheet(d, s, "Jonathan - Dev 1-0", date="2026-03-07"))
    preview = await sheet(d, s, "Jonathon - Eve 1/2\nFinn bye", date="2026-03-14")
    await d.press(s.olga, preview, "Say who a name is", next(iter(options(preview).values())))
    s.keep(preview=preview)


@scene()
async def workbook_preview(d, s):
    roles = d.me["roles"]
    d.new_server()  # which the bot will have left
    await d.run(s.olga, "club settings", timezone="Europe/Berlin")
    await d.run(s.olga, "club pool", action="add", name="blitz")
    await d.run(s.olga, "club start-rating", player="Idle", rating=1900)
    await record(d, s, await sheet(d, s, "Eve - Dev 1-0", pool="blitz"))
    await close_season(d, s, "Winter")
    workbook = Upload("club.xlsx", d.file_of(await d.run(s.olga, "club export")))
    d.leave_server()
    d.guild_id, d.channel_id, d.me["roles"] = s.place["server"], s.place["channel"], roles
    s.keep(preview=await d.run(s.olga, "club import", file=workbook))


@scene("club setup")
async def answered_preview(d, s):
    games = "Date,White,Black,Result\n2026-03-15,Cleo,Dev,1-0"
    await record(d, s, await d.run(s.olga, "club import", file=upload(games)))
    preview = await d.run(s.olga, "club import", file=upload(games.replace("1-0", "0-1")))
    s.keep(preview=await d.press(s.olga, preview, "Same game: correct the ledger"))


@scene("club erase")
async def withdrawn_preview(d, s):
    await record(d, s, await sheet(d, s, "Zebedee - Dev 1-0", date="2026-03-07"))
    s.keep(preview=await sheet(d, s, "Zebedee - Eve 1-0"))
    asked = await d.run(s.olga, "club erase", guest="Zebedee")
    await d.press(s.olga, asked, "Erase, and keep opponents' ratings")


@scene("club setup")
async def which_player(d, s):
    await record(d, s, await sheet(d, s, "Jonathan - Dev 1-0", date="2026-03-07"))
    s.keep(asked=await d.run(s.ann, "elo", guest="Jonathon", result="loss"))


@scene("club setup")
async def same_game(d, s):
    await d.run(s.ann, "elo", opponent=s.ben, result="win", date="yesterday")
    s.keep(asked=await d.run(s.ben, "elo", opponent=s.ann, result="draw"))


@scene("club setup")
async def another_game(d, s):
    await d.run(s.ann, "elo", opponent=s.ben, result="win")
    s.keep(second=await d.run(s.ben, "elo", opponent=s.ann, result="loss"))


@scene("club edit-season")
async def season_preview(d, s):
    await record(d, s, await sheet(d, s, "Cleo - Dev 1-0\nCleo - Eve 1/2"))
    s.keep(preview=await d.run(s.olga, "club close-season", name="Winter", minimum=2))


@scene("club erase")
async def organisers_questions(d, s):
    await d.run(s.ann, "elo", opponent=s.ben, result="win")
    await record(d, s, await sheet(d, s, "Zebedee - Dev 1-0"))
    s.keep(pending=await d.run(s.olga, "club pending"))
    s.keep(erasing=await d.run(s.olga, "club erase", guest="Zebedee"))


# Tournaments.


@scene("tournament create")
async def overdue_round(d, s):
    async with days_ago(d, 2):
        await create_event(d, s, "Late", format="round robin", days=1)
        s.keep(round=await publish(d, s, "round 1 of 1"))
    s.keep(reminder=await posted_here(d, "is overdue"))


@scene("tournament create")
async def entry_list(d, s):
    entries = await create_event(d, s, "Open", "Cleo", "Dev", rounds=2)
    await d.run(s.olga, "tournament check-in")
    desk = await posted_here(d, "check-in for round 1")
    await d.press(s.ann, desk, "I am here")
    s.keep(entries=entries, desk=desk)


@scene("tournament create")
async def round_preview(d, s):
    await create_event(d, s, "Swiss", "Cleo", "Dev", "Eve", rounds=2, half_byes=1)
    await d.run(s.olga, "tournament bye", player="Eve")
    await d.run(s.olga, "tournament apart", players="Ann, Cleo")
    s.keep(preview=await d.run(s.olga, "tournament pair"))


@scene("tournament create")
async def round_by_hand(d, s):
    await create_event(d, s, "Manual", "Cleo", "Dev", rounds=2)
    preview = await d.run(s.olga, "tournament pair")
    await d.fill(s.olga, d.click(s.olga, preview, "Change boards"), "Ben - Ann")
    s.keep(preview=preview)


@scene("tournament create")
async def running_round(d, s):
    await create_event(d, s, "Spring", "Cleo", "Dev", rounds=2, days=3)
    s.keep(round=await publish(d, s, "round 1 of 2"))
    await d.run(s.olga, "tournament result", board="2", result="White wins, 1-0")
    await s.look(d, "olga", "tournament standings")


async def _publish_ann_v_ben(d, s):
    preview = await d.run(s.olga, "tournament pair")
    await d.fill(s.olga, d.click(s.olga, preview, "Change boards"), "Ann - Ben\nCleo - Dev")
    await d.press(s.olga, preview, "Publish")
    return await posted_here(d, "round 1 of 2")


@scene("tournament create")
async def forfeit_claim(d, s):
    await create_event(d, s, "Absent", "Cleo", "Dev", rounds=2)
    published = await _publish_ann_v_ben(d, s)
    await d.click(s.ann, await d.press(s.ann, published, "My game"), "My opponent did not turn up")
    s.keep(round=published, claim=await posted_here(d, "Ann claims a forfeit"))
    desk = await d.press(s.olga, published, "Enter results")
    s.keep(desk=await d.press(s.olga, desk, "Another board", options(desk)["2. Cleo v Dev"]))


@scene("tournament create")
async def unconfirmed_round(d, s):
    await create_event(d, s, "Unconfirmed", "Cleo", "Dev", rounds=2)
    published = await _publish_ann_v_ben(d, s)
    await d.press(s.ann, await d.press(s.ann, published, "My game"), "I won")
    s.keep(preview=await d.run(s.olga, "tournament pair"))


@scene("tournament create")
async def breach(d, s):
    await create_event(d, s, "Apart", rounds=2)
    s.keep(round=await publish(d, s, "round 1 of 2"))
    await d.run(s.olga, "tournament apart", players="Ann, Ben")
    white, black = re.search(r"⚪ (\w+).* ⚫ (\w+)", text_of(s.messages["round"])).groups()
    s.keep(warning=await d.run(s.olga, "tournament board", white=black, black=white))


@scene("tournament create")
async def dead_end(d, s):
    await create_event(d, s, "Stuck", rounds=3)
    await publish(d, s, "round 1 of 3")
    await d.run(s.olga, "tournament result", board="1", result="White wins, 1-0")
    s.keep(stuck=await d.run(s.olga, "tournament pair"))


@scene("tournament create")
async def finished_event(d, s):
    await create_event(d, s, "Cup", "Cleo", format="round robin")
    await d.run(s.olga, "club start-rating", player="Cleo", rating=1700)
    for number in (1, 2, 3):
        s.keep(**{f"round_{number}": await publish(d, s, f"round {number} of 3")})
        desk = await d.press(s.olga, s.messages[f"round_{number}"], "Enter results")
        await d.press(s.olga, desk, ("1-0", "½-½", "White wins by forfeit")[number - 1])
    s.keep(podium=await posted_here(d, "final results"))
    await s.look(d, "olga", "tournament standings")
    await s.look(d, "olga", "tournament standings", player="Ann")
    for kind in ("xlsx", "trf"):
        s.files[f"event.{kind}"] = d.file_of(await d.run(s.olga, "tournament export", format=kind))


@scene("tournament create")
async def online_round(d, s):
    await create_event(d, s, "Online", format="double round robin", clock="10+5")
    for member, name in ((s.ann, "annonline"), (s.ben, "benonline")):
        d.sites.replies[f"/api/user/{name}"] = {"id": name}
        await d.run(member, "link", lichess=name)
    first = await publish(d, s, "round 1 of 2")
    await d.press(s.ben, await d.press(s.ben, first, "My game"), "Play on Lichess")
    game = lichess_export("chal0000", SCHOLAR, "AnnOnline", "BenOnline")
    d.sites.replies["/game/export/chal0000"] = game | {"createdAt": round(1000 * time.time())}
    s.keep(first=first, result=await posted_here(d, "Result #"))
    s.keep(second=await publish(d, s, "round 2 of 2"))
    await d.press(s.ben, await d.press(s.ben, s.messages["second"], "My game"), "Play on Lichess")


@scene("tournament import")
async def report_preview(d, s):
    from tests.tournaments.hall import trf

    players = ("Cleo", 1800, "1.0", "2 w 1"), ("Dev", 1700, "0.0", "1 b 0")
    file = upload(trf(*players, head="012 Elsewhere\n042 2026/03/14\n142 1"), "event.trf")
    s.keep(preview=await d.run(s.olga, "tournament import", file=file))


@scene("tournament import")
async def arena_preview(d, s):
    arena = d.sites.lichess_event("tournament", {"Winner": 4, "Second": 2}, [])
    s.keep(preview=await d.run(s.olga, "tournament import", link=arena))


# Reviews and training.


@scene()
async def review(d, s):
    link = d.sites.lichess_game(SCHOLAR, "Rival", "Reviewed", analysis=SCHOLAR_EVALS)
    await d.run(s.ann, "link", lichess="reviewed")
    s.keep(review=await d.review(s.ann, link))
    walk = await d.press(s.ben, await d.review(s.ben, pgn(SCHOLAR, Black="Claimed")), "Key moments")
    await under_more(d, s.ben, walk, "I was Black")
    s.keep(walk=walk, progress=await d.run(s.ben, "progress"))
    s.keep(puzzle=await d.press(s.ann, s.messages["review"], "Try again"))


@scene("follow")
async def proof(d, s):
    d.sites.replies["/api/user/proving"] = {"id": "proving"}
    linked = await d.run(s.ann, "link", lichess="proving")
    s.keep(card=await d.press(s.ann, linked, "Prove my Lichess account"))


@scene("follow")
async def new_card(d, s):
    await follow_a_loss(d, s.ann, "newcard")
    await s.look(d, "ann", "progress")


@scene("follow")
async def card_in_hand(d, s):
    await follow_a_loss(d, s.ann, "inhand")
    card = await d.run(s.ann, "train")
    await d.press(s.ann, card, labels(card)[0], "a3")
    await d.press(s.ann, card, "Try again")
    s.keep(card=await d.press(s.ann, card, "Hint"))


@scene("follow")
async def solved_card(d, s):
    following = await follow_a_loss(d, s.ann, "solved")
    await type_move(d, s.ann, await d.run(s.ann, "train"), "Qxf7#")
    await d.press(s.ann, following, "Send me a daily DM")
    letter = await d.posted(following, "Your chess today")
    s.keep(letter=letter | {"guild_id": None})


@scene("follow")
async def feeds(d, s):
    online_game(d, "feedopen", "Rival", "feeder", "e4 e5", ago=9000, status="started")
    await follow_a_loss(d, s.ann, "feeder")
    _archive(d, 1, "archived", SCHOLAR)
    await d.run(s.ben, "link", chesscom="archived")
    await d.run(s.ben, "follow")
    await d.until(lambda: count(d, "cards", s.ben))


def _archive(d, number, name, moves):
    players = {"white": {"username": "rival"}, "black": {"username": name}}
    text = pgn(moves, Site="Chess.com", White="rival", Black=name)
    d.sites.chesscom_game(number, name, text, time_control="600", **players)


async def _offer(d, s):
    walk = await d.press(s.ben, await d.review(s.ben, pgn(SCHOLAR, Black="Pupil")), "Key moments")
    await go_to(d, s.ben, walk, "6")
    offer = await under_more(d, s.ben, walk, "Assign")
    assert labels(offer), text_of(offer)
    return offer


@scene("coach")
async def assignments(d, s):
    await d.run(s.olga, "club together", coaches="on")
    for student in (s.ann, s.olga):
        await d.run(student, "coach", allow=s.ben)
    await d.press(s.ben, await _offer(d, s), "All my students")
    await type_move(d, s.olga, await d.run(s.olga, "train"), "Qxf7#")
    await s.look(d, "ben", "coach")


@scene("coach")
async def assignment_offer(d, s):
    await d.run(s.olga, "club together", coaches="on")
    await d.run(s.ann, "coach", allow=s.ben)
    s.keep(offer=await _offer(d, s))


@scene("together")
async def shared_puzzles(d, s):
    await d.run(s.olga, "club together", share="on")
    for member in (s.ann, s.ben, s.olga):
        await d.press(member, await d.run(member, "together"), "Opt in")
    review = await d.review(s.ann, pgn(LEGAL, White="Kermur", Black="Saint Brie"))
    walk = await d.press(s.ann, review, "Key moments")
    moment = LEGAL.split().index("Bxd1") + 1
    await go_to(d, s.ann, walk, moment)
    await d.press(s.ann, await under_more(d, s.ann, walk, "Share"), "Take it down")
    withdrawn = await posted_here(d, "has been withdrawn")
    receipt = await under_more(d, s.ann, walk, "Share")
    puzzle = await posted_here(d, "Shared by Ann")
    await type_move(d, s.olga, await d.press(s.olga, puzzle, "Solve"), "dxe5")
    solving = await d.press(s.ben, await d.press(s.ben, puzzle, "Solve"), "Hint")
    s.keep(withdrawn=withdrawn, receipt=receipt, puzzle=puzzle, solving=solving)


async def _take_part(d, s, name):
    await follow_a_loss(d, s.ann, name)
    for member in (s.ann, s.ben):
        await d.press(member, await d.run(member, "together"), "Opt in")
    await record(d, s, await sheet(d, s, "Cleo - Dev 1-0"))


@scene("together")
async def puzzle_and_digest(d, s):
    async with days_ago(d, 2):  # in the week that the digest covers
        await record(d, s, await sheet(d, s, "Eve - Dev 1-0\nDev - Eve 1-0"))
    await _take_part(d, s, "regular")
    await d.run(s.olga, "club together", puzzle="on", digest="on", day="Wednesday", hour=12)
    puzzle = await posted_here(d, "Puzzle of the day")
    await type_move(d, s.ben, await d.press(s.ben, puzzle, "Solve"), "Qxf7#")
    s.keep(puzzle=puzzle, digest=await posted_here(d, "The club's week"))
    online_game(d, "regular2", "Rival", "regular", LEGAL)  # for another day's puzzle
    await d.until(lambda: count(d, "cards", s.ann) > 1)


# Work that the kill cuts short. The background's comes first, since a job would hold it up.


@scene("follow")
async def backlog(d, s):
    await d.review(s.ben, online_game(d, "searched", "Rival", "searching"))
    await d.until(lambda: not d.query("SELECT id FROM jobs"))  # so only its mistake needs a search
    yield
    await d.run(s.olga, "link", lichess="searching")
    await d.run(s.olga, "follow")
    await d.until(lambda: count(d, "played", s.olga))
    online_game(d, "behind00", "Rival", "behind", LEGAL)
    _archive(d, 2, "behind", SCHOLAR)
    await d.run(s.ann, "link", lichess="behind", chesscom="behind")
    await d.run(s.ann, "follow")
    await d.until(lambda: count(d, "backlog", s.ann) == 2)
    assert d.query("SELECT * FROM mistakes WHERE awaits_search")


@scene("follow")
async def unread_review(d, s):
    walk = await d.press(s.ann, await d.review(s.ann, pgn(SCHOLAR, Black="Unread")), "Key moments")
    yield
    await under_more(d, s.ann, walk, "I was Black")
    assert count(d, "unread", s.ann)


async def _is_stored(d, who, message):
    def stored():
        rows = d.query(f"SELECT destination FROM jobs WHERE user_id = {who['user']['id']}")
        return [int(message["id"])] == [json.loads(to)["message_id"] for (to,) in rows]

    await d.until(stored)
    return message


@scene()
async def command_job(d, s):
    yield
    s.keep(progress=await _is_stored(d, s.ann, await d.run(s.ann, "review", game=unseen(1))))


@scene()
async def pasted_job(d, s):
    yield
    progress = await d.posted(await d.say(s.ann, unseen(2)))
    s.keep(progress=await _is_stored(d, s.ann, progress))


@scene()
async def fill_in_job(d, s):
    yield
    moves = "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#"
    link = d.sites.lichess_game(moves, "Filled", analysis=SCHOLAR_EVALS)
    s.keep(review=await _is_stored(d, s.ann, await d.review(s.ann, link)))


@scene()
async def deeper_job(d, s):
    review = await d.review(s.ann, pgn("f3 e5 g4 Qh4#", "0-1"))
    yield
    reply = await d.click(s.ann, review, "Deeper")
    review = await d.until(lambda: (reply.followups or [reply.message])[-1])
    s.keep(review=await _is_stored(d, s.ann, review))


@scene("club setup")
async def unrecorded_job(d, s):
    yield
    yield
    s.keep(progress=await d.posted(await d.say(s.ann, unseen(3))))


@scene("tournament create")
async def unrecorded_round(d, s):
    await create_event(d, s, "Cut short", format="round robin")
    preview = await d.run(s.olga, "tournament pair")
    yield
    yield
    await d.click(s.olga, preview, "Publish")
    s.keep(round=await posted_here(d, "round 1 of 1"))


@scene("together")
async def unrecorded_puzzle(d, s):
    await _take_part(d, s, "cutshort")
    yield
    yield
    await d.run(s.olga, "club together", puzzle="on", hour=12)
    s.keep(puzzle=await posted_here(d, "Puzzle of the day"))


@scene("club setup")
async def half_written_import(d, s):
    """Last of all. SQLite commits a long change in slices while others wait to write."""
    await record(d, s, await sheet(d, s, "Cleo - Dev 1-0"))
    rows = "2026-03-14,Cleo,Eve,1-0\n" * LARGE_FILE_GAMES
    preview = await d.run(s.olga, "club import", file=upload(f"Date,White,Black,Result\n{rows}"))
    s.keep(preview=json.loads(json.dumps(preview)))
    yield
    yield
    await d.click(s.olga, preview, "Record")
    while len(d.query(f"SELECT id FROM results WHERE server_id = {d.guild_id} LIMIT 2")) < 2:
        await d.slash(s.ben, "link", lichess="-")
    await d.kill()
    [(note,)] = d.query(f"SELECT value FROM notes WHERE key = 'server {d.guild_id} ledger'")
    assert "first_added" in note
