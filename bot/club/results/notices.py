"""Who is to be told what, and where, once a change has been made."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import sqlalchemy as sa

from bot.club.boards import lookup
from bot.club.ledger.consent import News
from bot.club.ledger.reader import LedgerReader
from bot.club.values import PLAYED, Player, Result, State
from bot.storage.tables import boards, players, results, tournaments


@dataclass(frozen=True)
class BoardNews:
    label: str
    white: Player
    black: Player
    marks: str | None


@dataclass
class Notice:
    members: set[int] = field(default_factory=set)
    changed: list[Result] = field(default_factory=list)
    unseated: list[Result] = field(default_factory=list)
    counted: list[Result] = field(default_factory=list)  # against somebody who did not report it
    boards: list[BoardNews] = field(default_factory=list)


async def notices(reader: LedgerReader, news: News, actor_id: int) -> dict[int | None, Notice]:
    """By the channel of the event that they concern. The rest are under None."""
    found: dict[int | None, Notice] = {}
    ids = {*news.changed, *news.counted}
    concerned = await reader.results(results.c.id.in_(ids), limit=len(ids))
    seats = await lookup.paired_boards(reader, boards.c.id.in_(news.boards)) if news.boards else []
    board_ids = {*news.boards, *(result.board_id for result in concerned)}
    query = sa.select(boards.c.id, tournaments.c.channel_id, boards.c.marks).join(tournaments)
    places = {
        row.id: row
        for row in await reader.connection.execute(query.where(boards.c.id.in_(board_ids)))
    }
    player_ids = set[int]().union(*news.changed.values(), *(seat.pair for seat in seats))
    people = {player.id: player for player in await reader.players(players.c.id.in_(player_ids))}

    def notice_for(board_id: int | None, told: Iterable[Player]) -> Notice:
        """One that goes nowhere, if there is no other member to tell."""
        members = {player.user_id for player in told if player.user_id} - {actor_id}
        channel_id = places[board_id].channel_id if board_id else None
        notice = found.setdefault(channel_id, Notice()) if members else Notice()
        notice.members |= members
        return notice

    for result in reversed(concerned):
        if result.id in news.changed:
            before = (people[own] for own in news.changed[result.id])
            notice = notice_for(result.board_id, (result.first, result.second, *before))
            (notice.unseated if result.id in news.unseated else notice.changed).append(result)
        elif result.state is State.COUNTED:
            scores = ((result.first, result.score), (result.second, 1 - result.score))
            notice = notice_for(result.board_id, (p for p, score in scores if score < 1))
            notice.counted.append(result)
    for seat in seats:
        sides, marks = (people[seat.white], people[seat.black]), places[seat.board_id].marks
        if marks not in PLAYED.values():  # a score that is only kept for an erased game
            notice_for(seat.board_id, sides).boards.append(BoardNews(seat.label, *sides, marks))
    return found
