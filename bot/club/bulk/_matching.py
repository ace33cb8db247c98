"""What a batch would do to a ledger. Nothing here needs the database, so any process can run it."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, starmap
from typing import Any, Self

from bot.club.bulk.batch import Batch, Entry, Name
from bot.club.names import Directory, identity
from bot.club.settings import ClubSettings
from bot.club.values import Player
from bot.errors import KibitzError

NEW = 0
Choices = Mapping[str, int]  # a name's identity -> the id of the player it means, or NEW
_MOST_NAMES_COMPARED, _MOST_COMPARISONS = 300, 400_000
_MOST_PLAYERS, _MOST_RESULTS = 20_000, 500_000
_BYTES_A_PLAYER, _GAMES_A_PART = 50, 500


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


def pack_rows(rows: Iterable[Iterable[Any]]) -> bytes:
    """Many rows take a tenth of the memory like this, and cross to a process in one copy."""
    return pickle.dumps(list(map(tuple, rows)))


def unpack_rows(parts: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
    return (row for part in parts for row in pickle.loads(part))


@dataclass(frozen=True)
class Recorded:
    """What a ledger holds. Which rows and columns are in `parts` is the gatherer's choice."""

    settings: ClubSettings
    people: list[Player]
    parts: list[bytes]

    @property
    def size(self) -> int:
        return _BYTES_A_PLAYER * len(self.people) + sum(map(len, self.parts))

    @property
    def size_to_match(self) -> int:
        """To match against a recorded row costs a tenth of what it does to read or write one."""
        return _BYTES_A_PLAYER * len(self.people) + sum(map(len, self.parts)) // 10


def match(recorded: Recorded, batch: Batch, choices: Choices, count_repeats: bool) -> Preview:
    plan = Preview({}, list(batch.problems))
    _settle_settings(plan, batch, recorded.settings)
    _match_names(plan, batch, Directory(recorded.people), choices)
    _sift_repeats(plan, batch, unpack_rows(recorded.parts), count_repeats)
    for name, rating in batch.roster:
        player = plan.known.get(identity(name))
        plan.ratings += [(name, rating)] * (player is None or player.start_rating != rating)
    if plan.new and len(recorded.people) + len(plan.new) > _MOST_PLAYERS:
        plan.problems.insert(0, f"That takes the club over {_MOST_PLAYERS:,} players, the limit.")
    return plan


def _settle_settings(plan: Preview, batch: Batch, current: ClubSettings) -> None:
    used = (entry.pool or batch.pool for entry in batch.entries)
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
    playing = (name for entry in batch.entries for name in (entry.first, entry.second))
    for name in dict.fromkeys(chain((name for name, _ in batch.roster), playing)):
        names.setdefault(identity(name), name)
    most_compared = min(_MOST_NAMES_COMPARED, _MOST_COMPARISONS // max(1, len(directory.by_id)))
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
            compare = not name.user_id and len(plan.new) <= most_compared
            if exact or (compare and key not in choices and (exact := directory.near(name))):
                plan.doubts.append(Doubt(name, exact, blocks=len(directory.exact(name)) > 1))
            elif compare and (twin := directory.near_new(name)):
                plan.lookalikes.append((twin, name.text))


def _sift_repeats(
    plan: Preview, batch: Batch, recorded: Iterable[tuple[Any, ...]], count_repeats: bool
) -> None:
    """A row is a repeat if it was entered before, even if edited since, or the game is there.

    Each recorded game excuses one row, so that two like games on one day both count.
    """
    by_source, unclaimed, seen = {}, Counter[str](), Counter[int]()
    for source, *columns in recorded:
        by_source[source] = game = _game(*columns)
        unclaimed[game] += 1
    held, unseen, key_of = unclaimed.total(), [], cache(identity)

    def player(name: Name) -> int | str:
        return known.id if (known := plan.known.get(key_of(name))) else key_of(name)

    for entry in batch.entries:
        if player(entry.first) == player(entry.second):
            plan.problems.append(f"{entry.place}: {plan.shown(entry.first)} is on both sides.")
        keys, day = (key_of(entry.first), key_of(entry.second)), entry.day or batch.origin
        row = repr((day or batch.day, entry.pool or batch.pool, keys, entry.score))
        while (source := _source(row, seen)) in by_source and count_repeats:
            continue
        if source in by_source:
            unclaimed[by_source[source]] -= 1
            plan.repeats.append(entry)
        else:
            unseen.append((entry, source))
    for sourced in unseen:
        entry = sourced[0]
        when = entry.day or batch.day, entry.pool or batch.pool
        game = _game(*when, player(entry.first), player(entry.second), entry.score)
        if unclaimed[game] > 0 and not count_repeats:
            unclaimed[game] -= 1
            plan.repeats.append(entry)
        else:
            plan.games.append(sourced)
    if plan.games and held + len(plan.games) > _MOST_RESULTS:
        plan.problems.insert(0, f"That takes the club over {_MOST_RESULTS:,} results, the limit.")


def _source(row: str, seen: Counter[int]) -> str:
    digest = hashlib.sha256(row.encode()).hexdigest()[:20]
    seen[key := int(digest, 16)] += 1
    return f"row {digest} {seen[key]}"


def _game(day: int, pool: str, first: int | str, second: int | str, score: float) -> str:
    """The same whichever player is named first. Text takes a third of a tuple's memory."""
    if str(first) > str(second):
        first, second, score = second, first, 1 - score
    return f"{day} {pool} {first!r} {second!r} {score:g}"


@dataclass(frozen=True)
class Entering:
    """What is to be written, with players by their names' identities."""

    settings: dict[str, Any]
    known: dict[str, int]
    new: dict[str, Name]
    ratings: dict[str, float]
    games: list[bytes]  # first, second, score, first is White, day, pool, source

    @classmethod
    def of(cls, plan: Preview, batch: Batch) -> Self:
        if plan.is_blocked:
            raise KibitzError(
                next(iter(plan.problems), "Say which player each unclear name means.")
            )
        key_of = cache(identity)

        def row(entry: Entry, source: str) -> tuple[Any, ...]:
            people = key_of(entry.first), key_of(entry.second)
            when = entry.day or batch.day, entry.pool or batch.pool
            return *people, entry.score, entry.first_is_white, *when, source

        return cls(
            plan.settings,
            {key: player.id for key, player in plan.known.items()},
            plan.new,
            {identity(name): rating for name, rating in plan.ratings},
            [
                pack_rows(starmap(row, plan.games[start : start + _GAMES_A_PART]))
                for start in range(0, len(plan.games), _GAMES_A_PART)
            ],
        )
