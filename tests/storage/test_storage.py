import asyncio
import re
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.club.seasons import close_season, season_numbered, season_table
from bot.club.standings import leaderboard
from bot.club.values import link_source
from bot.community.puzzles import Puzzles
from bot.engine.analyser import LocalAnalyser
from bot.following.chesscom import _seen
from bot.privacy import retention
from bot.privacy.stored import erase_member
from bot.review.build import build_review
from bot.review.jobs import JobStore
from bot.review.reviewer import Reviewer
from bot.review.store import ReviewStore, stored_review
from bot.scoring.labels import Scheme
from bot.storage import backup as backup_module
from bot.storage import database as database_module
from bot.storage import migrate as migrate_module
from bot.storage import notes, tables
from bot.storage.backup import back_up, open_database, restore
from bot.storage.database import Database, StorageError
from bot.storage.migrate import migrate, revisions
from bot.training.deck import Deck
from bot.training.past_games import past_games
from bot.training.record import GameRecord
from bot.training.report import report_on
from tests.club.office import Office
from tests.tournaments.hall import Hall

SCHEMAS = Path(__file__).with_name("schemas")


async def play(database, server=1, sheet="Ann - Ben 1-0"):
    await Office(database, server).enter(sheet)


async def contents(database):
    async with database.snapshot() as connection:
        return {
            table.name: (
                await connection.execute(table.select().order_by(*table.primary_key))
            ).all()
            for table in tables.metadata.sorted_tables
        }


def frozen_database(folder, revision):
    with sqlite3.connect(file := folder / f"{revision}.db") as connection:
        connection.executescript((SCHEMAS / f"{revision}.sql").read_text())
    return file


async def test_the_migrations_make_the_schema_in_the_code(database):
    async with database.read() as connection:
        found = await connection.run_sync(
            lambda c: compare_metadata(MigrationContext.configure(c), tables.metadata)
        )
    assert found == []


@pytest.mark.parametrize("revision", revisions())
async def test_data_from_every_schema_opens_whole(tmp_path, database_url, pool, revision):
    database = Database(database_url)
    await restore(frozen_database(tmp_path, revision), database)
    await open_database(database)
    async with Office(database).read() as reader:
        standings = [(row.name, row.rating) for row in await leaderboard(reader, "main")]
        assert standings == [("Ann", 1520), ("Ben", 1480)]
        season = await season_numbered(reader, 1)
        assert season.name == "Spring" and await season_table(reader, season, "main")
    [stored] = map(stored_review, (await contents(database))["reviews"])
    assert (
        build_review(stored.game, stored.analysis, Scheme.LICHESS).turning_point.written
        == "3…Nf6??"
    )
    assert (await JobStore(database).all())[0].request.game == stored.game
    if revision >= "0003":
        assert await Hall(database, server=1).boards() == ["Ann-Ben 10", "Dev H"]
    await GameRecord(database, Reviewer(LocalAnalyser(pool), ReviewStore(database))).catch_up(
        10**17
    )
    [own] = (await report_on(database, 10**17)).games
    assert (own.review_id, own.figures.score) == (stored.id, 1)
    assert [side.mistakes for side in own.figures.both_sides] == [0, 1]
    [past] = await past_games(database, 10**17)
    assert list(past.line.moves) == [move.uci() for move in stored.game.moves]
    if revision >= "0004":
        session = await Deck(database, None, None).open(1, 10**17 + 1)
        assert (session.exercise.task[-10:], session.attempt.serial) == ("Mate in 1.", 2)
        assert (await Puzzles(database, None, None).get(1)).solvers[0].name == "Ben"
    await play(database, sheet="Cleo - Ben 0-1")  # new ids follow the restored ones
    assert len((await contents(database))["results"]) == 2
    await database.close()


@pytest.mark.parametrize(
    ("made_for", "kept"),
    [("ann benny", [("ann", "benny", 1)]), ("benny ann", [("benny", "ann", 2)]), ("ann gone", [])],
)
async def test_an_upgrade_keeps_challenges_and_followed_games(
    tmp_path, database_url, made_for, kept
):
    with closing(sqlite3.connect(file := frozen_database(tmp_path, "0004"))) as old, old:
        challenge = f"AbCd1234 {link_source(f'1 {made_for} 10+5')}"
        old.execute("UPDATE boards SET challenge = ? WHERE id = 1", [challenge])
        old.execute("UPDATE participants SET name = 'B\u202een'")
        old.execute("UPDATE feeds SET site = 'chesscom', mark = ?", ['{"seen": {"live 77": 5}}'])
    database = Database(database_url)
    await restore(file, database)
    await open_database(database)
    rows = await contents(database)
    await database.close()
    assert [(row.white, row.black, row.white_id) for row in rows["challenges"]] == kept
    assert [row.name for row in rows["participants"]] == ["Ben"]
    listed = {"url": "https://www.chess.com/game/live/77", "end_time": 5}
    assert rows["feeds"][0].mark == {"seen": {_seen(listed, []).key: 5}}


@pytest.mark.parametrize(("event", "is_a_bots"), [("Play vs Coach", True), ("Live Chess", False)])
async def test_an_upgrade_marks_games_against_bots_and_asks_for_stopped_accounts(
    tmp_path, database_url, event, is_a_bots
):
    url = "https://www.chess.com/game/daily/7"
    with closing(sqlite3.connect(file := frozen_database(tmp_path, "0004"))) as old, old:
        tagged = "json_set(game, '$.tags.Event', ?, '$.url', ?)"
        old.execute(f"UPDATE reviews SET game = {tagged}", [event, url])
        old.execute("UPDATE played SET url = ?, review_id = (SELECT id FROM reviews)", [url])
        old.execute("UPDATE cards SET exercise = json_set(exercise, '$.moment.url', ?)", [url])
        old.execute("UPDATE mistakes SET moment = json_set(moment, '$.url', ?)", [url])
        old.execute("UPDATE feeds SET due_at = NULL")
    database = Database(database_url)
    await restore(file, database)
    await open_database(database)
    rows = await contents(database)
    await database.close()
    assert [row.is_against_a_bot for row in rows["played"]] == [is_a_bots] * 2
    links = [rows["reviews"][0].game["url"], rows["played"][0].url]
    links += [card.exercise["moment"]["url"] for card in rows["cards"]]
    links += [mistake.moment["url"] for mistake in rows["mistakes"]]
    assert set(links) == {None if is_a_bots else url} and rows["feeds"][0].due_at


@pytest.mark.parametrize(("published", "is_dated"), [("11-13 02:00", False), ("11-13 09:00", True)])
async def test_an_upgrade_knows_which_rounds_were_given_a_date(
    tmp_path, database_url, published, is_dated
):
    with closing(sqlite3.connect(file := frozen_database(tmp_path, "0004"))) as old, old:
        when = [date(2026, 11, 12).toordinal(), f"2026-{published}:00.000000"]
        old.execute("UPDATE rounds SET day = ?, published_at = ?", when)
        zone = "json_set(settings, '$.timezone', 'America/New_York')"
        old.execute(f"UPDATE servers SET settings = {zone}")
    database = Database(database_url)
    await restore(file, database)
    await open_database(database)
    rows = await contents(database)
    await database.close()
    assert {row.is_dated for row in rows["rounds"]} == {is_dated}


async def test_a_backup_restores_exactly_and_never_over_data(database, tmp_path):
    await play(database)
    copy = Database(f"sqlite:///{tmp_path}/copy.db")
    await restore(await back_up(database, tmp_path / "backup.db"), copy)
    assert await contents(copy) == await contents(database)
    await copy.close()
    with pytest.raises(StorageError, match="not empty"):
        await restore(tmp_path / "backup.db", database)
    with pytest.raises(StorageError, match="exists"):
        await back_up(database, tmp_path / "backup.db")


async def test_an_upgrade_is_backed_up_first_and_old_code_refuses_it(
    database, tmp_path, monkeypatch
):
    await play(database)
    before, head, real_config = (
        await contents(database),
        revisions()[-1],
        migrate_module.alembic_config,
    )
    future = shutil.copytree(
        Path(migrate_module.__file__).with_name("migrations"), tmp_path / "future"
    )
    (future / "versions" / "9999.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', '{head}'\n"
        "def upgrade(): op.execute('DELETE FROM standings')\n"
    )

    def future_config(connection=None):
        config = real_config(connection)
        config.set_main_option("script_location", str(future))
        return config

    with monkeypatch.context() as patch:
        patch.setattr(migrate_module, "alembic_config", future_config)
        saved = Database(f"sqlite:///{await open_database(database)}")
    assert await contents(saved) == before != await contents(database)
    await saved.close()
    with pytest.raises(StorageError, match="newer than this Kibitz"):
        await open_database(database)


async def test_two_databases_upgraded_in_one_second_each_keep_a_backup(tmp_path, monkeypatch):
    second = tables.now()
    monkeypatch.setattr(backup_module, "now", lambda: second)
    for name in ("one", "other"):
        old = frozen_database(tmp_path, "0004").rename(tmp_path / f"{name}.db")
        await open_database(database := Database(f"sqlite:///{old}"))
        await database.close()
    assert len(list(tmp_path.glob("kibitz-schema-0004-*.db"))) == 2


async def test_a_locked_database_and_a_full_disk_are_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(database_module, "_LOCK_SECONDS", 0.1)
    database = Database(f"sqlite:///{tmp_path}/kibitz.db")
    await migrate(database)
    with sqlite3.connect(database.file) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            await notes.remember(database, "key", "value")
    with pytest.raises(StorageError, match="disk is full"):
        async with database.write() as connection:
            await connection.exec_driver_sql("PRAGMA max_page_count = 1")
            await connection.execute(tables.notes.insert(), {"key": "big", "value": "x" * 10**6})
    assert await notes.recall(database, "big") is None
    await database.close()


async def test_those_who_queue_behind_a_lock_share_one_wait(database_url, monkeypatch):
    monkeypatch.setattr(database_module, "_LOCK_SECONDS", 1)
    database, other, allowed = Database(database_url), Database(database_url), []
    await migrate(database)

    @sa.event.listens_for(database._writing.sync_engine, "before_cursor_execute")
    def note_wait(_connection, _cursor, statement, *_):
        allowed.extend(map(int, re.findall(r"_timeout = (\d+)", statement)))

    async with other.write() as holding:
        if not other.file:
            await holding.execute(sa.text("LOCK TABLE servers"))
        ledger = Office(database).ledger
        audits = (ledger.audit(1 + n % 2) for n in range(20))
        failures = await asyncio.gather(*audits, return_exceptions=True)
    assert all(isinstance(each, StorageError) and "locked" in str(each) for each in failures)
    assert len(allowed) == 20 and sum(wait > 200 for wait in allowed) <= 2
    await play(database)
    assert allowed[-1] == 1000

    # One command's second query goes on counting from a first that stood in line.
    since, database._locked_out_at = time.monotonic() - 0.9, time.monotonic()
    async with database.transaction(since):
        pass
    await notes.remember(database, "key", "value")
    assert allowed[-1] <= 100
    await asyncio.gather(database.close(), other.close())


async def test_a_left_server_is_erased_after_its_grace_and_no_other(database):
    await play(database, server=2)
    kept = await contents(database)
    await play(database)
    async with Office(database).change() as change:
        await close_season(change, "Spring", None, None)
    hall = Hall(database, server=1)
    await hall.create()
    await hall.play_round("10")
    await retention.mark_presence(database, [1], present=False)
    await retention.erase_left_servers(database, timedelta(days=30))
    assert await retention.known_servers(database) == {1, 2}
    await retention.erase_left_servers(database, timedelta(0))
    assert await contents(database) | {"drafts": []} == kept  # which are the organiser's own


async def test_erasure_leaves_no_trace_of_a_member(tmp_path, database_url):
    database, ann = Database(database_url), 10**17
    await restore(frozen_database(tmp_path, revisions()[-1]), database)
    assert str(ann) in str(await contents(database))
    await erase_member(database, ann)
    left = str(await contents(database))
    assert str(ann) not in left and not re.search(r"(?i)\bann\b", left) and "1480" in left
    await database.close()


async def test_the_least_recently_used_reviews_are_dropped(tmp_path, database_url):
    database = Database(database_url)
    await restore(frozen_database(tmp_path, revisions()[-1]), database)
    store, [row] = ReviewStore(database), (await contents(database))["reviews"]
    newer = type(stored_review(row))("newer", stored_review(row).game, stored_review(row).analysis)
    await store.put(newer, None)
    await store.prune(keep=1)
    async with database.read() as connection:
        assert list(await connection.scalars(sa.select(tables.reviews.c.id))) == ["newer"]
    await database.close()
