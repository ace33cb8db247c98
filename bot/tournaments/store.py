"""Finding a server's events, reading one whole, adding rows, and noting which have been shown."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

import sqlalchemy as sa

from bot.accounts.store import IS_ITS_GAME
from bot.club.ledger.change import Change
from bot.club.ledger.history import latest_change
from bot.club.ledger.reader import LedgerReader
from bot.club.players.likeness import without_accents
from bot.club.settings import UNRATED
from bot.club.values import Player, State, name_key
from bot.errors import KibitzError
from bot.scoring.rounding import whole
from bot.storage.database import Database
from bot.storage.tables import (
    boards,
    entrants,
    now,
    players,
    results,
    rounds,
    standings,
    tournaments,
)
from bot.text import one_line
from bot.tournaments.boards.lookup import IS_A_LADDER, IS_RUNNING, STANDS
from bot.tournaments.boards.states import PLAYED, EntryState, EventState
from bot.tournaments.event import Board, Entrant, Event, Round, rating_pool
from bot.tournaments.formats.registry import FORMATS

_RULES = (
    *("name", "pool", "bye_points", "half_byes", "tiebreaks", "top_has_white", "round_days"),
    *("check_in", "apart", "clock", "url", "channel_id", "games", "win_points", "is_accelerated"),
    *("last_accelerated", "has_threads", "format_rules", "prizes", "series", "group_id", "section"),
    *("lowest_rating", "report"),
)
_AS_STORED = (*_RULES, "id", "revision")
_OF_A_BOARD = ("game", "is_plate", "stage", "pool", "clock")
_IS_STALE = (tournaments.c.revision != tournaments.c.shown_revision) & ~IS_A_LADDER


class ListedEvent(NamedTuple):
    id: int
    name: str
    day: int
    state: str
    group_id: int | None
    is_running: bool


async def events_of(reader: LedgerReader, *, ladders: bool = False) -> list[ListedEvent]:
    """Those that are running, then the rest, latest first."""
    query = sa.select(*tournaments.c["id", "name", "day", "state", "group_id"], IS_RUNNING).where(
        reader.own(tournaments),
        tournaments.c.state != EventState.UNDONE.value,
        IS_A_LADDER if ladders else ~IS_A_LADDER,
    )
    found = map(ListedEvent._make, await reader.connection.execute(query))
    return sorted(found, key=lambda each: (not each.is_running, -each.id))


async def events_called(reader: LedgerReader, text: str | None) -> list[Event]:
    """One event, or all the sections of one. With no name, what is running, or else the latest."""
    known, key = await events_of(reader), name_key(text or "")
    if text:
        by_id = re.fullmatch(r"([#§])(\d{1,9})", text.strip())
        found = (
            [e for e in known if by_id and int(by_id[2]) == (e.id, e.group_id)[by_id[1] == "§"]]
            or [each for each in known if name_key(each.name) == key and each.is_running]
            or [e for e in known if e.is_running and name_key(e.name).startswith(f"{key}: ")]
            or [each for each in known if name_key(each.name) == key][:1]
            or [each for each in known if key in name_key(each.name)]
        )
    else:
        found = [each for each in known if each.state != EventState.CANCELLED]
    meant = [each for each in found if each.is_running] or found[: None if text else 1]
    if len(groups := {each.group_id or each.id for each in meant}) == 1:
        ids = sorted(each.id for each in found if (each.group_id or each.id) in groups)
        return [await load(reader, event_id) for event_id in ids]
    if meant:
        raise _which_of([each.name for each in meant])
    called = f" called “{one_line(text)}”" if text else ""
    raise KibitzError(f"This server has no tournament{called}. See /tournament create.")


async def event_called(
    reader: LedgerReader, text: str | None, is_meant: Callable[[Event], object] | None = None
) -> Event:
    """Of several sections, the one that `is_meant`."""
    found = await events_called(reader, text)
    found = [each for each in found if is_meant and is_meant(each)] or found
    if len(found) > 1:
        raise _which_of([each.name for each in found])
    return found[0]


def _which_of(names: Sequence[str]) -> KibitzError:
    return KibitzError(f"Say which tournament, with event:. It may be {', '.join(names[:10])}.")


async def sections_with(reader: LedgerReader, event: Event) -> list[Event]:
    """All of its tournament's, from the top. Without sections, the event alone."""
    if not event.group_id:
        return [event]
    ids = sorted(each.id for each in await events_of(reader) if each.group_id == event.group_id)
    return [await load(reader, event_id) for event_id in ids]


async def load(reader: LedgerReader, event_id: int, *, even_undone: bool = False) -> Event:
    own = tournaments.select().where(reader.own(tournaments), tournaments.c.id == event_id)
    row = (await reader.connection.execute(own)).first()
    if row is None or (row.state == EventState.UNDONE and not even_undone):
        raise KibitzError("That tournament has been undone, or replaced by an import.")
    format, is_undone = FORMATS[row.system], row.state == EventState.UNDONE
    published = [] if is_undone else await _rounds(reader, event_id)
    field = [] if is_undone else await _entrants(reader, event_id, row.pool)
    return Event(
        format=format,
        planned=row.rounds,
        day=date.fromordinal(row.day),
        entrants=_seeded(field, is_fixed=format.has_fixed_field and bool(published)),
        rounds=published,
        state=EventState(row.state),
        as_of=await latest_change(reader),
        **{column: getattr(row, column) for column in _AS_STORED},
    )


async def _entrants(reader: LedgerReader, event_id: int, pool: str) -> list[Entrant]:
    entered = (entrants.c.tournament_id == event_id, entrants.c.state != EntryState.REMOVED.value)
    pool = rating_pool(pool)
    in_pool = (standings.c.player_id == entrants.c.player_id) & (standings.c.pool == pool)
    query = sa.select(entrants, standings.c.rating.label("now")).outerjoin(standings, in_pool)
    theirs = players.c.id.in_(sa.select(entrants.c.player_id).where(*entered))
    people = {player.id: player for player in await reader.players(theirs)}
    found = []
    for row in await reader.connection.execute(query.where(*entered)):
        player = people.get(row.player_id) or Player(0, row.name)
        club_rating = whole(row.now or player.start(pool, reader.settings.start_rating).rating)
        is_rated = row.now is not None or player.has_a_start(pool)
        stored = row.rating if row.rating is not None else club_rating if is_rated else -club_rating
        found.append(
            Entrant(
                row.id,
                player.name,
                max(stored, 0),
                EntryState(row.state),
                {int(number): mark for number, mark in row.byes.items()},
                row.seed,
                row.player_id,
                player.user_id,
                row.checked_in,
                [tag for tag in player.tags if tag in reader.settings.public_tags],
                player.handles,
                player.spellings,
                row.final,
                counts_as=max(-stored, 0),
                club_rating=club_rating if is_rated else 0,
                particulars=player.particulars,
                as_reported=row.as_reported,
            )
        )
    return found


def _seeded(field: Sequence[Entrant], is_fixed: bool) -> list[Entrant]:
    """Newcomers are placed by rating, the unrated last, then by name, unless `is_fixed`."""

    def rank(entrant: Entrant) -> tuple[int, str, int]:
        return -entrant.rating, without_accents(name_key(entrant.name)), entrant.id

    order = sorted((e for e in field if e.seed), key=lambda entrant: entrant.seed or 0)
    for entrant in sorted((e for e in field if not e.seed), key=rank):
        place = len(order)
        while place and not is_fixed and rank(order[place - 1]) > rank(entrant):
            place -= 1
        order.insert(place, entrant)
    return order


async def _rounds(reader: LedgerReader, event_id: int) -> list[Round]:
    query = (
        sa.select(
            boards,
            results.c.id.label("result_id"),
            *results.c["state", "score", "url", "is_questioned"],
            results.c.pool.label("result_pool"),
            (results.c.first_id == entrants.c.player_id).label("is_white_first"),
            sa.exists().where(IS_ITS_GAME).label("was_watched"),
        )
        .join(entrants, entrants.c.id == boards.c.white_id)
        .outerjoin(results, (results.c.board_id == boards.c.id) & STANDS)
        .where(boards.c.tournament_id == event_id, boards.c.is_listed)
        .order_by(boards.c.black_id.is_(None), boards.c.number, boards.c.game, boards.c.id)
    )
    by_round: dict[int, list[Board]] = {}
    for board in (await reader.connection.execute(query)).mappings():
        by_round.setdefault(board["round_id"], []).append(_board(board))
    published = rounds.select().filter_by(tournament_id=event_id, is_published=True)
    return [
        Round(
            row.number,
            by_round.get(row.id, []),
            date.fromordinal(row.day),
            row.id,
            row.published_at,
            row.is_overdue,
        )
        for row in await reader.connection.execute(published.order_by(rounds.c.number))
    ]


def _board(row: Mapping[Any, Any]) -> Board:
    played, counts = None, row["state"] == State.COUNTED
    if row["result_id"]:
        played = PLAYED[row["score"] if row["is_white_first"] else 1 - row["score"]]
    return Board(
        row["white_id"],
        row["black_id"],
        played if counts else row["marks"],
        row["number"],
        row["id"],
        row["result_pool"] not in (None, UNRATED),
        row["result_id"],
        row["state"] and State(row["state"]),
        None if counts else played,
        row["url"],
        bool(row["was_watched"]),
        bool(row["is_questioned"]),
        **{column: row[column] for column in _OF_A_BOARD},
    )


def rules_of(event: Event) -> dict[str, Any]:
    """As columns, all of which JSON can hold."""
    rules = {column: getattr(event, column) for column in _RULES}
    return rules | {
        "system": event.format.id,
        "rounds": event.planned,
        "day": event.day.toordinal(),
        "state": event.state.value,
    }


def stored_rating(entrant: Entrant) -> int:
    """Below 0 for an unrated player, who keeps what they count as if the club's start changes."""
    return entrant.rating or -entrant.counts_as


async def add_event(change: Change, rules: Mapping[str, Any]) -> int:
    [event_id] = await change.insert(tournaments, [{**rules, "state": EventState.UNDONE.value}])
    await change.update(tournaments, {event_id: {"state": rules["state"]}})
    return event_id


async def latest_result(reader: LedgerReader) -> int:
    return await reader.connection.scalar(sa.select(sa.func.max(results.c.id))) or 0


async def add_round(
    change: Change,
    event_id: int,
    number: int,
    day: date,
    is_dated: bool,
    published_at: datetime | None,
) -> int:
    """An imported round stands or falls with its event."""
    row = {
        "tournament_id": event_id,
        "number": number,
        "is_published": published_at is None,
        "day": day.toordinal(),
        "is_dated": is_dated,
        "last_result_id": await latest_result(change),
        "published_at": published_at,
    }
    [round_id] = await change.insert(rounds, [row])
    await change.update(rounds, {round_id: {"is_published": True}})
    return round_id


async def add_boards(
    change: Change, event_id: int, round_id: int, new: Sequence[Board], is_later: bool = False
) -> list[int]:
    """Those that come with their round stand or fall with it."""
    shared = {"tournament_id": event_id, "round_id": round_id, "is_listed": not is_later}
    rows = [
        {**shared, "number": b.number, "white_id": b.white, "black_id": b.black, "marks": b.marks}
        | {column: getattr(b, column) for column in _OF_A_BOARD}
        for b in new
    ]
    ids = await change.insert(boards, rows)
    if is_later:
        await change.update(boards, {board_id: {"is_listed": True} for board_id in ids})
    return ids


async def stale_events(database: Database, server_id: int | None = None) -> dict[int, int]:
    """Their servers, by id."""
    query = sa.select(tournaments.c.id, tournaments.c.server_id).where(_IS_STALE)
    query = query.filter_by(server_id=server_id) if server_id else query
    return {row.id: row.server_id for row in await database.fetch(query.order_by("id"))}


async def mark_shown(database: Database, event_id: int, revision: int) -> None:
    async with database.write() as connection:
        shown = tournaments.update().filter_by(id=event_id)
        await connection.execute(shown, {"shown_revision": revision})


async def mark_overdue(database: Database) -> None:
    """Rounds whose time is up become so, once."""
    query = (
        sa.select(*rounds.c["id", "tournament_id", "published_at"], tournaments.c.round_days)
        .join(tournaments)
        .where(rounds.c.is_published, ~rounds.c.is_overdue, rounds.c.published_at.is_not(None))
        .where(tournaments.c.round_days > 0)
    )
    running = sa.select(tournaments.c.id).where(IS_RUNNING).correlate(None)
    rows = (await database.fetch(query.where(rounds.c.tournament_id.in_(running)))).all()
    for row in rows:
        if row.published_at + timedelta(days=row.round_days) < now():
            async with database.write() as connection:
                await connection.execute(rounds.update().filter_by(id=row.id), {"is_overdue": True})
                touched = tournaments.update().filter_by(id=row.tournament_id)
                await connection.execute(touched.values(revision=tournaments.c.revision + 1))
