"""Two members' games with each other, and who lets their club see the rest of theirs."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa

from bot.accounts.store import linkers_of
from bot.storage.database import Database, upsert
from bot.storage.tables import linked_by, played, servers, shared_openings
from bot.training.past_games import PastGame, past_games

GROUPED_PLIES = 6


class Clubmates:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def shares(self, server_id: int, member: int) -> bool:
        own = shared_openings.select().filter_by(server_id=server_id, user_id=member)
        return (await self._database.fetch(own)).first() is not None

    async def share(self, server_id: int, member: int, is_shared: bool) -> None:
        row = {"server_id": server_id, "user_id": member}
        async with self._database.write() as connection:
            if is_shared:
                await upsert(connection, servers, [{"id": server_id, "settings": {}}])
                await upsert(connection, shared_openings, [row])
            else:
                await connection.execute(shared_openings.delete().filter_by(**row))

    async def games_between(
        self, member: int, other: int, names: Collection[str]
    ) -> list[PastGame]:
        """From the member's own games alone. `names` are the other's, as a scoresheet has them."""
        claimed = sa.select(played.c.fingerprint, played.c.figures["is_white"].as_boolean())
        claimed = claimed.where(played.c.user_id == other, played.c.is_claimed)
        async with self._database.read() as connection:
            linked = list(await connection.scalars(linked_by(other)))
            accounts = [
                a for a in linked if (await linkers_of(connection, a)).prover in (other, None)
            ]
            their_sides = {tuple(row) for row in await connection.execute(claimed)}
        written = set(map(_words, names))

        def is_against_them(game: PastGame) -> bool:
            if game.account:
                return game.opponent_account in accounts
            is_claimed = (game.fingerprint, not game.line.is_white) in their_sides
            return is_claimed or _words(game.opponent) in written

        return list(filter(is_against_them, await past_games(self._database, member)))


def by_opening(games: Sequence[PastGame]) -> list[list[PastGame]]:
    """Grouped by the position after three moves each, the most played first."""
    groups = defaultdict[str, list[PastGame]](list)
    for game in games:
        groups[game.line.positions[: GROUPED_PLIES + 1][-1]].append(game)
    return sorted(groups.values(), key=len, reverse=True)


def _words(name: str) -> frozenset[str]:
    """“Lee, Ann” is “Ann Lee”."""
    return frozenset(name.casefold().replace(",", " ").split())
