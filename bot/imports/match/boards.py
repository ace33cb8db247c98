"""What a batch has to do with tournaments: rows that settle boards, and an event's own players."""

from datetime import date

from bot.club.boards.open_boards import OpenBoards, PairedBoard, open_board, open_by_pair
from bot.club.dates import spelt_out
from bot.club.players.names import Directory, Name, identity
from bot.club.settings import MAIN_POOL
from bot.club.values import WAITING
from bot.imports.batch import Batch, GameRow
from bot.imports.match.plan import Answers, FileQuestion, Preview, QuestionKind, Recorded, Who
from bot.imports.read.sheets.forfeits import NEITHER

_CASUAL, _ON_THE_BOARD = "casual", "board"


def named_pool(batch: Batch, entry: GameRow) -> str | None:
    """None if nobody named one, so that a tournament game can go to its event's."""
    return entry.pool or (batch.pool if batch.roster_pool or batch.pool != MAIN_POOL else None)


def is_casual(answers: Answers, entry: GameRow) -> bool:
    """The organiser says that it is not the game of its players' board."""
    return answers.to(QuestionKind.BOARD, entry.place) == _CASUAL


def _say(plan: Preview, entry: GameRow, effect: str, *, settles: bool = True) -> None:
    """What a row does to a board, with the offer to have it otherwise."""
    plan.boards.append(f"{entry.place} {effect}")
    other = {_CASUAL: "Not the tournament game"}
    other = other if settles else {_ON_THE_BOARD: "It is the tournament game"}
    players = f"{plan.shown(entry.first)} – {plan.shown(entry.second)}"
    plan.offers.append(
        FileQuestion(QuestionKind.BOARD, entry.place, plan.boards[-1], other, players)
    )


def _say_casual(plan: Preview, entry: GameRow) -> None:
    _say(plan, entry, "is not the tournament game, and settles no board", settles=False)


def seat_rows(plan: Preview, batch: Batch, recorded: Recorded, answers: Answers) -> None:
    """A new game on an open board goes to its event's pool. The change itself then seats it."""
    labels = {seat.result_id: seat.label for seat in recorded.seats}
    for (entry, _, held), values in plan.amendments:
        if held and held.id in labels and held.state in WAITING and "state" in values:
            _say(plan, entry, f"settles {labels[held.id]}")
    for entry, source in plan.games:
        if is_casual(answers, entry):
            plan.off_boards.add(source)
            _say_casual(plan, entry)
    by_pair = open_by_pair(recorded.seats, plan.joined)
    if not by_pair:
        return
    who = plan.who_finder()
    for index, (entry, source) in enumerate(plan.games):
        pair = who(entry.first), who(entry.second)
        if source in plan.off_boards:
            continue
        if seat := _take(by_pair, batch, entry, *pair):
            day = seat.day if seat.is_dated and batch.has_no_date(entry) else entry.day
            plan.games[index] = entry._replace(pool=seat.pool, day=day), source
            dated = f", of {spelt_out(date.fromordinal(seat.day))}" * (day != entry.day)
            _say(plan, entry, f"settles {seat.label}{dated}")
        elif entry.place in batch.clocks and (seats := by_pair.get(frozenset(pair))):
            plan.off_boards.add(source)
            plan.boards.append(f"{entry.place} does not fit {seats[0].label}, which stays open")
    _forfeit(plan, batch, Directory(recorded.people), by_pair, answers)
    waiting = {own: seats[0] for pair, seats in by_pair.items() if seats for own in pair}
    for entry, _ in plan.games if batch.is_sheet else ():
        for own, other in ((entry.first, entry.second), (entry.second, entry.first)):
            if who(own) in waiting and isinstance(who(other), str):
                plan.boards.append(
                    f"{entry.place}: {plan.shown(other)} is new here, so this does not settle "
                    f"{plan.shown(own)}'s board, {waiting[who(own)].label}"
                )
    for entry in plan.repeats:
        if seat := _take(by_pair, batch, entry, who(entry.first), who(entry.second)):
            plan.boards.append(f"{entry.place} is left out as a repeat, so {seat.label} stays open")


def _take(
    by_pair: OpenBoards, batch: Batch, entry: GameRow, first: Who, second: Who
) -> PairedBoard | None:
    seats = by_pair.get(frozenset((first, second)), [])
    white = first if isinstance(first, int) else None
    clock = batch.clocks.get(entry.place)
    suitable = (seat for seat in seats if clock is None or seat.suits(clock))
    if seat := open_board(suitable, entry.day or batch.day, named_pool(batch, entry), white):
        seats.remove(seat)
    return seat


def _forfeit(
    plan: Preview, batch: Batch, directory: Directory, by_pair: OpenBoards, answers: Answers
) -> None:
    def player(name: Name) -> int:
        known = plan.known.get(identity(name))
        found = [known] if known else directory.exact(name)
        return found[0].id if len(found) == 1 else 0

    for entry in batch.forfeits:
        if is_casual(answers, entry):
            _say_casual(plan, entry)
            continue
        first = player(entry.first)
        if not (seat := _take(by_pair, batch, entry, first, player(entry.second))):
            plan.boards.append(
                f"{entry.place}: that forfeit fits no open board. Write both names in full, like "
                "Ann Lee - Ben Ray +/-, or use /tournament result"
            )
            continue
        winner = entry.first if entry.score == 1 else entry.second
        marks = "+-" if player(winner) == seat.white else "-+"
        plan.forfeits[seat.board_id] = "--" if entry.score == NEITHER else marks
        said = (
            "both forfeit"
            if entry.score == NEITHER
            else f"{directory.by_id[player(winner)].name} wins by forfeit"
        )
        _say(plan, entry, f"settles {seat.label}: {said}")


def check_entrants(plan: Preview, batch: Batch) -> None:
    plan.has_event = True
    seen: dict[Who, Name] = {}
    for name in batch.entrants:
        if (first := seen.setdefault(plan.who(identity(name)), name)) is not name:
            plan.problems.append(
                f"{first.text} and {name.text} are both {plan.shown(name)}, who cannot be in the "
                "event twice. Change one name in the file, or discard this and answer otherwise."
            )
