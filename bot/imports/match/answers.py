"""What a file leaves to the organiser, and the batch as their answers leave it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from bot.club.settings import MOST_POOLS, UNRATED, ClubSettings, pool_meant
from bot.imports.batch import (
    Batch,
    GameRow,
    Interpretation,
    RosterRow,
    StoredPlace,
    games_of,
    place_key,
)
from bot.text import counted, one_line

_MOST_LEFT_OUT = 1000
CASUAL, ON_THE_BOARD = "casual", "board"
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


class RepeatAnswer(StrEnum):
    """On a row that may be a game which is there already."""

    CORRECT = "correct"  # it is, and this row has it right
    KEEP = "keep"  # it is, and stays as it was recorded
    ANOTHER = "another"


class RatingsAre(StrEnum):
    """Beside the games of the same players."""

    BEFORE = "before"
    AFTER = "after"
    IGNORED = "ignored"


class QuestionKind(StrEnum):
    POOL = "pool"
    RATING_COLUMN = "column"
    RESULT = "result"
    UNREAD = "unread"
    BOARD = "board"
    VISITORS = "visitors"


class FileQuestion(NamedTuple):
    """One with a few set answers. Those of one topic can be answered all at once."""

    topic: QuestionKind
    subject: StoredPlace  # which of its topic it is: a row's place, or a pool's name
    text: str
    answers: Mapping[str, str]  # the words for each
    about: str = ""  # for a menu, where the subject does not say enough

    @property
    def key(self) -> str:
        return place_key(self.subject)


@dataclass
class Answers:
    games: dict[str, str] = field(default_factory=dict)  # a RepeatAnswer, by the place's key
    ratings: str | None = None  # RatingsAre
    members: dict[str, Sequence[Any]] = field(default_factory=dict)  # id and name, by handle
    voids_dropped: bool = False
    takes_side_ratings: bool = False
    chosen: dict[str, dict[str, str]] = field(default_factory=dict)  # by topic and question's key

    def to(self, question: FileQuestion) -> str | None:
        answer = self.chosen.get(question.topic, {}).get(question.key)
        return answer if answer in question.answers else None

    def on_repeat(self, row: GameRow) -> str | None:
        return self.games.get(place_key(row.place))

    def is_casual(self, row: GameRow) -> bool:
        """The organiser says that it is not the game of its players' board."""
        return self.on_its_board(row) == CASUAL

    def on_its_board(self, row: GameRow) -> str | None:
        given = self.chosen.get(QuestionKind.BOARD)  # seldom any, and a key takes time to make
        return given.get(place_key(row.place)) if given else None


class Faults(NamedTuple):
    problems: list[str]  # any of these stops the whole batch
    questions: list[FileQuestion]  # still to be answered
    unread: list[str]  # rows with a fault, until the organiser says what becomes of them
    left_out: list[str]  # rows that the organiser goes on without


def as_answered(batch: Batch, settings: ClubSettings, answers: Answers) -> tuple[Batch, Faults]:
    batch, on_pools = _with_pools(batch, settings, answers)
    batch, on_ratings = _with_rating_column(batch, answers)
    batch, on_results = _with_unclear_results(batch, answers)
    questions = [each for each in (*on_pools, *on_ratings, *on_results) if answers.to(each) is None]
    left_out = [each.text for each in on_results if answers.to(each) == _LEAVE_OUT]
    return batch, Faults(batch.problems, questions, batch.unread, left_out)


def _with_pools(
    batch: Batch, current: ClubSettings, answers: Answers
) -> tuple[Batch, list[FileQuestion]]:
    """In many files a pool is only a group of players, such as A or B."""
    pools, meant = [*current.pools, *batch.settings.get("pools", ())], dict[str, str | None]()
    rows: Iterator[GameRow | RosterRow] = chain(batch.entries, batch.roster)
    questions = []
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
            questions.append(FileQuestion(QuestionKind.POOL, name, text, options))
            if answers.to(questions[-1]) != _NEW_POOL:
                meant[written] = None
                continue
        if len(pools) <= MOST_POOLS:  # a file with more is refused
            pools.append(pool)

    def respelt(row: _Row) -> _Row:
        pool = meant[row.pool] if row.pool else None
        return row if pool == row.pool else row._replace(pool=pool)

    games, roster = map(respelt, batch.entries), map(respelt, batch.roster)
    return replace(batch, entries=list(games), roster=list(roster)), questions


def _with_rating_column(batch: Batch, answers: Answers) -> tuple[Batch, list[FileQuestion]]:
    given = [row.ratings for row in batch.roster if row.ratings]
    headings = list(dict.fromkeys(heading for own in given for heading, _, _ in own))
    named = " and ".join(f"“{heading}”" for heading in headings)
    if not any(len({rating for _, rating, _ in own}) > 1 for own in given):
        if len(headings) > 1:
            note = f"Each rating is from whichever is filled of {named}."
            batch = replace(batch, notes=[*batch.notes, note])
        return batch, []
    text = (
        f"The roster has ratings under {named}. Which "
        "is to be used? A player with none there gets their other one."
    )
    options = {str(index): f"Use {heading}" for index, heading in enumerate(headings)}
    question = FileQuestion(QuestionKind.RATING_COLUMN, "", text, options)
    if (answer := answers.to(question)) is None:
        return batch, [question]
    chosen, roster, others = headings[int(answer)], [], 0
    for row in batch.roster:
        if row.ratings:
            heading, rating, games = min(row.ratings, key=lambda each: each[0] != chosen)
            row = row._replace(rating=rating, games=games)
            others += heading != chosen
        roster.append(row)
    but = f", and another column for {counted(others, 'player')} with none there" if others else ""
    note = f"“{chosen}” is used for the ratings{but}."
    return replace(batch, roster=roster, notes=[*batch.notes, note]), [question]


def _with_unclear_results(batch: Batch, answers: Answers) -> tuple[Batch, list[FileQuestion]]:
    if not batch.unclear:
        return batch, []
    scores, questions = {}, []
    for place, text, readings in batch.unclear:
        options = {each: _READINGS[Interpretation(each)] for each in readings}
        options[_LEAVE_OUT] = "Leave it out"
        questions.append(FileQuestion(QuestionKind.RESULT, place, f"{place}: {text}", options))
        scores[place] = readings.get(answers.to(questions[-1]) or "", ())
    games = (games_of(e, scores[e.place]) if e.place in scores else [e] for e in batch.entries)
    return batch.with_entries(list(chain.from_iterable(games))), questions


def settle_unread(faults: Faults, batch: Batch, good_rows: int, answers: Answers) -> Faults:
    """Where most rows cannot be read, the others are probably misread. An export stays whole."""
    if not (unread := len(faults.unread)):
        return faults
    is_few = unread <= min(good_rows, _MOST_LEFT_OUT)
    if faults.problems or batch.is_export or batch.event or not is_few:
        return faults._replace(problems=faults.problems + faults.unread, unread=[])
    what, rows = ("sheet", "line") if batch.is_sheet else ("file", "row")
    text = (
        f"Mend the {what}, or record the rest without {counted(unread, rows)}. Sending the mended "
        f"{what} later adds only what is missing."
    )
    # The answer is their number, so that it does not cover rows that go wrong afterwards.
    options = {str(unread): f"Go on without {counted(unread, rows)}"}
    question = FileQuestion(QuestionKind.UNREAD, "", text, options)
    if answers.to(question):
        return faults._replace(left_out=faults.left_out + faults.unread, unread=[])
    return faults._replace(questions=[*faults.questions, question])
