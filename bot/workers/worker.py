"""`kibitz worker`: take games from the queue, and analyse them with this machine's engines."""

import asyncio
import logging
from typing import Any

import procrastinate

from bot.analysis import Analysis, Effort
from bot.engine.analyser import GAMES_A_POOL, LocalAnalyser, Progress
from bot.engine.pool import EnginePool
from bot.errors import EngineError
from bot.games.game import Game
from bot.storage.database import Database
from bot.storage.notes import remember
from bot.storage.tables import work
from bot.workers._jobs import ENGINE_NOTE, HEARTBEAT_SECONDS, STALLED_SECONDS, TASK, open_queue

_log = logging.getLogger(__name__)
_REPORT_SECONDS = 0.4


async def serve(database: Database, pool: EnginePool) -> None:
    """On SIGTERM, finish the games in hand and return."""
    analyser = LocalAnalyser(pool)
    await remember(database, ENGINE_NOTE, await analyser.engine_name())
    app = await open_queue(database)

    # Only trouble with the database is raised, and that is worth waiting out.
    @app.task(name=TASK, retry=procrastinate.RetryStrategy(wait=5))
    async def analyse(work_id: str) -> None:
        await _analyse(database, analyser, work_id)

    _log.info("Working with %s, %d processes", pool.name, pool.size)
    try:
        await app.run_worker_async(
            concurrency=GAMES_A_POOL,
            delete_jobs="always",
            fetch_job_polling_interval=1,
            update_heartbeat_interval=HEARTBEAT_SECONDS,
            stalled_worker_timeout=6 * STALLED_SECONDS,
        )
    finally:
        await app.close_async()


async def _analyse(database: Database, analyser: LocalAnalyser, work_id: str) -> None:
    own, latest = work.c.id == work_id, Progress()

    def watch(progress: Progress) -> None:
        nonlocal latest
        latest = progress

    async def report(content: dict[str, Any]) -> bool:
        """False once nobody wants the game any more."""
        async with database.write() as connection:
            return bool(
                (await connection.execute(work.update().where(own), {"report": content})).rowcount
            )

    async with database.read() as connection:
        row = (await connection.execute(work.select().where(own))).first()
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
            return {
                "error": str(error)
                if isinstance(error, EngineError)
                else "A worker failed on this game."
            }

    searching = asyncio.ensure_future(search())
    try:
        while not (await asyncio.wait([searching], timeout=_REPORT_SECONDS))[0]:
            glance = latest.provisional and latest.provisional.to_json()
            if not await report({"done": latest.done, "provisional": glance}):
                return
        await report(searching.result())
    finally:
        searching.cancel()
