"""A ladder's order, from its steps and its wins. A winner from below takes the loser's place."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.ladders.steps import LadderStep, StepKind

_MOVING = (StepKind.JOIN, StepKind.PLACE, StepKind.STAY, StepKind.LEAVE)


class LadderWin(NamedTuple):
    """A game that was won, on a ladder without challenges."""

    day: int
    result_id: int
    winner: Sequence[int]  # a player's entries, the present one first
    loser: Sequence[int]


def replay(
    steps: Sequence[LadderStep], won: Mapping[int, tuple[int, int]], wins: Iterable[LadderWin] = ()
) -> list[int]:
    """Entrants from the top. `won` has the boards that a challenger won, with both players.

    A challenge counts where its latest step stands. Nothing else can part its two players while it
    is open, so that gives the same order as the time of its result would.
    """
    order: list[int] = []
    latest = {step.board_id: step for step in steps if step.kind is StepKind.CHALLENGE}
    closed = next((step for step in steps if step.kind is StepKind.CLOSE), None)
    in_time = (win for win in wins if not closed or win.result_id <= closed.last_result_id)
    games = sorted(in_time, reverse=True)

    def play_until(moment: tuple[float, float]) -> None:
        while games and games[-1][:2] <= moment:
            game = games.pop()
            _climb(order, *(next((own for own in side if own in order), 0) for side in game[2:]))

    for step in steps:
        play_until((step.day, step.last_result_id))
        if step.kind is StepKind.CLOSE:
            return order
        if step.kind is StepKind.CHALLENGE and step is latest[step.board_id]:
            _climb(order, *won.get(step.board_id or 0, (0, 0)))
        elif step.kind is StepKind.MERGE and step.figure in order:
            _climb(order, step.entrant_id or 0, step.figure)
            order.remove(step.figure)
        elif step.entrant_id and step.kind in _MOVING:
            if step.entrant_id in order:
                order.remove(step.entrant_id)
            if step.kind is not StepKind.LEAVE:
                order.insert(step.figure - 1 if step.figure else len(order), step.entrant_id)
    play_until((float("inf"), 0))
    return order


def _climb(order: list[int], winner: int, loser: int) -> None:
    if winner in order and loser in order and order.index(winner) > order.index(loser):
        order.remove(winner)
        order.insert(order.index(loser), winner)
