"""Who is on a ladder, and where: joining, being placed, taking a break and leaving."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from bot.club.ledger.change import Change
from bot.club.values import Person
from bot.errors import KibitzError
from bot.ladders.ladder import Ladder
from bot.ladders.steps import LadderStep, StepKind, add_steps
from bot.storage.tables import entrants, now
from bot.text import counted
from bot.tournaments import entries
from bot.tournaments.boards.states import EntryState
from bot.tournaments.event import Entrant

MOST_BREAK_DAYS = 60  # in any year, by a member's own word
_YEAR = timedelta(days=365)


async def _enter(change: Change, ladder: Ladder, people: Sequence[Person]) -> list[int]:
    ladder.require_running()
    player_ids = [(await change.enrol(person)).id for person in people]
    for index, player_id in enumerate(player_ids):
        if player_id in player_ids[:index]:
            raise KibitzError(f"{people[index].name} is there twice.")
    return await entries.enter_players(change, ladder.event, player_ids)


async def join(change: Change, ladder: Ladder, people: Sequence[Person]) -> None:
    """At the bottom. Those who are on it already stay where they are."""
    new = [own for own in await _enter(change, ladder, people) if own not in ladder.places]
    await add_steps(change, ladder.event.id, *(LadderStep(StepKind.JOIN, own) for own in new))


async def place(change: Change, ladder: Ladder, people: Sequence[Person], first: int = 1) -> None:
    """In this order, from that place down. The others keep their order around them."""
    ids = await _enter(change, ladder, people)
    others = [entrant.id for entrant in ladder.order if entrant.id not in ids]
    # Those above are placed too, as somebody who was erased or merged may still hold a line.
    order = [*others[: first - 1], *ids]
    steps = [
        LadderStep(StepKind.PLACE if own in ids else StepKind.STAY, own, figure=at)
        for at, own in enumerate(order, 1)
    ]
    # What is still to be played must count after this.
    steps += [
        LadderStep(StepKind.CHALLENGE, each.challenger.id, each.board.id)
        for each in ladder.challenges
        if each.is_open
    ]
    await add_steps(change, ladder.event.id, *steps)


async def leave(change: Change, ladder: Ladder, own: Entrant) -> None:
    """An open challenge is forfeited."""
    ladder.require_running()
    await entries.withdraw(change, ladder.event, [own])
    # Never removed, so that coming back resets no wait and no allowance.
    await change.update(entrants, {own.id: {"state": EntryState.WITHDRAWN.value}})
    await add_steps(change, ladder.event.id, LadderStep(StepKind.LEAVE, own.id))


async def take_a_break(change: Change, ladder: Ladder, own: Entrant, days: int) -> None:
    """With 0 days, it ends."""
    ladder.require_running()
    if not ladder.rules.has_challenges:
        raise KibitzError(f"{ladder.event.name} has no challenges, so nobody needs a break.")
    if own.id not in ladder.places:
        raise KibitzError(f"{own.name} has left {ladder.event.name}.")
    if not days and own.id not in ladder.breaks:
        raise KibitzError(f"{own.name} is not on a break.")
    if days and (challenge := ladder.busy.get(own.id)):
        other = challenge.other(own).name
        raise KibitzError(f"The challenge with {other} comes first. A break can begin after it.")
    left = max(0, MOST_BREAK_DAYS - _days_off(ladder, own))
    if change.consent.is_one_members_word and days > left:
        raise KibitzError(
            f"You can take {MOST_BREAK_DAYS} days off in a year, and have {counted(left, 'day')} "
            "left. An organiser can give you more."
        )
    await add_steps(change, ladder.event.id, LadderStep(StepKind.BREAK, own.id, figure=days))


def _days_off(ladder: Ladder, own: Entrant) -> int:
    """In the last year. A break that was cut short counts as long as it was."""
    taken = [s for s in ladder.steps if s.kind is StepKind.BREAK and s.entrant_id == own.id]
    spans = (
        min(timedelta(days=step.figure or 0), following.at - step.at)
        for step, following in pairwise([*taken, LadderStep(StepKind.BREAK, at=now())])
        if step.at > now() - _YEAR
    )
    return round(sum(spans, timedelta()) / timedelta(days=1))
