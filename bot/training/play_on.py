"""Play on against the engine, from before a move of a reviewed game.

The engine chooses every reply and no move can be taken back, so the position cannot be steered.
"""

from dataclasses import dataclass, replace

import chess

from bot.errors import KibitzError
from bot.games.pgn import read_move
from bot.review.reviewer import Reviewer
from bot.storage.drafts import DraftStore
from bot.training.practice_engine import Grade, PracticeEngine


@dataclass(frozen=True)
class _PlayOnDraft:
    review_id: str
    ply: int
    rating: int
    moves: tuple[str, ...] = ()  # since then, in UCI


@dataclass(frozen=True)
class MoveAndReply:
    """The member's move and the engine's reply, which is None if the move ended the game."""

    before: chess.Board
    move: chess.Move
    grade: Grade
    reply: chess.Move | None


@dataclass(frozen=True)
class PracticeGame:
    draft_id: str
    rating: int
    side: chess.Color  # the member's
    board: chess.Board
    last: MoveAndReply | None = None

    @property
    def outcome(self) -> chess.Outcome | None:
        return _outcome(self.board) if self.last else None


class PlayOn:
    def __init__(self, reviewer: Reviewer, engine: PracticeEngine, drafts: DraftStore) -> None:
        self._reviewer, self._engine, self._drafts = reviewer, engine, drafts

    async def start(self, member: int, review_id: str, ply: int, rating: int) -> PracticeGame:
        board = await self._board(draft := _PlayOnDraft(review_id, ply, rating))
        return PracticeGame(await self._drafts.put(member, draft), rating, board.turn, board)

    async def review_behind(self, member: int, draft_id: str) -> str:
        return (await self._drafts.get(_PlayOnDraft, draft_id, member)).review_id

    async def move(self, member: int, draft_id: str, written: str) -> PracticeGame:
        draft = await self._drafts.get(_PlayOnDraft, draft_id, member)
        before = await self._board(draft)
        if draft.moves and _outcome(before):
            raise KibitzError("That game is over.")
        move, board, reply = read_move(before, written), before.copy(), None
        grade = await self._engine.grade(before, move)
        board.push(move)
        if not _outcome(board):
            board.push(reply := await self._engine.reply(board, draft.rating))
        moves = tuple(played.uci() for played in board.move_stack[draft.ply - 1 :])
        await self._drafts.rewrite(draft_id, replace(draft, moves=moves))
        last = MoveAndReply(before, move, grade, reply)
        return PracticeGame(draft_id, draft.rating, before.turn, board, last)

    async def _board(self, draft: _PlayOnDraft) -> chess.Board:
        board = (await self._reviewer.stored(draft.review_id)).game.board(draft.ply - 1)
        for uci in draft.moves:
            board.push_uci(uci)
        return board


def _outcome(board: chess.Board) -> chess.Outcome | None:
    """A draw that could be claimed now is claimed, but not one that is still a move away."""
    if outcome := board.outcome():
        return outcome
    if board.is_repetition():
        return chess.Outcome(chess.Termination.THREEFOLD_REPETITION, None)
    return chess.Outcome(chess.Termination.FIFTY_MOVES, None) if board.is_fifty_moves() else None
