"""What a batch is matched against, what the organiser has answered, and what comes of it."""

import pickle
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from bot.club.boards.open_boards import PairedBoard
from bot.club.players.doubles import Double
from bot.club.players.names import Name, club_name, identity
from bot.club.settings import ClubSettings
from bot.club.values import Player, State
from bot.imports.batch import ClosedSeason, GameRow, RosterRow

NEW = 0
# A name's identity -> the id of the player it means, or NEW. Below zero is another new name.
Choices = Mapping[str, int]
Who = int | str  # a player's id, or the identity of a name that is new
_BYTES_A_PLAYER = 50


class RepeatAnswer(StrEnum):
    """On a row that may be a game which is there already."""

    CORRECT = "correct"  # it is, and this row has it right
    KEEP = "keep"  # it is, and stays as it was recorded
    ANOTHER = "another"


class RatingsAre(StrEnum):
    """Beside the games of the same players."""

    BEFORE = "before"
    AFTER = "after"
    IGNORED = "ignored"


class QuestionKind(StrEnum):
    POOL = "pool"
    RATING_COLUMN = "column"
    RESULT = "result"
    UNREAD = "unread"
    BOARD = "board"


class FileQuestion(NamedTuple):
    """One with a few set answers. Those of one topic can be answered all at once."""

    topic: QuestionKind
    subject: str  # which of its topic it is, such as a row's place
    text: str
    answers: Mapping[str, str]  # the words for each
    about: str = ""  # for a menu, where the subject does not say enough


@dataclass
class Answers:
    games: dict[str, str] = field(default_factory=dict)  # a Verdict, by the row's place
    ratings: str | None = None  # RatingsAre
    members: dict[str, Sequence[Any]] = field(default_factory=dict)  # id and name, by handle
    voids_dropped: bool = False
    takes_side_ratings: bool = False
    chosen: dict[str, dict[str, str]] = field(default_factory=dict)  # by Topic and subject

    def to(self, topic: QuestionKind, subject: str) -> str | None:
        return self.chosen.get(topic, {}).get(subject)


class RecordedResult(NamedTuple):
    """A result in the ledger."""

    source: str | None
    day: int
    pool: str
    first: int
    second: int
    score: float
    id: int
    state: str


@dataclass(frozen=True)
class Recorded:
    """What a ledger holds. Which rows and columns are in `parts` is the gatherer's choice."""

    settings: ClubSettings
    people: list[Player]
    parts: list[bytes]
    imports: Sequence[tuple[int, int, int]] = ()  # in order: first id, last id and results
    seasons: Sequence[tuple[str, int | None, int]] = ()  # name, last day and last result's id
    seats: Sequence[PairedBoard] = ()  # tournament boards that are open, or were settled lately
    seated: Mapping[int, int] = field(default_factory=dict)  # each board's result: its tournament

    def import_of(self, result_id: int) -> int | None:
        """Its index in `imports`."""
        index = bisect_right(self.imports, result_id, key=itemgetter(0)) - 1
        return index if index >= 0 and result_id <= self.imports[index][1] else None

    @property
    def size(self) -> int:
        return _BYTES_A_PLAYER * len(self.people) + sum(map(len, self.parts))

    @property
    def size_to_match(self) -> int:
        """To match against a recorded row costs a fifth of what it does to read or write one."""
        return _BYTES_A_PLAYER * len(self.people) + sum(map(len, self.parts)) // 5


@dataclass(frozen=True)
class Doubt:
    name: Name
    candidates: Sequence[Player]
    blocks: bool = True
    proposal: Player | None = None  # the one player whom it fits
    may_be_new: bool = True  # not if several players have exactly this name
    is_a_member: bool = False  # so the question is whether one of these guests is them too

    @property
    def key(self) -> str:
        return identity(self.name)


class Pair(NamedTuple):
    """A row, and the result that it is or may be. With none, it may be another row's game."""

    entry: GameRow
    source: str
    held: RecordedResult | None


class Amendment(NamedTuple):
    pair: Pair
    values: dict[str, Any]  # columns of the result, with each player as a Who


@dataclass
class Preview:
    settings: dict[str, Any]  # those that would change
    problems: list[str]
    known: dict[str, Player] = field(default_factory=dict)
    new: dict[str, Name] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    lookalikes: list[tuple[str, str]] = field(default_factory=list)  # among the new names
    games: list[tuple[GameRow, str]] = field(default_factory=list)  # each with its source
    repeats: list[GameRow] = field(default_factory=list)
    ratings: list[tuple[Name, float]] = field(default_factory=list)

    same_as: dict[str, str] = field(default_factory=dict)  # another way to write a new name
    readings: dict[str, str] = field(default_factory=dict)  # why a name is whom it is
    joins: dict[str, Player] = field(default_factory=dict)  # the guest whom a member also is
    spellings: dict[str, str] = field(default_factory=dict)  # answers to remember
    handles_sought: list[str] = field(default_factory=list)
    clashes: list[Pair] = field(default_factory=list)  # still to be answered
    amendments: list[Amendment] = field(default_factory=list)
    vouched: dict[int, dict[str, Any]] = field(default_factory=dict)  # marks on members' reports
    dropped: list[RecordedResult] = field(
        default_factory=list
    )  # an earlier version of the file had these
    voids_dropped: bool = False
    doubles: list[Double] = field(default_factory=list)  # that the joins bring to light
    twice: list[tuple[GameRow, GameRow]] = field(
        default_factory=list
    )  # a row, and the one it repeats
    maybe_twice: dict[str, GameRow] = field(default_factory=dict)  # the same in doubt, by place
    # Those said to be repeats, each with its source. Stored as void, they are not asked again.
    set_aside: list[tuple[GameRow, str]] = field(default_factory=list)
    contradicting: list[GameRow] = field(default_factory=list)  # rows that cannot be right
    changed_since: dict[str, RecordedResult] = field(
        default_factory=dict
    )  # of the repeats, by place
    listings: list[RosterRow] = field(default_factory=list)  # those that change something
    maybe_current: list[str] = field(default_factory=list)  # whose ratings may hold their games
    offered: list[RosterRow] = field(default_factory=list)  # a crosstable's ratings of new players
    must_place_ratings: bool = False  # before or after those games
    seasons: list[ClosedSeason] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    held: int = 0  # results in the ledger
    found_as: dict[str, int] = field(default_factory=dict)  # an event's rows' results, by place
    boards: list[str] = field(default_factory=list)  # what it does to tournament boards, in words
    forfeits: dict[int, str] = field(default_factory=dict)  # each side's mark, by board
    off_boards: set[str] = field(default_factory=set)  # the sources of games that suit no board
    has_event: bool = False
    questions: list[FileQuestion] = field(default_factory=list)  # still to be answered
    offers: list[FileQuestion] = field(default_factory=list)  # those that need no answer
    unread: list[str] = field(default_factory=list)  # rows with a fault, until it is settled
    left_out: list[str] = field(default_factory=list)  # rows that the organiser goes on without

    def who(self, key: str) -> Who:
        key = self.same_as.get(key, key)
        return self.known[key].id if key in self.known else key

    def who_finder(self) -> Callable[[Name], Who]:
        """For many rows. It remembers, so ask for it once the names are matched."""
        return cache(lambda name: self.who(identity(name)))

    @property
    def joined(self) -> dict[int, Who]:
        """The member whom each guest turns out to be, by the guest's id."""
        return {guest.id: self.who(key) for key, guest in self.joins.items()}

    def shown(self, name: Name) -> str:
        key = self.same_as.get(identity(name), identity(name))
        if player := self.known.get(key):
            return player.name
        return club_name(self.new.get(key, name).text) or "Member"

    @property
    def edits(self) -> dict[int, dict[str, Any]]:
        """Columns of recorded results, by id."""
        voided = [each.dropped for each in self.doubles]
        voided += [held.id for held in self.dropped] if self.voids_dropped else []
        amended = {each.pair.held.id: each.values for each in self.amendments if each.pair.held}
        return amended | {result_id: {"state": State.VOID.value} for result_id in voided}

    @property
    def is_empty(self) -> bool:
        changes = (self.games, self.set_aside, self.edits, self.listings, self.joins, self.seasons)
        return not any((*changes, self.settings, self.clashes, self.forfeits, self.has_event))

    @property
    def is_blocked(self) -> bool:
        asked = self.questions, self.doubts, self.clashes, self.must_place_ratings
        return bool(self.problems) or any(asked)


def pack_rows(rows: Iterable[Iterable[Any]]) -> bytes:
    """Many rows take a tenth of the memory like this, and cross to a process in one copy."""
    return pickle.dumps(list(map(tuple, rows)))


def unpack_rows(parts: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
    return (row for part in parts for row in pickle.loads(part))
