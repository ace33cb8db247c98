"""What organisers do to a ladder: create it, change its rules, rule on a challenge and close it."""

from dataclasses import dataclass, replace

from bot.club.ledger.change import Change
from bot.club.ledger.history import ChangedError, changed_since
from bot.club.values import Member, name_key
from bot.errors import KibitzError
from bot.ladders.ladder import Ladder, LadderChallenge, LadderRules
from bot.ladders.steps import LadderStep, StepKind, add_steps
from bot.ladders.store import load_ladder
from bot.storage.tables import boards, ladder_steps, results, tournaments
from bot.text import one_line
from bot.tournaments import board_results
from bot.tournaments.board_results import BoardResult
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import NAME_LENGTH, Event
from bot.tournaments.formats.ladder import LadderFormat
from bot.tournaments.rules import clock_or_none, pool_for
from bot.tournaments.store import add_event, events_of, rules_of

_MOST_RUNNING = 5


@dataclass(frozen=True)
class LadderWishes:
    """Whatever is None stays as it is, or takes its default."""

    name: str | None = None
    reach: int | None = None
    answer_hours: int | None = None
    play_days: int | None = None
    rematch_days: int | None = None
    clock: str | None = None
    pool: str | None = None
    is_rated: bool | None = None
    first_goes_anywhere: bool | None = None


async def create(
    change: Change, wishes: LadderWishes, has_challenges: bool, channel_id: int | None
) -> Ladder:
    if sum(each.is_running for each in await events_of(change, ladders=True)) >= _MOST_RUNNING:
        raise KibitzError(f"{_MOST_RUNNING} ladders are running, the limit. Close one first.")
    blank = Event("", LadderFormat(), 0, change.settings.today, channel_id=channel_id)
    usual = replace(
        blank, format_rules={"has_challenges": has_challenges}, **LadderFormat.usual_rules
    )
    event = await _as_wished(change, usual, wishes)
    return await load_ladder(change, await add_event(change, rules_of(event)))


async def edit(change: Change, ladder: Ladder, wishes: LadderWishes) -> None:
    event = await _as_wished(change, ladder.event, wishes)
    await change.update(tournaments, {event.id: rules_of(event)})


async def move_to(change: Change, ladder: Ladder, channel_id: int | None) -> None:
    """Its table is posted afresh there."""
    rules = {**ladder.event.format_rules, "tables": ladder.rules.tables + 1}
    await change.update(
        tournaments, {ladder.event.id: {"channel_id": channel_id, "format_rules": rules}}
    )


async def _as_wished(change: Change, event: Event, wishes: LadderWishes) -> Event:
    if not (name := event.name if wishes.name is None else one_line(wishes.name, NAME_LENGTH)):
        raise KibitzError("A ladder needs a name.")
    others = (e for e in await events_of(change, ladders=True) if e.is_running and e.id != event.id)
    if any(name_key(each.name) == name_key(name) for each in others):
        raise KibitzError(f"{name} is running already. Choose another name.")
    has_challenges = LadderRules(**event.format_rules).has_challenges
    if not has_challenges and replace(wishes, name=None, pool=None) != LadderWishes():
        raise KibitzError("A ladder without challenges takes only a name and a pool.")
    rules = {
        k: getattr(wishes, k)
        for k in ("reach", "answer_hours", "rematch_days", "first_goes_anywhere")
    }
    rules["counts_one_pool"] = True if wishes.pool and not has_challenges else None
    return replace(
        event,
        name=name,
        pool=pool_for(change, wishes.pool, wishes.is_rated, event.pool),
        clock=event.clock if wishes.clock is None else clock_or_none(wishes.clock),
        round_days=wishes.play_days or event.round_days,
        format_rules={**event.format_rules, **{k: v for k, v in rules.items() if v is not None}},
    )


async def close(change: Change, ladder: Ladder) -> None:
    """Open challenges come to nothing, but a result that waits counts once it is confirmed."""
    ladder.require_running()
    await change.update(tournaments, {ladder.event.id: {"state": EventState.STOPPED.value}})
    await add_steps(change, ladder.event.id, LadderStep(StepKind.CLOSE))


def challenge_called(ladder: Ladder, text: str) -> LadderChallenge:
    """By its number, or a player's open one, or else their latest."""
    if (number := text.strip().lstrip("#")).isdecimal():
        found = [each for each in ladder.challenges if str(each.number) == number]
    else:
        own = ladder.called(text)
        found = [each for each in ladder.challenges if own in each.players]
    if not found:
        raise KibitzError(f"{ladder.event.name} has no challenge for “{one_line(text)}”.")
    return max(found, key=lambda each: (each.is_open, each.number))


async def require_as_drawn(change: Change, found: LadderChallenge, drawn_at: int) -> None:
    board_id = found.board.id
    for table, own in (
        (boards, boards.c.id),
        (results, results.c.board_id),
        (ladder_steps, ladder_steps.c.board_id),
    ):
        if await changed_since(change, drawn_at, table, own == board_id):
            raise ChangedError(
                "That challenge has changed since. /ladder result can still settle it."
            )


async def rule(
    change: Change, by: Member, ladder: Ladder, found: LadderChallenge, given: BoardResult | None
) -> int | None:
    """None calls it off. Returns the id of a result that now waits."""
    event, board = ladder.event, found.board
    waiting = await board_results.set_result(
        change, by, event, board, given or BoardResult.NONE, None
    )
    if given is None:
        await change.update(boards, {board.id: {"is_listed": False}})
    elif given == board.marks and found.is_disputed:
        await add_steps(change, event.id, LadderStep(StepKind.UPHOLD, None, board.id))
    elif given is BoardResult.NONE:
        if not found.is_open:  # so it is yet to be played, after all that has happened since
            await add_steps(change, event.id, LadderStep(StepKind.CHALLENGE, board.white, board.id))
        await add_steps(change, event.id, LadderStep(StepKind.REOPEN, None, board.id))
    return waiting
