"""Games for tests: old classics, and games made up on the spot."""

import random
from pathlib import Path

import chess
import pytest

from bot.games.pgn import read_game, split_games

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED.is_dir(), reason="no ../shared/data")

SCHOLAR = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
SCHOLAR_EVALS = [
    *({"eval": cp} for cp in (18, 21, 0, 12, -38)),
    {"mate": 1, "best": "g7g6", "variation": "g6 Qf3 Nf6", "judgment": {"name": "Blunder"}},
]
FOOL = "e4 f6 d4 g5 Qh5#"
LEGAL = "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#"
OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 "
    "O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)


def pgn(moves, result="1-0", **tags):
    tags = {"White": "Ann", "Black": "Ben", "Result": result} | tags
    header = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
    return f"{header}\n{moves} {result}\n"


def game_of(text, answers=None):
    [game] = split_games(text)
    return read_game(game, answers).game


def moves_of(text, answers=None):
    return played(game_of(text, answers))


def random_board(seed, plies, start=None):
    chooser, board = random.Random(seed), start or chess.Board()
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(chooser.choice(sorted(board.legal_moves, key=str)))
    return board


def sans(board):
    replay = board.root()
    return [replay.san_and_push(move) for move in board.move_stack]


def played(game):
    return " ".join(sans(game.board(len(game.moves))))


def random_moves(seed, plies=12):
    return " ".join(sans(random_board(seed, plies)))


def unseen_game(seed, plies=24):
    return pgn(random_moves(seed, plies), White=f"Seed {seed}")
