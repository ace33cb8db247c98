"""A comment in English. Each text reads on from the move: "18…Qd7??" and "allows Nf6+, …"."""

import chess

from bot.commentary import comments
from bot.commentary.comments import Excuse, HowLost, Payback, Prospects, Quote
from bot.commentary.english import pieces
from bot.commentary.english.phrases import Voice, phrase, side_name
from bot.games.notation import line_text
from bot.scoring.labels import Label
from bot.tactics.findings import Kind, Trade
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
_LOSSES = {
    HowLost.BY_A_CAPTURE: "gives up {deal} after {capture}",
    HowLost.WITH_MORE: "{cause_and}loses {traded} after {capture}",
    HowLost.UNPROMPTED: "allows {capture}, {winning} {target}{price}",
    HowLost.GIVEN_UP: "gives up {target} to {capture}",
    HowLost.FOR_LESS: "loses {target}{price} to {capture}",
    HowLost.HUNG: "hangs {target} to {capture}",
    HowLost.ON_AN_OPENED_LINE: "{cause}: {capture} {wins} {target}{price}",
    HowLost.LEFT_HANGING: "{cause} to {capture}",
    HowLost.UNGUARDED: "{cause}: {capture} {wins} it{price}",
}
_PAYBACKS = {
    Payback.CHECKMATE: "",
    Payback.MATE_LATER: ", and mate follows",
    Payback.MATERIAL: " wins material",
    None: " follows",
}
_LEADS_TO = {
    Kind.FORK: "a fork",
    Kind.PIN: "a pin",
    Kind.PINNED_DEFENDER: "a pin",
    Kind.PINNED_TARGET: "a pin",
    Kind.SKEWER: "a skewer",
    Kind.DISCOVERED_ATTACK: "a discovered attack",
    Kind.PASSED_PAWN: "a passed pawn",
    Kind.PERPETUAL_CHECK: "a perpetual check",
}


def worded(comment: comments.Comment, voice: Voice) -> str:
    match comment:
        case comments.Miss(variation, poisoned, also):
            text = f"misses {_variation(variation, voice)}.{_poisoned(poisoned, voice)}"
            return f"{text} It also {_fault(also, voice)}." if also else text
        case comments.Mistake(fault, poisoned, mate_follows, better):
            text = f"{_fault(fault, voice)}.{_poisoned(poisoned, voice)}"
            return f"{text}{' Mate follows.' * mate_follows}{_better(better, voice)}"
        case comments.Unexplained(preferred):
            hint = f", which prefers {voice.quoted(preferred)}" if preferred else ""
            return f"loses ground according to the engine{hint}. I found no simple reason."
        case comments.Excused(error, excuse):
            return _EXCUSES[excuse].format(worded(error, voice))
        case comments.ForcingSacrifice(offer, mate):
            if mate is None:
                return f"offers {voice.target(offer)} to force a draw by perpetual check."
            ending = f": {voice.quoted(mate.moves)}" if mate.moves else ""
            return f"offers {voice.target(offer)} and forces {_mate_in(mate)}{ending}."
        case comments.RefutedCapture(offer):
            return f"offers {voice.target(offer)}{_refutation(comment, voice)}."
        case comments.SoundSacrifice(offer, aim, prospects):
            mover = voice.board.turn
            side = f"{side_name(mover, voice.viewer)} {'are' if mover == voice.viewer else 'is'}"
            text = f"offers {voice.target(offer)}{_aim(aim, voice)}"
            return f"{text}; {side} still {PROSPECTS[prospects]}."
        case comments.OnlyMove(keeps, aim, poisoned, next_best, allows):
            text = f"is {_KEEPS[keeps]}{_aim(aim, voice)}.{_poisoned(poisoned, voice)}"
            worse = f"allows {_variation(allows, voice)}" if allows else "is much weaker"
            return f"{text} The next best, {voice.quoted(next_best)}, {worse}."
        case comments.Unpraised(is_forced, fault):
            decided = "changes little in a game that is decided"
            text = "is the only legal move" if is_forced else decided
            return f"{text}, but {_fault(fault, voice)}." if fault else f"{text}."
        case comments.Praise(label, aim):
            return f"is {_PRAISE[label]}{_aim(aim, voice)}."
        case comments.Checkmate():
            return "is checkmate."


def _better(better: Quote | comments.Prevention | comments.Variation | None, voice: Voice) -> str:
    match better:
        case None:
            return ""
        case Quote():
            return f" Better was {voice.quoted(better)}."
        case comments.Prevention(move):
            return f" Better was {voice.quoted(move)}, which prevents that."
        case comments.ForcedMate():
            return f" There was {_variation(better, voice)}."
    return f" Better was {_variation(better, voice)}."


def _fault(fault: comments.Fault, voice: Voice) -> str:
    match fault:
        case comments.Flaw(found, since):
            return phrase(found, voice) + (f": it {phrase(since, voice)}" if since else "")
        case comments.Allows(variation, cause):
            shown = _variation(variation, voice)
            if cause and cause.kind is Kind.IGNORES_THREAT:
                return f"ignores the threat of {shown}"
            return f"{phrase(cause, voice)} and allows {shown}" if cause else f"allows {shown}"
        case comments.Loss(how, capture, trade, cause):
            return _LOSSES[how].format(
                capture=voice.san(capture, 1),
                target=voice.target(capture),
                cause=cause and phrase(cause, voice),
                cause_and=f"{phrase(cause, voice)}, and " if cause else "",
                deal=pieces.spelt_out(trade) if trade else voice.target(capture),
                traded=trade and pieces.traded(trade),
                price=_price(trade),
                wins="wins" if trade else "takes",
                winning="winning" if trade else "taking",
            )


def _refutation(told: comments.RefutedCapture, voice: Voice) -> str:
    capture, answer = voice.san(told.capture, 1), told.answer
    if isinstance(answer, comments.ForcedMate):
        return f": {capture} runs into {_variation(answer, voice)}"
    since = f", but {phrase(told.capture, voice)}" if told.tells_the_pin else ""
    text = f"{since}: {capture} is met by {voice.san(answer, 2)}"
    text += f", {phrase(answer, voice)}" if told.tells_the_answer else ""
    if isinstance(told.payback, Trade):
        return f"{text}. In all, that would win {pieces.roughly(told.payback)}"
    if told.payback is Payback.PROMOTION:
        return f"{text}, and the pawn gets through to {chess.square_name(answer.squares[0])}"
    return f"{text}, and the material comes back" if told.payback else text


def _poisoned(poisoned: comments.Poisoned | None, voice: Voice) -> str:
    if poisoned is None:
        return ""
    found, payback = poisoned
    capture = line_text(after(voice.board, *found.line[: found.index]), [found.line[found.index]])
    cost = f" wins {pieces.roughly(payback)}" if isinstance(payback, Trade) else _PAYBACKS[payback]
    return f" If {capture}, then {voice.san(found, found.index + 1)}{cost}."


def _aim(aim: comments.Aim | None, voice: Voice) -> str:
    match aim:
        case None:
            return ""
        case comments.Point():
            return f", {_point(aim, voice)}"
        case comments.Tactic(reply, point, later):
            if later is None:
                return f", {_point(point, voice)} after {voice.quoted(reply)}"
            moves = f"{voice.quoted(reply)} comes {voice.quoted(later)}"
            return f": after {moves}, {_point(point, voice)}"
        case comments.Outlook(_, point):
            return f", and {_outcome(point, which='')}"
        case comments.ForcedMate():
            return f", forcing {_mate_in(aim)}"


def _variation(variation: comments.Variation, voice: Voice) -> str:
    match variation:
        case comments.Tactic(moves, point, later):
            then = f" and later {voice.quoted(later)}" if later else ""
            return f"{voice.quoted(moves)}{then}, {_point(point, voice)}"
        case comments.Outlook(first, point, idea):
            how = f"{phrase(idea, voice)}, " if idea else ""
            return f"{voice.quoted(first)}, {how}{_outcome(point, which='which ')}"
        case comments.ForcedMate(distance, line, is_whole, is_back_rank):
            mate = "a back-rank " * is_back_rank + _mate_in(variation)
            text = mate if distance else "a forced mate"
            if line is None:
                return text
            return f"{text}{':' if is_whole else ', starting with'} {voice.quoted(line)}"
        case comments.Threat(move):
            return f"the threat of {voice.quoted(move)}"


def _point(point: comments.Point, voice: Voice) -> str:
    found, gain, wins_the_target, also, means = point
    if means:
        return f"threatening {voice.san(means, means.index)}, {phrase(means, voice)}"
    text = phrase(found, voice)
    if gain and found.kind is Kind.COMBINATION:
        text = f"winning {pieces.roughly(gain)}"
    elif gain and found.kind is Kind.CAPTURE:
        won = voice.target(found) + _price(gain) if wins_the_target else pieces.traded(gain)
        text = f"winning {won}"
    elif wins_the_target:
        text += f" and winning it{_price(gain)}"
    elif gain and found.is_check_or_mate:
        text += f" that wins {pieces.roughly(gain)}"
    elif gain:
        text += f"{',' * (found.kind is Kind.OVERLOADING)} and winning {pieces.roughly(gain)}"
    return f"{text} and {phrase(also, voice)}" if also else text


def _outcome(point: comments.Point, which: str) -> str:
    found = point.found
    if point.gain:
        return f"{which}goes on to win {pieces.roughly(point.gain)}"
    if found.kind is Kind.PROMOTION:
        square = chess.square_name(found.squares[0])
        return f"{'after which ' * bool(which)}a pawn gets through to {square}"
    if found.kind is Kind.TRAPPED_PIECE:
        return f"{which}goes on to trap the {pieces.name(found.pieces[0])}"
    how = _LEADS_TO.get(found.kind)
    return f"{which}leads to {how}" if how else f"{which}goes on to win material"


def _mate_in(mate: comments.ForcedMate) -> str:
    return f"mate in {mate.distance}" if mate.distance else "mate"


def _price(trade: Trade | None) -> str:
    return f" for {pieces.listed(trade.lost)}" if trade and trade.lost else ""
