"""A PGN's own comments, glyphs and variations, and the scores that Lichess puts among them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import chess
import chess.pgn

from bot.analysis import Analysis
from bot.games.game import Game, Notes
from bot.games.lichess_scores import imported_analysis
from bot.games.pgn.notation import notation_of
from bot.games.pgn.reading import Reading
from bot.games.pgn.tokens import Token, TokenKind, moves_in, tokenise

_COMMENT, _VARIATION, _GLYPHS = "{", "(", "$"
NAG_OF = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
_BRACES = str.maketrans("{}", "()")  # a comment cannot hold them
_REWRITTEN = re.compile(r"\[%(?:clk|eval)\s[^\]]{0,40}\]")  # they come from the game and its review
# Past these, a variation is kept as text. They bound the work and python-chess's recursion.
_MOST_PLIES, _LONGEST_LINE, _DEEPEST = 5000, 200, 12
_EVAL = re.compile(r"\[%eval\s+(?:#(?P<mate>[+-]?\d{1,3})|(?P<pawns>[+-]?\d{1,3}(?:\.\d+)?))")
_ADVICE = re.compile(r"(\S+) was\s+best\.")


def notes_of(reading: Reading, opening_comments: Iterable[str]) -> Notes | None:
    entries = [(0, _COMMENT, comment) for comment in map(tidy, opening_comments) if comment]
    entries += [(ply, _GLYPHS, glyphs) for ply, glyphs in reading.glyphs.items()]
    for ply, tokens in reading.notes.items():
        for token in tokens:
            if token.kind is TokenKind.VARIATION:
                entries.append((ply, _VARIATION, token.text))
            elif comment := tidy(token.text):
                entries.append((ply, _COMMENT, comment))
    notation = reading.notation
    return Notes(tuple(entries), notation.language, notation.caseless) if entries else None


def lichess_analysis(game: Game, notes: Mapping[int, Sequence[Token]]) -> Analysis | None:
    entries: list[dict[str, Any]] = []
    for ply in range(1, len(game.moves) + 1):
        tokens = notes.get(ply, ())
        comments = " ".join(token.text for token in tokens if token.kind is TokenKind.COMMENT)
        if not (score := _EVAL.search(comments)):
            break
        mate, pawns = score["mate"], score["pawns"]
        entries.append({"mate": int(mate)} if mate else {"eval": round(float(pawns) * 100)})
        if advice := _ADVICE.search(comments):
            line = next((token.text for token in tokens if token.kind is TokenKind.VARIATION), "")
            entries[-1]["variation"] = " ".join(moves_in(tokenise(line))) or advice[1]
    return imported_analysis(game, entries, judged=any("variation" in e for e in entries))


def restore_notes(tree: chess.pgn.Game, game: Game) -> None:
    if not game.notes:
        return
    nodes: list[chess.pgn.GameNode] = [tree, *tree.mainline()]
    boards, writer = list(game.positions()), _VariationWriter(game.notes)
    for ply, kind, text in game.notes.entries:
        if kind == _GLYPHS:
            nodes[ply].nags |= nags_in(text)
        elif kind == _COMMENT:
            nodes[ply].comments.append(text)
        else:
            writer.add(nodes[ply], boards[ply - 1] if ply else None, text)


class _VariationWriter:
    def __init__(self, notes: Notes) -> None:
        self._notation, self._plies = notation_of(notes.language, notes.caseless), 0

    def add(
        self, played: chess.pgn.GameNode, before: chess.Board | None, text: str, depth: int = 0
    ) -> None:
        """As another move from `before`. What is no legal line, such as a remark, is a comment."""
        parent = played.parent
        if parent and before and depth < _DEEPEST and self._plies < _MOST_PLIES:
            count = len(parent.variations)
            if self._add_line(parent, before, text, depth):
                return
            del parent.variations[count:]
        if remark := tidy(text):
            played.comments.append(f"({remark})")

    def _add_line(
        self, start: chess.pgn.GameNode, position: chess.Board, text: str, depth: int
    ) -> bool:
        node, board, opening = start, position.copy(stack=False), list[str]()
        for token in tokenise(text):
            if token.sign and node is start:
                opening.append(token.sign)
            elif token.sign and token.kind is TokenKind.MOVE:
                return False
            if token.kind is TokenKind.MOVE:
                moves = self._notation.moves(board, token.text)
                if len(moves) != 1 or len(board.move_stack) == _LONGEST_LINE:
                    return False
                node = node.add_variation(
                    moves[0], starting_comment=opening, nags=nags_in(token.name)
                )
                opening, self._plies = [], self._plies + 1
                board.push(moves[0])
            elif token.kind is TokenKind.VARIATION and node is not start:
                before = board.copy(stack=1)
                before.pop()
                self.add(node, before, token.text, depth + 1)
            elif token.kind is TokenKind.COMMENT:
                comment = " ".join(token.text.translate(_BRACES).split())
                (opening if node is start else node.comments).append(comment)
            elif token.kind is not TokenKind.NUMBER:
                return False
        return node is not start


def tidy(comment: str) -> str:
    return " ".join(_REWRITTEN.sub("", comment).translate(_BRACES).split())


def nags_in(glyphs: str) -> set[int]:
    written = re.findall(r"[!?]{1,2}|\d+", glyphs)
    return {NAG_OF.get(glyph) or int(glyph) for glyph in written} & set(range(1, 256))
