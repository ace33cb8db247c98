"""What the commands for tournaments, ladders and series share."""

from dataclasses import replace
from datetime import date

from discord import app_commands

from bot.club.dates import spelt_out
from bot.club.ledger.change import Change
from bot.club.results.posted import ResultMessage
from bot.club.results.reporting import rated_result
from bot.club.values import State, name_key
from bot.errors import KibitzError
from bot.tournaments.event import Entrant
from bot.tournaments.store import events_of
from cogs.common.people import Choices, club_of, server_of
from cogs.common.replies import MOST_OPTIONS, Reply
from cogs.common.responding import send
from cogs.common.results import change_reply, mentions, result_reply
from cogs.common.routes import Interaction


async def suggest_events(interaction: Interaction, text: str) -> Choices:
    async with club_of(interaction) as reader:
        known = [e for e in await events_of(reader) if name_key(text).strip() in name_key(e.name)]
    choices = {}
    for each in known:
        when = "running" if each.is_running else spelt_out(date.fromordinal(each.day))
        if each.group_id:
            choices[f"§{each.group_id}"] = f"{each.name.rpartition(': ')[0]}, all sections · {when}"
        choices[f"#{each.id}"] = f"{each.name} · {when}"
    some = list(choices.items())[:MOST_OPTIONS]
    return [app_commands.Choice(name=name, value=value) for value, name in some]


async def ask_opponent(interaction: Interaction, result_id: int) -> None:
    """An organiser's own win waits like anybody's."""
    services, server_id = interaction.client.services, server_of(interaction)
    async with services.ledger.read(server_id) as reader:
        reply = result_reply(await rated_result(reader, result_id))
    if (message_id := await send(interaction, reply)) and (channel_id := interaction.channel_id):
        posted = ResultMessage(server_id, result_id, channel_id, message_id, State.PENDING)
        await posted.watch(services.database)


def pinging(players: list[Entrant], words: str, reply: Reply) -> Reply:
    ids = [player.user_id for player in players if player.user_id]
    return replace(reply, text=f"{mentions(ids)}, {words}" if ids else "", ping=ids)


def done(change: Change, title: str, *lines: str) -> Reply:
    if not change.has_edits:
        raise KibitzError("That changes nothing.")
    return change_reply(change, title, *lines, with_ratings=bool(change.moved))
