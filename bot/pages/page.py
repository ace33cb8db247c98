"""A page as a value: headings, words and tables, with nothing left to look up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.tournaments.knockout.sheets import BracketSheet

HOME = "ratings"


class PageLink(NamedTuple):
    text: str
    key: str = ""  # of another page
    url: str = ""  # or else a game's


PageCell = str | PageLink


@dataclass(frozen=True)
class PageGrid:
    headings: Sequence[str]
    rows: Sequence[Sequence[PageCell]]
    words: Sequence[int] = (1,)  # the columns that hold no figures. The first of them heads its row


@dataclass(frozen=True)
class PagePart:
    heading: str = ""
    text: str = ""
    grid: PageGrid | None = None
    bracket: BracketSheet | None = None
    key: str = ""  # how to read it


@dataclass(frozen=True)
class Page:
    key: str  # in its address
    title: str
    parts: Sequence[PagePart]
    lead: str = ""


@dataclass(frozen=True)
class PageFrame:
    """What all of a club's pages have."""

    club: str
    menu: Sequence[PageLink]
    as_of: str
