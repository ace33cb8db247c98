"""What a file leaves open, as questions, and the batch as the organiser's answers leave it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from bot.club.settings import MOST_POOLS, UNRATED, ClubSettings, pool_meant
from bot.imports.batch import Batch, GameRow, Interpretation, RosterRow, games_of
from bot.imports.match.plan import Answers, FileQuestion, Preview, QuestionKind
from bot.text import counted, one_line

_MOST_LEFT_OUT = 1000
_NEW_POOL, _GROUP, _LEAVE_OUT = "pool", "group", "out"
_READINGS = {
    Interpretation.TWO_DRAWS: "Two draws",
    Interpretation.A_WIN_EACH: "A win each",
    Interpretation.TWO_WINS: "Two wins",
    Interpretation.ONE_GAME: "One game, with 2 points for a win",
    Interpretation.SAME_GAME: "Same game: count it once",
    Interpretation.ANOTHER_GAME: "Another game: add it",
}
_Row = TypeVar("_Row", GameRow, RosterRow)


def as_answered(plan: Preview, batch: Batch, settings: ClubSettings, answers: Answers) -> Batch:
    batch = _with_pools(plan, batch, settings, answers)
    batch = _with_rating_column(plan, batch, answers)
    return _with_unclear_results(plan, batch, answers)


def _ask(plan: Preview, answers: Answers, question: FileQuestion) -> str | None:
    """The answer. Without one, the question goes into the preview."""
    if (answer := answers.to(question.topic, question.subject)) in question.answers:
        return answer
    plan.questions.append(question)
    return None


def _with_pools(plan: Preview, batch: Batch, current: ClubSettings, answers: Answers) -> Batch:
    """In many files a pool is only a group of players, such as A or B."""
    pools, meant = [*current.pools, *batch.settings.get("pools", ())], dict[str, str | None]()
    rows: Iterator[GameRow | RosterRow] = chain(batch.entries, batch.listings)
    for written in dict.fromkeys(row.pool for row in rows if row.pool):
        meant[written] = pool = pool_meant(written, pools)
        if pool in (*pools, UNRATED):
            continue
        if not (batch.is_export or batch.event):
            name = one_line(pool, 40)
            text = (
                f"The file's pool “{name}” is none of this club's. Is it a group whose games "
                f"count in {batch.pool}, or a new pool with ratings of its own?"
            )
            options = {_GROUP: f"A group, rated in {batch.pool}", _NEW_POOL: "A new rating pool"}
            if (
                _ask(plan, answers, FileQuestion(QuestionKind.POOL, name, text, options))
                != _NEW_POOL
            ):
                meant[written] = None
                continue
        if len(pools) <= MOST_POOLS:  # a file with more is refused
            pools.append(pool)

    def respelt(row: _Row) -> _Row:
        pool = meant[row.pool] if row.pool else None
        return row if pool == row.pool else row._replace(pool=pool)

    entries, listings = map(respelt, batch.entries), map(respelt, batch.listings)
    return replace(batch, entries=list(entries), listings=list(listings))


def _with_rating_column(plan: Preview, batch: Batch, answers: Answers) -> Batch:
    given = [row.ratings for row in batch.listings if row.ratings]
    headings = list(dict.fromkeys(heading for own in given for heading, _, _ in own))
    named = " and ".join(f"“{heading}”" for heading in headings)
    if not any(len({rating for _, rating, _ in own}) > 1 for own in given):
        if len(headings) > 1:
            plan.notes.append(f"Each rating is from whichever is filled of {named}.")
        return batch
    text = (
        f"The roster has ratings under {named}. Which "
        "is to be used? A player with none there gets their other one."
    )
    options = {str(index): f"Use {heading}" for index, heading in enumerate(headings)}
    if (
        answer := _ask(plan, answers, FileQuestion(QuestionKind.RATING_COLUMN, "", text, options))
    ) is None:
        return batch
    chosen, listings, others = headings[int(answer)], [], 0
    for row in batch.listings:
        if row.ratings:
            heading, rating, games = min(row.ratings, key=lambda each: each[0] != chosen)
            row = row._replace(rating=rating, games=games)
            others += heading != chosen
        listings.append(row)
    but = f", and another column for {counted(others, 'player')} with none there" if others else ""
    plan.notes.append(f"“{chosen}” is used for the ratings{but}.")
    return replace(batch, listings=listings)


def _with_unclear_results(plan: Preview, batch: Batch, answers: Answers) -> Batch:
    if not batch.unclear:
        return batch
    scores = {}
    for place, text, readings in batch.unclear:
        options = {each: _READINGS[Interpretation(each)] for each in readings}
        options[_LEAVE_OUT] = "Leave it out"
        answer = _ask(
            plan, answers, FileQuestion(QuestionKind.RESULT, place, f"{place}: {text}", options)
        )
        scores[place] = readings.get(answer or "", ())
        if answer == _LEAVE_OUT:
            plan.left_out.append(f"{place}: {text}")
    games = (games_of(e, scores[e.place]) if e.place in scores else [e] for e in batch.entries)
    return batch.with_entries(list(chain.from_iterable(games)))


def settle_unread(plan: Preview, batch: Batch, answers: Answers) -> None:
    """Where most rows cannot be read, the others are probably misread. An export stays whole."""
    if not (unread := len(plan.unread)):
        return
    games = len(plan.games) + len(plan.repeats) + len(plan.clashes) + len(plan.amendments)
    is_few = unread <= min(games + len(batch.listings), _MOST_LEFT_OUT)
    if plan.problems or batch.is_export or batch.event or not is_few:
        plan.problems += plan.unread
        plan.unread = []
        return
    what, rows = ("sheet", "line") if batch.is_sheet else ("file", "row")
    text = (
        f"Mend the {what}, or record the rest without {counted(unread, rows)}. Sending the mended "
        f"{what} later adds only what is missing."
    )
    # The answer is their number, so that it does not cover rows that go wrong afterwards.
    options = {str(unread): f"Go on without {counted(unread, rows)}"}
    if _ask(plan, answers, FileQuestion(QuestionKind.UNREAD, "", text, options)):
        plan.left_out += plan.unread
        plan.unread = []
