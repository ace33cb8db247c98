"""/club rename, merge and start-rating."""

import asyncio
from functools import partial

from discord import app_commands

from bot.club.ledger.actions import Action
from bot.club.players import merging, roster
from bot.club.settings import HIGHEST_RATING, LOWEST_RATING
from bot.club.values import NAME_LENGTH
from bot.text import counted
from cogs.club.group import club, directory_of, person_called
from cogs.common import routes
from cogs.common.organisers import changing, for_organisers
from cogs.common.people import members_among, named, suggest_guests, suggest_players, suggest_pools
from cogs.common.replies import Reply, listed, plain
from cogs.common.responding import responds
from cogs.common.results import change_reply, result_line
from cogs.common.routes import Interaction


@club.command()
@app_commands.autocomplete(guest=for_organisers(suggest_players))
@responds
async def rename(
    interaction: Interaction, guest: str, name: app_commands.Range[str, 1, NAME_LENGTH]
) -> Reply:
    """Give a guest or a member their club name

    Args:
        guest: The player: a guest's or a member's name, or a mention
        name: Their name on the board and in exports
    """
    person = await person_called(interaction, guest)
    async with changing(interaction, Action.RENAME) as change:
        before = await roster.rename(change, person, name)
    return change_reply(
        change, "Renamed", f"{named(before)} is now {plain(name)}.", with_ratings=False
    )


@club.command()
@app_commands.autocomplete(
    guest=for_organisers(suggest_guests), into=for_organisers(suggest_players)
)
@responds
async def merge(interaction: Interaction, guest: str, into: str) -> Reply:
    """Give a guest's games to a member, or to another guest

    Args:
        guest: The guest
        into: Who they really are: a mention or a player's name
    """
    person = await person_called(interaction, into)
    async with changing(interaction, Action.MERGE) as change:
        merged, target = await merging.merge_guest(change, guest, person)
    said = f"The games of {named(merged)} are now {named(target)}'s."
    if target.user_id and target.name == merged.name:
        said = f"{named(merged)} is <@{target.user_id}>, and keeps that name in the club."
    return change_reply(change, "Merged", said)


@routes.NOT_DOUBLES.handler
@responds
async def _not_doubles(interaction: Interaction, merge_id: int) -> Reply:
    async with changing(interaction, Action.EDIT) as change:
        restored = await merging.count_doubles(change, merge_id)
    return change_reply(change, "Restored", listed(map(result_line, restored)))


@club.command(name="start-rating")
@app_commands.autocomplete(
    player=for_organisers(suggest_players), pool=for_organisers(suggest_pools)
)
@responds
async def start_rating(
    interaction: Interaction,
    player: str,
    rating: app_commands.Range[int, LOWEST_RATING, HIGHEST_RATING] | None = None,
    games: app_commands.Range[int, 0, 100_000] | None = None,
    pool: str | None = None,
) -> Reply:
    """Set the rating that a player starts from. Their games are replayed

    Args:
        player: A mention or a name; a new name becomes a guest
        rating: Leave it out for the server's starting rating
        games: How many they played before. From 30 on, they are established
        pool: Only this pool (every pool if left out)
    """
    directory = await directory_of(interaction)
    members = partial(members_among, interaction.guild)
    person = await directory.person_called(player, members, may_be_new=True)
    near = await asyncio.to_thread(directory.mistakable_for, person)
    async with changing(interaction, Action.START_RATING) as change:
        found = await roster.set_start_rating(change, person, rating, games, pool)
    start = found.start(change.settings.pool(pool), change.settings.start_rating)
    where = f" in {plain(change.settings.pool(pool))}" if pool else ""
    after = f", after {counted(start.games, 'game')}" if start.games else ""
    lines = [f"{named(found)} starts from {start.rating:g}{where}{after}."]
    if near:
        lines.append(f"That is a new guest. If you meant {' or '.join(map(named, near))}, undo.")
    return change_reply(change, "Starting rating", *lines)
