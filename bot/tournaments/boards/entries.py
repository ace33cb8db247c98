"""What becomes of a player's tournament entries when they are merged or erased."""

import sqlalchemy as sa

from bot.club.ledger.change import Change
from bot.club.ledger.reader import games_of
from bot.club.values import Player, State
from bot.errors import KibitzError
from bot.storage.tables import boards, entrants, results, rounds, tournaments
from bot.tournaments.boards import lookup
from bot.tournaments.boards.states import PLAYED, EntryState

_IS_PAIRED = sa.exists().where(
    (boards.c.white_id == entrants.c.id) | (boards.c.black_id == entrants.c.id),
    *(boards.c.is_listed, boards.c.round_id == rounds.c.id, rounds.c.is_published),
)
_ENTRIES = (
    sa.select(
        entrants,
        tournaments.c.name.label("event"),
        _IS_PAIRED.label("is_paired"),
        lookup.IS_A_LADDER.label("is_a_ladder"),
        lookup.IS_RUNNING.label("is_running"),
    )
    .join(tournaments)
    .where(entrants.c.state != EntryState.REMOVED.value)
)


async def hand_over(change: Change, guest: Player, target: Player) -> None:
    """Where both have entered, an entry that was never paired gives way to the other."""
    for board in await change.boards.between(guest.id, target.id):
        raise KibitzError(
            f"{guest.name} and {target.name} are paired with each other: {board.label}. If they "
            "are one person, change that with /tournament board or take-back first, or call a "
            "challenge off with /ladder result."
        )
    query = _ENTRIES.where(entrants.c.player_id.in_((guest.id, target.id)))
    found = (await change.connection.execute(query)).all()
    targets = {row.tournament_id: row for row in found if row.player_id == target.id}
    wanted: dict[int, dict[str, object]] = {}
    for row in (row for row in found if row.player_id == guest.id):
        wanted[row.id] = {"player_id": target.id}
        # A ladder's order is replayed from both entries.
        if (other := targets.get(row.tournament_id)) is None or row.is_a_ladder:
            continue
        spare = next((each for each in (other, row) if not (each.is_paired or each.final)), None)
        if spare:
            wanted[spare.id] = {"state": EntryState.REMOVED.value}
        elif row.state == other.state == EntryState.PLAYING:
            if row.is_running:
                raise KibitzError(
                    f"{guest.name} and {target.name} have both been paired in {row.event}. If they "
                    "are one person, take one out with /tournament withdraw first."
                )
            wanted[row.id]["state"] = EntryState.WITHDRAWN.value
    await change.update(entrants, wanted)


async def keep_scores(change: Change, player_id: int) -> None:
    query = (
        sa.select(boards.c.id, results.c.score, results.c.first_id == entrants.c.player_id)
        .select_from(results)
        .join(boards, boards.c.id == results.c.board_id)
        .join(entrants, entrants.c.id == boards.c.white_id)
        .where(games_of(player_id), results.c.state == State.COUNTED.value)
    )
    wanted = {
        board_id: {"marks": PLAYED[score if is_white_first else 1 - score]}
        for board_id, score, is_white_first in await change.connection.execute(query)
    }
    await change.update(boards, wanted)
