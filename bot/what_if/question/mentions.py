"""The moves in a message, the move numbers, and whose they are said to be."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bot.games.pgn.notation import is_castling
from bot.games.pgn.tokens import MOVE
from bot.what_if.question.asking import Mover, NamedMove
from bot.what_if.question.descriptions import (
    A_GLOSS,
    DESCRIBED,
    IT_IS_TAKEN,
    LEFT_TO_TAKE,
    described,
)


def phrases(*patterns: str) -> re.Pattern[str]:
    """Any of these, as whole words."""
    return re.compile(rf"(?<![\w'])(?:{'|'.join(patterns)})(?![\w'])", re.IGNORECASE)


_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = (f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine"))
_COUNTS = {word: n for n, word in enumerate((*_UNITS, "ten", "eleven", "twelve", *_TEENS), 1)}
_RANKS = {f"{word}th": n for word, n in _COUNTS.items()}
_RANKS |= {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
for _tens, _stem in enumerate(("twent", "thirt", "fort", "fift", "sixt"), 2):
    for _words, _whole in ((_COUNTS, f"{_stem}y"), (_RANKS, f"{_stem}ieth")):
        _words |= {f"{_stem}y {word}": 10 * _tens + n for word, n in _words.items() if n < 10}
        _words[_whole] = 10 * _tens
_COUNT, _RANK = (
    "|".join(sorted(words, key=len, reverse=True)).replace(" ", "[ -]")
    for words in (_COUNTS, _RANKS)
)
_OWNER = r"(?:(?:the|my|his|her|their|white'?s|black'?s|(?:my )?opponent'?s) )?"
_COUNTED = (
    r"[ap]m\b|rank|min|sec|hour|day|week|year|time|game|point|square|extra|more|moves|pawn"
    r"|(?:piece|rook|knight|bishop|queen|check)s"
)
_MOVE_NUMBER = phrases(
    rf"(?:(?P<after>after )|(?:on|at|in|for|around|before|instead of) )?{_OWNER}"
    rf"(?:(?:move|turn|mv) ?(?:number |no\.? ?|#)?(?P<count>\d{{1,3}}|{_COUNT})(?! square| step)"
    rf"|(?P<rank>\d{{1,3}}(?:st|nd|rd|th)|{_RANK}) (?:move|turn))",
    # Any other number may be one too, and to pass over it would answer for another position.
    rf"(?:(?:on|at) {_OWNER})?(?<![-–−+#/:])(?<!\d[.,])(?<!mate in )(?<!like )(?<!board )"
    rf"(?P<bare>[1-9]\d?(?:st|nd|rd|th)?)(?![-–+/:%]|[.,]\d|[.…)]*(?: ?[.…])* ?(?:{MOVE})"
    rf"|[.…]+(?:{DESCRIBED})| (?:{_COUNTED}))",
)
_MENTION = re.compile(
    r"(?<![^\W_])(?<!\w')(?:(?P<number>\d{1,3})(?![-–\d])(?P<dots>[.…)]?(?: ?[.…])*) ?"
    rf"|(?<![^ (])(?P<black>\.\.+|…))?(?:(?P<described>{DESCRIBED})|(?P<written>{MOVE}))"
)
# Before a square that is no pawn's move.
_AIMED_AT = re.compile(
    r"\b(?:on|at|onto|off|from|left|leaves"
    r"|(?:hit|attack|defend|protect|guard|cover|hold|control|weaken)\w*) $",
    re.IGNORECASE,
)
_PRONOUNS = {
    Mover.ASKER: phrases(r"i(?:'?d|'?ve|'?m)?"),
    Mover.OPPONENT: phrases(r"(?:he|she|they)(?:'d|'s)?", r"opp(?:onent)?(?:'?s)?"),
    Mover.WHITE: phrases(r"white(?:'?s)?"),
    Mover.BLACK: phrases(r"black(?:'?s)?"),
}
_OWNERS = _PRONOUNS | {
    Mover.ASKER: phrases("my(?! opp)"),
    Mover.OPPONENT: phrases("his", "her", "their", "opp(?:onent)?'?s"),
}
_IN_THE_PAST = phrases(r"\w+ed|went|took|put|gave|chose|ran|brought")
_REGRETTED = re.compile(
    r" was (?:\w+ )?(?:dumb|bad|stupid|wrong|silly|awful|terrible|mistake|blunder)\b", re.IGNORECASE
)
_SUPPOSED = phrases(r"if|suppos\w+|imagine|say|had|have|\w+'d|\w+'ve|about|was|be|been")
_IS_THE_SUBJECT = re.compile(r"(?i)\b(?:instead of|than|after|why (?:is|was)|about|if) $")
_NEW_CLAUSE = re.compile(r"[,.;!?]|\b(?:after|against|to|of|than|before|if|why)\b(?<! had to)")


class Mention(NamedTuple):
    move: NamedMove
    gap: str  # the words since the last one


class MoveNumber(NamedTuple):
    number: int
    whose: Mover | None
    is_after: bool
    is_bare: bool  # "at 7", which may be a time of day


class Mentions(NamedTuple):
    moves: list[Mention]
    numbers: list[MoveNumber]  # the likeliest to be the move's first
    frame: str  # the rest of the message, with § for each move


def find_mentions(text: str) -> Mentions:
    numbers = list(_MOVE_NUMBER.finditer(text))
    rest = " ".join(_MOVE_NUMBER.sub("", text).replace("§", "").split())
    moves, end = list[Mention](), 0
    found = list(_moves_in(rest))
    found = _without_glosses(found)
    written = tuple(each["written"] for each in found if each["written"])
    for each in found:
        moves.append(
            Mention(_named(each, rest[end : each.start()], written), rest[end : each.start()])
        )
        end = each.end()
    place = text.rfind(moves[-1].move.text) if moves else 0
    numbers = [each for each in numbers if not text[: each.start()].lower().endswith("not ")]
    numbers.sort(key=lambda each: min(abs(each.start() - place), abs(each.end() - place)))
    numbers.sort(key=lambda each: each[0][0].isdigit() and bool(each["bare"]))
    frame = "".join(f"{each.gap}§" for each in moves) + rest[end:]
    return Mentions(moves, list(map(_move_number, numbers)), frame)


def who_moves(words: str) -> Mover | None:
    """By the last that is spoken of."""
    return _last_of(_PRONOUNS, words) or _last_of(_OWNERS, words)


def _last_of(kinds: Mapping[Mover, re.Pattern[str]], text: str) -> Mover | None:
    found = {each.start(): whose for whose, words in kinds.items() for each in words.finditer(text)}
    return found[max(found)] if found else None


def _move_number(found: re.Match[str]) -> MoveNumber:
    word = (found["count"] or found["rank"] or found["bare"]).lower().replace("-", " ")
    number = _COUNTS.get(word) or _RANKS.get(word) or int(word.rstrip("stndrh"))
    whose = _last_of(_OWNERS, found[0])
    return MoveNumber(number, whose, bool(found["after"]), bool(found["bare"]))


def _moves_in(text: str) -> Iterator[re.Match[str]]:
    """The PGN reader also takes slips, passes and "bc" for bxc, which in chat are words."""
    end = -2
    for found in _MENTION.finditer(text):
        written = found["written"] or ""
        if re.fullmatch("[a-h]{2}|ooo?|000?", written):
            is_last = not text[found.end() :].strip(" ?") and text != written
            is_a_move = bool(found["number"]) or found.start() - end <= 1 or is_last
        else:
            has_a_square = re.search(r"(?i:[a-hасе][1-8])|^[KQRBN]x?[a-z]\d|^[a-h]x[a-h]", written)
            is_a_move = not written or is_castling(written) or bool(has_a_square)
        if len(written) == 2 and not found["number"] and _AIMED_AT.search(text[: found.start()]):
            is_a_move = False
        if is_a_move:
            end = found.end()
            yield found


def _without_glosses(found: list[re.Match[str]]) -> list[re.Match[str]]:
    kept = list[re.Match[str]]()
    for last, each in zip([None, *found], found, strict=False):
        words = each["described"] or ""
        if IT_IS_TAKEN.fullmatch(words) and last and LEFT_TO_TAKE.match(last["described"] or ""):
            kept.append(last)  # "g7 hangs. What if he takes it?"
        elif not A_GLOSS.fullmatch(words) or _IS_THE_SUBJECT.search(each.string[: each.start()]):
            kept.append(each)
    return list(dict.fromkeys(kept)) or found


def _is_told(gap: str, description: str) -> bool:
    clause = re.split(r"[,.;!?]|\b(?:but|when|once|after|before)\b", gap.lower())[-1]
    lead = clause.split()[-5:] if clause.endswith(" with ") else clause.split()[-1:]
    verbs = [*lead, *description.split()[:4]]
    is_past = any(map(_IN_THE_PAST.fullmatch, verbs)) and who_moves(f"{clause} {description}")
    return bool(is_past) and not _SUPPOSED.search(clause)


def _named(found: re.Match[str], gap: str, written: tuple[str, ...]) -> NamedMove:
    words, dots = found["described"] or "", found["dots"] or found["black"] or ""
    # "My knight" says who moves, unless that is what is taken.
    mover = re.sub(r"(?i)\b(?:re)?(?:tak|took|captur|grab|for\b).*?(?= with |$)", "", words)
    owner = None if A_GLOSS.fullmatch(words) else _last_of(_OWNERS, mover)
    return NamedMove(
        words or found["written"],
        described(words, gap) if words else None,
        int(found["number"]) if found["number"] else None,
        dots.count(".") + 3 * dots.count("…"),
        who_moves(_NEW_CLAUSE.split(gap.lower())[-1]) or owner,
        _is_told(gap, words) or bool(_REGRETTED.match(found.string, found.end())),
        beside=written,
    )
