"""A club night's results, one game a line, as people write them."""

import re
from datetime import date

from bot.club.bulk.batch import (
    BYE,
    FORFEIT,
    FORFEIT_WORDS,
    UNPLAYED,
    Batch,
    Entry,
    Name,
    why_unrated,
)
from bot.club.dates import read_date, spelt_out
from bot.errors import KibitzError
from bot.games.game import WHITE_SCORES
from bot.games.results import DASH_CHARACTERS, DASHES, SCORE, read_result
from bot.text import normalise, one_line

BOX = 4000  # characters
_LONGEST_LINE = 200
_GAP = r"(?:^|(?<=[\s,;:|(]))"
_END = r"(?=$|[\s,;|).])"
_POINTS = r"(?:½|1/2|0?[.,]5|[01](?:[.,]0)?)"
_BOARD = re.compile(
    r"^(?:[-*•] +)?(?:(?:(?:board|bd|brett|table)\.? ?|[#b])?\d{1,3}(?:[.):]\s*|\s+))?"
    r"(?=[^\W\d]|<@|@)",
    re.I,
)
_RATING = re.compile(r"[(\[]\s*\d{3,4}[a-z?*]?\s*[)\]]", re.I)
_UNRATED = {
    "a bye": rf"\b(?:{BYE})\b",
    "a forfeit": rf"\b(?:{FORFEIT_WORDS})(?!\w)|{_GAP}(?:{FORFEIT})(?=$|[\s)])",
    "not played": rf"{_GAP}(?:{UNPLAYED})\)?$",
}
_RESULTS = (
    re.compile(rf"{_GAP}(?:{SCORE}){_END}"),
    re.compile(rf"{_GAP}{_POINTS}\s+{_POINTS}{_END}"),
    re.compile(rf"{_GAP}(?:½|1/2|=|draw|drawn|remis){_END}", re.I),
)
_EACH_SCORED = re.compile(rf"(.+?)\s+({_POINTS})\s*[{DASHES},:]?\s+(\D.*?)\s+({_POINTS})")
_VERBS = {
    1.0: r"beats?|def\.?|defeat(?:s|ed)|won (?:against|vs\.?)|wins (?:against|vs\.?)",
    0.5: r"(?:drew|draws)(?: with| against)?",
    0.0: r"(?:lost|loses) (?:to|against)",
}
_BETWEEN = (
    rf"\s(?:vs?\.?|versus|[{DASHES}]+|[x:/])\s",
    r"[\t;|]+",
    "[–—]",
    r"\s{2,}",
    r"(?<=>)\s*(?=<@)",
)
_LOOSELY_BETWEEN = ("-", ",", " ")
_DATE = re.compile(
    r"\d{1,4}[-./]\d{1,2}[-./]\d{2,4}|\d{1,2}\w{0,2}\.? [^\W\d]{3,},? \d{4}"
    r"|[^\W\d]{3,} \d{1,2}\w{0,2},? \d{4}"
)
_HEADING = re.compile(r"(?:round|runde|rd|section|group|results?|white\W+black)\b|.*:$", re.I)


def read_sheet(text: str, pool: str, today: date, played_on: date | None = None) -> Batch:
    """Without `played_on`, a date in a title line holds for the games below it."""
    batch, day = Batch((played_on or today).toordinal(), pool), None
    for number, written in enumerate(normalise(text).split("\n"), 1):
        place, line = f"Line {number}", _RATING.sub("", written[:_LONGEST_LINE]).strip().strip("`|")
        quoted = f"{place}, “{one_line(written)}”"
        if not re.search(r"\w", line):
            continue
        line = _BOARD.sub("", line.strip())
        unrated = next((why for why, sign in _UNRATED.items() if re.search(sign, line, re.I)), None)
        if unrated == "a bye" and _is_played_despite_a_bye(line):
            unrated = None
        try:
            if unrated:
                batch.skipped.append(f"{quoted}: {unrated}")
            elif game := _game(line):
                batch.entries.append(Entry(place, *game, day, None, first_is_white=False))
            elif _is_title(
                written[:_LONGEST_LINE].strip(), at_top=not (batch.entries or batch.skipped)
            ):
                batch.skipped.append(f"{quoted}: a title")
                if not played_on and (dated := _DATE.search(written, endpos=_LONGEST_LINE)):
                    day = _title_date(dated[0], today, batch)
            else:
                raise KibitzError("I see no result. Write it like Ann - Ben 1-0.")
        except KibitzError as error:
            batch.problems.append(f"{quoted}: {error}")
    return batch


def _read_box(text: str, pool: str, today: date, played_on: date | None) -> Batch:
    """A sheet from Discord's form, which cuts a long paste off without a word."""
    batch = read_sheet(text, pool, today, played_on)
    if len(text) >= BOX - 2:
        batch.problems.append(
            f"The box holds {BOX:,} characters, and is full. Enter it in two parts."
        )
    return batch


def _is_played_despite_a_bye(line: str) -> bool:
    """Bye is also a surname."""
    try:
        game = _game(line)
    except KibitzError:
        return False
    return game is not None and not why_unrated("", game[0].text, game[1].text)


def _title_date(text: str, today: date, batch: Batch) -> int:
    day = read_date(text, today)
    batch.notes.append(f"The date {spelt_out(day)} is taken from a title.")
    return day.toordinal()


def _is_title(line: str, at_top: bool) -> bool:
    has_a_score = re.search(rf"{_GAP}\d ?[{DASHES}:] ?\d{_END}", line)
    is_a_pairing = re.fullmatch(rf"(?:\d+\W+)?\D+{_BETWEEN[0]}\D+", line, re.I)
    is_a_heading = _HEADING.match(line) or _DATE.search(line)
    if re.search(r"\b(?:club|night|round|chess|results)\b", line, re.I):
        is_a_pairing = None
    return not has_a_score and bool(is_a_heading or (at_top and not is_a_pairing))


def _game(line: str) -> tuple[Name, Name, float] | None:
    if both := _EACH_SCORED.fullmatch(line):
        return _named(both[1], both[3], _score(f"{both[2]}-{both[4]}"))
    for pattern in _RESULTS:
        if len(found := list(pattern.finditer(line))) > 1:
            raise KibitzError("There is more than one result. Give each game a line.")
        if found:
            left, right = _trimmed(line[: found[0].start()]), _trimmed(line[found[0].end() :])
            if left and right and re.search(_BETWEEN[0], left, re.I):
                right = ""  # a remark after the result
            first, second = (left, right) if left and right else _pair(left or right)
            return _named(first, second, _score(found[0][0]))
    for score, verb in _VERBS.items():
        if said := re.fullmatch(rf"(.+?)\s(?:{verb})\s(.+)", line, re.I):
            return _named(said[1], said[2], score)
    return None


def _score(text: str) -> float:
    if (result := read_result(text)) is None:
        raise KibitzError(f"{text} is not the result of one game.")
    return WHITE_SCORES[result]


def _trimmed(text: str) -> str:
    stray_brackets = "()" * (text.count("(") != text.count(")"))
    return text.strip(f" \t,;:|{stray_brackets}{DASH_CHARACTERS}")


def _pair(text: str) -> tuple[str, str]:
    for between in (*_BETWEEN, *_LOOSELY_BETWEEN):
        parts = [part for part in re.split(between, text, flags=re.I) if part.strip()]
        # A hyphen or a comma may as well be part of a name, unless nothing else could divide them.
        sure = between not in _LOOSELY_BETWEEN or all(len(part.split()) == 1 for part in parts)
        if len(parts) == 2 and sure and not (between == " " and re.search("[-,]", text)):
            return parts[0], parts[1]
    raise KibitzError("I cannot tell where one name ends. Put “ - ” between the two.")


def _named(first: str, second: str, score: float) -> tuple[Name, Name, float]:
    texts = [_trimmed(text).removeprefix("@") for text in (first, second)]
    if any(re.search(rf"\s(?:{'|'.join(_VERBS.values())})\s", text, re.I) for text in texts):
        raise KibitzError("Give the result once: in words or as a score.")
    one, other = map(Name.read, texts)
    if not (one and other):
        raise KibitzError("A game needs two names.")
    return one, other, score
