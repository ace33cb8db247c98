"""A league match on a sheet: its unknown names are another club's players, and no new guests."""

from collections.abc import Sequence
from dataclasses import replace

from bot.club.players.likeness import Likeness, spelling_key
from bot.club.players.names import Directory, Name
from bot.club.settings import OLD_GRADES_END, UNRATED
from bot.club.values import DAYS_LATE
from bot.imports.batch import Batch, GameRow
from bot.imports.match.answers import Answers, FileQuestion, QuestionKind
from bot.imports.match.recorded import Recorded
from bot.teams.card import MOST_BOARDS

_VISITORS, _GUESTS = "visitors", "guests"


def with_visitors(
    batch: Batch, recorded: Recorded, answers: Answers
) -> tuple[Batch, list[FileQuestion]]:
    """And the offer to read those names the other way."""
    if batch.is_export or batch.event or batch.roster or len(batch.entries) > MOST_BOARDS:
        return batch, []
    directory = Directory(recorded.people)
    if not (strangers := _strangers(batch.entries, directory)):
        return batch, []
    ratings = {name: int(batch.given_ratings.get(name.text, 0)) for name in strangers}
    ratings = {name: rating * (rating >= OLD_GRADES_END) for name, rating in ratings.items()}
    just_met = _just_met(batch, recorded, strangers)
    ratings = {name: rating or just_met.get(name, 0) for name, rating in ratings.items()}
    is_suggested = any(ratings.values()) or bool(just_met)
    is_a_match = _is_a_match(batch.entries, strangers)
    if not (is_suggested or is_a_match):
        return batch, []
    options = {_VISITORS: "The new names are visitors", _GUESTS: "The new names are our own guests"}
    question = FileQuestion(QuestionKind.VISITORS, "", "", options)
    are_visitors = (is_suggested and is_a_match) or just_met.keys() == strangers
    if answer := answers.to(question):
        are_visitors = answer == _VISITORS
    del options[_VISITORS if are_visitors else _GUESTS]
    if not are_visitors:
        return batch, [question]

    def visiting(row: GameRow) -> GameRow:
        first, second = (name._replace(visiting=ratings.get(name)) for name in row.names)
        is_unrated = 0 in (first.visiting, second.visiting)
        return row._replace(first=first, second=second, pool=UNRATED if is_unrated else row.pool)

    return replace(batch, entries=list(map(visiting, batch.entries))), [question]


def _strangers(games: Sequence[GameRow], directory: Directory) -> set[Name]:
    """Unknown names that have met only others. A slip in a player's name is asked about as ever."""

    def is_unknown(name: Name) -> bool:
        alike = directory.lookalikes.like(name.text).values()
        return not (name.user_id or directory.exact(name) or any(a >= Likeness.SLIP for a in alike))

    unknown = set(filter(is_unknown, {name for game in games for name in game.names}))
    return unknown.difference(*(game.names for game in games if unknown.issuperset(game.names)))


def _just_met(batch: Batch, recorded: Recorded, strangers: set[Name]) -> dict[Name, int]:
    """Those who have a game as visitors within days of the batch's, each with that rating."""
    by_key = {spelling_key(name.text): name for name in strangers}
    visitors = {p.id: p for p in recorded.people if p.is_visitor and spelling_key(p.name) in by_key}
    days = {row.day or batch.day for row in batch.entries}
    return {
        by_key[spelling_key(visitors[own].name)]: visitors[own].visiting or 0
        for result in (recorded.results() if visitors else ())
        for own in visitors.keys() & (result.first, result.second)
        if any(abs(result.day - day) <= DAYS_LATE for day in days)
    }


def _is_a_match(games: Sequence[GameRow], strangers: set[Name]) -> bool:
    """Each of several boards has one of them."""
    return len(strangers) > 1 and not any(strangers.isdisjoint(game.names) for game in games)
