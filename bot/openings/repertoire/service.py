"""Keeping, changing and drilling members' repertoires."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import chess
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import KibitzError
from bot.games.opening_line import OpeningLine
from bot.openings.repeats import RepeatedError
from bot.openings.repertoire import drill, store
from bot.openings.repertoire.adopting import ADOPTED, FEWEST_TIMES, adopt
from bot.openings.repertoire.chapters import Chapter
from bot.openings.repertoire.repertoire import Departure, Ending, Repertoire
from bot.openings.repertoire.store import RepertoirePart, parts_of
from bot.openings.service import MemberOpenings
from bot.storage.database import Database, count_rows
from bot.storage.drafts import DraftStore
from bot.storage.tables import coaches, played, repertoire_parts
from bot.training.deck import drop_cards_against
from bot.training.past_games import past_games
from bot.training.record import GameRecord, games_of

LATEST_GAMES = 20  # that a new repertoire is held against for slips


@dataclass(frozen=True)
class RepertoireDraft:
    """Chapters that have been read, and wait for their colour."""

    chapters: Sequence[Chapter]
    title: str
    source: str | None
    problems: Sequence[str]
    remarks: Sequence[str] = ()
    student: int | None = None
    server_id: int | None = None  # where that is the sender's student

    def by_colour(self, colour: chess.Color | None) -> dict[chess.Color, list[Chapter]]:
        """With None, each chapter goes to the side that it is viewed from."""
        if colour is not None:
            return {colour: list(self.chapters)}
        return {
            each: [c for c in self.chapters if (c.side != "black") == each] for each in chess.COLORS
        }

    @property
    def has_both_sides(self) -> bool:
        return all(self.by_colour(None).values())


@dataclass(frozen=True)
class KeptRepertoire:
    repertoire: Repertoire
    parts: Sequence[RepertoirePart]
    drilled: drill.Drilled


class Repertoires:
    def __init__(self, database: Database, record: GameRecord, drafts: DraftStore) -> None:
        self._database, self._record, self._drafts = database, record, drafts

    async def of(self, member: int, colour: chess.Color) -> Repertoire:
        async with self._database.read() as connection:
            return await store.load(connection, colour, parts_of(member, colour))

    async def kept(
        self, member: int, colour: chess.Color, coach: int | None = None
    ) -> KeptRepertoire:
        """For a coach, only what they have set."""
        which = parts_of(member, colour)
        which &= repertoire_parts.c.coach_id == coach if coach else sa.true()
        async with self._database.snapshot() as connection:
            repertoire = await store.load(connection, colour, which)
            parts = await store.list_parts(connection, which)
            return KeptRepertoire(
                repertoire, parts, await drill.drilled(connection, member, repertoire)
            )

    async def chosen_among(
        self, member: int, errors: Sequence[RepeatedError]
    ) -> list[RepeatedError]:
        """Those that are written in their repertoire."""
        own = sa.select(repertoire_parts.c.chosen).filter_by(user_id=member)
        chosen = store.chosen_in(" ".join(await self._database.scalars(own)))
        return [each for each in errors if (each.position, each.move) in chosen]

    async def by_hand(self, member: int, colour: chess.Color) -> tuple[Repertoire, Repertoire]:
        """What coaches have set, and their own."""
        parts, is_own = parts_of(member, colour), repertoire_parts.c.coach_id.is_(None)
        async with self._database.snapshot() as connection:
            set_for_them = await store.load(connection, colour, parts & ~is_own)
            return set_for_them, await store.load(connection, colour, parts & is_own)

    async def colours(self, member: int) -> list[chess.Color]:
        """Those that they have a repertoire for, White first."""
        query = sa.select(repertoire_parts.c.is_white).filter_by(user_id=member).distinct()
        return sorted(await self._database.scalars(query), reverse=True)

    async def departures(self, member: int, lines: Sequence[OpeningLine]) -> list[Departure | None]:
        """None for a game with a colour that they have no repertoire for."""
        own = {side: await self.of(member, side) for side in {line.is_white for line in lines}}
        return [
            own[each.is_white].departure(each) if own[each.is_white] else None for each in lines
        ]

    async def keep(
        self,
        sender: int,
        draft_id: str,
        draft: RepertoireDraft,
        colour: chess.Color | None,
        replaces_all: bool,
        latest_seen: int,
    ) -> None:
        """No part of their own goes that was added after the one whose id is `latest_seen`."""
        member, by_colour = draft.student or sender, draft.by_colour(colour)
        row: dict[str, Any] = {"user_id": member, "title": draft.title, "source": draft.source}
        row |= {"server_id": draft.server_id, "coach_id": sender if draft.student else None}
        contents = {
            c: await asyncio.to_thread(store.content_of, c, by_colour[c]) for c in by_colour
        }
        async with self._changing(member, contents) as connection:
            await self._drafts.use_up(draft_id, connection)
            pair = (coaches.c[key] == row[key] for key in ("server_id", "user_id", "coach_id"))
            if draft.student and not await count_rows(connection, *pair):
                raise KibitzError("That member is not your student any more.")
            for side, content in contents.items():
                old = parts_of(member, side) & repertoire_parts.c.coach_id.is_(None)
                if not replaces_all:
                    old &= repertoire_parts.c.source == (draft.source or "")
                if not draft.student:  # a coach takes nothing away, neither a part nor a card
                    await _remove_if_seen(connection, old, latest_seen)
                    await drop_cards_against(connection, member, store.chosen_in(content["chosen"]))
                await store.add_part(connection, row | content | {"is_white": side})

    async def adopt(self, member: int, colour: chess.Color, openings: MemberOpenings) -> int:
        """Returns how many of their repeated errors it leaves out."""
        tree = openings.trees[colour]
        own = (each for each in openings.errors if each.colour == colour)
        errors = [each for each in own if not openings.is_on_purpose(each)]
        chapter = await asyncio.to_thread(adopt, tree, {(e.position, e.move) for e in errors})
        if not chapter.moves:
            raise KibitzError(
                f"I know of no sound move that you have played {FEWEST_TIMES} times with that "
                "colour. /openings takes in your games once you have used /link."
            )
        row: dict[str, Any] = {"user_id": member, "is_white": colour, "coach_id": None}
        row |= store.content_of(colour, [chapter]) | {"title": ADOPTED, "source": "adopted"}
        async with self._changing(member, [colour]) as connection:
            await store.add_part(connection, row)
        return len(errors)

    async def remove(self, member: int, colour: chess.Color, part_id: int) -> None:
        async with self._changing(member, [colour]) as connection:
            own = repertoire_parts.delete().where(parts_of(member, colour)).filter_by(id=part_id)
            if not (await connection.execute(own)).rowcount:
                raise KibitzError("That part is gone already, or a newer one has taken its place.")

    async def deal(self, member: int, colour: chess.Color) -> None:
        async with self._record.turn(member):
            if not (repertoire := await self.of(member, colour)):
                raise KibitzError("You have no repertoire for that colour now. See /repertoire.")
            games = await past_games(self._database, member)
            lines = (game.line for game in games if game.line.is_white == colour)
            met = Counter(position for line in lines for position in line.positions)
            async with self._database.write() as connection:
                await drill.deal(connection, member, repertoire, met)

    async def note_slips(self, member: int | None = None) -> bool:
        """In one member's new games. False if there are none."""
        waiting = sa.select(played.c.user_id).where(played.c.awaits_repertoire).limit(1)
        waiting = waiting.filter_by(user_id=member) if member else waiting
        if (member := await self._database.scalar(waiting)) is None:
            return False
        query = sa.select(
            *played.c["id", "opening", "added_at"], games_of(member).label("is_shown")
        )
        query = query.where(played.c.user_id == member, played.c.awaits_repertoire)
        async with self._record.turn(member):
            rows = (await self._database.fetch(query.order_by(played.c.ended_at))).all()
            own = {colour: await self.of(member, colour) for colour in chess.COLORS}
            async with self._database.write() as connection:
                for row in rows:
                    await _note_slip(connection, member, own, row)
                done = played.update().where(played.c.id.in_([row.id for row in rows]))
                await connection.execute(done, {"awaits_repertoire": False})
        return True

    @asynccontextmanager
    async def _changing(
        self, member: int, colours: Collection[chess.Color]
    ) -> AsyncIterator[AsyncConnection]:
        """Their cards follow in the same transaction, so none asks for a move that is gone."""
        latest = sa.select(played.c.id).where(games_of(member)).order_by(played.c.ended_at.desc())
        again = played.update().where(played.c.id.in_(latest.limit(LATEST_GAMES).correlate(None)))
        async with self._record.turn(member), self._database.write() as connection:
            yield connection
            for colour in colours:
                repertoire = await store.load(connection, colour, parts_of(member, colour))
                await drill.bring_in_step(connection, member, repertoire)
            await connection.execute(again, {"awaits_repertoire": True})
        await self.note_slips(member)


async def _remove_if_seen(
    connection: AsyncConnection, parts: sa.ColumnElement[bool], latest_seen: int
) -> None:
    if await count_rows(connection, parts, repertoire_parts.c.id > latest_seen):
        raise KibitzError(
            "Your repertoire has changed since that message, so nothing was done. Send it again."
        )
    await connection.execute(repertoire_parts.delete().where(parts))


async def _note_slip(
    connection: AsyncConnection, member: int, own: Mapping[chess.Color, Repertoire], game: Any
) -> None:
    if game.opening and game.is_shown:
        line = OpeningLine.from_json(game.opening)
        if (left := own[line.is_white].departure(line)).ending is Ending.YOU_LEFT:
            await drill.note_slip(connection, member, own[line.is_white], left, game.added_at)
