"""From a member's words to a line of the Opera game, whose turning point here is 9…b5."""

import random
import re
from contextlib import suppress

import chess
import pytest
from chess.engine import Cp

from bot.analysis import Analysis, Evaluation, Line
from bot.errors import KibitzError
from bot.games.pgn import read_move
from bot.review.build import build_review
from bot.scoring.labels import Scheme
from bot.what_if.question.placing import place, place_if_meant
from bot.what_if.question.setting import Setting, UnclearError
from bot.what_if.question.words import read_question
from bot.what_if.side_line import SideLine
from tests.samples import OPERA, game_of, pgn

GAME = game_of(pgn(OPERA))
BETTER = {11: "Qf6", 17: "Qc7"}  # than 6…Nf6 and 9…b5


def review_of(game, better=BETTER):
    positions = []
    for ply, board in enumerate(list(game.positions())[:-1]):
        score = Cp(0 if ply <= 11 else 130 if ply <= 17 else 600)
        best = board.parse_san(better[ply]) if ply in better else game.moves[ply]
        positions.append(Evaluation(score, Line(score, (best,))))
    if not game.board(len(game.moves)).is_checkmate():
        positions.append(Evaluation(score))
    return build_review(game, Analysis(tuple(positions), "Test"), Scheme.LICHESS)


REVIEW = review_of(GAME)


def line(ply, moves=""):
    board = GAME.board(ply)
    return SideLine(ply, tuple(map(board.push_san, moves.split())))


def understood(question, review=REVIEW, **setting):
    """The line, or a list of the choices that are offered."""
    asking = read_question(question)
    try:
        meant = place_if_meant(asking, Setting(review, **setting))
    except UnclearError as unclear:
        assert str(unclear).endswith("?") and len(str(unclear)) < 120
        return [each.line.written(review.game) for each in unclear.choices]
    return meant.line.written(review.game) + " and the best" * meant.wants_the_best


def table(text):
    rows = [row.split(" | ") for row in text.strip().splitlines()]
    return [
        (asked, re.findall(r"[^][, ][^],]*", meant) if meant[0] == "[" else meant)
        for asked, meant in rows
    ]


@pytest.mark.parametrize(
    "written",
    [
        *("6...Qf6", "6…Qf6", "6. ... Qf6", "6..Qf6", "6...Qf6!?", "6...qf6", "6...QF6"),
        *("6...♕f6", "6...♛f6", "6...Df6", "6...Фf6", "6...d8f6", "6...Qd8-f6"),
        *("6...d8-f6", "**6...Qf6**", "`6...Qf6`", "6\\.\\.\\.Qf6", "(6...Qf6)", "“6...Qf6”"),
    ],
)
def test_any_notation(written):
    assert understood(f"what if {written}?") == "6…Qf6"


@pytest.mark.parametrize(
    ("question", "meant"),
    table("""
why not 4. Nxe5 dxe5 5. Qxg4 | 4.Nxe5 dxe5 5.Qxg4
what if 3.d4 exd4 4.Nxd4 | 3…exd4 4.Nxd4
what if 3...ed 4.Sxd4 Sf6 | 3…exd4 4.Nxd4 Nf6
what if 5.Dxf3 Cf6 6.Re2 | 5…Nf6 6.Ke2
what about castling on move 7? | 7.O-O
why not 12.0-0? | 12.O-O
could Black castle long on the twelfth move? | 12…O-O-O
why not castle kingside on move 12 | 12.O-O
what about knight to c6 on move two | 2…Nc6
should he have taken the pawn on d4 on move 3 | 3…exd4
why couldn't White take the bishop with the pawn on move 5? | 5.gxf3
what if queen takes b7 at 8? | 8.Qxb7
why not trade queens on move 15 | 15.Qxe6+
what if the h pawn goes to h6 on move 8 | 8…h6
what if I moved my rook from a1 to d1 on move 12 | 12.Rd1
what if Qf6 instead of Nf6? | 6…Qf6
instead of 6...Nf6, why not Qd7 | 6…Qd7
what if instead of castling White played Rd1 | 12.Rd1
is Qd7 better than Nf6? | 6…Qd7
I played Qe7, but why not Qd7? | 7…Qd7
after 7.Qb3 what about Bc5? | 7…Bc5
what happens after 7...Bc5 8.Bxf7+? | 7…Bc5 8.Bxf7+
why not 7...Qd7 to stop Bxf7+? | 7…Qd7
what if I took on move 8 with Qxb7 | 8.Qxb7
on move 9 I blundered, what if h6 on move 8? | 8…h6
was ist mit 6...Df6? | 6…Qf6
what if Qc7? | 9…Qc7
Na6? | 9…Na6
what about ...h6 | 9…h6
what if Bxf6 | 10.Bxf6
what if h6 a move earlier | 8…h6
what about the last move by Black? | 16…Nxb8
why was Nf6 bad? | 6…Nf6
why is move 9 a blunder? | 9…b5
what if I hadn't played b5? | 9…b5
what should Black have played on move 6? | 6…Qf6
what was the best move? | 9…Qc7
where did Black go wrong? | 9…b5
what about castling on move 12? | [12.O-O, 12.O-O-O, 12…O-O-O]
what if 8...Nd7 | [8…Nbd7, 8…Nfd7]
why not 6...Qf6 or Qd7? | [6…Qf6, 6…Qd7]
what if 6.Qd7 | [5…Qd7, 6.Qxf7+, 6.Qd3, 6…Qd7]
after 4.dxe5 should i have just taken back | 4…dxe5
Bg4 looks so sad. Nd7 on move 3 doesnt work? | 3…Nd7
6...Qd7 looks stronger than that tbh, no? | 6…Qd7
move 11 cant Black block the check with the queen? | 11…Qd7
rook to b8 rather than d8 on move 12 | 12…Rb8
8...Qb4 trades queens | 8…Qb4
what shouldve Black done after Bc4 | 6…Qf6
why not knight takes e5 on move 4, piece sac | 4.Nxe5
what if the bishop went home on move 4 | [4…Bc8, 4…Bd7, 4…Be6, 4…Bh5, 4…Bf5]
what if the knight did its thing on move 4 | []
ugh my queen got stuck on 7. shouldve moved it to d7 right? | 7…Qd7
i dont get whats so terrible about b5, its just a pawn | 9…b5
after 6...Nf6 did he have a bishop check on b5 | 7.Bb5+
37 would be too late, 8 h6 then? | 8…h6
but after Qc7 cant he just castle long? | 9…Qc7 10.O-O-O
why not Qd8 instead of Qc7 | 9…Qd8
my knight got pinned on f6. where should it have gone instead? | 6…Qf6
I thought my knight was great on f6, why is that a mistake? | 6…Nf6
should I have traded on d4 instead of playing Bg4 | 3…exd4
should I have hunkered down instead of playing Bg4 | []
my bishop was stuck all game. why not g6? | [3…g6, 4…g6, 6…g6, 9…g6]
he played Bc4 on 6 and i had no clue, what's the move | 6…Qf6
What was Black supposed to do when he put his bishop on g5? | 9…Qc7
after White took on e5 was knight to d7 playable | 4…Nd7
couldnt White have taken the bishop with the pawn on move 5, gxf3 | 5.gxf3
7...Qd7 guarding f7, or does he just take it | 7…Qd7
Was h6 a move earlier possible, i.e. on 8? | 8…h6
Should I have declined it on move ten? | []
curious if the simple h6 holds after Nc3 | 8…h6
8...Na6 any good? his knight just came to c3 | 8…Na6
where should the pawn have gone instead | 9…Qc7
what was Black's last chance? | 9…Qc7
could Black still have held after he took my b pawn? | [10…cxb5, 11…Nbd7]
shouldnt White have taken on b7 when he guarded f7 with Qe7 | 8.Qxb7
6...Nf6 vs Qd7, whats the difference | 6…Qd7
i misplaced my queen on 7, was d7 a better square for it? | 7…Qd7
why not Qc7 instead of the pawn | 9…Qc7
castling long was dumb wasnt it, what else did i have | 12.O-O-O
how was Black supposed to stop his Qb3 on move 6? | 6…Qf6
what if 6 Qf6 | [6.Qf6, 6…Qf6]
what if 6...Hf6 | [6…Qf6, 6…Nf6]
what if 2.Re2 | [2.Ke2]
why not Nc6 | [1…Nc6, 2…Nc6, 3…Nc6, 6…Nc6]
why not h6 earlier? | [1…h6, 2…h6, 6…h6, 9…h6]
what if 6...Qd7 Nc6 | [6…Qd7, 6…Qd7 7.Nc3]
what if 6...Qd7 8.Nc3 | [6…Qd7, 6…Qd7 7.Nc3]
what about move 4? | [4.dxe5, 4…Bxf3]
"""),
)
def test_a_question_about_the_review(question, meant):
    assert understood(question) == meant


@pytest.mark.parametrize(
    ("question", "meant"),
    table("""
but doesnt he just take my queen then | 6…Qf6 7.Qxf6
no i meant Qd7 | 6…Qd7
why would he take the queen, can't he just castle? | [6…Qf6 7.Qxf6, 6…Qf6 7.O-O]
oh right. e7 then? | 6…Qe7
doesnt that just hang the queen? | 6…Qf6 7.Qxf6
what if he takes the queen and I get it back with Nxf6 | 6…Qf6 7.Qxf6 Nxf6
after he takes can i take back with the knight | 6…Qf6 7.Qxf6 Nxf6
and then? | 6…Qf6 and the best
what was best? | 6…Qf6
and then Qb3? | 6…Qf6 7.Qb3
7.Qb3 b6 | 6…Qf6 7.Qb3 b6
ok and if he takes? | 6…Qf6 7.Qxf6
what about Qd7 instead? | 6…Qd7
Qe7? | 6…Qe7
what's the best reply? | 6…Qf6 and the best
what about 9...Qc7? | 9…Qc7
what about 7.O-O in the game? | 7.O-O
after Qf6 why not castle | 6…Qf6 7.O-O
what about castling on move 7? | [6…Qf6 7.O-O, 7.O-O]
"""),
)
def test_a_reply_to_an_answer(question, meant):
    assert understood(question, line=line(11, "Qf6")) == meant


def test_the_askers_side_settles_whose_move_it_is():
    assert understood("what about castling on move 12?", own=chess.BLACK) == "12…O-O-O"
    assert understood("what if he castled short on move 12?", own=chess.BLACK) == "12.O-O"
    assert understood("what if 6.Qd7", own=chess.BLACK) == "6…Qd7"
    assert understood("why was move 4 played?", own=chess.WHITE) == "4.dxe5"
    assert "7.O-O" not in understood("why didn't I castle on move 7?", own=chess.BLACK)


def test_to_stop_a_move_takes_the_move_before_it():
    assert understood("how was i supposed to stop Qb3?", own=chess.BLACK) == "6…Qf6"


def test_a_move_that_comes_later_is_not_put_in_place_of_the_last():
    after_it = {"own": chess.BLACK, "line": line(11, "Qf6")}
    assert understood("cant my queen go to d7 then and guard f7?", **after_it) == []
    earlier, lead_up = read_question("what if Bd6?"), read_question("no i mean after 7.Qc3")
    meant = place_if_meant(lead_up.completing(earlier), Setting(REVIEW, **after_it))
    assert meant.line.written(GAME) == "6…Qf6 7.Qc3 Bd6"


def test_a_bare_move_goes_to_the_position_last_shown_or_the_turning_point():
    seen = [SideLine(12)]
    assert understood("what if Qf6", seen=seen) == "6…Qf6"
    assert understood("what if Qc7", seen=seen) == "9…Qc7"
    assert understood("what if h6", seen=seen) == ["6…h6", "9…h6"]


def test_on_the_board_a_move_goes_on_from_the_position():
    assert understood("Qf6 Qb3", line=SideLine(11), is_on_the_board=True) == "6…Qf6 7.Qb3"
    assert isinstance(understood("Nc3", line=SideLine(11), is_on_the_board=True), list)


def test_small_letters_may_be_a_bishops_or_a_pawns():
    review = review_of(game_of(pgn("d4 e6 Nc3 Bb4 Bd2 Bxc3 a3")), {})
    assert understood("what if 4.bxc3", review) == ["4.bxc3", "4.Bxc3"]
    assert understood("what if 4.bxc3 Nf6", review) == "4.bxc3 Nf6"


def test_a_game_from_a_position_keeps_its_move_numbers():
    game = game_of(pgn("40... Kf7 41. Kb2 Ke6", FEN="6k1/1P6/8/8/8/8/8/K7 b - - 0 40"))
    review = review_of(game, {})
    assert understood("why not promote on move 41?", review) == "41.b8=Q"
    assert understood("what if I promote to a rook on move 41", review) == "41.b8=R"
    assert understood("what if 3.Ka2", review) == []


def test_a_line_is_at_most_twelve_plies_from_the_game():
    twelve = "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 Nf6 5.O-O Be7 6.Re1 b5 7.Bb3 d6 8.c3"
    assert understood(f"what if {twelve}").endswith("8.c3")
    with pytest.raises(KibitzError, match="at most 12"):
        understood(f"what if {twelve} O-O")


@pytest.mark.parametrize(
    "remark",
    [
        *("nice game!", "Nxb5 was a great move", "wow Rd8#", "Rd8#!!", "did you see Qb8+?"),
        *("rematch at 7?", "how long have you played e4?", "why do you always play d6?", "ooo"),
        *("what if we play again tomorrow?", "what if we take a break?", "gg, b4 you go", "1-0"),
        *("I should have played Qf6", "cant believe I missed Qb8", "what about the queen?"),
        *(
            "how about a rematch, I'll play e4",
            "who plays Bg4 on move 3?",
            "is the club open at 7?",
        ),
        *("I was winning until move 20", "what a move, Nxb5", "that rook on d1 was a monster"),
        *("what if it rains bc I have to walk", "can I take the board home?", "", "?"),
        "I should have played 6...Qd7",
        "9...b5 loses by force",
        "how much time was left at move 12?",
        "what if we moved club night?",
        "what if 6...Qf6? " + "and so on " * 40,
    ],
)
def test_talk_is_no_question(remark):
    for shown in (None, line(11, "Qf6")):
        assert place_if_meant(read_question(remark), Setting(REVIEW, line=shown)) is None


def test_any_jumble_gives_a_legal_line_or_a_refusal():
    scraps = """what if|why not|was|instead of|after|or|and then|I|he|on move 9|move 17
    |1.|9...|17.|0|999.|then what|?|,|(|§|♞|to|piece|sac|Qf6|e4
    |Qc7|b5|e8=Q|O-O|Nxb5|Rd8#|takes|the knight|with the pawn|on b5|castle|promote|back|trade queens
    |a move earlier|a move later|at the end|what was best"""
    chooser, placed = random.Random(0), 0
    for _ in range(600):
        words = chooser.choices(
            [each.strip() for each in scraps.split("|")], k=chooser.randint(1, 6)
        )
        shown = chooser.choice([None, SideLine(0), SideLine(33), line(11, "Qf6 Qb3")])
        if (asking := read_question(" ".join(words))).has_a_subject:
            with suppress(KibitzError):
                meant = place(asking, Setting(REVIEW, chooser.choice([None, False]), shown))
                board = GAME.board(meant.line.ply)
                assert all(board.push_uci(move.uci()) for move in meant.line.moves)
                assert meant.line.plies or meant.wants_the_best
                placed += 1
    assert placed > 40


def test_a_line_survives_a_buttons_id():
    moves = tuple(map(chess.Move.from_uci, ["a1h8", "b7b8q", "h2g1n", "g7g8r", "h8a1", "a2a1b"]))
    assert SideLine.parse(str(SideLine(123, moves))) == SideLine(123, moves)
    assert str(line(11, "Qf6")) == "11.7T"


def test_a_typed_move_is_not_read_in_another_language_behind_the_typists_back():
    with pytest.raises(KibitzError, match=r"Did you mean Ke2\?"):
        read_move(GAME.board(2), "Re2")
