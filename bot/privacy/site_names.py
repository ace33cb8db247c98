"""Taking a site name, and the ids of its games, out of what other people keep."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.own_reviews import note_change
from bot.accounts.store import IS_ITS_GAME, boards_of, linkers_of, on_a_roster
from bot.storage.database import fetch_all
from bot.storage.tables import (
    cards,
    challenges,
    entrants,
    linked_by,
    mistakes,
    played,
    players,
    reviews,
)
from bot.storage.transaction import Transaction

_NOBODY = "Former member"
_HOSTS = {"lichess": "lichess.org", "chesscom": "chess.com"}


async def accounts_of(connection: AsyncConnection, user_id: int) -> dict[str, bool]:
    """Each that they are known by, and whether it is theirs to erase. A link alone is no proof."""
    own = sa.select(players.c.id).filter_by(user_id=user_id)
    is_white = challenges.c.white_id.in_(
        sa.select(entrants.c.id).where(entrants.c.player_id.in_(own))
    )
    name = sa.case((is_white, challenges.c.white), else_=challenges.c.black)
    challenged_as = sa.select("lichess:" + name).where(challenges.c.board_id.in_(boards_of(own)))
    challenged_as = challenged_as.where(name != "")
    vouched_for = set(await connection.scalars(challenged_as.where(sa.exists().where(IS_ITS_GAME))))
    for handles in await connection.scalars(
        sa.select(players.c.handles).filter_by(user_id=user_id)
    ):
        vouched_for.update(handle for handle in handles if handle.partition(":")[0] in _HOSTS)
    known = vouched_for.union(await connection.scalars(linked_by(user_id).union(challenged_as)))
    found = {}
    for account in sorted(known):
        prover, _ = await linkers_of(connection, account)
        anothers = sa.exists().where(
            on_a_roster(account), players.c.user_id.is_distinct_from(user_id)
        )
        is_contested = prover or await connection.scalar(sa.select(anothers))
        found[account] = prover == user_id or (account in vouched_for and not is_contested)
    return found


async def forget_in_events(
    connection: AsyncConnection, accounts: Collection[str], server_id: int | None = None
) -> None:
    """In the standings of imported Lichess events: one server's, or all."""
    names = [each.removeprefix("lichess:") for each in accounts if each.startswith("lichess:")]
    named = entrants.update().where(sa.func.lower(entrants.c.name).in_(names))
    named = named.filter_by(server_id=server_id) if server_id else named
    await connection.execute(named, {"name": _NOBODY})


async def forget_in_games(transaction: Transaction, account: str) -> None:
    """Opponents keep their games, figures and cards, without the name and the link."""
    connection, (site, _, name) = transaction.connection, account.partition(":")
    named = (reviews.c.white_account == account) | (reviews.c.black_account == account)
    async for some in transaction.slices(await _ids(transaction, reviews, named)):
        for row in (await connection.execute(reviews.select().where(reviews.c.id.in_(some)))).all():
            game = game_without(row.game, account)
            sides = {f"{side}_account": game[side]["account"] for side in ("white", "black")}
            await connection.execute(reviews.update().filter_by(id=row.id), {"game": game, **sides})
        await note_change(connection, some)

    is_on_the_site = played.c.account.startswith(f"{site}:") | played.c.url.contains(_HOSTS[site])
    against = (sa.func.lower(played.c.figures["opponent"].as_string()) == name) & is_on_the_site
    game_ids = await _ids(transaction, played, against)
    async for some in transaction.slices(game_ids, size=50):
        for row in (await connection.execute(played.select().where(played.c.id.in_(some)))).all():
            values = {"url": None, "figures": row.figures | {"opponent": _NOBODY}}
            values["best_move"] = row.best_move and _holding_without(row.best_move, name)
            await connection.execute(played.update().filter_by(id=row.id), values)
        theirs = mistakes.select().where(mistakes.c.played_id.in_(some))
        for row in (await connection.execute(theirs)).all():
            moment = _moment_without(row.moment, name)
            await connection.execute(mistakes.update().filter_by(id=row.id), {"moment": moment})

    # A card outlives its game.
    text = sa.func.lower(sa.cast(cards.c.exercise, sa.Text))
    is_from_there = text.contains(_HOSTS[site]) | cards.c.played_id.in_(
        sa.select(played.c.id).where(is_on_the_site)
    )
    is_named = text.contains(f'"{name}', autoescape=True) & is_from_there
    async for some in transaction.slices(await _ids(transaction, cards, is_named)):
        for row in (await connection.execute(cards.select().where(cards.c.id.in_(some)))).all():
            exercise = _holding_without(row.exercise, name)
            await connection.execute(cards.update().filter_by(id=row.id), {"exercise": exercise})


async def _ids(
    transaction: Transaction, table: sa.Table, which: sa.ColumnElement[bool]
) -> list[Any]:
    """No index finds them."""
    async with transaction.aside():
        rows = await fetch_all(transaction.connection, sa.select(table.c.id).where(which))
    return [row.id for row in rows]


def _holding_without(holder: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {**holder, "moment": _moment_without(holder["moment"], name)}


def _moment_without(moment: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """Each of its names may have a rating after it."""
    names = [_NOBODY if each.lower().split(" (")[0] == name else each for each in moment["names"]]
    return moment if names == moment["names"] else {**moment, "names": names, "url": None}


def game_without(game: dict[str, Any], account: str) -> dict[str, Any]:
    """Tags and comments repeat both, as in “ann won by resignation”."""
    words = [account.partition(":")[2], (game["url"] or "").rpartition("/")[2]]
    telling = re.compile(
        "|".join(rf"\b{re.escape(word)}\b" for word in words if word), re.IGNORECASE
    )
    left = game | {"url": None}
    left["tags"] = {key: text for key, text in game["tags"].items() if not telling.search(text)}
    for side in (side for side in ("white", "black") if game[side]["account"] == account):
        left[side] = game[side] | {"name": _NOBODY, "account": None}
    if notes := game.get("notes"):
        entries = [
            (ply, kind, telling.sub("…", text) if kind == "{" else text)
            for ply, kind, text in notes["entries"]
        ]
        left["notes"] = notes | {"entries": entries}
    return left
