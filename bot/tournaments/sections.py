"""A tournament in sections: events that share a group, each player in only one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.values import Person, name_key
from bot.errors import KibitzError
from bot.scoring.rounding import whole
from bot.storage.tables import entrants, standings, tournaments
from bot.text import one_line
from bot.tournaments import entries
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Entrant, Event, rating_pool
from bot.tournaments.rules import require_room_for
from bot.tournaments.store import add_event, load, rules_of, sections_with

_MOST_SECTIONS, _NAME_LENGTH = 5, 20
_WITH_A_RATING = re.compile(r"(?P<name>.+?)[\s:=]+(?:from )?(?P<rating>[0-9]{3,4})\+?", re.I)
_UNDER = re.compile(r"u(?:nder)?[ -]?([0-9]{3,4})", re.I)


class SectionDraft(NamedTuple):
    name: str
    lowest_rating: int | None  # None if players are put in it by hand


def read_sections(text: str) -> list[SectionDraft]:
    """From the top: "Open 1600, Minor", "Open, U1600", or only names. "none" gives none."""
    if text.strip().lower() == "none":
        return []
    parts = [one_line(part) for part in re.split("[,;]", text) if part.strip()]
    if not 2 <= len(parts) <= _MOST_SECTIONS:
        raise KibitzError(f"Name from 2 to {_MOST_SECTIONS} sections, such as: Open 1600, Minor.")
    given = [None if _UNDER.fullmatch(part) else _WITH_A_RATING.fullmatch(part) for part in parts]
    names = [found["name"] if found else part for found, part in zip(given, parts, strict=True)]
    if len({name_key(name) for name in names}) < len(names) or max(map(len, names)) > _NAME_LENGTH:
        raise KibitzError(f"Each section needs a name of its own, of up to {_NAME_LENGTH} letters.")
    if given[-1]:
        raise KibitzError(
            f"A number after a name is that section's lowest rating. {names[-1]} is the last, and "
            "takes everybody else, so give it none: Open 1600, Minor."
        )
    lowest = [
        int(own["rating"]) if own else int(under[1]) if (under := _UNDER.fullmatch(below)) else None
        for own, below in zip(given, names[1:], strict=False)
    ]
    if not any(lowest):
        return [SectionDraft(name, None) for name in names]
    if None in lowest or lowest != sorted({*filter(None, lowest)}, reverse=True):
        raise KibitzError(
            "Give each section but the last its lowest rating, from the top down: "
            "Open 1800, Major 1400, Minor."
        )
    return list(map(SectionDraft, names, [*lowest, 0]))


async def split(change: Change, event: Event, wanted: Sequence[SectionDraft]) -> list[Event]:
    """By rating, or else into equal parts. Fewer sections than before merge them."""
    old = await sections_with(change, event)
    if any(each.rounds or each.state is not EventState.OPEN for each in old):
        raise KibitzError(
            f"{event.whole_name} has begun, so its sections are fixed. move: still moves a player."
        )
    await require_room_for(change, max(1, len(wanted)) - len(old))
    top, ids = old[0], [each.id for each in old]
    drafts = [
        replace(top, name=f"{top.whole_name}: {name}", section=name, lowest_rating=lowest)
        for name, lowest in wanted
    ] or [replace(top, name=top.whole_name, section=None, lowest_rating=None)]
    for index, draft in enumerate(drafts):
        rules = rules_of(replace(draft, group_id=(top.group_id or top.id) if wanted else None))
        if index >= len(ids):
            ids.append(await add_event(change, rules | {"apart": []}))
        else:
            own = ("name", "section", "lowest_rating", "group_id")
            await change.update(
                tournaments, {ids[index]: {column: rules[column] for column in own}}
            )
    sections = [await load(change, event_id) for event_id in ids[: len(drafts)]]
    field = sorted(
        (e for each in old for e in each.entrants if e.is_playing), key=lambda e: -e.rating
    )
    targets = {
        entrant.id: _by_rating(sections, entrant.rating)
        or sections[place * len(sections) // len(field)]
        for place, entrant in enumerate(field)
    }
    for source, target in product(old, sections):
        movers = [e for e in field if e.id in source.by_id and targets[e.id] is target]
        await _move(change, movers, source, target)
    spare = {event_id: {"state": EventState.UNDONE.value} for event_id in ids[len(drafts) :]}
    await change.update(tournaments, spare)
    await _carry_apart(change, old, [await load(change, each.id) for each in sections])
    return [await load(change, each.id) for each in sections]


async def _carry_apart(change: Change, old: Sequence[Event], new: Sequence[Event]) -> None:
    players = {e.id: e.player_id for each in old for e in each.entrants}
    pairs = [[players.get(own) for own in pair] for each in old for pair in each.apart]
    for section in new:
        ids = {entrant.player_id: entrant.id for entrant in section.entrants}
        apart = [sorted(ids[own] for own in pair) for pair in pairs if ids.keys() >= {*pair}]
        await change.update(tournaments, {section.id: {"apart": apart}})


def _by_rating(sections: Sequence[Event], rating: int) -> Event | None:
    """None if they are filled by hand. An unrated player goes to the last."""
    fitting = (s for s in sections if s.lowest_rating is not None and rating >= s.lowest_rating)
    return max(fitting, key=lambda section: section.lowest_rating or 0, default=None)


def section_called(sections: Sequence[Event], text: str) -> Event:
    for section in sections:
        if section.section and name_key(text) in map(name_key, (section.section, section.name)):
            return section
    if names := ", ".join(section.section for section in sections if section.section):
        raise KibitzError(f"There is no section “{one_line(text)}”. There are: {names}.")
    raise KibitzError(f"{sections[0].name} has no sections yet. split: makes them.")


def as_one(sections: Sequence[Event]) -> Event:
    """With everybody's latest entry, to find players in."""
    if len(sections) == 1:
        return sections[0]
    everybody = [entrant for section in sections for entrant in section.entrants]
    playing = {entrant.player_id for entrant in everybody if entrant.is_playing}
    field = [e for e in everybody if e.is_playing or e.player_id not in playing]
    return replace(sections[0], name=sections[0].whole_name, entrants=field)


def section_with(sections: Sequence[Event], text: str) -> tuple[Event, Entrant]:
    """The one in which this player is, or else was."""
    entrant = as_one(sections).entrant_called(text)
    return next(section for section in sections if entrant.id in section.by_id), entrant


async def move(change: Change, event: Event, player: str, to: str) -> tuple[Entrant, Event]:
    """Their results stay in the section that they leave."""
    sections = await sections_with(change, event)
    target, (source, entrant) = section_called(sections, to), section_with(sections, player)
    if target.id == source.id:
        raise KibitzError(f"{entrant.name} is in {target.name} already.")
    await _move(change, [entrant], source, target)
    return entrant, target


async def _move(change: Change, movers: Sequence[Entrant], source: Event, target: Event) -> None:
    if source.id == target.id or not movers:
        return
    if playing := [entrant for entrant in movers if entrant.is_playing]:
        await entries.withdraw(change, source, playing)
    stored = sa.select(entrants).filter_by(tournament_id=source.id)
    rows = {row.id: row for row in await change.connection.execute(stored)}
    players = [entrant.player_id or 0 for entrant in movers]
    new = await entries.enter_players(change, await load(change, target.id), players)
    kept = [
        {"rating": rows[e.id].rating, "byes": rows[e.id].byes, "checked_in": e.checked_in}
        for e in movers
    ]
    await change.update(entrants, dict(zip(new, kept, strict=True)))


async def section_for(
    change: Change, sections: Sequence[Event], person: Person, rating: int | None = None
) -> Event | None:
    """The one that they are or were in, or else the one for their rating, if that decides."""
    if len(sections) == 1:
        return sections[0]
    player = await change.find(person)
    own = [
        (e.is_playing, s)
        for s in sections
        for e in s.entrants
        if player and e.player_id == player.id
    ]
    if own:
        return max(own, key=lambda each: each[0])[1]
    if player and rating is None:
        pool = rating_pool(sections[0].pool)
        now = sa.select(standings.c.rating).filter_by(player_id=player.id, pool=pool)
        start = player.start(pool, 0).rating if player.has_a_start(pool) else 0
        rating = whole(await change.connection.scalar(now) or start)
    return _by_rating(sections, rating or 0)


async def enter_in_sections(
    change: Change, sections: Sequence[Event], people: Sequence[Person], rating: int | None
) -> list[tuple[Event, Event]]:
    """Each in their own. Returns those that got somebody, as they were and as they are."""
    entering: dict[int, list[Person]] = {}
    for person in people:
        if not (own := await section_for(change, sections, person, rating)):
            names = ", ".join(section.name for section in sections)
            raise KibitzError(
                f"Say which section {person.name} is for, with event:. There are: {names}."
            )
        entering.setdefault(own.id, []).append(person)
    return [
        (section, await entries.enter(change, section, entering[section.id], rating))
        for section in sections
        if section.id in entering
    ]
