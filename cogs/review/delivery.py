"""See each accepted review through: store it, show its progress, and deliver it once."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord
from discord.ext import commands

from bot.app import Kibitz
from bot.errors import KibitzError
from bot.review.build import build_review
from bot.review.queue import QueueFullError, Ticket
from bot.scoring.labels import Scheme
from bot.storage.database import StorageError
from bot.storage.reviews import StoredReview
from bot.tasks import Tasks
from cogs import _routes as routes
from cogs._cards import Card, note
from cogs._outages import OUTAGE, may_pass
from cogs._replies import explain, update
from cogs._routes import Interaction
from cogs.review.destination import deliver, remove_first_message, rewrite
from cogs.review.jobs import Answer, Job
from cogs.review.summary import progress_card, summary_card

_log = logging.getLogger(__name__)
_EDIT_SECONDS, _QUEUED_EDIT_SECONDS, _POLL_SECONDS = 2, 10, 0.1
_RETRY_SECONDS = (2, 10, 60, 300, 900)
_NEAR_THE_FRONT = 3


class Courier(commands.Cog):
    def __init__(self, bot: Kibitz) -> None:
        self._bot, self._services = bot, bot.services
        self._tasks = Tasks()
        self._following: dict[int, tuple[Job, asyncio.Task[None]]] = {}
        self.intake = asyncio.Semaphore(2)

    async def cog_load(self) -> None:
        for stored in await self._services.jobs.all():
            job = Job.restored(stored)
            self._start(job, self._join(job, accepted=True))
        if self._following:
            _log.info("Resuming %d reviews", len(self._following))

    async def cog_unload(self) -> None:
        await self._tasks.close()

    async def accept(self, job: Job) -> Answer:
        """Raises if the queue has no room. Otherwise pass the answer to `hand_over`."""
        ready = await self._services.reviewer.ready(job.request)
        card = await self._summary(job, ready) if ready else None
        if ready and card and ready.analysis.effort:
            return Answer(card, job)
        try:
            ticket = self._join(job, accepted=False)
        except QueueFullError:
            if card:
                return Answer(card, job)
            raise
        try:
            await self._services.jobs.add(job.stored())
        except BaseException:
            ticket.leave()
            raise
        return Answer(card or await progress_card(job, ticket.place), job, ticket)

    async def hand_over(self, answer: Answer, posting: Awaitable[int | None]) -> None:
        """`posting` posts the answer's card. Even if that fails, the review is delivered."""
        if (job := answer.job) is None:
            await posting
            return
        try:
            job.to = replace(job.to, message_id=await posting)
        except (discord.HTTPException, *OUTAGE) as error:
            _log.warning("The first message of review %d cannot be posted: %s", job.id, error)
        if answer.ticket:
            with suppress(StorageError):
                await self._services.jobs.redirect(job.id, job.stored().destination)
            self._start(job, answer.ticket)
        elif job.to.message_id is None:
            with suppress(StorageError):
                await self._services.jobs.add(job.stored())
            self._tasks.start(self._deliver(job, answer.card))

    async def cancel(self, job_id: int) -> None:
        if job_id not in self._following:
            raise KibitzError("That review is no longer waiting.")
        task = self._following[job_id][1]
        task.cancel()
        await asyncio.wait([task])
        await self._services.jobs.remove(job_id)

    async def cancel_all(self, user_id: int) -> None:
        for job, _ in list(self._following.values()):
            if job.to.user_id == user_id and job.id in self._following:
                await self.cancel(job.id)

    def relabel(self, message_id: int, scheme: Scheme) -> None:
        """A reader switched the scheme of a review that is still being filled in."""
        for job, _ in self._following.values():
            if job.to.message_id == message_id:
                job.request = replace(job.request, scheme=scheme)

    def _join(self, job: Job, accepted: bool) -> Ticket:
        return self._services.queue.join(
            job.request.work_key,
            partial(self._services.reviewer.analyse, job.request),
            server=job.to.server_id or job.to.user_id,
            member=job.to.user_id,
            accepted=accepted,
            charged=not job.is_fill_in,
        )

    def _start(self, job: Job, ticket: Ticket) -> None:
        def ended(_: object) -> None:
            del self._following[job.id]
            ticket.leave()

        task = self._tasks.start(self._follow(job, ticket))
        self._following[job.id] = (job, task)
        task.add_done_callback(ended)

    async def _follow(self, job: Job, ticket: Ticket) -> None:
        reviewer = self._services.reviewer
        try:
            if not job.is_fill_in:
                await self._show_progress(job, ticket)
            analysis = await asyncio.shield(ticket.outcome)
            card = await self._summary(job, await reviewer.keep(job.request, analysis))
        except Exception as error:
            _log.warning("Review %d failed: %s", job.id, error)
            # Lichess's scores make a review even without the engine's lines.
            ready = await reviewer.ready(job.request) if job.is_fill_in else None
            card = await self._summary(job, ready) if ready else explain(error)
        await self._deliver(job, card)

    async def _deliver(self, job: Job, card: Card) -> None:
        is_posted = job.is_fill_in and job.to.message_id is not None
        for pause in _RETRY_SECONDS:
            try:
                await (rewrite if is_posted else deliver)(self._bot, job.to, card)
            except (discord.HTTPException, *OUTAGE) as error:
                if may_pass(error):
                    _log.warning("Delivering review %d again in %d s: %r", job.id, pause, error)
                    await asyncio.sleep(pause)
                    continue
                _log.exception("Discord refused review %d", job.id)
                await remove_first_message(self._bot, job.to)
            await self._services.jobs.remove(job.id)
            return

    async def _show_progress(self, job: Job, ticket: Ticket) -> None:
        """Returns once the analysis is done, or its message is out of reach."""
        shown, edited, pictured = (ticket.place, 0), time.monotonic(), False
        while not ticket.outcome.done():
            far_back = ticket.place > _NEAR_THE_FRONT
            await asyncio.wait([ticket.outcome], timeout=1 if far_back else _POLL_SECONDS)
            progress = ticket.progress
            state = (ticket.place, int(progress.done * 10))
            rested = time.monotonic() - edited > (
                _QUEUED_EDIT_SECONDS if far_back else _EDIT_SECONDS
            )
            first_look = None if pictured else progress.provisional
            if ticket.outcome.done() or not (first_look or (rested and state != shown)):
                continue
            review = None
            if glance := progress.provisional:
                request = job.request
                review = await asyncio.to_thread(build_review, request.game, glance, request.scheme)
            card = await progress_card(job, ticket.place, progress.done, review)
            with suppress(*OUTAGE):
                if not await rewrite(self._bot, job.to, card):
                    return
            shown, edited, pictured = state, time.monotonic(), review is not None

    async def _summary(self, job: Job, stored: StoredReview) -> Card:
        reviewer, scheme = self._services.reviewer, job.request.scheme
        await reviewer.store.add_reader(stored.id, job.to.user_id)
        earlier = job.earlier_id and await reviewer.store.get(job.earlier_id)
        return await summary_card(
            self._bot,
            stored.id,
            await reviewer.review(stored, scheme),
            job.focus,
            job.to.server_id,
            await reviewer.review(earlier, scheme) if earlier else None,
            job.remarks,
        )


def courier(bot: Kibitz) -> Courier:
    found = bot.get_cog(Courier.__name__)
    assert isinstance(found, Courier)
    return found


@routes.CANCEL.handler
async def _cancel(interaction: Interaction, job_id: int, asker_id: int) -> None:
    if interaction.user.id != asker_id and not interaction.permissions.manage_guild:
        raise KibitzError("Only whoever asked for this review can cancel it.")

    async def cancelled() -> Card:
        await courier(interaction.client).cancel(job_id)
        return note("Review cancelled.")

    await update(interaction, cancelled())
