"""What a member brought: the text of a game, from a message or from its attachments."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bot.analysis import Effort
from bot.errors import KibitzError, NotAGameError
from bot.games.attachments import read_attachment
from bot.games.links import LichessMoves, LichessStudy, find_links
from bot.games.pgn import check_size, has_tags, is_plainly_a_game
from bot.runtime.processes import Runner


@dataclass(frozen=True)
class Brought:
    text: str
    answers: dict[str, str] = field(default_factory=dict)
    effort: Effort | None = None
    remarks: Sequence[str] = ()  # for every reply about it


@dataclass(frozen=True)
class Attachment:
    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class Message:
    words: str
    files: Sequence[Attachment]
    embedded_links: Sequence[str]


async def from_file(
    run: Runner, file: Attachment, encoding: str | None = None, *, only_a_game: bool = False
) -> Brought:
    check_size(file.size)
    decoded = await run(file.size, read_attachment, await file.fetch(), encoding, only_a_game)
    remarks = decoded.remarks("send it with /review and its encoding option")
    return Brought(decoded.text, remarks=remarks)


async def from_message(run: Runner, message: Message, *, asked: bool = True) -> Brought:
    """Unasked, only what is plainly a game counts: chat is full of stray moves."""
    if files := await _files_of(run, message, asked):
        remarks = dict.fromkeys(remark for read in files for remark in read.remarks)
        return Brought("\n\n".join(read.text for read in files), remarks=tuple(remarks))
    said = message.words
    if asked or has_tags(said):
        return Brought(said if said.strip() else " ".join(message.embedded_links))
    links = find_links(said)
    games = [
        link
        for link in links
        if not isinstance(link, LichessMoves)
        and not (isinstance(link, LichessStudy) and not link.chapter)
    ]
    # Beside a link, it is the link that would be followed.
    if not (games if links else await run(len(said), is_plainly_a_game, said)):
        raise NotAGameError("There is no game in that message.")
    return Brought(said)


async def _files_of(run: Runner, message: Message, asked: bool) -> list[Brought]:
    files = []
    for file in message.files:
        name = file.name.lower()
        if name.endswith(".pgn") or (asked and name.endswith(".txt")):
            files.append(await from_file(run, file))
        elif name == "message.txt":
            # What Discord makes of any long paste. Whatever is wrong with it, nobody asked.
            with suppress(KibitzError):
                files.append(await from_file(run, file, only_a_game=True))
        check_size(sum(len(read.text) for read in files))
    return files
