"""/club setup: what is done and what is next. The bot points to it once, on joining a server."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import Kibitz
from bot.club.dates import Order
from bot.club.ledger.actions import Action
from bot.club.players.roster import roster_of
from bot.club.settings import ClubSettings
from bot.imports.read.sheets.sheet import BOX
from bot.storage.notes import about_server, recall, remember
from bot.text import counted
from cogs.club.group import club
from cogs.club.server import pin_leaderboard, suggest_zones
from cogs.club.together import together_reply
from cogs.common import routes
from cogs.common.handles import members_with_handles
from cogs.common.import_previews import date_order_buttons, preview_reply
from cogs.common.messages import OUTAGE
from cogs.common.organisers import changing, importing, organiser, reading
from cogs.common.people import settings_of
from cogs.common.permissions import blocking, lacking
from cogs.common.replies import AMBER, GREEN, Reply, Row, button, embed, form, note, plain
from cogs.common.responding import browse, respond, typed, updates
from cogs.common.routes import Interaction

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _SetupStep:
    title: str
    is_done: bool
    words: str
    action: str  # its button's name in routes.SETUP


@club.command(name="setup")
@app_commands.autocomplete(timezone=suggest_zones)
async def set_up(interaction: Interaction, timezone: str | None = None) -> None:
    """See what is set up for the club, and what is next

    Args:
        timezone: The club's; type a city to search
    """
    await respond(interaction, _with_zone(interaction, timezone), private=True)


async def _with_zone(interaction: Interaction, timezone: str | None) -> Reply:
    if timezone:
        async with changing(interaction, Action.SETTINGS) as change:
            await change.configure(timezone=timezone)
    return await _setup_reply(interaction)


async def _setup_reply(interaction: Interaction) -> Reply:
    async with reading(interaction) as reader:
        players = len(await roster_of(reader))
    steps = _steps(reader.settings, players, _missing_permissions(interaction, reader.settings))
    following = next((step for step in steps if not step.is_done), None)
    shown = embed(
        "Set up the club",
        f"Next: **{following.title}**" if following else "All set.",
        colour=AMBER if following else GREEN,
        footer="Then members record games with /elo, and you a whole night with /club results.",
    )
    for step in steps:
        mark = "✅" if step.is_done else "⬜"
        shown.add_field(name=f"{mark} {step.title}", value=step.words, inline=False)
    row = [
        button(
            step.title,
            routes.SETUP.id(step.action),
            ButtonStyle.primary if step is following else ButtonStyle.secondary,
        )
        for step in steps
    ]
    more = button("Puzzles, digest and coaches", routes.SETUP.id("together"))
    return Reply(shown, [row, [more]])


def _steps(settings: ClubSettings, players: int, missing: Sequence[str]) -> list[_SetupStep]:
    now = datetime.now(ZoneInfo(settings.timezone))
    zone = f"{plain(settings.timezone)}, where it is {now:%H:%M}. It decides which day a game has."
    dates = {
        None: "Is 03/04 in April or in March? Until you say, I ask each time.",
        Order.DAY_FIRST: "03/04 is the 3rd of April.",
        Order.MONTH_FIRST: "03/04 is the 4th of March.",
    }[settings.date_order]
    roster = "Paste names and ratings, or send a file with /club import."
    if players:
        roster = f"{counted(players, 'player')}. /club roster lists them; members use /claim."
    pins = " ".join(f"<#{pin.channel_id}>" for pin in settings.pins.values())
    pin = f"In {pins}." if pins else "A leaderboard in this channel that keeps itself up to date."
    rights = f"I lack {', '.join(missing)} here." if missing else "I have all that I need here."
    return [
        _SetupStep("Time zone", settings.timezone != "UTC", zone, "zone"),
        _SetupStep("Date order", settings.date_order is not None, dates, "dates"),
        _SetupStep("Roster", players > 0, roster, "roster"),
        _SetupStep("Pinned board", bool(pins), pin, "pin"),
        _SetupStep("Permissions", not missing, rights, "permissions"),
    ]


def _missing_permissions(interaction: Interaction, settings: ClubSettings) -> list[str]:
    missing = lacking(interaction.client, interaction.channel_id or 0)
    if not interaction.app_permissions.pin_messages:
        missing.append("Pin Messages")
    if settings.role_bands and not interaction.app_permissions.manage_roles:
        missing.append("Manage Roles")
    return missing


@routes.SETUP.handler
async def _step(interaction: Interaction, step: str) -> None:
    await organiser(interaction)
    form_id = routes.SETUP_FORM.id(step)
    if step == "zone":
        box = form("Time zone", form_id, "A city or a zone", placeholder="London")
        await interaction.response.send_modal(box)
    elif step == "roster":
        box = form(
            "Roster",
            form_id,
            "One player a line, with a rating if any",
            style=discord.TextStyle.paragraph,
            placeholder="Ann Lee 1650\nBen Ray 1420\nCleo Diaz",
            max_length=BOX,
        )
        await interaction.response.send_modal(box)
    else:
        await browse(interaction, _after(interaction, step))


async def _after(interaction: Interaction, step: str) -> Reply:
    settings = await settings_of(interaction)
    if step == "together":
        return await together_reply(interaction, settings)
    said = (await pin_leaderboard(interaction, None)).text if step == "pin" else ""
    reply, more = await _setup_reply(interaction), list[Row]()
    if step == "dates":
        said, more = "How does your club write dates?", [date_order_buttons("setup")]
    elif step == "permissions":
        said = "Checked again: nothing is missing."
        if missing := _missing_permissions(interaction, settings):
            said = (
                f"Allow my role {', '.join(missing)} in Server Settings > Roles and in this "
                "channel's permissions, then press Permissions again."
            )
    return replace(reply, text=said, rows=[*reply.rows, *more])


@routes.SETUP_FORM.handler
async def _filled(interaction: Interaction, step: str) -> None:
    async def roster() -> Reply:
        imports, by = await importing(interaction)
        find = partial(members_with_handles, interaction)
        return preview_reply(await imports.preview_roster(by, typed(interaction), find))

    if step == "zone":
        await browse(interaction, _with_zone(interaction, typed(interaction)))
    else:
        await respond(interaction, roster(), private=True)


@routes.DATE_ORDER.handler
@updates
async def _date_order(interaction: Interaction, order: Order, asked_in: str) -> Reply:
    async with changing(interaction, Action.SETTINGS) as change:
        await change.configure(date_order=order)
    if asked_in == "setup":
        return await _setup_reply(interaction)
    if asked_in == "file":
        return note(f"This server's dates are {order} from now on. Import the file again.")
    imports, by = await importing(interaction)
    return preview_reply(await imports.preview_sheet(by, *await imports.sheet(by, asked_in)))


class Welcome(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._database = bot, bot.services.database

    @commands.Cog.listener()
    async def on_guild_join(self, server: discord.Guild) -> None:
        key = about_server(server.id, "welcomed")
        channels = filter(None, (server.system_channel, *server.text_channels))
        channel = next((c for c in channels if not blocking(self._bot, c.id)), None)
        if channel is None or await recall(self._database, key):
            return
        # As a change, which gives the server the row that its notes are erased with.
        async with self._bot.services.ledger.change(server.id, Action.SETTINGS, None):
            pass
        await remember(self._database, key, "yes")
        shown = embed(
            "Kibitz is here",
            "Paste a Lichess or Chess.com link for a review, and record club games with /elo.",
            "Organisers: start with /club setup.",
        )
        start = button("Set up the club", routes.SETUP.id(""), ButtonStyle.primary)
        try:
            await channel.send(**Reply(shown, [[start]]).to_send())
        except (discord.HTTPException, *OUTAGE) as error:
            _log.warning("Cannot greet server %d: %s", server.id, error)
