"""/elo-calc: the formula alone. Nothing is stored."""

import asyncio

from discord import app_commands
from discord.ext import commands

from bot.app import anywhere
from bot.club.ratings.elo import rate
from bot.pictures.bars import old_and_new
from bot.scoring.rounding import decimals
from cogs.common.replies import Reply, Upload, add_field, embed
from cogs.common.responding import responds
from cogs.common.results import signed_change
from cogs.common.routes import Interaction
from cogs.elo.results import SCORES, Ending

_Rating = app_commands.Range[float, 0, 5000]


class Calculator(commands.Cog):
    @app_commands.command(name="elo-calc")
    @anywhere
    @responds
    async def elo_calc(
        self,
        interaction: Interaction,
        rating: _Rating,
        opponent: _Rating,
        result: Ending,
        k: app_commands.Range[float, 1, 200] = 20,
    ) -> Reply:
        """Work out a rating change, for people or engines, without storing anything

        Args:
            rating: The rating before the game
            opponent: The opponent's rating
            result: How the game went
            k: The K-factor (20 if left out)
        """
        change = rate(rating, opponent, SCORES[result], k)
        new = decimals(change.after, 1)
        shown = embed(
            f"{rating:g} → {new}",
            f"A {result} against {opponent:g}, with K = {k:g}",
            footer="A calculation only: nothing is recorded.",
        )
        add_field(shown, "Expected score", [str(decimals(change.expected, 3))], inline=True)
        add_field(shown, "Change", [signed_change(change.change)], inline=True)
        picture = await asyncio.to_thread(old_and_new, change)
        alt = f"Two bars: the old rating, {rating:g}, and the new one, {new}."
        return Reply(shown, upload=Upload("elo.png", picture, alt))
