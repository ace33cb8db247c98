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
from bot.commentary.comments import Outlook, Point, Praise, Quote
from bot.commentary.english.phrases import Voice
from bot.commentary.english.sentences import worded
from bot.commentary.english.topics import TEXTS
from bot.engine.analyser import LocalAnalyser
from bot.games.game import Game
from bot.review import board_views, insights, story
from bot.review.annotated import annotated_pgn
from bot.review.as_json import review_json
from bot.review.build import build_review
from bot.review.explain import findings_of, sentence, strength
from bot.review.highlights import shown_alternative
from bot.runtime.idle_time import IdleTime
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, Scheme
from bot.tactics.findings import Finding, Kind, Role, motifs_of
from bot.training.practice_engine import PracticeEngine
from tests.samples import LEGAL, OPERA, game_of, pgn, random_moves

_SAN = r"(?:\d+[.…])?(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=[QRBN])?|O-O(?:-O)?)[+#]?"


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
            "leaves the queen on g6 hanging: Qxg6 wins it",
            "bishop",
        ),
        (
            "r5k1/p1p3pp/2p5/3q4/2NR4/2P2Q2/PP4PP/7K b - - 8 26",
            "Qe5",
            "queen on e5 to Nxe5",
            "rook",
        ),
        (
            "r3r1k1/pn3pb1/B1p1b1qp/4p3/1P6/P2P4/1BPN1PPP/R3R1K1 b - - 4 22",
            "Bh3",
            "threatening Qxg2#",
            "offers",
        ),
        ("3rr1k1/p5pp/1p1NRn2/8/8/5P2/PP4PP/3R2K1 w - - 1 24", "Nxe8", "24.Nxe8", "hang"),
        ("2b5/p2kpp1p/1p2P3/3P1P2/3K3P/3B4/P7/8 b - - 0 30", "fxe6", "pawn on h7", "bishop"),
        (
            "r1bq1rk1/p3bpp1/2p2n1p/n3p1N1/1P6/P2B4/2PPQPPP/RNB2RK1 b - - 0 13",
            "Nb7",
            "13…hxg5, taking the knight on g5",
            "winning",
        ),
        (
            "3rr1k1/p4ppp/1p2q3/1Bpb4/3Rn3/1P2Q3/PBP2PPP/2K1R3 w - - 0 21",
            "Rxe4",
            "gives up a rook for a knight",
            "22.",
        ),
        (
            "r3k2r/pp1n1ppp/3qp3/1B1p4/1P6/P1N3P1/5P1P/R2QK2R w KQkq - 0 17",
            "Ne4",
            "the pawn on d5 is pinned to the queen: dxe4 is met by Qxd6",
            "still",
        ),
        (
            "r5k1/pp3ppp/4pn2/8/1P6/P4QPq/2B4P/5RK1 b - - 0 27",
            "Ng4",
            "opens the f-file for the queen on f3 and allows a back-rank mate in 3: 28.Qxf7+",
            "starting",
        ),
        (
            "r1bq1rk1/p3bppp/2p2n2/n3p1N1/8/3B4/PPPP1PPP/RNBQ1RK1 w - - 4 10",
            "a3",
            "allows Nb3",
            "doubled",
        ),
    ],
)
async def test_the_reason_is_the_one_that_a_coach_would_give(pool, fen, san, said, unsaid):
    game = Game((chess.Board(fen).parse_san(san),), fen=fen)
    [move] = (await reviewed(pool, game, Effort.STANDARD, Scheme.LICHESS)).moves
    text = sentence(move, findings_of(game, move))
    assert said in text and unsaid not in text


@pytest.mark.parametrize("moves", [OPERA, random_moves(7, 50), random_moves(8, 50)])
async def test_every_view_agrees(pool, moves):
    found = await reviewed(pool, moves)
    for review in (build_review(found.game, found.analysis, scheme) for scheme in Scheme):
        scores = {m.board.epd(): m.before.score for m in review.moves}
        for move in review.moves:
            text = sentence(move, findings_of(review.game, move), chess.BLACK)
            assert "mate in" in text or not re.search(f"{_SAN}( {_SAN}){{3}}", text)
            if other := shown_alternative(move):
                assert not move.better or other.score == move.before.score
                assert not move.highlight or seen_by(move.colour, other.score) <= move.facts.after
            for showing in board_views.Showing if move.mark else ():
                for view in board_views.played_out(review, move, showing):
                    assert scores.get(view.board.epd(), view.score) == view.score


async def test_findings_are_in_the_json_and_give_the_reviews_sentence(pool):
    review = await reviewed(pool, OPERA)
    sacrifice = review.moves[30]
    assert sacrifice.why == sentence(sacrifice, findings_of(review.game, sacrifice))
    review = await reviewed(pool, LEGAL)
    error = review.moves[9]
    assert motifs_of(error.findings) == error.motifs == ("mate",)
    printed = json.loads(json.dumps(review_json(review)))["moves"]
    assert printed[9]["findings"][0] | {"squares": 0} == {
        "kind": "mate",
        "role": "allowed",
        "squares": 0,
        "pieces": ["k"],
        "line": ["g4d1", "c4f7", "e8e7", "c3d5"],
        "index": 1,
        "material": None,
        "mate_in": 2,
        "certain": True,
    }
    assert printed[2]["why"] is None and "developing the knight" in printed[2]["comment"]


async def test_only_errors_and_sacrifices_get_probes_and_they_are_stored(pool):
    fen = "6k1/pp1q1p1p/6p1/8/4N3/1P5P/P4PP1/2R3K1 b - - 0 18"
    review = await reviewed(pool, pgn("18... a6 19. Nf6+ Kg7 20. Nxd7", FEN=fen))
    assert "ignores the threat of Nf6+, forking king and queen" in review.moves[0].why
    probed = [move for move in review.moves if move.before.probes]
    assert probed == [review.moves[0]]
    assert Analysis.from_json(json.loads(json.dumps(review.analysis.to_json()))) == review.analysis


async def test_a_poor_line_of_ours_does_not_replace_what_lichess_showed(pool):
    game = game_of(
        pgn("18... Qd7 19. Nf6+ Kg7 20. Nxd7", FEN="3q2k1/pp3p1p/6p1/8/4N3/8/P4PPP/6K1 b")
    )
    positions = [Evaluation(Cp(score)) for score in (-600, 500, 500, 500, 500)]
    before = build_review(game, Analysis(tuple(positions), LICHESS), Scheme.LICHESS).moves[0]
    positions[1] = replace(positions[1], best=Line(Cp(500), (chess.Move.from_uci("h2h3"),)))
    filled = Analysis(tuple(positions), LICHESS, Effort.QUICK)
    after = build_review(game, filled, Scheme.LICHESS).moves[0]
    assert "forking king and queen" in before.why and after.why == before.why
    assert strength(after.findings) == strength(before.findings)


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
    assert "Rf8" not in sentence(move, move.findings)


async def test_a_great_move_says_what_the_next_best_allows(pool):
    fen = "4rk2/p4p1Q/1q1ppbp1/8/b2pP1P1/P2P1N2/4BP2/1K4RR w - - 1 25"
    [move] = (await reviewed(pool, pgn("Ka1", FEN=fen), Effort.STANDARD)).moves
    assert move.highlight is Label.GREAT and move.findings[-1].role is Role.AVOIDED
    assert re.search(r"The next best, 25\.K\w+, allows", move.why)


def test_a_best_move_after_which_the_search_loses_sight_of_the_mate_is_still_praised():
    game = game_of(pgn("1. Rxd5", FEN="6k1/5pp1/7p/3n4/8/7P/5PP1/Q2R2K1 w - - 0 1"))
    positions = (Evaluation(Mate(9), Line(Mate(9), game.moves)), Evaluation(Cp(1500)))
    [move] = build_review(game, Analysis(positions, "Stockfish"), Scheme.LICHESS).moves
    assert sentence(move, findings_of(game, move)).startswith("1.Rxd5 is the best move, winning")


def test_a_good_move_that_leads_to_a_promotion_is_one_sentence():
    board = chess.Board("7k/8/8/8/2P5/8/8/K7 w - - 0 1")
    line = tuple(
        map(chess.Move.from_uci, ["c4c5", "h8h7", "c5c6", "h7h6", "c6c7", "h6h5", "c7c8q"])
    )
    found = Finding(Kind.PROMOTION, line, 6, (chess.C8,), role=Role.MADE)
    praise = Praise(Label.BEST, Outlook(Quote(line), Point(found), None))
    assert worded(praise, Voice(board)) == "is the best move, and a pawn gets through to c8."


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
        "Your opponent left the opening book with 3.h4, and you with 3…a5."
    )
    [topic] = story.lessons(review, chess.WHITE)
    assert TEXTS[topic].name == "loose pieces" and not story.lessons(review, chess.BLACK)
    assert story.best_moment(review, chess.BLACK).san == "bxa6"


async def test_there_are_at_most_three_lessons_on_different_topics(pool):
    lessons = story.lessons(await reviewed(pool, random_moves(3, 70)), chess.WHITE)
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
