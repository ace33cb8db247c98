"""`kibitz worker`: take games from the queue, and analyse them with this machine's engines."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import procrastinate
import sqlalchemy as sa

from bot.analysis import Analysis, Effort
from bot.engine.analyser import GAMES_A_POOL, AnalysisProgress, LocalAnalyser
from bot.engine.pool import EnginePool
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
from bot.storage.database import Database, StorageError
from bot.storage.notes import remember
from bot.storage.tables import work

_log = logging.getLogger(__name__)
_REPORT_SECONDS = 0.4
_STOPS = (signal.SIGTERM, signal.SIGINT)
# Procrastinate's own heartbeat ends as soon as it begins to stop, with games still in hand.
_HEARTBEAT = sa.text(
    "UPDATE procrastinate_workers SET last_heartbeat = now() "
    "WHERE id = (SELECT worker_id FROM procrastinate_jobs WHERE id = :job_id)"
)


async def serve(database: Database, pool: EnginePool) -> None:
    """On SIGTERM, finish the games in hand and return. Any outage of the database is waited out."""
    analyser, stopping = LocalAnalyser(pool), _on_first_signal()
    await remember(database, ENGINE_NOTE, await analyser.engine_name())
    while not stopping.done():
        try:
            app = await open_queue(database)
            _log.info("Working with %s, %d processes", pool.name, pool.size)
            await _take_jobs(app, partial(_analyse, database, analyser, stopping), stopping)
        except OUTAGE as error:
            _log.warning("Waiting for the database: %s", error)
        await asyncio.wait([stopping], timeout=HEARTBEAT_SECONDS)


def _on_first_signal() -> asyncio.Future[None]:
    """A second one ends the process at once."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Future[None]()

    def stop() -> None:
        for each in _STOPS:
            loop.remove_signal_handler(each)
        stopping.set_result(None)

    for each in _STOPS:
        loop.add_signal_handler(each, stop)
    return stopping


async def _take_jobs(
    app: procrastinate.App,
    analyse: Callable[[str, int | None], Awaitable[None]],
    stopping: asyncio.Future[None],
) -> None:
    """Until told to stop, or until Procrastinate loses the database."""

    # Only trouble with the database is raised, and that is worth waiting out.
    @app.task(name=TASK, pass_context=True, retry=procrastinate.RetryStrategy(wait=5))
    async def task(context: procrastinate.JobContext, work_id: str) -> None:
        await analyse(work_id, context.job.id)

    working = asyncio.ensure_future(
        app.run_worker_async(
            concurrency=GAMES_A_POOL,
            delete_jobs="always",
            fetch_job_polling_interval=1,
            update_heartbeat_interval=HEARTBEAT_SECONDS,
            stalled_worker_timeout=6 * STALLED_SECONDS,
            install_signal_handlers=False,
        )
    )
    try:
        await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
        working.cancel()  # which it takes as a request to finish what it has
        with suppress(asyncio.CancelledError):
            await working
    finally:
        await app.close_async()


async def _analyse(
    database: Database,
    analyser: LocalAnalyser,
    stopping: asyncio.Future[None],
    work_id: str,
    job_id: int | None,
) -> None:
    own, latest = work.c.id == work_id, AnalysisProgress()

    def watch(progress: AnalysisProgress) -> None:
        nonlocal latest
        latest = progress

    async def report(content: dict[str, Any]) -> bool:
        """False once nobody wants the game any more."""
        while True:
            try:
                async with database.write() as connection:
                    await connection.execute(_HEARTBEAT, {"job_id": job_id})
                    noted = await connection.execute(work.update().where(own), {"report": content})
                return bool(noted.rowcount)
            except StorageError:
                if stopping.done():
                    raise
                await asyncio.sleep(HEARTBEAT_SECONDS)

    row = (await database.fetch(work.select().where(own))).first()
    if row is None or row.report.keys() & {"analysis", "error"}:
        return
    _log.info("Analysing %s", work_id)

    async def search() -> dict[str, Any]:
        try:
            game, effort = Game.from_json(row.request["game"]), Effort(row.request["effort"])
            given = row.request["given"] and Analysis.from_json(row.request["given"])
            return {"analysis": (await analyser.analyse(game, effort, watch, given)).to_json()}
        except Exception as error:
            _log.exception("Analysing %s failed", work_id)
            is_a_bug = not isinstance(error, EngineError)
            return {"error": "A worker failed on this game." if is_a_bug else str(error)}

    searching = asyncio.ensure_future(search())
    try:
        while not (await asyncio.wait([searching], timeout=_REPORT_SECONDS))[0]:
            glance = latest.provisional and latest.provisional.to_json()
            if not await report({"done": latest.done, "provisional": glance}):
                return
        await report(searching.result())
    finally:
        searching.cancel()
