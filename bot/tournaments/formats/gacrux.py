"""The one adapter to gacrux (www.gacrux.no), FIDE's engine for Dutch pairings and tie-breaks.

It takes bad input without a word, so all that goes in or comes out is checked here. It gets no
names, which could shift columns. A date selects its rules, so only teams give one. Run it in a
process.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.tournaments.formats.grid import Grid, ReportedPlayer, player_line, rule_lines
from bot.tournaments.formats.team_grid import TeamGrid, team_lines
from bot.tournaments.points import Mark
from bot.tournaments.tiebreaks import NAMES, TiebreakValue

UNRATED_AS = 1400  # FIDE's figure for an opponent without a rating
_BYES = {Mark.PAIRING_BYE, Mark.FULL_BYE, Mark.HALF_BYE, Mark.ZERO_BYE}
_GAMES = {"10", "01", "==", "+-", "-+", "--", "00", "0=", "=0"}


class Ranked(NamedTuple):
    place: int
    points: float
    values: list[TiebreakValue]


def pair(grid: Grid, number: int) -> list[tuple[int, int]] | None:
    """White and Black, or a player and 0 for the bye. None if no legal pairing exists.

    Whoever sits this round out has a cell for it already.
    """
    from gacrux.gacruxexeptions import GacruxNoLegalPairing
    from gacrux.pairingdutch import pairing_dutch  # slow to import, for its graph library

    present = [own for own, row in enumerate(grid.rows, 1) if len(row) < number]
    if not 0 < number <= grid.rounds or any(len(row) < number - 1 for row in grid.rows):
        raise ValueError(f"Round {number} is not the next")
    engine = pairing_dutch(_tournament(grid), number, {"experimental": [], "verbose": 0})
    try:
        brackets = engine.compute_pairing(False)
    except GacruxNoLegalPairing:
        return None
    pairs = [(each["w"], each["b"]) for bracket in brackets for each in bracket["pairs"]]
    if Counter(own for both in pairs for own in both if own) != Counter(present):
        raise ValueError("gacrux did not pair each player once")
    return [(white or black, white and black) for white, black in pairs]


def rank(grid: Grid, codes: Sequence[str], ranking: int) -> list[Ranked]:
    """By row. Only the first `ranking` codes decide places; the rest are just worked out."""
    from gacrux.tiebreak import tiebreak

    [played] = {len(row) for row in grid.rows}
    if not NAMES.keys() >= set(codes):
        raise ValueError(f"gacrux would give zeros for one of {codes}")

    event = _tournament(grid)
    options = {"tiebreak": ["PTS", *codes], "check": True, "unrated": UNRATED_AS}
    options["swiss" if grid.is_swiss else "pre_determined"] = True
    found = tiebreak(event, played, options).compute_tiebreaks(event, options)["competitors"]
    places: dict[tuple[Any, ...], int] = {}
    for row in sorted(found, key=lambda row: row["rank"]):
        places.setdefault(tuple(row["tiebreakScore"][: 1 + ranking]), row["rank"])
    return [
        Ranked(
            places[tuple(row["tiebreakScore"][: 1 + ranking])],
            float(row["tiebreakScore"][0]),
            list(map(_value, row["tiebreakDetails"][1:])),
        )
        for row in sorted(found, key=lambda row: row["cid"])
    ]


def rank_teams(grid: TeamGrid, codes: Sequence[str]) -> list[Ranked]:
    """By team. Its points are match points: 2 for a win, and 1 for a draw."""
    from gacrux.tiebreak import tiebreak

    [played] = {len(row) for row in grid.rows}
    event = _parsed(team_lines(grid))
    options = {"tiebreak": ["MPTS", *codes], "check": True, "unrated": UNRATED_AS}
    options["swiss" if grid.is_swiss else "pre_determined"] = True
    engine = tiebreak(event, played, options)
    computed = engine.compute_tiebreaks(event, options)
    if any(each["name"] not in engine.tiebreaklist for each in computed["tiebreaks"]):
        raise ValueError(f"gacrux would give zeros for one of {codes}")
    return [
        Ranked(
            row["rank"],
            float(row["tiebreakScore"][0]),
            [TiebreakValue(float(value or 0), {}, []) for value in row["tiebreakScore"][1:]],
        )
        for row in sorted(computed["competitors"], key=lambda row: row["cid"])
    ]


def _value(details: dict[Any, Any]) -> TiebreakValue:
    # Direct encounter's details are text for a person, and are not by round.
    parts = ((str(key), part) for key, part in details.items() if not isinstance(part, str))
    by_round = {int(key): float(part) for key, part in parts if key.isdecimal()}
    total = None if details["val"] is None else float(details["val"])
    return TiebreakValue(total, by_round, list(details.get("cut", ())))


def _tournament(grid: Grid) -> Any:
    _check(grid)
    lines = ["012 Event", *rule_lines(grid)]
    for own, (rating, row) in enumerate(zip(grid.ratings, grid.rows, strict=True), 1):
        points = grid.scoring.total(cell.mark for cell in row)
        who = ReportedPlayer(f"Player {own}", str(rating or ""))
        lines.append(player_line(own, who, points, own, row))
    return _parsed(lines)


def _parsed(lines: Sequence[str]) -> Any:
    from gacrux.trf2json import trf2json

    reader = trf2json()
    _index_games(reader)
    reader.parse_file("\n".join(lines) + "\n", 0)
    if reader.get_status():
        raise ValueError(f"gacrux refused an event, with status {reader.get_status()}")
    return reader.get_tournament(1)


def _index_games(reader: Any) -> None:
    """It seeks each game's other side among all games, which takes a minute for a large event."""
    append = reader.append_result
    by_board: dict[tuple[int, int], list[Any]] = {}

    def append_result(games: list[Any], game: Any) -> Any:
        own = by_board.setdefault((game["round"], reader.get_result_cid(game, "white")), [])
        if not own:
            games.append(game)
        return append(own, game)

    reader.append_result = append_result


def _check(grid: Grid) -> None:
    for own, row in enumerate(grid.rows, 1):
        for index, cell in enumerate(row):
            is_sound = cell.mark in _BYES
            if cell.opponent:
                other = grid.rows[cell.opponent - 1][index]
                is_mutual = other.opponent == own and {cell.colour, other.colour} == {"w", "b"}
                is_sound = is_mutual and cell.mark + other.mark in _GAMES
            if not is_sound or index >= grid.rounds:
                raise ValueError(f"Player {own} has an impossible round {index + 1}")
