"""How fast games are being analysed here, to tell how long a queue will take."""

import time
from collections.abc import Hashable

# Until a game has been timed: about two slow engines.
_FIRST_SECONDS, _FIRST_NODES = 1.0, 1_000_000.0
_KEPT = 0.8  # of what was timed before, with each new game


class Pace:
    def __init__(self) -> None:
        self._seconds, self._nodes = _FIRST_SECONDS, _FIRST_NODES
        self._spent: dict[Hashable, float] = {}  # by the games under way, which share the engines
        self._counted_at = time.monotonic()

    def seconds_for(self, nodes: float) -> float:
        return nodes * self._seconds / self._nodes

    def begin(self, game: Hashable) -> None:
        self._count()
        self._spent[game] = 0

    def end(self, game: Hashable, nodes: int | None) -> None:
        """None for a game that was not finished."""
        self._count()
        seconds = self._spent.pop(game)
        if nodes:
            self._seconds = self._seconds * _KEPT + seconds
            self._nodes = self._nodes * _KEPT + nodes

    def _count(self) -> None:
        now = time.monotonic()
        for game in self._spent:
            self._spent[game] += (now - self._counted_at) / len(self._spent)
        self._counted_at = now
