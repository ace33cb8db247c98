"""Accepted reviews, kept until they are delivered, so that they survive a restart."""

from dataclasses import asdict
from typing import Any

from bot.review.jobs import Focus, Job, Origin
from bot.review.reviewer import Request
from bot.storage.database import Database
from bot.storage.tables import jobs, now


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, job: Job) -> None:
        """One with no destination is not kept."""
        if job.origin.destination is None:
            return
        row = {"id": job.id, "user_id": job.origin.member, "destination": job.origin.destination}
        insert = jobs.insert().values(**row, request=_request_of(job))
        async with self._database.write() as connection:
            await connection.execute(insert.values(created_at=now()))

    async def redirect(self, job: Job) -> None:
        await self._update(job, destination=job.origin.destination or {})

    async def amend(self, job: Job) -> None:
        await self._update(job, request=_request_of(job))

    async def remove(self, job_id: int) -> None:
        async with self._database.write() as connection:
            await connection.execute(jobs.delete().filter_by(id=job_id))

    async def all(self) -> list[Job]:
        async with self._database.read() as connection:
            rows = await connection.execute(jobs.select().order_by(jobs.c.created_at))
        return list(map(_job_of, rows))

    async def _update(self, job: Job, **values: Any) -> None:
        async with self._database.write() as connection:
            await connection.execute(jobs.update().filter_by(id=job.id), values)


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
