"""The first page of /progress."""

import asyncio

import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.club.dates import spelt_out
from bot.club.settings import MAIN_POOL
from bot.club.standings import rating_history
from bot.pictures.trends import Trend, trends
from bot.scoring.rounding import decimals, whole
from bot.text import counted
from bot.training.report import FEWEST_GAMES, ProgressReport
from cogs.common import routes
from cogs.common.replies import Reply, Row, Upload, add_field, button, embed
from cogs.common.responding import browse, respond
from cogs.common.routes import Interaction
from cogs.progress.subject import Subject, report_for

_LEADING = 3


class Progress(commands.Cog):
    @app_commands.command()
    @anywhere
    async def progress(self, interaction: Interaction, student: discord.User | None = None) -> None:
        """See what costs you most points, and how your games are going

        Args:
            student: For a coach: a member who has named you with /coach
        """
        whose = (student or interaction.user).id
        await respond(interaction, overview(interaction, whose), private=True)


@routes.PROGRESS.handler
async def _overview(interaction: Interaction, member_id: int) -> None:
    await browse(interaction, overview(interaction, member_id))


async def overview(interaction: Interaction, member_id: int) -> Reply:
    await interaction.client.services.following.followers.nudge(interaction.user.id)
    subject, report = await report_for(interaction, member_id)
    games = report.games
    days = dict.fromkeys(spelt_out(game.ended_at.date()) for game in (games[0], games[-1]))
    more = f" {report.waiting:,} more on the way." if report.waiting else ""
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
    _add_figures(shown, report)
    return Reply(shown, _rows(subject, report), await _picture(interaction, subject, report))


def _lead(report: ProgressReport) -> str:
    if report.patterns:
        return "**What costs the most points**"
    if len(report.games) < FEWEST_GAMES:
        return f"Too few to say what costs most: that takes {FEWEST_GAMES} games."
    return "No kind of mistake has come up often enough to call it a pattern."


def _add_figures(shown: discord.Embed, report: ProgressReport) -> None:
    accuracy = [f"**{whole(report.whole.accuracy or 0)}%**"]
    rate = [f"**{decimals(report.whole.mistake_rate, 1)}**"]
    if halves := report.halves:
        both = "{} earlier, {} lately"
        accuracy.append(both.format(*(f"{whole(half.accuracy or 0)}%" for half in halves)))
        rate.append(both.format(*(decimals(half.mistake_rate, 1) for half in halves)))
    allowed, missed = (sum(c.times for c in report.tactics(each)) for each in (False, True))
    add_field(shown, "Tactics", [f"**{allowed:,}** allowed, **{missed:,}** missed"], inline=True)
    add_field(shown, "Accuracy", accuracy, inline=True)
    add_field(shown, "Mistakes in 100 moves", rate, inline=True)


def _rows(subject: Subject, report: ProgressReport) -> list[Row]:
    member_id, rows = subject.member.id, list[Row]()
    for place, cost in enumerate(report.patterns[:_LEADING], 1):
        key = cost.weakness.key
        row = [button(f"{place}. {cost.weakness.title}", routes.POSITIONS.id(member_id, key, 0))]
        row += [button(f"Drill {place}", routes.TRAIN.id(key))] if subject.is_own else []
        rows.append(row)
    pages = [
        button("All mistakes", routes.PROGRESS_KINDS.id(member_id), enabled=bool(report.costs)),
        button("Splits", routes.PROGRESS_SPLITS.id(member_id)),
        button("Openings", routes.PROGRESS_OPENINGS.id(member_id)),
        button("Games", routes.PROGRESS_GAMES.id(member_id, 0)),
    ]
    if subject.is_own:
        return [*rows, [*pages, button("Train", routes.TRAIN.id(""), ButtonStyle.primary)]]
    drop = button("Stop coaching", routes.DROP_STUDENT.id(member_id), ButtonStyle.danger)
    return [*rows, [*pages, drop]]


async def _picture(
    interaction: Interaction, subject: Subject, report: ProgressReport
) -> Upload | None:
    panels = []
    if len(report.games) >= FEWEST_GAMES:
        window = report.trend_window
        span = "game by game" if window == 1 else f"over {window} games at a time"
        panels.append(Trend(f"Accuracy (%), {span}", report.accuracy_trend()))
    async with interaction.client.services.ledger.read(interaction.guild_id or 0) as reader:
        if history := await rating_history(reader, subject.member, MAIN_POOL):
            panels.append(Trend("Club rating", history))
    if not panels:
        return None
    ends = (f"{p.title}: from {p.points[0][1]:.0f} to {p.points[-1][1]:.0f}." for p in panels)
    return Upload("progress.png", await asyncio.to_thread(trends, *panels), " ".join(ends))
