"""The pages of ratings, of seasons, and of each player's games."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from datetime import date
from typing import Any

import sqlalchemy as sa

from bot.club.dates import spelt_out
from bot.club.ledger.closed_seasons import closed_seasons
from bot.club.ledger.reader import games_of
from bot.club.ratings.elo import PROVISIONAL_GAMES
from bot.club.seasons import season_numbered, season_table
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.standings import Standing, placed
from bot.club.values import State
from bot.pages.club_view import ClubView
from bot.pages.page import HOME, Page, PageCell, PageGrid, PageLink, PagePart
from bot.scoring.rounding import whole
from bot.storage.database import fetch_all
from bot.storage.tables import results
from bot.tournaments.event import points_text

GAMES_A_PLAYER, GAMES_IN_A_FILE = 200, 15_000
_OUTCOMES = {1.0: "Won", 0.5: "Drew", 0.0: "Lost"}
_PROVISIONAL = f"? is for a rating from under {PROVISIONAL_GAMES} games."


def _heading(pool: str, pools: Sequence[str]) -> str:
    return pool.capitalize() * (list(pools) != [MAIN_POOL])


def _rating(row: Standing) -> str:
    return f"{whole(row.rating)}{'?' * row.provisional}"


def ratings_page(view: ClubView) -> Page:
    parts, shown = [], {pool: [r for r in table if r.active] for pool, table in view.tables.items()}
    pools = [pool for pool in shown if shown[pool]]
    for pool in pools:
        rows = [
            (str(place), view.cell(row.player_id), _rating(row), str(row.record.games))
            for place, row in enumerate(shown[pool], 1)
        ]
        grid = PageGrid(("#", "Name", "Rating", "Games"), rows)
        key = _PROVISIONAL * any(row.provisional for row in shown[pool])
        parts.append(PagePart(_heading(pool, pools), grid=grid, key=key))
    return Page(HOME, "Ratings", parts, "Nobody has a rating yet." * (not parts))


async def season_links(view: ClubView) -> list[PageLink]:
    closed = reversed(await closed_seasons(view.reader))
    return [
        PageLink("This season", "season-0"),
        *(PageLink(s.name, f"season-{s.id}") for s in closed),
    ]


async def season_page(view: ClubView, season_id: int) -> Page:
    season, pools = await season_numbered(view.reader, season_id), view.reader.settings.pools
    tables = {pool: await season_table(view.reader, season, pool) for pool in pools}
    parts, played_in = [], [pool for pool in pools if tables[pool]]
    for pool in played_in:
        rows = [
            (
                *(str(place or "–"), view.cell(row.player_id), points_text(row.record.points)),
                *(str(row.record.games), f"{whole(row.gain):+}".replace("-", "−")),
            )
            for place, row in placed(tables[pool], "points", season.minimum_games)
        ]
        grid = PageGrid(("#", "Name", "Points", "Games", "Gain"), rows)
        key = f"A place takes {season.minimum_games} games." * (season.minimum_games > 1)
        parts.append(PagePart(_heading(pool, played_in), grid=grid, key=key))
    return Page(f"season-{season_id}", season.name, parts, "It has no games yet." * (not parts))


async def latest_games(view: ClubView, player_id: int | None = None) -> list[Any]:
    """One player's, or the whole club's."""
    query = sa.select(
        *results.c["first_id", "second_id", "score", "first_is_white", "day", "pool", "url"]
    ).where(view.reader.own(results), results.c.state + "" == State.COUNTED.value)
    query = query.where(games_of(player_id)) if player_id else query
    latest = query.order_by(results.c.day.desc(), results.c.id.desc())
    most = GAMES_A_PLAYER if player_id else GAMES_IN_A_FILE
    return await fetch_all(view.reader.connection, latest.limit(most))


def player_pages(view: ClubView, ids: Iterable[int], games: Sequence[Any]) -> list[Page]:
    played: dict[int, list[Any]] = {own: [] for own in ids}
    for game in games:
        for own in played.keys() & (game.first_id, game.second_id):
            played[own].append(game)
    rated = {pool: {row.player_id: row for row in table} for pool, table in view.tables.items()}
    return [
        _player_page(view, own, {p: rows[own] for p, rows in rated.items() if own in rows}, theirs)
        for own, theirs in played.items()
    ]


def _player_page(
    view: ClubView, own: int, standings: dict[str, Standing], games: Sequence[Any]
) -> Page:
    ratings = [
        (pool.capitalize(), _rating(row), *map(str, astuple(row.record)))
        for pool, row in standings.items()
    ]
    rows = [_game_row(view, own, game) for game in games[:GAMES_A_PLAYER]]
    is_cut = sum(row.record.games for row in standings.values()) > len(rows)
    headings = ("Result", "Opponent", "As", "Date")
    parts = [PagePart(grid=PageGrid(("Pool", "Rating", "Won", "Drawn", "Lost"), ratings, (0,)))]
    text = f"The latest {len(rows)}." if is_cut else "None yet." * (not rows)
    key = "* was not rated." * any(game.pool == UNRATED for game in games[:GAMES_A_PLAYER])
    parts.append(PagePart("Games", text, PageGrid(headings, rows), key=key))
    return Page(f"player-{own}", view.text(own), parts)


def _game_row(view: ClubView, own: int, game: Any) -> Sequence[PageCell]:
    is_first = game.first_id == own
    other = view.people[game.second_id if is_first else game.first_id]
    outcome = _OUTCOMES[game.score if is_first else 1 - game.score] + "*" * (game.pool == UNRATED)
    is_open = view.names[own].is_open and (view.names[other.id].is_open or other.is_visitor)
    has_a_link = is_open and (game.url or "").startswith("https://") and not other.is_visitor
    opponent = view.cell(other.id)
    return (
        PageLink(outcome, url=game.url) if has_a_link else outcome,
        f"{opponent} ({other.visiting or 'visitor'})" if other.is_visitor else opponent,
        ("White" if is_first else "Black") * game.first_is_white,
        spelt_out(date.fromordinal(game.day)) * is_open,
    )
