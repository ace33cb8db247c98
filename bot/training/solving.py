"""One member's way through an exercise: right and wrong tries, hints, and giving up."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import partial
from typing import Any, Self

import chess
from chess.engine import Mate

from bot.analysis import Analysis, Evaluation, Line
from bot.commentary.english.phrases import Voice, allowing
from bot.commentary.english.pieces import placed
from bot.commentary.english.sentences import PROSPECTS
from bot.commentary.english.topics import TEXTS
from bot.engine.analyser import checked
from bot.engine.process import Engine
from bot.games.game import Game
from bot.scoring.chances import mates, prospects, seen_by
from bot.scoring.labels import ERRORS, Scheme
from bot.tactics.decision import Decision
from bot.tactics.findings import Role
from bot.tactics.reasons import faults
from bot.training.exercises import Exercise, to_its_end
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
    exercise: Exercise
    attempt: Attempt
    returns_at: datetime | None = None  # for a card that has just been answered
    set_by: str | None = None  # a coach's name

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
        return [line.moves for line in self.exercise.lines]

    @property
    def hints(self) -> list[str]:
        """Those given so far for this move."""
        if not self.attempt.hints:
            return []
        board, move = self.board(), self.answers[0][0]
        if board.gives_check(move):
            idea = "Look at your checks."
        elif board.is_capture(move):
            idea = "Look at your captures."
        else:
            idea = "It is neither a check nor a capture."
        if (weakness := self.exercise.moment.weakness) and not self.attempt.played:
            idea = f"Think about {TEXTS[weakness.topic].name}. {idea}"
        piece = f"Move {placed(board, move.from_square)}."
        return [idea, piece, f"Play {board.san(move)}."][: self.attempt.hints]


@dataclass(frozen=True)
class Refutation:
    line: Line  # starts with the try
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
    if board.gives_checkmate(move):
        return _advanced(solving, (move,)), None
    if known := next((line for line in solving.answers if line[0] == move), None):
        return _advanced(solving, known), None
    grade = await engine.grade(board, move, Line(exercise.lines[0].score, answer), Scheme.LICHESS)
    score, moves_left = seen_by(board.turn, grade.played.score), (len(answer) + 1) // 2
    is_right, is_near = grade.is_right, grade.label not in ERRORS
    if exercise.mate_in:
        is_right, is_near = score >= Mate(moves_left), mates(score)
    if not solving.attempt.played:
        is_the_mistake = move == exercise.moment.move and exercise.moment.is_error
        # The search that confirmed the answer was deeper than this one.
        is_right = is_right and not is_the_mistake and not exercise.is_clear
        is_near = is_near and not is_the_mistake
    if is_right:
        line = await engine.run(partial(to_its_end, board, grade.played, most_moves=moves_left))
        return _advanced(solving, line.moves), None
    if is_near:
        why = "mates too, but more slowly." if mates(score) else "is good, but there is better."
        return solving, Refutation(grade.played, why, is_near=True)
    refutation = await engine.run(partial(_refuted, board, grade.played, grade.best))
    return _with(solving, misses=solving.attempt.misses + 1), refutation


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
            return Refutation(Line(tried.score, reason.line), why)
    line = Line(tried.score, decision.main_lines[0].line.to_a_rest(_REFUTING_PLIES))
    if mates(decision.before) and not mates(decision.after):
        return Refutation(line, "lets the mate go.")
    if (now := prospects(decision.after)) is prospects(decision.before):
        return Refutation(line, "gives up too much.")
    return Refutation(line, f"leaves you {PROSPECTS[now]}, and you can do better.")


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
