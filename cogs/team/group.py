"""The /team group, and what its subcommands share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import NamedTuple

from discord import app_commands

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.values import Member, name_key
from bot.errors import KibitzError
from bot.teams.store import load_teams, matches_like
from bot.teams.values import ClubTeams
from bot.text import one_line
from cogs.common.organisers import organiser
from cogs.common.people import Choices, acting_member, club_of, server_of
from cogs.common.replies import MOST_OPTIONS, Reply
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

team_group = app_commands.Group(name="team", description="The club's teams and their matches")


class TeamChange(NamedTuple):
    change: Change
    club: ClubTeams
    by: Member

    def reply(self, title: str, *lines: str) -> Reply:
        if not self.change.has_edits:
            raise KibitzError("That changes nothing.")
        return with_undo_for(self.by, self.change, title, *lines)


def with_undo_for(by: Member, change: Change, title: str, *lines: str) -> Reply:
    """A captain is shown no button that only organisers can use."""
    reply = change_reply(change, title, *lines, with_ratings=bool(change.moved))
    return reply if by.is_organiser else replace(reply, rows=[])


async def teams_of(interaction: Interaction) -> ClubTeams:
    async with club_of(interaction) as reader:
        return await load_teams(reader)


@asynccontextmanager
async def changing_teams(
    interaction: Interaction, *, as_organiser: bool = False
) -> AsyncIterator[TeamChange]:
    by = await (organiser if as_organiser else acting_member)(interaction)
    ledger = interaction.client.services.ledger
    async with ledger.change(server_of(interaction), Action.TEAM, by) as change:
        yield TeamChange(change, await load_teams(change), by)


async def suggest_teams(interaction: Interaction, text: str) -> Choices:
    known = sorted((await teams_of(interaction)).teams, key=lambda team: team.is_retired)
    found = [team for team in known if name_key(text).strip() in name_key(team.name)]
    return [app_commands.Choice(name=team.name, value=team.name) for team in found[:MOST_OPTIONS]]


async def suggest_matches(interaction: Interaction, text: str) -> Choices:
    found = matches_like(await teams_of(interaction), text)[:MOST_OPTIONS]
    return [app_commands.Choice(name=one_line(m.dated_title, 100), value=f"#{m.id}") for m in found]


async def suggest_team_events(interaction: Interaction, text: str) -> Choices:
    known = reversed((await teams_of(interaction)).events)
    found = [event for event in known if name_key(text).strip() in name_key(event.name)]
    return [app_commands.Choice(name=e.name, value=f"#{e.id}") for e in found[:MOST_OPTIONS]]
