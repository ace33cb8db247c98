"""Try again: which of a review's errors comes next. Nothing is remembered, unlike in the deck."""

import asyncio
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

import chess

from bot.errors import KibitzError
from bot.review.build import build_review
from bot.review.highlights import shown_alternative
from bot.review.review import Review, ReviewedMove
from bot.review.reviewer import Reviewer
from bot.review.store import OwnReview
from bot.scoring.labels import Scheme
from bot.training.figures import SCHEME, worth_practising
from bot.training.practice_engine import Grade, PracticeEngine

_MOST_OWN_GAMES = 30


class Whose(StrEnum):
    """Whose errors come next."""

    WHITE = "white"
    BLACK = "black"
    BOTH = "both"
    MINE = "mine"  # across a member's games; only buttons of the first release say this

    @classmethod
    def of(cls, colour: chess.Color | None) -> "Whose":
        return {chess.WHITE: cls.WHITE, chess.BLACK: cls.BLACK, None: cls.BOTH}[colour]


@dataclass(frozen=True)
class ErrorToTry:
    review_id: str
    review: Review
    ply: int
    whose: Whose

    @property
    def move(self) -> ReviewedMove:
        return self.review.moves[self.ply - 1]

    @property
    def has_next(self) -> bool:
        if self.whose is Whose.MINE:
            return True
        return any(ply > self.ply for ply in _plies(self.review, self.whose))

    def board(self) -> chess.Board:
        """Before the error, with all the moves that led there."""
        return self.review.game.board(self.ply - 1)

    async def grade(self, tried: chess.Move, engine: PracticeEngine) -> Grade:
        best, rating = shown_alternative(self.move), self.move.facts.rating
        return await engine.grade(self.board(), tried, best, self.review.scheme, rating)


class TryAgain:
    def __init__(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer

    async def at(self, review_id: str, scheme: Scheme, ply: int, whose: Whose) -> ErrorToTry:
        return ErrorToTry(review_id, await self._reviewer.load(review_id, scheme), ply, whose)

    async def first(
        self, member: int, review_id: str, scheme: Scheme, linked: chess.Color | None
    ) -> ErrorToTry:
        """Of the member's own side, or else of the side that the link showed."""
        review = await self._reviewer.load(review_id, scheme)
        own = await self._reviewer.store.own_side(review_id, member)
        for whose in (Whose.of(linked if own is None else own), Whose.BOTH):
            if plies := _plies(review, whose):
                return ErrorToTry(review_id, review, plies[0], whose)
        raise KibitzError("This game has no error to try again.")

    async def after(
        self, member: int, review_id: str, scheme: Scheme, ply: int, whose: Whose
    ) -> ErrorToTry:
        if whose is Whose.MINE:
            return await self._after_in_own_games(member, (review_id, ply))
        review = await self._reviewer.load(review_id, scheme)
        if not (later := [each for each in _plies(review, whose) if each > ply]):
            raise KibitzError("That was the last one in this game.")
        return ErrorToTry(review_id, review, later[0], whose)

    async def _after_in_own_games(self, member: int, last: tuple[str, int]) -> ErrorToTry:
        games = await self._reviewer.store.played_by(member, _MOST_OWN_GAMES)
        errors = [
            (game.review.id, ply)
            for game in sorted(games, key=_day_of, reverse=True)
            for ply in await asyncio.to_thread(_own_plies, game)
        ]
        if not (left := errors[errors.index(last) + 1 :] if last in errors else errors):
            raise KibitzError("There are no more mistakes to practise. Review another game.")
        review_id, ply = left[0]
        return await self.at(review_id, SCHEME, ply, Whose.MINE)


def _plies(review: Review, whose: Whose) -> list[int]:
    """Inaccuracies count only where there is nothing worse."""
    moves = [move for move in review.moves if whose in (Whose.BOTH, Whose.of(move.colour))]
    return worth_practising(moves) or worth_practising(moves, inaccuracies=True)


def _own_plies(own: OwnReview) -> list[int]:
    review = build_review(own.review.game, own.review.analysis, SCHEME, [own.played_white])
    if review.side(own.played_white).accuracy is None or review.is_short:
        return []
    return worth_practising(move for move in review.moves if move.colour == own.played_white)


def _day_of(own: OwnReview) -> date:
    try:
        return datetime.strptime(own.review.game.tags.get("Date", ""), "%Y.%m.%d").date()
    except ValueError:
        return own.reviewed_on
