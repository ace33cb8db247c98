"""An event as FIDE's tournament report file (TRF)."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from bot.club.players.likeness import spelling_key
from bot.club.settings import UNRATED
from bot.club.values import NAME_LENGTH
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Entrant, Event, EventTable, PlayersRound
from bot.tournaments.formats.grid import (
    NAME_WIDTH,
    Cell,
    ReportedPlayer,
    cell_of,
    player_line,
)
from bot.tournaments.points import WHITE_SCORE, Mark
from bot.tournaments.trf.head import ReportHead, head_lines
from bot.tournaments.trf.identities import (
    CODE,
    NATIONAL,
    OTHERS,
    is_for_fide,
    main_line,
    national_line,
)

_NOT_RATED = {"1": "W", "=": "D", "0": "L"}


def distinct(names: Sequence[str]) -> list[str]:
    """Namesakes are different players, so the later ones get a number."""
    seen, found = Counter[str](), []
    for name in names:
        seen[key := spelling_key(name)] += 1
        found.append(name if seen[key] == 1 else f"{name[: NAME_LENGTH - 4]} {seen[key]}")
    return found


def write_report(table: EventTable) -> bytes:
    event = table.event
    places = {row.entrant.id: row.place for row in table.places}
    has_fide_ratings = is_for_fide(event)
    people = [main_line(entrant, has_fide_ratings) for entrant in event.entrants]
    names = distinct([who.name for who in people])
    # An id tells namesakes apart already.
    people = [who if who.id else who._replace(name=n) for who, n in zip(people, names, strict=True)]
    head, national = head_lines(event), list(_national_lines(event, people))
    if national and not any(line.startswith("172") for line in head):
        head.append(f"172 {national_federation(event)} OTHER")  # what the starting order goes by
    lines = [*head, *_remarks(event, people)]
    for (number, entrant), who in zip(enumerate(event.entrants, 1), people, strict=True):
        cells = [_cell(event, turn) for turn in event.turns[entrant.id]]
        coming = _booked(event, entrant).get(event.next_round)
        marks = [turn.mark for turn in event.turns[entrant.id]] + [coming or Mark.ZERO_BYE]
        cells += [Cell(mark=coming)] if coming else []
        points, place = event.scoring.total(marks), places.get(entrant.id, 0)
        lines.append(player_line(number, who, points, place, cells))
    return "\r\n".join([*lines, *national, *_later_byes(event), ""]).encode()


def national_federation(event: Event) -> str:
    """Whose the national ids and ratings are. It is empty if nobody has said."""
    head = ReportHead.of(event)
    named = [line[4:7] for line in head.lines if line.startswith("172")]
    written = [e.as_reported[CODE] for e in event.entrants if CODE in e.as_reported]
    codes = (*written, *named, head.detail("federation").upper())
    return next((code for code in codes if re.fullmatch("[A-Z]{3}", code)), "")


def _national_lines(event: Event, people: Sequence[ReportedPlayer]) -> Iterator[str]:
    code = national_federation(event)
    for number, (entrant, who) in enumerate(zip(event.entrants, people, strict=True), 1):
        if code and (line := national_line(entrant)):
            named = line if NATIONAL in entrant.as_reported else line._replace(name=who.name)
            yield f"{code} {number:4} {named}".rstrip()
        for other, columns in entrant.as_reported.get(OTHERS, {}).items():
            yield f"{other} {number:4} {ReportedPlayer(**columns)}".rstrip()


def _remarks(event: Event, people: Sequence[ReportedPlayer]) -> Iterator[str]:
    """What the format has no place for."""
    left = [str(event.numbers[entrant.id]) for entrant in event.entrants if not entrant.is_playing]
    yield f"### Kibitz withdrawn {' '.join(left) or 'nobody'}"
    if event.half_byes:
        yield f"### Kibitz half-byes {event.half_byes}"
    if event.pool == UNRATED:
        yield "### Kibitz unrated"
    if event.state is not EventState.OPEN:
        yield f"### Kibitz ended {event.state}"
    for number, (entrant, who) in enumerate(zip(event.entrants, people, strict=True), 1):
        if entrant.counts_as:
            yield f"### Kibitz counts-as {number} {entrant.counts_as}"
        if entrant.rating != int(who.rating or 0):
            yield f"### Kibitz seeded-at {number} {entrant.rating}"
        if len(who.name) > NAME_WIDTH:
            yield f"### Kibitz name {number} {who.name}"


def _cell(event: Event, turn: PlayersRound) -> Cell:
    cell = cell_of(turn, event.numbers)
    if turn.board and turn.board.marks in WHITE_SCORE and not turn.board.is_rated:
        return cell._replace(mark=_NOT_RATED[cell.mark])
    return cell


def _booked(event: Event, entrant: Entrant) -> dict[int, str]:
    if event.is_fully_paired or not event.format.takes_booked_byes:
        return {}
    to_come = range(event.next_round, event.planned + 1)
    if not entrant.is_playing:
        return dict.fromkeys(to_come, Mark.ZERO_BYE.value)
    return {number: mark for number, mark in entrant.byes.items() if number in to_come}


def _later_byes(event: Event) -> Iterator[str]:
    """Pairing programs expect only the coming round's in a player's line."""
    takers: dict[tuple[int, str], list[int]] = {}
    for entrant in event.entrants:
        for number, mark in _booked(event, entrant).items():
            if number > event.next_round:
                takers.setdefault((number, mark), []).append(event.numbers[entrant.id])
    for (number, mark), players in sorted(takers.items()):
        yield f"240 {mark} {number:03}" + "".join(f" {player:04}" for player in players)
