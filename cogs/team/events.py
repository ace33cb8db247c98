"""/team event and table: the club's own team events."""

from discord import app_commands
from discord.app_commands import Range

from bot.club.players.names import split_names
from bot.club.settings import MAIN_POOL
from bot.teams import events
from bot.teams.card import MOST_BOARDS
from bot.teams.events import TEAM_TIEBREAKS, TeamPlacing, round_called, team_table
from bot.teams.store import team_called, team_event_called
from bot.teams.values import TeamSystem
from bot.text import counted
from bot.tournaments.event import NAME_LENGTH, points_text
from bot.tournaments.rules import pool_for
from cogs.common import routes
from cogs.common.people import suggest_pools
from cogs.common.replies import Reply, add_field, button, embed, plain
from cogs.common.responding import browses, responds
from cogs.common.routes import Interaction
from cogs.team.group import changing_teams, suggest_team_events, team_group, teams_of
from cogs.team.notices import cup_verdict, match_menu


@team_group.command()
@app_commands.autocomplete(pool=suggest_pools)
@app_commands.choices(
    format=[app_commands.Choice(name=each, value=each) for each in map(str, TeamSystem)]
)
@responds
async def event(
    interaction: Interaction,
    name: Range[str, 1, NAME_LENGTH],
    teams: str,
    format: str = TeamSystem.ROUND_ROBIN.value,
    boards: Range[int, 1, MOST_BOARDS] | None = None,
    tiebreaks: str | None = None,
    pool: str | None = None,
    rated: bool | None = None,
) -> Reply:
    """Organisers: start a round robin or a knockout between the club's own teams

    Args:
        name: Of the event
        teams: With commas between them, top seed first
        format: A round robin, if left out
        boards: In a match: the teams' own number, if left out
        tiebreaks: After match points (GPTS, EDE, EMGSB if left out)
        pool: The rating pool for its games, if the club has several
        rated: False: its games move no rating
    """
    async with changing_teams(interaction, as_organiser=True) as at_work:
        change, club = at_work.change, at_work.club
        field = [team_called(club, each) for each in split_names(teams)]
        rules = (
            boards,
            pool_for(change, pool, rated, MAIN_POOL),
            tiebreaks,
            interaction.channel_id,
        )
        made = await events.create_event(change, club, name, TeamSystem(format), field, *rules)
    reply = at_work.reply(
        plain(made.name),
        f"A {made.system} of {len(field)} teams, in {counted(made.rounds, 'round')}.",
        f"**{round_called(made, 1).capitalize()}**",
        *(plain(match.title) for match in made.round(1)),
    )
    rows = [match_menu(made.round(1)), [button("Table", routes.TEAM_TABLE.id(made.id, 0))]]
    return Reply(reply.embed, [*rows, *reply.rows])


@team_group.command()
@app_commands.autocomplete(event=suggest_team_events)
@responds
async def table(interaction: Interaction, event: str | None = None) -> Reply:
    """See a team event's table and matches

    Args:
        event: Which: the latest, if left out
    """
    return await _table_reply(interaction, event, 0)


@routes.TEAM_TABLE.handler
@browses
async def _turn(interaction: Interaction, event_id: int, number: int) -> Reply:
    return await _table_reply(interaction, f"#{event_id}", number)


async def _table_reply(interaction: Interaction, which: str | None, number: int) -> Reply:
    club = await teams_of(interaction)
    meant = team_event_called(club, which)
    in_play = min((m.round or 0 for m in meant.matches if not m.is_over), default=meant.rounds)
    number, shown = number or in_play, embed(plain(meant.name))
    if meant.system is not TeamSystem.KNOCKOUT:
        run = interaction.client.services.processes.charged_to(interaction.user.id)
        places = await team_table(meant, run)
        named = " / ".join(TEAM_TIEBREAKS[code] for code in meant.tiebreaks)
        shown = embed(
            plain(meant.name),
            "*Final table*" if meant.is_over else None,
            *(_line(row, places) for row in places),
            footer=f"A win scores 2 match points, and a draw 1. On level points: {named}",
        )
    own = meant.round(number)
    lines = (filter(None, (plain(match.dated_title), cup_verdict(club, match))) for match in own)
    add_field(shown, round_called(meant, number).capitalize(), map("\n".join, lines))
    others = [
        button(round_called(meant, to).capitalize(), routes.TEAM_TABLE.id(meant.id, to))
        for to in (number - 1, number + 1)
        if 0 < to <= meant.rounds
    ]
    return Reply(shown, [match_menu(own), others])


def _line(row: TeamPlacing, places: list[TeamPlacing]) -> str:
    is_level = row.played and sum(each.match_points == row.match_points for each in places) > 1
    values = f" · {' / '.join(map(points_text, row.values))}" if is_level else ""
    played = f"from {counted(row.played, 'match', 'matches')}"
    return f"`{row.place:2}` {plain(row.team.name)} **{row.match_points:g}** {played}{values}"
