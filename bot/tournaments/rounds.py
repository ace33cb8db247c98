"""A published round: its results, boards changed by hand, and taking it back."""

from dataclasses import replace
from datetime import date
from itertools import chain, count

from bot.club.boards import lookup
from bot.club.ledger.change import Change
from bot.club.ledger.reader import LedgerReader
from bot.club.ledger.since import ChangedError, changed_since
from bot.club.results import reporting
from bot.club.results.corrections import Ruling, settle
from bot.club.results.reporting import ResultReport
from bot.club.values import LIVE, EventState, Member, Player, State
from bot.errors import KibitzError
from bot.storage.tables import boards, results, rounds
from bot.tournaments import pairing_by_hand
from bot.tournaments.event import MOST_ROUNDS, Board, Entrant, Event, Round
from bot.tournaments.pairing_rules import Breach, breaches
from bot.tournaments.points import WHITE_SCORE
from bot.tournaments.store import add_boards


class BreachError(KibitzError):
    def __init__(self, found: list[Breach]) -> None:
        super().__init__("\n".join(map(str, found)))
        self.breaches = found


def board_called(event: Event, text: str, number: int | None) -> Board:
    """By its number or a player. With no round, a player's one open board, or else their latest."""
    if text.strip().isdecimal():
        its_round = event.round(number)
        if found := [board for board in its_round.games if str(board.number) == text.strip()]:
            return found[0]
        raise KibitzError(f"Round {its_round.number} has no board {text.strip()[:9]}.")
    entrant = event.entrant_called(text)
    among = [event.round(number)] if number else event.rounds
    own = [board for each in among for board in each.games if entrant.id in board.sides]
    if not own:
        raise KibitzError(f"{entrant.name} has no game {'in that round' if number else 'yet'}.")
    if len(unsettled := [board for board in own if not board.marks]) > 1:
        raise KibitzError(f"{entrant.name} has several open boards. Say which, with round:.")
    return unsettled[0] if unsettled else own[-1]


def _players_on(event: Event, board: Board) -> list[Player]:
    sides = (event.by_id[side] for side in board.sides)
    return [Player(each.player_id or 0, each.name, each.user_id) for each in sides]


def report_for(
    reader: LedgerReader, event: Event, board_id: int, member: Member, score: float, source: str
) -> ResultReport:
    """A player's word on their own board, to be filed like any other report."""
    _, board = event.board(board_id)
    white, black = _players_on(event, board)
    if member.id not in (white.user_id, black.user_id):
        raise KibitzError("That is not your board.")
    if board.marks and not board.result_id:
        raise KibitzError("An organiser has settled that board. Ask them to change it.")
    is_white = member.id == white.user_id
    opponent = (black if is_white else white).person
    return ResultReport(
        *(member, opponent, score, reader.settings.today, source, None, is_white, None, board_id),
        is_dated=False,
    )


async def set_result(
    change: Change, by: Member, event: Event, board: Board, marks: str | None, day: date | None
) -> int | None:
    """An organiser's word; None reopens the board. Returns the id of a result that now waits."""
    score = WHITE_SCORE.get(marks or "")
    await change.update(boards, {board.id: {"marks": marks if score is None else None}})
    if score is None:
        if board.result_id:
            await change.update(results, {board.result_id: {"state": State.VOID.value}})
        return None
    white, black = _players_on(event, board)
    if board.result_id:
        result = await change.result(board.result_id)
        wanted = {
            "score": result.as_stored(white.id, score),
            "state": State.COUNTED.value,
            "day": (day or result.played_on).toordinal(),
        }
        await change.update(results, {result.id: wanted})
        return None
    own = (black, white, 1 - score) if black.user_id == by.id else (white, black, score)
    counts = reporting._counts_at_once(change, by, *own)
    seat, today = await lookup.paired_board(change, board.id), change.settings.today.toordinal()
    if day is None:
        await lookup.require_unrecorded(change, seat, score)
    day = day or date.fromordinal(seat.day_of_game(today))
    result_id = await _record(change, event, board, score, day, counts)
    return None if counts else result_id


async def _record(
    change: Change, event: Event, board: Board, score: float, day: date, counts: bool, **link: str
) -> int:
    white, black = (event.by_id[side].player_id for side in board.sides)
    row = {
        "first_id": white,
        "second_id": black,
        "score": score,
        "first_is_white": True,
        "day": day.toordinal(),
        "pool": event.pool,
        "state": (State.COUNTED if counts else State.PENDING).value,
        "source": None,
        "board_id": board.id,
    }
    [result_id] = await change.add_results([row | link])
    return result_id


async def take_recorded(change: Change, event: Event, board: Board, result_id: int) -> None:
    """A game that is in the ledger already, played early or put on another board, is this one."""
    result = await change.result(result_id)
    white, black = _players_on(event, board)
    if result.state not in LIVE or {result.first.id, result.second.id} != {white.id, black.id}:
        raise KibitzError(f"#{result_id} is no standing result of {white.name} and {black.name}.")
    if board.result_id not in (None, result_id):
        await change.update(results, {board.result_id or 0: {"board_id": 0}})
    await change.update(boards, {board.id: {"marks": None}})
    await change.update(results, {result_id: {"board_id": board.id, "pool": event.pool}})


async def confirm_reported(change: Change, event: Event, drawn_at: int | None = None) -> None:
    """Every result that only waits for its opponent. A disputed one is left for a ruling."""
    games = (board for each in event.rounds for board in each.games)
    waiting = [b.result_id or 0 for b in games if b.result_state is State.PENDING]
    await settle(change, waiting, Ruling.CONFIRM, drawn_at)


async def require_as_drawn(
    reader: LedgerReader, board: Board, marks: str | None, drawn_at: int
) -> None:
    """For a button that gives a board these marks. Players may have reported just that since."""
    own, seated = boards.c.id == board.id, results.c.board_id == board.id
    if await changed_since(reader, drawn_at, boards, own, ["white_id"]):
        raise ChangedError("That board has changed since: its colours were swapped.")
    if (board.marks or board.reported) not in (None, marks) and (
        await changed_since(reader, drawn_at, boards, own)
        or await changed_since(reader, drawn_at, results, seated)
    ):
        raise ChangedError("That board has changed since: it has another result.")


async def require_same_rounds(reader: LedgerReader, event: Event, drawn_at: int) -> None:
    """For a button that was about the event's pairings as they were."""
    for table, columns in ((rounds, ["is_published"]), (boards, ["is_listed", "white_id"])):
        own = table.c.tournament_id == event.id
        # A button that does not say when it was drawn came after some round was published.
        if (drawn_at or table is boards) and await changed_since(
            reader, drawn_at, table, own, columns
        ):
            raise ChangedError(f"The rounds of {event.name} have changed since. Start again.")


async def take_back(change: Change, event: Event) -> Round:
    """The change refuses to finish if a board has a result."""
    latest = event.round(None)
    if event.state is not EventState.OPEN:
        raise KibitzError(f"{event.name} is over.")
    await change.update(rounds, {latest.id: {"is_published": False}})
    return latest


async def change_board(
    change: Change,
    event: Event,
    its_round: Round,
    white: Entrant,
    black: Entrant,
    anyway: bool = False,
) -> list[Board]:
    """Returns the boards that are new. Unless `anyway`, raises if they break a rule."""
    wanted = pairing_by_hand.board_between(white, black)
    for board in its_round.games:
        if board.sides == wanted.sides:
            raise KibitzError(f"That is board {board.number} already.")
        if board.sides == wanted.sides[::-1]:
            # The game went ahead with the colours reversed, so its result stays.
            kept = None if board.result_id else board.marks and board.marks[::-1]
            turned = {"white_id": wanted.white, "black_id": wanted.black, "marks": kept}
            await change.update(boards, {board.id: turned})
            new = [replace(wanted, number=board.number)]
            return _allowed(event, its_round, new, anyway)
    after = pairing_by_hand.with_boards(event, its_round.boards, [wanted])
    gone = [board for board in its_round.boards if board not in after]
    if settled := next((board for board in gone if board.has_result), None):
        raise KibitzError(
            f"Board {settled.number} has a result. Clear that with /tournament result first."
        )
    last = max((board.number for board in its_round.boards), default=0)
    free = chain(sorted(board.number for board in gone if board.black), count(last + 1))
    new = [replace(b, number=next(free) if b.black else 0) for b in after if not b.id]
    await change.update(boards, {board.id: {"is_listed": False} for board in gone})
    await add_boards(change, event.id, its_round.id, new, is_later=True)
    return _allowed(event, its_round, new, anyway)


def _allowed(event: Event, its_round: Round, new: list[Board], anyway: bool) -> list[Board]:
    if not anyway and (found := list(breaches(event, new, its_round.number))):
        raise BreachError(found)
    return new


def fixtures(event: Event) -> dict[int, list[Board]]:
    """The rounds to come that are known ahead, by number, if nobody joins or leaves."""
    if event.is_fully_paired or len(event.present) < 2:
        return {}
    return {
        number: event.in_board_order(planned, number)
        for number in range(event.next_round, min(event.total_rounds, MOST_ROUNDS) + 1)
        if (planned := event.format.fixtures(event, number))
    }
