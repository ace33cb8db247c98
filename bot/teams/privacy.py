"""What teams hold about a player or a server, and erasing it."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.club.ledger.change import Change
from bot.storage.database import count_rows
from bot.storage.tables import TEAM_TABLES, availability, match_boards, players, squads, teams
from bot.storage.transaction import Transaction
from bot.teams.store import load_teams


async def count(connection: AsyncConnection, user_id: int) -> tuple[int, int]:
    """Their squads, and the matches for which they have said whether they are free."""
    own = sa.select(players.c.id).filter_by(user_id=user_id)
    theirs = own.union(
        sa.select(players.c.id).where(players.c.merged_into.in_(own.correlate(None)))
    )
    return (
        await count_rows(connection, squads.c.player_id.in_(theirs), squads.c.is_listed),
        await count_rows(connection, availability.c.player_id.in_(own)),
    )


async def keep_card_scores(change: Change, player_id: int) -> None:
    """A match keeps its score when a player's games go."""
    boards = (board for match in (await load_teams(change)).matches for board in match.boards)
    theirs = (b for b in boards if b.result_id and any(p and p.id == player_id for p in b.players))
    await change.update(match_boards, {b.id: {"marks": b.marks, "result_id": None} for b in theirs})


async def erase_players(transaction: Transaction, ids: Sequence[int]) -> None:
    """They stay on the cards of matches that they played in, under no name."""
    execute = transaction.connection.execute
    await execute(availability.delete().where(availability.c.player_id.in_(ids)))
    await execute(squads.update().where(squads.c.player_id.in_(ids)), {"is_listed": False})
    await execute(teams.update().where(teams.c.captain_id.in_(ids)), {"captain_id": None})
    only_picked = match_boards.update().filter_by(result_id=None, marks=None)
    for side in match_boards.c["home_id", "away_id"]:
        await execute(only_picked.where(side.in_(ids)), {side.name: None})


async def erase_server(transaction: Transaction, server_id: int) -> None:
    for table in (availability, *reversed(TEAM_TABLES)):
        await transaction.delete(table, table.c.server_id == server_id)
