"""/tournament round, board and take-back: a round once it is published."""

from discord import ButtonStyle, app_commands
from discord.app_commands import Range

from bot.tournaments import published_rounds
from bot.tournaments.event import MOST_ROUNDS
from bot.tournaments.sections import as_one
from cogs.common import routes
from cogs.common.events import done, suggest_events
from cogs.common.organisers import organiser
from cogs.common.replies import AMBER, Reply, button, embed, listed, pager, plain
from cogs.common.responding import browses, respond, responds, responds_privately
from cogs.common.routes import Interaction
from cogs.tournament.group import (
    event_of,
    has_players,
    name_of_all,
    organising,
    organising_sections,
    suggest_entrants,
    tournament,
)
from cogs.tournament.notices import (
    BOARDS_ROOM,
    board_line,
    calling,
    entries_reply,
    match_lines,
    round_reply,
)

_PAGE = 25


@tournament.command(name="round")
@app_commands.autocomplete(event=suggest_events)
@responds_privately
async def show_round(
    interaction: Interaction,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    event: str | None = None,
) -> Reply:
    """See a round's boards and report your game, or see who has entered

    Args:
        round: The latest, if left out. A round robin shows later ones too
        event: Which tournament, if several are running
    """
    found = await event_of(interaction, event)
    if round and (planned := found.fixtures.get(round)):
        lines = listed((board_line(found, each, 1) for each in planned), BOARDS_ROOM)
        title = f"{plain(found.name)}: round {round}, as planned"
        return Reply(embed(title, lines, footer="It is not published yet."))
    is_a_round = found.rounds or round
    shown = round_reply(found, found.round(round)) if is_a_round else entries_reply(found)
    return Reply(shown.embed, shown.rows)


@routes.BOARDS.handler
@browses
async def _boards(interaction: Interaction, event_id: int, number: int, page: int) -> Reply:
    event = await event_of(interaction, event_id)
    rest = event.round(number).boards[page * _PAGE :]
    lines = (board_line(event, board, number) for board in rest[:_PAGE])
    shown = embed(f"{plain(event.name)}: round {number}", listed(lines, BOARDS_ROOM))
    turn = pager(lambda to: routes.BOARDS.id(event_id, number, to), page, len(rest) > _PAGE)
    return Reply(shown, [turn])


@tournament.command()
@app_commands.autocomplete(white=suggest_entrants, black=suggest_entrants, event=suggest_events)
@responds
async def board(
    interaction: Interaction,
    white: str,
    black: str,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    event: str | None = None,
) -> Reply:
    """Organisers: change a published round by hand. Opponents left over meet each other

    Args:
        white: Who is to have White
        black: Who is to have Black
        round: The latest, if left out
        event: Which tournament, if several are running
    """
    await organiser(interaction)
    found = await event_of(interaction, event, has_players(white))
    sides = (found.entrant_called(white).id, found.entrant_called(black).id)
    place = (found.id, found.round(round).number, *sides)
    try:
        return await _changed(interaction, *place, anyway=False)
    except published_rounds.BreachError as error:
        lines = (plain(str(breach)) for breach in error.breaches)
        shown = embed("⚠ Against the rules", *lines, colour=AMBER, footer="Nothing is changed yet.")
        anyway = routes.as_of(routes.CHANGE_BOARD.id(*place), found.as_of)
        row = [button("Change it anyway", anyway, ButtonStyle.danger)]
        return Reply(shown, [row], private=True)


@routes.CHANGE_BOARD.handler
async def _anyway(
    interaction: Interaction, event_id: int, number: int, white: int, black: int
) -> None:
    await respond(interaction, _changed(interaction, event_id, number, white, black, anyway=True))


async def _changed(
    interaction: Interaction, event_id: int, number: int, white: int, black: int, *, anyway: bool
) -> Reply:
    """It has no Undo button: changing it back the same way tells the players."""
    async with organising(interaction, event_id) as (change, event):
        if anyway:
            await published_rounds.require_same_rounds(change, event, routes.drawn_at(interaction))
        new = await published_rounds.change_board(change, event, number, white, black, anyway)
    lines = [board_line(event, each, number) for each in new]
    event = await event_of(interaction, event_id)
    lines += match_lines(event, event.round(number), new[0])
    shown = done(change, f"{plain(event.name)}: round {number} is changed", *lines)
    return calling(event, new, "Your board has changed.", Reply(shown.embed))


@tournament.command(name="take-back")
@app_commands.autocomplete(event=suggest_events)
@responds
async def take_back(interaction: Interaction, event: str | None = None) -> Reply:
    """Organisers: take the latest round back, if it has no result yet

    Args:
        event: Which tournament, if several are running
    """
    async with organising_sections(interaction, event) as (change, found):
        number = max(len(each.rounds) for each in found)
        found = [each for each in found if len(each.rounds) == number]
        taken = [
            b for each in found for b in (await published_rounds.take_back(change, each)).boards
        ]
    title = f"{plain(name_of_all(found))}: round {number} is taken back"
    return calling(as_one(found), taken, "Do not play it.", done(change, title))
