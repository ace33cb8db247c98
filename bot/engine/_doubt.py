"""How much a deeper search of each position could change the review."""

import math
from collections.abc import Mapping, Sequence

import chess

from bot.analysis import Evaluation
from bot.games.game import Game
from bot.scoring.accuracy import volatility_weights
from bot.scoring.chances import curve
from bot.scoring.labels import LICHESS_LIMITS

_LIMITS = [limit for limit, _ in LICHESS_LIMITS]
_MATE_IN_DOUBT = 0.3
_ENGINE_AGREES = 0.3  # the engine's own move is flagged only if a deeper search changes its mind
_ACCURACY_SHARE = 0.05


def doubts(game: Game, positions: Sequence[Evaluation], depths: Mapping[int, int]) -> list[float]:
    """For each position, roughly the chance that the label of a move to or from it is wrong."""
    wins = [curve(position.score.score(mate_score=3000)) for position in positions]
    noise = [_noise(win, depths.get(ply, 10)) for ply, win in enumerate(wins)]
    sign = 1 if game.board().turn == chess.WHITE else -1
    found = [0.0] * (len(game.moves) + 1)
    for ply, weight in enumerate(volatility_weights(wins)):
        before, after = positions[ply], positions[ply + 1]
        loss = (wins[ply] - wins[ply + 1]) * sign * (-1) ** ply
        if before.score.is_mate() and after.score.is_mate() and loss < 1:
            continue
        spread = math.hypot(noise[ply], noise[ply + 1]) * (1 + max(0, loss) / 25)
        doubt = 0.5 * math.exp(-1.4 * min(abs(loss - limit) for limit in _LIMITS) / spread)
        if before.best_move == game.moves[ply]:
            doubt *= _ENGINE_AGREES
        elif before.score.is_mate() != after.score.is_mate():
            doubt = max(doubt, _MATE_IN_DOUBT)
        doubt += _ACCURACY_SHARE * spread * weight / 12
        # Both ends of a move go deeper together: scores of unequal depth invent losses.
        found[ply], found[ply + 1] = max(found[ply], doubt), doubt
    if game.from_standard_start:
        found[0] = 0
    return found


def _noise(win: float, depth: int) -> float:
    """The typical error of a score, in points of win percent. The curve flattens at its ends."""
    return 3 * 0.9 ** (depth - 10) * max(0.15, 4 * win / 100 * (1 - win / 100))
