"""/club together: turning on what members do together."""

import time
from typing import Any, Literal, get_args

import discord
from discord import app_commands

from bot.club.settings import ClubSettings
from bot.errors import KibitzError
from bot.text import counted
from bot.together.schedule import Regular
from cogs import _routes as routes
from cogs._cards import Card, add_field, button, embed
from cogs._organisers import changing
from cogs._people import server_of
from cogs._permissions import lacking, may_open_threads
from cogs._regulars import what_is_on
from cogs._replies import reply
from cogs._routes import Interaction
from cogs.club.group import club

_Switch = Literal["on", "off"]
_Day = Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_KEYS = {
    Regular.PUZZLE: ("puzzle_channel", "puzzles_since"),
    Regular.DIGEST: ("digest_channel", "digests_since"),
}
_GRACE_SECONDS = 3600  # what is set up within its hour is still posted


@club.command()
async def together(
    interaction: Interaction,
    share: _Switch | None = None,
    puzzle: _Switch | None = None,
    digest: _Switch | None = None,
    coaches: _Switch | None = None,
    channel: discord.TextChannel | None = None,
    day: _Day | None = None,
    hour: app_commands.Range[int, 0, 23] | None = None,
) -> None:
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
    switches = {Regular.PUZZLE: puzzle, Regular.DIGEST: digest}

    async def card() -> Card:
        async with changing(interaction, "settings") as change:
            posts = _posts(interaction, change.settings, switches, channel)
            await change.configure(**values, **posts)
        return await together_card(interaction, change.settings)

    await reply(interaction, card(), private=True)


def _posts(
    interaction: Interaction,
    settings: ClubSettings,
    switches: dict[Regular, _Switch | None],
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
    if not isinstance(chosen := channel or interaction.channel, discord.TextChannel):
        raise KibitzError("The puzzle and the digest need a text channel. Name one with channel:.")
    if missing := lacking(interaction.client, chosen.id):
        raise KibitzError(f"I need {' and '.join(missing)} in #{chosen.name} first.")
    return chosen.id


async def together_card(interaction: Interaction, settings: ClubSettings) -> Card:
    bot = interaction.client
    members = len(await bot.services.participants.names(server_of(interaction)))
    shown = embed("Together", *what_is_on(settings), footer="Change these with /club together.")
    taking_part = f"{counted(members, 'member')} so far. Each opts in with /together."
    only = "Only their games are used, and only they are named. They need /follow for games."
    add_field(shown, "Who takes part", [taking_part, only])
    problems = []
    for channel_id in {settings.puzzle_channel, settings.digest_channel}:
        if channel_id and bot.get_channel(channel_id) is None:
            problems.append("A channel is gone, so nothing is posted. Name another with channel:.")
        elif channel_id and (missing := lacking(bot, channel_id)):
            problems.append(f"I need {' and '.join(missing)} in <#{channel_id}>.")
    if settings.puzzle_channel and not may_open_threads(bot, settings.puzzle_channel):
        problems.append("Puzzles get no thread until I have Create Public Threads.")
    add_field(shown, "⚠ To fix", problems)
    return Card(shown, [[button("Preview the digest", routes.PREVIEW_DIGEST.id())]])
