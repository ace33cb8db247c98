"""What the players do about a challenge: make it, answer it, and claim or dispute a forfeit."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from bot.club.dates import spelt_out
from bot.club.ledger.change import Change
from bot.errors import KibitzError
from bot.ladders.ladder import TO_DISPUTE, ChallengePhase, Ladder, LadderChallenge
from bot.ladders.steps import LadderStep, StepKind, add_steps
from bot.storage.tables import boards, now
from bot.text import counted
from bot.tournaments.event import Board, Entrant
from bot.tournaments.store import add_boards, add_round


def has_a_free_choice(ladder: Ladder, own: Entrant) -> bool:
    """A newcomer's first challenge may go anywhere."""
    if not ladder.rules.first_goes_anywhere:
        return False
    is_placed = any(s.kind is StepKind.PLACE and s.entrant_id == own.id for s in ladder.steps)
    return not (is_placed or any(each.challenger.id == own.id for each in ladder.challenges))


def in_range(ladder: Ladder, own: Entrant) -> list[Entrant]:
    """From the nearest up. Those who are on a break take up none of the range."""
    above = reversed(ladder.order[: ladder.places[own.id] - 1])
    there = [entrant for entrant in above if entrant.id not in ladder.breaks]
    return there if has_a_free_choice(ladder, own) else there[: ladder.reach]


def may_be_challenged(ladder: Ladder, own: Entrant, most: int) -> list[Entrant]:
    """The nearest ones."""
    require_free(ladder, own)
    free = (other for other in in_range(ladder, own) if not any(_obstacles(ladder, own, other)))
    return list(islice(free, most))


def require_free(ladder: Ladder, own: Entrant) -> None:
    ladder.require_running()
    if not ladder.rules.has_challenges:
        raise KibitzError(
            f"{ladder.event.name} has no challenges. Play anybody on it, and record the game "
            "with /elo."
        )
    if challenge := ladder.busy.get(own.id):
        raise KibitzError(
            f"{own.name} has an open challenge already, with {challenge.other(own).name}."
        )
    if own.id in ladder.breaks:
        raise KibitzError(f"{own.name} is on a break. /ladder break days:0 ends it.")


def _obstacles(ladder: Ladder, own: Entrant, other: Entrant) -> Iterator[str]:
    if busy := ladder.busy.get(other.id):
        yield f"{other.name} has an open challenge, with {busy.other(other).name}."
    met = [
        each.latest_at for each in ladder.challenges if {*each.board.sides} == {own.id, other.id}
    ]
    # A withdrawn one counts too, or it could be made again and again.
    made = (s for s in ladder.steps if s.kind is StepKind.CHALLENGE)
    met += [step.at for step in made if (step.entrant_id, step.figure) == (own.id, other.id)]
    days = ladder.rules.rematch_days
    if met and (free := max(met) + timedelta(days=days)) > now():
        until = spelt_out(free.date())
        yield f"A rematch with {other.name} waits {counted(days, 'day')}, until {until}."


async def challenge(change: Change, ladder: Ladder, own: Entrant, other: Entrant) -> int:
    """Returns its board's id."""
    require_free(ladder, own)
    if other.id not in ladder.places:
        raise KibitzError(f"{other.name} has left {ladder.event.name}.")
    if ladder.places[other.id] >= ladder.places[own.id]:
        raise KibitzError(f"A challenge goes upwards, and {other.name} is not above {own.name}.")
    if end := ladder.breaks.get(other.id):
        raise KibitzError(f"{other.name} is on a break until {spelt_out(end.date())}.")
    if other not in (reachable := in_range(ladder, own)):
        raise KibitzError(
            f"A challenge goes up to {counted(ladder.reach, 'place')} up: as far as "
            f"{reachable[-1].name}."
        )
    for obstacle in _obstacles(ladder, own, other):
        raise KibitzError(obstacle)
    event = ladder.event
    round_id = await add_round(
        change, event.id, event.next_round, change.settings.today, False, None
    )
    game = Board(own.id, other.id, number=1)
    [board_id] = await add_boards(change, event.id, round_id, [game], is_later=True)
    steps = [LadderStep(StepKind.CHALLENGE, own.id, board_id, other.id)]
    # A guest has no button to press.
    steps += [LadderStep(StepKind.ACCEPT, other.id, board_id)] * (not other.user_id)
    await add_steps(change, event.id, *steps)
    return board_id


def _own(ladder: Ladder, board_id: int, user_id: int) -> tuple[LadderChallenge, Entrant]:
    ladder.require_running()
    found = ladder.challenge_on(board_id)
    if own := next((each for each in found.players if each.user_id == user_id), None):
        return found, own
    raise KibitzError(f"That is between {found.challenger.name} and {found.defender.name}.")


def unanswered(ladder: Ladder, board_id: int, user_id: int, as_defender: bool) -> LadderChallenge:
    found, own = _own(ladder, board_id, user_id)
    if (own == found.defender) != as_defender:
        raise KibitzError(f"That button is for {found.other(own).name}.")
    # A guest never answers, so whoever challenges one may think again until they play.
    is_waiting = found.phase is ChallengePhase.ACCEPTED and not found.defender.user_id
    if found.phase is not ChallengePhase.UNANSWERED and not is_waiting:
        raise KibitzError("That challenge has been answered, or is over.")
    return found


async def accept(change: Change, ladder: Ladder, board_id: int, user_id: int) -> None:
    found = unanswered(ladder, board_id, user_id, as_defender=True)
    await add_steps(
        change, ladder.event.id, LadderStep(StepKind.ACCEPT, found.defender.id, board_id)
    )


async def decline(change: Change, ladder: Ladder, board_id: int, user_id: int) -> None:
    found = unanswered(ladder, board_id, user_id, as_defender=True)
    await change.update(boards, {board_id: {"marks": forfeit_by(found, found.defender)}})


async def withdraw(change: Change, ladder: Ladder, board_id: int, user_id: int) -> None:
    unanswered(ladder, board_id, user_id, as_defender=False)
    await change.update(boards, {board_id: {"is_listed": False}})


def forfeit_by(found: LadderChallenge, loser: Entrant) -> str:
    return "+-" if loser.id == found.defender.id else "-+"


async def claim(change: Change, ladder: Ladder, board_id: int, user_id: int) -> bool:
    """Returns whether it is for an organiser at once, because a guest cannot dispute it."""
    found, own = _own(ladder, board_id, user_id)
    if found.phase is ChallengePhase.CLAIMED and found.claimant != own:
        raise KibitzError("Your opponent has claimed it first. Press Dispute on that claim.")
    if found.phase is not ChallengePhase.OVERDUE:
        raise KibitzError("A forfeit can be claimed once, and only while the game is overdue.")
    is_for_a_guest = not found.other(own).user_id
    steps = [LadderStep(StepKind.CLAIM, own.id, board_id)]
    steps += [LadderStep(StepKind.DISPUTE, None, board_id)] * is_for_a_guest
    await add_steps(change, ladder.event.id, *steps)
    return is_for_a_guest


def may_dispute(found: LadderChallenge) -> Entrant | None:
    """Whoever has lost by the clock, or is about to."""
    if found.phase is ChallengePhase.CLAIMED and found.claimant:
        return found.other(found.claimant)
    is_fresh = found.timed_out and now() < found.timed_out.at + TO_DISPUTE
    if is_fresh and found.timed_out and found.timed_out.entrant_id and not found.is_disputed:
        return next(each for each in found.players if each.id == found.timed_out.entrant_id)
    return None


async def dispute(change: Change, ladder: Ladder, board_id: int, user_id: int) -> None:
    found, own = _own(ladder, board_id, user_id)
    if own != may_dispute(found):
        raise KibitzError("There is no forfeit of yours to dispute now. Ask an organiser.")
    await add_steps(change, ladder.event.id, LadderStep(StepKind.DISPUTE, own.id, board_id))
