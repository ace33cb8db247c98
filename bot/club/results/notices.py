"""Who is to be told what, and where, once a change has been made."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.club.ledger.consent import News
from bot.club.ledger.reader import LedgerReader
from bot.club.values import Player, Result, State
from bot.storage.tables import players, results


@dataclass(frozen=True)
class BoardNews:
    label: str
    white: Player
    black: Player
    absent: set[int]  # the ids of those who forfeit


@dataclass
class Notice:
    members: set[int] = field(default_factory=set)
    changed: list[Result] = field(default_factory=list)
    made_casual: list[Result] = field(default_factory=list)
    counted: list[Result] = field(default_factory=list)  # against somebody who did not report it
    boards: list[BoardNews] = field(default_factory=list)


async def notices(reader: LedgerReader, news: News, actor_id: int) -> dict[int | None, Notice]:
    """By the channel of the event that they concern. The rest are under None."""
    found: dict[int | None, Notice] = {}
    ids = {*news.changed, *news.counted}
    concerned = await reader.results(results.c.id.in_(ids), limit=len(ids))
    forfeits = await reader.boards.forfeits(news.boards) if news.boards else []
    channels = await reader.boards.channels({*news.boards, *(each.board_id for each in concerned)})
    player_ids = set[int]().union(*news.changed.values(), *(board.pair for board, _ in forfeits))
    people = {player.id: player for player in await reader.players(players.c.id.in_(player_ids))}

    def notice_for(board_id: int | None, told: Iterable[Player]) -> Notice:
        """One that goes nowhere, if there is no other member to tell."""
        members = {player.user_id for player in told if player.user_id} - {actor_id}
        channel_id = channels[board_id] if board_id else None
        notice = found.setdefault(channel_id, Notice()) if members else Notice()
        notice.members |= members
        return notice

    for result in reversed(concerned):
        if result.id in news.changed:
            before = (people[own] for own in news.changed[result.id])
            notice = notice_for(result.board_id, (result.first, result.second, *before))
            (notice.made_casual if result.id in news.made_casual else notice.changed).append(result)
        elif result.state is State.COUNTED:
            scores = ((result.first, result.score), (result.second, 1 - result.score))
            notice = notice_for(result.board_id, (p for p, score in scores if score < 1))
            notice.counted.append(result)
    for board, absent in forfeits:
        sides = people[board.white], people[board.black]
        notice_for(board.board_id, sides).boards.append(BoardNews(board.label, *sides, absent))
    return found
