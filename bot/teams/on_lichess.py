"""Following a Lichess team, for its arenas and Swisses."""

import re
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from pydantic import Field

from bot.club.ledger.change import Change
from bot.club.settings import ClubSettings, FollowedTeam
from bot.errors import KibitzError
from bot.games.links import LANGUAGE, LICHESS, addresses_in
from bot.runtime.tasks import Spacing
from bot.sites.lichess import Lichess
from bot.storage.database import Database
from bot.storage.tables import servers
from bot.text import one_line
from bot.tournaments.event import NAME_LENGTH
from bot.tournaments.lichess.responses import LichessEvent, parsed

_MOST_FOLLOWED = 3
_ID = r"[A-Za-z0-9][\w-]{1,69}"
_AHEAD, _BEHIND = timedelta(days=7), timedelta(days=30)
_PATHS = {"arena": "tournament", "swiss": "swiss"}


class _ListedOnLichess(LichessEvent):
    id: str = Field(pattern="^[A-Za-z0-9]{8}$")


@dataclass(frozen=True)
class TeamsEvent:
    path: str  # "tournament" for an arena, or "swiss"
    id: str
    name: str
    starts: datetime
    is_finished: bool
    players: int

    @property
    def url(self) -> str:
        return f"https://{LICHESS}/{self.path}/{self.id}"


def team_id_in(text: str) -> str:
    """From its link, or by itself."""
    paths = (each.rest for each in addresses_in(text) if each.host == LICHESS)
    linked = (re.match(rf"(?:{LANGUAGE})?/team/({_ID})", path, re.ASCII) for path in paths)
    if found := next(filter(None, linked), None) or re.fullmatch(
        f"({_ID})", text.strip(), re.ASCII
    ):
        return found[1].lower()
    raise KibitzError("Give the team's link, like lichess.org/team/riverside-chess-club.")


async def name_on_lichess(lichess: Lichess, team_id: str) -> str:
    return one_line(str((await lichess.team(team_id)).get("name") or team_id), NAME_LENGTH)


async def follow(change: Change, team_id: str, name: str, channel_id: int) -> None:
    followed = dict(change.settings.lichess_teams)
    since = followed[team_id].since if team_id in followed else int(time.time())
    followed[team_id] = FollowedTeam(name=name, channel_id=channel_id, since=since)
    if len(followed) > _MOST_FOLLOWED:
        raise KibitzError(f"A club can follow up to {_MOST_FOLLOWED} Lichess teams.")
    await change.configure(lichess_teams=followed)


async def unfollow(change: Change, team_id: str) -> str:
    """Returns its name."""
    followed = dict(change.settings.lichess_teams)
    if team_id not in followed:
        raise KibitzError(f"This server follows: {', '.join(followed) or 'no Lichess team'}.")
    name = followed.pop(team_id).name
    await change.configure(lichess_teams=followed)
    return name


async def followers_of_teams(database: Database) -> dict[str, list[int]]:
    """The servers, by team."""
    may_follow = sa.cast(servers.c.settings, sa.Text).contains('"since"')
    found: dict[str, list[int]] = {}
    for row in await database.fetch(
        servers.select().where(may_follow, servers.c.left_at.is_(None))
    ):
        for team_id in ClubSettings.model_validate(row.settings).lichess_teams:
            found.setdefault(team_id, []).append(row.id)
    return found


async def events_on_lichess(lichess: Lichess, team_id: str, spacing: Spacing) -> list[TeamsEvent]:
    found = []
    for kind, path in _PATHS.items():
        for each in parsed(
            _ListedOnLichess, await lichess.poll_team_events(team_id, kind, spacing)
        ):
            name = one_line(each.name, NAME_LENGTH) or "Lichess event"
            found.append(TeamsEvent(path, each.id, name, each.starts, each.is_over, each.players))
    return sorted(found, key=lambda event: event.starts)


def news(
    events: Sequence[TeamsEvent], followed: FollowedTeam, announced: Collection[str]
) -> list[TeamsEvent]:
    """Those of the coming week, and those that have been played since it was followed."""
    now = datetime.now(UTC)
    earliest = max(now - _BEHIND, datetime.fromtimestamp(followed.since, UTC))

    def is_news(event: TeamsEvent) -> bool:
        if not event.is_finished:
            return event.starts <= now + _AHEAD
        return event.players > 1 and (event.starts >= earliest or event.id in announced)

    return list(filter(is_news, events))
