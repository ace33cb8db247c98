"""A team knockout: who wins a level match, and so who meets whom."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from bot.teams.values import AWAY, HOME, SIDES, MatchBoard, Team, TeamMatch
from bot.tournaments.knockout.bracket import rounds_for, seeding


class WonBy(StrEnum):
    POINTS = "on points"
    BOARD_COUNT = "on board count"
    ELIMINATION = "on board elimination"
    BLACK = "for having Black on board 1"


def cup_winner(match: TeamMatch) -> tuple[int, WonBy]:
    """The side, of a match that is over."""

    def figures(side: int) -> list[tuple[WonBy, float]]:
        points = [board.points(side) for board in match.boards]
        return [
            (WonBy.POINTS, sum(points)),
            (WonBy.BOARD_COUNT, -sum(number * each for number, each in enumerate(points, 1))),
            *((WonBy.ELIMINATION, sum(points[:end])) for end in range(len(points) - 1, 0, -1)),
        ]

    for (rule, home), (_, away) in zip(figures(HOME), figures(AWAY), strict=True):
        if home != away:
            return HOME if home > away else AWAY, rule
    return AWAY if match.home_has_white else HOME, WonBy.BLACK


def first_lines(teams: Sequence[Team]) -> list[Team | None]:
    """From the top of the bracket. None is a bye for the team beside it."""
    seeds = seeding(2 ** rounds_for(len(teams)))
    return [teams[seed - 1] if seed <= len(teams) else None for seed in seeds]


def with_winners(teams: Sequence[Team], stored: Sequence[TeamMatch]) -> list[TeamMatch]:
    """The matches are in the bracket's order. One that has begun keeps its teams."""
    through, to_fill, filled = first_lines(teams), iter(stored), []
    for index in range(rounds_for(len(teams))):
        pairs, through = zip(through[::2], through[1::2], strict=True), []
        for pair in pairs:
            if not index and None in pair:
                through.append(pair[HOME] or pair[AWAY])
                continue
            filled.append(match := _between(next(to_fill), pair))
            through.append(match.teams[cup_winner(match)[0]] if match.is_over else None)
    return filled


def _between(match: TeamMatch, due: tuple[Team | None, Team | None]) -> TeamMatch:
    if match.has_begun:
        return replace(match, is_overtaken=match.teams != due)

    def still_picked(board: MatchBoard) -> MatchBoard:
        home, away = (board.players[s] if match.teams[s] == due[s] else None for s in SIDES)
        return replace(board, players=(home, away))

    return replace(match, teams=due, boards=list(map(still_picked, match.boards)))
