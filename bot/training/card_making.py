"""Which card a mistake makes for a member of a given strength, if it makes one."""

import chess

from bot.analysis import Line
from bot.engine.process import Engine, Search
from bot.scoring.chances import seen_by, win_percent
from bot.tactics.material import exchange
from bot.training.exercises import (
    CLEARLY_WORSE,
    DEEP,
    GLANCE,
    HOPELESS,
    Exercise,
    punishment,
    with_answers,
)
from bot.training.key_moments import KeyMoment

_SOUND = 5  # points of win chance behind the best move, where an inaccuracy begins
_MOST_SOUND = 20  # that are counted
# From these ratings a one-move mate or win of a piece teaches nothing: as the opponent, or at all.
_SEES_A_GIFT, _SEES_AT_A_GLANCE = 1200, 1800
_A_PIECE = 2  # pawns, at least, as a piece may cost a pawn
_IMPROVER = 1500  # from here, fewer of the legal moves may be right


async def card_for(moment: KeyMoment, rating: int | None, engine: Engine) -> Exercise | None:
    """On their own side, unless nearly any other move would have done. None if it is trivial."""
    level = rating or 0
    if exercise := await with_answers(Exercise(moment, ()), engine):
        return None if level >= _SEES_AT_A_GLANCE and _is_a_gift(exercise) else exercise
    if exercise := await _avoidance(moment, 1 / 3 if level >= _IMPROVER else 1 / 2, engine):
        return exercise
    exercise = await punishment(moment, engine)
    return None if exercise and level >= _SEES_A_GIFT and _is_a_gift(exercise) else exercise


def _is_a_gift(exercise: Exercise) -> bool:
    board = exercise.board()
    one_movers = (move for move, *rest in exercise.answers if not rest)
    return any(board.gives_checkmate(m) or exchange(board, m) >= _A_PIECE for m in one_movers)


async def _avoidance(moment: KeyMoment, share: float, engine: Engine) -> Exercise | None:
    """Several moves would have done, but no more than that share of all: a guess would fail."""
    board, unit = moment.board(), object()

    def chances(line: Line) -> float:
        return win_percent(seen_by(board.turn, line.score))

    sound = [await engine.search(board, Search(0, GLANCE), unit)]
    most = min(int(share * board.legal_moves.count()), _MOST_SOUND)
    while len(sound) <= most:
        taken = tuple(line.moves[0] for line in sound)
        line = await engine.search(board, Search(0, GLANCE, besides=taken), unit)
        if chances(sound[0]) - chances(line) >= _SOUND:
            break
        sound.append(line)
    else:
        return None
    best = await engine.search(board, Search(0, DEEP, without=moment.move), unit)
    played = await engine.search(board, Search(0, DEEP, only=moment.move), unit)
    if chances(best) < HOPELESS or chances(best) - chances(played) < CLEARLY_WORSE:
        return None
    answer: tuple[chess.Move, ...] = best.moves[:1]
    lines = (Line(best.score, answer),)
    return Exercise(moment, lines, is_clear=False, takes_any_sound_move=True).in_agreement()
