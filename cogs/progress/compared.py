"""A member beside their opponents, in words."""

from collections.abc import Mapping

import discord

from bot.scoring.rounding import decimals, whole
from bot.text import counted
from bot.training.comparison import FEWEST_COMPARED, Compared, Measure, Share
from bot.training.figures import TIMED_MOVES
from cogs.common.replies import add_field, embed
from cogs.common.subjects import Subject

_NAMES = {
    Measure.ACCURACY: "Accuracy",
    Measure.MISTAKES: "Mistakes in 100 moves",
    Measure.IN_THE_OPENING: "Opening mistakes in 100",
    Measure.IN_THE_MIDDLEGAME: "Middlegame mistakes in 100",
    Measure.IN_THE_ENDGAME: "Endgame mistakes in 100",
    Measure.TACTICS_ALLOWED: "Tactics allowed in 100",
    Measure.TACTICS_MISSED: "Tactics missed in 100",
    Measure.WON_POSITIONS: "Won positions won",
    Measure.LOST_POSITIONS: "Lost positions saved",
    Measure.TIME_TROUBLE: "Games in time trouble",
    Measure.TIME_LEFT: f"Time left after move {TIMED_MOVES}",
}
_GROUPS = {
    "Mistakes": list(Measure)[:5],
    "Tactics": (Measure.TACTICS_ALLOWED, Measure.TACTICS_MISSED),
    "Winning and saving": (Measure.WON_POSITIONS, Measure.LOST_POSITIONS),
    "The clock": (Measure.TIME_TROUBLE, Measure.TIME_LEFT),
}
_OF_GAMES = (Measure.WON_POSITIONS, Measure.LOST_POSITIONS, Measure.TIME_TROUBLE)
_HEADLINES = (Measure.ACCURACY, Measure.MISTAKES)
_KEY = (
    "A position is won at chances of over 2 in 3, and saved by a draw or a win. Time trouble is "
    "under a tenth of the starting time. Mistakes include blunders."
)


def headlines(compared: Mapping[Measure, Compared]) -> list[str]:
    """The two that everybody asks for, and every real difference."""
    shown = [each for each in compared.values() if each.measure in _HEADLINES or each.is_real]
    return [*map(_line, shown), _verdict(compared)] if shown else []


def comparison_page(subject: Subject, compared: Mapping[Measure, Compared]) -> discord.Embed:
    who = "Your figure is" if subject.is_own else f"{subject.whose} figure is"
    shown = embed(
        f"{subject.whose} play beside the opponents'",
        f"In the same {counted(compared[Measure.MISTAKES].games, 'game')}. {who} in bold.",
        _verdict(compared),
        footer=_KEY,
    )
    for name, measures in _GROUPS.items():
        lines = [_line(compared[each]) for each in measures if each in compared]
        add_field(shown, name, lines or ["These games have nothing to compare."])
    return shown


def _verdict(compared: Mapping[Measure, Compared]) -> str:
    if compared[Measure.MISTAKES].games < FEWEST_COMPARED:
        return f"*Telling a real difference from luck takes {FEWEST_COMPARED} games.*"
    if any(each.is_real for each in compared.values()):
        return "*A difference that is not marked could be luck.*"
    return "*So far, every difference could be luck.*"


def _line(compared: Compared) -> str:
    measure = compared.measure
    own, theirs = (_figure(measure, share) for share in (compared.own, compared.opponents))
    line = f"{_NAMES[measure]}: **{own}**, opponents {theirs}"
    if not compared.is_real:
        return line
    if measure is Measure.TIME_LEFT:  # which is neither good nor bad
        return f"{line} · **really {'faster' if compared.is_better else 'slower'}**"
    return f"{line} · **{'a real strength' if compared.is_better else 'a real weakness'}**"


def _figure(measure: Measure, share: Share) -> str:
    if measure in _OF_GAMES:
        return f"{share.times:.0f} of {share.out_of} ({whole(share.percent)}%)"
    if measure in (Measure.ACCURACY, Measure.TIME_LEFT):
        return f"{whole(share.percent)}%"
    return str(decimals(share.percent, 1))
