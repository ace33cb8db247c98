"""Files within the stated limits that are slow or large to read, unless the reader takes care."""

import json

from tests.growth.inputs import row, workbook
from tests.samples import SCHOLAR, pgn
from tests.standins.discord.world import Upload

_HEADER = row("Date", "White", "Black", "Result")
_GAME = row("2026-03-14", "Ann", "Ben", "1-0")


def _numbered(number):
    return _GAME.replace("<row>", f'<row r="{number}">')


JSON = Upload(
    "message.txt", json.dumps([{"a": [n]} for n in range(9000)], separators=",:").encode()
)
RETURNS = Upload("returns.pgn", b"\r" * 200_000 + pgn(SCHOLAR).encode())
MARKS = Upload(
    "marks.pgn", pgn(f"{{a{chr(0x301) * 50_000}{chr(0x316) * 50_000}}} {SCHOLAR}").encode()
)
TAGS = Upload(
    "tags.pgn", ("".join(f'[T{n} "x"]\n' for n in range(15_000)) + "2. " * 15_000).encode()
)
FAR_ROW = Upload("far.xlsx", workbook(_HEADER + _numbered(4 * 10**9)))
LONG_CELLS = Upload("long.xlsx", workbook(_HEADER + row(0, 0, 0, 0) * 5000, strings=["x" * 32_000]))
MANY_SHEETS = Upload("many.xlsx", workbook(*[_HEADER + _numbered(200_000)] * 20))
GAMES, WORKBOOKS = (JSON, RETURNS, MARKS, TAGS, TAGS), (FAR_ROW, LONG_CELLS, MANY_SHEETS)
