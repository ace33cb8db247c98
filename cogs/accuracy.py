"""/accuracy: an estimate from one player's move counts."""

import asyncio
from fractions import Fraction
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from bot.pictures.bars import breakdown
from bot.scoring.counts import MoveCounts, signed, weighted
from bot.scoring.rounding import decimals
from bot.text import counted
from cogs.common.replies import Reply, Upload, embed
from cogs.common.responding import responds
from cogs.common.routes import Interaction

_Count = app_commands.Range[int, 0, 100_000]
_FOOTER = "An estimate from counts: not a site's accuracy figure, and not a rating."
_ALT = "Bar chart. Best {}, good {}, inaccuracies {}, mistakes {}, blunders {}, unclassified {}."


class Accuracy(commands.Cog):
    @app_commands.command()
    @anywhere
    @responds
    async def accuracy(
        self,
        interaction: Interaction,
        best: _Count = 0,
        good: _Count = 0,
        inaccuracies: _Count = 0,
        mistakes: _Count = 0,
        blunders: _Count = 0,
        total: _Count | None = None,
        model: Literal["weighted", "signed"] = "weighted",
    ) -> Reply:
        """Estimate a player's accuracy from their move counts

        Args:
            best: Best and excellent moves, with any brilliant, great and book ones
            good: Good moves
            inaccuracies: Inaccuracies
            mistakes: Mistakes and misses
            blunders: Blunders
            total: All the player's moves, if more than the counts add up to
            model: The formula to lead with
        """
        counts = MoveCounts(best, good, inaccuracies, mistakes, blunders, total)
        first, second = weighted(counts), signed(counts)
        if model == "signed":
            title = f"Accuracy {_percent(second.accuracy)}"
            basis = f"Signed model: {decimals(second.points, 1)} points from "
            basis += counted(second.moves, "classified move")
            figures = [
                ("Blunder rate", second.blunder_rate, "the share of blunders"),
                ("Mistake rate", second.mistake_rate, "the share of mistakes"),
                ("Good-move rate", second.good_rate, "the share of good moves"),
                ("Weighted model", first.accuracy, "a formula in which errors only earn less"),
            ]
        else:
            title = f"Accuracy {_percent(first.accuracy)} · {first.band}"
            basis = f"Weighted model, over {counted(counts.moves, 'move')}"
            figures = [
                ("Move quality", first.quality, "stricter, with nothing for a mistake"),
                ("Error rate", first.error_rate, "the share of inaccuracies or worse"),
                ("Signed model", second.accuracy, "a formula in which errors lose points"),
            ]
        others = (f"{name}: {_percent(value)}, {what}" for name, value, what in figures)
        shown = embed(title, f"{basis}.", "", *others, footer=_FOOTER)
        picture = await asyncio.to_thread(breakdown, counts)
        alt = _ALT.format(*counts.each, counts.unclassified)
        return Reply(shown, upload=Upload("accuracy.png", picture, alt))


def _percent(value: Fraction) -> str:
    return f"{decimals(value, 2)}%"


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Accuracy())
