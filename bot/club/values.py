"""The rows of a club's ledger, as values."""

import re
import unicodedata
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, fields
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Any, Self

NAME_LENGTH = 48


class State(StrEnum):
    PENDING = "pending"
    DISPUTED = "disputed"
    COUNTED = "counted"
    VOID = "void"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"  # undone: as if it had never been entered


WAITING = (State.PENDING, State.DISPUTED)
LIVE = (State.COUNTED, *WAITING)


@dataclass(frozen=True)
class Member:
    """Someone on Discord, as they are at this moment."""

    id: int
    name: str
    is_organiser: bool = False


@dataclass(frozen=True)
class Guest:
    name: str


Person = Member | Guest
MembersAmong = Callable[[list[int]], Awaitable[list[Member]]]  # those who are in the server


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    user_id: int | None = None
    start_rating: float | None = None
    merged_into: int | None = None

    @classmethod
    def from_row(cls, row: Any) -> Self:
        return cls(*(getattr(row, field.name) for field in fields(cls)))


@dataclass(frozen=True)
class Result:
    id: int
    first: Player
    second: Player
    score: float  # the first player's
    first_is_white: bool
    played_on: date
    pool: str
    state: State
    reporter_id: int | None
    url: str | None

    @property
    def score_text(self) -> str:
        return score_text(self.score)


def score_text(score: float) -> str:
    return {1.0: "1–0", 0.0: "0–1"}.get(score, "½–½")


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, full stops or the kind of apostrophe."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    return " ".join(re.sub("[.,]", " ", folded).split()) or name
