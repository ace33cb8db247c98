"""Runs of searches. Each has one engine and an empty hash, so nothing else can sway its scores."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from bot.analysis import Line
from bot.engine.process import Search

_T = TypeVar("_T")
Ask = Callable[[Search], Awaitable[Line]]
Searched = dict[Search, Line]

_LONGEST_RUN = 12
_MOST_RUN_NODES = 1_200_000  # what is lost if urgent work takes its engine


class Run(Protocol):
    async def search(self, ask: Ask) -> Searched:
        """It keeps nothing, as it is begun again if its engine fails."""


@dataclass(frozen=True)
class Pass:
    """Runs that may go side by side, in any order."""

    runs: Sequence[Run]
    ends_at: float  # how far along the work is then
    is_long: bool = False


@dataclass(frozen=True)
class _FixedRun:
    searches: Sequence[Search]

    async def search(self, ask: Ask) -> Searched:
        return {search: await ask(search) for search in self.searches}


def split_into_runs(searches: Sequence[Search]) -> Iterator[Run]:
    """Last position first."""
    in_order = sorted(searches, key=lambda search: -search.ply)
    return map(_FixedRun, batches(in_order, lambda search: search.nodes))


def batches(searches: Sequence[_T], nodes_of: Callable[[_T], int]) -> Iterator[list[_T]]:
    """Neighbours share a run, and runs shrink so that they end together."""
    left, run = sum(map(nodes_of, searches)), list[_T]()
    for search in searches:
        run.append(search)
        nodes = sum(map(nodes_of, run))
        if len(run) == _LONGEST_RUN or nodes * 4 >= left or nodes >= _MOST_RUN_NODES:
            yield run
            left, run = left - nodes, []
