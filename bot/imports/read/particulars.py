"""The columns of a roster that are for rating offices."""

import re
from contextlib import suppress
from typing import Any

from bot.club.dates import AmbiguousDateError, Order, possible_orders, readings
from bot.club.players.likeness import turned
from bot.club.players.particulars import is_blank, read_fact
from bot.errors import KibitzError
from bot.imports.batch import Batch, Place
from bot.imports.read.ratings import read_rating
from bot.imports.read.tables.columns import Row, cell_at
from bot.imports.read.tables.tables import FileTable
from bot.scoring.rounding import whole

_HEADED = ("fide_id", "national_id", "federation", "title", "sex", "born")
_AS_A_DECIMAL = re.compile(r"(?<=\d{4})[.,]0{1,2}$")  # an id or a year, from a column of numbers
_ONLY_THE_YEAR = (
    "Some dates of birth could have the day or the month first, so only their year is kept. "
    "Say which with dates: to keep them whole."
)


class ParticularsReader:
    def __init__(self, batch: Batch, table: FileTable, order: Order | None) -> None:
        """`order` is for dates of birth that do not show their own."""
        self._batch, columns = batch, table.columns
        self._at = {key: columns.index(key) for key in _HEADED if key in columns}
        self._ratings = columns.federation_ratings()
        columns.used.update(self._ratings.values())
        born = (cell_at(row, self._at["born"]) for _, row in table.rows if "born" in self._at)
        possible = possible_orders(born)
        self._order = possible.pop() if len(possible) == 1 else order

    def read(self, place: Place, row: Row, given_name: str, surname: str) -> dict[str, Any]:
        """Without a given name, `surname` is the whole name."""
        facts: dict[str, Any] = {}
        if (given_name and surname) or turned(surname) != surname:
            with suppress(KibitzError):
                facts["name"] = read_fact("name", ", ".join(filter(None, (surname, given_name))))
        for key, index in self._ratings.items():
            with suppress(KibitzError):  # as a club rating it gets its own complaint
                if rating := read_rating(cell_at(row, index))[0]:
                    facts[key] = whole(rating)
        for key, at in self._at.items():
            if not is_blank(written := cell_at(row, at)):
                try:
                    facts[key] = self._fact(key, _AS_A_DECIMAL.sub("", written))
                except KibitzError as error:
                    self._batch.ignored.append(f"{place}: {error}")
        return facts

    def _fact(self, key: str, written: str) -> str | int:
        try:
            return read_fact(key, written, self._order)
        except AmbiguousDateError:
            if _ONLY_THE_YEAR not in self._batch.notes:
                self._batch.notes.append(_ONLY_THE_YEAR)
            return str(read_fact(key, written, next(iter(readings(written)))))[:4]
