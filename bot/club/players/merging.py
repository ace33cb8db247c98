"""Two players turn out to be one: the guest's games, entries and details go to the other."""

import asyncio

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.closed_seasons import hand_over_starts
from bot.club.ledger.reader import IS_ENTERED, games_of
from bot.club.players import details
from bot.club.players.doubles import ComparedResult, doubles
from bot.club.values import LIVE, Person, Player, Result, State
from bot.errors import KibitzError
from bot.storage.database import fetch_all
from bot.storage.tables import changes, edits, players, results


async def merge_guest(change: Change, name: str, into: Person) -> tuple[Player, Player]:
    """The guest's games become the other player's, and the name leads to that player from now."""
    guest, target = await change.guest_called(name), await change.enrol_known(into)
    is_new = not await change.results(games_of(target.id), IS_ENTERED, limit=1)
    return guest, await merge_players(change, guest, target, is_club_name=guest.is_listed or is_new)


async def merge_players(
    change: Change, guest: Player, target: Player, is_club_name: bool, voids_doubles: bool = True
) -> Player:
    """A member who has no club name yet takes the guest's, if it is one."""
    if guest.id == target.id:
        raise KibitzError("Those are the same player already.")
    if guest.erased or target.erased:
        raise KibitzError("An erased guest cannot be merged.")
    query = sa.select(*results.c[ComparedResult._fields]).order_by(results.c.id)
    async with change.transaction.aside():
        games = await fetch_all(change.connection, query.where(games_of(guest.id)))
        targets = query.where(games_of(target.id))
        own = await fetch_all(change.connection, targets) if voids_doubles else []
        twice = await asyncio.to_thread(doubles, guest.id, games, target.id, own)
    moved = {}
    for row in games:
        if target.id not in (row.first_id, row.second_id):
            moved[row.id] = {"first_id" if row.first_id == guest.id else "second_id": target.id}
        elif row.state in LIVE:
            raise KibitzError(
                f"{guest.name} and {target.name} played each other in result #{row.id}. "
                "If they are one person, void that first."
            )
    change.seasons_merged_in += await hand_over_starts(change, guest, target)
    await change.update(results, moved)
    await change.update(results, {each.dropped: {"state": State.VOID.value} for each in twice})
    change.doubles += twice
    await change.hook.hand_over(guest, target)
    takes_name = is_club_name and target.user_id is not None and not target.on_roster
    joined = details.merged(target, guest, takes_name)
    await change.update(players, {guest.id: {"merged_into": target.id}, target.id: joined})
    [now] = await change.players(players.c.id == target.id)
    return now


async def count_doubles(change: Change, merge_id: int) -> list[Result]:
    """The results that a merge voided as doubles were games of their own after all."""
    made = (changes.c.id == merge_id, change.own(changes), changes.c.undone_by.is_(None))
    voided = edits.c.after["state"].as_string() == State.VOID.value
    query = sa.select(edits).join(changes).where(*made, edits.c.subject == results.name, voided)
    was = {edit.row_id: edit.before["state"] for edit in await change.connection.execute(query)}
    chosen = results.c.id.in_(was)
    void = await change.results(chosen, results.c.state == State.VOID.value, limit=len(was))
    if not void:
        raise KibitzError("Those results have been changed since. See /club history.")
    await change.update(results, {result.id: {"state": was[result.id]} for result in void})
    return await change.results(chosen, limit=len(was))
