"""Turn the bytes of a user's file into text, and a user's words into one harmless line."""

import codecs
import re
import unicodedata
from dataclasses import dataclass

import chardet

from bot.errors import KibitzError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Few, because each further candidate takes some Western files for its own.
_WITH_HALF = ("cp1252", "iso8859-1", "cp1253", "cp1254", "cp1257")
_WITHOUT_HALF = ("cp1250", "cp1251", "koi8-r")
# Not Big5, and of Korean only the narrower set: their wide ranges take MÜLLER for their own.
_EAST_ASIAN = ("gb18030", "cp932", "euc_kr")
_HALF = "½".encode("cp1252")
# Python's other codecs, such as punycode and unicode_escape, are not ways to save a file.
_CHARACTER_SET = re.compile(r"utf-(8|16|32)|cp\d|iso8859|koi8|mac-|ascii|big5|gb|euc|shift_jis")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_LINE_END = re.compile("(?<!\r)\r++\n|[\r\u2028\u2029\x85]")
# Composing a run of accents takes the square of its length. Pieces end before a plain character.
_PIECE = re.compile(r"(?s).{1,200}[^\0-\x7f]{0,100}")


@dataclass(frozen=True)
class Decoded:
    text: str
    caveat: str = ""  # why its names may be wrong

    def remarks(self, remedy: str) -> tuple[str, ...]:
        """What to tell the sender, if anything. `remedy` says how to name an encoding."""
        return (f"{self.caveat} If names look wrong, {remedy}.",) if self.caveat else ()


def decode(data: bytes, encoding: str | None = None) -> str:
    return decode_file(data, encoding).text


def decode_file(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode in the given encoding, or else in the likeliest, then `normalise`."""
    codec = _named_codec(encoding) if encoding else _likeliest_codec(data)
    text = data.decode(codec, errors="replace").rstrip("\0")
    if "\0" in text:
        raise KibitzError("That is not a text file. Save it as plain text and send it again.")
    name = re.sub("^CP(?=125)", "Windows-", codec.upper().removesuffix("-SIG"))
    caveat = ""
    if "\ufffd" in text:
        caveat = f"Some characters could not be read as {name}."
    elif not (codec.startswith("utf") or data.isascii()):
        caveat = f"The file is not Unicode, and was read as {name}."
    return Decoded(normalise(text), caveat)


def normalise(text: str) -> str:
    """One kind of line end, composed accents, and no invisible marks."""
    text = _LINE_END.sub("\n", text).translate(_INVISIBLE)
    if text.isascii():
        return text
    return _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)


def one_line(text: str, limit: int = 60) -> str:
    """At most `limit` characters, with no line breaks, controls or direction overrides."""
    spaced = " ".join(text[: limit * 8].split())
    kept = "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cs")).strip()
    return kept if len(kept) <= limit else kept[: limit - 1] + "…"


def ordinal(place: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{'th' if 10 < place % 100 < 14 else ending}"


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def _likeliest_codec(data: bytes) -> str:
    guess = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=("ascii", *_UNICODE, *_WITH_HALF, *_WITHOUT_HALF, *_EAST_ASIAN),
        # In a chess file this byte is a draw, not the stray sign that these make of it.
        exclude_encodings=_WITHOUT_HALF if _HALF in data else None,
        prefer_superset=True,
        compat_names=False,
    )
    return guess["encoding"] or "utf-8"


def _named_codec(encoding: str) -> str:
    try:
        codec = codecs.lookup(encoding.strip()).name
    except (LookupError, ValueError):
        codec = ""
    if not _CHARACTER_SET.match(codec):
        raise KibitzError(
            f"I know no encoding called “{one_line(encoding, 30)}”. Try utf-8, windows-1252 "
            "(Western), windows-1250 (Central European) or windows-1251 (Cyrillic)."
        )
    return codec
