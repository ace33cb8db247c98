"""What a batch would do to a ledger, and doing it: all of it or none."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from bot.club.bulk.batch import Batch, Entry, Name
from bot.club.ledger import Book, Change
from bot.club.names import Directory, identity
from bot.club.settings import ClubSettings
from bot.club.standings import known_players
from bot.club.values import Guest, Member, Player, State, name_key
from bot.errors import KibitzError
from bot.storage.database import fetch_all
from bot.storage.tables import players, results

NEW = 0
Choices = Mapping[str, int]  # a name's identity -> the id of the player it means, or NEW
_MOST_NAMES_COMPARED = 300


@dataclass(frozen=True)
class Doubt:
    name: Name
    candidates: Sequence[Player]
    blocks: bool  # several players have exactly this name

    @property
    def key(self) -> str:
        return identity(self.name)


@dataclass
class Preview:
    settings: dict[str, Any]  # those that would change
    problems: list[str]
    known: dict[str, Player] = field(default_factory=dict)
    new: dict[str, Name] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    lookalikes: list[tuple[str, str]] = field(default_factory=list)  # among the new names
    games: list[tuple[Entry, str]] = field(default_factory=list)  # each with its source
    repeats: list[Entry] = field(default_factory=list)
    ratings: list[tuple[Name, float]] = field(default_factory=list)

    def shown(self, name: Name) -> str:
        player = self.known.get(identity(name))
        return player.name if player else name.text or "Member"

    @property
    def is_empty(self) -> bool:
        return not (self.games or self.ratings or self.settings)

    @property
    def is_blocked(self) -> bool:
        return bool(self.problems) or any(doubt.blocks for doubt in self.doubts)


async def preview(
    book: Book, batch: Batch, choices: Choices, count_repeats: bool = False
) -> Preview:
    people, column = await known_players(book), results.c
    recorded = await fetch_all(
        book.connection,
        sa.select(
            column.source, column.day, column.pool, column.first_id, column.second_id, column.score
        ).where(
            book.own(results),
            column.state.not_in((State.WITHDRAWN.value, State.EXPIRED.value)),
        ),
    )

    def work() -> Preview:
        plan = Preview({}, list(batch.problems))
        _settle_settings(plan, batch, book.settings)
        _match_names(plan, batch, Directory(people), choices)
        _sift_repeats(plan, batch, recorded, count_repeats)
        for name, rating in batch.roster:
            player = plan.known.get(identity(name))
            plan.ratings += [(name, rating)] * (player is None or player.start_rating != rating)
        return plan

    return await asyncio.to_thread(work)


async def enter(
    change: Change, batch: Batch, choices: Choices, count_repeats: bool = False
) -> Preview:
    """The batch is matched again inside the transaction, so a second click adds nothing."""
    plan = await preview(change, batch, choices, count_repeats)
    if plan.is_blocked:
        raise KibitzError(next(iter(plan.problems), "Say which player each unclear name means."))
    if plan.settings:
        await change.configure(**plan.settings)
    ids = {key: player.id for key, player in plan.known.items()}
    guests = {name_key(p.name) for p in await change.players(players.c.user_id.is_(None))}
    for key, name in plan.new.items():
        if name.user_id or key in guests:
            person = Member(name.user_id, name.text) if name.user_id else Guest(name.text)
            ids[key] = (await change.enrol(person)).id
        else:
            ids[key] = (await change.add_player(name.text, None)).id
    ratings = {ids[identity(name)]: {"start_rating": rating} for name, rating in plan.ratings}
    await change.update(players, ratings)

    def rows() -> list[dict[str, Any]]:
        return [
            {
                "first_id": ids[identity(entry.first)],
                "second_id": ids[identity(entry.second)],
                "score": entry.score,
                "first_is_white": entry.first_is_white,
                "day": entry.day or batch.day,
                "pool": entry.pool or batch.pool,
                "state": State.COUNTED.value,
                "source": source,
            }
            for entry, source in plan.games
        ]

    await change.add_results(await asyncio.to_thread(rows))
    return plan


def _settle_settings(plan: Preview, batch: Batch, current: ClubSettings) -> None:
    used = (entry.pool for entry in batch.entries if entry.pool)
    pools = dict.fromkeys((*current.pools, *batch.settings.get("pools", ()), *used))
    try:
        wanted = current.changed(batch.settings | {"pools": list(pools)}).model_dump(mode="json")
    except KibitzError as error:
        plan.problems.append(str(error))
        return
    now = current.model_dump(mode="json")
    plan.settings = {key: value for key, value in wanted.items() if value != now[key]}


def _match_names(plan: Preview, batch: Batch, directory: Directory, choices: Choices) -> None:
    names: dict[str, Name] = {}
    for name in (*(n for n, _ in batch.roster), *(n for e in batch.entries for n in e[1:3])):
        assert isinstance(name, Name)
        names.setdefault(identity(name), name)
    for key, name in names.items():
        exact = directory.exact(name)
        # Where a file marks its members by id, a bare name is not one of them.
        exact = [p for p in exact if name.user_id or f"<@{p.user_id}>" not in names]
        chosen = directory.by_id.get(choices.get(key, NEW))
        if chosen and not chosen.merged_into:
            plan.known[key] = chosen
        elif len(exact) == 1:
            plan.known[key] = exact[0]
        else:
            plan.new[key] = name
            compare = not name.user_id and len(plan.new) <= _MOST_NAMES_COMPARED
            if exact or (compare and key not in choices and (exact := directory.near(name))):
                plan.doubts.append(Doubt(name, exact, blocks=len(directory.exact(name)) > 1))
            elif compare and (twin := directory.near_new(name)):
                plan.lookalikes.append((twin, name.text))


def _sift_repeats(
    plan: Preview, batch: Batch, recorded: Sequence[Any], count_repeats: bool
) -> None:
    """A row is a repeat if it was entered before, even if edited since, or the game is there.

    Each recorded game excuses one row, so that two like games on one day both count.
    """
    by_source = {row.source: _game(*row[1:]) for row in recorded}
    unclaimed, seen = Counter(_game(*row[1:]) for row in recorded), Counter[str]()
    unseen = []
    for entry in batch.entries:
        day, pool = entry.day or batch.day, entry.pool or batch.pool
        keys = identity(entry.first), identity(entry.second)
        first, second = (plan.known[key].id if key in plan.known else key for key in keys)
        if first == second:
            plan.problems.append(f"{entry.place}: {plan.shown(entry.first)} is on both sides.")
        row = repr((entry.day or batch.origin or day, pool, keys, entry.score))
        while (source := _source(row, seen)) in by_source and count_repeats:
            continue
        if source in by_source:
            unclaimed[by_source[source]] -= 1
            plan.repeats.append(entry)
        else:
            unseen.append((entry, source, _game(day, pool, first, second, entry.score)))
    for entry, source, game in unseen:
        if unclaimed[game] > 0 and not count_repeats:
            unclaimed[game] -= 1
            plan.repeats.append(entry)
        else:
            plan.games.append((entry, source))


def _source(row: str, seen: Counter[str]) -> str:
    seen[row] += 1
    return f"row {hashlib.sha256(row.encode()).hexdigest()[:20]} {seen[row]}"


def _game(day: int, pool: str, first: int | str, second: int | str, score: float) -> object:
    """The same whichever player is named first."""
    if str(first) > str(second):
        first, second, score = second, first, 1 - score
    return day, pool, first, second, score
