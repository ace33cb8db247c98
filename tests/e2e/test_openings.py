"""/openings, /repertoire and a set of cards, by the commands and buttons that members use."""

import io

import chess.pgn

from tests.e2e.driver import (
    MANAGE_SERVER,
    check_conduct,
    is_private,
    labels,
    options,
    running_bot,
    text_of,
)
from tests.e2e.steps import BRISK, erase, play, site_name, type_move
from tests.samples import FOOL, OPERA, SCHOLAR, pgn
from tests.standins.discord.world import Upload
from tests.standins.sites import lichess_puzzle
from tests.training.school import export

STUDY = """[StudyName "@everyone *mine*"]
[ChapterName "Wayward queen"]
[Orientation "black"]

1. e4 e5 2. Bc4 Nc6 (2... Nf6 3. Bb6) 3. Qh5 g6 {Covers *f7*} *

[ChapterName "Open games"]
[Orientation "white"]

1. e4 e5 2. Nf3 *
"""


async def test_from_a_repeated_error_to_a_streak(tmp_path):
    async with running_bot(tmp_path, **BRISK) as d:
        ann, ben = await d.join("Ann"), await d.join("Ben")
        assert "/link" in text_of(await d.run(ann, "openings"))
        games = [export(white=name, ago=7200) for name in ("Ben", "Rival")]
        links = [d.sites.play(game) for game in (*games, export(OPERA, "Ann", "Duke", ago=7200))]
        await d.run(ben, "link", lichess="ben")
        await d.run(ann, "link", lichess="ann")
        page = await d.run(ann, "openings")
        assert is_private(page) and "Fetching your games from Lichess" in text_of(page)
        await d.until(lambda: len(d.query("SELECT * FROM history")) == 3)
        await d.press(ann, page, "Refresh")
        assert "**1.e4 e5** · 2 games · 0% (+0 =0 −2)" in text_of(page)
        assert "takes reviewed games" in text_of(page) and not d.query("SELECT * FROM reviews")
        for label in ("As Black", "1.e4", "1…e5", "2.Bc4", "‹ Back"):
            await d.press(ann, page, label)
        assert "King's Pawn Game\n**1.e4 e5**" in text_of(page) and links[0] in text_of(page)

        await d.review(ann, links[0])
        page = await d.run(ann, "openings")
        error = "**3…Nf6??** after 1.e4 e5 2.Bc4 Nc6 3.Qh5, in 2 games. Better is **3…g6**."
        assert text_of(page).index(error) < text_of(page).index("As White")
        await d.press(ann, page, "Repeated errors")
        assert all(link in text_of(page) for link in links[:2])

        owed = ("jobs", "unread", "played WHERE awaits_reasons", "mistakes WHERE awaits_search")
        await d.until(lambda: not any(d.query(f"SELECT * FROM {rows}") for rows in owed))
        card = await d.run(ann, "train")
        assert "Black to move" in text_of(card) and "Card 1 of 1" in text_of(card)
        assert "not to allow mate" in text_of(await d.press(ann, card, "Hint"))
        assert "set finished · Streak: 1 day" in text_of(await play(d, ann, card, "Qe7"))
        await d.press(ann, card, "Next")
        assert "Set finished: 1 card\n↻ 1 with a hint" in text_of(card)
        d.sites.replies["/api/puzzle/batch/mix"] = {"puzzles": [lichess_puzzle("legal")]}
        assert "from Lichess, rated 1320" in text_of(await d.press(ann, card, "Lichess puzzles"))
        await type_move(d, ann, card, "Bxf7+")
        assert "✓ Solved" in text_of(await type_move(d, ann, card, "Nd5#"))

        await d.press(ann, page, "I play this on purpose")
        silenced = text_of(await d.run(ann, "openings"))
        assert error not in silenced and "None to fix in 1 reviewed game" in silenced
        assert not d.query("SELECT * FROM cards")
        await d.press(ann, page, "List it again")
        assert error in text_of(await d.run(ann, "openings"))
        card = await d.press(ann, page, "Practise it")
        assert "played in the game" in text_of(await play(d, ann, card, "Nf6"))
        assert "Black to move" in text_of(await d.run(ann, "train"))

        await d.run(ann, "repertoire", pgn="1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6", colour="black")
        assert error not in text_of(await d.run(ann, "openings"))

        async def versus():
            public = await d.slash(ben, "rating", versus=ann)
            [private] = await d.until(lambda: public.followups)
            assert is_private(private) and "e4" not in text_of(public.message)
            return private

        await versus()
        await d.until(lambda: len(d.query("SELECT * FROM history")) == 4)
        between = await versus()
        assert "You as White: 1 game" in text_of(between) and not labels(between)
        sharing = await d.press(ann, await d.run(ann, "openings"), "Who sees this")
        await d.press(ann, sharing, "Let clubmates see them")
        hers = await d.press(ben, await versus(), "Their games as Black")
        for label in ("1.e4", "1…e5", "2.Bc4", "2…Nc6", "3.Qh5"):
            await d.press(ben, hers, label)
        assert "**3…Nf6** · 2 games" in text_of(hers)
        assert "error" not in text_of(hers) and "Rival" not in text_of(hers)
        await d.press(ann, sharing, "Hide my openings")
        assert "does not let you" in text_of(await d.press(ben, hers, "‹ Back"))

        progress = await d.run(ann, "progress")
        assert "Lichess rapid rating, over 3 games: from 1580 to 1642" in text_of(progress)
        assert "Club rating" not in text_of(progress)
        compared = text_of(await d.press(ann, progress, "Compare"))
        assert (
            "Mistakes in 100 moves: **33.3**, opponents 0.0" in compared and "20 games" in compared
        )
        assert "3 games fetched for /openings" in text_of(await d.run(ann, "privacy"))
        await erase(d, ann)
        assert len(d.query("SELECT * FROM history")) == 1 and not d.query("SELECT * FROM habits")
        check_conduct(d)


async def test_a_study_becomes_a_repertoire_that_judges_games_and_is_drilled(d, ann):
    d.sites.replies["/api/study/abcd1234.pgn"] = STUDY
    preview = await d.run(ann, "repertoire", pgn="https://lichess.org/study/abcd1234")
    assert "Wayward queen: after 1.e4 e5 2.Bc4 Nf6, 3.Bb6 cannot be played." in text_of(preview)
    assert "@everyone" not in text_of(preview) and d.sites.requests[-1].query["orientation"]
    await d.press(ann, preview, "Each to its own side")
    assert "As White: 2 positions" in text_of(preview) and "As Black: 3 positions" in text_of(
        preview
    )

    walk = await d.press(ann, await d.review(ann, pgn(SCHOLAR, Black="Prepared")), "Key moments")
    await d.press(ann, await d.press(ann, walk, "More"), "I was Black")
    page = await d.run(ann, "repertoire", colour="black")
    verdict = "You left your repertoire with 3…Nf6. It has 3…g6."
    story = await d.press(ann, await d.press(ann, await d.run(ann, "progress"), "Games"), "1")
    assert text_of(story).count(verdict) == text_of(page).count(verdict) == 1

    moves = await d.press(ann, await d.run(ann, "repertoire", colour="black"), "Moves")
    for label in ("1.e4", "1…e5", "2.Bc4", "2…Nf6", "‹ Back"):
        await d.press(ann, moves, label)
    assert "You play: **2…Nc6**\n**2…Nf6**" in text_of(moves)
    exported = await d.press(ann, page, "Export")
    chapter = chess.pgn.read_game(io.StringIO(d.file_of(exported).decode()))
    assert is_private(exported) and chapter.end().comments == ["Covers *f7*"]
    drill = await d.press(ann, page, "Drill")
    assert "you left it here with 3…Nf6" in text_of(drill) and "Card 1 of 3" in text_of(drill)
    assert "not in your repertoire" in text_of(await play(d, ann, drill, "Qe7"))
    await d.press(ann, drill, "Try again")
    assert "Covers \\*f7\\*" in text_of(await play(d, ann, drill, "g6"))
    await d.press(ann, drill, "Next")

    caro = await d.run(ann, "repertoire", file=Upload("caro.pgn", b"1. e4 c6"), colour="black")
    assert "This has 1…c6 after 1.e4, where your repertoire has 1…e5." in text_of(caro)
    assert "removes these for good" in text_of(caro) and "mine" in text_of(caro)
    assert labels(caro) == ["Add to Black", "Replace Black", "Cancel"]
    assert "1…e5. It has 1…c6." in text_of(await d.press(ann, caro, "Replace Black"))
    assert "no longer in your deck" in text_of(await d.press(ann, drill, "Hint"))
    assert "no longer has that position" in text_of(await d.press(ann, moves, "2…Nc6"))
    await d.press(ann, caro, "Change")
    await d.press(ann, caro, "Remove a part", *options(caro).values())
    assert "As Black: None yet" in text_of(await d.press(ann, caro, "Remove it"))
    assert "no sound move" in text_of(await d.press(ann, caro, "Adopt Black"))
    slips = await d.run(ann, "repertoire", pgn="1. e4 " + "(1. Ke3) " * 30, colour="black")
    assert d.file_of(slips).count(b"1.Ke3 cannot be played") == 30
    link = d.sites.lichess_game(FOOL)
    assert "use /review" in text_of(await d.run(ann, "repertoire", pgn=link))


async def test_a_coach_sets_a_repertoire_and_sees_only_that(d, ann, ben):
    await d.run(await d.join("Olga", MANAGE_SERVER), "club together", coaches="on")
    given = {"student": ann, "pgn": "1. e4 c6 2. d4 d5"}
    assert "Only a member's coach" in text_of(await d.run(ben, "repertoire", **given))
    hers = await d.run(ann, "coach", allow=ben)
    await d.run(ann, "repertoire", pgn="1. d4 Nf6", colour="black")
    stale = await d.run(ben, "repertoire", **given)
    await d.run(ben, "repertoire", pgn=given["pgn"], colour="black")
    his = await d.run(ben, "repertoire", student=ann, colour="black")
    assert "As Black: A coach's repertoire\n2 positions" in text_of(his)
    other = await d.run(ann, "repertoire", pgn="1. e4 e5", colour="black")
    await d.press(ann, other, "Replace Black")
    assert "coach set has 1…c6 after 1.e4, where your repertoire has 1…e5" in text_of(other)
    shown = text_of(await d.run(ann, "repertoire"))
    assert "1.e4 e5 (2" in shown and "1.d4" not in shown
    assert "2 positions" in shown and "set by your coach Ben" in shown
    await d.press(ann, hers, "Take back from Ben")
    assert "Only a member's coach" in text_of(await d.press(ben, stale, "Set as White"))
    shown = text_of(await d.run(ann, "repertoire"))
    assert "2 positions" in shown and "Ben" not in shown


async def test_fetched_games_show_a_bad_line_and_can_be_adopted(d, ann):
    name, french = site_name(d, "opener"), "e4 e6 d4 d5 Nc3 Nf6"
    for moves in [french] * 20 + [FOOL] * 30:
        d.sites.play(export(moves, name, "Rival"))
    await d.run(ann, "link", lichess=name)
    page = await d.run(ann, "openings")
    await d.until(lambda: d.query(f"SELECT * FROM history WHERE account = 'lichess:{name}'"))
    await d.press(ann, page, "Refresh")
    assert "**1.e4 e6** as White\n↳ 20 games · 0% (+0 =0 −20), against 60%" in text_of(page)
    assert "French Defense" in text_of(await d.press(ann, page, "Bad line"))
    await d.press(ann, await d.press(ann, page, "Repertoire"), "Adopt White")
    assert "from 50 games.\n5 positions to know" in text_of(page)
    assert "3.Nc3 **Nf6** · 20 games" in text_of(page)
