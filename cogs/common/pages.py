"""The club's public pages as a file."""

from bot.errors import KibitzError
from bot.text import one_line
from cogs.common.organisers import organiser
from cogs.common.people import server_of
from cogs.common.replies import Upload
from cogs.common.routes import Interaction


async def pages_file(interaction: Interaction, in_full: bool | None = None) -> Upload:
    by, publisher = await organiser(interaction), interaction.client.services.pages.publisher
    club = one_line(interaction.guild.name if interaction.guild else "", 100) or "Chess club"
    data = await publisher.file(server_of(interaction), club, by.id, in_full)
    if len(data) > interaction.filesize_limit:
        raise KibitzError("The club's pages are too large for Discord as one file.")
    return Upload("club.html", data, "The club's public pages")


def what_it_names(in_full: bool) -> str:
    if in_full:
        return (
            "Names are in full. Visitors, anyone with a private tag and anyone known to be under "
            "18 have a first name and an initial."
        )
    return "Names are a first name and an initial."
