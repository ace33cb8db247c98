"""A review that has been asked for, and what a front end does to deliver it."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from bot.review.queue import Ticket
from bot.review.review import Review
from bot.review.reviewer import Request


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
    destination: dict[str, Any] | None = None  # JSON that only the job's Delivery understands


@dataclass
class Job:
    request: Request
    origin: Origin
    focus: Focus = field(default_factory=Focus)
    earlier_id: str | None = None  # the review that a deeper one is compared with
    remarks: tuple[str, ...] = ()  # how the game was read or found

    @property
    def id(self) -> int:
        return self.origin.id

    @property
    def is_fill_in(self) -> bool:
        """The review is already there from Lichess's scores, and only gains lines."""
        return self.request.given is not None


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
