"""Whether a message asks anything, and where its question begins. In a frame, § is a move."""

import re

from bot.what_if.question.asking import Mood
from bot.what_if.question.mentions import phrases
from bot.what_if.question.parts import PLAYING, SOMEBODY

_MOST_WORDS_BETWEEN = 9  # a question's first words and its move
NOT = r"(?:n'?t| not)?"
_FILLER = r"(?:ok(?:ay)?|so|but|and|hm+|wait|hey|also|well|then|no|sorry|typo|oops)"
_OPENER = rf"(?:^|(?<=[,.;:!?] )|(?<=but )|(?<=and )|(?<=so ))(?:{_FILLER},? ){{0,3}}"
_MODAL = rf"(?:could|would|should|can|ca|might){NOT}"
# These lead straight to the move, whatever else the message asks.
_PLAIN_CUES = {
    Mood.SUPPOSING: phrases(
        r"what ?if|why not?|i meant?|talking about|asking about|suppos(?:e|ing)|imagine"
    ),
    Mood.OPEN: phrases(r"(?:what|how) ?about|thoughts on|show me|tell me about|curious about"),
}
_CUES = {
    Mood.SUPPOSING: phrases(
        r"how come|wonder(?:ing|ed)?|curious|(?:wanna|want to|like to) (?:see|know)",
        r"what (?:(?:would|will|could)(?: have)? )?happen(?:s|ed)?",
        r"why (?:(?:did|do|does|could|would|should|can|ca|wo)(?:n'?t|not)|did \w+ not)",
        rf"(?:{_MODAL}|does{NOT})(?: have)?(?= {SOMEBODY}\b)",
        rf"{_OPENER}(?:{_MODAL}|does{NOT})(?= (?:it|that|the|my|his|her)\b| §)",
        rf"(?<=§ )(?:is|was){NOT}(?= §)",
        rf"{_OPENER}(?:could|would|should){NOT}(?= (?!have|you).*\?)",
        rf"did{NOT}(?= {SOMEBODY} (?:have|miss))|{_OPENER}had(?= {SOMEBODY}\b)",
        rf"{_OPENER}(?:if(?=.*\?)|(?:try|say)(?= §))",
    ),
    Mood.RECALLING: phrases(
        rf"why(?:'?s| (?:is|was|does|did(?! you)){NOT})|why(?= §)",
        r"how (?:bad|is|was)|explain|walk me",
        r"(?:do|did)n'?t (?:get|understand|see) (?:why|what'?s?|how)",
        r"what(?:'?s| is| was)? (?:so \w+|wrong|bad|good|the (?:point|idea|problem))",
        rf"{_OPENER}(?:is|was){NOT}(?= §| (?:it|that|there|my|his|her|the|playing)\b|.*\?)",
        rf"{_OPENER}did{NOT}(?= §)|(?:did|was){NOT}(?= {SOMEBODY}\b)",
    ),
    Mood.OPEN: phrases(
        r"how(?:'?s| good| does| would| do i)|what do you (?:think|make) (?:of|about)",
        r"(?:can|could) you (?:check|show|tell|look|analy[sz]e|evaluate|try)|tell me",
    ),
}
# A question mark that is not a move's, or words that do its work.
_A_QUESTION = re.compile(
    r"(?<![§?!])\?|(?<![?!])\?(?=\W*$)(?![?!])|\b(?:am i|do i|(?:is|was) (?:that|it|this|there))\b"
    r"|(?<!that's )(?<!thats )(?<!see )"
    r"\b(?:why|what'?s|(?:what|where|which) (?:is|was|does|did)|how [dwc]\w+)\b"
    r"|\b(?:right|no|or not|thoughts|please|pls|(?:is|was|does)n'?t (?:it|he|she))\W*$",
    re.IGNORECASE,
)
_AN_ALTERNATIVE = phrases(
    "better|best|stronger|safer|possible|playable|option|instead|works?|turning point"
)
_SMALL_TALK = phrases(
    r"next (?:time|game|week|round)|tomorrow|tonight|rematch|any(?:one|body)|every (?:\w+ )?game",
    r"(?<!why )(?<!what )(?:did|do|have|are|were|will)(?:n'?t)? you|why do you",
)
_FOR_A_PERSON = phrases("you|your|you'?re|u|ur|who|who'?s")
_NOTHING_ELSE = re.compile(
    rf"(?:[\W_]|\b(?:{PLAYING}|{_FILLER}|or|if|maybe|instead|of|here|there|after|that)\b)*+",
    re.IGNORECASE,
)
_A_STORY = phrases("was|were|had|(?:sh|c|w)ould have|played|went|did|missed|forgot|wish|thought")


def is_small_talk(frame: str) -> bool:
    return _SMALL_TALK.search(frame) is not None


def mood_of(frame: str) -> tuple[Mood, int]:
    """With where in the frame the question begins."""
    supposes = _AN_ALTERNATIVE.search(frame)
    plain, other = (
        sorted(
            ((cue.span(), mood) for mood, words in cues.items() for cue in words.finditer(frame)),
            key=lambda each: each[0],
        )
        for cues in (_PLAIN_CUES, _CUES)
    )
    leading = [each for each in plain if "§" in frame[each[0][1] :]]
    for (start, end), mood in (*leading, *other, *plain):
        lead, has_a_move, _ = frame[end:].partition("§")
        if not has_a_move or len(lead.split()) <= _MOST_WORDS_BETWEEN:
            return Mood.SUPPOSING if supposes else mood, start
    if _FOR_A_PERSON.search(frame):
        return Mood.CHAT, 0
    if mark := _A_QUESTION.search(frame):  # which serves for any language
        return Mood.SUPPOSING if supposes and "§" in frame else Mood.OPEN, mark.start()
    if "§" not in frame:
        return Mood.CHAT, 0
    if re.search(r"[!?]", frame.replace("§!?", "§")) or _A_STORY.search(frame):
        return Mood.CHAT, 0
    return Mood.BARE if _NOTHING_ELSE.fullmatch(frame) else Mood.STATING, 0
