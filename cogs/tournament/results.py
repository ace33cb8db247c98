"""/tournament result and Enter results: an organiser's word on a board."""

from dataclasses import replace

from discord import app_commands
from discord.app_commands import Range

from bot.club.dates import read_date
from bot.club.ledger.change import Change
from bot.club.ledger.history import ChangedError
from bot.errors import KibitzError
from bot.tournaments import board_results
from bot.tournaments.board_results import BoardResult
from bot.tournaments.event import MOST_ROUNDS, Board, Event
from bot.tournaments.printouts import marks_text
from cogs.common import routes
from cogs.common.events import ask_opponent, done, suggest_events
from cogs.common.organisers import organiser
from cogs.common.people import acting_member
from cogs.common.replies import MOST_OPTIONS, Reply, Row, button, embed, listed, menu, pager, plain
from cogs.common.responding import browses, chosen, edit, in_time, send, updates
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    event_of,
    has_board,
    organising,
    suggest_entrants,
    tournament,
)
from cogs.tournament.notices import BOARDS_ROOM, board_line, match_lines, name_of

_LABELS = {
    BoardResult.WHITE_WINS: "White wins, 1-0",
    BoardResult.DRAW: "Draw, ½-½",
    BoardResult.BLACK_WINS: "Black wins, 0-1",
    BoardResult.BLACK_FORFEITS: "White wins by forfeit",
    BoardResult.WHITE_FORFEITS: "Black wins by forfeit",
    BoardResult.BOTH_FORFEIT: "Both forfeit",
    BoardResult.NONE: "No result",
}
_SCORES = {BoardResult.WHITE_WINS: "1-0", BoardResult.DRAW: "½-½", BoardResult.BLACK_WINS: "0-1"}
# By the values that Discord sends for result:, which stay the same if a label is reworded.
_CHOICES = {
    "White wins, 1-0": BoardResult.WHITE_WINS,
    "Draw, ½-½": BoardResult.DRAW,
    "Black wins, 0-1": BoardResult.BLACK_WINS,
    "White wins by forfeit": BoardResult.BLACK_FORFEITS,
    "Black wins by forfeit": BoardResult.WHITE_FORFEITS,
    "Both forfeit": BoardResult.BOTH_FORFEIT,
    "No result": BoardResult.NONE,
}


@routes.GRANT_FORFEIT.handler
@updates
async def _grant(interaction: Interaction, event_id: int, board_id: int, marks: str) -> Reply:
    by = await organiser(interaction)
    async with organising(interaction, event_id) as (change, event):
        _, board = event.board(board_id)
        drawn_at = routes.drawn_at(interaction)
        await board_results.grant_forfeit(change, by, event, board, BoardResult(marks), drawn_at)
    return await _settled(interaction, change, event_id, board_id)


async def _settled(interaction: Interaction, change: Change, event_id: int, board_id: int) -> Reply:
    event = await event_of(interaction, event_id)
    if not any(board.id == board_id for each in event.rounds for board in each.boards):
        return done(change, plain(event.name), "That tie-break game was not needed, and is gone.")
    its_round, board = event.board(board_id)
    title = f"{plain(event.name)}: {event.round_name(its_round.number)}"
    lines = [board_line(event, game, its_round.number) for game in its_round.games_with(board)]
    return done(change, title, *lines, *match_lines(event, its_round, board))


@tournament.command()
@app_commands.choices(
    result=[app_commands.Choice(name=_LABELS[each], value=key) for key, each in _CHOICES.items()]
)
@app_commands.autocomplete(board=suggest_entrants, event=suggest_events)
async def result(
    interaction: Interaction,
    board: str,
    result: str | None = None,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    date: str | None = None,
    recorded: Range[int, 1] | None = None,
    event: str | None = None,
) -> None:
    """Organisers: enter, correct or clear a board's result

    Args:
        board: Its number, or one of its players. 3.2 is the second game on board 3
        result: By colour. No result opens the board again
        round: If it is not the latest
        date: When the game was played, if not on its round's date, or else today
        recorded: In place of result: the number of a result that the ledger has already
        event: Which tournament, if several are running
    """

    async def reply() -> Reply | int:
        by, waiting = await organiser(interaction), None
        if (result is None) == (recorded is None):
            raise KibitzError(
                "Give result:, or recorded: for a game that is in the ledger already."
            )
        async with organising(interaction, event, has_board(board)) as (change, found):
            meant = board_results.board_called(found, board, round)
            if result:
                given, settings = _CHOICES[result], change.settings
                day = read_date(date, settings.today, settings.date_order) if date else None
                waiting = await board_results.set_result(change, by, found, meant, given, day)
            else:
                await board_results.take_recorded(change, found, meant, recorded or 0)
        return waiting or await _settled(interaction, change, found.id, meant.id)

    if isinstance(answer := await in_time(interaction, reply()), int):
        await ask_opponent(interaction, answer)
    else:
        await send(interaction, answer)


@routes.ENTER_RESULTS.handler
@browses
async def _enter_results(interaction: Interaction, event_id: int, number: int, page: int) -> Reply:
    if not (await acting_member(interaction)).is_organiser:
        raise KibitzError("That is for organisers. Report your own result with My game.")
    event = await event_of(interaction, event_id)
    games = event.round(number).games[page * MOST_OPTIONS :]
    return _results_reply(event, number, page, _next_open(games))


@routes.PICK_BOARD.handler
@updates
async def _pick_board(interaction: Interaction, event_id: int) -> Reply:
    await organiser(interaction)
    event = await event_of(interaction, event_id)
    its_round, board = event.board(int(chosen(interaction)))
    page = its_round.games.index(board) // MOST_OPTIONS
    return _results_reply(event, its_round.number, page, board)


@routes.SET_RESULT.handler
async def _set_result(interaction: Interaction, event_id: int, board_id: int, marks: str) -> None:
    async def reply() -> tuple[Reply, int | None]:
        by = await organiser(interaction)
        given, waiting, refusal = BoardResult(marks), None, ""
        try:
            async with organising(interaction, event_id) as (change, event):
                its_round, board = event.board(board_id)
                drawn_at = routes.drawn_at(interaction)
                await board_results.require_as_drawn(change, board, given, drawn_at)
                waiting = await board_results.set_result(change, by, event, board, given, None)
        except ChangedError as error:
            refusal = f"{error} Nothing was entered."
        event = await event_of(interaction, event_id)
        its_round = event.round(its_round.number)
        games = its_round.games
        # A tie-break game that was not needed goes with its result.
        index = max(
            n for n, b in enumerate(games) if (b.number, b.game) <= (board.number, board.game)
        )
        board = games[index]
        following = board if refusal else _next_open([*games[index + 1 :], *games[: index + 1]])
        page = games.index(following or board) // MOST_OPTIONS
        shown = _results_reply(event, its_round.number, page, following)
        return replace(shown, text=refusal), waiting

    shown, waiting = await in_time(interaction, reply(), in_place=True)
    await edit(interaction, shown)
    if waiting:
        await ask_opponent(interaction, waiting)


def _next_open(games: list[Board]) -> Board | None:
    return next((board for board in games if not board.has_result), None)


def _results_reply(event: Event, number: int, page: int, board: Board | None) -> Reply:
    """One press enters a result, and moves on to the next open board."""
    rest = event.round(number).games[page * MOST_OPTIONS :]
    games, rows = rest[:MOST_OPTIONS], list[Row]()
    ask = "Pick a board to change its result."
    if board:
        white, black = (name_of(event, side) for side in board.sides)
        number_and_game = event.label(board.number, board.game)
        ask = f"**Board {number_and_game}: {white} (White) against {black}.**"
        ask += f" {board.stage}." * bool(board.stage) + " What was the result?"
        buttons = [
            button(
                _SCORES.get(each, label),
                routes.as_of(routes.SET_RESULT.id(event.id, board.id, each), event.as_of),
            )
            for each, label in _LABELS.items()
            if each is not BoardResult.NONE or board.has_result
        ]
        rows += [buttons[:3], buttons[3:]]
    options = [(_option(event, each), str(each.id)) for each in games]
    rows.append(menu("Another board", routes.PICK_BOARD.id(event.id), options) if options else [])
    more = len(rest) > len(games)
    rows.append(pager(lambda to: routes.ENTER_RESULTS.id(event.id, number, to), page, more))
    lines = listed((board_line(event, each, number) for each in games), BOARDS_ROOM)
    return Reply(embed(f"{plain(event.name)}: results of round {number}", lines, "", ask), rows)


def _option(event: Event, board: Board) -> str:
    white, black = (event.by_id[side].name for side in board.sides)
    marks = board.marks or board.reported
    label = event.label(board.number, board.game)
    return f"{label}. {white} {marks_text(marks) if marks else 'v'} {black}"
