"""An event from FIDE's tournament report file (TRF). A bad one is refused by line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from bot.club import values
from bot.club.dates import Order, spelt_out
from bot.club.settings import MAIN_POOL, UNRATED
from bot.errors import KibitzError, remarking
from bot.text import counted, decode_file, one_line
from bot.tournaments import tiebreaks
from bot.tournaments.berger import round_count
from bot.tournaments.boards.states import EntryState, EventState
from bot.tournaments.event import MOST_PLAYERS, NAME_LENGTH, Board, Entrant, Event, Format, Round
from bot.tournaments.formats.grid import ReportedPlayer, virtual_points
from bot.tournaments.formats.round_robin import DoubleRoundRobin, RoundRobin
from bot.tournaments.formats.swiss import Swiss
from bot.tournaments.points import BYE_WORTH, WHITE_SCORE, Mark, Scoring
from bot.tournaments.trf.head import kept_from_a_file
from bot.tournaments.trf.headers import TrfHeaders
from bot.tournaments.trf.identities import CODE, LINE, NATIONAL, OTHERS
from bot.tournaments.trf.players import PlayerLine, as_written, board_of, read_player, rounds_paired
from bot.tournaments.trf.writer import distinct

_MOST_BYTES = 1_000_000
_MOST_PROBLEMS, _MOST_APART, _USUAL_ROUNDS = 8, 1000, 5
_ENDED = {state.value: state for state in (EventState.STOPPED, EventState.CANCELLED)}
_NATIONAL_LINE = re.compile(
    r"(?!XX|BB|ACC|TSE|OOO|PAB|FPB|HPB|ZPB)[A-Z]{3} +\d{1,4} (?<=^.{9}).{40}"
)
# Not byes, accelerations and pairs kept apart, which are written as they stand by then.
_HEAD_LINE = re.compile(r"(?!2[456]0|XX[ZPA]|### Kibitz)(?:\d{3}|[A-Z]{3}|###)(?: |$)")
_MOST_HEAD_LINES, _LONGEST_LINE = 100, 600
_NO_REPORT = (
    "That is no FIDE tournament report (TRF): it has no player's line, which starts with 001. "
    "/club import reads crosstables and PGN."
)


@dataclass(frozen=True)
class Dating:
    today: date
    order: Order | None = None  # the organiser's word on this file
    usual_order: Order | None = None  # the server's
    start: date | None = None  # in place of the file's


@dataclass(frozen=True)
class TournamentReport:
    event: Event  # its entrants' ids are the file's numbers
    last_day: date  # by which its games were played
    is_dated: bool
    is_from_lichess: bool
    has_tiebreaks: bool
    notes: list[str]  # what was assumed


def check_size(size: int) -> None:
    if size > _MOST_BYTES:
        raise KibitzError(f"A tournament report can have up to {_MOST_BYTES // 10**6} MB.")


def read_report(
    data: bytes, name: str, dating: Dating, encoding: str | None = None
) -> TournamentReport:
    """`name` is for an event that has none."""
    check_size(len(data))
    if data.startswith(b"PK\3\4"):
        raise KibitzError(_NO_REPORT)
    decoded = decode_file(data, encoding)
    remarks = decoded.remarks("import it again with the encoding option")
    with remarking(remarks):
        report = _TrfReader(decoded.text, dating).report(name)
    return replace(report, notes=[*remarks, *report.notes])


class _TrfReader:
    def __init__(self, text: str, dating: Dating) -> None:
        self._dating, self._headers = dating, TrfHeaders()
        self._players: dict[int, PlayerLine] = {}
        self._problems: list[str] = []
        self._notes: list[str] = []
        self._head: list[str] = []
        self._acceleration: list[str] = []
        self._national: dict[int, dict[str, str]] = {}  # lines, by player and federation
        for line, written in enumerate(text.split("\n"), 1):
            written = written.replace("\xa0", " ").expandtabs().strip()
            if re.match("001( |$)", written):
                self._add_player(line, written)
            elif _NATIONAL_LINE.match(written):
                self._national.setdefault(int(written[4:8]), {})[written[:3]] = written
            else:
                self._headers.add(line, written)
                self._head += [written[:_LONGEST_LINE]] * bool(_HEAD_LINE.match(written))
                self._acceleration += [written[:_LONGEST_LINE]] * (written[:4] in ("250 ", "XXA "))
        self._stop_if_faulty()
        if not self._players:
            raise KibitzError(_NO_REPORT)
        self._players = dict(sorted(self._players.items()))
        self._paired = rounds_paired(self._players.values())

    @contextmanager
    def _at(self, line: int) -> Iterator[None]:
        try:
            yield
        except KibitzError as error:
            self._problems.append(f"Line {line}: {error}")
        if len(self._problems) >= _MOST_PROBLEMS:
            self._stop_if_faulty("I read no further.")

    def _stop_if_faulty(self, *more: str) -> None:
        if self._problems:
            lead = "That report has faults, so nothing was imported."
            raise KibitzError("\n".join((lead, *self._problems, *more)))

    def _add_player(self, line: int, text: str) -> None:
        if len(self._players) == MOST_PLAYERS:
            raise KibitzError(f"That event has over {MOST_PLAYERS} players, the limit.")
        with self._at(line):
            player = read_player(line, text)
            if (first := self._players.setdefault(player.number, player)) is not player:
                raise KibitzError(f"number {player.number} is on line {first.line} too.")

    def report(self, name: str) -> TournamentReport:
        headers = self._headers
        format, planned = self._format_and_rounds()
        boards = [self._boards(number, format) for number in range(1, self._paired + 1)]
        booked, apart = self._booked(planned), self._apart()
        self._stop_if_faulty()
        win_points, bye_points = self._scoring()
        start, last_day, days, is_dated = self._days(boards)
        games = [board for each in boards for board in each if board.marks in WHITE_SCORE]
        is_unrated = headers.remarks("unrated") or (games and not any(b.is_rated for b in games))
        order = self._tiebreaks(format)
        event = Event(
            one_line(headers.text("012") or name, NAME_LENGTH) or "Tournament",
            format,
            planned,
            start,
            self._entrants(_as_booked(booked, bye_points), format, planned),
            [Round(number, each, days[number]) for number, each in enumerate(boards, 1)],
            UNRATED if is_unrated else MAIN_POOL,
            bye_points,
            tiebreaks=list(format.usual_tiebreaks) if order is None else order,
            top_has_white=self._top_has_white(boards),
            apart=apart,
            win_points=win_points,
            half_byes=next(
                (int(n) for n in headers.remarks("half-byes") if re.fullmatch("[0-9]{1,2}", n)), 0
            ),
            state=_ENDED.get("".join(headers.remarks("ended")), EventState.OPEN),
        )
        event = self._accelerated(event)
        self._note_the_rest(event)
        is_lichess = "lichess" in f"{headers.text('022')} {headers.text('032')}".lower()
        ordered = [replace(each, boards=_in_order(event, each)) for each in event.rounds]
        event = replace(event, rounds=ordered)
        head = self._still_true(order is not None)
        # Its lines go by number, and Kibitz writes Baku's own.
        if not event.is_accelerated and self._paired and max(self._players) == len(self._players):
            head += self._acceleration[:MOST_PLAYERS]
        event = replace(event, report=kept_from_a_file(event, head))
        return TournamentReport(
            event, last_day, is_dated, is_lichess, order is not None, self._notes
        )

    def _still_true(self, has_its_tiebreaks: bool) -> list[str]:
        """Of the lines above the players."""
        replaced = ["042", "052", "132"] if self._dating.start else []
        replaced += [] if has_its_tiebreaks else ["202", "212"]
        if len(self._head) > _MOST_HEAD_LINES:
            self._notes.append(f"Only its first {_MOST_HEAD_LINES} header lines are kept.")
        return [line for line in self._head[:_MOST_HEAD_LINES] if line[:3] not in replaced]

    @cached_property
    def _federation(self) -> str:
        """Whose national ids the players are given, where the file has several federations'."""
        written = dict.fromkeys(code for lines in self._national.values() for code in lines)
        named = [line[4:7] for kind in ("172", "032") for line in self._head if line[:3] == kind]
        return next((code for code in (*named, *written) if code in written), "")

    def _as_reported(self, player: PlayerLine, name: str) -> dict[str, Any]:
        def filled(written: ReportedPlayer) -> dict[str, str]:
            return {column: text for column, text in written._asdict().items() if text}

        found: dict[str, Any] = {LINE: filled(player.written._replace(name=name))}
        lines = self._national.get(player.number, {})
        national = {code: filled(as_written(line)) for code, line in lines.items()}
        if own := national.pop(self._federation, None):
            found |= {NATIONAL: own, CODE: self._federation}
        found |= {OTHERS: national} if national else {}
        return found

    def _format_and_rounds(self) -> tuple[Format, int]:
        cycles, given = self._headers.cycles(), self._headers.planned()
        if cycles:
            single = round_count(len(self._players), 1)
            # A whole round more is the second cycle. A game or two would be a play-off.
            again = sum(len(player.cells) > single for player in self._players.values())
            goes_on = not given and self._paired > single and again >= len(self._players) - 1
            if goes_on or max(given or 0, self._paired) >= 2 * single > 0:
                cycles = 2
            format, full = DoubleRoundRobin() if cycles == 2 else RoundRobin(), single * cycles
            return format, max(self._paired, min(given or full, full))
        if given:
            return Swiss(), given
        booked = max(len(player.cells) for player in self._players.values())
        planned = max(booked, *self._headers.round_days(), 0) or _USUAL_ROUNDS
        self._notes.append(
            f"No number of rounds is given, so it has {planned}. /tournament edit changes that."
        )
        return Swiss(), planned

    def _boards(self, number: int, format: Format) -> list[Board]:
        found = []
        for player in self._players.values():
            with self._at(player.line):
                board = board_of(player, number, self._players)
                if board and board.white == player.number and board.marks != Mark.ZERO_BYE:
                    found.append(board)
        paired = {side for board in found for side in board.sides}
        resting = [Board(own, None, "Z") for own in self._players if own not in paired]
        return found + resting if format.spare_player_gets is Mark.ZERO_BYE else found

    def _booked(self, planned: int) -> dict[int, dict[int, str]]:
        """Byes for the rounds to come, by player."""
        booked: dict[int, dict[int, str]] = {own: {} for own in self._players}
        for player in self._players.values():
            with self._at(player.line):
                for number, cell in enumerate(player.cells, 1):
                    if cell and number > planned and cell.mark != Mark.ZERO_BYE:
                        raise KibitzError(f"it has a round {number}, in an event of {planned}.")
                    if cell and self._paired < number <= planned:
                        booked[player.number][number] = cell.mark
        for line, own, number, mark in self._headers.booked(self._paired + 1):
            with self._at(line):
                self._require_players(own)
                if self._paired < number <= planned:
                    booked[own].setdefault(number, mark)
        return booked

    def _apart(self) -> list[list[int]]:
        pairs: dict[tuple[int, int], None] = {}
        is_played_out = self._paired == self._headers.planned()
        for line, pair in self._headers.kept_apart(since=self._paired + 1 - is_played_out):
            with self._at(line):
                self._require_players(*pair)
                pairs[pair] = None
            if len(pairs) > _MOST_APART:
                raise KibitzError(f"Line {line}: over {_MOST_APART:,} pairs are kept apart.")
        return list(map(list, pairs))

    def _require_players(self, *numbers: int) -> None:
        if unknown := [own for own in numbers if own not in self._players]:
            raise KibitzError(f"no player has the number {unknown[0]}.")

    def _scoring(self) -> tuple[int, float]:
        """The totals must add up, with or without a bye for the coming round."""
        win_points, stated = self._headers.scoring()

        def totals(player: PlayerLine, bye_points: float) -> list[float]:
            ends = (self._paired, self._paired + 1, None)
            return [Scoring.of(win_points, bye_points).total(player.marks[:end]) for end in ends]

        def wrong(bye_points: float) -> list[PlayerLine]:
            players = self._players.values()
            return [p for p in players if p.points not in (None, *totals(p, bye_points))]

        best = min((1.0, 0.5, 0.0), key=lambda b: len(wrong(b))) if stated is None else stated
        for player in wrong(best):
            with self._at(player.line):
                raise KibitzError(
                    f"it gives {player.points:g} points, but its rounds add up to "
                    f"{totals(player, best)[0]:g}."
                )
        self._stop_if_faulty()
        if stated is None and best != 1:
            worth = Scoring.of(win_points, best).pairing_bye
            self._notes.append(f"By the totals, the pairing bye scores {worth:g}.")
        return win_points, best

    def _accelerated(self, event: Event) -> Event:
        """If the file gives Baku's virtual points, or only names that method."""
        given = self._headers.acceleration()
        if "is_accelerated" not in event.format.choices or self._headers.text("XXA"):
            return event
        last = int(given[0][-1]) if given and given[0] else None
        baku = replace(event, is_accelerated=True, last_accelerated=last if event.rounds else None)
        wanted = [[a.points, a.first, a.last, 1, a.players] for a in virtual_points(baku)]
        is_named = not given and "baku" in self._headers.text("192").lower()
        return baku if is_named or given == wanted else event

    def _days(self, boards: Sequence[Sequence[Board]]) -> tuple[date, date, dict[int, date], bool]:
        dating, headers = self._dating, self._headers
        start, end, written = dating.start, None, {}
        if not start:
            start, end = headers.span(dating.order, dating.usual_order)
            written = headers.round_days()
        if start and any(not start <= day <= start + timedelta(730) for day in written.values()):
            self._notes.append("The rounds' dates do not fit the start, so they are not used.")
            written = {}
        is_dated, days = bool(start or written), dict[int, date]()
        start = day = start or min(written.values(), default=dating.today)
        if not is_dated:
            self._notes.append(f"I see no date, so {spelt_out(start)} is used (date: sets it).")
        for number, each in enumerate(boards, 1):
            day, source = written.get(number, day), "132" if written else "042"
            if day > dating.today + timedelta(1) and any(b.marks in WHITE_SCORE for b in each):
                raise KibitzError(
                    f"Line {headers.line(source)}: round {number} has results, "
                    f"but {spelt_out(day)} is in the future. Give the right start with date:."
                )
            days[number] = min(day, dating.today)
        likely_end = min(dating.today, start + timedelta(weeks=len(boards) + 1))
        return start, max([end or likely_end, *days.values()]), days, is_dated

    def _tiebreaks(self, format: Format) -> list[str] | None:
        for line, text in self._headers.each("212", "202"):
            with suppress(KibitzError):
                format.require_tiebreaks(order := tiebreaks.read_order(text[:200]))
                return order
            self._notes.append(f"Line {line}: I lack one of its tie-breaks, so use the usual ones.")
        return None

    def _top_has_white(self, boards: Sequence[Sequence[Board]]) -> bool:
        """If the file does not say, the first round shows it: odd numbers had the top's colour."""
        if (stated := self._headers.top_has_white()) is not None:
            return stated
        first = boards[0] if boards else ()
        paired = sorted(s for b in first if b.black or b.marks == Mark.PAIRING_BYE for s in b.sides)
        games = [board for board in first if board.black and not board.is_forfeit]
        if not games:
            return True
        top, white = min((min(board.sides), board.white) for board in games)
        return (top == white) == (paired.index(top) % 2 == 0)

    def _entrants(
        self, booked: dict[int, dict[int, str]], format: Format, planned: int
    ) -> list[Entrant]:
        in_full = dict(text.partition(" ")[::2] for text in self._headers.remarks("name"))
        written = [in_full.get(str(own)) or player.name for own, player in self._players.items()]
        names = distinct([one_line(name, values.NAME_LENGTH) for name in written])
        stated = self._headers.remarks("withdrawn")
        counts_as = dict(text.partition(" ")[::2] for text in self._headers.remarks("counts-as"))
        entrants = []
        seeded_at = dict(text.partition(" ")[::2] for text in self._headers.remarks("seeded-at"))
        for player, name, whole in zip(self._players.values(), names, written, strict=True):
            if name != whole:
                self._notes.append(f"Line {player.line}: {whole} is entered as {name}.")
            byes = booked[player.number] if format.takes_booked_byes else {}
            if stated:
                has_left = str(player.number) in stated[0].split()
            elif format.leavers_forfeit:
                has_left = self._has_left_early(player, format, planned)
            else:
                has_left = self._has_left(player, byes, planned)
            state = EntryState.WITHDRAWN if has_left else EntryState.PLAYING
            entrant = Entrant(player.number, name, player.rating, state, {} if has_left else byes)
            entrant = replace(entrant, as_reported=self._as_reported(player, one_line(whole, 99)))
            if re.fullmatch("[0-9]{1,4}", figure := seeded_at.get(str(player.number), "")):
                entrant = replace(entrant, rating=int(figure))
            figure = counts_as.get(str(player.number), "")
            if not entrant.rating and re.fullmatch("[0-9]{1,4}", figure):
                entrant = replace(entrant, counts_as=int(figure))
            entrants.append(entrant)
        return entrants

    def _has_left(self, player: PlayerLine, byes: dict[int, str], planned: int) -> bool:
        """They miss all that remains, which is two rounds or more."""
        to_come = [byes.get(number) for number in range(self._paired + 1, planned + 1)]
        marks = [*"".join(player.marks[: self._paired]).ljust(self._paired, "Z"), *to_come]
        return all(mark == "Z" for mark in marks[-max(2, len(to_come)) :])

    def _has_left_early(self, player: PlayerLine, format: Format, planned: int) -> bool:
        """They played under half of a finished round robin, and forfeited all the rest."""
        marks = "".join(player.marks).replace("Z", "")
        played = sum(mark in "10=" for mark in marks)
        is_under_half = 2 * played < (len(self._players) - 1) * format.meetings
        if self._paired < planned or not is_under_half or not marks.endswith("--"):
            return False
        self._notes.append(f"{player.name} left with under half their games, so is not ranked.")
        return True

    def _note_the_rest(self, event: Event) -> None:
        count = self._headers.text("062")
        if count.isdecimal() and count.lstrip("0") != str(len(event.entrants)):
            self._notes.append(
                f"Line {self._headers.line('062')} says {one_line(count, 9)} players, but the file "
                f"has {len(event.entrants)}."
            )
        if odd := sum(b.marks in ("00", "0=", "=0") for r in event.rounds for b in r.games):
            self._notes.append(
                f"{counted(odd, 'game')} with under a point in all: scored, not rated."
            )
        if event.is_fully_paired:
            return
        if self._headers.text("250", "XXA") and not event.is_accelerated:
            self._notes.append("Its acceleration is not given as Baku's, so I go on without any.")
        if re.search(r"(?i)dubov|burstein|lim\b", self._headers.text("192")):
            self._notes.append("It was paired by another system. I go on by the Dutch one.")
        if any(_as_scheduled(event, each) is None for each in event.rounds):
            self._notes.append("It is not paired by the Berger table: set later boards by hand.")


def _as_booked(booked: dict[int, dict[int, str]], bye_points: float) -> dict[int, dict[int, str]]:
    """Only a pairing gives the pairing bye. One that was given ahead keeps its points."""
    meant = {Mark.PAIRING_BYE.value: BYE_WORTH[bye_points].value}
    return {own: {n: meant.get(m, m) for n, m in byes.items()} for own, byes in booked.items()}


def _as_scheduled(event: Event, its_round: Round) -> list[Board] | None:
    """Its games in the order of the format's fixtures, if it has any. None if they are others."""
    if not (fixtures := event.format.fixtures(event, its_round.number)):
        return its_round.games
    games = {frozenset(board.sides): board for board in its_round.games}
    found = [games[pair] for board in fixtures if (pair := frozenset(board.sides)) in games]
    return found if len(found) == len(games) else None


def _in_order(event: Event, its_round: Round) -> list[Board]:
    """TRF has no board numbers."""
    games = _as_scheduled(event, its_round) or its_round.games
    byes = [board for board in its_round.boards if not board.black]
    return event.in_board_order([*games, *byes], its_round.number)
