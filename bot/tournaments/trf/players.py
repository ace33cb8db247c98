"""A TRF file's player lines, and the boards that they agree on."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from bot.errors import KibitzError
from bot.text import one_line
from bot.tournaments.event import MOST_ROUNDS, Board
from bot.tournaments.formats.grid import Cell, ReportedPlayer
from bot.tournaments.points import Mark

# From column 48 on: rating; federation, id and birth date; points; rank.
_FIGURES = re.compile(
    r" (?P<rating>[ \d]{4}) .{26} (?P<points>[ \d.,]{4})(?: [ \d]{4})(?P<cells>.*)", re.ASCII
)
_CELL = re.compile(r"  (?P<opponent>[ \d]{4}) (?P<colour>[wb -]) (?P<mark>.)", re.ASCII | re.I)
_FIGURES_AT, _CELL_WIDTH = 47, 10
# A long name pushes the columns right. Padding by bytes, not letters, pulls them left.
_SHIFTS = sorted(range(-32, 33), key=abs)
_ALSO = {"½": "=", "*": " ", "?": " "}
_UNRATED = {"W": "1", "D": "=", "L": "0"}
# Without an opponent. Older files and Lichess write a bye as a game or a forfeit.
_BYES = {"U": "U+1W", "F": "F", "H": "H=D", "Z": "Z-0L "}
_GAMES = ("10", "01", "==", "+-", "-+", "--", "00", "0=", "=0", "  ")


@dataclass(frozen=True)
class PlayerLine:
    line: int
    number: int
    name: str
    rating: int
    points: float | None
    cells: list[Cell | None]  # None where it is blank
    written: ReportedPlayer

    @property
    def marks(self) -> list[str]:
        """By round, whether the game was rated or not."""
        return [_UNRATED.get(c.mark, c.mark) if c else Mark.ZERO_BYE.value for c in self.cells]


def read_player(line: int, text: str) -> PlayerLine:
    if not re.fullmatch(r" *[1-9][0-9]{0,3} ", text[3:9]):
        raise KibitzError("columns 5 to 8 should hold the player's number.")
    refusal = None
    for shift in _SHIFTS:
        at = _FIGURES_AT + shift
        if not (found := _FIGURES.fullmatch(text.ljust(at + 42), at)):
            continue
        # Blanks fit anywhere, so only points can show that the columns have moved.
        if not re.fullmatch(r" *\d+[.,]\d+" if shift else r" *(\d*[.,]?\d+)? *", found["points"]):
            continue
        try:
            cells = list(_cells(found["cells"].rstrip()))
            if not (name := one_line(text[14:at], 99)):
                raise KibitzError("the name is missing.")
            if " " in found["rating"].strip():
                raise KibitzError("columns 49 to 52 should hold the rating.")
        except KibitzError as error:
            refusal = refusal or error
            continue
        points = float(found["points"].replace(",", ".")) if found["points"].strip() else None
        rating = int(found["rating"].strip() or 0)
        return PlayerLine(line, int(text[3:8]), name, rating, points, cells, as_written(text, at))
    raise refusal or KibitzError(
        "its columns are out of place. The rating belongs in 49 to 52, and the points in 81 to 84."
    )


def as_written(text: str, at: int = _FIGURES_AT) -> ReportedPlayer:
    """Of a player's line, or of their national one. The name ends `at`."""
    figures = text[at:]
    parts = (text[14:at], figures[1:5], text[9:10], text[10:13], figures[6:9], figures[10:21])
    return ReportedPlayer(*(one_line(part, 99) for part in (*parts, figures[22:32])))


def _cells(text: str) -> Iterator[Cell | None]:
    if len(text) > MOST_ROUNDS * _CELL_WIDTH:
        raise KibitzError(f"it has over {MOST_ROUNDS} rounds, the limit.")
    for number, start in enumerate(range(0, len(text), _CELL_WIDTH), 1):
        written = text[start : start + _CELL_WIDTH].ljust(_CELL_WIDTH)
        found = _CELL.fullmatch(written)
        mark = _ALSO.get(found["mark"], found["mark"].upper()) if found else ""
        if not found or mark not in "10=+-WDLUFHZ " or " " in found["opponent"].strip():
            raise KibitzError(
                f"round {number} is “{one_line(written)}”. It should be an opponent's number, "
                "w or b, and a result, like “12 w 1”."
            )
        opponent = int(found["opponent"].strip() or 0)
        if opponent:
            yield Cell(opponent, found["colour"].lower().strip() or "-", mark)
        else:
            bye = next(bye for bye, ways in _BYES.items() if mark in ways)
            yield Cell(mark=bye) if written.strip() else None


def _cell_at(player: PlayerLine, number: int) -> Cell | None:
    return player.cells[number - 1] if number <= len(player.cells) else None


def rounds_paired(players: Collection[PlayerLine]) -> int:
    """Up to the last with a game. Byes after it were entered ahead, unless they fill a round."""
    games = (n for p in players for n, cell in enumerate(p.cells, 1) if cell and cell.opponent)
    paired = max(games, default=0)
    following = [_cell_at(player, paired + 1) for player in players]
    only_one_came = all(following) and Cell(mark=Mark.PAIRING_BYE.value) in following
    return paired + bool(paired and only_one_came)


def board_of(player: PlayerLine, number: int, players: Mapping[int, PlayerLine]) -> Board | None:
    """Raises unless the opponent's line says the same. Entrants' ids are the file's numbers."""
    if not (cell := _cell_at(player, number)):
        return None
    if not cell.opponent:
        return Board(player.number, None, cell.mark)
    if not (other := players.get(cell.opponent)) or other is player:
        raise KibitzError(f"round {number} is against {cell.opponent}, who is no other player.")
    theirs, where = _cell_at(other, number), f"line {other.line}"
    if not theirs or theirs.opponent != player.number:
        raise KibitzError(f"round {number} is against {other.number}, but {where} disagrees.")
    marks = "".join(_UNRATED.get(each.mark, each.mark) for each in (cell, theirs))
    if marks not in _GAMES:
        said = " and ".join(
            f"“{each.mark}”" if each.mark.strip() else "none" for each in (cell, theirs)
        )
        raise KibitzError(f"round {number} and {where} give results that do not fit: {said}.")
    if cell.colour == theirs.colour and (cell.colour != "-" or Mark.FORFEIT_LOSS not in marks):
        raise KibitzError(f"round {number} and {where} should give one player w and the other b.")
    is_rated = _UNRATED.keys().isdisjoint((cell.mark, theirs.mark))
    is_black = cell.colour == "b" or theirs.colour == "w"
    if is_black or (cell.colour == theirs.colour and other.number < player.number):
        return Board(other.number, player.number, marks[::-1].strip() or None, is_rated=is_rated)
    return Board(player.number, other.number, marks.strip() or None, is_rated=is_rated)
