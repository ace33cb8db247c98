"""What an undo did to later changes, or left to the organiser, in words."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from bot.club._book import IS_LIVE, games_of
from bot.club.ledger import Book
from bot.club.values import State
from bot.storage.tables import changes, edits, players, results

_MOST_LISTED = 10


async def aftermath(book: Book, change_id: int, made_at: datetime, undo_id: int) -> list[str]:
    """Ask once the change has been undone."""
    return await _taken_out(book, change_id, undo_id) + await _left(book, change_id, made_at)


async def _taken_out(book: Book, change_id: int, undo_id: int) -> list[str]:
    own = sa.select(edits.c.row_id).filter_by(change_id=change_id, subject=results.name)
    later = sa.select(changes.c.id).where(
        book.own(changes),
        changes.c.id.between(change_id + 1, undo_id - 1),
        changes.c.action.in_(("edit", "results", "import")),
        changes.c.undone_by.is_(None),
    )
    corrected = sa.select(edits.c.row_id).where(
        edits.c.change_id.in_(later), edits.c.subject == results.name, edits.c.row_id.in_(own)
    )
    gone = results.c.id.in_(corrected), results.c.state == State.WITHDRAWN.value
    if ids := await _first_ids(book, *gone):
        return [f"Taken out too, though corrected or entered again since: {_listed(ids)}."]
    return []


async def _left(book: Book, change_id: int, made_at: datetime) -> list[str]:
    """A result does not say under which of a merged player's names it was entered."""
    merges = sa.select(edits.c.row_id, edits.c.after["merged_into"].as_integer()).filter_by(
        change_id=change_id, subject=players.name
    )
    merges = merges.where(edits.c.after["merged_into"].as_integer().is_not(None))
    lines = []
    for guest_id, kept_id in (await book.connection.execute(merges)).all():
        if ids := await _first_ids(
            book, games_of(kept_id), IS_LIVE, results.c.reported_at > made_at
        ):
            names = {
                p.id: p.name for p in await book.players(players.c.id.in_((guest_id, kept_id)))
            }
            lines.append(
                f"Recorded since, and still with {names[kept_id]}: {_listed(ids)}. Move any that "
                f"the guest {names[guest_id]} played with /club edit."
            )
    return lines


async def _first_ids(book: Book, *conditions: sa.ColumnElement[bool]) -> list[int]:
    query = sa.select(results.c.id).where(book.own(results), *conditions).order_by(results.c.id)
    return list(await book.connection.scalars(query.limit(_MOST_LISTED + 1)))


def _listed(ids: Sequence[int]) -> str:
    shown = ", ".join(f"#{each}" for each in ids[:_MOST_LISTED])
    return f"{shown} and more" if len(ids) > _MOST_LISTED else shown
