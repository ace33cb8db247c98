"""Boards played on Lichess: a challenge for just those two, and its result once the game ends."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.accounts.store import boards_of
from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.settings import Confirmation
from bot.club.values import LIVE, WAITING, State, link_source
from bot.errors import KibitzError, SiteError
from bot.games.links import LichessGame
from bot.runtime.processes import Turns
from bot.sites.lichess import IDS_A_REQUEST, LONGEST_GAME, Lichess
from bot.sites.patience import impatience
from bot.storage.tables import boards, challenges, now, players, results
from bot.tournaments import board_results
from bot.tournaments.event import Board, Event
from bot.tournaments.lichess.names import lichess_name
from bot.tournaments.lichess.responses import LichessEventGame, local_day, parsed
from bot.tournaments.store import load

_log = logging.getLogger(__name__)
_OPEN_FOR = timedelta(hours=24)  # Lichess's default


@dataclass(frozen=True)
class Challenge:
    url: str
    white: str  # a Lichess name
    black: str


class OnlineBoards:
    def __init__(self, ledger: Ledger, lichess: Lichess) -> None:
        self._ledger, self._lichess = ledger, lichess
        self._asking = Turns()

    async def challenge(self, server_id: int, event_id: int, board_id: int) -> Challenge:
        """Both players get the same one, for as long as it lasts or its game goes on."""
        async with self._asking.of(board_id):
            own = challenges.c.board_id == board_id
            under_way = await self._collect(own)
            async with self._ledger.read(server_id) as reader:
                event = await load(reader, event_id)
                its_round, board = event.board(board_id)
                if not (clock := board.clock or event.clock) or event.is_over or board.has_result:
                    raise KibitzError("That board is not waiting for a game on Lichess.")
                for row in under_way:
                    return Challenge(LichessGame(row.id).url, row.white, row.black)
                sides = (event.by_id[side] for side in board.sides)
                white, black = [
                    await lichess_name(reader, e.name, e.user_id, e.handles) for e in sides
                ]
                terms = {
                    "white": white,
                    "black": black,
                    "white_id": board.white,
                    "clock": clock,
                }
                is_open = challenges.c.watched_until > now() + LONGEST_GAME
                same = sa.select(challenges.c.id).filter_by(**terms).where(own, is_open)
                game_id = await reader.connection.scalar(
                    same.order_by(challenges.c.watched_until.desc())
                )
            if white == black:
                raise KibitzError(f"Both players have the Lichess name {white}. See /link.")
            # An earlier one stays watched, in case its game is played after all.
            if not (game_id and await self._lichess.is_open(game_id)):
                title = f"{event.name}, {event.round_name(its_round.number)}"
                game_id = await self._lichess.open_challenge(white, black, clock, title)
                made = terms | {"id": game_id, "server_id": server_id, "board_id": board_id}
                made["watched_until"] = now() + _OPEN_FOR + LONGEST_GAME
                await self._ledger.database.execute(challenges.insert(), made)
        return Challenge(LichessGame(game_id).url, white, black)

    async def collect_results(self) -> None:
        """One request for every 300 open challenges, and none if there is none."""
        await self._collect(sa.true(), is_a_poll=True)

    async def may_be_playing(self, user_id: int) -> bool:
        """Takes the results of their games that have ended."""
        theirs = boards_of(sa.select(players.c.id).filter_by(user_id=user_id))
        own = challenges.c.board_id.in_(theirs)
        try:
            with impatience():
                return bool(await self._collect(own))
        except SiteError:
            is_open = sa.exists().where(own, challenges.c.watched_until > now())
            return bool(await self._ledger.database.scalar(sa.select(is_open)))

    async def _collect(self, wanted: sa.ColumnElement[bool], is_a_poll: bool = False) -> list[Any]:
        """Returns the challenges whose games are being played."""
        query = challenges.select().where(challenges.c.watched_until.is_not(None), wanted)
        watched = (await self._ledger.database.fetch(query)).all()
        under_way = []
        for start in range(0, len(watched), IDS_A_REQUEST):
            some = watched[start : start + IDS_A_REQUEST]
            exports = await self._lichess.games([row.id for row in some], is_a_poll=is_a_poll)
            games = {game.id: game for game in parsed(LichessEventGame, exports)}
            for row in some:
                game, own = games.get(row.id), challenges.c.id == row.id
                if game and game.score is not None:
                    async with self._ledger.change(
                        row.server_id, Action.LICHESS_GAME, None
                    ) as change:
                        ended = challenges.update().where(own).values(watched_until=None)
                        # It is gone if a player has been erased meanwhile.
                        if (await change.connection.execute(ended)).rowcount:
                            await _take(change, row, game, game.score)
                # Asked once more after its time, in case the bot was not running.
                elif (game and game.is_over) or row.watched_until < now():
                    await self._ledger.database.execute(challenges.delete().where(own))
                elif game:
                    under_way.append(row)
        return under_way


async def _take(change: Change, challenge: Any, game: LichessEventGame, score: float) -> None:
    """By the names that the challenge was made for, whatever has been linked or swapped since."""
    event_id = sa.select(boards.c.tournament_id).filter_by(id=challenge.board_id)
    try:
        event = await load(change, (await change.connection.execute(event_id)).scalar_one())
        _, board = event.board(challenge.board_id)
    except KibitzError as error:
        _log.info("A finished Lichess game has no board: %s", error)
        return
    if {game.white, game.black} == {challenge.white, challenge.black}:
        is_turned = (game.white == challenge.white) != (board.white == challenge.white_id)
        await _record(change, event, board, game, 1 - score if is_turned else score)


async def _record(
    change: Change, event: Event, board: Board, game: LichessEventGame, score: float
) -> None:
    """Lichess saw the game, so no opponent need confirm it, and no player's word outweighs it."""
    link = {"source": link_source(game.url), "url": game.url}
    sides = [event.by_id[side] for side in board.sides]
    if board.is_forfeit and not all(entrant.is_playing for entrant in sides):
        # Leaving a round robin in the middle of a game forfeits it, and is no way out of losing.
        await change.update(boards, {board.id: {"marks": None}})
        board = replace(board, marks=None)
    result_id = board.result_id
    for linked in await change.results(results.c.source == link["source"], limit=1):
        if linked.state is State.VOID:
            return
        is_theirs = {linked.first.id, linked.second.id} == {e.player_id for e in sides}
        if not (is_theirs and linked.state in LIVE):
            await change.update(results, {linked.id: {"source": None, "url": None}})
        elif not (board.has_result or linked.board_id):
            await board_results.take_recorded(change, event, board, result_id := linked.id)
        elif linked.id != result_id:
            return
    counts = change.settings.confirmation is not Confirmation.ORGANISER
    if result_id is None:
        if not board.has_result:
            day = local_day(game.began, change.settings.timezone)
            await board_results.add_result(change, event, board, score, day, counts, **link)
        return
    result = await change.result(result_id)
    score = result.as_stored(sides[0].player_id, score)
    is_a_players = result.reporter_id and result.reporter_id in (e.user_id for e in sides)
    is_one_word = counts and is_a_players and result.second_score != result.score
    if result.state in WAITING or (is_one_word and not result.url):
        state = State.COUNTED if counts else result.state
        await change.update(results, {result.id: {"score": score, "state": state.value, **link}})
    elif result.score == score and not result.url:
        await change.update(results, {result.id: link})
