"""Whatever a release left unfinished is carried on by its posted button, or by the restart.

Each function here finishes the scene of that name in scenes.py.
"""

import asyncio
import re

import pytest

from tests.e2e.driver import check_conduct, is_private, labels, mention, options, text_of
from tests.released.expected import LARGE_FILE_GAMES
from tests.released.releases import RELEASES, Scene
from tests.samples import LEGAL, SCHOLAR, SCHOLAR_EVALS, pgn
from tests.standins.sites import lichess_export

_AT_ONCE, _A_WEEK_LATER = {}, {}


def at_once(finish):
    _AT_ONCE[finish.__name__] = finish


def a_week_later(finish):
    _A_WEEK_LATER[finish.__name__] = finish


async def finish_all(d, endings):
    """All of them, so that one failure hides no other."""
    failures = []
    for name in (name for name in d.release.scenes if name in endings):
        try:
            await endings[name](d, Scene(d, name))
        except Exception as error:
            error.add_note(f"In the scene {name}")
            failures.append(error)
    if failures:
        raise ExceptionGroup("Not carried on", failures)
    check_conduct(d)


@pytest.mark.parametrize("release", RELEASES, ids=str)
async def test_after_an_upgrade(release, tmp_path):
    # test_stored_club.py goes on with the club.
    assert set(release.scenes) <= {"club", *_AT_ONCE, *_A_WEEK_LATER}
    url = f"sqlite:///{release.unpack('kibitz.db', tmp_path)}"
    async with release.running(tmp_path, url) as d:
        await finish_all(d, _AT_ONCE)


@pytest.mark.parametrize("release", RELEASES, ids=str)
async def test_after_a_week(release, tmp_path):
    url = f"sqlite:///{release.unpack('kibitz.db', tmp_path)}"
    async with release.running(tmp_path, url, days_later=7) as d:
        await finish_all(d, _A_WEEK_LATER)


async def shows(d, message, text):
    await d.until(lambda: text in text_of(message))


async def comes_to_show(d, who, command, text):
    """For what the bot does in the background."""
    for _ in range(240):
        if text in (shown := text_of(await d.run(who, command))):
            return
        await asyncio.sleep(0.5)
    assert text in shown


async def table(d, s, **given):
    return text_of(await d.run(s.olga, "leaderboard", **given))


async def record(d, s):
    await d.click(s.olga, s.preview, "Record")
    return text_of(await s.posted("Recorded:"))


def type_move(d, who, message, move):
    return d.fill(who, d.click(who, message, "Type a move"), move)


def play_online(d, key, black, moves=SCHOLAR, ago=0):
    began = round(1000 * (d.started_at - ago))
    game = lichess_export(key, moves, "Rival", black) | {"createdAt": began, "lastMoveAt": began}
    d.sites.play(game | ({"analysis": SCHOLAR_EVALS} if moves == SCHOLAR else {}))


# The ledger.


@at_once
async def result_cards(d, s):
    await d.press(s.ann, s.counted, "Undo")
    await d.press(s.olga, s.recorded, "Undo")
    assert "Recorded." in text_of(await d.press(s.ben, s.waiting, "Confirm"))
    shown = await table(d, s)
    assert "**1520?** Ann" in shown and "Dev" not in shown and "Cleo" not in shown
    await d.press(s.olga, s.disputed, "Confirm")
    assert "Ann · +1 =1 −0" in await table(d, s)


@at_once
async def watched_result_card(d, s):
    await d.run(s.ben, "elo", opponent=s.ann, result="loss")
    await shows(d, s.waiting, "Recorded.")


@a_week_later
async def expiring_result(d, s):
    await comes_to_show(d, s.olga, "club pending", "Nothing is waiting")
    assert "No games yet" in await table(d, s)


@at_once
async def pinned_leaderboard(d, s):
    await d.run(s.ann, "elo", opponent=s.ben, result="loss")
    await shows(d, s.pinned, "**1520?** Ben")
    await d.until(lambda: s.ben["roles"] == [s.place["role"]])


@at_once
async def welcome(d, s):
    d.leave_server()
    d.invite_again()
    assert "Time zone" in text_of(await d.press(s.olga, s.welcome, "Set up the club"))
    assert s.public("/club setup") == [s.welcome]


@at_once
async def claim(d, s):
    await d.click(s.olga, await d.press(s.olga, s.claim, "See the claims"), "Approve all 1")
    await s.posted("Claims approved")
    assert "Ann Lee · 1900" in text_of(await d.run(s.ann, "rating"))


# Drafts.


@at_once
async def question(d, s):
    await d.click(s.ann, s.asked, "Draw")
    await d.finished(await s.posted("White ½–½ Black"))


@at_once
async def picker(d, s):
    await d.click(s.ann, s.asked, "Choose one", list(options(s.asked).values())[1])
    await d.finished(await s.posted("Second 1–0 Ben"))


@at_once
async def name_question(d, s):
    await d.submit(s.ann, await d.click(s.ann, s.asked, "Give a name"), {"text": "Cleo"})
    await d.finished(await s.posted("cleo 1–0 Ben"))


@at_once
async def practice_game(d, s):
    # Legal whatever the engine replied to 3…g6, unless that was a check.
    for move in ("a6", "Kxf7", "Nxe5"):
        played = text_of(await d.fill(s.ann, d.click(s.ann, s.game, "Enter move"), move))
        if "not a legal move" not in played:
            break
    assert f"4…{move}" in played


@at_once
async def sheet_preview(d, s):
    await record(d, s)
    shown = await table(d, s)
    assert "Jonathan · +1 =1 −0" in shown and "Jonathon" not in shown


@at_once
async def workbook_preview(d, s):
    await record(d, s)
    assert "**1900?** Idle" in await table(d, s) and "Eve" in await table(d, s, pool="blitz")
    assert "Europe/Berlin" in text_of(await d.run(s.olga, "club settings"))


@at_once
async def answered_preview(d, s):
    await record(d, s)
    assert "**1520?** Dev · +1 =0 −0" in await table(d, s)


@at_once
async def withdrawn_preview(d, s):
    assert "has been erased" in text_of(await d.press(s.olga, s.preview, "Record"))


@at_once
async def which_player(d, s):
    await d.click(s.ann, s.asked, "Jonathan")
    await s.posted("Ann 0–1 Jonathan")


@at_once
async def same_game(d, s):
    await d.click(s.ben, s.asked, "Same game: dispute it")
    assert "the other player says ½–½" in text_of(await s.posted("Ben disputes"))


@at_once
async def another_game(d, s):
    await d.click(s.ben, s.second, "It was another game")
    await s.posted("Ben 0–1 Ann")
    assert "Ann 1–0 Ben" in text_of(await d.run(s.olga, "club pending"))


@at_once
async def season_preview(d, s):
    await d.click(s.olga, s.preview, "Close the season")
    await s.posted("The season is closed")
    shown = await table(d, s, season="Winter")
    assert "` 1` **1½/2** Cleo" in shown and "` –` **½/1** Eve" in shown


@at_once
async def organisers_questions(d, s):
    await d.press(s.olga, s.pending, "Confirm these", *set(options(s.pending).values()))
    await d.press(s.olga, s.erasing, "Erase, and keep opponents' ratings")
    shown = await table(d, s)
    assert "**1520?** Ann" in shown and "**1480?** Dev" in shown and "Zebedee" not in shown


# Tournaments.


async def report_a_win(d, who, message):
    await d.press(who, await d.press(who, message, "My game"), "I won")


@at_once
async def overdue_round(d, s):
    await report_a_win(d, s.ann, s.reminder)
    await shows(d, s.round, "unconfirmed")
    assert s.public("is overdue") == [s.reminder]


@at_once
async def entry_list(d, s):
    await d.press(s.olga, s.entries, "Join")
    await shows(d, s.entries, "Players (5)")
    await d.press(s.ben, s.desk, "I am here")
    assert "Not paired, so no points: Cleo, Dev" in text_of(
        await d.press(s.olga, s.desk, "Pair round 1")
    )


async def publish_as_previewed(d, s):
    boards = re.findall(r"⚪ (\w+).* ⚫ (\w+)", text_of(s.preview))
    await d.click(s.olga, s.preview, "Publish")
    published = text_of(await s.posted("round 1 of 2"))
    assert len(boards) == 2 and re.findall(r"⚪ (\w+).* ⚫ (\w+)", published) == boards
    return published


@at_once
async def round_preview(d, s):
    assert "Eve" in await publish_as_previewed(d, s)


@at_once
async def round_by_hand(d, s):
    assert "⚪ Ben v ⚫ Ann" in await publish_as_previewed(d, s)


@at_once
async def running_round(d, s):
    await d.press(s.olga, await d.press(s.olga, s.round, "Enter results"), "½-½")
    await shows(d, s.round, "2 of 2 results in")
    await d.click(s.olga, await d.press(s.olga, s.round, "Pair round 2"), "Publish")
    await s.posted("round 2 of 2")


@a_week_later
async def running_round(d, s):  # noqa: F811
    await s.posted("round 1 is overdue")


@at_once
async def forfeit_claim(d, s):
    await d.press(s.olga, s.desk, "½-½")
    await d.press(s.olga, s.claim, "Grant it")
    await shows(d, s.round, "2 of 2 results in")
    assert "Ann **+/−** Ben" in text_of(s.round)


@at_once
async def unconfirmed_round(d, s):
    await d.press(s.olga, s.preview, "Confirm 1 reported result")
    assert "Ann · +1 =0 −0" in await table(d, s)


@at_once
async def breach(d, s):
    changed = await d.press(s.olga, s.warning, "Change it anyway")
    assert "round 1 is changed" in text_of(changed)


@at_once
async def dead_end(d, s):
    assert "since" not in text_of(await d.press(s.olga, s.stuck, "Finish now"))
    await s.posted("Stuck: final results")


@at_once
async def finished_event(d, s):
    assert "Cleo" in text_of(await d.press(s.ann, s.podium, "Standings"))
    assert s.public("final results") == [s.podium]
    await d.run(s.olga, "tournament edit", name="Shield")
    for message in (s.podium, s.round_1, s.round_3):
        await shows(d, message, "Shield")


@at_once
async def online_round(d, s):
    game = lichess_export("chal0001", SCHOLAR, "BenOnline", "AnnOnline")
    d.sites.replies["/game/export/chal0001"] = game | {"createdAt": 1000 * d.started_at}
    await s.posted("Ben 1–0 Ann")
    await shows(d, s.second, "1 of 1 result in")
    assert len(s.public("Result #")) == 2
    await d.finished(await d.press(s.ben, s.result, "Review"))


@at_once
async def report_preview(d, s):
    await record(d, s)
    assert "**Cleo** 1" in text_of(await s.posted("Elsewhere: final results"))


@at_once
async def arena_preview(d, s):
    await d.click(s.olga, s.preview, "Record")
    assert "**Winner** 4" in text_of(await s.posted("Friday Arena: final results"))


# Reviews and training.


@at_once
async def review(d, s):
    for name in set(labels(s.review)) - {"Labels", "Deeper", "Rate this game"}:
        answer = await d.press(s.olga, s.review, name)
        assert is_private(answer) and (answer["embeds"] or answer["attachments"]), name
    assert "Centipawn labels" in text_of(await d.press(s.ann, s.review, "Labels", "centipawn"))
    assert "3…Nf6??" in text_of(await d.press(s.ben, s.walk, "Go to a key moment", "6"))
    assert "✓" in text_of(await d.fill(s.ann, d.click(s.ann, s.puzzle, "Enter move"), "g6"))
    for member in (s.ann, s.ben):  # by a link, and by their own word
        await comes_to_show(d, member, "progress", "1 reviewed game")
    [train] = [name for name in labels(s.progress) if name.startswith(("Practise", "Train"))]
    assert "to move" in text_of(await d.press(s.ben, s.progress, train))


@at_once
async def proof(d, s):
    d.sites.replies["/api/user/proving"]["profile"] = {"bio": text_of(s.card)}
    assert "You are proving" in text_of(await d.press(s.ann, s.card, "Check"))


@at_once
async def new_card(d, s):
    card = await d.run(s.ann, "train")
    assert "Card 1 of 1" in text_of(card)
    assert "set finished" in text_of(await type_move(d, s.ann, card, "Qxf7#"))


@at_once
async def card_in_hand(d, s):
    assert "the queen on h5" in text_of(await d.press(s.ann, s.card, "Another hint"))
    solved = text_of(await type_move(d, s.ann, s.card, "Qxf7#"))
    returns_at = int(re.search(r"<t:(\d+)", solved)[1])
    assert "Solved in the end" in solved and returns_at < d.started_at + 3600  # for the wrong try


@at_once
async def solved_card(d, s):
    d.guild_id = None
    assert "The next card comes back" in text_of(await d.press(s.ann, s.letter, "Train"))
    assert _letters(d, s) == [s.letter]


@a_week_later
async def solved_card(d, s):  # noqa: F811
    await d.until(lambda: len(_letters(d, s)) == 2)
    assert "1 due" in text_of(_letters(d, s)[1])
    solved = text_of(await type_move(d, s.ann, await d.run(s.ann, "train"), "Qxf7#"))
    # Longer than a new card's two days, since it is remembered from last week.
    assert int(re.search(r"<t:(\d+)", solved)[1]) > d.started_at + 7 * 86_400


def _letters(d, s):
    return [m for m in d.messages.values() if m["channel_id"] == s.ann["user"]["id"]]


@at_once
async def feeds(d, s):
    play_online(d, "feedopen", "feeder", "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#", ago=9000)  # has ended
    play_online(d, "feednext", "feeder", "e4 e5 Bc4 d6 Qh5 Nf6 Qxf7#")
    players = {"white": {"username": "rival"}, "black": {"username": "archived"}}
    text = pgn(LEGAL, Site="Chess.com", White="rival", Black="archived")
    ended = {"end_time": d.started_at, "time_control": "600"}
    d.sites.chesscom_game(3, "archived", text, "2026/04", **ended, **players)
    await comes_to_show(d, s.ann, "progress", "3 reviewed games")
    await comes_to_show(d, s.ben, "progress", "2 reviewed games")


@at_once
async def assignments(d, s):
    card = await d.run(s.ann, "train")
    assert "Set by your coach, Ben" in text_of(card)
    await type_move(d, s.ann, card, "Qxf7#")
    assert "✓ Solved (2)" in text_of(await d.run(s.ben, "coach"))


@at_once
async def assignment_offer(d, s):
    assert "Assigned to Ann" in text_of(await d.press(s.ben, s.offer, "All my students"))
    assert "Set by your coach, Ben" in text_of(await d.run(s.ann, "train"))


@at_once
async def shared_puzzles(d, s):
    await type_move(d, s.ben, s.solving, "dxe5")
    await shows(d, s.puzzle, "Solved by: Olga ★, Ben\n")  # no star, for his hint
    await d.press(s.ann, s.receipt, "Take it down")
    await shows(d, s.puzzle, "withdrawn")


@at_once
async def puzzle_and_digest(d, s):
    await type_move(d, s.olga, await d.press(s.olga, s.puzzle, "Solve"), "Qxf7#")
    await shows(d, s.puzzle, "Ben ★ and 1 more")
    assert s.public("Puzzle of the day") == [s.puzzle] and s.public("club's week") == [s.digest]


@a_week_later
async def puzzle_and_digest(d, s):  # noqa: F811
    assert "Ben · 1 ★" in text_of(await s.posted("Puzzle of the day, 8 Apr 2026"))
    await d.until(lambda: len(s.public("The club's week")) == 2)
    assert "1 club game recorded" in text_of(s.public("The club's week")[1])  # and not those before


# Work that the kill cut short.


@at_once
async def backlog(d, s):
    await comes_to_show(d, s.ann, "progress", "2 reviewed games")
    await comes_to_show(d, s.olga, "train", "Card 1 of 1")


@at_once
async def unread_review(d, s):
    await comes_to_show(d, s.ann, "progress", "1 reviewed game")


async def is_delivered_in_place(d, s, name):
    assert name in text_of(await d.finished(s.progress))
    assert s.public(name) == [s.progress]


@at_once
async def command_job(d, s):
    await is_delivered_in_place(d, s, "Seed 1")


@a_week_later
async def command_job(d, s):  # noqa: F811
    """Its interaction has expired."""
    assert "Seed 1" in text_of(await d.finished(await s.posted(mention(s.ann))))


@at_once
async def pasted_job(d, s):
    await is_delivered_in_place(d, s, "Seed 2")


@at_once
async def fill_in_job(d, s):
    await d.until(lambda: any(e.method == "PATCH" and s.review["id"] in e.path for e in d.events))
    assert "Lichess's analysis" in text_of(s.review) and s.public("Filled") == [s.review]


@at_once
async def deeper_job(d, s):
    await shows(d, s.review, "Labels that changed")
    assert "standard" in text_of(s.review)


@at_once
async def unrecorded_job(d, s):
    await is_delivered_in_place(d, s, "Seed 3")


@at_once
async def unrecorded_round(d, s):
    await report_a_win(d, s.ann, s.round)
    await shows(d, s.round, "unconfirmed")
    assert s.public("round 1 of 1") == [s.round]


@at_once
async def unrecorded_puzzle(d, s):
    await type_move(d, s.ben, await d.press(s.ben, s.puzzle, "Solve"), "Qxf7#")
    await shows(d, s.puzzle, "Ben ★")
    assert s.public("Puzzle of the day") == [s.puzzle]


@at_once
async def half_written_import(d, s):
    assert "Cleo · +1 =0 −0" in await table(d, s)
    assert f"Recorded: {LARGE_FILE_GAMES:,} games" in await record(d, s)
    assert f"Cleo · +{LARGE_FILE_GAMES + 1} =0 −0" in await table(d, s)
