"""A tournament's prizes, and who wins them: one a player, the most valuable first."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.club.ledger.change import Change
from bot.errors import KibitzError
from bot.storage.tables import tournaments
from bot.text import one_line, ordinal
from bot.tournaments.event import Entrant, Event, EventTable, Placing, RankedBy

_MOST_PRIZES, _REWARD_LENGTH = 25, 30
_WORDS = {"first": 1, "winner": 1, "best": 1, "top": 1, "second": 2, "runner-up": 2, "third": 3}
_RANK = re.compile(
    rf"(?:([1-9][0-9]?)(?:st|nd|rd|th|\.|$)|({'|'.join(_WORDS)}))(?: place| prize)?(?: in)?(?: |$)"
)
_UNDER = re.compile(r"(?:u|under|below|<)[ -]?([0-9]{3,4})")
_BETWEEN = re.compile(r"([0-9]{3,4}) ?(?:-|–|to) ?([0-9]{3,4})")
_MONEY = re.compile(r"(?:[$£€] ?[0-9][0-9.,]*|(?<![\w–-])[0-9][0-9.,]* ?[$£€])$")
_AMOUNT = re.compile(
    r"[^\w\s]? ?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+(?:\.[0-9]{1,2})?) ?(?:[$£€]|[A-Za-z]{2,3})?"
)
# A comma parts prizes, unless it parts the thousands of an amount.
_SEPARATOR = re.compile(r"[;\n]|(?<![0-9]),|,(?![0-9]{3}(?![0-9]))")


@dataclass(frozen=True)
class Prize:
    """Stored by these names."""

    rank: int = 1  # among those who are eligible
    tag: str = ""
    band: Sequence[int] = ()  # the lowest and the highest starting rating; 0 twice for the unrated
    reward: str = ""

    @property
    def eligible(self) -> tuple[str | int, ...]:
        """The same for prizes that the same players can win."""
        return tuple(self.band) or (self.tag,) * bool(self.tag)

    @property
    def group(self) -> str:
        """Empty for a place in the whole field."""
        if not self.band:
            return self.tag
        low, high = self.band
        return "unrated" if not high else f"U{high + 1}" if low == 1 else f"{low}–{high}"

    @property
    def name(self) -> str:
        return (
            self.group
            if self.group and self.rank == 1
            else f"{ordinal(self.rank)} {self.group}".strip()
        )

    @property
    def amount(self) -> float | None:
        found = _AMOUNT.fullmatch(self.reward)
        return float(found[1].replace(",", "")) if found else None

    def is_open_to(self, entrant: Entrant) -> bool:
        if self.band:
            return self.band[0] <= entrant.rating <= self.band[1]
        return not self.tag or self.tag in entrant.tags


@dataclass(frozen=True)
class Award:
    prizes: Sequence[Prize]  # several, if players who are level share them
    winners: Sequence[Placing]  # none, if nobody is eligible


def read_prizes(text: str, public_tags: Sequence[str]) -> list[Prize]:
    """Such as "1st: £50, 2nd: £25, U1600: £20, juniors: a book"."""
    prizes = [_prize(part, public_tags) for part in _SEPARATOR.split(text) if part.strip()]
    if not 0 < len(prizes) <= _MOST_PRIZES:
        raise KibitzError(f"Give from 1 to {_MOST_PRIZES} prizes, with commas between them.")
    ranks = Counter((prize.eligible, prize.rank) for prize in prizes)
    for prize in prizes:
        if ranks[prize.eligible, prize.rank] > 1:
            raise KibitzError(f"{prize.name} is there twice.")
        if prize.rank > 1 and not ranks[prize.eligible, prize.rank - 1]:
            missing = replace(prize, rank=prize.rank - 1)
            raise KibitzError(f"There is a prize for {prize.name}, but none for {missing.name}.")
    return prizes


def _prize(text: str, public_tags: Sequence[str]) -> Prize:
    what, _, reward = one_line(text, 100).partition(":")
    if not reward and (money := _MONEY.search(what)):
        what, reward = what[: money.start()].rstrip(" =–-"), money[0]
    what, prize = " ".join(what.lower().split()), Prize(reward=one_line(reward, _REWARD_LENGTH))
    if what not in public_tags and (rank := _RANK.match(what)):
        what, prize = what[rank.end() :], replace(prize, rank=int(rank[1] or _WORDS[rank[2]]))
        if not what:
            return prize
    if tag := next((each for each in (what, f"{what}s", what[:-1]) if each in public_tags), None):
        return replace(prize, tag=tag)
    if under := _UNDER.fullmatch(what):
        return replace(prize, band=[1, int(under[1]) - 1])
    if between := _BETWEEN.fullmatch(what):
        return replace(prize, band=sorted(map(int, between.groups())))
    if what == "unrated":
        return replace(prize, band=[0, 0])
    tags = f"a public tag ({', '.join(public_tags)})" if public_tags else "a public tag"
    raise KibitzError(
        f"I cannot tell who wins “{one_line(text, 40)}”. A prize is for a place (2nd), a rating "
        f"band (U1600, 1400-1599, unrated) or {tags}, and a colon comes before what it is "
        "worth. /club tag makes a tag public."
    )


async def set_prizes(change: Change, event: Event, text: str | None, several: bool | None) -> None:
    """“none” brings back the usual ones."""
    wanted = dict(event.prizes)
    if text is not None:
        listed = (
            [] if text.strip().lower() == "none" else read_prizes(text, change.settings.public_tags)
        )
        wanted["list"] = [asdict(prize) | {"band": list(prize.band)} for prize in listed]
    if several is not None:
        wanted["several"] = several
    await change.update(tournaments, {event.id: {"prizes": {k: v for k, v in wanted.items() if v}}})


def has_own_prizes(event: Event) -> bool:
    return bool(event.prizes.get("list"))


def allows_several(event: Event) -> bool:
    return bool(event.prizes.get("several"))


def prizes_of(event: Event) -> list[Prize]:
    """Unless others are set: the podium, and the best in each public tag."""
    if has_own_prizes(event):
        return [Prize(**each) for each in event.prizes["list"]]
    tags = sorted({tag for entrant in event.entrants for tag in entrant.tags})
    return [*map(Prize, (1, 2, 3)), *(Prize(tag=tag) for tag in tags)]


def awards(table: EventTable) -> list[Award]:
    """Places first. Each goes to the best who may win it and has nothing better."""
    event, listed = table.event, prizes_of(table.event)
    waiting = sorted(
        listed, key=lambda prize: (bool(prize.eligible), prize.rank * (not prize.eligible))
    )
    if all(prize.amount is not None for prize in listed):
        waiting.sort(key=lambda prize: -(prize.amount or 0))
    found, won = [], set[tuple[int, object]]()
    while waiting:
        group = waiting[0].eligible
        own = sorted((prize for prize in waiting if prize.eligible == group), key=lambda p: p.rank)
        scope = group if allows_several(event) else None
        eligible = [
            row
            for row in table.places
            if own[0].is_open_to(row.entrant) and (row.entrant.id, scope) not in won
            if not group or _has_scored(event, row)
        ]
        winners = [row for row in eligible if row.place == eligible[0].place]
        shared = own[: max(1, len(winners))]
        won.update((row.entrant.id, scope) for row in winners)
        waiting = [prize for prize in waiting if prize not in shared]
        found.append(Award(shared, winners))
    groups = list(dict.fromkeys([(), *(prize.eligible for prize in listed)]))
    return sorted(
        found, key=lambda each: (groups.index(each.prizes[0].eligible), each.prizes[0].rank)
    )


def _has_scored(event: Event, row: Placing) -> bool:
    """A Keizer gives points for merely being in it."""
    if event.format.ranked_by is RankedBy.POINTS:
        return bool(row.points)
    return any(turn.is_played for turn in event.scorecards[row.entrant.id])
