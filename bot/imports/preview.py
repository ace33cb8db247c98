"""A preview in words, cut down to what a message can show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO
from typing import Any, NamedTuple

from bot.club.dates import spelt_out
from bot.club.players.likeness import spelling_key
from bot.club.players.names import Name, identity
from bot.club.players.particulars import Particulars
from bot.club.settings import MAIN_POOL
from bot.club.values import WAITING, State, score_text
from bot.imports.batch import Batch, GameRow, RosterRow, StoredPlace, in_a_sentence
from bot.imports.match.answers import FileQuestion
from bot.imports.match.comparison import Amendment, Clash
from bot.imports.match.forecast import MOST_GAMES, Shift, forecast
from bot.imports.match.plan import ImportPlan
from bot.imports.match.players import Doubt
from bot.imports.match.recorded import Recorded, RecordedResult
from bot.scoring.rounding import whole
from bot.text import counted

_MOST_LINES, _MOST_DOUBTS, _MOST_BYTES = 250, 25, 8_000_000
_MOST_HANDLES, _MOST_QUESTIONS = 500, 75


class PreviewSection(NamedTuple):
    heading: str
    first_lines: list[str]
    length: int
    leads: bool = False  # it stands above the others, without its heading


class GameInQuestion(NamedTuple):
    place: StoredPlace
    game: str
    is_recorded: bool  # or else it may be another row's game


@dataclass(frozen=True)
class PreviewText:
    amount: str
    sections: list[PreviewSection]
    whole: bytes  # every line, as a text file
    played_on: date | None  # of the games that have no date of their own
    is_empty: bool
    is_blocked: bool
    is_sheet: bool
    needs_date_order: bool
    questions: list[FileQuestion]  # the first ones, of one topic
    doubts: list[Doubt]  # the first ones
    proposals: int
    may_be_new: int  # of the names in doubt
    handles_sought: list[str]
    clashes: list[GameInQuestion]  # the first ones
    has_repeats: bool
    may_void: int  # results that only an earlier version of the file has
    offers: list[FileQuestion]  # the first ones
    must_place_ratings: bool
    may_place_ratings: bool
    offered_ratings: int  # new players whom a crosstable rates


class _Items(NamedTuple):
    """A section before it is worded."""

    heading: str
    items: Sequence[Any]
    line: Callable[[Any], str] = str
    leads: bool = False


def preview_text(batch: Batch, plan: ImportPlan, recorded: Recorded, is_sheet: bool) -> PreviewText:
    sections, whole_text, wording = [], BytesIO(), _Wording(batch, plan, recorded)
    for heading, items, line, leads in wording.sections():
        if not items:
            continue
        first_lines = list(map(line, items[:_MOST_LINES]))
        sections.append(PreviewSection(heading, first_lines, len(items), leads))
        whole_text.write(f"\n\n{heading}".encode())
        for item in items:
            if whole_text.tell() > _MOST_BYTES:
                break
            whole_text.write(f"\n{line(item)}".encode())
    games, doubts, questions = plan.games, plan.people.doubts, plan.faults.questions
    is_undated = any(row.day is None for row, _ in games.new)
    return PreviewText(
        amount=amount_of(plan),
        sections=sections,
        whole=whole_text.getvalue().lstrip(),
        played_on=date.fromordinal(batch.day) if is_undated else None,
        is_empty=plan.is_empty and not plan.is_blocked,
        is_blocked=plan.is_blocked,
        is_sheet=is_sheet,
        needs_date_order=batch.needs_date_order,
        questions=[q for q in questions[:_MOST_QUESTIONS] if q.topic == questions[0].topic],
        doubts=doubts[:_MOST_DOUBTS],
        proposals=sum(doubt.proposal is not None for doubt in doubts),
        may_be_new=sum(doubt.may_be_new for doubt in doubts),
        handles_sought=plan.people.handles_sought[:_MOST_HANDLES],
        clashes=[
            GameInQuestion(row.place, wording.game(row), isinstance(twin, RecordedResult))
            for row, twin in games.clashes[:_MOST_DOUBTS]
        ],
        has_repeats=bool(games.repeats) and not batch.event,
        may_void=0 if games.voids_dropped else len(games.dropped),
        offers=plan.boards.offers[:_MOST_QUESTIONS] or plan.on_visitors,
        must_place_ratings=plan.roster.needs_an_answer,
        may_place_ratings=bool(plan.roster.maybe_current),
        offered_ratings=len(plan.roster.offered),
    )


def amount_of(plan: ImportPlan) -> str:
    games = plan.games
    settled = sum("state" in each.values for each in games.amendments)
    parts = (
        (plan.has_event, "tournament", "tournaments"),
        (len(plan.parcels), "event or set of teams", "events and sets of teams"),
        (len(games.new), "game", "games"),
        (len(plan.boards.forfeits), "forfeit", "forfeits"),
        (settled, "result settled", "results settled"),
        (len(games.amendments) - settled, "result kept", "results kept"),
        (len(games.dropped) if games.voids_dropped else 0, "result voided", "results voided"),
        (len(games.set_aside), "repeat set aside", "repeats set aside"),
        (len(games.clashes), "game in question", "games in question"),
        (len(plan.roster.rated), "starting rating", "starting ratings"),
        (len(_only_listed(plan)), "roster entry", "roster entries"),
        (len(plan.people.joins), "guest joined to a member", "guests joined to members"),
        (len(plan.seasons), "season", "seasons"),
        (len(plan.settings), "setting", "settings"),
        (len(plan.faults.left_out), "row left out", "rows left out"),
    )
    return ", ".join(counted(*part) for part in parts if part[0]) or "nothing new"


def recorded_games(batch: Batch, plan: ImportPlan, recorded: Recorded) -> PreviewSection:
    """Those that a batch brings or settles, for the whole club to see."""
    rows = [each.row for each in plan.games.amendments if "state" in each.values]
    total = len(rows) + len(plan.games.new)
    rows += [row for row, _ in plan.games.new[:_MOST_LINES]]
    # Without their dates, which for a guest are not the whole club's business.
    undated = (row._replace(day=None) for row in rows[:_MOST_LINES])
    return PreviewSection("Games", list(map(_Wording(batch, plan, recorded).game, undated)), total)


def _only_listed(plan: ImportPlan) -> list[RosterRow]:
    rated = set(plan.roster.rated)
    return list({row.name: row for row in plan.roster.rows if row.name not in rated}.values())


class _Wording:
    def __init__(self, batch: Batch, plan: ImportPlan, recorded: Recorded) -> None:
        self._batch, self._plan, self._recorded = batch, plan, recorded
        self._people, self._games = plan.people, plan.games
        self._names = {player.id: player.name for player in recorded.people}
        self._boards = {board.result_id: board.label for board in recorded.boards}

    def sections(self) -> list[_Items]:
        batch, plan, people, games = self._batch, self._plan, self._people, self._games
        in_doubt = {doubt.key for doubt in people.doubts}
        guests = [n for key, n in people.new.items() if not n.user_id and key not in in_doubt]
        guests = [name for name in guests if name.visiting is None]
        playing = dict.fromkeys(name for row, _ in games.new for name in row.names)
        visitors = [name for name in playing if name.visiting is not None]
        rated = set(plan.roster.rated)
        starts = [row for row in plan.roster.rows if row.name in rated and row.rating is not None]
        fate = "so voided" if games.voids_dropped else "and still counted"
        shifts, notes = [], list(plan.notes)
        if not (plan.is_blocked or plan.is_empty):
            if games.in_the_ledger + len(games.new) <= MOST_GAMES:
                shifts = forecast(plan, batch, self._recorded)
            else:
                notes.append(f"Past {MOST_GAMES:,} games, new ratings are shown once recorded.")
        return [
            _Items("Fix these first", plan.faults.problems),
            _Items("Cannot be read", plan.faults.unread),
            _Items("To decide", plan.faults.questions, lambda question: question.text),
            _Items("Left out", plan.faults.left_out),
            _Items("Tournament", batch.event.lines if batch.event else (), leads=True),
            _Items("Check these names", people.doubts, _doubt),
            _Items("Check these games", games.clashes, self._clash),
            _Items("Check these ratings", self._ratings_question()),
            _Items("Tournament boards", plan.boards.lines),
            _Items("Settled", games.amendments, self._amendment),
            _Items(f"In an earlier version only, {fate}", games.dropped, self._result),
            _Items("Recorded under both names", games.doubles),
            _Items("Read as", self._readings()),
            _Items("New guests", guests, people.shown),
            _Items("Visitors, who stay off the club's tables", visitors, self._visitor),
            _Items("Ratings in the table, not used", plan.roster.offered, self._start),
            _Items("Starting ratings", starts, self._start),
            _Items("Roster", _only_listed(plan), lambda r: people.shown(r.name) + _details(r)),
            _Items("Ratings", shifts, _shift),
            _Items("Events and teams", self._parcels()),
            _Items("Seasons", [season.name for season in plan.seasons]),
            _Items("Settings", list(plan.settings.items()), self._setting),
            _Items("Already recorded, so left out", self._repeats(), self._repeat),
            _Items("In the file twice, so counted once", games.twice, _twice),
            _Items("Not rated", batch.skipped),
            _Items("Ignored", batch.ignored),
            _Items("Assumed", notes),
            _Items("Games", [row for row, _ in games.new], self.game, leads=not batch.event),
        ]

    def game(self, row: GameRow) -> str:
        day = f" · {date.fromordinal(row.day)}" if row.day else ""
        first, second = self._people.shown(row.first), self._people.shown(row.second)
        return f"{first} {score_text(row.score)} {second}{day}"

    def _parcels(self) -> list[str]:
        new, cargo = self._plan.parcels, self._batch.cargo
        here = len(cargo.parcels) - len(new) if cargo else 0
        advice = "Their messages stay behind. Use /ladder pin, and /team edit post_here:True."
        lines = [advice, *(each.title for each in new)] if new else []
        return lines + [f"Here already, so left as they are: {here:,}"] * bool(here)

    def _visitor(self, name: Name) -> str:
        rating = name.visiting or "has no rating, so that game is not rated"
        return f"{self._people.shown(name)} {rating}"

    def _result(self, result: RecordedResult) -> str:
        first, second = self._names[result.first], self._names[result.second]
        game = f"{first} {score_text(result.score)} {second}"
        state = "" if result.state == State.COUNTED else f", {result.state}"
        pool = "" if result.pool == MAIN_POOL else f", {result.pool}"
        board = f"; {self._boards[result.id]}" if result.id in self._boards else ""
        day = spelt_out(date.fromordinal(result.day))
        return f"#{result.id} {game} ({day}{pool}{state}{board})"

    def _repeats(self) -> list[GameRow]:
        """Those that the ledger has otherwise by now come first, so that they are seen."""
        return sorted(self._games.repeats, key=lambda e: e.place not in self._games.changed_since)

    def _repeat(self, row: GameRow) -> str:
        result = self._games.changed_since.get(row.place)
        return self.game(row) + (f", which is now {self._result(result)}" if result else "")

    def _clash(self, clash: Clash) -> str:
        row, twin = clash
        game = f"{row.place}, {self.game(row)}"
        if isinstance(twin, GameRow):
            return f"{game}: is that the game in {in_a_sentence(twin.place)} again?"
        is_turned = self._people.called(row.first) == twin.second
        differs = row.score != (1 - twin.score if is_turned else twin.score)
        if differs and twin.day == (row.day or self._batch.day) and twin.state != State.VOID:
            return f"{game} contradicts the ledger's {self._result(twin)}. Same game?"
        return f"{game}: the ledger has {self._result(twin)}. Same game?"

    def _amendment(self, amendment: Amendment) -> str:
        row, result, values = amendment
        if "state" not in values:
            return f"{self._result(result)} stays as it is"
        if "first_id" not in values and values["score"] == result.score and result.state in WAITING:
            return f"{self._result(result)} is confirmed"
        return f"{self._result(result)} becomes {self.game(row)}"

    def _ratings_question(self) -> list[str]:
        if not (names := self._plan.roster.maybe_current):
            return []
        who = ", ".join(names[:3]) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
        if self._plan.roster.needs_an_answer:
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
        batch, people, lines = self._batch, self._people, []
        playing = dict.fromkeys(name for row in batch.entries for name in (row.first, row.second))
        for name in dict.fromkeys((*(row.name for row in batch.roster), *batch.entrants, *playing)):
            key, shown = identity(name), people.shown(name)
            if key in people.readings:
                lines.append(f"{name.text} is {people.readings[key]}")
            elif name.text and spelling_key(name.text) != spelling_key(shown):
                lines.append(f"{name.text} is {shown}")
            if guest := people.joins.get(key):
                lines.append(f"The guest {guest.name} is joined to that member, games and all")
        return lines

    def _start(self, row: RosterRow) -> str:
        player, pool = self._people.player(row.name), row.pool or MAIN_POOL
        old = player.start(pool, self._recorded.settings.start_rating).rating
        was = f"{old:g} → " if player.id and old != row.rating else ""
        where = f" in {row.pool}" if row.pool else ""
        return f"{self._people.shown(row.name)} {was}{row.rating:g}{where}{_details(row)}"

    def _setting(self, setting: tuple[str, Any]) -> str:
        def shown(value: Any) -> str:
            return ", ".join(value) if isinstance(value, list | tuple) else str(value or "none")

        key, value = setting
        return f"{key}: {shown(getattr(self._recorded.settings, key))} → {shown(value)}"


def _details(row: RosterRow) -> str:
    games = [counted(row.games, "game")] if row.games else []
    facts = replace(Particulars(**row.particulars or {}), name="").lines
    return f" ({', '.join(said)})" if (said := [*games, *row.tags, *facts]) else ""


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
    return f"{rows[0].place}: the same game as {in_a_sentence(rows[1].place)}"


def _shift(shift: Shift) -> str:
    name = shift.name if shift.pool == MAIN_POOL else f"{shift.name} ({shift.pool})"
    return f"{name} {'new' if shift.before is None else whole(shift.before)} → {whole(shift.after)}"
