"""A review that has been asked for, in the form in which it survives a restart."""

from dataclasses import asdict, dataclass, field
from typing import Any, Protocol, Self

from bot.review.job_store import StoredJob
from bot.review.queue import Priority, Ticket
from bot.review.review import Review
from bot.review.reviewer import Request

Destination = dict[str, Any]  # JSON that only the job's Delivery understands


@dataclass(frozen=True)
class Focus:
    """Where a link pointed."""

    ply: int = 0
    side: bool | None = None


@dataclass
class Origin:
    """Who asked, and where the review goes. With no destination, no restart resumes it."""

    id: int
    member: int
    server: int | None = None
    destination: Destination | None = None


@dataclass
class Job:
    request: Request
    origin: Origin
    focus: Focus = field(default_factory=Focus)
    earlier_id: str | None = None  # the review that a deeper one is compared with
    remarks: tuple[str, ...] = ()  # how the game was read or found
    priority: Priority = Priority.INTERACTIVE

    @property
    def id(self) -> int:
        return self.origin.id

    @property
    def is_fill_in(self) -> bool:
        """The review is already there from Lichess's scores, and only gains lines."""
        return self.request.given is not None

    def stored(self) -> StoredJob:
        extras = {
            "focus": asdict(self.focus),
            "earlier_id": self.earlier_id,
            "remarks": self.remarks,
            "priority": self.priority,
            "server": self.origin.server,
        }
        request = self.request.to_json() | extras
        return StoredJob(self.id, self.origin.member, request, self.origin.destination or {})

    @classmethod
    def restored(cls, stored: StoredJob) -> Self:
        data = stored.request
        # The first release kept the server in the destination alone.
        server = data.get("server", stored.destination.get("server_id"))
        return cls(
            Request.from_json(data),
            Origin(stored.id, stored.user_id, server, stored.destination),
            Focus(**data["focus"]),
            data["earlier_id"],
            tuple(data.get("remarks", ())),
            Priority(data.get("priority", Priority.INTERACTIVE)),
        )


@dataclass(frozen=True)
class Reviewed:
    review_id: str
    review: Review
    earlier: Review | None = None
    remarks: tuple[str, ...] = ()


class OutOfReachError(Exception):
    """A front end cannot deliver for now, and wants to be asked again."""


class Delivery(Protocol):
    """A front end's part in a job."""

    async def locate(self, job: Job) -> None:
        """After a restart, complete a destination that was stored before anything was posted."""

    async def show_progress(self, job: Job, ticket: Ticket) -> None:
        """Return by the time that the ticket has its outcome."""

    async def deliver(self, job: Job, outcome: Reviewed | Exception) -> None:
        """May raise OutOfReachError."""

    async def withdraw(self, job: Job) -> None:
        """The job was cancelled, so nothing may go on showing it. May raise OutOfReachError."""
