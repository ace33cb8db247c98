"""`kibitz review`."""

import asyncio
import json
import os
from dataclasses import dataclass

from rich.console import Console
from rich.progress import Progress as ProgressBar

from bot.analysis import Effort
from bot.config import Settings
from bot.errors import Answers, KibitzError
from bot.games.finder import NameNeeded, Picker
from bot.games.game import Found
from bot.games.links import find_links
from bot.games.odd_links import odd_links
from bot.review.as_json import review_json
from bot.review.build import build_review, default_scheme
from bot.review.review import Review
from bot.review.reviewer import Request, Reviewer
from bot.scoring.labels import Scheme
from bot.services import Services, open_services
from bot.terminal.refusals import complain
from bot.terminal.report import print_report
from bot.terminal.sources import Unread, games_in, subject


@dataclass(frozen=True)
class Options:
    every: bool
    scheme: Scheme | None
    effort: Effort
    fresh: bool
    as_json: bool
    encoding: str | None = None


async def review_source(
    settings: Settings, source: str, answers: Answers, options: Options
) -> bool:
    """Whether every game was reviewed. One that is refused does not stop the rest."""
    is_file = await asyncio.to_thread(os.path.exists, source)
    is_link = not is_file and bool(find_links(source))
    if not (is_file or is_link) and (odd := odd_links(source)):
        raise odd[0].refusal()
    unread = (
        [] if is_link else games_in(source, answers, every=options.every, encoding=options.encoding)
    )
    async with open_services(settings) as services:
        linked = await _linked(services, source, answers, options.every) if is_link else []
        games: list[Unread | Found] = [*unread, *linked]
        all_reviewed = True
        for number, game in enumerate(games, 1):
            try:
                found = game if isinstance(game, Found) else game()
                review = await _review(services.reviewer, found, options)
            except KibitzError as error:
                complain(error, subject(games, number))
                all_reviewed = False
                continue
            if options.as_json:
                print(json.dumps(review_json(review)), flush=True)
            else:
                print_report(review)
        await services.reviewer.store.prune(settings.review.keep)
    return all_reviewed


async def _linked(services: Services, source: str, answers: Answers, every: bool) -> list[Found]:
    link = find_links(source)[0]
    try:
        return [await services.finder.follow(link, answers, {})]
    except NameNeeded as error:
        raise KibitzError(f"{error} Add ?username=NAME to the link.") from None
    except Picker as picker:
        if not every:
            raise
        chosen = ({**answers, option.key: option.value} for option in picker.options)
        return [await services.finder.follow(link, each, {}) for each in chosen]


async def _review(reviewer: Reviewer, found: Found, options: Options) -> Review:
    game, given = found.game, None if options.fresh else found.analysis
    scheme = options.scheme or default_scheme(game, found.analysis)
    if given and scheme is Scheme.LICHESS:
        return build_review(game, given, scheme)
    request = Request(game, options.effort, scheme, given)
    stored = None if options.fresh else await reviewer.ready(request)
    if stored is None or stored.analysis.effort is None:
        errors = Console(stderr=True)
        with ProgressBar(console=errors, transient=True, disable=not errors.is_terminal) as bar:
            task = bar.add_task("Analysing", total=1)
            analysis = await reviewer.analyse(request, lambda p: bar.update(task, completed=p.done))
        stored = await reviewer.keep(request, analysis)
    return build_review(game, stored.analysis, scheme)
