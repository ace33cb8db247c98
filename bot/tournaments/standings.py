"""An event's table, and its prizes."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.tournaments.event import Entrant, Event, System
from bot.tournaments.formats.gacrux import Ranked, Value
from bot.tournaments.formats.grid import Cell, Grid, cell_of, grid_of
from bot.tournaments.points import Mark


@dataclass(frozen=True)
class Place:
    entrant: Entrant
    place: int  # shared by those whom nothing separates
    points: float
    values: Sequence[Value] = ()  # of the tie-breaks
    performance: int | None = None


@dataclass(frozen=True)
class EventTable:
    event: Event
    places: Sequence[Place]  # best first
    codes: Sequence[str] = ()  # of the tie-breaks
    after: int = 0  # rounds

    @property
    def dropped(self) -> list[Entrant]:
        return dropped_from(self.event)

    @property
    def open_boards(self) -> int:
        return sum(len(each.unsettled) for each in self.event.rounds[: self.after])

    @property
    def best_by_tag(self) -> dict[str, list[Place]]:
        best: dict[str, list[Place]] = {}
        for row in (row for row in self.places if row.points):
            for tag in row.entrant.tags:
                if tag not in best or best[tag][0].place == row.place:
                    best.setdefault(tag, []).append(row)
        return dict(sorted(best.items()))


def dropped_from(event: Event) -> list[Entrant]:
    """Whoever leaves a round robin with under half their games played (FIDE C.05)."""
    games = (len(event.entrants) - 1) * event.system.cycles
    return [
        entrant
        for entrant in event.entrants
        if not entrant.is_playing and 2 * sum(t.is_played for t in event.turns[entrant.id]) < games
    ]


def _rounds_begun(event: Event) -> int:
    begun = (each.number for each in event.rounds if any(board.marks for board in each.games))
    return max(begun, default=0)


def _ranked_ids(event: Event) -> list[int]:
    dropped = {entrant.id for entrant in dropped_from(event)}
    return [own for own in event.by_id if own not in dropped]


def _grid_to_rank(event: Event) -> Grid | None:
    """None if there is nothing to work out. A game without a result counts as not played."""
    ids, after = _ranked_ids(event), _rounds_begun(event)
    numbers = {own: number for number, own in enumerate(ids, 1)}
    rows = {
        own: [
            Cell()
            if turn.mark is Mark.OPEN or (turn.opponent and turn.opponent not in numbers)
            else cell_of(turn, numbers)
            for turn in event.turns[own][:after]
        ]
        for own in ids
    }
    return grid_of(event, rows) if after and rows else None


def _table(event: Event, ranked: Sequence[Ranked]) -> EventTable:
    """The last of each row's values is the performance."""
    has_ratings = any(entrant.strength for entrant in event.entrants)
    places = []
    for own, (place, points, (*values, performance)) in zip(
        _ranked_ids(event), ranked, strict=True
    ):
        is_known = has_ratings and performance.by_round and performance.total is not None
        figure = int(performance.total or 0) if is_known else None
        places.append(Place(event.by_id[own], place, points, values, figure))
    places.sort(key=lambda row: row.place)
    return EventTable(event, places, event.tiebreaks, _rounds_begun(event))


def _table_as_given(event: Event) -> EventTable:
    """Lichess's own, or the starting order."""
    if not event.url:
        return EventTable(event, [Place(e, event.numbers[e.id], 0) for e in event.entrants])
    is_swiss, places = event.system is System.LICHESS_SWISS, []
    for entrant in event.entrants:
        place, points, tiebreak, performance = entrant.final
        values = [Value(tiebreak, {}, [])] * is_swiss
        figure = None if performance is None else round(performance)
        places.append(Place(entrant, int(place or 0), points or 0, values, figure))
    return EventTable(event, places, ["SB"] * is_swiss, event.planned)
