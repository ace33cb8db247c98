"""/rating and /leaderboard."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz
from bot.club.seasons import seasons_of
from bot.club.settings import MAIN_POOL
from bot.club.standings import Profile, profile, rivalry
from bot.club.values import Guest, Person
from bot.errors import KibitzError
from bot.pictures.trends import Trend, trends
from bot.ratings.elo import PROVISIONAL_GAMES
from bot.scoring.rounding import whole
from bot.text import one_line
from cogs import _routes as routes
from cogs._cards import MOST_OPTIONS, Card, Upload, add_field, embed, plain
from cogs._leaderboard import record_text, table_card
from cogs._people import Choices, member, named, person, server_of, suggest_guests, suggest_pools
from cogs._replies import browse, reply
from cogs._results import result_line, signed_change
from cogs._routes import Interaction


async def _suggest_seasons(interaction: Interaction, text: str) -> Choices:
    async with interaction.client.services.ledger.read(server_of(interaction)) as book:
        names = [name for name in await seasons_of(book) if text.lower() in name.lower()]
    return [app_commands.Choice(name=name, value=name) for name in names[:MOST_OPTIONS]]


class Standings(commands.Cog):
    @app_commands.command()
    @app_commands.autocomplete(guest=suggest_guests, pool=suggest_pools)
    async def rating(
        self,
        interaction: Interaction,
        player: discord.User | None = None,
        guest: str | None = None,
        versus: discord.User | None = None,
        pool: str | None = None,
    ) -> None:
        """Show a club rating, with its history

        Args:
            player: Whose rating (yours if left out)
            guest: A player who is not on Discord
            versus: Add the head-to-head with this member, and the points at stake
            pool: The rating pool, if the club has several
        """
        subject = person(player, guest) or member(interaction.user)
        await reply(interaction, _rating_card(interaction, subject, person(versus, None), pool))

    @app_commands.command()
    @app_commands.autocomplete(pool=suggest_pools, season=_suggest_seasons)
    async def leaderboard(
        self, interaction: Interaction, pool: str | None = None, season: str | None = None
    ) -> None:
        """Show the club's standings

        Args:
            pool: The rating pool, if the club has several
            season: The final table of a closed season
        """
        ledger, server_id = interaction.client.services.ledger, server_of(interaction)

        async def card() -> Card:
            async with ledger.read(server_id) as book:
                name = book.settings.pool(pool)
                closed = await seasons_of(book) if season else {}
            if season and season not in closed:
                raise KibitzError(f"No closed season is called “{one_line(season)}”.")
            season_id = closed.get(season or "", 0)
            return await table_card(ledger, server_id, name, season_id, 0, interaction.user.id)

        await reply(interaction, card())


@routes.LEADERBOARD.handler
async def _turn_page(interaction: Interaction, pool: str, season_id: int, page: int) -> None:
    ledger, server_id = interaction.client.services.ledger, server_of(interaction)
    card = table_card(ledger, server_id, pool, season_id, page, interaction.user.id)
    await browse(interaction, card)


async def _rating_card(
    interaction: Interaction, subject: Person, versus: Person | None, pool: str | None
) -> Card:
    async with interaction.client.services.ledger.read(server_of(interaction)) as book:
        own = await profile(book, subject, book.settings.pool(pool))
        rival = await rivalry(book, own, versus) if versus else None
    if isinstance(subject, Guest) and not own.player.id:
        raise KibitzError(f"This server has no guest called “{one_line(subject.name)}”.")
    if rival and rival.opponent.id and rival.opponent.id == own.player.id:
        raise KibitzError("versus: needs another player.")
    shown = _profile_embed(own)
    if rival:
        stakes = "Next game: win {}, draw {}, loss {}".format(*map(signed_change, rival.stakes))
        met = record_text(rival.record) if rival.record.games else "No games yet"
        add_field(shown, f"Against {named(rival.opponent)} ({whole(rival.rating)})", [met, stakes])
    add_field(shown, "Recent games", map(result_line, own.recent))
    if not own.history:
        return Card(shown)
    history = [(own.history[0][0], own.career.start), *own.history]
    picture = await asyncio.to_thread(trends, Trend("Rating, game by game", history))
    alt = f"The rating, from {whole(own.career.start)} to {whole(own.career.rating)}."
    return Card(shown, upload=Upload("rating.png", picture, alt))


def _profile_embed(own: Profile) -> discord.Embed:
    games = own.record.games
    facts = [f"Place {own.place}"] * bool(own.place) + [own.pool] * (own.pool != MAIN_POOL)
    if games < PROVISIONAL_GAMES:
        facts.append(f"Provisional: {games} of {PROVISIONAL_GAMES} games")
    shown = embed(f"{named(own.player)} · {whole(own.career.rating)}", plain(" · ".join(facts)))
    if games:
        add_field(shown, "Record", [record_text(own.record)], inline=True)
        add_field(shown, "Peak", [str(whole(own.career.peak))], inline=True)
    return shown


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Standings())
