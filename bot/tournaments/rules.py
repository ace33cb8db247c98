"""An event's rules: an organiser creates it, changes them, and finishes it."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from bot.club.ledger.change import Change
from bot.club.ledger.history import changed_since
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import UNRATED
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.storage.tables import tournaments
from bot.text import one_line
from bot.tournaments import tiebreaks
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import MOST_ROUNDS, NAME_LENGTH, Entrant, Event, Format
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.store import add_event, events_of, load, rules_of

_USUAL_ROUNDS, _USUAL_DAYS = 5, 7
_MOST_RUNNING, _MOST_APART = 20, 1000
_MOST_MINUTES, _MOST_INCREMENT = 180, 60  # Lichess's


@dataclass(frozen=True)
class Wishes:
    """Whatever is None stays as it is, or takes its default."""

    name: str | None = None
    format_id: Annotated[str | None, Field(alias="system")] = None
    rounds: int | None = None
    pool: str | None = None
    is_rated: bool | None = None
    bye_points: float | None = None
    half_byes: int | None = None
    tiebreaks: str | None = None
    clock: str | None = None
    round_days: int | None = None
    top_has_white: bool | None = None
    channel_id: int | None = None


@dataclass(frozen=True)
class RulesDraft:
    """An edit that waits for the organiser to say that they mean it."""

    event_id: Annotated[int, Field(alias="rules of")]
    wishes: Wishes


class UnderWayError(KibitzError):
    """The edit would rank the rounds so far in another way."""

    def __init__(self, event: Event, wanted: Event) -> None:
        super().__init__(f"{event.name} is under way, and that may change its standings.")
        self.event, self.wanted = event, wanted


async def create(change: Change, wishes: Wishes) -> Event:
    if sum(each.is_running for each in await events_of(change)) >= _MOST_RUNNING:
        raise KibitzError(f"{_MOST_RUNNING} tournaments are running, the limit. Finish one first.")
    usual = Event(
        "",
        Swiss(),
        _USUAL_ROUNDS,
        change.settings.today,
        tiebreaks=Swiss.usual_tiebreaks,
        top_has_white=secrets.choice((True, False)),  # FIDE draws lots
        round_days=_USUAL_DAYS,
    )
    event = await _as_wished(change, usual, wishes)
    return await load(change, await add_event(change, rules_of(event)))


async def edit(change: Change, event: Event, wishes: Wishes, asked_at: int | None = None) -> Event:
    """A new pool takes the games played so far with it.

    `asked_at` is the ledger's latest change when the organiser was asked about re-ranking it.
    """
    if not event.format.is_run_here and replace(wishes, name=None, channel_id=None) != Wishes():
        raise KibitzError(f"Lichess ran {event.name}, so only its name and channel can change.")
    wanted = await _as_wished(change, event, wishes)
    if event.rounds and _ranking(wanted) != _ranking(event):
        own, columns = tournaments.c.id == event.id, ("tiebreaks", "bye_points")
        if asked_at is None or await changed_since(change, asked_at, tournaments, own, columns):
            raise UnderWayError(event, wanted)
    await change.update(tournaments, {event.id: rules_of(wanted)})
    return wanted


def _ranking(event: Event) -> tuple[list[str], float]:
    return list(event.tiebreaks), event.bye_points


async def _as_wished(reader: LedgerReader, event: Event, wishes: Wishes) -> Event:
    format = FORMATS[wishes.format_id or event.format.id]
    if event.rounds and (format != event.format or wishes.top_has_white is not None):
        raise KibitzError("The format and the first colour are fixed once a round is published.")
    order = _tiebreaks(event, format, wishes.tiebreaks)
    simple = ("bye_points", "half_byes", "round_days", "top_has_white", "channel_id")
    return replace(
        event,
        name=await _name(reader, event, wishes.name),
        format=format,
        planned=_rounds(event, format, wishes.rounds),
        pool=pool_for(reader, wishes.pool, wishes.is_rated, event.pool),
        tiebreaks=order,
        clock=event.clock if wishes.clock is None else _clock(wishes.clock),
        **{key: value for key in simple if (value := getattr(wishes, key)) is not None},
    )


def _tiebreaks(event: Event, format: Format, wanted: str | None) -> Sequence[str]:
    """An order that was chosen earlier stays, if the format allows it."""
    if wanted is not None:
        format.require_tiebreaks(order := tiebreaks.read_order(wanted))
        return order
    with suppress(KibitzError):
        if list(event.tiebreaks) != list(event.format.usual_tiebreaks):
            format.require_tiebreaks(event.tiebreaks)
            return event.tiebreaks
    return list(format.usual_tiebreaks)


async def _name(reader: LedgerReader, event: Event, wanted: str | None) -> str:
    if not (name := event.name if wanted is None else one_line(wanted, NAME_LENGTH)):
        raise KibitzError("A tournament needs a name.")
    others = (each for each in await events_of(reader) if each.is_running and each.id != event.id)
    if wanted and any(name_key(each.name) == name_key(name) for each in others):
        raise KibitzError(f"{name} is running already. Choose another name.")
    return name


def _rounds(event: Event, format: Format, wanted: int | None) -> int:
    if wanted is None:
        return event.planned
    format.require_choice_of_rounds()
    if not max(1, len(event.rounds)) <= wanted <= MOST_ROUNDS:
        raise KibitzError(f"It can have from {max(1, len(event.rounds))} to {MOST_ROUNDS} rounds.")
    return wanted


def pool_for(reader: LedgerReader, pool: str | None, is_rated: bool | None, otherwise: str) -> str:
    if is_rated is False:
        if pool:
            raise KibitzError("An unrated event has no pool. Leave one of the two out.")
        return UNRATED
    return reader.settings.pool(pool) if pool or (is_rated and otherwise == UNRATED) else otherwise


def _clock(text: str) -> str | None:
    if text.strip().lower() in ("", "-", "none", "off"):
        return None
    found = re.fullmatch(r"([0-9]{1,3})(?: ?[+|] ?([0-9]{1,2}))?", text.strip())
    minutes, increment = (int(found[1]), int(found[2] or 0)) if found else (0, 0)
    if not (0 < minutes <= _MOST_MINUTES and increment <= _MOST_INCREMENT):
        raise KibitzError(
            f"Write the clock like 10+5: up to {_MOST_MINUTES} minutes, and up to "
            f"{_MOST_INCREMENT} seconds a move. “none” is for play over the board."
        )
    return f"{minutes}+{increment}"


async def keep_apart(change: Change, event: Event, group: list[Entrant], are_apart: bool) -> None:
    """No two of the group meet in a round that is yet to be paired, or they may again."""
    if not event.format.keeps_players_apart:
        raise KibitzError("Only a Swiss can keep players apart.")
    ids = sorted({entrant.id for entrant in group})
    if len(ids) < 2:
        raise KibitzError("Give two or more players, with commas between them.")
    pairs = [[one, other] for one in ids for other in ids if one < other]
    apart = [pair for pair in event.apart if not {*pair} <= {*ids}] + pairs * are_apart
    if len(apart) > _MOST_APART:
        raise KibitzError(f"That makes over {_MOST_APART:,} pairs to keep apart, the limit.")
    await change.update(tournaments, {event.id: {"apart": apart}})


async def finish(change: Change, event: Event, is_cancelled: bool) -> None:
    """Either way, the games that were played stay in the ledger."""
    if event.state is EventState.CANCELLED or (event.is_over and not is_cancelled):
        raise KibitzError(f"{event.name} is over already.")
    if not (is_cancelled or any(board.marks for each in event.rounds for board in each.games)):
        raise KibitzError(f"{event.name} has no result yet. To call it off, add cancel:True.")
    state = EventState.CANCELLED if is_cancelled else EventState.STOPPED
    await change.update(tournaments, {event.id: {"state": state.value}})
