"""Keep each event's messages true to what is stored, whenever the bot was stopped.

Nothing else posts a round. It is stored first, and whatever is stored and not shown gets posted.
"""

import hashlib
import json
import logging
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import discord
from discord.ext import commands, tasks

from bot.app import Kibitz
from bot.club.results.posted import Posted
from bot.club.results.reporting import RatedResult, rated_result
from bot.club.values import WAITING, EventState
from bot.errors import KibitzError
from bot.runtime.processes import Turns
from bot.runtime.tasks import CatchUp
from bot.tournaments import posts
from bot.tournaments.event import Event
from bot.tournaments.posts import Post
from bot.tournaments.store import load
from cogs.common import messages
from cogs.common.outages import OUTAGE, may_pass
from cogs.common.permissions import blocking
from cogs.common.replies import GREY, Reply, embed, plain
from cogs.common.results import result_reply
from cogs.common.standing_messages import Redrawing
from cogs.tournament.notices import check_in_reply, entries_reply, reminder_reply, round_reply
from cogs.tournament.standings import podium_reply

_log = logging.getLogger(__name__)
_SETTLE_SECONDS = 1  # a burst of results makes one edit
_ENTRIES = "entries"
# What takes the place of a message that no longer applies. The other kinds are never redrawn.
_GONE = {
    _ENTRIES: "This tournament was undone, or replaced by an import.",
    "check-in": "Check-in is closed.",
    "round": "This round was taken back.",
    "podium": "These results have been corrected, or the event has been reopened.",
}


class _Wanted(NamedTuple):
    subject: str
    reply: Reply
    may_post: bool = True  # or else it is only kept up to date
    result_id: int | None = None


class Noticeboard(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._services, self._database = bot, bot.services, bot.services.database
        self._seconds, self._turns = self._services.settings.lichess.poll_seconds, Turns()
        self._catch_up = CatchUp(self.refresh, _SETTLE_SECONDS)
        self._retrying = Redrawing(bot, "event", self._show_if_stale, 0, self._seconds)
        self._services.ledger.subscribe(self._catch_up.changed)

    async def cog_load(self) -> None:
        self._tick.change_interval(seconds=self._seconds)
        self._tick.start()

    async def cog_unload(self) -> None:
        self._tick.cancel()
        await self._catch_up.close()
        await self._retrying.close()

    @tasks.loop()
    async def _tick(self) -> None:
        await self._bot.wait_until_ready()
        try:
            await posts.mark_overdue(self._database)
            for event_id, server_id in (await posts.stale_events(self._database)).items():
                if not self._retrying.is_owed(event_id):
                    self._catch_up.changed(server_id)
            await self._services.tournaments.online_boards.collect_results()
        except KibitzError as error:
            _log.warning("Tournaments cannot be looked after yet: %s", error)
        except Exception:
            _log.exception("Looking after the tournaments failed")

    async def adopt(self, server_id: int, event: Event, channel_id: int, message_id: int) -> None:
        """The answer to /tournament create is the entry list from now on."""
        post = Post(_ENTRIES, channel_id, time.time(), message_id, _digest(entries_reply(event)))
        await post.note(self._database, server_id, event.id)

    async def refresh(self, server_id: int) -> None:
        for event_id in await posts.stale_events(self._database, server_id):
            await self.show(server_id, event_id)

    async def _show_if_stale(self, event_id: int) -> None:
        if server_id := (await posts.stale_events(self._database)).get(event_id):
            await self.show(server_id, event_id)

    async def show(self, server_id: int, event_id: int) -> bool:
        """False after an outage, or without a permission. The event then stays stale."""
        async with self._turns.of(event_id):
            try:
                event = await self._load(server_id, event_id)
                # An erasure first takes its member's last result, which is posted nameless.
                for user_id in [entrant.user_id for entrant in event.entrants]:
                    if (erasure := self._services.erasing.of(user_id)).locked():
                        async with erasure:
                            event = await self._load(server_id, event_id)
                if await self._show(server_id, event):
                    await posts.mark_shown(self._database, event_id, event.revision)
                    if self._retrying.is_owed(event_id):
                        self._retrying.changed(event_id)  # which finds it shown, and lets go
                    return True
            except (KibitzError, discord.HTTPException, *OUTAGE) as error:
                _log.warning("Cannot show a tournament in server %d yet: %s", server_id, error)
        await self._retrying.owe(event_id, server_id)
        return False

    async def _load(self, server_id: int, event_id: int) -> Event:
        async with self._services.ledger.read(server_id) as reader:
            return await load(reader, event_id, even_undone=True)

    async def _show(self, server_id: int, event: Event) -> bool:
        shown = await posts.posts_of(self._database, server_id, event.id)
        left, is_whole = dict(shown), True
        async for wanted in self._wanted(server_id, event, shown):
            is_whole &= await self._put(server_id, event, wanted, left.pop(wanted.subject, None))
        for subject, post in left.items():
            if post.message_id and (words := _GONE.get(subject.split()[0])):
                reply = Reply(embed(plain(event.name), words, colour=GREY))
                is_whole &= await self._put(server_id, event, _Wanted(subject, reply), post)
        return is_whole

    async def _wanted(
        self, server_id: int, event: Event, shown: dict[str, Post]
    ) -> AsyncIterator[_Wanted]:
        def is_unsent(subject: str) -> bool:
            return subject not in shown or not shown[subject].message_id

        if event.state is EventState.UNDONE:
            return
        yield _Wanted(_ENTRIES, entries_reply(event), may_post=False)
        is_on = event.state is EventState.OPEN
        current = next((each for each in event.rounds if each.unsettled), None)
        for each in event.rounds:
            is_news = is_on and (each.published_at is not None or each is current)
            yield _Wanted(f"round {each.id}", round_reply(event, each), is_news)
            late = [board for board in each.games if not board.has_result]
            if is_on and each.is_overdue and late and is_unsent(subject := f"reminder {each.id}"):
                yield _Wanted(subject, reminder_reply(event, each, late))
            for board in (b for b in each.games if b.was_watched):
                if board.result_id and is_unsent(subject := f"game {board.id}"):
                    async with self._services.ledger.read(server_id) as reader:
                        reply = _game_reply(await rated_result(reader, board.result_id))
                    waiting = board.result_id if board.result_state in WAITING else None
                    yield _Wanted(subject, reply, result_id=waiting)
        if event.is_checking_in:
            yield _Wanted(f"check-in {event.check_in}", check_in_reply(event))
        if event.is_over and event.state is not EventState.CANCELLED:
            table = await self._services.tournaments.director.table(event, server_id)
            # A correction that changes who stands on it is news, and gets a message of its own.
            top = str([(row.place, row.entrant.id) for row in table.places if row.place <= 3])
            yield _Wanted(f"podium {zlib.crc32(top.encode())}", podium_reply(table))

    async def _put(self, server_id: int, event: Event, wanted: _Wanted, post: Post | None) -> bool:
        """False if it is still to be shown."""
        digest = _digest(wanted.reply)
        channel_id = post.channel_id if post and post.message_id else event.channel_id
        is_current = post.digest == digest if post else not wanted.may_post
        if is_current or not channel_id:
            return True
        if blocking(self._bot, channel_id):
            return False
        try:
            if post and not post.message_id:
                sent = await messages.sent_before_a_kill(
                    self._bot, post.channel_id, wanted.reply, post.begun_at
                )
                post = replace(post, message_id=sent)
            if post and post.message_id:
                with suppress(discord.NotFound):  # somebody deleted it
                    await messages.redraw(self._bot, post.channel_id, post.message_id, wanted.reply)
            else:
                post = await self._send(server_id, event.id, channel_id, wanted)
        except discord.HTTPException as error:
            if may_pass(error):
                raise
            _log.warning("Cannot show a tournament in server %d: %s", server_id, error)
            # A channel that is gone stays so. Moving the event to another posts it there.
            return isinstance(error, discord.NotFound)
        await replace(post, digest=digest).note(self._database, server_id, event.id)
        return True

    async def _send(self, server_id: int, event_id: int, channel_id: int, wanted: _Wanted) -> Post:
        post = Post(wanted.subject, channel_id, time.time())
        await post.note(self._database, server_id, event_id)
        subject = f"{event_id} {wanted.subject}"
        message_id = await messages.post(self._bot, channel_id, wanted.reply, subject)
        if wanted.result_id:
            reply = Posted(server_id, wanted.result_id, channel_id, message_id, WAITING[0])
            await reply.watch(self._database)
        return replace(post, message_id=message_id)


def _game_reply(played: RatedResult) -> Reply:
    """A player who had reported the game is told too, as Lichess may have overruled them."""
    reply, result = result_reply(played), played.result
    reporter = result.reporter_id
    if not reporter or reporter not in (result.first.user_id, result.second.user_id):
        return reply
    text = f"{reply.text}\n<@{reporter}>, you reported this game. This is its result on Lichess."
    return replace(reply, text=text.strip(), ping=[*reply.ping, reporter])


def _digest(reply: Reply) -> str:
    controls = [component.to_component_dict() for row in reply.rows for component in row]
    shown = [reply.text, reply.embed and reply.embed.to_dict(), controls]
    return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:16]


def noticeboard(bot: Kibitz) -> Noticeboard:
    found = bot.get_cog(Noticeboard.__name__)
    assert isinstance(found, Noticeboard)
    return found
