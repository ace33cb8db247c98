"""A preview in words, cut down to what a message can show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from io import BytesIO
from typing import Any, NamedTuple

from bot.club.dates import spelt_out
from bot.club.players.names import identity
from bot.club.players.spelling import spelling_key
from bot.club.settings import MAIN_POOL
from bot.club.values import WAITING, State, score_text
from bot.imports.batch import Batch, GameRow, RosterRow
from bot.imports.match.forecast import MOST_GAMES, Shift, forecast
from bot.imports.match.plan import (
    Amendment,
    Doubt,
    FileQuestion,
    Pair,
    Preview,
    Recorded,
    RecordedResult,
)
from bot.imports.match.roster import player_for
from bot.scoring.rounding import whole
from bot.text import counted

GAMES, TOURNAMENT = "Games", "Tournament"
_MOST_LINES, _MOST_DOUBTS, _MOST_BYTES = 250, 25, 8_000_000
_MOST_HANDLES, _MOST_QUESTIONS = 500, 75
_Sections = dict[str, tuple[Sequence[Any], Callable[[Any], str]]]  # items, and how to word one


@dataclass(frozen=True)
class PreviewSection:
    first_lines: list[str]
    length: int


class GameInQuestion(NamedTuple):
    place: str
    game: str
    result_id: int | None  # None: it may be another row's game


@dataclass(frozen=True)
class PreviewText:
    amount: str
    sections: dict[str, PreviewSection]
    whole: bytes  # every line, as a text file
    doubts: list[Doubt]  # the first ones
    played_on: date | None  # of the games that have no date of their own
    is_empty: bool
    is_blocked: bool
    has_repeats: bool
    is_sheet: bool
    proposals: int = 0
    may_be_new: int = 0  # of the names in doubt
    clashes: list[GameInQuestion] = field(default_factory=list)  # the first ones
    must_place_ratings: bool = False
    may_place_ratings: bool = False
    needs_date_order: bool = False
    may_void: int = 0  # results that only an earlier version of the file has
    handles_sought: list[str] = field(default_factory=list)
    offered_ratings: int = 0  # new players whom a crosstable rates
    questions: list[FileQuestion] = field(default_factory=list)  # the first ones, of one topic
    offers: list[FileQuestion] = field(default_factory=list)  # the first ones


def _amount(plan: Preview) -> str:
    settled = sum("state" in each.values for each in plan.amendments)
    parts = (
        (plan.has_event, "tournament", "tournaments"),
        (len(plan.games), "game", "games"),
        (len(plan.forfeits), "forfeit", "forfeits"),
        (settled, "result settled", "results settled"),
        (len(plan.amendments) - settled, "result kept", "results kept"),
        (len(plan.dropped) if plan.voids_dropped else 0, "result voided", "results voided"),
        (len(plan.set_aside), "repeat set aside", "repeats set aside"),
        (len(plan.clashes), "game in question", "games in question"),
        (len(plan.ratings), "starting rating", "starting ratings"),
        (len(_only_listed(plan)), "roster entry", "roster entries"),
        (len(plan.joins), "guest joined to a member", "guests joined to members"),
        (len(plan.seasons), "season", "seasons"),
        (len(plan.settings), "setting", "settings"),
        (len(plan.left_out), "row left out", "rows left out"),
    )
    return ", ".join(counted(*part) for part in parts if part[0]) or "nothing new"


def _only_listed(plan: Preview) -> list[RosterRow]:
    rated = {name for name, _ in plan.ratings}
    return list({row.name: row for row in plan.listings if row.name not in rated}.values())


def _summarise(batch: Batch, plan: Preview, recorded: Recorded, is_sheet: bool) -> PreviewText:
    sections, whole_text, wording = {}, BytesIO(), _Wording(batch, plan, recorded)
    for name, (items, line) in wording.sections().items():
        if not items:
            continue
        sections[name] = PreviewSection(list(map(line, items[:_MOST_LINES])), len(items))
        whole_text.write(f"\n\n{name}".encode())
        for item in items:
            if whole_text.tell() > _MOST_BYTES:
                break
            whole_text.write(f"\n{line(item)}".encode())
    is_undated = any(entry.day is None for entry, _ in plan.games)
    return PreviewText(
        _amount(plan),
        sections,
        whole_text.getvalue().lstrip(),
        plan.doubts[:_MOST_DOUBTS],
        date.fromordinal(batch.day) if is_undated else None,
        plan.is_empty and not plan.is_blocked,
        plan.is_blocked,
        bool(plan.repeats) and not batch.event,
        is_sheet,
        sum(doubt.proposal is not None for doubt in plan.doubts),
        sum(doubt.may_be_new for doubt in plan.doubts),
        [
            GameInQuestion(entry.place, wording.game(entry), held.id if held else None)
            for entry, _, held in plan.clashes[:_MOST_DOUBTS]
        ],
        plan.must_place_ratings,
        bool(plan.maybe_current),
        batch.needs_date_order,
        0 if plan.voids_dropped else len(plan.dropped),
        plan.handles_sought[:_MOST_HANDLES],
        len(plan.offered),
        [q for q in plan.questions[:_MOST_QUESTIONS] if q.topic == plan.questions[0].topic],
        plan.offers[:_MOST_QUESTIONS],
    )


def _recorded_lines(batch: Batch, plan: Preview, recorded: Recorded) -> PreviewSection:
    """The games that a batch brings or settles, for the whole club to see."""
    entries = [each.pair.entry for each in plan.amendments if "state" in each.values]
    total = len(entries) + len(plan.games)
    entries += [entry for entry, _ in plan.games[:_MOST_LINES]]
    # Without their dates, which for a guest are not the whole club's business.
    undated = (entry._replace(day=None) for entry in entries[:_MOST_LINES])
    return PreviewSection(list(map(_Wording(batch, plan, recorded).game, undated)), total)


class _Wording:
    def __init__(self, batch: Batch, plan: Preview, recorded: Recorded) -> None:
        self._batch, self._plan, self._recorded = batch, plan, recorded
        self._names = {player.id: player.name for player in recorded.people}
        self._who = plan.who_finder()
        self._boards = {seat.result_id: seat.label for seat in recorded.seats}

    def sections(self) -> _Sections:
        batch, plan = self._batch, self._plan
        in_doubt = {doubt.key for doubt in plan.doubts}
        guests = [n for key, n in plan.new.items() if not n.user_id and key not in in_doubt]
        rated = {name for name, _ in plan.ratings}
        starts = [row for row in plan.listings if row.name in rated and row.rating is not None]
        fate = "so voided" if plan.voids_dropped else "and still counted"
        is_forecast = plan.held + len(plan.games) <= MOST_GAMES
        shifts, notes = [], [*batch.notes, *plan.notes]
        if not (plan.is_blocked or plan.is_empty):
            if is_forecast:
                shifts = forecast(plan, batch, self._recorded)
            else:
                notes.append(f"Past {MOST_GAMES:,} games, new ratings are shown once recorded.")
        return {
            "Fix these first": (plan.problems, str),
            "Cannot be read": (plan.unread, str),
            "To decide": (plan.questions, lambda question: question.text),
            "Left out": (plan.left_out, str),
            TOURNAMENT: (batch.event.lines if batch.event else (), str),
            "Check these names": (plan.doubts, _doubt),
            "Check these games": (plan.clashes, self._clash),
            "Check these ratings": (self._ratings_question(), str),
            "Tournament boards": (plan.boards, str),
            "Settled": (plan.amendments, self._amendment),
            f"In an earlier version only, {fate}": (plan.dropped, self._held),
            "Recorded under both names": (plan.doubles, str),
            "Read as": (self._readings(), str),
            "New guests": (guests, plan.shown),
            "Ratings in the table, not used": (plan.offered, self._start),
            "Starting ratings": (starts, self._start),
            "Roster": (_only_listed(plan), self._listing),
            "Ratings": (shifts, _shift),
            "Seasons": ([season.name for season in plan.seasons], str),
            "Settings": (list(plan.settings.items()), self._setting),
            "Already recorded, so left out": (self._repeats(), self._repeat),
            "In the file twice, so counted once": (plan.twice, _twice),
            "Not rated": (batch.skipped, str),
            "Ignored": (batch.ignored, str),
            "Assumed": (notes, str),
            GAMES: ([entry for entry, _ in plan.games], self.game),
        }

    def game(self, entry: GameRow) -> str:
        day = f" · {date.fromordinal(entry.day)}" if entry.day else ""
        first, second = self._plan.shown(entry.first), self._plan.shown(entry.second)
        return f"{first} {score_text(entry.score)} {second}{day}"

    def _held(self, held: RecordedResult) -> str:
        game = f"{self._names[held.first]} {score_text(held.score)} {self._names[held.second]}"
        state = "" if held.state == State.COUNTED else f", {held.state}"
        pool = "" if held.pool == MAIN_POOL else f", {held.pool}"
        board = f"; {self._boards[held.id]}" if held.id in self._boards else ""
        return f"#{held.id} {game} ({spelt_out(date.fromordinal(held.day))}{pool}{state}{board})"

    def _repeats(self) -> list[GameRow]:
        """Those that the ledger has otherwise by now come first, so that they are seen."""
        return sorted(self._plan.repeats, key=lambda e: e.place not in self._plan.changed_since)

    def _repeat(self, entry: GameRow) -> str:
        held = self._plan.changed_since.get(entry.place)
        return self.game(entry) + (f", which is now {self._held(held)}" if held else "")

    def _clash(self, pair: Pair) -> str:
        row, held = f"{pair.entry.place}, {self.game(pair.entry)}", pair.held
        if held is None:
            other = self._plan.maybe_twice[pair.entry.place]
            return f"{row}: is that the game in {other.place_in_a_sentence} again?"
        is_turned = self._who(pair.entry.first) == held.second
        differs = pair.entry.score != (1 - held.score if is_turned else held.score)
        if differs and held.day == (pair.entry.day or self._batch.day) and held.state != State.VOID:
            return f"{row} contradicts the ledger's {self._held(held)}. Same game?"
        return f"{row}: the ledger has {self._held(held)}. Same game?"

    def _amendment(self, amendment: Amendment) -> str:
        entry, _, held = amendment.pair
        assert held
        if "state" not in amendment.values:
            return f"{self._held(held)} stays as it is"
        is_as_held = "first_id" not in amendment.values and amendment.values["score"] == held.score
        if is_as_held and held.state in WAITING:
            return f"{self._held(held)} is confirmed"
        return f"{self._held(held)} becomes {self.game(entry)}"

    def _ratings_question(self) -> list[str]:
        names = self._plan.maybe_current
        if not names:
            return []
        who = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
        if self._plan.must_place_ratings:
            return [
                f"There are both games and a rating for {who}. If the ratings are from before the "
                "games, those are replayed on top. If they are current, they include the games, "
                "which then move them no further."
            ]
        return [
            f"These games are replayed on top of the roster's ratings for {who}. If those ratings "
            "include them already, say so below, or they count twice. If not, just record them."
        ]

    def _readings(self) -> list[str]:
        plan, lines = self._plan, []
        playing = (name for entry in self._batch.entries for name in (entry.first, entry.second))
        for name in dict.fromkeys(
            (
                *(row.name for row in self._batch.listings),
                *self._batch.entrants,
                *dict.fromkeys(playing),
            )
        ):
            key, shown = identity(name), plan.shown(name)
            if key in plan.readings:
                lines.append(f"{name.text} is {plan.readings[key]}")
            elif name.text and spelling_key(name.text) != spelling_key(shown):
                lines.append(f"{name.text} is {shown}")
            if guest := plan.joins.get(key):
                lines.append(f"The guest {guest.name} is joined to that member, games and all")
        return lines

    def _start(self, row: RosterRow) -> str:
        player, pool = player_for(self._plan, row.name), row.pool or MAIN_POOL
        old = player.start(pool, self._recorded.settings.start_rating).rating
        was = f"{old:g} → " if player.id and old != row.rating else ""
        where = f" in {row.pool}" if row.pool else ""
        return f"{self._plan.shown(row.name)} {was}{row.rating:g}{where}{_details(row)}"

    def _listing(self, row: RosterRow) -> str:
        return self._plan.shown(row.name) + _details(row)

    def _setting(self, setting: tuple[str, Any]) -> str:
        def shown(value: Any) -> str:
            return ", ".join(value) if isinstance(value, list | tuple) else str(value or "none")

        key, value = setting
        return f"{key}: {shown(getattr(self._recorded.settings, key))} → {shown(value)}"


def _details(row: RosterRow) -> str:
    games = [counted(row.games, "game")] if row.games else []
    return f" ({', '.join([*games, *row.tags])})" if games or row.tags else ""


def _doubt(doubt: Doubt) -> str:
    names = [player.name for player in doubt.candidates]
    if len(set(names)) < len(names):
        return f"{doubt.name.text}: {len(names)} players are called that. Choose below."
    if doubt.is_a_member:
        return f"{doubt.name.text} is a member. Are they also the guest {' or '.join(names)}?"
    if not doubt.proposal:
        return f"{doubt.name.text}: is that {' or '.join(names)}?"
    others = " or ".join(name for name in names if name != doubt.proposal.name)
    but = f", but may be {others}" if others else ""
    return f"{doubt.name.text}: is that {doubt.proposal.name}? (proposed{but})"


def _twice(rows: tuple[GameRow, GameRow]) -> str:
    return f"{rows[0].place}: the same game as {rows[1].place_in_a_sentence}"


def _shift(shift: Shift) -> str:
    name = shift.name if shift.pool == MAIN_POOL else f"{shift.name} ({shift.pool})"
    return f"{name} {'new' if shift.before is None else whole(shift.before)} → {whole(shift.after)}"
