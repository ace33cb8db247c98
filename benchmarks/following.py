"""Through the real process: what following costs, and a member with 1,000 games."""

import argparse
import asyncio
import itertools
import json
import tempfile
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from statistics import median

import psutil
import sqlalchemy as sa

from benchmarks.common import AS_INSTALLED, megabytes, percentile, print_table, stay_on_loopback
from benchmarks.process import publish, unanalysed
from bot.analysis import Line
from bot.games.speeds import Speed
from bot.review.store import StoredReview
from bot.sites.lichess_export import read_export
from bot.storage import tables
from bot.storage.database import Database, upsert
from bot.storage.migrate import migrate
from bot.storage.packed_json import packed
from bot.storage.tables import now
from bot.training.exercises import Exercise
from bot.training.figures import summarise
from bot.training.record import GameToRecord, add_game
from tests.e2e.driver import labels, stand_ins

MEMBERS, OTHERS = 500, 100


@asynccontextmanager
async def bot_with(fill, **env):
    """A new bot, whose database and sites are filled before it starts."""
    with tempfile.TemporaryDirectory() as folder:
        async with stand_ins(Path(folder), **AS_INSTALLED | env) as d:
            database = Database(d.env["KIBITZ_DATABASE__URL"])
            await migrate(database)
            async with database.write() as connection:
                await fill(d, connection)
            await database.close()
            await d.restart()
            yield d
            assert not d.violations and "Traceback" not in d.logged, d.logged


def played_by(name, number, export):
    white = export["players"]["white"] | {"user": {"name": name, "id": name}}
    began = export["createdAt"] + number
    players = export["players"] | {"white": white}
    return export | {"id": f"b{number:07}", "players": players, "createdAt": began}


async def add_followers(d, connection, games, members, each, waiting=0):
    """Each has `each` games on the site, and `waiting` more in the backlog already."""
    numbers, games = itertools.count(), itertools.cycle(games)
    for user_id in range(1, members + 1):
        name, own = f"member{user_id}", {"user_id": user_id}
        account = own | {"site": "lichess", "name": name}
        follower = own | {"since": now(), "served_at": now(), "speeds": list(Speed)}
        await upsert(connection, tables.accounts, [account])
        await upsert(connection, tables.followers, [follower])
        await connection.execute(tables.feeds.insert(), account | {"due_at": now(), "idle": 0})
        for _ in range(each):
            d.sites.play(played_by(name, next(numbers), next(games)))
        rows = [
            own
            | {"url": game["id"], "account": f"lichess:{name}", "speed": "rapid", "failures": 0}
            | {"ended_at": now(), "due_at": now(), "content": packed(game)}
            for game in (played_by(name, next(numbers), next(games)) for _ in range(waiting))
        ]
        await upsert(connection, tables.backlog, rows)


def count(d, rows):
    return d.query(f"SELECT count(*) FROM {rows}")[0][0]


async def seconds_to(d, action, is_done=lambda message: True):
    reply = await action
    message = await d.answer(asyncio.sleep(0, reply))
    await d.until(lambda: is_done(message), 120)
    own = (e for e in d.events if reply.request["token"] in e.path or message["id"] in e.path)
    return message, max(event.at for event in own) - reply.sent


async def paste(recent, older):
    """Idle and busy bots take turns, with the same games."""
    times, notes = defaultdict(list), []
    for members in (0, MEMBERS, MEMBERS, 0):

        async def fill(d, connection, members=members):
            await add_followers(d, connection, list(map(unanalysed, older)), members, 1, 49)

        async with bot_with(fill) as d:
            ann, d.sites.list_delay = await d.join("Ann"), 1.5
            for number, export in enumerate(recent[:12]):
                kind = "Analysed by Lichess" if number % 2 else "For the engine"
                link = publish(d, number, export if number % 2 else unanalysed(export))
                await asyncio.sleep(6 + number % 5 / 3)  # so that background work is under way
                asked = d.slash(ann, "review", game=link)
                _, taken = await seconds_to(d, asked, lambda m: "Key moments" in labels(m))
                times[kind, bool(members)].append(taken)
            if members:
                timed = zip(d.sites.times, d.sites.requests, strict=True)
                polls = [at for at, request in timed if "/user/" in request.path]
                gap = min(later - earlier for earlier, later in itertools.pairwise(polls))
                notes.append(
                    f"{count(d, 'played')} reviewed, {count(d, 'backlog')} waiting; {len(polls)} "
                    f"polls, at least {gap:.1f} s apart; at most {d.sites.most_at_once} at once"
                )
    rows = []
    for kind in ("For the engine", "Analysed by Lichess"):
        idle, busy = times[kind, False], times[kind, True]
        figures = (median(idle), median(busy), sum(busy) / sum(idle))
        rows.append([kind, *(f"{figure:.2f}" for figure in figures)])
    print_table(["A pasted link", "Idle, median s", "Busy, median s", "Ratio of totals"], rows)
    print("\n".join(notes))


async def share(recent, older):
    """Two members paste a new game as soon as their last is done, for three minutes."""
    rows = []
    for members in (0, MEMBERS):

        async def fill(d, connection, members=members):
            await add_followers(d, connection, list(map(unanalysed, recent)), members, 1, 5)

        async with bot_with(fill) as d:
            games, times, end = enumerate(older), [], time.monotonic() + 180

            async def keep_pasting(name, d=d, games=games, times=times, end=end):
                who = await d.join(name)
                while time.monotonic() < end:
                    number, export = next(games)
                    asked = d.slash(who, "review", game=publish(d, number, unanalysed(export)))
                    _, taken = await seconds_to(d, asked, lambda m: "Key moments" in labels(m))
                    times.append(taken)

            await asyncio.gather(keep_pasting("Ann"), keep_pasting("Ben"))
            polls = sum("/user/" in request.path for request in d.sites.requests)
            rows.append([members, len(times), f"{median(times):.1f}", count(d, "played"), polls])
    print_table(["Followed members", "Pasted", "Median s", "Followed games", "Polls"], rows)


async def memory(recent, older):
    """Short games, so that ten times as many take minutes."""
    cuts = (unanalysed(export, plies) for plies in (12, 14, 16) for export in older)
    games = list({game["moves"]: game for game in cuts}.values())

    async def fill(d, connection):
        await add_followers(d, connection, games, MEMBERS, 30)

    rows = []
    async with bot_with(fill, KIBITZ_FOLLOWING__REQUEST_SECONDS="0.1") as d:
        for reviewed in (50, 100, 250, 500):
            while count(d, "played") < reviewed:
                await asyncio.sleep(1)
            rows.append([reviewed, count(d, "backlog"), round(megabytes(d.pid))])
        print_table(["Games reviewed", "Waiting", "MB"], rows)
        print(f"{len(d.sites.requests)} requests, at most {d.sites.most_at_once} at once")


async def copy_record(connection, to):
    """The first member's rows again, with ids of their own."""
    shift = to * 100_000
    for table in (tables.played, tables.mistakes, tables.cards):
        moved = {name: table.c[name] + shift for name in ("id", "played_id") if name in table.c}
        values = [(moved | {"user_id": sa.literal(to)}).get(c.name, c) for c in table.c]
        first = sa.select(*values).where(table.c.id < 100_000)
        await connection.execute(table.insert().from_select(table.c.keys(), first))


async def member(recent, older):
    """One member with a full record and a full deck, among others who have the same."""
    found = [read_export(played_by("ann", 0, export)) for export in older[:150]]
    summaries = [(f, summarise(StoredReview("", f.game, f.analysis), True)) for f in found]
    summaries = [pair for pair in summaries if pair[1]]
    moments = [m for _, summary in summaries for _, m in summary.mistakes if m.line]

    async def fill(d, connection):
        d.ann = await d.join("Ann")
        user_id = int(d.ann["user"]["id"])
        for number, (one, summary) in zip(range(1000), itertools.cycle(summaries)):
            game = replace(one.game, url=f"https://lichess.org/g{number:07}")
            stored = StoredReview(f"r{number}", game, one.analysis)
            entry = GameToRecord(user_id, stored, True, now() - timedelta(hours=number), True)
            await add_game(connection, entry, summary)
        cards = [
            {"user_id": user_id, "position": str(number), "kind": each.kind, "dated": now()}
            | {"is_missed": each.is_missed, "stability": 1, "is_solved": False}
            | {"due_at": now() - timedelta(hours=number) if number < 800 else None}
            | {"exercise": Exercise(each, (Line.from_json(f"+0 {each.line[0]}"),)).to_json()}
            for number, each in zip(range(1000), itertools.cycle(moments))
        ]
        await connection.execute(tables.cards.insert(), cards)
        await connection.execute(tables.mistakes.update().values(awaits_search=False))
        settled = {"awaits_reasons": False, "awaits_repertoire": False}
        await connection.execute(tables.played.update().values(settled))
        for other in range(1, OTHERS + 1):
            await copy_record(connection, other)
        await add_followers(d, connection, list(map(unanalysed, older)), followed, 1, 49)

    rows = []
    for followed in (0, MEMBERS):
        async with bot_with(fill) as d:
            times = defaultdict(list)
            for _ in range(20):
                await asyncio.sleep(1)
                for command in ("progress", "train"):
                    shown, taken = await seconds_to(d, d.slash(d.ann, command))
                    times[f"/{command}"].append(1000 * taken)
                await d.press(d.ann, shown, "Show the answer")
            for name, own in times.items():
                rows.append([name, followed, *(round(percentile(own, p)) for p in (0.5, 1))])
    print_table(["Until the embed", "Followed members", "Median ms", "Slowest ms"], rows)


async def sizing(recent, older):
    rows = []
    for is_analysed in (False, True):
        games = [each if is_analysed else each | {"analysis": []} for each in recent[:20]]

        async def fill(d, connection, games=games):
            await add_followers(d, connection, games, 1, len(games))

        async with bot_with(fill) as d:
            processes = [psutil.Process(d.pid), *d.engines]
            before = sum(sum(process.cpu_times()[:2]) for process in processes)
            start = time.perf_counter()
            while count(d, "played") < len(games) or count(d, "mistakes WHERE awaits_search"):
                await asyncio.sleep(1)
            cpu = sum(sum(process.cpu_times()[:2]) for process in processes) - before
            seconds = [f"{spent / len(games):.1f}" for spent in (cpu, time.perf_counter() - start)]
            names = "'reviews', 'played', 'mistakes', 'cards'"
            sizes = d.query(
                f"SELECT name, sum(payload) FROM dbstat WHERE name IN ({names}) GROUP BY 1"
            )
            kept = ", ".join(f"{name} {size / len(games) / 1000:.1f}" for name, size in sizes)
            made = f"{count(d, 'cards')} of {count(d, 'mistakes')}"
            rows.append([is_analysed, *seconds, made, kept])
    print_table(["Lichess's scores", "CPU s a game", "Seconds", "Cards", "KB a game"], rows)


if __name__ == "__main__":
    stay_on_loopback()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["paste", "share", "memory", "member", "sizing"])
    parser.add_argument("exports", type=Path, nargs=2, help="two sets of analysed games, as NDJSON")
    args = parser.parse_args()
    sets = [list(map(json.loads, file.read_text().splitlines())) for file in args.exports]
    asyncio.run(globals()[args.which](*sets))
