"""Keeping a name off the public page."""

from bot.club.ledger.change import Change
from bot.club.privacy import erase_from_history, same_person
from bot.club.values import Member, Player
from bot.errors import KibitzError
from bot.storage.tables import players


async def keep_off_page(change: Change, by: Member, player: Player, is_off: bool) -> None:
    """No history keeps it, so that no undo can put a name back."""
    if player.user_id != by.id and not by.is_organiser:
        raise KibitzError("Only an organiser can do that for somebody else.")
    if player.user_id not in (None, by.id) and not is_off:
        raise KibitzError("Only that member can put their name back, with /page name.")
    ids = await same_person(change, player)
    await change.connection.execute(
        players.update().where(players.c.id.in_(ids)), {"is_off_page": is_off}
    )
    await erase_from_history(change.connection, players, ids, ["is_off_page"])
