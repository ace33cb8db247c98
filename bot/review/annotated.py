"""A review as PGN: glyphs, evaluations, sentences and the better lines."""

import re
from collections.abc import Iterable, Sequence

import chess
import chess.pgn
from chess.engine import PovScore

from bot.games.pgn import game_tree, restore_notes
from bot.games.pgn.notes import NAG_OF
from bot.review.review import GLYPHS, Review, ReviewedMove
from bot.review.wording import credit
from bot.scoring.labels import Label

NAGS = {mark: NAG_OF[glyph] for mark, glyph in GLYPHS.items()}
ASCII = str.maketrans({"…": "...", "−": "-", "–": "-", "·": "-"})
_OUR_COMMENT = re.compile(rf"(?:{'|'.join(mark.title() for mark in NAGS)})\. \d+\.")
_LINE_PLIES = 8
_KEPT = "What if"


def annotated_pgn(review: Review, kept: Iterable[tuple[int, Sequence[chess.Move]]] = ()) -> str:
    """What the member wrote stays, and comes first. Each `kept` line follows so many plies."""
    tree = game_tree(review.game)
    restore_notes(tree, review.game)
    was_ours = review.game.tags.get("Annotator", "").startswith("Kibitz")
    author = None if was_ours else review.game.tags.get("Annotator")
    ours = f"Kibitz ({credit(review)})".translate(ASCII)
    theirs = author and tree.headers["Annotator"]
    tree.headers["Annotator"] = f"{ours}; {theirs}" if theirs else ours
    for node, move in zip(list(tree.mainline()), review.moves, strict=True):
        if was_ours and any(map(_OUR_COMMENT.match, node.comments)):
            node.comments = [text for text in node.comments if not _OUR_COMMENT.match(text)]
            node.nags -= set(NAG_OF.values())
        node.set_eval(PovScore(move.after.score, chess.WHITE))
        if move.mark:
            _add_verdict(node, move, move.mark)
        line = move.line[:_LINE_PLIES]
        if move.is_error and move.better and not _has_line(node.parent, line):
            node.parent.add_line(line)
    nodes = [tree, *tree.mainline()]
    for ply, moves in kept:
        _add_kept_line(nodes[ply], moves)
    return tree.accept(chess.pgn.StringExporter()) + "\n"


def _add_verdict(node: chess.pgn.ChildNode, move: ReviewedMove, mark: Label) -> None:
    """A move takes one glyph, so the member's own moves into the comment if it differs."""
    theirs = [glyph for glyph, nag in NAG_OF.items() if nag in node.nags - {NAGS[mark]}]
    node.comments += [f"Marked {glyph} in the original." for glyph in theirs]
    node.nags = node.nags - set(NAG_OF.values()) | {NAGS[mark]}
    node.comments.append(f"{mark.title()}. {move.why or ''}".strip().translate(ASCII))


def _add_kept_line(start: chess.pgn.GameNode, moves: Sequence[chess.Move]) -> None:
    """It shares the moves of any line that is there already."""
    if not start.variations:  # as a variation, it would lengthen the game
        start.comments.append(f"What if {start.board().variation_san(moves)}")
        return
    node = start
    for move in moves:
        node = node.variation(move) if node.has_variation(move) else node.add_variation(move)
    if _KEPT not in node.comments:
        node.comments.append(_KEPT)


def _has_line(node: chess.pgn.GameNode, line: Sequence[chess.Move]) -> bool:
    for move in line:
        if not node.has_variation(move):
            return False
        node = node.variation(move)
    return True
