"""The text of a game, from a message or from its attachments."""

import asyncio
import re

import aiohttp
import discord

from bot.errors import KibitzError, NotAGameError
from bot.games.links import LichessMoves, LichessStudy, find_links
from bot.games.pgn import check_size, has_tags
from bot.text import decode, normalise

_DOWNLOAD_SECONDS = 30
_MENTION = re.compile(r"<@[!&]?\d+>")
_NUMBERED_MOVES = re.compile(r"\b1\.\s*\S+\s[^\n]{0,200}?\b2\.\s*\S+\s[\s\S]{0,400}?\b3\.")


async def download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(_DOWNLOAD_SECONDS):
            return await file.read()
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
        raise KibitzError("Discord would not give me that file. Send it again.") from None


async def text_of_file(file: discord.Attachment) -> str:
    check_size(file.size)
    return await asyncio.to_thread(decode, await download(file))


async def text_of_message(message: discord.Message, *, asked: bool = True) -> str:
    """Unasked, only what is plainly a game counts: chat is full of stray moves."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    texts = []
    for file in (file for part in parts for file in part.attachments):
        name = file.filename.lower()
        if name.endswith(".pgn"):
            texts.append(await text_of_file(file))
        elif name == "message.txt" or (asked and name.endswith(".txt")):
            text = await text_of_file(file)
            texts += [text] if asked or has_tags(text) or _NUMBERED_MOVES.search(text) else []
    if texts:
        return "\n\n".join(texts)
    said = normalise(_MENTION.sub(" ", "\n".join(part.content for part in parts)))
    if asked or has_tags(said):
        titles = [shown.url or "" for part in parts for shown in part.embeds]
        return said if said.strip() else " ".join(titles)
    games = [
        link
        for link in find_links(said)
        if not isinstance(link, LichessMoves)
        and not (isinstance(link, LichessStudy) and not link.chapter)
    ]
    if not games:
        raise NotAGameError("There is no game in that message.")
    return said
