"""A round once it is published: a board changed by hand, or the round taken back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count

from bot.club.ledger.change import Change
from bot.club.ledger.history import ChangedError, changed_since
from bot.club.ledger.reader import LedgerReader
from bot.errors import KibitzError
from bot.storage.tables import boards, rounds
from bot.tournaments import pairing_by_hand
from bot.tournaments.boards.states import EventState
from bot.tournaments.event import Board, Event, Round
from bot.tournaments.knockout.matches import verdict
from bot.tournaments.pairing_rules import Breach, breaches
from bot.tournaments.store import add_boards


class BreachError(KibitzError):
    def __init__(self, found: list[Breach]) -> None:
        super().__init__("\n".join(map(str, found)))
        self.breaches = found


async def require_same_rounds(reader: LedgerReader, event: Event, drawn_at: int) -> None:
    """For a button that was about the event's pairings as they were."""
    for table, columns in ((rounds, ["is_published"]), (boards, ["is_listed", "white_id"])):
        own = table.c.tournament_id == event.id
        # A button that does not say when it was drawn came after some round was published.
        if (drawn_at or table is boards) and await changed_since(
            reader, drawn_at, table, own, columns
        ):
            raise ChangedError(f"The rounds of {event.name} have changed since. Start again.")


async def take_back(change: Change, event: Event) -> Round:
    """The change refuses to finish if a board has a result."""
    latest = event.round(None)
    if event.state is not EventState.OPEN:
        raise KibitzError(f"{event.name} is over.")
    await change.update(rounds, {latest.id: {"is_published": False}})
    return latest


async def change_board(
    change: Change, event: Event, number: int, white_id: int, black_id: int, anyway: bool
) -> list[Board]:
    """Returns the boards that are new. Unless `anyway`, raises if they break a rule."""
    if not event.by_id.keys() >= {white_id, black_id}:
        raise KibitzError("One of those players has left since.")
    its_round = event.round(number)
    wanted = pairing_by_hand.board_between(event.by_id[white_id], event.by_id[black_id])
    if same := [board for board in its_round.games if {*board.sides} == {*wanted.sides}]:
        # Of a pairing's games, those of its latest tie-break, or else all.
        games = verdict(event, same).stages[-1] if same[-1].stage else same
        new = await _turned(change, games, wanted)
    else:
        pairing_by_hand.require_allowed(event)
        after = pairing_by_hand.with_boards(event, its_round.pairings, [wanted])
        parted = {side for b in its_round.pairings if b not in after for side in b.sides}
        gone = [board for board in its_round.boards if board.white in parted]
        if settled := next((board for board in gone if board.has_result), None):
            raise KibitzError(
                f"Board {settled.number} has a result. Clear that with /tournament result first."
            )
        last = max((board.number for board in its_round.boards), default=0)
        free = chain(sorted({board.number for board in gone if board.black}), count(last + 1))
        new = [replace(b, number=next(free) if b.black else 0) for b in after if not b.id]
        new = event.with_all_games(new)
        await change.update(boards, {board.id: {"is_listed": False} for board in gone})
        await add_boards(change, event.id, its_round.id, new, is_later=True)
    if (
        event.format.may_pair_by_hand
        and not anyway
        and (found := list(breaches(event, new, its_round.number)))
    ):
        raise BreachError(found)
    return new


async def _turned(change: Change, games: Sequence[Board], wanted: Board) -> list[Board]:
    """They went ahead with the colours reversed, so their results stay."""
    if games[0].white == wanted.white:
        raise KibitzError(f"That is board {games[0].number} already.")
    turned = []
    for game in games:
        black, white = game.sides
        kept = None if game.result_id else game.marks and game.marks[::-1]
        await change.update(
            boards, {game.id: {"white_id": white, "black_id": black, "marks": kept}}
        )
        turned.append(Board(white, black, number=game.number, game=game.game, stage=game.stage))
    return turned
