"""Material is won only if the loser's other defences have been tried, and lose as much."""

from dataclasses import replace

import chess
import pytest
from chess.engine import Cp, Mate

from bot.analysis import Line
from bot.tactics import reasons
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Decision, Tried
from bot.tactics.defences import defended
from bot.tactics.gains import gains
from tests.tactics.lines import NO_REASON, decision_of, moves_of, said, unanswered

PINNED = "r1bqr1k1/1pp2ppp/p1n1pn2/2bpP1B1/8/P1PB4/1P1NQPPP/2KR2NR b - - 0 11"
FORKED = "4rr2/ppq3k1/4ppb1/3p1np1/3P2Q1/P7/1PPBNR2/1K3R2 w - - 14 31"
CORNERED = "r1bqk2r/p2n1ppp/4pn2/1B6/1bPP1B2/4PN1P/2QN1PP1/R3K2R b KQkq - 1 13"
TRAPPED = "1r1qk2r/Q2nbppp/4p3/3p4/3N3P/6P1/PPP2P2/RN2K2R w - - 0 14"


def test_a_piece_that_the_engine_gives_up_by_choice_is_not_won():
    fen = "8/4rkpQ/4p2p/p1p2p2/4bP2/PB2P3/5KPP/8 w - - 8 36"
    lines = fen, "h3 Rb7 Bxe6+ Kxe6 g4 Kf6 Kg3", "Bd1 Kf6 Bh5 Rb7", "580 340"
    saved = "h3 Rb7 Bd1 Kf6 Qg8 Rb1 Ke2"
    assert said(decision_of(*lines, asides=[(350, saved)])).endswith(NO_REASON)
    assert "wins a bishop for a pawn" in said(decision_of(*lines, asides=[(-300, saved)]))
    # Until the rescue has been tried, nothing is said.
    untried = unanswered(*lines)
    [reason] = reasons.faults(replace(untried, is_final=False))
    assert any(each.is_answered_by(moves_of(fen, saved)) for each in reason.questions)
    assert said(untried).endswith(NO_REASON)


@pytest.mark.parametrize(
    ("score", "defence", "is_told"),
    [
        (-150, "Na5 Bb5 a6 Ba4 b5 Bc2 Nc6 O-O", False),
        (-400, "Na5 Bb5 a6 Ba4 b5 Bc2 Nc6 O-O", True),  # it keeps the pawn, at too high a price
        (-150, "Na5 Bb5 O-O Nxe5 Re8 Nf3 c6 Ba4", True),  # it loses the pawn too
    ],
)
def test_each_quoted_move_of_the_loser_has_to_be_as_good_as_any(score, defence, is_told):
    fen = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQK2R b KQkq - 0 5"
    lines = fen, "Na5 Bb5 Bb6 Nxe5 O-O Nf3 c6 Ba4", "a6 O-O d6 h3", "0 -150"
    decision = decision_of(*lines, asides=[(score, defence)])
    assert ("wins a pawn" in said(decision)) is is_told


def test_another_search_of_the_line_is_a_defence_too():
    fen = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQK2R b KQkq - 0 5"
    falls, holds = "Na5 Bb5 Bb6 Nxe5 O-O Nf3 c6 Ba4", "Na5 Bb5 a6 Ba4 b5 Bc2 Nc6 O-O"
    decision = decision_of(fen, [falls, falls, holds], "a6 O-O d6 h3", "0 -150")
    assert said(decision).endswith(NO_REASON)


def test_the_defence_that_loses_least_is_the_one_that_is_told():
    fen = "5rk1/2r2pp1/p1b1p2p/1pn5/8/1P1B3P/P1P1NPP1/1R1R2K1 w - - 6 21"
    lines = fen, "c4 Nxd3 cxb5 Be4 f3 Bg6 a4 a5", "Rbc1 Rfc8 c3 Kf8", "-30 -430"
    assert "wins a bishop for a pawn" in said(decision_of(*lines))
    retaken = (-440, "c4 Nxd3 Rxd3 Be4 Rbd1 Bxd3 Rxd3 Kh7 f3 g6")
    told = said(decision_of(*lines, asides=[retaken]))
    assert told.startswith("allows 21…Nxd3, which wins the exchange on balance")
    assert "22.Rxd3 Be4 23.Rbd1 Bxd3 24.Rxd3." in told


def tried(fen, score, text):
    return Tried(score, Continuation(chess.Board(fen), moves_of(fen, text)))


@pytest.mark.parametrize(
    ("fen", "line", "defence", "stands"),
    [
        # The bishop is thrown in on top of the knight.
        (PINNED, "Nd4 cxd4 Bxd4 Ngf3 Bxb2+ Kxb2 c5", "Nd4 cxd4 Bxd4 Ngf3 Bb6 exf6 g6 h3", False),
        # The knight is thrown in where the exchange would do.
        (
            FORKED,
            "Bb4 Ne3 Qg1 Nxf1 Nf4 gxf4 Bxf8+ Rxf8 Qxf1 Rh8",
            "Bb4 Ne3 Qg1 Nxf1 Bxf8+ Rxf8 Qxf1 Rh8",
            False,
        ),
        # The bishop goes in place of the rook.
        (CORNERED, "h6 Bc6 Ba6 Rxa6 O-O O-O", "h6 Bc6 O-O Bxa8 Nb6 Bc6", True),
        (CORNERED, "h6 Bc6 Ba6 Rxa6 O-O O-O", "h6 Bc6 Bb7 O-O O-O h4", False),
        # The knight goes in place of the queen, but nothing on the board shows that yet.
        (TRAPPED, "h5 Bc5 Nxe6 fxe6 Qa4 Kf7", "h5 Bc5 Qa4 Rb4 Qxb4 Bxb4+ c3 Bc5", False),
    ],
)
def test_what_the_loser_throws_in(fen, line, defence, stands):
    own, other = (tried(fen, Cp(500), text) for text in (line, defence))
    *_, gain = gains(not chess.Board(fen).turn, own, [own.line] * 2, [])
    assert bool(defended(gain, [other], first_choice=2)) is stands


def test_a_defence_that_is_mated_does_not_hold_the_piece():
    own = tried(TRAPPED, Mate(9), "h5 Bc5 Qa4 Rb4 Qxb4 Bxb4+ c3 Bc5")
    [gain] = gains(chess.BLACK, own, [own.line] * 2, [])
    assert defended(gain, [tried(TRAPPED, Mate(2), "h5 Bc5 Qa6 Rb6")], first_choice=2)
    assert not defended(gain, [tried(TRAPPED, Cp(3000), "h5 Bc5 Qa6 Rb6")], first_choice=2)


def test_a_recapture_that_the_engine_passes_up_has_to_fail():
    lines = "6k1/5pb1/7p/8/4n3/8/1B4PP/3Q2K1 w", "Ba3 h5 h3 h4", "Bxg7 h5 Bd4 h4 h3", "900 400"
    fails = decision_of(*lines, asides=[(900, "Bxg7 Kxg7 Qg4+ Kf8 Qxe4 Kg7 h3")])
    assert said(fails).endswith("the bishop on g7 (if 1…Kxg7, then 2.Qg4+ Kf8 3.Qxe4).")
    holds = decision_of(*lines, asides=[(800, "Bxg7 Kxg7 h3 Nf6 g3")])
    assert said(holds).endswith(NO_REASON) and said(unanswered(*lines)).endswith(NO_REASON)


@pytest.mark.parametrize(
    ("fen", "played", "best", "retaken"),
    [
        (
            "rn1qk1nr/pp2bppp/2p1p3/3pP1B1/3P4/3b1N2/PPP2PPP/RN1QK2R w KQkq - 0 7",
            "Qxd3 Bxg5 Nxg5 Qxg5 Nd2 Nd7",
            "Bxe7 Bxc2 Bxd8 Bxd1 Kxd1 Kxd8 Nc3 Nd7",
            "Bxe7 Nxe7 Qxd3 Qb6 Nbd2 Nd7 O-O",
        ),
        (
            "r1q1k2r/pNp2ppp/2n2n2/3p1b2/3P4/3BPN2/PP3PPP/R2QK2R b KQkq - 0 11",
            "Qxb7 Bxf5 O-O O-O Ne7 Bd3 c6",
            "Bxd3 Nc5 Bb5 a4 Bc4 Rc1 a5",
            "Bxd3 Qxd3 Qxb7 Qa3 Ne7 Rc1 c6",
        ),
    ],
)
def test_it_does_not_fail_to_a_capture_that_the_move_makes_too(fen, played, best, retaken):
    decision = decision_of(fen, played, best, "200 -100", asides=[(340, retaken)])
    assert said(decision).endswith(NO_REASON)


def test_a_piece_that_is_given_to_put_off_mate_says_so():
    fen = "6k1/4Qppp/2p1p3/8/rPK5/2B5/P1q4P/5R2 b - - 2 31"
    lines = fen, "Qxa2+ Kd3 Qd5+ Ke3 Qg5+ Qxg5 f6 Qg4 Kf7", "Qe4+ Kb3 Qd5+ Kc2", "0 -900"
    decision = decision_of(*lines)
    assert "wins the queen for a pawn: 32…Qd5+" in said(decision)
    rescue = tried(fen, Mate(-2), "Qxa2+ Kd3 Qd5+ Ke3 h6 Qxf7+ Kh7 Qxg7#")
    told = said(replace(decision, asides=[*decision.asides, rescue]))
    assert "wins the queen for a pawn with the help of a mate threat" in told


def test_a_far_off_mate_is_told_before_what_is_given_to_put_it_off():
    fen = "5b2/pk1Rp1p1/1pp5/6Np/qPB5/7P/5B2/r2R2K1 b - - 24 42"
    played = "Kb8 Bg3+ e5 Bxe5+ Bd6 Bxd6+ Kc8 Rc7+ Kb8 Re7+ Ka8 Re8+ Kb7 Rb8#"
    decision = decision_of(fen, played, "Kc8 Be6 Rxd1+ Rxd1+ Kb8", "0 #-7")
    rescues = ("Kb8 Bg3+ Kc8 Rd8+ Kb7 Rb8#", "Kb8 Bg3+ e5 Bxe5+ Ka8 Rd8+ Kb7 Rb8#")
    told = said(replace(decision, asides=[tried(fen, Mate(-2), text) for text in rescues]))
    assert told.startswith("allows a forced mate, starting with 43.Bg3+.")


def test_it_may_take_longer_to_fail_if_every_move_is_a_check():
    fen = "2r3k1/1q3p1p/4p1p1/8/3P4/2b1PN2/2Q2PPP/2R3K1 w - - 0 33"
    lines = fen, "Qxc3 Rxc3 Rd1 f6 Nd2 g5", "h4 Kg7 Ng5 Rc7", "190 -570"
    mated = (-3000, "Qxc3 Rxc3 Rxc3 Qb1+ Rc1 Qxc1+ Ne1 Qxe1#")
    told = said(decision_of(*lines, asides=[mated]))
    assert "(if 34.Rxc3, then 34…Qb1+ 35.Rc1 Qxc1+ 36.Ne1 Qxe1#)" in told


def test_after_a_sacrifice_is_taken_it_is_the_taker_who_needs_a_defence():
    fen = "rnbqr1k1/ppp2pp1/5p1p/8/1bBPP3/2N5/PP3PPP/2RQK1NR w K - 1 9"
    line = Line(Cp(20), moves_of(fen, "Bxf7+ Kxf7 Qb3+ Be6 Qxb4 b6 Nf3 Kg8"))
    decision = Decision(chess.Board(fen), line.moves[0], Cp(20), Cp(20), None, [line] * 2)
    [reason] = reasons.merits(replace(decision, is_final=False), offered=chess.F7)
    assert {question.moves for question in reason.questions} == {line.moves[:3]}
