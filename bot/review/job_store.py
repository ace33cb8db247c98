"""Accepted reviews, kept until they are delivered."""

from dataclasses import dataclass
from typing import Any

from bot.storage.database import Database
from bot.storage.tables import jobs, now


@dataclass(frozen=True)
class StoredJob:
    id: int
    user_id: int
    request: dict[str, Any]
    destination: dict[str, Any]


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, job: StoredJob) -> None:
        async with self._database.write() as connection:
            await connection.execute(jobs.insert().values(**vars(job), created_at=now()))

    async def redirect(self, job_id: int, destination: dict[str, Any]) -> None:
        async with self._database.write() as connection:
            change = jobs.update().values(destination=destination)
            await connection.execute(change.where(jobs.c.id == job_id))

    async def amend(self, job_id: int, request: dict[str, Any]) -> None:
        async with self._database.write() as connection:
            await connection.execute(jobs.update().filter_by(id=job_id), {"request": request})

    async def remove(self, job_id: int) -> None:
        async with self._database.write() as connection:
            await connection.execute(jobs.delete().where(jobs.c.id == job_id))

    async def all(self) -> list[StoredJob]:
        async with self._database.read() as connection:
            rows = await connection.execute(jobs.select().order_by(jobs.c.created_at))
        return [StoredJob(row.id, row.user_id, row.request, row.destination) for row in rows]
