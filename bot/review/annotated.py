"""A review as PGN: glyphs, evaluations, sentences and the better lines."""

import re
from collections.abc import Sequence

import chess
import chess.pgn
from chess.engine import PovScore

from bot.games.pgn import game_tree, restore_notes
from bot.review.review import Review, ReviewedMove
from bot.review.wording import credit
from bot.scoring.labels import Label

NAGS = {
    Label.BRILLIANT: chess.pgn.NAG_BRILLIANT_MOVE,
    Label.GREAT: chess.pgn.NAG_GOOD_MOVE,
    Label.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
    Label.MISTAKE: chess.pgn.NAG_MISTAKE,
    Label.MISS: chess.pgn.NAG_MISTAKE,
    Label.BLUNDER: chess.pgn.NAG_BLUNDER,
}
ASCII = str.maketrans({"…": "...", "−": "-", "–": "-", "·": "-"})
_GLYPHS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
_OUR_COMMENT = re.compile(rf"(?:{'|'.join(mark.title() for mark in NAGS)})\. \d+\.")
_LINE_PLIES = 8


def annotated_pgn(review: Review) -> str:
    """What the member wrote stays, and comes first."""
    tree = game_tree(review.game)
    restore_notes(tree, review.game)
    was_ours = review.game.tags.get("Annotator", "").startswith("Kibitz")
    author = None if was_ours else review.game.tags.get("Annotator")
    annotators = (
        f"Kibitz ({credit(review)})".translate(ASCII),
        author and tree.headers["Annotator"],
    )
    tree.headers["Annotator"] = "; ".join(filter(None, annotators))
    for node, move in zip(list(tree.mainline()), review.moves, strict=True):
        if was_ours and any(map(_OUR_COMMENT.match, node.comments)):
            node.comments = [text for text in node.comments if not _OUR_COMMENT.match(text)]
            node.nags -= _GLYPHS.keys()
        node.set_eval(PovScore(move.after.score, chess.WHITE))
        if move.mark:
            _add_verdict(node, move, move.mark)
        line = move.line[:_LINE_PLIES]
        if move.is_error and move.better and not _has_line(node.parent, line):
            node.parent.add_line(line)
    return tree.accept(chess.pgn.StringExporter()) + "\n"


def _add_verdict(node: chess.pgn.ChildNode, move: ReviewedMove, mark: Label) -> None:
    """A move takes one glyph, so the member's own moves into the comment if it differs."""
    theirs = sorted(node.nags & _GLYPHS.keys() - {NAGS[mark]})
    node.comments += [f"Marked {_GLYPHS[nag]} in the original." for nag in theirs]
    node.nags = node.nags - _GLYPHS.keys() | {NAGS[mark]}
    node.comments.append(f"{mark.title()}. {move.why or ''}".strip().translate(ASCII))


def _has_line(node: chess.pgn.GameNode, line: Sequence[chess.Move]) -> bool:
    for move in line:
        if not node.has_variation(move):
            return False
        node = node.variation(move)
    return True
