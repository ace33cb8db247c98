"""Failures of Discord that are worth another try."""

import aiohttp
import discord

OUTAGE = (discord.DiscordServerError, aiohttp.ClientError, OSError)


def may_pass(error: Exception) -> bool:
    """An outage, or a rate limit that outlasted discord.py's own tries."""
    return isinstance(error, OUTAGE) or (
        isinstance(error, discord.HTTPException) and error.status == 429
    )
