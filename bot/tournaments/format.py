"""What an event asks of its format."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar

from bot.runtime.processes import Runner
from bot.tournaments.points import Mark

if TYPE_CHECKING:
    from bot.tournaments.event import Board, Entrant, Event, EventTable


class RankedBy(Enum):
    POINTS = auto()  # and then tie-breaks
    VALUES = auto()  # of the opponents, as in a Keizer
    PROGRESS = auto()  # through a bracket


@dataclass(frozen=True)
class Format(ABC):
    """The questions that an arbiter asks of a format. The answers are in `formats/`.

    None has a default, so that a new format cannot pass for a Swiss by accident.
    """

    id: ClassVar[str]  # stored, so it never changes
    name: ClassVar[str]  # shown
    is_run_here: ClassVar[bool]  # or else there are only its final standings
    has_a_trf_code: ClassVar[bool]
    choices: ClassVar[frozenset[str]]  # of the rules that not every format has
    usual_rules: ClassVar[Mapping[str, Any]]  # fields of an event, where a Swiss has others

    has_fixed_field: ClassVar[bool]  # its players are those of round 1, in that order
    numbers_fixed_from: ClassVar[int]  # the round after whose pairing nobody is seeded again
    leavers_forfeit: ClassVar[bool]  # the games that they have not played
    takes_booked_byes: ClassVar[bool]
    spare_player_gets: ClassVar[Mark]  # whoever is left over in a round
    bye_names: ClassVar[Mapping[str, str]]  # by mark

    pairs_by_results: ClassVar[bool]
    may_pair_by_hand: ClassVar[bool]
    keeps_players_apart: ClassVar[bool]  # if an organiser asks
    meetings: ClassVar[int]  # how often two players may meet
    forfeit_is_a_meeting: ClassVar[bool]  # for repeats and for tie-breaks
    warns_only_of_repeats: ClassVar[bool]  # in its own pairings; by hand, all rules apply

    ranked_by: ClassVar[RankedBy]
    usual_tiebreaks: ClassVar[Sequence[str]]
    crosstable_is_by_opponent: ClassVar[bool]  # or else by round

    @abstractmethod
    def total_rounds(self, event: Event) -> int:
        """How many rounds will it have? 0 if that is left open."""

    @abstractmethod
    def round_name(self, event: Event, number: int) -> str:
        """What is this round called, after the event's name?"""

    @abstractmethod
    def rule_lines(self, event: Event) -> list[str]:
        """What should its players know of the rules that only this format has?"""

    @abstractmethod
    def require_rules(self, event: Event, wanted: Event) -> None:
        """May those be changed like this, at this stage?"""

    @abstractmethod
    def require_choice_of_rounds(self) -> None:
        """May an organiser say how many? Like each `require_`, it raises to say why not."""

    @abstractmethod
    def require_tiebreaks(self, order: Sequence[str]) -> None:
        """May ties be broken by these?"""

    @abstractmethod
    def last_entry_round(self, event: Event) -> int:
        """Until which round is published can members join by themselves?"""

    @abstractmethod
    def require_room(self, event: Event, players: int) -> None:
        """Can the field grow to so many?"""

    @abstractmethod
    def require_check_in(self, event: Event) -> None:
        """Can the next round be for only those who check in?"""

    @abstractmethod
    def dead_end_warning(self, event: Event) -> str | None:
        """Might it run out of legal pairings?"""

    @abstractmethod
    async def pair(self, event: Event, run: Runner, allows_rematches: bool) -> list[Board]:
        """Who plays whom in the next round? There are no games if no pairing is legal."""

    @abstractmethod
    def pairing_basis(self, event: Event) -> object:
        """What does that depend on, besides who is present? A preview is outdated if it changes."""

    @abstractmethod
    def rounds_without_rematch(self, event: Event) -> int:
        """For how many rounds is a meeting remembered?"""

    @abstractmethod
    def tiebreak_games(self, event: Event) -> list[Board]:
        """Which further games do the results of the latest round call for, played or not?"""

    @abstractmethod
    def fixtures(self, event: Event, number: int) -> list[Board]:
        """Which boards of this round are known ahead?"""

    @abstractmethod
    def board_order(self, event: Event, games: Sequence[Board], number: int) -> Sequence[Board]:
        """Which game of this round is on board 1, and which come next?"""

    @abstractmethod
    def dropped(self, event: Event) -> list[Entrant]:
        """Who has left the standings, and taken the points won against them along?"""

    @abstractmethod
    async def rank(self, event: Event, run: Runner) -> EventTable:
        """Who stands where?"""
