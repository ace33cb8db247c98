"""/tournament import and export."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import discord
from discord import app_commands

from bot.club.dates import Order
from bot.errors import KibitzError
from bot.imports.service import FileOptions
from bot.offices.editing import without_surnames
from bot.offices.fide import fide_lacks, for_members
from bot.offices.us_chess import us_chess_lacks, us_chess_report
from bot.tournaments.event import Event
from bot.tournaments.printouts import as_trf, as_xlsx
from bot.tournaments.store import events_called
from cogs.common import routes
from cogs.common.events import suggest_events
from cogs.common.files import suggest_encodings
from cogs.common.handles import members_with_handles, with_link_claims
from cogs.common.import_previews import preview_reply, report_preview
from cogs.common.organisers import importing, reading
from cogs.common.people import acting_member, suggest_pools
from cogs.common.replies import AMBER, GREEN, Reply, button, embed, listed, plain
from cogs.common.responding import responds_privately
from cogs.common.routes import Interaction
from cogs.tournament.group import tournament
from cogs.tournament.standings import as_a_file, printed, table_of


@tournament.command(name="import")
@app_commands.autocomplete(pool=suggest_pools, encoding=suggest_encodings)
@responds_privately
async def import_event(
    interaction: Interaction,
    file: discord.Attachment | None = None,
    link: str | None = None,
    pool: str | None = None,
    rated: bool | None = None,
    date: str | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
    encoding: str | None = None,
) -> Reply:
    """Organisers: bring in an event that was run elsewhere, with a preview

    Args:
        file: A FIDE tournament report (TRF), finished or not
        link: Or a finished Lichess arena or Swiss
        pool: The rating pool for its games, if the club has several
        rated: False: its games move no rating
        date: When it was played, in place of what the file says
        dates: How to read a date such as 03/04/2026
        encoding: How the file was saved, if its names come out wrong
    """
    _, by = await importing(interaction)
    if file and not link:
        given = FileOptions(pool, Order(dates) if dates else None, date, encoding)
        return await report_preview(interaction, file, given, rated)
    if file or not link:
        raise KibitzError("Give either file: (a TRF file) or link: (a Lichess arena or Swiss).")
    importer = interaction.client.services.imports.events
    find = partial(members_with_handles, interaction)
    previewed = await importer.preview_link(by, link, pool, rated, interaction.channel_id, find)
    return await with_link_claims(interaction, preview_reply(previewed))


@tournament.command()
@app_commands.autocomplete(event=suggest_events)
@responds_privately
async def export(
    interaction: Interaction,
    format: Literal["trf", "xlsx", "pdf", "uschess"] | None = None,
    event: str | None = None,
) -> Reply:
    """Download a tournament

    Args:
        format: trf for FIDE and other programs; uschess; or xlsx or pdf for the crosstable
        event: Which tournament: the one that is running, or else the latest, if left out
    """
    if format == "pdf":
        return await printed(interaction, event)
    if format == "uschess":
        async with reading(interaction) as reader:
            sections = await events_called(reader, event)
        data = await asyncio.to_thread(us_chess_report, sections)
        file = as_a_file(interaction, sections[0].whole_name, "zip", data)
        return _with_lacks(file, "US Chess", sections, list(us_chess_lacks(sections)))
    table = await table_of(interaction, event)
    format = format or ("trf" if table.event.fits_a_report else "xlsx")
    if not (is_organiser := (await acting_member(interaction)).is_organiser):
        table = replace(table, event=for_members(table.event))
    data = await asyncio.to_thread(as_trf if format == "trf" else as_xlsx, table)
    file = as_a_file(interaction, table.event.name, format, data)
    if format == "trf" and is_organiser:
        return _with_lacks(file, "FIDE", [table.event], list(fide_lacks(table.event)))
    return file


def _with_lacks(file: Reply, office: str, sections: Sequence[Event], lacks: list[str]) -> Reply:
    if not lacks:
        shown = embed(f"I see nothing missing for {office}", colour=GREEN)
    else:
        lines = listed((f"• {plain(line)}" for line in lacks), 4000)
        footer = "Players' details come from /federation player, or from columns in a roster."
        shown = embed(f"For {office}, it still lacks", lines, colour=AMBER, footer=footer)
    check = button("Check the surnames", routes.SURNAMES.id(sections[0].id))
    return replace(file, embed=shown, rows=[[check] * bool(without_surnames(sections))])
