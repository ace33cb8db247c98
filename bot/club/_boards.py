"""Reading tournament boards as the ledger sees them: who is to play whom, and with what result."""

import sqlalchemy as sa

from bot.club._book import Book
from bot.club._seats import Seat
from bot.club.values import LIVE, EventState, State
from bot.storage.tables import boards, entrants, results, rounds, tournaments

WHITE, BLACK = entrants.alias("white"), entrants.alias("black")
# As an expression, so that SQLite finds a result by its board and not among all of its state.
_STATE: sa.ColumnElement[str] = results.c.state + ""
STANDS = _STATE.in_([state.value for state in LIVE])
IS_SEATED = results.c.board_id > 0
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


async def seats(book: Book, *conditions: sa.ColumnElement[bool]) -> list[Seat]:
    """A board that has two results, which no change may leave behind, comes twice."""
    rows = await book.connection.execute(_SEATS.where(book.own(tournaments), *conditions))
    return [Seat(*row[:6], _label(*row[6:9]), bool(row[9]), *row[10:]) for row in rows]


async def seats_between(book: Book, one: int, other: int) -> list[Seat]:
    return await seats(book, *(side.c.player_id.in_((one, other)) for side in (WHITE, BLACK)))


async def result_on(book: Book, board_id: int) -> int | None:
    return next((seat.result_id for seat in await seats(book, boards.c.id == board_id)), None)


async def label_of(book: Book, board_id: int) -> str:
    query = sa.select(*_IN_WORDS).select_from(_GAMES).where(boards.c.id == board_id)
    return _label(*(await book.connection.execute(query.limit(1))).one())
