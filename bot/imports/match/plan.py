"""What a batch would do to a ledger: the stages of matching, in their order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Self

from bot.club.players.doubles import ComparedResult, Double, doubles
from bot.club.players.names import Name
from bot.club.settings import UNRATED, ClubSettings
from bot.club.values import Season, State
from bot.errors import KibitzError
from bot.imports.batch import Batch, ClosedSeason, GameRow, RosterRow, place_key
from bot.imports.match.answers import Answers, Faults, FileQuestion, as_answered, settle_unread
from bot.imports.match.boards import BoardEffects, BoardMatcher
from bot.imports.match.comparison import MatchedGames, NewGame
from bot.imports.match.games import match_games
from bot.imports.match.players import Choices, NameMatcher, Who, WhoIsWho
from bot.imports.match.recorded import Recorded, RecordedResult, pack_rows
from bot.imports.match.repeats import RepeatFinder
from bot.imports.match.roster import RosterChanges, RosterMatcher
from bot.imports.match.visitors import with_visitors
from bot.imports.parcels import Cargo, Parcel
from bot.text import counted

_MOST_PLAYERS, _MOST_RESULTS = 20_000, 500_000
_GAMES_A_PART = 500
_NEWER_THAN_ANY = 2**31 - 1  # as a result's id


@dataclass(frozen=True)
class ImportPlan:
    settings: dict[str, Any]  # those that would change
    people: WhoIsWho
    games: MatchedGames
    boards: BoardEffects
    on_visitors: list[FileQuestion]  # an offer
    roster: RosterChanges
    seasons: list[ClosedSeason]
    notes: list[str]  # what was assumed
    faults: Faults
    has_event: bool
    parcels: list[Parcel]  # those that are new here

    @property
    def is_blocked(self) -> bool:
        asked = self.faults.questions, self.people.doubts, self.games.clashes
        return bool(self.faults.problems) or any(asked) or self.roster.needs_an_answer

    @property
    def is_empty(self) -> bool:
        games = self.games.new, self.games.set_aside, self.games.clashes, self.games.edits
        rest = self.boards.forfeits, self.roster.rows, self.people.joins, self.seasons
        return not any((*games, *rest, self.settings, self.has_event, self.parcels))


def match(
    recorded: Recorded, batch: Batch, choices: Choices, count_repeats: bool, answers: Answers
) -> ImportPlan:
    batch, faults = as_answered(batch, recorded.settings, answers)
    batch, on_visitors = with_visitors(batch, recorded, answers)
    settings, refused = _changed_settings(batch, recorded.settings)
    people = NameMatcher(batch, recorded, choices, answers.members).match()
    repeats = RepeatFinder(batch, people).find()
    batch, of_joined = repeats.batch, _results_of_joined(people, recorded)
    doubled = _doubles(people, recorded, of_joined)
    games = match_games(repeats, recorded, people, doubled, answers, count_repeats)
    unread = [*faults.unread, *people.unread, *repeats.unread]
    unread += [f"{r.place}: {people.shown(r.first)} is on both sides." for r in games.on_both_sides]
    if unread or faults.left_out:  # which may be the games that seem to have been dropped
        games = replace(games, dropped=[])
    boards = BoardEffects()
    if not batch.event:
        new, boards = BoardMatcher(batch, recorded, people, answers).match(games)
        games = replace(games, new=new)
    roster = RosterMatcher(batch, recorded, people, games).match(answers)
    in_use = people.only(_names_in_use(batch, games, repeats.contradicting, roster))
    problems = [
        *_over_the_limits(recorded, in_use, games),
        *faults.problems,
        *refused,
        *_joined_in_closed_seasons(people, recorded, of_joined),
        *_entered_twice(batch, people),
        *roster.problems,
    ]
    good_rows = len(games.new) + len(games.repeats) + len(games.clashes) + len(games.amendments)
    faults = faults._replace(problems=problems, unread=unread)
    placed = (
        place_key(place)
        for place, own in games.found_as.items()
        if own in recorded.on_boards or own in recorded.on_cards
    )
    return ImportPlan(
        settings,
        in_use,
        games,
        boards,
        on_visitors,
        roster,
        _new_seasons(batch, recorded),
        [*batch.notes, *people.notes, *roster.notes, *_late_games(batch, recorded, games.new)],
        settle_unread(faults, batch, good_rows + len(batch.roster), answers),
        batch.event is not None,
        batch.cargo.new_to(recorded.marks, placed) if batch.cargo else [],
    )


def _changed_settings(batch: Batch, current: ClubSettings) -> tuple[dict[str, Any], list[str]]:
    """Or else why they are refused."""
    used = (row.pool or batch.pool for row in batch.entries)
    listed = (row.pool for row in batch.roster if row.pool)
    pools = dict.fromkeys((*current.pools, *batch.settings.get("pools", ()), *used, *listed))
    pools.pop(UNRATED, None)
    try:
        wanted = current.changed(batch.settings | {"pools": list(pools)}).model_dump(mode="json")
    except KibitzError as error:
        return {}, [str(error)]
    now = current.model_dump(mode="json")
    return {key: value for key, value in wanted.items() if value != now[key]}, []


def _results_of_joined(people: WhoIsWho, recorded: Recorded) -> dict[int, list[RecordedResult]]:
    """By player, of each guest and the member whom they join, if the club has that member."""
    pairs = [(guest, who) for guest, who in people.joined.items() if isinstance(who, int)]
    results: dict[int, list[RecordedResult]] = {own: [] for pair in pairs for own in pair}
    for result in recorded.results() if pairs else ():
        for own in results.keys() & {result.first, result.second}:
            results[own].append(result)
    return results


def _doubles(
    people: WhoIsWho, recorded: Recorded, results: dict[int, list[RecordedResult]]
) -> list[Double]:
    """As merging each guest in turn would find them."""
    merged, dropped, found = dict[int, int](), set[int](), list[Double]()

    def as_game(one: RecordedResult) -> ComparedResult:
        first, second = (merged.get(own, own) for own in (one.first, one.second))
        index = recorded.import_of(one.id)
        sheet = -one.id if index is None else index
        return ComparedResult(
            one.id, first, second, one.state, one.score, one.day, one.pool, one.source, sheet
        )

    def games_of(own: int) -> list[ComparedResult]:
        return [as_game(result) for result in results[own] if result.id not in dropped]

    for guest, member in people.joined.items():
        if isinstance(member, int):
            found += (more := doubles(guest, games_of(guest), member, games_of(member)))
            dropped.update(each.dropped for each in more)
            merged[guest] = member
    return found


def _names_in_use(
    batch: Batch, games: MatchedGames, contradicting: list[GameRow], roster: RosterChanges
) -> Iterator[Name]:
    rows = chain(
        (each.row for each in chain(games.new, games.set_aside)),
        (each.row for each in games.clashes),
        (each.row for each in games.amendments if "first_id" in each.values),
        games.on_both_sides,
        contradicting,
    )
    playing = (name for row in rows for name in (row.first, row.second))
    return chain(playing, batch.entrants, (row.name for row in roster.rows))


def _over_the_limits(recorded: Recorded, people: WhoIsWho, games: MatchedGames) -> Iterator[str]:
    if people.new and len(recorded.people) + len(people.new) > _MOST_PLAYERS:
        yield f"That takes the club over {_MOST_PLAYERS:,} players, the limit."
    if games.new and games.in_the_ledger + len(games.new) > _MOST_RESULTS:
        yield f"That takes the club over {_MOST_RESULTS:,} results, the limit."


def _joined_in_closed_seasons(
    people: WhoIsWho, recorded: Recorded, results: dict[int, list[RecordedResult]]
) -> Iterator[str]:
    """Two who had both played by a season's end would become one player in its table."""
    closed = [Season(0, name, day, last_id, 0) for name, day, last_id in recorded.seasons]

    def pools_of(own: int) -> set[str]:
        played = (result for result in results[own] if result.state == State.COUNTED)
        return {each.pool for each in played if any(s.reaches(each.day, each.id) for s in closed)}

    for key, guest in people.joins.items():
        member = people.known.get(key)
        if member and pools_of(guest.id) & pools_of(member.id) - {UNRATED}:
            yield (
                f"The guest {guest.name} and the member {member.name} both have games in closed "
                "seasons, which a roster cannot change. If they are one person, use /club merge "
                "first."
            )


def _entered_twice(batch: Batch, people: WhoIsWho) -> Iterator[str]:
    seen: dict[Who, Name] = {}
    for name in batch.entrants:
        if (first := seen.setdefault(people.called(name), name)) is not name:
            yield (
                f"{first.text} and {name.text} are both {people.shown(name)}, who cannot be in the "
                "event twice. Change one name in the file, or discard this and answer otherwise."
            )


def _new_seasons(batch: Batch, recorded: Recorded) -> list[ClosedSeason]:
    closed = {name for name, *_ in recorded.seasons}
    return list({each.name: each for each in batch.seasons if each.name not in closed}.values())


def _late_games(batch: Batch, recorded: Recorded, new: Sequence[NewGame]) -> Iterator[str]:
    late = Counter[str]()
    for day, games in Counter(row.day or batch.day for row, _ in new).items():
        reaching = (
            name
            for name, last_day, last_id in recorded.seasons
            if (day, _NEWER_THAN_ANY) <= (last_day or 0, last_id)
        )
        if name := next(reaching, None):
            late[name] += games
    for name, games in late.items():
        yield f"By date, the closed season {name} gets {counted(games, 'more game')}."


@dataclass(frozen=True)
class LedgerWrites:
    """A plan as it is recorded. A new player stands as the identity of their name."""

    settings: dict[str, Any]
    new: dict[str, Name]
    joins: list[tuple[Who, int]]  # a member, and the id of the guest who they are
    spellings: list[tuple[Who, str]]
    roster: list[tuple[Who, RosterRow]]
    amendments: dict[int, dict[str, Any]]
    games: list[bytes]  # first, second, score, first is White, day, pool, source, link, state
    seasons: list[ClosedSeason]
    doubles: list[Double]
    is_export: bool
    forfeits: dict[int, str]
    board_ids: dict[str, int]  # by source
    event: dict[str, Any] | None
    entrants: list[Who]
    event_results: dict[str, int | str]  # an id or a source, by the place's key
    cargo: Cargo | None  # with only the parcels that are new
    unlinked: set[str]  # new names of accounts, which no game's link will show to be that

    @classmethod
    def of(cls, plan: ImportPlan, batch: Batch) -> Self:
        people, games, who = plan.people, plan.games, plan.people.called

        def columns(row: GameRow, source: str, state: State) -> tuple[Any, ...]:
            sides = who(row.first), who(row.second)
            when = row.day or batch.day, row.pool or batch.pool
            link = batch.links.get(row.place)
            return *sides, row.score, row.first_is_white, *when, source, link, state.value

        rows = chain(
            (columns(*game, State.COUNTED) for game in games.new),
            (columns(*game, State.VOID) for game in games.set_aside),
        )
        parts = range(0, len(games.new) + len(games.set_aside), _GAMES_A_PART)
        has_boards = batch.event or plan.parcels
        found = games.found_as | {row.place: source for row, source in games.new if has_boards}
        linked = {name for row, _ in games.new if row.place in batch.links for name in row.names}
        return cls(
            plan.settings,
            people.new,
            [(people.who(key), guest.id) for key, guest in people.joins.items()],
            [(people.who(key), text) for key, text in people.spellings.items()],
            [(who(row.name), row) for row in plan.roster.rows],
            games.vouched | games.edits,
            [pack_rows(islice(rows, _GAMES_A_PART)) for _ in parts],
            plan.seasons,
            games.doubles,
            batch.is_export,
            plan.boards.forfeits,
            plan.boards.board_ids,
            batch.event.content if batch.event else None,
            list(map(who, batch.entrants)),
            {place_key(place): result for place, result in found.items()},
            batch.cargo._replace(parcels=plan.parcels) if batch.cargo and plan.parcels else None,
            {k for k, n in people.new.items() if n.text in batch.accounts and n not in linked},
        )
