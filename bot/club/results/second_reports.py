"""A report may be of a game that the ledger has already. Then it confirms or disputes that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import IS_WAITING, LedgerReader, live_between
from bot.club.results.confirming import dispute_counted, is_fresh, set_state
from bot.club.results.reporting import (
    Filing,
    RatedResult,
    ResultReport,
    confirmer_of,
    day_on_its_board,
    rated_result,
)
from bot.club.values import DAYS_A_ROUND, DAYS_APART, DAYS_LATE, WAITING, Member, Result, State
from bot.errors import KibitzError
from bot.storage.tables import changes, edits, results

_MOST_LOOKED_AT = 100
_BY_A_REPORT = (Action.SECOND_REPORT, Action.SETTLE)


class Fate(Enum):
    NEW = auto()
    CONFIRMED = auto()  # the earlier result counts now
    AGREED = auto()  # the earlier result counted already, or still waits for an organiser
    DISPUTED = auto()
    UNCLEAR = auto()  # nothing was done: it may be the earlier game, or another


@dataclass(frozen=True)
class Filed:
    fate: Fate
    outcome: RatedResult  # of the earlier result, unless the game is new
    may_dispute: bool = False  # if it is unclear, and turns out to be the same game
    is_certain: bool = False  # both reports gave the same link
    waits_again: RatedResult | None = None  # the result that a new game was mistaken to confirm


@dataclass(frozen=True)
class _Earlier:
    result: Result
    score: float  # the new report's, from the side of this result's first player
    days: int  # between the two
    is_entered: bool  # from a sheet or a file, or by somebody who did not play

    @property
    def agrees(self) -> bool:
        return self.score == self.result.score


async def file_report(
    ledger: Ledger, server_id: int, reporter: Member, game: ResultReport, is_same_game: bool = False
) -> Filed:
    """`is_same_game` is the reporter's answer, when an earlier call left that unclear."""
    async with ledger.change(server_id, Action.REPORT, reporter) as change:
        filing = await Filing.begin(change, reporter, game)
        same = results.c.source == game.source
        for linked in await change.results(same, limit=1) if game.url else ():
            is_one_word = linked.state is State.COUNTED and linked.second_score is None
            is_their_first_word = is_one_word and linked.is_other_player(reporter)
            if is_their_first_word or _may_confirm(change, linked, reporter):
                return replace(await _agree(change, reporter, linked, {}), is_certain=True)
        await filing.free_source()
        if game.board_id and (result_id := await change.boards.result_on(game.board_id)):
            settled = await change.result(result_id)
            score = settled.as_stored(filing.player.id, game.score)
            return replace(await _on_its_board(change, reporter, settled, score), is_certain=True)
        if filed := await _if_called_casual(filing, is_same_game):
            return filed
        earlier = [] if game.board_id else await _earlier(filing)
        if reporter.id in (filing.player.user_id, filing.opponent.user_id):
            filed = await _as_a_player(filing, earlier, is_same_game)
        else:
            filed = await _as_an_organiser(filing, earlier)
        if filed:
            return filed
        for each in earlier:
            if _may_be_it(each, reporter):
                return Filed(Fate.UNCLEAR, await rated_result(change, each.result.id))
        return Filed(Fate.NEW, await filing.enter())


async def _on_its_board(change: Change, reporter: Member, result: Result, score: float) -> Filed:
    """A board has one game, so this report can only agree with its result or dispute it."""
    if result.is_other_player(reporter):
        if score == result.score:
            return await _agree(change, reporter, result, {})
        return await _dispute(change, reporter, result, score)
    raise KibitzError(
        f"That board has a result already: #{result.id}, {result.first.name} {result.score_text} "
        f"{result.second.name}. If it is wrong, use Undo on its message or ask an organiser."
    )


async def _if_called_casual(filing: Filing, is_same_game: bool) -> Filed | None:
    """The opponent took a like result off this board. If it is this game, an organiser rules."""
    change, player, opponent = filing.change, filing.player, filing.opponent
    if not (opponent.user_id and (board := (await filing.boards())[1])):
        return None
    was_on_it = sa.exists().where(
        edits.c.subject == results.name,
        edits.c.row_id == results.c.id,
        edits.c.before["board_id"].as_integer() == board.board_id,
    )
    theirs = (results.c.reporter_id == opponent.user_id, results.c.second_score.is_(None))
    casual = (live_between(player.id, opponent.id), results.c.board_id == 0, was_on_it, *theirs)
    for result in await change.results(*casual, limit=_MOST_LOOKED_AT):
        if result.as_stored(player.id, filing.game.score) != result.score:
            continue
        if not is_same_game:
            return Filed(Fate.UNCLEAR, await rated_result(change, result.id), may_dispute=True)
        change.action = Action.SECOND_REPORT
        back_on = {"board_id": board.board_id, "pool": board.pool, "second_score": result.score}
        await change.update(results, {result.id: back_on | {"state": State.DISPUTED.value}})
        # Only now that it waits, as its round may be in a closed season.
        day = await day_on_its_board(change, result)
        await change.update(results, {result.id: {"day": day}})
        await change.finish()
        return Filed(Fate.DISPUTED, await rated_result(change, result.id))
    return None


async def _dispute(change: Change, reporter: Member, result: Result, score: float) -> Filed:
    change.action = Action.SECOND_REPORT
    if result.state is State.COUNTED:
        return Filed(Fate.DISPUTED, await dispute_counted(change, reporter, result, score))
    await change.update(results, {result.id: {"second_score": score}})
    return Filed(Fate.DISPUTED, await set_state(change, result, State.DISPUTED))


async def file_as_another_game(
    ledger: Ledger, server_id: int, reporter: Member, game: ResultReport, mistaken_for: int | None
) -> Filed:
    """Whatever the report did to the result that it was mistaken for is taken back."""
    async with ledger.change(server_id, Action.REPORT, reporter) as change:
        filing = await Filing.begin(change, reporter, game)
        waits_again = mistaken_for and await _detach(change, reporter, game, mistaken_for)
        await filing.free_source()
        entered = await filing.enter()
        earlier = await rated_result(change, mistaken_for or 0) if waits_again else None
        return Filed(Fate.NEW, entered, waits_again=earlier)


async def _detach(change: Change, reporter: Member, game: ResultReport, result_id: int) -> bool:
    """Returns whether the result counted, and now waits again."""
    about = (edits.c.subject == results.name, edits.c.row_id == result_id, change.own(changes))
    query = sa.select(edits, changes.c.action, changes.c.actor_id).join(changes).where(*about)
    last = (await change.connection.execute(query.order_by(changes.c.id.desc()).limit(1))).first()
    if last and last.action in _BY_A_REPORT and last.actor_id == reporter.id:
        await change.update(results, {result_id: last.before})
        return last.after.get("state") == State.COUNTED and last.before["state"] in WAITING
    holds_link = (results.c.id == result_id, results.c.source == game.source)
    if game.url and await change.results(*holds_link, limit=1):
        await change.update(results, {result_id: {"source": None, "url": None}})
    return False


async def _earlier(filing: Filing) -> list[_Earlier]:
    """The pair's results that could be this game: the nearest day first, then the oldest."""
    reader, game, player, opponent = filing.change, filing.game, filing.player, filing.opponent
    day = game.played_on.toordinal()
    conditions = [live_between(player.id, opponent.id)]
    if game.url:  # another link is another game
        conditions.append(~sa.func.coalesce(results.c.source, "").startswith("game "))
    in_pool = results.c.pool == reader.settings.pool(game.pool)
    nearby = results.c.day.between(day - DAYS_LATE, day + DAYS_APART)
    found = await reader.results(*conditions, in_pool, nearby, limit=_MOST_LOOKED_AT)
    # A tournament game has its event's pool, and may be reported on any day of its round.
    boards, its_board = await filing.boards()
    on_boards = {board.result_id for board in boards if board.result_id and board.day <= day}
    # For a report without a date, a result that took its round's is as near as the day it came.
    entered = {b.result_id: b.entered_on for b in boards if b.entered_on and not game.is_dated}
    if further := on_boards - {result.id for result in found}:

        def within(days: int) -> sa.ColumnElement[bool]:
            lately = [own for own, entered_on in entered.items() if entered_on >= day - days]
            return (results.c.day >= day - days) | results.c.id.in_(lately)

        is_unanswered = results.c.second_score.is_(None) & within(DAYS_A_ROUND)
        conditions += [results.c.id.in_(further), in_pool if game.pool else sa.true()]
        in_question = IS_WAITING | is_unanswered | within(DAYS_LATE)
        found += await reader.results(*conditions, in_question, limit=_MOST_LOOKED_AT)
    if its_board:
        # What was recorded before this board was published is another game, unless it is awaited.
        last_before = its_board.last_result_id
        found = [r for r in found if r.id > last_before or (r.board_id and r.state in WAITING)]
    if its_board and game.player_is_white == (its_board.white == player.id):
        # With these colours it is the pairing's next game, and no word on the one before.
        found = [
            r
            for r in found
            if r.id not in {b.result_id for b in boards if b.is_reverse_of(its_board)}
        ]
    if its_board and its_board.is_a_tiebreak:
        # The games that called for it are settled, so another score is no word on them.
        found = [
            r for r in found if r.state in WAITING or r.as_stored(player.id, game.score) == r.score
        ]
    unsuited = {board.result_id for board in boards if not game.suits(board)}
    if not (found := [result for result in found if result.id not in unsuited]):
        return []
    from_sheets = results.c.id.in_([r.id for r in found]) & results.c.source.startswith("row ")
    rows = set(await reader.connection.scalars(sa.select(results.c.id).where(from_sheets)))
    earlier = [
        _Earlier(
            result,
            result.as_stored(player.id, game.score),
            _days_apart(result, day, entered.get(result.id)),
            result.id in rows or result.reporter_id not in (player.user_id, opponent.user_id),
        )
        for result in found
    ]
    return sorted(earlier, key=lambda each: (each.days, each.result.id))


def _days_apart(result: Result, day: int, entered_on: int | None) -> int:
    days = abs((entered_on or result.played_on.toordinal()) - day)
    return min(days, DAYS_APART) if result.board_id and result.state in WAITING else days


async def _as_a_player(filing: Filing, earlier: Sequence[_Earlier], is_same: bool) -> Filed | None:
    change, reporter, game = filing.change, filing.reporter, filing.game
    unanswered = [
        each
        for each in earlier
        if each.result.reporter_id not in (None, reporter.id)
        and each.result.second_score is None
        and not each.is_entered
        and each.days <= DAYS_APART
    ]
    if agreeing := next((each for each in unanswered if each.agrees), None):
        return await _agree(change, reporter, agreeing.result, _link(game))
    for each in unanswered:
        result = each.result
        counts = result.state is State.COUNTED
        if counts and (each.days or not await is_fresh(change, result.id)):
            continue
        # Where the loser reports, two losses are two games far more often than a quarrel.
        if not is_same and (each.days or (counts and game.score == 0)):
            return Filed(Fate.UNCLEAR, await rated_result(change, result.id), may_dispute=True)
        return await _dispute(change, reporter, result, each.score)
    return None


async def _as_an_organiser(filing: Filing, earlier: Sequence[_Earlier]) -> Filed | None:
    """For other players, their word settles a waiting result, as a sheet does."""
    change, game = filing.change, filing.game
    waiting = [e for e in earlier if e.result.state in WAITING and e.days <= DAYS_APART]
    fitting = [each for each in waiting if each.agrees]
    fitting += [each for each in waiting if not (each.days or each.result.url or game.is_by_claim)]
    if not fitting:
        return None
    change.action, result = Action.SETTLE, fitting[0].result
    await change.update(results, {result.id: {"score": fitting[0].score, **_link(game)}})
    return Filed(Fate.CONFIRMED, await set_state(change, result, State.COUNTED))


async def _agree(change: Change, reporter: Member, result: Result, link: dict[str, Any]) -> Filed:
    change.action = Action.SECOND_REPORT
    if result.is_other_player(reporter):
        await change.update(results, {result.id: {"second_score": result.score, **link}})
    if _may_confirm(change, result, reporter):
        return Filed(Fate.CONFIRMED, await set_state(change, result, State.COUNTED))
    return Filed(Fate.AGREED, await rated_result(change, result.id))


def _may_confirm(reader: LedgerReader, result: Result, member: Member) -> bool:
    if result.state not in WAITING or member.id == result.reporter_id:
        return False
    confirmer = confirmer_of(reader, result)
    return member.is_organiser or (confirmer is not None and confirmer.user_id == member.id)


def _link(game: ResultReport) -> dict[str, Any]:
    return {"source": game.source, "url": game.url} if game.url else {}


def _may_be_it(earlier: _Earlier, reporter: Member) -> bool:
    result = earlier.result
    if earlier.days:
        return earlier.agrees and bool(earlier.is_entered or result.url or result.board_id)
    # Whoever has had their say on a result, and now gives another score, means another game.
    has_had_a_say = result.reporter_id == reporter.id or (
        result.is_other_player(reporter) and result.second_score is not None
    )
    return earlier.agrees or not has_had_a_say
