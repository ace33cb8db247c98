"""What a captain may not change alone, once a match has results."""

from dataclasses import replace
from datetime import date

import sqlalchemy as sa

from bot.club.ledger.actions import Action
from bot.club.ledger.closed_seasons import closed_seasons
from bot.club.ledger.reader import LedgerReader
from bot.club.settings import Confirmation
from bot.club.values import Member, Result, State
from bot.errors import KibitzError
from bot.storage.tables import changes, edits, match_boards, results
from bot.teams.record import season_of
from bot.teams.values import MatchBoard, TeamMatch

_NO_WORD = (Action.UNDO, Action.MERGE, Action.CLAIM, Action.JUDGE_CLAIMS)  # on a game's result
_RULINGS = (Action.EDIT, Action.VOID, Action.SETTLE, Action.AGREE)


async def require_open_season(reader: LedgerReader, by: Member, match: TeamMatch) -> None:
    if not by.is_organiser and match.day and season_of(match, await closed_seasons(reader)):
        raise KibitzError("That match is in a closed season, so it is for an organiser.")


async def require_may_date(reader: LedgerReader, by: Member, match: TeamMatch, day: date) -> None:
    await require_open_season(reader, by, replace(match, day=day))
    if match.has_begun and day != match.day:
        await require_open_season(reader, by, match)
        for board in (board for board in match.boards if board.has_result):
            await require_own_word(reader, by, board)


async def require_not_ruled_on(reader: LedgerReader, by: Member, result: Result) -> None:
    if by.is_organiser:
        return
    is_ruled = any(action in _RULINGS for action, _ in await _edits(reader, results, result.id))
    if is_ruled or result.is_questioned or result.state is State.VOID:
        raise KibitzError(
            f"An organiser has ruled on result {result.label}, or is asked to. "
            "Leave its board as it is, or ask them."
        )


async def require_own_word(reader: LedgerReader, by: Member, board: MatchBoard) -> None:
    """A captain corrects only what they entered themselves, and what nobody has confirmed."""
    if by.is_organiser or not (board.has_result or board.result_state is State.VOID):
        return
    if board.result_id:
        await require_not_ruled_on(reader, by, await reader.result(board.result_id))
    table, row_id = (results, board.result_id) if board.result_id else (match_boards, board.id)
    actors = [actor for _, actor in await _edits(reader, table, row_id)]
    is_theirs = set(actors if board.result_id else actors[-1:]) == {by.id}
    is_confirmed = (
        board.result_state is State.COUNTED
        and reader.settings.confirmation is Confirmation.ORGANISER
    )
    if is_confirmed or not is_theirs:
        raise KibitzError(
            f"Somebody else has entered or confirmed board {board.number}, so it takes an "
            "organiser to change it."
        )


async def _edits(reader: LedgerReader, table: sa.Table, row_id: int) -> list[tuple[str, int]]:
    """The action and the actor of each that stands, from the first."""
    query = sa.select(changes.c.action, changes.c.actor_id).select_from(edits.join(changes))
    query = query.where(edits.c.subject == table.name, edits.c.row_id == row_id)
    query = query.where(changes.c.undone_by.is_(None), changes.c.action.not_in(_NO_WORD))
    rows = await reader.connection.execute(query.order_by(changes.c.id))
    return [(action, actor) for action, actor in rows]
