"""A table with a game in each row."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

from bot.club.dates import in_zone, time_of_day
from bot.club.players.names import Name
from bot.club.settings import HIGHEST_RATING, LOWEST_RATING
from bot.club.values import NAME_LENGTH, State
from bot.errors import KibitzError
from bot.games.links import ChesscomGame, LichessGame, find_links
from bot.imports.batch import Batch, GameRow, Place, StoredPlace
from bot.imports.read.dates import ROUND, WEEKDAY, Calendar, all_readings, date_in_a_title
from bot.imports.read.sheets.remarks import SAYS_DRAWN, SAYS_UNRATED
from bot.imports.read.tables.columns import Columns, Row, TableKind, cell_at, folded
from bot.imports.read.tables.scores import ScoreColumns, points, yes_or_no
from bot.imports.read.tables.tables import HAS_A_SCORE, FileTable, joined
from bot.imports.read.unrated import ABSENT, FORFEIT_WORDS, UNPLAYED, Unrated, why_unrated
from bot.teams.card import MOST_BOARDS
from bot.text import counted, one_line

_UNCOUNTED = set(State) - {State.COUNTED}
_IS_WHITE = dict.fromkeys(("w", "white", "weiß", "weiss", "blanc", "wit"), True) | dict.fromkeys(
    ("b", "black", "s", "schwarz", "noir", "zwart"), False
)
_ROUND_ROW = re.compile(rf"{ROUND}\.? ?\d|\d+\. ?{ROUND}\b", re.IGNORECASE)
_DATE_ROW = re.compile(rf"(?:{WEEKDAY}|date|played|on|\d\d:\d\d:00|\W)*", re.IGNORECASE)
# A game that was "postponed from May" has been played, so those words must be the whole remark.
_NOT_PLAYED = re.compile(rf"^(?:{UNPLAYED}|bye)$|\b(?:{FORFEIT_WORDS})\b", re.IGNORECASE)
_NOBODY = re.compile(rf"\(?(?:{ABSENT}|no show|walkover)\)?", re.IGNORECASE)
_DITTO = ('"', "''", "”", "〃", "ditto", "same")
_MOST_REMARKS_LISTED = 50
_MAY_RULE_OUT = ("remark", "kind", "state", "variant", "rated", "friendly")  # columns
_CHESS = re.compile(
    r"|standard(chess)?|chess|normal|classic(al)?|rapid|blitz|bullet|fromposition"
    r"|.*(960|fisc?her+andom|freestyle|chess9lx).*|frc|fischer|wildfr"
)
_OPPONENT = re.compile("opp|gegner|adversaire|against|(?:who|your)")
_NUMBER_LABEL = re.compile(rf"^(?:{ROUND}|r|game|#)\W*(?=\d)", re.IGNORECASE)
_SENT_AT = ("timestamp", "zeitstempel", "horodateur", "completiontime")  # as forms head it


def literal_name(text: str, user_id: str) -> Name:
    return Name(one_line(text, NAME_LENGTH), Name.read("", user_id).user_id)


def as_visitor(name: Name, rating: str) -> Name:
    """By what an export has under a visitor's rating, which is nothing for one of the club's."""
    if not rating:
        return name
    if rating != "unrated" and not (
        rating.isdecimal() and LOWEST_RATING <= int(rating) <= HIGHEST_RATING
    ):
        raise KibitzError(
            f"“{one_line(rating, 30)}” is no visitor's rating. Write one, or unrated."
        )
    return Name(name.text, None, 0 if rating == "unrated" else int(rating))


def game_link(text: str) -> str | None:
    games = [link for link in find_links(text) if isinstance(link, LichessGame | ChesscomGame)]
    return games[0].url if len(games) == 1 else None


def why_not_chess(variant: str) -> str | None:
    if _CHESS.fullmatch(folded(variant)):
        return None
    return f"the variant {one_line(variant, 30)}"


def date_texts(table: FileTable, today: date) -> dict[str, None]:
    """Every date that a table of results may be read by, in order, once each."""
    if table.holds is not TableKind.RESULTS:
        return {}
    dated, stamped = table.columns.reader("date"), table.columns.reader("timestamp")
    texts = {_date_above(table): None}
    for _, row in table.rows:
        written = dated(row) or stamped(row)
        texts[written] = None
        if len(row) - row.count("") <= 2 and not all_readings(written, today):
            texts[date_in_a_title(joined(row))] = None
    return texts


def _date_above(table: FileTable) -> str:
    """Only a round's or a bare one: a title's date may be that of the printing."""
    for _, row in reversed(table.above):
        found = date_in_a_title(text := joined(row)[:200])
        if found and (_ROUND_ROW.match(text) or _DATE_ROW.fullmatch(text.replace(found, ""))):
            return found
    return ""


def _colour_reader(table: FileTable) -> Callable[[Row], str]:
    """Under "Side" there may be teams."""
    read = table.columns.reader("colour")
    written = (read(row).lower() for _, row in table.rows)
    if "colour" not in table.columns or not _IS_WHITE.keys().isdisjoint(written):
        return read
    table.columns.used.difference_update(table.columns.all("colour"))
    return table.columns.reader()


def _ratings_beside_names(columns: Columns) -> list[int]:
    """The first player's column and the second's, if there are just two."""
    assert columns.players
    found = sorted(columns.all("rating"))
    is_turned = columns.all(columns.players[1]) < columns.all(columns.players[0])
    return found[:: -1 if is_turned else 1] if len(found) == 2 else []


@lru_cache(maxsize=1024)
def _rules_out(remark: str) -> bool:
    return bool(SAYS_UNRATED.search(remark) or _NOT_PLAYED.search(remark))


def _read_name(text: str, user_id: str, is_export: bool) -> tuple[Name | None, Unrated | None]:
    """The player, if any, and why a game against that name is not rated."""
    if is_export:
        name = literal_name(text, user_id)
        return (name if name.text or name.user_id else None), None
    name = Name.read(text, user_id)
    why = Unrated.FORFEIT if _NOBODY.fullmatch(name.text) else why_unrated("", name.text)
    return name or None, why


class ResultsReader:
    def __init__(self, batch: Batch, table: FileTable, calendar: Calendar) -> None:
        self._batch, self._table, self._calendar = batch, table, calendar
        columns = table.columns
        assert columns.players
        self._kind, self._is_export = columns.players[0], columns.is_export
        self._scores, self._width = ScoreColumns(columns), columns.width
        self._first, self._second = map(columns.reader, columns.players)
        self._first_id, self._second_id = columns.reader("white_id"), columns.reader("black_id")
        self._date, self._timestamp = columns.reader("date"), columns.reader("timestamp")
        self._time, self._times = columns.reader("time"), dict[StoredPlace, int]()
        self._colour, self._colours_known = _colour_reader(table), columns.reader("colours_known")
        self._pool, self._link = columns.reader("pool"), columns.reader("link")
        self._state, self._variant = columns.reader("state"), columns.reader("variant")
        self._rated, self._friendly = columns.reader("rated"), columns.reader("friendly")
        self._remarks = columns.all("remark") + columns.all("kind")
        self._may_be_unrated = columns.has_any(*_MAY_RULE_OUT)
        # A large file says the same few things again and again.
        self._name = lru_cache(2**15)(partial(_read_name, is_export=columns.is_export))
        self._last_date = _date_above(table)
        self._inherited = self._stamped = self._black_winners = 0
        self._unheeded: dict[str, Place] = {}  # remarks, each with the first place that has it
        self._side = _side_reader(columns)
        self._visiting = columns.reader("white_visiting"), columns.reader("black_visiting")
        self._number = columns.reader("result_number")
        self._ratings = _ratings_beside_names(columns) if len(table.rows) <= MOST_BOARDS else []

    def read(self) -> dict[StoredPlace, int]:
        """Returns when the games were played or sent in, in seconds, where their rows say."""
        batch, columns = self._batch, self._table.columns
        links_before, scores = len(batch.links), self._scores
        if scores.are_points and scores.are_running_totals(row for _, row in self._table.rows):
            batch.problems.append(
                f"{self._table.place(self._table.rows[0][0])} and below: the points do not add up "
                "to 1 a game, so they look like each player's total so far. Add a Result column."
            )
            return {}
        if self._side:
            batch.sides += [""] * (len(batch.entries) - len(batch.sides))
        for place, row in self._table.placed():
            try:
                self._read_row(place, row)
            except KibitzError as error:
                names = (one_line(name(row)) for name in (self._first, self._second))
                players = " – ".join(filter(None, names))
                where = f"{place} ({players})" if players else place
                batch.unread.append(f"{where}: {error}")
        if len(self._unheeded) <= _MOST_REMARKS_LISTED:
            columns.used.update(self._remarks)
            batch.ignored += [f"{at}: “{one_line(text)}”" for text, at in self._unheeded.items()]
        if len(batch.links) == links_before:
            columns.used.difference_update(columns.all("link"))
        if not self._times:
            columns.used.difference_update(columns.all("time"))
        if "date" in columns and not (self._stamped or self._times):
            columns.used.difference_update(columns.all("timestamp"))
        self._add_notes()
        return self._times

    def _add_notes(self) -> None:
        notes, unit = self._batch.notes, self._table.unit
        if self._inherited:
            rows = counted(self._inherited, unit)
            notes.append(f"The date above is used for {rows} without one.")
        if self._stamped and "date" in self._table.columns:
            rows = counted(self._stamped, unit)
            notes.append(f"The timestamp is used for {rows} without a date.")
        if self._scores.are_points:
            notes.append("The points beside each player are taken as the score of that game.")
        if self._scores.asks_if_won:
            notes.append("Under “Did you win?”, No is taken as a loss. For a draw, write Draw.")
        if self._black_winners:
            rows = counted(self._black_winners, unit)
            notes.append(f"0-1 beside a winner is taken as a win with Black, in {rows}.")

    def _read_row(self, place: Place, row: Row) -> None:
        first, why_not_first = self._name(self._first(row), self._first_id(row))
        second, why_not_second = self._name(self._second(row), self._second_id(row))
        no_score = self._scores.why_none(row)
        if (no_score or not (first and second)) and self._is_a_heading(row, first, second):
            self._read_heading(place, row)
            return
        written = self._date(row) or self._timestamp(row)
        if written.lower() in _DITTO:
            written = ""
        # Before anything can fail: a row that is left out still dates those below it.
        if written and all_readings(written, self._calendar.today):
            self._last_date = written
        if no_score and not self._is_export and not self._scores.written(row):
            no_score = self._misplaced_result(row) or no_score
        unrated = why_not_first or why_not_second or self._why_unrated(row) or no_score
        if written and not unrated:
            self._last_date = written
        if unrated:
            players = " – ".join(name.text for name in (first, second) if name and name.text)
            self._batch.skipped.append(f"{place}: {unrated}" + (f" ({players})" if players else ""))
            return
        day = self._calendar.day(self._last_date) if self._last_date else None
        if first is None or second is None:
            raise KibitzError("a player's name is missing.")
        if any(row[self._width :]):
            raise KibitzError("there are more cells than headings. Is a comma part of a name?")
        figures = [name.text for name in (first, second) if points(name.text) is not None]
        if len(figures) == 1 and not self._is_export:
            raise KibitzError(f"“{figures[0]}” is a number of points, and no player's name.")
        for name, at in zip((first, second), self._ratings, strict=False):
            if rated := re.match(r"\d{3,4}\b", cell_at(row, at)):
                self._batch.given_ratings[name.text] = int(rated[0])
        if self._is_export:
            first, second = (
                as_visitor(n, at(row))
                for n, at in zip((first, second), self._visiting, strict=True)
            )
            if (number := self._number(row)).isdecimal():
                self._batch.numbers[place] = int(number)
        self._add_game(place, row, first, second, day)
        self._add_time(place, row, day or 0)
        self._inherited += not written and day is not None
        self._stamped += bool(written) and not self._date(row)

    def _add_game(self, place: Place, row: Row, first: Name, second: Name, day: int | None) -> None:
        colour = self._colour(row)
        is_white = _IS_WHITE.get(colour.lower())
        if is_white is None and colour.strip("-–?"):
            raise KibitzError(f"“{one_line(colour, 30)}” is not a colour. Write white or black.")
        score = self._scores.first_score(row, first, second, is_white)
        if self._remarks:
            score = self._with_remarks(place, row, score)
        if self._kind == "winner" and is_white is None and self._scores.winner_had_black(row):
            is_white = False
            self._black_winners += 1
        is_turned = is_white is False and self._kind != "white"
        if is_turned:
            first, second, score = second, first, 1 - score
        known = is_white is not None or (self._kind == "white" and self._colours_known(row) != "no")
        pool = sys.intern(self._pool(row).lower()) or None
        self._batch.entries.append(GameRow(place, first, second, score, day, pool, known))
        if (address := self._link(row)) and (link := game_link(address)):
            self._batch.links[place] = link
        if self._side:
            self._batch.sides.append(self._side(row, is_turned, self._scores.only_did_not_win(row)))

    def _add_time(self, place: Place, row: Row, day: int) -> None:
        """A game may be sent in on a later day than its own, and never on an earlier one."""
        for text in (self._date(row), self._time(row), self._timestamp(row)):
            if text and (seconds := time_of_day(text)) is not None:
                days = (d.toordinal() for d in all_readings(text, self._calendar.today).values())
                late = min((sent - day for sent in days if sent >= day), default=0)
                self._times[place] = 86_400 * late + seconds
                return

    def _with_remarks(self, place: Place, row: Row, score: float) -> float:
        """A table of winners and losers has nowhere else to say that a game was drawn."""
        for remark in filter(None, (cell_at(row, index) for index in self._remarks)):
            if not SAYS_DRAWN.match(remark):
                if len(self._unheeded) <= _MOST_REMARKS_LISTED:
                    self._unheeded.setdefault(remark, place)
            elif self._kind == "winner" and not self._scores.written(row):
                score = 0.5
            elif score != 0.5:
                raise KibitzError(f"the remark “{one_line(remark)}” and the result disagree.")
        return score

    def _why_unrated(self, row: Row) -> str | None:
        if not self._may_be_unrated:
            return None
        if (state := self._state(row).lower()) in _UNCOUNTED:
            return state
        if (rated := self._rated(row)) and yes_or_no(rated, "Rated") is False:
            return "marked as not rated"
        if (friendly := self._friendly(row)) and yes_or_no(friendly, "Friendly"):
            return "marked as not rated"
        for index in self._remarks:
            if _rules_out(remark := cell_at(row, index)):
                return f"marked “{one_line(remark)}”"
        return why_not_chess(variant) if (variant := self._variant(row)) else None

    def _misplaced_result(self, row: Row) -> Unrated | None:
        """A row that is a cell short or long has a blank result, and yet is no fixture."""
        if stray := next(filter(HAS_A_SCORE.fullmatch, row), None):
            raise KibitzError(f"“{stray}” is not in the column of results. Is a cell missing?")
        return why_unrated(self._date(row))

    def _is_a_heading(self, row: Row, first: Name | None, second: Name | None) -> bool:
        filled = list(dict.fromkeys(filter(None, row)))
        if len(filled) == 1 or not (first or second or self._scores.written(row)):
            return True
        return len(filled) == 2 and bool(_ROUND_ROW.match(filled[0]) and date_in_a_title(filled[1]))

    def _read_heading(self, place: Place, row: Row) -> None:
        text, written = joined(row), self._date(row)
        if HAS_A_SCORE.search(text):
            raise KibitzError(
                f"“{one_line(text)}” has a result, but no two names in their columns."
            )
        found = written if all_readings(written, self._calendar.today) else date_in_a_title(text)
        self._last_date = found or self._last_date
        why = "the date of the games below" if found else "not a game"
        self._batch.skipped.append(f"{place}, “{one_line(text)}”: {why}")


def _side_reader(columns: Columns) -> Callable[[Row, bool, bool], str] | None:
    """Gives a row's side, packed. None for a table whose rows are each a game."""
    assert columns.players
    has_a_player = columns.players[0] == "player"
    is_a_form = any(folded(columns.header[i]) in _SENT_AT for i in columns.all("timestamp"))
    if not (has_a_player or is_a_form):
        return None
    opponent = folded(columns.cell(columns.header, "opponent")) if has_a_player else ""
    is_a_log = bool(_OPPONENT.match(opponent))
    game, round_ = (next(iter(columns.all(meaning)), None) for meaning in ("game", "round"))
    columns.used.update(index for index in (game, round_) if index is not None)

    @lru_cache(maxsize=1024)
    def packed(*own: bool | str) -> str:
        return json.dumps([has_a_player, is_a_log, is_a_form, *own])

    def side(row: Row, is_turned: bool, only_did_not_win: bool) -> str:
        numbers = (_number(cell_at(row, index)) for index in (game, round_))
        return packed(is_turned, only_did_not_win, *numbers)

    return side


def _number(text: str) -> str:
    """The same for R1, Round 1 and 1."""
    return _NUMBER_LABEL.sub("", text)


def with_local_times(table: FileTable, zone: str) -> FileTable:
    dated, own = {*table.columns.all("date"), *table.columns.all("timestamp")}, ZoneInfo(zone)
    texts = {row[index] for _, row in table.rows for index in dated if index < len(row)}
    if not (local := {text: new for text in texts if (new := in_zone(text, own)) != text}):
        return table
    rows = [
        (number, tuple(local.get(c, c) if index in dated else c for index, c in enumerate(row)))
        for number, row in table.rows
    ]
    return replace(table, rows=rows)


def in_time_order(entries: Sequence[GameRow], times: Mapping[StoredPlace, Any]) -> list[GameRow]:
    """Forms and sites list the newest first. A game without a time keeps its position."""
    ordered, days = list(entries), defaultdict[int | None, list[int]](list)
    for index, game in enumerate(entries):
        if game.place in times:
            days[game.day].append(index)
    for indexes in days.values():
        games = sorted((entries[index] for index in indexes), key=lambda game: times[game.place])
        for index, game in zip(indexes, games, strict=True):
            ordered[index] = game
    return ordered
