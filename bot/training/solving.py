"""One member's way through an exercise: right and wrong tries, hints, and giving up."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import partial
from typing import Any, Self

import chess
from chess.engine import Mate, Score

from bot.analysis import Analysis, Evaluation, Line
from bot.commentary.english.phrases import Voice, allowing
from bot.commentary.english.sentences import PROSPECTS
from bot.engine.analyser import checked
from bot.engine.process import Engine
from bot.games.game import Game
from bot.scoring.chances import mates, prospects, seen_by
from bot.scoring.labels import ERRORS, Scheme
from bot.tactics.decision import Decision
from bot.tactics.findings import Role
from bot.tactics.reasons import faults
from bot.training.exercises import Exercise, to_its_end
from bot.training.hints import hints_for
from bot.training.other_exercises import AnyExercise, LichessPuzzle, PreparedMove
from bot.training.practice_engine import PracticeEngine

MOST_HINTS = 3  # the last shows the move
_REFUTING_PLIES = 4


class HowSolved(StrEnum):
    CLEAN = "clean"  # with no hint or wrong try
    HELPED = "helped"
    SHOWN = "shown"  # they asked for the answer, or for a hint that gave it


@dataclass(frozen=True)
class Attempt:
    """Moves are in UCI."""

    serial: int = 0  # rises as the position moves on, so that an old message's buttons are known
    played: tuple[str, ...] = ()
    rest: tuple[str, ...] = ()  # of the answer that they have chosen
    hints: int = 0  # for this move
    most_hints: int = 0  # for any move
    misses: int = 0
    is_over: bool = False

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        lines: dict[str, Any] = {key: tuple(data.get(key, ())) for key in ("played", "rest")}
        return cls(**data | lines)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def outcome(self) -> HowSolved | None:
        if not self.is_over:
            return None
        if self.most_hints >= MOST_HINTS:
            return HowSolved.SHOWN
        return HowSolved.HELPED if self.misses or self.most_hints else HowSolved.CLEAN


@dataclass(frozen=True)
class SolvingSession:
    id: int  # of the card or the puzzle
    member: int
    exercise: AnyExercise
    attempt: Attempt
    returns_at: datetime | None = None  # for a card that has just been answered
    set_by: str | None = None  # a coach's name
    is_new: bool = False  # a card that counts towards the day's new ones

    def board(self) -> chess.Board:
        board = self.exercise.board()
        for uci in self.attempt.played:
            board.push_uci(uci)
        return board

    @property
    def answers(self) -> list[tuple[chess.Move, ...]]:
        """From the present position."""
        if self.attempt.played:
            return [tuple(map(chess.Move.from_uci, self.attempt.rest))]
        return self.exercise.answers

    @property
    def hints(self) -> list[str]:
        """Those given so far for this move."""
        return hints_for(self.exercise, self.board(), self.answers[0][0])[: self.attempt.hints]


@dataclass(frozen=True)
class Refutation:
    moves: tuple[chess.Move, ...]  # starting with the try
    score: Score | None  # None if no engine has been asked
    why: str  # reads on from the try
    is_near: bool = False  # a good move, which is not held against them


def hinted(solving: SolvingSession) -> SolvingSession:
    attempt = solving.attempt
    hints = min(attempt.hints + 1, MOST_HINTS)
    return _with(solving, hints=hints, most_hints=max(hints, attempt.most_hints))


def given_up(solving: SolvingSession) -> SolvingSession:
    return _advanced(_with(solving, most_hints=MOST_HINTS), solving.answers[0], plies=None)


async def tried(
    solving: SolvingSession, move: chess.Move, engine: PracticeEngine
) -> tuple[SolvingSession, Refutation | None]:
    """Only a move as good as the answer leads on, so the position cannot be steered."""
    board, exercise, answer = solving.board(), solving.exercise, solving.answers[0]
    if known := next((line for line in solving.answers if line[0] == move), None):
        return _advanced(solving, known), None
    missed = _with(solving, misses=solving.attempt.misses + 1)
    if isinstance(exercise, PreparedMove):  # which is a choice, so the engine has no say
        return missed, Refutation((move,), None, "is not in your repertoire here.")
    if board.gives_checkmate(move):
        return _advanced(solving, (move,)), None
    best = Line(exercise.lines[0].score, answer) if isinstance(exercise, Exercise) else None
    grade = await engine.grade(board, move, best, Scheme.LICHESS)
    score, moves_left = seen_by(board.turn, grade.played.score), (len(answer) + 1) // 2
    is_right, is_near = grade.is_right, grade.label not in ERRORS
    if exercise.mate_in:
        is_right, is_near = score >= Mate(moves_left), mates(score)
    if isinstance(exercise, LichessPuzzle):  # its solution is the only one, by a deep search
        is_right = is_right and bool(exercise.mate_in)
    elif not solving.attempt.played:
        is_near = is_near and not (move == exercise.moment.move and exercise.moment.is_error)
        # The search that confirmed a clear answer was deeper than this one.
        is_right = is_near and not exercise.is_clear and (is_right or exercise.takes_any_sound_move)
    if is_right:
        line = await engine.run(partial(to_its_end, board, grade.played, most_moves=moves_left))
        return _advanced(solving, line.moves), None
    if is_near:
        why = "mates too, but more slowly." if mates(score) else "is good, but there is better."
        return solving, Refutation(grade.played.moves, grade.played.score, why, is_near=True)
    return missed, await engine.run(partial(_refuted, board, grade.played, grade.best))


async def _refuted(board: chess.Board, tried: Line, best: Line, engine: Engine) -> Refutation:
    """Never by what it misses, which would be the answer."""
    (move, *reply), start = (
        tried.moves,
        Game(tried.moves[:1], fen=board.fen(), chess960=board.chess960),
    )
    answered = Evaluation(tried.score, Line(tried.score, tuple(reply)) if reply else None)
    analysis = Analysis((Evaluation(best.score, best), answered), "")
    decision = Decision.of(board, move, *(await checked(start, analysis, engine)).positions)
    for reason in faults(decision):
        if reason.role is Role.ALLOWED:
            why = f"{allowing(reason, Voice(board, board.turn))}."
            return Refutation(reason.line, tried.score, why)
    line = decision.main_lines[0].line.to_a_rest(_REFUTING_PLIES)
    if mates(decision.before) and not mates(decision.after):
        return Refutation(line, tried.score, "lets the mate go.")
    if (now := prospects(decision.after)) is prospects(decision.before):
        return Refutation(line, tried.score, "gives up too much.")
    return Refutation(line, tried.score, f"leaves you {PROSPECTS[now]}, and you can do better.")


def _advanced(
    solving: SolvingSession, line: tuple[chess.Move, ...], plies: int | None = 2
) -> SolvingSession:
    """By the solver's move and the reply, or with None to the end."""
    attempt, ucis = solving.attempt, tuple(move.uci() for move in line)
    rest = ucis[plies:] if plies else ()
    played = attempt.played + ucis[:plies]
    return _with(
        solving, serial=attempt.serial + 1, played=played, rest=rest, hints=0, is_over=not rest
    )


def _with(solving: SolvingSession, **values: Any) -> SolvingSession:
    return replace(solving, attempt=replace(solving.attempt, **values))
