import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.e2e.driver import (
    MANAGE_SERVER,
    check_conduct,
    is_private,
    labels,
    options,
    running_bot,
    text_of,
)
from tests.e2e.steps import BRISK, erase, go_to, play, prove, public, type_move, under_more
from tests.samples import LEGAL, OPERA, SCHOLAR, pgn
from tests.standins.discord.channels import ATTACH_FILES, CREATE_THREADS
from tests.standins.discord.process import held
from tests.standins.sites import lichess_puzzle
from tests.training.school import export


async def test_from_following_to_the_digest_across_kills(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        ann, ben, left = [await d.join(name) for name in ("*Ann*", "Ben", "Gone")]
        olga = await d.join("Olga", MANAGE_SERVER)
        for game in (*(export(ago=7200) for _ in range(5)), export(OPERA, "Ann", "Duke", ago=7200)):
            d.sites.play(game)
        upset = export(white="Gone", black="Other", ago=7200)
        upset["players"]["black"]["rating"] = 2500
        d.sites.play(upset)
        d.sites.play(export(black="Ben", ago=7200))
        # Ben misses a mate, too long ago for the digest's lesson.
        d.sites.play(export("e4 f6 d4 g5 Nc3 e6", "Ben", "Rival", ago=9 * 86400))
        assert "/link" in text_of(await d.run(ann, "follow"))
        with held(d.engines):
            for member, name in ((ann, "ann"), (ben, "ben"), (left, "gone")):
                await prove(d, member, name)
                await d.press(member, await d.run(member, "together"), "Opt in")
                card = await d.run(member, "follow")
            d.closed_dms.add(left["user"]["id"])
            await d.press(left, card, "Send me a daily DM")
            await d.until(lambda: d.query("SELECT * FROM backlog"))
        await d.until(lambda: d.query("SELECT * FROM played"))
        await d.kill()
        await d.restart()

        following = await d.press(ann, await d.run(ann, "follow"), "Send me a daily DM")
        letter = await d.posted(following, "6 new games reviewed")
        assert letter["channel_id"] == ann["user"]["id"] and "1 won" in text_of(letter)
        await d.until(lambda: d.query("SELECT * FROM followers WHERE dm_refused"))
        await d.until(lambda: not d.query("SELECT * FROM backlog"))
        await d.until(lambda: not d.query("SELECT * FROM mistakes WHERE awaits_search"))
        assert d.seen_by_all == [letter] and len(d.query("SELECT * FROM played")) == 9

        progress = await d.run(ann, "progress")
        assert "6 reviewed games" in text_of(progress)
        assert "1. Allowing mates: 5 times in 5 games" in text_of(progress)
        for page, said in {
            "Splits": "**White** · 1 game · too few to say",
            "Compare": "Won positions won: **1 of 1 (100%)**, opponents 5 of 5 (100%)",
            "Games": "**1.** Won as White against Duke",
            "All mistakes": "Tactics missed: None.",
            "1. Allowing mates": "3…Nf6?? ",
        }.items():
            assert said in text_of(await d.press(ann, progress, page))
            await d.press(ann, progress, "Back")
        assert "in 5 games. Better is" in text_of(await d.press(ann, progress, "Openings"))
        drill = await d.press(ann, await d.press(ann, progress, "Progress"), "Drill 1")
        assert "Card 1 of 1" in text_of(drill)
        refuted = await play(d, ann, drill, "a6")
        assert "✗ Not 3…a6" in text_of(refuted) and d.file_of(refuted).startswith(b"GIF")
        await d.press(ann, drill, "Try again")
        assert "allow mate" in text_of(await d.press(ann, drill, "Hint"))
        assert "not a legal move" in text_of(await type_move(d, ann, drill, "Qh8"))
        elsewhere = await d.run(ann, "train")
        assert "set finished" in text_of(await type_move(d, ann, drill, "De7"))
        assert "moved on" in text_of(await d.press(ann, elsewhere, "Show the answer"))
        assert "The next card comes back" in text_of(await d.run(ann, "train"))

        # An hour that has only just begun somewhere, whatever the time is now.
        zone = "Asia/Tokyo" if datetime.now(UTC).minute < 30 else "Asia/Kolkata"
        local = datetime.now(ZoneInfo(zone)) - timedelta(seconds=1)
        await d.run(olga, "club settings", timezone=zone)
        del d.members[left["user"]["id"]]
        when = {"day": f"{local:%A}", "hour": local.hour}
        assert "for organisers" in text_of(await d.run(ben, "club together", digest="on"))
        d.unanswered = "POST channels/"
        await d.run(olga, "club together", digest="on", **when)
        [digest] = await d.until(lambda: public(d, "The club's week"))
        await d.kill()
        d.unanswered = None
        d._nonces.clear()  # as if the bot had stayed down for long
        await d.restart()
        await d.run(olga, "club together", puzzle="on")
        [puzzle] = await d.until(lambda: public(d, "Puzzle of the day"))
        await d.until(
            lambda: (
                '"is_done": true' in str(d.query("SELECT * FROM notes WHERE key LIKE '%digest'"))
            )
        )
        assert public(d, "The club's week") == [digest]
        told = text_of(digest)
        assert "Best move: \\*Ann\\*" in told and "allowing mates" in told
        assert not {"Gone", "Duke", "Rival"} & set(told.replace("*", " ").split()) and not d.pings
        files = {file["filename"]: d.blobs[file["id"]] for file in digest["attachments"]}
        assert b"[FEN " in files["lesson.pgn"] and files["best.png"].startswith(b"\x89PNG")

        assert "Ben" not in text_of(puzzle)
        await d.until(lambda: puzzle["id"] in d.channels)
        await type_move(d, ann, await d.press(ann, puzzle, "Solve"), "Qh5#")
        await d.until(lambda: "**1.** \\*Ann\\* · 1 ★" in text_of(puzzle))
        assert "1 ★" in text_of(await d.press(ben, puzzle, "Solvers' table"))
        assert "Only you see this" in text_of(
            await d.press(olga, await d.run(olga, "club together"), "Preview the digest")
        )

        await d.run(olga, "club together", share="on")
        for game, credit in (
            ("1", "Shared by \\*Ann\\*, who found it"),
            ("2", "Shared by \\*Ann\\*."),
        ):
            games = await d.press(ann, await d.run(ann, "progress"), "Games")
            await d.press(
                ann, await d.press(ann, games, game), "Best moment" if game == "1" else "Lesson 1"
            )
            await under_more(d, ann, games, "Share")
            assert len(public(d, credit)) == 1

        stored = await d.run(ann, "privacy")
        assert "1 account followed" in text_of(stored) and "6 games and" in text_of(stored)
        await d.press(ann, await d.run(ann, "follow"), "Stop following")
        await d.press(ann, await d.press(ann, stored, "Erase my data"), "Yes, erase it")
        assert (
            ann["user"]["id"].encode()
            not in json.dumps(d.query("SELECT user_id FROM played")).encode()
        )
        await d.until(lambda: not public(d, "Shared by"))
        await erase(d, ben)
        await d.until(lambda: "withdrawn" in text_of(puzzle))
        check_conduct(d)


async def test_a_shared_moment_has_private_guesses_and_a_list_of_solvers(d, ann, ben, olga):
    review = await d.review(ann, pgn(LEGAL, White="Kermur", Black="Saint Brie"))
    walk = await d.press(ann, review, "Key moments")
    assert "Share" not in labels(await d.press(ann, walk, "More"))
    await d.run(olga, "club together", share="on")
    await go_to(d, ann, walk, 10)
    asked = await under_more(d, ann, walk, "Share")
    assert is_private(asked) and not public(d, "Shared by Ann")
    d.deny(ATTACH_FILES)
    assert "I need Attach Files" in text_of(await d.press(ann, asked, "Opt in and share"))
    d.deny(0)
    receipt = await under_more(d, ann, walk, "Share")
    puzzle = await d.posted(asked, "Shared by Ann.")
    assert d.channels[puzzle["id"]]["type"] == 11 and "Brie" not in text_of(puzzle)
    solving = await d.press(ben, puzzle, "Solve")
    assert "allows mate" in text_of(await type_move(d, ben, solving, "Bxd1"))
    await d.press(ben, solving, "Try again")
    assert is_private(solving) and "in the end" in text_of(await type_move(d, ben, solving, "dxe5"))
    await type_move(d, ann, await d.press(ann, puzzle, "Solve"), "dxe5")  # she knew it
    await d.until(lambda: "Solved by: 1 member" in text_of(puzzle))
    await d.press(ben, solving, "Opt in, and list me")
    await d.until(lambda: "Solved by: Ben" in text_of(puzzle))
    assert [message for message in d.after(review) if not is_private(message)] == [puzzle]
    assert "dxe5" not in text_of(puzzle)
    await d.press(ann, receipt, "Take it down")
    await d.until(lambda: "withdrawn" in text_of(puzzle) and not puzzle["attachments"])
    d.deny(CREATE_THREADS)
    await d.press(ann, await d.press(ann, walk, "Back"), "« Moment")
    assert "Create Public Threads" in text_of(await under_more(d, ann, walk, "Share"))
    await d.run(olga, "club together", share="off")
    assert "Sharing is off" in text_of(await under_more(d, ann, walk, "Share"))


async def test_a_coach_is_let_in_assigns_and_is_shut_out(d, ann, ben, olga):
    walk = await d.press(ann, await d.review(ann, pgn(SCHOLAR, Black="Pupil")), "Key moments")
    await under_more(d, ann, await under_more(d, ann, walk, "I was White"), "That was not me")
    await under_more(d, ann, walk, "I was Black")
    assert "Coaching is off" in text_of(await d.run(ann, "coach", allow=ben))
    await d.run(olga, "club together", coaches="on")
    assert "Only a member's coach" in text_of(await d.run(ben, "progress", student=ann))
    hers = await d.run(ann, "coach", allow=ben)
    his = await d.run(ben, "coach")
    await d.press(ben, his, "See a student's progress", ann["user"]["id"])
    assert "Ann's progress: 1 reviewed game" in text_of(his) and "Too few" in text_of(his)
    await d.press(ben, await d.press(ben, his, "All mistakes"), "See the positions", "mate")
    offer = await under_more(d, ben, his, "Assign")
    assert "Assigned to Ann" in text_of(
        await d.press(ben, offer, "Assign it to", ann["user"]["id"])
    )
    card = await d.run(ann, "train")
    assert "Set by your coach, Ben" in text_of(card)
    await type_move(d, ann, card, "h5f7")
    assert "✓ Solved (1): Ann" in text_of(await d.run(ben, "coach"))
    await d.press(ann, hers, "Take back from Ben")
    for stale in ("Back", "Assign"):
        assert "Only a member's coach" in text_of(await d.press(ben, his, stale))
    await d.run(ann, "coach", allow=ben)
    overseen = await d.run(olga, "club together", day="Friday")
    await d.press(olga, overseen, "End a coaching", options(overseen)["Ben coaches Ann"])
    assert "Only a member's coach" in text_of(await d.press(ben, his, "Back"))
    assert "digest day Monday → Friday" in text_of(await d.run(olga, "club history"))
    invitation = await d.press(olga, overseen, "Invite members here")
    assert "not opted in" in text_of(await d.press(ben, invitation, "Take part"))


async def test_a_game_between_proven_accounts_counts_at_once_if_the_server_says(d, ann, ben, olga):
    async def reported(**given):
        link = d.sites.play(export(white="Sure", black="Certain", ago=next(days) * 86400))
        return text_of(await d.run(ann, "elo", game=link, **given))

    days = iter(range(0, 100, 10))
    d.sites.play(export(white="Sure", black="Certain"))
    await prove(d, ann, "sure")
    await d.run(ben, "link", lichess="https://lichess.org/@/Certain/all")
    await d.run(olga, "club settings", proven_games="count at once")
    assert "It counts once Ben" in await reported()
    await prove(d, ben, "certain")
    assert "Recorded." in await reported()
    assert "Certain is not Olga" in await reported(opponent=olga)
    assert "It counts once Ben" in await reported(date="2020-01-01")
    await d.run(olga, "club settings", proven_games="need confirming")
    assert "It counts once Ben" in await reported()


async def test_a_new_clubs_puzzle_of_the_day_is_lichesss(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        d.sites.replies["/api/puzzle/daily"] = lichess_puzzle("legal")
        ann, olga = await d.join("Ann"), await d.join("Olga", MANAGE_SERVER)
        zone = "Asia/Tokyo" if datetime.now(UTC).minute < 30 else "Asia/Kolkata"
        await d.run(olga, "club settings", timezone=zone)
        await d.run(olga, "club together", puzzle="on", hour=datetime.now(ZoneInfo(zone)).hour)
        [puzzle] = await d.until(lambda: public(d, "Puzzle of the day"))
        assert "of Lichess](https://lichess.org/training/legal)" in text_of(puzzle)
        solving = await d.press(ann, puzzle, "Solve")
        for move in ("Bxf7+", "Nd5#"):
            await type_move(d, ann, solving, move)
        await d.until(lambda: "Solved by: 1 member" in text_of(puzzle))
        check_conduct(d)
