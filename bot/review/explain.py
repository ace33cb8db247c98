"""Why a move was an error or a highlight, said only as far as the board and the lines show it."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess
from chess.engine import Cp, Score

from bot.review.highlights import alternative
from bot.review.review import ReviewedMove
from bot.review.wording import line_text, score_text
from bot.scoring.chances import seen_by, win_percent
from bot.scoring.labels import Label
from bot.tactics.continuation import Continuation
from bot.tactics.material import after, exchange, piece_in_words, takings, victim
from bot.tactics.motifs import Tactic, find_tactics
from bot.tactics.praise import offered_piece

_PLIES_QUOTED = 5
_STANDINGS = (
    (85, "winning"),
    (66, "clearly better"),
    (56, "slightly better"),
    (44, "level"),
    (34, "slightly worse"),
    (15, "clearly worse"),
    (0, "lost"),
)


@dataclass(frozen=True)
class Reason:
    text: str  # reads on from the move: "allows Nf6+, forking king and queen."
    motifs: tuple[str, ...] = ()


def explain_error(move: ReviewedMove, reply: Sequence[chess.Move], draw: str | None) -> Reason:
    """`reply` is the opponent's best line. `draw` names the draw that the move makes or allows."""
    if draw:
        return Reason(f"{draw}.{_instead(move)}")
    best = Continuation(move.board, move.before.best.moves if move.before.best else ())
    punishment = Continuation(after(move.board, move.move), reply)
    if move.facts.allows_mate:
        return _allowed_mate(move, punishment)
    allowed = _allowed(move, punishment, best)
    if move.facts.misses_mate:
        mate = _mate(best, move.facts.before, len(move.line), numbered=True)
        is_worse = move.facts.after < Cp(0)
        return allowed if allowed and is_worse else Reason(f"misses {mate.text}.", mate.motifs)
    missed = _missed(move, punishment, best)
    first, second = (missed, allowed) if move.label is Label.MISS else (allowed, missed)
    if first and second and second.motifs and not first.motifs:
        return second
    return first or second or _positional(move)


def explain_highlight(move: ReviewedMove) -> Reason:
    played = (move.move, *(move.after.best.moves if move.after.best else ()))
    line, standing = Continuation(move.board, played), _standing(move.facts.after)
    mate = move.facts.after.mate()
    square = offered_piece(move.board, move.move)
    if move.highlight is Label.BRILLIANT and square is not None:
        piece = piece_in_words(line.boards[1], square)
        result = f"forces mate in {mate + 1}" if mate else f"is {standing} all the same"
        sequel = line_text(line.boards[1], move.reply[: _PLIES_QUOTED - 1])
        return Reason(f"offers {piece} and {result}{': ' * bool(sequel)}{sequel}.")
    other = alternative(move)
    assert other is not None
    tactics = [t for t in find_tactics(line) if t.index == 0 and line.gain >= 2]
    how = f", forcing mate in {mate + 1}" if mate else f", {tactics[0].phrase}" if tactics else ""
    aim = (
        "wins" if standing == "winning" else "holds" if "better" not in standing else "stays on top"
    )
    fallback = _standing(seen_by(move.colour, other.score))
    return Reason(
        f"is the one move that {aim}{how}; the next best, "
        f"{line_text(move.board, other.moves[:1])}, leaves {_side(move)} {fallback}."
    )


def _allowed_mate(move: ReviewedMove, punishment: Continuation) -> Reason:
    mate = _mate(punishment, -move.facts.after, len(move.reply), numbered=False)
    if len(move.reply) == 1 and punishment.mates and _was_threatened(move, punishment):
        threat = _quoted(punishment, 1, numbered=False)
        return Reason(f"ignores the threat of {threat}.{_instead(move)}", mate.motifs)
    return Reason(f"allows {mate.text}.{_instead(move)}", mate.motifs)


def _mate(line: Continuation, score: Score, visible: int, numbered: bool) -> Reason:
    tactics = find_tactics(line) if line.mates else []
    motifs = ("mate", *(tactic.motif for tactic in tactics))
    text = f"{'a back-rank mate' if 'backRankMate' in motifs else 'mate'} in {score.mate()}"
    if line.mates and len(line.moves) <= min(visible, _PLIES_QUOTED):
        text += f": {_quoted(line, len(line.moves), numbered)}"
    elif visible:
        text += f", starting with {_quoted(line, 1, numbered)}"
    return Reason(text, motifs)


def _allowed(move: ReviewedMove, punishment: Continuation, best: Continuation) -> Reason | None:
    if not move.reply or punishment.gain < 1:
        return None
    took, first = takings(move.board, move.move), punishment.moves[0]
    cost = punishment.gain - took
    recaptures = first.to_square == move.move.to_square
    tactics = _telling(punishment, took * recaptures)
    if not tactics and (
        cost < 1 or cost <= -best.gain or not _accounts_for(move, cost, punishment)
    ):
        return None
    spoils = punishment.spoils(victim(move.board, move.move)) if cost > 0 else ""
    motifs, lead = tuple(t.motif for t in tactics), _lead(tactics, len(move.reply))
    if lead and lead.motif == "hangingPiece":
        piece = piece_in_words(punishment.boards[0], first.to_square)
        taking = _quoted(punishment, 1, numbered=False)
        ignored = not recaptures and _was_threatened(move, punishment)
        text = (
            f"ignores the threat of {taking}, taking {piece}"
            if ignored
            else f"hangs {piece} to {taking}"
        )
    elif lead:
        ignored = lead.index == 0 and _was_threatened(move, punishment)
        text = f"{'ignores the threat of' if ignored else 'allows'} "
        text += f"{_quoted(punishment, lead.index + 1, numbered=False)}, {lead.phrase}"
        text += f", and loses {spoils}" * bool(spoils and lead.motif in ("pin", "discoveredAttack"))
    elif cost > 0:
        plies = min(punishment.length, len(move.reply))
        text = f"loses {spoils or 'material'} to {_quoted(punishment, plies, numbered=False)}"
    else:
        return None
    return Reason(f"{text}.{_instead(move)}", motifs)


def _missed(move: ReviewedMove, punishment: Continuation, best: Continuation) -> Reason | None:
    kept = takings(move.board, move.move) - max(0, punishment.gain)
    if not move.line or best.gain < 1 or best.gain <= kept or best.moves[0] == move.move:
        return None
    if not _accounts_for(move, min(best.gain, best.gain - kept), best):
        return None
    first = best.moves[0]
    if move.just_lost and first.to_square == move.board.peek().to_square:
        return Reason(f"passes up the recapture {_quoted(best, 1, numbered=True)}.")
    tactics = _telling(best)
    if lead := _lead(tactics, len(move.line)):
        text = f"{_quoted(best, lead.index + 1, numbered=True)}, {lead.phrase}"
    else:
        plies = min(best.length, len(move.line))
        text = f"{_quoted(best, plies, numbered=True)}, which wins {best.spoils() or 'material'}"
    return Reason(f"misses {text}.", tuple(tactic.motif for tactic in tactics))


def _positional(move: ReviewedMove) -> Reason:
    before, now = _standing(move.facts.before), _standing(move.facts.after)
    scores = f"{score_text(move.before.score)} to {score_text(move.after.score)}"
    change = f"takes {_side(move)} from {before} to {now}"
    change = f"gives ground; {_side(move)} remains {now}" if before == now else change
    sequel = line_text(after(move.board, move.move), move.reply[:3])
    return Reason(f"{change} ({scores}){' after ' * bool(sequel)}{sequel}.{_instead(move)}")


def _accounts_for(move: ReviewedMove, pawns: int, line: Continuation) -> bool:
    """A pawn is not the reason for a collapse, and a little that falls much later is chance."""
    if pawns == 1:
        return move.facts.centipawns_lost <= 300 and line.length <= 3
    return pawns >= 3 or (pawns == 2 and line.length <= 7)


def _telling(line: Continuation, just_took: int = 0) -> list[Tactic]:
    """The tactics of a line that wins something. For a mere pawn, they must come at once."""
    return [t for t in find_tactics(line, just_took) if line.gain >= 2 or t.index == 0]


def _lead(tactics: Sequence[Tactic], visible: int) -> Tactic | None:
    return next((tactic for tactic in tactics if tactic.index < visible), None)


def _was_threatened(move: ReviewedMove, punishment: Continuation) -> bool:
    """The same mate or winning capture was on the board before the move."""
    if move.board.is_check():
        return False
    passed, threat = after(move.board, chess.Move.null()), punishment.moves[0]
    if not passed.is_legal(threat):
        return False
    if punishment.mates:
        return passed.gives_checkmate(threat)
    return exchange(passed, threat) >= max(2, exchange(punishment.boards[0], threat))


def _quoted(line: Continuation, plies: int, numbered: bool) -> str:
    board, moves = line.boards[0], line.moves[:plies]
    return line_text(board, moves) if numbered or plies > 1 else board.san(moves[0])


def _instead(move: ReviewedMove) -> str:
    if not move.better:
        return ""
    chances = win_percent(move.facts.before)
    if move.facts.before > Cp(0) and (mate := move.facts.before.mate()):
        return f" {move.better} gave mate in {mate}."
    verdict = "kept the win" if chances >= 85 else "kept the edge" if chances >= 56 else "held"
    return f" {move.better} {verdict if chances >= 38 else 'was the better defence'}."


def _standing(score: Score) -> str:
    return next(words for floor, words in _STANDINGS if win_percent(score) >= floor)


def _side(move: ReviewedMove) -> str:
    return chess.COLOR_NAMES[move.colour].title()
