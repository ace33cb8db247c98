"""A board's result: from its players' buttons, or from an organiser."""

from dataclasses import replace
from datetime import date
from typing import Literal, get_args

from discord import ButtonStyle, app_commands
from discord.app_commands import Range

from bot.club.dates import read_date
from bot.club.ledger import Change
from bot.club.posted import Posted
from bot.club.reporting import outcome
from bot.club.values import State
from bot.errors import KibitzError
from bot.tournaments import play
from bot.tournaments.event import MOST_ROUNDS, Board, Event
from bot.tournaments.sheets import marks_text
from cogs import _routes as routes
from cogs._cards import (
    AMBER,
    MOST_OPTIONS,
    Card,
    Row,
    add_field,
    button,
    embed,
    link,
    listed,
    menu,
    note,
    pager,
    plain,
)
from cogs._organisers import calling_organisers, organiser
from cogs._people import acting_member, server_of
from cogs._replies import browse, chosen, edit, in_time, reply, send, update
from cogs._results import result_card
from cogs._routes import Interaction
from cogs.tournament.cards import BOARDS_ROOM, board_line, name_of
from cogs.tournament.group import (
    done,
    event_of,
    organising,
    own_entry,
    suggest_entrants,
    suggest_events,
    tournament,
)

Ending = Literal[
    "White wins, 1-0",
    "Draw, ½-½",
    "Black wins, 0-1",
    "White wins by forfeit",
    "Black wins by forfeit",
    "Both forfeit",
    "No result",
]
_MARKS = dict(zip(get_args(Ending), ("10", "==", "01", "+-", "-+", "--", ""), strict=True))


@routes.MY_GAME.handler
async def _my_game(interaction: Interaction, event_id: int, number: int) -> None:
    async def card() -> Card:
        event = await event_of(interaction, event_id)
        own, its_round = own_entry(interaction, event), event.round(number)
        board = next((board for board in its_round.boards if own.id in board.sides), None)
        lines, rows = ["You have no game in this round."], list[Row]()
        if board and board.black:
            lines = [f"You have {_against(event, board, own.id)}, on board {board.number}."]
            rows = _players_buttons(event, board)
        if board and (board.has_result or not board.black):
            lines.append(board_line(event, board, number))
        shown = embed(f"{plain(event.name)}: round {number}", *lines)
        to_come = [
            f"Round {later}: {_against(event, each, own.id) if each.black else 'a rest'}"
            for later, planned in play.fixtures(event).items()
            for each in planned
            if own.id in each.sides
        ]
        add_field(shown, "To come", to_come)
        if number < (latest := len(event.rounds)):
            rows.append([button(f"My game in round {latest}", routes.MY_GAME.id(event_id, latest))])
        return Card(shown, rows)

    await reply(interaction, card(), private=True)


def _against(event: Event, board: Board, own: int) -> str:
    opponent = event.by_id[board.sides[board.white == own]]
    mention = f" (<@{opponent.user_id}>)" if opponent.user_id else ""
    colour = "White" if board.white == own else "Black"
    return f"**{colour}** against **{plain(opponent.name)}**{mention}"


def _players_buttons(event: Event, board: Board) -> list[Row]:
    if board.marks or event.is_over:
        return [[button("Review", routes.REVIEW_RESULT.id(board.result_id or 0))] * bool(board.url)]
    scores = {"I won": 1.0, "Draw": 0.5, "I lost": 0.0}
    rows: list[Row] = [
        [
            button(label, routes.BOARD_RESULT.id(event.id, board.id, score))
            for label, score in scores.items()
        ]
    ]
    if not board.has_result:
        online = button(
            "Play on Lichess", routes.CHALLENGE.id(event.id, board.id), ButtonStyle.primary
        )
        rows.insert(0, [online] * bool(event.clock))
        rows.append([button("My opponent did not turn up", routes.NO_SHOW.id(event.id, board.id))])
    return rows


async def _own_board(
    interaction: Interaction, event_id: int, board_id: int
) -> tuple[Event, Board, bool]:
    """With whether they have White."""
    event = await event_of(interaction, event_id)
    own, (_, board) = own_entry(interaction, event), event.board(board_id)
    if own.id not in board.sides:
        raise KibitzError("That is not your board.")
    return event, board, own.id == board.white


@routes.CHALLENGE.handler
async def _challenge(interaction: Interaction, event_id: int, board_id: int) -> None:
    async def card() -> Card:
        event, _, is_white = await _own_board(interaction, event_id, board_id)
        online = interaction.client.services.online_boards
        made = await online.challenge(server_of(interaction), event_id, board_id)
        shown = embed(
            f"{event.clock} on Lichess",
            f"Only **{plain(made.white)}** (White) and **{plain(made.black)}** (Black) can join. "
            "Your opponent gets the same link from **My game**.",
            "I take the result when the game ends.",
        )
        url = f"{made.url}?color={'white' if is_white else 'black'}"
        return Card(shown, [[link("Open the game", url)]])

    await reply(interaction, card(), private=True)


@routes.NO_SHOW.handler
async def _no_show(interaction: Interaction, event_id: int, board_id: int) -> None:
    async def card() -> Card:
        event, board, is_white = await _own_board(interaction, event_id, board_id)
        if board.has_result:
            raise KibitzError("That board has a result already.")
        number = event.board(board_id)[0].number
        claimant = name_of(event, board.sides[not is_white])
        shown = embed(
            f"{claimant} claims a forfeit",
            f"{plain(event.name)}, round {number}",
            board_line(event, board, number),
            colour=AMBER,
            footer="The board stays open unless an organiser grants it.",
        )
        grant = routes.GRANT_FORFEIT.id(event_id, board_id, "+-" if is_white else "-+")
        claim = Card(shown, [[button("Grant it", grant, ButtonStyle.primary)]])
        absent = event.by_id[board.sides[is_white]].user_id
        words = f"{f'<@{absent}>' if absent else 'a player'} is said not to have turned up."
        claim = await calling_organisers(interaction, claim, words)
        return replace(claim, ping=[*claim.ping, *filter(None, [absent])])

    claim = await in_time(interaction, card(), in_place=True)
    await edit(interaction, note("The organisers are told."))
    await send(interaction, claim)


@routes.GRANT_FORFEIT.handler
async def _grant(interaction: Interaction, event_id: int, board_id: int, marks: str) -> None:
    async def card() -> Card:
        by = await organiser(interaction)
        async with organising(interaction, event_id) as (change, event):
            _, board = event.board(board_id)
            if board.has_result:
                raise KibitzError("That board has had a result since. See /tournament round.")
            await play.set_result(change, by, event, board, marks, None)
        return await _settled(interaction, change, event_id, board_id)

    await update(interaction, card())


async def _settled(interaction: Interaction, change: Change, event_id: int, board_id: int) -> Card:
    event = await event_of(interaction, event_id)
    its_round, board = event.board(board_id)
    title = f"{plain(event.name)}: round {its_round.number}"
    return done(change, title, board_line(event, board, its_round.number))


async def _ask_opponent(interaction: Interaction, result_id: int) -> None:
    """An organiser's own win waits like anybody's."""
    services, server_id = interaction.client.services, server_of(interaction)
    async with services.ledger.read(server_id) as book:
        card = result_card(await outcome(book, result_id))
    if (message_id := await send(interaction, card)) and interaction.channel_id:
        posted = Posted(server_id, result_id, interaction.channel_id, message_id, State.PENDING)
        await posted.watch(services.database)


@tournament.command()
@app_commands.autocomplete(board=suggest_entrants, event=suggest_events)
async def result(
    interaction: Interaction,
    board: str,
    result: Ending | None = None,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    date: str | None = None,
    recorded: Range[int, 1] | None = None,
    event: str | None = None,
) -> None:
    """Organisers: enter, correct or clear a board's result

    Args:
        board: Its number, or one of its players
        result: By colour. No result opens the board again
        round: If it is not the latest
        date: When the game was played, if not today
        recorded: In place of result: the number of a result that the ledger has already
        event: Which tournament, if several are running
    """

    async def card() -> Card | int:
        by, waiting = await organiser(interaction), None
        if (result is None) == (recorded is None):
            raise KibitzError(
                "Give result:, or recorded: for a game that is in the ledger already."
            )
        async with organising(interaction, event) as (change, found):
            meant = play.board_called(found, board, round)
            if result:
                marks, day = _MARKS[result] or None, _day(change, date)
                waiting = await play.set_result(change, by, found, meant, marks, day)
            else:
                await play.take_recorded(change, found, meant, recorded or 0)
        return waiting or await _settled(interaction, change, found.id, meant.id)

    answer = await in_time(interaction, card())
    await (
        _ask_opponent(interaction, answer) if isinstance(answer, int) else send(interaction, answer)
    )


def _day(change: Change, text: str | None) -> date | None:
    return read_date(text, change.settings.today, change.settings.date_order) if text else None


@routes.ENTER_RESULTS.handler
async def _enter_results(interaction: Interaction, event_id: int, number: int, page: int) -> None:
    async def card() -> Card:
        if not (await acting_member(interaction)).is_organiser:
            raise KibitzError("That is for organisers. Report your own result with My game.")
        event = await event_of(interaction, event_id)
        games = event.round(number).games[page * MOST_OPTIONS :]
        return _desk(event, number, page, _next_open(games))

    await browse(interaction, card())


@routes.PICK_BOARD.handler
async def _pick_board(interaction: Interaction, event_id: int) -> None:
    async def card() -> Card:
        await organiser(interaction)
        event = await event_of(interaction, event_id)
        its_round, board = event.board(int(chosen(interaction)))
        return _desk(event, its_round.number, its_round.games.index(board) // MOST_OPTIONS, board)

    await update(interaction, card())


@routes.SET_RESULT.handler
async def _set_result(interaction: Interaction, event_id: int, board_id: int, marks: str) -> None:
    async def card() -> tuple[Card, int | None]:
        by = await organiser(interaction)
        async with organising(interaction, event_id) as (change, event):
            _, board = event.board(board_id)
            waiting = await play.set_result(change, by, event, board, marks or None, None)
        event = await event_of(interaction, event_id)
        its_round, board = event.board(board_id)
        games, index = its_round.games, its_round.games.index(board)
        following = _next_open([*games[index + 1 :], *games[: index + 1]])
        page = games.index(following or board) // MOST_OPTIONS
        return _desk(event, its_round.number, page, following), waiting

    desk, waiting = await in_time(interaction, card(), in_place=True)
    await edit(interaction, desk)
    if waiting:
        await _ask_opponent(interaction, waiting)


def _next_open(games: list[Board]) -> Board | None:
    return next((board for board in games if not board.has_result), None)


def _desk(event: Event, number: int, page: int, board: Board | None) -> Card:
    """One press enters a result, and moves on to the next open board."""
    rest = event.round(number).games[page * MOST_OPTIONS :]
    games, rows = rest[:MOST_OPTIONS], list[Row]()
    ask = "Pick a board to change its result."
    if board:
        white, black = (name_of(event, side) for side in board.sides)
        ask = f"**Board {board.number}: {white} (White) against {black}.** What was the result?"
        buttons = [
            button(label.rpartition(", ")[2], routes.SET_RESULT.id(event.id, board.id, marks))
            for label, marks in _MARKS.items()
            if marks or board.has_result
        ]
        rows += [buttons[:3], buttons[3:]]
    options = [(_option(event, each), str(each.id)) for each in games]
    rows.append(menu("Another board", routes.PICK_BOARD.id(event.id), options) if options else [])
    rows.append(
        pager(
            lambda to: routes.ENTER_RESULTS.id(event.id, number, to), page, len(rest) > len(games)
        )
    )
    lines = listed((board_line(event, each, number) for each in games), BOARDS_ROOM)
    return Card(embed(f"{plain(event.name)}: results of round {number}", lines, "", ask), rows)


def _option(event: Event, board: Board) -> str:
    white, black = (event.by_id[side].name for side in board.sides)
    marks = board.marks or board.reported
    return f"{board.number}. {white} {marks_text(marks) if marks else 'v'} {black}"
