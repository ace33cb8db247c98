"""Asking for a game, accepting it, and watching Lichess for its end."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import MAIN_POOL, UNRATED
from bot.club.values import Member
from bot.errors import KibitzError, SiteError
from bot.friendlies.friendly import Friendly, FriendlyState, read_time_control
from bot.friendlies.recording import record
from bot.runtime.processes import Turns
from bot.sites.lichess import IDS_A_REQUEST, Lichess
from bot.sites.patience import impatience
from bot.storage.database import count_rows
from bot.storage.tables import friendlies, now
from bot.tournaments.lichess.names import lichess_name
from bot.tournaments.lichess.responses import LichessEventGame, parsed
from bot.tournaments.rules import pool_for
from bot.tournaments.store import latest_result

_OPEN_FOR = timedelta(hours=24)  # here, and then on Lichess
_MOST_ASKED, _MOST_A_DAY = 3, 50  # by one member in a server
_IS_ASKED = friendlies.c.state == FriendlyState.ASKED.value
_IS_ACCEPTED = friendlies.c.state == FriendlyState.ACCEPTED.value


class Friendlies:
    def __init__(self, ledger: Ledger, lichess: Lichess) -> None:
        self._ledger, self._database, self._lichess = ledger, ledger.database, lichess
        self._answering = Turns()

    async def ask(
        self,
        place: tuple[int, int],
        challenger: Member,
        opponent: Member | None,
        clock: str,
        *,
        is_rated: bool,
        pool: str | None,
        as_white: bool | None,
    ) -> Friendly:
        """`place` is a server and a channel. With no opponent, anybody may accept."""
        if opponent and opponent.id == challenger.id:
            raise KibitzError("A game needs two different players.")
        row = {
            "channel_id": place[1],
            "state": FriendlyState.ASKED.value,
            "challenger_id": challenger.id,
            "challenger": challenger.name,
            "opponent_id": opponent and opponent.id,
            "opponent": opponent and opponent.name,
            "clock": read_time_control(clock),
            "challenger_is_white": secrets.choice((True, False)) if as_white is None else as_white,
            "due_at": now() + _OPEN_FOR,
        }
        async with self._ledger.change(place[0], Action.LICHESS_GAME, None) as change:
            await _lichess_name(change, challenger)
            own = (change.own(friendlies), friendlies.c.challenger_id == challenger.id)
            if await count_rows(change.connection, *own, _IS_ASKED) >= _MOST_ASKED:
                raise KibitzError(f"You have {_MOST_ASKED} challenges waiting. Withdraw one first.")
            if (
                await count_rows(change.connection, *own, friendlies.c.due_at > now())
                >= _MOST_A_DAY
            ):
                raise KibitzError(f"You can make {_MOST_A_DAY} challenges a day.")
            row["pool"] = pool_for(change, pool, is_rated, MAIN_POOL)
            [friendly_id] = await change.insert(friendlies, [row])
        return await self.get(place[0], friendly_id)

    async def get(self, server_id: int, friendly_id: int) -> Friendly:
        query = friendlies.select().filter_by(server_id=server_id, id=friendly_id)
        if (row := (await self._database.fetch(query)).first()) is None:
            raise KibitzError("That challenge is over. Make another with /challenge.")
        return Friendly.of(row)

    async def accept(
        self, server_id: int, friendly_id: int, member: Member, is_rated: bool
    ) -> Friendly:
        """It is rated only if both want that."""
        async with self._answering.of(friendly_id):
            asked = await self._asked(server_id, friendly_id)
            if member.id == asked.challenger_id:
                raise KibitzError("That is your own challenge.")
            if asked.opponent_id not in (None, member.id):
                raise KibitzError(f"That challenge is for {asked.opponent}.")
            sides = [Member(asked.challenger_id, asked.challenger), member]
            async with self._ledger.read(server_id) as reader:
                names = [await _lichess_name(reader, each) for each in sides]
                last_result_id = await latest_result(reader)
            white, black = names if asked.challenger_is_white else names[::-1]
            if white == black:
                raise KibitzError(f"Both players have the Lichess name {white}. See /link.")
            await self._set(
                asked,
                state=FriendlyState.ACCEPTED.value,
                opponent_id=member.id,
                opponent=member.name,
                pool=asked.pool if is_rated else UNRATED,
                game_id=await self._lichess.open_challenge(white, black, asked.clock, "Club game"),
                white=white,
                black=black,
                last_result_id=last_result_id,
                due_at=now() + _OPEN_FOR,
            )
        return await self.get(server_id, friendly_id)

    async def call_off(self, server_id: int, friendly_id: int, member: Member) -> Friendly:
        """The challenger withdraws it, or the one who was asked declines."""
        async with self._answering.of(friendly_id):
            asked = await self._asked(server_id, friendly_id)
            if member.id not in (asked.challenger_id, asked.opponent_id):
                raise KibitzError("That is not your challenge.")
            is_own = member.id == asked.challenger_id
            state = FriendlyState.WITHDRAWN if is_own else FriendlyState.DECLINED
            await self._set(asked, state=state.value)
        return await self.get(server_id, friendly_id)

    async def unclosed(self, server_id: int | None = None) -> list[Friendly]:
        """Those whose messages may yet change: of one server, or of all."""
        query = friendlies.select().where(~friendlies.c.is_closed).order_by(friendlies.c.id)
        query = query.filter_by(server_id=server_id) if server_id else query
        return list(map(Friendly.of, await self._database.fetch(query)))

    async def close(self, friendly_id: int) -> None:
        own = friendlies.update().filter_by(id=friendly_id)
        await self._database.execute(own.values(is_closed=True))

    async def collect_results(self, changed: Callable[[int], None]) -> None:
        """`changed` hears of each server in which one has ended."""
        is_late = _IS_ASKED & (friendlies.c.due_at < now()) & ~friendlies.c.is_closed
        for row in await self._database.fetch(friendlies.select().where(is_late)):
            await self._set(Friendly.of(row), state=FriendlyState.UNANSWERED.value)
            changed(row.server_id)
        await self._collect(sa.true(), changed, is_a_poll=True)

    async def collect_for(self, user_id: int) -> None:
        """Before a member is erased, so that a game that they have just lost still counts."""
        theirs = (friendlies.c.challenger_id == user_id) | (friendlies.c.opponent_id == user_id)
        with suppress(SiteError), impatience():
            await self._collect(theirs, self._ledger.announce, is_a_poll=False)

    async def _collect(
        self, wanted: sa.ColumnElement[bool], changed: Callable[[int], None], is_a_poll: bool
    ) -> None:
        query = friendlies.select().where(~friendlies.c.is_closed, _IS_ACCEPTED, wanted)
        watched = list(map(Friendly.of, await self._database.fetch(query)))
        for start in range(0, len(watched), IDS_A_REQUEST):
            some = watched[start : start + IDS_A_REQUEST]
            exports = await self._lichess.games(
                [f.game_id or "" for f in some], is_a_poll=is_a_poll
            )
            games = {game.id: game for game in parsed(LichessEventGame, exports)}
            for friendly in some:
                game = games.get(friendly.game_id or "")
                is_theirs = game and {game.white, game.black} == {friendly.white, friendly.black}
                if game and is_theirs and game.score is not None:
                    await record(self._ledger, friendly, game, game.score)
                elif game.is_over if game else friendly.due_at < now():
                    await self._set(friendly, state=FriendlyState.NOT_PLAYED.value)
                else:
                    continue
                changed(friendly.server_id)

    async def _asked(self, server_id: int, friendly_id: int) -> Friendly:
        found = await self.get(server_id, friendly_id)
        if found.state is not FriendlyState.ASKED or found.due_at < now():
            raise KibitzError("That challenge is no longer open. Make another with /challenge.")
        return found

    async def _set(self, friendly: Friendly, **values: Any) -> None:
        """Unless its state has changed meanwhile."""
        own = friendlies.update().filter_by(id=friendly.id, state=friendly.state.value)
        await self._database.execute(own.values(values))


async def _lichess_name(reader: LedgerReader, member: Member) -> str:
    player = await reader.find(member)
    return await lichess_name(reader, member.name, member.id, player.handles if player else ())
