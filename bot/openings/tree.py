"""A member's games with one colour, counted by position, so that move orders merge."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import NamedTuple

import chess

from bot.games.positions import START
from bot.training.past_games import PastGame

_USUAL_GAMES, _USUAL_SHARE, _USUAL_PLIES = 2, 1 / 2, 8


class Passage(NamedTuple):
    """A game's first time in a position."""

    game: PastGame
    plies: int

    @property
    def moves(self) -> tuple[str, ...]:
        return tuple(self.game.line.moves[: self.plies])


@dataclass(frozen=True)
class Branch:
    move: str  # in UCI
    leads_to: str
    games: Sequence[PastGame]


def score_in(games: Sequence[PastGame]) -> float | None:
    """In percent, of those that have a result."""
    scores = [game.score for game in games if game.score is not None]
    return 100 * fmean(scores) if scores else None


class OpeningTree:
    """Positions are keys. A game counts once in each, with the move that it first made there."""

    def __init__(self, games: Sequence[PastGame], colour: chess.Color) -> None:
        self.colour, self.games = colour, [game for game in games if game.line.is_white == colour]
        counts = Counter(chain.from_iterable(set(game.line.positions) for game in self.games))
        # Most positions are one game's alone, and are looked for only when they are wanted.
        self.shared: dict[str, list[Passage]] = {p: [] for p, count in counts.items() if count > 1}
        for game in self.games:
            for position in self.shared.keys() & game.line.positions:
                self.shared[position].append(Passage(game, game.line.positions.index(position)))

    def passages(self, position: str) -> list[Passage]:
        if position in self.shared:
            return self.shared[position]
        reaching = (game for game in self.games if position in game.line.positions)
        return [Passage(game, game.line.positions.index(position)) for game in reaching]

    def games_at(self, position: str) -> list[PastGame]:
        return [passage.game for passage in self.passages(position)]

    def move_orders(self, position: str) -> list[tuple[str, ...]]:
        """The commonest first."""
        orders = Counter(passage.moves for passage in self.passages(position))
        return [moves for moves, _ in orders.most_common()]

    def branches(self, position: str) -> list[Branch]:
        """The most played first, and of equals the latest."""
        found = defaultdict[tuple[str, str], list[PastGame]](list)
        for game, plies in self.passages(position):
            if plies < len(game.line.moves):
                found[game.line.moves[plies], game.line.positions[plies + 1]].append(game)
        branches = [Branch(*way, games) for way, games in found.items()]
        return sorted(branches, key=lambda branch: -len(branch.games))

    def usual_line(self) -> list[Branch]:
        """The most played moves, while they are the member's usual choice and not one game's."""
        line: list[Branch] = []
        while len(line) < _USUAL_PLIES:
            position = line[-1].leads_to if line else START
            most = next(iter(self.branches(position)), None)
            is_own_turn = (len(line) % 2 == 0) == self.colour
            needed = _USUAL_SHARE * len(self.games_at(position)) if is_own_turn else 0
            if most is None or len(most.games) < max(_USUAL_GAMES, needed):
                break
            line.append(most)
        return line
