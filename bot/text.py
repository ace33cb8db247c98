"""Turn the bytes of a user's file into text, and a user's words into one harmless line."""

import codecs
import re
import unicodedata

from bot.errors import KibitzError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Commonest first. Statistical detectors need more than the few accented names that these files
# have, so the encoding that gives the most believable words wins instead.
_LEGACY = ("cp1252", "cp1250", "cp1251", "mac_roman", "cp850", "koi8_r", "cp1253")
_SAMPLE_BYTES = 100_000
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_WORD_WITH_ACCENTS = re.compile(
    r"(?<![A-Za-z])[A-Za-z]*+[^\x00-\x7f][^\x00-\x40\x5b-\x60{|}~]*+\d?"
)
_RUSSIAN_MOVE = re.compile(r"(Кр|[КФЛС])[a-hx]+\d?")
_PUNCTUATION = "\u00a0–—‘’“”„«»…½±×†°"


def decode(data: bytes) -> str:
    """Decode in whichever common encoding fits, then `normalise`."""
    text = data.decode(_encoding(data), errors="replace")
    if "\0" in text.rstrip("\0"):
        raise KibitzError("That is not a text file. Save it as plain text and send it again.")
    return normalise(text.rstrip("\0"))


def normalise(text: str) -> str:
    """One kind of line end, composed accents, and no invisible marks."""
    text = re.sub("\r*\n|[\r\u2028\u2029\x85]", "\n", text)
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE))


def one_line(text: str, limit: int = 60) -> str:
    """At most `limit` characters, with no line breaks, controls or direction overrides."""
    spaced = " ".join(text[: limit * 8].split())
    kept = "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cs")).strip()
    return kept if len(kept) <= limit else kept[: limit - 1] + "…"


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) <= len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
        sample = lines[:_SAMPLE_BYTES]
        return min(_LEGACY, key=lambda name: _oddness(sample.decode(name, errors="replace")))
    return "utf-8"


def _oddness(text: str) -> int:
    total = 0
    for word in _WORD_WITH_ACCENTS.findall(text):
        if _RUSSIAN_MOVE.fullmatch(word):
            total -= 1
            continue
        letters = "".join(filter(str.isalpha, word))
        scripts = {unicodedata.name(c, "?").split()[0] for c in letters}
        total += sum(not (c.isalpha() or c.isascii() or c in _PUNCTUATION) for c in word)
        total += len(re.findall(r"(?<=[^\W\d])[†°„±«»“”…](?=[^\W\d])", word))
        total += len(scripts) > 1
        total += not (letters[1:].islower() or letters.isupper() or len(letters) < 2)
        total += scripts == {"LATIN"} and len(letters) > 2 and not re.search("[A-Za-z]", word)
    return total
