"""Which names are alike: with the surname first, as a short form, a slip or a likely nickname."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

from nicknames import NickNamer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.club.values import name_key

_SUFFIX = re.compile(r"(?:jr|sr|jnr|snr|ii|iii|iv|phd|md|w?[gifcn]m)\.?", re.IGNORECASE)
# Letters that Unicode does not take apart, as people type them on an English keyboard.
_TYPED_AS = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", **dict(zip("łøđðħı", "loddhi", strict=True))}
)
_T = TypeVar("_T")
_MOST_COMPARISONS = 400_000  # about a second
_SCANNED_FOR_ONE = 100  # RapidFuzz scans so many names in the time of one comparison here
_STEM = 3  # letters that two words must share before they are compared
_JUNIOR = ("jr", "jnr", "junior")
_GENERATIONS = (*_JUNIOR, "sr", "snr", "senior")


def turned(name: str) -> str:
    """Surname-first, as in “Lee, Ann”, becomes Ann Lee. Any other name stays as it is."""
    surname, _, given = map(str.strip, name.partition(","))
    if not (surname and given) or "," in given or _SUFFIX.fullmatch(given):
        return name
    return f"{given} {surname}"


def spelling_key(name: str) -> str:
    """Like `name_key`, and equal for “Lee, Ann” and Ann Lee too."""
    return name_key(turned(name))


def without_accents(key: str) -> str:
    """Of a name in lower case."""
    decomposed = unicodedata.normalize("NFKD", key).translate(_TYPED_AS)
    return "".join(c for c in decomposed if not unicodedata.combining(c))


class Likeness(IntEnum):
    NONE = 0
    SURNAME = 1  # a relative, or a nickname that no list has
    POSSIBLE = 2  # worth a question, but as likely to be somebody else
    SLIP = 3
    NICKNAME = 4
    SHORT_FORM = 5
    SAME = 6  # but for accents, spacing or the order of the words


class _Parts(NamedTuple):
    words: list[str]
    letters: str
    digits: str

    @classmethod
    def of(cls, name: str) -> "_Parts":
        bare = without_accents(spelling_key(name).replace("'", ""))
        words = re.findall(r"[^\W\d_]+", bare)
        return cls(words, "".join(words), " ".join(re.findall(r"\d+", bare)))

    @property
    def is_junior(self) -> bool:
        return self.words[-1] in _JUNIOR

    @property
    def without_generation(self) -> list[str]:
        return [word for word in self.words if word not in _GENERATIONS] or self.words


_nicknames = cache(NickNamer)


@lru_cache(maxsize=4096)
def other_forms(given: str) -> frozenset[str]:
    """Of an English given name: Elizabeth for Liz, and Liz for Elizabeth."""
    return frozenset(_nicknames().canonicals_of(given) | _nicknames().nicknames_of(given))


def _likeness(one: _Parts, other: _Parts) -> Likeness:
    likeness = _likeness_as_written(one, other)
    # Jr is there to tell a child from their parent.
    if likeness > Likeness.POSSIBLE and one.is_junior != other.is_junior:
        return Likeness.POSSIBLE
    return likeness


def _likeness_as_written(one: _Parts, other: _Parts) -> Likeness:
    if not (one.words and other.words) or (one.digits and other.digits not in ("", one.digits)):
        return Likeness.NONE
    if one.letters == other.letters or sorted(one.words) == sorted(other.words):
        return Likeness.SAME if one.digits == other.digits else Likeness.POSSIBLE
    if _shortens(one.words, other.words) or _shortens(other.words, one.words):
        return Likeness.SHORT_FORM
    length = min(len(one.letters), len(other.letters))
    slips = OSA.distance(one.letters, other.letters, score_cutoff=2)
    if slips == 1 and length >= 6:
        return Likeness.SLIP
    # In a short name, one letter is often all that tells two people apart.
    is_swap = sorted(one.letters) == sorted(other.letters)
    if (slips == 1 and (length >= 4 or is_swap)) or (slips == 2 and length >= 8):
        return Likeness.POSSIBLE
    return _likeness_of_words(*sorted((one.without_generation, other.without_generation), key=len))


def _likeness_of_words(short: Sequence[str], full: Sequence[str]) -> Likeness:
    is_nickname = full[0] in other_forms(short[0])
    if len(short) == 1:
        slips = (OSA.distance(short[0], word) for word in full if len(word) >= 5)
        is_near = is_nickname or short[0] in full or min(slips, default=2) == 1
        return Likeness.POSSIBLE if is_near else Likeness.NONE
    if is_nickname and full[-1].startswith(short[-1]):
        return Likeness.NICKNAME
    if short[-1] != full[-1] or len(short[-1]) == 1:
        return Likeness.NONE
    return Likeness.POSSIBLE if short[0][0] == full[0][0] else Likeness.SURNAME


def _shortens(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether each word begins a different word of the full name, and not all are initials."""
    if not any(len(word) >= _STEM or (len(word) > 1 and word in full) for word in short):
        return False
    unused = sorted(full, key=len)
    for word in sorted(short, key=len, reverse=True):
        if (begun := next((each for each in unused if each.startswith(word)), None)) is None:
            return False
        unused.remove(begun)
    return True


class Lookalikes(Generic[_T]):
    """Names with their bearers. Searching stops when a fixed allowance of work is spent."""

    def __init__(self) -> None:
        self._names: list[tuple[_Parts, _T]] = []
        self._letters: dict[str, dict[int, str]] = {}  # by digits, then by index
        self._by_stem: dict[str, dict[str, list[int]]] = {}  # by digits, then by stem
        self._allowance = _MOST_COMPARISONS

    @property
    def is_spent(self) -> bool:
        return self._allowance < 0

    def add(self, name: str, bearer: _T) -> None:
        parts, index = _Parts.of(name), len(self._names)
        self._names.append((parts, bearer))
        self._letters.setdefault(parts.digits, {})[index] = parts.letters
        stems = self._by_stem.setdefault(parts.digits, {})
        for word in parts.words:
            stems.setdefault(word[:_STEM], []).append(index)

    def like(self, name: str) -> dict[_T, Likeness]:
        """The closest first."""
        parts, found = _Parts.of(name), dict[_T, Likeness]()
        for index in sorted(self._worth_comparing(parts)):
            other, bearer = self._names[index]
            if likeness := _likeness(parts, other):
                found[bearer] = max(likeness, found.get(bearer, likeness))
        return dict(sorted(found.items(), key=lambda each: -each[1]))

    def _worth_comparing(self, parts: _Parts) -> set[int]:
        indexes: set[int] = set()
        if self.is_spent:
            return indexes
        # "Player 1" is not "Player 2", but "ann92" may be Ann.
        for digits in {parts.digits, ""} & self._letters.keys() if parts.digits else self._letters:
            for word in {*parts.words, *(other_forms(parts.words[0]) if parts.words else ())}:
                indexes.update(self._by_stem[digits].get(word[:_STEM], ()))
            letters = self._letters[digits]
            close = process.extract(
                parts.letters, letters, scorer=OSA.distance, score_cutoff=2, limit=None
            )
            indexes.update(index for *_, index in close)
            self._allowance -= 1 + len(letters) // _SCANNED_FOR_ONE
        self._allowance -= len(indexes)
        return indexes
