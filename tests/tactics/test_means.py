"""How a line wins what it wins, and what the move did to allow it."""

from dataclasses import replace

import chess
import pytest

from bot.commentary.english.pieces import traded
from bot.tactics import reasons
from bot.tactics.findings import Trade
from tests.tactics.lines import decision_of, said

MISSED = {
    "wins a rook by forking the king and the rook on a8": (
        "r3k3/pp6/8/3N4/8/8/PP6/4K3 w | Nc7+ Kd7 Nxa8 a6 Nb6+ Kc6 Nc4",
        "fork",
    ),
    "wins a rook with a later fork of the king and the rook on a8": (
        "r4k2/pp6/8/3N4/8/6B1/PP6/4K3 w | Bd6+ Ke8 Nc7+ Kd7 Nxa8 a6 Bf4",
        "fork",
    ),
    "wins a bishop for a pawn by forking the bishop on c5 and the knight on a5": (
        "6k1/5ppp/8/n1b5/8/2P5/PP3PPP/6K1 w | b4 Bxf2+ Kxf2 Nc6 h3",
        "fork",
    ),
    "wins the queen by skewering the king and the queen on b7": (
        "8/1q6/8/3k4/8/8/P3B3/6K1 w | Bf3+ Kc5 Bxb7 Kb6 Bf3",
        "skewer",
    ),
    "wins the queen for a rook because the queen on e5 is pinned to the king": (
        "4k3/7p/8/4q3/8/8/P4K2/7R w | Re1 Qxe1+ Kxe1 h5 Kf2",
        "pin",
    ),
    "because the knight on f6 is pinned to the queen on d8": (
        "3q2k1/5p1p/5np1/8/4P3/8/P4PPP/2B1Q1K1 w | Bg5 Kg7 e5 h6 exf6+ Kg8 Be3 h5",
        None,  # to Lichess, a pin is one against the king
    ),
    "with a discovered attack on the queen on d8": (
        "3q2k1/5ppp/8/8/8/3B4/P7/3R2K1 w | Bxh7+ Kxh7 Rxd8 g6 Kf2",
        "discoveredAttack",
    ),
    "wins a bishop for a pawn by trapping the bishop on h2": (
        "1k6/pp6/8/8/8/6P1/P4P1b/5K2 w | Kg2 Bxg3 fxg3 a6 Kf3",
        "trappedPiece",
    ),
    "wins a bishop on balance by removing the defender of the bishop on d7": (
        "6k1/3b1ppp/5n2/6B1/8/8/P4PPP/3R2K1 w | Bxf6 gxf6 Rxd7 h6 h3",
        None,
    ),
    "wins the queen on b7": ("4k3/1q6/8/8/8/8/P5B1/6K1 w | Bxb7 Kd7 Bf3", "hangingPiece"),
}


@pytest.mark.parametrize(("words", "case"), MISSED.items())
def test_the_means(words, case):
    (fen, best), motif = case[0].split(" | "), case[1]
    decision = decision_of(fen, "a3", best, "400 0")
    assert words in said(decision)
    assert reasons.faults(decision)[0].motifs == ((motif,) if motif else ())


@pytest.mark.parametrize(
    ("fen", "played", "words"),
    [
        ("3r2k1/7p/8/8/8/2N5/P7/6K1 w", "Nd5 Rxd5", "hangs the knight on d5 to 1…Rxd5."),
        ("3r2k1/7p/8/3N4/8/8/P7/3R2K1 w", "Rf1 Rxd5", "stops guarding the knight on d5: 1…Rxd5"),
        ("3r2k1/7p/8/3N4/8/8/P3B3/3R2K1 w", "Bd3 Rxd5", "cuts the rook on d1 off from guarding"),
        ("3r2k1/7p/8/8/3N4/8/P2B4/6K1 w", "Nf5 Rxd2", "exposes the bishop on d2 to the rook on d8"),
    ],
)
def test_the_cause(fen, played, words):
    assert said(decision_of(fen, f"{played} a3 h6", "a3 h6", "0 -500")).startswith(words)


def test_a_piece_that_is_only_taken_back_is_not_won():
    decision = decision_of("3r2k1/7p/8/8/8/8/P7/3Q2K1 w", "a3", "Qxd8+ Kf7 a3", "900 0")
    board = chess.Board("r2R2k1/7p/8/8/8/8/P7/3Q2K1 b")
    board.push_san("Rxd8")
    recapture = replace(decision, board=board)
    assert "which wins the rook on d8" in said(decision)
    assert "which takes back the rook on d8" in said(recapture)
    assert reasons.faults(recapture)[0].motifs == ()


def test_a_guard_that_is_drawn_off_late_in_the_line_is_not_the_point():
    fen = "rnbq3r/pppp1kpp/3bn3/8/2Q5/5N2/PPP2PPP/RNB2RK1 b - - 2 9"
    played = "b5 Qd5 Nc6 Ng5+ Kg8 Nxe6 dxe6 Qxc6 Rb8 Nc3 a6"
    told = said(decision_of(fen, played, "Rf8 Nc3 Kg8 Be3", "400 10"))
    assert told.startswith("allows 10.Qd5, which wins a knight on balance: 10…Nc6")


def test_material_in_words():
    assert traded(Trade((chess.QUEEN, chess.PAWN), (chess.BISHOP,))) == (
        "the queen and a pawn for a bishop"
    )
    assert traded(Trade((chess.ROOK,), (chess.KNIGHT,))) == "the exchange"
