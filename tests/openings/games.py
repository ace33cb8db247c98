"""Past games and repertoires, made up on the spot."""

from datetime import datetime

import chess

from bot.games.game import Game
from bot.games.opening_line import OpeningError, OpeningLine
from bot.games.positions import key_of
from bot.openings.repertoire.reader import read_chapters
from bot.openings.repertoire.repertoire import Repertoire
from bot.openings.repertoire.service import RepertoireDraft
from bot.training.past_games import PastGame
from tests.club.office import ANN


def board_of(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


def key(moves):
    return key_of(board_of(moves))


def past(moves, colour=chess.WHITE, score=1, errors=None):
    """`errors` maps how many plies come before each to the better move."""
    game = Game(tuple(board_of(moves).move_stack))
    if errors is not None:
        errors = [OpeningError(plies, "mistake", better, 12) for plies, better in errors.items()]
    line = OpeningLine.of(game, colour, errors)
    return PastGame(
        line, game.fingerprint, None, None, datetime(2026, 1, 1), "Rival", None, score, None
    )


def repertoire(pgn, colour=chess.WHITE):
    return Repertoire(colour, read_chapters(pgn).chapters)


async def keep(
    school,
    pgn,
    colour=chess.WHITE,
    sender=ANN,
    replaces_all=False,
    latest_seen=10**6,
    source=None,
    **more,
):
    draft = RepertoireDraft(read_chapters(pgn).chapters, "Typed moves", source, (), **more)
    draft_id = await school.services.drafts.put(sender.id, draft)
    await school.services.openings.repertoires.keep(
        sender.id, draft_id, draft, colour, replaces_all, latest_seen
    )
