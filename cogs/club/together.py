"""/club together: turning on what members do together."""

import time
from typing import Any, Literal, get_args

import discord
from discord import ButtonStyle, app_commands

from bot.club.ledger.actions import Action
from bot.club.settings import ClubSettings
from bot.community.schedule import ScheduledPost
from bot.errors import KibitzError
from bot.text import counted
from cogs.club.group import club
from cogs.common import routes
from cogs.common.organisers import changing, organiser
from cogs.common.people import server_of, settings_of
from cogs.common.permissions import lacking, may_open_threads
from cogs.common.replies import Reply, add_field, button, embed, listed, menu, menufuls, plain
from cogs.common.responding import chosen, responds, responds_privately, updates
from cogs.common.routes import Interaction
from cogs.common.what_is_on import what_is_on

_Switch = Literal["on", "off"]
_Day = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_KEYS = {
    ScheduledPost.PUZZLE: ("puzzle_channel", "puzzles_since"),
    ScheduledPost.DIGEST: ("digest_channel", "digests_since"),
}
_GRACE_SECONDS = 3600  # what is set up within its hour is still posted


@club.command()
@responds_privately
async def together(
    interaction: Interaction,
    share: _Switch | None = None,
    puzzle: _Switch | None = None,
    digest: _Switch | None = None,
    coaches: _Switch | None = None,
    channel: discord.TextChannel | None = None,
    day: _Day | None = None,
    hour: app_commands.Range[int, 0, 23] | None = None,
) -> Reply:
    """Turn on shared puzzles, a puzzle of the day, the weekly digest and coaches

    Args:
        share: Members may post a key moment as a puzzle
        puzzle: A puzzle of the day, from members' own games
        digest: A weekly digest
        coaches: Members may let a coach see their progress
        channel: Where the puzzle or the digest goes (this one if left out)
        day: The digest's
        hour: When both are posted, in the club's time zone
    """
    values: dict[str, Any] = {}
    for key, switch in (("sharing", share), ("coaching", coaches)):
        values |= {key: switch == "on"} if switch else {}
    values |= {"digest_day": get_args(_Day).index(day)} if day else {}
    values |= {} if hour is None else {"posting_hour": hour}
    switches = {ScheduledPost.PUZZLE: puzzle, ScheduledPost.DIGEST: digest}
    async with changing(interaction, Action.SETTINGS) as change:
        await change.configure(**values, **_posts(interaction, change.settings, switches, channel))
    return await together_reply(interaction, change.settings)


def _posts(
    interaction: Interaction,
    settings: ClubSettings,
    switches: dict[ScheduledPost, _Switch | None],
    channel: discord.TextChannel | None,
) -> dict[str, int | None]:
    """A channel given alone moves whatever is on."""
    values: dict[str, int | None] = {}
    for what, switch in switches.items():
        channel_key, since_key = _KEYS[what]
        before = what.channel(settings)
        is_moved = before and channel and "on" not in switches.values()
        if switch == "off":
            values[channel_key] = None
        elif switch or is_moved:
            values[channel_key] = _usable(interaction, channel)
        if switch == "on" and not before:
            values[since_key] = round(time.time()) - _GRACE_SECONDS
    if channel and not any(values.values()):
        raise KibitzError("Say what goes in that channel, with puzzle:on or digest:on.")
    return values


def _usable(interaction: Interaction, channel: discord.TextChannel | None) -> int:
    if not isinstance(place := channel or interaction.channel, discord.TextChannel):
        raise KibitzError("The puzzle and the digest need a text channel. Name one with channel:.")
    if missing := lacking(interaction.client, place.id):
        raise KibitzError(f"I need {' and '.join(missing)} in #{place.name} first.")
    return place.id


async def together_reply(interaction: Interaction, settings: ClubSettings) -> Reply:
    bot = interaction.client
    names = await bot.services.community.participants.names(server_of(interaction))
    shown = embed("Together", *what_is_on(settings), footer="Change these with /club together.")
    taking_part = listed(sorted(map(plain, names.values())), 800).replace("\n", ", ")
    only = "Each opts in with /together. Only their games are used, and only they are named."
    add_field(
        shown, f"Opted in: {counted(len(names), 'member')}", [taking_part or "Nobody yet.", only]
    )
    pairs = await bot.services.community.coaching.pairs(server_of(interaction))
    add_field(shown, "Coaches", [plain(words) for words in pairs.values()])
    problems = []
    for channel_id in {settings.puzzle_channel, settings.digest_channel}:
        if channel_id and bot.get_channel(channel_id) is None:
            problems.append("A channel is gone, so nothing is posted. Name another with channel:.")
        elif channel_id and (missing := lacking(bot, channel_id)):
            problems.append(f"I need {' and '.join(missing)} in <#{channel_id}>.")
    if settings.puzzle_channel and not may_open_threads(bot, settings.puzzle_channel):
        problems.append("Puzzles get no thread until I have Create Public Threads.")
    add_field(shown, "⚠ To fix", problems)
    row = [
        button("Preview the digest", routes.PREVIEW_DIGEST.id()),
        button("Invite members here", routes.INVITE.id()),
    ]
    options = [(words, f"{student} {coach}") for (student, coach), words in pairs.items()]
    ending = [menu("End a coaching", routes.PART_COACH.id(), each) for each in menufuls(options)]
    return Reply(shown, [row, *ending[:4]])


@routes.PART_COACH.handler
@updates
async def _part(interaction: Interaction) -> Reply:
    await organiser(interaction)
    services, server_id = interaction.client.services, server_of(interaction)
    await services.community.coaching.end(server_id, *map(int, chosen(interaction).split()))
    return await together_reply(interaction, await services.ledger.settings(server_id))


@routes.INVITE.handler
@responds
async def _invite(interaction: Interaction) -> Reply:
    await organiser(interaction)
    settings = await settings_of(interaction)
    shown = embed(
        "Improve together",
        "Use /link and /follow to have your online games reviewed, and /train to learn from "
        "them. Press Take part to join the club's puzzles and digest.",
    )
    add_field(shown, "In this server", what_is_on(settings))
    return Reply(shown, [[button("Take part", routes.TOGETHER.id(), ButtonStyle.primary)]])
