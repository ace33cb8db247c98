"""Given lines, with no engine: what is found first, and how that is worded."""

import chess
import pytest
from chess.engine import Cp

from bot.analysis import Line
from bot.commentary import choose, topics
from bot.commentary.comments import Quote
from bot.commentary.english import phrases
from bot.commentary.english.sentences import worded
from bot.commentary.english.topics import HABITS, TEXTS
from bot.tactics import reasons
from bot.tactics.decision import Decision
from bot.tactics.findings import Kind, Role


def moves_of(fen, text):
    board = chess.Board(fen)
    return tuple(board.push_san(san) for san in text.split())


def decision_of(case, probes=()):
    """From "FEN | the line played | the best line | the scores before and after"."""
    fen, played, best, scores = (part.strip() for part in case.split("|"))
    move, *reply = moves_of(fen, played)
    before, after = (Cp(int(score)) for score in scores.split())
    probes = [Line(Cp(score), moves_of(fen, text)) for score, text in probes]
    return Decision(chess.Board(fen), move, before, after, moves_of(fen, best), reply, probes)


def said(decision):
    comment = choose.error(reasons.faults(decision), Quote(decision.best_moves))
    return worded(comment, phrases.Voice(decision.board))


TACTICS = {
    "misses 1.Bd3+, forking king and rook": (
        "8/7k/R7/6pP/8/5P2/2r1B3/4K3 w | Ra4 Kh6 Bd3 | Bd3+ Kg8 Bxc2 g4 fxg4 | 1100 460"
    ),
    "pinning the knight on f6 to the queen": (
        "3q2k1/5p1p/5np1/8/4P3/Q7/5PPP/2B3K1 w | h3 Nxe4 | Bg5 Kg7 e5 h6 Bxf6+ Kg8 | 500 0"
    ),
    "removing the defender of the rook on a7 and winning a piece": (
        "1k2B3/R4p2/4p3/1P2n1p1/5bP1/3r4/6K1/6B1 w | Bc6 Rg3+ Kf1 Rxg1+ Kxg1 Kxa7 Be8"
        " | b6 Be3 Bxe3 Rxe3 Bxf7 | -20 -570"
    ),
    "overloading the king, which has to guard f3 too": (
        "1r2r1k1/5p1p/3p1qp1/pbpP4/8/2PBPP2/2Q1KP2/R5R1 b | c4 Bf5 a4 Bh3"
        " | Bxd3+ Kxd3 Qxf3 Rg5 Re4 | 570 320"
    ),
    "luring the rook on d6 away from the defence of the pawn on a6": (
        "6b1/4k3/p2r2p1/8/1Q4PP/P7/8/2K5 w | Qc3 Bf7 Qe5+ Kd7 | Qb7+ Rd7 Qxa6 Rc7+ Kb2 | 450 350"
    ),
    "1.Rd7+, an in-between move before taking the bishop on b4": (
        "3R4/6k1/2Bp1p2/1KP2P2/1b6/7P/8/3r4 w | cxd6 Bxd6 Be4 Rd2 | Rd7+ Kh6 Kxb4 Rb1+ Kc3 | 400 10"
    ),
    "allows Qf7+, with a perpetual check": (
        "7k/8/5Q2/P6p/1P5P/6K1/4r1P1/1rq5 b | Kh7 Qf7+ Kh8 Qf8+ Kh7 Qf7+ | Kg8 Qd8+ Kf7 | 520 0"
    ),
    "allows f6, trapping the bishop on g5": (
        "r2qk2r/pp1nbppp/2p1b3/2n1p1B1/3pP2P/3P1N2/PP3PP1/RN1QKB1R w KQkq"
        " | Nbd2 f6 b4 Na6 a3 Nc7 h5 fxg5 | Bxe7 Kxe7 b4 Na6 | -220 -500"
    ),
    "allows f6, striking": (  # no pin: the knight behind the pawn is worth too little
        "r4rk1/3nqpp1/2p4p/pp2P1N1/3PN3/6QP/PP4P1/5RK1 w | Nf3 f6 Nh4 fxe5 Qb3+ Kh7 Nf5"
        " | Nf6+ Nxf6 exf6 Qd7 Rf4 Rfe8 | 50 -140"
    ),
    "misses 1…Qd5, attacking the knight on e4.": (  # no fork: the queen cannot take on a2
        "r1bq1b1r/ppp1pk2/5p2/6p1/1n1PN1Pp/5N1P/PPP2P1B/R2QK2R b KQ | b6 c4 e5 O-O exd4 Nxd4"
        " | Qd5 Qe2 b5 O-O Bb7 | 0 -160"
    ),
    "stops guarding the pawn on d6": (
        "rnb1k3/p2q1pb1/2pp4/4p3/B6R/7P/PPP2PP1/R2Q2K1 b q | Qf5 Qxd6 Qf6 Qc7 Qxh4 Bxc6+ Nxc6"
        " | Kf8 Rh5 d5 c4 d4 Qf3 | 100 -250"
    ),
    "trapping the knight on h1": (
        "8/8/2K5/1p6/8/P3k3/5N1p/8 w | Nh1 Kf3 Kxb5 Kg2 a4 Kxh1 a5 | Ng4+ Kd4 Nxh2 Kc4 | 40 -470"
    ),
    "threatening a fork of king and rook with Nc7+": (
        "r3k1nr/pp3ppp/8/8/8/2N5/PP3PPP/R3K2R w | h3 Ne7 | Nb5 Kd7 | 100 0"
    ),
    "puts off taking the bishop on b4. Better was 1.axb4.": (
        "6k1/5pp1/7p/8/1b6/P7/5PPP/2R3K1 w | Rc8+ Kh7 axb4 g6 | axb4 g6 | 700 500"
    ),
}
QUIET = {
    "loosens the pawns in front of the king": (
        "8/3b4/p4pk1/q1pp2pr/N1pP4/2P1Q3/5PP1/R5K1 w | g4 Rh8 dxc5 Bxg4 Kg2 Qc7 Rh1"
        " | dxc5 Rh7 c6 Bxc6 | -230 -330"
    ),
    "gives up the right to castle": (
        "r3kb1r/1ppq1p1p/p1n5/3p1p1Q/5P2/2N5/PPP3PP/4RKNR b kq | Kd8 h4 d4 Rd1"
        " | Be7 Nf3 O-O-O Qxf7 | 220 90"
    ),
    "spends a move on the queen with two bishops and a knight still at home": (
        "r1bqkbnr/pp1n1ppp/2pp4/8/3PPB2/2N5/PPP3PP/R2QKBNR b KQkq | Qb6 Qd2 Qxb2 Rb1 Qa3"
        " | Be7 Nf3 Ngf6 Bd3 | -80 -150"
    ),
    "striking at the centre pawn on d5. It also shuts in the bishop on c1": (
        "rnb1kb1r/ppq1pppp/2p2n2/3p4/3P4/P1N2P2/1PP1P1PP/1RBQKBNR w Kkq | Qd2 Nbd7 g3 e6"
        " | e4 dxe4 Nxe4 Nbd7 Bd3 | 10 -80"
    ),
    "makes a trade that brings Black's bishop into play": (
        "3R4/1p6/3b4/3b4/1P4kP/P5p1/5P1K/8 w | fxg3 Bxg3+ Kg1 Be4 | Kg1 gxf2+ Kxf2 Bg3+ | 40 -15"
    ),
    "leaves Black with doubled pawns on the f-file": (
        "r5kr/2pq1ppp/5Pb1/pp1P4/3Pp3/4B2P/PPPKQP2/3R3R b | gxf6 Bh6 Qxd5 Qe3"
        " | h6 fxg7 Rh7 h4 Qxd5 | -80 -220"
    ),
    "is the wrong way to take on f3: it leaves White with doubled pawns on the f-file": (
        "r1b2rk1/pppp1pp1/5n1p/1Bq1p3/2P1P3/P2P1nB1/2P2PPP/R2Q1RK1 w | gxf3 Nh5 c3 Qe7 d4 d6 Re1"
        " | Qxf3 d6 h3 a6 Ba4 b5 | -10 -135"
    ),
    "allows d5, taking space in the centre. Better was 1.Qd6.": (  # no storm, and no escape
        "rnbqr1k1/p2p1ppp/1pp5/3Q4/3N4/8/PPPN1PPP/2KR3R w | Qf3 d5 Rhe1 Bd7 Rxe8+ Qxe8"
        " | Qd6 Na6 Rhe1 Bb7 N2f3 Nc5 | 35 -130"
    ),
    "making a passed pawn on the f-file": (
        "1k6/2p3N1/p7/8/PP1n2p1/R2P2Pp/5PbP/2B1K3 w | Ra2 Nf3+ Kd1 Nxh2 Re2"
        " | f4 Nf3+ Kf2 Nxh2 f5 | 460 240"
    ),
    "taking the open b-file": (
        "4r2k/8/7p/Q3pR2/p1P3p1/P2PP1q1/3K4/8 b | Qg2+ Ke1 Qh1+ Ke2 | Rb8 Qxe5+ Qxe5 Rxe5 | 110 0"
    ),
    "takes the king away from the action. Better was 1…Kc6, bringing the king into play": (
        "8/3k4/Pb1p4/8/P1p1P1p1/2N5/5P2/5K2 b | Kc8 Nd5 Bc5 Ke2 | Kc6 Ke2 Ba7 Nd5 | -150 -230"
    ),
}


@pytest.mark.parametrize(("words", "case"), (TACTICS | QUIET).items())
def test_the_reason(words, case):
    assert words in said(decision_of(case))


def test_a_threat_is_one_only_if_a_pass_would_lose_to_it():
    case = "6k1/pp1q1p1p/6p1/8/4N3/7P/P4PP1/2R3K1 b | a6 Nf6+ Kg7 Nxd7 | Kg7 Rc2 | 200 -700"
    assert said(decision_of(case, [(-700, "-- Nf6+ Kg7 Nxd7")])).startswith("ignores the threat of")
    assert said(decision_of(case, [(190, "-- Nf6+ Kg7 Nxd7")])).startswith("allows Nf6+, forking")


def test_material_is_the_reason_only_if_the_score_agrees():
    case = "4k3/pp6/8/8/4b3/8/PP4N1/4K3 w | a3 Bxg2 | Ne3 Kd7 | 0 "
    assert "Bxg2 wins it" in said(decision_of(case + "-400"))
    assert "wins" not in said(decision_of(case + "-60"))


def test_a_gain_that_both_lines_have_is_no_reason():
    case = f"{chess.STARTING_FEN} | Nf3 d5 e3 | Nc3 d5 e3 | 80 0"
    assert said(decision_of(case)).endswith("I found no simple reason.")
    assert "developing the knight" in said(decision_of(case.replace("Nf3 d5 e3", "e3 d5 d3")))


def test_a_finding_carries_its_squares_pieces_and_line():
    decision = decision_of(next(iter(TACTICS.values())))
    fork = reasons.faults(decision)[0]
    assert (fork.kind, fork.role, fork.motif) == (Kind.FORK, Role.MISSED, "fork")
    assert fork.squares == (chess.H7, chess.C2) and fork.line == decision.best_moves[:3]
    assert [str(piece) for piece in fork.pieces] == ["k", "r"] and fork.trade.won == (chess.ROOK,)


def test_every_kind_can_be_worded_and_studied():
    worded_apart = {Kind.MATE, Kind.SACRIFICE}
    assert set(phrases._DOING) | set(phrases._FLAWS) | worded_apart == set(Kind)
    assert all(TEXTS[topics.TOPIC_OF[kind]].advice for kind in Kind)
    assert set(HABITS) == set(topics.TACTICS)


def test_a_topics_key_in_a_button_leads_back_to_it():
    assert all(topics.TOPIC_OF[Kind(topic.value)] is topic for topic in topics.Topic)


def test_a_discovered_check_keeps_its_motif_where_the_win_is_in_doubt():
    case = "4k3/q7/8/8/4N3/8/8/4R2K w | Kg2 Kd7 | Nc5+ Kd8 Ne6+ Ke7 Nd4+ Kd6 Nb5+ Kc5 Nxa7 | 60 0"
    assert "discoveredAttack" in {found.motif for found in reasons.faults(decision_of(case))}
