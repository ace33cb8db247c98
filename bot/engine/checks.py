"""The searches that a reason rests on: both lines of each key moment, followed until quiet.

They come after the main search and change no score, so they can be added to a stored analysis.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import chess
from chess.engine import Cp, Score

from bot.analysis import Analysis, Line
from bot.engine.budgets import CheckBudget
from bot.engine.plan import facts_of
from bot.engine.process import Search
from bot.engine.runs import Ask, Pass, Searched, batches
from bot.games.game import Game
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, MoveFacts, lichess_judgement
from bot.tactics import reasons
from bot.tactics.continuation import Continuation
from bot.tactics.decision import Decision, centipawns, is_a_collapse
from bot.tactics.findings import Role
from bot.tactics.material import after, pieces_left
from bot.tactics.outcomes import SURE_MATE
from bot.tactics.praise import acclaim, is_hard_to_find
from bot.tactics.sacrifices import offered_piece
from bot.tactics.threats import PASS, winning_captures

_STEP = 4  # plies of a search's line that are trusted; then the engine looks again
_ENOUGH, _MOST, _IN_A_RACE = 9, 17, 21  # plies
_RACERS = 2  # pieces; with no more than these, the pawns decide
_KEY_POINTS, _SERIOUS_POINTS = 4, 10  # the least that a scheme calls an inaccuracy, and a mistake
_FEWEST_DOUBTS, _PLIES_A_DOUBT = 8, 6
_A_PAWN, _A_SLIP = 100, 150  # centipawns


@dataclass(frozen=True)
class _Check:
    """A line to follow from a position of the game: some `moves`, then the best `among` others."""

    ply: int
    moves: tuple[chess.Move, ...]
    among: tuple[chess.Move, ...]
    nodes: int = 0
    known: Line | None = None  # in place of a search: the main one's line, which only needs an end

    @property
    def search(self) -> Search:
        return Search(self.ply, self.nodes, through=self.moves, among=self.among)


@dataclass(frozen=True)
class _CheckRun:
    checks: Sequence[_Check]
    boards: Sequence[chess.Board]
    tail: int  # nodes

    async def search(self, ask: Ask) -> Searched:
        return {check.search: await self._follow(ask, check) for check in self.checks}

    async def _follow(self, ask: Ask, check: _Check) -> Line:
        line, board = check.known or await ask(check.search), self.boards[check.ply]
        if PASS in check.moves:
            return line  # of a pass, only the score is wanted
        moves, trusted = line.moves, len(check.moves) + 1
        is_a_race = pieces_left(board) <= _RACERS and not line.score.is_mate()
        enough, most = (_IN_A_RACE, _IN_A_RACE) if is_a_race else (_ENOUGH, _MOST)
        while trusted < most and (trusted < enough or not _rests(board, moves, trusted)):
            if line.score.is_mate() and after(board, *moves).is_checkmate():
                break
            sound, trusted = trusted, min(len(moves), trusted + _STEP)
            if after(board, *moves[:trusted]).is_game_over():
                break
            onward = await ask(Search(check.ply, self.tail, through=moves[:trusted]))
            if sound > len(check.moves) + 1 and _has_slipped(line.score, onward.score):
                return Line(line.score, moves[:sound])
            moves = onward.moves
        return Line(line.score, moves)


def _has_slipped(expected: Score, found: Score) -> bool:
    """The last few moves hold a blunder. A short search may merely miss a mate."""
    one, other = centipawns(expected), centipawns(found)
    return not expected.is_mate() and abs(one - other) > _A_SLIP + abs(one) / 2


def _rests(board: chess.Board, moves: Sequence[chess.Move], trusted: int) -> bool:
    return Continuation(board, moves).until_quiet(trusted) is not None


def _is_serious(move: MoveFacts) -> bool:
    """Some scheme that goes by chances calls it a mistake or worse."""
    is_a_mistake = lichess_judgement(move.before, move.after) in (Label.MISTAKE, Label.BLUNDER)
    return is_a_mistake or move.expected_points_lost >= _SERIOUS_POINTS


class Checks:
    """Like the plan of the main search, it depends on scores alone, and never on timing."""

    def __init__(self, game: Game, analysis: Analysis, budget: CheckBudget, since: int = 0) -> None:
        """The first `since` moves get no checks."""
        self._game, self._analysis, self._budget, self._since = game, analysis, budget, since
        self._boards = list(game.positions())
        self._positions = [
            replace(position, checks=(), asides=()) for position in analysis.positions
        ]
        self._lines: dict[int, dict[Search, Line]] = {}
        self._decisions: dict[int, Decision] = {}
        self._passes = self._all_passes()

    def next_pass(self) -> Pass | None:
        """Record every run of one pass before asking for the next."""
        return next((each for each in self._passes if each.runs), None)

    def record(self, searched: Searched) -> None:
        for search, line in searched.items():
            ply, position = search.ply, self._positions[search.ply]
            self._lines.setdefault(ply, {})[search] = line
            for changed in (ply - 1, ply):
                self._decisions.pop(changed, None)
            if any(search.through):
                asides = sorted([*position.asides, line], key=Line.to_json)
                self._positions[ply] = replace(position, asides=tuple(asides))
            else:
                self._positions[ply] = replace(position, checks=self._in_order(ply))

    def analysis(self) -> Analysis:
        return replace(self._analysis, positions=tuple(self._positions), is_checked=True)

    def _in_order(self, ply: int) -> tuple[Line, ...]:
        """The engine's move first. For each move, the main search's line and then the deepest."""
        best = self._positions[ply].best_move

        def place(search: Search) -> tuple[bool, int, str, bool, int]:
            start = (*search.through, *search.among)
            return start != (best,), len(start), str(start), search.nodes > 0, -search.nodes

        own = (each for each in self._lines[ply] if not any(each.through))
        return tuple(self._lines[ply][search] for search in sorted(own, key=place))

    def _all_passes(self) -> Iterator[Pass]:
        budget, errors, serious, praised = self._budget, list[int](), list[int](), list[int]()
        first = list[_Check]()
        for ply, facts in self._facts():
            if not facts.is_best and (nodes := self._earned(ply, facts)) is not None:
                errors.append(ply)
                serious += [ply] * _is_serious(facts)
                first += self._both_lines(ply, 0) + self._both_lines(ply, nodes)
            elif label := self._highlight(ply, facts):
                praised.append(ply)
                first += self._praised(ply, 0) + self._praised(ply, budget.second)
                first += [self._rivals(ply)] if label is Label.GREAT else []
        yield self._pass(first, 0.92)
        # A wild game may not cost without limit, so only its costliest mistakes get more.
        serious.sort(key=lambda ply: -self._decision(ply).drop)
        del serious[_FEWEST_DOUBTS + len(self._game.moves) // _PLIES_A_DOUBT :]
        doubts = self._doubts(errors)
        again = self._once_more(doubts, errors, budget.second)
        again += self._once_more(doubts, serious, budget.third)
        again += [check for ply in serious for check in self._other_replies(ply)]
        for ply in praised:
            if not reasons.merits(self._decision(ply)):
                again += self._praised(ply, budget.third)
        yield self._pass(again, 0.97)
        doubts = self._doubts([ply for ply in serious if doubts[ply]])
        yield self._pass(self._once_more(doubts, doubts, budget.fourth), 0.99)
        # If a defence holds, another reason may take that one's place.
        asked = [*errors, *praised]
        for ends_at in (0.994, 0.997, 1):
            questions = {ply: list(self._questions(ply, ply in praised)) for ply in asked}
            asked = [ply for ply in asked if questions[ply]]
            yield self._pass([check for ply in asked for check in questions[ply]], ends_at)

    def _questions(self, ply: int, is_praised: bool) -> Iterator[_Check]:
        """What a reader of the reason would ask: was that a threat, and is there no defence?"""
        board, decision, nodes = self._boards[ply], self._decision(ply), self._budget.second
        offered = offered_piece(board, decision.move) if is_praised else None
        found = reasons.merits(decision, offered) if is_praised else reasons.faults(decision)
        for reason in found:
            yield from (_Check(ply, *question, nodes) for question in reason.questions)
        if threat := reasons.possible_threat(board, found):
            yield _Check(ply, (PASS,), (threat,), nodes // 2)

    def _earned(self, ply: int, facts: MoveFacts) -> int | None:
        """The nodes for a second opinion. With 0 the lines are only finished."""
        if _is_serious(facts):
            return self._budget.second
        is_key = facts.points_lost >= _KEY_POINTS or facts.allows_mate or facts.misses_mate
        matters = is_key or facts.centipawns_lost >= _A_PAWN or is_a_collapse(facts)
        if matters and reasons.promising(self._decision(ply)):
            return self._budget.second
        return 0 if is_key else None

    def _doubts(self, plies: Sequence[int]) -> dict[int, list[Role]]:
        return {ply: reasons.in_doubt(self._decision(ply)) for ply in plies}

    def _once_more(
        self, doubts: Mapping[int, Sequence[Role]], plies: Iterable[int], nodes: int
    ) -> list[_Check]:
        starts = (ply + (role is Role.ALLOWED) for ply in plies for role in doubts[ply])
        return [check for start in starts for check in self._main_line(start, nodes)]

    def _both_lines(self, ply: int, nodes: int) -> list[_Check]:
        return self._main_line(ply, nodes) + self._main_line(ply + 1, nodes)

    def _main_line(self, ply: int, nodes: int) -> list[_Check]:
        best = self._positions[ply].best if ply < len(self._positions) else None
        return self._of(ply, best, nodes)

    def _of(self, ply: int, line: Line | None, nodes: int) -> list[_Check]:
        """A mate that the line reaches needs no second opinion, and a draw has no sequel."""
        if line is None or self._repeats(ply, line) or (nodes and self._is_a_short_mate(ply, line)):
            return []
        return [_Check(ply, (), line.moves[:1], nodes, None if nodes else line)]

    def _repeats(self, ply: int, line: Line) -> bool:
        """Its first move draws by repetition. Played on, it might well lose."""
        if line.score != Cp(0):
            return False
        board = self._game.board(ply)
        board.push(line.moves[0])
        return board.is_repetition()

    def _is_a_short_mate(self, ply: int, line: Line) -> bool:
        is_short = len(line.moves) <= 2 * SURE_MATE
        return is_short and after(self._boards[ply], *line.moves).is_checkmate()

    def _praised(self, ply: int, nodes: int) -> list[_Check]:
        """The move, the next best, and what happens if a sacrifice is taken."""
        board, move = self._boards[ply], self._game.moves[ply]
        checks = self._main_line(ply + 1, nodes)
        checks += self._of(ply, self._positions[ply].alternative(move), nodes)
        if (offered := offered_piece(board, move)) is not None:
            capture = winning_captures(self._boards[ply + 1])[offered][1]
            checks += self._afresh(ply + 1, capture) if nodes else []
        return checks

    def _rivals(self, ply: int) -> _Check:
        """Is it really the only good move? In a race, a second one takes longer to show."""
        board, move = self._boards[ply], self._game.moves[ply]
        nodes = self._budget.third * (4 if pieces_left(board) <= _RACERS else 1)
        return _Check(ply, (), tuple(each for each in board.legal_moves if each != move), nodes)

    def _other_replies(self, ply: int) -> list[_Check]:
        """The reply that was played, and the obvious capture, may show more than the engine's."""
        decision, real = self._decision(ply), self._game.moves[ply + 1 : ply + 2]
        if reasons.is_plain(decision):
            return []
        gain, capture = max(
            winning_captures(self._boards[ply + 1]).values(),
            default=(0, PASS),
            key=lambda each: each[0],
        )
        replies = [capture] if gain >= 2 else []
        if real and ply + 2 < len(self._positions):
            followed = seen_by(self._boards[ply].turn, self._positions[ply + 2].score)
            replies += real if decision.is_as_bad(followed) else ()
        return [check for reply in replies for check in self._afresh(ply + 1, reply)]

    def _afresh(self, ply: int, move: chess.Move) -> list[_Check]:
        """Two depths, for a move that the main search has no line for."""
        if ply >= len(self._positions) or move == self._positions[ply].best_move:
            return []
        return [_Check(ply, (), (move,), self._budget.second // share) for share in (3, 1)]

    def _highlight(self, ply: int, facts: MoveFacts) -> Label | None:
        board, move = self._boards[ply], self._game.moves[ply]
        before, after = self._positions[ply : ply + 2]
        label = acclaim(board, move, facts, before, after)
        return label if label and is_hard_to_find(board, move) else None

    def _decision(self, ply: int) -> Decision:
        if ply not in self._decisions:
            board, move = self._boards[ply], self._game.moves[ply]
            decision = Decision.of(board, move, *self._positions[ply : ply + 2])
            self._decisions[ply] = replace(decision, is_final=False)
        return self._decisions[ply]

    def _facts(self) -> Iterator[tuple[int, MoveFacts]]:
        for ply in range(self._since, min(len(self._game.moves), len(self._positions) - 1)):
            yield ply, facts_of(self._game, self._boards[ply].turn, self._positions, ply)

    def _pass(self, wanted: Sequence[_Check], ends_at: float) -> Pass:
        new = [c for c in dict.fromkeys(wanted) if c.search not in self._lines.get(c.ply, {})]
        # The shallower search of a position goes first, so that it is an opinion of its own.
        new.sort(key=lambda check: (-check.ply, check.known is not None, check.nodes))
        tail = self._budget.tail
        runs = batches(new, lambda check: check.nodes + 2 * tail)
        return Pass([_CheckRun(run, self._boards, tail) for run in runs], ends_at)
