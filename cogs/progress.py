"""/progress: what costs a member most, how their games are going, and the pages behind that."""

import asyncio
from dataclasses import dataclass

import chess
import discord
from discord import ButtonStyle, app_commands
from discord.ext import commands

from bot.app import Kibitz, anywhere
from bot.club.dates import spelt_out
from bot.club.settings import MAIN_POOL
from bot.club.standings import rating_history
from bot.club.values import Member
from bot.errors import KibitzError
from bot.pictures.board import view_picture
from bot.pictures.trends import Trend, trends
from bot.review.wording import described
from bot.scoring.rounding import decimals, whole
from bot.text import counted
from bot.training.figures import SCHEME, Clock
from bot.training.open_puzzles import HELD_BACK
from bot.training.report import (
    FEWEST_GAMES,
    FEWEST_MOVES,
    OwnGame,
    ProgressReport,
    Split,
    example_of,
    report_on,
)
from bot.training.weaknesses import Weakness
from cogs.common import routes
from cogs.common.replies import (
    MOST_OPTIONS,
    Component,
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
    menu,
    pager,
    plain,
)
from cogs.common.responding import browse, browses, chosen, respond
from cogs.common.routes import Interaction

_LEADING = 3
_GAMES_A_PAGE, _MOST_OPENINGS = 10, 8
_TOO_FEW = f"A figure takes {FEWEST_GAMES} games and {FEWEST_MOVES} moves."
_RESULTS = {1.0: "Won", 0.5: "Drew", 0.0: "Lost", None: "Played"}
_CLOCKS = {Clock.PLENTY: "Over half", Clock.SOME: "Half to a tenth", Clock.SHORT: "Under a tenth"}


@dataclass(frozen=True)
class _Subject:
    """Whose progress is shown: the member's own, or their student's. Every press checks it."""

    member: Member
    is_own: bool

    @property
    def whose(self) -> str:
        return "Your" if self.is_own else f"{plain(self.member.name)}'s"

    @property
    def back(self) -> Component:
        return button("Back", routes.PROGRESS.id(self.member.id), ButtonStyle.primary)


async def _subject_of(interaction: Interaction, member_id: int) -> _Subject:
    if member_id == interaction.user.id:
        return _Subject(Member(member_id, interaction.user.display_name), is_own=True)
    if interaction.guild_id is None:
        raise KibitzError("A coach sees a student's progress in the server where they were named.")
    coaching = interaction.client.services.community.coaching
    name = await coaching.student_name(interaction.guild_id, interaction.user.id, member_id)
    return _Subject(Member(member_id, name), is_own=False)


async def _report_for(interaction: Interaction, member_id: int) -> tuple[_Subject, ProgressReport]:
    subject, services = await _subject_of(interaction, member_id), interaction.client.services
    await services.training.record.catch_up(member_id)
    report = await report_on(services.database, member_id)
    if report.games:
        return subject, report
    if report.waiting:
        raise KibitzError(f"{counted(report.waiting, 'game')} to review first. Try again later.")
    if not subject.is_own:
        raise KibitzError(f"No reviewed game is known to be {subject.member.name}'s yet.")
    raise KibitzError(
        "No reviewed game is known to be yours yet. Use /link and then /follow, or open a "
        "review's Key moments and press “I was White” or “I was Black” under More."
    )


class Progress(commands.Cog):
    @app_commands.command()
    @anywhere
    async def progress(self, interaction: Interaction, student: discord.User | None = None) -> None:
        """See what costs you most points, and how your games are going

        Args:
            student: For a coach: a member who has named you with /coach
        """
        whose = (student or interaction.user).id
        await respond(interaction, _overview(interaction, whose), private=True)


@routes.PROGRESS.handler
async def _first_page(interaction: Interaction, member_id: int) -> None:
    await browse(interaction, _overview(interaction, member_id))


async def _overview(interaction: Interaction, member_id: int) -> Reply:
    await interaction.client.services.following.followers.nudge(interaction.user.id)
    subject, report = await _report_for(interaction, member_id)
    games = report.games
    days = dict.fromkeys(spelt_out(game.ended_at.date()) for game in (games[0], games[-1]))
    more = f" {report.waiting:,} more on the way." if report.waiting else ""
    if report.unsorted:
        more += f" The mistakes of {counted(report.unsorted, 'game')} are still being sorted."
    shown = embed(
        f"{subject.whose} progress: {counted(len(games), 'reviewed game')}",
        " to ".join(days) + f".{more}",
        _lead(report),
        footer="A win is 1 point, so a move that takes your chances from 70% to 20% costs 0.5.",
    )
    leading = report.patterns[:_LEADING]
    for place, cost in enumerate(leading, 1):
        times = f"{counted(cost.times, 'time')} in {counted(cost.games, 'game')}"
        lines = [f"{times}, about {decimals(cost.points, 1)} points", f"*{cost.weakness.advice}*"]
        add_field(shown, f"{place}. {cost.weakness.title}", lines)
    if not leading:
        so_far = [f"{c.weakness.title}: {counted(c.times, 'time')}" for c in report.costs]
        add_field(shown, "So far", so_far[:_LEADING])
    _add_figures(shown, report)
    return Reply(shown, _rows(subject, report), await _picture(interaction, subject, report))


def _lead(report: ProgressReport) -> str:
    if report.patterns:
        return "**What costs the most points**"
    if len(report.games) < FEWEST_GAMES:
        return f"Too few to say what costs most: that takes {FEWEST_GAMES} games."
    return "No kind of mistake has come up often enough to call it a pattern."


def _add_figures(shown: discord.Embed, report: ProgressReport) -> None:
    accuracy = [f"**{whole(report.whole.accuracy or 0)}%**"]
    rate = [f"**{decimals(report.whole.mistake_rate, 1)}**"]
    if halves := report.halves:
        both = "{} earlier, {} lately"
        accuracy.append(both.format(*(f"{whole(half.accuracy or 0)}%" for half in halves)))
        rate.append(both.format(*(decimals(half.mistake_rate, 1) for half in halves)))
    allowed, missed = (sum(c.times for c in report.tactics(each)) for each in (False, True))
    add_field(shown, "Tactics", [f"**{allowed:,}** allowed, **{missed:,}** missed"], inline=True)
    add_field(shown, "Accuracy", accuracy, inline=True)
    add_field(shown, "Mistakes in 100 moves", rate, inline=True)


def _rows(subject: _Subject, report: ProgressReport) -> list[Row]:
    member_id, rows = subject.member.id, list[Row]()
    for place, cost in enumerate(report.patterns[:_LEADING], 1):
        key = cost.weakness.key
        row = [button(f"{place}. {cost.weakness.title}", routes.POSITIONS.id(member_id, key, 0))]
        row += [button(f"Drill {place}", routes.TRAIN.id(key))] if subject.is_own else []
        rows.append(row)
    pages = [
        button("All mistakes", routes.PROGRESS_KINDS.id(member_id), enabled=bool(report.costs)),
        button("Splits", routes.PROGRESS_SPLITS.id(member_id)),
        button("Openings", routes.PROGRESS_OPENINGS.id(member_id)),
        button("Games", routes.PROGRESS_GAMES.id(member_id, 0)),
    ]
    if subject.is_own:
        return [*rows, [*pages, button("Train", routes.TRAIN.id(""), ButtonStyle.primary)]]
    drop = button("Stop coaching", routes.DROP_STUDENT.id(member_id), ButtonStyle.danger)
    return [*rows, [*pages, drop]]


async def _picture(
    interaction: Interaction, subject: _Subject, report: ProgressReport
) -> Upload | None:
    panels = []
    if len(report.games) >= FEWEST_GAMES:
        window = report.trend_window
        span = "game by game" if window == 1 else f"over {window} games at a time"
        panels.append(Trend(f"Accuracy (%), {span}", report.accuracy_trend()))
    async with interaction.client.services.ledger.read(interaction.guild_id or 0) as reader:
        if history := await rating_history(reader, subject.member, MAIN_POOL):
            panels.append(Trend("Club rating", history))
    if not panels:
        return None
    ends = (f"{p.title}: from {p.points[0][1]:.0f} to {p.points[-1][1]:.0f}." for p in panels)
    return Upload("progress.png", await asyncio.to_thread(trends, *panels), " ".join(ends))


@routes.PICK_STUDENT.handler
async def _student(interaction: Interaction) -> None:
    await browse(interaction, _overview(interaction, int(chosen(interaction))))


@routes.PROGRESS_SPLITS.handler
@browses
async def _splits(interaction: Interaction, member_id: int) -> Reply:
    subject, report = await _report_for(interaction, member_id)
    title = f"{subject.whose} {counted(len(report.games), 'game')}, split up"
    shown = embed(title, footer=f"Mistakes include blunders. {_TOO_FEW}")
    colours = [_of_games(_colour(c), split) for c, split in report.by_colour().items()]
    speeds = [_of_games(speed.title(), split) for speed, split in report.by_speed().items()]
    phases = [_of_moves(phase.title(), split) for phase, split in report.by_phase().items()]
    clocks = [_of_moves(_CLOCKS[clock], split) for clock, split in report.by_clock().items()]
    add_field(shown, "By colour", colours)
    add_field(shown, "By time control", speeds or ["No game gives one."])
    add_field(shown, "By phase", phases)
    add_field(shown, "By time left on the clock", clocks or ["No game has clock times."])
    return Reply(shown, [[subject.back]])


@routes.PROGRESS_OPENINGS.handler
@browses
async def _openings(interaction: Interaction, member_id: int) -> Reply:
    subject, report = await _report_for(interaction, member_id)
    shown = embed(f"{subject.whose} most played openings", footer=_TOO_FEW)
    for colour in chess.COLORS:
        splits = list(report.by_opening(colour).items())[:_MOST_OPENINGS]
        lines = [_of_games(name, split) for name, split in splits if split.is_telling]
        if few := [f"{plain(name)} ({s.games})" for name, s in splits if not s.is_telling]:
            lines.append(f"Too few games to say: {', '.join(few)}")
        add_field(shown, f"As {_colour(colour)}", lines or ["None yet."])
    return Reply(shown, [[subject.back]])


def _colour(colour: chess.Color) -> str:
    return chess.COLOR_NAMES[colour].title()


def _of_games(name: str, split: Split) -> str:
    start = f"**{plain(name)}** · {counted(split.games, 'game')}"
    if not split.is_telling:
        return f"{start} · too few to say"
    score = "" if split.score is None else f" · scores {whole(split.score)}%"
    return f"{start}{score} · accuracy {whole(split.accuracy or 0)}%"


def _of_moves(name: str, split: Split) -> str:
    start = f"**{name}** · {counted(split.moves, 'move')}"
    if not split.is_telling:
        return f"{start} · too few to say"
    accuracy = "" if split.accuracy is None else f" · accuracy {whole(split.accuracy)}%"
    return f"{start} · {decimals(split.mistake_rate, 1)} mistakes in 100{accuracy}"


@routes.PROGRESS_KINDS.handler
@browses
async def _kinds(interaction: Interaction, member_id: int) -> Reply:
    subject, report = await _report_for(interaction, member_id)
    title = f"{subject.whose} mistakes in {counted(len(report.games), 'game')}"
    shown = embed(title, "The kind · **how many** · about how many points they cost")
    for name, costs in (
        ("Tactics allowed", report.tactics(is_missed=False)),
        ("Tactics missed", report.tactics(is_missed=True)),
        ("Others", [cost for cost in report.costs if not cost.weakness.is_tactic]),
    ):
        lines = [f"{c.weakness.title} · **{c.times:,}** · {decimals(c.points, 1)}" for c in costs]
        add_field(shown, name, lines or ["None."])
    options = [(c.weakness.title, c.weakness.key) for c in report.costs[:MOST_OPTIONS]]
    picker = menu("See the positions", routes.PICK_WEAKNESS.id(member_id), options)
    return Reply(shown, [picker if options else [], [subject.back]])


@routes.PROGRESS_GAMES.handler
@browses
async def _games(interaction: Interaction, member_id: int, page: int) -> Reply:
    subject, report = await _report_for(interaction, member_id)
    last_page = (len(report.games) - 1) // _GAMES_A_PAGE
    at = min(page, last_page)
    numbered = list(enumerate(reversed(report.games), 1))[at * _GAMES_A_PAGE :][:_GAMES_A_PAGE]
    shown = embed(
        f"{subject.whose} {counted(len(report.games), 'reviewed game')}",
        *(f"**{number}.** {_game_line(game)}" for number, game in numbered),
        footer=f"Page {at + 1} of {last_page + 1} · A number opens that game's review",
    )
    opens = [button(str(number), _route_to_review(game)) for number, game in numbered]
    turn = pager(lambda to: routes.PROGRESS_GAMES.id(member_id, to), at, at < last_page)
    return Reply(shown, [opens[:5], opens[5:], [subject.back, *turn]])


def _route_to_review(game: OwnGame) -> str:
    return routes.MOMENTS.id(game.review_id, SCHEME, 0, chess.COLOR_NAMES[game.figures.is_white])


def _game_line(game: OwnGame) -> str:
    figures, day = game.figures, spelt_out(game.ended_at.date())
    colour = _colour(figures.is_white)
    parts = (
        f"{_RESULTS[figures.score]} as {colour} against {plain(figures.opponent)}",
        f"{whole(figures.accuracy)}%",
        figures.speed,
        f"[{day}]({game.url})" if game.url else day,
    )
    return " · ".join(filter(None, parts))


@routes.POSITIONS.handler
async def _positions(interaction: Interaction, member_id: int, key: str, index: int) -> None:
    await browse(interaction, _example(interaction, member_id, Weakness.keyed(key), index))


@routes.PICK_WEAKNESS.handler
async def _weakness_picked(interaction: Interaction, member_id: int) -> None:
    weakness = Weakness.keyed(chosen(interaction))
    await browse(interaction, _example(interaction, member_id, weakness, 0))


async def _example(
    interaction: Interaction, member_id: int, weakness: Weakness, index: int
) -> Reply:
    subject, services = await _subject_of(interaction, member_id), interaction.client.services
    example = await example_of(services.database, member_id, weakness, index)
    if example is None:
        raise KibitzError("No such mistake is stored any more.")
    moment, view = example.moment, example.moment.view()
    side = moment.board().turn
    title = f"{weakness.title}: {example.index + 1} of {example.out_of:,}"
    turn = pager(
        lambda to: routes.POSITIONS.id(member_id, weakness.key, to),
        example.index,
        example.index + 1 < example.out_of,
    )
    if await services.community.puzzles.is_given_away_by(moment, example.review_id):
        return Reply(embed(title, HELD_BACK), [turn, [subject.back]])
    shown = embed(
        title,
        plain(moment.why),
        f"It cost about {decimals(example.points / 100, 1)} of a point.",
        footer=f"{' – '.join(moment.names)} · {spelt_out(example.ended_at.date())}"
        + " · ★ the better move" * bool(view.better),
    )
    if subject.is_own:
        action = button("Drill these", routes.TRAIN.id(weakness.key))
    else:
        action = button("Assign", routes.ASSIGN_MISTAKE.id(member_id, example.id))
    game = button("Open the game", routes.STEP.id(example.review_id, SCHEME, moment.ply, side))
    picture = await asyncio.to_thread(view_picture, view, side, moment.names)
    alt = described(moment.written, view)
    return Reply(shown, [turn, [subject.back, action, game]], Upload("board.png", picture, alt))


async def setup(bot: Kibitz) -> None:
    await bot.add_cog(Progress())
