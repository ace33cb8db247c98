"""When in the day games were played. Forms and sites list the newest first, and may write UTC."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from bot.club.dates import in_zone
from bot.imports.batch import GameRow
from bot.imports.read.tables.tables import FileTable


def with_local_times(table: FileTable, zone: str) -> FileTable:
    dated, own = {*table.columns.all("date"), *table.columns.all("timestamp")}, ZoneInfo(zone)
    texts = {row[index] for _, row in table.rows for index in dated if index < len(row)}
    if not (local := {text: new for text in texts if (new := in_zone(text, own)) != text}):
        return table
    rows = [
        (number, tuple(local.get(c, c) if index in dated else c for index, c in enumerate(row)))
        for number, row in table.rows
    ]
    return replace(table, rows=rows)


def in_time_order(entries: Sequence[GameRow], times: Mapping[str, Any]) -> list[GameRow]:
    """`times` go by place. A game without one keeps its position."""
    ordered, days = list(entries), defaultdict[int | None, list[int]](list)
    for index, entry in enumerate(entries):
        if entry.place in times:
            days[entry.day].append(index)
    for indexes in days.values():
        games = sorted((entries[index] for index in indexes), key=lambda game: times[game.place])
        for index, entry in zip(indexes, games, strict=True):
            ordered[index] = entry
    return ordered
