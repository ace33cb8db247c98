"""/club rename, merge and start-rating."""

from discord import app_commands

from bot.club import roster
from bot.club.settings import HIGHEST_RATING, LOWEST_RATING
from bot.club.values import NAME_LENGTH
from cogs._cards import Card, plain
from cogs._people import named, suggest_guests, suggest_players
from cogs._replies import reply
from cogs._routes import Interaction
from cogs.club.group import change_card, changing, club, for_organisers, person_called


@club.command()
@app_commands.autocomplete(guest=for_organisers(suggest_guests))
async def rename(
    interaction: Interaction, guest: str, name: app_commands.Range[str, 1, NAME_LENGTH]
) -> None:
    """Rename a guest

    Args:
        guest: The guest
        name: Their new name
    """

    async def card() -> Card:
        async with changing(interaction, "rename") as change:
            before = await roster.rename_guest(change, guest, name)
        return change_card(change, "Renamed", f"{named(before)} is now {plain(name)}.")

    await reply(interaction, card())


@club.command()
@app_commands.autocomplete(
    guest=for_organisers(suggest_guests), into=for_organisers(suggest_players)
)
async def merge(interaction: Interaction, guest: str, into: str) -> None:
    """Give a guest's games to a member, or to another guest

    Args:
        guest: The guest
        into: Who they really are: a mention or a player's name
    """

    async def card() -> Card:
        person = await person_called(interaction, into)
        async with changing(interaction, "merge") as change:
            merged, target = await roster.merge_guest(change, guest, person)
        return change_card(
            change, "Merged", f"The games of {named(merged)} are now {named(target)}'s."
        )

    await reply(interaction, card())


@club.command(name="start-rating")
@app_commands.autocomplete(player=for_organisers(suggest_players))
async def start_rating(
    interaction: Interaction,
    player: str,
    rating: app_commands.Range[int, LOWEST_RATING, HIGHEST_RATING] | None = None,
) -> None:
    """Set the rating that a player starts from. Their games are replayed

    Args:
        player: A mention or a name; a new name becomes a guest
        rating: Leave it out for the server's starting rating
    """

    async def card() -> Card:
        person = await person_called(interaction, player, may_be_new=True)
        async with changing(interaction, "start rating") as change:
            start = rating or change.settings.start_rating
            found = await roster.set_start_rating(change, person, start if rating else None)
        return change_card(change, "Starting rating", f"{named(found)} starts from {start:g}.")

    await reply(interaction, card())
