"""What a roster's rows change about their players."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.club.players import details
from bot.club.players.names import Name, club_name, identity
from bot.club.players.spelling import spelling_key
from bot.club.settings import MAIN_POOL
from bot.club.values import Player, name_key
from bot.errors import KibitzError
from bot.imports.batch import Batch, RosterRow
from bot.imports.match.plan import Preview, Recorded, Who

_COLUMNS = (
    *("name", "on_roster", "erased", "start_rating", "prior_games", "pool_starts"),
    *("spellings", "tags", "handles"),
)
_RATED = ("start_rating", "pool_starts")


def with_listing(player: Player, row: RosterRow, default: float, is_export: bool) -> Player:
    """The player as the row leaves them. How many games a rating includes is settled later."""
    starts = {pool: list(start) for pool, start in player.pool_starts.items()}
    now = player.start(row.pool or MAIN_POOL, default)
    wanted: dict[str, Any] = {
        "on_roster": player.on_roster or row.is_on_roster,
        "erased": player.erased or (row.is_erased and not player.user_id),
        "tags": details.with_tags(player, map(details.tag_called, row.tags)),
        "handles": details.with_handles(player, row.handles),
        "spellings": details.with_spellings(player, row.spellings),
    }
    if row.pool and (row.rating is not None or row.games is not None):
        includes = list(now.includes) if row.rating in (None, now.rating) else []
        games = (
            now.games if row.games is None or (includes and not row.games_included) else row.games
        )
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


def player_for(plan: Preview, name: Name) -> Player:
    """Whom a name means, as they are before the batch's roster is applied."""
    key = plan.same_as.get(identity(name), identity(name))
    player = plan.known.get(key) or Player(0, plan.shown(name), plan.new[key].user_id)
    if guest := plan.joins.get(key):
        return replace(player, **details.merged(player, guest, takes_name=False))
    return player


def settle_listings(
    plan: Preview, batch: Batch, recorded: Recorded, rows: Sequence[RosterRow]
) -> None:
    default = recorded.settings.start_rating
    in_use = {name_key(player.name) for player in recorded.people} if rows else set()
    given: dict[tuple[Who, str | None], RosterRow] = {}
    for row in rows:
        first = given.setdefault((plan.who(identity(row.name)), row.pool), row)
        if conflict := _conflict(first, row):
            plan.problems.append(f"{first.name.text} and {row.name.text} {conflict}.")
        row = row._replace(spellings=[s for s in row.spellings if name_key(s) not in in_use])
        player = player_for(plan, row.name)
        try:
            listed = with_listing(player, row, default, batch.is_export)
        except KibitzError as error:
            plan.problems.append(f"{row.name.text}: {error}")
            continue
        changed = changed_columns(player, listed)
        is_marked = batch.is_export and listed.start(row.pool or MAIN_POOL, default).includes
        if changed or not player.id or (row.games_included and not is_marked):
            plan.listings.append(row)
            if row.rating is not None and not changed.keys().isdisjoint(_RATED):
                plan.ratings.append((row.name, row.rating))


def _conflict(first: RosterRow, row: RosterRow) -> str | None:
    """Between two rows that mean one player."""
    names = {spelling_key(each.name.text) for each in (first, row)} - {""}
    if row.name.user_id and row.name.user_id == first.name.user_id and len(names) > 1:
        return "have one Discord account. Leave it out for at least one of them"
    if None not in (first.rating, row.rating) and first.rating != row.rating:
        return "are one player, with two ratings"
    return None
