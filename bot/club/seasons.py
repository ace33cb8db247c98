"""Closing a season archives its tables. Results stay, and ratings carry on."""

from typing import Any

import sqlalchemy as sa

from bot.club.ledger import Book
from bot.club.standings import Record, Standing, leaderboard
from bot.club.values import NAME_LENGTH, State
from bot.errors import KibitzError
from bot.storage.tables import now, results, seasons
from bot.text import one_line


async def seasons_of(book: Book) -> dict[str, int]:
    """The ids of the closed seasons by name, latest first."""
    query = sa.select(seasons.c.name, seasons.c.id).where(book.own(seasons))
    rows = await book.connection.execute(query.order_by(seasons.c.id.desc()))
    return {row.name: row.id for row in rows}


async def close_season(book: Book, name: str) -> int:
    """Archive everyone who played since the last close, with their record since then."""
    name = one_line(name, NAME_LENGTH)
    if not name or name in await seasons_of(book):
        raise KibitzError("Give the season a name that no closed season has.")
    async with book.transaction.aside():
        newest, tables = await _open_season(book)
    row = {"server_id": book.server_id, "name": name, "closed_at": now(), "last_result_id": newest}
    added = await book.connection.execute(
        seasons.insert().returning(seasons.c.id), row | {"tables": tables}
    )
    return int(added.scalar_one())


async def _open_season(book: Book) -> tuple[int, dict[str, list[list[Any]]]]:
    """Its last result's id, and its tables."""
    last = sa.select(sa.func.max(seasons.c.last_result_id)).where(book.own(seasons))
    since = await book.connection.scalar(last) or 0
    in_season = (book.own(results), results.c.id > since, results.c.state == State.COUNTED.value)
    newest = await book.connection.scalar(sa.select(sa.func.max(results.c.id)).where(*in_season))
    if newest is None:
        raise KibitzError("No game has been recorded this season, so there is nothing to archive.")
    scores: dict[tuple[str, int], list[float]] = {}
    for side in (results.c.first_id, results.c.second_id):
        groups = (results.c.pool, side, results.c.score)
        query = sa.select(*groups, sa.func.count()).where(*in_season).group_by(*groups)
        for pool, player_id, score, count in await book.connection.execute(query):
            own = score if side is results.c.first_id else 1 - score
            scores.setdefault((pool, player_id), []).extend([own] * count)
    return newest, {
        pool: [
            [row.player_id, row.rating, row.provisional, *vars(Record.of(played)).values()]
            for row in await leaderboard(book, pool)
            if (played := scores.get((pool, row.player_id)))
        ]
        for pool in book.settings.pools
    }


async def archived_table(book: Book, season_id: int, pool: str) -> tuple[str, list[Standing]]:
    """The season's name and its table. Names are today's, so renames and erasures reach it."""
    query = seasons.select().where(book.own(seasons), seasons.c.id == season_id)
    if (season := (await book.connection.execute(query)).first()) is None:
        raise KibitzError("This server has no such season.")
    people = {player.id: player for player in await book.players()}
    table = []
    for player_id, rating, provisional, *record in season.tables.get(pool, ()):
        player = people[player_id]
        while player.merged_into:
            player = people[player.merged_into]
        table.append(
            Standing(player.id, player.user_id, player.name, rating, Record(*record), provisional)
        )
    return season.name, table
