"""/progress: what costs a member most, and how their games are going."""

import asyncio

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.club.dates import spelt_out
from bot.club.settings import MAIN_POOL
from bot.club.standings import rating_history
from bot.errors import KibitzError
from bot.pictures.trends import Trend, trends
from bot.scoring.rounding import decimals, whole
from bot.sites.finder import SITE_NAMES
from bot.text import counted
from bot.training.online_ratings import online_ratings
from bot.training.past_games import past_games
from bot.training.report import (
    FEWEST_GAMES,
    ProgressReport,
    report_on,
)
from cogs.common import routes
from cogs.common.replies import (
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
)
from cogs.common.responding import browse, chosen, respond
from cogs.common.routes import Interaction
from cogs.common.subjects import Subject, subject_of
from cogs.progress.compared import headlines

_LEADING = 3


async def report_for(interaction: Interaction, member_id: int) -> tuple[Subject, ProgressReport]:
    subject, services = await subject_of(interaction, member_id), interaction.client.services
    await services.training.record.catch_up(member_id)
    report = await report_on(services.database, member_id)
    if report.games:
        return subject, report
    if report.waiting:
        raise KibitzError(f"{counted(report.waiting, 'game')} to review first. Try again later.")
    if not subject.is_own:
        raise KibitzError(f"No reviewed game is known to be {subject.member.name}'s yet.")
    raise KibitzError(
        "No reviewed game is known to be yours yet. Use /link and then /follow, or open a "
        "review's Key moments and press “I was White” or “I was Black” under More."
    )


class Progress(commands.Cog):
    @app_commands.command()
    @anywhere
    async def progress(self, interaction: Interaction, student: discord.User | None = None) -> None:
        """See what costs you most points, and how your games are going

        Args:
            student: For a coach: a member who has named you with /coach
        """
        whose = (student or interaction.user).id
        await respond(interaction, _overview(interaction, whose), private=True)


@routes.PROGRESS.handler
async def _first_page(interaction: Interaction, member_id: int) -> None:
    await browse(interaction, _overview(interaction, member_id))


async def _overview(interaction: Interaction, member_id: int) -> Reply:
    await interaction.client.services.following.followers.nudge(interaction.user.id)
    subject, report = await report_for(interaction, member_id)
    games = report.games
    days = dict.fromkeys(spelt_out(game.ended_at.date()) for game in (games[0], games[-1]))
    more = f" {report.waiting:,} more on the way." if report.waiting else ""
    if report.unsorted:
        more += f" The mistakes of {counted(report.unsorted, 'game')} are still being sorted."
    shown = embed(
        f"{subject.whose} progress: {counted(len(games), 'reviewed game')}",
        " to ".join(days) + f".{more}",
        _lead(report),
        footer="A win is 1 point, so a move that takes your chances from 70% to 20% costs 0.5.",
    )
    leading = report.patterns[:_LEADING]
    for place, cost in enumerate(leading, 1):
        times = f"{counted(cost.times, 'time')} in {counted(cost.games, 'game')}"
        lines = [f"{times}, about {decimals(cost.points, 1)} points", f"*{cost.weakness.advice}*"]
        add_field(shown, f"{place}. {cost.weakness.title}", lines)
    if not leading:
        so_far = [f"{c.weakness.title}: {counted(c.times, 'time')}" for c in report.costs]
        add_field(shown, "So far", so_far[:_LEADING])
    add_field(shown, "Beside the opponents", headlines(report))
    panels = await _panels(interaction, subject, report)
    # One source for both, so that the words and the chart cannot disagree.
    ends = [f"{p.title}: from {whole(p.points[0][1])} to {whole(p.points[-1][1])}" for p in panels]
    add_field(shown, "In the chart", ends)
    if not panels:
        return Reply(shown, _rows(subject, report))
    chart = Upload("progress.png", await asyncio.to_thread(trends, *panels), ". ".join(ends))
    return Reply(shown, _rows(subject, report), chart)


def _lead(report: ProgressReport) -> str:
    if report.patterns:
        return "**What costs the most points**"
    if len(report.games) < FEWEST_GAMES:
        return f"Too few to say what costs most: that takes {FEWEST_GAMES} games."
    return "No kind of mistake has come up often enough to call it a pattern."


def _rows(subject: Subject, report: ProgressReport) -> list[Row]:
    member_id, kinds, drills = subject.member.id, [], []
    for place, cost in enumerate(report.patterns[:_LEADING], 1):
        key = cost.weakness.key
        kinds.append(
            button(f"{place}. {cost.weakness.title}", routes.POSITIONS.id(member_id, key, 0))
        )
        drills.append(button(f"Drill {place}", routes.TRAIN.id(key)))
    pages = [
        button("Compare", routes.PROGRESS_COMPARED.id(member_id), enabled=bool(report.compared)),
        button("All mistakes", routes.PROGRESS_KINDS.id(member_id), enabled=bool(report.costs)),
        button("Splits", routes.PROGRESS_SPLITS.id(member_id)),
        button("Openings", routes.OPENINGS.id(member_id)),
        button("Games", routes.PROGRESS_GAMES.id(member_id, 0)),
    ]
    if subject.is_own:
        return [kinds, [*drills, button("Train", routes.TRAIN.id(""), ButtonStyle.primary)], pages]
    drop = button("Stop coaching", routes.DROP_STUDENT.id(member_id), ButtonStyle.danger)
    return [[*kinds, drop], pages]


async def _panels(
    interaction: Interaction, subject: Subject, report: ProgressReport
) -> list[Trend]:
    services, panels = interaction.client.services, []
    if len(report.games) >= FEWEST_GAMES:
        window = report.trend_window
        span = "game by game" if window == 1 else f"over {window} games at a time"
        panels.append(Trend(f"Accuracy (%), {span}", report.accuracy_trend()))
    for site, speed, points in online_ratings(
        await past_games(services.database, subject.member.id)
    ):
        panels.append(
            Trend(f"{SITE_NAMES[site]} {speed} rating, over {len(points):,} games", points)
        )
    async with services.ledger.read(interaction.guild_id or 0) as reader:
        panels.append(Trend("Club rating", await rating_history(reader, subject.member, MAIN_POOL)))
    return [panel for panel in panels if len(panel.points) > 1]


@routes.PICK_STUDENT.handler
async def _student(interaction: Interaction) -> None:
    await browse(interaction, _overview(interaction, int(chosen(interaction))))
