"""Slips and habits of real programs, which must never change a game silently."""

import pytest

from bot.errors import KibitzError, Question
from bot.games.pgn import has_tags, read_game, split_games
from tests.samples import game_of, moves_of, pgn

ITALIAN = "e4 e5 Nf3 Nf6 Bc4 Bc5"
NUMBERED = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5"
SHUFFLED = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 1"


@pytest.mark.parametrize(
    "moves",
    [
        "0. e4 e5 1. Nf3 Nf6 2. Bc4 Bc5",
        "0. e4 {a} 0... e5 {b} 1. Nf3 {c} 1... Nf6 2. Bc4 Bc5",
        "0. 1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5",
        "1. e4 e5 2. Nf3 (2. f4 {bolder}) 1... Nf6 3. Bc4 Bc5",
        "1. e4 e5 (1... c5) 1. Nf3 Nf6 3. Bc4 (3. d4) $1 2... Bc5",
        "1. e4 e5 2. Nf3 Nf6 (2... d6) 1. Bc4 Bc5",
        "1. e4 e5 2. Nf3 (2. f4 d5 3. d3) 3... Nf6 3. Bc4 Bc5",
        "1 e4 e5 2 Nf3 {the usual} 2 ... Nf6 3 . Bc4 3\n... Bc5",
        "1. e4 e5 2. Nf3 {Engine: 2... d6 {+0.30/21} } 2... Nf6 3. Bc4 Bc5",
        NUMBERED + " {Flag fell. Engine {+0.30/21} 4. d3 d6 {level} 5. c3}",
        "1. e4 e5 (1... c5 {a {b} :) c}) 2. Nf3 Nf6 3. Bc4 Bc5",
        "1. e4 {sad :-{ } e5 {fine} 2. Nf3 Nf6 3. Bc4 Bc5",
        "1. e4² e5 RR {Open.} 2. Nf3 ⩲ Nf6 ⇄ ⟳ △ 3. Bc4 ⊕ Bc5 ÷",
        "1.e4 e5 2.Nf3Nf6 3.Bc4Bc5",
    ],
)
def test_the_same_game_with_and_without_tags(moves):
    for text in (pgn(moves), f"{moves} 1-0", f"[here's my game] {moves} 1-0"):
        assert moves_of(text) == ITALIAN


@pytest.mark.parametrize("heading", ["R3", "Bd1", "e4 is best by test"])
def test_a_heading_after_the_tags_is_no_move(heading):
    assert moves_of(pgn(f"{heading}\n{NUMBERED}")) == ITALIAN


@pytest.mark.parametrize(
    "text",
    [
        f"{NUMBERED} (Ann won)\n\n1. d4 d5 1-0",
        f"{NUMBERED} (3... Nxe4)\n\n1. d4 d5 2. c4 1-0",
        pgn(f"{NUMBERED} 4. d3", "0-0") + "\n1. d4 d5 1-0",
    ],
)
def test_the_next_game_stays_apart(text):
    first, second = (read_game(game).game for game in split_games(text))
    assert len(first.moves) == 6 + ("d3" in text) and second.moves[0].uci() == "d2d4"


def test_a_slip_in_the_first_move_is_not_blamed_on_the_fen():
    with pytest.raises(Question, match=r"1\.Ke4 cannot be played"):
        game_of(pgn("1. Ke4 Kd5", FEN="8/8/8/4k3/8/8/4P3/4K3 w - - 0 1"))


def test_a_number_in_chat_starts_no_game():
    assert moves_of(f"I scored 0. Then {NUMBERED} 1-0") == ITALIAN


@pytest.mark.parametrize(
    ("written", "read"), [("4.O-OO-O", "O-O O-O"), ("4.0-00-0", "O-O O-O"), ("4.O-Od6", "O-O d6")]
)
def test_castling_run_together(written, read):
    assert moves_of(pgn(f"{NUMBERED} {written}")) == f"{ITALIAN} {read}"


@pytest.mark.parametrize(
    "moves", ["1. e4 e5 1. Nf3 Nf6 1. Bc4 Bc5", "e4 e5 1. Nf3 Nf6 2. Bc4 Bc5", "0. e4 1. e5 2. Nf3"]
)
def test_wrong_numbers_get_a_question_and_lose_no_move(moves):
    with pytest.raises(Question, match="is due"):
        game_of(pgn(moves))
    assert moves_of(pgn(moves), {"renumber": "yes"}).startswith("e4 e5 Nf3")


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("1. e4 e5 (1... c5) 3. Bc4 Bc5", "Is a move missing"),
        ("1. e4 e5 (1... c5) 3. Bc4 Bc5 4. d3 d6", "Is a move missing"),
        ("1. e4 {a} 1... e5 {b} 3. Bc4 {c} 3... Bc5", "Move 2. is due"),
        ("1. e4 e5 {or} 2. Nf3 Nc6}", "cannot read “}”"),
        ("1. e4 e5 2. Nf3 Nf6 {Resigned. Better was} 2. d4 exd4", "Move 3. is due"),
        ("1. e4 e5 2. Nf3 Nf6 (too slow) 2. d4 exd4", "Move 3. is due"),
        (f"{NUMBERED} 0-0 (both absent) *", "or the result"),
        (f"{NUMBERED} 0-0 both absent *", "or the result"),
    ],
)
def test_doubtful_moves_still_get_a_question(moves, cause):
    with pytest.raises(Question, match=cause):
        game_of(pgn(moves, "*"))


@pytest.mark.parametrize(
    ("more", "read"),
    [("", ""), (" 4. d3", " d3"), (" 4. 0-0", " O-O"), (" 4. 0-0 0-0", " O-O O-O")],
)
def test_a_closing_double_loss_is_not_castling(more, read):
    for after in ("", "{both were late}"):
        assert moves_of(pgn(NUMBERED + more, "0-0") + after) == ITALIAN + read


def test_without_a_tag_a_closing_double_loss_is_asked_about():
    with pytest.raises(Question, match="or the result") as asked:
        game_of(f"{NUMBERED} 0-0")
    readings = [moves_of(f"{NUMBERED} 0-0", {o.key: o.value}) for o in asked.value.options]
    assert readings == [f"{ITALIAN} O-O", ITALIAN]
    assert moves_of(f"{NUMBERED} 4. d3 0-0") == f"{ITALIAN} d3 O-O"
    assert moves_of(f"{ITALIAN} 0-0") == f"{ITALIAN} O-O"


@pytest.mark.parametrize("result", ["0-0", "0–0", "+--", "--+"])
def test_a_forfeit_has_no_moves(result):
    with pytest.raises(KibitzError, match="forfeit"):
        game_of(pgn("", result))


def test_castling_tells_an_untagged_chess960_game():
    game = game_of(pgn("1. O-O O-O", FEN=SHUFFLED))
    assert game.chess960 and game.board(2).fen().startswith("r4rk1/")
    # Without it, these are the stale rights of kings that have moved.
    assert not game_of(pgn("1. e4 e5", FEN=SHUFFLED)).chess960


@pytest.mark.parametrize(
    ("turn", "moves", "cause"),
    [
        ("w", "1... Rxd1#", "has White to move, but the moves start with Black"),
        ("w", "Rxd1#", "has White to move, but the moves start with Black"),
        ("b", "1. Qxd8#", "has Black to move, but the moves start with White"),
    ],
)
def test_a_fen_with_the_wrong_side_to_move(turn, moves, cause):
    with pytest.raises(KibitzError, match=cause):
        game_of(pgn(moves, "*", FEN=f"3r2k1/5ppp/8/8/8/8/5PPP/3Q2K1 {turn} - - 0 1"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[here's my game]", False),
        ('[my "immortal"](https://lichess.org/AbCd1234)', False),
        ("[White 'Ann']", True),
        ("[White'Ann']", True),
        ('[White"Ann"]', True),
    ],
)
def test_what_is_a_tag(text, expected):
    assert has_tags(text) is expected
