"""/progress: how a member's reviewed games are going."""

import asyncio
from collections import Counter
from statistics import fmean

from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from bot.club.settings import MAIN_POOL
from bot.club.standings import profile
from bot.errors import KibitzError
from bot.pictures.trends import Trend, trends
from bot.review.progress import Played, phase_means, played_games
from bot.scoring.rounding import whole
from bot.text import counted
from cogs import _routes as routes
from cogs._cards import Card, Upload, add_field, button, embed
from cogs._people import member
from cogs._replies import reply
from cogs._routes import Interaction

_FEWEST_FOR_A_TREND = 4


class Progress(commands.Cog):
    @app_commands.command()
    @anywhere
    async def progress(self, interaction: Interaction) -> None:
        """See your trends and recurring errors, and practise your own mistakes"""
        await reply(interaction, _card(interaction), private=True)


async def _card(interaction: Interaction) -> Card:
    services = interaction.client.services
    games = await played_games(services.reviewer.store, interaction.user.id)
    if not games:
        raise KibitzError(
            "No reviewed game is known to be yours. Use /link and review a game, or open a "
            "review's Key moments and press “I was White” or “I was Black”."
        )
    accuracy, errors = [g.accuracy for g in games], [g.error_rate for g in games]
    shown = embed(f"Your last {counted(len(games), 'reviewed game')}", footer="Lichess labels")
    add_field(shown, "Accuracy", _figure(accuracy, "%"), inline=True)
    add_field(shown, "Errors per 100 moves", _figure(errors, ""), inline=True)
    phases = [f"{phase.title()} {whole(mean)}%" for phase, mean in phase_means(games).items()]
    add_field(shown, "By phase", phases, inline=True)
    add_field(shown, "What your errors are about", _topics(games))
    days = [game.day for game in games]
    panels = [
        Trend("Accuracy (%)", list(zip(days, accuracy, strict=True))),
        Trend("Errors per 100 moves", list(zip(days, errors, strict=True))),
    ]
    async with services.ledger.read(interaction.guild_id or 0) as book:
        if history := (await profile(book, member(interaction.user), MAIN_POOL)).history:
            panels.append(Trend("Club rating", history))
    alt = " ".join(
        f"{p.title}: from {p.points[0][1]:.0f} to {p.points[-1][1]:.0f}." for p in panels
    )
    erred = any(game.mistakes for game in games)
    practise = button("Practise my mistakes", routes.PRACTISE.id(), ButtonStyle.primary, erred)
    picture = await asyncio.to_thread(trends, *panels)
    return Card(shown, [[practise]], Upload("progress.png", picture, alt))


def _figure(values: list[float], unit: str) -> list[str]:
    lines, half = [f"**{whole(fmean(values))}{unit}**"], len(values) // 2
    if len(values) >= _FEWEST_FOR_A_TREND:
        earlier, lately = whole(fmean(values[:half])), whole(fmean(values[half:]))
        lines.append(f"{earlier}{unit} earlier, {lately}{unit} lately")
    return lines


def _topics(games: list[Played]) -> list[str]:
    total = sum((game.topics for game in games), Counter[str]())
    return [f"{name.capitalize()}: {counted(n, 'time')}" for name, n in total.most_common(4)]


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Progress())
