"""Asking about a review in chat and on the board, and the screens around them."""

import copy
import io
from urllib.parse import unquote

import chess.pgn

from tests.e2e.driver import (
    check_conduct,
    is_private,
    labels,
    mention,
    running_bot,
    text_of,
)
from tests.e2e.steps import erase, go_to, play, site_name, type_move, under_more
from tests.samples import LEGAL, OPERA, SCHOLAR, game_of, pgn, random_moves
from tests.standins.discord.channels import SEND_MESSAGES
from tests.standins.discord.rules import walk
from tests.standins.sites import lichess_export


def title(message):
    return message["embeds"][0]["title"]


def rows(message):
    return len(message["components"])


async def test_a_reply_gets_a_board_and_clubmates_carry_the_line_on(d, ann, ben):
    review = await d.review(ann, pgn(SCHOLAR))
    assert "Reply to ask, as in “what if 3…g6?”" in text_of(review)
    talk = [await d.reply(ben, review, each) for each in ("nice one", "Qxf7#", "you missed g6")]
    answer = await d.ask(ann, review, "why not Qe7?")
    assert title(answer) == "What if: 3…Qe7" and not is_private(answer)
    assert "much better than the game's 3…Nf6??" in text_of(answer)
    assert d.file_of(answer).startswith(b"\x89PNG")
    onward = await d.ask(ben, answer, "and if queen takes f7?")
    assert title(onward) == "What if: 3…Qe7 4.Qxf7+" and "loses a bishop" in text_of(onward)
    assert title(await d.ask(ann, onward, "then what?")) == "What if: 3…Qe7 4.Qxf7+ Qxf7"
    assert not any(map(d.replies_to, talk))


async def test_an_unclear_question_gets_one_back(d, ann, ben):
    review = await d.review(ann, pgn(SCHOLAR))
    asked = await d.ask(ann, review, "what if 3...Ne7")
    assert labels(asked) == ["3…Nge7", "3…Nce7", "Open the board"]
    assert title(await d.press(ann, asked, "3…Nce7")) == "What if: 3…Nce7"
    unread = await d.ask(ann, review, "what if the queen did something on move 2")
    assert title(await d.ask(ann, unread, "queen to h5")) == "What if: 2.Qh5"
    vague = await d.ask(ann, review, "what if White moved the queen on move 2")
    assert title(await d.ask(ann, vague, "to f3")) == "What if: 2.Qf3"
    asked = await d.ask(ben, review, "why not Qg4 earlier?")
    assert "At which move" in text_of(asked)
    assert title(await d.ask(ben, asked, "2")) == "What if: 2.Qg4"
    answer = await d.ask(await d.join("Cleo"), review, "why not h6")
    assert title(await d.ask(ben, answer, "not 3, i was talking about move 2")) == "What if: 2…h6"


async def test_a_bare_move_goes_to_where_the_askers_walk_stands(d, ann, ben):
    review = await d.review(ann, pgn(LEGAL))
    his = await go_to(d, ben, await d.press(ben, review, "Key moments"), 10)
    for _ in range(4):
        await d.press(ben, his, "‹ Move")
    assert title(await d.ask(ben, review, "what if g6")) == "What if: 3…g6"
    assert "At which move" in text_of(await d.ask(ann, review, "what if g6"))


async def test_a_mention_finds_its_review_or_asks_which(d, ann, ben):
    async def mentioning(who, words):
        return await d.answered(await d.say(who, f"{mention(d.me)} {words}"))

    assert "Which game?" in text_of(await mentioning(ann, "what if 3...g6?"))
    await d.review(ann, pgn(SCHOLAR, White="Mentioned"))
    assert title(await mentioning(ben, "3...g6")) == "What if: 3…g6"
    await d.finished(await mentioning(ben, f"can you check {LEGAL} 1-0"))
    assert "Which game?" in text_of(await mentioning(ann, "what if 3...Nf6?"))
    assert "Which game?" in text_of(await mentioning(ben, "in the short game, why not 2...Nf6?"))
    assert title(await mentioning(ben, "why not 3...Nf6?")) == "What if: 3…Nf6"


async def test_the_board_plays_both_sides_keeps_a_line_and_shows_it(d, ann, ben):
    review = await d.review(ann, pgn(SCHOLAR, White="Boarder"))
    board = await d.press(ann, await d.press(ann, review, "Key moments"), "What if…")
    assert is_private(board) and "The game went 3…Nf6??" in text_of(board)
    assert title(await play(d, ann, board, "Qe7")) == "What if: 3…Qe7"
    choice = labels(await d.press(ann, board, "Best three"))[1]
    assert title(await d.press(ann, board, choice)) == f"What if: 3…Qe7 4.{choice}"
    assert "is the best move" in text_of(await d.press(ann, board, "Engine move"))
    for _ in range(2):
        await d.press(ann, board, "Take back")
    assert title(await type_move(d, ann, board, "Nf3 Nf6")) == "What if: 3…Qe7 4.Nf3 Nf6"
    assert "not possible" in text_of(await type_move(d, ann, board, "Nf6")) and board["embeds"]
    assert "Drop line" in labels(await d.press(ann, board, "Keep line"))
    assert "1 what-if line kept" in text_of(await d.run(ann, "privacy"))

    async def download(who):
        pgn_text = d.file_of(await under_more(d, who, review, "PGN")).decode()
        return str(chess.pgn.read_game(io.StringIO(pgn_text)))

    await d.press(ann, review, "Deeper")
    await d.until(lambda: "Labels that changed" in text_of(review))
    assert "3... Qe7 4. Nf3 Nf6 { What if }" in await download(ann)
    assert "What if" not in await download(ben)
    shown = await d.press(ann, board, "Show channel")
    assert not is_private(shown) and "much better than the game's" in text_of(shown)
    his = await d.press(ben, shown, "Open the board")
    assert is_private(his) and title(his) == title(shown) and "Keep line" in labels(his)
    ann["permissions"] = str(int(ann["permissions"]) & ~SEND_MESSAGES)
    assert "cannot post" in text_of(await d.press(ann, board, "Show channel"))
    assert title(await d.press(ann, board, "Back to game")) == "3…Nf6?? · Blunder"
    await erase(d, ann)
    assert not d.query(f"SELECT * FROM kept_lines WHERE user_id = {ann['user']['id']}")


async def test_the_board_stops_at_twelve_plies(d, ann):
    review = await d.review(ann, pgn(SCHOLAR))
    line = "1.d4 d5 2.c4 e6 3.Nc3 Nf6 4.Bg5 Be7 5.e3 O-O 6.Nf3 h6"
    answer = await d.ask(ann, review, f"what if {line}")
    assert "at most 12 half-moves" in text_of(await d.ask(ann, answer, "and then Bh4?"))
    board = await d.press(ann, answer, "Open the board")
    assert labels(board) == ["Take back", "Back to game", "Keep line", "Show channel"]


async def test_no_answer_reaches_a_game_that_the_asker_is_playing(d, ann, ben):
    review = await d.review(ann, pgn(OPERA, White="Prepared"))
    answer = await d.ask(ann, review, "what if 9...Qc7?")
    board = await d.press(ann, answer, "Open the board")
    practice = await d.press(
        ann, await d.press(ann, review, "Try again"), "Play on from here", "1600"
    )
    await d.run(ann, "link", lichess=(name := site_name(d, "ann")))
    live = lichess_export("LiveLine", " ".join([*OPERA.split()[:17], "Qc7"]), name)
    d.sites.play(live | {"status": "started"})
    for refused in (
        await d.ask(ann, review, "what if 9...Qc7?"),
        await d.ask(ann, answer, "then 10.O-O-O"),
        await d.press(ann, board, "Best three"),
        await d.press(ann, board, "Engine move"),
    ):
        assert "still being played" in text_of(refused) and not refused["embeds"]
    assert title(await d.ask(ben, answer, "then 10.O-O-O")) == "What if: 9…Qc7 10.O-O-O"
    assert title(await d.ask(ann, review, "what if 2...Nc6?")) == "What if: 2…Nc6"
    d.sites.play(lichess_export("LiveLine", OPERA[:-5], name) | {"status": "started"})
    assert "still being played" in text_of(await d.press(ann, practice, "Hint"))


async def test_without_message_content_after_a_restart_and_past_the_allowance(tmp_path):
    env = {"KIBITZ_REVIEW__WHAT_IFS_AN_HOUR": "2"}
    async with running_bot(tmp_path, privileged=False, **env) as d:
        ann = await d.join("Ann")
        review = await d.review(ann, pgn(SCHOLAR))
        assert "Reply and mention me to ask" in text_of(review)
        hidden = await d.reply(ann, review, "what if 3...g6?")
        answer = await d.ask(ann, review, f"{mention(d.me)} what if 3...g6?")
        await d.restart()
        for _ in range(2):
            assert title(await d.ask(ann, answer, "Qf3?")) == "What if: 3…g6 4.Qf3"
        assert "your 2 what-if answers" in text_of(await d.ask(ann, answer, "Qd1?"))
        again = await d.reply(ann, answer, "Qd1?")
        await d.ask(await d.join("Ben"), answer, "Qd1?")
        assert not d.replies_to(hidden) and not d.replies_to(again)
        check_conduct(d)


async def test_screens_have_two_rows_and_the_summary_has_the_counts_for_accuracy(d, ann):
    review = await d.review(ann, pgn(OPERA, Black="Few"))
    assert all(f" {word}" in text_of(review) for word in ("best ·", "excellent ·", "good"))
    screens = [copy.deepcopy(review), await d.press(ann, review, "More")]
    walk_ = await d.press(ann, review, "Key moments")
    for label in ("More", "I was Black", "More", "Go to…", "Back", "Moment »", "More"):
        screens.append(copy.deepcopy(await d.press(ann, walk_, label)))
    assert max(map(rows, screens)) == 2


async def test_the_lichess_button_opens_the_whole_game_at_that_move(d, ann):
    async def more(game):
        walk_ = await d.press(ann, await d.review(ann, game), "Key moments")
        return await d.press(ann, walk_, "More")

    def address(message):
        return next(each["url"] for each in walk(message["components"]) if "url" in each)

    link = d.sites.lichess_game(SCHOLAR)
    assert address(await more(link)) == f"https://lichess.org/{link[-8:]}/white#6"
    assert address(await more(pgn(SCHOLAR))) == (
        "https://lichess.org/analysis/pgn/e4_e5_Bc4_Nc6_Qh5_Nf6_Qxf7?color=white#6"
    )
    fen = "7k/8/8/8/8/8/R7/1R4K1 b - - 0 40"
    path, _, ply = address(await more(pgn("40... Kg7 41. Rb7+", FEN=fen))).rpartition("#")
    assert f'[FEN "{fen}"] Kg7 Rb7' in unquote(path).replace("_", " ") and ply in ("80", "81")
    long = random_moves(3, 130)
    scored = " ".join(f"{move} {{[%eval 0.0]}}" for move in long.split())  # which needs less search
    opened = text_of(await d.press(ann, await more(pgn(scored)), "Lichess"))
    moves = opened.partition("/pgn/")[2].partition("?")[0].replace("_", " ")
    assert game_of(pgn(moves)).moves == game_of(pgn(long)).moves
