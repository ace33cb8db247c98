"""A member beside their opponents, in words."""

from collections.abc import Mapping

import discord

from bot.scoring.rounding import decimals, whole
from bot.text import counted
from bot.training.comparison import FEWEST_COMPARED, Compared, Measure, Share
from bot.training.figures import TIMED_MOVES
from bot.training.report import ProgressReport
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
_TACTICS = (Measure.TACTICS_ALLOWED, Measure.TACTICS_MISSED)
_GROUPS = {
    "Mistakes": list(Measure)[:5],
    "Tactics": _TACTICS,
    "Winning and saving": (Measure.WON_POSITIONS, Measure.LOST_POSITIONS),
    "The clock": (Measure.TIME_TROUBLE, Measure.TIME_LEFT),
}
_OF_GAMES = (Measure.WON_POSITIONS, Measure.LOST_POSITIONS, Measure.TIME_TROUBLE)
_HEADLINES = (Measure.ACCURACY, Measure.MISTAKES)
_KEY = (
    "As in reviews, a position is won at chances of 85%, and lost at 15%. A draw or a win saves "
    "it. Time trouble is under a tenth of the starting time. Mistakes include blunders."
)


def headlines(report: ProgressReport) -> list[str]:
    """What everybody asks for, and every real difference."""
    if not (compared := report.compared):
        accuracy, rate = whole(report.whole.accuracy or 0), decimals(report.whole.mistake_rate, 1)
        alone = f"Accuracy **{accuracy}%**, and **{rate}** mistakes in 100 moves"
        return [alone, _tactics(report), "*The opponents' figures are not known for these games.*"]
    shown = [each for each in compared.values() if each.measure in _HEADLINES or each.is_real]
    return [*map(_line, shown), _tactics(report), _verdict(compared)]


def _tactics(report: ProgressReport) -> str:
    said = "Tactics: **{:,.0f}** allowed and **{:,.0f}** missed"
    if both := [report.compared[each] for each in _TACTICS if each in report.compared]:
        said += ", opponents {:,.0f} and {:,.0f}"
        return said.format(*(c.own.times for c in both), *(c.opponents.times for c in both))
    return said.format(*(sum(c.times for c in report.tactics(each)) for each in (False, True)))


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
    if measure is Measure.LOST_POSITIONS:  # one side's are the other's won positions
        return f"{line} · the same finding"
    if measure is Measure.TIME_LEFT:  # which is neither good nor bad
        return f"{line} · **really {'faster' if compared.is_better else 'slower'}**"
    return f"{line} · **{'a real strength' if compared.is_better else 'a real weakness'}**"


def _figure(measure: Measure, share: Share) -> str:
    if measure in _OF_GAMES:
        return f"{share.times:.0f} of {share.out_of} ({whole(share.percent)}%)"
    if measure in (Measure.ACCURACY, Measure.TIME_LEFT):
        return f"{whole(share.percent)}%"
    return str(decimals(share.percent, 1))
