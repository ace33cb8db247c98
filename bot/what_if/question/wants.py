"""What a question wants to know where it puts no move forward, such as which move was best."""

import re
from dataclasses import replace

from bot.what_if.question.asking import Asking, Mood, Want, When
from bot.what_if.question.descriptions import CHESS_WORDS
from bot.what_if.question.mentions import phrases
from bot.what_if.question.moods import NOT
from bot.what_if.question.parts import PLACES_A_MOVE, SOMEBODY

_BEST = r"(?:best|better|right|correct|strongest)"
_REPLY = r"(?:reply|answer|response|follow[- ]?up|refutation|continuation|defen[cs]e)"
_WANTS = {
    Want.THE_WORST: phrases(
        r"where did \w+ (?:go wrong|lose|mess up|blunder|throw)|what did \w+ do wrong",
        r"(?:what|which|where)(?:'?s| was| is) \S+ (?:(?:worst|biggest|losing) \w+|turning point)",
    ),
    Want.THE_LAST_CHANCE: phrases(r"(?:what|when|where)\S* (?:was )?\S+ last chance"),
    Want.THE_BEST: phrases(
        rf"what(?:'?s|(?: else| move)? (?:should|could|would|can|do|does|was|am)(?: have)?) "
        rf"{SOMEBODY}(?:'ve)? (?:have |usually |(?:supposed|meant) to )?"
        r"(?:play(?:ed)?|do(?:ne)?|moved?|reply|answer|respond)",
        rf"(?<!how )did {SOMEBODY} miss(?! §| that| it)|what else (?:was|is) there",
        r"where should|(?:supposed|meant) to go",
        r"what (?:does|did|would) (?:the )?(?:engine|stockfish|computer|bot) \w+",
        rf"(?:what|which)(?: move)?(?:'?s| was| is| would(?: be| have been)) (?:\S+ )?"
        rf"(?:{_BEST}|{_REPLY}|move|punishment)",
        rf"(?:(?:any|some)thing better|(?:{_BEST}|engine|computer)(?:'?s)? (?:move|{_REPLY}))"
        r"(?=.*(?:\?|please|pls| is$))",
        r"^best(?= ?\?| for (?:me|white|black)| here)",
        rf"(?:could|can|do){NOT} {SOMEBODY}(?: still)?(?: have|'ve)?(?: still)? "
        r"(?:stop|avoid|prevent|defend|surviv|sav|escap|hold|held|g[eo]t(?:ten)? out)\w*",
        r"(?:was|is) there (?:a |any )?(?:way|defen[cs]e|win|anything)",
        rf"how (?:should|does|do|would|can|could|was|am) {SOMEBODY} (?!know|miss|get (?!out))\w+",
        r"^(?:ok,? )?(?:and )?(?:then(?= ?\?)|then what|what (?:then|(?:happens )?next)|keep going"
        r"|go on|continue)(?=[ ?.]*$)",
    ),
}
_LOOKS_BACK = phrases("was|should|better|miss|could")
_WHAT_HAPPENS = phrases(r"happen\w*")
_AT_ITS_BEST = phrases(r"best|strongest|most \w+|a win|then what|anything|what (?:else|now)")
# With only a number to go on, "how much time did he have at move 30?" is not for the bot.
_ON_A_MOVE = re.compile(
    r"(?i)about|thoughts|show|check|look|good|bad|ok|fine|mean|^\W*(?:no|not)?\W*$"
)
_TO_MEET = phrases("(?:met|meet|about) §")
_TO_STOP = phrases(r"(?:stop|avoid|prevent)\w* (?:\w+ )?§")
_A_FAULT = phrases("mistake|blunder|inaccuracy|error|bad|wrong")
_LEFT_UNPLAYED = phrases(rf"if {SOMEBODY}\S*(?: \w+)?(?:n'?t| not| never)")
_A_PLAYER, SPEAKS_OF_PIECES = phrases(SOMEBODY, "my|his|her"), phrases(CHESS_WORDS)


def with_its_want(asking: Asking, frame: str) -> Asking:
    """A move that comes before the want, as in "Nf6 was bad. What was best?", only says where."""
    wanted = ((want, found) for want, words in _WANTS.items() if (found := words.search(frame)))
    want, found = next(wanted, (None, None))
    if found is None:
        return asking
    looks_back = _LOOKS_BACK.search(found[0]) is not None
    named = asking.lines[0][0] if asking.lines else None
    is_a_threat = _TO_STOP.search(frame)
    comes_after = "§" in PLACES_A_MOVE.sub("", frame[found.start() :])
    if named and comes_after and not (_TO_MEET.search(frame) or is_a_threat):
        return asking
    if named and not (looks_back or comes_after):  # "What if Bb6? What is the best reply?"
        return replace(asking, mood=Mood.SUPPOSING)
    near, when = named or asking.near, asking.when or (When.INSTEAD if looks_back else None)
    if is_a_threat:  # to stop it takes the move before it
        when = When.A_MOVE_EARLIER
    return replace(asking, mood=Mood.OPEN, lines=(), near=near, want=want, when=when)


def with_no_move(asking: Asking, frame: str) -> Asking:
    """For a question that so far has only a place, if that."""
    context = asking.after[-1] if asking.after else asking.near
    is_placed = context or asking.instead_of or asking.number
    if is_placed and _AT_ITS_BEST.search(frame):
        return replace(asking, want=Want.THE_BEST)
    if asking.after and (_WHAT_HAPPENS.search(frame) or not asking.after[-1].is_told):
        return replace(asking, lines=(asking.after,), after=(), is_only_a_lead_up=True)
    if asking.near and asking.mood is Mood.RECALLING and not asking.after:
        return replace(asking, lines=((asking.near,),), near=None)
    if _has_an_unread_move(asking, frame, bool(is_placed)):
        return replace(asking, want=Want.UNREAD)
    if context:
        return replace(asking, want=Want.THE_BEST)
    is_told_of = asking.mood is Mood.RECALLING and asking.story and _A_FAULT.search(frame)
    has_a_place = asking.number or is_told_of or (asking.when is When.AT_THE_END and asking.whose)
    is_on_the_move = asking.mood is not Mood.OPEN or _ON_A_MOVE.search(frame)
    wants_a_verdict = asking.instead_of or (has_a_place and is_on_the_move)
    return replace(asking, want=Want.THE_VERDICT) if wants_a_verdict else asking


def _has_an_unread_move(asking: Asking, frame: str, is_placed: bool) -> bool:
    """Then a verdict on the move that was played would answer another question."""
    names_a_piece = SPEAKS_OF_PIECES.search(frame) is not None
    if asking.mood is Mood.SUPPOSING and not (asking.instead_of and _LEFT_UNPLAYED.search(frame)):
        return is_placed or (names_a_piece and _A_PLAYER.search(frame) is not None)
    return is_placed and names_a_piece and asking.mood is not Mood.RECALLING
