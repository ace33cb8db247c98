"""Every reader of what members send, and seeded inputs for it that repeat a few pieces."""

import io
import random
import zipfile
from contextlib import suppress
from datetime import date
from typing import NamedTuple
from xml.sax.saxutils import escape

from bot.club.dates import read_date
from bot.errors import KibitzError
from bot.games.attachments import read_attachment
from bot.games.links import find_links, odd_links
from bot.games.pgn import read_game, split_games
from bot.imports.read.files import read_file
from bot.imports.read.match_cards import read_card_file
from bot.imports.read.sheets.sheet import read_sheet
from bot.text import normalise
from bot.tournaments.trf.reader import Dating, read_report

TODAY = date(2026, 6, 1)
HEADER = "Date,White,Black,Result\n"


class Shape(NamedTuple):
    """The head, then each of the units many times over, then the tail. § counts upwards."""

    reader: str
    head: str
    units: tuple[str, ...]
    tail: str = ""

    def text(self, size):
        runs = (
            unit.replace("§", f"{number:05}")
            for unit in self.units
            for number in range(size // len(self.units) // len(unit.replace("§", "12345")))
        )
        return self.head + "".join(runs) + self.tail


def workbook(*sheets, strings=()):
    """An XLSX file with these sheets' rows as they are written, which no library would write."""
    schema = "http://schemas.openxmlformats.org"
    main, links = f"{schema}/spreadsheetml/2006/main", f"{schema}/officeDocument/2006/relationships"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    numbers = range(1, len(sheets) + 1)
    listed = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
    related = "".join(
        f'<Relationship Id="r{n}" Type="{links}/worksheet" Target="{n}.xml"/>' for n in numbers
    )
    shared = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{schema}/package/2006/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>'
        f'<Override PartName="/xl/text.xml" ContentType="{kind}.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>{listed}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{schema}/package/2006/relationships">'
        f"{related}</Relationships>",
        "xl/text.xml": f'<sst xmlns="{main}">{shared}</sst>',
    }
    for number, rows in enumerate(sheets, 1):
        parts[f"xl/{number}.xml"] = (
            f'<worksheet xmlns="{main}"><sheetData>{rows}</sheetData></worksheet>'
        )
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def row(*cells):
    """A number stands for that shared string."""
    written = (
        f'<c t="s"><v>{cell}</v></c>'
        if isinstance(cell, int)
        else f'<c t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
        for cell in cells
    )
    return f"<row>{''.join(written)}</row>"


def _pgn(text):
    for game in split_games(text):
        with suppress(KibitzError):
            assert game.title and read_game(game)


def _workbook(text):
    """The text as cells, and the whole of it as one string that a hundredth as many rows share."""
    rows = [row(*line.split(",")) for line in text.split("\n")]
    rows += [row(0, 0, 0, 0)] * (len(text) // 100)
    read_file(workbook("".join(rows), strings=[text]), "main", TODAY)


READERS = {
    "text": normalise,
    "attachment": lambda text: read_attachment(text.encode(), None, only_a_game=True),
    "link": lambda text: (find_links(text), odd_links(text)),
    "pgn": _pgn,
    "sheet": lambda text: read_sheet(text, "main", TODAY),
    "table": lambda text: read_file(text.encode(), "main", TODAY),
    "page": lambda text: read_file(text.encode(), "main", TODAY),
    "workbook": _workbook,
    "card": lambda text: read_card_file(text.encode()),
    "report": lambda text: read_report(text.encode(), "Event", Dating(TODAY)),
    "date": lambda text: read_date(text, TODAY),
}

_COMMON = [*" \t\r\n.,-/:;_()[]{}\"'*#?01a§é½", "\u0301", "\u0316", "\u0f73", "\u200b", "1-0"]
_PGN = [
    *("1. ", "2. ", "3. ", "0. ", "1... ", "§. ", "e4 ", "e5 ", "Nf3 ", "Nf6 Ng1 Ng8 Nf3 ", "O-O "),
    *(
        "0-0 ",
        "-- ",
        "$1 ",
        "word ",
        "draw ",
        "```",
        "%",
        "{[%clk 0:01:00]} ",
        "(1. d4) ",
        "♘",
        "x",
    ),
    *('[T§ "x"]\n', '[Event "', '[White "A"]\n', '[FEN "8/8/8/8/8/8/8/8 w"]', "[Site ", "8/", "="),
]
_LINKS = [
    *("https://", "lichess.org/", "www.chess.com/", "game/", "live/", "abcd1234", "abc§ ", "%20"),
    *("study/", "broadcast/", "analysis/pgn/", "e4_", "ann vs ben - ", "?username=", "<", "&", "é"),
]
_RESULTS = [
    *(
        "Ann",
        "Ben§",
        " - ",
        " vs ",
        "1/2",
        "0 ",
        "bye",
        "forfeit",
        "beat ",
        "(1500)",
        "Round 2",
        "|",
    ),
    *("2026-03-14", "14 March ", "3/4/", "12:30", "<@100000000000000000>", "Ann - Ben 1-0\n", "t"),
    *("2026-03-14,A§,Ben,1-0\n", HEADER, "Name,Rating\n"),
    *("2w1,", "W§,", "x2 ", " won", "on ", "(W)", "1650K", "8 Sep ", "Ann,Ben,win,w\n", "A§,"),
]
LOG, CROSSTABLE = "Player,Opponent,Result,Colour\n", "No,Name,Rd 1,Rd 2\n"
_PLAYER = f"{'001    1      Lee, Ann':80} 0.0    1"
_REPORTS = ["001 ", "§ ", "  0000 - Z", "     2 w 1", "\nXXZ 1", "\n### Kibitz name §", "W 1.0"]
_HEADS = {
    "pgn": ["", '[Result "1-0"]\n', "1. e4 e5 ", '[Site "lichess.org/abcd1234"]\n1. e4 '],
    "link": ["", "lichess.org/", "lichess.org/analysis/pgn/", "chess.com/game/live/1"],
    "table": [
        *(HEADER, f"{HEADER}2026-03-14,Ann,Ben,", "Name,Rating\n", "", '[White "Ann"]\n'),
        *(LOG, CROSSTABLE, "Name,1,2\n", "Name,Tags,Lichess\n"),
    ],
    "page": ["<html>", "<table>", "<table><tr><td>White<td>Black<td>Result<tr><td>"],
    "report": [_PLAYER, f"{_PLAYER}\n", f"{_PLAYER}\n260 ", f"{_PLAYER}\n162 "],
    "workbook": [HEADER, "Name,Rating\n", ""],
}
_PIECES = {"text": [], "attachment": _PGN, "link": _LINKS, "pgn": _PGN, "report": _REPORTS}
_PIECES["page"] = [
    *("<table>", "</table>", "<tr>", "<td>", "</td>", "<td rowspan=99 colspan=9>", "<div>", "</x>"),
    *("<p>", "<!--", "&amp;", "<tr><td>A§<td>Ben<td>1-0", "<table><tr><td>a</table>"),
]


def shapes(reader, seed):
    """Without end."""
    chooser, pieces = random.Random(f"{reader} {seed}"), _COMMON + _PIECES.get(reader, _RESULTS)

    def some(least):
        return "".join(chooser.choices(pieces, k=chooser.randint(least, 3)))

    while True:
        head = chooser.choice(_HEADS.get(reader, [""])) + some(0)
        yield Shape(reader, head, tuple(some(1) for _ in range(chooser.randint(1, 2))), some(0))


def read(reader, text):
    """A refusal is as good as a result here. Any other exception is a crash."""
    with suppress(KibitzError):
        READERS[reader](text)
