import asyncio
import re
import subprocess
import sys
from contextlib import ExitStack, asynccontextmanager

import aiohttp
import psycopg
import pytest
from psycopg import sql

from tests.e2e.driver import check_conduct, running_bot, text_of
from tests.samples import ROOT, unseen_game
from tests.standins.discord.process import engines_of, held
from tests.standins.postgres import free_port, postgres_server


@pytest.fixture
def start_worker(tmp_path):
    started = []

    def start(env):
        log = tmp_path / f"worker{len(started)}.log"
        command = [sys.executable, "-c", "from bot.cli import main; main()", "worker"]
        env = env | {"KIBITZ_ENGINE__TIMEOUT_SECONDS": "300"}  # a held engine has not hung
        started.append(subprocess.Popen(command, env=env, stderr=log.open("w")))
        return started[-1], log

    yield start
    for worker in started:
        worker.kill()
        worker.wait()


@asynccontextmanager
async def game_in_hand(d, worker, log, member, game):
    """Gives the review's message. The worker cannot finish the game inside the block."""
    await d.until(lambda: "Working with" in log.read_text() and len(engines_of(worker.pid)) == 2)
    with held(engines_of(worker.pid)):
        progress = await d.run(member, "review", game=game)
        await d.until(lambda: "Analysing" in log.read_text())
        yield progress


async def test_a_killed_workers_game_is_finished_by_another(tmp_path, new_postgres, start_worker):
    env = {"KIBITZ_DATABASE__URL": new_postgres(), "KIBITZ_QUEUE__WORKERS": "true"}
    async with running_bot(tmp_path, **env) as d:
        (first, log), ann = start_worker(d.env), await d.join("Ann")
        async with game_in_hand(d, first, log, ann, unseen_game(50, 14)) as progress:
            first.kill()
        _, log = start_worker(d.env)
        await d.finished(progress)
        assert "Analysing" in log.read_text() and "A worker died" in d.logged
        long_one = await d.run(ann, "review", game=unseen_game(54, 80), effort="deep")
        await d.until(lambda: "Provisional" in text_of(long_one))
        assert not d.engines
        check_conduct(d)


async def health(port):
    async with aiohttp.ClientSession() as session:
        reply = await session.get(f"http://127.0.0.1:{port}/healthz")
        return reply.status, (await reply.json())["workers"]


async def test_a_worker_outlives_an_outage_with_its_game(tmp_path, start_worker):
    port = free_port()
    with postgres_server() as new_database:
        env = {"KIBITZ_DATABASE__URL": new_database(), "KIBITZ_QUEUE__WORKERS": "true"}
        async with running_bot(tmp_path, KIBITZ_MONITORING__PORT=str(port), **env) as d:
            assert await health(port) == (503, False)
            worker, log = start_worker(d.env | {"KIBITZ_MONITORING__PORT": "0"})
            await d.until(lambda: "Workers running: 1" in d.logged)
            assert await health(port) == (200, True)
            ann = await d.join("Ann")
            with ExitStack() as outage:
                async with game_in_hand(d, worker, log, ann, unseen_game(51, 14)) as progress:
                    outage.enter_context(new_database.outage())
                await asyncio.sleep(12)  # longer than a worker may be silent
            await d.finished(progress)
            assert "A worker died" not in d.logged and log.read_text().count("Analysing") == 1
            with new_database.outage():
                # Until it has given up on its connections, and on a new one.
                waits = log.read_text().count("Waiting for the database")
                await d.until(lambda: log.read_text().count("Waiting for the database") > waits + 1)
            await d.review(ann, unseen_game(52, 8))
            worker.terminate()
            assert await asyncio.to_thread(worker.wait, 30) == 0


async def test_a_stopping_worker_is_not_declared_dead_and_any_password_works(
    tmp_path, new_postgres, start_worker
):
    password, url = "p@ss/w:rd#%41 ?'$\\", new_postgres()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(sql.SQL("CREATE USER club SUPERUSER PASSWORD {}").format(password))
    compose = (ROOT / "compose.yaml").read_text()
    [variable] = set(re.findall(r"(\w+): .*\$\{POSTGRES_PASSWORD", compose)) - {"POSTGRES_PASSWORD"}
    env = {
        "KIBITZ_DATABASE__URL": url.replace("kibitz@", "club@"),
        "KIBITZ_QUEUE__WORKERS": "true",
        variable: password,
    }
    async with running_bot(tmp_path, **env) as d:
        (worker, log), ann = start_worker(d.env), await d.join("Ann")
        async with game_in_hand(d, worker, log, ann, unseen_game(53, 14)) as progress:
            assert not any(variable in engine.environ() for engine in engines_of(worker.pid))
            worker.terminate()
            await asyncio.sleep(13)  # longer than a worker may be silent
        await d.finished(progress)
        assert await asyncio.to_thread(worker.wait, 30) == 0
        assert "A worker died" not in d.logged and password not in d.logged + log.read_text()
