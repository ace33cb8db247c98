"""Runs of searches. Each has one engine and an empty hash, so nothing else can sway its scores."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.analysis import Line
from bot.engine.process import Search

Ask = Callable[[Search], Awaitable[Line]]
Searched = dict[Search, Line]

_LONGEST_RUN = 12
_MOST_RUN_NODES = 1_200_000  # how long a practice move may have to wait


class Run(Protocol):
    async def search(self, ask: Ask) -> Searched:
        """It keeps nothing, as it is begun again if its engine fails."""


@dataclass(frozen=True)
class _FixedRun:
    searches: Sequence[Search]

    async def search(self, ask: Ask) -> Searched:
        return {search: await ask(search) for search in self.searches}


def split_into_runs(searches: Sequence[Search]) -> Iterator[Run]:
    """Last position first. Neighbours share a run, and runs shrink so that they end together."""
    left, run = sum(search.nodes for search in searches), list[Search]()
    for search in sorted(searches, key=lambda search: -search.ply):
        run.append(search)
        nodes = sum(member.nodes for member in run)
        if len(run) == _LONGEST_RUN or nodes * 4 >= left or nodes >= _MOST_RUN_NODES:
            yield _FixedRun(run)
            left, run = left - nodes, []
