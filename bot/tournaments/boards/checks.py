"""What no change, and so no undo, may leave behind in a tournament."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import sqlalchemy as sa

from bot.club.ledger.reader import LedgerReader
from bot.errors import KibitzError
from bot.storage.tables import boards, entrants, players, results, rounds, tournaments
from bot.tournaments.boards import lookup
from bot.tournaments.boards.states import EntryState, EventState
from bot.tournaments.store import load


async def require_one_result(reader: LedgerReader, board_ids: Sequence[int]) -> None:
    query = (
        sa.select(boards.c.id, sa.func.max(results.c.id))
        .join(results, (results.c.board_id == boards.c.id) & lookup.STANDS)
        .where(boards.c.id.in_(board_ids))
        .group_by(boards.c.id)
        .having(sa.func.count() + sa.func.count(boards.c.marks) > 1)
    )
    for board_id, result_id in await reader.connection.execute(query):
        raise KibitzError(
            f"{await reader.boards.label_of(board_id)} would have two results, one of them "
            f"#{result_id}. Clear its present one with {await _command(reader, board_id)} first."
        )


async def require_sound(reader: LedgerReader, tournament_id: int) -> None:
    async def rows(table: sa.Table) -> Sequence[sa.Row[tuple[object, ...]]]:
        own = table.c.id if table is tournaments else table.c.tournament_id
        return (await reader.connection.execute(table.select().where(own == tournament_id))).all()

    [event] = await rows(tournaments)
    people = {row.id: row for row in await rows(entrants) if row.state != EntryState.REMOVED}
    all_rounds, all_boards = {row.id: row for row in await rows(rounds)}, await rows(boards)
    published = [row for row in all_rounds.values() if row.is_published]
    is_undone = event.state == EventState.UNDONE
    if is_undone and any(row.published_at for row in published):
        raise KibitzError(f"{event.name} has a published round. Take that back first.")

    own = sa.select(boards.c.id).where(boards.c.tournament_id == tournament_id)
    standing = sa.select(results.c.board_id).where(results.c.board_id.in_(own), lookup.STANDS)
    played = set(await reader.connection.scalars(standing))
    playing = {row.id for row in people.values() if row.state == EntryState.PLAYING}
    places = Counter[tuple[int, int, int]]()
    for board in all_boards:
        its_round, sides = all_rounds[board.round_id], {board.white_id, board.black_id} - {None}
        if board.is_listed and its_round.is_published and not is_undone:
            places.update((its_round.id, board.game, side) for side in sides)
            continue
        # Whoever has left a round robin forfeits as each round is published.
        is_forfeited = board.marks and board.black_id and sides <= playing
        if board.id in played or (is_forfeited and board.is_listed and not is_undone):
            raise KibitzError(
                f"{await reader.boards.label_of(board.id)} has a result, so it stays as it was "
                f"published. Clear that with {await _command(reader, board.id)} first."
            )
    if is_undone:
        return
    numbers = sorted(row.number for row in published)
    if numbers != list(range(1, len(numbers) + 1)) or len(numbers) > event.rounds:
        raise KibitzError(f"{event.name} has had another round since. Take that back first.")
    if any(count > 1 for count in places.values()):
        raise KibitzError(f"The boards of {event.name} have been changed since. Undo that first.")
    if any(side not in people for *_, side in places):
        raise KibitzError("That player has been paired since. Use /tournament withdraw.")
    entered = Counter(people[each].player_id for each in playing if people[each].player_id)
    if any(count > 1 for count in entered.values()):
        raise KibitzError(f"One player would be in {event.name} twice. Withdraw one entry first.")
    if event.group_id:
        await _require_one_section_each(reader, event.group_id)


async def require_undoable(
    reader: LedgerReader, event_id: int, readmitted: Collection[int]
) -> None:
    """An undo brings nobody back for whom there is no room, and drops nobody with their section."""
    event = await load(reader, event_id, even_undone=True)
    if readmitted and event.rounds:
        before = replace(event, entrants=[e for e in event.entrants if e.id not in readmitted])
        event.format.require_room(before, len(event.entrants))
    is_left = sa.exists().where(
        entrants.c.tournament_id == event_id, entrants.c.state == EntryState.PLAYING.value
    )
    has_rounds = sa.exists().where(rounds.c.tournament_id == event_id)  # as an import has
    is_a_lost_section = event.state is EventState.UNDONE and event.group_id
    if is_a_lost_section and await reader.connection.scalar(sa.select(is_left & ~has_rounds)):
        raise KibitzError(
            f"{event.name} has players who would be left out. Use /tournament sections split:none."
        )


async def _require_one_section_each(reader: LedgerReader, group_id: int) -> None:
    twice = (
        sa.select(players.c.name, sa.func.min(tournaments.c.name), sa.func.max(tournaments.c.name))
        .select_from(entrants.join(tournaments).join(players, players.c.id == entrants.c.player_id))
        .where(reader.own(tournaments), tournaments.c.group_id == group_id)
        .where(tournaments.c.state != EventState.UNDONE.value)
        .where(entrants.c.state == EntryState.PLAYING.value)
        .group_by(players.c.id, players.c.name)
        .having(sa.func.count() > 1)
    )
    for name, one, other in await reader.connection.execute(twice):
        raise KibitzError(
            f"{name} would be in both {one} and {other}, and a player has only one section. "
            "Use /tournament sections to move them, or withdraw one entry first."
        )


async def _command(reader: LedgerReader, board_id: int) -> str:
    query = sa.select(lookup.IS_A_LADDER).join_from(boards, tournaments)
    is_a_ladder = await reader.connection.scalar(query.where(boards.c.id == board_id))
    return "/ladder result" if is_a_ladder else "/tournament result"
