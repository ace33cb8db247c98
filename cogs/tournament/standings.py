"""/tournament standings: the table, the crosstable, the bracket, and how a place was reached."""

import asyncio
from dataclasses import replace

from discord import app_commands

from bot.club.values import name_key
from bot.errors import KibitzError
from bot.pictures.brackets import ROUNDS_ON_A_PAGE, bracket_for_the_wall
from bot.pictures.tables import ROWS_A_PICTURE, for_phone, for_the_wall
from bot.runtime.processes import SHORT
from bot.tournaments import printouts, tiebreak_explanations
from bot.tournaments.event import Event, EventTable, Placing, RankedBy
from bot.tournaments.keizer.sums import sum_lines
from bot.tournaments.knockout.sheets import bracket_sheets
from bot.tournaments.sections import section_with
from bot.tournaments.store import sections_with
from bot.tournaments.tiebreaks import NAMES
from cogs.common import routes
from cogs.common.events import suggest_events
from cogs.common.people import club_of
from cogs.common.replies import (
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
    listed,
    menu,
    pager,
    plain,
)
from cogs.common.responding import browses, chosen, respond
from cogs.common.routes import Interaction
from cogs.tournament.bracket import bracket_reply, matches_reply
from cogs.tournament.group import (
    Which,
    event_of,
    has_member,
    sections_called,
    suggest_entrants,
    tournament,
)
from cogs.tournament.notices import BOARDS_ROOM, names_of, standings_button

_PAGE = ROWS_A_PICTURE
_SHOWN_TIEBREAKS, _TIEBREAK_ROOM = 3, 600


async def table_of(interaction: Interaction, which: Which) -> EventTable:
    event = await event_of(interaction, which)
    return await interaction.client.services.tournaments.director.table(event, interaction.user.id)


@tournament.command()
@app_commands.autocomplete(player=suggest_entrants, event=suggest_events)
async def standings(
    interaction: Interaction, player: str | None = None, event: str | None = None
) -> None:
    """See a tournament's standings or bracket, and how a place was reached

    Args:
        player: Show this player's rounds, and how their points add up
        event: Which tournament: the one that is running, or else the latest, if left out
    """

    async def reply() -> Reply:
        async with club_of(interaction) as reader:
            sections = await sections_called(reader, event)
        if player:
            meant, entrant = section_with(sections, player)
            return _player_reply(await table_of(interaction, meant.id), entrant.id)
        meant = next(filter(has_member(interaction), sections), sections[0])
        return await _table_reply(interaction, meant.id, 0)

    await respond(interaction, reply(), private=bool(player))


@routes.STANDINGS.handler
@browses
async def _standings(interaction: Interaction, event_id: int, page: int) -> Reply:
    return await _table_reply(interaction, event_id, page)


async def _table_reply(interaction: Interaction, event_id: int, page: int) -> Reply:
    table = await table_of(interaction, event_id)
    event = table.event
    if event.format.ranked_by is RankedBy.PROGRESS and event.rounds:
        reply = await bracket_reply(event, None, interaction.user.id)
    else:
        reply = _standings_reply(table, page, interaction.user.id)
    async with club_of(interaction) as reader:
        others = [each for each in await sections_with(reader, event) if each.id != event.id]
    row = [button(each.section or "", routes.STANDINGS.id(each.id, 0)) for each in others]
    return replace(reply, rows=[*reply.rows, row])


@routes.TIEBREAKS.handler
@browses
async def _tiebreaks(interaction: Interaction, event_id: int) -> Reply:
    return _player_reply(await table_of(interaction, event_id), int(chosen(interaction)))


@routes.CROSSTABLE.handler
@browses
async def _crosstable(interaction: Interaction, event_id: int, page: int, part: int) -> Reply:
    table = await table_of(interaction, event_id)
    parts = printouts.crosstable_parts(table)
    sheet = parts[part % len(parts)]
    picture = await asyncio.to_thread(for_phone, sheet, page)
    alt = "Crosstable. " + "; ".join(" ".join(row) for row in sheet.rows[page * _PAGE :][:_PAGE])
    shown = embed(f"{plain(sheet.title)}: crosstable", sheet.subtitle, footer=sheet.key)
    more = len(sheet.rows) > (page + 1) * _PAGE
    rows = [
        [
            button(
                f"{each.headings[2]} to {each.headings[-2]}",
                routes.CROSSTABLE.id(event_id, page, index),
            )
            for index, each in enumerate(parts)
            if abs(index - part) == 1
        ],
        pager(lambda to: routes.CROSSTABLE.id(event_id, to, part), page, more),
        [
            button("Standings", routes.STANDINGS.id(event_id, page)),
            button("Print", routes.PRINT.id(event_id, 0)),
        ],
    ]
    return Reply(shown, rows, Upload("crosstable.png", picture, alt))


@routes.PRINT.handler
async def _print(interaction: Interaction, event_id: int, number: int) -> None:
    await respond(interaction, printed(interaction, event_id, number), private=True)


async def printed(interaction: Interaction, which: Which, number: int = 0) -> Reply:
    """A round's boards, or with 0 the bracket, or else the standings and the crosstable."""
    event = await event_of(interaction, which)
    run = interaction.client.services.processes.charged_to(interaction.user.id)
    if not number and event.format.ranked_by is RankedBy.PROGRESS and event.total_rounds:
        sheets = bracket_sheets(event, ROUNDS_ON_A_PAGE)
        pdf = await run(SHORT + 10_000 * len(sheets), bracket_for_the_wall, sheets)
        return as_a_file(interaction, f"{event.name} bracket", "pdf", pdf)
    if number:
        pages, what = [printouts.pairings_sheet(event, event.round(number))], f"round {number}"
    else:
        table = await table_of(interaction, event.id)
        pages, what = [printouts.standings_sheet(table)], "standings"
        pages += [printouts.crosstable_sheet(table)] if event.rounds else []
    size = SHORT + 20 * sum(len(row) for page in pages for row in page.rows)
    pdf = await run(size, for_the_wall, pages)
    return as_a_file(interaction, f"{event.name} {what}", "pdf", pdf)


def as_a_file(interaction: Interaction, title: str, kind: str, data: bytes) -> Reply:
    if len(data) > interaction.filesize_limit:
        raise KibitzError("That is too large for Discord. Try /tournament export format:xlsx.")
    words = ("".join(filter(str.isalnum, word)) for word in name_key(title).split())
    name = "-".join(filter(None, words)) or "tournament"
    return Reply(upload=Upload(f"{name}.{kind}", data, title), private=True)


def _line(table: EventTable, row: Placing) -> str:
    who = f"`{row.place:2}` {plain(row.entrant.name)}"
    if not table.after and table.event.format.is_run_here:
        return f"{who} · {row.entrant.rating or 'unrated'}"
    values = map(tiebreak_explanations.value_text, table.codes[:_SHOWN_TIEBREAKS], row.values)
    is_level = sum(other.points == row.points for other in table.places) > 1
    tiebreaks = f" · {' / '.join(values)}" if is_level and table.codes else ""
    state = "" if row.entrant.is_playing else " · withdrew"
    return f"{who} **{printouts.total_text(table.event, row.points)}**{tiebreaks}{state}"


def _standings_reply(table: EventTable, page: int, user_id: int) -> Reply:
    event, rest = table.event, table.places[page * _PAGE :]
    rows = rest[:_PAGE]
    own = [row for row in table.places if row.entrant.user_id == user_id and row not in rows]
    named = " / ".join(NAMES[code] for code in table.codes[:_SHOWN_TIEBREAKS])
    shown = embed(
        plain(event.name),
        f"*{printouts.progress(table)}*",
        listed((_line(table, row) for row in rows), BOARDS_ROOM) or "Nobody has entered yet.",
        footer=f"On level points: {named}" if named else "",
    )
    shown.url = event.url
    add_field(shown, "Your place", [_line(table, row) for row in own])
    why = " with under half their games" * (event.format.ranked_by is RankedBy.POINTS)
    add_field(shown, f"Left{why}, so not counted", [names_of(table.dropped)])
    options = [(f"{row.place}. {row.entrant.name}", str(row.entrant.id)) for row in (*own, *rows)]
    explain: Row = []
    if table.after and rows and event.format.is_run_here:
        explain = menu("How a place was reached", routes.TIEBREAKS.id(event.id), options)
    turn = pager(lambda to: routes.STANDINGS.id(event.id, to), page, len(rest) > _PAGE)
    return Reply(shown, [explain, turn, further(event, page)])


def further(event: Event, page: int) -> Row:
    row = [button("Crosstable", routes.CROSSTABLE.id(event.id, page, 0))] if event.rounds else []
    return [*row, button("Print", routes.PRINT.id(event.id, 0))]


def _player_reply(table: EventTable, entrant_id: int) -> Reply:
    event = table.event
    if not (row := next((row for row in table.places if row.entrant.id == entrant_id), None)):
        raise KibitzError(f"That player is not in the standings of {event.name}.")
    facts = [f"Place {row.place}", f"**{printouts.total_text(event, row.points)}** points"]
    page = table.places.index(row) // _PAGE
    if event.format.ranked_by is RankedBy.VALUES:
        shown = embed(
            f"{plain(row.entrant.name)} in {plain(event.name)}",
            " · ".join(facts),
            "",
            listed(map(plain, sum_lines(table, entrant_id)), 3900),
            footer=f"{printouts.progress(table)}. The values are from the table before that round.",
        )
        return Reply(shown, [[standings_button(event, page)]])
    if event.format.ranked_by is RankedBy.PROGRESS:
        return matches_reply(event, row.entrant)
    facts += [f"performance {row.performance}"] if row.performance else []
    shown = embed(
        f"{plain(row.entrant.name)} in {plain(event.name)}",
        " · ".join(facts),
        *map(plain, tiebreak_explanations.decided_by(table, row)),
        "",
        listed(map(plain, tiebreak_explanations.round_lines(table, row)), 1000),
        footer=printouts.progress(table),
    )
    workings = tiebreak_explanations.workings(table, row)
    for each in workings:
        add_field(shown, each.heading, [listed(map(plain, each.lines), _TIEBREAK_ROOM)])
    add_field(shown, "FIDE's rules", map(plain, tiebreak_explanations.footnotes(workings)))
    return Reply(shown, [[standings_button(event, page)]])
