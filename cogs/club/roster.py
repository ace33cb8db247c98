"""/club rename, merge, start-rating, roster, tag and spelling: looking after the players."""

import asyncio
from functools import partial
from typing import Literal

from discord import app_commands

from bot.club.ledger.actions import Action
from bot.club.players import merging, roster
from bot.club.players.details import tag_called
from bot.club.players.roster import RosterLine
from bot.club.settings import HIGHEST_RATING, LOWEST_RATING
from bot.club.values import NAME_LENGTH
from bot.errors import KibitzError
from bot.scoring.rounding import whole
from bot.text import counted, one_line
from cogs.club.group import club, directory_of, person_called
from cogs.common import routes
from cogs.common.organisers import changing, for_organisers, reading
from cogs.common.people import (
    members_among,
    named,
    suggest_guests,
    suggest_players,
    suggest_pools,
    suggest_tags,
)
from cogs.common.replies import Reply, embed, listed, pager, plain
from cogs.common.responding import respond, responds, responds_privately, update
from cogs.common.results import change_reply, result_line
from cogs.common.routes import Interaction

_PAGE, _ROOM = 15, 4096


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


@club.command(name="roster")
@app_commands.autocomplete(tag=for_organisers(suggest_tags))
async def show_roster(interaction: Interaction, tag: str | None = None) -> None:
    """List the club's players, with their tags and other spellings

    Args:
        tag: Only the players with this tag
    """
    await respond(interaction, _roster_reply(interaction, tag or "", 0), private=True)


@routes.ROSTER.handler
async def _turn_roster(interaction: Interaction, tag: str, page: int) -> None:
    await update(interaction, _roster_reply(interaction, tag, page))


async def _roster_reply(interaction: Interaction, tag: str, page: int) -> Reply:
    async with reading(interaction) as reader:
        tag = await roster.known_tag(reader, tag, for_organiser=True) if tag else ""
        lines = await roster.roster_of(reader, tag)
    last_page = max(0, len(lines) - 1) // _PAGE
    page, members = min(page, last_page), sum(bool(line.player.user_id) for line in lines)
    shown = embed(
        f"Roster · {plain(tag)}" if tag else "Roster",
        listed(map(_line, lines[page * _PAGE : (page + 1) * _PAGE]), _ROOM)
        or "Nobody yet. /club setup takes a list of names, and /club import a file.",
        footer=f"Page {page + 1} of {last_page + 1} · {counted(len(lines), 'player')}, "
        f"{members:,} on Discord",
    )
    return Reply(shown, [pager(partial(routes.ROSTER.id, tag), page, page < last_page)])


def _line(line: RosterLine) -> str:
    player = line.player
    rating = f"{whole(line.rating)}?" if line.provisional else str(whole(line.rating))
    who = f" <@{player.user_id}>" if player.user_id else ""
    parts = [f"**{named(player)}**{who}", rating, counted(line.games, "game")]
    if player.tags:
        parts.append(plain(one_line(", ".join(player.tags), 40)))
    if player.spellings:
        parts.append(f"also {plain(one_line(', '.join(player.spellings), 40))}")
    return " · ".join(parts)


@club.command(name="tag")
@app_commands.autocomplete(
    tag=for_organisers(suggest_tags), players=for_organisers(suggest_players)
)
@responds_privately
async def tag_players(
    interaction: Interaction,
    tag: str,
    players: str | None = None,
    action: Literal["add", "remove"] = "add",
    public: bool | None = None,
) -> Reply:
    """Tag players, such as juniors, to list their standings apart

    Args:
        tag: The tag
        players: Names or mentions, with commas between them
        action: Whether they get the tag or lose it
        public: True: everybody can see who has this tag. At first only organisers can
    """
    directory = await directory_of(interaction)
    if not players and public is None:
        raise KibitzError("Give players: to tag, or public: to say who may see this tag.")
    members = partial(members_among, interaction.guild)
    people = await directory.people_called(players, members) if players else []
    async with changing(interaction, Action.TAG) as change:
        changed = await roster.set_tag(change, people, tag, has=action == "add")
        if public is not None:
            await roster.publish_tag(change, tag, public)
    title, lines = "Tag", list[str]()
    if players:
        title = "Tagged" if action == "add" else "No longer tagged"
        lines.append(", ".join(map(named, changed)) or "Nobody: it was so already.")
    is_public = tag_called(tag) in change.settings.public_tags
    lines.append(
        "Everybody can see who has this tag, and podiums name the best of them."
        if is_public
        else "Only organisers see this tag. public:True shows it to everybody."
    )
    return change_reply(change, f"{title} {plain(tag.lower())}", *lines, with_ratings=False)


@club.command()
@app_commands.autocomplete(player=for_organisers(suggest_players))
@responds_privately
async def spelling(
    interaction: Interaction,
    player: str,
    spelling: app_commands.Range[str, 1, NAME_LENGTH],
    action: Literal["add", "remove"] = "add",
) -> Reply:
    """Teach another way to write a player's name, or forget one

    Args:
        player: A mention or a name
        spelling: How sheets write them, such as Liz
        action: Whether it means them from now on
    """
    person = await person_called(interaction, player)
    async with changing(interaction, Action.SPELLING) as change:
        found = await roster.set_spelling(change, person, spelling, action == "add")
    verb = "now means" if action == "add" else "no longer means"
    said = f"“{plain(spelling)}” {verb} {named(found)}."
    return change_reply(change, "Spelling", said, with_ratings=False)
