"""An import at the ledger: reading what it is matched against, and recording all of it or none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.club import seasons
from bot.club.ledger.change import Change
from bot.club.ledger.closed_seasons import closed_seasons
from bot.club.ledger.reader import IS_A_GUEST, IS_WAITING, LedgerReader
from bot.club.players import details, merging
from bot.club.players.names import Directory, Name, club_name
from bot.club.standings import known_players
from bot.club.values import DAYS_A_ROUND, Guest, Member, Player, Season, Start, State, name_key
from bot.imports.batch import ClosedSeason, SeasonStart
from bot.imports.events.draft import store_event
from bot.imports.match.plan import LedgerWrites
from bot.imports.match.players import Who
from bot.imports.match.recorded import Recorded, pack_rows, unpack_rows
from bot.imports.match.roster import as_listed, changed_columns
from bot.imports.unpacking import marks_in, unpack
from bot.storage.database import fetch_all, fetch_parts, upsert
from bot.storage.tables import (
    boards,
    match_boards,
    now,
    players,
    results,
    season_starts,
    tournaments,
)
from bot.tournaments.boards import lookup

_PLAYERS_AT_ONCE = 50  # each is a statement or two
_COLUMNS = ("first_id", "second_id", "score", "first_is_white", "day", "pool", "source", "url")
_RECORDED = ("source", "day", "pool", "first_id", "second_id", "score", "id", "state")
_IS_IDLE = results.c.state.in_((State.WITHDRAWN.value, State.EXPIRED.value))
_BOARDS_WATCHED_DAYS = 60  # for a sheet that repeats a settled board


class _Ids(dict[Who, int]):
    """The new players'. A known player stands as their id already."""

    def __missing__(self, who: Who) -> int:
        assert isinstance(who, int)
        return who


async def recorded_in(reader: LedgerReader) -> Recorded:
    column = results.c
    standing = reader.own(results), ~_IS_IDLE
    query = sa.select(*column[_RECORDED]).where(*standing)
    parts = await fetch_parts(reader.connection, query, pack_rows)
    # The rows of one sheet or file were reported at one instant.
    extent = sa.select(sa.func.min(column.id), sa.func.max(column.id), sa.func.count())
    entered = extent.where(*standing, column.source.startswith("row ")).group_by(column.reported_at)
    imports = sorted(tuple(row) for row in await fetch_all(reader.connection, entered))
    seasons = [(s.name, s.last_day, s.last_result_id) for s in await closed_seasons(reader)]
    lately = reader.settings.today.toordinal() - _BOARDS_WATCHED_DAYS
    is_fresh = (column.day > lately) | (column.reported_at > now() - timedelta(DAYS_A_ROUND + 1))
    paired = await lookup.paired_boards(reader, lookup.IS_OPEN | IS_WAITING | is_fresh)
    linked = results.join(boards, boards.c.id == column.board_id).join(tournaments)
    events = sa.select(column.id, boards.c.tournament_id).select_from(linked)
    on_boards = dict(await fetch_all(reader.connection, events.where(reader.own(tournaments))))
    people = [*await known_players(reader), *await reader.visitors()]
    on_cards = sa.select(match_boards.c.result_id).where(reader.own(match_boards))
    placed = on_boards, set(await reader.connection.scalars(on_cards)), await marks_in(reader)
    return Recorded(reader.settings, people, parts, imports, seasons, paired, *placed)


async def record(change: Change, writes: LedgerWrites) -> None:
    if writes.settings:
        await change.configure(**writes.settings)
    ids = await _enrolled(change, writes)
    for who, guest_id in writes.joins:
        [member], [guest] = [await change.players(players.c.id == i) for i in (ids[who], guest_id)]
        await merging.merge_players(
            change, guest, member, is_club_name=guest.is_listed, voids_doubles=False
        )
    change.doubles += writes.doubles  # as the preview showed them
    await _list_players(change, writes, ids)
    idle = await _idle_sources(change)
    amended = {
        result_id: values | {key: ids[values[key]] for key in values.keys() & _COLUMNS[:2]}
        for result_id, values in writes.amendments.items()
    }
    await _release(change, idle, list(amended.values()))
    await change.update(results, amended)
    added: dict[int | str, int] = {}  # by source
    async for part in change.transaction.slices(writes.games, size=1):
        rows = [
            dict(zip((*_COLUMNS, "state"), (ids[first], ids[second], *rest), strict=True))
            for first, second, *rest in unpack_rows(part)
        ]
        for row in rows:
            row["board_id"] = writes.board_ids.get(str(row["source"]))
        await _release(change, idle, rows)
        new_ids = await change.add_results(rows)
        if writes.event or writes.cargo:
            added.update(zip((row["source"] for row in rows), new_ids, strict=True))
    await change.update(boards, {i: {"marks": marks} for i, marks in writes.forfeits.items()})
    if writes.event or writes.cargo:
        change.hook.takes_results = False
        found = {
            place: own if isinstance(own, int) else added[own]
            for place, own in writes.event_results.items()
        }
        entrants = [ids[who] for who in writes.entrants]
        if writes.event:
            await store_event(change, writes.event, entrants, found)
        elif writes.cargo:
            await unpack(change, writes.cargo, entrants, found)
    await _mark_included_games(change, writes, ids)
    for season in writes.seasons:
        await _close(change, season)


async def _enrolled(change: Change, writes: LedgerWrites) -> _Ids:
    """A guest whose entries were all undone is taken up again."""
    guests = {name_key(p.name): p for p in await change.players(IS_A_GUEST)}
    texts = {k: n.text if writes.is_export else club_name(n.text) for k, n in writes.new.items()}
    visiting = {k: (texts[k], n.visiting) for k, n in writes.new.items() if n.visiting is not None}
    visitors = await change.enrol_visitors(list(visiting.values()))
    ids = _Ids({key: each.id for key, each in zip(visiting, visitors, strict=True)})
    ours = [(key, name) for key, name in writes.new.items() if key not in visiting]
    async for some in change.transaction.slices(ours, _PLAYERS_AT_ONCE):
        for key, name in some:
            text = texts[key]
            guest = guests.get(key) or guests.get(name_key(text))
            if name.user_id:
                player = await change.enrol(Member(name.user_id, text))
            elif guest and guest.merged_into:
                player = await change.enrol(Guest(guest.name))
            else:
                player = guest or await change.add_player(
                    text, None, is_off_page=key in writes.unlinked
                )
            ids[key] = player.id
    return ids


async def _list_players(change: Change, writes: LedgerWrites, ids: _Ids) -> None:
    if not (writes.spellings or writes.roster):
        return
    before = {player.id: player for player in await change.players()}
    guests = {
        name_key(player.name)
        for player in before.values()
        if not (player.user_id or player.is_visitor)
    }
    after: dict[int, Player] = {}
    for who, text in writes.spellings:
        player = after.get(ids[who], before[ids[who]])
        after[player.id] = replace(player, spellings=details.with_spellings(player, [text]))
    async for some in change.transaction.slices(writes.roster):
        for who, row in some:
            player = after.get(ids[who], before[ids[who]])
            listed = as_listed(player, row, change.settings.start_rating, writes.is_export)
            # No two guests have one name, not even one who is no longer listed.
            is_renamed_guest = not player.user_id and listed.name != player.name
            if is_renamed_guest and name_key(listed.name) in guests:
                spellings = details.with_spellings(player, [listed.name])
                listed = replace(listed, name=player.name, spellings=spellings)
            after[player.id] = listed
    changed = {i: changed_columns(before[i], after[i]) for i in after}
    # No history keeps that, so that no undo can put a name back on the public page.
    if kept_off := [i for i in changed if changed[i].pop("is_off_page", False)]:
        theirs = players.update().where(players.c.id.in_(kept_off))
        await change.connection.execute(theirs, {"is_off_page": True})
    await change.update(players, changed)


async def _idle_sources(reader: LedgerReader) -> dict[str, int]:
    """Of results that were taken back or have expired: their games may be entered again."""
    query = sa.select(results.c.source, results.c.id).where(reader.own(results), _IS_IDLE)
    return dict(await fetch_all(reader.connection, query.where(results.c.source.is_not(None))))


async def _release(
    reader: LedgerReader, idle: Mapping[str, int], rows: Sequence[Mapping[str, Any]]
) -> None:
    if taken := [idle[row["source"]] for row in rows if row.get("source") in idle]:
        released = results.update().where(results.c.id.in_(taken))
        await reader.connection.execute(released, {"source": None})


async def _mark_included_games(change: Change, writes: LedgerWrites, ids: _Ids) -> None:
    """Turn how many games a rating includes into the place of the last of them."""
    wanted = {
        (ids[who], row.pool): row.games_included
        for who, row in writes.roster
        if row.games_included and row.pool
    }
    if not wanted:
        return
    last = await _last_included(change, wanted)
    marked = {}
    for player in await change.players(players.c.pool_starts.is_not(None)):
        starts = {
            pool: [rating, games, last.get((player.id, pool), includes)]
            for pool, (rating, games, includes) in player.pool_starts.items()
        }
        marked[player.id] = {"pool_starts": starts}
    await change.update(players, marked)


async def _last_included(
    change: Change, wanted: Mapping[tuple[int, str], int]
) -> dict[tuple[int, str], list[int]]:
    """By player and pool: the day and id of the last of so many games."""
    seen, last = Counter[tuple[int, str]](), dict[tuple[int, str], list[int]]()

    def count(games: Sequence[Any]) -> None:
        for day, result_id, pool, *sides in games:
            for own in ((side, pool) for side in sides):
                if seen[own] < wanted.get(own, 0):
                    seen[own], last[own] = seen[own] + 1, [day, result_id]

    query = sa.select(*results.c["day", "id", "pool", "first_id", "second_id"])
    query = query.where(change.own(results), results.c.state == State.COUNTED.value)
    async with change.transaction.aside():
        await fetch_parts(change.connection, query.order_by(results.c.day, results.c.id), count)
    return last


async def _close(change: Change, season: ClosedSeason) -> None:
    last_id = seasons.WHOLE_DAY
    if season.games_that_day is not None:
        counted = results.c.state == State.COUNTED.value
        that_day = sa.select(results.c.id).filter_by(day=season.last_day).order_by(results.c.id)
        first = that_day.where(change.own(results), counted).limit(season.games_that_day)
        last_id = max(await change.connection.scalars(first), default=0)
    closed = Season(0, season.name, season.last_day, last_id, season.minimum_games, season.k)
    season_id = await seasons.add_closed_season(change, closed)
    if season.starts:
        await _keep_starts(change, season_id, list(map(SeasonStart._make, season.starts)))


async def _keep_starts(change: Change, season_id: int, starts: Sequence[SeasonStart]) -> None:
    directory = Directory(await change.players())
    own = {
        (player.id, start.pool): start
        for start in starts
        for player in directory.exact(Name(start.name, start.user_id))
        if player.user_id == start.user_id
    }
    last = await _last_included(change, {key: start.games_included for key, start in own.items()})
    rows = [
        {"season_id": season_id, "player_id": player_id, "pool": pool}
        | {"start": Start(start.rating, start.games, last.get((player_id, pool), ()))}
        for (player_id, pool), start in own.items()
    ]
    await upsert(change.connection, season_starts, rows)
