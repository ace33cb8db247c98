"""Keep each ladder to its deadlines, and its pinned table and challenges true to what is stored."""

import asyncio
from contextlib import suppress

import discord
from discord.ext import commands

from bot.app import Kibitz
from bot.ladders.deadlines import kept_to_time, seconds_to_next_deadline
from bot.ladders.ladder import Ladder
from bot.ladders.store import ladders_to_show
from bot.storage.notes import Post
from bot.tournaments.store import mark_shown
from cogs.common.events import pinging
from cogs.common.replies import GREY, Reply, embed, plain
from cogs.common.standing_messages import Drawing, Keeper
from cogs.ladder.notices import challenge_reply, news_of, table_reply

_KIND = "ladders"
_LATEST = 50  # challenges whose messages follow a correction


class LadderNoticeboard(Keeper):
    """Its keys are servers. A post's subject is a ladder's id, and then what it is."""

    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, _KIND, settle_seconds=1)
        self._ledger, self._alarms = bot.services.ledger, dict[int, asyncio.TimerHandle]()
        self._ledger.subscribe(self.changed)

    async def cog_unload(self) -> None:
        for alarm in self._alarms.values():
            alarm.cancel()
        await super().cog_unload()

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        for each in await ladders_to_show(self.database):
            self.changed(each.server_id)

    async def draw(self, server_id: int, drawing: Drawing) -> None:
        for each in await ladders_to_show(self.database, server_id):
            posts = await self.posts_about(server_id, each.id)
            if each.is_undone:
                undone = Reply(embed("No ladder", "This ladder was undone.", colour=GREY))
                await drawing.replace_all(posts.values(), undone)
            else:
                ladder = await kept_to_time(self._ledger, server_id, each.id)
                self._set_alarm(server_id, ladder)
                await self._draw(drawing, ladder, posts)
            if not drawing.is_owed:
                await mark_shown(self.database, each.id, each.revision)

    def _set_alarm(self, server_id: int, ladder: Ladder) -> None:
        if alarm := self._alarms.pop(ladder.event.id, None):
            alarm.cancel()
        if seconds := seconds_to_next_deadline(ladder):
            # At least hourly, since a host that sleeps stops the loop's clock.
            wait = min(seconds, 3600)
            loop = asyncio.get_running_loop()
            self._alarms[ladder.event.id] = loop.call_later(wait, self.changed, server_id)

    async def _draw(self, drawing: Drawing, ladder: Ladder, posts: dict[str, Post]) -> None:
        event = ladder.event

        async def post(what: str, reply: Reply) -> Post | None:
            return await drawing.post(
                event.channel_id, f"{event.id} {what}", posts.get(what), reply
            )

        def is_unsent(what: str) -> bool:
            return what not in posts or not posts[what].message_id

        table, number = table_reply(ladder), ladder.rules.tables
        for what in (
            what for what in posts if what.startswith("table ") and what != f"table {number}"
        ):
            await post(what, Reply(embed(plain(event.name), "This table has moved.", colour=GREY)))
        if (sent := await post(f"table {number}", table)) and is_unsent(f"table {number}"):
            await self._pin(sent)
        standing = {f"challenge {found.board.id}" for found in ladder.challenges}
        for what in (
            what for what in posts if what.startswith("challenge ") and what not in standing
        ):
            await post(
                what, Reply(embed("No challenge", "It was withdrawn or called off.", colour=GREY))
            )
        for found in (
            each
            for each in ladder.challenges
            if each.is_open or each.number > len(event.rounds) - _LATEST
        ):
            if found.is_open or f"challenge {found.board.id}" in posts:
                card = pinging(
                    [found.defender], "you are challenged.", challenge_reply(ladder, found)
                )
                await post(f"challenge {found.board.id}", card)
            for what, reply in news_of(ladder, found).items():
                if is_unsent(what):
                    await post(what, reply)
            if (
                found.board.was_watched
                and found.board.result_id
                and is_unsent(what := f"game {found.board.id}")
            ):
                subject = f"{event.id} {what}"
                await drawing.post_result(
                    event.channel_id, subject, posts.get(what), found.board.result_id
                )

    async def _pin(self, post: Post) -> None:
        channel = self.bot.get_partial_messageable(post.channel_id)
        with suppress(discord.HTTPException):  # it lacks the permission, or the channel is full
            await channel.get_partial_message(post.message_id or 0).pin()
