"""What a club sets for its cup: the chain that follows a draw, and whether there is a plate."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from bot.club.settings import UNRATED
from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.clocks import read_clock
from bot.tournaments.event import Event

_MOST_STEPS = 8
_SEEDS = ("higher seed", "lower seed")
_STEP = re.compile(
    r"(?:(?P<games>[12]|one|two|an?)(?: ?[x×] ?| ))?"
    r"(?:(?P<kind>replay|rapid|blitz|armageddon)s? ?)?(?:games? ?)?(?:at )?"
    r"(?P<clock>[0-9]{1,3} ?[+|] ?[0-9]{1,2})?(?: games?)?"
)


class TiebreakStep(NamedTuple):
    games: int  # 0 if the seeding decides
    kind: str  # "replay", "rapid", "blitz", "armageddon", one of the seeds, or "" beside a clock
    clock: str | None = None

    @property
    def name(self) -> str:
        kind = "Armageddon" if self.is_armageddon else self.kind
        return " ".join(filter(None, (kind, self.clock)))

    @property
    def is_armageddon(self) -> bool:
        return self.kind == "armageddon"

    @property
    def is_final(self) -> bool:
        return self.is_armageddon or not self.games

    def __str__(self) -> str:
        return f"2 × {self.name}" if self.games == 2 else self.name


@dataclass(frozen=True)
class KnockoutRules:
    """Stored by these names."""

    draws: str = "replay, 2 × blitz, Armageddon"
    plate: bool = False
    tiebreak_pool: str = UNRATED  # of all but a replay at the event's own clock

    @classmethod
    def of(cls, event: Event) -> "KnockoutRules":
        return cls(**event.format_rules)

    @property
    def chain(self) -> list[TiebreakStep]:
        return read_chain(self.draws)


def read_chain(text: str) -> list[TiebreakStep]:
    parts = [part for part in re.split(r"[,;>]|\bthen\b", text[:400].lower()) if part.strip()]
    if not 0 < len(parts) <= _MOST_STEPS:
        raise KibitzError(
            f"Give from 1 to {_MOST_STEPS} steps, such as: replay, 2 blitz, Armageddon."
        )
    chain = [_step(" ".join(part.split())) for part in parts]
    if early := next((step for step in chain[:-1] if step.is_final), None):
        raise KibitzError(f"“{early.name}” always gives a winner, so it has to be the last step.")
    return chain


def _step(text: str) -> TiebreakStep:
    if text in _SEEDS:
        return TiebreakStep(0, text)
    found = _STEP.fullmatch(text)
    if not (found and (found["kind"] or found["clock"])):
        raise KibitzError(
            f"I do not know the step “{one_line(text, 30)}”. There are: replay, rapid, blitz or a "
            "clock such as 5+3, each with 2 in front for a pair of games; Armageddon; higher seed; "
            "and lower seed."
        )
    games = 2 if found["games"] in ("2", "two") else 1
    step = TiebreakStep(games, found["kind"] or "", found["clock"] and read_clock(found["clock"]))
    if step.is_armageddon and games > 1:
        raise KibitzError("Armageddon is one game.")
    return step
