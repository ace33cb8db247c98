"""Keep each event's messages true to what is stored, whenever the bot was stopped.

Nothing else posts a round. It is stored first, and whatever is stored and not shown gets posted.
"""

import zlib

from bot.app import Kibitz
from bot.runtime.tasks import CatchUp
from bot.storage.notes import Post, posts_of
from bot.tournaments import store
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Event
from bot.tournaments.store import load
from cogs.common.replies import GREY, Reply, embed, plain
from cogs.common.standing_messages import Drawing, PollingKeeper
from cogs.tournament.bracket import overtaken_reply
from cogs.tournament.notices import (
    check_in_reply,
    entries_reply,
    reminder_reply,
    round_reply,
    tiebreak_reply,
    tiebreaks_in,
)
from cogs.tournament.prizes import podium_reply

_SETTLE_SECONDS = 1  # a burst of results makes one edit
_KIND, ENTRIES = "event", "entries"
# What takes the place of a message that no longer applies. The other kinds are never redrawn.
_GONE = {
    ENTRIES: "This tournament was undone, or replaced by an import.",
    "check-in": "Check-in is closed.",
    "round": "This round was taken back.",
    "tiebreak": "This tie-break is no longer needed.",
    "overtaken": "The bracket agrees with the results again.",
    "podium": "These results have been corrected, or the event has been reopened.",
}


class Noticeboard(PollingKeeper):
    """Its keys are events. One stays stale until all of it is shown."""

    def __init__(self, bot: Kibitz) -> None:
        super().__init__(bot, _KIND, settle_seconds=0)
        self._services, self._servers = bot.services, CatchUp(self._show_stale, _SETTLE_SECONDS)
        self._services.ledger.subscribe(self._servers.changed)

    async def cog_unload(self) -> None:
        await self._servers.close()
        await super().cog_unload()

    async def look(self, is_first: bool) -> None:
        await store.mark_overdue(self.database)
        for event_id, server_id in (await store.stale_events(self.database)).items():
            if not self.is_owed(event_id):
                self._servers.changed(server_id)
        await self._services.tournaments.online_boards.collect_results()

    async def _show_stale(self, server_id: int) -> None:
        for event_id in await store.stale_events(self.database, server_id):
            await self.show(server_id, event_id)

    async def draw(self, event_id: int, drawing: Drawing) -> None:
        if event_id not in await store.stale_events(self.database, drawing.server_id):
            return
        event = await self._load(drawing.server_id, event_id)
        # An erasure first takes its member's last result, which is posted nameless.
        for user_id in [entrant.user_id for entrant in event.entrants]:
            if (erasure := self._services.erasing.of(user_id)).locked():
                async with erasure:
                    event = await self._load(drawing.server_id, event_id)
        left = await posts_of(self.database, drawing.server_id, f"{_KIND} {event_id}")
        if event.state is not EventState.UNDONE:
            await self._draw_current(drawing, event, left)
        for subject, post in left.items():
            if post.message_id and (words := _GONE.get(subject.split()[0])):
                reply = Reply(embed(plain(event.name), words, colour=GREY))
                await drawing.post(event.channel_id, subject, post, reply)
        if not drawing.is_owed:
            await store.mark_shown(self.database, event_id, event.revision)

    async def _draw_current(self, drawing: Drawing, event: Event, left: dict[str, Post]) -> None:
        """Each message that applies is taken out of `left`."""

        async def post(subject: str, reply: Reply) -> Post | None:
            return await drawing.post(event.channel_id, subject, left.pop(subject, None), reply)

        def is_unsent(subject: str) -> bool:
            return subject not in left or not left[subject].message_id

        # A section that was split off has no command's answer for its entry list.
        if ENTRIES in left or (event.section and not event.rounds):
            await post(ENTRIES, entries_reply(event))
        server_id, is_on = drawing.server_id, event.state is EventState.OPEN
        current = next((each for each in event.rounds if each.unsettled), None)
        for each in event.rounds:
            is_news = is_on and (each.published_at is not None or each is current)
            if (subject := f"round {each.id}") in left or is_news:
                await post(subject, round_reply(event, each))
            late = [board for board in each.games if not board.has_result]
            if is_on and each.is_overdue and late and is_unsent(subject := f"reminder {each.id}"):
                await post(subject, reminder_reply(event, each, late))
            for board in (b for b in each.games if b.was_watched):
                if (result_id := board.result_id) and is_unsent(subject := f"game {board.id}"):
                    await drawing.post_result(
                        event.channel_id, subject, left.pop(subject, None), result_id
                    )
            for games in tiebreaks_in(event, each):
                if (subject := f"tiebreak {games[0].id}") in left or (is_on and not games[0].marks):
                    await post(subject, tiebreak_reply(event, each, games))
        if warning := overtaken_reply(event):
            await post(f"overtaken {event.rounds[-1].id}", warning)
        if event.is_checking_in:
            await post(f"check-in {event.check_in}", check_in_reply(event))
        if event.is_over and event.state is not EventState.CANCELLED:
            table = await self._services.tournaments.director.table(event, server_id)
            # A correction that changes who stands on it is news, and gets a message of its own.
            top = str([(row.place, row.entrant.id) for row in table.places if row.place <= 3])
            await post(f"podium {zlib.crc32(top.encode())}", podium_reply(table))

    async def _load(self, server_id: int, event_id: int) -> Event:
        async with self._services.ledger.read(server_id) as reader:
            return await load(reader, event_id, even_undone=True)
