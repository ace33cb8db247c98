import chess
import pytest

from cogs.common.move_pad import MovePad, is_a_move
from cogs.common.replies import button, view_of
from tests.samples import random_board

MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"
PROMOTIONS = "1n1n1n1n/P1P1P1P1/8/8/8/8/k7/4K2R w K - 0 1"
BOARDS = [
    *map(chess.Board, (MOST_MOVES, PROMOTIONS)),
    chess.Board("k7/8/8/8/8/8/8/R4KR1 w GA - 0 1", chess960=True),
    *(random_board(seed, 30 + seed) for seed in range(20)),
]


@pytest.mark.parametrize("board", BOARDS, ids=range(len(BOARDS)))
async def test_every_legal_move_is_two_presses_away_with_typing_on_offer(board):
    pad = MovePad(board, "key:{}".format, "type", [[button(row, row)] for row in "ab"])

    def keys(key):
        shown = view_of(pad.rows(key)).children  # which refuses what does not fit
        assert "Type a move" in [each.label for each in shown]
        assert not any(each.label.endswith(("+", "#")) for each in shown)
        return [c.custom_id[4:] for c in shown if c.custom_id.startswith("key:") and not c.disabled]

    offered = [key for piece in keys("") for key in keys(piece) if is_a_move(key)]
    assert not any(map(is_a_move, keys("")))
    assert sorted(offered) == sorted(move.uci() for move in board.legal_moves)
