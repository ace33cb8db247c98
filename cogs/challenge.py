"""/challenge: a game on Lichess between two members, with its result and its review."""

from typing import Literal

import discord
from discord import ButtonStyle, app_commands

from bot.app import Kibitz
from bot.club.settings import MAIN_POOL
from bot.errors import KibitzError
from bot.friendlies.friendly import Friendly, FriendlyState
from bot.storage.notes import forget_posts, posts_of
from cogs.common import routes
from cogs.common.people import member, server_of, suggest_pools
from cogs.common.permissions import may_post, require_posting
from cogs.common.replies import (
    GREEN,
    GREY,
    Reply,
    button,
    embed,
    link,
    note,
    plain,
    relative,
)
from cogs.common.responding import in_time, responds_privately, send
from cogs.common.results import mentions
from cogs.common.routes import Interaction
from cogs.common.standing_messages import Drawing, PollingKeeper

_KIND = "friendlies"
_ENDINGS = {
    FriendlyState.PLAYED: "It has been played.",
    FriendlyState.DECLINED: "Declined.",
    FriendlyState.WITHDRAWN: "Withdrawn.",
    FriendlyState.UNANSWERED: "Nobody accepted it within a day.",
    FriendlyState.NOT_PLAYED: "The game was aborted, or not begun within a day.",
}


class Challenges(PollingKeeper):
    """Its keys are servers. A post's subject is a friendly's id, and then what it is."""

    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, _KIND, settle_seconds=0.5)
        self._friendlies = bot.services.friendlies
        bot.services.ledger.subscribe(self.changed)

    async def look(self, is_first: bool) -> None:
        for friendly in await self._friendlies.unclosed() if is_first else ():
            self.changed(friendly.server_id)
        await self._friendlies.collect_results(self.changed)

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        for friendly in await self._friendlies.unclosed(server_id):
            posts = await posts_of(self.database, server_id, f"{_KIND} {server_id} {friendly.id}")
            card, started, result = (
                f"{friendly.id} {what}" for what in ("card", "started", "result")
            )
            if card in posts:
                await drawing.post(friendly.channel_id, card, posts[card], _card(friendly))
            if friendly.state is FriendlyState.ACCEPTED or started in posts:
                await drawing.post(
                    friendly.channel_id, started, posts.get(started), _started(friendly)
                )
            if friendly.result_id and not (result in posts and posts[result].message_id):
                await drawing.post_result(
                    friendly.channel_id, result, posts.get(result), friendly.result_id
                )
            if not (friendly.is_live or drawing.is_owed):
                await self._friendlies.close(friendly.id)
                await forget_posts(self.database, server_id, f"{_KIND} {server_id} {friendly.id}")

    @app_commands.command()
    @app_commands.autocomplete(pool=suggest_pools)
    async def challenge(
        self,
        interaction: Interaction,
        opponent: discord.Member | None = None,
        clock: str = "10+5",
        rated: bool = True,
        colour: Literal["white", "black"] | None = None,
        pool: str | None = None,
    ) -> None:
        """Challenge a member, or anybody, to a game on Lichess

        Args:
            opponent: Leave it out, and anybody may accept
            clock: Such as 10+5, or 3 days for each move (10+5 if left out)
            rated: False: the game moves no club rating
            colour: Yours. Drawn by lot, if left out
            pool: The rating pool, if the club has several
        """
        server_id, channel_id = server_of(interaction), interaction.channel_id or 0
        if opponent and opponent.bot:
            raise KibitzError("That is a bot. Challenge a member.")
        if not may_post(interaction):
            raise KibitzError("Use this in a channel where you may write.")
        require_posting(self.bot, channel_id, "here, to post the result")
        asking = self._friendlies.ask(
            (server_id, channel_id),
            member(interaction.user),
            member(opponent) if opponent else None,
            clock,
            is_rated=rated,
            pool=pool,
            as_white=colour and colour == "white",
        )
        friendly = await in_time(interaction, asking)
        if message_id := await send(interaction, _card(friendly)):
            where = (channel_id, message_id)
            await self.adopt(server_id, server_id, f"{friendly.id} card", where, _card(friendly))


@routes.ACCEPT_FRIENDLY.handler
@responds_privately
async def _accept(interaction: Interaction, friendly_id: int, is_rated: bool) -> Reply:
    bot, server_id, who = interaction.client, server_of(interaction), member(interaction.user)
    friendly = await bot.services.friendlies.accept(server_id, friendly_id, who, is_rated)
    await bot.cog(Challenges).show(server_id, server_id)
    colour = "black" if friendly.challenger_is_white else "white"
    return note(
        f"You have {colour.title()}.", [link("Open the game", f"{friendly.url}?color={colour}")]
    )


@routes.CALL_OFF_FRIENDLY.handler
@responds_privately
async def _call_off(interaction: Interaction, friendly_id: int) -> Reply:
    bot, server_id = interaction.client, server_of(interaction)
    friendly = await bot.services.friendlies.call_off(
        server_id, friendly_id, member(interaction.user)
    )
    await bot.cog(Challenges).show(server_id, server_id)
    return note(_ENDINGS[friendly.state])


def _terms(friendly: Friendly) -> str:
    clock = friendly.clock + " a move" * ("+" not in friendly.clock)
    rated = (
        "rated in the club" if friendly.pool == MAIN_POOL else f"rated in {plain(friendly.pool)}"
    )
    return f"{clock} on Lichess · {rated if friendly.is_rated else 'not rated'}"


def _card(friendly: Friendly) -> Reply:
    title = f"{plain(friendly.challenger)} challenges {plain(friendly.opponent or 'anybody')}"
    if friendly.state is not FriendlyState.ASKED:
        return Reply(
            embed(title, _terms(friendly), _ENDINGS.get(friendly.state, "Accepted."), colour=GREY)
        )
    colour = "White" if friendly.challenger_is_white else "Black"
    shown = embed(
        title,
        _terms(friendly),
        f"{plain(friendly.challenger)} has {colour}. It ends {relative(friendly.due_at)}.",
        footer="You need your Lichess name in /link.",
    )
    row = [
        button(
            "Accept", routes.ACCEPT_FRIENDLY.id(friendly.id, friendly.is_rated), ButtonStyle.success
        )
    ]
    row += [
        button("Accept, but not rated", routes.ACCEPT_FRIENDLY.id(friendly.id, False))
    ] * friendly.is_rated
    row.append(
        button(
            "Decline or withdraw" if friendly.opponent_id else "Withdraw",
            routes.CALL_OFF_FRIENDLY.id(friendly.id),
        )
    )
    asked = list(filter(None, [friendly.opponent_id]))
    return Reply(shown, [row], text=f"{mentions(asked)}, a game?" * bool(asked), ping=asked)


def _started(friendly: Friendly) -> Reply:
    names = [plain(friendly.challenger), plain(friendly.opponent or "")]
    white, black = names if friendly.challenger_is_white else names[::-1]
    title = f"⚪ {white} v ⚫ {black}"
    if friendly.state is not FriendlyState.ACCEPTED:
        return Reply(embed(title, _terms(friendly), _ENDINGS[friendly.state], colour=GREY))
    shown = embed(
        title,
        _terms(friendly),
        "Only these two can join. I take the result when the game ends.",
        colour=GREEN,
    )
    row = [
        link(f"Play {colour.title()}", f"{friendly.url}?color={colour}")
        for colour in ("white", "black")
    ]
    asker = [friendly.challenger_id]
    return Reply(shown, [row], text=f"{mentions(asker)}, your challenge is accepted.", ping=asker)


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Challenges(bot))
