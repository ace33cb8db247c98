"""A position with its answers, and the searches that decide whether a moment makes one."""

from dataclasses import dataclass, replace
from typing import Any, Self

import chess
from chess.engine import Mate, Score

from bot.analysis import Line
from bot.commentary.evidence import Evidence
from bot.engine.process import Engine, Search
from bot.games.positions import position_of
from bot.scoring.chances import seen_by, win_percent
from bot.tactics.continuation import Continuation
from bot.tactics.material import lead, takings
from bot.training.key_moments import KeyMoment

GLANCE, DEEP, _ONWARD = 10_000, 160_000, 60_000  # nodes
_MOST_ANSWERS, _FEWEST_WRONG = 3, 2
_EQUAL, CLEARLY_WORSE, _THROWS_IT_AWAY = 3, 10, 20  # in points of win chance, behind the best move
HOPELESS = 30  # percent
_NAMED_MATE = Mate(4)  # up to here the task is the mate, so a slower win is no answer
_MOST_MOVES = 6  # of the solver's


@dataclass(frozen=True)
class Exercise:
    moment: KeyMoment
    lines: tuple[Line, ...]  # one for each answer, ending on the solver's last move
    is_punishment: bool = False  # it starts after the mistake, and the solver has the other side
    is_clear: bool = True  # False if only the best move is known, and others may be as good
    takes_any_sound_move: bool = False

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        lines = tuple(map(Line.from_json, data["lines"]))
        converted: dict[str, Any] = {"moment": KeyMoment.from_json(data["moment"]), "lines": lines}
        return cls(**data | converted)

    def to_json(self) -> dict[str, Any]:
        lines = [line.to_json() for line in self.lines]
        return vars(self) | {"moment": self.moment.to_json(), "lines": lines}

    def board(self) -> chess.Board:
        board = self.moment.board()
        if self.is_punishment:
            board.push(self.moment.move)
        return board

    @property
    def position(self) -> str:
        return position_of(self.board())

    @property
    def answers(self) -> list[tuple[chess.Move, ...]]:
        """The one that the review's reason is about comes first, as hints go by that."""
        told = self.moment.reply if self.is_punishment else self.moment.line
        return sorted((line.moves for line in self.lines), key=lambda m: (m[0].uci(),) != told[:1])

    @property
    def mate_in(self) -> int | None:
        line = Continuation(self.board(), self.lines[0].moves)
        return (len(line.moves) + 1) // 2 if line.mates else None

    @property
    def task(self) -> str:
        """In words that give nothing away."""
        task = "Find the best move."
        if self.takes_any_sound_move:
            task = "Find a better move. Any sound one will do."
        if self.mate_in and self.is_clear:
            task = f"Mate in {self.mate_in}."
        return f"{self.moment.written} has just been played. {task}" if self.is_punishment else task

    def in_agreement(self) -> Self:
        """The review's reasons go if they rest on a move that turns out not to be the answer."""
        moment = self.moment
        told = moment.reply if self.is_punishment else moment.line
        is_the_point = self.is_punishment or moment.is_missed or not moment.threat
        if not told or told[0] in (line.moves[0].uci() for line in self.lines):
            return self
        return replace(self, moment=moment.unexplained() if is_the_point else self._redirected())

    def _redirected(self) -> KeyMoment:
        """What the move allows still stands, and only the better move is another."""
        moment, answer = self.moment, self.lines[0]
        if not isinstance(evidence := moment.evidence, Evidence):
            return moment.unexplained()
        other = Line(seen_by(self.board().turn, answer.score), answer.moves[:1])
        evidence = replace(evidence, reasons=evidence.reasons[:1], other=other)
        return replace(moment, evidence=evidence, line=tuple(move.uci() for move in answer.moves))

    def anonymous(self) -> Self:
        return replace(self, moment=self.moment.anonymous())


async def confirmed(moment: KeyMoment, engine: Engine) -> Exercise | None:
    """Where many moves would have avoided a tactic, the exercise is to find that tactic."""
    return await with_answers(Exercise(moment, ()), engine) or await punishment(moment, engine)


async def punishment(moment: KeyMoment, engine: Engine) -> Exercise | None:
    weakness = moment.weakness
    if moment.is_error and weakness and weakness.is_tactic and not weakness.is_missed:
        return await with_answers(Exercise(moment, (), is_punishment=True), engine)
    return None


async def posed(moment: KeyMoment, engine: Engine) -> Exercise:
    """Any key moment, whether or not its answer is the only one."""
    if exercise := await with_answers(Exercise(moment, ()), engine):
        return exercise
    board = moment.board()
    if moment.is_error:
        search = Search(0, DEEP, without=moment.move)
    else:
        search = Search(0, DEEP, only=moment.move)
    line = await to_its_end(board, await engine.search(board, search, object()), engine)
    return Exercise(moment, (line,), is_clear=False).in_agreement()


async def with_answers(exercise: Exercise, engine: Engine) -> Exercise | None:
    board, moment = exercise.board(), exercise.moment
    if board.is_game_over() or not (answers := await clear_answers(board, engine)):
        return None
    was_found = moment.move in (line.moves[0] for line in answers)
    if not exercise.is_punishment and was_found == moment.is_error:
        return None  # the deeper search disagrees with the review
    lines = [await to_its_end(board, line, engine) for line in answers]
    return replace(exercise, lines=tuple(lines)).in_agreement()


async def clear_answers(board: chess.Board, engine: Engine) -> list[Line]:
    """The best move and its few equals, if every other move is clearly worse. Otherwise none."""
    unit = object()
    if at_once := [move for move in board.legal_moves if board.gives_checkmate(move)]:
        return [Line(seen_by(board.turn, Mate(1)), (move,)) for move in at_once]
    # Most mistakes have many remedies, which a glance shows.
    if len(await _leading(board, engine, GLANCE, unit) or ()) > _MOST_ANSWERS:
        return []
    answers = await _leading(board, engine, DEEP, unit) or []
    if not 0 < len(answers) <= min(_MOST_ANSWERS, board.legal_moves.count() - _FEWEST_WRONG):
        return []
    return answers if win_percent(seen_by(board.turn, answers[0].score)) >= HOPELESS else []


async def _leading(
    board: chess.Board, engine: Engine, nodes: int, unit: object
) -> list[Line] | None:
    """The equally good moves, up to one too many. None if another is only a little worse."""
    found: list[Line] = []
    while len(found) < min(_MOST_ANSWERS + 1, board.legal_moves.count()):
        taken = tuple(line.moves[0] for line in found)
        line = await engine.search(board, Search(0, nodes, besides=taken), unit)
        best, score = (seen_by(board.turn, each.score) for each in ((*found, line)[0], line))
        if _behind(best, score) >= CLEARLY_WORSE:
            break
        if abs(_behind(best, score)) > _EQUAL:
            return None
        found.append(line)
    return found


def _behind(best: Score, other: Score) -> float:
    if max(best, other) >= _NAMED_MATE and best != other:
        return 100 if other < best else -100
    return win_percent(best) - win_percent(other)


async def to_its_end(
    start: chess.Board, first: Line, engine: Engine, most_moves: int = _MOST_MOVES
) -> Line:
    """Until mate, or until its material is won and no other move would throw the gain away."""
    board, line, unit = start.copy(), first, object()
    goal = lead(start, start.turn) + _gain(start, first)
    moves, end = [first.moves[0]], 1
    for moves_left in range(most_moves - 1, 0, -1):
        board.push(moves[-1])
        if board.is_game_over():
            break
        replies = line.moves[1:] or (await engine.search(board, Search(0, _ONWARD), unit)).moves
        board.push(replies[0])
        if board.is_game_over():
            break
        line = await engine.search(board, Search(0, _ONWARD), unit)
        moves += [replies[0], line.moves[0]]
        is_mating = seen_by(board.turn, line.score) >= Mate(moves_left)
        if board.legal_moves.count() == 1 and not is_mating:
            continue  # it belongs only if something comes of it
        if not (is_mating or _collects(board, line, goal) or await _is_only(board, line, engine)):
            break
        end = len(moves)
    return Line(first.score, tuple(moves[:end]))


def _gain(board: chess.Board, line: Line) -> int:
    return Continuation(board, line.moves).most_kept(board.turn, 2 * _MOST_MOVES - 2)


def _collects(board: chess.Board, line: Line, goal: int) -> bool:
    """A forcing move, on the way to material that the combination has yet to win."""
    move = line.moves[0]
    is_forcing = board.gives_check(move) or takings(board, move) > 0
    is_owed = lead(board, board.turn) < goal
    return is_forcing and is_owed and _gain(board, line) > 0


async def _is_only(board: chess.Board, line: Line, engine: Engine) -> bool:
    other = await engine.search(board, Search(0, _ONWARD, without=line.moves[0]), object())
    best, second = (win_percent(seen_by(board.turn, each.score)) for each in (line, other))
    return best - second >= _THROWS_IT_AWAY
