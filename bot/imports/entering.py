"""A batch matched and recorded in one step, without a draft."""

import asyncio

from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.errors import KibitzError
from bot.imports.batch import Batch
from bot.imports.match.matching import ImportPlan, LedgerWrites, match
from bot.imports.match.plan import Answers
from bot.imports.match.players import Choices
from bot.imports.recording import record, recorded_in

_recorded = recorded_in


async def preview(
    reader: LedgerReader, batch: Batch, choices: Choices, answers: Answers | None = None
) -> ImportPlan:
    recorded = await recorded_in(reader)
    return await asyncio.to_thread(match, recorded, batch, choices, False, answers or Answers())


async def enter(
    change: Change, batch: Batch, choices: Choices, answers: Answers | None = None
) -> None:
    async with change.transaction.aside():
        plan = await preview(change, batch, choices, answers)
        if plan.is_blocked:
            raise KibitzError(next(iter(plan.faults.problems + plan.faults.unread), "Unanswered."))
        writes = await asyncio.to_thread(LedgerWrites.of, plan, batch)
    await record(change, writes)
