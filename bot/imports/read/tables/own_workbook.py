"""The sheets and columns that only Kibitz's own workbook has."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.club.dates import readings
from bot.club.players.names import Name
from bot.club.players.particulars import LABELS, read_fact
from bot.club.settings import HIGHEST_K
from bot.club.values import NAME_LENGTH
from bot.errors import KibitzError
from bot.imports.batch import Batch, ClosedSeason, Place, RosterRow, SeasonStart, Unit, place_key
from bot.imports.parcels import MOST_UNPACKED, Cargo, from_cells
from bot.imports.read.tables.cells import Rows
from bot.imports.read.tables.columns import cell_at
from bot.imports.read.tables.results import as_visitor, literal_name
from bot.text import one_line

_WHO = ("Name", "Discord ID")
_RELEASED_ROSTER = (*_WHO, "Start rating", "Rating now")
ROSTER = (*_RELEASED_ROSTER, "Earlier games", "Tags", "Site names", "On roster")
POOL_STARTS = (*_WHO, "Pool", "Start rating", "Earlier games", "Games included")
SPELLINGS = (*_WHO, "Also written")
SEASONS = ("Season", "Last day", "Games on that day", "Minimum games")  # K may follow
SEASON_STARTS = (*_WHO, "Season", *POOL_STARTS[len(_WHO) :])
_FACTS = tuple(text[0].upper() + text[1:] for text in LABELS.values())
PARTICULARS = (*_WHO, *_FACTS, "Off the page", "Visitor rating")
EVENT_PLAYERS = (*_WHO, "Player number", "Visitor rating")
EVENTS = ("Event", "Title", "Packed, so change nothing")
_FIGURES = re.compile(r"([1-9]\d{2,3}(?:\.\d+)?) (\d{1,6}) (\d{1,6})")
_HANDLE = re.compile(r"(?:lichess|chesscom|discord):[\w.-]{1,40}")


@dataclass
class OwnSheets:
    """Set aside while the other tables are read, and then added to what they gave."""

    handles: dict[Name, list[str]] = field(default_factory=dict)
    standing: dict[Name, str] = field(default_factory=dict)  # yes, no or erased
    spellings: dict[Name, list[str]] = field(default_factory=dict)
    seasons: list[tuple[Place, Sequence[str]]] = field(default_factory=list)
    season_starts: list[tuple[Name, Sequence[str]]] = field(default_factory=list)
    particulars: dict[Name, Sequence[str]] = field(default_factory=dict)
    event_players: list[tuple[Name, Sequence[str]]] = field(default_factory=list)
    events: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def take_from(self, sheets: dict[str, Rows]) -> dict[str, Rows]:
        """Returns what is left for the ordinary readers."""
        left = {}
        for title, rows in sheets.items():
            if _begins(rows, SPELLINGS):
                for name, row in _named(rows):
                    spelling = one_line(cell_at(row, 2), NAME_LENGTH)
                    self.spellings.setdefault(name, []).append(spelling)
            elif _begins(rows, SEASONS):
                self.seasons += [(Place(Unit.ROW, n, one_line(title)), row) for n, row in rows[1:]]
            elif _begins(rows, SEASON_STARTS):
                self.season_starts += _named(rows)
            elif _begins(rows, PARTICULARS):
                for name, row in _named(rows):
                    self.particulars[as_visitor(name, cell_at(row, len(PARTICULARS) - 1))] = row
            elif _begins(rows, EVENT_PLAYERS):
                self.event_players += _named(rows)
            elif _begins(rows, EVENTS):
                for _, row in rows[1:]:
                    self.events.setdefault((row[0], cell_at(row, 1)), []).append(cell_at(row, 2))
            elif _begins(rows, ROSTER):
                at = ROSTER.index("Site names")
                for name, row in _named(rows):
                    self.handles[name] = _HANDLE.findall(cell_at(row, at).lower())
                    self.standing[name] = cell_at(row, at + 1).lower()
                left[title] = [(number, (*row[:at], *row[at + 2 :])) for number, row in rows]
            else:
                if _begins(rows, _RELEASED_ROSTER):
                    self.standing |= {name: "no" for name, _ in _named(rows)}
                left[title] = rows
        return left

    def add_to(self, batch: Batch) -> None:
        for index, row in enumerate(batch.roster if self.standing else ()):
            standing = self.standing.get(row.name, "yes")
            batch.roster[index] = row._replace(
                handles=(*row.handles, *self.handles.get(row.name, ())),
                spellings=tuple(self.spellings.pop(row.name, ())),
                is_on_roster=standing not in ("no", "erased"),
                is_erased=standing == "erased",
            )
            if noted := self.particulars.pop(row.name, None):
                batch.roster[index] = _with_particulars(batch, batch.roster[index], noted)
        for player, noted in self.particulars.items():
            if player.visiting is None:
                batch.skipped.append(f"The particulars of {player.text}: not on the roster")
            else:
                visitor = RosterRow(player, None, is_on_roster=False)
                batch.roster.append(_with_particulars(batch, visitor, noted))
        if self.events:
            self._add_cargo(batch)
        for player in self.spellings:
            batch.skipped.append(f"The spellings of {player.text}: not on the roster")
        starts = self._starts_by_season(batch)
        for place, cells in self.seasons:
            name, day, games, minimum, k = (cell_at(cells, at) for at in range(len(SEASONS) + 1))
            days = set(readings(day).values())
            are_numbers = re.fullmatch(r"\d{0,6} \d{0,3}0?", f"{games} {minimum}")
            if not (name and len(days) == 1 and are_numbers):
                batch.problems.append(f"{place}: a season needs a name, a date and whole numbers.")
                continue
            if k and not (re.fullmatch(r"\d+(\.\d+)?", k) and float(k) <= HIGHEST_K):
                batch.problems.append(f"{place}: a season's K is a number up to {HIGHEST_K}.")
                continue
            last_day, on_that_day = days.pop().toordinal(), int(games) if games else None
            name = one_line(name, NAME_LENGTH)
            kept = starts.get(name, ()), float(k) if k else None
            season = ClosedSeason(name, last_day, on_that_day, int(minimum or 0), *kept)
            batch.seasons.append(season)

    def _add_cargo(self, batch: Batch) -> None:
        parcels, room = [], MOST_UNPACKED
        for (_, title), cells in self.events.items():
            parcel, size = from_cells(one_line(title), cells, room)
            parcels.append(parcel)
            room -= size
        numbers: dict[Name, list[int]] = {}
        for name, row in self.event_players:
            if not cell_at(row, 2).isdecimal():
                raise KibitzError(f"In the sheet Event players, {name.text} has lost their number.")
            numbers.setdefault(as_visitor(name, cell_at(row, 3)), []).append(int(row[2]))
        batch.entrants = list(numbers)
        games = {place_key(place): number for place, number in batch.numbers.items()}
        batch.cargo = Cargo(parcels, list(numbers.values()), games)
        # A ladder's steps and a round stand among the results in the order of their reporting.
        in_order = sorted(batch.entries, key=lambda row: batch.numbers.get(row.place, math.inf))
        ordered = batch.with_entries(in_order)
        batch.entries, batch.sides = ordered.entries, ordered.sides

    def _starts_by_season(self, batch: Batch) -> dict[str, list[SeasonStart]]:
        starts: dict[str, list[SeasonStart]] = {}
        listed = {row.name for row in batch.roster}
        for name, row in self.season_starts:
            if name not in listed:
                batch.skipped.append(f"The season's start of {name.text}: not on the roster")
                continue
            season, pool, *rest = (cell_at(row, i) for i in range(len(_WHO), len(SEASON_STARTS)))
            if figures := _FIGURES.fullmatch(" ".join(rest)):
                rating, games, included = float(figures[1]), int(figures[2]), int(figures[3])
                start = SeasonStart(name.text, name.user_id, pool, rating, games, included)
                starts.setdefault(season, []).append(start)
            else:
                batch.problems.append(
                    f"Season starts, {name.text}: it needs a rating and two whole numbers."
                )
        return starts


def _with_particulars(batch: Batch, player: RosterRow, row: Sequence[str]) -> RosterRow:
    facts = dict[str, str | int]()
    *cells, off_page, _ = (cell_at(row, at) for at in range(len(_WHO), len(PARTICULARS)))
    for key, written in zip(LABELS, cells, strict=True):
        try:
            facts |= {key: read_fact(key, written)} if written else {}
        except KibitzError as error:
            batch.problems.append(f"Particulars, {player.name.text}: {error}")
    return player._replace(particulars=facts, is_off_page=off_page.lower() not in ("", "no"))


def _begins(rows: Rows, header: tuple[str, ...]) -> bool:
    return bool(rows) and rows[0][1][: len(header)] == header


def _named(rows: Rows) -> Iterator[tuple[Name, Sequence[str]]]:
    return ((literal_name(row[0], cell_at(row, 1)), row) for _, row in rows[1:])
