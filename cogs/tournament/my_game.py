"""My game: a player's opponent and colour, their challenge, and their result's buttons."""

from dataclasses import replace

from discord import ButtonStyle

from bot.errors import KibitzError
from bot.tournaments.board_results import BoardResult
from bot.tournaments.event import Board, Event, Round
from bot.tournaments.scheduling.appointments import may_arrange
from cogs.common import routes
from cogs.common.organisers import calling_organisers
from cogs.common.people import server_of
from cogs.common.replies import AMBER, Reply, Row, add_field, button, embed, link, note, plain
from cogs.common.responding import edit, in_time, responds_privately, send
from cogs.common.routes import Interaction
from cogs.tournament.group import event_of, own_entry
from cogs.tournament.notices import board_line, match_lines, name_of


@routes.MY_GAME.handler
@responds_privately
async def _my_game(interaction: Interaction, event_id: int, number: int) -> Reply:
    event = await event_of(interaction, event_id)
    own, its_round = own_entry(interaction, event), event.round(number)
    boards = [board for board in its_round.boards if own.id in board.sides]
    lines, rows = ["You have no game in this round."], list[Row]()
    if games := [board for board in boards if board.black]:
        board = next((game for game in games if not game.has_result), games[-1])
        where = f", on board {event.label(board.number, board.game)}" * event.format.is_run_here
        lines = [f"You have {_against(event, board, own.id)}{where}."]
        rows = _players_buttons(event, its_round, games)
    lines += [board_line(event, b, number) for b in boards if b.has_result or len(games) != 1]
    lines += match_lines(event, its_round, games[0]) if games else []
    shown = embed(f"{plain(event.name)}: {event.round_name(number)}", *lines)
    to_come = [
        f"Round {later}: {_against(event, each, own.id) if each.black else 'a rest'}"
        for later, planned in event.fixtures.items()
        for each in planned
        if own.id in each.sides
    ]
    add_field(shown, "To come", to_come)
    if number < (latest := len(event.rounds)) and event.format.is_run_here:
        rows.append([button(f"My game in round {latest}", routes.MY_GAME.id(event_id, latest))])
    return Reply(shown, rows)


def _against(event: Event, board: Board, own: int) -> str:
    opponent = event.by_id[board.sides[board.white == own]]
    mention = f" (<@{opponent.user_id}>)" if opponent.user_id else ""
    colour = "White" if board.white == own else "Black"
    return f"**{colour}** against **{plain(opponent.name)}**{mention}"


def _players_buttons(event: Event, its_round: Round, games: list[Board]) -> list[Row]:
    def label(words: str, game: Board) -> str:
        return f"Game {game.game}: {words}" if len(games) > 1 else words

    if event.is_over or not (unsettled := [game for game in games if not game.marks][:2]):
        linked = [game for game in games if game.url][-5:]
        return [
            [button(label("Review", g), routes.REVIEW_RESULT.id(g.result_id or 0)) for g in linked]
        ]
    scores = {1.0: "I won", 0.5: "Draw", 0.0: "I lost"}
    reports: list[Row] = [
        [
            button(label(words, game), routes.BOARD_RESULT.id(event.id, game.id, score))
            for score, words in scores.items()
        ]
        for game in unsettled
    ]
    if not (board := next((game for game in unsettled if not game.has_result), None)):
        return reports
    ids = event.id, board.id
    before = [button("Play on Lichess", routes.CHALLENGE.id(*ids), ButtonStyle.primary)] * bool(
        event.clock
    )
    if may_arrange(event, its_round, board):
        before.append(button("Offer times", routes.OFFER_TIMES.id(event.id, games[0].id)))
    return [before, *reports, [button("My opponent did not turn up", routes.NO_SHOW.id(*ids))]]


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
@responds_privately
async def _challenge(interaction: Interaction, event_id: int, board_id: int) -> Reply:
    event, board, is_white = await _own_board(interaction, event_id, board_id)
    online = interaction.client.services.tournaments.online_boards
    made = await online.challenge(server_of(interaction), event_id, board_id)
    shown = embed(
        f"{board.clock or event.clock} on Lichess",
        f"Only **{plain(made.white)}** (White) and **{plain(made.black)}** (Black) can join. "
        "Your opponent gets the same link from **My game**.",
        "I take the result when the game ends.",
    )
    url = f"{made.url}?color={'white' if is_white else 'black'}"
    return Reply(shown, [[link("Open the game", url)]])


@routes.NO_SHOW.handler
async def _no_show(interaction: Interaction, event_id: int, board_id: int) -> None:
    async def reply() -> Reply:
        event, board, is_white = await _own_board(interaction, event_id, board_id)
        if board.has_result or event.is_over:
            raise KibitzError("That board has a result already, or its event is over.")
        number = event.board(board_id)[0].number
        claimant = name_of(event, board.sides[not is_white])
        shown = embed(
            f"{claimant} claims a forfeit",
            f"{plain(event.name)}, {event.round_name(number)}",
            board_line(event, board, number),
            colour=AMBER,
            footer="The board stays open unless an organiser grants it.",
        )
        claimed = BoardResult.BLACK_FORFEITS if is_white else BoardResult.WHITE_FORFEITS
        grant = routes.as_of(routes.GRANT_FORFEIT.id(event_id, board_id, claimed), event.as_of)
        claim = Reply(shown, [[button("Grant it", grant, ButtonStyle.primary)]])
        absent = event.by_id[board.sides[is_white]].user_id
        words = f"{f'<@{absent}>' if absent else 'a player'} is said not to have turned up."
        claim = await calling_organisers(interaction, claim, words)
        return replace(claim, ping=[*claim.ping, *filter(None, [absent])])

    claim = await in_time(interaction, reply(), in_place=True)
    await edit(interaction, note("The organisers are told."))
    await send(interaction, claim)
