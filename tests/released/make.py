"""Usage: python -m tests.released.make COMMIT. Pin a release, as a folder in fixtures/.

The release is unpacked in a scratch folder, where its own process plays scenes.py through its own
stand-ins. The tests never run this, and a folder that is committed is never made again.
"""

import asyncio
import gzip
import inspect
import itertools
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import closing
from datetime import UTC, datetime
from enum import Enum
from pathlib import Path

from tests.released import doors
from tests.released.expected import BRISK

HERE = Path(__file__).parent
BEGINS = datetime(2026, 4, 1, 12, tzinfo=UTC)
# What a route's arguments are pinned with, by their name. Other numbers differ from one another.
_SAMPLES = {
    "answer": ["main"],
    "asked_in": ["setup", "file", "d1"],
    "by": ["points", "gain", "games", "rating"],
    "day": [739689, 0],
    "deck": ["black"],
    "draft_id": ["d1"],
    "effort": ["deep", ""],
    "how": ["rematches", "no-shows", "confirm", "round-robin"],
    "key": ["mate"],
    "linked_side": ["white", ""],
    "marks": ["+-", ""],
    "pile": ["club", ""],
    "pool": ["blitz"],
    "review_id": ["r1"],
    "score": [0.5, 1],
    "season_id": [7, 0, -1],
    "side": ["black", ""],
    "site": ["lichess", "chesscom"],
    "stage": ["ask", "hint", "reveal"],
    "step": ["together", "", 3, -1],
    "tag": ["juniors", ""],
}
_OF_A_MESSAGE = (
    *("id", "channel_id", "guild_id", "flags", "content", "embeds", "components"),
    *("interaction_metadata", "message_reference"),
)


def unpack_and_play(commit):
    with tempfile.TemporaryDirectory() as folder:
        code, home = Path(folder, "code"), Path(folder, "home")
        code.mkdir()
        home.mkdir()
        archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        subprocess.run(["tar", "-x"], input=archive, cwd=code, check=True)
        shutil.copytree(HERE, code / "tests/released", dirs_exist_ok=True)
        (home / "empty.toml").touch()
        env = {
            name: value
            for name, value in os.environ.items()
            if not (name.lower().endswith("_proxy") or name.startswith(("KIBITZ_", "DISCORD_")))
        }
        env |= doors.clock_at(BEGINS.timestamp())
        env["PYTHONPATH"] += f"{os.pathsep}{code}"
        env |= {"KIBITZ_CONFIG": f"{home}/empty.toml", "XDG_DATA_HOME": str(home)}
        command = [sys.executable, "-m", "tests.released.make", "--play", home]
        subprocess.run(command, cwd=code, env=env, check=True)
        print(shutil.copytree(home / "made", HERE / "fixtures" / commit))


def routes():
    """Custom ids as the release writes them, each with what its handler is given."""
    for module in Path("cogs").iterdir():
        __import__(f"cogs.{module.stem}")
    from cogs.common import routes as _routes

    def samples(number, name, kind):
        if issubclass(kind, Enum):
            return list(kind)
        if kind is bool:
            return [True, False]
        fitting = [v for v in _SAMPLES.get(name, ()) if isinstance(v, str) == (kind is str)]
        return fitting if fitting or kind is str else [11 + number]

    found = {}
    for route in (each for each in vars(_routes).values() if isinstance(each, _routes.Route)):
        handler, kinds = _routes._handlers[route._name]
        names = list(inspect.signature(handler).parameters)[1:]
        values = list(map(samples, itertools.count(), names, kinds))
        assert all(values), f"Add samples for {names}"
        for turn in range(max(map(len, values), default=1)):
            given = [each[turn % len(each)] for each in values]
            found[route.id(*given)] = dict(zip(names, given, strict=True))
    return found


async def surface(d):
    health, metrics = await doors.monitoring(d)
    return {
        "routes": routes(),
        "commands": doors.commands(d),
        "terminal": await doors.terminal(),
        "config": tomllib.loads(Path("config.example.toml").read_text()),
        "json": await doors.json_fields(HERE / "games.ndjson"),
        "health": health,
        "metrics": metrics,
    }


def world(d, scenes):
    """What Discord and the sites hold, as far as the scenes need it again."""

    def message(m):
        kept = {key: m[key] for key in _OF_A_MESSAGE if key in m}
        return kept | {"files": [file["filename"] for file in m["attachments"]]}

    tokens = [json.loads(to)["token"] for (to,) in d.query("SELECT destination FROM jobs")]
    replies = {path: reply for path, reply in d.sites.replies.items() if not callable(reply)}
    return {
        "stopped_at": round(time.time()),
        "servers": {name: s.place for name, s in scenes.items()},
        "members": {name: s.members for name, s in scenes.items()},
        "messages": {
            f"{name}.{key}": message(each)
            for name, s in scenes.items()
            for key, each in s.messages.items()
        },
        "shown": {f"{name}.{n}": v for name, s in scenes.items() for n, v in enumerate(s.shown)},
        "tokens": {
            token: {"request": d._replies[token].request, "callback": d._replies[token].callback}
            for token in tokens
            if token
        },
        "replies": json.loads(json.dumps(replies).replace(d.sites.url, "")),
        "histories": getattr(d.sites, "histories", {}),
    }


def write_json(file, sections):
    """One entry a line."""

    def section(content):
        if not (content and isinstance(content, dict)):
            return json.dumps(content)
        lines = (
            f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in content.items()
        )
        return "{\n  " + ",\n  ".join(lines) + "\n }"

    parts = (f" {json.dumps(name)}: {section(content)}" for name, content in sections.items())
    file.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


async def play(home):
    import bot
    from tests.e2e.driver import check_conduct, running_bot
    from tests.released import scenes
    from tests.standins.engines import faulty_engine
    from tests.standins.postgres import free_port

    assert Path(bot.__file__).is_relative_to(Path.cwd())
    (made := home / "made").mkdir()

    def query(sql):
        with closing(sqlite3.connect(home / "kibitz.db")) as database:
            return database.execute(sql).fetchall()

    env = {
        "KIBITZ_ENGINE__PATH": faulty_engine(home, "hang", once=False),
        "KIBITZ_ENGINE__TIMEOUT_SECONDS": "600",
        "KIBITZ_MONITORING__PORT": str(free_port()),
    }
    if "[following]" in Path("config.example.toml").read_text():
        env |= BRISK
    (hangs := home / "armed").unlink()
    async with running_bot(home, **env) as d:
        d.query = query
        write_json(made / "surface.json", await surface(d))
        played = await scenes.play(d, hang_the_engine=hangs.touch)
        check_conduct(d)
        write_json(made / "world.json", world(d, played))
        await doors.kibitz("backup", home / "backup.db", env=d.env)
    query("PRAGMA wal_checkpoint(TRUNCATE)")
    for name in ("kibitz.db", "backup.db"):
        (made / f"{name}.gz").write_bytes(gzip.compress((home / name).read_bytes(), mtime=0))
    for s in played.values():
        for name, content in s.files.items():
            (made / name).write_bytes(content)


if __name__ == "__main__":
    if sys.argv[1] == "--play":
        asyncio.run(play(Path(sys.argv[2])))
    else:
        unpack_and_play(sys.argv[1])
