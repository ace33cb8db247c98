"""/club results, import and export."""

from functools import partial
from typing import Literal

import discord
from discord import app_commands

from bot.club.dates import AmbiguousDateError, Order, read_date
from bot.errors import KibitzError
from bot.imports.read.files import TournamentReportError
from bot.imports.read.sheets.sheet import BOX
from bot.imports.service import FileOptions
from cogs.club.group import club
from cogs.common import routes
from cogs.common.files import download, suggest_encodings
from cogs.common.handles import members_with_handles
from cogs.common.import_previews import date_order_buttons, preview_reply, report_preview
from cogs.common.organisers import for_organisers, importing, organiser
from cogs.common.people import server_of, suggest_pools
from cogs.common.replies import Reply, Upload, form, note
from cogs.common.responding import browses, responds_privately, typed
from cogs.common.routes import Interaction


@club.command()
@app_commands.autocomplete(pool=for_organisers(suggest_pools))
async def results(
    interaction: Interaction, date: str | None = None, pool: str | None = None
) -> None:
    """Enter a club night's results: one game a line, with a preview

    Args:
        date: When they were played (today, or a date in the title, if left out)
        pool: The rating pool, if the club has several
    """
    await organiser(interaction)
    settings = await interaction.client.services.ledger.settings(server_of(interaction))
    day = read_date(date, settings.today, settings.date_order).toordinal() if date else 0
    await _open_sheet(interaction, day, settings.pool(pool) if pool else "", "")


@routes.EDIT_SHEET.handler
async def _edit_sheet(interaction: Interaction, draft_id: str) -> None:
    imports, by = await importing(interaction)
    await _open_sheet(interaction, *await imports.sheet(by, draft_id))


async def _open_sheet(interaction: Interaction, day: int, pool: str, text: str) -> None:
    box = form(
        "Results",
        routes.SHEET.id(day, pool),
        "One game a line",
        style=discord.TextStyle.paragraph,
        placeholder="Ann - Ben 1-0\nCleo ½-½ Dev\nEve bye",
        default=text or None,
        max_length=BOX,
    )
    await interaction.response.send_modal(box)


@routes.SHEET.handler
@browses
async def _sheet(interaction: Interaction, day: int, pool: str) -> Reply:
    imports, by = await importing(interaction)
    return preview_reply(await imports.preview_sheet(by, day, pool, typed(interaction)))


@club.command(name="import")
@app_commands.autocomplete(
    pool=for_organisers(suggest_pools), encoding=for_organisers(suggest_encodings)
)
@responds_privately
async def import_file(
    interaction: Interaction,
    file: discord.Attachment,
    dates: Literal["day-first", "month-first"] | None = None,
    date: str | None = None,
    pool: str | None = None,
    encoding: str | None = None,
) -> Reply:
    """Import past results or a roster from CSV, XLSX, PGN or a web page, with a preview

    Args:
        file: Results (White, Black, Result, Date) or a roster (Name, Rating)
        dates: How to read a date such as 03/04/2026
        date: The date for games that have none
        pool: The pool for games that name none, and the only one that ratings are for
        encoding: How a CSV or PGN file was saved, if its names come out wrong
    """
    imports, by = await importing(interaction)
    given = FileOptions(pool, Order(dates) if dates else None, date, encoding)
    fetch = partial(download, file)
    find = partial(members_with_handles, interaction)
    try:
        return preview_reply(await imports.preview_file(by, file.size, fetch, given, find))
    except TournamentReportError:
        return await report_preview(interaction, file, given)
    except AmbiguousDateError as error:
        return note(str(error), date_order_buttons("file"))


@club.command()
@responds_privately
async def export(interaction: Interaction, format: Literal["xlsx", "csv"] = "xlsx") -> Reply:
    """Download the club's ledger

    Args:
        format: xlsx has everything; csv has the results
    """
    imports, by = await importing(interaction)
    data = await imports.export(by, format)
    if len(data) > interaction.filesize_limit:
        advice = "Try format:xlsx." if format == "csv" else "Ask the bot's host for a backup."
        raise KibitzError(f"The export is too large for Discord. {advice}")
    today = (await interaction.client.services.ledger.settings(by.server)).today
    return Reply(upload=Upload(f"kibitz-{today}.{format}", data, "The club's ledger"))
