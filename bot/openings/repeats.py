"""The errors that a member makes again and again in the same position."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from bot.games.opening_line import OpeningError
from bot.openings.tree import OpeningTree, Passage
from bot.scoring.labels import Label
from bot.training.past_games import PastGame


@dataclass(frozen=True, eq=False)
class FaultedMove:
    """One move in one position, which a review of theirs has called an error. Moves are in UCI."""

    position: str
    line: Sequence[str]  # their commonest way to it
    move: str
    label: Label
    better: str
    points: float  # of win chance, where it was faulted
    games: Sequence[PastGame]  # all in which they played it, the latest first
    faulted: Sequence[Passage]  # the reviews that say so

    @property
    def colour(self) -> bool:
        return self.games[0].line.is_white

    @property
    def reviews(self) -> int:
        return sum(game.line.errors is not None for game in self.games)

    @property
    def is_repeated(self) -> bool:
        """One review's word is enough, unless another has let the move pass."""
        return len(self.faulted) > 1 or (self.reviews == 1 and len(self.games) > 1)

    @property
    def is_doubtful(self) -> bool:
        """Most of its reviews let it pass."""
        return 2 * len(self.faulted) < self.reviews

    @property
    def cost(self) -> float:
        return self.points * len(self.games) * len(self.faulted) / self.reviews


def faulted_moves(tree: OpeningTree) -> Iterator[FaultedMove]:
    found = defaultdict[tuple[str, str], list[tuple[PastGame, OpeningError]]](list)
    for game in tree.games:
        for error in game.line.errors or ():
            same = found[game.line.positions[error.plies], game.line.moves[error.plies]]
            if not same or same[-1][0] is not game:
                same.append((game, error))
    for (position, move), faults in found.items():
        errors = [error for _, error in faults]
        yield FaultedMove(
            position,
            tree.move_orders(position)[0],
            move,
            Label(Counter(error.label for error in errors).most_common(1)[0][0]),
            Counter(error.better for error in errors).most_common(1)[0][0],
            fmean(error.points for error in errors),
            [game for game in tree.games_at(position) if _has(game, position, move)],
            [Passage(game, error.plies) for game, error in faults],
        )


def _has(game: PastGame, position: str, move: str) -> bool:
    return (position, move) in zip(game.line.positions, game.line.moves, strict=False)
