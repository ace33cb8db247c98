"""Reading tournament boards as the ledger sees them: who is to play whom, and with what result."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import UTC
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.accounts.store import IS_ITS_GAME
from bot.club.ledger.open_boards import PairedBoard
from bot.club.ledger.reader import LedgerReader
from bot.club.values import LIVE, State
from bot.storage.tables import (
    TOURNAMENT_TABLES,
    boards,
    edits,
    entrants,
    friendlies,
    players,
    results,
    rounds,
    tournaments,
)
from bot.tournaments.boards.history import described_part
from bot.tournaments.boards.states import LADDER, PLAYED, EntryState, EventState

WHITE, BLACK = entrants.alias("white"), entrants.alias("black")
# As an expression, so that SQLite finds a result by its board and not among all of its state.
_STATE: sa.ColumnElement[str] = results.c.state + ""
STANDS = _STATE.in_([state.value for state in LIVE])
HAS_A_RESULT = results.c.board_id > 0
_IS_PUBLISHED = boards.c.is_listed & rounds.c.is_published
IS_OPEN = sa.and_(
    boards.c.marks.is_(None), results.c.id.is_(None), tournaments.c.state == EventState.OPEN.value
)
IS_A_LADDER = tournaments.c.system == LADDER
_IN_WORDS = (
    *(tournaments.c.name, rounds.c.number, boards.c.number, boards.c.game, boards.c.stage),
    *(tournaments.c.games, IS_A_LADDER),
)
_TOOK_ITS_DAY = (results.c.day == rounds.c.day) & (results.c.id > rounds.c.last_result_id)
_GAMES = (
    boards.join(rounds, boards.c.round_id == rounds.c.id)
    .join(tournaments, boards.c.tournament_id == tournaments.c.id)
    .join(WHITE, boards.c.white_id == WHITE.c.id)
    .join(BLACK, boards.c.black_id == BLACK.c.id)
    .outerjoin(results, (results.c.board_id == boards.c.id) & STANDS)
)
_PAIRED = (
    sa.select(
        *(boards.c.id, WHITE.c.player_id, BLACK.c.player_id),
        sa.func.coalesce(boards.c.pool, tournaments.c.pool),
        *(rounds.c.day, rounds.c.last_result_id, IS_OPEN, results.c.id),
        sa.func.coalesce(boards.c.clock, tournaments.c.clock),
        rounds.c.is_dated,
        tournaments.c.round_days,
        results.c.reported_at,
        _TOOK_ITS_DAY.label("took_its_day"),
        boards.c.tournament_id,
        *_IN_WORDS,
    )
    .select_from(_GAMES)
    .where(_IS_PUBLISHED, tournaments.c.state != EventState.UNDONE.value)
    .order_by(boards.c.id)
)
_OWN_ROUND = (rounds.c.tournament_id == tournaments.c.id) & rounds.c.is_published
# Of a tournament: it has a round to pair, or a board without a result that counts.
IS_RUNNING = (tournaments.c.state == EventState.OPEN.value) & sa.or_(
    ~sa.exists().where(_OWN_ROUND, rounds.c.number >= tournaments.c.rounds),
    sa.exists().where(
        *(_OWN_ROUND, boards.c.round_id == rounds.c.id, boards.c.is_listed),
        boards.c.marks.is_(None),
        ~sa.exists().where(results.c.board_id == boards.c.id, _STATE.in_([State.COUNTED.value])),
    ),
)
_LATER = rounds.alias("later")
_HAS_A_LATER_ROUND = sa.exists().where(
    _LATER.c.tournament_id == rounds.c.tournament_id,
    _LATER.c.number > rounds.c.number,
    _LATER.c.is_published,
)
_NEXT = boards.alias("next")
_LED_TO_A_TIEBREAK = sa.exists().where(
    *(_NEXT.c.round_id == boards.c.round_id, _NEXT.c.number == boards.c.number, _NEXT.c.is_listed),
    _NEXT.c.game > boards.c.game,
    _NEXT.c.stage.is_distinct_from(boards.c.stage),
)


def _label(
    name: str, its_round: int, number: int, game: int, stage: str, games: int, is_a_ladder: bool
) -> str:
    if is_a_ladder:
        return f"{name}, challenge {its_round}"
    which = f", game {game}" * (max(game, games) > 1) + f" ({stage})" * bool(stage)
    return f"{name}, round {its_round}, board {number}{which}"


async def paired_boards(
    reader: LedgerReader, *conditions: sa.ColumnElement[bool]
) -> list[PairedBoard]:
    """A board that has two results, which no change may leave behind, comes twice."""
    rows = await reader.connection.execute(_PAIRED.where(reader.own(tournaments), *conditions))
    zone, today = ZoneInfo(reader.settings.timezone), reader.settings.today.toordinal()
    return [_paired(row, zone, today) for row in rows]


def _paired(row: Any, zone: ZoneInfo, today: int) -> PairedBoard:
    # An evening's results may be typed in after midnight, or on the next morning.
    is_dated = row.is_dated or (not row.round_days and row.day == today - 1)
    entered_on = None
    if is_dated and row.took_its_day:
        entered_on = row.reported_at.replace(tzinfo=UTC).astimezone(zone).toordinal()
    label, is_open = _label(*row[-len(_IN_WORDS) :]), bool(row[6])
    rest = (bool(is_dated), entered_on, row.tournament_id, row.name, bool(row[-1]), bool(row.stage))
    return PairedBoard._make((*row[:6], label, is_open, *row[7:9], *rest))


async def paired_board(reader: LedgerReader, board_id: int) -> PairedBoard:
    return (await paired_boards(reader, boards.c.id == board_id))[0]


class ServerBoards:
    """The answers to what a ledger asks of its `Boards`."""

    tables: Sequence[sa.Table] = TOURNAMENT_TABLES
    has_entered: sa.ColumnElement[bool] = sa.exists().where(
        entrants.c.player_id == players.c.id,
        entrants.c.state != EntryState.REMOVED.value,
        tournaments.c.id == entrants.c.tournament_id,
        tournaments.c.state != EventState.UNDONE.value,
    )
    # Publishing a round also numbers its players, which says less.
    is_routine_edit = edits.c.subject == entrants.name

    def __init__(self, reader: LedgerReader) -> None:
        self._reader, self._connection = reader, reader.connection

    def pools_in_use(self) -> sa.Select[str]:
        is_open = tournaments.c.state == EventState.OPEN.value
        own = (self._reader.own(tournaments), is_open)
        faster = tournaments.c.format_rules["tiebreak_pool"].as_string()
        both = sa.union(
            sa.select(tournaments.c.pool).where(*own),
            sa.select(faster).where(*own, faster.is_not(None)),
        )
        return sa.select(both.subquery().c.pool)

    async def between(self, one: int, other: int) -> list[PairedBoard]:
        sides = (side.c.player_id.in_((one, other)) for side in (WHITE, BLACK))
        return await paired_boards(self._reader, *sides)

    async def result_on(self, board_id: int) -> int | None:
        found = await paired_boards(self._reader, boards.c.id == board_id)
        return found[0].result_id if found else None

    async def label_of(self, board_id: int) -> str:
        query = sa.select(*_IN_WORDS).select_from(_GAMES).where(boards.c.id == board_id)
        return _label(*(await self._connection.execute(query.limit(1))).one())

    async def relied_on(self, board_ids: Iterable[int | None]) -> set[int]:
        if not (wanted := set(filter(None, board_ids))):
            return set()
        is_past = _HAS_A_LATER_ROUND | _LED_TO_A_TIEBREAK
        query = sa.select(boards.c.id, boards.c.tournament_id, is_past).join(rounds)
        rows = (await self._connection.execute(query.where(boards.c.id.in_(wanted)))).all()
        events = sa.select(tournaments.c.id).where(tournaments.c.id.in_({row[1] for row in rows}))
        running = set(await self._connection.scalars(events.where(IS_RUNNING)))
        return {id_ for id_, event_id, is_past in rows if is_past or event_id not in running}

    async def was_watched(self, result_id: int) -> bool:
        on_a_board = sa.exists().where(results.c.id == result_id, IS_ITS_GAME)
        was_watched = on_a_board | sa.exists().where(friendlies.c.result_id == result_id)
        return bool(await self._connection.scalar(sa.select(was_watched)))

    async def channels(self, board_ids: Iterable[int | None]) -> dict[int, int | None]:
        query = sa.select(boards.c.id, tournaments.c.channel_id).join(tournaments)
        return dict((await self._connection.execute(query.where(boards.c.id.in_(board_ids)))).all())

    async def forfeits(self, board_ids: Collection[int]) -> list[tuple[PairedBoard, set[int]]]:
        chosen = boards.c.id.in_(board_ids)
        query = sa.select(boards.c.id, boards.c.marks).where(chosen)
        marks: dict[int, str | None] = dict((await self._connection.execute(query)).all())
        found = []
        for board in await paired_boards(self._reader, chosen):
            absent = {None: set(), "+-": {board.black}, "-+": {board.white}}
            if (own := marks[board.board_id]) not in PLAYED.values():  # an erased game's score
                found.append((board, absent.get(own, set(board.pair))))
        return found

    async def described(self, edit: Any, names: Mapping[int, str]) -> str:
        return await described_part(self._reader, edit, names)
