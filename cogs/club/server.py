"""/club settings, pool, reviews, role and pin."""

import asyncio
from typing import Any, Literal

import discord
from discord import app_commands

from bot.club.ledger.actions import Action
from bot.club.ratings.roles import set_band
from bot.club.settings import (
    HIGHEST_RATING,
    LOWEST_RATING,
    ClubSettings,
    Confirmation,
    PinnedMessage,
    zones_like,
)
from bot.errors import KibitzError
from bot.scoring.labels import Scheme
from cogs.club.group import club
from cogs.club.rating_roles import why_not_assignable
from cogs.common.leaderboard import View, table_reply
from cogs.common.organisers import changing, for_organisers, reading
from cogs.common.people import manages_server, server_of, suggest_pools
from cogs.common.permissions import blocking, needed
from cogs.common.replies import MOST_OPTIONS, Reply, add_field, embed, note, plain
from cogs.common.responding import respond, responds_privately
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

_Rating = app_commands.Range[int, LOWEST_RATING, HIGHEST_RATING]


@for_organisers
async def suggest_zones(interaction: Interaction, text: str) -> list[app_commands.Choice[str]]:
    zones = await asyncio.to_thread(zones_like, text)
    return [app_commands.Choice(name=zone, value=zone) for zone in zones[:MOST_OPTIONS]]


@club.command()
@app_commands.autocomplete(timezone=suggest_zones)
@responds_privately
async def settings(
    interaction: Interaction,
    start_rating: _Rating | None = None,
    k: app_commands.Range[int, 0, 200] | None = None,
    confirmation: Confirmation | None = None,
    expiry_days: app_commands.Range[int, 1, 365] | None = None,
    inactive_days: app_commands.Range[int, 0, 3650] | None = None,
    timezone: str | None = None,
    labels: Literal["automatic", "lichess", "chesscom", "centipawn"] | None = None,
    organiser_role: discord.Role | None = None,
    date_order: Literal["day-first", "month-first"] | None = None,
    season_minimum: app_commands.Range[int, 0, 1000] | None = None,
    proven_games: Literal["count at once", "need confirming"] | None = None,
) -> Reply:
    """See or change this server's settings

    Args:
        start_rating: Where new players start. All games are replayed
        k: One K-factor for everyone, or 0 for 40, 20 and 10. All games are replayed
        confirmation: Who confirms a win or a draw
        expiry_days: How long a result waits to be confirmed
        inactive_days: Hide players who have not played for this long (0: never)
        timezone: The club's, such as Europe/Berlin
        labels: The label scheme that reviews open with
        organiser_role: A role that may use /club (@everyone for none)
        date_order: How to read a date such as 03/04/2026
        season_minimum: The games it takes to be placed in a season's table
        proven_games: Linked games between two members who have proved their accounts
    """
    given: dict[str, Any] = {
        "start_rating": start_rating,
        "confirmation": confirmation,
        "expiry_days": expiry_days,
        "inactive_days": inactive_days,
        "timezone": timezone,
        "date_order": date_order,
        "season_minimum": season_minimum,
    }
    values = {key: value for key, value in given.items() if value is not None}
    if k is not None:
        values["fixed_k"] = k or None
    if proven_games:
        values["trusts_proven"] = proven_games == "count at once"
    if labels:
        values["scheme"] = None if labels == "automatic" else Scheme(labels)
    if organiser_role:
        if not manages_server(interaction):
            raise KibitzError("It takes Manage Server to name the organiser role.")
        values["organiser_role"] = None if organiser_role.is_default() else organiser_role.id
    async with changing(interaction, Action.SETTINGS) as change:
        await change.configure(**values)
    reply = Reply(embed("Settings"))
    if change.id:
        reply = change_reply(change, "Settings", with_ratings=bool(change.moved))
    assert reply.embed
    _describe(reply.embed, change.settings, interaction)
    return reply


def _describe(shown: discord.Embed, now: ClubSettings, interaction: Interaction) -> None:
    role = f" or <@&{now.organiser_role}>" if now.organiser_role else ""
    inactive = f"{now.inactive_days} days" if now.inactive_days else "never"
    proven = "count at once" if now.trusts_proven else "need confirming"
    shown.description = "\n".join(
        [
            f"Starting rating: **{now.start_rating:g}**",
            f"K: **{f'{now.fixed_k:g}' if now.fixed_k else '40, then 20, and 10 from 2400'}**",
            f"Wins and draws are confirmed by: **{now.confirmation}**",
            f"Linked games between proven accounts: **{proven}**",
            f"Unconfirmed results expire after: **{now.expiry_days} days**",
            f"Hidden as inactive after: **{inactive}**",
            f"Time zone: **{plain(now.timezone)}**",
            f"Dates: **{now.date_order or 'asked about when unclear'}**",
            f"Games to be placed in a season: **{now.season_minimum}**",
            f"Pools: **{plain(', '.join(now.pools))}**",
            f"Labels: **{now.scheme or 'automatic'}**",
            f"Organisers: **Manage Server**{role}",
        ]
    )
    add_field(shown, "Pasted games", _where_reviewed(now, interaction))
    bands = sorted(now.role_bands.items(), key=lambda band: -band[1])
    lines = [
        f"<@&{role_id}> from {floor}" + (f". {plain(why)}" if why else "")
        for role_id, floor in bands
        for why in [why_not_assignable(interaction.guild, role_id)]
    ]
    add_field(shown, "Roles by rating", lines)


def _where_reviewed(now: ClubSettings, interaction: Interaction) -> list[str]:
    odd = " ".join(
        f"<#{id_}>" for id_, on in now.review_channels.items() if on != now.review_everywhere
    )
    if now.review_everywhere:
        lines = ["Reviewed in every channel" + f" but {odd}" * bool(odd)]
    else:
        lines = [f"Reviewed only in {odd}" if odd else "Reviewed only when asked"]
    if not interaction.client.intents.message_content:
        lines.append("The Message Content intent is off, so the bot sees them only when mentioned.")
    return lines


@club.command()
@responds_privately
async def reviews(
    interaction: Interaction,
    unasked: Literal["on", "off"],
    channel: discord.TextChannel | discord.ForumChannel | None = None,
) -> Reply:
    """Choose where pasted games are reviewed unasked

    Args:
        unasked: Whether they are
        channel: Just this channel and its threads (every channel if left out)
    """
    async with changing(interaction, Action.SETTINGS) as change:
        if channel:
            channels = change.settings.review_channels | {channel.id: unasked == "on"}
            await change.configure(review_channels=channels)
        else:
            await change.configure(review_everywhere=unasked == "on", review_channels={})
    return Reply(embed("Pasted games", *_where_reviewed(change.settings, interaction)))


@club.command()
@app_commands.autocomplete(name=for_organisers(suggest_pools))
@responds_privately
async def pool(interaction: Interaction, action: Literal["add", "remove"], name: str) -> Reply:
    """Keep separate ratings, such as for blitz

    Args:
        action: Only a pool with no games can be removed
        name: The pool
    """
    async with changing(interaction, Action.SETTINGS) as change:
        await (change.add_pool if action == "add" else change.remove_pool)(name)
    return note(f"Pools: {', '.join(change.settings.pools)}.")


@club.command()
@responds_privately
async def role(
    interaction: Interaction,
    role: discord.Role,
    from_rating: app_commands.Range[int, 0, HIGHEST_RATING] | None = None,
) -> Reply:
    """Give members a role by their rating in the main pool

    Args:
        role: The role
        from_rating: The lowest rating that earns it. Leave it out to stop assigning the role
    """
    async with changing(interaction, Action.SETTINGS) as change:
        if from_rating is not None and (why := why_not_assignable(interaction.guild, role.id)):
            raise KibitzError(why)
        await set_band(change, role.id, from_rating)
    if from_rating is None:
        return note(f"{role.name} is no longer assigned. Members who have it keep it.")
    return note(f"Members get {role.name} from {from_rating}, up to the next band.")


@club.command()
@app_commands.autocomplete(pool=for_organisers(suggest_pools))
async def pin(interaction: Interaction, pool: str | None = None) -> None:
    """Pin a leaderboard here that keeps itself up to date. Delete the message to stop it

    Args:
        pool: The rating pool, if the club has several
    """
    await respond(interaction, pin_leaderboard(interaction, pool), private=True)


async def pin_leaderboard(interaction: Interaction, pool: str | None) -> Reply:
    bot, channel_id = interaction.client, interaction.channel_id or 0
    async with reading(interaction) as reader:
        name = reader.settings.pool(pool)
    table = await table_reply(bot.services.ledger, server_of(interaction), View(name), 0, None)
    refusal = KibitzError(f"I need {needed(bot, channel_id)} here.")
    if blocking(bot, channel_id):
        raise refusal
    try:
        message = await bot.get_partial_messageable(channel_id).send(**table.to_send())
    except discord.Forbidden:
        raise refusal from None
    async with changing(interaction, Action.SETTINGS) as change:
        pinned = PinnedMessage(channel_id=channel_id, message_id=message.id)
        await change.configure(pins=change.settings.pins | {name: pinned})
    try:
        await message.pin()
    except discord.HTTPException:
        return note("It will keep itself up to date, but pin it yourself: I need Pin Messages.")
    return note("Pinned. It will keep itself up to date.")
