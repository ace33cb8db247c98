"""A club night's results, one game a line, as people write them."""

import re
from contextlib import suppress
from datetime import date

from bot.club.dates import AmbiguousDateError, Order, read_date, readings, spelt_out
from bot.club.players.names import Name
from bot.errors import KibitzError
from bot.games.results import SCORE
from bot.imports.batch import NEITHER, Batch, GameRow, Place, Unit, games_of, in_a_sentence
from bot.imports.read.dates import (
    ROUND,
    WEEKDAY,
    all_readings,
    date_in,
    date_in_a_title,
    like_a_date,
)
from bot.imports.read.sheets.lines import (
    GAP,
    TITLE_WORDS,
    VERSUS,
    WrittenGame,
    looks_like_a_game,
    names_a_result,
    read_line,
)
from bot.imports.read.sheets.remarks import Remarks, heads_unrated_games
from bot.imports.read.unrated import (
    BYE,
    FORFEIT,
    FORFEIT_WORDS,
    UNPLAYED,
    WALKOVER,
    Unrated,
    why_unrated,
)
from bot.text import normalise, one_line

BOX = 4000  # characters
_LONGEST_LINE = 200
_FORFEIT_SIGN = re.compile(rf"{GAP}(?:{FORFEIT})(?=$|[\s)])", re.IGNORECASE)
_FORFEIT_REMARK = re.compile(
    rf"\(?\b(?:(?:by|on|double) )?(?:{FORFEIT_WORDS})(?!\w)\)?", re.IGNORECASE
)
_UNRATED = {
    Unrated.BYE: re.compile(rf"\b(?:{BYE})\b", re.I),
    Unrated.FORFEIT: re.compile(rf"\b(?:{FORFEIT_WORDS})(?!\w)|{_FORFEIT_SIGN.pattern}", re.I),
    Unrated.NOT_PLAYED: re.compile(rf"{GAP}(?:{UNPLAYED})\)?$", re.I),
}
_SCORE = re.compile(SCORE)
_MARKDOWN = re.compile(r"\*\*|^#{1,3} ")
_ONLY_A_ROUND = re.compile(rf"{ROUND}\W*\d+\W*", re.I)
_SOME_EARLIER_DAY = re.compile(r"last (?:week|month|time|\w+day)\b|yesterday\b", re.I)
_LOOKS_AHEAD = re.compile(r"\b(?:next|see you|until|deadline|closed|resumes?|back on)\b", re.I)
_STANDINGS = re.compile(
    r"(?!.*\b(?:results|games|night)\b).*\b(?:standings?|leaderboard|tabelle|rangliste"
    r"|classement|(?:league|final) table|(?:points|scores?|table|stand) (?:after|so far))\b"
    r"|\W*(?:table|totals|rankings?|stand)\W*$",
    re.IGNORECASE,
)
_BYES = re.compile(r".*\bbyes\b", re.IGNORECASE)
_WORD = r"(?:[^\W\d½]|<@)"
_BETWEEN_TWO = re.compile(rf"{_WORD}.*(?:{VERSUS.pattern}|\s(?:{SCORE})\s)\W*{_WORD}", re.I)


def read_sheet(
    text: str,
    pool: str,
    today: date,
    played_on: date | None = None,
    usual_order: Order | None = None,
) -> Batch:
    """Without `played_on`, a date in a title line holds for the games below it."""
    batch = Batch((played_on or today).toordinal(), pool, is_undated=played_on is None)
    sheet = _SheetReader(batch, today, played_on, usual_order)
    for number, written in enumerate(normalise(text).split("\n"), 1):
        if re.search(r"\w", written):
            sheet.read(Place(Unit.LINE, number), written.strip())
    sheet.drop_title_date()
    if len(text) >= BOX - 2:  # Discord's form cuts a long paste off without a word
        full = f"The box holds {BOX:,} characters, and is full. Enter it in two parts."
        batch.problems.append(full)
    return batch


class _SheetReader:
    def __init__(
        self, batch: Batch, today: date, played_on: date | None, order: Order | None
    ) -> None:
        self._batch, self._today, self._played_on, self._order = batch, today, played_on, order
        self._day: int | None = None
        # Read only once a game needs it: the last line may well give next week's date.
        self._title_date: tuple[str, str] | None = None
        self._under_unrated_heading = False
        self._tallies: str | None = None  # what the last heading says that its lines are

    def read(self, place: Place, written: str) -> None:
        quoted = f"{place}, “{one_line(written)}”"
        try:
            self._read(place, quoted, written)
        except KibitzError as error:
            # A title that passed for a game must not be left out with the date of those below.
            if isinstance(error, AmbiguousDateError) or _may_be_a_title(written):
                self._add_problem(quoted, error)
            else:
                self._batch.unread.append(f"{quoted}: {error}")

    def _add_problem(self, quoted: str, error: KibitzError) -> None:
        self._batch.problems.append(f"{quoted}: {error}")
        self._batch.needs_date_order |= isinstance(error, AmbiguousDateError)

    def _read(self, place: Place, quoted: str, written: str) -> None:
        if len(written) > _LONGEST_LINE and _SCORE.search(written):
            raise KibitzError("That is too long for one game. Give each game a line.")
        whole = _MARKDOWN.sub("", written[:_LONGEST_LINE]).strip("`| ")
        remarks = Remarks()
        line = remarks.bare(whole)
        unrated = next((why for why, sign in _UNRATED.items() if sign.search(whole)), None)
        if unrated and not (unrated is Unrated.BYE and _is_played_despite_a_bye(line)):
            self._batch.skipped.append(f"{quoted}: {unrated}")
            if unrated is Unrated.FORFEIT:
                self._batch.forfeits.append(_read_forfeit(place, whole))
        elif tallies := _tallies_below(line):
            self._tallies = tallies
            self._batch.skipped.append(f"{quoted}: {tallies}")
        elif self._tallies and _is_a_tally(whole):
            self._batch.skipped.append(f"{quoted}: {self._tallies}")
        elif played := read_line(line, remarks):
            self._tallies = None
            self._batch.given_ratings |= _ratings_beside(played, whole)
            self._add_games(place, quoted, played, remarks)
        elif looks_like_a_game(line):
            raise KibitzError(
                "I see no result of one game. Write it like Ann - Ben 1-0, a line for each game."
            )
        else:
            self._add_text(place, quoted, whole)

    def _add_text(self, place: Place, quoted: str, line: str) -> None:
        written = date_in_a_title(line)
        if not written and (vague := _SOME_EARLIER_DAY.match(line)):
            written = vague[0]  # which will be asked for, if a game follows
        what = "text with a date" if written else "text, not a game"
        self._batch.skipped.append(f"{quoted}: {what}")
        self._batch.prose[place] = line
        self._tallies = None
        if not _ONLY_A_ROUND.fullmatch(line):
            self._under_unrated_heading = heads_unrated_games(line)
        if not written:
            if numbers := like_a_date(line):
                self._batch.ignored.append(f"{place}: “{numbers}”, which is not taken for a date")
            return
        if self._played_on or _LOOKS_AHEAD.search(line):
            self._batch.ignored.append(f"{quoted}: its date")
        else:
            self.drop_title_date()
            self._title_date = quoted, written

    def drop_title_date(self) -> None:
        if self._title_date:
            self._batch.ignored.append(f"{self._title_date[0]}: its date, as no game is below it")
            self._title_date = None

    def _add_games(self, place: Place, quoted: str, played: WrittenGame, remarks: Remarks) -> None:
        batch = self._batch
        if remarks.is_unrated or self._under_unrated_heading:
            why = (
                "marked as not rated" if remarks.is_unrated else "under a heading of unrated games"
            )
            batch.skipped.append(f"{quoted}: {why}")
            return
        written = remarks.date
        day = self._date(written, in_a_sentence(place)) if written else self._day_of_title()
        scores = played.scores * remarks.times
        batch.entries += games_of(GameRow(place, *played[:2], 0, day, None, False), scores)
        if len(scores) > 1:
            batch.notes.append(f"{quoted}: taken as {len(scores)} games.")
        if played.note:
            batch.notes.append(f"{quoted}: {played.note}.")
        if remarks.ignored:
            ignored = ", ".join(f"“{one_line(remark)}”" for remark in remarks.ignored)
            batch.ignored.append(f"{place}: {ignored}")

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
        self._batch.notes.append(f"{note}.")
        return day.toordinal()


def _ratings_beside(played: WrittenGame, line: str) -> dict[str, int]:
    found = {}
    for text in (played.first.text, played.second.text):
        name = r"\s+".join(map(re.escape, text.split()))
        if rated := re.search(rf"(?<!\w){name},?[\s(\[]+([12]?\d{{3}})(?![\d/.-])", line):
            found[text] = int(rated[1])
    return found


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


def _read_forfeit(place: Place, line: str) -> GameRow:
    """Who won, for a tournament board. Its names are empty if the line does not say clearly."""
    sign = _FORFEIT_SIGN.search(line)
    winner = sign and re.search(f"[+1]|{WALKOVER}", sign[0], re.IGNORECASE)
    score = "0-1" if winner and winner.start() else "1-0"
    scored, remarks = _FORFEIT_REMARK.sub("", _FORFEIT_SIGN.sub(score, line)), Remarks()
    with suppress(KibitzError):
        played = read_line(remarks.bare(scored.strip(" ,")), remarks)
        if played and len(played.scores) == 1 and played.scores[0] != 0.5:
            points = NEITHER if sign and not winner else played.scores[0]
            return GameRow(place, played.first, played.second, points, None, None, False)
    return GameRow(place, Name(""), Name(""), NEITHER, None, None, False)


def _tallies_below(line: str) -> str | None:
    """What the rest of this line and those under it are, if it says that they are no games."""
    if _is_a_game(line):
        return None
    return "standings" if _STANDINGS.match(line) else "byes" if _BYES.match(line) else None


def _is_a_tally(line: str) -> bool:
    """Of a line under such a heading: one that is neither a further heading nor plainly a game."""
    words = re.sub(rf"\b{WEEKDAY}\b", "", line.replace(date_in(line), ""), flags=re.IGNORECASE)
    is_a_heading = TITLE_WORDS.search(line) or not re.search(_WORD, words)
    return bool(re.search(r"[\d½=]", line)) and not (is_a_heading or _is_a_game(line))


def _is_a_game(line: str) -> bool:
    has_a_result = re.search(rf"{SCORE}|\s(?:½|1/2|=)(?:\s|$)", line)
    return bool(has_a_result and _BETWEEN_TWO.search(line)) or names_a_result(line)
