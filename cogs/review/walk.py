"""A private walk through a game: the member's story, then by key moment or move by move."""

import asyncio
from dataclasses import dataclass, replace

import chess
import discord
from discord import ButtonStyle

from bot.commentary.english.topics import TEXTS
from bot.community.review_access import Access
from bot.games.notation import line_text, score_text
from bot.pictures.board import view_picture
from bot.review import board_views, insights, story, wording
from bot.review.explain import reasons_of, sentence
from bot.review.highlights import shown_alternative
from bot.review.review import Review, ReviewedMove
from bot.scoring.labels import Scheme
from bot.tactics.findings import Reason
from bot.training.try_again import Whose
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
    link,
    menu,
    note,
    plain,
)
from cogs.common.responding import browses, chosen, responds_privately
from cogs.common.review_access import access_to
from cogs.common.routes import Interaction
from cogs.review.lines import line_buttons
from cogs.review.summary import LINKED_SIDES

_STORY = 0  # as a ply


@dataclass(frozen=True)
class _Walk:
    review_id: str
    review: Review
    side: chess.Color  # at the bottom of the board
    own: chess.Color | None  # the member's, if they played
    is_claimed: bool  # by their word, which they can take back
    may_claim: bool = True
    may_share: bool = False
    may_assign: bool = False

    def to(self, ply: int) -> str:
        return routes.STEP.id(self.review_id, self.review.scheme, ply, self.side)


async def _walk(interaction: Interaction, review_id: str, scheme: Scheme, side: bool) -> _Walk:
    reviewer = interaction.client.services.review.reviewer
    review = await reviewer.load(review_id, scheme)
    own = await reviewer.store.own_side(review_id, interaction.user.id)
    is_claimed = await reviewer.store.claimed_side(review_id, interaction.user.id) is not None
    walk = _Walk(review_id, review, side, own, is_claimed)
    if not (interaction.guild_id and interaction.is_guild_integration()):
        return walk
    services, server_id = interaction.client.services, interaction.guild_id
    settings = await services.ledger.settings(server_id)
    students = await services.community.coaching.students_of(server_id, interaction.user.id)
    is_free = not students or await access_to(interaction, review_id) is Access.FULL
    may_share = settings.sharing and is_free
    return replace(walk, may_claim=is_free, may_share=may_share, may_assign=bool(students))


def _claim_label(colour: chess.Color) -> str:
    return f"I was {chess.COLOR_NAMES[colour].title()}"


def claim_buttons(review_id: str) -> Row:
    return [button(_claim_label(c), routes.CLAIM.id(review_id, c)) for c in chess.COLORS]


async def _store_claim(interaction: Interaction, review_id: str, white: bool) -> str:
    """Returns what to tell them."""
    reviewer = interaction.client.services.review.reviewer
    game = (await reviewer.stored(review_id)).game
    await reviewer.store.claim(review_id, interaction.user.id, white)
    noted = f"Noted: you were {chess.COLOR_NAMES[white].title()}."
    if game.is_against_a_bot:
        return f"{noted} A game against a bot gives cards for /train, and stays out of /progress."
    return f"{noted} It is in your /progress."


@routes.CLAIM.handler
@responds_privately
async def _claim(interaction: Interaction, review_id: str, white: bool) -> Reply:
    return note(await _store_claim(interaction, review_id, white))


@routes.I_PLAYED.handler
@browses
async def _played(interaction: Interaction, review_id: str, scheme: Scheme, white: bool) -> Reply:
    noted = await _store_claim(interaction, review_id, white)
    return replace(await _step(interaction, review_id, scheme, _STORY, white), text=noted)


@routes.NOT_MY_SIDE.handler
@browses
async def _disown(interaction: Interaction, review_id: str, scheme: Scheme) -> Reply:
    await interaction.client.services.training.record.disown(interaction.user.id, review_id)
    start = await _step(interaction, review_id, scheme, _STORY, chess.WHITE)
    return replace(start, text="Taken back.")


@routes.MOMENTS.handler
@browses
async def _open(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, linked_side: str
) -> Reply:
    side = LINKED_SIDES[linked_side] is not chess.BLACK
    walk = await _walk(interaction, review_id, scheme, side)
    if walk.own is not None:
        return await asyncio.to_thread(_reply, replace(walk, side=walk.own), ply or _STORY)
    first = next((move.ply for move in insights.key_moments(walk.review)), 1)
    return await asyncio.to_thread(_reply, walk, ply or first)


async def _step(
    interaction: Interaction, review_id: str, scheme: Scheme, ply: int, side: bool
) -> Reply:
    return await asyncio.to_thread(_reply, await _walk(interaction, review_id, scheme, side), ply)


routes.STEP.handler(browses(_step))


@routes.JUMP.handler
@browses
async def _jump(interaction: Interaction, review_id: str, scheme: Scheme, side: bool) -> Reply:
    return await _step(interaction, review_id, scheme, int(chosen(interaction)), side)


def _reply(walk: _Walk, ply: int) -> Reply:
    if ply == _STORY and walk.own is not None:
        return _story_reply(walk, walk.own)
    move = walk.review.moves[max(1, ply) - 1]
    reasons = reasons_of(walk.review.game, move)
    view = board_views.of_move(move, reasons)
    extras = [
        button("Flip board", replace(walk, side=not walk.side).to(move.ply)),
        link("Lichess", board_views.lichess_link(move.board, walk.side)),
    ]
    claims = [
        button(_claim_label(c), routes.I_PLAYED.id(walk.review_id, walk.review.scheme, c))
        for c in chess.COLORS
        if walk.own is None and walk.may_claim
    ]
    rows = [_navigation(walk, move.ply), _study(walk, move), extras + claims, _menu(walk, ply)]
    rows.append(_for_others(walk, move))
    return Reply(_embed(walk, move, reasons, view), rows, _picture(walk, move, view))


def _picture(walk: _Walk, move: ReviewedMove, view: board_views.BoardView) -> Upload:
    picture = view_picture(view, walk.side, wording.names(walk.review.game))
    return Upload("board.png", picture, wording.described(move.written, view))


def _embed(
    walk: _Walk, move: ReviewedMove, reasons: tuple[Reason, ...], view: board_views.BoardView
) -> discord.Embed:
    review, label = walk.review, move.mark or move.label
    key = " · ★ the better move" if view.better else ""
    shown = embed(
        f"{move.written} · {label.title()}" if label else move.written,
        plain(sentence(move, reasons, walk.own)),
        insights.clock_remark(review, move),
        insights.book_remark(review, move, walk.own),
        f"Evaluation {score_text(move.before.score)} → **{score_text(move.after.score)}**",
        footer=f"Move {(move.ply + 1) // 2} of {(len(review.moves) + 1) // 2} · "
        f"{wording.SCHEME_NAMES[review.scheme]} labels{key}",
    )
    if other := shown_alternative(move):
        name = "Engine's choice" if move.better else "Next best"
        line = line_text(move.board, other.moves[:3])
        add_field(shown, f"{name} ({score_text(other.score)})", [line])
    return shown


def _story_reply(walk: _Walk, you: chess.Color) -> Reply:
    review = walk.review
    lessons, best = story.lessons(review, you), story.best_moment(review, you)
    shown = embed(
        f"Your game as {chess.COLOR_NAMES[you].title()}",
        story.story(review, you),
        insights.book_summary(review, you),
        None if review.analysis.is_checked else "Lessons follow once the engine has checked it.",
        footer=f"{wording.SCHEME_NAMES[review.scheme]} labels",
    )
    stops = []
    for number, (topic, (worst, *others)) in enumerate(lessons.items(), 1):
        also = f"Also {', '.join(move.written for move in others[:3])}." if others else None
        lines = [plain(sentence(worst, worst.reasons, you)), insights.clock_remark(review, worst)]
        lines += [also, f"*{TEXTS[topic].advice}*"]
        add_field(shown, f"Lesson {number}: {TEXTS[topic].name}", filter(None, lines))
        stops.append((f"Lesson {number}", worst))
    if best:
        praise = sentence(best, reasons_of(review.game, best), you)
        add_field(shown, "Your best moment", [plain(praise)])
        stops.append(("Best moment", best))
    move = stops[0][1] if stops else review.moves[-1]
    view = board_views.of_move(move, reasons_of(review.game, move))
    disown = button("That was not me", routes.NOT_MY_SIDE.id(walk.review_id, review.scheme))
    rows = [
        [button(label, walk.to(stop.ply)) for label, stop in stops],
        [*_navigation(walk, _STORY)[2:], *([disown] if walk.is_claimed else [])],
        _menu(walk, _STORY),
    ]
    return Reply(shown, rows, _picture(walk, move, view))


def _navigation(walk: _Walk, ply: int) -> Row:
    tour = [move.ply for move in insights.key_moments(walk.review)]
    if ply in tour:
        earlier, _, later = [_STORY, *tour, _STORY][tour.index(ply) :][:3]
    else:
        earlier = max((each for each in tour if each < ply), default=_STORY)
        later = next((each for each in tour if each > ply), _STORY)

    def step(label: str, to: int, style: ButtonStyle = ButtonStyle.secondary) -> Component:
        return button(label, walk.to(to), style, enabled=1 <= to <= len(walk.review.moves))

    return [
        step("« Moment", earlier),
        step("‹ Move", ply - 1),
        step("Move ›", ply + 1),
        step("Moment »", later, ButtonStyle.primary),
    ]


def _study(walk: _Walk, move: ReviewedMove) -> Row:
    review_id, scheme = walk.review_id, walk.review.scheme
    row = list(line_buttons(review_id, walk.review, move, walk.side))
    if move.is_error and move.better:
        whose = Whose.of(move.colour)
        row.append(button("Try it", routes.TRY_ERROR.id(review_id, scheme, move.ply, whose, "ask")))
    if walk.own is not None:
        row.append(button("My story", walk.to(_STORY)))
    return row


def _for_others(walk: _Walk, move: ReviewedMove) -> Row:
    row, moment = list[Component](), (walk.review_id, walk.review.scheme, move.ply)
    if move.mark and walk.may_share:
        row.append(button("Share", routes.SHARE.id(*moment, False)))
    if move.mark and walk.may_assign:
        row.append(button("Assign", routes.ASSIGN_MOMENT.id(*moment)))
    return row


def _menu(walk: _Walk, ply: int) -> Row:
    nearest = sorted(insights.key_moments(walk.review), key=lambda m: abs(m.ply - ply))
    moments = sorted(nearest[:MOST_OPTIONS], key=lambda m: (not m.reasons, m.ply))
    options = [(f"{m.written} {m.mark}", str(m.ply)) for m in moments]
    jump = routes.JUMP.id(walk.review_id, walk.review.scheme, walk.side)
    return menu("Go to a key moment", jump, options) if options else []
