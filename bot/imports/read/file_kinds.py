"""What kind of file it is, by its content, and what to send in place of one that is of no use."""

import json
import re
from contextlib import suppress

import puremagic

from bot.errors import KibitzError

_TYPE_IT = (
    "Send the spreadsheet or PGN that it was made from, or type the games into /club results."
)
_PICTURE = f"a picture, which I cannot read. {_TYPE_IT}"
_OLD_OFFICE = "an old or password-protected Excel or Word file. Save its table as XLSX or CSV."
_PACKED = "a packed archive. Unpack it, and send the file inside."
_ONE_FILE = "an email, or a web page packed into one file. Save the page as HTML only."
# Only kinds whose first bytes no table begins with: BM and P1 begin pictures too.
_OF_NO_USE = {
    "application/pdf": f"a PDF, which I cannot read. {_TYPE_IT}",
    "application/rtf": "a word processor's file. Copy its table into a spreadsheet, and send that.",
    **{f"image/{kind}": _PICTURE for kind in ("png", "jpeg", "gif", "webp", "tiff")},
    **{f"image/{kind}": _PICTURE for kind in ("heic", "heif", "avif")},
    **{f"application/{kind}": _OLD_OFFICE for kind in ("msword", "x-ole-storage")},
    **{f"application/x-{kind}": _PACKED for kind in ("gzip", "7z-compressed", "rar-compressed")},
}
_PAGE = re.compile(r"\s*(?=<)(?s:.*?)<(?:html|body|table|svg|\?xml)\b", re.IGNORECASE)
_PACKED_PAGE = re.compile(r"^Content-Type: multipart/", re.MULTILINE)


def refuse_other_kinds(data: bytes) -> None:
    with suppress(puremagic.PureError, ValueError):
        matches = puremagic.magic_string(data)
        for found in matches:
            if found.confidence == matches[0].confidence and found.mime_type in _OF_NO_USE:
                raise KibitzError(f"That is {_OF_NO_USE[found.mime_type]}")


def refuse_other_text(text: str) -> None:
    if _PACKED_PAGE.search(text, endpos=2000):
        raise KibitzError(f"That is {_ONE_FILE}")
    with suppress(ValueError, RecursionError):
        # The first value will do, as the sites' exports have one on each line.
        value, _ = json.JSONDecoder().raw_decode(text.lstrip())
        if isinstance(value, dict | list):
            raise KibitzError("That is JSON, which I cannot read. Export it as CSV, XLSX or PGN.")


def is_a_page(text: str) -> bool:
    return _PAGE.match(text) is not None
