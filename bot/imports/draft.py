"""A batch while it waits for the organiser. A large one is only ever unpacked in a process."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, Self

from bot.club.ledger.actions import Action
from bot.club.players.likeness import spelling_key
from bot.club.players.names import Name
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.imports.batch import Batch, games_from_json, place_key
from bot.imports.match.answers import Answers, QuestionKind
from bot.imports.match.plan import ImportPlan, LedgerWrites, match
from bot.imports.match.players import NEW
from bot.imports.match.recorded import Recorded
from bot.imports.preview import PreviewSection, PreviewText, amount_of, preview_text, recorded_games
from bot.storage.packed_json import packed, unpacked

KIND = "batch"  # the first key of such a draft
EVERY_SERVER = 0  # in place of a server's id, for a member's names on the sites
# Further games are packed apart, so many at a time: as parsed JSON they take 500 bytes each.
_GAMES_A_PART = 5000


class TypedSheet(NamedTuple):
    """As it was typed, for the Edit button."""

    day: int  # 0 if none was given
    pool: str
    text: str


@dataclass(frozen=True)
class WithdrawnImport:
    """What is left of a draft that named somebody whose data is erased."""

    withdrawn: bool = True


@dataclass
class ImportDraft:
    batch: Batch
    server: int
    sheet: TypedSheet | None = None
    choices: dict[str, int] = field(default_factory=dict)
    answers: Answers = field(default_factory=Answers)

    def packed(self) -> bytes:
        games, size = self.batch.entries, _GAMES_A_PART
        parts = (games[start : start + size] for start in range(size, len(games), size))
        more = [b64encode(packed({"entries": part})).decode() for part in parts]
        first = replace(self.batch, entries=games[:size]).to_json()
        rest = {"choices": self.choices, "sheet": self.sheet, "server": self.server, "more": more}
        return packed({KIND: first, **rest, "answers": vars(self.answers)})

    @classmethod
    def unpacked(cls, stored: bytes, server: int | None = None) -> Self:
        if (data := unpacked(stored)) == vars(WithdrawnImport()):
            raise KibitzError(
                "Somebody in this preview has been erased since, so it cannot be recorded. "
                "Enter it again without them."
            )
        if server not in (None, data["server"]):
            raise KibitzError("That preview belongs to another server.")
        batch, name = Batch.from_json(data[KIND]), cache(Name)
        for part in data.get("more", ()):
            batch.entries += games_from_json(unpacked(b64decode(part))["entries"], name)
        sheet = data["sheet"] and TypedSheet(*data["sheet"])
        answers = Answers(**data.get("answers", {}))
        return cls(batch, data["server"], sheet, data["choices"], answers)

    def plan(self, recorded: Recorded, count_repeats: bool = False) -> ImportPlan:
        return match(recorded, self.batch, self.choices, count_repeats, self.answers)

    def preview(self, recorded: Recorded) -> PreviewText:
        return preview_text(
            self.batch, self.plan(recorded), recorded, is_sheet=self.sheet is not None
        )


@dataclass(frozen=True)
class OrganiserAnswer:
    """What the organiser says to a preview's questions, with one press."""

    names: Mapping[str, int] = field(default_factory=dict)
    accepts_proposals: bool = False
    rest_are_new: bool = False
    games: Mapping[str, str] = field(default_factory=dict)  # a RepeatAnswer, by the place's key
    all_games: str | None = None  # a RepeatAnswer
    ratings: str | None = None  # RatingsAre
    voids_dropped: bool = False
    takes_side_ratings: bool = False
    members: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    topic: QuestionKind | None = None  # of the next two
    chosen: Mapping[str, str] = field(default_factory=dict)  # by the question's key
    for_all: str | None = None


def begun(
    read: Callable[[], Batch],
    server: int,
    sheet: TypedSheet | None,
    roster_pool: str | None,
    recorded: Recorded,
) -> tuple[bytes, PreviewText]:
    draft = ImportDraft(read(), server, sheet)
    draft.batch.roster_pool, draft.batch.is_sheet = roster_pool, sheet is not None
    return draft.packed(), draft.preview(recorded)


def answered(
    stored: bytes, server: int, answer: OrganiserAnswer, recorded: Recorded
) -> tuple[bytes, PreviewText]:
    draft = ImportDraft.unpacked(stored, server)
    if answer.accepts_proposals or answer.rest_are_new or answer.all_games or answer.for_all:
        _answer_all(draft, answer, draft.plan(recorded))
    if answer.topic:
        draft.answers.chosen.setdefault(answer.topic, {}).update(answer.chosen)
    draft.choices |= answer.names
    draft.answers.games |= answer.games
    draft.answers.members |= answer.members
    draft.answers.voids_dropped |= answer.voids_dropped
    draft.answers.takes_side_ratings |= answer.takes_side_ratings
    draft.answers.ratings = answer.ratings or draft.answers.ratings
    return draft.packed(), draft.preview(recorded)


def _answer_all(draft: ImportDraft, answer: OrganiserAnswer, plan: ImportPlan) -> None:
    for doubt in plan.people.doubts:
        if answer.accepts_proposals and doubt.proposal:
            draft.choices[doubt.key] = doubt.proposal.id
        elif answer.rest_are_new and doubt.may_be_new:
            draft.choices[doubt.key] = NEW
    if answer.all_games:
        for row, _ in plan.games.clashes:
            draft.answers.games[place_key(row.place)] = answer.all_games
    for question in (*plan.faults.questions, *plan.boards.offers, *plan.on_visitors):
        if question.topic == answer.topic and answer.for_all and answer.for_all in question.answers:
            draft.answers.chosen.setdefault(question.topic, {})[question.key] = answer.for_all


class Planned(NamedTuple):
    action: Action
    amount: str
    games: PreviewSection
    writes: LedgerWrites
    left_out: list[str]


def planned(
    stored: bytes, server: int, count_repeats: bool, recorded: Recorded
) -> Planned | PreviewText:
    """The preview again, if the ledger has since raised a question."""
    draft = ImportDraft.unpacked(stored, server)
    plan = draft.plan(recorded, count_repeats)
    if plan.is_blocked:
        return preview_text(draft.batch, plan, recorded, is_sheet=draft.sheet is not None)
    games, writes = recorded_games(draft.batch, plan, recorded), LedgerWrites.of(plan, draft.batch)
    action = Action.RESULTS if draft.sheet else Action.IMPORT
    return Planned(action, amount_of(plan), games, writes, plan.faults.left_out)


def of_left_out(rows: list[str], server: int) -> bytes:
    """As a batch, so that it is withdrawn like one when somebody whom it names is erased."""
    return ImportDraft(Batch(0, "", unread=rows), server).packed()


def names_somebody(
    stored: bytes, user_id: int | None, players: Mapping[int, Mapping[int, Sequence[str]]]
) -> bool:
    """`players` has every way that they are written, by server and player."""
    try:
        draft = ImportDraft.unpacked(stored)
    except KibitzError:  # withdrawn for somebody else, a moment ago
        return False
    batch, own = draft.batch, players.get(draft.server, {})
    site_names = [name for names in players.get(EVERY_SERVER, {}).values() for name in names]
    if _mentions(json.dumps([batch.event, batch.accounts, batch.roster, batch.cargo]), site_names):
        return True
    names = {name for row in batch.entries for name in row.names}
    names.update(batch.entrants, (row.name for row in batch.roster))
    written = {text for texts in own.values() for text in texts}
    keys = {key for text in written for key in (name_key(text), spelling_key(text))}

    def is_theirs(name: Name) -> bool:
        if name.user_id:
            return name.user_id == user_id
        return name_key(name.text) in keys or spelling_key(name.text) in keys

    quoted = [*batch.problems, *batch.skipped, *batch.ignored, *batch.notes, *batch.accounts]
    quoted += [
        *batch.unread,
        *batch.side_ratings,
        *batch.given_ratings,
        draft.sheet.text if draft.sheet else "",
    ]
    return (
        any(map(is_theirs, names))
        or any(member[0] == user_id for member in draft.answers.members.values())
        or not own.keys().isdisjoint(draft.choices.values())
        or _mentions("\n".join(quoted), (written | {str(user_id)}) if user_id else written)
    )


def _mentions(text: str, words: Collection[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE) for word in words)
