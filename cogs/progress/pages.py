"""The pages behind /progress: the comparison, splits, kinds of mistake, games and positions."""

import asyncio

import chess

from bot.club.dates import spelt_out
from bot.commentary.english.phrases import side_name
from bot.errors import KibitzError
from bot.pictures.board import view_picture
from bot.review.wording import described
from bot.scoring.rounding import decimals, whole
from bot.text import counted
from bot.training.figures import SCHEME, Clock
from bot.training.open_puzzles import HELD_BACK
from bot.training.report import (
    FEWEST_GAMES,
    FEWEST_MOVES,
    OwnGame,
    Split,
    example_of,
)
from bot.training.weaknesses import Weakness
from cogs.common import routes
from cogs.common.past_games import RESULTS
from cogs.common.replies import (
    MOST_OPTIONS,
    Reply,
    Upload,
    add_field,
    button,
    embed,
    menu,
    pager,
    plain,
)
from cogs.common.responding import browse, browses, chosen
from cogs.common.routes import Interaction
from cogs.common.subjects import subject_of
from cogs.progress.compared import comparison_page
from cogs.progress.overview import report_for

_GAMES_A_PAGE = 10
_TOO_FEW = f"A figure takes {FEWEST_GAMES} games and {FEWEST_MOVES} moves."
_CLOCKS = {Clock.PLENTY: "Over half", Clock.SOME: "Half to a tenth", Clock.SHORT: "Under a tenth"}


@routes.PROGRESS_SPLITS.handler
@browses
async def _splits(interaction: Interaction, member_id: int) -> Reply:
    subject, report = await report_for(interaction, member_id)
    title = f"{subject.whose} {counted(len(report.games), 'game')}, split up"
    shown = embed(title, footer=f"Mistakes include blunders. {_TOO_FEW}")
    colours = [_of_games(side_name(c), split) for c, split in report.by_colour().items()]
    speeds = [_of_games(speed.title(), split) for speed, split in report.by_speed().items()]
    phases = [_of_moves(phase.title(), split) for phase, split in report.by_phase().items()]
    clocks = [_of_moves(_CLOCKS[clock], split) for clock, split in report.by_clock().items()]
    add_field(shown, "By colour", colours)
    add_field(shown, "By time control", speeds or ["No game gives one."])
    add_field(shown, "By phase", phases)
    add_field(shown, "By time left on the clock", clocks or ["No game has clock times."])
    return Reply(shown, [[subject.back_to_progress]])


@routes.PROGRESS_COMPARED.handler
@browses
async def _compared(interaction: Interaction, member_id: int) -> Reply:
    subject, report = await report_for(interaction, member_id)
    if not report.compared:
        raise KibitzError("The opponents' side of those games is not known yet. Try again later.")
    return Reply(comparison_page(subject, report.compared), [[subject.back_to_progress]])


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
    subject, report = await report_for(interaction, member_id)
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
    return Reply(shown, [picker if options else [], [subject.back_to_progress]])


@routes.PROGRESS_GAMES.handler
@browses
async def _games(interaction: Interaction, member_id: int, page: int) -> Reply:
    subject, report = await report_for(interaction, member_id)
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
    return Reply(shown, [opens[:5], opens[5:], [subject.back_to_progress, *turn]])


def _route_to_review(game: OwnGame) -> str:
    return routes.MOMENTS.id(game.review_id, SCHEME, 0, chess.COLOR_NAMES[game.figures.is_white])


def _game_line(game: OwnGame) -> str:
    figures, day = game.figures, spelt_out(game.ended_at.date())
    colour = side_name(figures.is_white)
    parts = (
        f"{RESULTS[figures.score]} as {colour} against {plain(figures.opponent)}",
        f"{whole(figures.accuracy)}%",
        figures.speed,
        figures.opening and plain(figures.opening),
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
    subject, services = await subject_of(interaction, member_id), interaction.client.services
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
        return Reply(embed(title, HELD_BACK), [turn, [subject.back_to_progress]])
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
    return Reply(
        shown, [turn, [subject.back_to_progress, action, game]], Upload("board.png", picture, alt)
    )
