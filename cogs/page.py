"""/page: the club's public page, and keeping a name off it."""

from datetime import timedelta
from functools import partial
from typing import Literal

from discord import ButtonStyle, app_commands
from discord.utils import utcnow

from bot.app import Kibitz
from bot.club.ledger.actions import Action
from bot.club.players.names import Directory, Name
from bot.club.values import Person
from bot.errors import KibitzError
from bot.pages.consent import keep_off_page, player_or_visitor
from cogs.common import routes
from cogs.common.organisers import changing, for_organisers, organiser
from cogs.common.pages import pages_file, what_it_names
from cogs.common.people import (
    acting_member,
    members_among,
    named,
    server_of,
    settings_of,
    suggest_players,
)
from cogs.common.replies import GREEN, Reply, button, embed
from cogs.common.responding import edit, in_time, responds, responds_privately, send
from cogs.common.routes import Interaction

_FRESH = timedelta(hours=1)  # for which a preview shows what its button would publish
_SHOWS = "It shows ratings, seasons, ladders, events, team results and each player's games."

page_group = app_commands.Group(name="page", description="The club's public page")


@page_group.command()
@responds_privately
async def preview(
    interaction: Interaction, names: Literal["first name and initial", "full"] | None = None
) -> Reply:
    """Organisers: look at the page as the public would see it, and then turn it on

    Args:
        names: How players are named: as it is now, if left out
    """
    await organiser(interaction)
    services, chosen = (
        interaction.client.services,
        (await settings_of(interaction)).page_has_full_names,
    )
    in_full = names == "full" if names else chosen
    address = await services.pages.addresses.of(server_of(interaction))
    state = f"The live page is on, at <{address}>" if address else "The live page is off."
    if not services.settings.web.port:
        state = "This bot serves no live page, but the file can go on the club's own site."
    shown = embed("Preview: open this file in a browser", _SHOWS, what_it_names(in_full), "", state)
    label = "Turn it on" if services.settings.web.port and not address else "Use these names"
    is_needed = in_full != chosen or (services.settings.web.port and not address)
    route = routes.PAGE_ON.id(in_full, bool(services.settings.web.port and not address))
    row = [button(label, route, ButtonStyle.success)]
    return Reply(shown, [row * bool(is_needed)], await pages_file(interaction, in_full))


@routes.PAGE_ON.handler
async def _turn_on(interaction: Interaction, in_full: bool, goes_live: bool) -> None:
    async def replies() -> tuple[Reply, Reply]:
        addresses, server_id = interaction.client.services.pages.addresses, server_of(interaction)
        async with changing(interaction, Action.PAGE) as change:
            if not interaction.message or utcnow() - interaction.message.created_at > _FRESH:
                raise KibitzError("That preview is out of date. Use /page preview again.")
            await change.configure(page_has_full_names=in_full)
        address = await addresses.of(server_id)
        address = address or (await addresses.renew(server_id) if goes_live else None)
        own = f"The page is at <{address}>\nAnybody with that address can read it."
        title = "The club has a public page" if address else "The club's page may be published"
        told = embed(title, _SHOWS, what_it_names(in_full), colour=GREEN)
        off = button("Keep my name off it", routes.KEEP_OFF_PAGE.id(True))
        saved = "Saved. /club export format:html gives the file."
        return Reply(text=own if address else saved), Reply(told, [[off]])

    in_its_place, announcement = await in_time(interaction, replies(), in_place=True)
    await edit(interaction, in_its_place)
    await send(interaction, announcement)


@page_group.command()
@responds_privately
async def address(interaction: Interaction, change: bool = False) -> Reply:
    """Organisers: see the live page's address, or change it

    Args:
        change: True: make a new one. The old one stops working
    """
    await organiser(interaction)
    addresses, server_id = interaction.client.services.pages.addresses, server_of(interaction)
    addresses.require_serving()
    if not (found := await addresses.of(server_id)):
        raise KibitzError("The live page is off. /page preview turns it on.")
    if change:
        return Reply(
            text=f"The page is now at <{await addresses.renew(server_id)}>, and only there."
        )
    return Reply(text=f"The page is at <{found}>")


@page_group.command()
@responds
async def off(interaction: Interaction) -> Reply:
    """Organisers: turn the live page off. Its address never works again"""
    await organiser(interaction)
    await interaction.client.services.pages.addresses.close(server_of(interaction))
    return Reply(embed("The live page is off", "Files that were exported are not affected."))


@page_group.command()
@app_commands.autocomplete(player=for_organisers(suggest_players))
@responds_privately
async def name(interaction: Interaction, shown: bool, player: str | None = None) -> Reply:
    """Keep your name off the club's public page, or put it back

    Args:
        shown: False keeps it off
        player: Organisers: somebody else's, such as a guest's or a visitor's
    """
    return await _keep_off(interaction, not shown, player)


@routes.KEEP_OFF_PAGE.handler
@responds_privately
async def _pressed(interaction: Interaction, is_off: bool) -> Reply:
    return await _keep_off(interaction, is_off, None)


async def _keep_off(interaction: Interaction, is_off: bool, whose: str | None) -> Reply:
    by = await (organiser if whose else acting_member)(interaction)
    ledger, server_id = interaction.client.services.ledger, server_of(interaction)
    meant: Person | None = None if whose else by
    if whose and Name.read(whose).user_id:
        meant = await Directory([]).person_called(whose, partial(members_among, interaction.guild))
    async with ledger.change(server_id, Action.PAGE, by) as change:
        player = await (change.enrol(meant) if meant else player_or_visitor(change, whose or ""))
        await keep_off_page(change, by, player, is_off)
    ledger.announce(server_id)
    who = f"The name of {named(player)}" if whose else "Your name"
    if not is_off:
        return Reply(text=f"{who} may be on the club's public page.")
    said = "The page says “Name withheld”. A file that was exported earlier has to be replaced."
    back = [button("Put it back", routes.KEEP_OFF_PAGE.id(False))] * (not whose)
    return Reply(text=f"{who} is kept off. {said}", rows=[back])


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(page_group)
