"""Lines on the board, the reader's own story, and one review that gets deeper."""

import io

import chess.pgn
from PIL import Image

from bot.commentary.english.topics import TEXTS
from bot.commentary.topics import Topic
from tests.e2e.driver import is_private, labels, text_of
from tests.e2e.steps import go_to, under_more
from tests.samples import LEGAL, OPERA, SCHOLAR, SCHOLAR_EVALS, pgn, unseen_game
from tests.standins.discord.process import held


def picture(d, message):
    return Image.open(io.BytesIO(d.file_of(message)))


def shown_files(message):
    return [
        embed["image"]["url"].rpartition("/")[2].partition("?")[0] for embed in message["embeds"]
    ]


async def test_the_public_review_shows_the_turning_point_on_a_board(d, ann):
    review = await d.review(ann, pgn(LEGAL))
    assert shown_files(review) == ["turn.png", "chances.png"]
    assert review["embeds"][0]["fields"][-1]["name"] == "Turning point"
    replay = await under_more(d, ann, review, "Replay")
    assert is_private(replay) and shown_files(replay) == ["game.gif"]
    assert picture(d, replay).n_frames == len(LEGAL.split()) + 1


async def test_show_why_and_show_best_play_the_line(d, ann):
    walk_ = await d.press(ann, await d.review(ann, pgn(LEGAL)), "Key moments")
    await go_to(d, ann, walk_, 10)
    await d.press(ann, walk_, "Show why")
    assert "5…Bxd1 6.Bxf7+ Ke7 7.Nd5#" in text_of(walk_) and picture(d, walk_).n_frames == 4
    for step in range(1, 5):
        assert f"Step {step} of 4" in text_of(await d.press(ann, walk_, "Step ›"))
    assert "Step ›" not in labels(walk_) and picture(d, walk_).format == "PNG"
    assert text_of(await d.press(ann, walk_, "Show best")).startswith("Instead: 5…dxe5")
    assert text_of(await d.press(ann, walk_, "Back")).startswith("5…Bxd1?? · Blunder")


async def test_a_player_gets_their_own_story(d, ann, ben):
    link = d.sites.lichess_game(SCHOLAR, black="Storied", analysis=SCHOLAR_EVALS)
    await d.run(ben, "link", lichess="storied")
    review = await d.review(ann, link)
    await d.until(lambda: "ignores the threat" in text_of(review))
    his = await d.press(ben, review, "Key moments")
    for words in (
        "Your game as Black",
        "The game turned on your 3…Nf6??",
        "You lost by checkmate on move 4",
        "**Lesson 1:** mate (3…Nf6??)",
    ):
        assert words in text_of(his)
    lesson = text_of(await d.press(ben, his, "Lesson 1"))
    assert "You played 3…Nf6??, which ignores the threat of 4.Qxf7#" in lesson
    assert TEXTS[Topic.MATE].advice in lesson
    assert "Your opponent's 4.Qxf7# is checkmate" in text_of(await d.press(ben, his, "Move ›"))
    hers = await d.press(ann, review, "Key moments")
    assert "You played" not in text_of(hers)
    assert "My story" not in labels(await d.press(ann, hers, "More"))
    await under_more(d, ann, hers, "I was White")
    assert "You won by checkmate" in text_of(hers) and "best moment" not in text_of(hers)
    assert "is a book move." in text_of(await d.press(ann, hers, "Move ›"))


async def test_a_move_has_one_label(d, ann):
    walk_ = await d.press(ann, await d.review(ann, pgn(OPERA)), "Key moments")
    await go_to(d, ann, walk_, 31)
    assert walk_["embeds"][0]["title"] == "16.Qb8+!! · Brilliant"


async def test_chesscoms_accuracy_is_named_as_theirs(d, ann):
    game, given = pgn(SCHOLAR, White="graded"), {"white": 91.26, "black": 48.5}
    link = d.sites.chesscom_game(165000000077, "graded", game, accuracies=given)
    fields = (await d.review(ann, f"{link}?username=graded"))["embeds"][0]["fields"]
    for field, figure in zip(fields, ("91.3", "48.5"), strict=False):
        assert f"Chess.com's own accuracy {figure}" in field["value"] and "%" in field["name"]


async def test_deeper_keeps_the_message_and_whose_game_it_is(d, ann, ben):
    review = await d.review(ann, pgn(LEGAL, White="Deepened"))
    await under_more(d, ben, await d.press(ben, review, "Key moments"), "I was Black")
    await d.press(ann, review, "Deeper")
    await d.until(lambda: "Labels that changed" in text_of(review))
    assert "standard" in text_of(review) and not review["content"]
    assert not [message for message in d.after(review) if not is_private(message)]
    assert "Your game as Black" in text_of(await d.press(ben, review, "Key moments"))
    assert "1 reviewed game" in text_of(await d.run(ben, "progress"))


async def test_a_cancelled_deeper_look_leaves_the_review_as_it_was(d, ann, ben):
    review = await d.review(ann, unseen_game(1401, 40), effort="standard")
    before = text_of(review)
    with held(d.engines):
        await d.press(ann, review, "Deeper")
        assert "Looking deeper" in text_of(review) and "Key moments" in labels(review)
        assert "Only whoever asked" in text_of(await d.press(ben, review, "Cancel"))
        await d.press(ann, review, "Cancel")
    await d.until(lambda: "Deeper" in labels(review))
    assert text_of(review) == before


async def test_the_download_keeps_what_the_member_wrote(d, ann):
    moves = "{Club night} 1. e4 e5 2. Bc4 (2. Nf3 {my usual} Nc6) Nc6 3. Qh5 Nf6 {oops} 4. Qxf7#"
    download = await under_more(d, ann, await d.review(ann, pgn(moves)), "PGN")
    game = chess.pgn.read_game(io.StringIO(d.file_of(download).decode()))
    nodes = list(game.mainline())
    assert game.comments == ["Club night"] and "oops" in nodes[5].comments[0]
    assert "(2.Nf3{myusual}2...Nc6)" in "".join(str(game).split())
