"""The game in one line of a sheet, given as a score or in words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.club.players.names import Name
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.games.game import WHITE_SCORES
from bot.games.results import DASH_CHARACTERS, DASHES, SCORE, read_result
from bot.imports.read.dates import WEEKDAY, date_in
from bot.imports.read.sheets.remarks import SAYS_DRAWN, WON, Remarks, is_a_remark

GAP = r"(?:^|(?<=[\s,;:|(]))"
_END = r"(?=$|[\s,;|).!])"
_HALF = r"(?:½|1/2|0?[.,]5)"
_POINTS = rf"(?:{_HALF}|[01](?:[.,]0)?)"
_TO = rf" ?[{DASHES}:] ?"
_ONE_AND_A_HALF = r"1(?:½|[.,]5)"
_MATCHES = {
    rf"2{_TO}0": (1.0, 1.0),
    rf"0{_TO}2": (0.0, 0.0),
    rf"{_ONE_AND_A_HALF}{_TO}{_HALF}": (1.0, 0.5),
    rf"{_HALF}{_TO}{_ONE_AND_A_HALF}": (0.0, 0.5),
}
# Alone it may be a bye, or one point out of two, so a mere space does not make two names of one.
_HALF_A_POINT = re.compile(rf"{GAP}(?:½|1/2|=){_END}")
_OUT_OF_TWO = re.compile(r"(?<!\d)(?:[012]|1?½)/2\b")
_SCORES = (
    re.compile(rf"{GAP}(?:{SCORE}|{'|'.join(_MATCHES)}){_END}"),
    re.compile(rf"{GAP}{_POINTS}\s+{_POINTS}{_END}"),
    _HALF_A_POINT,
)
_DRAWN = re.compile(
    rf"{GAP}(?:(?:was |ended in )?(?:a )?draw(?: agreed)?|drawn|(?-i:drew|DREW)|remis|stalemate"
    rf"|(?P<tie>(?-i:tied?))(?=\W*$)){_END}",
    re.I,
)
_EACH_SCORED = re.compile(
    rf"(.+?)\s+({_POINTS})\s*(?:[{DASHES},:]|vs?\.?)?\s+(\D.*?)\s+({_POINTS})"
)
_AGAINST = r"(?:against|vs?\.?|versus)"
_VERBS = {
    1.0: rf"beats?|bt\.?|def\.?|defeat(?:s|ed)(?! by)|(?:won|wins) (?:{_AGAINST}|over)",
    0.5: rf"(?:drew|draws|tied)(?: with| to| {_AGAINST})?|(?:draw|drawn) (?:with|{_AGAINST})",
    0.0: rf"(?:lost|loses|resigned) (?:to|{_AGAINST})|(?:was |got )?(?:beaten|defeated) by",
}
_SAID = {score: re.compile(rf"\s(?:{verb})\s", re.I) for score, verb in _VERBS.items()}
VERSUS = re.compile(rf"\s(?:vs?\.?|versus|[{DASHES}]+|[x:/])\s", re.I)
_BETWEEN = (VERSUS.pattern, r"[\t;|]+", "[–—]", r"\s{2,}", r"(?<=>)\s*(?=<@)")
_LOOSELY_BETWEEN = ("-", ",", " ")
_NOT_IN_A_NAME = re.compile(
    r"\b(?:is|are|was|were|will|has|have|who|we|our|they|everyone|for|and|next|it|this|that)\b|;"
    r"|^(?:We|I|They|Who)$| (?:nearly|almost)$"
)
_ANY_SCORE = re.compile(
    rf"(?<!ounds )(?<!oards ){GAP}(?:\d(?:½|[.,]5)?|½){_TO}(?:\d(?:½|[.,]5)?|½){_END}"
)
_GAME_WORDS = re.compile(
    r"\b(?:beats?|bt|won|wins?|lost|loss|loses|drew|drawn|resigned|vs?)\b|[:,;]\D+[:,;] ?[wbdl01]$"
    r"|\sw\b.*\sl\b|\sl\b.*\sw\b"
    r"|(?-i:^(?:[A-Z]\S* ){1,3}(?:over|upsets?|crushed|outplayed|flagged|topped|edged|d) [A-Z])",
    re.I,
)
# Half of a game that is written on two lines.
_ONE_SIDE = re.compile(
    rf"(?!(?:board|bd|table|day|term|part|leg|game|match|pool)\b)\D+[\s:]{_POINTS}", re.I
)
_GREETING = re.compile(r"\W*(?:thank|many thanks|congrat|well (?:done|played)|see you|next )", re.I)
_WHITE_AND_BLACK = re.compile(r"white\W+(vs?\W+)?black", re.I)
TITLE_WORDS = re.compile(
    r"\b(?:club|night|evening|rounds?|runde|rd|chess|results?|week|section|group|division|league"
    rf"|blitz|rapid(?:play)?|tournament|championship|open|cup|juniors|seniors|{WEEKDAY}(?<=day))\b"
    r"|^white\W+(?:vs?\W+)?black\b",
    re.I,
)
_NO_NAME = re.compile(r"[\d½][\W\d½]*|[\W\d½]*(?:pts?|points?|out of)\b.*")
_ONE_PLAYER = (
    "That may be one player's points. Write a game like Ann - Ben ½-½, and a bye like Ann Lee bye."
)
_SEVERAL = "There is more than one result. Give each game a line."


class WrittenGame(NamedTuple):
    first: Name
    second: Name
    scores: tuple[float, ...]  # the first player's, one for each game
    note: str = ""


def read_line(line: str, remarks: Remarks) -> WrittenGame | None:
    """None if the line gives no result. What it says besides is added to `remarks`."""
    line = re.sub(rf"(?<= drew) {_HALF}{_TO}{_HALF}", "", line)
    readers = _each_scored, _with_a_verb, _with_a_score, _with_a_winner, _drawn, _with_a_weak_verb
    for reader in readers:
        if played := reader(line, remarks):
            if any(_verbs(remark) or _SCORES[0].search(remark) for remark in remarks.ignored):
                raise KibitzError(_SEVERAL)
            if 0.5 not in played.scores and any(map(SAYS_DRAWN.match, remarks.ignored)):
                raise KibitzError("The words and the score disagree.")
            return played
    return None


def looks_like_a_game(line: str) -> bool:
    """Of a line in which no result was found. Such a line must not pass for a title."""
    if _ANY_SCORE.search(line):
        return True
    if _GREETING.match(line) or line.endswith(":") or _WHITE_AND_BLACK.match(line):
        return False
    if _GAME_WORDS.search(line):
        return True
    if TITLE_WORDS.search(line):
        return False
    if _ONE_SIDE.fullmatch(line):
        return True
    line = re.sub(WEEKDAY + r"\b", "", line.replace(date_in(line), ""), flags=re.I)
    sides = re.split(rf"{VERSUS.pattern}|[\t–—]|\s(?:{_POINTS}|10|01|[2<>])\s", line, flags=re.I)
    is_a_pairing = sum(bool(re.search(r"[^\W\d]|<@", side)) for side in sides) > 1
    return is_a_pairing or bool(re.fullmatch(r"[A-Z][a-z]+-[A-Z][a-z]+", line))


def _each_scored(line: str, remarks: Remarks) -> WrittenGame | None:
    both = _EACH_SCORED.fullmatch(line)
    if not both or _SCORES[0].search(line):
        return None
    return _named(both[1], both[3], _scores(f"{both[2]}-{both[4]}"), remarks)


def _verbs(text: str) -> list[tuple[float, re.Match[str]]]:
    """With a capital, Drew and Beat are names."""
    return [
        (score, found)
        for score, verb in _SAID.items()
        for found in verb.finditer(text)
        if found[0].strip() not in ("Drew", "Beat", "Def", "BT")
    ]


def names_a_result(line: str) -> bool:
    """In words, between two names."""
    return any(re.match(r"[^\W\d]|<@", line[verb.end() :]) for _, verb in _verbs(line))


def _with_a_verb(line: str, remarks: Remarks) -> WrittenGame | None:
    said = _verbs(line)
    if not (said or _SCORES[0].search(line) or VERSUS.search(line)):
        said = _verbs(line.lower()) if len(line.lower()) == len(line) else []
    if not said:
        return None
    score, verb = said[0]
    first, rest = line[: verb.start()], line[verb.end() :]
    if is_a_remark(rest) or _SCORES[0].match(rest) or _SCORES[0].search(first):
        return None
    if len(said) > 1 or len(written := list(_SCORES[0].finditer(rest))) > 1:
        raise KibitzError(_SEVERAL)
    scores: tuple[float, ...] = (score,)
    note = ""
    if written:
        remarks.add(rest[written[0].end() :])
        rest, scores = rest[: written[0].start()], _scores(written[0][0])
        if VERSUS.search(rest):
            raise KibitzError(_SEVERAL)
        if _outcome(scores) != score:
            scores = tuple(1 - each for each in scores)
            note = "the words decide who won, not the order of the score"
        if _outcome(scores) != score:
            raise KibitzError("The words and the score disagree.")
    played = _named(first, remarks.last_name(_trimmed(rest)), scores, remarks)
    if any(_NOT_IN_A_NAME.search(name.text) or VERSUS.search(name.text) for name in played[:2]):
        raise KibitzError("I cannot tell who played. Write it like Ann - Ben 1-0.")
    return played._replace(note=note)


def _with_a_weak_verb(line: str, remarks: Remarks) -> WrittenGame | None:
    """On a line that gives a result otherwise, "d." is an initial and "mated" a remark."""
    plainer = re.sub(r" (?:d\.|(?:check)?mated) ", " defeated ", line)
    return None if plainer == line or VERSUS.search(line) else _with_a_verb(plainer, remarks)


def _outcome(scores: tuple[float, ...]) -> float:
    """Of a game, or of a match of two."""
    return scores[0] if len(scores) == 1 else float(sum(scores) > 1)


def _with_a_score(line: str, remarks: Remarks) -> WrittenGame | None:
    for pattern in _SCORES:
        if len(found := list(pattern.finditer(line))) > 1:
            raise KibitzError(_SEVERAL)
        if found:
            if pattern is _HALF_A_POINT and len(_OUT_OF_TWO.findall(line)) > 1:
                raise KibitzError(_ONE_PLAYER)
            first, second = _around(line, found[0], remarks)
            played = _named(first, second, _scores(found[0][0]), remarks)
            for remark in remarks.ignored:
                won = WON.fullmatch(remark)
                score = _winners_score(won[1] or won[2], played) if won else None
                if score is not None and score != _outcome(played.scores):
                    raise KibitzError("The words and the score disagree.")
            return played
    return None


def _around(line: str, result: re.Match[str], remarks: Remarks) -> tuple[str, str]:
    """The two names, which are on either side of the result, or both before or after it."""
    left, right = _trimmed(line[: result.start()]), _trimmed(line[result.end() :])
    # "Ann Lee 2-0" is a line of standings too.
    may_be_a_tally = result.re is _HALF_A_POINT or any(re.search(m, result[0]) for m in _MATCHES)
    ways = _BETWEEN if may_be_a_tally else (*_BETWEEN, *_LOOSELY_BETWEEN)
    if not left:
        first, second = _pair(right, ways)
        return first, remarks.last_name(second)
    has_both = VERSUS.search(left) or left.count("\t") > right.count("\t")
    if has_both or is_a_remark(right) or not re.search(r"\w", right):
        remarks.add(right)
        return _pair(left, ways)
    if "\t" not in left:
        return left, remarks.last_name(right)
    if " " in left + right:
        raise KibitzError(
            "I cannot tell which cells are the names. Paste only those and the result."
        )
    return left, right  # each name in two cells


def _with_a_winner(line: str, remarks: Remarks) -> WrittenGame | None:
    """Eve v Finn - Finn won."""
    for divider in reversed(list(re.finditer(rf"[,;:.]\s|\s[{DASHES}]+\s|\t", line))):
        pairing, won = line[: divider.start()], WON.fullmatch(_trimmed(line[divider.end() :]))
        if won and VERSUS.search(pairing):
            played = _named(*_pair(pairing), (), remarks)
            score = _winners_score(won[1] or won[2], played)
            if score is None:
                raise KibitzError(
                    "I cannot tell which of the two won. Write it like Ann - Ben 1-0."
                )
            remarks.add(won[3] or "")
            return played._replace(scores=(score,))
    return None


def _winners_score(winner: str, played: WrittenGame) -> float | None:
    """The first player's score, if the winner's name is one player's, or a part of only one."""
    named, words = Name.read(winner), set(name_key(winner).split())
    fits = [named == name for name in (played.first, played.second)]
    if not any(fits):
        fits = [words <= set(name_key(name.text).split()) for name in (played.first, played.second)]
    return float(fits[0]) if sum(fits) == 1 else None


def _drawn(line: str, remarks: Remarks) -> WrittenGame | None:
    if not (found := _DRAWN.search(line)):
        return None
    line = re.sub(r" (?:and|&) ", " v ", line[: found.start()], count=1) + line[found.start() :]
    found = _DRAWN.search(line)
    assert found
    is_prose = found["tie"] or _NOT_IN_A_NAME.search(line) or TITLE_WORDS.search(line)
    if is_prose and not VERSUS.search(line):
        return None  # "The draw for round 2 is up"
    return _named(*_around(line, found, remarks), (0.5,), remarks)


def _scores(text: str) -> tuple[float, ...]:
    for written, scores in _MATCHES.items():
        if re.fullmatch(written, text):
            return scores
    if (result := read_result(text)) is None:
        raise KibitzError(f"{text} is not the result of one game.")
    return (WHITE_SCORES[result],)


def _trimmed(text: str) -> str:
    stray_brackets = "()" if text.count("(") != text.count(")") else ""
    return text.strip(f" \t,;:|{stray_brackets}{DASH_CHARACTERS}")


def _pair(text: str, ways: Sequence[str] = _BETWEEN) -> tuple[str, str]:
    for between in ways:
        parts = [part for part in re.split(between, text, flags=re.I) if part.strip()]
        # A hyphen or a comma may as well be part of a name, unless nothing else could divide them.
        sure = between not in _LOOSELY_BETWEEN or all(len(part.split()) == 1 for part in parts)
        if len(parts) == 2 and sure and not (between == " " and re.search("[-,]", text)):
            return parts[0], parts[1]
    if _LOOSELY_BETWEEN[0] not in ways:
        raise KibitzError(_ONE_PLAYER)
    raise KibitzError("I cannot tell where one name ends. Put “ - ” between the two.")


def _named(first: str, second: str, scores: tuple[float, ...], remarks: Remarks) -> WrittenGame:
    names = remarks.without_ratings(remarks.first_name(_trimmed(first)), _trimmed(second))
    texts = [_trimmed(text).removeprefix("@") for text in names]
    if any(_verbs(f"{text} ") for text in texts):
        raise KibitzError("Give the result once: in words or as a score.")
    if score := _ANY_SCORE.search(" ".join(texts)):
        raise KibitzError(f"{score[0]} is not the result of one game. Give each game a line.")
    one, other = map(Name.read, texts)
    if not (one and other):
        raise KibitzError("A game needs two names.")
    if any(_NO_NAME.fullmatch(name.text) and not name.user_id for name in (one, other)):
        raise KibitzError(_ONE_PLAYER)
    return WrittenGame(one, other, scores)
