"""From what a member brought to a job, or to a question that waits for their answer."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, TypeVar

from pydantic import Field

from bot.accounts.store import AccountStore
from bot.analysis import Analysis, Effort
from bot.errors import KibitzError, Option, Question, remarking
from bot.games.examine import Picker
from bot.games.game import FoundGame, Game
from bot.review.jobs import Focus, Job, Origin
from bot.review.reviewer import Request
from bot.review.sources import Brought
from bot.review.store import StoredReview
from bot.runtime.processes import Processes
from bot.runtime.tasks import Spacing
from bot.scoring.labels import Scheme
from bot.sites.finder import GameFinder, NameNeeded
from bot.storage.drafts import DraftStore

_T = TypeVar("_T")
_SECONDS_APART = 0.05  # a few times what taking in a game costs, which leaves room for commands


@dataclass(frozen=True)
class ReviewQuestion:
    """A draft. With no options, it asks for a Chess.com name."""

    brought: Brought
    text: Annotated[str, Field(alias="question")]
    options: tuple[Option, ...]
    # It chooses among several games, so it may be answered again.
    is_picker: Annotated[bool, Field(alias="picker")]

    def answered(self, answer: int | str) -> Brought:
        """`answer` is an option's index, or the name."""
        if isinstance(answer, int):
            given = {self.options[answer].key: self.options[answer].value}
        else:
            given = {"name": answer.strip()}
        return replace(self.brought, answers=self.brought.answers | given)


@dataclass(frozen=True)
class Asked:
    draft_id: str
    question: ReviewQuestion


class Intake:
    def __init__(
        self,
        finder: GameFinder,
        accounts: AccountStore,
        drafts: DraftStore,
        processes: Processes,
        usual_effort: Effort,
        scheme_of: Callable[[int], Awaitable[Scheme | None]],
    ) -> None:
        """`scheme_of` gives the labels that a server has chosen, if it has."""
        self._finder, self._accounts, self._drafts = finder, accounts, drafts
        self._processes, self._usual_effort, self._scheme_of = processes, usual_effort, scheme_of
        self._arriving: dict[asyncio.Task[Any], int] = {}  # -> member
        self._spacing = Spacing(_SECONDS_APART)

    async def admit(self, member: int, work: Callable[[], Awaitable[_T]]) -> _T:
        """Do what leads up to an accepted job in the member's turn, where `drop` can stop it."""

        async def in_turn() -> _T:
            async with self._processes.admitting(member):
                return await work()

        self._arriving[task := asyncio.create_task(in_turn())] = member
        try:
            return await task
        except asyncio.CancelledError:
            if task in self._arriving:
                raise
            raise KibitzError("Your data was erased, so that game is not reviewed.") from None
        finally:
            self._arriving.pop(task, None)

    async def drop(self, member: int) -> None:
        """Stop whatever is still being fetched or read for a member."""
        own = [task for task, sender in self._arriving.items() if sender == member]
        for task in own:
            del self._arriving[task]
            task.cancel()
        await asyncio.gather(*own, return_exceptions=True)

    async def take_in(self, origin: Origin, brought: Brought) -> Job | Asked:
        await self._spacing.wait()
        finder = self._finder.reading_with(self._processes.charged_to(origin.member))
        asker = await self._accounts.asker(origin.member, origin.server)
        try:
            with remarking(brought.remarks):
                found = await finder.find(brought.text, brought.answers, asker)
        except (Question, NameNeeded) as doubt:
            options = doubt.options if isinstance(doubt, Question) else ()
            if isinstance(doubt, Question) and not options:
                raise
            question = ReviewQuestion(brought, str(doubt), options, isinstance(doubt, Picker))
            return Asked(await self._drafts.put(origin.member, question), question)
        found = replace(found, remarks=(*brought.remarks, *found.remarks))
        scheme = await self._scheme_of(origin.server) if origin.server else None
        return self.job_for(origin, found, brought.effort, scheme)

    async def require_finished(self, origin: Origin, game: Game) -> None:
        """For moves that reach an engine by another road than `take_in`."""
        asker = await self._accounts.asker(origin.member, origin.server)
        await self._finder.fair_play.require_finished(game, asker, is_from_a_site=not game.is_typed)

    async def asked(self, draft_id: str, member: int) -> Asked:
        return Asked(draft_id, await self._drafts.get(ReviewQuestion, draft_id, member))

    def job_for(
        self, origin: Origin, found: FoundGame, effort: Effort | None, scheme: Scheme | None
    ) -> Job:
        """Lichess's scores are used where there are some, unless a deep search is asked for."""
        given = None if effort is Effort.DEEP else found.analysis
        scheme = scheme or _default_scheme(found)
        request = Request(found.game, effort or self._usual_effort, scheme, given)
        focus = Focus(min(found.ply or 0, len(found.game.moves)), found.side)
        return Job(request, origin, focus, remarks=found.remarks, names_effort=effort is not None)


def _default_scheme(found: FoundGame) -> Scheme:
    from_lichess = "lichess.org" in (found.game.url or found.game.tags.get("Site", ""))
    is_imported = found.analysis and found.analysis.imported
    return Scheme.LICHESS if from_lichess or is_imported else Scheme.CHESSCOM


def is_deepest(analysis: Analysis) -> bool:
    return analysis.effort is Effort.DEEP and not analysis.imported


def deeper(origin: Origin, stored: StoredReview, scheme: Scheme) -> Job:
    """The same game at the next effort up."""
    was_quick = stored.analysis.effort is Effort.QUICK and not stored.analysis.imported
    request = Request(stored.game, Effort.STANDARD if was_quick else Effort.DEEP, scheme)
    return Job(request, origin, earlier_id=stored.id)
