"""Confirming, disputing and taking back a reported result, or asking the opponent to agree.

`drawn_at` is the ledger's latest change when the pressed message was drawn.
"""

from dataclasses import replace
from datetime import timedelta

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.change import Change
from bot.club.ledger.consent import WHAT_WAS_PLAYED, is_relied_on
from bot.club.ledger.history import ChangedError, changed_since
from bot.club.ledger.ledger import Ledger
from bot.club.ledger.reader import LedgerReader
from bot.club.results.reporting import (
    RatedResult,
    confirmer_of,
    day_off_its_board,
    has_spoken,
    may_dispute,
    rated_result,
)
from bot.club.settings import MAIN_POOL, Confirmation
from bot.club.values import LIVE, WAITING, Member, Result, State, Wish
from bot.errors import KibitzError
from bot.storage.database import count_rows
from bot.storage.tables import edits, now, players, results

_UNDO_WINDOW = timedelta(days=1)


async def confirm(
    ledger: Ledger, server_id: int, member: Member, result_id: int, drawn_at: int
) -> RatedResult:
    async with ledger.change(server_id, Action.CONFIRM, member) as change:
        result = await _as_drawn(change, result_id, drawn_at)
        _require_state(result, *WAITING)
        confirmer = confirmer_of(change, result)
        if not (member.is_organiser or (confirmer and confirmer.user_id == member.id)):
            who = f"{confirmer.name} or an organiser" if confirmer else "an organiser"
            raise KibitzError(f"Only {who} can confirm this result.")
        if result.is_other_player(member):
            await change.update(results, {result.id: {"second_score": result.score}})
        return await set_state(change, result, State.COUNTED)


async def dispute(
    ledger: Ledger, server_id: int, member: Member, result_id: int, drawn_at: int
) -> RatedResult:
    async with ledger.change(server_id, Action.DISPUTE, member) as change:
        result = await _as_drawn(change, result_id, drawn_at)
        _require_state(result, State.PENDING, State.COUNTED)
        if result.state is State.COUNTED:
            return await dispute_counted(change, member, result)
        if not (member.is_organiser or result.is_other_player(member)):
            raise KibitzError("Only the opponent or an organiser can dispute this result.")
        return await set_state(change, result, State.DISPUTED)


async def dispute_counted(
    change: Change, member: Member, result: Result, score: float | None = None
) -> RatedResult:
    """It stops counting only if it is fresh, the opponent's word alone, and nobody relies on it."""
    if not result.is_other_player(member):
        raise KibitzError(
            "Only a player who did not report this result can dispute it. An organiser corrects it "
            "with /club edit."
        )
    is_recent = await change.results(results.c.id == result.id, _is_recent(change), limit=1)
    _require_unasked(result)
    if not is_recent or await has_spoken(change, result, member.id):
        raise KibitzError(f"Result #{result.id} has settled. Ask an organiser to change it.")
    is_one_word = result.reporter_id and result.reporter_id == result.opponent_of(member.id).user_id
    may_stop = is_one_word and await is_fresh(change, result.id)
    await change.update(results, {result.id: {"second_score": score}})
    may_stop = may_stop and not await is_relied_on(change, result)
    if may_stop and not await change.boards.was_watched(result.id):
        return await set_state(change, result, State.DISPUTED)
    return await _ask(change, result, Wish.DISPUTE)


async def withdraw(
    ledger: Ledger, server_id: int, member: Member, result_id: int, drawn_at: int
) -> RatedResult:
    """A reporter takes back a slip, before anyone else has had a say in it."""
    async with ledger.change(server_id, Action.WITHDRAW, member) as change:
        result = await _as_drawn(change, result_id, drawn_at)
        _require_state(result, *LIVE)
        if not member.is_organiser:
            if member.id != result.reporter_id:
                raise KibitzError(
                    "Only whoever reported this result, or an organiser, can undo it."
                )
            await _require_theirs_to_change(change, member, result, may_be_disputed=True)
            if await is_relied_on(change, result):
                return await _ask(change, result, Wish.UNDO)
        rejected = member.id != result.reporter_id and result.state in WAITING
        return await set_state(change, result, State.VOID if rejected else State.WITHDRAWN)


async def take_off_its_board(
    ledger: Ledger, server_id: int, member: Member, result_id: int, drawn_at: int
) -> RatedResult:
    """The game was a casual one, so it goes to the main pool and its board is open again."""
    async with ledger.change(server_id, Action.CASUAL, member) as change:
        result = await _as_drawn(change, result_id, drawn_at)
        _require_state(result, *LIVE)
        if not result.board_id:
            raise KibitzError(f"Result #{result.id} is no tournament game.")
        if not member.is_organiser:
            if member.id != result.reporter_id:
                raise KibitzError("Only an organiser can change that, or whoever reported it.")
            await _require_theirs_to_change(change, member, result, may_be_disputed=False)
            if await is_relied_on(change, result):
                return await _ask(change, result, Wish.CASUAL)
        return await _make_casual(change, result)


async def answer(
    ledger: Ledger,
    server_id: int,
    member: Member,
    result_id: int,
    drawn_at: int,
    *,
    wish: Wish,
    asker: int,
    agrees: bool,
) -> RatedResult:
    """The other player or an organiser answers a wish. Only an organiser turns a dispute down."""
    action = Action.AGREE if agrees else Action.LET_STAND
    async with ledger.change(server_id, action, member) as change:
        result = await change.result(result_id)
        is_past = await changed_since(change, drawn_at, results, results.c.id == result_id)
        if is_past or not result.is_questioned:
            raise KibitzError("That has been answered, or the result has changed since.")
        other = result.opponent_of(asker)
        has_a_say = change.settings.confirmation is not Confirmation.ORGANISER and (
            agrees or wish is not Wish.DISPUTE
        )
        if not (member.is_organiser or (has_a_say and other.user_id == member.id != asker)):
            who = f"{other.name} or an organiser" if has_a_say and other.user_id else "an organiser"
            raise KibitzError(f"Only {who} can answer that.")
        if not agrees:
            await change.update(results, {result.id: {"is_questioned": False}})
            return await rated_result(change, result.id)
        change.consent.note_agreement()
        if wish is Wish.CASUAL:
            return await _make_casual(change, result)
        if wish is Wish.DISPUTE and result.second_score not in (None, result.score):
            await change.update(results, {result.id: {"score": result.second_score}})
            return await set_state(change, result, State.COUNTED)
        return await set_state(change, result, State.WITHDRAWN)


async def disputable(reader: LedgerReader, user_id: int, most: int) -> list[Result]:
    """The latest results that count for or against a member without their word."""
    own = sa.select(players.c.id).where(reader.own(players), players.c.user_id == user_id)
    theirs = results.c.first_id.in_(own) | results.c.second_id.in_(own)
    found = await reader.results(theirs, _is_recent(reader), limit=4 * most)
    return [result for result in found if user_id in await may_dispute(reader, result)][:most]


def _is_recent(reader: LedgerReader) -> sa.ColumnElement[bool]:
    return results.c.reported_at > now() - timedelta(days=reader.settings.expiry_days)


async def _as_drawn(reader: LedgerReader, result_id: int, drawn_at: int) -> Result:
    result, own = await reader.result(result_id), results.c.id == result_id
    if await changed_since(reader, drawn_at, results, own, WHAT_WAS_PLAYED):
        raise ChangedError(f"Result #{result_id} has changed since that message. Look again.")
    return result


async def _require_theirs_to_change(
    reader: LedgerReader, reporter: Member, result: Result, may_be_disputed: bool
) -> None:
    if reporter.id not in (result.first.user_id, result.second.user_id):
        raise KibitzError(
            "You entered that as an organiser, so it takes an organiser to change it."
        )
    if await reader.boards.was_watched(result.id):
        raise KibitzError("That game was played on a challenge of mine. Ask an organiser.")
    _require_unasked(result)
    is_open = result.state is State.PENDING or (may_be_disputed and result.state in WAITING)
    if is_open and result.second_score == result.score:
        raise KibitzError("Your opponent has that result too. Ask an organiser to change it.")
    if not (is_open or await is_fresh(reader, result.id)):
        raise KibitzError("That result has settled. Ask an organiser to change it.")


def _require_unasked(result: Result) -> None:
    if result.is_questioned:
        raise KibitzError(
            f"Result #{result.id} is in question already. It counts until that is answered."
        )


async def _ask(change: Change, result: Result, wish: Wish) -> RatedResult:
    await change.update(results, {result.id: {"is_questioned": True}})
    return replace(await rated_result(change, result.id), wish=wish)


async def _make_casual(change: Change, result: Result) -> RatedResult:
    day = await day_off_its_board(change, result)
    await change.update(results, {result.id: {"board_id": 0, "pool": MAIN_POOL, "day": day}})
    await change.finish()
    return await rated_result(change, result.id)


def _require_state(result: Result, *allowed: State) -> None:
    if result.state not in allowed:
        said = {State.COUNTED: "already counts", State.EXPIRED: "has expired"}
        raise KibitzError(f"Result #{result.id} {said.get(result.state, f'is {result.state}')}.")


async def is_fresh(reader: LedgerReader, result_id: int) -> bool:
    """Whether it was reported within the last day, and nothing has happened to it since."""
    history = (edits.c.subject == results.name, edits.c.row_id == result_id)
    recent = results.c.reported_at > now() - _UNDO_WINDOW
    untouched = await count_rows(reader.connection, *history) == 1
    return untouched and bool(await reader.results(results.c.id == result_id, recent, limit=1))


async def set_state(change: Change, result: Result, state: State) -> RatedResult:
    await change.update(results, {result.id: {"state": state.value}})
    await change.finish()
    return await rated_result(change, result.id)
