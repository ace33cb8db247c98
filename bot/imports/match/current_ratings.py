"""A rating beside its player's games may be from before them, or may include them already."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from bot.club.players.names import Name, identity
from bot.club.values import State
from bot.imports.batch import Batch, RosterRow
from bot.imports.match.plan import Preview, RatingsAre, Recorded, RecordedResult, Who, unpack_rows
from bot.imports.match.roster import player_for
from bot.text import counted

_HISTORY = timedelta(days=7)  # older games than this may be part of a roster's ratings
_NEVER = 2**31  # as a day


def placed_rows(
    plan: Preview, batch: Batch, recorded: Recorded, answer: str | None
) -> Sequence[RosterRow]:
    """The roster's rows, as the answer to that question leaves them."""
    rows = [row._replace(pool=row.pool or batch.roster_pool) for row in batch.listings]
    if not rows:
        return _rated_after_their_history(plan, batch, recorded, answer)
    rated = [row for row in rows if row.rating is not None and not row.is_start]
    if not any(_is_news(plan, batch, recorded, row) for row in rated):
        return rows
    played = Counter((who, held.pool) for who, held in _sides_in_the_ledger(plan, recorded))
    played.update((who, pool) for who, pool, _, _ in _sides_in_the_batch(plan, batch))

    def games(row: RosterRow) -> int:
        is_rated = row.rating is not None and not row.is_start
        return played[plan.who(identity(row.name)), row.pool or batch.pool] if is_rated else 0

    asked = list(filter(games, rated))
    if (
        not any(_is_news(plan, batch, recorded, row) for row in asked)
        or answer == RatingsAre.BEFORE
    ):
        return rows
    if answer is None:
        plan.must_place_ratings, plan.maybe_current = True, [plan.shown(r.name) for r in asked]
        return rows

    def placed(row: RosterRow) -> RosterRow:
        if answer == RatingsAre.IGNORED:
            return row._replace(rating=None, games=None)
        earlier = None if row.games is None else max(0, row.games - games(row))
        return row._replace(pool=row.pool or batch.pool, games=earlier, games_included=games(row))

    plan.notes.append(_what_was_chosen(answer, len(asked)))
    return [placed(row) if games(row) else row for row in rows]


def _is_news(plan: Preview, batch: Batch, recorded: Recorded, row: RosterRow) -> bool:
    player = player_for(plan, row.name)
    start = player.start(row.pool or batch.pool, recorded.settings.start_rating)
    return not player.is_listed or row.rating != start.rating


def _rated_after_their_history(
    plan: Preview, batch: Batch, recorded: Recorded, answer: str | None
) -> list[RosterRow]:
    """A roster came first. Games from before its players' first rated ones may be behind it."""
    pool, default = batch.pool, recorded.settings.start_rating
    starts = {
        player.id: player.start(pool, default)
        for player in plan.known.values()
        if player.start_rating or pool in player.pool_starts
    }
    old = (recorded.settings.today - _HISTORY).toordinal()
    if not starts or not any((entry.day or batch.day) < old for entry, _ in plan.games):
        return []
    included, first_rated, club_began = Counter[Who](), dict[Who, int](), _NEVER
    for who, held in _sides_in_the_ledger(plan, recorded):
        club_began = min(club_began, held.day)
        if isinstance(who, int) and who in starts and held.pool == pool:
            if [held.day, held.id] <= list(starts[who].includes):
                included[who] += 1
            else:
                first_rated[who] = min(held.day, first_rated.get(who, _NEVER))
    # A sheet is a club night, however late it is typed, unless it is from before all the rest.
    if batch.is_sheet:
        old = min(old, club_began)
    concerned: dict[int, Name] = {}
    for who, its_pool, day, name in _sides_in_the_batch(plan, batch):
        is_rated = isinstance(who, int) and who in starts and its_pool == pool
        if is_rated and day < first_rated.get(who, _NEVER):
            included[who] += 1
            if day < old and [day, _NEVER] > list(starts[int(who)].includes):
                concerned[int(who)] = name
    if answer != RatingsAre.AFTER or not concerned:
        plan.maybe_current = list(map(plan.shown, concerned.values()))
        return []
    plan.notes.append(_what_was_chosen(answer, len(concerned)))
    return [
        RosterRow(name, starts[who].rating, None, pool, True, included[who], is_on_roster=False)
        for who, name in concerned.items()
    ]


def _what_was_chosen(answer: str, players: int) -> str:
    whose = f"The ratings of {counted(players, 'player')} with games"
    if answer == RatingsAre.IGNORED:
        return f"{whose} are left out."
    return f"{whose} include those games, so only later ones move them."


def _sides_in_the_ledger(plan: Preview, recorded: Recorded) -> Iterator[tuple[Who, RecordedResult]]:
    """Each player of each game that counts, as the plan leaves it."""
    joined, edits = plan.joined, plan.edits
    for held in map(RecordedResult._make, unpack_rows(recorded.parts)):
        values = edits.get(held.id, {})
        if values.get("state", held.state) == State.COUNTED:
            for who in (values.get("first_id", held.first), values.get("second_id", held.second)):
                yield joined.get(who, who), held


def _sides_in_the_batch(plan: Preview, batch: Batch) -> Iterator[tuple[Who, str, int, Name]]:
    who = plan.who_finder()
    for entry, _ in plan.games:
        for name in (entry.first, entry.second):
            yield who(name), entry.pool or batch.pool, entry.day or batch.day, name
