"""/club close-season and edit-season."""

from dataclasses import replace
from datetime import date

from discord import ButtonStyle, app_commands

from bot.club import seasons
from bot.club.dates import read_date, spelt_out
from bot.club.ledger.actions import Action
from bot.club.settings import MAIN_POOL
from bot.club.standings import placed
from bot.club.values import NAME_LENGTH
from bot.text import counted
from cogs.club.group import club, update_and_post
from cogs.common import routes
from cogs.common.leaderboard import View, season_line, season_notes, table_embed, table_reply
from cogs.common.organisers import changing, for_organisers, reading
from cogs.common.people import suggest_closed_seasons
from cogs.common.replies import Reply, add_field, button, note, plain
from cogs.common.responding import one_at_a_time, responds, responds_privately
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

_Minimum = app_commands.Range[int, 0, 1000]


@club.command(name="close-season")
@responds_privately
async def close(
    interaction: Interaction, name: str, until: str | None = None, minimum: _Minimum | None = None
) -> Reply:
    """End the season, with a preview. Nothing is deleted, and ratings carry on

    Args:
        name: What to call the season that ends, such as Spring 2026
        until: Its last day (that of its last game if left out)
        minimum: The games it takes to be placed
    """
    async with reading(interaction) as reader:
        settings = reader.settings
        day = read_date(until, settings.today, settings.date_order) if until else None
        closing = await seasons.closing(reader, name, day, minimum)
        table = await seasons.season_table(reader, closing.season, MAIN_POOL)
    season, last_day = closing.season, closing.season.last_day or 1
    places = placed(table, "points", season.minimum_games)
    notes = [*season_notes("points", season.minimum_games), "Nothing is closed yet."]
    shown = table_embed(f"Preview: {season.name}", places, season_line, 0, notes)
    up_to = spelt_out(date.fromordinal(last_day))
    lines = [f"{counted(closing.games, 'game')} in all pools, up to {up_to}."]
    if closing.waiting:
        lines.append(f"{counted(closing.waiting, 'waiting result')} will join it if confirmed.")
    if closing.later:
        lines.append(f"The next season begins with {counted(closing.later, 'later game')}.")
    add_field(shown, "What it holds", lines)
    draft = seasons.ClosingDraft((season.name, last_day, season.minimum_games), reader.server_id)
    draft_id = await interaction.client.services.drafts.put(interaction.user.id, draft)
    go_ahead = button("Close the season", routes.CLOSE_SEASON.id(draft_id), ButtonStyle.success)
    return Reply(shown, [[go_ahead, button("Cancel", routes.NEVER_MIND.id())]])


@routes.CLOSE_SEASON.handler
async def _close(interaction: Interaction, draft_id: str) -> None:
    services = interaction.client.services

    async def replies() -> tuple[Reply, Reply]:
        draft = await services.drafts.get(seasons.ClosingDraft, draft_id, interaction.user.id)
        async with changing(interaction, Action.SEASON) as change:
            season_id = await draft.close(change)
            await services.drafts.use_up(draft_id, change.connection)
        view = View(MAIN_POOL, season_id)
        table = await table_reply(services.ledger, change.server_id, view, 0, None)
        return note("Closed."), replace(
            table,
            text="The season is closed. /leaderboard season: keeps its table.",
            rows=[*table.rows, [button("Undo", routes.UNDO.id(change.id or 0))]],
        )

    with one_at_a_time(draft_id):
        await update_and_post(interaction, replies())


@club.command(name="edit-season")
@app_commands.autocomplete(season=for_organisers(suggest_closed_seasons))
@responds
async def edit_season(
    interaction: Interaction,
    season: str,
    name: app_commands.Range[str, 1, NAME_LENGTH] | None = None,
    minimum: _Minimum | None = None,
    reopen: bool = False,
) -> Reply:
    """Rename a closed season, change its minimum, or reopen it

    Args:
        season: The season
        name: Its new name
        minimum: The games it takes to be placed
        reopen: Its games join the season after it
    """
    async with changing(interaction, Action.SEASON) as change:
        before = await seasons.edit_season(change, season, name, minimum, reopen)
    lines = [f"It is now called {plain(name)}."] if name else []
    if minimum is not None:
        lines.append(f"A place takes {counted(minimum, 'game')}.")
    if reopen:
        lines.append("It is reopened: its games are part of the season after it.")
    return change_reply(change, f"Season {plain(before.name)}", *lines, with_ratings=False)
