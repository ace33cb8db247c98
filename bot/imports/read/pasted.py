"""A roster as it is typed or pasted into a form."""

import csv
import io
import re
from datetime import date

from bot.club.settings import MAIN_POOL
from bot.imports.batch import Batch
from bot.imports.read.files import read_file
from bot.imports.read.sheets.sheet import BOX
from bot.imports.read.tables.columns import Columns
from bot.text import normalise

_NUMBERING = re.compile(r"^(?:[-*•]|\d{1,3}[.)]?)\s+(?=\D)")
_RATING = re.compile(r"[\s,;:(–-]+(\d{3,4}(?:[a-z?*]|[p/]\d{1,2})?|unr|unrated|ug)\)?$", re.I)


def read_pasted_roster(text: str, today: date) -> Batch:
    """With no header, each line is a name, perhaps with a rating after it."""
    lines = [line.strip()[:200] for line in normalise(text).split("\n")]
    first = next(filter(None, lines), "")
    if not any(Columns(first.split(separator)).holds for separator in ",;\t"):
        writer = csv.writer(table := io.StringIO())
        writer.writerow(("Name", "Rating"))
        for line in (_NUMBERING.sub("", line) for line in lines):
            rated = _RATING.search(line)
            writer.writerow((line[: rated.start()], rated[1]) if rated else (line, ""))
        text = table.getvalue()
    batch = read_file(text.encode(), MAIN_POOL, today, encoding="utf-8")
    batch.problems += [
        f"“{row.name.text}” has a number in it. Give just a name and a rating, or add a header."
        for row in batch.roster
        if re.search(r"(?<!\w)\d{3,}(?!\w)|\t", row.name.text)
    ]
    if len("\n".join(lines)) >= BOX - 2:
        batch.problems.append(f"The box holds {BOX:,} characters, and is full. Use /club import.")
    return batch
