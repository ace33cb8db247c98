"""Annotators' signs stop no game, and bring in no move that was not played."""

import pytest

from bot.errors import Question
from bot.games.pgn import game_tree, restore_notes
from tests.samples import game_of, moves_of, pgn

PLAYED = "e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 Re1 d6 h3 a6"
NOTATIONS = (
    PLAYED,
    "e4 e5 Sf3 Sc6 Lc4 Lc5 0-0 Sf6 Te1 d6 h3 a6",
    "e4 e5 ♘f3 ♞c6 ♗c4 ♝c5 O-O ♞f6 ♖e1 d6 h3 a6",
    "e2-e4 e7-e5 Ng1-f3 Nb8-c6 Bf1-c4 Bf8-c5 O-O Ng8-f6 Rf1-e1 d7-d6 h2-h3 a7-a6",
)
INFORMANT = "∞ ⩲ ± ∓ +− =/∞ ⯹ □ ⌓ △ Δ ▽ ≤ ⨀ ○ ⟳ ↑ → ⇄ ⇔ ⊞ ⊕ ⟫ ≪ ✕ ⊥ ┴ ◫ ⚯ ♂ ⌊ ‖ N TN RR !N"
CHESSBASE = "² ³ µ ÷ © ™ ƒ „ ‚ † ‡ ¹ ‹ ‰ ® (D) $146"
TYPED = "+/- -/+ +/= =+ +-- ~ =/~ =/& |^ -> ->/<- <=> >< >= /\\ [] [+] (.) @"


def with_notes(text):
    restore_notes(tree := game_tree(game := game_of(text)), game)
    return str(tree)


def numbered(moves):
    return " ".join(f"{ply // 2 + 1}. " * (ply % 2 == 0) + move for ply, move in enumerate(moves))


@pytest.mark.parametrize("sign", f"{INFORMANT} {CHESSBASE} {TYPED}".split())
def test_a_sign_after_every_move_changes_nothing(sign):
    for notation in NOTATIONS:
        for gap in ("", " "):
            moves = [f"{move}{gap}{sign}" for move in notation.split()]
            assert moves_of(pgn(numbered(moves))) == PLAYED


@pytest.mark.parametrize("sign", ["⌓", "⌓ ", "△", "Δ", "¹", "≥ ", "RR ", "□", "µ"])
def test_a_sign_before_every_move_changes_nothing(sign):
    for notation in NOTATIONS:
        moves = [sign + move for move in notation.split()]
        assert moves_of(pgn(numbered(moves))) == moves_of(pgn(" ".join(moves))) == PLAYED


@pytest.mark.parametrize(
    ("moves", "comment"),
    [
        ("2. Nf3 ⌓ Bc4 Nc6 3. Bb5 a6", "⌓ Bc4"),
        ("2. Nf3 △ d6 Nc6 3. Bb5 a6", "△ d6"),
        ("2. Nf3 ×e5 Nc6 3. Bb5 a6", "× e5"),
        ("2. Nf3 ⌓ Nc6 △ d5 3. Bb5 a6", "△ d5"),
        ("2. Nf3 Nc6 △ Nd4, c5 3. Bb5 a6", "△ Nd4 c5"),
        ("2. Nf3 Nc6 RR 2... d6 3. Bb5 a6", "RR 2... d6"),
        ("2. Nf3 ⌓2. Bc4 Nf6 2... Nc6 3. Bb5 a6", "⌓ 2. Bc4 Nf6"),
        ("2. Nf3 Nc6 3. Bb5 △ Bxc6 a6", "△ Bxc6"),
        ("2. Nf3 Nc6 3. Bb5 a6 ⌓ d4", "⌓ d4"),
        ("2. Nf3 Nc6 3. Bb5 a6 ⌓ 3... Nf6", "⌓ 3... Nf6"),
        ("Nf3 ⌓ Bc4 Nc6 Bb5 a6", "⌓ Bc4"),
    ],
)
def test_a_move_that_was_only_suggested_becomes_a_comment(moves, comment):
    text = pgn(f"1. e4 e5 {moves}")
    assert moves_of(text) == "e4 e5 Nf3 Nc6 Bb5 a6"
    assert f"{{ {comment} }}" in with_notes(text)


@pytest.mark.parametrize(
    "moves", ["2. Nf3 ⌓ Nc6 3. Bb5 ∞ a6", "2. Nf3 Nc6 3. {Now} ⌓ Bb5 a6", "2. Nf3 Nc6 3. Bb5 △ a6"]
)
def test_a_signed_move_that_the_game_needs_was_played(moves):
    assert moves_of(pgn(f"1. e4 e5 {moves}")) == "e4 e5 Nf3 Nc6 Bb5 a6"


def test_a_variation_keeps_the_sign_that_brings_it_in():
    written = with_notes(pgn("1. e4 e5 2. Nf3 (⌓2. Bc4 Nf6) Nc6"))
    assert "( { ⌓ } 2. Bc4 Nf6 )" in written


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("2. Nf3 ⌓ Nc9 3. Bb5 a6", "2…Nc9 cannot be played"),
        ("2. Nf3 ⌓ Nc5", "2…Nc5 cannot be played"),
        ("2. Nf4± Nc6", r"2\.Nf4 cannot be played"),
        ("2. Nf4N Nc6", r"2\.Nf4 cannot be played"),
        ("2. Nf3 ∞ Nc 3. Bb5", "cannot read “Nc”"),
        ("2. Nf3 N c6 3. Bb5", "cannot read “N”"),
        ("2. ¤f3 Nc6", "cannot read “¤f3”"),
        ("2. ^f3 Nc6", r"cannot read “\^f3”"),
        ("2. Nf3 Nc6 & d4", "cannot read “&”"),
        ("2. ~~Nf3~~ Nc3", "cannot read “~~Nf3~~”"),
        ("2. Nf3 ⌓ 2. Bc4 Nf6 3. d3", "Bc4 cannot be played"),
    ],
)
def test_a_slip_beside_a_sign_still_gets_its_question(moves, cause):
    with pytest.raises(Question, match=cause):
        game_of(pgn(f"1. e4 e5 {moves}"))


def test_n_after_a_pawn_on_its_last_rank_is_a_knight():
    assert moves_of(pgn("1. a8N Kg7", FEN="7k/P6p/8/8/8/8/8/K7 w - - 0 1")) == "a8=N Kg7"
