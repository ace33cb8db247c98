"""The address that opens a whole game on Lichess's board."""

import re
from urllib.parse import quote

import chess

from bot.games.game import Game
from bot.games.links import LICHESS_ID

_A_GAME = re.compile(rf"https://lichess\.org/{LICHESS_ID.pattern}")


def on_lichess(game: Game, ply: int, side: chess.Color) -> str:
    """After `ply` moves. A game from elsewhere travels in the address, without its names."""
    board, colour = game.board(), chess.COLOR_NAMES[side]
    ply += board.ply()  # Lichess counts from move 1, wherever the game starts
    if _A_GAME.fullmatch(game.url or "") and not game.is_typed:
        return f"{game.url}/{colour}#{ply}"
    words = ['[Variant "Chess960"]'] * game.chess960
    words += [] if game.from_standard_start else [f'[FEN "{game.fen}"]']
    words += [board.san_and_push(move).rstrip("+#") for move in game.moves]
    path = quote(" ".join(words).replace(" ", "_"), safe="/=")
    return f"https://lichess.org/analysis/pgn/{path}?color={colour}#{ply}"
