"""Finding a server's ladders, and reading one whole."""

import re
from typing import NamedTuple

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.club.settings import UNRATED
from bot.club.values import State, name_key
from bot.errors import KibitzError
from bot.ladders.ladder import Ladder, LadderRules
from bot.ladders.places import LadderWin, replay
from bot.ladders.steps import steps_of
from bot.storage.database import Database
from bot.storage.tables import boards, entrants, results, tournaments
from bot.text import one_line
from bot.tournaments.boards.lookup import IS_A_LADDER
from bot.tournaments.boards.states import LADDER, EntryState, EventState
from bot.tournaments.event import Event
from bot.tournaments.store import events_of, load


async def ladder_called(reader: LedgerReader, text: str | None) -> Ladder:
    """With no name, the one that is running, or else the latest."""
    known, key = await events_of(reader, ladders=True), name_key(text or "")
    by_id = re.fullmatch(r"#(\d{1,9})", key)
    found = (
        [each for each in known if by_id and each.id == int(by_id[1])]
        or [each for each in known if name_key(each.name) == key][:1]
        or [each for each in known if key in name_key(each.name)]
    )
    found = [each for each in found if each.is_running] or found[:1]
    if len(found) == 1:
        return await load_ladder(reader, found[0].id)
    if found:
        raise KibitzError(f"Say which, with ladder:. It may be {', '.join(e.name for e in found)}.")
    called = f" called “{one_line(text)}”" if text else ""
    raise KibitzError(f"This server has no ladder{called}. An organiser can use /ladder create.")


async def load_ladder(reader: LedgerReader, ladder_id: int) -> Ladder:
    event = await load(reader, ladder_id)
    if event.format.id != LADDER:
        raise KibitzError(f"{event.name} is no ladder.")
    steps, rules = await steps_of(reader, ladder_id), LadderRules(**event.format_rules)
    games = (board for each in event.rounds for board in each.games)
    won = {b.id: (b.white, b.black or 0) for b in games if b.marks and b.marks[0] in "1+"}
    wins = [] if rules.has_challenges else await _wins(reader, event, rules)
    order = [event.by_id.get(own) for own in replay(steps, won, wins)]
    own = sa.select(boards.c.id).filter_by(tournament_id=ladder_id)
    reported = sa.select(results.c.board_id, sa.func.max(results.c.reported_at))
    reported = reported.where(results.c.board_id.in_(own)).group_by(results.c.board_id)
    reported_at = dict((await reader.connection.execute(reported)).all())
    return Ladder(event, steps, [e for e in order if e and e.is_playing], reported_at)


async def _wins(reader: LedgerReader, event: Event, rules: LadderRules) -> list[LadderWin]:
    """Of everybody who was ever on it, since those who have left were overtaken on the way."""
    ever = sa.select(entrants.c.player_id).filter_by(tournament_id=event.id)
    present_first = ever.order_by(entrants.c.state != EntryState.PLAYING.value, entrants.c.id)
    entries: dict[int, list[int]] = {}
    for player_id, own in await reader.connection.execute(present_first.add_columns(entrants.c.id)):
        entries.setdefault(player_id, []).append(own)
    query = sa.select(*results.c["day", "id", "first_id", "second_id", "score"]).where(
        reader.own(results),
        results.c.pool == event.pool if rules.counts_one_pool else results.c.pool != UNRATED,
        results.c.day >= event.day.toordinal(),
        *(results.c.state == State.COUNTED.value, results.c.score != 0.5),
        *(results.c.first_id.in_(ever), results.c.second_id.in_(ever)),
    )
    return [
        LadderWin(
            day, result_id, entries[first if score else second], entries[second if score else first]
        )
        for day, result_id, first, second, score in await reader.connection.execute(query)
    ]


class LadderToShow(NamedTuple):
    id: int
    server_id: int
    revision: int
    is_undone: bool


async def ladders_to_show(database: Database, server_id: int | None = None) -> list[LadderToShow]:
    """Those that are running, or have changed since they were shown: in one server, or in all."""
    is_stale = tournaments.c.revision != tournaments.c.shown_revision
    is_undone = tournaments.c.state == EventState.UNDONE.value
    query = sa.select(*tournaments.c["id", "server_id", "revision"], is_undone)
    query = query.where(IS_A_LADDER, is_stale | (tournaments.c.state == EventState.OPEN.value))
    query = query.filter_by(server_id=server_id) if server_id else query
    return list(map(LadderToShow._make, await database.fetch(query)))
