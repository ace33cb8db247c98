"""Positions in which the engine helps nobody, for boards that a member can steer."""

import asyncio
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import chess

from bot.accounts.store import AccountStore
from bot.errors import KibitzError
from bot.games.game import Game
from bot.games.positions import position_of
from bot.sites.fair_play import FairPlay, LiveGame, guises_of, reaches
from bot.storage.database import Database
from bot.training.open_puzzles import HELD_BACK, open_positions

_BEING_PLAYED = "That line reaches a game that is still being played. Ask once it has finished."
MAY_GO_ON = (
    "No site has told me that this game is over, so I do not look past its last move. Ask about "
    "an earlier one."
)


def may_go_on_from(game: Game, board: chess.Board) -> bool:
    """It is the last position of a game that only a member says is over."""
    if (game.is_between_accounts and not game.is_typed) or game.final_score is not None:
        return False
    return board.epd().split()[:2] == game.final_position.split()[:2]


def before_the_end(
    game: Game, start: chess.Board, moves: Sequence[chess.Move]
) -> tuple[chess.Move, ...]:
    """A line stops in that position, if it gets there."""
    board = start.copy(stack=False)
    for index, move in enumerate(moves):
        if may_go_on_from(game, board):
            return tuple(moves[:index])
        board.push(move)
    return tuple(moves)


@dataclass(frozen=True)
class OffLimits:
    """For one member, at one moment."""

    live: Sequence[LiveGame] = ()
    puzzles: Set[str] = frozenset()  # the positions of those that are open

    async def require_clear(self, game: Game, ply: int, *lines: Sequence[chess.Move]) -> None:
        """Each line starts after `ply` moves of the game."""
        for moves in lines if self.live or self.puzzles else ():
            whole = replace(game, moves=(*game.moves[:ply], *moves))
            await asyncio.to_thread(self._require_clear, whole, ply)

    def _require_clear(self, game: Game, ply: int) -> None:
        if reaches(game, ply, self.live):
            raise KibitzError(_BEING_PLAYED)
        boards = (board for guise in guises_of(game) for board in guise[ply:])
        if self.puzzles and any(position_of(board) in self.puzzles for board in boards):
            raise KibitzError(HELD_BACK)


class Lookout:
    def __init__(self, fair_play: FairPlay, accounts: AccountStore, database: Database) -> None:
        self._fair_play, self._accounts, self._database = fair_play, accounts, database

    async def off_limits(self, member: int, server_id: int | None) -> OffLimits:
        """The sites are asked each time, since a game may begin or move on at any moment."""
        live = await self._fair_play.being_played(await self._accounts.asker(member, server_id))
        posed = open_positions().filter_by(server_id=server_id or 0)
        return OffLimits(live, set(await self._database.scalars(posed)))
