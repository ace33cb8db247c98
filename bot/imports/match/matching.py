"""What a batch would do to a ledger. Nothing here needs the database, so any process can run it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, Self

from bot.club.closed_seasons import Season
from bot.club.players.doubles import ComparedResult, Double, doubles
from bot.club.players.names import Name, identity
from bot.club.settings import UNRATED, ClubSettings
from bot.club.values import State
from bot.errors import KibitzError
from bot.imports.batch import Batch, ClosedSeason, GameRow, RosterRow
from bot.imports.match.boards import check_entrants, seat_rows
from bot.imports.match.current_ratings import placed_rows
from bot.imports.match.plan import (
    Answers,
    Choices,
    Preview,
    Recorded,
    RecordedResult,
    Who,
    pack_rows,
    unpack_rows,
)
from bot.imports.match.players import NameMatcher
from bot.imports.match.questions import as_answered, settle_unread
from bot.imports.match.repeats import without_repeats
from bot.imports.match.roster import player_for, settle_listings
from bot.imports.match.versions import VersionMatcher
from bot.text import counted

_MOST_PLAYERS, _MOST_RESULTS = 20_000, 500_000
_GAMES_A_PART = 500
_NEWER_THAN_ANY = 2**31 - 1  # as a result's id


def match(
    recorded: Recorded,
    batch: Batch,
    choices: Choices,
    count_repeats: bool,
    answers: Answers | None = None,
) -> Preview:
    plan, answers = Preview({}, list(batch.problems)), answers or Answers()
    plan.unread += batch.unread
    if batch.roster and not batch.listings:  # as a release stored it, or a caller made it
        rows = [RosterRow(name, rating, is_start=True) for name, rating in batch.roster]
        batch = replace(batch, listings=rows)
    batch = as_answered(plan, batch, recorded.settings, answers)
    _settle_settings(plan, batch, recorded.settings)
    NameMatcher(plan, batch, recorded, choices, answers.members).match()
    batch = without_repeats(plan, batch)
    joined = _results_of_joined(plan, recorded)
    _find_doubles(plan, recorded, joined)
    _spare_closed_seasons(plan, recorded, joined)
    plan.held = VersionMatcher(plan, batch, recorded, answers).sift(count_repeats)
    if batch.event:
        check_entrants(plan, batch)
    else:
        seat_rows(plan, batch, recorded, answers)
    listings = list(placed_rows(plan, batch, recorded, answers.ratings))
    takes_ratings = answers.takes_side_ratings or (batch.event and batch.event.rates_newcomers)
    (listings if takes_ratings else plan.offered).extend(_offered(plan, batch, recorded))
    settle_listings(plan, batch, recorded, listings)
    _forget_unused_names(plan, batch)
    _settle_seasons(plan, batch, recorded)
    if plan.games and plan.held + len(plan.games) > _MOST_RESULTS:
        plan.problems.insert(0, f"That takes the club over {_MOST_RESULTS:,} results, the limit.")
    if plan.new and len(recorded.people) + len(plan.new) > _MOST_PLAYERS:
        plan.problems.insert(0, f"That takes the club over {_MOST_PLAYERS:,} players, the limit.")
    settle_unread(plan, batch, answers)
    return plan


def _settle_settings(plan: Preview, batch: Batch, current: ClubSettings) -> None:
    used = (entry.pool or batch.pool for entry in batch.entries)
    listed = (row.pool for row in batch.listings if row.pool)
    pools = dict.fromkeys((*current.pools, *batch.settings.get("pools", ()), *used, *listed))
    pools.pop(UNRATED, None)
    try:
        wanted = current.changed(batch.settings | {"pools": list(pools)}).model_dump(mode="json")
    except KibitzError as error:
        plan.problems.append(str(error))
        return
    now = current.model_dump(mode="json")
    plan.settings = {key: value for key, value in wanted.items() if value != now[key]}


def _results_of_joined(plan: Preview, recorded: Recorded) -> dict[int, list[RecordedResult]]:
    """By player, of each guest and the member whom they join, if the club has that member."""
    pairs = [(guest, who) for guest, who in plan.joined.items() if isinstance(who, int)]
    results: dict[int, list[RecordedResult]] = {own: [] for pair in pairs for own in pair}
    for held in map(RecordedResult._make, unpack_rows(recorded.parts) if pairs else ()):
        for own in results.keys() & {held.first, held.second}:
            results[own].append(held)
    return results


def _find_doubles(
    plan: Preview, recorded: Recorded, results: dict[int, list[RecordedResult]]
) -> None:
    """As merging each guest in turn would."""
    joins = {guest: who for guest, who in plan.joined.items() if isinstance(who, int)}
    merged, dropped = dict[int, int](), set[int]()

    def as_game(held: RecordedResult) -> ComparedResult:
        first, second = (merged.get(own, own) for own in (held.first, held.second))
        index = recorded.import_of(held.id)
        sheet = -held.id if index is None else index
        return ComparedResult(
            held.id, first, second, held.state, held.score, held.day, held.pool, held.source, sheet
        )

    def games_of(own: int) -> list[ComparedResult]:
        return [as_game(held) for held in results[own] if held.id not in dropped]

    for guest, member in joins.items():
        found = doubles(guest, games_of(guest), member, games_of(member))
        plan.doubles += found
        dropped.update(each.dropped for each in found)
        merged[guest] = member


def _spare_closed_seasons(
    plan: Preview, recorded: Recorded, results: dict[int, list[RecordedResult]]
) -> None:
    """Two who had both played by a season's end would become one player in its table."""
    closed = [Season(0, name, day, last_id, 0) for name, day, last_id in recorded.seasons]

    def pools_of(own: int) -> set[str]:
        played = (held for held in results[own] if held.state == State.COUNTED)
        return {held.pool for held in played if any(s.reaches(held.day, held.id) for s in closed)}

    for key, guest in plan.joins.items():
        if (member := plan.known.get(key)) and pools_of(guest.id) & pools_of(member.id) - {UNRATED}:
            plan.problems.append(
                f"The guest {guest.name} and the member {member.name} both have games in closed "
                "seasons, which a roster cannot change. If they are one person, use /club merge "
                "first."
            )


def _offered(plan: Preview, batch: Batch, recorded: Recorded) -> list[RosterRow]:
    """A crosstable's ratings may be on another scale, and never replace the club's own."""
    if not batch.side_ratings:
        return []
    playing = {name for entry, _ in plan.games for name in (entry.first, entry.second)}
    listed = {plan.who(identity(row.name)) for row in batch.listings}
    names = {name.text: name for name in batch.entrants}
    unrated = _unrated_entrants(plan, batch, recorded) if names else set()
    return [
        RosterRow(name, rating, pool=batch.roster_pool, is_start=True, is_on_roster=False)
        for text, rating in batch.side_ratings.items()
        if (name := names.get(text, Name(text))) in unrated
        or (name in playing and identity(name) in plan.new and identity(name) not in listed)
    ]


def _unrated_entrants(plan: Preview, batch: Batch, recorded: Recorded) -> set[Name]:
    """Those with no rating that the event's would replace, and no game that it would move."""
    played = {
        plan.joined.get(own, own)
        for held in map(RecordedResult._make, unpack_rows(recorded.parts))
        if held.state == State.COUNTED and held.pool != UNRATED
        if batch.roster_pool in (None, held.pool)
        for own in (held.first, held.second)
    }
    return {
        name
        for name in batch.entrants
        if plan.who(identity(name)) not in played
        and not player_for(plan, name).has_a_start(batch.pool)
    }


def _forget_unused_names(plan: Preview, batch: Batch) -> None:
    """A name that stands only in rows which are left out is no new player, and no question."""
    entries = [entry for entry, _ in plan.games] + [pair.entry for pair in plan.clashes]
    entries += [each.pair.entry for each in plan.amendments if "first_id" in each.values]
    entries += plan.contradicting + [entry for entry, _ in plan.set_aside]
    names = {name for entry in entries for name in (entry.first, entry.second)}
    names.update(batch.entrants)
    used = {*map(identity, names), *(identity(row.name) for row in plan.listings), *plan.joins}
    used |= {plan.same_as[key] for key in used & plan.same_as.keys()}
    plan.new = {key: name for key, name in plan.new.items() if key in used}
    plan.doubts = [doubt for doubt in plan.doubts if doubt.key in used]
    plan.spellings = {
        key: text
        for key, text in plan.spellings.items()
        if isinstance(who := plan.who(key), int) or who in plan.new
    }
    plan.lookalikes = [
        (twin.name, doubt.name.text)
        for doubt in plan.doubts
        for twin in doubt.candidates
        if twin.id < 0
    ]


def _settle_seasons(plan: Preview, batch: Batch, recorded: Recorded) -> None:
    closed = {name for name, *_ in recorded.seasons}
    by_name = {season.name: season for season in batch.seasons if season.name not in closed}
    plan.seasons = list(by_name.values())
    late = Counter[str]()
    for day, games in Counter(entry.day or batch.day for entry, _ in plan.games).items():
        reaching = (
            name
            for name, last_day, last_id in recorded.seasons
            if (day, _NEWER_THAN_ANY) <= (last_day or 0, last_id)
        )
        if name := next(reaching, None):
            late[name] += games
    plan.notes += [
        f"By date, the closed season {name} gets {counted(games, 'more game')}."
        for name, games in late.items()
    ]


@dataclass(frozen=True)
class Entering:
    """What is to be written. A new player stands as the identity of their name."""

    settings: dict[str, Any]
    new: dict[str, Name]
    joins: list[tuple[Who, int]]  # a member, and the id of the guest who they are
    spellings: list[tuple[Who, str]]
    listings: list[tuple[Who, RosterRow]]
    amendments: dict[int, dict[str, Any]]
    games: list[bytes]  # first, second, score, first is White, day, pool, source, link, state
    seasons: list[ClosedSeason]
    doubles: list[Double]
    is_export: bool
    forfeits: dict[int, str] = field(default_factory=dict)
    event: dict[str, Any] | None = None
    entrants: list[Who] = field(default_factory=list)
    event_results: dict[str, int | str] = field(default_factory=dict)  # id or source, by place
    off_boards: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, plan: Preview, batch: Batch) -> Self:
        if plan.is_blocked:
            raise KibitzError(next(iter(plan.problems or plan.unread), _unanswered(plan)))
        who = plan.who_finder()

        def row(entry: GameRow, source: str, state: State) -> tuple[Any, ...]:
            people = who(entry.first), who(entry.second)
            when = entry.day or batch.day, entry.pool or batch.pool
            link = batch.links.get(entry.place)
            return *people, entry.score, entry.first_is_white, *when, source, link, state.value

        rows = chain(
            (row(*game, State.COUNTED) for game in plan.games),
            (row(*game, State.VOID) for game in plan.set_aside),
        )
        return cls(
            plan.settings,
            plan.new,
            [(plan.who(key), guest.id) for key, guest in plan.joins.items()],
            [(plan.who(key), text) for key, text in plan.spellings.items()],
            [(who(listing.name), listing) for listing in plan.listings],
            plan.vouched | plan.edits,
            [
                pack_rows(islice(rows, _GAMES_A_PART))
                for _ in range(0, len(plan.games) + len(plan.set_aside), _GAMES_A_PART)
            ],
            plan.seasons,
            plan.doubles,
            batch.is_export,
            plan.forfeits,
            batch.event.content if batch.event else None,
            list(map(who, batch.entrants)),
            {**plan.found_as, **{e.place: source for e, source in plan.games if batch.event}},
            plan.off_boards,
        )


def _unanswered(plan: Preview) -> str:
    if plan.questions:
        return plan.questions[0].text
    if plan.doubts:
        return "Say which player each unclear name means."
    if plan.clashes:
        return "Say whether each of the games in question is one that is recorded already."
    return "Say whether the ratings are from before the games or after them."
