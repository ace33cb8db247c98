"""Teams, their squads and their fixtures. Organisers make teams, and captains run them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import sqlalchemy as sa

from bot.club.dates import check_played, spelt_out
from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import MAIN_POOL
from bot.club.values import NAME_LENGTH, Member, Person, Player, name_key
from bot.errors import KibitzError
from bot.storage.database import count_rows
from bot.storage.tables import availability, matches, players, squads, teams
from bot.teams.captaincy import require_open_season
from bot.teams.scoring import redate
from bot.teams.store import add_listed, load_teams, match_numbered, team_called
from bot.teams.values import ClubTeams, OrderBy, Team, TeamMatch
from bot.text import one_line
from bot.tournaments.rules import pool_for

MOST_TEAMS, MOST_IN_A_SQUAD, MOST_MATCHES = 100, 100, 3000
DAYS_AHEAD = 14  # of a match, at which its squad is asked
_USUAL_BOARDS, _DETAILS_LENGTH = 4, 200


@dataclass(frozen=True)
class TeamWishes:
    """None leaves each as it is."""

    name: str | None = None
    captain: Member | None = None
    boards: int | None = None
    tolerance: int | None = None  # below 0: the order is free
    order_by: OrderBy | None = None
    pool: str | None = None
    is_rated: bool | None = None
    channel_id: int | None = None
    is_retired: bool | None = None


def require_captain(member: Member, *led: Team) -> None:
    """Of any of these."""
    if not (member.is_organiser or any(team.is_led_by(member) for team in led)):
        names = " or ".join(team.name for team in led) or "a team in it"
        raise KibitzError(f"That is for organisers, and for the captain of {names}.")
    if not member.is_organiser and all(team.is_retired for team in led):
        raise KibitzError(f"{led[0].name} is retired. An organiser can use /team edit.")


def require_may_score(member: Member, match: TeamMatch) -> None:
    """Between two of the club's teams, neither captain's word is enough."""
    if match.opponent:
        require_captain(member, *match.own_teams)
    elif not member.is_organiser:
        raise KibitzError("That match is between two of our teams, so it is for an organiser.")


async def create_team(change: Change, wishes: TeamWishes) -> Team:
    club = await load_teams(change)
    if len(club.teams) >= MOST_TEAMS:
        raise KibitzError(f"A club can have up to {MOST_TEAMS} teams.")
    blank = Team(0, "", _USUAL_BOARDS, MAIN_POOL)
    usual = {"boards": blank.boards, "order_by": blank.order_by.value}
    [team_id] = await add_listed(
        change, teams, [usual | await _columns(change, club, blank, wishes)]
    )
    return team_called(await load_teams(change), f"#{team_id}")


async def edit_team(change: Change, club: ClubTeams, team: Team, wishes: TeamWishes) -> Team:
    await change.update(teams, {team.id: await _columns(change, club, team, wishes)})
    return team_called(await load_teams(change), f"#{team.id}")


async def _columns(
    change: Change, club: ClubTeams, team: Team, wishes: TeamWishes
) -> dict[str, Any]:
    name = team.name if wishes.name is None else one_line(wishes.name, NAME_LENGTH)
    if not name or any(t.id != team.id and name_key(t.name) == name_key(name) for t in club.teams):
        raise KibitzError("Give the team a name that none of the club's other teams has.")
    given = {
        "name": name,
        "captain_id": wishes.captain and (await change.enrol(wishes.captain)).id,
        "boards": wishes.boards,
        "order_by": wishes.order_by and wishes.order_by.value,
        "pool": pool_for(change, wishes.pool, wishes.is_rated, team.pool),
        "channel_id": wishes.channel_id,
        "is_retired": wishes.is_retired,
    }
    columns: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if wishes.tolerance is not None:
        columns["tolerance"] = None if wishes.tolerance < 0 else wishes.tolerance
    return columns


async def change_squad(
    change: Change, team: Team, joining: Sequence[Person], leaving: Sequence[Person]
) -> Team:
    coming = {await change.enrol(person) for person in joining}
    going = [await change.enrol_known(person) for person in leaving]
    if outsider := next((player for player in going if not team.has(player)), None):
        raise KibitzError(f"{outsider.name} is not in the squad of {team.name}.")
    new = sorted(player.id for player in coming if not team.has(player))
    if len(team.squad) + len(new) - len(going) > MOST_IN_A_SQUAD:
        raise KibitzError(f"A squad can have up to {MOST_IN_A_SQUAD} players.")
    await add_listed(change, squads, [{"team_id": team.id, "player_id": own} for own in new])
    theirs = squads.c.player_id.in_(await _with_earlier_names(change, going))
    rows = await change.connection.scalars(
        sa.select(squads.c.id).filter_by(team_id=team.id).where(theirs)
    )
    await change.update(squads, {row_id: {"is_listed": False} for row_id in rows})
    return team_called(await load_teams(change), f"#{team.id}")


async def _with_earlier_names(reader: LedgerReader, people: Sequence[Player]) -> list[int]:
    ids, found = [], list(people)
    while found:
        ids += (latest := [player.id for player in found])
        found = await reader.players(players.c.merged_into.in_(latest))
    return ids


@dataclass(frozen=True)
class FixtureWishes:
    """None leaves each as it is."""

    day: date | None = None
    details: str | None = None
    boards: int | None = None
    home_has_white: bool | None = None
    opponent: str | None = None

    @property
    def columns(self) -> dict[str, Any]:
        given = {
            "day": self.day and self.day.toordinal(),
            "details": self.details and one_line(self.details, _DETAILS_LENGTH),
            "boards": self.boards,
            "home_has_white": self.home_has_white,
            "opponent": one_line(self.opponent or "", NAME_LENGTH) or None,
        }
        return {key: value for key, value in given.items() if value is not None}


async def add_fixture(
    change: Change, club: ClubTeams, team: Team, opponent: str, is_home: bool, wishes: FixtureWishes
) -> TeamMatch:
    """The opponent may be another of the club's teams."""
    name = one_line(opponent, NAME_LENGTH)
    ours = next((each for each in club.teams if name_key(each.name) == name_key(name)), None)
    if not name or ours == team:
        raise KibitzError(f"Name the team that {team.name} plays.")
    await require_room_for(change, 1)
    home_id, away_id = (team.id, ours and ours.id)[:: 1 if is_home else -1]
    row = {"home_id": home_id, "away_id": away_id, "opponent": None if ours else name}
    [match_id] = await add_listed(change, matches, [row | {"boards": team.boards} | wishes.columns])
    return match_numbered(await load_teams(change), match_id)


def require_new_fixture(club: ClubTeams, team: Team, opponent: str, day: date) -> None:
    for match in club.matches_of(team):
        if match.day == day and name_key(opponent) in map(name_key, match.names):
            raise KibitzError(f"{match.title} is on {spelt_out(day)} already. See /team move.")


async def require_room_for(reader: LedgerReader, more: int) -> None:
    if (
        await count_rows(reader.connection, reader.own(matches), matches.c.is_listed) + more
        > MOST_MATCHES
    ):
        raise KibitzError(f"That takes the club over {MOST_MATCHES:,} team matches, the limit.")


async def move_match(
    change: Change, by: Member, match: TeamMatch, wishes: FixtureWishes
) -> TeamMatch:
    """Its games go with its date. Who was free on the old one has to say again."""
    if wishes.boards and (
        match.event_id or any(b.has_result for b in match.boards[wishes.boards :])
    ):
        raise KibitzError("That match keeps its boards: it has results there, or is in an event.")
    if wishes.opponent and not match.opponent:
        raise KibitzError("That match is between two of our teams. Call it off, and add another.")
    if match.has_begun:
        await require_open_season(change, by, match)
    if wishes.home_has_white is not None and match.has_begun:
        raise KibitzError("To change its colours now, enter its card again with (W) or (B).")
    if wishes.day and match.has_begun:
        await redate(change, by, match, check_played(wishes.day, change.settings.today))
    elif wishes.day and match.day and wishes.day != match.day:
        await change.connection.execute(availability.delete().filter_by(match_id=match.id))
    await change.update(matches, {match.id: wishes.columns})
    return match_numbered(await load_teams(change), match.id)


async def call_off(change: Change, match: TeamMatch) -> None:
    if match.event_id:
        raise KibitzError("That match belongs to an event. Use /team forfeit, or cancel the event.")
    await change.update(matches, {match.id: {"is_listed": False}})
