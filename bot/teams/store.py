"""Reading a server's teams whole, and finding a team, a match or an event among them.

A board names its result, and goes by it. So a correction, a void or a merge needs no edit here.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypeVar

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import UNRATED
from bot.club.values import LIVE, Player, State, as_merged, name_key
from bot.errors import KibitzError
from bot.storage.database import Database, fetch_all
from bot.storage.tables import (
    availability,
    match_boards,
    matches,
    now,
    results,
    squads,
    team_events,
    teams,
)
from bot.teams.cup import with_winners
from bot.teams.values import (
    Availability,
    ClubTeams,
    MatchBoard,
    OrderBy,
    Team,
    TeamEvent,
    TeamMatch,
    TeamSystem,
)
from bot.text import one_line
from bot.tournaments.boards.states import PLAYED

_Named = TypeVar("_Named", Team, TeamEvent)


async def load_teams(reader: LedgerReader) -> ClubTeams:
    async def listed(table: sa.Table) -> list[Any]:
        query = table.select().where(reader.own(table), table.c.is_listed).order_by(table.c.id)
        return await fetch_all(reader.connection, query)

    if not (team_rows := await listed(teams)):
        return ClubTeams()
    people, members = as_merged(await reader.players()), defaultdict[int, list[Player]](list)
    for row in await listed(squads):
        members[row.team_id] += [people[row.player_id]] * (row.player_id in people)
    by_id = {row.id: _team(row, people, members[row.id]) for row in team_rows}
    boards, answers = await _boards(reader, people), await _answers(reader, people)
    by_event = defaultdict[int | None, list[TeamMatch]](list)
    for row in await listed(matches):
        own = [boards[row.id].get(n) or MatchBoard(n) for n in range(1, row.boards + 1)]
        by_event[row.event_id].append(
            TeamMatch(
                *(row.id, (by_id.get(row.home_id), by_id.get(row.away_id)), own, row.opponent),
                *(row.day and date.fromordinal(row.day), row.details, row.home_has_white),
                *(row.event_id, row.round, answers[row.id]),
                pool=row.pool,
            )
        )
    events = [_event(row, by_id, by_event[row.id]) for row in await listed(team_events)]
    every = [*by_event[None], *(match for event in events for match in event.matches)]
    every.sort(key=lambda match: (match.day or date.max, match.id))
    return ClubTeams(list(by_id.values()), every, events)


def _team(row: Any, people: Mapping[int, Player], members: Sequence[Player]) -> Team:
    squad = sorted(set(members), key=lambda player: (name_key(player.name), player.id))
    return Team(
        *(row.id, row.name, row.boards, row.pool, row.tolerance, OrderBy(row.order_by)),
        *(row.channel_id, row.is_retired, people.get(row.captain_id), squad),
    )


def _event(row: Any, by_id: Mapping[int, Team], own: list[TeamMatch]) -> TeamEvent:
    system, field = TeamSystem(row.system), [by_id[team_id] for team_id in row.team_ids]
    own = with_winners(field, own) if system is TeamSystem.KNOCKOUT else own
    day = date.fromordinal(row.day)
    return TeamEvent(
        row.id, row.name, system, field, row.pool, day, row.tiebreaks, row.channel_id, own
    )


async def _boards(
    reader: LedgerReader, people: Mapping[int, Player]
) -> defaultdict[int, dict[int, MatchBoard]]:
    played = results.c["first_id", "second_id", "score", "state", "pool"]
    query = sa.select(match_boards, *played).where(reader.own(match_boards))
    found = defaultdict[int, dict[int, MatchBoard]](dict)
    joined = query.outerjoin(results, results.c.id == match_boards.c.result_id)
    for row in await fetch_all(reader.connection, joined):
        home, away, state = people.get(row.home_id), people.get(row.away_id), row.state
        marks, reported = row.marks, None
        if state in LIVE:
            home_first = (home and home.id) == row.first_id or (away and away.id) == row.second_id
            home, away = (
                people[own] for own in (row.first_id, row.second_id)[:: 1 if home_first else -1]
            )
            reported = PLAYED[row.score if home_first else 1 - row.score]
            marks, reported = (reported, None) if state == State.COUNTED else (None, reported)
        found[row.match_id][row.number] = MatchBoard(
            *(row.number, (home, away), marks, row.id),
            *(state and row.result_id, state and State(state), reported),
            is_rated=state in LIVE and row.pool != UNRATED,
        )
    return found


async def _answers(
    reader: LedgerReader, people: Mapping[int, Player]
) -> defaultdict[int, dict[Player, Availability]]:
    found = defaultdict[int, dict[Player, Availability]](dict)
    query = availability.select().where(reader.own(availability)).order_by("player_id")
    for row in await fetch_all(reader.connection, query):
        found[row.match_id][people[row.player_id]] = Availability(row.answer)
    return found


def _called(known: Sequence[_Named], text: str) -> list[_Named]:
    key = name_key(text)
    return (
        [each for each in known if text.strip() == f"#{each.id}"]
        or [each for each in known if name_key(each.name) == key]
        or [each for each in known if key in name_key(each.name)]
    )


def team_called(club: ClubTeams, text: str | None, user_id: int | None = None) -> Team:
    """With no name: the one that this member leads, or plays for, or else the club's only one."""
    active = [team for team in club.teams if not team.is_retired]
    led = [team for team in active if team.captain and team.captain.user_id == user_id]
    own = [team for team in active if any(player.user_id == user_id for player in team.squad)]
    found = _called(club.teams, text) if text else (user_id and (led or own)) or active
    if len(found) == 1:
        return found[0]
    if found:
        raise KibitzError(f"Say which team. It may be {', '.join(t.name for t in found[:10])}.")
    if club.teams and not text:
        raise KibitzError("Every team is retired. Name one with team:.")
    called = f" called “{one_line(text)}”" if text else ""
    raise KibitzError(f"This server has no team{called}. An organiser can use /team create.")


def team_event_called(club: ClubTeams, text: str | None) -> TeamEvent:
    """With no name, the latest."""
    if found := _called(club.events, text) if text else club.events:
        return found[-1]
    called = f" called “{one_line(text)}”" if text else ""
    raise KibitzError(f"This server has no team event{called}. An organiser can use /team event.")


def match_numbered(club: ClubTeams, match_id: int) -> TeamMatch:
    if found := next((match for match in club.matches if match.id == match_id), None):
        return found
    raise KibitzError("That match has been called off. See /team show.")


def matches_like(club: ClubTeams, text: str) -> list[TeamMatch]:
    """Those still to be played come first, and then the latest."""
    words = [word for word in name_key(text).split() if word not in ("v", "vs", "-")]

    def fits(match: TeamMatch) -> bool:
        own = name_key(" ".join(match.names)).split()
        return match.is_known and all(any(o.startswith(word) for o in own) for word in words)

    found = list(filter(fits, club.matches))
    return [m for m in found if not m.is_over] + [m for m in reversed(found) if m.is_over]


def match_called(club: ClubTeams, text: str) -> TeamMatch:
    """By its number, or by its teams if only one match fits."""
    found = _matches_meant(club, text)
    if len(found) > 1:
        some = (f"#{match.id} ({match.dated_title})" for match in found[:6])
        raise KibitzError(f"Say which match, by its number: {', '.join(some)}.")
    return found[0]


def next_match(club: ClubTeams, text: str | None, user_id: int, today: date) -> TeamMatch:
    """Of those that fit, or with no text of this member's team. If none is to come, the latest."""
    team = None if text else team_called(club, None, user_id)
    found = _matches_meant(club, text or "", team)
    return next((m for m in found if not m.has_begun and (m.day or today) >= today), found[0])


def _matches_meant(club: ClubTeams, text: str, team: Team | None = None) -> list[TeamMatch]:
    if number := re.fullmatch(r"#?(\d{1,9})", text.strip()):
        return [match_numbered(club, int(number[1]))]
    found = [m for m in matches_like(club, text) if not team or m.side_of(team) is not None]
    if not found:
        raise KibitzError("I find no such match. Pick one from the list, or use /team fixture.")
    return [
        match for match in found if name_key(" v ".join(match.names)) == name_key(text)
    ] or found


async def add_listed(
    change: Change, table: sa.Table, rows: Sequence[Mapping[str, Any]]
) -> list[int]:
    """They are listed by an edit, which an undo takes back."""
    ids = await change.insert(table, [{**row, "is_listed": False} for row in rows])
    await change.update(table, {row_id: {"is_listed": True} for row_id in ids})
    return ids


async def write_boards(
    change: Change, match: TeamMatch, wanted: Mapping[int, Mapping[str, Any]]
) -> None:
    """Columns, by board number. From then on a cup's match knows whose line-ups it has."""
    own = sa.select(*match_boards.c["number", "id"]).filter_by(match_id=match.id)
    ids: dict[int, int] = dict((await change.connection.execute(own)).all())
    new = [number for number in wanted if number not in ids]
    added = await change.insert(match_boards, [{"match_id": match.id, "number": n} for n in new])
    ids |= dict(zip(new, added, strict=True))
    as_shown = {b.number: _ids(b.players) for b in match.boards if b.number in ids}
    columns = {n: {**as_shown.get(n, {}), **wanted.get(n, {})} for n in {*as_shown, *wanted}}
    await change.update(match_boards, {ids[number]: columns[number] for number in columns})
    await change.update(matches, {match.id: _ids(match.teams)})


def _ids(sides: Sequence[Player | Team | None]) -> dict[str, int | None]:
    home, away = (own.id if own else None for own in sides)
    return {"home_id": home, "away_id": away}


async def has_had_teams(database: Database, server_id: int) -> bool:
    return bool(
        await database.scalars(sa.select(teams.c.id).filter_by(server_id=server_id).limit(1))
    )


async def servers_with_fixtures(database: Database, days_ahead: int) -> list[int]:
    today = now().toordinal()
    is_near = matches.c.day.between(today - 1, today + days_ahead)
    query = sa.select(matches.c.server_id).where(is_near, matches.c.is_listed).distinct()
    return list(await database.scalars(query))
