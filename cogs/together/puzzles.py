"""A puzzle's public message and its thread. Neither ever shows a guess or the answer."""

import asyncio
import logging
from collections.abc import Sequence

import chess
import discord
from discord import ButtonStyle

from bot.app import Kibitz
from bot.club.dates import spelt_out
from bot.community.puzzles import TABLE_DAYS, Puzzle, Solver
from bot.errors import KibitzError
from bot.pictures.board import position_picture
from bot.storage.database import StorageError
from bot.text import counted
from cogs.common import routes
from cogs.common.messages import OUTAGE
from cogs.common.permissions import lacking, may_open_threads
from cogs.common.replies import GREY, Reply, Upload, add_field, button, embed, plain
from cogs.common.standing_messages import Drawing, Keeper

_log = logging.getLogger(__name__)
_TABLE_ROWS, _MOST_NAMED = 5, 25


class PuzzleMessages(Keeper):
    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, "puzzle", settle_seconds=1)
        self._puzzles = bot.services.community.puzzles
        self._puzzles.subscribe(self.changed)

    async def draw(self, puzzle_id: int, drawing: Drawing) -> None:
        try:
            puzzle = await self._puzzles.get(puzzle_id)
        except StorageError:
            raise
        except KibitzError:  # it is no longer stored
            return
        if puzzle.message_id:
            drawing.server_id, reply = puzzle.server_id, await puzzle_reply(puzzle)
            await drawing.edit(puzzle.channel_id, puzzle.message_id, reply, barred_by=lacking)


async def puzzle_reply(puzzle: Puzzle) -> Reply:
    if puzzle.exercise is None:
        return Reply(embed(_title(puzzle), "This puzzle has been withdrawn.", colour=GREY))
    board = puzzle.exercise.board()
    to_move = f"{chess.COLOR_NAMES[board.turn].title()} to move"
    shown = embed(
        _title(puzzle),
        f"**{to_move}.** {puzzle.exercise.task}",
        _source(puzzle),
        footer="Your guesses are private. ★ marks a solve at the first try, with no hint, by "
        "somebody who did not know the game.",
    )
    add_field(shown, "Solved by", [_solved_by(puzzle)])
    add_field(shown, f"The last {TABLE_DAYS} days", table_lines(puzzle.table)[:_TABLE_ROWS])
    row = [button("Solve", routes.SOLVE.id(routes.CLUB_PILE, puzzle.id), ButtonStyle.primary)]
    row += [button("Solvers' table", routes.SOLVERS.id())] if puzzle.day else []
    picture = await asyncio.to_thread(position_picture, board, board.turn)
    return Reply(shown, [row], Upload("puzzle.png", picture, f"{to_move}. FEN: {board.fen()}"))


def _title(puzzle: Puzzle) -> str:
    return f"Puzzle of the day, {spelt_out(puzzle.day)}" if puzzle.day else "Shared puzzle"


def _source(puzzle: Puzzle) -> str:
    if puzzle.day:
        return "From a member's own game."
    shared = f"Shared by {plain(puzzle.sharer or 'a member')}"
    return f"{shared}, who found it in a game." if puzzle.is_own_game else f"{shared}."


def _solved_by(puzzle: Puzzle) -> str:
    named = puzzle.solvers[:_MOST_NAMED]
    names = ", ".join(plain(solver.name) + (" ★" if solver.clean else "") for solver in named)
    if not (others := puzzle.unnamed + len(puzzle.solvers) - len(named)):
        return names or "Nobody yet"
    return f"{names} and {others} more" if names else counted(others, "member")


def table_lines(table: Sequence[Solver]) -> list[str]:
    places: dict[tuple[int, int], int] = {}
    return [
        f"**{places.setdefault((row.clean, row.solved), place)}.** {plain(row.name)} · "
        f"{row.clean} ★ · {row.solved} solved"
        for place, row in enumerate(table, 1)
    ]


async def open_thread(bot: Kibitz, puzzle: Puzzle, channel_id: int, message_id: int) -> bool:
    if not may_open_threads(bot, channel_id):
        return False
    try:
        await bot.http.start_thread_with_message(
            channel_id, message_id, name=_title(puzzle), auto_archive_duration=1440
        )
    except (discord.HTTPException, *OUTAGE) as error:
        _log.warning("A puzzle has no thread: %s", error)
        return False
    return True
