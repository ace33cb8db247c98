"""The public message of a review: first its progress, then its summary."""

import asyncio
from dataclasses import replace
from functools import partial

import chess
import discord
from discord import ButtonStyle

from bot.app import Kibitz
from bot.pictures.board import view_picture
from bot.pictures.win_chances import win_chances
from bot.review import insights, wording
from bot.review.board_views import of_move
from bot.review.intake import is_deepest
from bot.review.jobs import Focus, Job, Reviewed
from bot.review.review import Review
from bot.scoring.labels import Label, Scheme
from bot.scoring.rounding import whole
from cogs.common import routes
from cogs.common.people import members_among
from cogs.common.replies import (
    BLUE,
    DISCS,
    GREY,
    Reply,
    Row,
    Upload,
    add_field,
    button,
    embed,
    menu,
    plain,
)
from cogs.review.answers import how_to_reply

_MOST_HIGHLIGHTS = 2
_FOR_ACCURACY = (Label.BEST, Label.EXCELLENT, Label.GOOD)  # the counts that /accuracy asks for
# The side that a game's link showed, by how a button's id spells it.
LINKED_SIDES = {"white": chess.WHITE, "black": chess.BLACK, "": None}


async def progress_reply(job: Job, place: int, done: float, provisional: Review | None) -> Reply:
    status = _status(place, done)
    rows = [[button("Cancel", routes.CANCEL.id(job.id, job.origin.member))]]
    if provisional:
        return Reply(_embed(provisional, status), rows, await _graph(provisional))
    shown = embed(plain(wording.title(job.request.game)), status, colour=GREY)
    shown.url = job.request.game.url
    return Reply(shown, rows)


async def summary_reply(
    bot: Kibitz, reviewed: Reviewed, focus: Focus, server_id: int | None
) -> Reply:
    review, earlier = reviewed.review, reviewed.earlier
    shown = _embed(review)
    if earlier:
        changes = wording.label_changes(earlier, review) or ["None: every error label stands."]
        add_field(shown, "Labels that changed", map(plain, changes))
    add_field(shown, "Note", map(plain, reviewed.remarks))
    server = bot.get_guild(server_id or 0)
    ratable = await bot.services.club.linked_games.is_ratable(
        server_id or 0, review.game, partial(members_among, server)
    )
    rows = _rows(reviewed.review_id, review, focus, ratable)
    graph = await _graph(review)
    if (move := review.turning_point) is None:
        return Reply(shown, rows, graph)
    if (hint := how_to_reply(bot, server_id, is_a_response=True)) and move.better:
        shown.set_footer(text=f"{hint} to ask, as in “what if {move.better}?”\n{shown.footer.text}")
    # Last, so that its board comes right under it.
    add_field(shown, "Turning point", [plain(wording.verdict(move))])
    view = of_move(move, move.reasons)
    side, names = move.colour if focus.side is None else focus.side, wording.names(review.game)
    board = await asyncio.to_thread(view_picture, view, side, names)
    return Reply(
        shown, rows, Upload("turn.png", board, wording.described(move.written, view)), below=graph
    )


async def deepening_reply(
    bot: Kibitz, job: Job, earlier: Reviewed, place: int, done: float
) -> Reply:
    """The review stays in use while a deeper one is on its way."""
    reply = await summary_reply(bot, earlier, job.focus, job.origin.server)
    review_id, scheme = earlier.review_id, earlier.review.scheme
    stop = routes.STOP_DEEPER.id(review_id, scheme, job.id, job.origin.member)
    deeper = routes.DEEPER.id(review_id, scheme)
    rows = [[button("Cancel", stop) if c.custom_id == deeper else c for c in r] for r in reply.rows]
    return replace(reply, rows=rows, text=f"Looking deeper. {_status(place, done)}")


def _status(place: int, done: float) -> str:
    filled = int(done * 10)
    analysing = f"Analysing {'▰' * filled}{'▱' * (10 - filled)}"
    return f"Waiting: place {place} in the queue" if place else analysing


def _embed(review: Review, status: str | None = None) -> discord.Embed:
    caveat = wording.caveat(review)
    shown = embed(
        plain(wording.title(review.game)),
        plain(wording.subtitle(review)),
        caveat and f"*{caveat}*",
        status,
        colour=GREY if status else BLUE,
        footer="" if status else wording.credit(review),
    )
    shown.url = review.game.url
    for colour in chess.COLORS:
        side = review.side(colour)
        accuracy = "" if side.accuracy is None else f" · {whole(side.accuracy)}%"
        is_graded = review.scheme is Scheme.CHESSCOM and not status
        lines = [" · ".join(wording.praise_counts(side, _FOR_ACCURACY))] * is_graded
        lines.append(" · ".join(wording.error_counts(side)) or "No errors")
        lines += [] if side.acpl is None else [f"Average centipawn loss {side.acpl}"]
        if theirs := wording.their_accuracy(review.game, colour):
            lines.append(f"Chess.com's own accuracy {theirs:.1f}")
        add_field(shown, f"{DISCS[colour]} {plain(side.player.name)}{accuracy}", lines, inline=True)
    if status and (turning_point := review.turning_point):
        add_field(shown, "Turning point", [plain(wording.verdict(turning_point))])
    praised = insights.highlights(review)[:_MOST_HIGHLIGHTS]
    lines = [f"**{str(m.highlight).title()}:** {plain(wording.verdict(m))}" for m in praised]
    add_field(shown, "Highlights", lines)
    return shown


async def _graph(review: Review) -> Upload:
    marks = ", ".join(move.written for move in review.moves if move.mark) or "none"
    alt = f"Graph of White's winning chances through the game. Marked moves: {marks}."
    return Upload("chances.png", await asyncio.to_thread(win_chances, review), alt)


def _rows(review_id: str, review: Review, focus: Focus, ratable: bool) -> list[Row]:
    scheme, side = review.scheme, "" if focus.side is None else chess.COLOR_NAMES[focus.side]
    deepest = is_deepest(review.analysis)
    has_errors = any(move.is_error for move in review.moves)
    moments = routes.MOMENTS.id(review_id, scheme, focus.ply, side)
    row = [
        button("Key moments", moments, ButtonStyle.primary),
        button("Try again", routes.TRY_AGAIN.id(review_id, scheme, side), enabled=has_errors),
        button("Deeper", routes.DEEPER.id(review_id, scheme), enabled=not deepest),
        button("More", routes.MORE.id(review_id, scheme, side)),
    ]
    if ratable:
        row.append(button("Rate this game", routes.RATE.id(review_id), ButtonStyle.success))
    schemes = [(f"{wording.SCHEME_NAMES[each]} labels", each.value) for each in Scheme]
    return [row, menu("Labels", routes.SCHEME.id(review_id, focus.ply, side), schemes, scheme)]
