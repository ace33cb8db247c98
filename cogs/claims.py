"""/claim: a member says which guest on the roster they are."""

from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz
from bot.club.ledger.actions import Action
from bot.club.players import claims
from bot.errors import KibitzError
from bot.text import one_line
from cogs.common import routes
from cogs.common.organisers import calling_organisers
from cogs.common.people import acting_member, club_of, named, server_of, suggest_guests
from cogs.common.replies import AMBER, Reply, button, embed, note
from cogs.common.responding import responds, responds_privately
from cogs.common.results import change_reply
from cogs.common.routes import Interaction


class Claims(commands.Cog):
    @app_commands.command()
    @app_commands.autocomplete(name=suggest_guests)
    @responds
    async def claim(self, interaction: Interaction, name: str) -> Reply:
        """Say which name on the club's roster is yours, to get its rating and games

        Args:
            name: Your name, as the club has it
        """
        async with club_of(interaction) as reader:
            guests, is_exact = await claims.guests_like(reader, name)
        if is_exact:
            return await _claimed(interaction, guests[0].id)
        user_id = interaction.user.id
        row = [button(f"I am {each.name}", routes.I_AM.id(user_id, each.id)) for each in guests]
        return note(f"The roster has nobody called “{one_line(name)}”. Is this you?", row)


@routes.I_AM.handler
@responds
async def _i_am(interaction: Interaction, user_id: int, player_id: int) -> Reply:
    if interaction.user.id != user_id:
        raise KibitzError("That button is for somebody else. /claim finds your own name.")
    return await _claimed(interaction, player_id)


@routes.NOT_ME.handler
@responds_privately
async def _not_me(interaction: Interaction, one: int, other: int) -> Reply:
    if interaction.user.id not in (one, other):
        raise KibitzError("That button is for somebody else.")
    member, ledger = await acting_member(interaction), interaction.client.services.ledger
    async with ledger.change(server_of(interaction), Action.CLAIM, member) as change:
        await claims.claim_nobody(change, member)
    return note("I will not ask again. If you are on the roster under another name, use /claim.")


async def _claimed(interaction: Interaction, player_id: int) -> Reply:
    member, ledger = await acting_member(interaction), interaction.client.services.ledger
    async with ledger.change(server_of(interaction), Action.CLAIM, member) as change:
        others_wait = bool(await claims.open_claims(change))
        guest = await claims.claim(change, member, player_id)
    if member.is_organiser:
        said = f"<@{member.id}> is {named(guest)}."
        return change_reply(change, "Claim approved", said, with_ratings=False)
    shown = embed(
        "Claim sent",
        f"<@{member.id}> says they are {named(guest)}. Once an organiser approves, the rating and "
        "games of both are one.",
        colour=AMBER,
    )
    reply = Reply(shown, [[button("See the claims", routes.CLAIMS.id(0))]])
    # Once is enough, on the night when the whole club joins.
    return reply if others_wait else await calling_organisers(interaction, reply, "a claim waits.")


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Claims())
