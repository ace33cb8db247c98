"""Organisers look after the players: names, merges and starting ratings."""

import sqlalchemy as sa

from bot.club.ledger import Book, Change
from bot.club.values import LIVE, NAME_LENGTH, Guest, Person, Player, name_key
from bot.errors import KibitzError
from bot.storage.database import fetch_all
from bot.storage.tables import players, results
from bot.text import one_line


async def _guest(book: Book, name: str) -> Player:
    player = await book.find(Guest(name))
    if player is None or player.user_id:
        raise KibitzError(f"This server has no guest called “{one_line(name)}”.")
    return player


async def rename_guest(change: Change, old: str, new: str) -> Player:
    guest, name = await _guest(change, old), one_line(new, NAME_LENGTH)
    if not name or name == guest.name:
        raise KibitzError("Give the guest a new name.")
    namesakes = await change.players(players.c.user_id.is_(None), players.c.id != guest.id)
    if any(name_key(other.name) == name_key(name) for other in namesakes):
        raise KibitzError(f"The name {name} is taken. If it is the same person, use /club merge.")
    await change.update(players, {guest.id: {"name": name}})
    return guest


async def merge_guest(change: Change, name: str, into: Person) -> tuple[Player, Player]:
    """The guest's games become the other player's, and the name leads to that player from now."""
    guest = await _guest(change, name)
    theirs = (results.c.first_id == guest.id) | (results.c.second_id == guest.id)
    columns = (results.c.id, results.c.first_id, results.c.second_id, results.c.state)
    async with change.transaction.aside():
        games = await fetch_all(change.connection, sa.select(*columns).where(theirs))
    target = await (_guest(change, into.name) if isinstance(into, Guest) else change.enrol(into))
    if guest.id == target.id:
        raise KibitzError("Those are the same player already.")
    moved = {}
    for row in games:
        if target.id not in (row.first_id, row.second_id):
            moved[row.id] = {"first_id" if row.first_id == guest.id else "second_id": target.id}
        elif row.state in LIVE:
            raise KibitzError(
                f"{guest.name} and {target.name} played each other in result #{row.id}. "
                "If they are one person, void that first."
            )
    await change.update(results, moved)
    await change.update(players, {guest.id: {"merged_into": target.id}})
    if target.start_rating is None:
        await change.update(players, {target.id: {"start_rating": guest.start_rating}})
    return guest, target


async def set_start_rating(change: Change, person: Person, rating: float | None) -> Player:
    """None goes back to the server's starting rating."""
    player = await change.enrol(person)
    await change.update(players, {player.id: {"start_rating": rating}})
    return player
