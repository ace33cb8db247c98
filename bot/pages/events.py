"""The pages of tournaments, series and ladders."""

from collections.abc import Sequence
from datetime import date

from bot.club.dates import spelt_out
from bot.ladders.ladder import Ladder
from bot.pages.club_view import ClubView
from bot.pages.page import Page, PageGrid, PageLink, PagePart
from bot.tournaments import printouts, series
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Event, EventTable, RankedBy, points_text
from bot.tournaments.knockout.bracket import brackets
from bot.tournaments.knockout.sheets import bracket_sheets
from bot.tournaments.printouts import Printout
from bot.tournaments.store import ListedEvent, events_of

MOST_EVENTS = 100  # the latest


async def listed_events(view: ClubView, *, ladders: bool = False) -> list[ListedEvent]:
    found = await events_of(view.reader, ladders=ladders)
    return [each for each in found if each.state != EventState.CANCELLED][:MOST_EVENTS]


def events_page(events: Sequence[ListedEvent], series_links: Sequence[PageLink]) -> Page:
    def part(heading: str, is_running: bool) -> list[PagePart]:
        own = sorted((e for e in events if e.is_running == is_running), key=lambda e: -e.day)
        rows = [
            (PageLink(e.name, f"event-{e.id}"), spelt_out(date.fromordinal(e.day))) for e in own
        ]
        return [PagePart(heading, grid=PageGrid(("Event", "From"), rows, (0,)))] * bool(rows)

    in_series = PagePart("Series", grid=PageGrid(("Name",), [*zip(series_links)], (0,)))
    parts = [*part("Running", True), *[in_series] * bool(series_links), *part("Finished", False)]
    return Page("events", "Events", parts)


def event_page(view: ClubView, table: EventTable) -> Page:
    """The table is of an event that has been renamed."""
    event, parts = table.event, []
    names = [view.cell(row.entrant.player_id) for row in table.places]

    def part(heading: str, sheet: Printout) -> PagePart:
        rows = [(row[0], name, *row[2:]) for row, name in zip(sheet.rows, names, strict=True)]
        return PagePart(
            heading, grid=PageGrid([h or "Note" for h in sheet.headings], rows), key=sheet.key
        )

    if event.format.ranked_by is RankedBy.PROGRESS and event.rounds:
        whole = bracket_sheets(event, len(brackets(event)[0].rounds) or 1)
        key = "The winners are in bold. * won a level match on its tie-break."
        parts += [PagePart(sheet.part, bracket=sheet, key=key) for sheet in whole]
    else:
        parts.append(part("Standings", printouts.standings_sheet(table)))
    if event.rounds and not event.is_over:
        parts.append(_latest_round(view, event))
    if event.rounds and event.format.ranked_by is not RankedBy.PROGRESS:
        parts.append(part("Crosstable", printouts.crosstable_sheet(table, in_full=False)))
    began = f"{event.format.name[0].upper()}{event.format.name[1:]}, from {spelt_out(event.day)}"
    lead = f"{began} · " * event.format.is_run_here + printouts.progress(table)
    return Page(f"event-{event.id}", event.name, parts, lead)


def _latest_round(view: ClubView, event: Event) -> PagePart:
    latest = event.round(None)
    rows = [
        (
            event.label(board.number, board.game),
            view.cell(event.by_id[board.white].player_id),
            printouts.marks_text(board.marks) if board.marks else "v",
            view.cell(event.by_id[board.black or 0].player_id),
        )
        for board in latest.games
    ]
    grid = PageGrid(("Board", "White", "Result", "Black"), rows, (1, 3))
    return PagePart(event.round_name(latest.number).capitalize(), grid=grid)


def series_page(view: ClubView, key: str, name: str, tables: Sequence[EventTable]) -> Page:
    rows = [
        (
            str(row.place),
            view.cell(row.entrant.player_id),
            points_text(round(row.total, 2)),
            str(len(row.scores)),
        )
        for row in series.added_up(tables, series.rules_of_series(view.reader, name))
    ]
    lead = ", ".join(table.event.name for table in tables)
    return Page(key, name, [PagePart(grid=PageGrid(("#", "Name", "Total", "Events"), rows))], lead)


def ladders_page(view: ClubView, ladders: Sequence[Ladder]) -> Page:
    def part(ladder: Ladder) -> PagePart:
        rows = [(str(place), view.cell(own.player_id)) for place, own in enumerate(ladder.order, 1)]
        text = "It is closed." * ladder.event.is_over or "Nobody is on it yet." * (not rows)
        return PagePart(ladder.event.name, text, PageGrid(("#", "Name"), rows))

    return Page("ladders", "Ladders", list(map(part, ladders)))
