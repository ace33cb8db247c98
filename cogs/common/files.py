"""Members' attachments, and the option that names their encoding."""

import asyncio

import aiohttp
import discord
from discord import app_commands

from bot.errors import KibitzError
from cogs.common.routes import Interaction

_DOWNLOAD_SECONDS = 30
_ENCODINGS = {
    "utf-8": "Unicode",
    "windows-1252": "Western European",
    "windows-1250": "Central European: Czech, Polish, Hungarian, Croatian",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "iso-8859-2": "Central European, from Unix",
    "koi8-r": "Russian, from Unix",
    "mac-roman": "Western, from Excel as CSV (Macintosh)",
    "cp850": "Western, from Excel as CSV (MS-DOS)",
}


async def download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
        raise KibitzError("Discord would not give me that file. Send it again.") from None


async def suggest_encodings(_: Interaction, text: str) -> list[app_commands.Choice[str]]:
    choices = (
        app_commands.Choice(name=f"{name} · {use}", value=name) for name, use in _ENCODINGS.items()
    )
    return [choice for choice in choices if text.lower() in choice.name.lower()]
