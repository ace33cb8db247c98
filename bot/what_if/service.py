"""Answer a side line for a member: within fair play and their allowance, and ahead of games."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import chess
from cachetools import LRUCache, TTLCache

from bot.analysis import Line
from bot.engine.process import Engine
from bot.errors import KibitzError
from bot.games.game import Game
from bot.review.review import Review
from bot.runtime.processes import Turns
from bot.training.off_limits import MAY_GO_ON, Lookout, OffLimits, may_go_on_from
from bot.training.practice_engine import PracticeEngine
from bot.what_if.allowance import Allowance
from bot.what_if.answer import WhatIfAnswer, on_a_played_move, on_a_side_line, to_a_rest
from bot.what_if.question.setting import Meant
from bot.what_if.scores import LineScores
from bot.what_if.side_line import MOST_PLIES, TOO_LONG, SideLine, has_ended

_T = TypeVar("_T")
_BEST_MOVES = 3
_ANSWERS_IN_MEMORY = 200
_SEEN_IN_MEMORY, _SEEN_SECONDS = 5000, 15 * 60


@dataclass(frozen=True)
class Questioner:
    member: int
    server_id: int | None


class WhatIf:
    """An asker of None is the host, in the terminal."""

    def __init__(self, engine: PracticeEngine, lookout: Lookout, an_hour: int) -> None:
        self._engine, self._lookout, self._allowance = engine, lookout, Allowance(an_hour)
        self._scores, self._turns = LineScores(), Turns()
        self._answers = LRUCache[object, WhatIfAnswer](_ANSWERS_IN_MEMORY)
        self._seen: TTLCache[int, tuple[str, SideLine]] = TTLCache(_SEEN_IN_MEMORY, _SEEN_SECONDS)

    def note_seen(self, member: int, review_id: str, line: SideLine) -> None:
        """A move that they then name without a number may belong there."""
        self._seen[member] = review_id, line

    def forget_seen(self, member: int) -> None:
        self._seen.pop(member, None)

    def seen(self, member: int, review_id: str) -> list[SideLine]:
        """What they were last shown, if it was of that review and not long ago."""
        last = self._seen.get(member)
        return [last[1]] if last and last[0] == review_id else []

    async def answer(
        self, review_id: str, review: Review, meant: Meant, asker: Questioner | None
    ) -> WhatIfAnswer:
        line, since, wants_the_best = meant
        off_limits = await self._cleared(review, line, asker, goes_on=wants_the_best)
        key = (
            review_id,
            review.scheme,
            review.analysis.is_checked,
            line,
            max(since, line.ply),
            wants_the_best,
        )

        async def work(engine: Engine) -> WhatIfAnswer:
            asked = line
            if wants_the_best:
                [*_, end], _ = await self._scores.along(review, line, engine, self._engine.searcher)
                asked = line.then(review.game, *end.longest_line[:1])
            if not asked.moves:
                return on_a_played_move(review, asked.ply)
            found = await self._scores.along(review, asked, engine, self._engine.searcher)
            return await on_a_side_line(review, asked, since, *found, engine)

        if not (line.moves or wants_the_best):
            answer = await asyncio.to_thread(on_a_played_move, review, line.ply)
        elif (known := self._answers.get(key)) is None:
            answer = self._answers[key] = await self._run(work, asker)
        else:
            answer = known
        await off_limits.require_clear(review.game, answer.line.ply, *answer.shown_lines)
        return answer

    async def best_moves(self, review: Review, line: SideLine, asker: Questioner) -> list[Line]:
        """The engine's three best from there, each with a few moves after it."""
        off_limits, game = await self._cleared(review, line, asker, goes_on=True), review.game

        async def work(engine: Engine) -> list[Line]:
            searcher = self._engine.searcher
            return await self._scores.leading(review, line, _BEST_MOVES, engine, searcher)

        board = line.board(game)
        found = [
            Line(each.score, to_a_rest(game, board, each.moves))
            for each in await self._run(work, asker)
        ]
        await off_limits.require_clear(game, line.ply, *(line.moves + each.moves for each in found))
        return found

    async def _cleared(
        self, review: Review, line: SideLine, asker: Questioner | None, goes_on: bool
    ) -> OffLimits:
        await asyncio.to_thread(_require_within_bounds, review.game, line, goes_on)
        if asker is None:
            return OffLimits()
        self._allowance.spend(asker.member)  # even for a known answer, since the sites are asked
        off_limits = await self._lookout.off_limits(asker.member, asker.server_id)
        start = line.ply if line.moves or goes_on else line.ply - 1
        moves: Sequence[chess.Move] = line.board(review.game).move_stack[start:]
        await off_limits.require_clear(review.game, start, moves)
        return off_limits

    async def _run(self, work: Callable[[Engine], Awaitable[_T]], asker: Questioner | None) -> _T:
        """Each member has one place in the line for the engine."""
        async with self._turns.of(asker and asker.member):
            return await self._engine.run(work)


def why_it_stops(game: Game, line: SideLine) -> str | None:
    """None if another move may follow."""
    board = line.board(game)
    if has_ended(board) if line.moves else board.is_game_over():
        return "The game is over in that position."
    if len(line.moves) >= MOST_PLIES:
        return TOO_LONG
    return MAY_GO_ON if may_go_on_from(game, board) else None


def _require_within_bounds(game: Game, line: SideLine, goes_on: bool) -> None:
    for plies in range(line.ply, line.plies + goes_on):
        if reason := why_it_stops(game, line.at(plies)):
            raise KibitzError(reason)
