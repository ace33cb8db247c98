"""/team create, edit, squad, show and record."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.club.players.names import Directory
from bot.club.seasons import CURRENT, season_called
from bot.club.settings import UNRATED
from bot.club.standings import known_players
from bot.club.values import NAME_LENGTH, Person
from bot.errors import KibitzError
from bot.teams import organising
from bot.teams.card import MOST_BOARDS
from bot.teams.lineups import order_ratings
from bot.teams.organising import TeamWishes
from bot.teams.record import PlayersRecord, team_record
from bot.teams.store import load_teams, team_called
from bot.teams.values import OrderBy, Team
from bot.text import counted
from bot.tournaments.entries import whom_to_enter
from bot.tournaments.event import points_text
from cogs.common.people import (
    acting_member,
    club_of,
    member,
    members_among,
    named,
    server_of,
    suggest_closed_seasons,
    suggest_players,
    suggest_pools,
)
from cogs.common.permissions import require_posting
from cogs.common.replies import Reply, add_field, embed, listed, plain
from cogs.common.responding import responds
from cogs.common.routes import Interaction
from cogs.team.group import changing_teams, suggest_teams, team_group, teams_of
from cogs.team.notices import match_menu

_HERE = "here, to post its fixtures"
_TeamName = Range[str, 1, NAME_LENGTH]


@team_group.command()
@app_commands.autocomplete(pool=suggest_pools)
@responds
async def create(
    interaction: Interaction,
    name: _TeamName,
    captain: discord.User | None = None,
    boards: Range[int, 1, MOST_BOARDS] | None = None,
    tolerance: Range[int, 0, 1000] | None = None,
    order_by: OrderBy | None = None,
    pool: str | None = None,
    rated: bool | None = None,
) -> Reply:
    """Organisers: make a team, whose fixtures are posted in this channel

    Args:
        name: As its league writes it, such as Riverside A
        captain: Who runs it, and enters its match cards
        boards: In a match (4 if left out)
        tolerance: How far a player may be rated above one on a higher board
        order_by: The ratings that the board order goes by (the club's if left out)
        pool: The rating pool for its games, if the club has several
        rated: False: its games move no rating
    """
    leader, channel_id = member(captain) if captain else None, interaction.channel_id
    wishes = TeamWishes(name, leader, boards, tolerance, order_by, pool, rated, channel_id)
    async with changing_teams(interaction, as_organiser=True) as at_work:
        require_posting(interaction.client, channel_id, _HERE)
        made = await organising.create_team(at_work.change, wishes)
    advice = "Next, /team squad adds its players, and /team fixture its matches."
    return at_work.reply(plain(made.name), _rules(made), advice)


@team_group.command()
@app_commands.autocomplete(team=suggest_teams, pool=suggest_pools)
@responds
async def edit(
    interaction: Interaction,
    team: str | None = None,
    name: _TeamName | None = None,
    captain: discord.User | None = None,
    boards: Range[int, 1, MOST_BOARDS] | None = None,
    tolerance: Range[int, -1, 1000] | None = None,
    order_by: OrderBy | None = None,
    pool: str | None = None,
    rated: bool | None = None,
    post_here: bool = False,
    retired: bool | None = None,
) -> Reply:
    """Organisers: change a team

    Args:
        team: Which, if the club has several
        name: A new name
        captain: A new captain
        boards: For fixtures that are added from now on
        tolerance: In rating points, or -1 for a free order
        order_by: The ratings that the board order goes by
        pool: For games that are entered from now on
        rated: False: those move no rating
        post_here: Post its fixtures in this channel
        retired: True: it plays no more, and keeps its record
    """
    leader = member(captain) if captain else None
    channel_id = interaction.channel_id if post_here else None
    wishes = TeamWishes(name, leader, boards, tolerance, order_by, pool, rated, channel_id, retired)
    async with changing_teams(interaction, as_organiser=True) as at_work:
        require_posting(interaction.client, channel_id, _HERE)
        meant = team_called(at_work.club, team)
        changed = await organising.edit_team(at_work.change, at_work.club, meant, wishes)
    return at_work.reply(plain(changed.name), _rules(changed))


def _rules(team: Team) -> str:
    rules = [f"Captain: {named(team.captain)}" if team.captain else "No captain"]
    rules += [counted(team.boards, "board")]
    if team.tolerance is not None:
        rules += [f"in order of {team.order_by} rating, within {team.tolerance}"]
    rules += ["not rated" if team.pool == UNRATED else f"rated in {plain(team.pool)}"]
    return " · ".join(rules + ["retired"] * team.is_retired)


@team_group.command()
@app_commands.autocomplete(team=suggest_teams, add=suggest_players, remove=suggest_players)
@responds
async def squad(
    interaction: Interaction,
    add: str | None = None,
    remove: str | None = None,
    team: str | None = None,
    new_guests: bool = False,
) -> Reply:
    """Captains: add players to the squad, or take them out

    Args:
        add: Mentions, or names with commas between them
        remove: The same
        team: Which, if you have several
        new_guests: True: a name that is like a known one is somebody else
    """
    by, ledger = await acting_member(interaction), interaction.client.services.ledger
    organising.require_captain(by, team_called(await teams_of(interaction), team, by.id))
    members, joining = partial(members_among, interaction.guild), list[Person]()
    if add:
        found = await whom_to_enter(ledger, server_of(interaction), add, None, new_guests, members)
        for written, near in found.unclear.items():
            raise KibitzError(
                f"Is “{written}” {' or '.join(p.name for p in near)}? Give that name, or add "
                "new_guests:True if it is somebody else. Nothing was changed."
            )
        joining += found.people
    async with club_of(interaction) as reader:
        directory = await asyncio.to_thread(Directory, await known_players(reader))
    leaving = await directory.people_called(remove, members) if remove else []
    async with changing_teams(interaction) as at_work:
        organising.require_captain(at_work.by, meant := team_called(at_work.club, team, by.id))
        now = await organising.change_squad(at_work.change, meant, joining, leaving)
    names = (named(player) + " (guest)" * (not player.user_id) for player in now.squad)
    return at_work.reply(f"{plain(now.name)}: a squad of {len(now.squad)}", listed(names, 3000))


@team_group.command()
@app_commands.autocomplete(team=suggest_teams)
@responds
async def show(interaction: Interaction, team: str | None = None) -> Reply:
    """See a team's squad and fixtures

    Args:
        team: Which: yours, if left out
    """
    async with club_of(interaction) as reader:
        club = await load_teams(reader)
        meant = team_called(club, team, interaction.user.id)
        ratings = await order_ratings(reader, meant, meant.squad)
    shown, own = embed(plain(meant.name), _rules(meant)), club.matches_of(meant)
    strongest = sorted(meant.squad, key=lambda player: -ratings[player.id].rating)
    add_field(shown, "Squad", [f"{named(p)} {ratings[p.id]}" for p in strongest] or ["Nobody yet"])
    coming = [match for match in own if not match.is_over]
    latest = [match for match in reversed(own) if match.is_over]
    add_field(shown, "Fixtures", [plain(match.dated_title) for match in coming])
    add_field(shown, "Latest results", [plain(match.dated_title) for match in latest[:3]])
    return Reply(shown, [match_menu(coming + latest)])


@team_group.command()
@app_commands.autocomplete(team=suggest_teams, season=suggest_closed_seasons)
@responds
async def record(
    interaction: Interaction, team: str | None = None, season: str | None = None
) -> Reply:
    """See a team's season, by match and by player

    Args:
        team: Which: yours, if left out
        season: A closed season: this one, if left out
    """
    async with club_of(interaction) as reader:
        club, when = await load_teams(reader), await season_called(reader, season or CURRENT)
        meant = team_called(club, team, interaction.user.id)
        found = await team_record(reader, club, meant, when.id)
    won, points = found.won, "–".join(map(points_text, found.game_points))
    shown = embed(
        f"{plain(meant.name)}: {plain(when.name) if when.id else 'this season'}",
        f"Won {won.wins}, drawn {won.draws}, lost {won.losses} · game points {points}",
        "",
        listed((plain(m.dated_title) for m in found.matches), 3000) or "No match has been played.",
    )
    add_field(shown, "Players", map(_record_line, found.players))
    return Reply(shown, [match_menu([*reversed(found.matches)])])


def _record_line(own: PlayersRecord) -> str:
    facts = [f"{named(own.player)} **{points_text(own.games.points)}/{own.games.games}**"]
    facts += [f"opponents {own.opponents}"] if own.opponents else []
    return " · ".join(facts + [f"{own.forfeit_wins} by default"] * bool(own.forfeit_wins))
