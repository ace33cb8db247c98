"""What a message asks about a game: its moves, their time, and what it wants to know."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.what_if.question.asking import Asking, Mood, Want, When
from bot.what_if.question.descriptions import CHESS_WORDS
from bot.what_if.question.mentions import Mention, find_mentions, phrases, who_moves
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
        rf"(?:could|can|do){NOT} {SOMEBODY}(?: have|'ve)?(?: still)? "
        r"(?:stop|avoid|prevent|defend|surviv|sav|escap|hold|held|g[eo]t(?:ten)? out)\w*",
        r"(?:was|is) there (?:a |any )?(?:way|defen[cs]e|win|anything)",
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
_WHAT_HAPPENS = phrases(r"happen\w*")
_AT_ITS_BEST = phrases(r"best|strongest|most \w+|a win|then what|anything|what (?:else|now)")
# With only a number to go on, "how much time did he have at move 30?" is not for the bot.
_ON_A_MOVE = re.compile(
    r"(?i)about|thoughts|show|check|look|good|bad|ok|fine|mean|^\W*(?:no|not)?\W*$"
)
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
    asking = with_moves(Asking(mood), moves, _moves_before(frame, cue, moves))
    # What joins the moves of a line says nothing of where it starts.
    loose = _PLACES_A_MOVE.sub("§", frame)
    loose = re.sub("§.*§", "§", loose) if asking.lines else loose
    side = _FOR_A_SIDE.search(frame)
    asking = replace(
        asking,
        whose=who_moves(side[0] if side else "" if moves else frame),
        when=next((when for when, words in _WHENS.items() if words.search(loose)), None),
        is_in_the_game=bool(_IN_THE_GAME.search(frame)),
        story=asking.story or _story(text[: text.find(moves[0].move.text)] if moves else text),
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


def _moves_before(frame: str, cue: int, moves: Sequence[Mention]) -> int:
    """Those that come before the one in question, which is the first after the cue.

    With none there, as in "I saw Bb6. Was that bad?", it is in the last sentence that has a move.
    """
    if instead := re.search(r"(?<=[.;!?] )§(?: t?here)? instead(?! of)", frame):
        return frame[: instead.start()].count("§")
    before = frame[:cue].count("§")
    # In "28...Re8, or does she take it?", the move with a number is the one in question.
    is_vague = all(each.move.description for each in moves[before:])
    is_put_forward = any(each.move.number and not each.move.is_told for each in moves[:before])
    if "§" in _PLACES_A_MOVE.sub("", frame[cue:]) and not (
        is_vague and is_put_forward and "." not in frame[:cue]
    ):
        return before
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
    named = asking.lines[0][0] if asking.lines else None
    comes_after = "§" in _PLACES_A_MOVE.sub("", frame[found.start() :])
    if named and comes_after and not re.search(r"(?i)\b(?:met|meet|about) §", frame):
        return asking
    if named and not (looks_back or comes_after):  # "What if Bb6? What is the best reply?"
        return replace(asking, mood=Mood.SUPPOSING)
    when = asking.when or (When.INSTEAD if looks_back else None)
    return replace(
        asking, mood=Mood.OPEN, lines=(), near=named or asking.near, want=want, when=when
    )


def _with_no_move(asking: Asking, frame: str) -> Asking:
    """It is about what was played or was best, unless it has a move in words that were not read."""
    context = asking.after[-1] if asking.after else asking.near
    is_supposed = _WHAT_HAPPENS.search(frame) or not (context and context.is_told)
    if asking.after and is_supposed and not _AT_ITS_BEST.search(frame):
        return replace(asking, lines=(asking.after,), after=())
    is_placed = bool(context or asking.instead_of or asking.number)
    if is_placed and _AT_ITS_BEST.search(frame):
        return replace(asking, want=Want.THE_BEST)
    if context and asking.mood is Mood.RECALLING and not asking.after:
        return replace(asking, lines=((context,),), near=None)
    speaks_of_pieces = _CHESS_WORDS.search(frame)
    if asking.mood is Mood.SUPPOSING and not (asking.instead_of and not speaks_of_pieces):
        is_unread = is_placed or (speaks_of_pieces and _A_PLAYER.search(frame))
    else:
        is_unread = is_placed and asking.mood is not Mood.RECALLING and speaks_of_pieces
    if is_unread:
        return replace(asking, want=Want.UNREAD)
    if context:
        return replace(asking, want=Want.THE_BEST)
    is_at_the_end = asking.when is When.AT_THE_END and asking.whose
    is_on_a_move = (is_placed or is_at_the_end) and (
        asking.mood is not Mood.OPEN or _ON_A_MOVE.search(frame)
    )
    return replace(asking, want=Want.THE_VERDICT) if is_on_a_move or asking.instead_of else asking
