"""The head of a report: where and how an event was played, and an imported file's own lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from bot.club.values import name_key
from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.event import Event
from bot.tournaments.formats.grid import grid_of, rule_lines
from bot.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.trf.identities import is_for_fide, main_line

_SYSTEMS = {
    Swiss.id: "FIDE_DUTCH_2026",
    RoundRobin.id: "BERGER_ROUNDROBIN",
    DoubleRoundRobin.id: "BERGER_DOUBLEROUNDROBIN",
}
_CODES = {"city": "022", "federation": "032", "arbiter": "102", "deputy": "112", "clock": "122"}
_SHAPES = {
    "federation": ("[A-Z]{3}", "ENG or USA"),
    "affiliate": ("[A-Z][0-9]{7}", "A1234567"),
    "director_id": ("[0-9]{8}", "12345678"),
    "state": ("[A-Z]{2}", "NY"),
    "zip": ("[0-9]{5}(-[0-9]{4})?", "10011"),
}
# Other codes for what Kibitz writes under these.
_SAYS_WHAT = {"XXR": "142", "XXC": "152", "XXS": "162", "202": "212", "222": "122"}
_SAYS_WHAT |= {"XXA": "250"} | {f"BB{mark}": "162" for mark in "WDLZUF"}
_FOR_MEMBERS = ("022", "032", "122", "222")
_CLOCK = re.compile(
    r"(?:G/?)?(\d{1,3})'?(?: ?(?:min\w*)? ?;? ?([+d]|inc) ?(\d{1,2})\D{0,12})?", re.I
)


@dataclass(frozen=True)
class ReportHead:
    """It is an event's `report`, stored by these names."""

    details: Mapping[str, str] = field(default_factory=dict)  # given by hand
    lines: Sequence[str] = ()  # of an imported file
    then: Mapping[str, str] = field(default_factory=dict)  # Kibitz's own at the import, by code

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(**event.report)

    @property
    def stored(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value}

    def detail(self, key: str) -> str:
        written = (line[4:].strip() for line in self.lines if line[:3] == _CODES.get(key))
        return self.details.get(key) or next(filter(None, written), "")

    def with_details(self, given: Mapping[str, str]) -> Self:
        """The word none takes one away."""
        details = dict(self.details)
        for key, written in given.items():
            details[key] = text = one_line(written, 80)
            if text.lower() == "none":
                details[key] = ""
            elif key in _SHAPES:
                details[key], (shape, like) = text.upper(), _SHAPES[key]
                if not re.fullmatch(shape, details[key]):
                    raise KibitzError(f"{key}: is written like {like}, and not “{text}”.")
        replaced = {_CODES.get(key) for key in given}
        lines = [line for line in self.lines if _subject(line) not in replaced]
        return replace(self, details={k: v for k, v in details.items() if v}, lines=lines)

    def without(self, names: Sequence[set[str]]) -> Self:
        """Without what names somebody. Each way to write them is the words of its key."""

        def names_them(text: str) -> bool:
            words = set(re.split(r"[ ()]+", name_key(text)))
            return any(name <= words for name in names)

        people = ("arbiter", "deputy", "director_id")
        details = {k: v for k, v in self.details.items() if not (k in people and names_them(v))}
        is_impersonal = {*_FOR_MEMBERS, *self.then}.__contains__
        lines = [x for x in self.lines if is_impersonal(_subject(x)) or not names_them(x[3:])]
        return replace(self, details=details, lines=lines)

    def for_members(self) -> Self:
        """The other lines may name people, and give their ids."""
        details = {k: v for k, v in self.details.items() if _CODES.get(k) in _FOR_MEMBERS}
        lines = [line for line in self.lines if _subject(line) in (*_FOR_MEMBERS, *self.then)]
        return replace(self, details=details, lines=lines)


def kept_from_a_file(event: Event, lines: Sequence[str]) -> dict[str, Any]:
    return ReportHead(lines=lines, then=_state(event)).stored


def head_lines(event: Event) -> list[str]:
    """An imported line stays as it was for as long as what it says has not changed."""
    head, now = ReportHead.of(event), _state(event)
    kept = [line for line in head.lines if head.then.get(_subject(line)) == now.get(_subject(line))]
    by_hand = [f"{code} {head.details[key]}" for key, code in _CODES.items() if key in head.details]
    if clock := plain_clock(head.details.get("clock", "")):
        by_hand += [f"222 {60 * clock[0]}" + f"+{clock[2]}" * bool(clock[2])] * (clock[1] == "+")
    filled = {line[:3] for line in kept if line[3:].strip()} - {line[:3] for line in by_hand}
    own = [line for line in (*_own_lines(event), *by_hand) if line[:3] not in filled]
    superseded = {line[:3] for line in own}
    lines = [*own, *(line for line in kept if line[:3] not in superseded)]
    return sorted(lines, key=lambda line: (not line[:3].isdigit(), line[:3]))


def plain_clock(text: str) -> tuple[int, str, int] | None:
    """Minutes, + or d for a delay, and seconds, if it has one period."""
    if not (found := _CLOCK.fullmatch(text.strip())):
        return None
    return int(found[1]), "d" if found[2] in ("d", "D") else "+", int(found[3] or 0)


def _subject(line: str) -> str:
    return _SAYS_WHAT.get(line[:3], line[:3])


def _state(event: Event) -> dict[str, str]:
    state = {"052": ""} | {line[:3]: line for line in _own_lines(event)}
    # Another program's system is no longer the truth once Kibitz has paired a round.
    state["192"] += f" {len(event.rounds)}"
    # Nor is its acceleration, which names players by their numbers too.
    return {"250": f"{len(event.rounds)} {len(event.entrants)}"} | state


def _own_lines(event: Event) -> Iterator[str]:
    days = [each.day for each in event.rounds]
    yield f"012 {event.name}"
    yield f"042 {min(days, default=event.day):%Y/%m/%d}"
    if event.is_over and days:
        yield f"052 {max(days):%Y/%m/%d}"
    yield f"062 {len(event.entrants)}"
    yield f"072 {sum(_rated(event))}"
    yield from rule_lines(grid_of(event, dict.fromkeys(event.by_id, ())))
    yield f"192 {_SYSTEMS[event.format.id]}{'_BAKU' * event.is_accelerated}"
    yield f"212 {','.join(('PTS', *event.tiebreaks))}"
    yield f"{'132':89}" + "".join(f"  {day:%y/%m/%d}" for day in days)


def _rated(event: Event) -> Iterator[bool]:
    has_fide_ratings = is_for_fide(event)
    return (bool(main_line(e, has_fide_ratings).rating.strip("0")) for e in event.entrants)
