"""/team fixture, move, cancel and match, and saying who is free."""

from dataclasses import replace
from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.club.dates import spelt_out
from bot.club.values import NAME_LENGTH
from bot.errors import KibitzError
from bot.teams import events, organising
from bot.teams.card import MOST_BOARDS
from bot.teams.lineups import say_if_free
from bot.teams.organising import DAYS_AHEAD, FixtureWishes
from bot.teams.store import (
    load_teams,
    match_called,
    match_numbered,
    next_match,
    team_called,
    team_event_called,
)
from bot.teams.values import HOME, Availability
from bot.tournaments.scheduling.times import read_day
from cogs.common import routes
from cogs.common.people import server_of, settings_of
from cogs.common.replies import Reply, plain
from cogs.common.responding import chosen, responds, responds_privately, updates
from cogs.common.routes import Interaction
from cogs.team.group import (
    changing_teams,
    suggest_matches,
    suggest_team_events,
    suggest_teams,
    team_group,
    teams_of,
    with_undo_for,
)
from cogs.team.notices import match_reply

_Colour = Literal["white", "black"]
_Boards = Range[int, 1, MOST_BOARDS]
_Details = Range[str, 1, 200]


@team_group.command()
@app_commands.autocomplete(team=suggest_teams)
@responds_privately
async def fixture(
    interaction: Interaction,
    opponent: Range[str, 1, NAME_LENGTH],
    date: str,
    venue: Literal["home", "away"],
    details: _Details | None = None,
    board_one: _Colour | None = None,
    boards: _Boards | None = None,
    team: str | None = None,
) -> Reply:
    """Captains: add a match. The squad is asked who is free two weeks before it

    Args:
        opponent: The other team, such as Hilltop B
        date: Such as 14 March
        venue: Where we play
        details: Such as the time and the address
        board_one: Our colour on board 1
        boards: If it is not the team's usual number
        team: Which, if you have several
    """
    is_home = venue == "home"
    home_has_white = None if board_one is None else (board_one == "white") == is_home
    async with changing_teams(interaction) as (change, club, by):
        organising.require_captain(by, ours := team_called(club, team, by.id))
        day = read_day(date, change.settings.today, change.settings.date_order)
        organising.require_new_fixture(club, ours, opponent, day)
        wishes = FixtureWishes(day, details, boards, home_has_white)
        added = await organising.add_fixture(change, club, ours, opponent, is_home, wishes)
    ahead = (day - change.settings.today).days
    when = "now" if ahead <= DAYS_AHEAD else f"{DAYS_AHEAD} days before it"
    said = f"The squad is asked in <#{ours.channel_id}> {when}."
    if ahead < 0 or not ours.channel_id:
        said = "/team card takes its result." if ahead < 0 else "/team match asks who is free."
    return with_undo_for(by, change, plain(added.dated_title), said)


@team_group.command()
@app_commands.autocomplete(match=suggest_matches)
@responds
async def move(
    interaction: Interaction,
    match: str,
    date: str | None = None,
    details: _Details | None = None,
    board_one: _Colour | None = None,
    boards: _Boards | None = None,
    opponent: Range[str, 1, NAME_LENGTH] | None = None,
) -> Reply:
    """Captains: change a match's date, details, colours, boards or opponent

    Args:
        match: Which
        date: Its new date. The squad is asked again
        details: Such as the time and the address
        board_one: Our colour on board 1, or the home team's if both are ours
        boards: How many
        opponent: The other club's team, if its name is wrong
    """
    async with changing_teams(interaction) as at_work:
        meant, settings = match_called(at_work.club, match), at_work.change.settings
        if meant.has_begun or board_one or boards:
            organising.require_may_score(at_work.by, meant)
        organising.require_captain(at_work.by, *meant.own_teams)
        day = read_day(date, settings.today, settings.date_order) if date else None
        is_home = bool(meant.teams[HOME]) or not meant.opponent
        home_has_white = None if board_one is None else (board_one == "white") == is_home
        wishes = FixtureWishes(day, details, boards, home_has_white, opponent)
        moved = await organising.move_match(at_work.change, at_work.by, meant, wishes)
    return at_work.reply(plain(moved.dated_title), plain(moved.details or ""))


@team_group.command()
@app_commands.autocomplete(match=suggest_matches, event=suggest_team_events)
@responds
async def cancel(
    interaction: Interaction, match: str | None = None, event: str | None = None
) -> Reply:
    """Call off a match that has no results, or a whole team event

    Args:
        match: Captains: which match
        event: Organisers: which event. Its played matches stay
    """
    if bool(match) == bool(event):
        raise KibitzError("Give either match: or event:.")
    async with changing_teams(interaction, as_organiser=bool(event)) as at_work:
        if event:
            await events.cancel_event(
                at_work.change, whole := team_event_called(at_work.club, event)
            )
            name = whole.name
        else:
            meant = match_called(at_work.club, match or "")
            organising.require_may_score(at_work.by, meant)
            await organising.call_off(at_work.change, meant)
            name = meant.dated_title
    return at_work.reply("Called off", plain(name))


@team_group.command(name="match")
@app_commands.autocomplete(match=suggest_matches)
@responds
async def show_match(interaction: Interaction, match: str | None = None) -> Reply:
    """See a match, and say whether you are free

    Args:
        match: Which: your team's next, if left out
    """
    club, today = await teams_of(interaction), (await settings_of(interaction)).today
    return match_reply(club, next_match(club, match, interaction.user.id, today))


@routes.TEAM_MATCH.handler
@responds_privately
async def _open(interaction: Interaction) -> Reply:
    club = await teams_of(interaction)
    return match_reply(club, match_numbered(club, int(chosen(interaction))))


@routes.AM_FREE.handler
@updates
async def _am_free(
    interaction: Interaction, match_id: int, day: int, answer: Availability
) -> Reply:
    async with changing_teams(interaction) as (change, club, by):
        meant = match_numbered(club, match_id)
        if meant.day and meant.day.toordinal() != day and not meant.has_begun:
            raise KibitzError(f"That match has moved to {spelt_out(meant.day)}. See /team match.")
        await say_if_free(change, meant, by, answer)
        club = await load_teams(change)
    interaction.client.services.ledger.announce(server_of(interaction))
    text = interaction.message.content if interaction.message else ""
    return replace(match_reply(club, match_numbered(club, match_id)), text=text)
