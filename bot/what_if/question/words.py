"""What a message asks about a game: its moves, their time, and what it wants to know."""

import re
from dataclasses import replace

from bot.what_if.question.asking import Asking, Mood, Want, When
from bot.what_if.question.descriptions import CHESS_WORDS
from bot.what_if.question.mentions import find_mentions, phrases, who_moves
from bot.what_if.question.moods import NOT, is_small_talk, mood_of
from bot.what_if.question.parts import PLAYING, SOMEBODY, with_moves

LONGEST = 400  # characters
_AS_TYPED = {
    r"[*_`~|\\\"“”]": "",
    "’": "'",
    r"(?<=ould)(?:'?ve|a| of)\b": " have",
    r"\bw/ ?|\bw (?=the\b|my\b)": "with ",
    r"\b(?:waht|wht|wat|wut)(?=s?\b)": "what",
    r"\by(?= not\b)": "why",
    r"\b(?:abt|bout)\b": "about",
    r"\b(?:insted|instaed|intead)\b": "instead",
    r"\brather than\b": "instead of",
    r"\s+": " ",
}
_BEST = r"(?:best|better|right|correct|strongest)"
_REPLY = r"(?:reply|answer|response|follow[- ]?up|refutation|continuation|defen[cs]e)"
_WANTS = {
    Want.THE_WORST: phrases(
        r"where did \w+ (?:go wrong|lose|mess up|blunder|throw)|what did \w+ do wrong",
        r"(?:what|which|where)(?:'?s| was| is) \S+ (?:(?:worst|biggest|losing) \w+|turning point)",
    ),
    Want.THE_BEST: phrases(
        rf"what(?:'?s|(?: else| move)? (?:should|could|would|can|do|does|was|am)(?: have)?) "
        rf"{SOMEBODY}(?:'ve)? (?:have |(?:supposed|meant) to )?"
        r"(?:play(?:ed)?|do(?:ne)?|moved?|reply|answer|respond)",
        rf"what did {SOMEBODY} miss|what else (?:was|is) there|where should",
        r"what (?:does|did|would) (?:the )?(?:engine|stockfish|computer|bot) \w+",
        rf"(?:what|which)(?: move)?(?:'?s| was| is| would(?: be| have been)) (?:\S+ )?"
        rf"(?:{_BEST}|{_REPLY})",
        rf"(?:(?:any|some)thing better|(?:{_BEST}|engine|computer)(?:'?s)? (?:move|{_REPLY}))"
        r"(?=.*(?:\?|please|pls| is$))",
        r"^best(?= ?\?| for (?:me|white|black)| here)",
        rf"(?:could|can|do){NOT} {SOMEBODY}(?: have|'ve)?(?: still)? "
        r"(?:stop|avoid|prevent|defend|surviv|sav|escap|hold|held|g[eo]t(?:ten)? out)\w*",
        r"(?:was|is) there (?:a |any )?(?:way|defen[cs]e)",
        rf"how (?:should|does|do|would|can|could) {SOMEBODY} (?!know|miss|get (?!out))\w+",
        r"^(?:ok,? )?(?:and )?(?:then(?= ?\?)|then what|what (?:then|(?:happens )?next)|keep going"
        r"|go on|continue)(?=[ ?.]*$)",
    ),
}
_WHENS = {
    When.A_MOVE_EARLIER: phrases("(?:a|one|1|the) move (?:earlier|before|sooner)|previous move"),
    When.A_MOVE_LATER: phrases("(?:a|one|1|the) move (?:later|after)"),
    When.AT_THE_END: phrases(
        r"(?:at|in) the (?:very )?end|(?:last|final) (?:move|position)|the (?:check)?mate"
    ),
    When.ELSEWHERE: phrases(
        r"earlier|sooner|later|early|ever|when|while|at the start|at (?:some|any) point",
        r"in the (?:opening|middle ?game|end ?game|ending|beginning)|resign\w*",
        r"(?<!going )(?:after|before|instead of)(?! (?:that|this|it|what)\b)",
    ),
    When.INSTEAD: phrases(
        "instead|rather|meant?|typo|(?:talking|asking) about|^(?:no|not|sorry|oops)"
    ),
    When.NEXT: phrases(
        r"then(?! ?\?)|^(?:ok,? )?(?:and )?then|next|now|afterwards|after (?:that|this|it)",
        r"repl(?:y|ies)|respon(?:ds?|se)|answers?|continu\w+|punish",
    ),
}
_PLACES_A_MOVE = re.compile(
    rf"\b(?:after|before|when|instead of|than)(?: {PLAYING}\b)*+ §", re.IGNORECASE
)
_LOOKS_BACK = phrases("was|should|better|miss|could")
_FOR_A_SIDE = phrases("(?:for|as|by|from) (?:white|black)")
_IN_THE_GAME = phrases("(?:in|to) the (?:real |actual )?game")
_A_PLAYER, _CHESS_WORDS = phrases(SOMEBODY, "my"), phrases(CHESS_WORDS)


def read_question(message: str) -> Asking:
    """Any text. What is no question about a move has the mood CHAT."""
    text = message[:LONGEST]
    for typed, meant in _AS_TYPED.items():
        text = re.sub(typed, meant, text, flags=re.IGNORECASE)
    moves, numbers, frame = find_mentions(text.strip())
    mood, cue = mood_of(frame)
    asking = with_moves(Asking(mood), moves, _moves_before(frame, cue))
    # What joins the moves of a line says nothing of where it starts.
    loose = _PLACES_A_MOVE.sub("§", frame)
    loose = re.sub("§.*§", "§", loose) if asking.lines else loose
    side = _FOR_A_SIDE.search(frame)
    asking = replace(
        asking,
        whose=who_moves(side[0] if side else "" if asking.lines else frame),
        when=next((when for when, words in _WHENS.items() if words.search(loose)), None),
        is_in_the_game=bool(_IN_THE_GAME.search(frame)),
        story=_story(text[: text.find(moves[0].move.text)] if moves else text),
    )
    asking = _with_its_want(asking, frame)
    is_about_chess = moves or asking.want or _CHESS_WORDS.search(frame)
    if numbers and (is_about_chess or not numbers[0].is_bare):
        number, whose, is_after, _ = numbers[0]
        whose = asking.whose if is_after else whose or asking.whose
        asking = replace(asking, number=number, is_after_the_number=is_after, whose=whose)
    asking = asking if asking.has_a_subject else _with_no_move(asking, frame)
    is_chat = is_small_talk(frame) or len(message) > LONGEST or not asking.has_a_subject
    return replace(asking, mood=Mood.CHAT) if is_chat else asking


def _moves_before(frame: str, cue: int) -> int:
    """Those that come before the one in question, which is the first after the cue.

    With none there, as in "I saw Bb6. Was that bad?", it is in the last sentence that has a move.
    """
    if instead := re.search(r"(?<=[.;!?] )§(?: t?here)? instead(?! of)", frame):
        return frame[: instead.start()].count("§")
    if "§" in _PLACES_A_MOVE.sub("", frame[cue:]):
        return frame[:cue].count("§")
    earlier = frame[: frame.rfind("§", 0, cue) + 1]
    starts = [each.end() for each in re.finditer(r"[.;!]\s|(?<!§)\?\s|\bbut\b", earlier)]
    return frame[: max(starts, default=0)].count("§")


def _story(words: str) -> str:
    """What leads up to the question, if that speaks of the board."""
    return words if _CHESS_WORDS.search(words) or re.search(r"\b[a-h][1-8]\b", words) else ""


def _with_its_want(asking: Asking, frame: str) -> Asking:
    """A move that comes before the want, as in "Nf6 was bad. What was best?", only says where."""
    wanted = ((want, found) for want, words in _WANTS.items() if (found := words.search(frame)))
    want, found = next(wanted, (None, None))
    if found is None:
        return asking
    looks_back = _LOOKS_BACK.search(found[0]) is not None
    if asking.lines and "§" in _PLACES_A_MOVE.sub("", frame[found.start() :]):
        return asking
    if asking.lines and not looks_back:  # "What if Bb6? What is the best reply?"
        return replace(asking, mood=Mood.SUPPOSING)
    instead_of = asking.instead_of or (asking.lines[0][0] if asking.lines else None)
    when = asking.when or (When.INSTEAD if looks_back else None)
    return replace(asking, mood=Mood.OPEN, lines=(), instead_of=instead_of, want=want, when=when)


def _with_no_move(asking: Asking, frame: str) -> Asking:
    """It is about a move that was played, unless it describes one in words that were not read."""
    if asking.after:
        return replace(asking, lines=(asking.after,), after=())
    is_placed = asking.instead_of or asking.number or asking.when is When.AT_THE_END
    supposes = asking.mood is not Mood.RECALLING and _CHESS_WORDS.search(frame)
    if supposes and (is_placed or (asking.mood is Mood.SUPPOSING and _A_PLAYER.search(frame))):
        return replace(asking, want=Want.UNREAD)
    has_a_place = is_placed and (asking.when is not When.AT_THE_END or asking.whose)
    return replace(asking, want=Want.THE_VERDICT) if has_a_place else asking
