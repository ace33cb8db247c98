"""A repertoire as positions and their moves, and what it says of a game."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from statistics import mode

import chess
from chess.pgn import NAG_BLUNDER, NAG_DUBIOUS_MOVE, NAG_MISTAKE

from bot.games.opening_line import OpeningLine, board_after
from bot.games.positions import START
from bot.openings.repertoire.chapters import Chapter, ChapterMove
from bot.openings.tree import Passage
from bot.training.other_exercises import PreparedMove
from bot.training.past_games import PastGame


class Ending(Enum):
    """How a game came to be outside the repertoire."""

    YOU_LEFT = auto()
    THEY_LEFT = auto()
    IT_ENDED = auto()
    STAYED = auto()  # for as many moves as are known
    NEVER_REACHED = auto()  # its chapters start from positions of their own


@dataclass(frozen=True)
class Departure:
    line: OpeningLine
    ending: Ending
    plies: int  # before the move that left it
    choices: Sequence[str] = ()  # the repertoire's there, in UCI


@dataclass(frozen=True)
class Gap:
    moves: Sequence[str]  # in UCI, ending with the reply that has no answer
    position: str
    games: Sequence[PastGame]


class Repertoire:
    """Positions are keys, so that move orders merge."""

    def __init__(self, colour: chess.Color, chapters: Sequence[Chapter]) -> None:
        self.colour, self.chapters = colour, chapters
        self.moves: dict[str, dict[str, ChapterMove]] = {}  # by position, and then by UCI
        self.chosen: set[tuple[str, str]] = set()  # own moves that somebody has written down
        self.warnings: list[tuple[str, str]] = []  # own moves that their author marks as bad
        self.questions: dict[str, None] = {}  # those with a move of the member's, in order
        self._places: dict[str, tuple[Chapter, int]] = {}  # the first move that leads to each
        for chapter in chapters:
            self._add(chapter)

    def __bool__(self) -> bool:
        return bool(self.chapters)

    def _add(self, chapter: Chapter) -> None:
        is_own_turn = {-1: chapter.fen.split()[1] == chess.COLOR_NAMES[self.colour][0]}
        self.moves.setdefault(chapter.start, {})
        self._places.setdefault(chapter.start, (chapter, -1))
        for index, move in enumerate(chapter.moves):
            if move.follows not in is_own_turn:
                continue  # it follows a warning
            position = chapter.moves[move.follows].leads_to if move.follows >= 0 else chapter.start
            if is_own_turn[move.follows]:
                if _is_a_warning(move, is_main=index == move.follows + 1):
                    self.warnings.append((position, move.uci))
                    continue
                self.questions.setdefault(position)
                if not chapter.is_adopted:
                    self.chosen.add((position, move.uci))
            is_own_turn[index] = not is_own_turn[move.follows]
            self.moves[position].setdefault(move.uci, move)
            self.moves.setdefault(move.leads_to, {})
            self._places.setdefault(move.leads_to, (chapter, index))

    def chapter_at(self, position: str) -> Chapter:
        return self._places[position][0]

    def board_at(self, position: str) -> chess.Board:
        chapter, index = self._places[position]
        return board_after(chapter.line_to(index), chapter.fen)

    def disagreements(self, other: "Repertoire") -> list[str]:
        """The positions in which the two have no move of the member's in common."""
        shared = (position for position in self.questions if position in other.questions)
        return [each for each in shared if self.moves[each].keys().isdisjoint(other.moves[each])]

    def question(self, position: str, slip: str | None = None) -> PreparedMove:
        (chapter, index), moves = self._places[position], self.moves[position]
        notes, slip = [move.note for move in moves.values()], None if slip in moves else slip
        name = "" if chapter.start == START else chapter.name  # or else it might tell the move
        return PreparedMove(chapter.fen, chapter.line_to(index), list(moves), notes, slip, name)

    def departure(self, line: OpeningLine) -> Departure:
        """Its last one: a game that comes back by another move order has not left."""
        inside = (plies for plies, position in enumerate(line.positions) if position in self.moves)
        if (plies := max(inside, default=None)) is None:
            return Departure(line, Ending.NEVER_REACHED, 0)
        choices = list(self.moves[line.positions[plies]])
        if not choices:
            return Departure(line, Ending.IT_ENDED, plies)
        if plies == len(line.moves):
            return Departure(line, Ending.STAYED, plies)
        ending = Ending.YOU_LEFT if line.is_own_turn(plies) else Ending.THEY_LEFT
        return Departure(line, ending, plies, choices)

    def gaps(self, games: Sequence[PastGame]) -> list[Gap]:
        """The opponents' moves that it has no answer to, the most met first."""
        met = defaultdict[str, list[Passage]](list)
        for game in games:
            positions = game.line.positions
            for plies in range(1 + self.colour, len(positions), 2):  # the member's turns
                before, here = positions[plies - 1], positions[plies]
                is_near = before in self.moves or here in self.moves
                if is_near and here not in self.questions and positions.index(here) == plies:
                    met[here].append(Passage(game, plies))
        gaps = [
            Gap(mode(each.moves for each in passages), position, [each.game for each in passages])
            for position, passages in met.items()
        ]
        return sorted(gaps, key=lambda gap: (-len(gap.games), len(gap.moves)))


def _is_a_warning(move: ChapterMove, is_main: bool) -> bool:
    """A dubious main line is a gambit that its author means."""
    is_dubious = NAG_DUBIOUS_MOVE in move.nags and not is_main
    return is_dubious or NAG_MISTAKE in move.nags or NAG_BLUNDER in move.nags
