"""A series: one table that adds up several tournaments."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import SeriesRules
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.storage.tables import tournaments
from bot.text import one_line
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import NAME_LENGTH, Entrant, Event, EventTable, Placing, RankedBy
from bot.tournaments.store import load

PLACE_POINTS = (10, 8, 6, 5, 4, 3, 2)  # and 1 for whoever else played
_MOST_EVENTS = 52


@dataclass(frozen=True)
class SeriesScore:
    event: Event
    points: float
    counts: bool  # it is among their best


@dataclass(frozen=True)
class SeriesPlacing:
    entrant: Entrant
    place: int  # shared on equal totals
    total: float
    scores: Sequence[SeriesScore]


def _is_in_one(reader: LedgerReader) -> sa.ColumnElement[bool]:
    live = tournaments.c.state.in_([EventState.OPEN.value, EventState.STOPPED.value])
    return sa.and_(reader.own(tournaments), live, tournaments.c.series.is_not(None))


async def series_of(reader: LedgerReader) -> list[str]:
    """The one with the latest tournament first."""
    query = sa.select(tournaments.c.series).where(_is_in_one(reader)).group_by(tournaments.c.series)
    return list(
        await reader.connection.scalars(query.order_by(sa.func.max(tournaments.c.id).desc()))
    )


async def series_called(reader: LedgerReader, text: str | None) -> str:
    known, key = await series_of(reader), name_key(text or "")
    found = [name for name in known if name_key(name) == key]
    found = found or [name for name in known if key in name_key(name)][: None if text else 1]
    if len(found) == 1:
        return found[0]
    if known:
        raise KibitzError(f"Say which series, with name:. There are: {', '.join(known[:10])}.")
    raise KibitzError("This server has no series. An organiser starts one with /series add.")


async def events_in(reader: LedgerReader, name: str) -> list[Event]:
    query = sa.select(tournaments.c.id).where(_is_in_one(reader), tournaments.c.series == name)
    ids = await reader.connection.scalars(query.order_by(tournaments.c.day, tournaments.c.id))
    return [await load(reader, event_id) for event_id in ids]


async def add(change: Change, events: Sequence[Event], text: str) -> str:
    """A new name starts a series."""
    if not (name := one_line(text, NAME_LENGTH)):
        raise KibitzError("A series needs a name.")
    name = next((own for own in await series_of(change) if name_key(own) == name_key(name)), name)
    if other := next((each for each in events if each.series not in (None, name)), None):
        raise KibitzError(f"{other.name} is in {other.series}. Use /series remove first.")
    await change.update(tournaments, {event.id: {"series": name} for event in events})
    count = sa.select(sa.func.count()).where(_is_in_one(change), tournaments.c.series == name)
    if (await change.connection.scalar(count) or 0) > _MOST_EVENTS:
        raise KibitzError(f"A series takes up to {_MOST_EVENTS} tournaments and sections.")
    return name


async def remove(change: Change, events: Sequence[Event]) -> None:
    if not any(event.series for event in events):
        raise KibitzError(f"{events[0].whole_name} is in no series.")
    await change.update(tournaments, {event.id: {"series": None} for event in events})


def rules_of_series(reader: LedgerReader, name: str) -> SeriesRules:
    return reader.settings.series.get(name, SeriesRules())


async def set_rules(change: Change, name: str, best: int | None, by_place: bool | None) -> None:
    given = {k: v for k, v in {"best": best, "by_place": by_place}.items() if v is not None}
    rules = rules_of_series(change, name).model_copy(update=given)
    await change.configure(series={**change.settings.series, name: rules})


def added_up(tables: Sequence[EventTable], rules: SeriesRules) -> list[SeriesPlacing]:
    """Best first. A tournament that is running counts as it stands."""
    earned: dict[int, list[tuple[Event, float]]] = {}
    names: dict[int, Entrant] = {}
    for table in tables:
        for row in table.places:
            if (player_id := row.entrant.player_id) and _took_part(table, row):
                earned.setdefault(player_id, []).append((table.event, _points(table, row, rules)))
                names[player_id] = row.entrant
    scores = {}
    for player_id, own in earned.items():
        best = sorted(range(len(own)), key=lambda index: -own[index][1])[: rules.best or None]
        scores[player_id] = [SeriesScore(*each, index in best) for index, each in enumerate(own)]
    totals = {own: sum(s.points for s in scores[own] if s.counts) for own in scores}
    order = sorted(totals, key=lambda own: (-totals[own], name_key(names[own].name)))
    places = {totals[own]: place for place, own in reversed(list(enumerate(order, 1)))}
    return [
        SeriesPlacing(names[own], places[totals[own]], totals[own], scores[own]) for own in order
    ]


def _took_part(table: EventTable, row: Placing) -> bool:
    card = table.event.scorecards[row.entrant.id]
    return bool(row.entrant.final) or any(turn.opponent and turn.mark in "10=+" for turn in card)


def _points(table: EventTable, row: Placing, rules: SeriesRules) -> float:
    if rules.by_place:
        # Those who are level share the points of their places.
        level = range(row.place, row.place + sum(each.place == row.place for each in table.places))
        shared = [PLACE_POINTS[at - 1] if at <= len(PLACE_POINTS) else 1 for at in level]
        return round(sum(shared) / len(shared), 2)
    if table.event.format.ranked_by is RankedBy.POINTS:
        return row.points
    games = (turn for turn in table.event.scorecards[row.entrant.id] if turn.opponent)
    return table.event.scoring.total(turn.mark for turn in games)
