"""/tournament round, board and take-back: a round once it is published."""

from discord import app_commands
from discord.app_commands import Range

from bot.tournaments import play
from bot.tournaments.event import MOST_ROUNDS
from cogs import _routes as routes
from cogs._cards import Card, add_field, embed, listed, pager, plain
from cogs._replies import browse, reply
from cogs._routes import Interaction
from cogs.tournament.cards import BOARDS_ROOM, board_line, calling, entries_card, round_card
from cogs.tournament.group import (
    done,
    event_of,
    organising,
    suggest_entrants,
    suggest_events,
    tournament,
)

_PAGE = 25


@tournament.command(name="round")
@app_commands.autocomplete(event=suggest_events)
async def show_round(
    interaction: Interaction,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    event: str | None = None,
) -> None:
    """See a round's boards and report your game, or see who has entered

    Args:
        round: The latest, if left out
        event: Which tournament, if several are running
    """

    async def card() -> Card:
        found = await event_of(interaction, event)
        shown = (
            round_card(found, found.round(round)) if found.rounds or round else entries_card(found)
        )
        return Card(shown.embed, shown.rows)

    await reply(interaction, card(), private=True)


@routes.BOARDS.handler
async def _boards(interaction: Interaction, event_id: int, number: int, page: int) -> None:
    async def card() -> Card:
        event = await event_of(interaction, event_id)
        rest = event.round(number).boards[page * _PAGE :]
        lines = (board_line(event, board, number) for board in rest[:_PAGE])
        shown = embed(f"{plain(event.name)}: round {number}", listed(lines, BOARDS_ROOM))
        turn = pager(lambda to: routes.BOARDS.id(event_id, number, to), page, len(rest) > _PAGE)
        return Card(shown, [turn])

    await browse(interaction, card())


@tournament.command()
@app_commands.autocomplete(white=suggest_entrants, black=suggest_entrants, event=suggest_events)
async def board(
    interaction: Interaction,
    white: str,
    black: str,
    round: Range[int, 1, MOST_ROUNDS] | None = None,
    event: str | None = None,
) -> None:
    """Organisers: change a published round by hand. Opponents left over meet each other

    Args:
        white: Who is to have White
        black: Who is to have Black
        round: The latest, if left out
        event: Which tournament, if several are running
    """

    async def card() -> Card:
        async with organising(interaction, event) as (change, found):
            its_round = found.round(round)
            new, breaches = await play.change_board(change, found, its_round, white, black)
        lines = [board_line(found, each, its_round.number) for each in new]
        shown = done(change, f"{plain(found.name)}: round {its_round.number} is changed", *lines)
        assert shown.embed
        add_field(shown.embed, "⚠ Against the rules", map(plain, breaches))
        return calling(found, new, "Your board has changed.", shown)

    await reply(interaction, card())


@tournament.command(name="take-back")
@app_commands.autocomplete(event=suggest_events)
async def take_back(interaction: Interaction, event: str | None = None) -> None:
    """Organisers: take the latest round back, if it has no result yet

    Args:
        event: Which tournament, if several are running
    """

    async def card() -> Card:
        async with organising(interaction, event) as (change, found):
            its_round = await play.take_back(change, found)
        title = f"{plain(found.name)}: round {its_round.number} is taken back"
        return calling(found, its_round.boards, "Do not play it.", done(change, title))

    await reply(interaction, card())
