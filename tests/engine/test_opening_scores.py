import chess

from bot.analysis import Effort
from bot.engine.analyser import LocalAnalyser
from bot.engine.opening_scores import FILE, opening_line
from bot.engine.process import Search
from tests.samples import game_of


def scored_boards():
    for row in FILE.read_text().splitlines()[1:]:
        position, _, number = row.partition("\t")[0].rpartition(" ")
        yield chess.Board(f"{position} 0 {number}")


def test_every_position_has_a_legal_line():
    boards = list(scored_boards())
    assert len(boards) > 1000
    assert all(board.variation_san(opening_line(board).moves) for board in boards)


async def test_the_engine_finds_about_the_same_scores_for_either_colour(pool):
    uneven = [board for board in scored_boards() if abs(opening_line(board).score.score()) > 70]
    assert {board.turn for board in uneven[:12]} == set(chess.COLORS)
    for board in uneven[:12]:
        found = await pool.run(lambda e, b=board: e.search(b, Search(0, 60_000), object()))
        assert abs(found.score.score() - opening_line(board).score.score()) < 70, board.fen()


async def test_a_game_that_never_leaves_them_is_analysed(pool):
    game = game_of("1. e4 c5 2. Nf3")
    analysis = await LocalAnalyser(pool).analyse(game, Effort.DEEP, lambda _: None)
    assert len(analysis.positions) == 4 and not analysis.provisional
    assert analysis.positions[3].best_move == opening_line(game.board(3)).moves[0]
