"""The order of one day's games. Forms and sites list the newest first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from bot.club.bulk.batch import Entry


def in_time_order(entries: Sequence[Entry], times: Mapping[str, Any]) -> list[Entry]:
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
