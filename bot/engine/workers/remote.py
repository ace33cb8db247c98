"""The bot's side: hand a game to whichever worker is free, and watch its progress."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress
from typing import Any, Self

import procrastinate
import sqlalchemy as sa

from bot.analysis import Analysis, Effort
from bot.engine.analyser import GAMES_A_POOL, AnalysisProgress, Watcher
from bot.engine.workers.queue import (
    ENGINE_NOTE,
    HEARTBEAT_SECONDS,
    OUTAGE,
    STALLED_SECONDS,
    TASK,
    open_queue,
)
from bot.errors import EngineError
from bot.games.game import Game
from bot.runtime.tasks import Tasks
from bot.storage.database import Database, StorageError
from bot.storage.notes import recall
from bot.storage.tables import work

_log = logging.getLogger(__name__)
_POLL_SECONDS, _MOST_ATTEMPTS = 0.2, 3
_LIVE_WORKERS = sa.text(
    "SELECT count(*) FROM procrastinate_workers "
    f"WHERE last_heartbeat > now() - interval '{STALLED_SECONDS} seconds'"
)


class RemoteAnalyser:
    def __init__(self, database: Database, app: procrastinate.App) -> None:
        self._database, self._app, self._tasks = database, app, Tasks()
        self._workers: int | None = None
        self._no_rescue_before = 0.0

    @classmethod
    async def start(cls, database: Database) -> Self:
        analyser = cls(database, await open_queue(database))
        await database.execute(work.delete())  # nobody is waiting for these any more
        await analyser._rescue()
        analyser._tasks.start(analyser._supervise())
        return analyser

    @property
    def capacity(self) -> int:
        return GAMES_A_POOL * (self._workers or 1)

    @property
    def has_workers(self) -> bool:
        return bool(self._workers)

    async def engine_name(self) -> str:
        return await recall(self._database, ENGINE_NOTE) or "none until a worker starts"

    async def close(self) -> None:
        await self._tasks.close()
        await self._app.close_async()

    async def analyse(
        self, game: Game, effort: Effort, watch: Watcher, given: Analysis | None = None
    ) -> Analysis:
        work_id = secrets.token_hex(12)
        order = {"game": game.to_json(), "effort": effort, "given": given and given.to_json()}
        await self._database.execute(work.insert().values(id=work_id, request=order, report={}))
        try:
            await self._app.configure_task(TASK).defer_async(work_id=work_id)
            while "analysis" not in (report := await self._report(work_id)):
                if "error" in report:
                    raise EngineError(report["error"])
                glance = report.get("provisional")
                provisional = glance and Analysis.from_json(glance)
                watch(AnalysisProgress(report.get("done", 0), provisional))
                await asyncio.sleep(_POLL_SECONDS)
            return Analysis.from_json(report["analysis"])
        except OUTAGE as error:
            raise StorageError("The database cannot be used just now. Try again.") from error
        finally:
            # A worker stops when its row is gone, which is how Cancel reaches it.
            with suppress(StorageError):
                await self._database.execute(work.delete().where(work.c.id == work_id))

    async def _report(self, work_id: str) -> dict[str, Any]:
        with suppress(StorageError):
            async with self._database.read() as connection:
                query = sa.select(work.c.report).where(work.c.id == work_id)
                report: dict[str, Any] | None = await connection.scalar(query)
            lost = {"error": "The review was lost. Send the game again."}
            return lost if report is None else report
        await asyncio.sleep(HEARTBEAT_SECONDS)
        return {}

    async def _supervise(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            try:
                await self._rescue()
            except (*OUTAGE, procrastinate.exceptions.ProcrastinateException) as error:
                _log.warning("Cannot check on the workers: %s", error)
                # No worker could be heard during an outage, so each gets time to speak up.
                self._no_rescue_before = time.monotonic() + 2 * STALLED_SECONDS

    async def _rescue(self) -> None:
        """Give the jobs of workers that have died to the others."""
        async with self._database.read() as connection:
            workers = await connection.scalar(_LIVE_WORKERS)
        if workers != self._workers:
            _log.log(logging.INFO if workers else logging.WARNING, "Workers running: %d", workers)
        self._workers, manager = workers, self._app.job_manager
        if time.monotonic() < self._no_rescue_before:
            return
        for job in await manager.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS):
            _log.warning("A worker died during job %s", job.id)
            if job.attempts + 1 >= _MOST_ATTEMPTS:
                failure = {"error": "Every worker that took this game died. Tell the bot's host."}
                async with self._database.write() as connection:
                    own = work.update().where(work.c.id == job.task_kwargs["work_id"])
                    await connection.execute(own, {"report": failure})
            await manager.retry_job(job)
