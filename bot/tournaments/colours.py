"""Who has White, in the formats that no pairing engine colours."""

from bot.tournaments.event import Board, Event, PlayersRound
from bot.tournaments.points import Mark


def coloured(event: Event, higher: int, lower: int) -> Board:
    """Nobody gets a colour three times running if that can be helped.

    Then White goes to whoever is owed it more, to whoever had Black when these two last met, or
    else to the lower player.
    """

    def claim_to_white(own: int, other: int) -> tuple[int, int, bool]:
        games = _games(event, own)
        signs = [-1 if game.is_white else 1 for game in games]
        run = signs[-1] if len(signs) > 1 and signs[-1] == signs[-2] else 0
        met = [game for game in games if game.opponent == other]
        return run, sum(signs), bool(met) and not met[-1].is_white

    if claim_to_white(higher, lower) > claim_to_white(lower, higher):
        return Board(higher, lower)
    return Board(lower, higher)


def _games(event: Event, own: int) -> list[PlayersRound]:
    return [turn for turn in event.turns[own] if turn.is_played or turn.mark is Mark.OPEN]
