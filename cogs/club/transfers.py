"""/club results, import and export."""

import asyncio
from datetime import date as Date
from typing import Literal

import discord
from discord import app_commands

from bot.club.bulk.export import export_csv, export_workbook
from bot.club.bulk.files import check_import_size, read_file
from bot.club.bulk.sheet import read_sheet
from bot.club.dates import Order, read_date
from bot.errors import KibitzError
from bot.text import normalise
from cogs import _routes as routes
from cogs._cards import Card, Upload, form
from cogs._files import download, suggest_encodings
from cogs._people import suggest_pools
from cogs._replies import browse, reply, typed
from cogs._routes import Interaction
from cogs.club.group import club, reading
from cogs.club.previews import start_preview

_BOX = 4000


@club.command()
@app_commands.autocomplete(pool=suggest_pools)
async def results(
    interaction: Interaction, date: str | None = None, pool: str | None = None
) -> None:
    """Enter a club night's results: one game a line, with a preview

    Args:
        date: When they were played (today, or a date in the title, if left out)
        pool: The rating pool, if the club has several
    """
    async with reading(interaction) as book:
        day = read_date(date, book.settings.today).toordinal() if date else 0
        name = book.settings.pool(pool)
    await _open_sheet(interaction, day, name, "")


@routes.EDIT_SHEET.handler
async def _edit_sheet(interaction: Interaction, draft_id: str) -> None:
    draft = await interaction.client.services.drafts.get(draft_id, interaction.user.id)
    await _open_sheet(interaction, *draft["sheet"])


async def _open_sheet(interaction: Interaction, day: int, pool: str, text: str) -> None:
    box = form(
        "Results",
        routes.SHEET.id(day, pool),
        "One game a line",
        style=discord.TextStyle.paragraph,
        placeholder="Ann - Ben 1-0\nCleo ½-½ Dev\nEve bye",
        default=text or None,
        max_length=_BOX,
    )
    await interaction.response.send_modal(box)


@routes.SHEET.handler
async def _sheet(interaction: Interaction, day: int, pool: str) -> None:
    async def card() -> Card:
        async with reading(interaction) as book:
            today, name = book.settings.today, book.settings.pool(pool)
        text, played_on = typed(interaction), Date.fromordinal(day) if day else None
        batch = await asyncio.to_thread(read_sheet, normalise(text), name, today, played_on)
        if len(text) >= _BOX - 2:
            batch.problems.append(
                "The box holds 4,000 characters, and is full. Enter it in two parts."
            )
        return await start_preview(interaction, batch, sheet=(day, pool, text))

    await browse(interaction, card())


@club.command(name="import")
@app_commands.autocomplete(pool=suggest_pools, encoding=suggest_encodings)
async def import_file(
    interaction: Interaction,
    file: discord.Attachment,
    dates: Literal["day-first", "month-first"] | None = None,
    date: str | None = None,
    pool: str | None = None,
    encoding: str | None = None,
) -> None:
    """Import past results or a roster from CSV, XLSX or PGN, with a preview

    Args:
        file: Results (White, Black, Result, Date) or a roster (Name, Rating)
        dates: How to read a date such as 03/04/2026
        date: The date for games that have none
        pool: The pool for games that name none
        encoding: How a CSV or PGN file was saved, if its names come out wrong
    """

    async def card() -> Card:
        async with reading(interaction) as book:
            today, name = book.settings.today, book.settings.pool(pool)
        check_import_size(file.size)
        order, undated = Order(dates) if dates else None, read_date(date, today) if date else None
        batch = await asyncio.to_thread(
            read_file, await download(file), name, today, order, undated, encoding
        )
        return await start_preview(interaction, batch)

    await reply(interaction, card(), private=True)


@club.command()
async def export(interaction: Interaction, format: Literal["xlsx", "csv"] = "xlsx") -> None:
    """Download the club's ledger

    Args:
        format: xlsx has results, roster and settings; csv has the results
    """

    async def card() -> Card:
        async with reading(interaction) as book:
            data = await (export_workbook if format == "xlsx" else export_csv)(book)
        if len(data) > interaction.filesize_limit:
            advice = "Try format:xlsx." if format == "csv" else "Ask the bot's host for a backup."
            raise KibitzError(f"The export is too large for Discord. {advice}")
        return Card(
            upload=Upload(f"kibitz-{book.settings.today}.{format}", data, "The club's ledger")
        )

    await reply(interaction, card(), private=True)
