"""/club erase: a guest's data, at their own or a parent's request."""

from discord import ButtonStyle, app_commands

from bot.club.ledger.history import latest_change
from bot.club.privacy import erasable, erasable_called, require_as_drawn
from bot.privacy.erasure import erase_guest
from bot.text import counted
from cogs.club.group import club
from cogs.common import routes
from cogs.common.organisers import for_organisers, organiser, reading
from cogs.common.people import named, server_of, suggest_guests
from cogs.common.replies import AMBER, GREY, Reply, button, embed
from cogs.common.responding import one_at_a_time, responds_privately, update
from cogs.common.results import add_movements
from cogs.common.routes import Interaction


@club.command()
@app_commands.autocomplete(guest=for_organisers(suggest_guests))
@responds_privately
async def erase(interaction: Interaction, guest: str) -> Reply:
    """Erase a guest for good, from the history too. You are asked first

    Args:
        guest: The guest, or a visitor from another club
    """
    async with reading(interaction) as reader:
        found, results = await erasable(reader, (await erasable_called(reader, guest)).id)
        as_of = await latest_change(reader)
    lines = ["Their name, spellings, tags, ids and links go, here and in the history."]
    labels = {True: "Erase"}  # by whether their games go too
    if results:
        lines.append(
            f"Their {counted(results, 'result')} can go too, which changes their opponents' "
            "ratings, or stay under no name."
        )
        labels = {True: "Erase with their games", False: "Erase, and keep opponents' ratings"}
    row = [
        button(label, routes.as_of(routes.ERASE_GUEST.id(found.id, too), as_of), ButtonStyle.danger)
        for too, label in labels.items()
    ]
    shown = embed(
        f"Erase {'the visitor ' * found.is_visitor}{named(found)}?",
        *lines,
        colour=AMBER,
        footer="This cannot be undone.",
    )
    return Reply(shown, [[*row, button("Cancel", routes.NEVER_MIND.id())]])


@routes.ERASE_GUEST.handler
async def _erase(interaction: Interaction, player_id: int, with_games: bool) -> None:
    async def reply() -> Reply:
        by, services = await organiser(interaction), interaction.client.services
        async with reading(interaction) as reader:
            await require_as_drawn(reader, player_id, routes.drawn_at(interaction))
        moved = await erase_guest(services, server_of(interaction), by.id, player_id, with_games)
        shown = embed(
            "Erased",
            "Posted messages, exported files and the host's backups still hold the name.",
            colour=GREY,
        )
        add_movements(shown, moved)
        return Reply(shown)

    with one_at_a_time(("erase", player_id)):
        await update(interaction, reply())
