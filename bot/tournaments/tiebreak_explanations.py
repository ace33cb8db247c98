"""How one player's tie-breaks were reached, in words."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bot.text import ordinal
from bot.tournaments.event import Event, EventTable, Placing, PlayersRound, points_text
from bot.tournaments.formats.gacrux import UNRATED_AS
from bot.tournaments.points import Mark
from bot.tournaments.tiebreaks import NAMES, TiebreakValue

_RULES = {
    "BH/C1": "The opponents' scores, without the lowest.",
    "BH/M1": "The opponents' scores, without the lowest and the highest.",
    "BH": "The opponents' scores.",
    "SB": "Each opponent's score, times the points won against them.",
    "WIN": "Rounds that brought a win's points, forfeits and byes included.",
    "WON": "Games won at the board.",
    "BPG": "Games played with Black.",
    "BWG": "Games won at the board with Black.",
    "PS": "The score after each round, added up.",
    "ARO": "The average of the opponents' starting ratings.",
    "TPR": "The opponents' average starting rating, plus FIDE's figure for the score.",
}
_OUTCOMES = {
    Mark.WIN: "beat",
    Mark.DRAW: "drew with",
    Mark.LOSS: "lost to",
    Mark.FORFEIT_WIN: "won by forfeit against",
    Mark.FORFEIT_LOSS: "forfeited against",
    Mark.OPEN: "has no result yet against",
}
_NO_GAME, _OPPONENT_ABSENT = "*", "†"
_FOOTNOTES = {
    _NO_GAME: "No game was played, so the player's own score stands in for an opponent's. It is "
    "capped at the absent opponent's score, or for a bye at half the rounds so far.",
    _OPPONENT_ABSENT: "This opponent has not played since, and each round that they missed counts "
    "as a draw.",
}


@dataclass(frozen=True)
class Working:
    """Of one tie-break."""

    heading: str
    lines: list[str]
    footnotes: Collection[str] = ()  # their signs


def figure(code: str, value: TiebreakValue) -> str | float:
    """Direct encounter is a place among the tied, or nothing."""
    if value.total is None or (code == "DE" and not value.total):
        return "–"
    if code == "DE":
        return ordinal(int(value.total))
    return value.total


def value_text(code: str, value: TiebreakValue) -> str:
    return shown if isinstance(shown := figure(code, value), str) else points_text(shown)


def round_lines(table: EventTable, row: Placing) -> list[str]:
    lines, dropped = [], {entrant.id for entrant in table.dropped}
    for number, turn in enumerate(table.event.scorecards[row.entrant.id], 1):
        colour = f", with {'White' if turn.is_white else 'Black'}" if turn.is_played else ""
        struck = " (not counted: they left early)" * (turn.opponent in dropped)
        lines.append(
            f"R{table.event.label_on_card(number)}: {outcome(table.event, turn)}{colour}{struck}"
        )
    return lines


def workings(table: EventTable, row: Placing) -> list[Working]:
    return [_working(table, row, index) for index in range(len(table.codes))]


def footnotes(shown: Iterable[Working]) -> list[str]:
    used = {note for each in shown for note in each.footnotes}
    return [f"{note} {words}" for note, words in _FOOTNOTES.items() if note in used]


def deciding_tiebreak(table: EventTable, row: Placing) -> str | None:
    """What put them ahead of the next player, if their points did not."""
    other = next((each for each in table.places if each.place > row.place), None)
    return _difference(table, row, other) if other and other.points == row.points else None


def _difference(table: EventTable, row: Placing, other: Placing) -> str | None:
    differing = (
        f"{NAMES[code]}, {value_text(code, own)} to {value_text(code, theirs)}"
        for code, own, theirs in zip(table.codes, row.values, other.values, strict=True)
        if own.total != theirs.total
    )
    return next(differing, None)


def decided_by(table: EventTable, row: Placing) -> list[str]:
    """What separates them from their neighbours on the same points."""
    index, lines = table.places.index(row), []
    for other in table.places[max(0, index - 1) : index + 2]:
        if other is row or other.points != row.points:
            continue
        if other.place == row.place:
            lines.append(f"Nothing separates them from {other.entrant.name}.")
        elif reason := _difference(table, row, other):
            side = "Ahead of" if row.place < other.place else "Behind"
            lines.append(f"{side} {other.entrant.name} on {reason}.")
    return lines


def outcome(event: Event, turn: PlayersRound) -> str:
    if turn.opponent is None:
        return event.format.bye_names[turn.mark]
    return f"{_OUTCOMES[turn.mark]} {event.by_id[turn.opponent].name}"


def _working(table: EventTable, row: Placing, index: int) -> Working:
    code, value = table.codes[index], row.values[index]
    heading = f"{NAMES[code]}: {value_text(code, value)}"
    if code == "DE":
        return Working(heading, _direct_encounter(table, row, index))
    if not table.event.format.is_run_here:
        return Working(heading, ["As Lichess gives it."])
    event, parts = table.event, sorted(value.by_round.items())
    turns, lines = event.scorecards[row.entrant.id], [_RULES[code]]
    if code == "PS":
        return Working(heading, [*lines, " + ".join(points_text(part) for _, part in parts)])
    if code in ("ARO", "TPR"):
        lines.append(", ".join(f"{part:g}" for _, part in parts))
        opponents = (event.by_id[turn.opponent] for turn in turns if turn.opponent)
        assumed = sorted({each.counts_as or UNRATED_AS for each in opponents if not each.rating})
        said = f"An unrated opponent counts as {' or '.join(map(str, assumed))}."
        return Working(heading, lines + [said] * bool(assumed))
    if not code.startswith(("BH", "SB")):
        return Working(heading, lines)
    scores, notes = {each.entrant.id: each.points for each in table.places}, dict[int, str]()
    for number, part in parts:
        turn = turns[number - 1]
        who = (
            event.by_id[turn.opponent].name if turn.opponent else event.format.bye_names[turn.mark]
        )
        weight = event.scoring.total(turn.mark) if code == "SB" else 1
        if not (turn.is_played or event.format.forfeit_is_a_meeting):
            notes[number] = _NO_GAME
        elif turn.opponent and part != weight * scores[turn.opponent]:
            notes[number] = _OPPONENT_ABSENT
        is_weighted = code == "SB" and weight
        times = f"{points_text(weight)} × {points_text(part / weight)} = " if is_weighted else ""
        cut = " (left out)" if number in value.cut else ""
        label = event.label_on_card(number)
        lines.append(f"R{label} {who}: {times}{points_text(part)}{cut}{notes.get(number, '')}")
    return Working(heading, lines, list(notes.values()))


def _direct_encounter(table: EventTable, row: Placing, index: int) -> list[str]:
    def so_far(each: Placing) -> list[float | None]:
        return [each.points, *(value.total for value in each.values[:index])]

    tied = {each.entrant.id for each in table.places if so_far(each) == so_far(row)}
    if len(tied) == 1:
        return ["Not needed: nobody is still level."]
    turns = enumerate(table.event.scorecards[row.entrant.id], 1)
    games = [
        f"R{table.event.label_on_card(n)}: {outcome(table.event, t)}"
        for n, t in turns
        if t.opponent in tied
    ]
    verdict = "give this place among them" if row.values[index].total else "decide nothing"
    return [f"The games between the {len(tied)} who are still level {verdict}.", *games]
