"""Boards played on Lichess: a challenge for just those two, and its result once the game ends."""

import logging
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from bot.club.ledger import Change, Ledger
from bot.club.settings import Confirmation
from bot.club.values import WAITING, State, link_source
from bot.errors import KibitzError
from bot.games.lichess import Lichess
from bot.games.links import USERNAME, LichessGame
from bot.processes import Turns
from bot.storage.accounts import AccountStore
from bot.storage.tables import boards, now, results
from bot.tournaments import play
from bot.tournaments._lichess import Played, local_day, parsed
from bot.tournaments.event import Board, Entrant, Event
from bot.tournaments.store import load

_log = logging.getLogger(__name__)
_OPEN_FOR = timedelta(hours=24)  # Lichess's default
_LONGEST_GAME = timedelta(hours=10)
_IDS_A_REQUEST = 300


@dataclass(frozen=True)
class Challenge:
    url: str
    white: str  # a Lichess name
    black: str


class OnlineBoards:
    def __init__(self, ledger: Ledger, accounts: AccountStore, lichess: Lichess) -> None:
        self._ledger, self._accounts, self._lichess = ledger, accounts, lichess
        self._asking = Turns()

    async def challenge(self, server_id: int, event_id: int, board_id: int) -> Challenge:
        """Both players get the same one, for as long as it lasts."""
        async with self._asking.of(board_id):
            await self._collect(boards.c.id == board_id)
            async with self._ledger.read(server_id) as book:
                event = await load(book, event_id)
                until = await book.connection.scalar(
                    sa.select(boards.c.watched_until).where(boards.c.id == board_id)
                )
            its_round, board = event.board(board_id)
            if not event.clock or event.is_over or board.has_result:
                raise KibitzError("That board is not waiting for a game on Lichess.")
            white, black = [await self._name_of(event.by_id[side]) for side in board.sides]
            if white == black:
                raise KibitzError(f"Both players have the Lichess name {white}. See /link.")
            game_id, _, made_for = (board.challenge or "").partition(" ")
            terms = link_source(f"{board_id} {white} {black} {event.clock}")
            if not (until and now() < until - _LONGEST_GAME and made_for == terms):
                minutes, increment = map(int, event.clock.split("+"))
                title = f"{event.name}, round {its_round.number}"
                game_id = await self._lichess.open_challenge(
                    white, black, minutes, increment, title
                )
                until = now() + _OPEN_FOR + _LONGEST_GAME
                await self._note(board_id, challenge=f"{game_id} {terms}", watched_until=until)
        return Challenge(LichessGame(game_id).url, white, black)

    async def collect_results(self) -> None:
        """One request for every 300 boards that have a challenge, and none if there is none."""
        await self._collect(sa.true(), is_a_poll=True)

    async def _name_of(self, entrant: Entrant) -> str:
        linked = (await self._accounts.of(entrant.user_id or 0)).get("lichess")
        listed = [h.removeprefix("lichess:") for h in entrant.handles if h.startswith("lichess:")]
        if (name := linked or next(reversed(listed), "")) and USERNAME.fullmatch(name):
            return name
        raise KibitzError(
            f"I have no Lichess name for {entrant.name}. They can give it with /link, or an "
            "organiser in the roster. Or play, and report the result here."
        )

    async def _note(self, board_id: int, **values: object) -> None:
        async with self._ledger.database.write() as connection:
            await connection.execute(boards.update().filter_by(id=board_id), values)

    async def _collect(self, wanted: sa.ColumnElement[bool], is_a_poll: bool = False) -> None:
        query = boards.select().where(boards.c.watched_until.is_not(None), wanted)
        async with self._ledger.database.read() as connection:
            watched = {row.challenge.split()[0]: row for row in await connection.execute(query)}
        ids = list(watched)
        for start in range(0, len(ids), _IDS_A_REQUEST):
            some = ids[start : start + _IDS_A_REQUEST]
            exports = await self._lichess.games(some, is_a_poll=is_a_poll)
            games = {game.id: game for game in parsed(Played, exports)}
            for game_id in some:
                row, game = watched[game_id], games.get(game_id)
                if game and game.score is not None:
                    try:
                        async with self._ledger.change(
                            row.server_id, "Lichess game", None
                        ) as change:
                            await self._take(change, row.tournament_id, row.id, game, game.score)
                    except _Gone as error:
                        _log.info("A finished Lichess game has no board: %s", error)
                # Asked once more after its time, in case the bot was not running.
                if (game and game.is_over) or row.watched_until < now():
                    await self._note(row.id, watched_until=None)

    async def _take(
        self, change: Change, event_id: int, board_id: int, game: Played, score: float
    ) -> None:
        try:
            event = await load(change, event_id)
            _, board = event.board(board_id)
            names = [await self._name_of(event.by_id[side]) for side in board.sides]
        except KibitzError as error:
            raise _Gone(str(error)) from None
        if {game.white, game.black} != set(names):
            raise _Gone("other accounts played it")
        await _record(change, event, board, game, score if game.white == names[0] else 1 - score)


class _Gone(Exception):
    pass


async def _record(change: Change, event: Event, board: Board, game: Played, score: float) -> None:
    """Each player gave their own name and Lichess saw the game, so no opponent need confirm it."""
    link = {"source": link_source(game.url), "url": game.url}
    if await change.results(results.c.source == link["source"], limit=1):
        return
    counts = change.settings.confirmation is not Confirmation.ORGANISER
    if not board.has_result:
        day = local_day(game.began, change.settings.timezone)
        await play._record(change, event, board, score, day, counts, **link)
    elif board.result_id and not board.url:
        result = await change.result(board.result_id)
        score = result.as_stored(event.by_id[board.white].player_id, score)
        if result.state in WAITING:
            state = State.COUNTED if counts else result.state
            await change.update(
                results, {result.id: {"score": score, "state": state.value, **link}}
            )
        elif result.score == score:
            await change.update(results, {result.id: link})
