"""A member's games and their first moves, in words."""

from collections.abc import Sequence

import chess

from bot.club.dates import spelt_out
from bot.games.notation import line_text
from bot.games.opening_line import board_after
from bot.games.openings import name_of
from bot.openings.clubmates import GROUPED_PLIES
from bot.openings.repertoire.repertoire import Departure
from bot.openings.repertoire.wording import departure_text
from bot.openings.tree import score_in
from bot.scoring.rounding import whole
from bot.text import counted
from bot.training.past_games import PastGame
from cogs.common.replies import plain

RESULTS = {1.0: "Won", 0.5: "Drew", 0.0: "Lost", None: "Played"}


def moves_text(moves: Sequence[str]) -> str:
    """From the usual start, in UCI."""
    return line_text(chess.Board(), [chess.Move.from_uci(move) for move in moves])


def opening_text(alike: Sequence[PastGame]) -> str:
    """For one group of `by_opening`."""
    moves = alike[0].line.moves[:GROUPED_PLIES]
    name = name_of(board_after(moves))
    return f"**{moves_text(moves)}**" + (f" · {plain(name)}" if name else "")


def tally_text(games: Sequence[PastGame]) -> str:
    """Such as "11 games · 55% (+5 =2 −4)"."""
    count = counted(len(games), "game")
    if (score := score_in(games)) is None:
        return count
    wins, draws, losses = (sum(game.score == each for game in games) for each in (1, 0.5, 0))
    return f"{count} · {whole(score)}% (+{wins} ={draws} −{losses})"


def game_line(game: PastGame) -> str:
    day = spelt_out(game.ended_at.date())
    day = f"[{day}]({game.url})" if game.url else day
    return f"{RESULTS[game.score]} against {plain(game.opponent)} · {day}"


def departure_line(game: PastGame, departure: Departure) -> str:
    return f"{game_line(game)}\n↳ {departure_text(departure)}"
