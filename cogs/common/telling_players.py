"""After any command or press, tell the players whose results it has changed."""

import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.club.ledger.history import latest_change
from bot.club.results.notices import BoardNews, Notice, notices
from bot.club.values import State
from bot.errors import KibitzError
from cogs.common import routes
from cogs.common.messages import OUTAGE
from cogs.common.people import named
from cogs.common.permissions import blocking
from cogs.common.replies import AMBER, MOST_PINGED, Reply, add_field, button, embed, plain
from cogs.common.responding import send
from cogs.common.results import mentions, result_line
from cogs.common.routes import Interaction

_log = logging.getLogger(__name__)


def note_told(interaction: Interaction, result_id: int) -> None:
    """Its own message tells them."""
    interaction.extras.setdefault("told", set()).add(result_id)


def note_board_told(interaction: Interaction, board_id: int) -> None:
    interaction.extras.setdefault("boards told", set()).add(board_id)


async def tell_players(interaction: Interaction) -> None:
    ledger, actor_id = interaction.client.services.ledger, interaction.user.id
    for news in ledger.take_news(server_id := interaction.guild_id or 0, actor_id):
        told = interaction.extras.get("told", ())
        news.counted = [own for own in news.counted if own not in told]
        news.boards -= interaction.extras.get("boards told", set())
        if not news:
            continue
        try:
            async with ledger.read(server_id) as reader:
                found, as_of = await notices(reader, news, actor_id), await latest_change(reader)
            for channel_id, notice in found.items():
                reply = _reply(notice, actor_id, as_of)
                await _post(interaction, channel_id, reply, sorted(notice.members))
        except (KibitzError, discord.HTTPException, *OUTAGE) as error:
            _log.warning("Players in server %d were not told of a change: %s", server_id, error)


def _reply(notice: Notice, actor_id: int, as_of: int) -> Reply:
    shown = embed("About your games", f"By <@{actor_id}>.", colour=AMBER)
    add_field(shown, "Changed", map(result_line, notice.changed))
    if casual := list(map(result_line, notice.made_casual)):
        advice = "Its board is open again. If it was that game, report it under **My game**."
        add_field(shown, "Called a casual game, so it gives no tournament point", [*casual, advice])
    add_field(shown, "Entered, and counting", map(result_line, notice.counted))
    add_field(shown, "Forfeits", map(_board_line, notice.boards))
    standing = [r for r in (*notice.changed, *notice.counted) if r.state is State.COUNTED]
    route = routes.DISPUTABLE.id()
    if len(standing) == 1:
        route = routes.as_of(routes.DISPUTE.id(standing[0].id), as_of)
    return Reply(shown, [[button("Dispute", route)] * bool(notice.counted)])


def _board_line(board: BoardNews) -> str:
    said = "both forfeit" if board.absent else "no forfeit"
    if len(board.absent) == 1:
        winner = board.black if board.white.id in board.absent else board.white
        said = f"{named(winner)} wins by forfeit"
    return f"{plain(board.label)}, {named(board.white)} v {named(board.black)}: {said}"


async def _post(
    interaction: Interaction, channel_id: int | None, reply: Reply, members: list[int]
) -> None:
    """In the event's channel, or else where the change was made."""
    bot = interaction.client
    if not (channel_id and bot.get_channel(channel_id)) or blocking(bot, channel_id):
        channel_id = interaction.channel_id or 0
    for start in range(0, len(members), MOST_PINGED):
        some = members[start : start + MOST_PINGED]
        told = replace(reply, text=mentions(some), ping=some)
        if blocking(bot, channel_id):
            await send(interaction, told)
        else:
            await bot.get_partial_messageable(channel_id).send(**told.to_send())
    await _tell_those_shut_out(interaction, channel_id, reply, members)


async def _tell_those_shut_out(
    interaction: Interaction, channel_id: int, reply: Reply, members: list[int]
) -> None:
    """Organisers often work in a channel of their own, where a mention reaches nobody else."""
    server, channel = interaction.guild, interaction.client.get_channel(channel_id)
    if not (server and isinstance(channel, discord.abc.GuildChannel | discord.Thread)):
        return
    if channel.permissions_for(server.default_role).view_channel:
        return
    text = f"From {plain(server.name)}. If this is wrong, tell an organiser there."
    for user_id in members:
        with suppress(discord.Forbidden, discord.NotFound):
            member = await server.fetch_member(user_id)
            if not channel.permissions_for(member).view_channel:
                await member.send(**Reply(reply.embed, text=text).to_send())
