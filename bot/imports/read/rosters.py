"""A table with a player in each row."""

import re
from collections.abc import Iterator

from bot.club.dates import Order
from bot.club.players.names import Name
from bot.club.ratings.elo import PROVISIONAL_GAMES
from bot.club.settings import LOWEST_RATING, OLD_GRADES_END
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.games.links import USERNAME
from bot.imports.batch import Batch, Place, RosterRow
from bot.imports.read.dates import date_in
from bot.imports.read.particulars import ParticularsReader
from bot.imports.read.ratings import THOUSANDS, is_unrated, rating_in, read_rating
from bot.imports.read.tables.columns import Row, cell_at, folded
from bot.imports.read.tables.results import literal_name
from bot.imports.read.tables.scores import yes_or_no
from bot.imports.read.tables.tables import FileTable, joined
from bot.text import counted, one_line

_SUMMARY = re.compile(
    r"(?:totals?|sum|average|mean|count|summe|durchschnitt)(?: (?:members|players|rating))?"
    r"(?:\W*|\W+\d.*)|\d+ (?:members|players)\b.*"
)
_BLANK = ("", "-", "–", "—", "?", "n/a", "none")
_PROFILES = {
    "lichess": re.compile(r"(?:https?://)?(?:www\.)?lichess\.org/@/([\w-]+)(?:[/?#].*)?"),
    "chesscom": re.compile(
        r"(?:https?://)?(?:www\.)?chess\.com/(?:[a-z-]{2,5}/)?members?/([\w-]+)(?:[/?#].*)?"
    ),
}
_NOT_A_NAME = re.compile(
    r"\W+|.*:|(?:junior|senior|adult|member|player|guest|reserve)s|(?:section|group|division) \w+",
    re.IGNORECASE,
)
_MOST_WORDS = 6
_A_GAME = re.compile(r"\d{1,3} ?[wbs] ?[01½=+-]|[WLD] ?\d{1,3}|[+=]\d{1,3}[wb]|[01½] ?- ?[01½]")


class RosterReader:
    def __init__(self, batch: Batch, table: FileTable, order: Order | None) -> None:
        self._particulars = ParticularsReader(batch, table, order)
        self._batch, self._table, self._columns = batch, table, table.columns
        columns = table.columns
        self._is_export = columns.is_export
        self._start, self._rated = columns.index("start"), self._rating_columns()
        self._given_name = columns.reader("given_name")
        if "given_name" not in columns and "surname" in columns:
            self._given_name = columns.reader("player")
        self._surname, self._id = columns.reader("surname", "player"), columns.reader("id")
        self._pool, self._tags = columns.reader("pool"), columns.reader("tags")
        self._games, self._included = columns.reader("games"), columns.reader("games_included")
        self._established = columns.reader("established")
        self._provisional = columns.reader("provisional")
        self._sites = {site: columns.reader(site) for site in ("discord", *_PROFILES)}
        self._has_details = columns.has_any(
            *self._sites, "id", "tags", "games", "games_included", "established", "provisional"
        )
        self._seen: dict[tuple[int | str, str | None], RosterRow] = {}
        self._from_current, self._is_standings = 0, columns.is_standings

    def _rating_columns(self) -> list[int]:
        """The likeliest first."""
        columns = self._columns
        if "start" in columns and "rating_now" in columns:
            columns.index("rating_now")
            return []
        found = columns.all("rating") or columns.all("rating_now")
        if "start" in columns:
            return found[:1]
        # A school grade is no rating, and under a bare "USCF" there may be membership numbers.
        found = found or [i for i in columns.all("grade") if self._reaches(i, LOWEST_RATING)]
        # Nor can an old three-digit grade stand in for a rating.
        for least in (OLD_GRADES_END, LOWEST_RATING):
            if rated := [index for index in found if self._reaches(index, least)]:
                break
        columns.used.update(rated or found[:1])
        return rated or found[:1]

    def _reaches(self, index: int, least: int) -> bool:
        numbers = (rating_in(cell_at(row, index)) for _, row in self._table.rows)
        return any(number and float(number[1]) >= least for number in numbers)

    def read(self) -> None:
        batch = self._batch
        if self._is_standings:
            batch.notes.append("That looks like standings, so it is a roster, with no games.")
        for place, row in self._table.placed():
            try:
                self._read_row(place, row)
            except KibitzError as error:
                batch.unread.append(f"{place}: {error}")
        if not self._rated:
            return
        heading = self._heading(self._rated[0])
        if self._from_current:
            self._columns.used.add(self._rated[0])
            players = counted(self._from_current, "player")
            batch.notes.append(f"“{heading}” is used for {players} without a starting rating.")
        ratings = [each.rating for each in self._seen.values() if each.rating]
        if "grad" in folded(heading) and ratings and max(ratings) < OLD_GRADES_END:
            batch.notes.append(f"“{heading}” looks like three-digit grades, and is not converted.")

    def _read_row(self, place: Place, row: Row) -> None:
        if self._is_standings and (game := next(filter(_A_GAME.fullmatch, row), None)):
            raise KibitzError(
                f"“{game}” looks like a game, in a column that I do not know. Head the rounds "
                "1, 2, 3 and so on, or remove them."
            )
        name = self._name(row)
        filled = [i for i in (self._start, *self._rated) if not is_unrated(cell_at(row, i))]
        source = filled[0] if filled else self._start
        written = cell_at(row, source)
        if not self._is_export and _SUMMARY.fullmatch(name_key(name.text)):
            self._batch.skipped.append(f"{place}: a summary")
            return
        if not (name or (self._is_export and name.text)):
            if not is_unrated(written):
                raise KibitzError("the name is missing.")
            self._batch.skipped.append(f"{place}, “{one_line(joined(row))}”: no name")
            return
        if not self._is_export and len(row) - row.count("") == 1 and _is_text(joined(row)):
            self._batch.skipped.append(f"{place}, “{one_line(joined(row))}”: text, not a player")
            return
        if any(row[self._columns.width :]) and not rating_in(written):
            raise KibitzError("there are more cells than headings. Is a comma part of a name?")
        rating, games = read_rating(written)
        is_start = self._start is not None and source == self._start
        player = RosterRow(name, rating, games, self._pool(row).lower() or None, is_start)
        if self._has_details:
            tags = map(one_line, re.split("[,;]", self._tags(row)))
            player = player._replace(
                games=self._games_played(row, games),
                games_included=_count(self._included(row)) or 0,
                handles=tuple(self._handles(place, row)),
                tags=tuple(dict.fromkeys(filter(None, tags))),
            )
        if not self._is_export:
            names = (Name.read(part(row)).text for part in (self._given_name, self._surname))
            player = player._replace(particulars=self._particulars.read(place, row, *names) or None)
        if len(self._rated) > 1:
            player = player._replace(ratings=tuple(self._ratings(place, row)))
        key = name.user_id or name_key(name.text), player.pool and name_key(player.pool)
        earlier = self._seen.setdefault(key, player)
        if earlier.rating != rating and not self._is_export:
            if rating is None:
                self._batch.skipped.append(f"{place}: {name.text} is listed above, with a rating")
                return
            if earlier.rating is not None:
                raise KibitzError(f"{name.text} is listed twice, with different ratings.")
            self._seen[key] = player
        self._from_current += self._start is not None and not is_start
        self._batch.roster.append(player)

    def _heading(self, index: int) -> str:
        return one_line(self._columns.header[index], 30)

    def _ratings(self, place: Place, row: Row) -> Iterator[tuple[str, float, int | None]]:
        headings = list(map(self._heading, self._rated))
        for index, heading in zip(self._rated, headings, strict=True):
            name = heading if headings.count(heading) == 1 else f"{heading} (column {index + 1})"
            try:
                rating, games = read_rating(cell_at(row, index))
            except KibitzError as error:
                self._batch.ignored.append(f"{place}, under {name}: {error}")
                continue
            if rating is not None:
                yield name, rating, self._games_played(row, games)

    def _name(self, row: Row) -> Name:
        text = f"{self._given_name(row)} {self._surname(row)}"
        if self._is_export:
            return literal_name(text, self._id(row))
        user_id = self._id(row)
        if (discord := self._sites["discord"](row)) and not Name.read("", user_id).user_id:
            user_id = discord
        return Name.read(text, user_id)

    def _games_played(self, row: Row, by_suffix: int | None) -> int | None:
        games = _count(self._games(row))
        games = by_suffix if games is None else games
        established = yes_or_no(self._established(row), "Established")
        if established or yes_or_no(self._provisional(row), "Provisional") is False:
            return max(games or 0, PROVISIONAL_GAMES)
        return games

    def _handles(self, place: Place, row: Row) -> Iterator[str]:
        for site, cell in self._sites.items():
            written = cell(row) or (self._id(row) if site == "discord" else "")
            if written.lower() in _BLANK or (site == "discord" and Name.read("", written).user_id):
                continue
            if handle := _handle(site, written.lower()):
                yield f"{site}:{handle}"
            else:
                self._batch.ignored.append(f"{place}: “{one_line(written)}” is not an account")


def _is_text(cell: str) -> bool:
    """A heading or a footnote, which would otherwise pass for an unrated player."""
    return bool(_NOT_A_NAME.fullmatch(cell) or date_in(cell)) or len(cell.split()) > _MOST_WORDS


def _handle(site: str, text: str) -> str | None:
    name = text.removeprefix("@")
    if site == "discord":
        # A spreadsheet rounds a bare id to something like 1.2e+17.
        found = re.fullmatch(r"([\w.]{2,32})(?:#\d{1,4})?", name)
        return found[1] if found else None
    if profile := _PROFILES[site].fullmatch(text):
        name = profile[1]
    return name if USERNAME.fullmatch(name) else None


def _count(written: str) -> int | None:
    if written.lower() in _BLANK:
        return None
    if not (number := re.fullmatch(r"(\d{1,6})(?:[.,]0{1,2}|\+)?", THOUSANDS.sub("", written))):
        raise KibitzError(f"“{one_line(written, 30)}” is not a number of games.")
    return int(number[1])
