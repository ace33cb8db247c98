"""A ladder as it stands: its rules, its order, and the state of each challenge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cached_property

from bot.errors import KibitzError
from bot.ladders.steps import LadderStep, StepKind
from bot.storage.tables import now
from bot.text import one_line
from bot.tournaments.event import Board, Entrant, Event, NotEnteredError

TO_DISPUTE = timedelta(hours=24)
TO_CLAIM = timedelta(days=7)  # after the deadline for playing. Then the challenge lapses
_USUAL_REACH, _LARGE = 4, 50


@dataclass(frozen=True)
class LadderRules:
    """Stored by these names. The days to play are its event's."""

    has_challenges: bool = True
    reach: int = 0  # places; 0: by the size of the ladder
    answer_hours: int = 36
    rematch_days: int = 7
    first_goes_anywhere: bool = True  # a newcomer's challenge
    counts_one_pool: bool = False  # without challenges: its own, or else every rated game
    tables: int = 0  # that were pinned before the present one


class ChallengePhase(Enum):
    UNANSWERED = auto()
    ACCEPTED = auto()
    OVERDUE = auto()  # either may claim a forfeit
    CLAIMED = auto()
    DISPUTED = auto()  # it waits for an organiser
    REPORTED = auto()  # its result waits to be confirmed
    OVER = auto()


@dataclass(frozen=True)
class LadderChallenge:
    """The challenger has White."""

    number: int
    board: Board
    challenger: Entrant
    defender: Entrant
    phase: ChallengePhase
    due: datetime | None  # when that phase ends by itself
    latest_at: datetime  # when it was made, or its time was up, or it was played
    claimant: Entrant | None = None
    timed_out: LadderStep | None = None  # if that is how it ended
    is_disputed: bool = False

    @property
    def players(self) -> tuple[Entrant, Entrant]:
        return self.challenger, self.defender

    @property
    def is_open(self) -> bool:
        return self.phase is not ChallengePhase.OVER

    def other(self, own: Entrant) -> Entrant:
        return self.defender if own.id == self.challenger.id else self.challenger


@dataclass(frozen=True)
class Ladder:
    event: Event
    steps: Sequence[LadderStep]
    order: Sequence[Entrant]  # from the top
    reported_at: Mapping[int, datetime]  # by board: when it last had a result, of any fate

    @property
    def rules(self) -> LadderRules:
        return LadderRules(**self.event.format_rules)

    @cached_property
    def places(self) -> dict[int, int]:
        return {entrant.id: place for place, entrant in enumerate(self.order, 1)}

    @property
    def reach(self) -> int:
        size = len(self.order)
        return self.rules.reach or (size // 10 if size >= _LARGE else _USUAL_REACH)

    @cached_property
    def breaks(self) -> dict[int, datetime]:
        """When each that is being taken ends, by entrant."""
        ends = {
            step.entrant_id: step.at + timedelta(days=step.figure or 0)
            for step in self.steps
            if step.kind in (StepKind.BREAK, StepKind.LEAVE) and step.entrant_id
        }
        return {own: end for own, end in ends.items() if end > now()}

    @cached_property
    def challenges(self) -> list[LadderChallenge]:
        by_board: dict[int | None, list[LadderStep]] = {}
        for step in self.steps:
            by_board.setdefault(step.board_id, []).append(step)
        return [
            self._challenge(each.number, board, by_board[board.id])
            for each in self.event.rounds
            for board in each.boards
        ]

    @cached_property
    def busy(self) -> dict[int, LadderChallenge]:
        """The open challenge of each who has one."""
        return {own.id: each for each in self.challenges if each.is_open for own in each.players}

    def challenge_on(self, board_id: int) -> LadderChallenge:
        if found := next((each for each in self.challenges if each.board.id == board_id), None):
            return found
        raise KibitzError("That challenge has been withdrawn or called off.")

    def called(self, text: str) -> Entrant:
        """By a mention, a name or a place."""
        try:
            return replace(self.event, entrants=self.order).entrant_called(text)
        except NotEnteredError:
            who = "That member" if text.strip().startswith("<@") else f"“{one_line(text)}”"
            raise KibitzError(f"{who} is not on {self.event.name}.") from None

    def own_entry(self, user_id: int) -> Entrant:
        if (own := self.event.entry_of(user_id)) and own.is_playing:
            return own
        raise KibitzError(
            f"You are not on {self.event.name}. /ladder join puts you on it. If you are there "
            "under your club name, use /claim."
        )

    def require_running(self) -> None:
        if self.event.is_over:
            raise KibitzError(f"{self.event.name} is closed.")

    def _challenge(self, number: int, board: Board, steps: list[LadderStep]) -> LadderChallenge:
        challenger, defender = (self.event.by_id[side] for side in board.sides)
        restarts = [n for n, s in enumerate(steps) if s.kind in (StepKind.TIME_UP, StepKind.REOPEN)]
        restart = steps[restarts[-1]] if restarts else None
        since = {step.kind: step for step in steps[max(restarts, default=0) :]}
        claim, reported_at = since.get(StepKind.CLAIM), self.reported_at.get(board.id)
        accepted = restart or since.get(StepKind.ACCEPT)
        # Whoever has played has answered.
        begun = accepted.at if accepted else None
        begun = begun or (steps[0].at if reported_at else None)
        resumed = since.get(StepKind.RESUME, steps[0]).at
        due: datetime | None = None
        if board.marks or self.event.is_over:
            phase = ChallengePhase.OVER
        elif board.reported:
            phase = ChallengePhase.REPORTED
        elif claim and StepKind.DISPUTE in since:
            phase = ChallengePhase.DISPUTED
        elif claim:
            phase, due = ChallengePhase.CLAIMED, max(claim.at, resumed) + TO_DISPUTE
        elif not begun:
            phase = ChallengePhase.UNANSWERED
            due = resumed + timedelta(hours=self.rules.answer_hours)
        elif (due := begun + timedelta(days=self.event.round_days)) > now():
            phase = ChallengePhase.ACCEPTED
        else:
            phase, due = ChallengePhase.OVERDUE, max(due, resumed) + TO_CLAIM
        has_timed_out = restart and restart.kind is StepKind.TIME_UP and board.is_forfeit
        return LadderChallenge(
            *(number, board, challenger, defender, phase, due),
            max(filter(None, (steps[-1].at, reported_at))),
            self.event.by_id[claim.entrant_id] if claim and claim.entrant_id else None,
            restart if has_timed_out else None,
            StepKind.DISPUTE in since,
        )
