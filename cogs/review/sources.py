"""What a member brought: the text of a game, from a message or from its attachments."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import discord

from bot.analysis import Effort
from bot.errors import NotAGameError
from bot.games.links import LichessMoves, LichessStudy, find_links
from bot.games.pgn import check_size, has_tags
from bot.text import decode_file, normalise
from cogs._files import download

_MENTION = re.compile(r"<@[!&]?\d+>")
_NUMBERED_MOVES = re.compile(r"\b1\.\s*\S+\s[^\n]{0,200}?\b2\.\s*\S+\s[\s\S]{0,400}?\b3\.")


@dataclass(frozen=True)
class Brought:
    text: str
    answers: dict[str, str] = field(default_factory=dict)
    effort: Effort | None = None
    remarks: Sequence[str] = ()  # for every reply about it


async def from_file(
    file: discord.Attachment, encoding: str | None = None, effort: Effort | None = None
) -> Brought:
    check_size(file.size)
    decoded = await asyncio.to_thread(decode_file, await download(file), encoding)
    remarks = decoded.remarks("send it with /review and its encoding option")
    return Brought(decoded.text, effort=effort, remarks=remarks)


def words_of(message: discord.Message) -> str:
    """Its text, and that of the message it forwards, without the mentions."""
    texts = [message.content, *(forwarded.content for forwarded in message.message_snapshots)]
    return normalise(_MENTION.sub(" ", "\n".join(texts)))


async def from_message(message: discord.Message, *, asked: bool = True) -> Brought:
    """Unasked, only what is plainly a game counts: chat is full of stray moves."""
    parts: list[discord.Message | discord.MessageSnapshot] = [message, *message.message_snapshots]
    files = []
    for file in (file for part in parts for file in part.attachments):
        name = file.filename.lower()
        if name.endswith(".pgn"):
            files.append(await from_file(file))
        elif name == "message.txt" or (asked and name.endswith(".txt")):
            read = await from_file(file)
            if asked or has_tags(read.text) or _NUMBERED_MOVES.search(read.text):
                files.append(read)
    if files:
        remarks = dict.fromkeys(remark for read in files for remark in read.remarks)
        return Brought("\n\n".join(read.text for read in files), remarks=tuple(remarks))
    said = words_of(message)
    if asked or has_tags(said):
        titles = [shown.url or "" for part in parts for shown in part.embeds]
        return Brought(said if said.strip() else " ".join(titles))
    games = [
        link
        for link in find_links(said)
        if not isinstance(link, LichessMoves)
        and not (isinstance(link, LichessStudy) and not link.chapter)
    ]
    if not games:
        raise NotAGameError("There is no game in that message.")
    return Brought(said)
