"""The crosstable that Vega saves as text, in which only spaces divide the columns."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from bot.imports.read.tables.cells import LONGEST_CELL, MOST_COLUMNS, Collector, Rows, lines_of

_HEADER = re.compile(r"^ *(?:N|ID) +\w+ {3}[^|\n]{9,60}\|((?: +\d+)+) *$", re.MULTILINE)
_PLAYER = re.compile(r" *(\d+) (\S.*?) +(\d{1,4}) [^|]*\|(.*)")


def vega_rows(text: str) -> Rows | None:
    """None for any other text."""
    if not (header := _HEADER.search(text, endpos=5000)):
        return None
    rounds = list(re.finditer(r"\d+", header[1]))[:MOST_COLUMNS]
    borders = [(one.end() + other.end()) / 2 for one, other in pairwise(rounds)]

    def rows() -> Iterator[list[str]]:
        for line in (line[:LONGEST_CELL].rstrip() for line in lines_of(text)):
            if _HEADER.match(line):
                yield ["No", "Name", "Rtg", *(number[0] for number in rounds)]
            elif player := _PLAYER.match(line):
                cells = [""] * len(rounds)
                for word in re.finditer(r"\S+", player[4]):
                    cells[bisect(borders, (word.start() + word.end()) / 2)] += f" {word[0]}"
                yield [*player.groups()[:3], *cells]
            else:
                yield [line]

    return Collector(str.strip).rows(rows())
