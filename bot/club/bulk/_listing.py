"""What a roster's rows change about their players."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from bot.club import _details
from bot.club.bulk._plan import Held, Preview, RatingsAre, Recorded, Who, unpack_rows
from bot.club.bulk.batch import Batch, Listing, Name
from bot.club.names import club_name, identity
from bot.club.settings import MAIN_POOL
from bot.club.values import Player, State, name_key, turned
from bot.errors import KibitzError
from bot.text import counted

ALL_GAMES = 2**31  # as a listing's `games_included`
_COLUMNS = (
    *("name", "on_roster", "erased", "start_rating", "prior_games", "pool_starts"),
    *("spellings", "tags", "handles"),
)
_RATED = ("start_rating", "pool_starts")
_HISTORY = timedelta(days=7)  # older games than this may be part of a roster's ratings


def with_listing(player: Player, row: Listing, default: float, is_export: bool) -> Player:
    """The player as the row leaves them. How many games a rating includes is settled later."""
    starts = {pool: list(start) for pool, start in player.pool_starts.items()}
    now = player.start(row.pool or MAIN_POOL, default)
    wanted: dict[str, Any] = {
        "on_roster": player.on_roster or row.is_on_roster,
        "erased": player.erased or (row.is_erased and not player.user_id),
        "tags": _details.with_tags(player, map(_details.tag_called, row.tags)),
        "handles": _details.with_handles(player, row.handles),
        "spellings": _details.with_spellings(player, row.spellings),
    }
    if row.pool and (row.rating is not None or row.games is not None):
        includes = list(now.includes) if row.rating in (None, now.rating) else []
        games = now.games if row.games is None else row.games
        starts[row.pool] = [row.rating or now.rating, games, includes]
    elif not row.pool:
        # An export gives the pools' own starts in rows of their own.
        has_own = MAIN_POOL in starts and not is_export
        if row.rating is not None and not (has_own and row.rating == now.rating):
            wanted["start_rating"] = row.rating
            if has_own:
                del starts[MAIN_POOL]
        if row.games is not None:
            wanted["prior_games"] = row.games
            if MAIN_POOL in starts and not is_export:
                starts[MAIN_POOL][1] = row.games
    listed = replace(player, pool_starts=starts, **wanted)
    name = row.name.text if is_export else club_name(row.name.text)
    is_another_name = name_key(turned(name)) != name_key(turned(player.name))
    if row.is_on_roster and not player.on_roster and name and is_another_name:
        return replace(listed, name=name, spellings=_details.renamed(listed, name)["spellings"])
    return listed


def changed_columns(before: Player, after: Player) -> dict[str, Any]:
    pairs = ((column, getattr(before, column), getattr(after, column)) for column in _COLUMNS)
    return {column: new for column, old, new in pairs if old != new and (old or new)}


def player_for(plan: Preview, name: Name) -> Player:
    """Whom a name means, as they are before the batch's roster is applied."""
    key = plan.same_as.get(identity(name), identity(name))
    player = plan.known.get(key) or Player(0, plan.shown(name), plan.new[key].user_id)
    if guest := plan.joins.get(key):
        return replace(player, **_details.merged(player, guest, takes_name=False))
    return player


def settle_listings(plan: Preview, batch: Batch, recorded: Recorded, answer: str | None) -> None:
    default = recorded.settings.start_rating
    rows = [row._replace(pool=row.pool or batch.roster_pool) for row in batch.listings]
    given: dict[tuple[Who, str | None], Listing] = {}
    for row in _placed_among_games(plan, batch, recorded, rows, answer):
        player = player_for(plan, row.name)
        if row.rating is not None:
            first = given.setdefault((plan.who(identity(row.name)), row.pool), row)
            if first.rating != row.rating:
                plan.problems.append(
                    f"{first.name.text} and {row.name.text} are one player, with two ratings."
                )
        try:
            listed = with_listing(player, row, default, batch.is_export)
        except KibitzError as error:
            plan.problems.append(f"{row.name.text}: {error}")
            continue
        start = listed.start(row.pool or MAIN_POOL, default)
        changed = changed_columns(player, listed)
        if changed or not player.id or (row.games_included and not start.includes):
            plan.listings.append(row)
            if row.rating is not None and not changed.keys().isdisjoint(_RATED):
                plan.ratings.append((row.name, row.rating))


def _placed_among_games(
    plan: Preview, batch: Batch, recorded: Recorded, rows: Sequence[Listing], answer: str | None
) -> Sequence[Listing]:
    """A rating beside its player's games may be from before them, or from after."""
    default = recorded.settings.start_rating
    unclear = [
        row
        for row in rows
        if row.rating is not None
        and not row.is_start
        and row.rating != player_for(plan, row.name).start(row.pool or batch.pool, default).rating
    ]
    if not unclear:
        return [*rows, *_rated_before_their_history(plan, batch, recorded, answer)]
    playing = _in_the_ledger(plan, recorded) | _in_the_batch(plan, batch)
    asked = {
        (row.name, row.pool)
        for row in unclear
        if (plan.who(identity(row.name)), row.pool or batch.pool) in playing
    }
    if asked and answer is None:
        plan.must_place_ratings = True
        plan.maybe_current = [
            plan.shown(row.name) for row in unclear if (row.name, row.pool) in asked
        ]
    if not asked or answer not in (RatingsAre.AFTER, RatingsAre.IGNORED):
        return rows

    def placed(row: Listing) -> Listing:
        if answer == RatingsAre.IGNORED:
            return row._replace(rating=None, games=None)
        return row._replace(pool=row.pool or batch.pool, games_included=ALL_GAMES)

    plan.notes.append(_what_was_chosen(answer, len(asked)))
    return [placed(row) if (row.name, row.pool) in asked else row for row in rows]


def _rated_before_their_history(
    plan: Preview, batch: Batch, recorded: Recorded, answer: str | None
) -> list[Listing]:
    """A roster may have come first, and the games behind its ratings only now."""
    before = (recorded.settings.today - _HISTORY).toordinal()
    rated = {p.id: p for p in plan.known.values() if p.start_rating or batch.pool in p.pool_starts}
    if batch.listings or not rated or not any((e.day or batch.day) < before for e, _ in plan.games):
        return []
    fresh = _in_the_batch(plan, batch) - _in_the_ledger(plan, recorded)
    names = {plan.who(identity(n)): n for e, _ in plan.games for n in (e.first, e.second)}
    concerned = [player for player in rated.values() if (player.id, batch.pool) in fresh]
    if answer != RatingsAre.AFTER or not concerned:
        plan.maybe_current = [player.name for player in concerned]
        return []
    plan.notes.append(_what_was_chosen(answer, len(concerned)))
    default = recorded.settings.start_rating
    return [
        Listing(
            names[player.id],
            player.start(batch.pool, default).rating,
            pool=batch.pool,
            games_included=ALL_GAMES,
            is_on_roster=False,
        )
        for player in concerned
    ]


def _what_was_chosen(answer: str, players: int) -> str:
    whose = f"The ratings of {counted(players, 'player')} with games"
    if answer == RatingsAre.IGNORED:
        return f"{whose} are left out."
    return f"{whose} include those games, so only later ones move them."


def _in_the_ledger(plan: Preview, recorded: Recorded) -> set[tuple[Who, str]]:
    joined = {guest.id: plan.who(key) for key, guest in plan.joins.items()}
    counted_games: Iterable[Held] = (
        held for held in map(Held._make, unpack_rows(recorded.parts)) if held.state == State.COUNTED
    )
    return {
        (joined.get(p, p), held.pool) for held in counted_games for p in (held.first, held.second)
    }


def _in_the_batch(plan: Preview, batch: Batch) -> set[tuple[Who, str]]:
    sides = {(n, e.pool or batch.pool) for e, _ in plan.games for n in (e.first, e.second)}
    return {(plan.who(identity(name)), pool) for name, pool in sides}
