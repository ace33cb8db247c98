"""Read PGN as people really save and type it, and write it as the standard wants it."""

from bot.games.pgn.chat import is_plainly_a_game, may_have_moves
from bot.games.pgn.notation import read_move
from bot.games.pgn.notes import restore_notes
from bot.games.pgn.reader import read_game
from bot.games.pgn.split import (
    MAX_BYTES,
    MAX_GAMES,
    GameText,
    check_size,
    split_games,
    tagged_games,
)
from bot.games.pgn.tokens import has_tags
from bot.games.pgn.writer import clean_pgn, game_tree

__all__ = [
    "MAX_BYTES",
    "MAX_GAMES",
    "GameText",
    "check_size",
    "clean_pgn",
    "game_tree",
    "has_tags",
    "is_plainly_a_game",
    "may_have_moves",
    "read_game",
    "read_move",
    "restore_notes",
    "split_games",
    "tagged_games",
]
