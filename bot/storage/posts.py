"""Which message shows what, for messages that are posted once and then kept up to date."""

import json
from dataclasses import asdict, dataclass

from bot.storage.database import Database
from bot.storage.notes import about_server, recall_like, remember


@dataclass(frozen=True)
class Post:
    subject: str  # such as "round 17"
    channel_id: int
    begun_at: float  # noted before it is sent, so that a kill in between can be made good
    message_id: int | None = None
    digest: str = ""  # a checksum of what it shows

    async def note(self, database: Database, server_id: int, about: str) -> None:
        key = about_server(server_id, f"{about} {self.subject}")
        await remember(database, key, json.dumps(asdict(self)))


async def posts_of(database: Database, server_id: int, about: str) -> dict[str, Post]:
    """By subject, those about something such as "event 12"."""
    notes = await recall_like(database, about_server(server_id, f"{about} %"))
    return {post.subject: post for post in (Post(**json.loads(note)) for note in notes)}
