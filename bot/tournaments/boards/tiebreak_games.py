"""Set up the tie-break games that a knockout's results call for, and take away the others.

They follow from the results, so they are no edits: undoing a result is enough to put them right.
"""

from collections.abc import Collection

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.storage.tables import boards, tournaments
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Event
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.store import add_boards, load

_WITH_TIEBREAK_GAMES = [each.id for each in FORMATS.values() if "draws" in each.choices]


async def set_tiebreak_games(change: Change, event_ids: Collection[int]) -> bool:
    """Returns whether any is new."""
    if not event_ids:
        return False
    query = sa.select(tournaments.c.id).where(
        tournaments.c.id.in_(event_ids),
        tournaments.c.system.in_(_WITH_TIEBREAK_GAMES),
        tournaments.c.state == EventState.OPEN.value,
    )
    events = [await load(change, own) for own in await change.connection.scalars(query)]
    return any([await _set(change, event) for event in events if event.rounds])


async def _set(change: Change, event: Event) -> bool:
    latest, wanted = event.rounds[-1], event.format.tiebreak_games(event)
    needed = {board.id for board in wanted}
    spare = [b.id for b in latest.games if b.stage and not b.has_result and b.id not in needed]
    await change.connection.execute(
        boards.update().where(boards.c.id.in_(spare)), {"is_listed": False}
    )
    for game in (new := [board for board in wanted if not board.id]):
        # One that was taken away comes back, so that its buttons and its history hold.
        same = {
            column: getattr(game, column) for column in ("number", "game", "stage", "pool", "clock")
        }
        again = boards.update().filter_by(round_id=latest.id, marks=None, **same)
        if not (await change.connection.execute(again.values(is_listed=True))).rowcount:
            await add_boards(change, event.id, latest.id, [game])
    return bool(new)
