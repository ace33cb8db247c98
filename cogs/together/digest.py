"""The weekly digest as a message."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import chess

from bot.app import Kibitz
from bot.club.dates import spelt_out
from bot.club.settings import MAIN_POOL
from bot.commentary.english.pieces import joined
from bot.community.digest import BestMove, Digest, EventNews, WeeksGame
from bot.community.lesson import Lesson
from bot.errors import KibitzError
from bot.pictures.bars import rating_gains
from bot.pictures.board import position_picture, view_picture
from bot.pictures.win_chances import win_chances
from bot.scoring.rounding import whole
from bot.text import counted
from bot.tournaments.event import RankedBy
from bot.tournaments.printouts import total_text
from bot.training.figures import SCHEME
from cogs.common import routes
from cogs.common.organisers import organiser
from cogs.common.people import server_of
from cogs.common.replies import AMBER, GREEN, Reply, Upload, add_field, button, embed, note, plain
from cogs.common.responding import responds_privately
from cogs.common.routes import Interaction
from cogs.together.membership import look_up

_MOST_LEADERS = 3


@routes.PREVIEW_DIGEST.handler
@responds_privately
async def _preview(interaction: Interaction) -> Reply:
    await organiser(interaction)
    end = datetime.now(UTC)
    bot, start = interaction.client, end - timedelta(days=7)
    digest = await of_present_members(bot, server_of(interaction), start, end)
    made = await digest_reply(bot, digest)
    if made is None:
        return note(
            "The last seven days were quiet, so no digest would be posted. It draws on club "
            "games, and on the games of members who opt in with /together."
        )
    return replace(made, text="Only you see this. It is the digest as it would be now.")


async def digest_reply(bot: Kibitz, digest: Digest) -> Reply | None:
    """None for a quiet week."""
    if digest.is_quiet:
        return None
    sections = []
    if digest.best_move:
        sections.append(await asyncio.to_thread(_best_move, digest, digest.best_move))
    if digest.comeback:
        sections.append(await _comeback(bot, digest, digest.comeback))
    if digest.lesson:
        sections += await asyncio.to_thread(_lesson, digest.lesson)
    row = [button("Take part", routes.TOGETHER.id()), button("Train", routes.TRAIN.id(""))]
    return replace(await asyncio.to_thread(_news, digest), rows=[row], sections=sections)


async def of_present_members(bot: Kibitz, server_id: int, start: datetime, end: datetime) -> Digest:
    server, checked = bot.get_guild(server_id), set[int]()
    while True:
        digest = await bot.services.community.digests.of(server_id, start, end)
        if server is None or not (unchecked := digest.named - checked):
            return digest
        for user_id in unchecked:
            await look_up(bot, server, user_id)
        checked |= unchecked


def _name(digest: Digest, user_id: int) -> str:
    return f"**{plain(digest.names[user_id])}**"


def _news(digest: Digest) -> Reply:
    club = digest.club
    counts = [counted(club.games, "club game") + " recorded"] if club.games else []
    counts += [counted(digest.games, "game") + " reviewed"] if digest.games else []
    shown = embed(f"The club's week, to {spelt_out(digest.last_day)}", " · ".join(counts))
    add_field(shown, "Tournaments", [_event(digest, event) for event in club.events])
    if upset := digest.upset:
        where = "online" if upset.is_online else "at the club"
        beaten = f"beat a player rated {whole(upset.gap)} higher, {where}."
        add_field(shown, "Biggest upset", [f"{_name(digest, upset.member)} {beaten}"])
    if better := digest.improvement:
        figures = f"{whole(better.after)}% accuracy over {better.games} games, up from "
        line = f"{_name(digest, better.member)}: {figures}{whole(better.before)}%."
        add_field(shown, "Most improved", [line])
    lines = [
        f"{_name(digest, each.member)} +{whole(each.gain)}, to {whole(each.rating)}"
        + ("" if each.pool == MAIN_POOL else f" in {plain(each.pool)}")
        for each in club.climbers
    ]
    add_field(shown, "Rating gains", lines)
    if not (gains := [(digest.names[each.member], each.gain) for each in club.climbers]):
        return Reply(shown)
    alt = "Rating gains: " + ", ".join(f"{name} {whole(gain)}" for name, gain in gains)
    return Reply(shown, upload=Upload("gains.png", rating_gains(gains), alt))


def _event(digest: Digest, news: EventNews) -> str:
    event = news.event
    is_a_cup = event.format.ranked_by is RankedBy.PROGRESS
    if event.is_over:
        state = "has finished"
    elif event.rounds:
        state = (
            f"{'is under way: ' if is_a_cup else 'is in '}{event.round_out_of(len(event.rounds))}"
        )
    else:
        state = "takes entries"
    said = f"{plain(event.name)} {state}."
    if not (leaders := [_name(digest, each) for each in news.leaders[:_MOST_LEADERS]]):
        return said
    if event.is_over:
        verb = "shared first place" if news.is_shared else "won it"
    elif news.is_shared:
        verb = "share the lead" if len(leaders) > 1 else "shares the lead"
    else:
        verb = "leads"
    if is_a_cup:
        return f"{said} {joined(leaders)} {verb}."
    unit = "points" if news.points > 1 else "point"
    return f"{said} {joined(leaders)} {verb} with {total_text(event, news.points)} {unit}."


def _best_move(digest: Digest, best: BestMove) -> Reply:
    moment, view = best.moment, best.moment.view()
    side, name = moment.board().turn, digest.names[best.member]
    picture = view_picture(view, side, (name, "Black") if side else ("White", name))
    shown = embed(f"Best move: {plain(name)}", plain(moment.why), colour=GREEN)
    alt = f"The position after {moment.written}. FEN: {view.board.fen()}"
    return Reply(shown, upload=Upload("best.png", picture, alt))


async def _comeback(bot: Kibitz, digest: Digest, comeback: WeeksGame) -> Reply:
    figures = comeback.figures
    side, lowest = chess.COLOR_NAMES[figures.is_white].title(), whole(figures.lowest)
    title = f"Biggest comeback: {plain(digest.names[comeback.member])}"
    shown = embed(title, f"Won as {side}, from a {lowest}% chance.", colour=GREEN)
    try:
        review = await bot.services.review.reviewer.load(comeback.review_id, SCHEME)
    except KibitzError:
        return Reply(shown)
    # Without the marks of errors, which are not what it is shown for.
    unmarked = tuple(replace(move, label=None, highlight=None) for move in review.moves)
    graph = await asyncio.to_thread(win_chances, replace(review, moves=unmarked))
    alt = f"Graph of the winning chances. {side}'s fall to {lowest}%, and recover."
    return Reply(shown, upload=Upload("comeback.png", graph, alt))


def _lesson(lesson: Lesson) -> list[Reply]:
    board, count = lesson.moments[0].board(), counted(len(lesson.moments), "position")
    to_move = f"{chess.COLOR_NAMES[board.turn].title()} to move"
    shown = embed(
        f"To work on together: {lesson.weakness.title.lower()}",
        f"The club's commonest kind of mistake, {counted(lesson.times, 'time')} this week. "
        f"*{lesson.weakness.advice}*",
        f"The PGN has {count} for a lesson. This is the first: {to_move}.",
        colour=AMBER,
    )
    alt = f"{to_move}. FEN: {board.fen()}"
    picture = Upload("lesson.png", position_picture(board, board.turn), alt)
    pgn = Upload("lesson.pgn", lesson.pgn().encode(), f"{count} for a lesson, with answers")
    return [Reply(shown, upload=picture), Reply(upload=pgn)]
