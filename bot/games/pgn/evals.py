"""Lichess's analysis, as its PGN export carries it in comments."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from bot.analysis import Analysis
from bot.games.game import Game
from bot.games.lichess_scores import imported_analysis
from bot.games.pgn.tokens import Token, TokenKind, tokenise

_EVAL = re.compile(r"\[%eval\s+(?:#(?P<mate>[+-]?\d{1,3})|(?P<pawns>[+-]?\d{1,3}(?:\.\d+)?))")
_ADVICE = re.compile(r"(\S+) was\s+best\.")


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
            moves = [token.text for token in tokenise(line) if token.kind is TokenKind.MOVE]
            entries[-1]["variation"] = " ".join(moves) or advice[1]
    return imported_analysis(game, entries, judged=any("variation" in e for e in entries))
