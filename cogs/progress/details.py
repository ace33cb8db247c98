"""The further pages of /progress: splits, openings, kinds of mistake, and the games."""

import chess

from bot.club.dates import spelt_out
from bot.scoring.rounding import decimals, whole
from bot.text import counted
from bot.training.figures import SCHEME, Clock
from bot.training.report import FEWEST_GAMES, FEWEST_MOVES, OwnGame, Split
from cogs.common import routes
from cogs.common.replies import MOST_OPTIONS, Reply, add_field, button, embed, menu, pager, plain
from cogs.common.responding import browse, browses, chosen
from cogs.common.routes import Interaction
from cogs.progress.overview import overview
from cogs.progress.subject import report_for

_GAMES_A_PAGE, _MOST_OPENINGS = 10, 8
_TOO_FEW = f"A figure takes {FEWEST_GAMES} games and {FEWEST_MOVES} moves."
_RESULTS = {1.0: "Won", 0.5: "Drew", 0.0: "Lost", None: "Played"}
_CLOCKS = {Clock.PLENTY: "Over half", Clock.SOME: "Half to a tenth", Clock.SHORT: "Under a tenth"}


@routes.PICK_STUDENT.handler
async def _student(interaction: Interaction) -> None:
    await browse(interaction, overview(interaction, int(chosen(interaction))))


@routes.PROGRESS_SPLITS.handler
@browses
async def _splits(interaction: Interaction, member_id: int) -> Reply:
    subject, report = await report_for(interaction, member_id)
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
    subject, report = await report_for(interaction, member_id)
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
    return Reply(shown, [picker if options else [], [subject.back]])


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
