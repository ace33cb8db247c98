"""A board's result: reported by a player, or entered, forfeited or cleared by an organiser."""

import re
from datetime import date
from enum import StrEnum

from bot.club.ledger.change import Change
from bot.club.ledger.history import ChangedError, changed_since
from bot.club.ledger.reader import LedgerReader
from bot.club.results import reporting
from bot.club.results.corrections import Ruling, settle
from bot.club.results.reporting import ResultReport, require_unrecorded
from bot.club.values import LIVE, Member, Player, State
from bot.errors import KibitzError
from bot.storage.tables import boards, results
from bot.tournaments.boards import lookup
from bot.tournaments.event import Board, Event
from bot.tournaments.points import WHITE_SCORE

BOARD_NUMBER = re.compile(r"(\d{1,9})(?:\.(\d{1,3}))?")


class BoardResult(StrEnum):
    """What an organiser can give a board. Its value is White's mark, then Black's."""

    WHITE_WINS = "10"
    DRAW = "=="
    BLACK_WINS = "01"
    BLACK_FORFEITS = "+-"
    WHITE_FORFEITS = "-+"
    BOTH_FORFEIT = "--"
    NONE = ""


def board_called(event: Event, text: str, number: int | None) -> Board:
    """By its number or a player. With no round, a player's one open pairing, or else their latest.

    Of a pairing's games, the one after the dot, as in "3.2", or else the first that is open.
    """
    if written := BOARD_NUMBER.fullmatch(text.strip()):
        its_round = event.round(number)
        games = [board for board in its_round.games if board.number == int(written[1])]
        games = [board for board in games if board.game == int(written[2] or board.game)]
        if not games:
            raise KibitzError(f"Round {its_round.number} has no board {written[0]}.")
        return _one_of(games)
    entrant = event.entrant_called(text)
    among = [event.round(number)] if number else event.rounds
    by_round = ([board for board in each.games if entrant.id in board.sides] for each in among)
    if not (own := list(filter(None, by_round))):
        raise KibitzError(f"{entrant.name} has no game {'in that round' if number else 'yet'}.")
    if len(unsettled := [games for games in own if not all(b.marks for b in games)]) > 1:
        raise KibitzError(f"{entrant.name} has several open boards. Say which, with round:.")
    return _one_of(unsettled[0] if unsettled else own[-1])


def _one_of(games: list[Board]) -> Board:
    if len(games) == 1 or not all(board.marks for board in games):
        return next((board for board in games if not board.marks), games[0])
    labels = " or ".join(f"{board.number}.{board.game}" for board in games)
    raise KibitzError(f"Those two have played several games. Say which: board {labels}.")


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
    change: Change, by: Member, event: Event, board: Board, given: BoardResult, day: date | None
) -> int | None:
    """An organiser's word. Returns the id of a result that now waits.

    A game goes into the ledger. A forfeit is only marked on its board, so it is never rated.
    """
    score = WHITE_SCORE.get(given)
    forfeit = given.value if given and score is None else None
    await change.update(boards, {board.id: {"marks": forfeit}})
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
    counts = reporting.counts_at_once(change, by, *own)
    paired, today = await lookup.paired_board(change, board.id), change.settings.today.toordinal()
    if day is None:
        await require_unrecorded(change, paired, score)
    day = day or date.fromordinal(paired.day_of_game(today))
    result_id = await add_result(change, event, board, score, day, counts)
    return None if counts else result_id


async def grant_forfeit(
    change: Change, by: Member, event: Event, board: Board, claimed: BoardResult, drawn_at: int
) -> None:
    if board.has_result:
        raise KibitzError("That board has had a result since. See /tournament round.")
    await require_as_drawn(change, board, claimed, drawn_at)
    for game in event.board(board.id)[0].games_with(board):
        if not game.has_result:
            marks = claimed if game.white == board.white else BoardResult(claimed[::-1])
            await set_result(change, by, event, game, marks, None)


async def add_result(
    change: Change, event: Event, board: Board, score: float, day: date, counts: bool, **link: str
) -> int:
    white, black = (event.by_id[side].player_id for side in board.sides)
    row = {
        "first_id": white,
        "second_id": black,
        "score": score,
        "first_is_white": True,
        "day": day.toordinal(),
        "pool": board.pool or event.pool,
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
    await change.update(
        results, {result_id: {"board_id": board.id, "pool": board.pool or event.pool}}
    )


async def confirm_reported(change: Change, event: Event, drawn_at: int) -> None:
    """Every result that only waits for its opponent. A disputed one is left for a ruling."""
    games = (board for each in event.rounds for board in each.games)
    waiting = [b.result_id or 0 for b in games if b.result_state is State.PENDING]
    await settle(change, waiting, Ruling.CONFIRM, drawn_at)


async def require_as_drawn(
    reader: LedgerReader, board: Board, given: BoardResult, drawn_at: int
) -> None:
    """For a button that gives a board this result. Players may have reported just that since."""
    own, on_it = boards.c.id == board.id, results.c.board_id == board.id
    if await changed_since(reader, drawn_at, boards, own, ["white_id"]):
        raise ChangedError("That board has changed since: its colours were swapped.")
    if (board.marks or board.reported) not in (None, given) and (
        await changed_since(reader, drawn_at, boards, own)
        or await changed_since(reader, drawn_at, results, on_it)
    ):
        raise ChangedError("That board has changed since: it has another result.")
