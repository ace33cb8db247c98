"""What counts as a reason, and what does not."""

from dataclasses import replace

import chess
import pytest
from chess.engine import Cp

from bot.commentary.english.topics import HABITS, TEXTS
from bot.commentary.topics import TACTICS, TOPIC_OF
from bot.tactics import reasons
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Tried
from bot.tactics.findings import Kind, Role
from bot.tactics.gains import gains
from tests.tactics.lines import NO_REASON, decision_of, moves_of, said

LOOSE = "4k3/pp6/8/8/4b3/8/PP4N1/4K3 w"
FORK = "6k1/pp1q1p1p/6p1/8/4N3/7P/P4PP1/2R3K1 b"


def test_material_counts_only_at_two_depths():
    falls, escapes = "a3 Bxg2 Kf2 Bc6 Ke3", "a3 Kd7 Ne3 Kd6 Kd2"
    twice = said(decision_of(LOOSE, falls, "Ne3 Kd7 Kd2", "0 -400"))
    assert twice == "leaves the knight on g2 under attack: 1…Bxg2 wins it. Better was 1.Ne3."
    for played in ([falls], [falls, escapes]):
        once = said(decision_of(LOOSE, played, "Ne3 Kd7 Kd2", "0 -400"))
        assert once == f"takes White from level to clearly worse. Better was 1.Ne3. {NO_REASON}"


def test_what_falls_in_the_other_line_too_is_no_reason():
    decision = decision_of(LOOSE, "a3 Bxg2 Kf2 Bc6 Ke3", "Kf2 Bxg2 Ke3 Bc6 Kd4", "-300 -500")
    assert said(decision).endswith(NO_REASON)


def test_a_piece_that_the_other_line_only_trades_is_not_lost_anyway():
    fen = "r1bq3r/pp1p1k1p/2n1pbp1/2B5/2P1P1n1/1Q1P1P2/PP5P/RN2KB1R b KQ - 0 12"
    played = "Ne3 Bxe3 d6 Be2 a6"
    decision = decision_of(fen, played, "Qa5+ Kd1 Qxc5 fxg4 Rf8 Be2 Kg8", "630 135")
    assert said(decision) == "hangs the knight on e3 to 13.Bxe3. Better was 12…Qa5+."


def test_a_pawn_is_not_the_story_where_a_piece_is_in_sight():
    fen = "r1bqk2r/pppp1pp1/2n2n1p/3N4/2Bp1Q2/5N2/PPP2PPP/R3K2R w KQkq - 2 10"
    played, pawn = "Nxf6+ Qxf6 Qxf6 gxf6 O-O-O d6", "Nxc7+ Kf8 Nb5 d6 O-O a6 Na3"
    assert "wins the pawn on c7" in said(decision_of(fen, played, pawn, "340 0"))
    rook = "Nxc7+ Kf8 O-O d6 a3 a6 h3 Kg8 Rfe1 Kh7 Nxa8 Bd7 Bd3+ Kg8"
    assert said(decision_of(fen, played, [pawn, rook], "340 0")).endswith(NO_REASON)


def test_a_search_in_which_the_winner_goes_another_way_does_not_object():
    falls = "a6 Nf6+ Kg7 Nxd7 h6 a3"
    declined = ["a6 Nf6+ Kg7 Ng4 h5 Ne3", "a6 Nf6+ Kg7 Ne4 h5 Ng3"]
    decision = decision_of(FORK, [falls, falls, *declined], "Kg7 Rc2 h6", "200 -700")
    assert "wins the queen" in said(decision)


def test_most_searches_in_which_the_loser_has_the_choice_have_to_agree():
    falls, back = "a3 Bxg2 Kf2 Bc6 Ke3", "a3 Bxg2 Kd2 Kd7 Ke3 Bf3 Kxf3 Kd6 Ke3"
    for played, is_told in (([falls] * 2 + [back], True), ([falls] * 2 + [back] * 2, False)):
        assert bool(reasons.faults(decision_of(LOOSE, played, "Ne3 Kd7 Kd2", "0 -400"))) is is_told


def test_the_exchange_in_another_search_does_not_bear_out_a_piece():
    fen = "4k3/pp6/8/8/4b3/8/PP4N1/1R2K3 w"
    played = "Kd1 Bxg2 Kd2 Bc6 Ke3", "Kd1 Kd7 Kc1 Bxb1 Kxb1 Kd6 Kc2"
    line, exchange = (Continuation(chess.Board(fen), moves_of(fen, text)) for text in played)
    [gain] = gains(chess.BLACK, Tried(Cp(400), line), [line], [])
    assert exchange.most_kept(chess.BLACK, 11) >= gain.least
    assert not gain.is_matched_by(exchange, 11, gain.least)


def test_an_even_trade_afterwards_makes_no_second_gain():
    fen = "3rk3/pp6/8/8/4b3/8/PP4N1/3RK3 w"
    line = Continuation(chess.Board(fen), moves_of(fen, "a3 Bxg2 Rxd8+ Kxd8 Kf2 Bc6"))
    assert [gain.told for gain in gains(chess.BLACK, Tried(Cp(400), line), [line], [])] == [2]


def test_a_piece_that_the_move_only_trades_for_could_have_been_won():
    fen = "r1bqk1nr/pp1p2pp/4pb2/4B3/2BQ4/8/PPP2PPP/RN2K2R b KQkq - 1 11"
    lines = "Bxe5 Qxe5 Qf6 Qg3 Ne7", "Qa5+ Nd2 Qxe5+ Qxe5 Bxe5 O-O-O Ne7"
    told = said(decision_of(fen, *lines, "520 -20"))
    assert told.startswith("misses 11…Qa5+, which wins a bishop on balance")


def test_a_draw_is_told_and_not_what_is_taken_on_the_way():
    decision = decision_of("3q4/PK6/8/8/1k6/8/8/8 b", "Ka5 a8=Q+ Qxa8+ Kxa8", "Kc5 Ka6 Qa8", "#7 0")
    assert said(decision).startswith("allows a draw, with too little left to mate: 2.a8=Q+")


def test_a_pawn_that_queens_in_both_lines_is_no_reason():
    lines = "3R4/8/8/8/8/8/r3p1K1/4k3 w", "Rc8 Kd1 Kh3 e1=Q Kg4 Qe5"
    assert "promote the e-pawn" in said(decision_of(*lines, "Rd7 Rb2 Rd8 Ra2", "0 -900"))
    also = "Rb8 Rd2 Rb3 Rd1 Kf3 Kf1 Re3 e1=Q Rxe1+ Rxe1 Kf4"
    assert said(decision_of(*lines, also, "-480 -900")).endswith(NO_REASON)


def test_a_pawn_does_not_account_for_a_collapse():
    fen = "r2qk2r/pp3ppp/2n2n2/8/4P3/2N2N2/PP3PPP/R2QK2R w"
    lines = "Nb1 Nxe4 h3 h6 a3", "a3 h6 h3 a6"
    assert "1…Nxe4 wins it" in said(decision_of(fen, *lines, "0 -150"))
    assert said(decision_of(fen, *lines, "0 -700")).endswith(NO_REASON)


def test_a_line_whose_own_score_does_not_show_the_loss_is_no_reason():
    decision = decision_of(LOOSE, "a3 Bxg2 Kf2 Bc6 Ke3", "Ne3 Kd7 Kd2", "0 -400")
    doubted = [replace(line, score=Cp(-30)) for line in decision.lines[:2]]
    decision = replace(decision, lines=[*doubted, *decision.lines[2:]])
    assert not reasons.faults(decision)


def test_what_comes_straight_back_is_not_lost():
    fen = "3rr1k1/p4ppp/1p2q3/1Bpb4/3Rn3/1P2Q3/PBP2PPP/2K1R3 w - - 0 21"
    played = "Rxe4 Bxe4 Bxe8 Rxe8 f3 Bf5 Qxe6 Rxe6 Rxe6 Bxe6 Kd2 f6"
    assert said(decision_of(fen, played, "Rdd1 h6 h3 a6", "450 20")).endswith(NO_REASON)


def test_a_capture_past_eight_plies_is_no_reason():
    fen, waiting = "k7/8/8/8/8/8/7r/K5B1 w", " Kb1 Kb8 Ka1 Ka8"
    for rounds, is_told in ((0, True), (3, False)):
        best = f"{waiting * rounds} Bxh2 Kb7 Kb2 Kc6"
        assert bool(reasons.faults(decision_of(fen, "Bb6 Kb7 Be3 Kc6", best, "0 -400"))) is is_told


def test_a_net_count_says_that_it_is_one():
    fen = "5r1r/ppknRQ2/2pq1p2/3p3p/3P2p1/2N5/PPPN1PPP/R5K1 w - - 3 19"
    decision = decision_of(fen, "Re6 Rxf7 Rxd6 Kxd6 Re1 h4", "Qe6 h4 a3 a6", "500 -390")
    assert said(decision).startswith("allows 19…Rxf7, which wins a rook on balance: 20.Rxd6 Kxd6.")


def test_no_count_includes_a_piece_that_is_lost_either_way():
    fen = "4k2r/pp3N2/8/8/1b6/8/PP6/R4K2 b"
    decision = decision_of(fen, "Be1 Nxh8 a6 Rxe1+ Kd7 a3 Kd6", "a6 Nxh8 Kf8 a3 Bd6", "-400 -800")
    assert said(decision).endswith(NO_REASON)
    decision = decision_of(fen, "Be1 Rxe1+ Kd7 Nxh8 a6 a3 Kd6", "a6 Nxh8 Kf8 a3 Bd6", "-400 -800")
    assert said(decision).startswith("hangs the bishop on e1 to 2.Rxe1+.")


def test_a_pawn_in_another_search_does_not_bear_out_a_piece():
    fen = "4k3/pp6/8/8/4b3/8/PP4N1/4K3 w"
    played = ["a3 Bxg2 Kf2 Bc6 Ke3", "a3 Bxg2 Kf2 Bh3 Kg3 Bc8 Kf4"]
    assert "1…Bxg2 wins it" in said(decision_of(fen, played, "Ne3 Kd7 Kd2", "0 -400"))
    played[1] = "a3 Bxg2 Kf2 b5 Kxg2 b4 Kf3 bxa3 Ke3 axb2 Kd2"
    assert said(decision_of(fen, played, "Ne3 Kd7 Kd2", "0 -400")).endswith(NO_REASON)


def test_a_piece_that_hangs_is_told_before_the_far_off_mate_that_follows():
    fen = "5rk1/5ppp/4p3/R2pP3/p1r1q3/6PP/4QP1K/8 w - - 1 33"
    decision = decision_of(fen, "Rb5 Qxe2 Rb2 Qe1 Kg2 a3", "Qxe4 Rxe4 Kg2 g6", "-600 #-10")
    assert said(decision).startswith("leaves the queen on e2 under attack: 33…Qxe2 wins it.")


def test_the_wrong_capture_is_told_by_what_it_drops():
    fen = "1kr3r1/pb1qb3/1p1p1p1p/3PpPP1/2Pp2P1/1P1P2B1/P2Q2B1/2KR3R b - - 0 21"
    decision = decision_of(fen, "fxg5 Rxh6 Rh8 Rdh1 a6", "hxg5 a4 Rh8 Kb2 a6", "-170 -330")
    assert said(decision).startswith("leaves the pawn on h6 under attack: 22.Rxh6 wins it.")


def test_the_reply_that_was_played_may_show_what_the_engines_does_not():
    quiet, falls = "a3 Kd7 Ne3 Kd6 Kd2", "a3 Bxg2 Kf2 Bc6 Ke3"
    decision = decision_of(LOOSE, [quiet, quiet, falls, falls], "Ne3 Kd7 Kd2", "0 -400")
    assert "1…Bxg2 wins it" in said(decision)


def test_a_move_that_threatens_nothing_wins_only_what_is_already_under_attack():
    fen = "r3kbnr/4pppp/p1N5/2pp1b2/3P1B2/4P3/P1qN1PPP/R2QK2R w KQkq - 0 10"
    lines = fen, "Qf3 Nf6 O-O Qxd2 Bg3 Qd3 Ne5 Qe4", "dxc5 Qxd1+ Rxd1 Bc2 Rc1 Ba4", "25 -210"
    assert said(decision_of(*lines)).endswith(NO_REASON)
    fen = "r3r1k1/1p1b1ppp/p1pbpq2/6B1/3P1n2/2P2N2/PPB1QPPP/R3R1K1 w - - 5 16"
    lines = fen, "Qd2 Nh3+ gxh3 Qxf3 Be4 Qh5", "Qd1 Kh8 Bxf6 gxf6 g3 Ng6", "540 -10"
    assert "by trapping the queen on f6" in said(decision_of(*lines))


@pytest.mark.parametrize(
    ("fen", "text", "too_soon"),
    [
        (
            "2kr3r/1q1p1ppp/p1n1p1bn/2P3N1/1pB2PP1/8/PB2Q2P/R4RK1 b - - 2 22",
            "Nb8 Bxg7 Nxg4 Bxh8 Rxh8 Qxg4 h6 Nf3 Qe4 Rac1",
            5,
        ),
        (
            "4r3/1pp2p1k/p4q1p/8/3P2QP/P3nN2/1PP1r1PR/R5K1 w - - 3 25",
            "Qd7 Rxg2+ Rxg2 Qxf3 Qxf7+ Qxf7 Rg3 Rg8 Rxg8 Qf3 Rg4 Qxg4+ Kf2",
            9,
        ),
    ],
)
def test_a_count_does_not_stop_while_another_piece_is_about_to_fall(fen, text, too_soon):
    line = Continuation(chess.Board(fen), moves_of(fen, text))
    ends = [gain.told for gain in gains(line.boards[1].turn, Tried(Cp(600), line), [line] * 3, [])]
    assert too_soon in line.ends_of_exchanges and too_soon not in ends


def test_a_race_names_a_pawn_only_if_two_searches_queen_that_one():
    fen = "8/2p5/3p4/pp3k1p/5P2/PPP2K1P/8/8 b - - 0 40"
    start, played = "a4 b4 h4 Ke3 c6 Kf3 c5", "c5 c4 b4 a4 d5 cxd5 c4 Ke2 c3 Kd1 Kf6"
    c_pawn = (
        f"{start} c4 cxb4 Ke3 b3 Kd2 bxc4 Kd1 Kxf4 Kd2 Ke4 Kc3 Ke3 Kxc4 b2 Kd5 Kf4 Kxd6 b1=Q Ke7"
    )
    h_pawn = f"{start} Ke3 cxb4 cxb4 d5 Kd4 Kxf4 Kxd5 Kg3 Kc6 Kxh3 Kxb5 Kg4 Ka6 h3 b5 h2 b6 h1=Q b7"
    assert "promote the c-pawn" in said(decision_of(fen, played, c_pawn, "495 0"))
    assert said(decision_of(fen, played, [c_pawn, h_pawn], "495 0")).endswith(NO_REASON)


def test_a_pawn_is_not_won_if_one_search_gets_it_back():
    fen = "r4rk1/p3bpp1/2p2n1p/1q1pp3/N3P2B/1PP5/P3QPPP/R3R1K1 w - - 1 17"
    kept, back = (
        f"Rad1 g5 Bg3 dxe4 {end}"
        for end in ("c4 Qa5 f3 Bb4 Rf1 Rad8 fxe4", "Nb2 Qxe2 Rxe2 Nd5 Bxe5 f5")
    )
    rest = "Bxf6 Bxf6 c4 Qa5 h3 h5", "170 -20"
    assert "wins a pawn" in said(decision_of(fen, [kept, kept], *rest))
    assert said(decision_of(fen, [kept, kept, back], *rest)).endswith(NO_REASON)


def test_an_offer_that_is_best_declined_is_not_what_the_move_loses():
    fen = "5rk1/5ppp/3qbn2/2p1p1B1/1n1pP3/3P1NPP/1PPQ1PB1/5RK1 w - - 2 19"
    played = ["Bh6 Ne8 Bg5 h6 Bh4 f6"] * 2 + ["Bh6 gxh6 Qxh6 Bd7 Ng5 Rc8 f4 Rc6"] * 2
    lines = fen, played, "Bxf6 gxf6 Nh4 Kg7 Ra1 Qd7"
    assert said(decision_of(*lines, "210 -10")).endswith(NO_REASON)
    for scores in ("0 -220", "450 -10"):
        assert said(decision_of(*lines, scores)).startswith("loses a bishop for a pawn")


def test_a_trade_before_a_capture_that_the_move_makes_too_wins_nothing():
    fen = "r1bqk2r/pppp1ppp/8/3np3/1bBnP3/3P4/PPPB1PPP/R2QK1NR w KQkq - 0 7"
    played = "exd5 Qg5 c3 Qxg2 cxd4 Qxh1 Qg4 Bxd2+ Kxd2 Qxh2 Qxg7 Qf4+ Kc2 Rf8"
    best = "Bxd5 Bxd2+ Qxd2 c6 c3 cxd5 cxd4 dxe4 dxe5 exd3 Qxd3 O-O"
    assert said(decision_of(fen, played, best, "-10 -110")).endswith(NO_REASON)


def test_being_mated_comes_before_the_queen_that_could_have_been_won():
    fen = "6k1/4Qppp/2p1p3/8/rPK5/2B5/q6P/5R2 w - - 0 32"
    played = "Kc5 Qd5+ Kb6 Qb5+ Kc7 Ra7+ Kc8 Rxe7 Rxf7 Qb7+ Kd8 Qd7#"
    told = said(decision_of(fen, played, "Kd3 Qd5+ Ke3 Qg5+ Qxg5 f6 Qg4 Kf7", "900 #-6"))
    assert told.startswith("allows a forced mate, starting with 32…Qd5+.")


def test_a_race_is_quoted_up_to_the_trade_that_starts_it():
    fen = "8/6k1/p7/5K1Q/3P4/8/5q2/8 w - - 0 41"
    played = "Kg5 Qd2+ Kh4 Qh2+ Kg5 Qxh5+ Kxh5 a5 Kg5 a4 Kf5 a3 Ke4 a2 Kd3 a1=Q Kc4 Kf6"
    told = said(decision_of(fen, played, "Ke5 Qf6+ Ke4 Qe6+ Kd3 Qc6", "0 -580"))
    assert "promote the a-pawn: 42.Kh4 Qh2+ 43.Kg5 Qxh5+ 44.Kxh5, and so on." in told


def test_a_threat_is_one_only_if_a_pass_would_lose_to_it():
    lines = FORK, "a6 Nf6+ Kg7 Nxd7 h6 a3", "Kg7 Rc2 h6", "200 -700"
    fork = "2.Nf6+, which wins the queen by forking the king and the queen on d7: 2…Kg7 3.Nxd7."
    ignored = decision_of(*lines, passed=(-700, "-- Nf6+ Kg7 Nxd7"))
    assert said(ignored).startswith(f"ignores the threat of {fork}")
    assert reasons.faults(ignored)[0].kind is Kind.IGNORES_THREAT
    allowed = decision_of(*lines, passed=(190, "-- Nf6+ Kg7 Nxd7"))
    assert said(allowed).startswith(f"allows {fork}")
    assert reasons.faults(allowed)[0].kind is Kind.FORK


@pytest.mark.parametrize(
    ("words", "case"),
    {
        "allows a draw by perpetual check: 2.Qf7+ Kh8 3.Qf8+ Kh7 4.Qf7+.": (
            "7k/8/5Q2/P6p/1P5P/6K1/4r1P1/1rq5 b | Kh7 Qf7+ Kh8 Qf8+ Kh7 Qf7+ | Kg8 Qd8+ Kf7 | 520 0"
        ),
        "allows a back-rank mate in 1: 2.Rd8#.": (
            "r5k1/5ppp/8/8/8/8/5PPP/3R2K1 b | Ra2 Rd8# | h6 h3 | 0 #-1"
        ),
        "misses mate in 2: 1.Rb8+ Kh7 2.Bb1#.": (
            "7k/8/7P/6K1/1R6/8/B5P1/4N3 w | Kh5 Kh7 | Rb8+ Kh7 Bb1# | #2 1500"
        ),
        "allows 2.b6, which goes on to promote the b-pawn: 2…Kf7 3.b7 Ke7 4.b8=Q.": (
            "8/8/4k3/1P6/8/8/8/K7 b | Kf6 b6 Kf7 b7 Ke7 b8=Q Ke6 Kb2 | Kd6 b6 Kc6 Kb2 | 0 -900"
        ),
    }.items(),
)
def test_the_other_outcomes(words, case):
    assert said(decision_of(*case.split(" | "))).startswith(words)


def test_a_threat_of_mate_may_stand_in_for_an_outcome():
    fen = "3k3r/ppp2ppp/2bb2q1/3n4/3P4/5N1P/PPP2PP1/RN1Q1RK1 b - - 0 14"
    lines = fen, "Re8 Qd3 Qh5 Nc3", "Nf4 g3 Qh5 Nbd2 f6"
    told = "misses 14…Nf4, which starts an attack on the king, threatening Qxg2#."
    assert said(decision_of(*lines, "500 50")) == told
    assert said(decision_of(*lines, "100 -50")).endswith(NO_REASON)


def test_a_threat_is_not_told_if_its_line_never_comes_to_rest():
    fen = "2r5/k1p5/p6p/1r6/R1N1ppq1/1PQ5/2R2PPK/8 w - - 0 34"
    lines = fen, "Rxa6+ Kb7 Rxh6 Rh5+ Rxh5 Qxh5+ Qh3 Qd5", ["Qd4+ Kb7 Na5+ Ka8 Nc6"], "460 320"
    assert said(decision_of(*lines)).endswith(NO_REASON)


@pytest.mark.parametrize(
    ("fen", "played", "best"),
    [
        ("r1b5/ppk3p1/1np2r1p/4p3/8/B1P5/P1P1BPPP/R2R2K1 w", "c4 Be6 h3 a6", "Be7 Rf7 Bh4 a6 h3"),
        (
            "rnbqk2r/pp4pp/2pbpn2/3p1p2/2P2B2/2NPPN2/PP3PPP/R2QKB1R w KQkq - 1 7",
            "Be2 Bxf4 exf4 O-O O-O",
            "Bg3 O-O Be2 a6",
        ),
    ],
)
def test_tempo_trades_and_pawn_structure_are_no_reason(fen, played, best):
    assert said(decision_of(fen, played, best, "200 20")).endswith(NO_REASON)


def test_a_line_that_is_shown_does_not_stop_in_the_middle_of_a_trade():
    fen = "3rk3/pp6/8/8/4b3/8/PP4N1/3RK3 w"
    decision = decision_of(fen, "a3 Bxg2 Rxd8+ Kxd8 Kf2 Bc6", "Ne3 Rd6 a3", "0 -400")
    [reason] = reasons.faults(decision)
    assert (reason.role, reason.told) == (Role.ALLOWED, 2)
    assert reason.line == moves_of(fen, "a3 Bxg2 Rxd8+ Kxd8")


def test_every_topic_can_be_studied():
    assert all(TEXTS[topic].advice for topic in TOPIC_OF.values())
    assert set(HABITS) == set(TACTICS)
