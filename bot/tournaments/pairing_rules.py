"""The rules of pairing, and which of them a round's boards break."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from bot.tournaments.event import Board, Entrant, Event
from bot.tournaments.points import Mark

_MOST_IMBALANCE = 2


class PairingRule(Enum):
    ONE_BYE = "{names} has had a bye or a forfeit win already."
    NO_REPEAT = "A repeat: {names} meet in round {rounds} too."
    KEPT_APART = "{names} are meant to be kept apart."
    COLOUR_RUN = "{names} has {colour} three times running."
    COLOUR_BALANCE = "{names} has {colour} {lead} times more than the other colour."


@dataclass(frozen=True)
class Breach:
    rule: PairingRule
    players: Sequence[Entrant]
    rounds: Sequence[int] = ()  # in which they meet too
    is_white: bool = False
    lead: int = 0  # of that colour over the other

    def __str__(self) -> str:
        return self.rule.value.format(
            names=" and ".join(player.name for player in self.players),
            rounds=" and ".join(map(str, self.rounds)),
            colour="White" if self.is_white else "Black",
            lead=self.lead,
        )


def breaches(event: Event, boards: Sequence[Board], number: int) -> Iterator[Breach]:
    """Of the boards of one round, against the event's other rounds."""
    rest = replace(event, rounds=[each for each in event.rounds if each.number != number])
    apart = set(map(frozenset, event.apart))
    for board in (board for board in boards if board.game == 1):
        players, turns = [event.by_id[side] for side in board.sides], rest.turns[board.white]
        if board.marks == Mark.PAIRING_BYE and any(turn.mark in "UF+" for turn in turns):
            yield Breach(PairingRule.ONE_BYE, players)
        if not board.black:
            continue
        met = [
            each.number
            for each, turn in zip(rest.rounds, turns, strict=True)
            if turn.opponent == board.black
            and abs(number - each.number) <= event.format.rounds_without_rematch(event)
            and (event.format.forfeit_is_a_meeting or turn.mark not in "+-")
        ]
        if len(met) >= event.format.meetings:
            yield Breach(PairingRule.NO_REPEAT, players, met)
        if frozenset(board.sides) in apart:
            yield Breach(PairingRule.KEPT_APART, players)
        if not board.marks and event.games == 1:
            for player in players:
                yield from _of_colour(rest, player, player.id == board.white, number)


def _of_colour(rest: Event, player: Entrant, is_white: bool, number: int) -> Iterator[Breach]:
    colours = {
        each.number: "W" if turn.is_white else "B"
        for each, turn in zip(rest.rounds, rest.turns[player.id], strict=True)
        if turn.is_played or turn.mark is Mark.OPEN
    }
    colour = "W" if is_white else "B"
    history = "".join(letter for _, letter in sorted((colours | {number: colour}).items()))
    place = sum(earlier < number for earlier in colours)
    if colour * 3 in history[max(0, place - 2) : place + 3]:
        yield Breach(PairingRule.COLOUR_RUN, [player], is_white=is_white)
    elif (lead := 2 * history.count(colour) - len(history)) > _MOST_IMBALANCE:
        yield Breach(PairingRule.COLOUR_BALANCE, [player], is_white=is_white, lead=lead)
