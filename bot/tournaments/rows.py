"""New rows. Each is inserted lying idle and then edited to life, so that undoing puts it back."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.values import EventState
from bot.storage.tables import boards, results, rounds, tournaments
from bot.tournaments.event import Board, Entrant, Event

RULES = (
    *("name", "pool", "bye_points", "half_byes", "tiebreaks", "top_has_white", "round_days"),
    *("check_in", "apart", "clock", "url", "channel_id"),
)


def rules_of(event: Event) -> dict[str, Any]:
    """As columns, all of which JSON can hold."""
    rules = {column: getattr(event, column) for column in RULES}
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


async def add_round(
    change: Change,
    event_id: int,
    number: int,
    day: date,
    is_dated: bool,
    published_at: datetime | None,
) -> int:
    """An imported round stands or falls with its event."""
    latest = await change.connection.scalar(sa.select(sa.func.max(results.c.id)))
    row = {
        "tournament_id": event_id,
        "number": number,
        "is_published": published_at is None,
        "day": day.toordinal(),
        "is_dated": is_dated,
        "last_result_id": latest or 0,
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
        for b in new
    ]
    ids = await change.insert(boards, rows)
    if is_later:
        await change.update(boards, {board_id: {"is_listed": True} for board_id in ids})
    return ids
