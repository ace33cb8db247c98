"""An event, which is one tournament, as it stands, and what it asks of its format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from bot.club.players.likeness import spelling_key, without_accents
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import State, name_key
from bot.errors import KibitzError
from bot.runtime.processes import Runner
from bot.text import one_line
from bot.tournaments.boards.states import EntryState, EventState
from bot.tournaments.points import Mark, Scoring
from bot.tournaments.tiebreaks import TiebreakValue

MOST_PLAYERS, MOST_ROUNDS = 500, 50
NAME_LENGTH = 60
BoardDraft = tuple[int, int | None, str | None, int]  # as a preview stores it


class NotEnteredError(KibitzError):
    pass


def rating_pool(pool: str) -> str:
    """The one whose ratings seed an event."""
    return MAIN_POOL if pool == UNRATED else pool


def points_text(points: float) -> str:
    whole, part = divmod(points, 1)
    fraction = {0.25: "¼", 0.5: "½", 0.75: "¾"}.get(part)
    return f"{int(whole) or ''}{fraction}" if fraction else f"{points:g}"


@dataclass(frozen=True)
class Entrant:
    id: int
    name: str
    rating: int = 0  # at the start; 0 for none
    state: EntryState = EntryState.PLAYING
    byes: Mapping[int, str] = field(default_factory=dict)  # booked, by round
    seed: int | None = None
    player_id: int | None = None
    user_id: int | None = None
    checked_in: int | None = None
    tags: Sequence[str] = ()  # the public ones
    handles: Sequence[str] = ()
    spellings: Sequence[str] = ()
    final: Sequence[float | None] = ()  # by Lichess: place, points, tie-break, performance
    counts_as: int = 0  # if unrated: the club's starting rating, or 0 in an event from elsewhere
    club_rating: int = field(default=0, compare=False)  # today's, in the event's pool; 0 for none
    # These two are for organisers' eyes.
    particulars: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    as_reported: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def is_playing(self) -> bool:
        return self.state is EntryState.PLAYING

    @property
    def unique_name(self) -> str:
        """Pairing numbers and places move, and a bare number may be taken for a board's."""
        return f"{self.name} (entry {self.id})"

    @property
    def strength(self) -> int:
        """For performances and the opponents' average."""
        return self.rating or self.counts_as


@dataclass(frozen=True)
class Board:
    white: int  # an entrant's id
    black: int | None = None  # None for a bye
    marks: str | None = None  # None until a result counts
    number: int = 0
    id: int = 0
    is_rated: bool = True
    result_id: int | None = None
    result_state: State | None = None
    reported: str | None = None  # the marks of a result that waits
    url: str | None = None
    was_watched: bool = False  # its result came from its challenge
    is_questioned: bool = False  # its result counts, and a player has asked for it to be changed
    game: int = 1  # the games of one pairing share a number
    is_plate: bool = False
    stage: str | None = None  # of a tie-break game, which may have a pool and a clock of its own
    pool: str | None = None
    clock: str | None = None

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.white, self.black) if self.black else (self.white,)

    @property
    def draft(self) -> BoardDraft:
        return self.white, self.black, self.marks, self.number

    @property
    def is_forfeit(self) -> bool:
        return self.black is not None and Mark.FORFEIT_LOSS in (self.marks or "")

    @property
    def has_result(self) -> bool:
        return self.black is not None and bool(self.marks or self.reported)


@dataclass(frozen=True)
class Round:
    number: int
    boards: Sequence[Board]
    day: date
    id: int = 0
    published_at: datetime | None = None  # None if it was imported
    is_overdue: bool = False

    @property
    def games(self) -> list[Board]:
        return [board for board in self.boards if board.black]

    @property
    def pairings(self) -> list[Board]:
        """The first game of each, and the byes."""
        return [board for board in self.boards if board.game == 1]

    def games_with(self, board: Board) -> list[Board]:
        """All those of its pairing."""
        return [each for each in self.games if each.number == board.number]

    @property
    def unsettled(self) -> list[Board]:
        return [board for board in self.boards if board.marks is None]


class PlayersRound(NamedTuple):
    """One player's round."""

    mark: Mark = Mark.ZERO_BYE
    opponent: int | None = None
    is_white: bool = False
    board: Board | None = None

    @property
    def is_played(self) -> bool:
        return self.mark in (Mark.WIN, Mark.DRAW, Mark.LOSS)


@dataclass(frozen=True)
class Event:
    name: str
    format: "Format"
    planned: int  # rounds
    day: date
    entrants: Sequence[Entrant] = ()  # in the order of their pairing numbers
    rounds: Sequence[Round] = ()  # those published
    pool: str = MAIN_POOL
    bye_points: float = 1.0
    half_byes: int = 0
    tiebreaks: Sequence[str] = ()
    top_has_white: bool = True
    round_days: int = 0
    check_in: int = 0
    apart: Sequence[Sequence[int]] = ()
    clock: str | None = None
    url: str | None = None
    channel_id: int | None = None
    games: int = 1  # in each pairing, before any tie-break
    win_points: int = 1
    is_accelerated: bool = False
    last_accelerated: int | None = None  # the entrant who ended the top group in round 1
    has_threads: bool = False
    format_rules: Mapping[str, Any] = field(default_factory=dict)
    prizes: Mapping[str, Any] = field(default_factory=dict)
    series: str | None = None
    group_id: int | None = None  # shared by the sections of one tournament
    section: str | None = None
    lowest_rating: int | None = None  # of a section, unless they are filled by hand
    report: Mapping[str, Any] = field(default_factory=dict, compare=False)  # see `ReportHead`
    state: EventState = EventState.OPEN
    id: int = 0
    revision: int = 0
    as_of: int = field(default=0, compare=False)  # the ledger's latest change when it was read

    @cached_property
    def by_id(self) -> dict[int, Entrant]:
        return {entrant.id: entrant for entrant in self.entrants}

    @cached_property
    def numbers(self) -> dict[int, int]:
        return {entrant.id: number for number, entrant in enumerate(self.entrants, 1)}

    @cached_property
    def scorecards(self) -> dict[int, list[PlayersRound]]:
        """By player, `games` to a round. A bye fills a round; tie-breaks are left out."""
        cards = {own: [PlayersRound()] * (len(self.rounds) * self.games) for own in self.by_id}
        for index, each in enumerate(self.rounds):
            for board in (board for board in each.boards if board.game <= self.games):
                marks, at = board.marks or Mark.OPEN * 2, index * self.games + board.game - 1
                whites = PlayersRound(Mark(marks[0]), board.black, True, board)
                if board.black:
                    cards[board.white][at] = whites
                    cards[board.black][at] = PlayersRound(Mark(marks[1]), board.white, False, board)
                else:
                    cards[board.white][at : at + self.games] = [whites] * self.games
        return cards

    @cached_property
    def turns(self) -> dict[int, list[PlayersRound]]:
        """Each player's first game of each round."""
        return {own: card[:: self.games] for own, card in self.scorecards.items()}

    def card_before(self, entrant_id: int, number: int | None) -> list[PlayersRound]:
        return self.scorecards[entrant_id][: number and (number - 1) * self.games]

    def label(self, number: int, game: int) -> str:
        """Of a board or a round, such as "3", or "3.2" for its second game."""
        return f"{number}.{game}" if max(game, self.games) > 1 else str(number)

    def label_on_card(self, place: int) -> str:
        """Of the round at this place on a scorecard, from 1."""
        index, game = divmod(place - 1, self.games)
        return self.label(index + 1, game + 1)

    def with_all_games(self, pairings: Sequence[Board]) -> list[Board]:
        """A second game has the colours reversed."""
        boards = []
        for board in pairings:
            boards.append(board)
            if board.black and self.games > 1:
                turned = replace(board, white=board.black, black=board.white, game=2)
                boards.append(replace(turned, marks=board.marks and board.marks[::-1]))
        return boards

    @property
    def scoring(self) -> Scoring:
        return Scoring.of(self.win_points, self.bye_points)

    def points(self, entrant_id: int, before: int | None = None) -> float:
        return self.scoring.total(turn.mark for turn in self.card_before(entrant_id, before))

    @property
    def rounds_with_results(self) -> int:
        return max((r.number for r in self.rounds if any(b.marks for b in r.games)), default=0)

    def round_name(self, number: int) -> str:
        return self.format.round_name(self, number)

    def round_out_of(self, number: int) -> str:
        """Such as "round 2 of 5", where that says more."""
        is_counted = self.format.ranked_by is RankedBy.POINTS
        return self.round_name(number) + f" of {self.total_rounds}" * is_counted

    @property
    def whole_name(self) -> str:
        """Without its section's."""
        return self.name.removesuffix(f": {self.section}") if self.section else self.name

    @property
    def fits_a_report(self) -> bool:
        return self.format.has_a_trf_code and self.games == 1

    @property
    def total_rounds(self) -> int:
        return self.format.total_rounds(self)

    @property
    def next_round(self) -> int:
        return len(self.rounds) + 1

    @property
    def is_fully_paired(self) -> bool:
        return self.state is not EventState.OPEN or 0 < self.planned <= len(self.rounds)

    @property
    def is_over(self) -> bool:
        is_settled = not any(each.unsettled for each in self.rounds)
        return self.state is not EventState.OPEN or (self.is_fully_paired and is_settled)

    @property
    def is_checking_in(self) -> bool:
        return self.check_in == self.next_round and not self.is_fully_paired

    @property
    def is_open_to_entries(self) -> bool:
        return not self.is_fully_paired and self.next_round <= self.format.last_entry_round(self)

    @property
    def is_field_fixed(self) -> bool:
        return self.format.has_fixed_field and bool(self.rounds)

    @cached_property
    def sitting_out(self) -> dict[int, str]:
        """What each player gets who is not to be paired in the next round."""
        number, out = self.next_round, dict[int, str]()
        for entrant in self.entrants:
            is_missing = self.is_checking_in and entrant.checked_in != number
            if entrant.is_playing and number in entrant.byes and self.format.takes_booked_byes:
                out[entrant.id] = entrant.byes[number]
            elif is_missing or not entrant.is_playing:
                out[entrant.id] = Mark.ZERO_BYE.value
        return out

    @property
    def present(self) -> list[int]:
        return [own for own in self.by_id if own not in self.sitting_out]

    def forfeit_of_leavers(self, sides: Sequence[int]) -> str | None:
        marks = "".join("+" if self.by_id[side].is_playing else "-" for side in sides)
        return None if marks == "++" else marks

    def in_board_order(self, boards: Sequence[Board], number: int) -> list[Board]:
        """Numbered, with byes last."""
        games = self.format.board_order(self, [board for board in boards if board.black], number)
        byes = sorted((b for b in boards if not b.black), key=lambda b: self.numbers[b.white])
        return [replace(board, number=place) for place, board in enumerate(games, 1)] + byes

    @property
    def fixtures(self) -> dict[int, list[Board]]:
        """The rounds to come that are known ahead, by number, if nobody joins or leaves."""
        if self.is_fully_paired or len(self.present) < 2:
            return {}
        return {
            number: self.in_board_order(planned, number)
            for number in range(self.next_round, min(self.total_rounds, MOST_ROUNDS) + 1)
            if (planned := self.format.fixtures(self, number))
        }

    def require_round_to_come(self) -> None:
        if self.is_fully_paired:
            raise KibitzError(f"{self.name} has no round left to pair.")

    def due(self, its_round: Round) -> datetime | None:
        if not (its_round.published_at and self.round_days):
            return None
        return its_round.published_at + timedelta(days=self.round_days)

    def round(self, number: int | None) -> Round:
        """With None, the latest."""
        if not self.rounds:
            raise KibitzError(f"{self.name} has no published round. See /tournament pair.")
        if number is not None and not 0 < number <= len(self.rounds):
            raise KibitzError(f"The latest round of {self.name} is round {len(self.rounds)}.")
        return self.rounds[(number or 0) - 1]

    def board(self, board_id: int) -> tuple[Round, Board]:
        for each in self.rounds:
            for board in each.boards:
                if board.id == board_id:
                    return each, board
        raise KibitzError("That board has been taken back or changed. See /tournament round.")

    def entry_of(self, user_id: int) -> Entrant | None:
        own = (entrant for entrant in self.entrants if entrant.user_id == user_id)
        return max(own, key=lambda entrant: entrant.is_playing, default=None)

    def entrant_called(self, text: str) -> Entrant:
        """By a mention, a name, a pairing number, or words that begin only one name's words."""
        written, key = text.strip(), spelling_key(text.strip())
        mention, words = re.fullmatch(r"<@!?(\d{1,19})>", written), without_accents(key).split()

        def begins(entrant: Entrant) -> bool:
            own = without_accents(name_key(entrant.name)).split()
            return bool(words) and all(any(o.startswith(word) for o in own) for word in words)

        for found in (
            [e for e in self.entrants if mention and e.user_id == int(mention[1])],
            [e for e in self.entrants if written.casefold() == e.unique_name.casefold()],
            [e for e in self.entrants if key in map(spelling_key, (e.name, *e.spellings))],
            [e for e in self.entrants if written.lstrip("#") == str(self.numbers[e.id])],
            [e for e in self.entrants if begins(e)],
        ):
            if len(found) == 1:
                return found[0]
            if found:
                which = ", or ".join(
                    f"{e.unique_name}, a {'member' if e.user_id else 'guest'}"
                    + f" rated {e.rating}" * bool(e.rating)
                    for e in found[:4]
                )
                raise KibitzError(
                    f"“{one_line(text)}” may be {which}. Type the name with the part in "
                    "brackets, or mention the member."
                )
        who = "That member is not" if mention else f"Nobody called “{one_line(text)}” is"
        raise NotEnteredError(f"{who} in {self.name}. An organiser can use /tournament add.")


@dataclass(frozen=True)
class Placing:
    entrant: Entrant
    place: int  # shared by those whom nothing separates
    points: float
    values: Sequence[TiebreakValue] = ()  # of the tie-breaks
    performance: int | None = None


@dataclass(frozen=True)
class EventTable:
    event: Event
    places: Sequence[Placing]  # best first
    codes: Sequence[str] = ()  # of the tie-breaks
    after: int = 0  # rounds

    @property
    def dropped(self) -> list[Entrant]:
        return self.event.format.dropped(self.event)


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
