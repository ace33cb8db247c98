"""The one way in for clicks and forms, and the one way out for errors."""

import logging
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz
from bot.errors import KibitzError
from cogs.common.responding import explain, send
from cogs.common.routes import Interaction, dispatch
from cogs.common.telling_players import tell_players

_log = logging.getLogger(__name__)
_ROUTED = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Routing(commands.Cog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in _ROUTED and not interaction.client.is_repeat(interaction.id):
            data: Any = interaction.data
            try:
                await dispatch(interaction, data["custom_id"])
            except Exception as error:
                await _report(interaction, error)
            else:
                await tell_players(interaction)

    @commands.Cog.listener()
    async def on_app_command_completion(self, interaction: Interaction, _: object) -> None:
        await tell_players(interaction)


async def _report(interaction: Interaction, error: Exception) -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    elif isinstance(error, app_commands.TransformerError):
        error = KibitzError("That is not a member, role or channel of this server.")
    elif isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        error = KibitzError("That command has changed. Restart Discord, and try again.")
    try:
        await send(interaction, explain(error))
    except discord.HTTPException as failure:
        _log.warning("Could not tell a member “%s”: %s", error, failure)
    await tell_players(interaction)  # the change may have been made before the failure


async def setup(bot: Kibitz) -> None:
    bot.tree.error(_report)
    await bot.add_cog(Routing())
