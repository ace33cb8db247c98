"""An event's rules: an organiser creates it, changes them, and finishes it."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from bot.club.ledger.change import Change
from bot.club.ledger.history import changed_since
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import UNRATED
from bot.club.values import name_key
from bot.errors import KibitzError, remarking
from bot.storage.tables import tournaments
from bot.text import one_line
from bot.tournaments import tiebreaks
from bot.tournaments.boards.states import EventState
from bot.tournaments.clocks import read_clock
from bot.tournaments.event import MOST_ROUNDS, NAME_LENGTH, Entrant, Event, Format, RankedBy
from bot.tournaments.formats.registry import FORMATS
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.keizer.rules import KeizerRules
from bot.tournaments.store import add_event, events_of, load, rules_of

_USUAL_ROUNDS, _USUAL_DAYS = 5, 7
_MOST_RUNNING, _MOST_APART = 20, 1000
_RANKING = ("tiebreaks", "bye_points", "win_points", "format_rules")
_CHOICES = ("bye_points", "half_byes", "top_has_white", "games", "win_points", "is_accelerated")
_OPTIONS = {
    "top_has_white": "first_colour",
    "win_points": "scoring",
    "is_accelerated": "accelerated",
}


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
    games: int | None = None
    win_points: int | None = None
    is_accelerated: bool | None = None
    has_threads: bool | None = None
    format_rules: dict[str, Any] | None = None  # those to change


@dataclass(frozen=True)
class RulesDraft:
    """An edit that waits for the organiser to say that they mean it."""

    event_id: Annotated[int, Field(alias="rules of")]
    wishes: Wishes
    is_for_all_sections: bool = False


class UnderWayError(KibitzError):
    """The edit would rank the rounds so far in another way."""

    def __init__(self, event: Event, wanted: Event) -> None:
        super().__init__(f"{event.name} is under way, and that may change its standings.")
        self.event, self.wanted = event, wanted


async def create(change: Change, wishes: Wishes) -> Event:
    await require_room_for(change, 1)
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


async def require_room_for(reader: LedgerReader, more: int) -> None:
    if sum(each.is_running for each in await events_of(reader)) + more > _MOST_RUNNING:
        raise KibitzError(
            f"{_MOST_RUNNING} tournaments or sections are the limit. Finish one first."
        )


async def edit(change: Change, event: Event, wishes: Wishes, asked_at: int | None = None) -> Event:
    """A new pool takes the games played so far with it.

    `asked_at` is the ledger's latest change when the organiser was asked about re-ranking it.
    """
    if not event.format.is_run_here and replace(wishes, name=None, channel_id=None) != Wishes():
        raise KibitzError(f"Lichess ran {event.name}, so only its name and channel can change.")
    wanted = await _as_wished(change, event, wishes)
    if event.rounds and _ranking(wanted) != _ranking(event):
        own, columns = tournaments.c.id == event.id, _RANKING
        if asked_at is None or await changed_since(change, asked_at, tournaments, own, columns):
            raise UnderWayError(event, wanted)
    await change.update(tournaments, {event.id: rules_of(wanted)})
    return wanted


def _ranking(event: Event) -> list[Any]:
    is_valued = event.format.ranked_by is RankedBy.VALUES
    values = is_valued and replace(KeizerRules.of(event), rematch_after=0)
    return [list(event.tiebreaks), event.bye_points, event.win_points, values]


async def _as_wished(reader: LedgerReader, event: Event, wishes: Wishes) -> Event:
    format = FORMATS[wishes.format_id or event.format.id]
    if event.rounds and (format != event.format or wishes.top_has_white is not None):
        raise KibitzError("The format and the first colour are fixed once a round is published.")
    if event.rounds and wishes.games not in (None, event.games):
        raise KibitzError("The number of games in a pairing is fixed once a round is published.")
    chosen = {key: value for key in _CHOICES if (value := getattr(wishes, key)) is not None}
    if spare := [
        key for key in (*chosen, *(wishes.format_rules or ())) if key not in format.choices
    ]:
        option = _OPTIONS.get(spare[0], spare[0])
        raise KibitzError(f"{option}: is not for a {format.name}. Leave it out.")
    order, start = _tiebreaks(event, format, wishes.tiebreaks), _in_format(event, format)
    for_all = ("round_days", "channel_id", "has_threads")
    wanted = replace(
        start,
        name=await _name(reader, event, wishes.name),
        planned=_rounds(start, format, wishes.rounds),
        pool=pool_for(reader, wishes.pool, wishes.is_rated, event.pool),
        tiebreaks=order,
        clock=event.clock if wishes.clock is None else clock_or_none(wishes.clock),
        format_rules={**start.format_rules, **(wishes.format_rules or {})},
        **chosen,
        **{key: value for key in for_all if (value := getattr(wishes, key)) is not None},
    )
    if wanted.has_threads and not wanted.round_days:
        raise KibitzError("Threads are for rounds with a deadline. Give days:, or threads:False.")
    format.require_rules(start, wanted)
    return wanted


def _in_format(event: Event, format: Format) -> Event:
    """Without what only its earlier format had, and with the new one's usual rules."""
    if format == event.format:
        return event
    blank = Event("", format, _USUAL_ROUNDS, event.day, round_days=_USUAL_DAYS)
    usual = (key for key, value in event.format.usual_rules.items() if getattr(event, key) == value)
    reset = [*usual, *(key for key in _CHOICES if key not in format.choices), "format_rules"]
    event = replace(event, format=format, **{key: getattr(blank, key) for key in reset})
    return replace(event, **format.usual_rules)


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
    if wanted and event.section:
        name = f"{name}: {event.section}"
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


def clock_or_none(text: str) -> str | None:
    if text.strip().lower() in ("", "-", "none", "off"):
        return None
    with remarking(["“none” is for play over the board."]):
        return read_clock(text)


async def keep_apart(change: Change, event: Event, group: list[Entrant], are_apart: bool) -> None:
    """No two of the group meet in a round that is yet to be paired, or they may again."""
    if not event.format.keeps_players_apart:
        raise KibitzError("Only a Swiss or a Keizer can keep players apart.")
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
