"""The addresses on Lichess and Chess.com in a text, whatever stands next to them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

LICHESS, CHESSCOM = "lichess.org", "chess.com"
LANGUAGE = "/[a-z]{2}(?:-[A-Za-z]{2})?(?=/)"  # may come first in a path

_HOST = re.compile(
    # Without its scheme, it must not be the end of another host's name or path.
    r"(?:https?://|(?<![a-z0-9@])(?<![a-z0-9][./-]))"
    r"(?:(?:www|m|[a-z]{2})\.)?(lichess\.org|chess\.com)(?=/)",
    re.ASCII | re.IGNORECASE,
)
_UNBROKEN = re.compile(r"[^\s<>`|]*")
_LEAD_CHARACTERS = 100


class Address(NamedTuple):
    host: str
    rest: str  # from the first slash, and perhaps into the words that follow
    lead: str  # the words just before it


def addresses_in(text: str) -> Iterator[Address]:
    for host, following in pairwise(chain(_HOST.finditer(text), [None])):
        assert host
        rest = _UNBROKEN.match(text, host.end(), following.start() if following else len(text))
        assert rest
        lead = text[max(0, host.start() - _LEAD_CHARACTERS) : host.start()]
        # Markdown's underscores come in pairs, and the closing ones are no part of a name.
        underscores = lead[len(lead.rstrip("_")) :]
        yield Address(host[1].lower(), rest[0].removesuffix(underscores), lead)
