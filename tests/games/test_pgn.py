import csv
import random
from contextlib import suppress

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import KibitzError, Question
from bot.games.pgn import MAX_BYTES, clean_pgn, read_game, read_move, split_games
from bot.text import decode
from tests.samples import (
    OPERA,
    SHARED,
    game_of,
    moves_of,
    needs_shared_data,
    pgn,
    random_board,
    sans,
)

RUY = "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O"
LETTERS = ["KQRBN", "KDTLS", "RDTFC", "RDTAC", "KDTLP", "♔♕♖♗♘"]


@pytest.mark.parametrize(
    "text",
    [
        "1.e4 e5 2.Sf3 Sc6 3.Lb5 Sf6 4.0-0",
        "1. e4 e5 2. ♘f3 ♞c6 3. ♗b5 ♞f6 4. O–O",
        "e4 e5 nf3 nc6 bb5 nf6 o-o",
        "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Bf1-b5 Ng8-f6 4. O-O",
        "e2e4 e7e5 g1f3 b8c6 f1b5 g8f6 e1g1",
        "1. e4 e5 2. Кf3 Кc6 3. Сb5 Кf6 4. 0-0",
        "my game:\n```pgn\n1. e4 e5 2. Nf3 Nc6 3. Bb5 Nf6 4. O-O\n```\nwhat do you think?",
        "[White “A”] [Black “B”] 1. e4 {x}\n\n\n1... e5 (1... c5 2. Qq9) "
        "2. Nf3! $1 Nc6 3. Bb5 Nf6 4. O-O",
    ],
)
def test_ways_of_writing(text):
    assert moves_of(text) == RUY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    game = game_of(decode(pgn(RUY, White="Müller").replace("\n", line_end).encode(encoding)))
    assert (game.white.name, len(game.moves)) == ("Müller", 7)


@pytest.mark.parametrize(
    ("written", "result"), [("½–½", "1/2-1/2"), ("0:1", "0-1"), ("1 - 0", "1-0"), ("", "*")]
)
def test_results(written, result):
    assert game_of(f"{RUY} {written}").result == result


def test_the_board_supplies_a_missing_result():
    assert game_of(OPERA).result == "1-0"


def test_a_custom_start_with_black_to_move():
    assert moves_of('[FEN "4k3/8/8/8/8/8/r7/4K3 b - - 0 40"]\n40... Rb2 41. Kd1 *') == "Rb2 Kd1"


@pytest.mark.parametrize("variant", ["Chess960", "chess-960", "Fischerandom"])
def test_chess960(variant):
    board = random_board(3, 60, chess.Board.from_chess960_pos(77))
    game = game_of(pgn(" ".join(sans(board)), "*", Variant=variant, FEN=board.root().fen()))
    assert list(game.moves) == board.move_stack


def test_an_illegal_move_is_named_with_a_way_forward():
    text = "1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4 Nf6 1-0"
    with pytest.raises(Question, match=r"3\. ?Bb6.*Bb5") as asked:
        game_of(text)
    stop = next(option for option in asked.value.options if option.key == "stop")
    game = game_of(text, {stop.key: stop.value})
    assert game.truncated and len(game.moves) == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (pgn("f3 e5 g4 Qh4#", "1-0"), "result is unclear"),
        (pgn(RUY, Variant="Atomic"), "Atomic"),
        (pgn("Kd7", FEN="4k3/8/8/8/8/8/8/8 b - - 0 1"), "king"),
        (pgn("1. e4 -- 2. d4 e5"), "null move"),
        ("hello, shall we meet in b4?", "no game"),
        (pgn(RUY) * 1001, "1,000 games"),
        (" " * (MAX_BYTES + 1), "2 MB"),
        (pgn("Nf3 Nf6 Ng1 Ng8 " * 151), "300 moves"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, cause):
    with pytest.raises(KibitzError, match=cause):
        game_of(text)


def test_games_without_a_blank_line_between_them():
    games = split_games(pgn(RUY).strip() + "\n" + pgn(OPERA, White="Cleo"))
    assert [read_game(game).game.white.name for game in games] == ["Ann", "Cleo"]


@settings(max_examples=80)
@given(
    seed=st.integers(0, 10**6),
    plies=st.integers(6, 140),
    letters=st.sampled_from(LETTERS),
    form=st.sampled_from(["san", "lan", "uci"]),
    number=st.sampled_from(["{}. ", "{}.", "\n{}. ", ""]),
    loose=st.booleans(),
)
def test_any_game_in_any_style_reads_back(seed, plies, letters, form, number, loose):
    final, board, words = random_board(seed, plies), chess.Board(), []
    for move in final.move_stack:
        word = getattr(board, form)(move).translate(str.maketrans("KQRBN", letters))
        word = word.replace("x", "").replace("O", "0").rstrip("+#") if loose else word
        words.append((number.format(board.fullmove_number) if board.turn else "") + word)
        board.push(move)
    try:
        readings = [game_of(" ".join(words))]
    except Question as question:  # such as R, which is a French king
        readings = [game_of(" ".join(words), {o.key: o.value}) for o in question.options]
        assert "language" in {option.key for option in question.options}
    assert final.move_stack in [list(game.moves) for game in readings]
    assert game_of(clean_pgn(readings[0])).moves == readings[0].moves


def test_damaged_text_gives_a_game_or_a_refusal():
    chooser, read = random.Random(0), 0
    scraps = [*'[]{}()"\n.-+#=½♘$%;\\\0', "1.", "O-O", "[FEN ", "1-0", "e.p.", "٣", "²"]
    for _ in range(500):
        text = list(pgn(OPERA, FEN=chess.STARTING_FEN))
        for _ in range(chooser.randint(1, 6)):
            at = chooser.randrange(len(text))
            text[at : at + chooser.randint(0, 3)] = chooser.choices(scraps, k=chooser.randint(0, 2))
        with suppress(KibitzError):
            read += bool(read_game(split_games("".join(text))[0]).game.moves)
    assert 0 < read < 500


@pytest.mark.parametrize("written", ["Nf3", "nf3", "1. Nf3!", "g1f3", "Sf3", "♘f3"])
def test_one_typed_move(written):
    assert read_move(chess.Board(), written).uci() == "g1f3"


@pytest.mark.parametrize("written", ["", "--", "Nf4", "+", "e2e4\nquit"])
def test_a_typed_move_must_be_legal(written):
    with pytest.raises(KibitzError, match="not a legal move"):
        read_move(chess.Board(), written)


@needs_shared_data
def test_real_files():
    cases = list(csv.DictReader((SHARED / "pgn" / "expected.tsv").open(), delimiter="\t"))
    for case in cases:
        try:
            games = split_games(decode((SHARED / "pgn" / case["file"]).read_bytes()))
            first = read_game(games[0]).game
            found = (str(len(games)), str(len(first.moves)), first.result)
        except KibitzError:
            found = ("-", "-", "refuse")
        assert found == (case["games"], case["first_game_plies"], case["result"]), case["file"]
    assert len(cases) > 50
