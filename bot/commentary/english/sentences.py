"""A comment in English. Each text reads on from the move: "18…Qd7??" and "allows 19.Nf6+, …"."""

import chess

from bot.commentary import comments
from bot.commentary.comments import Excuse
from bot.commentary.english.phrases import Voice, achieving, allowing, chance, side_name
from bot.games.notation import line_text
from bot.scoring.chances import Prospects
from bot.scoring.labels import Label
from bot.tactics.findings import DRAWS, Kind, Reason
from bot.tactics.material import after

PROSPECTS = {
    Prospects.WINNING: "winning",
    Prospects.CLEARLY_BETTER: "clearly better",
    Prospects.SLIGHTLY_BETTER: "slightly better",
    Prospects.LEVEL: "level",
    Prospects.SLIGHTLY_WORSE: "slightly worse",
    Prospects.CLEARLY_WORSE: "clearly worse",
    Prospects.LOST: "lost",
}
_KEEPS = {
    Prospects.WINNING: "the one move that keeps the win",
    Prospects.CLEARLY_BETTER: "the one move that stays on top",
    Prospects.LEVEL: "the one move that holds",
    None: "clearly the best move",
}
_PRAISE = {
    Label.BOOK: "a book move",
    Label.BEST: "the best move",
    Label.EXCELLENT: "an excellent move",
    Label.GOOD: "a good move",
    None: "a sound move",
}
_EXCUSES = {
    Excuse.LOST_ALREADY: "{} The game was lost already.",
    Excuse.BOOK_MOVE: "is a known opening move, but it {}",
    Excuse.STILL_ENOUGH: "is enough, but {}",
}


def worded(comment: comments.Comment, voice: Voice) -> str:
    match comment:
        case comments.Mistake(allowed, better):
            return f"{allowing(allowed, voice)}.{_better(better, voice)}"
        case comments.Miss(missed, allowed):
            also = f" It also {allowing(allowed, voice)}." if allowed else ""
            return f"misses {chance(missed, voice)}.{also}"
        case comments.Unexplained(was, now, better, is_checked):
            no_reason = " I found no simple reason." * is_checked
            return f"{_standing(was, now, voice)}.{_better(better, voice)}{no_reason}"
        case comments.Excused(error, excuse):
            return _EXCUSES[excuse].format(worded(error, voice))
        case comments.Sacrifice():
            return _sacrifice(comment, voice)
        case comments.OnlyMove(keeps, made, next_best, avoided):
            worse = allowing(avoided, voice) if avoided else "is much weaker"
            other = line_text(voice.board, [next_best])
            return f"is {_KEEPS[keeps]}{_and(made, voice)}. The next best, {other}, {worse}."
        case comments.Unpraised(is_forced, allowed):
            decided = "changes little in a game that is decided"
            text = "is the only legal move" if is_forced else decided
            return f"{text}, but {allowing(allowed, voice)}." if allowed else f"{text}."
        case comments.Praise(label, made):
            return f"is {_PRAISE[label]}{_and(made, voice)}."
        case comments.Checkmate():
            return "is checkmate."


def _standing(was: Prospects, now: Prospects, voice: Voice) -> str:
    side = side_name(voice.board.turn, voice.viewer)
    if was is not now:
        return f"takes {side} from {PROSPECTS[was]} to {PROSPECTS[now]}"
    if now is Prospects.LEVEL:
        return "loses some ground, though the game stays about level"
    if now.value > Prospects.LEVEL.value:
        return f"leaves {side} {PROSPECTS[now]}, but by less than before"
    return f"leaves {side} {PROSPECTS[now]}, and by more than before"


def _better(better: Reason | chess.Move | None, voice: Voice) -> str:
    if better is None:
        return ""
    if isinstance(better, chess.Move):
        return f" Better was {line_text(voice.board, [better])}."
    is_an_end = better.outcome.kind in (Kind.MATE, *DRAWS)
    return f" {'There' if is_an_end else 'Better'} was {chance(better, voice)}."


def _and(made: Reason | None, voice: Voice) -> str:
    return f", and {achieving(made, voice)}" if made else ""


def _sacrifice(told: comments.Sacrifice, voice: Voice) -> str:
    mover, made, child = voice.board.turn, told.made, after(voice.board, told.move)
    offer = f"offers {voice.placed(child, told.offered)}"
    may_decline = any(reply.to_square != told.offered for reply in child.legal_moves)
    if made and may_decline and [reply.to_square for reply in made.visible[1:2]] == [told.offered]:
        return f"{offer}, and if that is taken, {achieving(made, voice)}."
    if made:
        return f"{offer}{_and(made, voice)}."
    side = f"{side_name(mover, voice.viewer)} {'are' if mover == voice.viewer else 'is'}"
    return f"{offer}. The offer is sound, and {side} {PROSPECTS[told.prospects]}."
