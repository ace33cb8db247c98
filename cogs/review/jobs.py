"""A review that has been asked for, in the form in which it survives a restart."""

from dataclasses import asdict, dataclass, field
from typing import Self

from bot.review.queue import Ticket
from bot.review.reviewer import Request
from bot.storage.jobs import StoredJob
from cogs._cards import Card
from cogs.review.destination import Destination


@dataclass(frozen=True)
class Focus:
    """Where a link pointed."""

    ply: int = 0
    side: bool | None = None


@dataclass
class Job:
    request: Request
    to: Destination
    focus: Focus = field(default_factory=Focus)
    earlier_id: str | None = None  # the review that a deeper one is compared with
    remarks: tuple[str, ...] = ()  # how the game was read or found

    @property
    def id(self) -> int:
        return self.to.event_id

    @property
    def is_fill_in(self) -> bool:
        """The review is already posted from Lichess's scores, and only gains lines."""
        return self.request.given is not None

    def stored(self) -> StoredJob:
        extras = {
            "focus": asdict(self.focus),
            "earlier_id": self.earlier_id,
            "remarks": self.remarks,
        }
        return StoredJob(self.id, self.to.user_id, self.request.to_json() | extras, asdict(self.to))

    @classmethod
    def restored(cls, stored: StoredJob) -> Self:
        data = stored.request
        to = Destination(**stored.destination)
        focus, remarks = Focus(**data["focus"]), tuple(data.get("remarks", ()))
        return cls(Request.from_json(data), to, focus, data["earlier_id"], remarks)


@dataclass(frozen=True)
class Answer:
    """What to post now, and the work that will replace it."""

    card: Card
    job: Job | None = None  # None for a question or a refusal
    ticket: Ticket | None = None  # None if nothing is left to analyse
