"""Reading tournament boards as the ledger sees them: who is to play whom, and with what result."""

from datetime import UTC
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from bot.club.ledger.open_boards import PairedBoard
from bot.club.ledger.reader import LedgerReader, live_between
from bot.club.values import LIVE, EventState, Result, State
from bot.errors import KibitzError
from bot.storage.tables import boards, edits, entrants, results, rounds, tournaments

_MOST_A_DAY = 100  # games of one pair
WHITE, BLACK = entrants.alias("white"), entrants.alias("black")
# As an expression, so that SQLite finds a result by its board and not among all of its state.
_STATE: sa.ColumnElement[str] = results.c.state + ""
STANDS = _STATE.in_([state.value for state in LIVE])
HAS_A_RESULT = results.c.board_id > 0
_IS_PUBLISHED = boards.c.is_listed & rounds.c.is_published
IS_OPEN = sa.and_(
    boards.c.marks.is_(None), results.c.id.is_(None), tournaments.c.state == EventState.OPEN.value
)
_IN_WORDS = (tournaments.c.name, rounds.c.number, boards.c.number)
_GAMES = (
    boards.join(rounds, boards.c.round_id == rounds.c.id)
    .join(tournaments, boards.c.tournament_id == tournaments.c.id)
    .join(WHITE, boards.c.white_id == WHITE.c.id)
    .join(BLACK, boards.c.black_id == BLACK.c.id)
    .outerjoin(results, (results.c.board_id == boards.c.id) & STANDS)
)
_SEATS = (
    sa.select(
        *(boards.c.id, WHITE.c.player_id, BLACK.c.player_id, tournaments.c.pool),
        *(rounds.c.day, rounds.c.last_result_id, *_IN_WORDS, IS_OPEN, results.c.id),
        tournaments.c.clock,
        rounds.c.is_dated,
        tournaments.c.round_days,
        results.c.reported_at,
        ((results.c.day == rounds.c.day) & (results.c.id > rounds.c.last_result_id)).label(
            "took_its_day"
        ),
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


def _label(name: str, round_number: int, number: int) -> str:
    return f"{name}, round {round_number}, board {number}"


async def paired_boards(
    reader: LedgerReader, *conditions: sa.ColumnElement[bool]
) -> list[PairedBoard]:
    """A board that has two results, which no change may leave behind, comes twice."""
    rows = await reader.connection.execute(_SEATS.where(reader.own(tournaments), *conditions))
    zone, today = ZoneInfo(reader.settings.timezone), reader.settings.today.toordinal()
    return [_seat(row, zone, today) for row in rows]


def _seat(row: Any, zone: ZoneInfo, today: int) -> PairedBoard:
    # An evening's results may be typed in after midnight, or on the next morning.
    is_dated = row.is_dated or (not row.round_days and row.day == today - 1)
    entered_on = None
    if is_dated and row.took_its_day:
        entered_on = row.reported_at.replace(tzinfo=UTC).astimezone(zone).toordinal()
    label, is_open = _label(*row[6:9]), bool(row[9])
    return PairedBoard._make((*row[:6], label, is_open, *row[10:12], bool(is_dated), entered_on))


async def boards_between(reader: LedgerReader, one: int, other: int) -> list[PairedBoard]:
    return await paired_boards(
        reader, *(side.c.player_id.in_((one, other)) for side in (WHITE, BLACK))
    )


async def paired_board(reader: LedgerReader, board_id: int) -> PairedBoard:
    return (await paired_boards(reader, boards.c.id == board_id))[0]


async def require_unrecorded(reader: LedgerReader, seat: PairedBoard, white_score: float) -> None:
    """A round that is published after it was played may have games that were reported then."""
    if not (seat.is_dated and seat.day < reader.settings.today.toordinal()):
        return
    before = (results.c.day == seat.day, results.c.id <= seat.last_result_id)
    alike = (live_between(seat.white, seat.black), results.c.board_id.is_(None), *before)
    for result in await reader.results(*alike, limit=_MOST_A_DAY):
        if result.as_stored(seat.white, white_score) == result.score:
            raise KibitzError(
                f"#{result.id}, {result.first.name} {result.score_text} {result.second.name}, is "
                "recorded on this round's date already. If it is this game, an organiser puts it "
                f"on its board with /tournament result recorded:{result.id}. If this is another "
                "game, give its date: in /tournament result or /elo."
            )


async def result_on(reader: LedgerReader, board_id: int) -> int | None:
    return next(
        (seat.result_id for seat in await paired_boards(reader, boards.c.id == board_id)), None
    )


async def label_of(reader: LedgerReader, board_id: int) -> str:
    query = sa.select(*_IN_WORDS).select_from(_GAMES).where(boards.c.id == board_id)
    return _label(*(await reader.connection.execute(query.limit(1))).one())


async def day_off_its_board(reader: LedgerReader, result: Result) -> int:
    """A report that only took its round's date goes back to the day that it was made."""
    reported, taken = await _days_of_entry(reader, result)
    return reported if result.played_on.toordinal() == taken else result.played_on.toordinal()


async def day_on_its_board(reader: LedgerReader, result: Result) -> int:
    reported, taken = await _days_of_entry(reader, result)
    return taken if result.played_on.toordinal() == reported else result.played_on.toordinal()


async def _days_of_entry(reader: LedgerReader, result: Result) -> tuple[int, int]:
    """The day of its report, and the one that it took from its round, or else 0 twice."""
    own = sa.select(edits.c.before, edits.c.after).filter_by(subject=results.name, row_id=result.id)
    for before, after in await reader.connection.execute(own.order_by(edits.c.change_id).limit(1)):
        if before.get("state") == State.WITHDRAWN and "day" in after:
            return before["day"], after["day"]
    return 0, 0
