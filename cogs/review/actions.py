"""What the summary offers besides stepping and practice: schemes, Deeper, PGN and insights."""

import asyncio
import re
from dataclasses import replace
from functools import partial

import chess

from bot.pictures.heatmap import heatmap
from bot.review import insights, wording
from bot.review.annotated import annotated_pgn
from bot.review.intake import deeper
from bot.review.jobs import Focus, Job, Reviewed
from bot.runtime.processes import Runner
from bot.scoring.labels import Scheme
from cogs.common import routes
from cogs.common.replies import DISCS, Reply, Upload, add_field, button, embed, pager, plain
from cogs.common.responding import browses, chosen, one_at_a_time, responds_privately, updates
from cogs.common.routes import Interaction
from cogs.review.destination import Destination
from cogs.review.intake import review_in_place
from cogs.review.summary import LINKED_SIDES, summary_reply

_DISAGREEMENTS_A_PAGE = 6


@routes.SCHEME.handler
@updates
async def _switch(interaction: Interaction, review_id: str, ply: int, side: str) -> Reply:
    bot, scheme = interaction.client, Scheme(chosen(interaction))
    reviews, message_id = bot.services.review, interaction.message.id if interaction.message else 0
    reviews.service.relabel(lambda job: Destination.of_job(job).message_id == message_id, scheme)
    reviewed = Reviewed(review_id, await reviews.reviewer.load(review_id, scheme))
    return await summary_reply(bot, reviewed, Focus(ply, LINKED_SIDES[side]), interaction.guild_id)


@routes.DEEPER.handler
async def _deeper(interaction: Interaction, review_id: str, scheme: Scheme) -> None:
    reviews = interaction.client.services.review
    to = Destination.of(interaction)
    to = replace(to, message_id=interaction.message.id if interaction.message else None)

    async def job(_: Runner) -> Job:
        stored = await reviews.reviewer.stored(review_id)
        await reviews.intake.require_finished(to.origin, stored.game)
        # Lines that are still being filled in would come later, and overwrite it.
        await reviews.service.cancel_where(
            lambda j: j.is_fill_in and Destination.of_job(j).message_id == to.message_id
        )
        return deeper(to.origin, stored, scheme)

    with one_at_a_time(("deeper", to.message_id)):
        await review_in_place(interaction, job)


@routes.PGN.handler
@responds_privately
async def _download(interaction: Interaction, review_id: str, scheme: Scheme) -> Reply:
    review = await interaction.client.services.review.reviewer.load(review_id, scheme)
    names = f"{review.game.white.name} vs {review.game.black.name}"
    name = re.sub("[^A-Za-z0-9]+", "-", names).strip("-")
    kept = await interaction.client.services.what_if.kept_lines.of(interaction.user.id, review_id)
    text = await asyncio.to_thread(annotated_pgn, review, [(e.ply, e.moves) for e in kept])
    return Reply(upload=Upload(f"{name}.pgn", text.encode(), "The game, with its review"))


@browses
async def _compare(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str, page: int
) -> Reply:
    review = await interaction.client.services.review.reviewer.load(review_id, Scheme.LICHESS)
    disputed = insights.disagreements(review)
    start, end = page * _DISAGREEMENTS_A_PAGE, (page + 1) * _DISAGREEMENTS_A_PAGE
    intro = "One analysis, judged three ways." if disputed else "They agree on every error."
    shown = embed("Where the label schemes disagree", intro)
    for move in disputed[start:end]:
        labels = [f"{wording.SCHEME_NAMES[s]}: **{move.labels[s] or 'fine'}**" for s in Scheme]
        add_field(shown, move.bare, [" · ".join(labels), insights.why_schemes_differ(move)])
    turn = pager(
        partial(routes.DISAGREEMENTS.id, review_id, scheme, linked_side), page, end < len(disputed)
    )
    return Reply(shown, [[button("Back", routes.MORE.id(review_id, scheme, linked_side)), *turn]])


routes.DISAGREEMENTS.handler(_compare)


@routes.COMPARE.handler
async def _compare_with_no_scheme(interaction: Interaction, review_id: str, page: int) -> None:
    await _compare(interaction, review_id, Scheme.LICHESS, "", page)


@browses
async def _more(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str
) -> Reply:
    review = await interaction.client.services.review.reviewer.load(review_id, scheme)
    shown = embed(plain(wording.title(review.game)), insights.book_summary(review))
    for colour in chess.COLORS:
        side = review.side(colour)
        lines = [f"{p.title()} **{wording.phase_figure(review, side, p)}**" for p in side.phases]
        counts = [*wording.praise_counts(side), *wording.error_counts(side)]
        lines.append(" · ".join(counts) or "No errors")
        lines += filter(None, [insights.error_cluster(review, colour)])
        add_field(shown, f"{DISCS[colour]} {plain(side.player.name)}", lines, inline=True)
    row = [
        button("PGN", routes.PGN.id(review_id, scheme)),
        button("Replay", routes.REPLAY.id(review_id, scheme, linked_side)),
        button("Heatmap", routes.HEATMAP.id(review_id, scheme, linked_side)),
        button("Compare labels", routes.DISAGREEMENTS.id(review_id, scheme, linked_side, 0)),
    ]
    return Reply(shown, [row])


routes.MORE.handler(_more)


@routes.INSIGHTS.handler
async def _more_with_no_side(interaction: Interaction, review_id: str, scheme: Scheme) -> None:
    await _more(interaction, review_id, scheme, "")


@routes.HEATMAP.handler
@browses
async def _heatmap(
    interaction: Interaction, review_id: str, scheme: Scheme, linked_side: str
) -> Reply:
    review = await interaction.client.services.review.reviewer.load(review_id, scheme)
    key = "Bluer squares were moved to more often. Badges mark errors."
    picture = await asyncio.to_thread(heatmap, review)
    errors = ", ".join(move.written for move in review.moves if move.is_error) or "none"
    alt = f"Two boards that show where White and Black moved to. Errors: {errors}."
    back = button("Back", routes.MORE.id(review_id, scheme, linked_side))
    shown = embed(plain(wording.title(review.game)), footer=key)
    return Reply(shown, [[back]], Upload("heatmap.png", picture, alt))
