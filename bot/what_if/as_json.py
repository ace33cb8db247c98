"""The `what_if` field of `kibitz review --json`. Add to it, but never rename or remove."""

from typing import Any

import chess
from chess.engine import Score

from bot.review.as_json import findings_json
from bot.review.review import Review
from bot.what_if import wording
from bot.what_if.answer import WhatIfAnswer


def answer_json(answer: WhatIfAnswer, review: Review) -> dict[str, Any]:
    played, best, told = answer.played, answer.best, answer.told
    as_played = played and _move(played.board, played.move, played.after.score)
    return {
        "ply": answer.moves[0].ply,
        "line": answer.line.written(review.game),
        "fen": answer.line.board(review.game).fen(),
        "cp": answer.score.score(),
        "mate": answer.score.mate(),
        "moves": [
            _move(move.board, move.move, move.after.score) | {"ply": move.ply, "label": move.label}
            for move in answer.moves
        ],
        "played": as_played,
        "best": _move(played.board, best.moves[0], best.score) if played and best else as_played,
        "comparison": answer.comparison,
        "sequel": [move.uci() for move in answer.sequel],
        "text": " ".join(filter(None, [wording.sentences(answer), wording.caveat(answer)])),
        "explained": told.ply,
        "findings": findings_json(told.board, told.reasons),
    }


def _move(board: chess.Board, move: chess.Move, score: Score) -> dict[str, Any]:
    san = board.copy(stack=False).san(move)
    return {"san": san, "uci": move.uci(), "cp": score.score(), "mate": score.mate()}
