"""Play on against the engine, from before a move of a reviewed game."""

from dataclasses import dataclass, replace

import chess

from bot.analysis import Line
from bot.errors import KibitzError
from bot.games.game import Game
from bot.review.reviewer import Reviewer
from bot.review.store import StoredReview
from bot.scoring.labels import Scheme
from bot.storage.drafts import DraftStore
from bot.training.off_limits import MAY_GO_ON, Lookout, may_go_on_from
from bot.training.practice_engine import Grade, PracticeEngine


@dataclass(frozen=True)
class _PlayOnDraft:
    review_id: str
    ply: int
    rating: int
    moves: tuple[str, ...] = ()  # since then, in UCI
    scheme: Scheme = Scheme.CHESSCOM  # of the review that it leads back to
    serial: int = 0  # rises with each change, so that a button from before it is known
    has_resigned: bool = False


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
    draft: _PlayOnDraft
    stored: StoredReview
    last: MoveAndReply | None = None

    @property
    def reviewed(self) -> Game:
        return self.stored.game

    @property
    def advised(self) -> Line | None:
        """The review's best line, until a move is made."""
        return None if self.draft.moves else self.stored.analysis.positions[self.draft.ply - 1].best

    @property
    def side(self) -> chess.Color:
        """The member's."""
        return self.reviewed.board(self.draft.ply - 1).turn

    @property
    def moves(self) -> list[chess.Move]:
        return [chess.Move.from_uci(uci) for uci in self.draft.moves]

    def board(self) -> chess.Board:
        board = self.reviewed.board(self.draft.ply - 1)
        for move in self.moves:
            board.push(move)
        return board

    @property
    def outcome(self) -> chess.Outcome | None:
        """On the board."""
        return _outcome(self.board()) if self.draft.moves else None

    @property
    def is_over(self) -> bool:
        return self.draft.has_resigned or self.outcome is not None

    def require_unfinished(self) -> None:
        if self.is_over:
            raise KibitzError("That game is over.")


class PlayOn:
    def __init__(
        self, reviewer: Reviewer, engine: PracticeEngine, drafts: DraftStore, lookout: Lookout
    ) -> None:
        self._reviewer, self._engine = reviewer, engine
        self._drafts, self._lookout = drafts, lookout

    async def start(
        self, member: int, review_id: str, scheme: Scheme, ply: int, rating: int
    ) -> PracticeGame:
        stored = await self._reviewer.stored(review_id)
        draft = _PlayOnDraft(review_id, ply, rating, scheme=scheme)
        return PracticeGame(await self._drafts.put(member, draft), draft, stored)

    async def open(self, member: int, draft_id: str) -> PracticeGame:
        draft = await self._drafts.get(_PlayOnDraft, draft_id, member)
        return PracticeGame(draft_id, draft, await self._reviewer.stored(draft.review_id))

    async def move(
        self, game: PracticeGame, move: chess.Move, member: int, server_id: int | None
    ) -> PracticeGame:
        before, board, reply = game.board(), game.board(), None
        game.require_unfinished()
        await self._require_fair(game, member, server_id, move)
        grade = await self._engine.grade(before, move, game.advised)
        board.push(move)
        if not _outcome(board):
            board.push(reply := await self._engine.reply(board, game.draft.rating))
        moves = tuple(played.uci() for played in board.move_stack[game.draft.ply - 1 :])
        game = await self._saved(game, replace(game.draft, moves=moves))
        return replace(game, last=MoveAndReply(before, move, grade, reply))

    async def hint(self, game: PracticeGame, member: int, server_id: int | None) -> chess.Move:
        game.require_unfinished()
        await self._require_fair(game, member, server_id)
        return game.advised.moves[0] if game.advised else await self._engine.best_move(game.board())

    async def take_back(self, game: PracticeGame) -> PracticeGame:
        """The member's last move, with the reply to it."""
        if game.draft.has_resigned or not (moves := game.draft.moves):
            raise KibitzError("There is no move to take back.")
        return await self._saved(
            game, replace(game.draft, moves=moves[: (len(moves) - 1) // 2 * 2])
        )

    async def resign(self, game: PracticeGame) -> PracticeGame:
        game.require_unfinished()
        return await self._saved(game, replace(game.draft, has_resigned=True))

    async def _saved(self, game: PracticeGame, draft: _PlayOnDraft) -> PracticeGame:
        await self._drafts.rewrite(game.draft_id, draft := replace(draft, serial=draft.serial + 1))
        return replace(game, draft=draft)

    async def _require_fair(
        self, game: PracticeGame, member: int, server_id: int | None, *move: chess.Move
    ) -> None:
        """With moves to take back, a member can steer for a position that they need help in."""
        if game.moves and may_go_on_from(game.reviewed, game.board()):
            raise KibitzError(MAY_GO_ON)
        off_limits = await self._lookout.off_limits(member, server_id)
        await off_limits.require_clear(game.reviewed, game.draft.ply - 1, [*game.moves, *move])


def _outcome(board: chess.Board) -> chess.Outcome | None:
    """A draw that could be claimed now is claimed, but not one that is still a move away."""
    if outcome := board.outcome():
        return outcome
    if board.is_repetition():
        return chess.Outcome(chess.Termination.THREEFOLD_REPETITION, None)
    return chess.Outcome(chess.Termination.FIFTY_MOVES, None) if board.is_fifty_moves() else None
