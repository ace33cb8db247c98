"""The rows that were read from a sheet or a file, and where each stands in it."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple, Self

from bot.club.players.names import Name
from bot.imports.parcels import Cargo

_BY_PLACE = ("links", "clocks", "prose")  # stored as pairs
NEITHER = -1.0  # as the score of a forfeit: nobody turned up


class Unit(StrEnum):
    ROW = "row"
    LINE = "line"
    GAME = "game"
    ROUND = "round"
    OPPONENT = "opponent"
    BOARD = "board"


class Place(NamedTuple):
    """Such as row 12, or game 2 within line 3."""

    unit: Unit
    number: int
    within: "Place | str" = ""  # another place, or a sheet's name

    def __str__(self) -> str:
        if self.within:
            return f"{self.within}, {self.unit} {self.number}"
        return f"{self.unit.capitalize()} {self.number}"


# Earlier releases stored a place in words, by which their answers and menus still know it.
StoredPlace = Place | str
_unit, _day = cache(Unit), cache(int)  # so that many rows share one


def in_a_sentence(place: StoredPlace) -> str:
    if isinstance(place, str):
        return place if "," in place else place.lower()
    return str(place) if place.within else f"{place.unit} {place.number}"


def place_key(place: StoredPlace) -> str:
    """What a menu's option and a stored answer know it by."""
    if isinstance(place, str):
        return place
    return f"{place_key(place.within)}/{place.unit.value}:{place.number}"


def place_of_game(number: int, row: StoredPlace) -> StoredPlace:
    """In a row that stands for several. The first is known by the row's own place."""
    if number == 1:
        return row
    place = Place(Unit.GAME, number, row)
    return str(place) if isinstance(row, str) else place


def _place(stored: Any) -> StoredPlace:
    if isinstance(stored, str):
        return stored
    unit, number, within = stored
    return Place(_unit(unit), number, within and _place(within))


class GameRow(NamedTuple):
    place: StoredPlace
    first: Name
    second: Name
    score: float
    day: int | None  # None: the batch's
    pool: str | None
    first_is_white: bool

    @property
    def names(self) -> tuple[Name, Name]:
        return self.first, self.second


def games_of(row: GameRow, scores: Sequence[float]) -> list[GameRow]:
    """Of a row that stands for several."""
    return [
        row._replace(place=place_of_game(n, row.place), score=score)
        for n, score in enumerate(scores, 1)
    ]


def games_from_json(
    rows: Iterable[Sequence[Any]], name: Callable[..., Name] = Name
) -> list[GameRow]:
    """`name` may be a cache, so that many rows share one."""
    return [
        GameRow(_place(place), name(*first), name(*second), score, day and _day(day), *rest)
        for place, first, second, score, day, *rest in rows
    ]


class RowSide(NamedTuple):
    """What a row says beyond its game, which helps to tell whether another has the same one."""

    has_a_player: bool  # whose row it is, which a table of White and Black does not say
    is_a_log: bool  # the other column is the Opponent, and not just Player 2
    is_a_form: bool
    is_turned: bool  # the row's player had Black, so is the game's second
    only_did_not_win: bool  # which leaves a draw open
    game: str
    round: str

    @staticmethod
    @lru_cache(maxsize=1024)
    def unpacked(text: str) -> "RowSide":
        return RowSide(*json.loads(text))


class Interpretation(StrEnum):
    TWO_DRAWS = "draws"
    A_WIN_EACH = "each"
    TWO_WINS = "wins"
    ONE_GAME = "one"
    SAME_GAME = "same"
    ANOTHER_GAME = "another"


class Unclear(NamedTuple):
    """A result that can be read in several ways, of which the organiser picks one."""

    place: StoredPlace
    question: str
    readings: Mapping[str, Sequence[float]]  # the first player's score in each game, by answer


class RosterRow(NamedTuple):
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
    particulars: Mapping[str, Any] | None = None
    is_off_page: bool = False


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
    """A tournament that comes with a batch. Only `bot.imports.events` reads its content."""

    lines: list[str]  # for the preview
    salt: str  # keeps its rows apart from another event's like ones
    last_day: int  # by which its games were played
    own_results: list[int]  # of the version of it that is here already
    content: dict[str, Any]
    rates_newcomers: bool = False  # they start from its ratings, which are otherwise only offered


@dataclass
class Batch:
    """All that one sheet or file holds, before it meets the ledger."""

    day: int
    pool: str
    entries: list[GameRow] = field(default_factory=list)
    roster: list[RosterRow] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # understood, and not to be rated
    notes: list[str] = field(default_factory=list)  # what was assumed
    problems: list[str] = field(default_factory=list)  # any of these stops the whole batch
    origin: str = ""  # stands in for the date, to recognise an undated file on another day
    roster_pool: str | None = None  # `pool` if it was named: their ratings are for that alone
    seasons: list[ClosedSeason] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # columns and remarks that had no effect
    links: dict[StoredPlace, str] = field(default_factory=dict)  # each game's address
    clocks: dict[StoredPlace, str] = field(default_factory=dict)  # a linked game's TimeControl
    accounts: dict[str, str] = field(default_factory=dict)  # such as "lichess:ann", by PGN name
    sides: list[str] = field(default_factory=list)  # each game's RowSide, if it has one, packed
    side_ratings: dict[str, float] = field(default_factory=dict)  # in a crosstable, by name
    prose: dict[StoredPlace, str] = field(default_factory=dict)  # lines let pass as text
    is_sheet: bool = False
    is_export: bool = False  # Kibitz wrote it, so its names are to be taken as they stand
    needs_date_order: bool = False  # that would settle one of the problems
    forfeits: list[GameRow] = field(default_factory=list)
    entrants: list[Name] = field(default_factory=list)  # of the event, with games or without
    event: EventFile | None = None
    is_undated: bool = False  # nobody gave `day`, which is the day that it was read
    unread: list[str] = field(default_factory=list)  # rows that the rest can be recorded without
    unclear: list[Unclear] = field(default_factory=list)
    given_ratings: dict[str, int] = field(default_factory=dict)  # beside a name in a game's row
    numbers: dict[StoredPlace, int] = field(default_factory=dict)  # of an export's games
    cargo: Cargo | None = None

    def with_entries(self, entries: list[GameRow]) -> Self:
        """Each keeps its side."""
        by_place = {e.place: side for e, side in zip(self.entries, self.sides, strict=False)}
        sides = [by_place.get(row.place, "") for row in entries] if by_place else []
        return replace(self, entries=entries, sides=sides)

    def has_no_date(self, row: GameRow) -> bool:
        return self.is_undated and row.day is None

    def to_json(self) -> dict[str, Any]:
        """The first release's fields keep their form, so the rows' typed places stand apart."""
        return vars(self) | {
            "entries": [(str(row.place), *row[1:]) for row in self.entries],
            "places": [row.place for row in self.entries],
            "roster": [],
            "numbers": {},
            "listings": self.roster,
            **{key: list(getattr(self, key).items()) for key in _BY_PLACE},
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        for row, place in zip(data["entries"], data.pop("places", ()), strict=False):
            row[0] = place
        roster = [RosterRow(Name(*name), *rest) for name, *rest in data.pop("listings", ())]
        # The first release stored only names and starting ratings.
        starts = [RosterRow(Name(*name), rating, is_start=True) for name, rating in data["roster"]]
        converted: dict[str, Any] = {
            "entries": games_from_json(data["entries"]),
            "forfeits": games_from_json(data.get("forfeits", ())),
            "entrants": [Name(*name) for name in data.get("entrants", ())],
            "event": EventFile(*data["event"]) if data.get("event") else None,
            "cargo": Cargo(*data["cargo"]) if data.get("cargo") else None,
            "roster": roster or starts,
            "seasons": [ClosedSeason(*season) for season in data.get("seasons", ())],
            "unclear": [Unclear(_place(place), *rest) for place, *rest in data.get("unclear", ())],
            **{key: _by_place(data.get(key, ())) for key in _BY_PLACE},
        }
        return cls(**data | converted)


def _by_place(stored: Any) -> dict[StoredPlace, str]:
    return stored if isinstance(stored, dict) else {_place(place): text for place, text in stored}
