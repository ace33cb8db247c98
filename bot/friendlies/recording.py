"""A finished friendly goes into the ledger, once, whatever its players have reported."""

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import live_between
from bot.club.settings import MAIN_POOL, UNRATED, Confirmation
from bot.club.values import LIVE, Member, Player, Result, State, link_source
from bot.friendlies.friendly import Friendly, FriendlyState
from bot.storage.tables import friendlies, results
from bot.tournaments.lichess.responses import LichessEventGame, local_day

_MOST_LOOKED_AT = 20


async def record(ledger: Ledger, friendly: Friendly, game: LichessEventGame, score: float) -> None:
    """Lichess saw the game, so no opponent need confirm it. `score` is White's."""
    async with ledger.change(friendly.server_id, Action.LICHESS_GAME, None) as change:
        own = friendlies.update().filter_by(id=friendly.id)
        watched = own.filter_by(state=FriendlyState.ACCEPTED.value)
        # It has ended already if a player has been erased meanwhile.
        if (
            await change.connection.execute(watched, {"state": FriendlyState.PLAYED.value})
        ).rowcount:
            result_id = await _enter(change, friendly, game, score)
            await change.connection.execute(own, {"result_id": result_id})


async def _enter(change: Change, friendly: Friendly, game: LichessEventGame, score: float) -> int:
    members = [
        Member(friendly.challenger_id, friendly.challenger),
        Member(friendly.opponent_id or 0, friendly.opponent or ""),
    ]
    if friendly.challenger_is_white != (game.white == friendly.white):
        members.reverse()
    white, black = [await change.find(each) or await change.enrol(each) for each in members]
    waits = friendly.is_rated and change.settings.confirmation is Confirmation.ORGANISER
    # A game at days a move is rated when it ends.
    began = local_day(game.began, change.settings.timezone)
    day = began if "+" in friendly.clock else change.settings.today
    is_known = friendly.pool in (*change.settings.pools, UNRATED)
    link = {"source": link_source(game.url), "url": game.url}
    as_agreed = {
        "first_id": white.id,
        "second_id": black.id,
        "score": score,
        "first_is_white": True,
        "day": day.toordinal(),
        "pool": friendly.pool if is_known else MAIN_POOL,
        "state": (State.PENDING if waits else State.COUNTED).value,
        "board_id": 0,
    }
    if not (reported := await _reported(change, friendly, game, (white, black), score)):
        return (await change.add_results([as_agreed | link]))[0]
    if reported.state is not State.VOID:
        is_a_players = reported.reporter_id in (white.user_id, black.user_id)
        wanted = as_agreed | {"second_score": None} if is_a_players else {}
        wanted |= {"state": reported.state.value} if waits else {"state": State.COUNTED.value}
        await change.update(results, {reported.id: wanted | link})
    return reported.id


async def _reported(
    change: Change,
    friendly: Friendly,
    game: LichessEventGame,
    sides: tuple[Player, Player],
    score: float,
) -> Result | None:
    """By its link, or else since yesterday with the same score."""
    white, black = sides
    for linked in await change.results(results.c.source == link_source(game.url), limit=1):
        is_theirs = {linked.first.id, linked.second.id} == {white.id, black.id}
        if linked.state is State.VOID or (is_theirs and linked.state in LIVE):
            return linked
        await change.update(results, {linked.id: {"source": None, "url": None}})
    since = (
        *(live_between(white.id, black.id), results.c.id > (friendly.last_result_id or 0)),
        *(results.c.url.is_(None), results.c.board_id.is_(None), results.c.pool == friendly.pool),
        results.c.day >= change.settings.today.toordinal() - 1,
    )
    found = await change.results(*since, limit=_MOST_LOOKED_AT)
    return next((each for each in found if each.as_stored(white.id, score) == each.score), None)
