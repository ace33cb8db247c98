"""The rows of a club's ledger, as values."""

import hashlib
import re
import unicodedata
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from bot.text import one_line

NAME_LENGTH = 48
_FORMER = re.compile(r"Former (?:member|guest) \d+")
DAYS_APART = 2  # within which two records of a game may date it
DAYS_LATE = 6  # a report without a date may come up to the next club night
DAYS_A_ROUND = 14  # within which a tournament game may be told of again
_EVERY_GAME = (2**31 - 1, 2**31 - 1)  # as the day and id of the last that a rating includes


class State(StrEnum):
    PENDING = "pending"
    DISPUTED = "disputed"
    COUNTED = "counted"
    VOID = "void"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"  # undone: as if it had never been entered


WAITING = (State.PENDING, State.DISPUTED)
LIVE = (State.COUNTED, *WAITING)


class Wish(StrEnum):
    """What one player asks for, about a result that they cannot change alone."""

    UNDO = "undo"
    CASUAL = "casual"  # to take it off its board
    DISPUTE = "dispute"


@dataclass(frozen=True)
class Member:
    """Someone on Discord, as they are at this moment."""

    id: int
    name: str
    is_organiser: bool = False
    username: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        # A display name may hold controls, such as one that turns the text after it round.
        object.__setattr__(self, "name", one_line(self.name, NAME_LENGTH) or "Member")


@dataclass(frozen=True)
class Organiser:
    """The caller has checked their rights."""

    id: int
    server: int


@dataclass(frozen=True)
class Guest:
    name: str


Person = Member | Guest
MembersAmong = Callable[[list[int]], Awaitable[list[Member]]]  # those who are in the server


class Start(NamedTuple):
    """Where a player's rating in one pool begins."""

    rating: float
    games: int = 0  # played before it
    includes: Sequence[int] = ()  # the day and id of the last result that it holds already


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    user_id: int | None = None
    start_rating: float | None = None
    merged_into: int | None = None
    on_roster: bool = False
    erased: bool = False
    prior_games: int | None = None
    pool_starts: Mapping[str, Sequence[Any]] = field(default_factory=dict, compare=False)
    spellings: Sequence[str] = field(default=(), compare=False)
    tags: Sequence[str] = field(default=(), compare=False)
    handles: Sequence[str] = field(default=(), compare=False)
    is_visitor: bool = False  # of another club. Their `start_rating` is the one that they came with
    particulars: Mapping[str, Any] = field(default_factory=dict, compare=False)
    is_off_page: bool = field(default=False, compare=False)

    def start(self, pool: str, default: float) -> Start:
        if self.is_visitor:  # no game moves it
            return Start(float(self.start_rating or default), 0, _EVERY_GAME)
        if pool in self.pool_starts:
            return Start(*self.pool_starts[pool])
        rating = default if self.start_rating is None else self.start_rating
        return Start(float(rating), self.prior_games or 0)

    def has_a_start(self, pool: str) -> bool:
        """Whether they were given one, in place of the server's."""
        return self.start_rating is not None or bool(self.prior_games) or pool in self.pool_starts

    @property
    def is_listed(self) -> bool:
        """Whether an organiser put them on the roster, if only by giving them a rating."""
        return self.on_roster or self.start_rating is not None or bool(self.pool_starts)

    @property
    def is_former(self) -> bool:
        """Erased. Of a member, and in a workbook, only the name that an erasure gives says so."""
        return self.erased or (not self.user_id and bool(_FORMER.fullmatch(self.name)))

    @property
    def visiting(self) -> int | None:
        """A visitor's rating, or 0 if they have none."""
        return int(self.start_rating or 0) if self.is_visitor else None

    @property
    def person(self) -> Person:
        return Member(self.user_id, self.name) if self.user_id else Guest(self.name)


def as_merged(people: Sequence[Player]) -> dict[int, Player]:
    """Whom each id stands for now."""
    by_id = {player.id: player for player in people}

    def now(player: Player) -> Player:
        while player.merged_into:
            player = by_id[player.merged_into]
        return player

    return {player.id: now(player) for player in people}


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
    second_score: float | None = None  # `score` by the word of the player who did not report it
    board_id: int | None = None  # in a tournament
    needs_organiser: bool = False  # while it waits
    is_questioned: bool = False  # it counts, and a player has asked for it to be changed

    @property
    def has_a_guest(self) -> bool:
        return not (self.first.user_id and self.second.user_id)

    def opponent_of(self, user_id: int | None) -> Player:
        return self.second if self.first.user_id == user_id else self.first

    def is_other_player(self, member: Member) -> bool:
        """Whether they played in it, and somebody else reported it."""
        plays = member.id in (self.first.user_id, self.second.user_id)
        return plays and member.id != self.reporter_id

    @property
    def score_text(self) -> str:
        return score_text(self.score)

    @property
    def label(self) -> str:
        return f"#{self.id} {self.first.name} {self.score_text} {self.second.name}"

    def as_stored(self, player_id: int | None, score: float) -> float:
        """One of its players' score, from the side of the first."""
        return score if player_id == self.first.id else 1 - score


def score_text(score: float) -> str:
    return {1.0: "1–0", 0.0: "0–1"}.get(score, "½–½")


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, full stops or the kind of apostrophe."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    return " ".join(re.sub("[.,]", " ", folded).split()) or name


def link_source(url: str) -> str:
    """A digest, so that a game stays counted once even after a player has had the link erased."""
    return f"game {hashlib.sha256(url.encode()).hexdigest()[:24]}"


@dataclass(frozen=True)
class Season:
    id: int  # 0 while it is open
    name: str
    last_day: int | None  # None for one that schema 0001 closed, which the id alone ends
    last_result_id: int
    minimum_games: int
    k: float | None = None  # None while it is the server's, and 0 if it was not fixed
    stored: Mapping[str, Any] = field(default_factory=dict)  # its tables, from schema 0001

    def reaches(self, day: int, result_id: int) -> bool:
        """A game belongs to the first season that reaches it."""
        if self.last_day is None:
            return result_id <= self.last_result_id
        return (day, result_id) <= (self.last_day, self.last_result_id)
