"""Reviews followed games. Members take turns, each with their latest game first."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

import chess
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.store import AccountStore
from bot.analysis import Analysis, Effort
from bot.config import FollowingSettings
from bot.errors import KibitzError
from bot.following.followers import with_a_place
from bot.games.game import FoundGame, Game
from bot.games.privacy import game_without
from bot.review.review import SHORT_PLIES
from bot.review.reviewer import Request, Reviewer
from bot.review.service import ReviewService
from bot.review.store import StoredReview
from bot.runtime.idle_time import IdleTime
from bot.sites.chesscom import read_archived
from bot.sites.fair_play import FairPlay
from bot.sites.lichess import LONGEST_GAME
from bot.sites.lichess_export import read_export
from bot.storage.database import Database, StorageError, count_rows
from bot.storage.packed_json import packed, unpacked
from bot.storage.tables import backlog, followers, now
from bot.training.figures import SCHEME
from bot.training.record import GameRecord, GameToRecord, add_game, summary_of

_log = logging.getLogger(__name__)
_RETRY_MINUTES = (1, 10, 60, 360, 1440, 4320)


class Backlog:
    def __init__(
        self,
        database: Database,
        settings: FollowingSettings,
        reviewer: Reviewer,
        reviews: ReviewService,
        record: GameRecord,
        idle_time: IdleTime,
        fair_play: FairPlay,
    ) -> None:
        self._database, self._settings = database, settings
        self._reviewer, self._reviews = reviewer, reviews
        self._record, self._idle_time = record, idle_time
        self._accounts, self._fair_play = AccountStore(database), fair_play
        self._choosing, self._in_hand = asyncio.Lock(), set[tuple[int, str]]()

    async def step(self) -> bool:
        """False if no game is waiting."""
        async with self._choosing:
            if (row := await self._next()) is None:
                return False
            self._in_hand.add((row.user_id, row.url))
        try:
            await self._review(row)
        except StorageError:
            raise
        except Exception as error:
            is_a_bug = not isinstance(error, KibitzError)
            _log.warning("A followed game was not reviewed: %s", error, exc_info=is_a_bug)
            await self._put_off(row)
        finally:
            self._in_hand.remove((row.user_id, row.url))
        return True

    async def forget(self, account: str) -> None:
        """Games against it go on waiting, without its name or their links."""
        on_its_site = backlog.c.account.startswith(account.partition(":")[0])
        async with self._database.read() as connection:
            waiting = sa.select(backlog.c.user_id).where(on_its_site).distinct()
            members = list(await connection.scalars(waiting))
        for member in members:
            async with self._record.turn(member):  # a review under way then finds its row gone
                async with self._database.read() as connection:
                    own = backlog.select().filter_by(user_id=member).where(on_its_site)
                    rows = (await connection.execute(own)).all()
                for row, content in await asyncio.to_thread(_without, account, rows):
                    nameless = {"url": secrets.token_hex(8), "content": content}
                    change = backlog.update().values(nameless) if content else backlog.delete()
                    await self._database.execute(change.where(*_itself(row)))

    async def _next(self) -> Any:
        is_free = sa.tuple_(backlog.c.user_id, backlog.c.url).not_in(list(self._in_hand))
        is_due = (backlog.c.due_at <= now()) & is_free
        is_being_served = followers.c.user_id.in_([member for member, _ in self._in_hand])
        in_line = sa.select(followers.c.user_id).where(
            followers.c.user_id.in_(with_a_place(self._settings)),
            sa.exists().where(backlog.c.user_id == followers.c.user_id, is_due),
        )
        async with self._database.read() as connection:
            first = in_line.order_by(is_being_served, followers.c.served_at).limit(1)
            member = await connection.scalar(first)
            own = backlog.select().where(backlog.c.user_id == member, is_due)
            latest = own.order_by(backlog.c.ended_at.desc()).limit(1)
            return (await connection.execute(latest)).first() if member else None

    async def _review(self, row: Any) -> None:
        own = await asyncio.to_thread(lambda: own_game(row.account, unpacked(row.content)))
        if own is None:
            await self._drop(row)
            return
        found, side = own
        if row.ended_at > now() - LONGEST_GAME:  # an older one is no copy of a game that goes on
            asker = await self._accounts.asker(row.user_id, None)
            await self._fair_play.require_finished(found.game, asker, is_from_a_site=True)
        request, analysis = await self._analysed(found, row.user_id)
        unsaved = StoredReview("", found.game, analysis)
        game = GameToRecord(row.user_id, unsaved, side, row.ended_at, is_followed=True)
        async with self._idle_time.turn():
            summary = await summary_of(game)
        if summary is None:
            await self._drop(row)
            return
        async with self._record.turn(row.user_id):
            async with self._database.read() as connection:
                if not await count_rows(connection, *_itself(row)):
                    return  # they have stopped, or been erased
            kept = await self._reviewer.keep(request, analysis)
            async with self._database.write() as connection:
                await _take_out(connection, row)
                await add_game(connection, replace(game, review=kept), summary)

    async def _analysed(self, found: FoundGame, member: int) -> tuple[Request, Analysis]:
        """The deepest analysis that somebody has asked for already, or else a quick one."""
        quick = Request(found.game, Effort.QUICK, SCHEME, found.analysis)
        for effort in [Effort.QUICK] if found.analysis else reversed(Effort):
            request = replace(quick, effort=effort)
            if known := await self._reviewer.known_analysis(request):
                return request, known
        return quick, await self._reviews.analyse_when_idle(quick, member)

    async def _drop(self, row: Any) -> None:
        async with self._database.write() as connection:
            await _take_out(connection, row)

    async def _put_off(self, row: Any) -> None:
        if row.failures >= len(_RETRY_MINUTES):
            await self._drop(row)
            return
        due_at = now() + timedelta(minutes=_RETRY_MINUTES[row.failures])
        async with self._database.write() as connection:
            later = {"failures": row.failures + 1, "due_at": due_at}
            await connection.execute(backlog.update().where(*_itself(row)), later)


async def _take_out(connection: AsyncConnection, row: Any) -> None:
    own = followers.update().filter_by(user_id=row.user_id)
    await connection.execute(own, {"served_at": now()})
    await connection.execute(backlog.delete().where(*_itself(row)))


def _itself(row: Any) -> tuple[sa.ColumnElement[bool], ...]:
    return backlog.c.user_id == row.user_id, backlog.c.url == row.url


def _without(account: str, rows: Sequence[Any]) -> list[tuple[Any, bytes | None]]:
    """Those that name it, each with its new content, or None if it has nothing to review."""
    name, changed = account.partition(":")[2], list[tuple[Any, bytes | None]]()
    for row in (row for row in rows if name in str(unpacked(row.content)).lower()):
        if (own := own_game(row.account, unpacked(row.content))) is None:
            changed.append((row, None))
            continue
        found, side = own
        if found.game.player(not side).account == account:
            game = game_without(found.game.to_json(), account)
            analysis = found.analysis and found.analysis.to_json()
            changed.append((row, packed({"nameless": game, "analysis": analysis})))
    return changed


def _read(account: str, content: dict[str, Any]) -> FoundGame:
    if "nameless" in content:
        analysis = content["analysis"] and Analysis.from_json(content["analysis"])
        return FoundGame(Game.from_json(content["nameless"]), analysis)
    return read_export(content) if account.startswith("lichess:") else read_archived(content)


def own_game(account: str, content: dict[str, Any]) -> tuple[FoundGame, chess.Color] | None:
    """None for one that has nothing to review."""
    try:
        found = _read(account, content)
    except KibitzError as error:
        _log.info("A followed game is left out: %s", error)
        return None
    sides = [colour for colour in chess.COLORS if found.game.player(colour).account == account]
    return (found, sides[0]) if sides and len(found.game.moves) >= SHORT_PLIES else None
