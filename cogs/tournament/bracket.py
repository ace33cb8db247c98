"""A knockout's bracket as a picture, and one player's matches."""

import asyncio

from bot.pictures.brackets import ROUNDS_ON_A_PHONE, bracket_for_phone
from bot.tournaments.event import Entrant, Event, RankedBy
from bot.tournaments.knockout.bracket import brackets, overtaken
from bot.tournaments.knockout.sheets import bracket_sheets
from cogs.common import routes
from cogs.common.replies import (
    AMBER,
    Reply,
    Upload,
    add_field,
    button,
    embed,
    listed,
    note,
    pager,
    plain,
)
from cogs.common.responding import browses
from cogs.common.routes import Interaction
from cogs.tournament.group import event_of
from cogs.tournament.notices import board_line, match_lines, name_of, standings_button

_STANDS = "⚠ A published round stands until it is taken back"


@routes.BRACKET.handler
@browses
async def _bracket(interaction: Interaction, event_id: int, part: int) -> Reply:
    return await bracket_reply(await event_of(interaction, event_id), part, interaction.user.id)


async def bracket_reply(event: Event, part: int | None, user_id: int) -> Reply:
    """With no part, the one with the member's latest match, or else with the cup's latest."""
    if not event.rounds:
        return note(f"{event.name} has not been drawn, or its draw was taken back.")
    sheets, both = bracket_sheets(event, ROUNDS_ON_A_PHONE), brackets(event)
    if part is None:
        own = event.entry_of(user_id)
        theirs = [n for n, sheet in enumerate(sheets) if own and sheet.has(own.id)]
        begun = [n for n, sheet in enumerate(sheets) if sheet.has_begun and not sheet.is_plate]
        part = max([n for n in theirs if sheets[n].has_begun] or begun or [0])
    sheet = sheets[part := min(part, len(sheets) - 1)]
    winners = [
        f"🏆 **{name_of(event, each.winner)}** wins the {'plate' if each.is_plate else 'cup'}."
        for each in both
        if each.winner
    ]
    footer = "The small number is the seed. + and − are forfeits, and * wins a level match."
    shown = embed(plain(event.name), f"*{sheet.part}*", *winners, footer=footer)
    add_field(shown, _STANDS, _overtaken_lines(event))
    picture = await asyncio.to_thread(bracket_for_phone, sheet)
    turn = pager(lambda to: routes.BRACKET.id(event.id, to), part, part + 1 < len(sheets))
    row = [*turn, button("Print", routes.PRINT.id(event.id, 0))]
    return Reply(shown, [row], Upload("bracket.png", picture, f"{sheet.part}. {sheet.in_words}"))


def _overtaken_lines(event: Event) -> list[str]:
    return [
        f"{name_of(event, own)} went on from round {number}, whose results have changed since. "
        + (f"{name_of(event, winner)} now wins that match." if winner else "It has no winner now.")
        for each in brackets(event)
        for own, number, winner in overtaken(event, each)
    ]


def overtaken_reply(event: Event) -> Reply | None:
    if event.format.ranked_by is not RankedBy.PROGRESS or not (lines := _overtaken_lines(event)):
        return None
    advice = "An organiser can let that stand, or use `/tournament take-back` and pair again."
    shown = embed(
        f"{plain(event.name)}: a match has another outcome now", listed(lines), advice, colour=AMBER
    )
    return Reply(shown, [[standings_button(event)]])


def matches_reply(event: Event, entrant: Entrant) -> Reply:
    lines = []
    for each in event.rounds:
        if own := [board for board in each.boards if entrant.id in board.sides]:
            lines.append(f"**Round {each.number}**")
            lines += [board_line(event, board, each.number) for board in own]
            lines += match_lines(event, each, own[0]) if own[0].black else []
    title = f"{plain(entrant.name)} in {plain(event.name)}"
    shown = embed(title, f"Seed {event.numbers[entrant.id]}", listed(lines, 3600))
    return Reply(shown, [[standings_button(event)]])
