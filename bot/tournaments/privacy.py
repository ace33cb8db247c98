"""What tournaments hold about a player, a site name or a server, and erasing it."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.store import IS_ITS_GAME, boards_of
from bot.club.ledger.change import Change
from bot.club.values import Player, name_key
from bot.games.privacy import FORMER_MEMBER
from bot.storage.database import count_rows
from bot.storage.tables import (
    TOURNAMENT_TABLES,
    appointments,
    challenges,
    edits,
    entrants,
    players,
    results,
    time_zones,
    tournaments,
)
from bot.storage.transaction import Transaction
from bot.tournaments.entries import games_struck_out, mark_as_gone
from bot.tournaments.store import events_of, load
from bot.tournaments.trf.head import ReportHead


async def count_entries(connection: AsyncConnection, user_id: int) -> int:
    own = sa.select(players.c.id).filter_by(user_id=user_id)
    return await count_rows(connection, entrants.c.player_id.in_(own))


async def time_zone_of(connection: AsyncConnection, user_id: int) -> str | None:
    zone: str | None = await connection.scalar(
        sa.select(time_zones.c.zone).filter_by(user_id=user_id)
    )
    return zone


async def erase_member(transaction: Transaction, user_id: int) -> None:
    await transaction.delete(time_zones, time_zones.c.user_id == user_id)


async def challenged_as(connection: AsyncConnection, user_id: int) -> list[tuple[str, bool]]:
    """The account that each of their challenges was for, and whether its game gave a result."""
    own = sa.select(players.c.id).filter_by(user_id=user_id)
    entries = sa.select(entrants.c.id).where(entrants.c.player_id.in_(own))
    is_white = challenges.c.white_id.in_(entries)
    name = sa.case((is_white, challenges.c.white), else_=challenges.c.black)
    query = sa.select("lichess:" + name, sa.exists().where(IS_ITS_GAME))
    query = query.where(challenges.c.board_id.in_(boards_of(own)), name != "")
    return list(await connection.execute(query))


async def withdraw_everywhere(change: Change, player: Player) -> None:
    """Except where opponents would lose their points, which only an organiser may decide."""
    both = [*await events_of(change), *await events_of(change, ladders=True)]
    for listed in (each for each in both if each.is_running):
        event = await load(change, listed.id)
        own = (entrant for entrant in event.entrants if entrant.player_id == player.id)
        await mark_as_gone(change, event, [e for e in own if not games_struck_out(event, [e])])


async def erase_players(transaction: Transaction, people: Sequence[Any]) -> None:
    """That a result came from a challenge is kept, so that its loser is told and cannot undo it."""
    connection = transaction.connection
    theirs = challenges.c.board_id.in_(boards_of([player.id for player in people]))
    source = sa.select(sa.func.max(results.c.source)).where(IS_ITS_GAME).scalar_subquery()
    await connection.execute(challenges.delete().where(theirs, source.is_(None)))
    nameless = challenges.update().values(id=source, white="", black="", watched_until=None)
    await connection.execute(nameless.where(theirs))
    # The rows stay, so that their messages are drawn again without the name.
    arranged = appointments.c.board_id.in_(boards_of([player.id for player in people]))
    blank = dict.fromkeys(("offered_by", "offered_at", "offers", "agreed")) | {"is_closed": False}
    await connection.execute(appointments.update().where(arranged), blank)
    entered = entrants.update().where(entrants.c.player_id.in_([player.id for player in people]))
    await connection.execute(entered, {"as_reported": None})
    for player in people:
        await _erase_from_reports(connection, player)
        for account in player.handles:
            await erase_site_name(transaction, account, player.server_id)


async def _erase_from_reports(connection: AsyncConnection, player: Any) -> None:
    """They may have been an event's arbiter."""
    own = [player.name, *player.spellings]
    own += [player.particulars.get(key, "") for key in ("name", "fide_id", "national_id")]
    ways = [set(name_key(text).split()) for text in own if text]

    def without_them(report: Any) -> dict[str, Any]:
        return ReportHead(**report or {}).without(ways).stored

    events = sa.select(*tournaments.c["id", "report"]).filter_by(server_id=player.server_id)
    for event_id, report in (await connection.execute(events)).all():
        if without_them(report) != report:
            changed = tournaments.update().filter_by(id=event_id)
            await connection.execute(changed, {"report": without_them(report)})
    about = edits.select().filter_by(subject=tournaments.name)
    ids = events.with_only_columns(tournaments.c.id)
    for edit in (await connection.execute(about.where(edits.c.row_id.in_(ids)))).all():
        if "report" in edit.after:
            key = {"change_id": edit.change_id, "subject": edit.subject, "row_id": edit.row_id}
            sides = {"before": edit.before, "after": edit.after}
            clean = {
                k: side | {"report": without_them(side["report"])} for k, side in sides.items()
            }
            await connection.execute(edits.update().filter_by(**key), clean)


async def erase_site_name(
    transaction: Transaction, account: str, server_id: int | None = None
) -> None:
    """From the standings of imported Lichess events: one server's, or all."""
    site, _, name = account.partition(":")
    if site == "lichess":
        named = entrants.update().where(sa.func.lower(entrants.c.name) == name)
        named = named.filter_by(server_id=server_id) if server_id else named
        await transaction.connection.execute(named, {"name": FORMER_MEMBER})


async def erase_server(transaction: Transaction, server_id: int) -> None:
    for table in (appointments, challenges, *reversed(TOURNAMENT_TABLES)):
        await transaction.delete(table, table.c.server_id == server_id)
