"""Read PGN as people really save and type it, and write it as the standard wants it."""

from bot.games.pgn._chat import is_plainly_a_game, may_have_moves
from bot.games.pgn._notation import read_move
from bot.games.pgn._notes import restore_notes
from bot.games.pgn._reader import read_game
from bot.games.pgn._split import (
    MAX_BYTES,
    MAX_GAMES,
    GameText,
    check_size,
    split_games,
    tagged_games,
)
from bot.games.pgn._tokens import has_tags
from bot.games.pgn._writer import clean_pgn, game_tree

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
