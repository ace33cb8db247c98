"""A batch while it waits for the organiser. A large one is only ever unpacked in a process."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, Self

from bot.club.bulk._matching import Entering, Recorded, match
from bot.club.bulk.batch import Batch, Entry, Name
from bot.club.bulk.summary import Summary, _amount, _summarise
from bot.club.values import name_key
from bot.errors import KibitzError
from bot.storage.packing import packed, unpacked

KIND = "batch"  # the first key of such a draft
WITHDRAWN = {"withdrawn": True}  # what is left of one that named a member whose data is erased
# Further entries are packed apart, so many at a time: as parsed JSON they take 500 bytes each.
_ENTRIES_A_PART = 5000


class Sheet(NamedTuple):
    """As it was typed, for the Edit button."""

    day: int  # 0 if none was given
    pool: str
    text: str


@dataclass
class Draft:
    batch: Batch
    server: int
    sheet: Sheet | None = None
    choices: dict[str, int] = field(default_factory=dict)

    def packed(self) -> bytes:
        entries, size = self.batch.entries, _ENTRIES_A_PART
        parts = (entries[start : start + size] for start in range(size, len(entries), size))
        more = [b64encode(packed({"entries": part})).decode() for part in parts]
        first = replace(self.batch, entries=entries[:size]).to_json()
        rest = {"choices": self.choices, "sheet": self.sheet, "server": self.server, "more": more}
        return packed({KIND: first, **rest})

    @classmethod
    def unpacked(cls, stored: bytes, server: int | None = None) -> Self:
        if (data := unpacked(stored)) == WITHDRAWN:
            raise KibitzError(
                "A member in this preview has erased their data since, so it cannot be recorded. "
                "Enter it again without them."
            )
        if server not in (None, data["server"]):
            raise KibitzError("That preview belongs to another server.")
        batch, name = Batch.from_json(data[KIND]), cache(Name)
        for part in data.get("more", ()):
            for place, first, second, *rest in unpacked(b64decode(part))["entries"]:
                batch.entries.append(Entry(place, name(*first), name(*second), *rest))
        return cls(batch, data["server"], data["sheet"] and Sheet(*data["sheet"]), data["choices"])

    def summary(self, recorded: Recorded) -> Summary:
        plan = match(recorded, self.batch, self.choices, count_repeats=False)
        return _summarise(self.batch, plan, is_sheet=self.sheet is not None)


def begun(
    read: Callable[[], Batch], server: int, sheet: Sheet | None, recorded: Recorded
) -> tuple[bytes, Summary]:
    draft = Draft(read(), server, sheet)
    return draft.packed(), draft.summary(recorded)


def identified(
    stored: bytes, server: int, choice: Mapping[str, int], recorded: Recorded
) -> tuple[bytes, Summary]:
    draft = Draft.unpacked(stored, server)
    draft.choices |= choice
    return draft.packed(), draft.summary(recorded)


def planned(
    stored: bytes, server: int, count_repeats: bool, recorded: Recorded
) -> tuple[str, str, Entering]:
    """The change's name in the history, how much it is in words, and what to write."""
    draft = Draft.unpacked(stored, server)
    plan = match(recorded, draft.batch, draft.choices, count_repeats)
    return "results" if draft.sheet else "import", _amount(plan), Entering.of(plan, draft.batch)


def names_member(stored: bytes, user_id: int, players: Mapping[int, Mapping[int, str]]) -> bool:
    """`players` has the member's names, by server and player."""
    try:
        draft = Draft.unpacked(stored)
    except KibitzError:  # withdrawn for somebody else, a moment ago
        return False
    batch, own = draft.batch, players.get(draft.server, {})
    names = {name for entry in batch.entries for name in (entry.first, entry.second)}
    names |= {name for name, _ in batch.roster}
    keys = set(map(name_key, own.values()))
    quoted = [*batch.problems, *batch.skipped, draft.sheet.text if draft.sheet else ""]
    return (
        any(
            name.user_id == user_id or (not name.user_id and name_key(name.text) in keys)
            for name in names
        )
        or not own.keys().isdisjoint(draft.choices.values())
        or _mentions("\n".join(quoted), {str(user_id), *own.values()})
    )


def _mentions(text: str, words: Collection[str]) -> bool:
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE) for word in words)
