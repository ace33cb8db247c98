"""What a roster's rows change about their players, and which games their ratings include."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, NamedTuple

from bot.club.players import details
from bot.club.players.likeness import spelling_key
from bot.club.players.names import Name, club_name, identity
from bot.club.players.particulars import with_facts
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import Player, State, name_key
from bot.errors import KibitzError
from bot.imports.batch import Batch, RosterRow
from bot.imports.match.answers import Answers, RatingsAre
from bot.imports.match.comparison import MatchedGames
from bot.imports.match.players import Who, WhoIsWho
from bot.imports.match.recorded import Recorded, RecordedResult
from bot.text import counted

_COLUMNS = (
    *("name", "on_roster", "erased", "start_rating", "prior_games", "pool_starts"),
    *("spellings", "tags", "handles", "particulars", "is_off_page"),
)
_RATED = ("start_rating", "pool_starts")
_HISTORY = timedelta(days=7)  # older games than this may be part of a roster's ratings
_NEVER = 2**31  # as a day


class RosterChanges(NamedTuple):
    rows: list[RosterRow]  # those that change something
    maybe_current: Sequence[str] = ()  # whose ratings may include their games, as they are shown
    needs_an_answer: bool = False  # to whether they do
    notes: Sequence[str] = ()
    rated: Sequence[Name] = ()  # whose starting rating changes
    offered: Sequence[RosterRow] = ()  # a crosstable's ratings of new players, which are not taken
    problems: Sequence[str] = ()


@dataclass(frozen=True)
class RosterMatcher:
    batch: Batch
    recorded: Recorded
    people: WhoIsWho
    games: MatchedGames

    def match(self, answers: Answers) -> RosterChanges:
        batch, people, default = self.batch, self.people, self.recorded.settings.start_rating
        place = self._rated_beside_games if batch.roster else self._rated_after_their_history
        placed, offered = place(answers.ratings), self._offered()
        rows = placed.rows
        if answers.takes_side_ratings or (batch.event and batch.event.rates_newcomers):
            rows, offered = rows + offered, []
        in_use = {name_key(p.name) for p in self.recorded.people if rows and not p.is_visitor}
        given: dict[tuple[Who, str | None], RosterRow] = {}
        changing, rated, problems = [], [], []
        for row in rows:
            first = given.setdefault((people.called(row.name), row.pool), row)
            if conflict := _conflict(first, row):
                problems.append(f"{first.name.text} and {row.name.text} {conflict}.")
            row = row._replace(spellings=[s for s in row.spellings if name_key(s) not in in_use])
            player = people.player(row.name)
            try:
                listed = as_listed(player, row, default, batch.is_export)
            except KibitzError as error:
                problems.append(f"{row.name.text}: {error}")
                continue
            changed = changed_columns(player, listed)
            is_marked = batch.is_export and listed.start(row.pool or MAIN_POOL, default).includes
            if changed or not player.id or (row.games_included and not is_marked):
                changing.append(row)
                if row.rating is not None and not changed.keys().isdisjoint(_RATED):
                    rated.append(row.name)
        return placed._replace(rows=changing, rated=rated, offered=offered, problems=problems)

    def _rated_beside_games(self, answer: str | None) -> RosterChanges:
        batch = self.batch
        rows = [row._replace(pool=row.pool or batch.roster_pool) for row in batch.roster]
        rated = [row for row in rows if row.rating is not None and not row.is_start]
        if not any(map(self._is_news, rated)):
            return RosterChanges(rows)
        played = Counter((who, result.pool) for who, result in self._sides_in_the_ledger())
        played.update((who, pool) for who, pool, _, _ in self._sides_in_the_batch())

        def games(row: RosterRow) -> int:
            is_rated = row.rating is not None and not row.is_start
            return played[self.people.called(row.name), row.pool or batch.pool] if is_rated else 0

        asked = list(filter(games, rated))
        if answer == RatingsAre.BEFORE or not any(map(self._is_news, asked)):
            return RosterChanges(rows)
        if answer is None:
            names = [self.people.shown(row.name) for row in asked]
            return RosterChanges(rows, names, needs_an_answer=True)

        def placed(row: RosterRow) -> RosterRow:
            if not (included := games(row)):
                return row
            if answer == RatingsAre.IGNORED:
                return row._replace(rating=None, games=None)
            earlier = None if row.games is None else max(0, row.games - included)
            return row._replace(pool=row.pool or batch.pool, games=earlier, games_included=included)

        return RosterChanges(list(map(placed, rows)), notes=[_what_was_chosen(answer, len(asked))])

    def _is_news(self, row: RosterRow) -> bool:
        player = self.people.player(row.name)
        start = player.start(row.pool or self.batch.pool, self.recorded.settings.start_rating)
        return not player.is_listed or row.rating != start.rating

    def _rated_after_their_history(self, answer: str | None) -> RosterChanges:
        """A roster came first. Games before its players' first rated ones may be behind it."""
        batch, pool, settings = self.batch, self.batch.pool, self.recorded.settings
        starts = {
            player.id: player.start(pool, settings.start_rating)
            for player in self.people.known.values()
            if player.start_rating or pool in player.pool_starts
        }
        old = (settings.today - _HISTORY).toordinal()
        if not starts or not any((row.day or batch.day) < old for row, _ in self.games.new):
            return RosterChanges([])
        included, first_rated, club_began = Counter[Who](), dict[Who, int](), _NEVER
        for who, result in self._sides_in_the_ledger():
            club_began = min(club_began, result.day)
            if isinstance(who, int) and who in starts and result.pool == pool:
                if [result.day, result.id] <= list(starts[who].includes):
                    included[who] += 1
                else:
                    first_rated[who] = min(result.day, first_rated.get(who, _NEVER))
        # A sheet is a club night, however late it is typed, unless it is from before all the rest.
        if batch.is_sheet:
            old = min(old, club_began)
        concerned: dict[int, Name] = {}
        for who, its_pool, day, name in self._sides_in_the_batch():
            is_rated = isinstance(who, int) and who in starts and its_pool == pool
            if is_rated and day < first_rated.get(who, _NEVER):
                included[who] += 1
                if day < old and [day, _NEVER] > list(starts[int(who)].includes):
                    concerned[int(who)] = name
        if answer != RatingsAre.AFTER or not concerned:
            return RosterChanges([], list(map(self.people.shown, concerned.values())))
        rows = [
            RosterRow(name, starts[who].rating, None, pool, True, included[who], is_on_roster=False)
            for who, name in concerned.items()
        ]
        return RosterChanges(rows, notes=[_what_was_chosen(answer, len(rows))])

    def _sides_in_the_ledger(self) -> Iterator[tuple[Who, RecordedResult]]:
        """Each player of each game that counts, as the batch leaves it."""
        for result in self.recorded.results():
            values = self.games.edits.get(result.id, {})
            if values.get("state", result.state) == State.COUNTED:
                for side, player_id in (("first_id", result.first), ("second_id", result.second)):
                    who = values.get(side, player_id)
                    yield self.people.joined.get(who, who), result

    def _sides_in_the_batch(self) -> Iterator[tuple[Who, str, int, Name]]:
        batch, who = self.batch, self.people.called
        for row, _ in self.games.new:
            for name in row.names:
                yield who(name), row.pool or batch.pool, row.day or batch.day, name

    def _offered(self) -> list[RosterRow]:
        """A crosstable's ratings may be on another scale, and never replace the club's own."""
        batch, people = self.batch, self.people
        if not batch.side_ratings:
            return []
        playing = {name for row, _ in self.games.new for name in row.names}
        listed = {people.called(row.name) for row in batch.roster}
        names = {name.text: name for name in batch.entrants}
        unrated = self._unrated_entrants() if names else set()
        return [
            RosterRow(name, rating, pool=batch.roster_pool, is_start=True, is_on_roster=False)
            for text, rating in batch.side_ratings.items()
            if (name := names.get(text, Name(text))) in unrated
            or (name in playing and identity(name) in people.new and identity(name) not in listed)
        ]

    def _unrated_entrants(self) -> set[Name]:
        """Those with no rating that the event's would replace, and no game that it would move."""
        batch, people = self.batch, self.people
        played = {
            people.joined.get(own, own)
            for result in self.recorded.results()
            if result.state == State.COUNTED and result.pool != UNRATED
            if batch.roster_pool in (None, result.pool)
            for own in (result.first, result.second)
        }
        return {
            name
            for name in batch.entrants
            if people.called(name) not in played and not people.player(name).has_a_start(batch.pool)
        }


def as_listed(player: Player, row: RosterRow, default: float, is_export: bool) -> Player:
    """The player as the row leaves them. How many games a rating includes is settled later."""
    starts = {pool: list(start) for pool, start in player.pool_starts.items()}
    now = player.start(row.pool or MAIN_POOL, default)
    wanted: dict[str, Any] = {
        "on_roster": player.on_roster or row.is_on_roster,
        "erased": player.erased or (row.is_erased and not player.user_id),
        "tags": details.with_tags(player, map(details.tag_called, row.tags)),
        "handles": details.with_handles(player, row.handles),
        "spellings": details.with_spellings(player, row.spellings),
        "is_off_page": player.is_off_page or row.is_off_page,
    }
    if row.particulars:
        # A roster has the name that the club uses, which may be less than a rating office's.
        # An export is older than what has been noted since.
        kept = {key: own for key, own in player.particulars.items() if is_export or key == "name"}
        wanted["particulars"] = with_facts(player.particulars, {**row.particulars, **kept})
    if row.pool and (row.rating is not None or row.games is not None):
        includes = list(now.includes) if row.rating in (None, now.rating) else []
        keeps_games = row.games is None or (includes and not row.games_included)
        games = now.games if keeps_games else row.games
        starts[row.pool] = [row.rating or now.rating, games, includes]
    elif not row.pool:
        # An export gives the pools' own starts in rows of their own.
        has_own = MAIN_POOL in starts and not is_export
        if row.rating is not None and not (has_own and row.rating == now.rating):
            wanted["start_rating"] = row.rating
            if has_own:
                del starts[MAIN_POOL]
        # Where a rating includes games, those were taken off the count when it was set.
        if row.games is not None and not (has_own and now.includes and MAIN_POOL in starts):
            wanted["prior_games"] = row.games
            if MAIN_POOL in starts and not is_export:
                starts[MAIN_POOL][1] = row.games
    listed = replace(player, pool_starts=starts, **wanted)
    name = row.name.text if is_export else club_name(row.name.text)
    is_another_name = spelling_key(name) != spelling_key(player.name)
    if row.is_on_roster and not player.on_roster and name and is_another_name:
        return replace(listed, name=name, spellings=details.renamed(listed, name)["spellings"])
    return listed


def changed_columns(before: Player, after: Player) -> dict[str, Any]:
    pairs = ((column, getattr(before, column), getattr(after, column)) for column in _COLUMNS)
    return {column: new for column, old, new in pairs if old != new and (old or new)}


def _conflict(first: RosterRow, row: RosterRow) -> str | None:
    """Between two rows that mean one player."""
    names = {spelling_key(each.name.text) for each in (first, row)} - {""}
    if row.name.user_id and row.name.user_id == first.name.user_id and len(names) > 1:
        return "have one Discord account. Leave it out for at least one of them"
    if None not in (first.rating, row.rating) and first.rating != row.rating:
        return "are one player, with two ratings"
    return None


def _what_was_chosen(answer: str, players: int) -> str:
    whose = f"The ratings of {counted(players, 'player')} with games"
    if answer == RatingsAre.IGNORED:
        return f"{whose} are left out."
    return f"{whose} include those games, so only later ones move them."
