"""Booking a bye: a round off that a player announces."""

from bot.club.ledger.change import Change
from bot.errors import KibitzError
from bot.storage.tables import boards, entrants
from bot.tournaments.event import Board, Entrant, Event
from bot.tournaments.points import Mark
from bot.tournaments.store import add_boards


def round_to_book(event: Event, wanted: int | None, is_organiser: bool) -> int:
    """The next one, unless it is named. Only an organiser can name one that is paired."""
    number = wanted or min(event.next_round, event.planned)
    if number < event.next_round and not (is_organiser and wanted):
        raise KibitzError(f"Round {number} is paired already. Tell an organiser.")
    return number


def bye_on_request(event: Event, entrant: Entrant, number: int) -> Mark:
    """What a player gets for announcing an absence: no half point in the last round."""
    taken = [t.mark for i, t in enumerate(event.turns[entrant.id], 1) if i != number]
    taken += [Mark(m) for i, m in entrant.byes.items() if len(event.rounds) < i != number]
    has_one_left = taken.count(Mark.HALF_BYE) < event.half_byes
    return Mark.HALF_BYE if has_one_left and number < event.planned else Mark.ZERO_BYE


async def book_bye(
    change: Change, event: Event, entrant: Entrant, number: int, mark: Mark | None
) -> None:
    """None takes a bye back. A published round takes one only for somebody without a game."""
    if not event.format.takes_booked_byes:
        raise KibitzError(
            "Only a Swiss or a Keizer has rounds off. Here, a board stays open until it is played."
        )
    if not 0 < number <= event.planned:
        raise KibitzError(
            f"{event.name} has {'up to ' * (not event.total_rounds)}{event.planned} rounds."
        )
    if number > len(event.rounds):
        event.require_round_to_come()
        if not entrant.is_playing:
            raise KibitzError(f"{entrant.name} has withdrawn. /tournament add brings them back.")
        byes = {str(i): m for i, m in {**entrant.byes, number: mark}.items() if m}
        await change.update(entrants, {entrant.id: {"byes": byes}})
        return
    turn, its_round = event.turns[entrant.id][number - 1], event.round(number)
    if turn.opponent:
        raise KibitzError(
            f"{entrant.name} has a board in round {number}. Use /tournament result for a forfeit, "
            "or /tournament board to pair the opponent with somebody else."
        )
    marks = (mark or Mark.ZERO_BYE).value
    if turn.board:
        await change.update(boards, {turn.board.id: {"marks": marks}})
    elif marks != Mark.ZERO_BYE:
        bye = Board(entrant.id, None, marks)
        await add_boards(change, event.id, its_round.id, [bye], is_later=True)
