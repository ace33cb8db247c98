"""A reviewed move's findings, as far as they may be shown, and its sentence."""

from collections.abc import Sequence
from dataclasses import replace

import chess
from chess.engine import Cp

from bot.analysis import Line
from bot.commentary import choose
from bot.commentary.english.phrases import Voice
from bot.commentary.english.sentences import worded
from bot.commentary.evidence import Evidence
from bot.games.game import Game
from bot.review.highlights import alternative
from bot.review.review import ReviewedMove
from bot.scoring.chances import seen_by
from bot.scoring.labels import Label, MoveFacts, lichess_judgement
from bot.tactics import reasons
from bot.tactics.decision import Decision
from bot.tactics.findings import Finding, Kind, Role
from bot.tactics.material import exchange
from bot.tactics.praise import offered_piece

_Moves = tuple[chess.Move, ...]
_SOUND_CENTIPAWNS, _MOST_SOUND_PLIES = 60, 7
_A_PIECE = 3  # pawns


def decision_of(move: ReviewedMove, reply: Sequence[chess.Move]) -> Decision:
    before = move.before
    probes = [Line(seen_by(move.colour, line.score), line.moves) for line in before.probes]
    best = before.best.moves if before.best else ()
    return Decision(move.board, move.move, move.facts.before, move.facts.after, best, reply, probes)


def faults(game: Game, move: ReviewedMove, decisions: Sequence[Decision]) -> tuple[Finding, ...]:
    """Of several lines for the reply, the one that shows most; the first, if they tie."""
    found = max(map(reasons.faults, decisions), key=strength)
    return shown(game, move, (*_draw(game, move), *found))


def strength(findings: Sequence[Finding]) -> tuple[int, bool]:
    """How much they explain. A mate that is shown to its end says more than one that is not."""
    if not findings or not (first := findings[0]).is_certain:
        return 0, False
    plies = len(first.line) - (first.role is Role.ALLOWED)
    return round(first.weight), bool(first.mate_in and plies >= 2 * first.mate_in - 1)


def merits(game: Game, move: ReviewedMove) -> tuple[Finding, ...]:
    reply = move.after.best.moves if move.after.best else move.reply
    offered = offered_piece(move.board, move.move) if move.highlight is Label.BRILLIANT else None
    found = reasons.merits(decision_of(move, reply), offered)
    if move.highlight is Label.GREAT and (other := alternative(move)):
        score, played = seen_by(move.colour, other.score), (move.move, *reply)
        first, *rest = other.moves
        # Once every other move loses, the engine's pick among them may be one that nobody plays.
        if exchange(move.board, first) > -_A_PIECE:
            next_best = Decision(move.board, first, move.facts.after, score, played, rest)
            found += reasons.avoided(next_best)
    return shown(game, move, found)


def shown(game: Game, move: ReviewedMove, findings: Sequence[Finding]) -> tuple[Finding, ...]:
    if move.ply == len(game.moves) and move.mark:
        return tuple(findings)
    clipped = []
    for found in findings:
        line = visible(game, move.ply - 1, found.line) if all(found.line) else found.line
        # What has no move left to show keeps its motif, but is neither told nor drawn.
        is_hidden = found.role is Role.ALLOWED and not line[1:]
        clipped.append(replace(found, line=line, is_certain=found.is_certain and not is_hidden))
    return tuple(clipped)


def visible(game: Game, ply: int, line: _Moves) -> _Moves:
    """A line that follows the game stops where the game does: it may not have finished."""
    rest = game.moves[ply:]
    return rest if line[: len(rest)] == rest else line


def sound_play(following: Sequence[ReviewedMove]) -> _Moves:
    """Lichess gives lines only for errors. _Moves that kept its score are a line too."""
    line: _Moves = ()
    for move in following[:_MOST_SOUND_PLIES]:
        if move.before.best and lichess_judgement(move.facts.before, move.facts.after):
            return line + move.before.best.moves
        if move.facts.centipawns_lost > _SOUND_CENTIPAWNS or move.facts.misses_mate:
            break
        line += (move.move,)
    return line


def _draw(game: Game, move: ReviewedMove) -> list[Finding]:
    if abs(move.facts.after.score(mate_score=1000)) > 20 or move.facts.before < Cp(0):
        return []
    board = game.board(move.ply)
    rules = {
        Kind.STALEMATE: board.is_stalemate,
        Kind.INSUFFICIENT_MATERIAL: board.is_insufficient_material,
        Kind.FIFTY_MOVES: board.is_fifty_moves,
        Kind.REPETITION: board.can_claim_threefold_repetition,
    }
    kinds = [kind for kind, applies in rules.items() if applies()]
    return [Finding(kind, (move.move,), role=Role.FLAW, weight=110) for kind in kinds[:1]]


def findings_of(game: Game, move: ReviewedMove) -> tuple[Finding, ...]:
    """For any move. Those of a merely good one are worked out only when they are wanted."""
    return move.findings or (() if move.is_error else merits(game, move))


def evidence(move: ReviewedMove, findings: Sequence[Finding]) -> Evidence:
    other = alternative(move) if move.is_error or move.highlight else None
    other = other and Line(seen_by(move.colour, other.score), other.moves[:1])
    facts = MoveFacts(move.facts.before, move.facts.after, move.facts.is_best, move.facts.is_book)
    return Evidence(tuple(findings), facts, move.label, other)


def sentence(
    move: ReviewedMove, findings: Sequence[Finding], viewer: chess.Color | None = None
) -> str:
    """`viewer` is the side that is addressed as "you"."""
    comment = choose.comment(move.board, move.move, evidence(move, findings))
    text = worded(comment, Voice(move.board, viewer))
    if viewer is None:
        return f"{move.written} {text}"
    if viewer == move.colour:
        return f"You played {move.written}, which {text}"
    return f"Your opponent's {move.written} {text}"
