"""/together: what this server has turned on, and whether the member takes part."""

from discord import ButtonStyle, app_commands
from discord.ext import commands

from cogs.common import routes
from cogs.common.people import member, server_of
from cogs.common.proofs import proof_buttons
from cogs.common.replies import BLUE, GREEN, Reply, add_field, button, embed
from cogs.common.responding import browses, respond
from cogs.common.routes import Interaction
from cogs.common.what_is_on import what_is_on

MEANING = (
    "Opting in lets this server name you among solvers and for what you did well, and use "
    "positions from your games, without names, in puzzles and lessons. You are never named for a "
    "mistake or a loss."
)


class OptingIn(commands.Cog):
    @app_commands.command()
    async def together(self, interaction: Interaction) -> None:
        """Opt in to this server's puzzles and weekly digest, or out of them"""
        await respond(interaction, _reply(interaction), private=True)


@routes.TOGETHER.handler
async def _open(interaction: Interaction) -> None:
    await respond(interaction, _reply(interaction), private=True)


@routes.OPT_IN.handler
@browses
async def _opt(interaction: Interaction, is_in: bool) -> Reply:
    community, server_id = interaction.client.services.community, server_of(interaction)
    if is_in:
        await community.participants.opt_in(server_id, member(interaction.user))
    else:
        await community.participants.opt_out(server_id, interaction.user.id)
    community.puzzles.announce(*await community.puzzles.naming(interaction.user.id, server_id))
    return await _reply(interaction)


async def _reply(interaction: Interaction) -> Reply:
    services, server_id = interaction.client.services, server_of(interaction)
    settings, user_id = await services.ledger.settings(server_id), interaction.user.id
    is_in = await services.community.participants.has(server_id, user_id)
    title = "✓ You have opted in here" if is_in else "You have not opted in here"
    shown = embed(title, MEANING, colour=GREEN if is_in else BLUE)
    add_field(shown, "In this server", what_is_on(settings))
    shown.set_footer(text="Organisers turn these on with /club together.")
    linked, proven = await services.accounts.of(user_id), await services.accounts.proven(user_id)
    proofs = proof_buttons(linked, proven) if is_in else []
    if is_in and not proven:
        needed = "prove your account" if linked else "use /link and /follow, and prove your account"
        add_field(shown, "Your online games", [f"To be praised for them by name, {needed}."])
    row = [button("Opt in", routes.OPT_IN.id(True), ButtonStyle.success)]
    if is_in:
        row = [button("Opt out", routes.OPT_IN.id(False))]
    row += [button("Solvers' table", routes.SOLVERS.id())] if settings.puzzle_channel else []
    return Reply(shown, [row, proofs])
