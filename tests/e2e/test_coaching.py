import copy
import io

import chess.pgn

from tests.e2e.driver import is_private, labels, options, text_of
from tests.e2e.steps import go_to, play, type_move, under_more
from tests.samples import LEGAL, OPERA, SCHOLAR, SCHOLAR_EVALS, pgn


async def test_the_scheme_menu_switches_in_place(d, ann, olga):
    review = await d.review(ann, pgn(OPERA))
    assert "Chess.com-style labels" in text_of(review) and "**Brilliant:**" in text_of(review)
    await d.press(ann, review, "Labels", "lichess")
    assert "Lichess labels" in text_of(review) and "**Brilliant:**" in text_of(review)
    assert "centipawns" in text_of(await under_more(d, ann, review, "Compare labels"))
    await d.run(olga, "club settings", labels="centipawn")
    assert "Centipawn labels" in text_of(await d.review(ann, pgn(OPERA)))


async def test_each_reader_walks_alone(d, ann, ben):
    clocks = [60000] * 5 + [1200, 50000]
    link = d.sites.lichess_game(SCHOLAR, "Walker", analysis=SCHOLAR_EVALS, clocks=clocks)
    review = await d.review(ann, link)
    hers, his = await d.press(ann, review, "Key moments"), await d.press(ben, review, "Key moments")
    assert (
        is_private(hers) and "3…Nf6?? · Blunder" in text_of(hers) and "0:12 left" in text_of(hers)
    )
    await d.press(ann, hers, "Move ›")
    assert "4.Qxf7#" in text_of(hers) and "Move ›" not in labels(hers)
    assert "3…Nf6??" in text_of(his)
    picture = d.file_of(his)
    assert d.file_of(await under_more(d, ben, his, "Flip board")) != picture
    await go_to(d, ann, hers, 6)
    assert "3…Nf6??" in text_of(hers)
    opened = await d.press(ann, await d.review(ann, f"{link}#3"), "Key moments")
    assert text_of(opened).startswith("2.Bc4")


async def test_try_again_on_the_pad_or_by_typing(d, ann):
    puzzle = await d.press(ann, await d.review(ann, pgn(SCHOLAR)), "Try again")
    assert "Black to move" in text_of(puzzle) and "g6" not in text_of(puzzle)
    assert "not a legal move" in text_of(await type_move(d, ann, puzzle, "Qh1"))
    picture = puzzle["attachments"]
    squares = labels(await d.press(ann, puzzle, "Queen"))
    assert squares == ["Qe7", "Qf6", "Qg5", "Qh4", "‹ Pieces", "Type a move"]
    assert puzzle["attachments"] == picture
    await d.press(ann, puzzle, "‹ Pieces")
    assert "Blunder" in text_of(await play(d, ann, puzzle, "a6"))
    assert "Hint: move the" in text_of(await d.press(ann, puzzle, "Hint"))
    assert "Nge7 or Nce7?" in text_of(await type_move(d, ann, puzzle, "knight e7"))
    assert "✓" in text_of(await type_move(d, ann, puzzle, "pawn to g6"))
    assert text_of(await d.press(ann, puzzle, "Back to game")).startswith("3…Nf6?? · Blunder")


async def test_playing_on_has_a_take_back_a_hint_and_resigning(d, ann):
    review = await d.review(ann, pgn(SCHOLAR))
    game = await d.press(ann, await d.press(ann, review, "Try again"), "Play on from here", "3200")
    assert "nominal" in text_of(game) and "Take back" not in labels(game)
    start = d.file_of(game)
    assert "the engine wins" in text_of(await play(d, ann, game, "a6"))
    assert d.file_of(await d.press(ann, game, "Take back")) == start
    assert "💡 Move the" in text_of(await d.press(ann, game, "Hint"))
    earlier = copy.deepcopy(await d.press(ann, game, "Pawn"))
    assert "The engine plays" in text_of(await d.press(ann, game, "g6"))
    assert "has moved on" in text_of(await d.press(ann, earlier, "a6"))
    assert d.file_of(await d.press(ann, game, "Take back")) == start
    earlier = copy.deepcopy(await type_move(d, ann, game, "g7g6"))
    assert "You resigned" in text_of(await d.press(ann, game, "Resign"))
    assert labels(game) == ["Leave"]
    assert "That game is over" in text_of(await type_move(d, ann, earlier, "a6"))
    assert text_of(await d.press(ann, game, "Leave")).startswith("3…Nf6??")


async def test_deeper_pgn_and_insights(d, ann):
    review = await d.review(ann, pgn(SCHOLAR))
    await d.press(ann, review, "Deeper")
    await d.until(lambda: "Labels that changed" in text_of(review))
    assert "standard" in text_of(review)
    game = chess.pgn.read_game(
        io.StringIO(d.file_of(await under_more(d, ann, review, "PGN")).decode())
    )
    assert chess.pgn.NAG_BLUNDER in list(game.mainline())[5].nags
    more = await d.press(ann, review, "More")
    assert "1 blunder" in text_of(more) and not more["attachments"]
    assert (await d.press(ann, more, "Heatmap"))["attachments"]
    assert "1 blunder" in text_of(await d.press(ann, more, "Back"))


async def test_progress_collects_claimed_and_linked_games(d, ben):
    assert "I was White" in text_of(await d.run(ben, "progress"))
    walk = await d.press(ben, await d.review(ben, pgn(SCHOLAR)), "Key moments")
    await under_more(d, ben, walk, "I was Black")
    link = d.sites.lichess_game(LEGAL, black="Learner")
    await d.run(ben, "link", lichess="learner")
    await d.review(ben, link)
    progress = await d.run(ben, "progress")
    assert "2 reviewed games" in text_of(progress) and "mates: 2 times" in text_of(progress)
    # As the first release posted it.
    progress["components"][-1]["components"][0]["custom_id"] = "practise"
    puzzle = await d.press(ben, progress, "practise")
    first = d.file_of(puzzle)
    assert "It comes back" in text_of(await d.press(ben, puzzle, "Show the answer"))
    assert d.file_of(await d.press(ben, puzzle, "Next")) != first and "to move" in text_of(puzzle)


async def test_help_explains_every_label(d, ann):
    message = await d.run(ann, "help")
    topics = options(message).values()
    pages = [text_of(await d.press(ann, message, "Topic", topic)) for topic in topics]
    for label in ("Brilliant", "Great", "Best", "Excellent", "Good", "Book", "Miss", "Blunder"):
        assert any(f"**{label}" in page for page in pages)


async def test_a_help_menu_of_an_earlier_release_still_turns(d, ann):
    message = await d.run(ann, "help")
    titles = [title for title in options(message) if not title.startswith("Teams")]  # a later page
    for value, title in [("Getting started", titles[0]), *zip(titles, titles, strict=True)]:
        message["components"][0]["components"][0]["options"][0]["value"] = value
        page = await d.press(ann, message, "Topic", value)
        assert page["embeds"][0]["title"] == title
