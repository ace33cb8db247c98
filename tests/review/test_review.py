import io
import shutil
import subprocess

import chess.pgn
import pytest

from bot.analysis import Effort
from bot.engine.analyser import LocalAnalyser
from bot.review.annotated import annotated_pgn
from bot.review.build import build_review
from bot.runtime.idle_time import IdleTime
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.sites.lichess_export import read_export
from bot.training.practice_engine import PracticeEngine
from tests.samples import LEGAL, OPERA, SCHOLAR, SCHOLAR_EVALS, game_of, pgn, random_moves
from tests.standins.sites import lichess_export


@pytest.fixture
def review(pool):
    async def reviewed(text, scheme=Scheme.CHESSCOM):
        game = game_of(text)
        analysis = await LocalAnalyser(pool).analyse(game, Effort.QUICK, lambda _: None)
        return build_review(game, analysis, scheme)

    return reviewed


async def test_a_fork_is_explained(review):
    fen = "3q2k1/pp3p1p/6p1/8/4N3/1P6/P4PPP/2R3K1 b - - 0 18"
    error = (await review(pgn("18... Qd7 19. Nf6+ Kg7 20. Nxd7", FEN=fen))).moves[0]
    assert error.why.startswith("18…Qd7?? ")
    assert (
        "allows 19.Nf6+, which wins the queen by forking the king and the queen on d7" in error.why
    )
    assert "fork" in error.motifs


async def test_a_famous_blunder_is_not_book_and_mate_is_no_error(review):
    moves = (await review("f3 e5 g4 Qh4#")).moves
    assert [move.label for move in moves[2:]] == [Label.BLUNDER, Label.BEST]
    assert moves[2].motifs == ("mate",) and "allows 2…Qh4#" in moves[2].why


async def test_repeating_away_a_won_game_is_marked(review):
    shuffle = "Qa2 Kg8 Qa1 Kh8 Qa2 Kg8 Qa1 Kh8"
    moves = (
        await review(pgn(shuffle, "1/2-1/2", FEN="5r1k/5ppp/8/8/8/8/5PPP/Q3R1K1 w - - 0 1"))
    ).moves
    assert any(move.is_error and "repetition" in move.why for move in moves)


async def test_stalemate_is_explained(review):
    [move] = (await review(pgn("Qf7", "1/2-1/2", FEN="7k/8/6K1/8/8/8/8/5Q2 w - - 0 1"))).moves
    assert move.label is Label.BLUNDER and "stalemate" in move.why


async def test_a_queen_sacrifice_is_brilliant_under_every_scheme(review):
    found = await review(OPERA)
    for scheme in Scheme:
        sacrifice = build_review(found.game, found.analysis, scheme).moves[30]
        assert sacrifice.highlight is Label.BRILLIANT
        assert sacrifice.why.startswith("16.Qb8+!! offers the queen on b8, and forces mate in 2")


@pytest.mark.parametrize("seed", range(3))
async def test_a_review_does_not_contradict_itself(review, seed):
    for move in (await review(random_moves(seed, 30))).moves:
        if move.move == move.before.best_move:
            assert not any(label in ERRORS for label in move.labels.values())
        assert not (move.highlight and move.is_error)
        assert bool(move.why) == bool(move.highlight or move.is_error)


async def test_no_line_runs_on_from_the_last_move(review):
    found = await review(pgn("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6"))
    last = found.moves[-1]
    assert last.after.best and last.reply == () and last.line == (last.move,)


async def test_lichess_scores_stand_when_lines_are_filled_in(pool):
    found = read_export(lichess_export("abcd1234", SCHOLAR) | {"analysis": SCHOLAR_EVALS})
    filled = await LocalAnalyser(pool).analyse(
        found.game, Effort.QUICK, lambda _: None, found.analysis
    )
    before, after = (build_review(found.game, a, Scheme.LICHESS) for a in (found.analysis, filled))
    assert (before.white, before.black, before.scores) == (after.white, after.black, after.scores)
    assert all(move.before.best for move in after.moves) and after.moves[5].better == "3…g6"


async def test_annotated_pgn_reads_back(review, tmp_path):
    text = annotated_pgn(await review(pgn(LEGAL, White="A} {b] \\")))
    game = chess.pgn.read_game(io.StringIO(text))
    blunder = list(game.mainline())[9]
    assert (
        not game.errors
        and blunder.eval().white().mate() == 2
        and len(blunder.parent.variations) == 2
    )
    assert "allows mate in 2" in " ".join(blunder.comments)
    (tmp_path / "game.pgn").write_text(text)
    extract = shutil.which("pgn-extract") or "/usr/games/pgn-extract"
    checked = subprocess.run([extract, "-s", tmp_path / "game.pgn"], capture_output=True, text=True)
    assert "Nd5#" in checked.stdout and not checked.stderr


async def test_any_move_as_good_as_the_engines_is_right(pool):
    board, engine = chess.Board("6k1/5ppp/8/8/8/8/8/R3R1K1 w"), PracticeEngine(pool, IdleTime())
    grades = [await engine.grade(board, board.parse_san(san)) for san in ("Ra8#", "Re8#", "Kh1")]
    assert [grade.is_right for grade in grades] == [True, True, False]
    for rating in (800, 1600, 3200):
        assert await engine.reply(board, rating) in board.legal_moves
