"""Erase a guest from a ledger and from its history. This cannot be undone."""

import sqlalchemy as sa

from bot.club.boards import entries
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import IS_ENTERED, LedgerReader, games_of
from bot.club.ledger.since import ChangedError, changed_since
from bot.club.ratings.careers import Movement
from bot.club.values import Player, State
from bot.errors import KibitzError
from bot.privacy.stored import erase_guest_names
from bot.storage.database import fetch_all
from bot.storage.notes import about_server
from bot.storage.tables import edits, notes, players, results, season_starts


async def erasable(reader: LedgerReader, player_id: int) -> tuple[Player, int]:
    """The guest, and how many results they have."""
    is_guest = (players.c.user_id.is_(None), players.c.merged_into.is_(None))
    if not (found := await reader.players(players.c.id == player_id, *is_guest)):
        raise KibitzError("That is not a guest. Members erase their own data, with /privacy.")
    entered = (games_of(player_id), IS_ENTERED)
    return found[0], await reader.connection.scalar(sa.select(sa.func.count()).where(*entered)) or 0


async def require_as_drawn(reader: LedgerReader, player_id: int, drawn_at: int) -> None:
    """The question counted their games. An older one does not say when it was asked."""
    if drawn_at and await changed_since(reader, drawn_at, results, games_of(player_id)):
        raise ChangedError("That guest's games have changed since. Run /club erase again.")


async def erase_guest(
    ledger: Ledger, server_id: int, actor_id: int, player_id: int, with_games: bool
) -> list[Movement]:
    """Without `with_games` the results stay, nameless, so that no opponent's rating moves."""
    moved: list[Movement] = []
    if with_games:
        # A change of its own, because one that has deleted rows could not be taken back.
        async with ledger.change(server_id, "erase a guest", actor_id) as change:
            await erasable(change, player_id)
            ids = await _result_ids(change, games_of(player_id))
            await entries.keep_scores(change, player_id)
            gone = {"state": State.WITHDRAWN.value, "source": None}
            await change.update(results, dict.fromkeys(ids, gone))
        moved = change.moved
    async with ledger.change(server_id, "erase a guest", actor_id) as change:
        guest, _ = await erasable(change, player_id)
        await entries.withdraw_everywhere(change, guest)
        aliases = await erase_guest_names(change.transaction, player_id)
        ids = await _result_ids(
            change, games_of(*aliases), results.c.state == State.WITHDRAWN.value
        )
        async for some in change.transaction.slices(ids):
            about = (edits.c.subject == results.name, edits.c.row_id.in_(some))
            cards = [about_server(server_id, f"card {result_id}") for result_id in some]
            await change.connection.execute(edits.delete().where(*about))
            await change.connection.execute(notes.delete().where(notes.c.key.in_(cards)))
            await change.connection.execute(results.delete().where(results.c.id.in_(some)))
        if with_games:
            theirs = season_starts.c.player_id.in_(aliases)
            await change.connection.execute(season_starts.delete().where(theirs))
            blank = {"start_rating": None, "prior_games": None, "pool_starts": None}
            await change.connection.execute(
                players.update().where(players.c.id.in_(aliases)), blank
            )
    ledger.announce(server_id)
    return [movement for movement in moved if movement.name != guest.name]


async def _result_ids(reader: LedgerReader, *conditions: sa.ColumnElement[bool]) -> list[int]:
    rows = await fetch_all(reader.connection, sa.select(results.c.id).where(*conditions))
    return [row.id for row in rows]
