"""Sharing a puzzle, its public message and its thread. Neither shows a guess or the answer."""

import asyncio
import logging
from collections.abc import Sequence

import chess
import discord
from discord import ButtonStyle

from bot.app import Kibitz
from bot.club.dates import spelt_out
from bot.community.puzzles import TABLE_DAYS, Puzzle, Solver, account_to_credit
from bot.errors import KibitzError
from bot.scoring.labels import Scheme
from bot.storage.database import StorageError
from bot.text import counted
from bot.training.key_moments import KeyMoment
from bot.training.other_exercises import LichessPuzzle
from cogs.common import routes
from cogs.common.messages import OUTAGE, post
from cogs.common.move_pad import board_upload
from cogs.common.people import member, server_of
from cogs.common.permissions import lacking, may_open_threads, may_post, needed
from cogs.common.replies import GREY, Reply, add_field, button, embed, note, plain
from cogs.common.responding import one_at_a_time, respond, responds_privately, updates
from cogs.common.routes import Interaction
from cogs.common.standing_messages import Drawing, Keeper
from cogs.together.opting_in import MEANING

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
    add_field(shown, f"The last {TABLE_DAYS} days", _table_lines(puzzle.table)[:_TABLE_ROWS])
    row = [button("Solve", routes.SOLVE.id(routes.CLUB_PILE, puzzle.id), ButtonStyle.primary)]
    row += [button("Solvers' table", routes.SOLVERS.id())] if puzzle.day else []
    return Reply(shown, [row], await board_upload(board, board.turn))


def _title(puzzle: Puzzle) -> str:
    return f"Puzzle of the day, {spelt_out(puzzle.day)}" if puzzle.day else "Shared puzzle"


def _source(puzzle: Puzzle) -> str:
    if isinstance(puzzle.exercise, LichessPuzzle):
        return f"[The daily puzzle of Lichess]({puzzle.exercise.url}), as no member's game has one."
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


@routes.SOLVERS.handler
@responds_privately
async def _solvers(interaction: Interaction) -> Reply:
    services, server_id = interaction.client.services, server_of(interaction)
    today = (await services.ledger.settings(server_id)).today
    lines = _table_lines(await services.community.puzzles.table(server_id, today))[:40]
    footer = "Only members who have opted in with /together are listed."
    title = f"Solvers of the last {TABLE_DAYS} days"
    return Reply(embed(title, *lines or ["Nobody yet."], footer=footer))


def _table_lines(table: Sequence[Solver]) -> list[str]:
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


@routes.SHARE.handler
async def _share(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, opts_in: bool
) -> None:
    async def reply() -> Reply:
        services, server_id = interaction.client.services, server_of(interaction)
        if not (await services.ledger.settings(server_id)).sharing:
            raise KibitzError("Sharing is off here. An organiser turns it on with /club together.")
        if opts_in:
            await services.community.participants.opt_in(server_id, member(interaction.user))
        elif not await services.community.participants.has(server_id, interaction.user.id):
            again = routes.SHARE.id(review_id, scheme, ply, True)
            shown = embed("Opt in first?", MEANING, footer="/together takes it back.")
            return Reply(shown, [[button("Opt in and share", again, ButtonStyle.success)]])
        return await _shared(interaction, review_id, scheme, ply)

    with one_at_a_time(("share", interaction.user.id)):
        await respond(interaction, reply(), private=True)


async def _shared(interaction: Interaction, review_id: str, scheme: Scheme, ply: int) -> Reply:
    bot, channel_id = interaction.client, interaction.channel_id or 0
    puzzles = bot.services.community.puzzles
    in_thread = isinstance(interaction.channel, discord.Thread)
    if not may_post(interaction):
        raise KibitzError("You cannot post in this channel, so you cannot share here.")
    if missing := lacking(bot, channel_id):
        raise KibitzError(f"To post a puzzle, I need {' and '.join(missing)} here.")
    review = await bot.services.review.reviewer.load(review_id, scheme)
    moment = await asyncio.to_thread(KeyMoment.of, review, review.moves[ply - 1])
    own = await bot.services.review.reviewer.store.own_side(review_id, interaction.user.id)
    account = account_to_credit(review.game, moment, own)
    puzzle = await puzzles.share(
        server_of(interaction), channel_id, interaction.user.id, moment, account, review_id
    )
    try:
        message_id = await post(bot, channel_id, await puzzle_reply(puzzle), f"puzzle {puzzle.id}")
    except (discord.HTTPException, *OUTAGE) as error:
        await puzzles.withdraw(puzzle.id, interaction.user.id)
        if isinstance(error, discord.Forbidden):
            raise KibitzError(f"I need {needed(bot, channel_id)} here.") from None
        raise KibitzError("Discord did not take the puzzle. Try again in a moment.") from None
    await puzzles.note_message(puzzle.id, channel_id, message_id)
    said = "Shared. It does not say who played the game."
    if puzzle.is_own_game:
        said = "Shared, as a move that you found."
    if not (in_thread or await open_thread(bot, puzzle, channel_id, message_id)):
        said += " For a thread, I need Create Public Threads here."
    return note(said, [button("Take it down", routes.UNSHARE.id(puzzle.id))])


@routes.UNSHARE.handler
@updates
async def _unshare(interaction: Interaction, puzzle_id: int) -> Reply:
    await interaction.client.services.community.puzzles.withdraw(puzzle_id, interaction.user.id)
    return note("Taken down.")
