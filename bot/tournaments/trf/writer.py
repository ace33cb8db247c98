"""An event as FIDE's tournament report file (TRF)."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.club.players.likeness import spelling_key
from bot.club.players.names import club_name
from bot.club.settings import UNRATED
from bot.club.values import NAME_LENGTH
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Entrant, Event, EventTable, PlayersRound
from bot.tournaments.formats.grid import NAME_WIDTH, Cell, cell_of, grid_of, player_line, rule_lines
from bot.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.points import WHITE_SCORE, Mark

_NOT_RATED = {"1": "W", "=": "D", "0": "L"}
_CODES = {
    Swiss.id: "FIDE_DUTCH_2026",
    RoundRobin.id: "BERGER_ROUNDROBIN",
    DoubleRoundRobin.id: "BERGER_DOUBLEROUNDROBIN",
}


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
    names = distinct([_surname_first(entrant.name) for entrant in event.entrants])
    lines = [*_headers(event), *_remarks(event, names)]
    for (number, entrant), name in zip(enumerate(event.entrants, 1), names, strict=True):
        cells = [_cell(event, turn) for turn in event.turns[entrant.id]]
        coming = _booked(event, entrant).get(event.next_round)
        marks = [turn.mark for turn in event.turns[entrant.id]] + [coming or Mark.ZERO_BYE]
        cells += [Cell(mark=coming)] if coming else []
        points, place = event.scoring.total(marks), places.get(entrant.id, 0)
        lines.append(player_line(number, name, entrant.rating, points, place, cells))
    return "\r\n".join([*lines, *_later_byes(event), ""]).encode()


def _surname_first(name: str) -> str:
    """As rating offices want it, if it will be read back the same."""
    given, _, surname = name.rpartition(" ")
    turned = f"{surname}, {given}"
    is_a_name = given and surname[0].isalpha() and len(turned) <= NAME_WIDTH
    return turned if is_a_name and club_name(turned) == name else name


def _headers(event: Event) -> Iterator[str]:
    days = [each.day for each in event.rounds]
    yield f"012 {event.name}"
    yield f"042 {min(days, default=event.day):%Y/%m/%d}"
    if event.is_over and days:
        yield f"052 {max(days):%Y/%m/%d}"
    yield f"062 {len(event.entrants)}"
    yield f"072 {sum(entrant.rating > 0 for entrant in event.entrants)}"
    yield from rule_lines(grid_of(event, dict.fromkeys(event.by_id, ())))
    yield f"192 {_CODES[event.format.id]}{'_BAKU' * event.is_accelerated}"
    yield f"212 {','.join(('PTS', *event.tiebreaks))}"
    yield f"{'132':89}" + "".join(f"  {day:%y/%m/%d}" for day in days)


def _remarks(event: Event, names: Sequence[str]) -> Iterator[str]:
    """What the format has no place for."""
    left = [str(event.numbers[entrant.id]) for entrant in event.entrants if not entrant.is_playing]
    yield f"### Kibitz withdrawn {' '.join(left) or 'nobody'}"
    if event.half_byes:
        yield f"### Kibitz half-byes {event.half_byes}"
    if event.pool == UNRATED:
        yield "### Kibitz unrated"
    if event.state is not EventState.OPEN:
        yield f"### Kibitz ended {event.state}"
    for number, entrant in enumerate(event.entrants, 1):
        if entrant.counts_as:
            yield f"### Kibitz counts-as {number} {entrant.counts_as}"
    for number, name in enumerate(names, 1):
        if len(name) > NAME_WIDTH:
            yield f"### Kibitz name {number} {name}"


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
