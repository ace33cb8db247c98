"""A batch while it waits for the organiser. A large one is only ever unpacked in a process."""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple, Self

from bot.club.players.names import Name
from bot.club.players.spelling import spelling_key
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.imports.batch import Batch, GameRow
from bot.imports.match.matching import Entering, match
from bot.imports.match.plan import NEW, Answers, Preview, QuestionKind, Recorded
from bot.imports.preview import PreviewSection, PreviewText, _amount, _recorded_lines, _summarise
from bot.storage.packing import packed, unpacked

KIND = "batch"  # the first key of such a draft
EVERY_SERVER = 0  # in place of a server's id, for a member's names on the sites
WITHDRAWN = {"withdrawn": True}  # what is left of one that named a member whose data is erased
# Further entries are packed apart, so many at a time: as parsed JSON they take 500 bytes each.
_ENTRIES_A_PART = 5000


class TypedSheet(NamedTuple):
    """As it was typed, for the Edit button."""

    day: int  # 0 if none was given
    pool: str
    text: str


@dataclass
class ImportDraft:
    batch: Batch
    server: int
    sheet: TypedSheet | None = None
    choices: dict[str, int] = field(default_factory=dict)
    answers: Answers = field(default_factory=Answers)

    def packed(self) -> bytes:
        entries, size = self.batch.entries, _ENTRIES_A_PART
        parts = (entries[start : start + size] for start in range(size, len(entries), size))
        more = [b64encode(packed({"entries": part})).decode() for part in parts]
        first = replace(self.batch, entries=entries[:size]).to_json()
        rest = {"choices": self.choices, "sheet": self.sheet, "server": self.server, "more": more}
        return packed({KIND: first, **rest, "answers": vars(self.answers)})

    @classmethod
    def unpacked(cls, stored: bytes, server: int | None = None) -> Self:
        if (data := unpacked(stored)) == WITHDRAWN:
            raise KibitzError(
                "Somebody in this preview has been erased since, so it cannot be recorded. "
                "Enter it again without them."
            )
        if server not in (None, data["server"]):
            raise KibitzError("That preview belongs to another server.")
        batch, name = Batch.from_json(data[KIND]), cache(Name)
        for part in data.get("more", ()):
            for place, first, second, *rest in unpacked(b64decode(part))["entries"]:
                batch.entries.append(GameRow(place, name(*first), name(*second), *rest))
        sheet, answers = (
            data["sheet"] and TypedSheet(*data["sheet"]),
            Answers(**data.get("answers", {})),
        )
        return cls(batch, data["server"], sheet, data["choices"], answers)

    def plan(self, recorded: Recorded, count_repeats: bool = False) -> Preview:
        return match(recorded, self.batch, self.choices, count_repeats, self.answers)

    def summary(self, recorded: Recorded) -> PreviewText:
        plan = self.plan(recorded)
        return _summarise(self.batch, plan, recorded, is_sheet=self.sheet is not None)


@dataclass(frozen=True)
class OrganiserAnswer:
    """What the organiser says to a preview's questions, with one press."""

    names: Mapping[str, int] = field(default_factory=dict)
    accepts_proposals: bool = False
    rest_are_new: bool = False
    games: Mapping[str, str] = field(default_factory=dict)  # a Verdict, by place
    all_games: str | None = None  # a Verdict
    ratings: str | None = None  # RatingsAre
    voids_dropped: bool = False
    takes_side_ratings: bool = False
    members: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    topic: QuestionKind | None = None  # of the next two
    chosen: Mapping[str, str] = field(default_factory=dict)  # by subject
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
    return draft.packed(), draft.summary(recorded)


def answered(
    stored: bytes, server: int, reply: OrganiserAnswer, recorded: Recorded
) -> tuple[bytes, PreviewText]:
    draft = ImportDraft.unpacked(stored, server)
    if reply.accepts_proposals or reply.rest_are_new or reply.all_games or reply.for_all:
        _answer_all(draft, reply, draft.plan(recorded))
    if reply.topic:
        draft.answers.chosen.setdefault(reply.topic, {}).update(reply.chosen)
    draft.choices |= reply.names
    draft.answers.games |= reply.games
    draft.answers.members |= reply.members
    draft.answers.voids_dropped |= reply.voids_dropped
    draft.answers.takes_side_ratings |= reply.takes_side_ratings
    draft.answers.ratings = reply.ratings or draft.answers.ratings
    return draft.packed(), draft.summary(recorded)


def _answer_all(draft: ImportDraft, reply: OrganiserAnswer, plan: Preview) -> None:
    for doubt in plan.doubts:
        if reply.accepts_proposals and doubt.proposal:
            draft.choices[doubt.key] = doubt.proposal.id
        elif reply.rest_are_new and doubt.may_be_new:
            draft.choices[doubt.key] = NEW
    if reply.all_games:
        draft.answers.games |= {pair.entry.place: reply.all_games for pair in plan.clashes}
    for question in (*plan.questions, *plan.offers):
        if question.topic == reply.topic and reply.for_all and reply.for_all in question.answers:
            draft.answers.chosen.setdefault(question.topic, {})[question.subject] = reply.for_all


class Planned(NamedTuple):
    action: str  # the change's name in the history
    amount: str
    games: PreviewSection
    entering: Entering
    left_out: list[str]


def planned(
    stored: bytes, server: int, count_repeats: bool, recorded: Recorded
) -> Planned | PreviewText:
    """The preview again, if the ledger has since raised a question."""
    draft = ImportDraft.unpacked(stored, server)
    plan = draft.plan(recorded, count_repeats)
    if plan.is_blocked:
        return _summarise(draft.batch, plan, recorded, is_sheet=draft.sheet is not None)
    games, entering = _recorded_lines(draft.batch, plan, recorded), Entering.of(plan, draft.batch)
    action = "results" if draft.sheet else "import"
    return Planned(action, _amount(plan), games, entering, plan.left_out)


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
    if _mentions(json.dumps([batch.event, batch.accounts, batch.listings]), site_names):
        return True
    names = {name for entry in batch.entries for name in (entry.first, entry.second)}
    names.update(batch.entrants)
    names |= {name for name, _ in batch.roster} | {row.name for row in batch.listings}
    written = {text for texts in own.values() for text in texts}
    keys = {key for text in written for key in (name_key(text), spelling_key(text))}

    def is_theirs(name: Name) -> bool:
        if name.user_id:
            return name.user_id == user_id
        return name_key(name.text) in keys or spelling_key(name.text) in keys

    quoted = [*batch.problems, *batch.skipped, *batch.ignored, *batch.notes, *batch.accounts]
    quoted += [*batch.unread, *batch.side_ratings, draft.sheet.text if draft.sheet else ""]
    return (
        any(map(is_theirs, names))
        or any(member[0] == user_id for member in draft.answers.members.values())
        or not own.keys().isdisjoint(draft.choices.values())
        or _mentions("\n".join(quoted), (written | {str(user_id)}) if user_id else written)
    )


def _mentions(text: str, words: Collection[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE) for word in words)
