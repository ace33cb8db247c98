"""What happens on a ladder besides games, in the order in which it happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.storage.tables import ladder_steps, now
from bot.tournaments.store import latest_result


class StepKind(StrEnum):
    """The values are stored, and /club history shows them as they are."""

    JOIN = "joins"  # at the bottom
    PLACE = "is placed"  # the figure is where
    STAY = "stays"  # likewise, while another is placed below
    LEAVE = "leaves"
    BREAK = "break"  # the figure is its days, and 0 ends one
    CHALLENGE = "challenges"  # the figure is the defender
    ACCEPT = "accepts"
    CLAIM = "claims a forfeit"
    DISPUTE = "disputes a forfeit"
    UPHOLD = "the forfeit stands"
    TIME_UP = "time is up"  # if its board is opened again, the clock starts anew from here
    REOPEN = "more time"
    RESUME = "open again"  # its result has come to nothing, so no deadline falls at once
    MERGE = "takes the higher of two places"  # the figure is their other entry
    CLOSE = "closed"


@dataclass(frozen=True)
class LadderStep:
    kind: StepKind
    entrant_id: int | None = None
    board_id: int | None = None
    figure: int | None = None
    at: datetime = datetime.min
    day: int = 0
    last_result_id: int = 0


async def steps_of(reader: LedgerReader, ladder_id: int) -> list[LadderStep]:
    columns = ladder_steps.c[tuple(LadderStep.__annotations__)]
    query = ladder_steps.select().with_only_columns(*columns)
    query = query.filter_by(tournament_id=ladder_id, is_listed=True).order_by(ladder_steps.c.id)
    rows = await reader.connection.execute(query)
    return [LadderStep(StepKind(kind), *rest) for kind, *rest in rows]


async def add_steps(change: Change, ladder_id: int, *steps: LadderStep) -> None:
    """Undo takes them back, except that time was up: else it would be up again at once."""
    when = {"at": now(), "day": change.settings.today.toordinal()}
    shared = {"tournament_id": ladder_id, "last_result_id": await latest_result(change), **when}
    rows = [
        {"kind": step.kind.value, "is_listed": step.kind is StepKind.TIME_UP, **shared}
        | {key: getattr(step, key) for key in ("entrant_id", "board_id", "figure")}
        for step in steps
    ]
    ids: Sequence[int] = await change.insert(ladder_steps, rows)
    await change.update(ladder_steps, {step_id: {"is_listed": True} for step_id in ids})
