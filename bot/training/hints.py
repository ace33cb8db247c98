"""The three hints for a move: the idea, the piece, and the move."""

import chess

from bot.commentary.english.pieces import placed
from bot.commentary.english.topics import TO_FIND, TO_PREVENT
from bot.tactics.threats import new_targets
from bot.training.exercises import Exercise
from bot.training.other_exercises import AnyExercise, PreparedMove


def hints_for(exercise: AnyExercise, board: chess.Board, move: chess.Move) -> list[str]:
    """The idea is a theme or a kind of move, never both: a fork may begin with no capture."""
    theme = None
    if isinstance(exercise, Exercise) and board == exercise.board():
        theme = _theme(exercise, move)
    elif isinstance(exercise, PreparedMove):
        mover = chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN)
        theme = f"{'One of your choices' if exercise.choices[1:] else 'It'} is a {mover} move."
    piece = f"Move {placed(board, move.from_square)}."
    return [theme or _kind_of_move(board, move), piece, f"Play {board.san(move)}."]


def _theme(exercise: Exercise, move: chess.Move) -> str | None:
    """Only where it is what this very move does, or prevents."""
    moment = exercise.moment
    if not (moment.is_error and moment.weakness) or exercise.mate_in:
        return None
    if not (moment.is_missed or exercise.is_punishment):
        return TO_PREVENT.get(moment.weakness.topic)
    told = moment.reply if exercise.is_punishment else moment.line
    return TO_FIND.get(moment.weakness.topic) if told[:1] == (move.uci(),) else None


def _kind_of_move(board: chess.Board, move: chess.Move) -> str:
    if board.gives_check(move):
        return "Look at your checks."
    if board.is_capture(move):
        return "Look at your captures."
    if board.is_check():
        return "Get out of check without a capture."
    if new_targets(board, move):
        return "Look for a move that attacks something."
    return "It is neither a check nor a capture."
