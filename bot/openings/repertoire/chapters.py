"""A chapter: a tree of moves from one position. Its fields are a stored format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import chess
import chess.pgn

from bot.games.positions import key_of

MOST_PLIES = 20_000  # for one colour


class ChapterMove(NamedTuple):
    follows: int  # the index of the move before it, or -1
    uci: str
    leads_to: str  # a position's key
    comment: str
    nags: Sequence[int]

    @property
    def note(self) -> str:
        """Its comment, without what is meant for programs, such as [%cal Ge2e4]."""
        return " ".join(re.sub(r"\[%[^\[\]]*\]", "", self.comment).split())


@dataclass
class Twig:
    """A move of a chapter that is being put together, or its root."""

    leads_to: str
    comments: list[str] = field(default_factory=list)
    nags: set[int] = field(default_factory=set)
    replies: dict[str, "Twig"] = field(default_factory=dict)  # by UCI, the main line first


@dataclass(frozen=True)
class Chapter:
    name: str
    fen: str
    start: str  # that position's key
    moves: Sequence[ChapterMove]  # each line to its end, and the main line first
    comment: str = ""
    side: str = ""  # that its author views it from, if they say
    is_adopted: bool = False

    @classmethod
    def grown(cls, name: str, board: chess.Board, root: Twig, **details: Any) -> Self:
        moves, waiting = (
            list[ChapterMove](),
            [(-1, *each) for each in reversed(root.replies.items())],
        )
        while waiting:
            follows, uci, twig = waiting.pop()
            waiting += ((len(moves), *each) for each in reversed(twig.replies.items()))
            comment = " ".join(twig.comments)
            moves.append(ChapterMove(follows, uci, twig.leads_to, comment, sorted(twig.nags)))
        return cls(name, board.fen(), key_of(board), moves, " ".join(root.comments), **details)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        moves: dict[str, Any] = {"moves": [ChapterMove(*move) for move in data["moves"]]}
        return cls(**data | moves)

    def line_to(self, index: int) -> list[str]:
        line = []
        while index >= 0:
            line.append(self.moves[index].uci)
            index = self.moves[index].follows
        return line[::-1]


def chapters_pgn(chapters: Sequence[Chapter], colour: chess.Color) -> str:
    """A game for each, which Lichess imports as a study's chapters."""
    return "".join(
        f"{_tree(each, colour).accept(chess.pgn.StringExporter())}\n\n" for each in chapters
    )


def _tree(chapter: Chapter, colour: chess.Color) -> chess.pgn.Game:
    tree = chess.pgn.Game()
    tree.setup(chapter.fen)
    # Readers disagree about escapes, so no value holds a character that needs one.
    name = chapter.name.replace("\\", "/").replace('"', "'")
    tree.headers.update(Event=name, ChapterName=name, Orientation=chess.COLOR_NAMES[colour])
    tree.comments = [chapter.comment] if chapter.comment else []
    nodes: dict[int, chess.pgn.GameNode] = {-1: tree}
    for index, move in enumerate(chapter.moves):
        nodes[index] = nodes[move.follows].add_variation(
            chess.Move.from_uci(move.uci), comment=move.comment, nags=move.nags
        )
    return tree
