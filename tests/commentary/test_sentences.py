"""What is said with a real engine, and that every view of a review agrees."""

import io
import json
import re
from dataclasses import replace

import chess
import chess.pgn
import pytest
from chess.engine import Cp, Mate

from bot.analysis import LICHESS, Analysis, Effort, Evaluation, Line
from bot.engine.analyser import LocalAnalyser
from bot.games.game import Game
from bot.review import board_views, insights, story
from bot.review.annotated import annotated_pgn
from bot.review.as_json import review_json
from bot.review.build import build_review
from bot.review.explain import reasons_of, sentence
from bot.review.highlights import shown_alternative
from bot.review.store import StoredReview
from bot.review.wording import phase_figure, verdict
from bot.runtime.idle_time import IdleTime
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, Scheme
from bot.scoring.phases import Phase
from bot.tactics.findings import Role
from bot.training.figures import summarise
from bot.training.key_moments import KeyMoment
from bot.training.practice_engine import PracticeEngine
from cogs.review.story import story_page
from tests.samples import LEGAL, OPERA, game_of, pgn, random_moves


async def reviewed(pool, game, effort=Effort.QUICK, scheme=Scheme.CHESSCOM, given=None):
    game = game_of(game) if isinstance(game, str) else game
    analysis = await LocalAnalyser(pool).analyse(game, effort, lambda _: None, given)
    return build_review(game, analysis, scheme)


RETI = (
    "1. e4 c6 2. d4 d5 3. Nc3 dxe4 4. Nxe4 Nf6 5. Qd3 e5 6. dxe5 Qa5+ 7. Bd2 Qxe5 8. O-O-O Nxe4 "
    "9. Qd8+ Kxd8 10. Bg5+ Kc7 11. Bd8#"
)


def scored(text, *centipawns, scheme=Scheme.LICHESS):
    """A review from given scores, with no lines."""
    positions = tuple(Evaluation(Cp(score)) for score in centipawns)
    return build_review(game_of(text), Analysis(positions, LICHESS), scheme)


@pytest.mark.parametrize(
    ("fen", "san", "said", "unsaid"),
    [
        (
            "r1b2rk1/pn3pb1/2pq2Qp/4p3/1PB5/P7/1BPP1PPP/RN3RK1 w - - 1 19",
            "Re1",
            "leaves the queen on g6 under attack",
            "bishop",
        ),
        ("r5k1/p1p3pp/2p5/3q4/2NR4/2P2Q2/PP4PP/7K b - - 8 26", "Qe5", "Nxe5", "rook"),
        ("3rr1k1/p5pp/1p1NRn2/8/8/5P2/PP4PP/3R2K1 w - - 1 24", "Nxe8", "24.Nxe8", "hang"),
        (
            "3rr1k1/p4ppp/1p2q3/1Bpb4/3Rn3/1P2Q3/PBP2PPP/2K1R3 w - - 0 21",
            "Rxe4",
            "21.Rxe4??",
            "a rook for a knight",
        ),
        (
            "r5k1/pp3ppp/4pn2/8/1P6/P4QPq/2B4P/5RK1 b - - 0 27",
            "Ng4",
            "allows a back-rank mate in 3: 28.Qxf7+",
            "starting",
        ),
        (
            "8/3b2pk/2rP3p/3Q1p2/q4P2/4p2P/6P1/3RB2K b - - 3 37",
            "Be6",
            "allows a draw by perpetual check: 38.Qxe6",
            "bishop",
        ),
        # 19.Be7 Re6 keeps the rook, and is no worse than giving it.
        ("r1b5/ppk3p1/1np2r1p/4p3/8/B1P5/P1P1BPPP/R2R2K1 w - - 4 19", "c4", "19.Be7", "exchange"),
        (
            "5r1r/ppknRQ2/2pq1p2/3p3p/3P2p1/2N5/PPPN1PPP/R5K1 w - - 3 19",
            "Re6",
            "a rook on balance",
            "19.Rxf7",
        ),
        # It takes a rook.
        ("4r3/ppp3k1/2n3pp/b2Q4/3Pr2q/2P5/PPB3P1/R4RK1 w - - 1 24", "Bxe4", "24.Rf7+", "hangs"),
        # Both moves take the pawn.
        (
            "rn2kbnr/ppq1p1pp/2p2P2/3p1b2/N1P2P2/5N2/PP1B2PP/R2QKB1R b KQkq - 0 10",
            "gxf6",
            "10…Nxf6",
            "wins a pawn",
        ),
        # 54.Rxh6+ takes one back.
        ("8/2K5/2P1k2p/6p1/4r1P1/6R1/8/8 w - - 1 53", "Rh3", "53.Rh3", "pawn on g4"),
        # 12.cxb4 takes it back.
        (
            "rn1qk1nr/1pp3pp/1b2pp2/p2pP3/bP1P4/PNP2N2/3B1PPP/R2QKB1R w KQkq - 2 11",
            "Bd3",
            "11.Bd3",
            "wins a pawn on balance: 12.c4",
        ),
        (
            "r2r2k1/p4ppp/2N1b3/b4q2/3B4/P7/4QPPP/1R3RK1 b - - 0 23",
            "Rd6",
            "by forking the king and the queen on f5",
            "simple",
        ),
        # The bishop falls after either capture.
        ("r3n3/6pk/6p1/3Q2P1/4p2P/8/3pqP2/B2R2K1 w - - 4 35", "Rxd2", "35.Qxd2", "bishop"),
    ],
)
async def test_the_reason_is_the_one_that_a_coach_would_give(pool, fen, san, said, unsaid):
    game = Game((chess.Board(fen).parse_san(san),), fen=fen)
    [move] = (await reviewed(pool, game, Effort.STANDARD, Scheme.LICHESS)).moves
    text = sentence(move, reasons_of(game, move))
    assert said in text and unsaid not in text


async def test_a_better_move_that_draws_by_repetition_is_not_played_on(pool):
    board = chess.Board("2k2b2/p2Rp1p1/1pp5/6Np/qPB5/7P/5B2/r2R2K1 w - - 0 35")
    checks = "Rd8+ Kb7 Rd7+ Kc8 Rd8+ Kb7 Rd7+ Kb8"
    game = Game(tuple(map(board.push_san, checks.split())), fen=board.root().fen())
    last = (await reviewed(pool, game, Effort.STANDARD, Scheme.LICHESS)).moves[-1]
    assert last.why.endswith("Better was 38…Kc8.")
    assert last.line == (chess.Move.from_uci("b7c8"),)


async def test_a_move_is_not_the_only_one_if_a_slower_one_wins_the_race_too(pool):
    fen = "8/p5pp/1p1k1p2/5P1P/P1PK2P1/8/8/8 b - - 0 36"  # 36…Kc6 wins as well
    game = Game((move := chess.Move.from_uci("h7h6"),), fen=fen)
    best, next_best = Line(Cp(-380), (move,)), Line(Cp(-60), (chess.Move.from_uci("a7a5"),))
    reply = Line(best.score, (chess.Move.from_uci("d4d3"),))
    positions = Evaluation(best.score, best, next_best), Evaluation(best.score, reply)
    scores = Analysis(positions, LICHESS)
    assert build_review(game, scores, Scheme.LICHESS).moves[0].highlight is Label.GREAT
    assert not (await reviewed(pool, game, Effort.STANDARD, given=scores)).moves[0].highlight


@pytest.mark.parametrize("moves", [OPERA, random_moves(7, 50), random_moves(8, 50)])
async def test_every_view_agrees(pool, moves):
    found = await reviewed(pool, moves)
    for review in (build_review(found.game, found.analysis, scheme) for scheme in Scheme):
        scores = {m.board.epd(): m.before.score for m in review.moves}
        for move in review.moves:
            if other := shown_alternative(move):
                assert not move.better or other.score == move.before.score
                assert not move.highlight or seen_by(move.colour, other.score) <= move.facts.after
            for showing in board_views.Showing if move.mark else ():
                for view in board_views.played_out(review, move, showing):
                    assert scores.get(view.board.epd(), view.score) == view.score


async def test_reasons_are_in_the_json(pool):
    review = await reviewed(pool, LEGAL)
    printed = json.loads(json.dumps(review_json(review)))["moves"]
    assert printed[9]["motifs"] == ["mate"]
    assert printed[9]["findings"][0] == {
        "kind": "mate",
        "role": "allowed",
        "squares": ["e7"],
        "pieces": ["k"],
        "line": ["g4d1", "c4f7", "e8e7", "c3d5"],
        "index": 3,
        "material": None,
        "mate_in": 2,
        "certain": True,
    }
    assert (printed[2]["why"], printed[2]["comment"]) == (None, "2.Nf3 is a book move.")


async def test_only_key_moments_are_checked_and_the_checks_are_stored(pool):
    fen = "6k1/pp1q1p1p/6p1/8/4N3/1P5P/P4PP1/2R3K1 b - - 0 18"
    review = await reviewed(pool, pgn("18... a6 19. Nf6+ Kg7 20. Nxd7 h6 21. Rc7", FEN=fen))
    assert "ignores the threat of 19.Nf6+, which wins the queen" in review.moves[0].why
    assert review.moves[0].before.checks and not review.moves[-1].before.checks
    assert Analysis.from_json(json.loads(json.dumps(review.analysis.to_json()))) == review.analysis


async def test_lichess_scores_get_no_reason_until_it_is_checked_and_nothing_read_changes(pool):
    fen = "3q2k1/pp3p1p/6p1/8/4N3/8/P4PPP/6K1 b"
    game = game_of(pgn("18... Qd7 19. Nf6+ Kg7 20. Nxd7", FEN=fen))
    given = Analysis(tuple(Evaluation(Cp(each)) for each in (-600, 500, 500, 500, 500)), LICHESS)
    first = build_review(game, given, Scheme.LICHESS).turning_point
    assert first.why == "1…Qd7?? takes Black from winning to lost."
    later = (await reviewed(pool, game, scheme=Scheme.LICHESS, given=given)).turning_point
    assert "by forking" in later.why and verdict(later).startswith(verdict(first))


async def test_a_line_stops_where_the_game_does(pool):
    fen = "3q1bkn/pp3p1p/6p1/8/4N3/1P6/P4PPP/2R1R1K1 b - - 0 18"  # the king has one square
    review = await reviewed(pool, pgn("18... Qd7 19. Nf6+ Kg7", FEN=fen), scheme=Scheme.LICHESS)
    error = review.moves[0]
    assert "wins the queen" in error.why and "Nxd7" not in error.why
    assert "f6d7" not in json.dumps(review_json(review))
    assert board_views.line_of(error, board_views.Showing.WHY)[1] == review.game.moves


async def test_try_again_accepts_a_move_that_scores_what_the_answer_is_shown_to(pool):
    board = chess.Board("6k1/r4pp1/7p/3n4/8/7P/5PP1/3R2K1 w")
    answer, other = (board.parse_san(san) for san in ("Rxd5", "Kf1"))
    engine = PracticeEngine(pool, IdleTime())
    wrong = await engine.grade(board, other, Line(Cp(2000), (answer,)), Scheme.LICHESS)
    assert not wrong.is_right
    assert (await engine.grade(board, other, Line(wrong.played.score, (answer,)))).is_right


async def test_a_slower_mate_is_right_but_not_best(pool):
    board = chess.Board("6k1/8/6K1/8/8/8/8/R7 w")
    answer, slower = Line(Mate(1), (board.parse_san("Ra8#"),)), board.parse_san("Rf1")
    grade = await PracticeEngine(pool, IdleTime()).grade(board, slower, answer, Scheme.CHESSCOM)
    assert (grade.label, grade.is_right) == (Label.EXCELLENT, True)
    assert (
        await PracticeEngine(pool, IdleTime()).grade(board, slower, answer, Scheme.LICHESS)
    ).is_right


async def test_an_unlabelled_last_move_keeps_its_motif_and_gives_no_line_away(pool):
    game = pgn("Kh8", FEN="6k1/8/6K1/8/8/8/8/5R2 b - - 0 1")
    [move] = (await reviewed(pool, game, scheme=Scheme.LICHESS)).moves
    assert not move.mark and "mate" in move.motifs
    assert "Rf8" not in sentence(move, move.reasons)


async def test_a_great_move_says_what_the_next_best_allows(pool):
    fen = "r2qr1k1/pp1n1pbp/2p2np1/3P4/3Pp3/1P2PB2/PB1N1PPP/R2QR1K1 w - - 0 13"
    [move] = (await reviewed(pool, pgn("dxc6", FEN=fen), Effort.STANDARD)).moves
    assert move.highlight is Label.GREAT and move.reasons[-1].role is Role.AVOIDED
    assert re.search(r"The next best, 13\.\w+, .*pawn on d5", move.why)


async def test_morphys_knight_is_brilliant(pool):
    move = (await reviewed(pool, OPERA, Effort.STANDARD)).moves[18]
    assert move.highlight is Label.BRILLIANT and "10.Nxb5!! offers the knight on b5" in move.why


async def test_taking_a_hanging_piece_is_no_highlight_whatever_its_label(pool):
    review = await reviewed(pool, "1. d4 d5 2. Nf3 Nf6 3. e3 Bh3 4. gxh3 e6")
    taken = review.moves[6]
    assert (taken.label, taken.highlight) == (Label.GREAT, None)
    assert not insights.highlights(review) and story.best_moment(review, chess.WHITE) is None


async def test_a_nearly_forced_move_in_a_lost_game_is_no_best_moment(pool):
    fen = "2kr3r/ppp2ppp/4bn2/2b1p3/4P3/PPNB3P/2PBn1P1/R4RK1 w - - 0 14"
    assert story.best_moment(await reviewed(pool, pgn("Kh2", FEN=fen)), chess.WHITE) is None


async def test_a_mistake_in_a_game_that_is_lost_already_is_no_lesson_and_no_weakness(pool):
    fen = "r5k1/5ppp/8/8/8/2N1B3/5PPP/3R2K1 b - - 0 30"
    review = await reviewed(pool, pgn("Ra2 Rd8#", FEN=fen), scheme=Scheme.LICHESS)
    error = review.moves[0]
    assert error.is_error and error.reasons and not story.lessons(review, chess.BLACK)
    assert KeyMoment.of(review, error).weakness is None


async def test_explained_moments_come_first_and_every_other_offers_both_lines(pool):
    review = await reviewed(pool, random_moves(3, 70))
    moments = insights.key_moments(review)
    explained = [bool(move.reasons) for move in moments]
    assert explained == sorted(explained, reverse=True) and set(explained) == {True, False}
    bare = next(move for move in moments if move.is_error and not move.reasons)
    assert all(board_views.played_out(review, bare, each) for each in board_views.Showing)


def test_a_phase_that_was_played_in_a_decided_game_gets_no_accuracy():
    game = game_of(OPERA)
    scores = [15] * 12 + [900] * (len(game.moves) - 12)
    analysis = Analysis(tuple(Evaluation(Cp(score)) for score in scores), LICHESS)
    review = build_review(game, analysis, Scheme.LICHESS)
    figures = {phase: phase_figure(review, review.black, phase) for phase in review.black.phases}
    assert figures.pop(Phase.OPENING).endswith("%") and set(figures.values()) == {"decided"}
    summary = summarise(StoredReview("", game, analysis), chess.BLACK)
    assert list(summary.figures.phases) == [Phase.OPENING]


def test_the_clock_explains_haste_as_well_as_time_trouble():
    def remark(control, *clocks):
        moves = " ".join(
            f"{san} {{[%clk 0:{left}]}}"
            for san, left in zip(["e4", "e5", "Ba6"], clocks, strict=True)
        )
        review = scored(pgn(moves, TimeControl=control), 15, 20, 20, -400)
        return insights.clock_remark(review, review.moves[2])

    assert (
        remark("600+5", "10:00", "10:00", "10:03")
        == "Played in 2 seconds, with 10:03 on the clock."
    )
    assert remark("600+5", "10:00", "10:00", "09:40") is None
    assert remark("600", "10:00", "10:00", "00:20") == "Time trouble: 0:20 left."
    assert remark("60+0", "01:00", "01:00", "01:00") is None


def test_the_story_is_told_from_each_side():
    review = scored(
        pgn("e4 e5 Nf3 Nc6 h4 a5 Ba6 bxa6", "1-0"), 15, 20, 20, 20, 20, 0, 0, -600, -600
    )
    assert story.story(review, chess.WHITE) == (
        "The game turned on your 4.Ba6??, which took you from level to lost. "
        "You won on move 4, though on the board you were lost."
    )
    assert "your opponent's 4.Ba6??" in story.story(review, chess.BLACK)
    assert insights.book_summary(review, chess.BLACK) == (
        "Your opponent left the opening book with 3.h4 (it has 3.Bb5, 3.Bc4 or 3.d4), "
        "and you with 3…a5."
    )
    assert [insights.book_remark(review, move, chess.WHITE) for move in review.moves[3:6]] == [
        None,
        "This is where you left the opening book, which has 3.Bb5, 3.Bc4 or 3.d4.",
        "This is where your opponent left the opening book, which has no move here.",
    ]


def test_a_move_in_a_lost_game_is_not_called_sound():
    move = scored("1. e4 f6 2. d4 g5", 1500, 1500, 1500, 1500, 1500).moves[3]
    assert sentence(move, ()) == "2…g5 changes little in a game that is decided."


def test_an_error_that_is_handed_straight_back_is_no_turning_point():
    moves = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. d3 Bc5 1-0"
    assert scored(moves, 0, 0, 500, 20, 300, 300, 300, 300, 300).turning_point.bare == "2…Nc6"
    assert scored(moves, 0, 0, 500, 90, 90, 90, 90, 90, 90).turning_point.bare == "1…e5"


async def test_a_story_has_at_most_three_lessons_on_different_topics_in_eighty_words(pool):
    review = await reviewed(pool, random_moves(3, 70))
    page, _ = story_page(review, chess.WHITE, None)
    assert len(f"{page.title} {page.description}".split()) <= 80 and not page.fields
    lessons = story.lessons(review, chess.WHITE)
    assert len(lessons) == 3
    assert all(move.colour == chess.WHITE for moves in lessons.values() for move in moves)


def test_highlights_are_brilliant_first_and_then_quiet_before_a_capture():
    review = scored("1. e4 d5 2. exd5 Nf6 3. d4 Nxd5", *[0] * 7)
    praise = [None, None, Label.GREAT, Label.GREAT, None, Label.BRILLIANT]
    moves = tuple(replace(m, highlight=each) for m, each in zip(review.moves, praise, strict=True))
    shown = insights.highlights(replace(review, moves=moves))
    assert [move.san for move in shown] == ["Nxd5", "Nf6", "exd5"]


def downloaded(text, *centipawns):
    written = annotated_pgn(scored(text, *centipawns))
    game = chess.pgn.read_game(io.StringIO(written))
    assert not game.errors
    return written, list(game.mainline())


def test_the_members_notes_stay_whatever_their_language():
    moves = (
        "1. e4 e5 2. Sf3!? $14 (2. Lc4 {oder} Sf6 (2... Lc5?!) 3. d3) (zu langsam) Sc6 (2... Dh1)"
    )
    written, nodes = downloaded(pgn(moves, Annotator="Ann"), 15, 20, 20, 20, 20)
    assert "( 2. Bc4 { oder } 2... Nf6 ( 2... Bc5 $6 ) 3. d3 )" in " ".join(written.split())
    assert nodes[2].nags == {5, 14} and "(zu langsam)" in nodes[2].comments[0]
    assert "(2... Dh1)" in nodes[3].comments[0] and '; Ann"]' in written


def test_a_download_that_is_sent_in_again_has_one_verdict_a_move():
    first, nodes = downloaded(pgn("1. e4 e5 2. Ba6! {bold} bxa6"), 15, 20, 20, -600, -600)
    assert nodes[2].nags == {4} and "Marked ! in the original." in " ".join(nodes[2].comments)
    second, nodes = downloaded(first, 15, 20, 20, -100, -100)
    assert "Blunder" not in second and second.count("Mistake.") == 1 and "bold" in second
    assert nodes[2].nags == {2}


def test_variations_past_the_limits_are_kept_as_text():
    nested = "".join(f"(1. {'de'[depth % 2]}3 " for depth in range(40)) + ")" * 40
    long = "(1... Nf6 " + "Nf3 Ng8 Ng1 Nf6 " * 500 + ")"
    written, _ = downloaded(pgn(f"1. e4 {nested} e5 {long}"), 15, 20, 20)
    assert len(re.findall("[de]3", written)) == 40 and written.count("Ng8") == 500


def test_a_game_without_notes_is_stored_as_it_always_was():
    game = game_of(pgn("1. e4 {[%clk 0:10:00]} e5 {ok}"))
    assert Game.from_json(json.loads(json.dumps(game.to_json()))).notes == game.notes
    assert "notes" not in game_of(pgn("1. e4 {[%clk 0:10:00]} e5")).to_json()


async def test_a_mate_that_the_player_finds_counts_against_the_move_before(pool):
    blunder, mate = (await reviewed(pool, RETI)).moves[15:17]
    assert blunder.label is Label.BLUNDER and "allows mate in 3: 9.Qd8+" in blunder.why
    assert mate.before.score == Mate(3) and mate.highlight is Label.BRILLIANT
    assert blunder.motifs == ("mate",)  # 10.Bg5+ is a double check, which is another theme
