"""Who wins a match, and which tie-break games it takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat

from bot.tournaments.event import Board, Event
from bot.tournaments.knockout.rules import KnockoutRules, TiebreakStep
from bot.tournaments.points import Mark, Scoring


@dataclass(frozen=True)
class Verdict:
    is_decided: bool = False
    winner: int | None = None  # nobody, if both forfeit
    stages: Sequence[Sequence[Board]] = ()  # the games that count, or will. A new one has no id
    draw_favours: int | None = None  # in Armageddon

    @property
    def games(self) -> list[Board]:
        return [board for stage in self.stages for board in stage]

    @property
    def tiebreaks(self) -> Sequence[Sequence[Board]]:
        return self.stages[1:]

    def marks(self, own: int) -> list[str]:
        return [board.marks[board.sides.index(own)] for board in self.games if board.marks]

    def score(self, own: int) -> float:
        return Scoring().total(self.marks(own))


def verdict(event: Event, boards: Sequence[Board]) -> Verdict:
    """Of one pairing's boards. The chain's last step is repeated until it gives a winner."""
    first = boards[0]
    if not first.black:
        return Verdict(True, first.white)
    known, steps = {board.game: board for board in boards}, KnockoutRules.of(event).chain
    higher, lower = sorted(first.sides, key=event.numbers.__getitem__)
    staying = [side for side in first.sides if event.by_id[side].is_playing]
    stages: list[list[Board]] = []
    for step in chain([TiebreakStep(event.games, "")], steps, repeat(steps[-1])):
        if not step.games:
            order = [higher, lower] if step.kind == "higher seed" else [lower, higher]
            # Nobody goes through by forfeiting the game that they might have lost.
            order.sort(key=lambda own: Mark.FORFEIT_LOSS in Verdict(stages=stages).marks(own))
            return Verdict(True, order[0], stages)
        own = list(boards[: step.games])
        if stages:
            own = _games_after(event, stages[-1][-1], step, known)
            if len(staying) < 2 and not any(board.has_result for board in own):
                return Verdict(True, next(iter(staying), None), stages)
        stages.append(own)
        favoured = own[0].black if step.is_armageddon else None
        if not all(board.marks for board in own):
            return Verdict(False, None, stages, favoured)
        if all(board.marks == Mark.FORFEIT_LOSS * 2 for board in own):
            return Verdict(True, None, stages)
        scores = {side: Verdict(stages=[own]).score(side) for side in first.sides}
        if scores[higher] != scores[lower]:
            return Verdict(True, max(scores, key=scores.__getitem__), stages, favoured)
        if favoured:
            return Verdict(True, favoured, stages, favoured)
    raise AssertionError("The steps have no end")


def _games_after(
    event: Event, last: Board, step: TiebreakStep, known: Mapping[int, Board]
) -> list[Board]:
    """Each has the colours of the one before it reversed."""
    is_a_replay = step.kind == "replay" and not step.clock
    pool = None if is_a_replay else KnockoutRules.of(event).tiebreak_pool
    clock, games = step.clock if event.clock else None, []
    for number in range(last.game + 1, last.game + 1 + step.games):
        black, white = last.sides
        new = Board(white, black, number=last.number, game=number, is_plate=last.is_plate)
        last = known.get(number, new)
        # An open one gives way if the rules have been changed.
        if not last.has_result and (last.stage, last.pool, last.clock) != (step.name, pool, clock):
            last = replace(new, stage=step.name, pool=pool, clock=clock)
        games.append(last)
    return games
