import json

from tests.e2e.driver import is_private, labels, mention, options, text_of
from tests.samples import LEGAL, SCHOLAR, SCHOLAR_EVALS, pgn, random_moves
from tests.standins.discord.world import Upload


async def test_a_pasted_link_becomes_one_review(d, ann):
    said = await d.say(ann, f"look at this {d.sites.lichess_game(LEGAL)}/black !")
    review = await d.finished(await d.posted(said))
    assert d.after(said) == [review]
    for part in ("Ann (1642) 1–0 Ben (1580)", "Philidor", "10+5", "centipawn loss", "5…Bxd1??"):
        assert part in text_of(review)
    assert "Lichess labels · Stockfish" in text_of(review) and review["attachments"]


async def test_a_stored_review_comes_without_progress(d, ann, ben):
    link = d.sites.lichess_game(random_moves(1))
    first = await d.review(ann, link)
    again = await d.run(ben, "review", game=link)
    assert text_of(again) == text_of(first)


async def test_lichess_analysis_is_posted_at_once_then_filled_in(d, ann):
    link = d.sites.lichess_game(SCHOLAR, "Filled", analysis=SCHOLAR_EVALS)
    review = await d.run(ann, "review", game=link)
    posted = text_of(review)
    assert "Lichess's analysis" in posted and "Turning point: 3…Nf6??" in posted
    await d.until(lambda: "3…Nf6?? ignores the threat of 4.Qxf7#" in text_of(review))
    await d.until(lambda: not d.query("SELECT id FROM jobs WHERE request LIKE '%Filled%'"))
    [(stored,)] = d.query("SELECT analysis FROM reviews WHERE white_account = 'lichess:filled'")
    scores, lines = zip(*(each[:2] for each in json.loads(stored)["positions"]), strict=True)
    # Lichess gave a line for the blunder only. The engine adds the rest, and changes no score.
    assert all(lines) and scores == ("+15", "+18", "+21", "0", "+12", "-38", "#+1")
    edits = [e for e in d.events if e.method == "PATCH" and e.path.endswith(review["id"])]
    # The reason is added, and nothing that could have been read changes.
    reason = " ignores the threat of 4.Qxf7#. Better was 3…g6."
    assert len(edits) == 1 and text_of(review).replace(reason, "") == posted


async def test_a_live_game_is_refused_by_link_and_by_pgn(d, ann):
    link = d.sites.lichess_game(LEGAL[:20], status="started")
    for game in (link, pgn(LEGAL[:20], Site=link)):
        refusal = await d.run(ann, "review", game=game)
        assert is_private(refusal) and "still being played" in text_of(refusal)


async def test_every_road_leads_to_a_review(d, ann):
    text = pgn(SCHOLAR)
    forward = {
        "message_snapshots": [
            {"message": d._blank(ann) | {"content": text, "edited_timestamp": None}}
        ],
        "message_reference": {"type": 1, "channel_id": d.channel_id, "message_id": "1"},
    }
    for said in (
        lambda: d.say(ann, "", Upload("message.txt", text.encode("utf-16"))),
        lambda: d.say(ann, f"{mention(d.me)} 1. e4 e5 2. Lc4 Sc6 3. Dh5 Sf6 4. Dxf7#"),
        lambda: d.say(ann, "", **forward),
    ):
        assert "3…Nf6??" in text_of(await d.finished(await d.posted(await said())))
    for asked in (
        lambda: d.run(ann, "review", game=text.replace("\n", " ")),
        lambda: d.run(ann, "review", file=Upload("game.pgn", text.encode())),
        lambda: d.fill(ann, d.slash(ann, "review"), text),
    ):
        assert "3…Nf6??" in text_of(await d.finished(await asked()))
    menu = await d.answer(d.context_menu(ann, "Review game", await d.say(ann, SCHOLAR)))
    assert "3…Nf6??" in text_of(await d.finished(menu))


async def test_chat_and_other_pages_get_no_reply(d, ann):
    first = await d.say(ann, "I like 1. e4 e5 2. Nf3 [really] https://lichess.org/training")
    await d.say(ann, "", Upload("message.txt", b"Minutes: we met in room b4."))
    await d.quiet(0.7)
    assert not d.after(first)


async def test_moves_without_tags_are_reviewed_in_a_channel_and_in_a_dm(d, ann):
    german = "1. e4 e5 2. Sf3 Sc6 3. Lc4 Lc5 4. c3 Sf6 5. d4 exd4 6. cxd4 Lb4+"
    talk = await d.say(ann, f"Kennt jemand {german} gut?")
    await d.quiet(0.7)
    assert not d.after(talk)
    assert "Italian Game" in text_of(
        await d.finished(await d.posted(await d.say(ann, f"{german} 1-0")))
    )
    slip = await d.posted(await d.say(ann, f"{german.replace('Sf6', 'Sf5')} 1-0"))
    assert "4…Sf5 cannot be played" in text_of(slip)
    d.guild_id = None
    assert "Italian Game" in text_of(
        await d.finished(await d.posted(await d.say(ann, f"{german} 0-1")))
    )


async def test_organisers_choose_the_channels(d, ann, olga):
    link = d.sites.lichess_game(SCHOLAR, analysis=SCHOLAR_EVALS)
    await d.run(olga, "club reviews", unasked="off")
    ignored = await d.say(ann, link)
    await d.quiet(0.7)
    assert not d.after(ignored)
    await d.run(olga, "club reviews", unasked="on", channel=d.channel)
    await d.finished(await d.posted(await d.say(ann, link)))


async def test_several_links_get_one_picker(d, ann, ben):
    links = [d.sites.lichess_game(SCHOLAR, white=name) for name in ("First", "Second")]
    said = await d.say(ann, " ".join(links))
    picker = await d.posted(said, "2 games")
    assert "Only the member" in text_of(await d.press(ben, picker, "Choose one", "1"))
    await d.click(ann, picker, "Choose one", "1")
    assert "Second" in text_of(await d.finished(picker))


async def test_a_long_file_pages_its_picker(d, ann):
    games = "\n".join(pgn(SCHOLAR, White=f"Player {n}") for n in range(1, 31))
    picker = await d.run(ann, "review", file=Upload("games.pgn", games.encode()))
    await d.press(ann, picker, "Next")
    await d.click(ann, picker, "Choose one", list(options(picker).values())[-1])
    review = await d.finished(await d.posted(picker))
    assert "Player 30" in text_of(review) and not is_private(review)


async def test_a_game_with_no_result_asks_how_it_ended(d, ann):
    question = await d.run(ann, "review", game="1. d4 d5 2. c4 e6 3. Nc3 Nf6")
    assert labels(question) == ["White won", "Black won", "Draw", "Still playing"]
    await d.click(ann, question, "Draw")
    assert "½–½" in text_of(await d.finished(await d.posted(question)))


async def test_an_illegal_move_offers_a_partial_review_without_accuracy(d, ann):
    question = await d.run(ann, "review", game="1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4 Nf6 1-0")
    assert "Bb6" in text_of(question) and "Bb5" in str(labels(question)) + text_of(question)
    await d.click(ann, question, next(label for label in labels(question) if "up to" in label))
    partial = text_of(await d.finished(await d.posted(question)))
    assert "no accuracy" in partial and "%" not in partial


async def test_a_cut_off_paste_asks_for_the_file(d, ann):
    text = pgn(" ".join(f"{move} {{{'x' * 400}}}" for move in LEGAL.split()))[:4000]
    assert "cut off" in text_of(await d.fill(ann, d.slash(ann, "review"), text))


async def test_chesscom_asks_once_for_a_name(d, ann):
    link = d.sites.chesscom_game(165000000000, "cleo", pgn(SCHOLAR, White="cleo"))
    question = await d.run(ann, "review", game=link)
    await d.submit(ann, await d.click(ann, question, "Give a name"), {"text": "Cleo"})
    assert "Chess.com-style labels" in text_of(await d.finished(await d.posted(question)))


async def test_last_takes_the_linked_members_latest_game(d, ann):
    assert "/link" in text_of(await d.run(ann, "review", game="last"))
    assert "no player called" in text_of(await d.run(ann, "link", lichess="nobody"))
    d.sites.lichess_game(SCHOLAR, white="Latest")
    await d.run(ann, "link", lichess="latest")
    assert "Latest" in text_of(await d.review(ann, "last"))


async def test_names_stay_text(d, ann):
    review = await d.review(
        ann, pgn(SCHOLAR, White="@everyone <@1>", Black="[x](https://e.example)")
    )
    assert not any(live in text_of(review) for live in ("@everyone", "<@1>", "[x](", "https://e"))


async def test_reviews_and_calculators_work_in_a_dm(d, ann):
    d.guild_id = None
    assert "100.00%" in text_of(await d.run(ann, "accuracy", best=3))
    assert "1510" in text_of(await d.run(ann, "elo-calc", rating=1500, opponent=1500, result="win"))
    assert "Turning point" in text_of(await d.review(ann, pgn(LEGAL, White="In private")))
    offered = {c["name"] for c in d.commands["global"] if 1 in c["integration_types"]}
    assert {"accuracy", "elo-calc", "review"} <= offered and "elo" not in offered
