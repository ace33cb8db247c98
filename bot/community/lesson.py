"""The club's commonest kind of mistake, as positions for a lesson. No player is named in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
import chess.pgn
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.review.annotated import ASCII, NAGS
from bot.storage.tables import mistakes, played
from bot.training.key_moments import KeyMoment
from bot.training.report import Cost, costs_of
from bot.training.weaknesses import Weakness

_MOST_POSITIONS = 8


@dataclass(frozen=True)
class Lesson:
    weakness: Weakness
    times: int
    moments: Sequence[KeyMoment]

    def pgn(self) -> str:
        """A game for each position, which Lichess imports as a study's chapters."""
        trees = (self._tree(number, moment) for number, moment in enumerate(self.moments, 1))
        return "\n\n".join(tree.accept(chess.pgn.StringExporter()) for tree in trees) + "\n"

    def _tree(self, number: int, moment: KeyMoment) -> chess.pgn.Game:
        tree, board = chess.pgn.Game(), moment.board()
        tree.setup(board.copy(stack=False))
        tree.headers["Event"] = f"{self.weakness.title} {number}"
        tree.headers["Annotator"] = "Kibitz"
        tree.comments = [f"{chess.COLOR_NAMES[board.turn].title()} to move. {self.weakness.advice}"]
        tree.add_line(map(chess.Move.from_uci, moment.line))
        error = tree.add_variation(moment.move, nags=[NAGS[moment.mark]] if moment.mark else [])
        error.comments = [moment.why.translate(ASCII)]
        error.add_line(map(chess.Move.from_uci, moment.reply))
        return tree


async def lesson_from(
    connection: AsyncConnection, games: sa.ColumnElement[bool], posed: set[str]
) -> Lesson | None:
    """`games` picks rows of `played`. It gives away none of the positions `posed` as puzzles."""
    costs = await costs_of(connection, games)
    makers = sa.select(sa.func.count(played.c.user_id.distinct())).join(mistakes).where(games)
    for cost in sorted((c for c in costs if c.is_a_pattern), key=lambda cost: -cost.times):
        # One member's habit is not the club's, and everyone would know whose it was.
        members = await connection.scalar(makers.where(cost.weakness.rows_of(mistakes))) or 0
        if members > 1 and (lesson := await _lesson_on(connection, games, cost, posed)).moments:
            return lesson
    return None


async def _lesson_on(
    connection: AsyncConnection, games: sa.ColumnElement[bool], commonest: Cost, posed: set[str]
) -> Lesson:
    # Each member's costliest in turn, so that the lesson is not one member's.
    turn = sa.func.row_number().over(
        partition_by=played.c.user_id, order_by=mistakes.c.points.desc()
    )
    query = sa.select(mistakes.c.moment).join(played).where(games)
    query = query.where(commonest.weakness.rows_of(mistakes))
    ranked = query.order_by(turn, mistakes.c.points.desc()).limit(4 * _MOST_POSITIONS)
    moments = [KeyMoment.from_json(each).anonymous() for each in await connection.scalars(ranked)]
    moments = [moment for moment in moments if posed.isdisjoint(moment.positions())]
    distinct = {(moment.fen, moment.last, moment.played): moment for moment in moments}
    return Lesson(commonest.weakness, commonest.times, list(distinct.values())[:_MOST_POSITIONS])
