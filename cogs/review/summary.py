"""The public message of a review: first its progress, then its summary."""

import asyncio
from functools import partial

import chess
import discord
from discord import ButtonStyle

from bot.analysis import Effort
from bot.app import Kibitz
from bot.pictures.win_chances import win_chances
from bot.review import wording
from bot.review.jobs import Focus, Job, Reviewed
from bot.review.review import Review
from bot.scoring.labels import Label, Scheme
from bot.scoring.rounding import whole
from cogs import _routes as routes
from cogs._cards import BLUE, GREY, Card, Row, Upload, add_field, button, embed, menu, plain
from cogs._people import members_among

KINGS = {chess.WHITE: "♔", chess.BLACK: "♚"}
_MOST_HIGHLIGHTS = 3


async def progress_card(
    job: Job, place: int, done: float = 0, glance: Review | None = None
) -> Card:
    filled = int(done * 10)
    status = f"Analysing {'▰' * filled}{'▱' * (10 - filled)}"
    status = f"Waiting: place {place} in the queue" if place else status
    rows = [[button("Cancel", routes.CANCEL.id(job.id, job.origin.member))]]
    if glance:
        return Card(_embed(glance, status), rows, await _graph(glance))
    shown = embed(plain(wording.title(job.request.game)), status, colour=GREY)
    shown.url = job.request.game.url
    return Card(shown, rows)


async def summary_card(
    bot: Kibitz, reviewed: Reviewed, focus: Focus, server_id: int | None
) -> Card:
    review, earlier = reviewed.review, reviewed.earlier
    shown = _embed(review)
    if earlier:
        changes = wording.label_changes(earlier, review) or ["None: every error label stands."]
        add_field(shown, "Labels that changed", map(plain, changes))
    add_field(shown, "Note", map(plain, reviewed.remarks))
    server = bot.get_guild(server_id or 0)
    ratable = await bot.services.linked_games.is_ratable(
        review.game, partial(members_among, server)
    )
    rows = _rows(reviewed.review_id, review, focus, ratable)
    return Card(shown, rows, await _graph(review))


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
        lines = [" · ".join(wording.error_counts(side)) or "No errors"]
        lines += [] if side.acpl is None else [f"Average centipawn loss {side.acpl}"]
        add_field(shown, f"{KINGS[colour]} {plain(side.player.name)}{accuracy}", lines, inline=True)
    if turning_point := review.turning_point:
        add_field(shown, "Turning point", [plain(wording.verdict(turning_point))])
    praised = [move for move in review.moves if move.highlight]
    praised.sort(key=lambda move: move.highlight is not Label.BRILLIANT)
    lines = [f"**{str(m.highlight).title()}:** {plain(wording.verdict(m))}" for m in praised]
    add_field(shown, "Highlights", lines[:_MOST_HIGHLIGHTS])
    return shown


async def _graph(review: Review) -> Upload:
    marks = ", ".join(move.written for move in review.moves if move.mark) or "none"
    alt = f"Graph of White's winning chances through the game. Marked moves: {marks}."
    return Upload("chances.png", await asyncio.to_thread(win_chances, review), alt)


def _rows(review_id: str, review: Review, focus: Focus, ratable: bool) -> list[Row]:
    scheme, side = review.scheme, {None: "", True: "white", False: "black"}[focus.side]
    deepest = review.analysis.effort is Effort.DEEP and not review.analysis.imported
    has_errors = any(move.is_error for move in review.moves)
    first = [
        button(
            "Key moments",
            routes.MOMENTS.id(review_id, scheme, focus.ply, side),
            ButtonStyle.primary,
        ),
        button("Try again", routes.TRY_AGAIN.id(review_id, scheme, side), enabled=has_errors),
        button("Deeper", routes.DEEPER.id(review_id, scheme), enabled=not deepest),
        button("PGN", routes.PGN.id(review_id, scheme)),
    ]
    second = [
        button("Insights", routes.INSIGHTS.id(review_id, scheme)),
        button("Compare labels", routes.COMPARE.id(review_id, 0)),
    ]
    if ratable:
        second.append(button("Rate this game", routes.RATE.id(review_id), ButtonStyle.success))
    schemes = [(f"{wording.SCHEME_NAMES[each]} labels", each.value) for each in Scheme]
    return [
        first,
        second,
        menu("Labels", routes.SCHEME.id(review_id, focus.ply, side), schemes, scheme),
    ]
