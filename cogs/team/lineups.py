"""/team lineup: who plays on which board."""

import asyncio
import re
from dataclasses import replace
from functools import partial

from discord import TextStyle, app_commands

from bot.club.players.names import Directory
from bot.club.standings import known_players
from bot.club.values import Member
from bot.errors import KibitzError
from bot.teams import lineups
from bot.teams.organising import require_captain
from bot.teams.store import load_teams, match_numbered, next_match, team_called
from bot.teams.values import ClubTeams, Team, TeamMatch
from bot.text import normalise
from cogs.common import routes
from cogs.common.people import acting_member, club_of, members_among, named, settings_of
from cogs.common.replies import AMBER, DISCS, Reply, add_field, form, listed, plain
from cogs.common.responding import respond, responds, typed
from cogs.common.results import mentions
from cogs.common.routes import Interaction
from cogs.team.group import (
    changing_teams,
    suggest_matches,
    suggest_teams,
    team_group,
    teams_of,
)


@team_group.command()
@app_commands.autocomplete(match=suggest_matches, team=suggest_teams)
async def lineup(
    interaction: Interaction,
    match: str | None = None,
    players: str | None = None,
    team: str | None = None,
) -> None:
    """Captains: pick the team, in board order

    Args:
        match: Which: your team's next, if left out
        players: From board 1 down, with commas between. Left out, a box suggests them
        team: Which side, if both are the club's
    """
    by, club = await acting_member(interaction), await teams_of(interaction)
    meant = next_match(club, match or team, by.id, (await settings_of(interaction)).today)
    ours = _own_team(club, meant, by, team)
    if players:
        await respond(interaction, _set(interaction, meant.id, ours.id, players))
    else:
        await _ask(interaction, meant, ours)


@routes.LINE_UP.handler
async def _pressed(interaction: Interaction, match_id: int) -> None:
    club = await teams_of(interaction)
    meant = match_numbered(club, match_id)
    await _ask(interaction, meant, _own_team(club, meant, await acting_member(interaction), None))


def _own_team(club: ClubTeams, match: TeamMatch, by: Member, name: str | None) -> Team:
    meant = [team_called(club, name)] if name else match.own_teams
    require_captain(by, *meant)
    led = [team for team in meant if team.captain and team.captain.user_id == by.id] or meant
    if len(led) != 1:
        raise KibitzError(f"Say which side: /team lineup match:#{match.id} team:")
    lineups.require_to_be_picked(match, led[0])
    return led[0]


async def _ask(interaction: Interaction, match: TeamMatch, team: Team) -> None:
    async with club_of(interaction) as reader:
        picked = await lineups.suggested(reader, match, team)
    box = form(
        "Line-up",
        routes.LINE_UP_FORM.id(match.id, team.id),
        "One player a line, from board 1 down",
        style=TextStyle.paragraph,
        default="\n".join(player.name for player in picked) or None,
        max_length=2000,
    )
    await interaction.response.send_modal(box)


@routes.LINE_UP_FORM.handler
@responds
async def _typed(interaction: Interaction, match_id: int, team_id: int) -> Reply:
    return await _set(interaction, match_id, team_id, typed(interaction))


async def _set(interaction: Interaction, match_id: int, team_id: int, text: str) -> Reply:
    async with club_of(interaction) as reader:
        directory = await asyncio.to_thread(Directory, await known_players(reader))
    members, people = partial(members_among, interaction.guild), []
    for line in filter(str.strip, normalise(text).split("\n")):
        name = line if directory.knows(line) else re.sub(r"^\s*\d{1,2}[.):]?\s+", "", line)
        people += await directory.people_called(name, members)
    async with changing_teams(interaction) as at_work:
        change, before = at_work.change, match_numbered(at_work.club, match_id)
        require_captain(at_work.by, team := team_called(at_work.club, f"#{team_id}"))
        await lineups.set_line_up(change, before, team, people)
        match = match_numbered(club := await load_teams(change), match_id)
        picked = lineups.line_up(match, team)
        ratings = await lineups.order_ratings(change, team, picked)

    def disc(number: int) -> str:
        has_white = match.has_white(match.side_of(team) or 0, number)
        return "" if has_white is None else f"{DISCS[has_white]} "

    lines = (f"`{n}` {disc(n)}{named(p)} {ratings[p.id]}" for n, p in enumerate(picked, 1))
    reply = at_work.reply(
        f"{plain(team.name)}: line-up", plain(match.dated_title), listed(lines, 3000)
    )
    warnings = [*lineups.out_of_order(team, picked, ratings), *lineups.doubts(club, match, team)]
    if reply.embed and warnings:
        add_field(reply.embed, "⚠ It stands, but check", map(plain, warnings))
        reply.embed.colour = AMBER
    earlier = lineups.line_up(before, team)
    new = [p.user_id for p in picked if p.user_id and p not in earlier]
    out = [p.user_id for p in earlier if p.user_id and p not in picked]
    told = [
        f"{mentions(ids)}, {words}"
        for ids, words in ((new, "you are playing."), (out, "you are no longer picked."))
        if ids
    ]
    return replace(reply, text="\n".join(told), ping=new + out)
