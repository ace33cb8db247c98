"""The errors that a member makes again and again in the same position."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, mode

from bot.games.opening_line import OpeningError
from bot.openings.tree import OpeningTree, Passage
from bot.scoring.labels import Label
from bot.training.past_games import PastGame


@dataclass(frozen=True, eq=False)
class RepeatedError:
    """One move in one position, that a review faults and that recurs. Moves are in UCI."""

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
        return _reviewed(self.games)

    @property
    def is_doubtful(self) -> bool:
        """Most of its reviews let it pass."""
        return 2 * len(self.faulted) < self.reviews

    @property
    def cost(self) -> float:
        return self.points * len(self.games) * len(self.faulted) / self.reviews


def repeated_errors(tree: OpeningTree) -> Iterator[RepeatedError]:
    """One review's word is enough, unless another has let the move pass."""
    found = defaultdict[tuple[str, str], list[tuple[PastGame, OpeningError]]](list)
    for game in tree.games:
        for error in game.line.errors or ():
            if (position := game.line.positions[error.plies]) in tree.shared:
                same = found[position, game.line.moves[error.plies]]
                if not same or same[-1][0] is not game:
                    same.append((game, error))
    for (position, move), faults in found.items():
        games = [game for game in tree.games_at(position) if _has(game, position, move)]
        if len(faults) > 1 or (_reviewed(games) == 1 and len(games) > 1):
            errors = [error for _, error in faults]
            yield RepeatedError(
                position,
                tree.move_orders(position)[0],
                move,
                Label(mode(error.label for error in errors)),
                mode(error.better for error in errors),
                fmean(error.points for error in errors),
                games,
                [Passage(game, error.plies) for game, error in faults],
            )


def _reviewed(games: Sequence[PastGame]) -> int:
    return sum(game.line.errors is not None for game in games)


def _has(game: PastGame, position: str, move: str) -> bool:
    return (position, move) in zip(game.line.positions, game.line.moves, strict=False)
