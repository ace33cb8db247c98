"""What an undo would take from later changes, and what it leaves to the organiser."""

from collections.abc import Sequence
from datetime import datetime

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.reader import IS_LIVE, LedgerReader, games_of
from bot.club.values import Result, State
from bot.storage.tables import changes, edits, players, results

_MOST_LISTED = 10


async def corrected_since(reader: LedgerReader, change_id: int, after_id: int) -> list[Result]:
    """The first of its games that a change after `after_id` corrected or entered again."""
    is_entry = edits.c.before["state"].as_string() == State.WITHDRAWN.value
    own = sa.select(edits.c.row_id).filter_by(change_id=change_id, subject=results.name)
    is_rescored = sa.or_(*(edits.c.after[key].as_string().is_not(None) for key in ("score", "day")))
    corrected = (
        sa.select(edits.c.row_id)
        .join(changes)
        .where(
            reader.own(changes),
            changes.c.id > after_id,
            changes.c.undone_by.is_(None),
            changes.c.action != Action.UNDO,
            changes.c.action.in_((Action.EDIT, Action.RESULTS, Action.IMPORT)) | is_rescored,
            edits.c.subject == results.name,
            edits.c.row_id.in_(own.where(is_entry).correlate(None)),
        )
    )
    return await reader.results(results.c.id.in_(corrected), IS_LIVE, limit=_MOST_LISTED + 1)


async def aftermath(reader: LedgerReader, change_id: int, made_at: datetime) -> list[str]:
    """Once it is undone. A result does not say under which name of a merged player it came."""
    merges = sa.select(edits.c.row_id, edits.c.after["merged_into"].as_integer()).filter_by(
        change_id=change_id, subject=players.name
    )
    merges = merges.where(edits.c.after["merged_into"].as_integer().is_not(None))
    lines = []
    for guest_id, kept_id in (await reader.connection.execute(merges)).all():
        if ids := await _first_ids(
            reader, games_of(kept_id), IS_LIVE, results.c.reported_at > made_at
        ):
            names = {
                p.id: p.name for p in await reader.players(players.c.id.in_((guest_id, kept_id)))
            }
            lines.append(
                f"Recorded since, and still with {names[kept_id]}: {_listed(ids)}. Move any that "
                f"the guest {names[guest_id]} played with /club edit."
            )
    return lines


async def _first_ids(reader: LedgerReader, *conditions: sa.ColumnElement[bool]) -> list[int]:
    query = sa.select(results.c.id).where(reader.own(results), *conditions).order_by(results.c.id)
    return list(await reader.connection.scalars(query.limit(_MOST_LISTED + 1)))


def _listed(ids: Sequence[int]) -> str:
    shown = ", ".join(f"#{each}" for each in ids[:_MOST_LISTED])
    return f"{shown} and more" if len(ids) > _MOST_LISTED else shown
