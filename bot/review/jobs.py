"""A review that has been asked for: how it is kept over a restart, and how it is delivered."""

from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from bot.review.queue import Ticket
from bot.review.review import Review
from bot.review.reviewer import Request
from bot.storage.database import Database
from bot.storage.tables import jobs, now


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
    # If not, a long queue may lower it. That is settled before the job is stored.
    names_effort: bool = field(default=True, compare=False)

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


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, job: Job) -> None:
        """One with no destination is not kept."""
        if job.origin.destination is None:
            return
        row = {"id": job.id, "user_id": job.origin.member, "destination": job.origin.destination}
        insert = jobs.insert().values(**row, request=_request_of(job))
        await self._database.execute(insert.values(created_at=now()))

    async def redirect(self, job: Job) -> None:
        await self._update(job, destination=job.origin.destination or {})

    async def amend(self, job: Job) -> None:
        await self._update(job, request=_request_of(job))

    async def remove(self, job_id: int) -> None:
        await self._database.execute(jobs.delete().filter_by(id=job_id))

    async def all(self) -> list[Job]:
        rows = await self._database.fetch(jobs.select().order_by(jobs.c.created_at))
        return list(map(_job_of, rows))

    async def _update(self, job: Job, **values: Any) -> None:
        await self._database.execute(jobs.update().filter_by(id=job.id), values)


def _request_of(job: Job) -> dict[str, Any]:
    return job.request.to_json() | {
        "focus": asdict(job.focus),
        "earlier_id": job.earlier_id,
        "remarks": job.remarks,
        "server": job.origin.server,
    }


def _job_of(row: Any) -> Job:
    data = row.request
    # The first release kept the server in the destination alone.
    server = data.get("server", row.destination.get("server_id"))
    return Job(
        Request.from_json(data),
        Origin(row.id, row.user_id, server, row.destination),
        Focus(**data["focus"]),
        data["earlier_id"],
        tuple(data.get("remarks", ())),
    )
