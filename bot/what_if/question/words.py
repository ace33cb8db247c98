"""What a message asks about a game: its moves, and the time that it puts them at."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.what_if.question.asking import Asking, Mood, When
from bot.what_if.question.mentions import Mention, find_mentions, phrases, who_moves
from bot.what_if.question.moods import is_small_talk, mood_of
from bot.what_if.question.parts import PLACES_A_MOVE, with_moves
from bot.what_if.question.wants import SPEAKS_OF_PIECES, with_its_want, with_no_move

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
_WHENS = {
    When.A_MOVE_EARLIER: phrases("(?:a|one|1|the) move (?:earlier|before|sooner)|previous move"),
    When.A_MOVE_LATER: phrases("(?:a|one|1|the) move (?:later|after)"),
    When.AT_THE_END: phrases(
        r"(?:at|in) the (?:very )?end|(?:last|final) (?:move|position)|the (?:check)?mate"
    ),
    When.ELSEWHERE: phrases(
        r"earlier|sooner|later|early|ever|when|while|at the start|at (?:some|any) point",
        r"in the (?:opening|middle ?game|end ?game|ending|beginning)|resign\w*",
        r"(?<!going )(?:after|before|instead of)(?! (?:that|this|it|what|(?:the|my) \w+\W*$)\b)",
    ),
    When.INSTEAD: phrases(
        "instead|rather|meant?|typo|(?:talking|asking) about|^(?:no|not|sorry|oops)"
    ),
    When.NEXT: phrases(
        r"then(?! ?\?)|^(?:ok,? )?(?:and )?then|next|now|afterwards|after (?:that|this|it)",
        r"repl(?:y|ies)|respon(?:ds?|se)|answers?|continu\w+|punish",
    ),
}
_FOR_A_SIDE = phrases("(?:for|as|by|from) (?:white|black)")
_NAMES_A_GAME = phrases(
    r"(?:the|my) (?!real|actual)\S+ game|game (?:\w+ )?(?:against|vs|with)|other game"
)
_IN_THE_GAME = phrases("(?:in|to) the (?:real |actual )?game")


def read_question(message: str) -> Asking:
    """Any text. What is no question about a move has the mood CHAT."""
    text = message[:LONGEST]
    for typed, meant in _AS_TYPED.items():
        text = re.sub(typed, meant, text, flags=re.IGNORECASE)
    moves, numbers, frame = find_mentions(text.strip())
    mood, cue = mood_of(frame)
    asking = with_moves(Asking(mood), moves, _moves_before(frame, cue, moves))
    # What joins the moves of a line says nothing of where it starts.
    loose = PLACES_A_MOVE.sub("§", frame)
    loose = re.sub("§.*§", "§", loose) if asking.lines else loose
    lead_up = text[: text.find(moves[0].move.text)] if moves else text
    lead_up += "".join(re.findall(r"instead of (?:the|my) \w+", frame))
    side = _FOR_A_SIDE.search(frame)
    asking = replace(
        asking,
        whose=who_moves(side[0] if side else "" if moves else frame),
        when=next((when for when, words in _WHENS.items() if words.search(loose)), None),
        names_a_game=bool(_NAMES_A_GAME.search(frame)),
        is_in_the_game=bool(_IN_THE_GAME.search(frame)),
        story=asking.story or _story(lead_up),
    )
    asking = with_its_want(asking, frame)
    is_about_chess = moves or asking.want or SPEAKS_OF_PIECES.search(frame)
    if numbers and (is_about_chess or not numbers[0].is_bare):
        number, whose, is_after, _ = numbers[0]
        whose = asking.whose if is_after else whose or asking.whose
        asking = replace(asking, number=number, is_after_the_number=is_after, whose=whose)
    asking = asking if asking.has_a_subject else with_no_move(asking, frame)
    is_chat = is_small_talk(frame) or len(message) > LONGEST or not asking.has_a_subject
    return replace(asking, mood=Mood.CHAT) if is_chat else asking


def _moves_before(frame: str, cue: int, moves: Sequence[Mention]) -> int:
    """Those that come before the one in question, which is the first after the cue.

    With none there, as in "I saw Bb6. Was that bad?", it is in the last sentence that has a move.
    """
    if instead := re.search(r"(?<=[.;!?] )§(?: t?here)? instead(?! of)", frame):
        return frame[: instead.start()].count("§")
    before = frame[:cue].count("§")
    # In "13...Nxe4 any good? His knight has left c3", the cue comes after the move in question.
    its_clause, the_rest = re.split(r"[.;!?] ", frame[:cue])[-1], frame[cue:]
    just_named = [each.move for each in moves[before - its_clause.count("§") : before]]
    is_put_forward = any(move.number and not move.is_told for move in just_named)
    is_vague = all(each.move.description for each in moves[before:])
    has_its_own = "§" in re.split(r"\? ", PLACES_A_MOVE.sub("", the_rest))[0]
    if just_named and (not has_its_own or (is_put_forward and is_vague)):
        return before - len(just_named) if "but" not in its_clause else before - 1
    if "§" in PLACES_A_MOVE.sub("", the_rest):
        return before
    earlier = frame[: frame.rfind("§", 0, cue) + 1]
    starts = [each.end() for each in re.finditer(r"[.;!]\s|(?<!§)\?\s|\bbut\b", earlier)]
    return frame[: max(starts, default=0)].count("§")


def _story(words: str) -> str:
    """What leads up to the question, if that speaks of the board."""
    return words if SPEAKS_OF_PIECES.search(words) or re.search(r"\b[a-h][1-8]\b", words) else ""
