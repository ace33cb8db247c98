"""What /openings shows, and what a member can do about a repeated error."""

import asyncio
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import chess
import sqlalchemy as sa

from bot.analysis import Line
from bot.errors import KibitzError
from bot.games.positions import KEY_LENGTH
from bot.openings.repeats import RepeatedError, repeated_errors
from bot.openings.tree import OpeningTree
from bot.review.reviewer import Reviewer
from bot.storage.database import Database, count_rows, upsert
from bot.storage.tables import cards, now, on_purpose, played
from bot.training.deck import CardSource, add_card, drop_cards_against
from bot.training.exercises import Exercise
from bot.training.figures import SCHEME
from bot.training.key_moments import KeyMoment
from bot.training.open_puzzles import open_near
from bot.training.past_games import PastGame, past_games
from bot.training.record import GameRecord

MOST_ON_PURPOSE = 500


@dataclass(frozen=True)
class MemberOpenings:
    games: Sequence[PastGame]  # the latest first
    trees: Mapping[chess.Color, OpeningTree]
    errors: Sequence[RepeatedError]
    on_purpose: Set[tuple[str, str]]  # positions and moves
    held_back: Set[str]  # positions that are puzzles of the day
    incomplete: int  # reviewed games that are yet to gain their moves

    @cached_property
    def repeated(self) -> list[RepeatedError]:
        """The costliest first, and those in doubt last."""
        found = (each for each in self.errors if each.position not in self.held_back)
        return sorted(found, key=lambda each: (each.is_doubtful, -each.cost, len(each.line)))

    def repeated_error(self, position: str, move: str) -> RepeatedError:
        for each in self.repeated:
            if (each.position, each.move) == (position, move):
                return each
        raise KibitzError("That is no longer among the repeated errors. See /openings.")

    def is_on_purpose(self, error: RepeatedError) -> bool:
        return (error.position, error.move) in self.on_purpose


class Openings:
    def __init__(self, database: Database, record: GameRecord, reviewer: Reviewer) -> None:
        self._database, self._record, self._reviewer = database, record, reviewer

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
            errors = [each for tree in trees.values() for each in repeated_errors(tree)]
            return MemberOpenings(games, trees, errors, chosen, posed, incomplete)

        return await asyncio.to_thread(counted)

    async def set_on_purpose(self, member: int, error: RepeatedError, is_on_purpose: bool) -> None:
        row = {"user_id": member, "position": error.position, "move": error.move}
        async with self._record.turn(member), self._database.write() as connection:
            if not is_on_purpose:
                await connection.execute(on_purpose.delete().filter_by(**row))
                return
            await upsert(connection, on_purpose, [row])
            if await count_rows(connection, on_purpose.c.user_id == member) > MOST_ON_PURPOSE:
                raise KibitzError(f"You play {MOST_ON_PURPOSE} moves on purpose, the limit.")
            await drop_cards_against(connection, member, {(error.position, error.move)})

    async def make_card(self, member: int, error: RepeatedError) -> int:
        """It is due now, and any sound move answers it. Returns its id."""
        game, plies = error.faulted[0]
        own = played.select().filter_by(user_id=member, review_id=game.review_id)
        async with self._record.turn(member):
            if (row := (await self._database.fetch(own)).first()) is None:
                raise KibitzError("That game is no longer stored.")
            review = await self._reviewer.load(row.review_id, SCHEME)
            move = review.moves[plies]
            # It stands for several games, so it names none.
            names = ("You", "Opponent") if error.colour else ("Opponent", "You")
            moment = await asyncio.to_thread(KeyMoment.of, review, move)
            moment = replace(moment, names=names, url=None)
            answer = Line(move.before.score, (chess.Move.from_uci(error.better),))
            exercise = Exercise(moment, (answer,), is_clear=False, takes_any_sound_move=True)
            source = CardSource(row.ended_at, row.id, None if row.is_claimed else row.account)
            async with self._database.write() as connection:
                card_id = await add_card(connection, member, exercise.in_agreement(), source)
                await connection.execute(cards.update().filter_by(id=card_id), {"due_at": now()})
        return card_id
