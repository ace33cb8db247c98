"""The cup and its plate as brackets. A published round stands, whatever is corrected before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.tournaments.event import Board, Event
from bot.tournaments.knockout.matches import Verdict, verdict
from bot.tournaments.knockout.rules import KnockoutRules

_FROM_THE_END = ("final", "semi-finals", "quarter-finals")


@dataclass(frozen=True)
class BracketMatch:
    sides: tuple[int | None, int | None]  # the upper and the lower; None for nobody, or not yet
    verdict: Verdict = field(default_factory=Verdict)
    is_bye: bool = False

    @property
    def players(self) -> list[int]:
        return [side for side in self.sides if side]


@dataclass(frozen=True)
class Bracket:
    is_plate: bool
    rounds: Sequence[Sequence[BracketMatch]]  # none, while it has under two players

    @property
    def first_round(self) -> int:
        """Among the event's."""
        return 1 + self.is_plate

    def matches(self, number: int) -> Sequence[BracketMatch]:
        index = number - self.first_round
        return self.rounds[index] if 0 <= index < len(self.rounds) else ()

    @property
    def winner(self) -> int | None:
        return self.rounds[-1][0].verdict.winner if self.rounds else None


def rounds_for(players: int) -> int:
    return max(0, players - 1).bit_length()


def stage_name(number: int, rounds: int) -> str:
    return _FROM_THE_END[rounds - number] if 0 <= rounds - number < 3 else f"round {number}"


def seeding(size: int) -> list[int]:
    """From top to bottom. Seeds 1 and 2 meet last, and 1 to 4 no earlier than the round before."""
    order = [1]
    while len(order) < size:
        order = [seed for own in order for seed in (own, 2 * len(order) + 1 - own)]
    return order


def brackets(event: Event) -> list[Bracket]:
    """The cup's, and then the plate's if it has one by now."""
    cup = _bracket(event, list(event.by_id) if event.rounds else event.present, is_plate=False)
    plate = _bracket(event, _plate_field(event, cup), is_plate=True)
    return [cup, plate] if plate.rounds else [cup]


def _plate_field(event: Event, cup: Bracket) -> list[int]:
    """Those who lost in round 1, and played there."""
    if len(event.rounds) > 1:
        paired = {
            side for board in event.rounds[1].boards if board.is_plate for side in board.sides
        }
        return [own for own in event.by_id if own in paired]
    first = cup.matches(1)
    if not (KnockoutRules.of(event).plate and all(match.verdict.is_decided for match in first)):
        return []
    losers = {own for match in first for own in match.players if own != match.verdict.winner}
    return [
        entrant.id
        for entrant in event.entrants
        if entrant.id in losers and entrant.is_playing
        if any(turn.is_played for turn in event.scorecards[entrant.id])
    ]


def _bracket(event: Event, field: Sequence[int], is_plate: bool) -> Bracket:
    count = rounds_for(len(field))
    through = [field[seed - 1] if seed <= len(field) else None for seed in seeding(2**count)]
    lines = {own: line for line, own in enumerate(through) if own}
    rounds = []
    for index in range(count):
        pairs = zip(through[::2], through[1::2], strict=True)
        matches = [BracketMatch(pair, is_bye=not index and None in pair) for pair in pairs]
        if index + is_plate < len(event.rounds):
            by_match: list[list[Board]] = [[] for _ in matches]
            for board in event.rounds[index + is_plate].boards:
                if board.is_plate == is_plate:
                    by_match[lines[board.white] >> (index + 1)].append(board)
            halves = {own: line >> index & 1 for own, line in lines.items()}
            matches = [_published(event, boards, halves) for boards in by_match]
        rounds.append(matches)
        through = [m.players[0] if m.is_bye else m.verdict.winner for m in matches]
    return Bracket(is_plate, rounds)


def _published(event: Event, boards: Sequence[Board], halves: dict[int, int]) -> BracketMatch:
    if not boards:
        return BracketMatch((None, None), Verdict(is_decided=True))
    sides = {halves[own]: own for own in boards[0].sides}
    return BracketMatch((sides.get(0), sides.get(1)), verdict(event, boards), len(sides) == 1)


def overtaken(event: Event, bracket: Bracket) -> list[tuple[int, int, int | None]]:
    """Each who went on from a round whose results have changed: with it, and the winner now."""
    return [
        (own, number, match.verdict.winner)
        for number in range(bracket.first_round, len(event.rounds))
        for paired in [{own for match in bracket.matches(number + 1) for own in match.players}]
        for match in bracket.matches(number)
        for own in match.players
        if own in paired and own != match.verdict.winner
    ]
