"""What has changed since a message was drawn, so that its buttons mean what they said."""

from collections.abc import Collection

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.errors import KibitzError
from bot.storage.tables import changes, edits


class ChangedError(KibitzError):
    """What a button was about is no longer as its message showed it."""


async def latest_change(reader: LedgerReader) -> int:
    latest = sa.select(sa.func.max(changes.c.id)).where(reader.own(changes))
    return await reader.connection.scalar(latest) or 0


async def changed_since(
    reader: LedgerReader,
    change_id: int,
    table: sa.Table,
    which: sa.ColumnElement[bool],
    columns: Collection[str] = (),
) -> set[int]:
    """The ids of those rows that a later change has edited: in these columns, or else in any."""
    query = sa.select(edits.c.row_id, edits.c.after).where(
        edits.c.subject == table.name,
        edits.c.row_id.in_(sa.select(table.c.id).where(which)),
        edits.c.change_id > change_id,
    )
    found = await reader.connection.execute(query)
    return {row_id for row_id, after in found if not columns or after.keys() & columns}
