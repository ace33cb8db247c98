"""`kibitz review`."""

import asyncio
import json
import os
import sys
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import Progress as ProgressBar

from bot.analysis import Effort
from bot.config import Settings
from bot.errors import Answers, KibitzError
from bot.games.examine import Picker
from bot.games.game import FoundGame
from bot.games.links import Link, find_links, odd_links
from bot.review.as_json import review_json
from bot.review.jobs import Job, Origin, Reviewed
from bot.review.queue import Ticket
from bot.review.review import Review
from bot.scoring.labels import Scheme
from bot.services import Services, open_services
from bot.sites.fair_play import Asker
from bot.sites.finder import NameNeeded
from bot.terminal.refusals import complain
from bot.terminal.report import print_report
from bot.terminal.sources import Unread, games_in, subject
from bot.terminal.what_if import answer_to, print_answer
from bot.what_if.answer import WhatIfAnswer
from bot.what_if.as_json import answer_json


@dataclass(frozen=True)
class Options:
    every: bool
    scheme: Scheme | None
    effort: Effort | None  # None: the configured one
    fresh: bool
    as_json: bool
    encoding: str | None
    what_if: str | None = None


async def review_source(
    settings: Settings, source: str, answers: Answers, options: Options
) -> bool:
    """Whether every game was reviewed. One that is refused does not stop the rest."""
    is_file = await asyncio.to_thread(os.path.exists, source)
    links = [] if is_file else find_links(source)
    if not (is_file or links) and (odd := odd_links(source)):
        raise odd[0].refusal()
    games: list[Unread | FoundGame] = []
    if not links:
        games += games_in(source, answers, every=options.every, encoding=options.encoding)
    async with open_services(settings) as services:
        if links:
            games += await _linked(services, links[0], answers, options.every)
        all_reviewed = True
        for number, game in enumerate(games, 1):
            try:
                found = game if isinstance(game, FoundGame) else game()
                reviewed = await _review(services, number, found, options)
                asked = options.what_if
                answer = None if asked is None else await answer_to(services, reviewed, asked)
            except KibitzError as error:
                complain(error, subject(games, number))
                all_reviewed = False
                continue
            _print(reviewed.review, answer, options)
        await services.review.reviewer.store.prune(settings.review.keep)
    return all_reviewed


def _print(review: Review, answer: WhatIfAnswer | None, options: Options) -> None:
    if options.as_json:
        asked = {"what_if": answer_json(answer, review)} if answer else {}
        print(json.dumps(review_json(review) | asked), flush=True)
    elif answer:
        print_answer(answer, review)
    else:
        print_report(review)


async def _linked(services: Services, link: Link, answers: Answers, every: bool) -> list[FoundGame]:
    try:
        return [await services.finder.follow(link, answers, Asker())]
    except NameNeeded as error:
        raise KibitzError(f"{error} Add ?username=NAME to the link.") from None
    except Picker as picker:
        if not every:
            raise
        chosen = ({**answers, option.key: option.value} for option in picker.options)
        return [await services.finder.follow(link, each, Asker()) for each in chosen]


async def _review(services: Services, number: int, found: FoundGame, options: Options) -> Reviewed:
    origin, delivery = Origin(number, member=0), _TerminalDelivery()
    job = services.review.intake.job_for(origin, found, options.effort, options.scheme)
    if options.fresh:
        job.request = replace(job.request, given=None)
    accepted = await services.review.service.accept(job, delivery, fresh=options.fresh)
    await services.review.service.hand_over(accepted)
    reviewed = await delivery.outcome
    for remark in reviewed.remarks:
        print("kibitz:", remark, file=sys.stderr)
    return reviewed


class _TerminalDelivery:
    def __init__(self) -> None:
        self.outcome = asyncio.Future[Reviewed]()

    async def locate(self, job: Job) -> None:
        """The terminal's jobs are never stored."""

    async def show_progress(self, job: Job, ticket: Ticket) -> None:
        errors = Console(stderr=True)
        with ProgressBar(console=errors, transient=True, disable=not errors.is_terminal) as bar:
            task = bar.add_task("Analysing", total=1)
            while not (await asyncio.wait([ticket.outcome], timeout=0.1))[0]:
                bar.update(task, completed=ticket.progress.done)

    async def deliver(self, job: Job, outcome: Reviewed | Exception) -> None:
        if isinstance(outcome, Exception):
            self.outcome.set_exception(outcome)
        else:
            self.outcome.set_result(outcome)

    async def withdraw(self, job: Job) -> None:
        self.outcome.cancel()
