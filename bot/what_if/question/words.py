"""Whether a message is a question about a move, and what it wants. In a frame, § is a move."""

import re
from dataclasses import replace

from bot.what_if.question.asking import Asking, Mood, Want, When
from bot.what_if.question.mentions import find_mentions, phrases, who_moves
from bot.what_if.question.parts import PLAYING, SOMEBODY, with_moves

LONGEST = 400  # characters
_MOST_WORDS_BETWEEN = 9  # a question's first words and its move
_NOT = r"(?:n'?t| not)?"
_FILLER = r"(?:ok(?:ay)?|so|but|and|hm+|wait|hey|also|well|then)"
_OPENER = rf"(?:^|(?<=[,.;:!?] )|(?<=but )|(?<=and )|(?<=so ))(?:{_FILLER},? )*"
_CUES = {
    Mood.SUPPOSING: phrases(
        r"wh?at ?if|(?:why|y) not?|suppos(?:e|ing)|imagine|how come",
        r"wonder(?:ing|ed)? (?:if|whether|about)",
        r"what (?:(?:would|will|could)(?: have| of|'ve)? )?happen(?:s|ed)?",
        r"why (?:(?:did|do|does|could|would|should|can|ca|wo)(?:n'?t|not)|did \w+ not)",
        rf"{_OPENER}(?:could|would|should|can|ca|might){_NOT}(?= (?:{SOMEBODY}|it|that)\b| §)",
        rf"{_OPENER}(?:could|would|should){_NOT}(?= (?!have|of|you).*\?)",
        rf"{_OPENER}did{_NOT}(?= {SOMEBODY} (?:have|miss))",
        rf"{_OPENER}(?:does{_NOT}(?= §| it\b| that\b)|if(?=.*\?)|try(?= §))",
    ),
    Mood.RECALLING: phrases(
        rf"why(?:'?s| (?:is|was|does|did(?! you)){_NOT})|why(?= §)|how (?:bad|is|was)|explain",
        r"what(?:'?s| is| was)? (?:so )?(?:wrong|bad|good|the (?:point|idea|problem))",
        rf"{_OPENER}(?:is|was){_NOT}(?= §| (?:it|that|there|my|his|her|the|playing)\b|.*\?)",
        rf"{_OPENER}did{_NOT}(?= §| {SOMEBODY}\b)",
    ),
    Mood.OPEN: phrases(
        r"(?:wh?at|how) ?a?bout|how (?:good|does|would|do i)|thoughts on|show me|tell me about",
        r"what do you (?:think|make) (?:of|about)",
        r"(?:can|could) you (?:check|show|tell|look|analy[sz]e|evaluate|try)",
        r"(?:instead|better|any good|possible|playable|an option|works?|wins?)(?=[^.!]*\?)",
    ),
}
_AN_ALTERNATIVE = phrases("better|best|stronger|safer|possible|playable|option|instead|works?")
_SMALL_TALK = phrases(
    r"next (?:time|game|week|round)|tomorrow|tonight|rematch|always|usually|any(?:one|body)",
    r"(?<!why )(?<!what )(?:did|do|have|are|were|will)(?:n'?t)? you",
)
_NOTHING_ELSE = re.compile(
    rf"(?:[\W_]|\b(?:{PLAYING}|{_FILLER}|or|if|maybe|instead|of|here|there|after|that)\b)*",
    re.IGNORECASE,
)
_A_STATEMENT = phrases("had|have|played|went|did|would|could")
_WANTS = {
    Want.THE_WORST: phrases(
        r"where did \w+ (?:go wrong|lose|mess up|blunder|throw)|what did \w+ do wrong",
        r"(?:what|which|where)(?:'?s| was| is) \S+ (?:(?:worst|biggest|losing) \w+|turning point)",
    ),
    Want.THE_BEST: phrases(
        rf"what(?: else| move)? (?:should|could|would|can|do|does) {SOMEBODY}(?:'ve)? "
        r"(?:have |of )?(?:play(?:ed)?|do(?:ne)?|moved?|reply|answer|respond)",
        rf"what did {SOMEBODY} miss|what (?:does|did|would) (?:the engine|stockfish) \w+",
        r"(?:what|which)(?: move)?(?:'?s| was| is| would(?: be| have been|'ve been)) (?:\S+ )?"
        r"(?:best|better|right|correct|strongest)",
        r"(?:(?:any|some)thing better|(?:best|better) (?:move|reply|answer|response))(?=.*\?)",
        rf"how (?:should|does|do|would|can|could) {SOMEBODY} (?:have )?"
        r"(?:repl|respond|answer|continu|punish|defend)\w*",
        r"^(?:ok,? )?(?:and )?(?:then(?= ?\?)|then what|what (?:then|(?:happens )?next))(?=[ ?]*$)",
    ),
}
_WHENS = {
    When.A_MOVE_EARLIER: phrases("(?:a|one|1|the) move (?:earlier|before|sooner)|previous move"),
    When.A_MOVE_LATER: phrases("(?:a|one|1|the) move (?:later|after)"),
    When.AT_THE_END: phrases(r"(?:at|in) the (?:very )?end|(?:last|final) (?:move|position)"),
    When.ELSEWHERE: phrases(
        r"earlier|sooner|later|early|ever|when|while|at the start|at (?:some|any) point",
        r"in the (?:opening|middle ?game|end ?game|ending|beginning)|resign\w*",
        r"(?:after|before|instead of)(?! (?:that|this|it|what)\b)",
    ),
    When.INSTEAD: phrases("instead|rather"),
    When.NEXT: phrases(
        r"then(?! ?\?)|^(?:ok,? )?and(?= then)|what then|next|now",
        r"afterwards|after (?:that|this|it)",
        r"repl(?:y|ies)|respon(?:ds?|se)|answers?|continu\w+|punish",
    ),
}
_PLACES_A_MOVE = re.compile(rf"\b(?:after|before|when|instead of)(?: {PLAYING})* §", re.IGNORECASE)
_FOR_A_SIDE = phrases("(?:for|as|by|from) (?:white|black)")
_IN_THE_GAME = phrases("(?:in|to) the (?:real |actual )?game")


def read_question(message: str) -> Asking:
    """Any text. What is no question about a move has the mood CHAT."""
    text = re.sub(r"[*_`~|\\\"“”]", "", message[:LONGEST]).replace("’", "'")
    moves, numbers, frame = find_mentions(" ".join(text.split()))
    mood, cue = _mood(frame)
    if mood is Mood.CHAT and re.search(r"§ ?\?$", frame) and moves[-1].move.number:
        mood = Mood.OPEN  # in any language
    asking = with_moves(Asking(mood), moves, frame[:cue].count("§"))
    # What joins the moves of a line says nothing of where it starts.
    loose = re.sub("§.*§", "§", _PLACES_A_MOVE.sub("§", frame)) if asking.lines else frame
    loose = _PLACES_A_MOVE.sub("§", loose)
    side = _FOR_A_SIDE.search(frame)
    asking = replace(
        asking,
        whose=who_moves(side[0] if side else "" if asking.lines else frame),
        when=next((when for when, words in _WHENS.items() if words.search(loose)), None),
        want=next((want for want, words in _WANTS.items() if words.search(frame)), None),
        is_in_the_game=bool(_IN_THE_GAME.search(frame)),
    )
    if numbers and (moves or asking.want or not numbers[0].is_bare):
        number, whose, is_after, _ = numbers[0]
        whose = asking.whose if is_after else whose or asking.whose
        asking = replace(asking, number=number, is_after_the_number=is_after, whose=whose)
    asking = _settled(asking)
    is_chat = _SMALL_TALK.search(frame) or len(message) > LONGEST
    return replace(asking, mood=Mood.CHAT) if is_chat else asking


def _mood(frame: str) -> tuple[Mood, int]:
    """With where in the frame the question begins."""
    cues = [(cue, mood) for mood, words in _CUES.items() for cue in words.finditer(frame)]
    for cue, mood in sorted(cues, key=lambda each: each[0].start()):
        lead, has_a_move, _ = frame[cue.end() :].partition("§")
        if not has_a_move or len(lead.split()) <= _MOST_WORDS_BETWEEN:
            return Mood.SUPPOSING if _AN_ALTERNATIVE.search(frame) else mood, cue.start()
    if not _NOTHING_ELSE.fullmatch(frame) or re.search(r"!|\?\?$", frame):
        return Mood.CHAT, 0
    if "?" in frame:
        return Mood.OPEN, 0
    return Mood.CHAT if _A_STATEMENT.search(frame) else Mood.UNASKED, 0


def _settled(asking: Asking) -> Asking:
    """Beside a want, a move only says where. With no move, a number asks for a verdict."""
    if asking.want and asking.mood in (Mood.CHAT, Mood.UNASKED):
        asking = replace(asking, mood=Mood.OPEN)
    if asking.lines:
        return replace(asking, want=None)
    if asking.want:
        return asking
    if asking.after:
        return replace(asking, lines=(asking.after,), after=())
    if asking.instead_of or asking.number or asking.when is When.AT_THE_END:
        return replace(asking, want=Want.THE_VERDICT)
    return replace(asking, mood=Mood.CHAT)
