"""/review and the message menu."""

from dataclasses import replace
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.analysis import Effort
from bot.app import Kibitz, anywhere
from bot.club.values import Result
from bot.errors import KibitzError
from bot.games.pgn import split_games
from bot.review.sources import Brought, from_file, from_message
from bot.runtime.processes import Runner
from bot.text import normalise
from cogs.common import routes
from cogs.common.files import suggest_encodings
from cogs.common.people import acting_member, server_of
from cogs.common.replies import form
from cogs.common.responding import typed
from cogs.common.routes import Interaction
from cogs.review.intake import attachment_of, contents_of, review_for

_BOX, _OPTION = 4000, 6000


class Reviews(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        bot.tree.add_command(_review_message)

    @app_commands.command()
    @app_commands.autocomplete(encoding=suggest_encodings)
    @anywhere
    async def review(
        self,
        interaction: Interaction,
        game: str | None = None,
        file: discord.Attachment | None = None,
        effort: Effort | None = None,
        encoding: str | None = None,
    ) -> None:
        """Review a finished game. With no options, opens a box to paste into

        Args:
            game: A Lichess or Chess.com link, a PGN, or the word last
            file: A PGN file
            effort: How hard the engine looks
            encoding: How the file was saved, if its names come out wrong
        """
        if game and file:
            raise KibitzError("Give game: or file:, not both.")
        if encoding and not file:
            raise KibitzError("encoding: says how a file was saved, so give file: with it.")
        if file:
            await review_for(interaction, partial(_file, file, encoding, effort), file.size)
        elif game:
            await review_for(interaction, partial(_whole_paste, game, _OPTION, effort))
        else:
            box = form(
                "Review a game",
                routes.PASTE.id(effort or ""),
                "A link or PGN (up to 4,000 characters)",
                style=discord.TextStyle.paragraph,
                max_length=_BOX,
            )
            await interaction.response.send_modal(box)


@app_commands.context_menu(name="Review game")
@anywhere
async def _review_message(interaction: Interaction, message: discord.Message) -> None:
    contents = contents_of(message)
    size = sum(file.size for file in contents.files)
    await review_for(interaction, lambda run: from_message(run, contents), size)


@routes.PASTE.handler
async def _pasted(interaction: Interaction, effort: str) -> None:
    bring = partial(_whole_paste, typed(interaction), _BOX, Effort(effort) if effort else None)
    await review_for(interaction, bring)


@routes.REVIEW_RESULT.handler
async def _review_result(interaction: Interaction, result_id: int) -> None:
    async def link(_: Runner) -> Brought:
        services = interaction.client.services
        async with services.ledger.read(server_of(interaction)) as reader:
            result = await reader.result(result_id)
        if not result.url:
            raise KibitzError(f"Result #{result_id} no longer has a link to its game.")
        if result.has_a_guest:
            raise KibitzError(await _not_in_a_channel(interaction, result))
        # Chess.com needs a player's name, and whoever clicked may not be one.
        name = (await services.accounts.of(result.reporter_id or 0)).get("chesscom")
        return Brought(result.url, {"name": name} if name else {})

    await review_for(interaction, link)


async def _not_in_a_channel(interaction: Interaction, result: Result) -> str:
    said = "A review here would show everybody a guest's site name."
    has_played = interaction.user.id in (result.first.user_id, result.second.user_id)
    if has_played or (await acting_member(interaction)).is_organiser:
        link = str(result.url).removeprefix("https://")
        return f"{said} Use /review in a DM with me, for {link}"
    return f"{said} Their opponent or an organiser can get its link here."


async def _file(
    file: discord.Attachment, encoding: str | None, effort: Effort | None, run: Runner
) -> Brought:
    return replace(await from_file(run, attachment_of(file), encoding), effort=effort)


async def _whole_paste(text: str, capacity: int, effort: Effort | None, run: Runner) -> Brought:
    """Discord silently drops what does not fit, and may trim the ends of what does."""
    nearly_full = len(text) + text.count("\n") >= capacity - 5
    if nearly_full and not (await run(len(text), split_games, text))[-1].closing_result:
        raise KibitzError(
            f"That paste was cut off: Discord keeps only {capacity:,} characters. Save the game "
            "as a file and use /review file: instead."
        )
    return Brought(normalise(text), effort=effort)
