"""An imported event on its way through a preview, and into the store once its players are known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.club.ledger.change import Change
from bot.club.players.names import Name
from bot.club.players.particulars import with_facts
from bot.club.settings import UNRATED
from bot.club.values import State
from bot.errors import KibitzError
from bot.imports.batch import GameRow, Place, Unit, place_key
from bot.storage.tables import entrants, players, results, rounds, tournaments
from bot.tournaments.boards.lookup import HAS_A_RESULT
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Board, BoardDraft, Event, Round
from bot.tournaments.points import WHITE_SCORE
from bot.tournaments.store import add_boards, add_event, add_round, load, rules_of, stored_rating
from bot.tournaments.trf.identities import THEN, facts_in


@dataclass(frozen=True)
class _EntrantDraft:
    id: int
    who: int | str  # which of the batch's entrants, or a stranger's name
    rating: int
    state: str
    byes: Mapping[int, str]  # by round
    final: Sequence[Any]
    as_reported: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _EventDraft:
    rules: dict[str, Any]  # by column
    entrants: list[_EntrantDraft]
    rounds: list[tuple[int, list[BoardDraft]]]  # each with its day
    earlier: tuple[int, int] | None  # the id and the revision of the version that it replaces
    latest: int  # the latest event's id, at the preview
    voided: list[int]  # results that this version says were never played
    carried: dict[str, int]  # results that only the earlier version knows, by place


def place_of(its_round: int, board: int) -> Place:
    return Place(Unit.BOARD, board, Place(Unit.ROUND, its_round))


def game_row(event: Event, its_round: Round, board: Board, names: Mapping[int, Name]) -> GameRow:
    assert board.black and board.marks
    return GameRow(
        place_of(its_round.number, board.number),
        names[board.white],
        names[board.black],
        WHITE_SCORE[board.marks],
        its_round.day.toordinal(),
        event.pool if board.is_rated else UNRATED,
        True,
    )


def packed(
    event: Event,
    known: Sequence[int],
    earlier: Event | None,
    latest_id: int,
    carried: Mapping[str, int] | None = None,
    voided: Sequence[int] = (),
) -> dict[str, Any]:
    """`known` has the entrants who are in the batch, in its order. The rest keep names here."""
    in_batch = {own: index for index, own in enumerate(known)}
    entered = [
        _EntrantDraft(e.id, who, stored_rating(e), e.state, e.byes, e.final, e.as_reported)
        for e in event.entrants
        for who in [in_batch.get(e.id, e.name)]
    ]
    played = [(each.day.toordinal(), [b.draft for b in each.boards]) for each in event.rounds]
    replaced = (earlier.id, earlier.revision) if earlier else None
    draft = _EventDraft(
        rules_of(event), entered, played, replaced, latest_id, list(voided), dict(carried or {})
    )
    return dict(TypeAdapter(_EventDraft).dump_python(draft, mode="json"))


async def store_event(
    change: Change, content: dict[str, Any], player_ids: list[int], found: dict[str, int]
) -> None:
    """`found` has the ledger's result for each game, by place."""
    draft = TypeAdapter(_EventDraft).validate_python(content)
    await _require_first(change, draft)
    if draft.earlier:
        await _retire(change, *draft.earlier)
    await change.update(results, {own: {"state": State.VOID.value} for own in draft.voided})
    event_id = await add_event(change, draft.rules | {"apart": []})
    as_reported = await _with_particulars(change, draft, player_ids)
    rows = [
        {
            "tournament_id": event_id,
            "as_reported": as_reported.get(each.id),
            "player_id": player_ids[each.who] if isinstance(each.who, int) else None,
            "name": each.who if isinstance(each.who, str) else None,
            "seed": seed,
            **{column: getattr(each, column) for column in ("rating", "state", "byes", "final")},
        }
        for seed, each in enumerate(draft.entrants, 1)
    ]
    stored = await change.insert(entrants, rows)
    ids = dict(zip((each.id for each in draft.entrants), stored, strict=True))
    apart = [[ids[own] for own in pair] for pair in draft.rules["apart"]]
    by_entrant = {
        "apart": apart,
        "last_accelerated": ids.get(draft.rules.get("last_accelerated", 0)),
    }
    await change.connection.execute(tournaments.update().filter_by(id=event_id), by_entrant)
    # A game that another event has too stays on that one's board, and gives this one its score.
    elsewhere = sa.select(results.c.id).where(
        results.c.server_id + 0 == change.server_id, HAS_A_RESULT
    )
    taken = set(await change.connection.scalars(elsewhere))
    free = {place: own for place, own in (draft.carried | found).items() if own not in taken}
    on_boards: dict[int, dict[str, int]] = {}
    for number, (day, written) in enumerate(draft.rounds, 1):
        # A file that dates only its start gives that day to every round.
        is_dated = number == 1 or day != draft.rules["day"]
        round_id = await add_round(change, event_id, number, date.fromordinal(day), is_dated, None)
        places = (place_of(number, place) for *_, place in written)
        # Earlier releases stored places in words.
        result_ids = [free.get(place_key(each)) or free.get(str(each)) for each in places]
        new = [
            Board(ids[white], black and ids[black], None if result_id else marks, place)
            for (white, black, marks, place), result_id in zip(written, result_ids, strict=True)
        ]
        board_ids = await add_boards(change, event_id, round_id, new)
        on_boards |= {r: {"board_id": b} for r, b in zip(result_ids, board_ids, strict=True) if r}
        await change.transaction.give_way()
    await change.update(results, on_boards)


async def _with_particulars(
    change: Change, draft: _EventDraft, player_ids: list[int]
) -> dict[int, dict[str, Any]]:
    """A file may be old, so it only fills gaps. Returns each entrant's `as_reported`."""
    known = {player.id: player for player in await change.players(players.c.id.in_(player_ids))}
    filled, found = {}, {}
    for each in draft.entrants:
        if isinstance(each.who, int) and each.as_reported:
            player = known[player_ids[each.who]]
            facts = facts_in(each.as_reported, change.settings.date_order)
            is_another = len({facts.get("fide_id"), player.particulars.get("fide_id"), None}) > 2
            now = with_facts({} if is_another else facts, player.particulars)
            filled[player.id], found[each.id] = (
                {"particulars": now},
                {**each.as_reported, THEN: now},
            )
    await change.update(players, filled)
    return found


async def _require_first(change: Change, draft: _EventDraft) -> None:
    """Two previews of one file may both be open."""
    since = sa.exists().where(
        change.own(tournaments),
        tournaments.c.id > draft.latest,
        tournaments.c.name == draft.rules["name"],
        tournaments.c.state != EventState.UNDONE.value,
    )
    if await change.connection.scalar(sa.select(since)):
        raise KibitzError("That event has been set up since this preview. Import it again.")


async def _retire(change: Change, event_id: int, revision: int) -> None:
    """Its results stay, on the new version's boards or on none."""
    earlier = await load(change, event_id)
    if earlier.revision != revision:
        raise KibitzError(f"{earlier.name} has changed since this preview. Import it again.")
    on_boards = (board.result_id for each in earlier.rounds for board in each.boards)
    await change.update(results, {own: {"board_id": None} for own in on_boards if own})
    await change.update(rounds, {each.id: {"is_published": False} for each in earlier.rounds})
    await change.update(tournaments, {event_id: {"state": EventState.UNDONE.value}})
