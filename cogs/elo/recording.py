"""/elo: record a club game."""

from collections.abc import Awaitable
from functools import partial
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.club.linked_games import Claim
from bot.club.posted import Posted
from bot.club.reporting import Outcome, Report, report
from bot.club.values import WAITING
from cogs import _routes as routes
from cogs._people import (
    acting_member,
    member,
    members_among,
    person,
    server_of,
    suggest_guests,
    suggest_pools,
)
from cogs._replies import in_time, send
from cogs._results import result_card
from cogs._routes import Interaction
from cogs.elo.cards import result_cards
from cogs.elo.results import SCORES, Ending


class Recording(commands.Cog):
    @app_commands.command()
    @app_commands.autocomplete(guest=suggest_guests, pool=suggest_pools)
    async def elo(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        result: Ending | None = None,
        guest: str | None = None,
        game: str | None = None,
        colour: Literal["white", "black"] | None = None,
        date: str | None = None,
        pool: str | None = None,
        player: discord.User | None = None,
    ) -> None:
        """Record a club game

        Args:
            opponent: The member you played
            result: Your result
            guest: The name of an opponent who is not on Discord
            game: A Lichess or Chess.com link to take the result from
            colour: The colour you had
            date: When it was played, such as yesterday or 2026-03-14
            pool: The rating pool, if the club has several
            player: For organisers: record it for this member instead of yourself
        """
        claim = Claim(
            member(player or interaction.user),
            person(opponent, guest),
            None if result is None else SCORES[result],
            None if colour is None else colour == "white",
            date,
            pool,
        )
        await _record(interaction, _report(interaction, claim, game or None))


async def _report(interaction: Interaction, claim: Claim, link: str | None) -> Report:
    services = interaction.client.services
    today = (await services.ledger.settings(server_of(interaction))).today
    if link is None:
        return claim.as_typed(today, f"event {interaction.id}")
    members = partial(members_among, interaction.guild)
    return await services.linked_games.report(link, claim, today, members)


async def _record(interaction: Interaction, game: Awaitable[Report]) -> None:
    async def recorded() -> Outcome:
        reported, ledger = await game, interaction.client.services.ledger
        reporter = await acting_member(interaction)
        return await report(ledger, server_of(interaction), reporter, reported)

    outcome = await in_time(interaction, recorded())
    message_id, result = await send(interaction, result_card(outcome)), outcome.result
    if result.state in WAITING and message_id and (channel_id := interaction.channel_id):
        card = Posted(server_of(interaction), result.id, channel_id, message_id, result.state)
        await result_cards(interaction.client).now_shows(card, result.state)


@routes.RATE.handler
async def _rate(interaction: Interaction, review_id: str) -> None:
    async def reported() -> Report:
        stored = await interaction.client.services.reviewer.stored(review_id)
        # The site is asked again: a PGN can name any link and any result.
        claim = Claim(member(interaction.user))
        return await _report(interaction, claim, stored.game.url or "")

    await _record(interaction, reported())
