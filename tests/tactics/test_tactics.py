import chess
import pytest

from bot.commentary.english import phrases
from bot.commentary.english.pieces import traded
from bot.tactics.combinations import combinations
from bot.tactics.continuation import Continuation
from bot.tactics.findings import Trade
from bot.tactics.praise import is_obvious, offered_piece


def line_of(fen, moves):
    board = chess.Board(fen)
    return Continuation(chess.Board(fen), [board.push_san(san) for san in moves.split()])


@pytest.mark.parametrize(
    ("fen", "moves", "motif", "phrase"),
    [
        ("6k1/3q1p1p/8/8/4N3/8/5PPP/6K1 w", "Nf6+ Kg7 Nxd7", "fork", "forking king and queen"),
        ("8/1q6/8/3k4/8/8/4B3/6K1 w", "Bf3+ Kc5 Bxb7", "skewer", "skewering king and queen"),
        (
            "4k3/8/8/4q3/8/8/5K2/R7 w",
            "Re1 Qxe1+ Kxe1",
            "pin",
            "pinning the queen on e5 to the king",
        ),
        ("4k3/7p/8/4q3/8/8/3K4/R7 w", "Re1 Kd7 Rxe5", "pin", "pinning the queen on e5 to the king"),
        ("4k3/1q6/8/8/4B3/8/8/4R1K1 w", "Bxb7+ Kd7", "hangingPiece", "taking the undefended queen"),
        (
            "3q2k1/5ppp/8/8/8/3B4/8/3R2K1 w",
            "Bxh7+ Kxh7 Rxd8",
            "discoveredAttack",
            "uncovering an attack on the queen on d8",
        ),
        ("6k1/5ppp/8/8/8/8/8/3R2K1 w", "Rd8#", "backRankMate", "with a back-rank mate"),
        (
            "6k1/6pp/8/8/8/1P6/b1P5/2K5 w",
            "Kb2 Bxb3 cxb3",
            "trappedPiece",
            "trapping the bishop on a2",
        ),
        ("8/P6k/8/8/8/8/8/6K1 w", "a8=Q Kg6", "promotion", "promoting"),
        (chess.STARTING_FEN, "e4 d5 exd5 Qxd5 Nc3 Qa5", None, None),
    ],
)
def test_motifs(fen, moves, motif, phrase):
    tactics, voice = combinations(line_of(fen, moves), 0), phrases.Voice(chess.Board(fen))
    found = [(tactic.motif, phrases.phrase(tactic, voice)) for tactic in tactics if tactic.motif]
    assert found[:1] == ([(motif, phrase)] if motif else [])


def test_a_recapture_is_not_a_hanging_piece():
    assert not combinations(line_of("3r2k1/7p/8/8/8/8/8/3R2K1 w", "Rxd8+ Kf7"), just_took=5)


def test_material_in_words():
    assert (
        traded(line_of("3q2k1/5ppp/8/8/8/3B4/8/3R2K1 w", "Bxh7+ Kxh7 Rxd8").trade())
        == "the queen and a pawn for a bishop"
    )
    assert traded(Trade.net([chess.ROOK, chess.PAWN], [chess.KNIGHT, chess.PAWN])) == "the exchange"
    assert traded(Trade.net([chess.BISHOP], [chess.KNIGHT])) == ""


@pytest.mark.parametrize(
    ("fen", "san", "square"),
    [
        ("rnbq1rk1/pppn1ppp/4p3/3pP3/1b1P4/2NB1N2/PPP2PPP/R1BQK2R w KQ - 0 7", "Bxh7+", chess.H7),
        ("1r4k1/P7/8/8/8/8/8/6K1 w", "a8=Q", None),  # a promotion
        ("3rk3/8/8/8/8/8/8/3R2K1 w", "Rxd8+", None),  # a trade
        ("6k1/8/8/8/8/8/2n5/R3K3 w", "Kd2", None),  # lost anyway, to a fork
        ("6k1/1n3p2/B1p1b1q1/8/8/8/5PPP/R5K1 b", "Bh3", None),  # Bxb7 allows Qxg2#
        ("5r1k/6pp/7N/8/8/1Q6/8/6K1 w", "Qg8+", chess.G8),  # mate follows, but it must be taken
        ("8/8/8/8/8/1k6/p7/R5K1 w", "Rxa2", None),  # for a pawn about to promote
    ],
)
def test_sacrifices(fen, san, square):
    board = chess.Board(fen)
    assert offered_piece(board, board.parse_san(san)) == square


def test_recaptures_and_free_pieces_are_obvious():
    board = chess.Board()
    verdicts = [
        is_obvious(board.copy(), board.push_san(san)) for san in ("e4", "d5", "exd5", "Qxd5")
    ]
    assert verdicts[:2] + verdicts[3:] == [False, False, True]
