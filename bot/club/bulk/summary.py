"""A preview in words, cut down to what a message can show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from typing import Any

from bot.club.bulk._matching import Doubt, Preview
from bot.club.bulk.batch import Batch, Entry
from bot.club.values import score_text
from bot.text import counted

GAMES = "Games"
_MOST_LINES, _MOST_DOUBTS, _MOST_BYTES = 250, 25, 8_000_000


@dataclass(frozen=True)
class Section:
    first_lines: list[str]
    length: int


@dataclass(frozen=True)
class Summary:
    amount: str
    sections: dict[str, Section]
    whole: bytes  # every line, as a text file
    doubts: list[Doubt]  # the first ones
    played_on: date | None  # of the games that have no date of their own
    is_empty: bool
    is_blocked: bool
    has_repeats: bool
    is_sheet: bool


def _amount(plan: Preview) -> str:
    parts = ((plan.games, "game"), (plan.ratings, "starting rating"), (plan.settings, "setting"))
    return ", ".join(counted(len(items), noun) for items, noun in parts if items) or "nothing new"


def _summarise(batch: Batch, plan: Preview, is_sheet: bool) -> Summary:
    sections, whole = {}, BytesIO()
    for name, (items, line) in _sections(batch, plan).items():
        if not items:
            continue
        sections[name] = Section(list(map(line, items[:_MOST_LINES])), len(items))
        whole.write(f"\n\n{name}".encode())
        for item in items:
            if whole.tell() > _MOST_BYTES:
                break
            whole.write(f"\n{line(item)}".encode())
    is_undated = any(entry.day is None for entry, _ in plan.games)
    return Summary(
        _amount(plan),
        sections,
        whole.getvalue().lstrip(),
        plan.doubts[:_MOST_DOUBTS],
        date.fromordinal(batch.day) if is_undated else None,
        plan.is_empty,
        plan.is_blocked,
        bool(plan.repeats),
        is_sheet,
    )


def _sections(batch: Batch, plan: Preview) -> dict[str, tuple[Sequence[Any], Callable[[Any], str]]]:
    """Each one's items, and how to word an item."""

    def game(entry: Entry) -> str:
        day = f" · {date.fromordinal(entry.day)}" if entry.day else ""
        return (
            f"{plan.shown(entry.first)} {score_text(entry.score)} {plan.shown(entry.second)}{day}"
        )

    doubts = [
        f"{doubt.name.text}: is that {' or '.join(p.name for p in doubt.candidates)}? "
        + ("Choose below." if doubt.blocks else "Unless you choose below, it is a new guest.")
        for doubt in plan.doubts
    ]
    twins = [f"{one} and {other} look alike, and are both new." for one, other in plan.lookalikes]
    return {
        "Fix these first": (plan.problems, str),
        "Check these names": (doubts + twins, str),
        "New guests": ([name.text for name in plan.new.values() if not name.user_id], str),
        "Starting ratings": (plan.ratings, lambda each: f"{plan.shown(each[0])} {each[1]:g}"),
        "Settings": ([f"{key}: {value}" for key, value in plan.settings.items()], str),
        "Already recorded, so left out": (plan.repeats, game),
        "Not rated": (batch.skipped, str),
        "Assumed": (batch.notes, str),
        GAMES: ([entry for entry, _ in plan.games], game),
    }
