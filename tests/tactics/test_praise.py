"""What is a sacrifice, and what is hard to find."""

import chess
import pytest
from chess.engine import Cp

from bot.analysis import Evaluation, Line
from bot.scoring.labels import Label, MoveFacts
from bot.tactics.decision import Decision
from bot.tactics.praise import acclaim, is_hard_to_find
from bot.tactics.sacrifices import offered_piece
from tests.tactics.lines import moves_of

GREEK_GIFT = "rnbq1rk1/pppn1ppp/4p3/3pP3/1b1P4/2NB1N2/PPP2PPP/R1BQK2R w KQ - 0 7"
MORPHY = "rn2kb1r/p3qppp/2p2n2/1p2p1B1/2B1P3/1QN5/PPP2PPP/R3K2R w KQkq - 0 10"


@pytest.mark.parametrize(
    ("fen", "san", "square"),
    [
        (GREEK_GIFT, "Bxh7+", chess.H7),
        (MORPHY, "Nxb5", chess.B5),  # for two pawns
        ("6k1/1n3p2/B1p1b1q1/8/8/8/5PPP/R5K1 b", "Bh3", chess.B7),  # though Bxb7 allows Qxg2#
        ("5r1k/6pp/7N/8/8/1Q6/8/6K1 w", "Qg8+", chess.G8),
        ("1r4k1/P7/8/8/8/8/8/6K1 w", "a8=Q", None),  # a promotion
        ("3rk3/8/8/8/8/8/8/3R2K1 w", "Rxd8+", None),  # a trade
        ("6k1/8/8/8/8/8/2n5/R3K3 w", "Kd2", None),  # lost anyway, to a fork
        ("8/8/8/8/8/1k6/p7/R5K1 w", "Rxa2", None),  # for a pawn about to promote
    ],
)
def test_sacrifices(fen, san, square):
    board = chess.Board(fen)
    assert offered_piece(board, board.parse_san(san)) == square


def acclaimed(fen, played, other, **how):
    (move, *reply), board = moves_of(fen, played), chess.Board(fen)
    before = Evaluation(Cp(100), Line(Cp(100), (move, *reply)), Line(Cp(90), moves_of(fen, other)))
    after = Evaluation(Cp(100), Line(Cp(100), tuple(reply)))
    return acclaim(board, move, MoveFacts(Cp(100), Cp(100), is_best=True), before, after, **how)


def test_a_piece_that_the_next_best_move_loses_too_is_no_sacrifice():
    fen = "3r2k1/5ppp/7b/3N4/8/8/5PPP/1R4K1 w"
    assert acclaimed(fen, "h3 Rxd5 g3", "Nc3 g6 Ne4") is Label.BRILLIANT
    assert acclaimed(fen, "h3 Rxd5 g3", "g3 Rxd5 h3") is None


@pytest.mark.parametrize("rival", ["a4", "Kh3"])
@pytest.mark.parametrize(("score", "stands_out"), [(330, True), (630, False)])
def test_a_move_stands_out_only_if_a_second_look_at_the_others_agrees(rival, score, stands_out):
    fen = "8/k7/3p4/p1pPp1p1/2p1P3/P5K1/1P6/8 w - - 0 41"
    best, other = Line(Cp(710), moves_of(fen, "Kg4")), Line(Cp(300), moves_of(fen, "a4"))
    later = Line(Cp(score), moves_of(fen, rival))
    before = Evaluation(best.score, best, other, checks=(other, later))
    decision = Decision.of(chess.Board(fen), best.moves[0], before, Evaluation(best.score))
    assert decision.stands_out is stands_out


def test_the_label_goes_to_a_sacrifice_and_not_to_its_follow_up():
    assert acclaimed(GREEK_GIFT, "Bxh7+ Kxh7", "O-O c5") is Label.BRILLIANT
    assert acclaimed(GREEK_GIFT, "Bxh7+ Kxh7", "O-O c5", follows_up=True) is None


@pytest.mark.parametrize(
    ("fen", "moves", "is_hard"),
    [
        (MORPHY, "Nxb5", True),
        ("r3k3/pp6/8/3N4/8/8/PP6/4K3 w", "Nc7+", True),
        ("4k3/pp6/8/8/4b3/8/PP4N1/4K3 b", "Bxg2", False),  # it hangs
        ("4k3/pp6/8/8/4b3/8/PP4N1/4K3 w", "Ne3", False),  # it has to move
        (chess.STARTING_FEN, "e4 d5 exd5 Qxd5", False),  # a recapture
        ("2kr3r/ppp2ppp/4bn2/2b1p3/4P3/PPNB3P/2PBn1P1/R4RK1 w - - 0 14", "Kh2", False),
        (chess.STARTING_FEN, "e4 e5 Bc4 Nc6 Qh5 g6", False),  # mate was threatened
        (chess.STARTING_FEN, "f3 e5 g4 Qh4#", False),
    ],
)
def test_what_is_hard_to_find(fen, moves, is_hard):
    *earlier, move = moves_of(fen, moves)
    board = chess.Board(fen)
    for each in earlier:
        board.push(each)
    assert is_hard_to_find(board, move) is is_hard
