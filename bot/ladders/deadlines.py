"""What happens to a challenge when its time is up."""

from bot.club.ledger.actions import Action
from bot.club.ledger.ledger import Ledger
from bot.ladders.challenging import forfeit_by
from bot.ladders.ladder import TO_DISPUTE, ChallengePhase, Ladder, LadderChallenge
from bot.ladders.steps import LadderStep, StepKind, add_steps
from bot.ladders.store import load_ladder
from bot.storage.tables import boards, now


def _outcome(ladder: Ladder, found: LadderChallenge) -> str | None:
    """Its board's marks, if it has run out."""
    if not found.is_open or found.phase is ChallengePhase.REPORTED:
        return None
    if left := ladder.event.forfeit_of_leavers(found.board.sides):
        return left
    if not found.due or found.due > now():
        return None
    if found.claimant:
        return forfeit_by(found, found.other(found.claimant))
    return forfeit_by(found, found.defender) if found.phase is ChallengePhase.UNANSWERED else "--"


async def kept_to_time(ledger: Ledger, server_id: int, ladder_id: int) -> Ladder:
    """The ladder, once silence and undisputed claims have forfeited, and idle challenges lapsed."""
    async with ledger.read(server_id) as reader:
        ladder = await load_ladder(reader, ladder_id)
    if not any(_outcome(ladder, each) for each in ladder.challenges):
        return ladder
    async with ledger.change(server_id, Action.LADDER_DEADLINE, None) as change:
        ladder = await load_ladder(change, ladder_id)
        for each in ladder.challenges:
            if marks := _outcome(ladder, each):
                is_silent = each.phase is ChallengePhase.UNANSWERED and each.defender.is_playing
                silent = each.defender.id if is_silent and marks == "+-" else None
                await change.update(boards, {each.board.id: {"marks": marks}})
                await add_steps(
                    change, ladder_id, LadderStep(StepKind.TIME_UP, silent, each.board.id)
                )
        return await load_ladder(change, ladder_id)


def seconds_to_next_deadline(ladder: Ladder) -> float | None:
    """Until it next looks different, if nobody does anything."""
    moments = [*ladder.breaks.values(), *(each.due for each in ladder.challenges if each.due)]
    moments += [each.timed_out.at + TO_DISPUTE for each in ladder.challenges if each.timed_out]
    ahead = ((moment - now()).total_seconds() for moment in moments)
    return min((seconds for seconds in ahead if seconds > 0), default=None)
