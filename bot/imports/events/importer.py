"""Events that were run elsewhere go through the same preview as any other file."""

import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace

import sqlalchemy as sa

from bot.club.dates import read_date, spelt_out
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import LedgerReader
from bot.club.players.likeness import spelling_key
from bot.club.players.names import Name
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.standings import known_players
from bot.club.values import Organiser, name_key
from bot.errors import KibitzError
from bot.imports.batch import Batch, EventFile
from bot.imports.events import draft
from bot.imports.events.lichess import LichessEventLink, known_among
from bot.imports.events.versions import EarlierVersion
from bot.imports.service import FileOptions, FindMembers, Imports, Previewed
from bot.runtime.processes import Processes
from bot.sites.lichess import Lichess
from bot.storage.tables import results, tournaments
from bot.text import counted
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Event
from bot.tournaments.points import WHITE_SCORE
from bot.tournaments.rules import pool_for
from bot.tournaments.store import events_of, load
from bot.tournaments.trf.head import ReportHead
from bot.tournaments.trf.identities import facts_in
from bot.tournaments.trf.reader import Dating, TournamentReport, check_size, read_report

_MOST_COMPARED, _REPEATS_NAMED = 10, 4
_NEARBY_DAYS = 60  # an event may be created well before its first round
# Rules that no report has.
_OUR_OWN = (
    *("half_byes", "round_days", "clock", "channel_id", "has_threads", "prizes", "series"),
    *("group_id", "section", "lowest_rating"),
)


class Importer:
    def __init__(
        self, ledger: Ledger, imports: Imports, processes: Processes, lichess: Lichess
    ) -> None:
        self._ledger, self._imports = ledger, imports
        self._processes, self._lichess = processes, lichess

    async def preview_file(
        self,
        by: Organiser,
        name: str,
        size: int,
        fetch: Callable[[], Awaitable[bytes]],
        given: FileOptions,
        is_rated: bool | None,
        channel_id: int | None,
        find_members: FindMembers,
    ) -> Previewed:
        check_size(size)
        settings = await self._ledger.settings(by.server)
        start = read_date(given.date, settings.today, settings.date_order) if given.date else None
        dating = Dating(settings.today, given.order, settings.date_order, start)
        async with self._processes.admitting(by.id):
            data, run = await fetch(), self._processes.charged_to(by.id, by.server)
            stem = name.rpartition(".")[0] or name
            report = await run(len(data), read_report, data, stem, dating, given.encoding)
        async with self._ledger.read(by.server) as reader:
            version = await _earlier_version(reader, report)
            event = replace(report.event, channel_id=channel_id)
            if version:
                kept = (*_OUR_OWN, "pool", *["tiebreaks"] * (not report.has_tiebreaks))
                event = replace(event, **{rule: getattr(version.event, rule) for rule in kept})
                head = replace(ReportHead.of(event), details=ReportHead.of(version.event).details)
                event = replace(version.carried_into(event), report=head.stored)
            event = replace(event, pool=pool_for(reader, given.pool, is_rated, event.pool))
            if version and event.pool != version.event.pool:
                raise KibitzError(
                    f"That is {version.event.name}, which is here already. Leave pool: and rated: "
                    "out, and change those with /tournament edit."
                )
            batch = await _batch_of(reader, report, event, version)
        return await self._imports.preview_event(by, batch, find_members)

    async def preview_link(
        self,
        by: Organiser,
        link: str,
        pool: str | None,
        is_rated: bool | None,
        channel_id: int | None,
        find_members: FindMembers,
    ) -> Previewed:
        async with self._ledger.read(by.server) as reader:
            pool, people = pool_for(reader, pool, is_rated, MAIN_POOL), await known_players(reader)
        linked = LichessEventLink(self._lichess, link, reader.settings.timezone)
        event = replace(await linked.event(), pool=pool, channel_id=channel_id)
        ids = {entrant.name.lower(): entrant.id for entrant in event.entrants}
        members = await find_members([f"lichess:{username}" for username in ids])
        names = known_among(ids, people, members)
        batch = Batch(event.day.toordinal(), pool, entrants=list(names.values()))
        async with self._ledger.read(by.server) as reader:
            earlier, latest = await _with_url(reader, event.url), await _latest_id(reader)
        if earlier and earlier.pool != UNRATED and earlier.pool != pool:
            raise KibitzError(f"{earlier.name} is here already, rated in the pool {earlier.pool}.")
        if earlier and earlier.pool == pool:
            had = {entrant.name.lower() for entrant in earlier.entrants if not entrant.player_id}
            if had.isdisjoint(names):
                raise KibitzError(
                    f"{earlier.name} is here already, and I know nobody more in it. "
                    "A link that is not proven waits in /club claims."
                )
        if pool != UNRATED:
            await linked.add_games(batch, names)
        lines = [
            f"{event.name}: {event.format.name}, {spelt_out(event.day)}",
            f"{counted(len(event.entrants), 'player')}, of whom I know {len(names):,} by a proof "
            "or the roster. The others are in its standings, and nowhere else.",
        ]
        lines += [
            f"{event.by_id[ids[username]].name} is {name.text}"
            for username, name in names.items()
            if spelling_key(username) != spelling_key(name.text)
        ]
        content = draft.packed(event, [ids[username] for username in names], earlier, latest)
        batch.event = EventFile([*lines, _rating(event)], "", 0, [], content)
        return await self._imports.preview_event(by, batch)


async def _with_url(reader: LedgerReader, url: str | None) -> Event | None:
    query = sa.select(tournaments.c.id).where(
        reader.own(tournaments),
        tournaments.c.url == url,
        tournaments.c.state != EventState.UNDONE.value,
    )
    found = await reader.connection.scalar(query)
    return await load(reader, found) if found else None


async def _latest_id(reader: LedgerReader) -> int:
    return await reader.connection.scalar(sa.select(sa.func.max(tournaments.c.id))) or 0


async def _earlier_version(reader: LedgerReader, report: TournamentReport) -> EarlierVersion | None:
    new, known = report.event, await events_of(reader)
    namesakes = [each.id for each in known if name_key(each.name) == name_key(new.name)]
    nearby = [each.id for each in known if abs(each.day - new.day.toordinal()) <= _NEARBY_DAYS]
    for event_id in list(dict.fromkeys(namesakes + nearby))[:_MOST_COMPARED]:
        old = await load(reader, event_id)
        version = EarlierVersion.of(report, old)
        if not (old.fits_a_report and version.is_earlier_than(report)):
            continue
        if len(old.rounds) > len(new.rounds):
            raise KibitzError(f"That is {old.name}, which is here already and has more rounds.")
        if version.has_all_of(new):
            raise KibitzError(
                f"That is {old.name}, which is here already with all that it holds. To give it "
                "another date, undo its import in /club history first."
            )
        return version
    if not new.is_over and any(each.is_running and each.id in namesakes for each in known):
        raise KibitzError(
            f"Another event called {new.name} is running. Rename it with /tournament edit first."
        )
    return None


async def _batch_of(
    reader: LedgerReader, report: TournamentReport, event: Event, version: EarlierVersion | None
) -> Batch:
    names = {entrant.id: Name(entrant.name) for entrant in event.entrants}
    by_id, notes = await _known_by_fide_id(reader, event)
    recorded, own, names = {}, [], names | by_id
    if version:
        names |= {number: Name(e.name, e.user_id) for number, e in version.same_people.items()}
        own = [board.result_id for board in version.boards.values() if board.result_id]
        query = sa.select(*results.c["id", "day", "pool"]).where(results.c.id.in_(own))
        recorded = {row.id: row for row in await reader.connection.execute(query)}
    notes = [*report.notes, *notes]
    batch = Batch(event.day.toordinal(), event.pool, notes=notes, entrants=[*names.values()])
    for each in event.rounds:
        for board in (board for board in each.games if board.marks in WHITE_SCORE):
            row = draft.game_row(event, each, board, names)
            like = version and version.board_like(each.number, board)
            if like and (result := recorded.get(like.result_id)):
                row = row._replace(day=result.day, pool=result.pool)
            batch.entries.append(row)
    if event.pool != UNRATED:
        batch.side_ratings = {names[e.id].text: e.rating for e in event.entrants if e.rating}
        batch.roster_pool = None if event.pool == MAIN_POOL else event.pool
    if report.is_from_lichess:
        batch.accounts = {e.name: f"lichess:{e.name.lower()}" for e in event.entrants}
    lines, latest = _described(event), await _latest_id(reader)
    if version:
        carried, voided = version.results_to_carry(event), version.never_played(event)
        content = draft.packed(event, list(names), version.event, latest, carried, voided)
        lines += _replacing(version, event, voided)
        own = [result_id for result_id in own if result_id not in voided]
    else:
        content = draft.packed(event, list(names), None, latest)
    # Lichess's ratings are on a scale of their own, and an old event's may be out of date.
    rates_newcomers = not (event.is_over or report.is_from_lichess)
    salt, last_day = secrets.token_hex(4), report.last_day.toordinal()
    batch.event = EventFile(lines, salt, last_day, own, content, rates_newcomers)
    return batch


async def _known_by_fide_id(
    reader: LedgerReader, event: Event
) -> tuple[dict[int, Name], list[str]]:
    """By entrant, however their names are written. With it comes what the organiser should know."""
    people = [p for p in await known_players(reader) if not p.merged_into]
    with_ids = [p for p in people if "fide_id" in p.particulars]
    holders = {p.particulars["fide_id"]: p for p in with_ids}
    namesakes = {spelling_key(p.name): p for p in with_ids}
    found, notes = {}, []
    for entrant in event.entrants if with_ids else ():
        fide_id = facts_in(entrant.as_reported, None).get("fide_id")
        if holder := holders.pop(fide_id, None):
            found[entrant.id] = Name.of(holder)
            if spelling_key(holder.name) != spelling_key(entrant.name):
                notes.append(f"{entrant.name} is {holder.name}, who has that FIDE id.")
        elif fide_id and (namesake := namesakes.get(spelling_key(entrant.name))):
            notes.append(
                f"⚠ {entrant.name} has another FIDE id than the club's {namesake.name}. If they "
                "are two people, change the name in the file."
            )
    return found, notes


def _described(event: Event) -> list[str]:
    waiting = sum(len(each.unsettled) for each in event.rounds)
    state = "It is finished."
    if not event.is_over:
        state = f"{len(event.rounds)} of {event.planned} rounds are paired"
        state += f", with {counted(waiting, 'board')} open." if waiting else "."
        state += "" if event.is_fully_paired else f" It carries on from round {event.next_round}."
    return [
        f"{event.name}: {event.format.name}, {counted(len(event.entrants), 'player')}, "
        f"{counted(event.planned, 'round')}, from {spelt_out(event.day)}",
        state,
        f"Tie-breaks: {', '.join(event.tiebreaks) or 'none'}",
        *["A win scores 3, and a draw 1."] * (event.win_points == 3),
        *["It is accelerated, by the Baku method."] * event.is_accelerated,
        _rating(event),
        *_repeats(event),
    ]


def _repeats(event: Event) -> list[str]:
    met: dict[frozenset[int], list[str]] = {}
    for each in event.rounds:
        for board in each.games:
            if event.format.forfeit_is_a_meeting or not board.is_forfeit:
                met.setdefault(frozenset(board.sides), []).append(str(each.number))
    found = [
        f"{' and '.join(event.by_id[own].name for own in sorted(pair))} (rounds {', '.join(its)})"
        for pair, its in met.items()
        if len(its) > event.format.meetings
    ]
    if not found:
        return []
    more = f"; and {len(found) - _REPEATS_NAMED:,} more" * (len(found) > _REPEATS_NAMED)
    return [
        f"⚠ Paired more often than a {event.format.name} allows: "
        f"{'; '.join(found[:_REPEATS_NAMED])}{more}. Check the file: each of these games counts."
    ]


def _replacing(version: EarlierVersion, new: Event, voided: Sequence[int]) -> Iterator[str]:
    old = version.event
    yield f"It replaces {old.name}, an earlier version. No game counts twice."
    if voided:
        yield f"Not played by this file, so voided: {', '.join(f'#{own}' for own in voided)}"
    if version.left_out:
        yield f"Not in this file, so left out: {', '.join(e.name for e in version.left_out)}"
    if list(new.tiebreaks) != list(old.tiebreaks):
        yield f"That changes its tie-breaks, from {', '.join(old.tiebreaks) or 'none'}."


def _rating(event: Event) -> str:
    if event.pool == UNRATED:
        return "Its games are not rated."
    return f"Its games are rated in the pool {event.pool}."
