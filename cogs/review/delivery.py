"""Discord's part in a job: its first message, its progress, and the review in the end."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import asdict, replace

import discord
from discord.ext import commands

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.review.build import build_review
from bot.review.jobs import Focus, Job, OutOfReachError, Reviewed
from bot.review.queue import Ticket
from bot.review.review import Review
from bot.review.service import AcceptedJob
from bot.runtime.processes import Turns
from bot.scoring.labels import Scheme
from bot.storage.database import StorageError
from cogs.common import routes
from cogs.common.messages import OUTAGE, may_pass
from cogs.common.replies import Reply, note
from cogs.common.responding import explain, updates
from cogs.common.routes import Interaction
from cogs.review.destination import (
    Destination,
    deliver,
    find_first_message,
    remove_first_message,
    rewrite,
)
from cogs.review.summary import deepening_reply, progress_reply, summary_reply

_log = logging.getLogger(__name__)
_EDIT_SECONDS, _QUEUED_EDIT_SECONDS, _POLL_SECONDS = 2, 10, 0.1
_NEAR_THE_FRONT = 3
_CANCELLED = "Review cancelled."


class DiscordDelivery(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._reviews = bot, bot.services.review.service
        self._drawing = Turns()

    async def cog_load(self) -> None:
        await self._reviews.resume(self)

    async def cog_unload(self) -> None:
        await self._reviews.close()

    async def first_reply(self, accepted: AcceptedJob) -> Reply:
        if accepted.ready:
            return await self._reply(accepted.job, accepted.ready)
        return await self._waiting(accepted.job, accepted.ticket.place if accepted.ticket else 0)

    async def _waiting(
        self, job: Job, place: int, done: float = 0, provisional: Review | None = None
    ) -> Reply:
        if earlier := await self._earlier(job):
            return await deepening_reply(self._bot, job, earlier, place, done)
        return await progress_reply(job, place, done, provisional)

    async def _earlier(self, job: Job, *remarks: str) -> Reviewed | None:
        """The review that a deeper one is to replace, in the same message."""
        reviewer = self._bot.services.review.reviewer
        if not job.earlier_id or not (stored := await reviewer.store.get(job.earlier_id)):
            return None
        return Reviewed(stored.id, await reviewer.review(stored, job.request.scheme), None, remarks)

    async def hand_over(self, accepted: AcceptedJob, posting: Awaitable[int | None]) -> None:
        """`posting` posts the first reply, and gives its message's id."""

        async def posted() -> bool:
            try:
                return _note_message(accepted.job, await posting)
            except (discord.HTTPException, *OUTAGE) as error:
                _log.warning("Review %d has no first message: %s", accepted.job.id, error)
                return False

        await self._reviews.hand_over(accepted, posted())

    async def locate(self, job: Job) -> None:
        if (to := Destination.of_job(job)).message_id is None:
            _note_message(job, await find_first_message(self._bot, to))

    async def show_progress(self, job: Job, ticket: Ticket) -> None:
        """Returns once the analysis is done, or its message is out of reach."""
        shown, edited, pictured = (ticket.place, 0), time.monotonic(), False
        while not (job.is_fill_in or ticket.outcome.done()):
            far_back = ticket.place > _NEAR_THE_FRONT
            await asyncio.wait([ticket.outcome], timeout=1 if far_back else _POLL_SECONDS)
            progress = ticket.progress
            state = (ticket.place, int(progress.done * 10))
            pause = _QUEUED_EDIT_SECONDS if far_back else _EDIT_SECONDS
            rested = time.monotonic() - edited > pause
            provisional = None if job.earlier_id else progress.provisional
            first_look = None if pictured else provisional
            if ticket.outcome.done() or not (first_look or (rested and state != shown)):
                continue
            # Many who wait for one game would fill every thread, and starve the event loop.
            async with self._drawing.of(job.request.work_key):
                if ticket.outcome.done():
                    return
                review, game, scheme = None, job.request.game, job.request.scheme
                if provisional:
                    review = await asyncio.to_thread(build_review, game, provisional, scheme)
                reply = await self._waiting(job, ticket.place, progress.done, review)
            with suppress(*OUTAGE):
                if not await rewrite(self._bot, Destination.of_job(job), reply):
                    return
            shown, edited, pictured = state, time.monotonic(), review is not None

    async def deliver(self, job: Job, outcome: Reviewed | Exception) -> None:
        if isinstance(outcome, Exception) and job.earlier_id:
            remark = f"The deeper look failed. {explain(outcome).text}"
            outcome = await self._earlier(job, remark) or outcome
        to, reply = Destination.of_job(job), await self._reply(job, outcome)
        is_posted = job.is_fill_in and to.message_id is not None
        if is_posted and isinstance(outcome, Exception):
            return
        try:
            await (rewrite if is_posted else deliver)(self._bot, to, reply)
        except (discord.HTTPException, *OUTAGE) as error:
            if may_pass(error):
                raise OutOfReachError(repr(error)) from error
            _log.exception("Discord refused review %d", job.id)
            await remove_first_message(self._bot, to)

    async def withdraw(self, job: Job) -> None:
        if job.is_fill_in:
            return
        to, earlier = Destination.of_job(job), await self._earlier(job)
        reply = await self._reply(job, earlier) if earlier else note(_CANCELLED)
        try:
            # Once its token has expired, the message can still be edited in its channel.
            for way in dict.fromkeys((to, replace(to, token=None))):
                if await rewrite(self._bot, way, reply):
                    return
            if not earlier:
                await remove_first_message(self._bot, to)
        except OUTAGE as error:
            raise OutOfReachError(repr(error)) from error

    async def _reply(self, job: Job, outcome: Reviewed | Exception) -> Reply:
        if isinstance(outcome, Exception):
            return explain(outcome)
        try:
            return await summary_reply(self._bot, outcome, job.focus, job.origin.server)
        except StorageError:
            raise  # worth another try
        except Exception as error:
            return explain(error)


def _note_message(job: Job, message_id: int | None) -> bool:
    job.origin.destination = asdict(replace(Destination.of_job(job), message_id=message_id))
    return message_id is not None


async def _cancel_job(interaction: Interaction, job_id: int, asker_id: int) -> None:
    if interaction.user.id != asker_id and not interaction.permissions.manage_guild:
        raise KibitzError("Only whoever asked for this review can cancel it.")
    await interaction.client.services.review.service.cancel(job_id)


@routes.CANCEL.handler
@updates
async def _cancel(interaction: Interaction, job_id: int, asker_id: int) -> Reply:
    await _cancel_job(interaction, job_id, asker_id)
    return note(_CANCELLED)


@routes.STOP_DEEPER.handler
@updates
async def _stop_deeper(
    interaction: Interaction, review_id: str, scheme: Scheme, job_id: int, asker_id: int
) -> Reply:
    await _cancel_job(interaction, job_id, asker_id)
    bot = interaction.client
    reviewed = Reviewed(review_id, await bot.services.review.reviewer.load(review_id, scheme))
    return await summary_reply(bot, reviewed, Focus(), interaction.guild_id)
