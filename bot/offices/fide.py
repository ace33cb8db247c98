"""What FIDE's report still lacks, and the copy of it that any member may have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.text import counted
from bot.tournaments.event import Entrant, Event
from bot.tournaments.formats.grid import NAME_WIDTH
from bot.tournaments.points import WHITE_SCORE
from bot.tournaments.trf import identities
from bot.tournaments.trf.head import ReportHead
from bot.tournaments.trf.writer import national_federation

_DETAILS = {
    "city": "city",
    "federation": "federation",
    "arbiter": "chief arbiter",
    "clock": "time control",
}
_COLUMNS = {"id": "FIDE id", "federation": "federation", "sex": "sex", "born": "year of birth"}
_NAMED = 6


def for_members(event: Event) -> Event:
    entrants = list(map(identities.for_members, event.entrants))
    report = ReportHead.of(event).for_members().stored
    return replace(event, entrants=entrants, apart=(), report=report)


def fide_lacks(event: Event) -> Iterator[str]:
    head = ReportHead.of(event)
    if missing := [words for key, words in _DETAILS.items() if not head.detail(key)]:
        yield f"The event's {', '.join(missing)}. Use /federation event."
    if not event.is_over:
        yield "Its last day and final results, as it is not over."
    lines = [(entrant, identities.main_line(entrant, True)) for entrant in event.entrants]
    for column, words in _COLUMNS.items():
        yield from lacking(
            f"The {words}", [e for e, x in lines if not getattr(x, column).strip("0/")]
        )
    yield from unknown_surnames(event.entrants)
    yield from lacking("The end of the long name", [e for e, x in lines if x.name[NAME_WIDTH:]])
    if not (identities.is_for_fide(event) or all(e.as_reported for e in event.entrants)):
        yield "FIDE ratings. Until a player has a FIDE id or rating, that column has the club's."
    if any(map(identities.national_line, event.entrants)) and not national_federation(event):
        yield "National ids and ratings, which are left out until the event has a federation."
    games = (board for each in event.rounds for board in each.games)
    if unrated := sum(b.marks in WHITE_SCORE and not b.is_rated for b in games):
        yield f"Rated results for {counted(unrated, 'game')}, which the club has as unrated."


def unknown_surnames(entrants: Sequence[Entrant]) -> Iterator[str]:
    unknown = [entrant for entrant in entrants if not identities.has_a_surname(entrant)]
    for line in lacking("Which word is the surname", unknown):
        yield f"{line} Those names are written as they stand."


def lacking(what: str, entrants: Sequence[Entrant]) -> list[str]:
    more = f" and {len(entrants) - _NAMED:,} more" * (len(entrants) > _NAMED)
    return [f"{what} of {', '.join(e.name for e in entrants[:_NAMED])}{more}."] * bool(entrants)
