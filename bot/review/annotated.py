"""A review as PGN: glyphs, evaluations, sentences and the better lines."""

import chess
import chess.pgn
from chess.engine import PovScore

from bot.games.pgn import game_tree
from bot.review.review import Review
from bot.review.wording import credit
from bot.scoring.labels import Label

_NAGS = {
    Label.BRILLIANT: chess.pgn.NAG_BRILLIANT_MOVE,
    Label.GREAT: chess.pgn.NAG_GOOD_MOVE,
    Label.INACCURACY: chess.pgn.NAG_DUBIOUS_MOVE,
    Label.MISTAKE: chess.pgn.NAG_MISTAKE,
    Label.MISS: chess.pgn.NAG_MISTAKE,
    Label.BLUNDER: chess.pgn.NAG_BLUNDER,
}
_ASCII = str.maketrans({"…": "...", "−": "-", "–": "-", "·": "-"})
_LINE_PLIES = 8


def annotated_pgn(review: Review) -> str:
    tree = game_tree(review.game)
    tree.headers["Annotator"] = f"Kibitz ({credit(review)})".translate(_ASCII)
    for node, move in zip(list(tree.mainline()), review.moves, strict=True):
        node.set_eval(PovScore(move.after.score, chess.WHITE))
        if move.mark:
            node.nags.add(_NAGS[move.mark])
            node.comments.append(f"{move.mark.title()}. {move.why or ''}".strip().translate(_ASCII))
        if move.is_error and move.better:
            node.parent.add_line(move.line[:_LINE_PLIES])
    return tree.accept(chess.pgn.StringExporter()) + "\n"
