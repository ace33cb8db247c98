"""The part that each move plays in a question, as the words between the moves show it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.what_if.question.asking import Asking, NamedMove
from bot.what_if.question.descriptions import A_PREDICATE
from bot.what_if.question.mentions import Mention

SOMEBODY = r"(?:i|he|she|they|we|white|black|(?:my |the )?opp(?:onent)?)"
# What people put before a move, and which says nothing of its place.
PLAYING = (
    r"(?:i|he|she|they|you|we|white|black|my|his|her|their|the|an?|opponent|opp|had|have|has|to"
    r"|just|simply|first|now|play(?:s|ed|ing)?|go(?:es|ing)?|gone|went|push(?:e[sd]|ing)?|with"
    r"|mov(?:e[sd]?|ing)|repl(?:y|ies|ied)|answer(?:s|ed)?|respond(?:s|ed)?|would|will|can|could"
    r"|do(?:es)?|did|check)(?:'?[sd]|'ll)?"
)
_LEADING = rf"(?: {PLAYING}\b)*+ *$"
_GOES_ON = re.compile(
    rf"(?:[\s,;!?→>+-]|\b(?:{PLAYING}|and|then|next|if|after|that|afterwards|followed|by|so"
    r"|anyway|still|must)\b)*+",
    re.IGNORECASE,
)
_OR = re.compile(rf"\W*(?:or|vs\.?|versus|/)(?: maybe| even| perhaps)?{_LEADING}", re.IGNORECASE)
_SAME_MOVE = re.compile(r",? *(?:with|by|via|like|say|i\.?e\.?|[(:=])(?: playing| to)? *")
_INSTEAD_OF = re.compile(
    r"(?:\b(?:instead of|in place of|than|over|before|and not|compared? (?:to|with)"
    rf"|if {SOMEBODY}(?: (?:had|did|do|does)(?:n'?t| not)| never|'d not))|, not){_LEADING}",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"\b(?:after|against|when|once|(?:reply|response|answer) to)"
    rf"(?:{_LEADING}| {SOMEBODY}(?: \w+){{1,4}} with $)",
    re.IGNORECASE,
)
_JUST_AFTER = re.compile(
    rf"\W*(?:\w+ )?{_AFTER.pattern}(?<!and after )(?<!then after )", re.IGNORECASE
)
PLACES_A_MOVE = re.compile(
    rf"\b(?:after|before|when|instead of|than)(?: {PLAYING}\b)*+ §", re.IGNORECASE
)
_IF = re.compile(rf"\bif{_LEADING}", re.IGNORECASE)
_A_NEW_QUESTION = re.compile(
    r"[,.;?]\W*(?:\w+ )?(?:(?:ca|can|could|should|would|is|was)(?:n'?t)?"
    r"|why not|(?:what|how) (?:if|about))\b",
    re.IGNORECASE,
)
_AND_WITH = re.compile(rf",? and (?:then )?{SOMEBODY}(?: \w+){{1,4}} with ", re.IGNORECASE)
_AND_THEN = re.compile(r"\b(?:and|then|followed)\b", re.IGNORECASE)


def with_moves(asking: Asking, mentions: Sequence[Mention], first: int) -> Asking:
    """Each move goes on from the last, or starts a run that has a part of its own.

    The move in question is not among the `first` so many.
    """
    lines: list[list[NamedMove]] = []
    after, near, instead_of, also, run = (list[NamedMove]() for _ in range(5))
    for index, (move, gap) in enumerate(mentions):
        may_go_on = bool(run) and run is not instead_of and index != first
        if may_go_on and (run[-1].is_told or move.is_told) and not (run is after and move.is_told):
            may_go_on = bool(lines) and run is lines[-1]  # "if I played a3 and he played a6"
        if may_go_on and not gap.strip(" ,") and A_PREDICATE.match(move.text):
            run = []
        elif (
            may_go_on and run[-1].description and not move.description and _SAME_MOVE.fullmatch(gap)
        ):
            run[-1] = replace(move, whose=run[-1].whose)
        elif _INSTEAD_OF.search(gap) and not instead_of:
            (run := instead_of).append(move)
        elif not after and (run and _JUST_AFTER.fullmatch(gap) if lines else _AFTER.search(gap)):
            (run := after).append(move)
        elif may_go_on and lines and run is lines[-1] and _OR.fullmatch(gap):
            lines.append(run := [*run[:-1], _in_place_of(run[-1], move)])
        elif may_go_on and _goes_on(gap):
            is_a_plan = _AND_THEN.search(gap) and not (move.whose or move.number)
            run.append(replace(move, may_be_a_plan=bool(is_a_plan)))
        elif index >= first and not lines and not (move.is_told and not instead_of):
            lines.append(run := [move])
        elif index < first and _IF.search(gap) and not after:
            (run := after).append(move)
        elif not lines:
            (run := near).append(move)
        elif _A_NEW_QUESTION.search(gap) and not move.is_told:
            also.append(move)
            run = []
        else:
            run = []  # a remark, as in "to stop Nxe5"
            asking = replace(asking, story=gap) if _AFTER.search(gap) else asking
    return replace(
        asking,
        lines=tuple(map(tuple, lines)),
        after=tuple(after),
        also=tuple(also),
        instead_of=instead_of[0] if instead_of else None,
        near=near[-1] if near else None,
    )


def _goes_on(gap: str) -> bool:
    is_next = _GOES_ON.fullmatch(gap) or _AND_WITH.fullmatch(gap)
    return bool(is_next) and gap.strip() != "with"


def _in_place_of(other: NamedMove, move: NamedMove) -> NamedMove:
    """In "7...Bb6 or Bc5", both are Black's seventh."""
    if move.number:
        return move
    return replace(move, number=other.number, dots=other.dots, whose=move.whose or other.whose)
