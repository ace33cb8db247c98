"""The club's own team events: setting one up, and the table of a round robin."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bot.club.ledger.change import Change
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.runtime.processes import SHORT, Runner
from bot.storage.tables import matches, team_events
from bot.teams.cup import first_lines
from bot.teams.organising import require_room_for
from bot.teams.store import add_listed, load_teams, team_event_called
from bot.teams.values import AWAY, HOME, ClubTeams, Team, TeamEvent, TeamMatch, TeamSystem
from bot.text import one_line
from bot.tournaments.berger import berger_table, round_count
from bot.tournaments.event import NAME_LENGTH
from bot.tournaments.formats import gacrux
from bot.tournaments.formats.team_grid import TeamCell, TeamGrid
from bot.tournaments.knockout.bracket import rounds_for, stage_name
from bot.tournaments.points import Mark

MOST_IN_AN_EVENT = 16
TEAM_TIEBREAKS = {
    "GPTS": "game points",
    "EDE": "direct encounter",
    "EMMSB": "opponents' match points × match points scored",
    "EMGSB": "opponents' match points × game points scored",
    "EGMSB": "opponents' game points × match points scored",
    "EGGSB": "opponents' game points × game points scored",
    "BC": "board count",
    "TBR": "top board results",
    "BBE": "bottom board elimination",
}
_BY_BOARD = ("BC", "TBR", "BBE")
_USUAL = ("GPTS", "EDE", "EMGSB")
_ALSO = {"GP": "GPTS", "DE": "EDE", "SB": "EMGSB"}
_MOST_TIEBREAKS = 4


@dataclass(frozen=True)
class TeamPlacing:
    team: Team
    place: int  # shared by those whom nothing separates
    played: int
    match_points: float
    game_points: float
    values: Sequence[float] = ()  # of the event's tie-breaks


def read_team_tiebreaks(text: str | None) -> list[str]:
    words = (word for word in re.split(r"[,;\s]+", (text or "").upper()) if word)
    order = list(dict.fromkeys(_ALSO.get(w, w) for w in words if w not in ("MP", "MPTS")))
    if len(order) > _MOST_TIEBREAKS or not TEAM_TIEBREAKS.keys() >= set(order):
        known = ", ".join(f"{code} ({name})" for code, name in TEAM_TIEBREAKS.items())
        raise KibitzError(f"Give up to {_MOST_TIEBREAKS} tie-breaks, out of: {known}.")
    if any(code in _BY_BOARD and "GPTS" not in order[:at] for at, code in enumerate(order)):
        raise KibitzError("BC, TBR and BBE are for teams with equal game points. Put GPTS first.")
    return order or list(_USUAL)


async def create_event(
    change: Change,
    club: ClubTeams,
    name: str,
    system: TeamSystem,
    field: Sequence[Team],
    boards: int | None,
    pool: str,
    tiebreaks: str | None,
    channel_id: int | None,
) -> TeamEvent:
    """`field` is by seed."""
    name, ids = one_line(name, NAME_LENGTH), [team.id for team in field]
    if not name or any(name_key(each.name) == name_key(name) for each in club.events):
        raise KibitzError("Give the event a name that no other team event has.")
    if not 2 <= len(set(ids)) == len(ids) <= MOST_IN_AN_EVENT:
        raise KibitzError(
            f"Give from 2 to {MOST_IN_AN_EVENT} different teams, with commas between."
        )
    if not boards and len({team.boards for team in field}) > 1:
        raise KibitzError("Those teams have different numbers of boards. Give boards:.")
    is_a_cup = system is TeamSystem.KNOCKOUT
    if is_a_cup and tiebreaks:
        raise KibitzError("A level cup match goes to board count, so leave tiebreaks: out.")
    row: dict[str, Any] = {"name": name, "system": system.value, "team_ids": ids, "pool": pool}
    row |= {"day": change.settings.today.toordinal(), "channel_id": channel_id}
    order = [] if is_a_cup else read_team_tiebreaks(tiebreaks)
    [event_id] = await add_listed(change, team_events, [{**row, "tiebreaks": order}])
    shared = {"event_id": event_id, "boards": boards or field[0].boards, "home_has_white": True}
    cycles = 2 if system is TeamSystem.DOUBLE_ROUND_ROBIN else 1
    fixtures = list(_cup_ties(field) if is_a_cup else _all_play_all(ids, cycles))
    await require_room_for(change, len(fixtures))
    await add_listed(change, matches, [each | shared for each in fixtures])
    return team_event_called(await load_teams(change), f"#{event_id}")


def _all_play_all(ids: Sequence[int], cycles: int) -> Iterator[dict[str, Any]]:
    for number in range(1, round_count(len(ids), cycles) + 1):
        for home, away in berger_table(len(ids), cycles, number):
            if max(home, away) <= len(ids):
                yield {"round": number, "home_id": ids[home - 1], "away_id": ids[away - 1]}


def _cup_ties(field: Sequence[Team]) -> Iterator[dict[str, Any]]:
    lines = first_lines(field)
    for index in range(rounds_for(len(field))):
        byes = 0 if index else lines.count(None)
        yield from [{"round": index + 1}] * ((len(lines) >> (index + 1)) - byes)


async def cancel_event(change: Change, event: TeamEvent) -> None:
    """The matches that have begun stay, each by itself, and their games stay rated."""
    apart = {"event_id": None, "round": None, "pool": event.pool}
    fates = {m.id: apart if m.has_begun else {"is_listed": False} for m in event.matches}
    await change.update(matches, dict[int, Any](fates))
    await change.update(team_events, {event.id: {"is_listed": False}})


def round_called(event: TeamEvent, number: int) -> str:
    is_a_cup = event.system is TeamSystem.KNOCKOUT
    return stage_name(number, event.rounds) if is_a_cup else f"round {number}"


async def team_table(event: TeamEvent, run: Runner) -> list[TeamPlacing]:
    """Of a round robin, best first. A match counts once every board has its result."""
    numbers = {team.id: number for number, team in enumerate(event.teams, 1)}
    size, over = len(event.matches[0].boards), [match for match in event.matches if match.is_over]
    if not over:
        return [TeamPlacing(team, 1, 0, 0, 0, [0] * len(event.tiebreaks)) for team in event.teams]
    rows = [[TeamCell(Mark.ZERO_BYE * size)] * event.rounds for _ in event.teams]
    for match in over:
        both = [numbers[team.id] for team in match.own_teams]
        for side, other in ((HOME, AWAY), (AWAY, HOME)):
            rows[both[side] - 1][(match.round or 0) - 1] = _cell(match, side, both[other])
    grid = TeamGrid(tuple(map(tuple, rows)), size, event.day, is_swiss=False)
    ranked = await run(SHORT + 30 * size * len(over), gacrux.rank_teams, grid, (*event.tiebreaks,))
    table = []
    for team, (place, points, values) in zip(event.teams, ranked, strict=True):
        own = [m.points(at) for m in over if (at := m.side_of(team)) is not None]
        figures = [value.total or 0 for value in values]
        table.append(TeamPlacing(team, place, len(own), points, sum(own), figures))
    return sorted(table, key=lambda row: row.place)


def _cell(match: TeamMatch, side: int, opponent: int) -> TeamCell:
    marks = "".join((board.marks or "")[side] for board in match.boards)
    return TeamCell(marks, opponent, bool(match.has_white(side, 1)))
