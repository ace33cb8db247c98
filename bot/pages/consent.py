"""Keeping a name off the public page."""

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.players.names import Directory, Name
from bot.club.privacy import erasable_called, erase_from_history, players_known_as, same_person
from bot.club.standings import known_players
from bot.club.values import Member, Player
from bot.errors import KibitzError
from bot.storage.tables import players


async def player_or_visitor(reader: LedgerReader, name: str) -> Player:
    found = Directory(await known_players(reader)).exact(Name.read(name))
    if len(found) > 1:
        raise KibitzError("Several players are called that. Mention the one you mean.")
    if found and found[0].user_id:
        return found[0]
    return await erasable_called(reader, found[0].name if found and "(" not in name else name)


async def keep_off_page(change: Change, by: Member, player: Player, is_off: bool) -> None:
    """No history keeps it, so that no undo can put a name back."""
    if player.user_id != by.id and not by.is_organiser:
        raise KibitzError("Only an organiser can do that for somebody else.")
    if player.user_id not in (None, by.id) and not is_off:
        raise KibitzError("Only that member can put their name back, with /page name.")
    joined = await players_known_as(change.connection, id=player.id)  # whom an undo may part
    ids = [*await same_person(change, player), *(row.id for row in joined if is_off)]
    await change.connection.execute(
        players.update().where(players.c.id.in_(ids)), {"is_off_page": is_off}
    )
    await erase_from_history(change.connection, players, ids, ["is_off_page"])
