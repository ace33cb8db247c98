"""What was read from a sheet or a file, before it meets the ledger."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from bot.club.players.names import Name
from bot.games.results import DASHES

_DASH = f"[{DASHES}]"
_TO = rf" ?[{DASHES}:/] ?"
# What a league card has in place of a player's point.
ABSENT = r"(?:def(?:ault(?:ed)?)?|dflt|forfeit(?:ed)?|ff)\.?"
WALKOVER = r"(?:w[/.]?o|walk ?over)\.?"
_UNEARNED = rf"(?:{ABSENT}|{WALKOVER})"
FORFEIT = (
    rf"(?:[01+]|{_UNEARNED}){_TO}{_UNEARNED}|{_UNEARNED}{_TO}[01+]|"
    rf"\+{_TO}{_DASH}{{1,2}}|{_DASH}{{1,2}}{_TO}\+|\+ ?{_DASH}{{1,2}}|{_DASH}{{1,2}} ?\+"
    rf"|{_DASH}(?: ?[/:] ?| {_DASH} ){_DASH}|0 ?[{DASHES}:] ?0"
    rf"|[01] ?[fdx]f? ?[{DASHES}:] ?[01](?: ?[fd]f?|x)?"
    rf"|[01] ?[{DASHES}:] ?[01](?:x| ?\(?(?:f|ff|d|k|wo|def|dflt)\)?)"
    rf"|[01] ?\((?:f|d|def)\) ?[{DASHES}:] ?[01](?: ?\((?:f|d|def)\))?"
    rf"|[1+][{DASHES}:/]f|f[{DASHES}:/][1+f]"
)
FORFEIT_WORDS = (
    r"(?<!time )forfeit(?:ed|s)?(?! on time)|forfait|default(?:ed|s)?|walk ?over|w/o|w\.o\.?"
    r"|kampflos|no[ -]show"
)
BYE = r"bye|spielfrei|freilos|exempt|not paired|unpaired|nicht ausgelost|[fhz]pb"
UNPLAYED = (
    r"postponed|adjourned|not (?:yet )?played(?: yet)?|unplayed|cancell?ed|aborted|tb[acd]|\*"
)
# Words that say what kind of bye it is. Beside any other, Bye is a surname.
_OF_A_BYE = (
    r"half|full|zero|one|point|pts?|1/2|½|[01](?:[.,][05])?|pairing|allocated|requested|forced"
    r"|late|entry|by|request"
)
_ONLY_A_BYE = re.compile(
    rf"\W*(?:(?:{_OF_A_BYE})\W+){{0,3}}(?:{BYE})(?:\W+(?:{_OF_A_BYE})){{0,3}}\W*", re.IGNORECASE
)
_FORFEITED = re.compile(rf"^(?:{FORFEIT}|{_UNEARNED}|\+)$|\b(?:{FORFEIT_WORDS})\b", re.IGNORECASE)
_NO_RESULT_YET = re.compile(
    rf"{UNPLAYED}|{_DASH}+|vs?\.?|:|[.…]+(?:{_TO}[.…]+)?|pending|scheduled", re.IGNORECASE
)


class GameRow(NamedTuple):
    place: str  # such as "Row 12"
    first: Name
    second: Name
    score: float
    day: int | None  # None: the batch's
    pool: str | None
    first_is_white: bool

    @property
    def place_in_a_sentence(self) -> str:
        return self.place if "," in self.place else self.place.lower()  # a sheet's name leads


def games_of(entry: GameRow, scores: Sequence[float]) -> list[GameRow]:
    """Of a row that stands for several."""
    return [
        entry._replace(place=f"{entry.place}, game {n}" if n > 1 else entry.place, score=score)
        for n, score in enumerate(scores, 1)
    ]


class Interpretation(StrEnum):
    TWO_DRAWS = "draws"
    A_WIN_EACH = "each"
    TWO_WINS = "wins"
    ONE_GAME = "one"
    SAME_GAME = "same"
    ANOTHER_GAME = "another"


class Unclear(NamedTuple):
    """An entry that can be read in several ways, of which the organiser picks one."""

    place: str
    question: str
    readings: Mapping[str, Sequence[float]]  # the first player's score in each game, by Reading


class RosterRow(NamedTuple):
    """A row of a roster."""

    name: Name
    rating: float | None = None
    games: int | None = None  # played before the rating was given
    pool: str | None = None  # the only one that the rating is for
    is_start: bool = False  # the heading calls it a starting rating, so it holds no game
    games_included: int = 0  # how many of the player's first games the rating holds already
    handles: Sequence[str] = ()  # such as "lichess:ann", "chesscom:ann" or "discord:ann"
    tags: Sequence[str] = ()
    spellings: Sequence[str] = ()
    is_on_roster: bool = True  # an export also lists those who have only played
    is_erased: bool = False
    # Where there are several rating columns: the heading, rating and games of each filled one.
    ratings: Sequence[tuple[str, float, int | None]] = ()


class SeasonStart(NamedTuple):
    """Where a rating began in a closed season, if that is not where it begins now."""

    name: str
    user_id: int | None
    pool: str
    rating: float
    games: int
    games_included: int


class ClosedSeason(NamedTuple):
    name: str
    last_day: int
    games_that_day: int | None  # if later games of that day belong to the next season
    minimum_games: int
    starts: Sequence[Sequence[Any]] = ()  # each a SeasonStart
    k: float | None = None  # as in `Season`


class EventFile(NamedTuple):
    """A tournament that comes with a batch. Its content is for `bot.tournaments` alone to read."""

    lines: list[str]  # for the preview
    salt: str  # keeps its rows apart from another event's like ones
    last_day: int  # by which its games were played
    own_results: list[int]  # of the version of it that is here already
    content: dict[str, Any]
    rates_newcomers: bool = False  # they start from its ratings, which are otherwise only offered


@dataclass
class Batch:
    day: int
    pool: str
    entries: list[GameRow] = field(default_factory=list)
    roster: list[tuple[Name, float]] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # understood, and not to be rated
    notes: list[str] = field(default_factory=list)  # what was assumed
    problems: list[str] = field(default_factory=list)  # any of these stops the whole batch
    origin: str = ""  # stands in for the date, to recognise an undated file on another day
    listings: list[RosterRow] = field(default_factory=list)  # `roster`, with the unrated too
    roster_pool: str | None = None  # `pool` if it was named: their ratings are for that alone
    seasons: list[ClosedSeason] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # columns and remarks that had no effect
    links: dict[str, str] = field(default_factory=dict)  # a game's address, by its place
    clocks: dict[str, str] = field(default_factory=dict)  # a linked game's TimeControl, by place
    accounts: dict[str, str] = field(default_factory=dict)  # such as "lichess:ann", by PGN name
    sides: list[str] = field(default_factory=list)  # each entry's Side, if it has one, packed
    side_ratings: dict[str, float] = field(default_factory=dict)  # in a crosstable, by name
    prose: dict[str, str] = field(default_factory=dict)  # lines let pass as text, by their place
    is_sheet: bool = False
    is_export: bool = False  # Kibitz wrote it, so its names are to be taken as they stand
    needs_date_order: bool = False  # that would settle one of the problems
    forfeits: list[GameRow] = field(default_factory=list)  # a score below 0: neither turned up
    entrants: list[Name] = field(default_factory=list)  # of the event, with games or without
    event: EventFile | None = None
    is_undated: bool = False  # nobody gave `day`, which is the day that it was read
    unread: list[str] = field(default_factory=list)  # rows that the rest can be recorded without
    unclear: list[Unclear] = field(default_factory=list)

    def with_entries(self, entries: list[GameRow]) -> Self:
        """Each keeps its side."""
        by_place = {e.place: side for e, side in zip(self.entries, self.sides, strict=False)}
        sides = [by_place.get(entry.place, "") for entry in entries] if by_place else []
        return replace(self, entries=entries, sides=sides)

    def has_no_date(self, entry: GameRow) -> bool:
        return self.is_undated and entry.day is None

    def add_listing(self, listing: RosterRow) -> None:
        self.listings.append(listing)
        if listing.rating is not None:
            self.roster.append((listing.name, listing.rating))

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        entries, forfeits = (
            [GameRow(e[0], Name(*e[1]), Name(*e[2]), *e[3:]) for e in data.get(key, ())]
            for key in ("entries", "forfeits")
        )
        roster = [(Name(*name), rating) for name, rating in data["roster"]]
        converted: dict[str, Any] = {
            "entries": entries,
            "forfeits": forfeits,
            "entrants": [Name(*name) for name in data.get("entrants", ())],
            "event": EventFile(*data["event"]) if data.get("event") else None,
            "roster": roster,
            "listings": [RosterRow(Name(*name), *rest) for name, *rest in data.get("listings", ())],
            "seasons": [ClosedSeason(*season) for season in data.get("seasons", ())],
            "unclear": [Unclear(*each) for each in data.get("unclear", ())],
        }
        return cls(**data | converted)


def why_unrated(result: str, *names: str) -> str | None:
    if any(map(_ONLY_A_BYE.fullmatch, (result, *names))):
        return "a bye"
    if _FORFEITED.search(result):
        return "a forfeit"
    return "not played" if _NO_RESULT_YET.fullmatch(result) else None
