"""What a sheet's line says besides its game: taken out of the names, then obeyed or listed."""

import re
from dataclasses import dataclass, field

from bot.games.results import DASH_CHARACTERS, DASHES, SCORE
from bot.imports.read.dates import ROUND, WEEKDAY, find_date

_LABEL = re.compile(
    rf"(?:{ROUND}|r|game|match|board|bd|brett|table)\.? ?\d{{1,3}}(?:[.):,]\s*|\s+)"
    rf"(?:[{DASHES}]\s+)?(?=[^\W\d]|<@|@|\d{{1,3}}[.)])",
    re.I,
)
_LEAD = re.compile(r"(?:(?!1/2)\d\d?/\d\d?:?|\d\d?:\d\d ?(?:[ap]m)?|[2-9][x×]) +(?=[^\W\d]|<@)")
_BOARD = re.compile(
    rf"(?:[#b]?\d{{1,3}}(?:\.\d{{1,2}})?(?:[.):]\s*|\s+)(?:[{DASHES}]\s+)?)(?=[^\W\d]|<@|@)", re.I
)
# A bare "3 May" that begins a line is as likely to be board 3, and May's game.
_ALSO_A_NAME = re.compile(
    r"\d+\.? (?:jan|mar\w*|apri\w*|avril|abril|ma[iyj]|mei|mag|jun\w*|jul\w*|aug\w+)", re.I
)
_BRACKETED = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_PART_OF_A_NAME = re.compile(r"[js]n?r\.?|junior|senior|[2-9]|i{2,3}", re.I)
_A_RESULT = re.compile(rf"{SCORE}|draw|drawn|remis|2-0|0-2", re.I)
_RATING = re.compile(r"\d{3,4}[a-z?*]?", re.I)
_BESIDE_A_NAME = re.compile(r"\d{3,4}[a-z?*]?|W?[GIFCN]M|\d{1,4}[-./]\d{1,2}[-./]\d{2,4}")
_TWO_SIDED = re.compile(SCORE)
_UNRATED = (
    r"unrated|(?:not|non)[ -](?:to be )?(?:rated|graded)|ungraded|friendl(?:y|ies)|casual"
    r"|(?:do not|don['’]?t) (?:rate|count)|does(?: not|n['’]?t) count|void"
    r"|not for (?:the )?(?:ratings?|grading|ladder|league)|(?:just )?for fun"
)
SAYS_DRAWN = re.compile(
    r"^\W*(?:actually |was )?(?:a )?(?:drawn?|stalemate)\b(?! (?:offer|decl|refus))", re.I
)
SAYS_UNRATED = re.compile(rf"(?<!not )(?<!not a )\b(?:{_UNRATED})\b", re.I)
_UNRATED_HEADING = re.compile(
    rf"\W*(?:{_UNRATED})(?: games?)?\W*|.*[(,:{DASHES}] ?(?:{_UNRATED})\W*", re.I
)
_TIMES = re.compile(r"(?:played |won )?(?:[x×] ?([2-9])|([2-9]) ?(?:[x×]|times)|(twice))", re.I)
_AROUND_A_DATE = re.compile(rf"(?:{WEEKDAY}|played|dated?|from|on|the|game|\W)*", re.I)
# In lower case, so that no surname is taken for one.
_REMARK_WORDS = (
    "on|by|in|with|after|at|via|as|but|from|for|again|today|tonight|yesterday|last|played|nice"
    "|great|good|well|what|unrated|friendly|casual|not|twice|resigned|timeout|checkmate"
)
_REMARK_BEGINS = re.compile(
    rf"(?:^|[\s,;])(?:{_REMARK_WORDS}|(?i:on time|[x×] ?[2-9]|[2-9][x×]))(?![\w'’-])"
    rf"|\s[{DASHES}#]+\s|[,;.!] [a-z]+ [a-z]|\s<?https?:|\s(?i:{ROUND}|board) ?\d|\s\d\d?/\d|[\t!]"
)
WON = re.compile(r"(?:won by|win (?:for|to)|winner:?) (.+)|(.+?) (?:won|wins)\b(.*)", re.I)


@dataclass
class Remarks:
    date: str = ""
    times: int = 1
    is_unrated: bool = False
    ignored: list[str] = field(default_factory=list)

    def add(self, text: str) -> None:
        text = text.strip(f" \t,;:|.!{DASH_CHARACTERS}")
        span = find_date(text)
        if span and _AROUND_A_DATE.fullmatch(text[: span[0]] + text[span[1] :]) and not self.date:
            self.date = text[span[0] : span[1]]
        elif times := _TIMES.fullmatch(text):
            self.times = int(times[1] or times[2] or 2)
        elif SAYS_UNRATED.search(text):
            self.is_unrated = True
        elif len(parts := re.split(r"[,;\t]| (?=[x×][2-9]\b|twice\b)", text)) > 1:
            self._add_parts(text, parts)
        elif re.search(r"\w", text):
            self.ignored.append(text)

    def _add_parts(self, text: str, parts: list[str]) -> None:
        before = len(self.ignored)
        for part in parts:
            self.add(part)
        if len(self.ignored) - before == len(parts):
            self.ignored[before:] = [text]

    def bare(self, line: str) -> str:
        """The line without what leads it, its brackets and any pasted cells of ratings."""
        return self._without_brackets(self._without_lead(self._without_cells(line))).strip()

    def _without_cells(self, line: str) -> str:
        cells = [cell for part in re.split(r"[\t|]", line) if (cell := part.strip())]
        if len(cells) < 3:
            return line
        has_a_score = any(map(_TWO_SIDED.fullmatch, cells))
        kept = []
        for index, cell in enumerate(cells):
            is_a_number = has_a_score and re.fullmatch(r"\d{0,2}(?:½|[.,]\d?)?", cell)
            if is_a_number and index == 0:
                continue  # the board
            if is_a_number or _BESIDE_A_NAME.fullmatch(cell):
                self.add(cell)
            else:
                kept.append(cell)
        return "\t".join(kept)

    def _without_lead(self, line: str) -> str:
        line = re.sub(r"^[-*•>] +", "", line)
        if re.fullmatch(r"\*[^*]+", line):
            self.ignored.append("*")
            line = line[1:]
        span = find_date(line)
        if span and _AROUND_A_DATE.fullmatch(line[: span[0]]):
            written, rest = line[span[0] : span[1]], line[span[1] :]
            if span[0] or rest[:1] == ":" or not _may_be_a_name(written):
                self.add(written)
                line = rest.lstrip(f" \t,:|{DASH_CHARACTERS}")
        if lead := _LEAD.match(line):
            self.add(lead[0])
            line = line[lead.end() :]
        while label := _LABEL.match(line):
            line = line[label.end() :]
        board = _BOARD.match(line)
        return line[board.end() :] if board else line

    def _without_brackets(self, line: str) -> str:
        ratings = sum(bool(_RATING.fullmatch(_inside(b))) for b in _BRACKETED.finditer(line))

        def replaced(bracket: re.Match[str]) -> str:
            text, before = _inside(bracket), line[: bracket.start()].rstrip()
            follows_a_name = before[-1:].isalpha()
            if _A_RESULT.fullmatch(text) and not _TWO_SIDED.search(before):
                return f" {text} "
            if follows_a_name and _PART_OF_A_NAME.fullmatch(text):
                return bracket[0]
            is_last = not re.search(r"\w", _BRACKETED.sub("", line[bracket.end() :]))
            if text.lower() == "unrated" and follows_a_name and (ratings == 1 or not is_last):
                self.ignored.append(f"{text} (of the player, not the game)")
            elif is_last and WON.fullmatch(text) and not _TWO_SIDED.search(before):
                return f", {text}"
            else:
                self.add(text)
            return ""

        return _BRACKETED.sub(replaced, line)

    def first_name(self, text: str) -> str:
        """Without a label before it, such as "Blitz:"."""
        label, colon, name = text.rpartition(": ")
        if colon:
            self.add(label)
        return name

    def last_name(self, text: str) -> str:
        """Without whatever follows it on the line."""
        remark, date = _REMARK_BEGINS.search(text, 1), find_date(text)
        end = remark.start() if remark else len(text)
        if date and date[0] and text[date[0]].isdigit():
            end = min(end, date[0])
        self.add(text[end:])
        return text[:end]

    def without_ratings(self, first: str, second: str) -> tuple[str, str]:
        """Three digits may be part of a name, such as Guest 101, unless both players have some."""
        found = [re.fullmatch(r"(.+?),? +(\d{3,4}[A-Za-z?*]?)", name) for name in (first, second)]
        names = [first, second]
        for index, rated in enumerate(found):
            if rated and (all(found) or re.match(r"[12]\d{3}", rated[2])):
                names[index] = rated[1]
                self.ignored.append(rated[2])
        return names[0], names[1]


def _inside(bracket: re.Match[str]) -> str:
    return bracket[0][1:-1].strip()


def _may_be_a_name(date: str) -> bool:
    """Such as board 3 and May, or Jan and his score."""
    return bool(_ALSO_A_NAME.fullmatch(date) or re.fullmatch(r"\d+\. \D+|\D+ [012]", date))


def is_a_remark(text: str) -> bool:
    return _REMARK_BEGINS.match(text) is not None


def heads_unrated_games(line: str) -> bool:
    return _UNRATED_HEADING.fullmatch(line) is not None
