"""A league's match card: a board to a row, with the teams' names as its headings."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from bot.club.values import NAME_LENGTH
from bot.errors import KibitzError, remarking
from bot.games.results import DASH_CHARACTERS, DASHES, SCORE, read_result
from bot.imports.read.dates import WEEKDAY, date_in_a_title
from bot.imports.read.files import is_a_page, is_workbook, refuse_other_kinds
from bot.imports.read.ratings import read_rating
from bot.imports.read.tables.cells import lines_of, workbook_sheets
from bot.imports.read.tables.columns import Row, read_heading
from bot.imports.read.tables.scores import points
from bot.imports.read.tables.web_pages import page_tables
from bot.imports.read.unrated import FORFEIT, FORFEIT_WORDS, UNPLAYED, WALKOVER
from bot.scoring.rounding import whole
from bot.spreadsheets import unguarded
from bot.teams.card import MOST_BOARDS, CardLine, CardPlayer, MatchCard
from bot.text import decode_file, normalise, one_line

_MOST_BYTES, _MOST_ROWS, _LONGEST = 2_000_000, 200, 300
_EXAMPLE = "Write each board like: 1. Ann Lee 1-0 Otto Vane (1880)"
_MARKS = {"1-0": "10", "0-1": "01", "1/2-1/2": "=="}
_SUM = r"(?:\d{1,2}(?: ?½|[.,][05])?|½)"
_TOTAL = re.compile(rf"(?<![\w.,/:-])({_SUM}) ?[{DASHES}:] ?({_SUM})(?![\w/:-])")
_TOTALS_ROW = re.compile(
    r"\W*(?:totals?|average|(?:final |match )?(?:score|result)|sum|gesamt|schnitt|gemiddelde?)\b",
    re.I,
)
_VERSUS = rf"(?-i:v\.?)|vs\.?|versus|[{DASHES}:]+"  # a capital V is an initial
# What a spreadsheet makes of 1-0 or 1/2.
_A_DATE = r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}[\d: ]*|[a-z]{3}-\d\d|\d\d?-[a-z]{3}|.*\(a time\)"
_NUMBER = re.compile(
    r"(?:(?:board|bd?|brett)\.? ?)?(?:\d{1,2}\.(?=\d))?(\d{1,2})[.):]?(?= |\(|$)", re.I
)
_DATED = re.compile(r"\d\d?[./]\d\d?[./]\d{2,4}\b|\d\d?\.? [^\W\d]+(?: 20\d\d\b|$)")
_A_V = re.compile(r"\s(?:v|[Vv]s)\.?\s")
_IN_WORDS = re.compile(r"\b(?:beat|won|lost|drew)\b")
_RATED = r"(?:[12]\d{3}|3[0-4]\d\d|[1-9]\d\d)[A-Za-z*?]?"
_NO_RATING = r"0{3,4}\*?|unr(?:ated)?\.?|u/?g|ungraded|n/a|new"
_EMPTY_SEAT = r"no player|nobody|absent|not named|nicht besetzt|n\.? ?n\.?|bye"
_APART = re.compile(
    rf"(?:^|(?<=[\s,)]))\(?({FORFEIT}|{SCORE}|{_VERSUS}|{_RATED}|0{{3,4}}|unrated|{UNPLAYED})\)?(?=$|[\s,])"
    rf"|[(\[]([^()\[\]]*)[)\]]|\s(?:by )?({FORFEIT_WORDS}|kl\.?|drawn?|remise?)$",
    re.IGNORECASE,
)
_HOW_IT_ENDED = re.compile(r",? (?:on time|by (?:resignation|agreement|checkmate))$", re.I)
_WHOSE_RATING = re.compile(r"(?<=\()(?:ECF|FIDE|USCF|DWZ|Elo|ca?\.?|~) ?(?=\d{3,4}\))", re.I)
# Around the teams' names in a header that is lined up with spaces.
_BESIDE_A_TEAM = re.compile(
    r"^(?:(?:board|bo\.|brett|rating|rtg|dwz|elo) )+(?:\d+ )?|^\d+ (?=.* rtg$)"
    r"|(?: (?:rating|rtg|dwz|elo))+$",
    re.IGNORECASE,
)
_COLOURS = dict.fromkeys(("w", "white"), True) | dict.fromkeys(("b", "black"), False)
_HEADINGS = re.compile(r"bo?\.?|bd\.?|brett|team|heim|gast|code|(?:home|away) \w+|\w+ code", re.I)


class _Piece(Enum):
    RESULT = auto()
    FORFEIT = auto()
    POINT = auto()
    DIVIDER = auto()
    RATING = auto()
    COLOUR = auto()
    NOBODY = auto()
    NAME = auto()
    CAPITALS = auto()  # a title or a federation, unless a name is missing
    DATE = auto()
    OTHER = auto()


_KINDS = [
    (kind, re.compile(pattern, re.IGNORECASE))
    for kind, pattern in (
        (_Piece.FORFEIT, FORFEIT),
        (_Piece.RESULT, rf"{SCORE}|drawn?|remise?"),
        (_Piece.POINT, r"[01](?:[.,]0)?|½|1/2|0?[.,]5|="),
        (_Piece.DATE, _A_DATE),
        (_Piece.DIVIDER, rf"{_VERSUS}|V|{UNPLAYED}"),
        (_Piece.RATING, rf"(?:{_RATED}|{_NO_RATING})(?: ?\([^()]*\))?|[12][,.]\d{{3}}|\d{{4}}\.0"),
        (_Piece.COLOUR, "w|b|white|black"),
        (
            _Piece.NOBODY,
            rf"def\.?|{FORFEIT_WORDS}|kl\.?|{_EMPTY_SEAT}",
        ),
        (_Piece.CAPITALS, "(?-i:[A-Z]{2,3})"),
        (_Piece.OTHER, r"\d*[A-Z]?|[^\w½]*"),
        (_Piece.NAME, r"<@!?\d+>|.*[^\W\d½].*[^\W\d½].*"),
    )
]


def check_card_size(size: int) -> None:
    if size > _MOST_BYTES:
        raise KibitzError(f"A match card can have up to {_MOST_BYTES // 10**6} MB.")


def read_card_file(data: bytes, encoding: str | None = None) -> MatchCard:
    """CSV, XLSX, text or a saved web page."""
    check_card_size(len(data))
    if is_workbook(data):
        return _only_card([[row for _, row in rows] for rows in workbook_sheets(data).values()])
    refuse_other_kinds(data)
    decoded = decode_file(data, encoding)
    remarks = decoded.remarks("send it again with the encoding option")
    with remarking(remarks):
        if is_a_page(decoded.text):
            tables = page_tables(decoded.text)
            card = _only_card([[*zip(t.titles), *(row for _, row in t.rows)] for t in tables])
        else:
            card = read_card_text(decoded.text)
    return replace(card, notes=[*remarks, *card.notes])


def read_card_text(text: str) -> MatchCard:
    lines = [line.rstrip("\n")[:_LONGEST] for line in lines_of(normalise(text)) if line.strip()]
    ways = [_split(lines[: _MOST_ROWS + 1], separator) for separator in "\t;|,"]

    def tabular(rows: Sequence[Row]) -> int:
        results = (_Piece.RESULT, _Piece.FORFEIT, _Piece.POINT)
        return sum(len(row) > 2 and any(_kind(c) in results for c in row[1:]) for row in rows)

    best = max(ways, key=tabular)
    return _only_card([best if tabular(best) else ways[0]])


def _split(lines: Sequence[str], separator: str) -> list[Row]:
    cells = (next(csv.reader([x], delimiter=separator, skipinitialspace=True), []) for x in lines)
    return [[unguarded(cell.strip()) for cell in row] for row in cells]


def _only_card(tables: Sequence[Sequence[Row]]) -> MatchCard:
    """A page has other tables too, whose faults do not matter if one is a card."""
    cards, refusals = [], []
    for rows in (rows for rows in tables if any(_has_a_result(row) for row in rows[:_MOST_ROWS])):
        try:
            cards.append(_CardReader().read(rows))
        except KibitzError as error:
            refusals.append(error)
    if len(cards) > 1:
        raise KibitzError(f"That has {len(cards)} match cards. Copy one, and paste it.")
    if not cards:
        raise refusals[0] if refusals else KibitzError(f"I see no board with a result. {_EXAMPLE}")
    return cards[0]


def _kind(text: str) -> _Piece:
    return next((kind for kind, pattern in _KINDS if pattern.fullmatch(text)), _Piece.OTHER)


def _pieces(cells: Row) -> Iterator[tuple[_Piece, str]]:
    for written in (" ".join(cell[:_LONGEST].split()) for cell in cells):
        cell = _WHOSE_RATING.sub("", _HOW_IT_ENDED.sub("", written))
        if (kind := _kind(cell)) not in (_Piece.NAME, _Piece.OTHER):
            yield kind, cell
            continue
        for index, part in enumerate(_APART.split(cell)):
            if text := (part or "").strip(" ,"):
                is_a_remark = index % 4 == 2 and _kind(text) is _Piece.NAME  # in brackets
                yield _Piece.OTHER if is_a_remark else _kind(text), text


def _has_a_result(row: Row) -> bool:
    kinds = [kind for kind, _ in _pieces(row)]
    is_scored = _Piece.RESULT in kinds or _Piece.FORFEIT in kinds or kinds.count(_Piece.POINT) > 1
    return is_scored and not {_Piece.NAME, _Piece.NOBODY, _Piece.CAPITALS}.isdisjoint(kinds)


@dataclass
class _CardReader:
    card: MatchCard = field(default_factory=lambda: MatchCard([]))
    boards: list[tuple[str, int | None, list[tuple[_Piece, str]]]] = field(default_factory=list)
    header: Row = ()
    title: str = ""  # that names the teams, with a v or their score between them

    def read(self, rows: Sequence[Row]) -> MatchCard:
        if len(rows) > _MOST_ROWS:
            raise KibitzError(f"That has over {_MOST_ROWS} rows. Send one match's card.")
        rows = [row for row in rows if any(row)]
        numbers = (_number_of(row) if _has_a_result(row) else 0 for row in rows)
        # A heading may have a score such as 1-0, but no board comes before the first.
        first = next((at for at, number in enumerate(numbers) if number == 1), 0)
        for at, row in enumerate(rows):
            text = " ".join(filter(None, row))
            if at < first and not self.boards and not _number_of(row):
                self._read_heading(row, text)
            else:
                self._read_row(row, text)
        if len(self.boards) > MOST_BOARDS:
            raise KibitzError(f"A match can have up to {MOST_BOARDS} boards.")
        # Whether a rating stands before its name, where no result divides the two sides.
        firsts = (
            next((k for k, _ in own if k in (_Piece.NAME, _Piece.RATING)), None)
            for *_, own in self.boards
        )
        ratings_lead, lines = _Piece.RATING in firsts, []
        for text, number, pieces in self.boards:
            try:
                lines.append(_line(number, pieces, ratings_lead))
            except KibitzError as error:
                raise KibitzError(f"“{one_line(text)}”: {error} {_EXAMPLE}") from None
        given = [line.number for line in lines if line.number]
        if len(set(given)) < len(given) or max(given, default=0) > MOST_BOARDS:
            raise KibitzError(
                f"The boards should each have their own number, up to {MOST_BOARDS}. "
                "Send one match, or one round, at a time."
            )
        if not lines:
            raise KibitzError(f"I see no board with a result. {_EXAMPLE}")
        return replace(self.card, lines=lines)

    def _read_row(self, row: Row, text: str) -> None:
        if _TOTALS_ROW.match(text) or (self.boards and _TOTALS_ROW.fullmatch(row[-1])):
            self._note_total(text)
            return
        first = next(index for index, cell in enumerate(row) if cell)
        numbered = None if re.match(SCORE, row[first]) else _NUMBER.match(row[first])
        rest = [row[first][numbered.end() :] if numbered else row[first], *row[first + 1 :]]
        pieces = self._pieces_under_the_header(rest, first)
        kinds, has_a_result = [kind for kind, _ in pieces], _has_a_result(rest)
        is_listed = numbered and (self.boards or numbered[1] == "1") and not _DATED.match(text)
        is_a_board = _Piece.NAME in kinds and (
            is_listed or self._is_unnumbered_board(row[first], text, kinds)
        )
        if has_a_result or is_a_board:
            self.boards.append((text, int(numbered[1]) if numbered else None, pieces))
        elif not self.boards and not _IN_WORDS.search(text):
            self._read_heading(row, text)
        elif _Piece.NAME not in kinds:
            self._note_total(text)
        else:
            self._note(f"“{one_line(text)}” is not read as a board.")

    def _is_unnumbered_board(self, start: str, text: str, kinds: Sequence[_Piece]) -> bool:
        """Of a row with no result. A message has other lines with a dash or a v in them."""
        if not self.boards:
            is_under_title = self.title and start not in self.title and not _TOTAL.search(text)
            return bool(is_under_title and _A_V.search(start))
        if _TOTAL.search(text) or _IN_WORDS.search(text):
            return True  # and refused
        is_paired = _Piece.DIVIDER in kinds and ": " not in text
        is_plain = _Piece.RATING in kinds or _A_V.search(text) or start != text
        return bool(is_paired and is_plain and (_Piece.RATING in kinds or not self.boards[-1][1]))

    def _note(self, note: str) -> None:
        self.card = replace(self.card, notes=list(dict.fromkeys([*self.card.notes, note])))

    def _pieces_under_the_header(self, cells: Row, first: int) -> list[tuple[_Piece, str]]:
        """Where the header says which columns are ratings, no other number is one."""
        headings = [read_heading(cell) for cell in self.header]
        rated = {at for at, h in enumerate(headings) if h and h.meaning in ("rating", "grade")}
        remarks = {at for at, h in enumerate(headings) if h and h.meaning == "remark"}
        if not (rated or remarks) or first + len(cells) != len(self.header):
            return list(_pieces(cells))
        pieces = []
        for at, cell in enumerate(cells, first):
            if at in rated:
                pieces += [(_Piece.RATING, cell)] * bool(cell.strip(DASH_CHARACTERS))
            elif at in remarks and _kind(cell) is _Piece.NAME:
                self._note(f"The remark “{one_line(cell)}” changes nothing.")
            elif not rated or _kind(cell) is not _Piece.RATING:
                pieces += _pieces([cell])
        return pieces

    def _read_heading(self, row: Row, text: str) -> None:
        if written := date_in_a_title(text):
            self.card = replace(self.card, written_date=self.card.written_date or written)
            row = [
                re.sub(rf"(?i)(?:\bon )?(?:{WEEKDAY},? )?{re.escape(written)}", "", c) for c in row
            ]
        cells = [cell.strip(f" ,;|{DASH_CHARACTERS}") for cell in row]
        if sum(map(bool, cells)) > 2:
            self.header = row
            names = [c for c in cells if re.search(r"[^\W\d½]", c) and not _is_a_heading(c)]
        else:
            line = " v ".join(filter(None, cells)).rpartition(": ")[2]
            names = re.split(rf"(?i)\s(?:{_VERSUS}|V(?= \S+ ))\s", _TOTAL.sub(" v ", line))
            names = [name.strip(" ,") for name in names if re.search(r"[^\W\d½]", name)]
            names = [_BESIDE_A_TEAM.sub("", name) for name in names]
        is_a_title = bool(_A_V.search(text) or _TOTAL.search(text))
        if len(names) == 2 and (is_a_title or self.header is row or not self.title):
            home, away = (one_line(name, NAME_LENGTH) for name in names)
            self.card = replace(self.card, teams=(home, away))
            self.title = text if is_a_title else self.title
            self._note_total(" ".join(cells))

    def _note_total(self, text: str) -> None:
        if found := _TOTAL.search(text):
            left, right = map(points, found.groups())
            if left is not None and right is not None:
                self.card = replace(self.card, total=(left, right))


def _number_of(row: Row) -> int:
    start = next(filter(None, row))
    found = None if re.match(SCORE, start) or _DATED.match(start) else _NUMBER.match(start)
    return int(found[1]) if found else 0


def _is_a_heading(cell: str) -> bool:
    return bool(read_heading(cell) or _HEADINGS.fullmatch(cell) or _kind(cell) is _Piece.DIVIDER)


def _line(number: int | None, pieces: list[tuple[_Piece, str]], ratings_lead: bool) -> CardLine:
    def places(*kinds: _Piece) -> list[int]:
        return [at for at, (kind, _) in enumerate(pieces) if kind in kinds]

    if len(places(_Piece.NAME, _Piece.NOBODY)) < 2:
        pieces = [(_Piece.NAME if kind is _Piece.CAPITALS else kind, text) for kind, text in pieces]
    marks, seats = _marks(pieces), places(_Piece.NAME)
    seats = seats if len(seats) > 1 else places(_Piece.NAME, _Piece.NOBODY)
    dividers = places(_Piece.RESULT, _Piece.FORFEIT) + places(_Piece.DIVIDER, _Piece.POINT)
    if len(seats) > 2:
        raise KibitzError("I see more than two names. Put each whole name in one cell.")
    if len(seats) == 2:
        last_left = seats[0] if ratings_lead else seats[1] - 1
        middle = next((at for at in dividers if seats[0] < at < seats[1]), last_left)
    else:
        middle = dividers[0] if dividers else len(pieces)
    left, right = (_player(half) for half in (pieces[: middle + 1], pieces[middle + 1 :]))
    if not dividers and len(seats) < 2:
        raise KibitzError("I see no result, and no two names.")
    is_unplayed = bool(places(_Piece.NOBODY)) and marks in ("10", "01")
    marks = {"10": "+-", "01": "-+"}[marks or ""] if is_unplayed else marks
    if marks in _MARKS.values() and not (left.name and right.name):
        raise KibitzError("A game needs two names. For an empty board, write Default.")
    colours = [(at <= middle) == _COLOURS[pieces[at][1].lower()] for at in places(_Piece.COLOUR)]
    return CardLine(number, (left, right), marks, colours[0] if len(set(colours)) == 1 else None)


def _player(pieces: Sequence[tuple[_Piece, str]]) -> CardPlayer:
    name = next((text for kind, text in pieces if kind is _Piece.NAME), "")
    written = [text for kind, text in pieces if kind is _Piece.RATING]
    if len(written) > 1:
        raise KibitzError("I see two ratings for one player. Keep the one that is to be used.")
    if number := re.search(r"(?<![\w@!])\d{4,}", name):
        raise KibitzError(f"{number[0]} is no rating.")
    rating = read_rating(re.sub(r"(?<=\S) ?\([^()]*\)$", "", written[0]))[0] if written else None
    name = re.sub(r"^(?:\d{1,3} )?(?:[WA]?[GIFCN]M (?=\S+ ))?| 0$", "", name)  # 0 is for unrated
    return CardPlayer(one_line(name, NAME_LENGTH), whole(rating) if rating and name else 0)


def _marks(pieces: Sequence[tuple[_Piece, str]]) -> str | None:
    results = [(kind, text) for kind, text in pieces if kind in (_Piece.RESULT, _Piece.FORFEIT)]
    each = [text for kind, text in pieces if kind is _Piece.POINT]
    if len(results) > 1:
        raise KibitzError("I see more than one result.")
    if results and results[0][0] is _Piece.FORFEIT:
        winner = re.search(f"[+1]|{WALKOVER}", results[0][1], re.IGNORECASE)
        return "--" if not winner else "-+" if winner.start() else "+-"
    if each == ["0", "0"] and not results:
        return "--"
    if written := results[0][1] if results else "-".join(each):
        if (len(each) == 1 and not results and written in "01") or not (
            result := read_result(written)
        ):
            raise KibitzError(f"{written} is not the result of one game.")
        return _MARKS[result]
    for kind, text in pieces:
        if kind is _Piece.NOBODY:
            raise KibitzError("Say who won by default, with 1-0 or 0-1.")
        if kind is _Piece.DATE:
            raise KibitzError("The spreadsheet turned that result into a date. Type it as text.")
        if total := _TOTAL.search(text):
            raise KibitzError(f"{total[0]} is not the result of one game.")
    return None
