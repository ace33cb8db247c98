"""Every rating that a batch would move, by replaying the ledger without it and with it."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from bot.club.players.names import Name, identity
from bot.club.ratings.elo import k_factor
from bot.club.ratings.replay import Career, CountedResult, replay
from bot.club.settings import UNRATED, ClubSettings
from bot.club.values import Player, Start, State
from bot.imports.batch import Batch
from bot.imports.match.plan import ImportPlan
from bot.imports.match.players import Who
from bot.imports.match.recorded import Recorded
from bot.imports.match.roster import as_listed

MOST_GAMES = 50_000
_AFTER_ALL_IDS = 2**31
_Games = dict[str, list[CountedResult]]  # by pool


class Shift(NamedTuple):
    name: str
    pool: str
    before: float | None  # None for a new player
    after: float


class _GameCounter(Career):
    """Counts its games, and keeps no steps."""

    def __init__(self, start: Start, games_included: int) -> None:
        super().__init__(start.rating, (), start.games, start.includes)
        self._games, self._games_included = 0, games_included

    def k(self, fixed: float | None) -> float:
        if self._games < self._games_included:
            return 0
        return fixed or k_factor(self.prior_games + self._games, self.peak)

    def keep_step(self, day: int, result_id: int, score: float) -> None:
        self._games += 1


def forecast(plan: ImportPlan, batch: Batch, recorded: Recorded) -> list[Shift]:
    """For the players who have a game, or would. The largest change comes first."""
    people = {player.id: player for player in recorded.people}
    later, numbers = dict(people), dict[Who, int]()

    @cache
    def number(name: Name) -> int:
        """A new player gets an id below zero."""
        who = plan.people.called(name)
        if who not in numbers:
            numbers[who] = who if isinstance(who, int) else -1 - len(numbers)
            later[numbers[who]] = plan.people.player(name)
        return numbers[who]

    settings, included = recorded.settings.changed(plan.settings), {}
    for row in plan.roster.rows:
        own = number(row.name)
        later[own] = as_listed(later[own], row, settings.start_rating, batch.is_export)
        included[own, row.pool] = row.games_included
    names = {identity(name): name for name in plan.people.new.values()}
    names |= {identity(n): n for e in batch.entries for n in (e.first, e.second)}
    names |= {identity(row.name): row.name for row in batch.roster}
    joined = {guest.id: number(names[key]) for key, guest in plan.people.joins.items()}

    def player(who: Who) -> int:
        return joined.get(who, who) if isinstance(who, int) else number(names[who])

    before: _Games = {}
    after: _Games = {}
    for result in recorded.results():
        if result.state == State.COUNTED:
            game = CountedResult(result.day, result.id, result.first, result.second, result.score)
            before.setdefault(result.pool, []).append(game)
        values = plan.games.edits.get(result.id, {})
        if values.get("state", result.state) == State.COUNTED:
            first = player(values.get("first_id", result.first))
            second = player(values.get("second_id", result.second))
            day, score = values.get("day", result.day), values.get("score", result.score)
            game = CountedResult(day, result.id, first, second, score)
            after.setdefault(result.pool, []).append(game)
    for result_id, (new_game, _) in enumerate(plan.games.new, _AFTER_ALL_IDS):
        sides = number(new_game.first), number(new_game.second)
        game = CountedResult(new_game.day or batch.day, result_id, *sides, new_game.score)
        after.setdefault(new_game.pool or batch.pool, []).append(game)

    shifts, was = [], {own: guest for guest, own in joined.items() if own < 0}
    for pool in [pool for pool in {**before, **after} if pool != UNRATED]:
        old = _ratings(people, before.get(pool, ()), pool, recorded.settings, {})
        new = _ratings(later, after.get(pool, ()), pool, settings, included)
        for own in [own for own in old if own not in new and own not in joined]:
            new[own] = later[own].start(pool, settings.start_rating).rating
        for own, rating in new.items():
            known = people.get(was.get(own, own))
            start = known.start(pool, recorded.settings.start_rating).rating if known else None
            earlier = old.get(was.get(own, own), start)
            if earlier != rating and not (later[own].erased or later[own].is_visitor):
                shifts.append(Shift(later[own].name, pool, earlier, rating))
    return sorted(shifts, key=lambda shift: -abs(shift.after - (shift.before or shift.after)))


def _ratings(
    people: Mapping[int, Player],
    games: Iterable[CountedResult],
    pool: str,
    settings: ClubSettings,
    included: Mapping[tuple[int, str | None], int],
) -> dict[int, float]:
    playing = dict.fromkeys(own for game in games for own in (game.first, game.second))
    starts = {own: people[own].start(pool, settings.start_rating) for own in playing}
    careers = {own: _GameCounter(starts[own], included.get((own, pool), 0)) for own in playing}
    replay(careers, games, settings.fixed_k)
    return {own: career.rating for own, career in careers.items()}
