"""A club night's results, one game a line, as people write them."""

import re
from datetime import date

from bot.club.dates import AmbiguousDateError, Order, read_date, readings, spelt_out
from bot.errors import KibitzError
from bot.games.results import SCORE
from bot.imports.batch import BYE, FORFEIT_WORDS, UNPLAYED, Batch, GameRow, games_of, why_unrated
from bot.imports.read.dates import ROUND, all_readings, date_in_a_title, like_a_date
from bot.imports.read.sheets.forfeits import SIGN, read_forfeit
from bot.imports.read.sheets.lines import GAP, WrittenGame, looks_like_a_game, read_line
from bot.imports.read.sheets.remarks import Remarks, heads_unrated_games
from bot.imports.read.sheets.tallies import is_a_tally, tallies_below
from bot.text import normalise, one_line

BOX = 4000  # characters
_LONGEST_LINE = 200
_UNRATED = {
    "a bye": re.compile(rf"\b(?:{BYE})\b", re.I),
    "a forfeit": re.compile(rf"\b(?:{FORFEIT_WORDS})(?!\w)|{SIGN.pattern}", re.I),
    "not played": re.compile(rf"{GAP}(?:{UNPLAYED})\)?$", re.I),
}
_SCORE = re.compile(SCORE)
_MARKDOWN = re.compile(r"\*\*|^#{1,3} ")
_ONLY_A_ROUND = re.compile(rf"{ROUND}\W*\d+\W*", re.I)
_SOME_EARLIER_DAY = re.compile(r"last (?:week|month|time|\w+day)\b|yesterday\b", re.I)
_LOOKS_AHEAD = re.compile(r"\b(?:next|see you|until|deadline|closed|resumes?|back on)\b", re.I)


def read_sheet(
    text: str,
    pool: str,
    today: date,
    played_on: date | None = None,
    usual_order: Order | None = None,
) -> Batch:
    """Without `played_on`, a date in a title line holds for the games below it."""
    sheet = _SheetReader(
        Batch((played_on or today).toordinal(), pool), today, played_on, usual_order
    )
    for number, written in enumerate(normalise(text).split("\n"), 1):
        if re.search(r"\w", written):
            sheet.read(f"Line {number}", written.strip())
    sheet.drop_title_date()
    sheet.batch.is_undated = played_on is None
    return sheet.batch


def _read_box(
    text: str, pool: str, today: date, played_on: date | None, usual_order: Order | None = None
) -> Batch:
    """A sheet from Discord's form, which cuts a long paste off without a word."""
    batch = read_sheet(text, pool, today, played_on, usual_order)
    if len(text) >= BOX - 2:
        batch.problems.append(
            f"The box holds {BOX:,} characters, and is full. Enter it in two parts."
        )
    return batch


class _SheetReader:
    def __init__(
        self, batch: Batch, today: date, played_on: date | None, order: Order | None
    ) -> None:
        self.batch, self._today, self._played_on, self._order = batch, today, played_on, order
        self._day: int | None = None
        # Read only once a game needs it: the last line may well give next week's date.
        self._title_date: tuple[str, str] | None = None
        self._under_unrated_heading = False
        self._tallies: str | None = None  # what the last heading says that its lines are

    def read(self, place: str, written: str) -> None:
        quoted = f"{place}, “{one_line(written)}”"
        try:
            self._read(place, quoted, written)
        except KibitzError as error:
            # A title that passed for a game must not be left out with the date of those below.
            if isinstance(error, AmbiguousDateError) or _may_be_a_title(written):
                self._add_problem(quoted, error)
            else:
                self.batch.unread.append(f"{quoted}: {error}")

    def _add_problem(self, quoted: str, error: KibitzError) -> None:
        self.batch.problems.append(f"{quoted}: {error}")
        self.batch.needs_date_order |= isinstance(error, AmbiguousDateError)

    def _read(self, place: str, quoted: str, written: str) -> None:
        if len(written) > _LONGEST_LINE and _SCORE.search(written):
            raise KibitzError("That is too long for one game. Give each game a line.")
        whole = _MARKDOWN.sub("", written[:_LONGEST_LINE]).strip("`| ")
        remarks = Remarks()
        line = remarks.bare(whole)
        unrated = next((why for why, sign in _UNRATED.items() if sign.search(whole)), None)
        if unrated and not (unrated == "a bye" and _is_played_despite_a_bye(line)):
            self.batch.skipped.append(f"{quoted}: {unrated}")
            if unrated == "a forfeit":
                self.batch.forfeits.append(read_forfeit(place, whole))
        elif tallies := tallies_below(line):
            self._tallies = tallies
            self.batch.skipped.append(f"{quoted}: {tallies}")
        elif self._tallies and is_a_tally(whole):
            self.batch.skipped.append(f"{quoted}: {self._tallies}")
        elif played := read_line(line, remarks):
            self._tallies = None
            self._add_games(place, quoted, played, remarks)
        elif looks_like_a_game(line):
            raise KibitzError(
                "I see no result of one game. Write it like Ann - Ben 1-0, a line for each game."
            )
        else:
            self._add_text(place, quoted, whole)

    def _add_text(self, place: str, quoted: str, line: str) -> None:
        written = date_in_a_title(line)
        if not written and (vague := _SOME_EARLIER_DAY.match(line)):
            written = vague[0]  # which will be asked for, if a game follows
        what = "text with a date" if written else "text, not a game"
        self.batch.skipped.append(f"{quoted}: {what}")
        self.batch.prose[place] = line
        self._tallies = None
        if not _ONLY_A_ROUND.fullmatch(line):
            self._under_unrated_heading = heads_unrated_games(line)
        if not written:
            if numbers := like_a_date(line):
                self.batch.ignored.append(f"{place}: “{numbers}”, which is not taken for a date")
            return
        if self._played_on or _LOOKS_AHEAD.search(line):
            self.batch.ignored.append(f"{quoted}: its date")
        else:
            self.drop_title_date()
            self._title_date = quoted, written

    def drop_title_date(self) -> None:
        if self._title_date:
            self.batch.ignored.append(f"{self._title_date[0]}: its date, as no game is below it")
            self._title_date = None

    def _add_games(self, place: str, quoted: str, played: WrittenGame, remarks: Remarks) -> None:
        batch = self.batch
        if remarks.is_unrated or self._under_unrated_heading:
            why = (
                "marked as not rated" if remarks.is_unrated else "under a heading of unrated games"
            )
            batch.skipped.append(f"{quoted}: {why}")
            return
        day = self._date(remarks.date, place.lower()) if remarks.date else self._day_of_title()
        scores = played.scores * remarks.times
        batch.entries += games_of(GameRow(place, *played[:2], 0, day, None, False), scores)
        if len(scores) > 1:
            batch.notes.append(f"{quoted}: taken as {len(scores)} games.")
        if played.note:
            batch.notes.append(f"{quoted}: {played.note}.")
        if remarks.ignored:
            batch.ignored.append(
                f"{place}: " + ", ".join(f"“{one_line(r)}”" for r in remarks.ignored)
            )

    def _day_of_title(self) -> int | None:
        if self._title_date:
            (quoted, written), self._title_date = self._title_date, None
            try:
                self._day = self._date(written, "a title")
            except KibitzError as error:
                self._add_problem(quoted, error)
        return self._day

    def _date(self, written: str, source: str) -> int:
        day = read_date(written, self._today, self._order)
        note = f"The date {spelt_out(day)} is taken from {source}"
        if len(set(all_readings(written, self._today).values())) > 1:
            note += f", read {self._order} as this server is set to"
        if not readings(written) and re.search(r"\d", written):
            note += ", which gives no year"
        self.batch.notes.append(f"{note}.")
        return day.toordinal()


def _may_be_a_title(line: str) -> bool:
    written = date_in_a_title(line)
    return bool(written) and not _SCORE.search(line.replace(written, ""))


def _is_played_despite_a_bye(line: str) -> bool:
    """Bye is also a surname."""
    try:
        played = read_line(line, Remarks())
    except KibitzError:
        return False
    return played is not None and not why_unrated("", played.first.text, played.second.text)
