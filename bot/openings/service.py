"""What /openings shows, and the errors that a member plays on purpose."""

import asyncio
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import chess
import sqlalchemy as sa

from bot.errors import KibitzError
from bot.games.positions import KEY_LENGTH
from bot.openings.repeats import FaultedMove, faulted_moves
from bot.openings.tree import OpeningTree
from bot.storage.database import Database, count_rows, upsert
from bot.storage.tables import on_purpose, played
from bot.training.deck import drop_cards_against
from bot.training.open_puzzles import open_near
from bot.training.past_games import PastGame, past_games
from bot.training.record import GameRecord

MOST_ON_PURPOSE = 500


@dataclass(frozen=True)
class MemberOpenings:
    games: Sequence[PastGame]  # the latest first
    trees: Mapping[chess.Color, OpeningTree]
    faulted: Sequence[FaultedMove]
    on_purpose: Set[tuple[str, str]]  # positions and moves
    held_back: Set[str]  # positions that are puzzles of the day
    incomplete: int  # reviewed games that are yet to gain their moves

    @cached_property
    def repeated(self) -> list[FaultedMove]:
        """The costliest first, and those in doubt last."""
        found = (f for f in self.faulted if f.is_repeated and f.position not in self.held_back)
        return sorted(found, key=lambda each: (each.is_doubtful, -each.cost, each.faulted[0].plies))

    def is_on_purpose(self, faulted: FaultedMove) -> bool:
        return (faulted.position, faulted.move) in self.on_purpose


class Openings:
    def __init__(self, database: Database, record: GameRecord) -> None:
        self._database, self._record = database, record

    async def of(self, member: int) -> MemberOpenings:
        await self._record.catch_up(member)
        games = await past_games(self._database, member)
        own = sa.select(on_purpose.c.position, on_purpose.c.move).filter_by(user_id=member)
        async with self._database.read() as connection:
            chosen = {(row.position, row.move) for row in await connection.execute(own)}
            posed = {each[:KEY_LENGTH] for each in await connection.scalars(open_near(member))}
            incomplete = await count_rows(
                connection, played.c.user_id == member, played.c.awaits_moves
            )

        def counted() -> MemberOpenings:
            trees = {colour: OpeningTree(games, colour) for colour in chess.COLORS}
            faulted = [each for tree in trees.values() for each in faulted_moves(tree)]
            return MemberOpenings(games, trees, faulted, chosen, posed, incomplete)

        return await asyncio.to_thread(counted)

    async def set_on_purpose(self, member: int, faulted: FaultedMove, is_on_purpose: bool) -> None:
        row = {"user_id": member, "position": faulted.position, "move": faulted.move}
        async with self._record.turn(member), self._database.write() as connection:
            if not is_on_purpose:
                await connection.execute(on_purpose.delete().filter_by(**row))
                return
            await upsert(connection, on_purpose, [row])
            if await count_rows(connection, on_purpose.c.user_id == member) > MOST_ON_PURPOSE:
                raise KibitzError(f"You play {MOST_ON_PURPOSE} moves on purpose, the limit.")
            await drop_cards_against(connection, member, faulted.position, faulted.move)
