"""/rating and /leaderboard."""

import asyncio
from typing import Literal

import chess
import discord
from discord import app_commands
from discord.ext import commands

from bot.app import Kibitz
from bot.club.players.details import tag_called
from bot.club.ratings.elo import PROVISIONAL_GAMES
from bot.club.seasons import CURRENT, season_called
from bot.club.settings import MAIN_POOL
from bot.club.standings import Profile, profile, rivalry
from bot.club.values import Guest, Member, Person
from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.games.positions import START
from bot.openings.clubmates import by_opening
from bot.pictures.trends import Trend, trends
from bot.scoring.rounding import whole
from bot.text import one_line
from cogs.common import routes
from cogs.common.claim_offers import with_offers
from cogs.common.leaderboard import OPEN_SEASON, View, record_text, table_reply
from cogs.common.past_games import opening_text, tally_text
from cogs.common.people import (
    Choices,
    acting_member,
    club_of,
    member,
    named,
    person,
    server_of,
    suggest_closed_seasons,
    suggest_guests,
    suggest_pools,
    suggest_tags,
)
from cogs.common.replies import MOST_OPTIONS, Reply, Upload, add_field, button, embed, plain
from cogs.common.responding import browses, respond, responds, send
from cogs.common.results import result_line, signed_change
from cogs.common.routes import Interaction


async def _suggest_seasons(interaction: Interaction, text: str) -> Choices:
    current = [app_commands.Choice(name=CURRENT, value=CURRENT)] if text.lower() in CURRENT else []
    return (current + await suggest_closed_seasons(interaction, text))[:MOST_OPTIONS]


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
            versus: Add the head-to-head with this member, the points at stake and your openings
            pool: The rating pool, if the club has several
        """
        subject = person(player, guest) or member(interaction.user)

        async def reply() -> Reply:
            rating = await _rating_reply(interaction, subject, person(versus, None), pool)
            return await with_offers(interaction, rating, [subject])

        await respond(interaction, reply())
        is_own = isinstance(subject, Member) and subject.id == interaction.user.id
        if versus and is_own and (openings := await _openings_reply(interaction, member(versus))):
            await send(interaction, openings)

    @app_commands.command()
    @app_commands.autocomplete(pool=suggest_pools, season=_suggest_seasons, tag=suggest_tags)
    @responds
    async def leaderboard(
        self,
        interaction: Interaction,
        pool: str | None = None,
        season: str | None = None,
        by: Literal["points", "gain", "games", "rating"] | None = None,
        tag: str | None = None,
    ) -> Reply:
        """Show the club's standings

        Args:
            pool: The rating pool, if the club has several
            season: A season's table: current, or the name of a closed one
            by: What a season's table is ranked by (points if left out)
            tag: Only the players with this tag, such as juniors
        """
        ledger, server_id = interaction.client.services.ledger, server_of(interaction)
        wanted = season or (CURRENT if by not in (None, "rating") else None)
        async with ledger.read(server_id) as reader:
            view = View(
                reader.settings.pool(pool),
                (await season_called(reader, wanted)).id or OPEN_SEASON if wanted else 0,
                by or "points",
                tag_called(tag) if tag else "",
            )
        return await table_reply(ledger, server_id, view, 0, await acting_member(interaction))


@routes.LEADERBOARD.handler
async def _turn_page(interaction: Interaction, pool: str, season_id: int, page: int) -> None:
    await _show_page(interaction, View(pool, season_id, "rating"), page)


@routes.TABLE.handler
async def _turn_table(
    interaction: Interaction, pool: str, season_id: int, by: str, tag: str, page: int
) -> None:
    await _show_page(interaction, View(pool, season_id, by, tag), page)


@browses
async def _show_page(interaction: Interaction, view: View, page: int) -> Reply:
    ledger, server_id = interaction.client.services.ledger, server_of(interaction)
    return await table_reply(ledger, server_id, view, page, await acting_member(interaction))


async def _rating_reply(
    interaction: Interaction, subject: Person, versus: Person | None, pool: str | None
) -> Reply:
    async with club_of(interaction) as reader:
        own = await profile(reader, subject, reader.settings.pool(pool))
        rival = await rivalry(reader, own, versus) if versus else None
    if isinstance(subject, Guest) and not own.player.id:
        raise KibitzError(f"This server has no guest called “{one_line(subject.name)}”.")
    if rival and rival.opponent.id and rival.opponent.id == own.player.id:
        raise KibitzError("versus: needs another player.")
    shown = _profile_embed(own)
    if rival:
        stakes = "Next game: win {}, draw {}, loss {}".format(*map(signed_change, rival.stakes))
        met = record_text(rival.record) if rival.record.games else "No club games yet"
        add_field(shown, f"Against {named(rival.opponent)} ({whole(rival.rating)})", [met, stakes])
    # When a guest plays is for organisers, so only they see the answer that tells it.
    is_private = (
        bool(own.history and not own.player.user_id)
        and (await acting_member(interaction)).is_organiser
    )
    add_field(
        shown, "Recent games", (result_line(r, may_date_guests=is_private) for r in own.recent)
    )
    if not own.history:
        return Reply(shown)
    history = [(own.history[0][0], own.career.start), *own.history]
    trend = Trend("Rating, game by game", history, is_private or not own.ends_with_a_guest)
    picture = await asyncio.to_thread(trends, trend)
    alt = f"The rating, from {whole(own.career.start)} to {whole(own.career.rating)}."
    return Reply(shown, upload=Upload("rating.png", picture, alt), private=is_private)


async def _openings_reply(interaction: Interaction, rival: Member) -> Reply | None:
    """Private, so that nobody else in the channel can prepare against either of them."""
    services, user_id = interaction.client.services, interaction.user.id
    async with club_of(interaction) as reader:
        player = await reader.find(rival)
    is_online = bool(await services.accounts.of(rival.id))
    is_fetching = is_online and bool((await services.following.histories.want(user_id)).sites)
    names = [rival.name, player.name] if player else [rival.name]
    games = await services.openings.clubmates.games_between(user_id, rival.id, names)
    is_shared = await services.openings.clubmates.shares(server_of(interaction), rival.id)
    if rival.id == user_id or not (games or is_online or is_shared):
        return None
    shown = embed(
        f"Your openings against {plain(rival.name)}",
        None if games else "I have the moves of no game between you.",
        "Your online games are being fetched. Ask again in a minute." if is_fetching else None,
        footer=""
        if is_shared
        else "Their other games are shown only if they allow it in /openings.",
    )
    for colour in chess.COLORS:
        own = [game for game in games if game.line.is_white == colour]
        lines = (f"{opening_text(alike)}\n↳ {tally_text(alike)}" for alike in by_opening(own))
        add_field(shown, f"You as {side_name(colour)}: {tally_text(own)}", lines)
    row = [
        button(f"Their games as {side_name(colour)}", routes.TREE.id(rival.id, colour, START))
        for colour in chess.COLORS
    ]
    return Reply(shown, [row] if is_shared else [], private=True)


def _profile_embed(own: Profile) -> discord.Embed:
    games = own.record.games
    facts = [f"Place {own.place}"] * bool(own.place) + [own.pool] * (own.pool != MAIN_POOL)
    if (played := games + own.career.prior_games) < PROVISIONAL_GAMES:
        facts.append(f"Provisional: {played} of {PROVISIONAL_GAMES} games")
    shown = embed(f"{named(own.player)} · {whole(own.career.rating)}", plain(" · ".join(facts)))
    if games:
        add_field(shown, "Record", [record_text(own.record)], inline=True)
        add_field(shown, "Peak", [str(whole(own.career.peak))], inline=True)
    return shown


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Standings())
