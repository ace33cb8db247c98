"""Ranking an event by points and tie-breaks."""

from collections.abc import Sequence

from bot.runtime.processes import SHORT, Runner
from bot.tournaments.event import Entrant, Event, EventTable, Placing
from bot.tournaments.formats import gacrux
from bot.tournaments.formats.grid import Cell, Grid, cell_of, grid_of
from bot.tournaments.points import Mark


def starting_order(event: Event, without: Sequence[Entrant] = ()) -> EventTable:
    field = (entrant for entrant in event.entrants if entrant not in without)
    return EventTable(event, [Placing(e, place, 0) for place, e in enumerate(field, 1)])


async def by_points_and_tiebreaks(event: Event, run: Runner) -> EventTable:
    """The starting order, until a game has a result."""
    dropped = {entrant.id for entrant in event.format.dropped(event)}
    ids = [own for own in event.by_id if own not in dropped]
    after = event.rounds_with_results
    if not (after and ids):
        return starting_order(event)
    size, codes = SHORT + 30 * len(ids) * after, (*event.tiebreaks, "TPR")
    ranked = await run(size, gacrux.rank, _grid(event, ids, after), codes, len(event.tiebreaks))
    has_ratings, places = any(entrant.strength for entrant in event.entrants), []
    for own, (place, points, (*values, performance)) in zip(ids, ranked, strict=True):
        is_known = has_ratings and performance.by_round and performance.total is not None
        figure = int(performance.total or 0) if is_known else None
        places.append(Placing(event.by_id[own], place, points, values, figure))
    places.sort(key=lambda row: row.place)
    return EventTable(event, places, event.tiebreaks, after)


def _grid(event: Event, ids: Sequence[int], after: int) -> Grid:
    """A game without a result counts as not played."""
    numbers = {own: number for number, own in enumerate(ids, 1)}
    rows = {
        own: [
            Cell()
            if turn.mark is Mark.OPEN or (turn.opponent and turn.opponent not in numbers)
            else cell_of(turn, numbers)
            for turn in event.card_before(own, after + 1)
        ]
        for own in ids
    }
    return grid_of(event, rows)._replace(acceleration=())


def best_performances(table: EventTable) -> list[Placing]:
    # In a small event the third best may be a bad day, which is nothing to announce.
    good = (r for r in table.places if r.performance and r.performance >= r.entrant.strength)
    return sorted(good, key=lambda row: -(row.performance or 0))
