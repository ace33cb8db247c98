"""Try again: which of a review's errors come next. Nothing is remembered, unlike in the deck."""

from dataclasses import dataclass

import chess

from bot.errors import KibitzError
from bot.review import progress
from bot.review.review import Review, ReviewedMove
from bot.review.reviewer import Reviewer
from bot.scoring.labels import Scheme
from bot.training.practice_engine import worth_practising

# A deck is whose errors come next: "white", "black", "both", or "mine" across a member's games.
BOTH, MINE = "both", "mine"


@dataclass(frozen=True)
class ErrorToTry:
    review_id: str
    review: Review
    ply: int
    deck: str

    @property
    def move(self) -> ReviewedMove:
        return self.review.moves[self.ply - 1]

    @property
    def has_next(self) -> bool:
        return self.deck == MINE or any(ply > self.ply for ply in _plies(self.review, self.deck))


class TryAgain:
    def __init__(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer

    async def at(self, review_id: str, scheme: Scheme, ply: int, deck: str) -> ErrorToTry:
        return ErrorToTry(review_id, await self._reviewer.load(review_id, scheme), ply, deck)

    async def first(
        self, member: int, review_id: str, scheme: Scheme, linked_side: str
    ) -> ErrorToTry:
        """Of the member's own side, or else of the side that the link showed."""
        review = await self._reviewer.load(review_id, scheme)
        own = await self._reviewer.store.own_side(review_id, member)
        deck = (linked_side or BOTH) if own is None else chess.COLOR_NAMES[own]
        deck = deck if _plies(review, deck) else BOTH
        if not (plies := _plies(review, deck)):
            raise KibitzError("This game has no error to try again.")
        return ErrorToTry(review_id, review, plies[0], deck)

    async def after(
        self, member: int, review_id: str, scheme: Scheme, ply: int, deck: str
    ) -> ErrorToTry:
        if deck == MINE:
            return await self.of_own_games(member, (review_id, ply))
        review = await self._reviewer.load(review_id, scheme)
        if not (later := [each for each in _plies(review, deck) if each > ply]):
            raise KibitzError("That was the last one in this game.")
        return ErrorToTry(review_id, review, later[0], deck)

    async def of_own_games(self, member: int, last: tuple[str, int] | None = None) -> ErrorToTry:
        """Latest game first. `last` is the review and the ply that were tried before."""
        games = await progress.played_games(self._reviewer.store, member)
        mistakes = [(game.review_id, ply) for game in reversed(games) for ply in game.mistakes]
        if not (left := mistakes[mistakes.index(last) + 1 :] if last in mistakes else mistakes):
            raise KibitzError("There are no more mistakes to practise. Review another game.")
        review_id, ply = left[0]
        return await self.at(review_id, progress.SCHEME, ply, MINE)


def _plies(review: Review, deck: str) -> list[int]:
    """Inaccuracies count only where there is nothing worse."""
    moves = [move for move in review.moves if deck in (BOTH, chess.COLOR_NAMES[move.colour])]
    return worth_practising(moves) or worth_practising(moves, inaccuracies=True)
