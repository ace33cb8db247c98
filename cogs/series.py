"""/series: one table that adds up several tournaments."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.app import Kibitz
from bot.club.ledger.actions import Action
from bot.club.settings import SeriesRules
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.text import counted
from bot.tournaments import series
from bot.tournaments.event import points_text
from bot.tournaments.series import PLACE_POINTS, SeriesPlacing
from bot.tournaments.store import events_called, load
from cogs.common import routes
from cogs.common.events import suggest_events
from cogs.common.organisers import changing
from cogs.common.people import Choices, club_of
from cogs.common.replies import MOST_OPTIONS, Reply, add_field, embed, listed, pager, plain
from cogs.common.responding import browses, responds
from cogs.common.results import change_reply
from cogs.common.routes import Interaction

_PAGE = 20

series_group = app_commands.Group(name="series", description="One table for several tournaments")


async def _suggest_series(interaction: Interaction, text: str) -> Choices:
    async with club_of(interaction) as reader:
        known = [
            name
            for name in await series.series_of(reader)
            if name_key(text).strip() in name_key(name)
        ]
    return [app_commands.Choice(name=name, value=name) for name in known[:MOST_OPTIONS]]


@series_group.command()
@app_commands.autocomplete(name=_suggest_series)
@responds
async def table(interaction: Interaction, name: str | None = None) -> Reply:
    """See a series' table

    Args:
        name: Which series: the latest, if left out
    """
    return await _table_reply(interaction, name, 0)


@routes.SERIES.handler
@browses
async def _page(interaction: Interaction, event_id: int, page: int) -> Reply:
    async with club_of(interaction) as reader:
        if not (name := (await load(reader, event_id)).series):
            raise KibitzError("That series has changed. Use /series table again.")
    return await _table_reply(interaction, name, page)


async def _table_reply(interaction: Interaction, text: str | None, page: int) -> Reply:
    async with club_of(interaction) as reader:
        name = await series.series_called(reader, text)
        events, rules = await series.events_in(reader, name), series.rules_of_series(reader, name)
    director = interaction.client.services.tournaments.director
    places = series.added_up([await director.table(e, interaction.user.id) for e in events], rules)
    rest = places[page * _PAGE :]
    lines = listed(map(_line, rest[:_PAGE]), 3600) or "No game has been played yet."
    shown = embed(plain(name), lines, footer=_rule(rules))
    own = [
        row
        for row in places
        if row.entrant.user_id == interaction.user.id and row not in rest[:_PAGE]
    ]
    add_field(shown, "Your place", map(_line, own))
    add_field(
        shown, "Tournaments", [plain(e.name) + " · running" * (not e.is_over) for e in events]
    )
    return Reply(
        shown, [pager(lambda to: routes.SERIES.id(events[0].id, to), page, len(rest) > _PAGE)]
    )


def _line(row: SeriesPlacing) -> str:
    parts = (
        points_text(s.points) if s.counts else f"~~{points_text(s.points)}~~" for s in row.scores
    )
    working = f" · {' + '.join(parts)}" if 1 < len(row.scores) <= 12 else ""
    return (
        f"`{row.place:2}` {plain(row.entrant.name)} **{points_text(round(row.total, 2))}**{working}"
    )


def _rule(rules: SeriesRules) -> str:
    scale = ", ".join(map(str, PLACE_POINTS))
    said = (
        f"Places earn {scale}, and then 1." if rules.by_place else "The points scored are added up."
    )
    return said + f" Only each player's best {counted(rules.best, 'result')} count." * bool(
        rules.best
    )


@series_group.command()
@app_commands.autocomplete(name=_suggest_series, event=suggest_events)
@responds
async def add(interaction: Interaction, name: str, event: str) -> Reply:
    """Organisers: add a tournament to a series. A new name starts one

    Args:
        name: Of the series
        event: The tournament, running or finished
    """
    async with changing(interaction, Action.TOURNAMENT) as change:
        name = await series.add(change, await events_called(change, event), name)
        names = [plain(each.name) for each in await series.events_in(change, name)]
    return change_reply(change, f"In {plain(name)}", listed(names, 3600), with_ratings=False)


@series_group.command()
@app_commands.autocomplete(event=suggest_events)
@responds
async def remove(interaction: Interaction, event: str) -> Reply:
    """Organisers: take a tournament out of its series

    Args:
        event: The tournament
    """
    async with changing(interaction, Action.TOURNAMENT) as change:
        await series.remove(change, events := await events_called(change, event))
    names = (plain(each.name) for each in events)
    return change_reply(change, "Out of its series", *names, with_ratings=False)


@series_group.command()
@app_commands.autocomplete(name=_suggest_series)
@responds
async def edit(
    interaction: Interaction,
    by: Literal["points", "places"] | None = None,
    best: Range[int, 0, 52] | None = None,
    name: str | None = None,
) -> Reply:
    """Organisers: change how a series is added up

    Args:
        by: The points scored (at first), or points for each place
        best: How many of each player's results count (at first 0: all)
        name: Which series: the latest, if left out
    """
    async with changing(interaction, Action.SETTINGS) as change:
        name = await series.series_called(change, name)
        await series.set_rules(change, name, best, by and by == "places")
        rule = _rule(series.rules_of_series(change, name))
    return change_reply(change, plain(name), rule, with_ratings=False)


async def setup(bot: Kibitz) -> None:
    bot.tree.add_command(series_group)
