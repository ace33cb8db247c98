"""Share: a key moment becomes a puzzle for the channel."""

import asyncio

import discord
from discord import ButtonStyle

from bot.community.puzzles import account_to_credit
from bot.errors import KibitzError
from bot.scoring.labels import Scheme
from bot.training.key_moments import KeyMoment
from cogs.common import routes
from cogs.common.messages import OUTAGE, post
from cogs.common.people import member, server_of
from cogs.common.permissions import lacking, needed
from cogs.common.replies import Reply, button, embed, note
from cogs.common.responding import one_at_a_time, respond, updates
from cogs.common.routes import Interaction
from cogs.together.opting_in import MEANING
from cogs.together.puzzles import open_thread, puzzle_reply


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
    puzzles, rights = bot.services.community.puzzles, interaction.permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    if not (rights.send_messages_in_threads if in_thread else rights.send_messages):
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
