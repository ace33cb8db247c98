"""Organisers change past results. The ledger replays whatever comes after them."""

from collections.abc import Collection
from datetime import date, timedelta
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.consent import WHAT_WAS_PLAYED
from bot.club.ledger.history import changed_since
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import AWAITS_RULING, IS_WAITING, LedgerReader
from bot.club.settings import UNRATED, ClubSettings
from bot.club.values import LIVE, Person, Result, State
from bot.errors import KibitzError
from bot.storage.tables import now, results, servers


async def edit_result(
    change: Change,
    result_id: int,
    *,
    first: Person | None = None,
    second: Person | None = None,
    score: float | None = None,
    played_on: date | None = None,
    pool: str | None = None,
) -> None:
    result = await change.result(result_id)
    if result.state is State.WITHDRAWN:
        raise KibitzError(f"Result #{result_id} was undone. Record the game again instead.")
    wanted: dict[str, Any] = {
        "first_id": (await change.enrol(first) if first else result.first).id,
        "second_id": (await change.enrol(second) if second else result.second).id,
        "score": result.score if score is None else score,
        "day": (played_on or result.played_on).toordinal(),
        "pool": change.settings.pool(pool) if pool else result.pool,
    }
    if wanted["first_id"] == wanted["second_id"]:
        raise KibitzError("A game needs two different players.")
    for player in (result.first, result.second):
        stays = player.id in (wanted["first_id"], wanted["second_id"])
        if stays and player.visiting == 0 and wanted["pool"] != UNRATED:
            raise KibitzError(
                f"{player.name} is a visitor without a rating, so that game cannot be rated. "
                "Enter its card again with their rating."
            )
    await change.update(results, {result_id: wanted})
    if not change.has_edits:
        raise KibitzError(f"That leaves result #{result_id} as it is. Give what should change.")


async def void_result(change: Change, result_id: int) -> None:
    result = await change.result(result_id)
    if result.state not in LIVE:
        raise KibitzError(f"Result #{result_id} is {result.state}, so it does not count anyway.")
    await change.update(results, {result_id: {"state": State.VOID.value}})


class Ruling(StrEnum):
    CONFIRM = "confirm"
    OTHER_VERSION = "other"  # it counts with the score that the other player gave
    REJECT = "reject"


async def settle(
    change: Change, result_ids: Collection[int], ruling: Ruling, drawn_at: int | None = None
) -> list[Result]:
    """Those that no longer wait, or have changed since the organiser saw them, are left alone.

    Returns the rest, as they are now.
    """
    wanted: dict[int, dict[str, Any]] = {}
    chosen: sa.ColumnElement[bool] = results.c.id.in_(result_ids)
    if drawn_at is not None:
        shown = WHAT_WAS_PLAYED
        if drawn_at:
            shown |= {"second_score", "state", "is_questioned"}
        chosen &= results.c.id.not_in(await changed_since(change, drawn_at, results, chosen, shown))
    for result in await change.results(chosen, AWAITS_RULING, limit=len(result_ids)):
        if ruling is Ruling.REJECT:
            wanted[result.id] = {"state": State.VOID.value}
        elif ruling is Ruling.CONFIRM:
            wanted[result.id] = {"state": State.COUNTED.value, "is_questioned": False}
        elif result.second_score is not None:
            wanted[result.id] = {"state": State.COUNTED.value, "score": result.second_score}
    if not wanted:
        raise KibitzError("That has been settled already, or has changed. See /club pending.")
    await change.update(results, wanted)
    return await change.results(results.c.id.in_(wanted), limit=len(wanted))


async def waiting_results(reader: LedgerReader, limit: int, offset: int) -> list[Result]:
    return await reader.results(AWAITS_RULING, limit=limit, offset=offset)


async def expire_waiting(ledger: Ledger) -> None:
    """In every server, results that have waited too long stop waiting."""
    is_concerned = servers.c.id.in_(sa.select(results.c.server_id).where(IS_WAITING))
    rows = (await ledger.database.fetch(servers.select().where(is_concerned))).all()
    for server in rows:
        cutoff = now() - timedelta(days=ClubSettings.model_validate(server.settings).expiry_days)
        async with ledger.change(server.id, Action.EXPIRE, None) as change:
            waiting = sa.select(results.c.id).where(change.own(results), IS_WAITING)
            overdue = await change.connection.scalars(waiting.where(results.c.reported_at < cutoff))
            await change.update(results, {id_: {"state": State.EXPIRED.value} for id_ in overdue})
