"""The parts of a deck that can be trained apart. Each has a key, for buttons."""

from dataclasses import dataclass
from typing import Self

import chess
import sqlalchemy as sa

from bot.errors import KibitzError
from bot.storage.tables import cards
from bot.training.other_exercises import CardOrigin
from bot.training.weaknesses import Weakness

_REPERTOIRES = {f"repertoire-{chess.COLOR_NAMES[colour]}": colour for colour in chess.COLORS}
_LICHESS = "lichess"


@dataclass(frozen=True)
class Pile:
    """By default the whole deck: what is due, and then new cards from games."""

    origin: CardOrigin = CardOrigin.GAME  # of its new cards
    weakness: Weakness | None = None
    colour: chess.Color | None = None  # of a repertoire

    @classmethod
    def of_repertoire(cls, colour: chess.Color) -> Self:
        return cls(CardOrigin.REPERTOIRE, colour=colour)

    @classmethod
    def keyed(cls, key: str) -> Self:
        if key in _REPERTOIRES:
            return cls.of_repertoire(_REPERTOIRES[key])
        if key == _LICHESS:
            return cls(CardOrigin.LICHESS)
        return cls(weakness=Weakness.keyed(key) if key else None)

    @classmethod
    def of_a_card(cls, key: str) -> Self:
        """A posted card can be finished, even if mistakes are no longer sorted as its pile was."""
        try:
            return cls.keyed(key)
        except KibitzError:
            return cls()

    @property
    def key(self) -> str:
        if self.colour is not None:
            return next(key for key, colour in _REPERTOIRES.items() if colour == self.colour)
        if self.weakness:
            return self.weakness.key
        return _LICHESS if self.origin is CardOrigin.LICHESS else ""

    @property
    def rows(self) -> sa.ColumnElement[bool]:
        if self.weakness:
            return self.weakness.rows_of(cards)
        is_its_kind = cards.c.origin == self.origin
        if self.colour is not None:  # a repertoire's card has its colour for a kind
            return is_its_kind & (cards.c.kind == chess.COLOR_NAMES[self.colour])
        if self.origin is CardOrigin.LICHESS:
            return is_its_kind
        return is_its_kind | cards.c.due_at.is_not(None)


WHOLE_DECK, LICHESS_PUZZLES = Pile(), Pile(CardOrigin.LICHESS)
