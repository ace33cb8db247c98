"""Lichess's scores for a game, taken exactly as given."""

from collections.abc import Mapping, Sequence
from typing import Any

import chess
from chess.engine import Cp, Mate, Score

from bot.analysis import LICHESS, Analysis, Evaluation, Line
from bot.games.game import Game
from bot.games.numbers import sensible
from bot.scoring.chances import START_SCORE, seen_by
from bot.scoring.labels import lichess_judgement

_MOST_CENTIPAWNS, _LONGEST_MATE = 100_000, 999


def imported_analysis(
    game: Game, entries: Sequence[Mapping[str, Any]], *, judged: bool
) -> Analysis | None:
    """None unless the entries cover the game. `judged`: they show which moves Lichess marked."""
    final = game.final_score
    ends_in_mate = final is not None and final.is_mate()
    if not entries or not len(game.moves) - ends_in_mate <= len(entries) <= len(game.moves):
        return None
    scores: list[Score] = [START_SCORE]
    for entry in entries:
        if isinstance(entry.get("eval"), int):
            scores.append(Cp(int(sensible(entry["eval"], _MOST_CENTIPAWNS))))
        elif isinstance(entry.get("mate"), int) and entry["mate"]:
            scores.append(Mate(int(sensible(entry["mate"], _LONGEST_MATE))))
        elif final is not None and len(scores) == len(game.moves):
            scores.append(final)
        else:
            return None

    board, positions = game.board(), []
    for move, entry, before, after in zip(game.moves, entries, scores, scores[1:], strict=False):
        line = _line(board, entry)
        if judged and not line and "judgment" not in entry:
            # Lichess leaves such a fall unmarked only when the move was its engine's own choice.
            fell = lichess_judgement(seen_by(board.turn, before), seen_by(board.turn, after))
            line = (move,) if fell else ()
        positions.append(Evaluation(before, Line(before, line) if line else None))
        board.push(move)
    return Analysis((*positions, Evaluation(scores[-1])), LICHESS)


def _line(position: chess.Board, entry: Mapping[str, Any]) -> tuple[chess.Move, ...]:
    if not (written := entry.get("variation") or entry.get("best")):
        return ()
    board = position.copy(stack=False)
    for san in str(written).split():
        try:
            board.push(board.parse_san(san) if "variation" in entry else board.parse_uci(san))
        except ValueError:
            break
    return tuple(board.move_stack) if all(board.move_stack) else ()
