"""Erasing a member's links to Lichess and Chess.com."""

from bot.storage.tables import accounts
from bot.storage.transaction import Transaction


async def erase_member(transaction: Transaction, user_id: int) -> None:
    await transaction.delete(accounts, accounts.c.user_id == user_id)
