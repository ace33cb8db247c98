"""The life of a review, for every front end: accept, store, queue, resume, cancel and deliver."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bot.analysis import Analysis, Effort
from bot.errors import KibitzError
from bot.games.game import Game
from bot.games.privacy import game_without
from bot.review.jobs import Delivery, Job, JobStore, OutOfReachError, Reviewed
from bot.review.queue import AnalysisWork, Priority, QueueFullError, ReviewQueue, Ticket
from bot.review.reviewer import Request, Reviewer
from bot.review.store import StoredReview
from bot.runtime.idle_time import IdleTime
from bot.runtime.tasks import Spacing, Tasks
from bot.scoring.labels import Scheme
from bot.storage.database import StorageError

_log = logging.getLogger(__name__)
_RETRY_SECONDS = (2, 10, 60, 300, 900)
_SECONDS_APART = 0.1  # many who wait for one analysis would all be drawn at the same moment
_LONGEST_WAIT_SECONDS = 60
_HURRIED = "The wait was over a minute, so this is a quick review. Press Deeper for a closer look."


@dataclass(eq=False)
class AcceptedJob:
    """A job under way. Pass it to `hand_over`."""

    job: Job
    delivery: Delivery
    ready: Reviewed | None = None  # what can be shown at once
    ticket: Ticket | None = None  # None if nothing is left to analyse
    task: asyncio.Task[None] | None = None  # that sees it through, once it is handed over


class ReviewService:
    def __init__(
        self, reviewer: Reviewer, queue: ReviewQueue, store: JobStore, idle_time: IdleTime
    ) -> None:
        self._reviewer, self._queue, self._store = reviewer, queue, store
        self._idle_time = idle_time
        self._under_way: dict[int, AcceptedJob] = {}
        self._tasks, self._spacing = Tasks(), Spacing(_SECONDS_APART)

    async def resume(self, delivery: Delivery) -> None:
        """Take up the jobs that were stored when the process last ended, room or no room."""
        for job in await self._store.all():
            accepted = AcceptedJob(job, delivery, ticket=self._join(job))
            self._under_way[job.id] = accepted
            accepted.task = self._tasks.start(self._see_through(accepted, is_resumed=True))
        if self._under_way:
            _log.info("Resuming %d reviews", len(self._under_way))

    async def close(self) -> None:
        """Stored jobs stay stored."""
        await self._tasks.close()

    async def accept(self, job: Job, delivery: Delivery, *, fresh: bool = False) -> AcceptedJob:
        """Raises if the queue has no room. `fresh` ignores earlier reviews."""
        with self._idle_time.busy():
            stored = None if fresh else await self._reviewer.ready(job.request)
            if not stored and self._must_hurry(job):
                job.request = replace(job.request, effort=Effort.QUICK)
                job.remarks = (*job.remarks, _HURRIED)
                stored = None if fresh else await self._reviewer.ready(job.request)
            ready = await self._reviewed(job, stored) if stored else None
        accepted = AcceptedJob(job, delivery, ready)
        if not stored or not stored.analysis.effort:
            try:
                self._queue.require_room(job.origin.member)
                accepted.ticket = self._join(job)
            except QueueFullError:
                if not stored:
                    raise
        try:
            if accepted.ticket:
                await self._store.add(job)
        except BaseException:
            self._leave_queue(accepted)
            raise
        self._under_way[job.id] = accepted
        return accepted

    async def hand_over(
        self, accepted: AcceptedJob, posting: Awaitable[bool] | None = None
    ) -> None:
        """`posting` shows what there is so far, notes where in the job, and says if it could.

        Whatever becomes of it, the review is delivered.
        """
        job, is_posted = accepted.job, False
        try:
            is_posted = posting is not None and await posting
        except Exception:
            _log.exception("The first message of review %d failed", job.id)
        with suppress(StorageError):
            if accepted.ticket and is_posted:
                await self._store.redirect(job)
            elif not (accepted.ticket or is_posted) and job.id in self._under_way:
                await self._store.add(job)
        if job.id not in self._under_way:
            if not accepted.ready:
                await self._withdraw(accepted)
        elif accepted.ticket or not is_posted:
            accepted.task = self._tasks.start(self._see_through(accepted))
        else:
            del self._under_way[job.id]

    async def analyse_when_idle(self, request: Request, member: int) -> Analysis:
        """For a caller that stores its own jobs. In its share, it takes turns as a server does."""

        async def attempt(is_its_share: bool) -> Analysis:
            priority = Priority.INTERACTIVE if is_its_share else Priority.BACKGROUND
            ticket = self._queue.join_unasked(self._work(request), member, priority)
            try:
                return await asyncio.shield(ticket.outcome)
            finally:
                self._queue.leave(ticket)

        return await self._idle_time.run(attempt)

    async def cancel(self, job_id: int) -> None:
        if (accepted := self._under_way.pop(job_id, None)) is None:
            raise KibitzError("That review is no longer waiting.")
        self._leave_queue(accepted)
        if accepted.task:
            accepted.task.cancel()
            await asyncio.wait([accepted.task])
            # Before the job is removed: after a kill in between, it resumes and mends its message.
            await self._withdraw(accepted)
        await self._store.remove(job_id)

    async def cancel_all(self, member: int) -> None:
        await self.cancel_where(lambda job: job.origin.member == member)

    async def cancel_where(self, concerns: Callable[[Job], bool]) -> None:
        for job_id in [key for key, each in self._under_way.items() if concerns(each.job)]:
            if job_id in self._under_way:
                await self.cancel(job_id)

    async def forget(self, account: str) -> None:
        """Reviews of its games go on without its name or their links, which they would store."""
        for job in [accepted.job for accepted in self._under_way.values()]:
            if account in ((game := job.request.game).white.account, game.black.account):
                nameless = Game.from_json(game_without(game.to_json(), account))
                job.request = replace(job.request, game=nameless)
                await self._store.amend(job)

    def relabel(self, concerns: Callable[[Job], bool], scheme: Scheme) -> None:
        """A member switched the scheme of a review that is still being filled in."""
        for accepted in self._under_way.values():
            if concerns(job := accepted.job):
                job.request = replace(job.request, scheme=scheme)

    def _must_hurry(self, job: Job) -> bool:
        request, origin = job.request, job.origin
        if job.names_effort or job.is_fill_in or request.effort is Effort.QUICK:
            return False
        wait = self._queue.seconds_to_wait(
            request.work_key, server=origin.server or origin.member, member=origin.member
        )
        return wait > _LONGEST_WAIT_SECONDS

    def _work(self, request: Request) -> AnalysisWork:
        return AnalysisWork(
            request.work_key, partial(self._reviewer.analyse, request), request.nodes
        )

    def _join(self, job: Job) -> Ticket:
        server, member = job.origin.server, job.origin.member
        return self._queue.join(self._work(job.request), server=server or member, member=member)

    def _leave_queue(self, accepted: AcceptedJob) -> None:
        if accepted.ticket:
            self._queue.leave(accepted.ticket)
        accepted.ticket = None

    async def _see_through(self, accepted: AcceptedJob, is_resumed: bool = False) -> None:
        job = accepted.job
        try:
            if is_resumed:
                await accepted.delivery.locate(job)
            with self._idle_time.busy():
                outcome = await self._outcome(accepted)
            self._leave_queue(accepted)
            deliver = partial(accepted.delivery.deliver, job, outcome)
            is_delivered = await _persisting(job, deliver, (0, *_RETRY_SECONDS))
            if is_delivered and job.origin.destination is not None:
                await self._store.remove(job.id)
        finally:
            self._leave_queue(accepted)
            self._under_way.pop(job.id, None)

    async def _outcome(self, accepted: AcceptedJob) -> Reviewed | Exception:
        job, ticket = accepted.job, accepted.ticket
        if ticket is None:
            assert accepted.ready
            return accepted.ready
        try:
            await accepted.delivery.show_progress(job, ticket)
            analysis = await asyncio.shield(ticket.outcome)
            await self._spacing.wait()
            kept = await self._reviewer.keep(job.request, analysis)
            return await self._reviewed(job, kept, is_new=True)
        except Exception as error:
            _log.warning("Review %d failed: %s", job.id, error)
            # Lichess's scores make a review even without the engine's lines.
            with suppress(StorageError):
                if job.is_fill_in and (stored := await self._reviewer.ready(job.request)):
                    cause = str(error) if isinstance(error, KibitzError) else ""
                    remark = f"The engine's lines could not be added. {cause}".strip()
                    return await self._reviewed(job, stored, remark)
            return error

    async def _withdraw(self, accepted: AcceptedJob) -> None:
        withdraw = partial(accepted.delivery.withdraw, accepted.job)

        async def later() -> None:
            await _persisting(accepted.job, withdraw, _RETRY_SECONDS)

        if not await _persisting(accepted.job, withdraw, pauses=(0,)):
            self._tasks.start(later())

    async def _reviewed(
        self, job: Job, stored: StoredReview, *remarks: str, is_new: bool = False
    ) -> Reviewed:
        reviewer, scheme = self._reviewer, job.request.scheme
        if job.origin.member:
            await reviewer.store.note_asker(stored.id, job.origin.member, is_new)
        earlier = await reviewer.store.get(job.earlier_id) if job.earlier_id else None
        if earlier:
            await reviewer.store.carry_over(earlier.id, stored.id, job.origin.member)
        return Reviewed(
            stored.id,
            await reviewer.review(stored, scheme),
            await reviewer.review(earlier, scheme) if earlier else None,
            (*job.remarks, *remarks),
        )


async def _persisting(job: Job, call: Callable[[], Awaitable[None]], pauses: Sequence[int]) -> bool:
    """Try a delivery after each pause, until it gets through. False if it never does."""
    for pause in pauses:
        await asyncio.sleep(pause)
        try:
            await call()
            return True
        except (OutOfReachError, StorageError) as error:
            _log.warning("Delivering review %d again later: %s", job.id, error)
    return False
