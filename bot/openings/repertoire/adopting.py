"""A repertoire made of what a member already plays."""

from collections.abc import Set

import chess

from bot.games.positions import START
from bot.openings.repertoire.chapters import Chapter, Twig
from bot.openings.tree import Branch, OpeningTree

ADOPTED = "What you already play"
FEWEST_TIMES = 2
_A_SECOND_CHOICE = 1 / 2  # as often as their first


def adopt(tree: OpeningTree, errors: Set[tuple[str, str]]) -> Chapter:
    """Their usual moves against each reply, without the `errors`, by position and move."""
    grown = set[str]()

    def grow(position: str, is_own_turn: bool) -> Twig:
        twig = Twig(position)
        if position in grown:
            return twig
        grown.add(position)
        for branch in _usual(tree, position, errors) if is_own_turn else tree.branches(position):
            if len(branch.games) < FEWEST_TIMES and branch.leads_to not in tree.shared:
                continue
            after = grow(branch.leads_to, not is_own_turn)
            if is_own_turn or _usual(tree, branch.leads_to, errors):
                twig.replies[branch.move] = after
        return twig

    root = grow(START, tree.colour == chess.WHITE)
    return Chapter.grown(ADOPTED, chess.Board(), root, is_adopted=True)


def _usual(tree: OpeningTree, position: str, errors: Set[tuple[str, str]]) -> list[Branch]:
    sound = [each for each in tree.branches(position) if (position, each.move) not in errors]
    needed = max([FEWEST_TIMES, *(_A_SECOND_CHOICE * len(each.games) for each in sound)])
    return [branch for branch in sound if len(branch.games) >= needed]
