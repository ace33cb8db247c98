"""The page that a player's walk opens on: how their game went, and what to learn from it."""

import chess
import discord

from bot.commentary.english.topics import TEXTS
from bot.openings.repertoire.repertoire import Departure
from bot.openings.repertoire.wording import departure_text
from bot.review import story
from bot.review.review import Review, ReviewedMove
from cogs.common.replies import embed

_MOVES_A_LESSON = 2


def story_page(
    review: Review, you: chess.Color, departure: Departure | None
) -> tuple[discord.Embed, dict[str, ReviewedMove]]:
    """With the moves that it leads to, by their buttons' labels. Each has its reason there."""
    stops, lines = {}, []
    for number, (topic, moves) in enumerate(story.lessons(review, you).items(), 1):
        stops[label := f"Lesson {number}"] = moves[0]
        written = ", ".join(move.written for move in moves[:_MOVES_A_LESSON])
        lines.append(f"**{label}:** {TEXTS[topic].name} ({written})")
    if best := story.best_moment(review, you):
        stops["Best moment"] = best
        lines.append(f"**Best moment:** {best.written}")
    if not review.analysis.is_checked:
        lines.append("Lessons follow once the engine has checked it.")
    title = f"Your game as {chess.COLOR_NAMES[you].title()}"
    opening = departure_text(departure) if departure else None
    return embed(title, story.story(review, you), opening, "", *lines), stops


def advice_on(review: Review, move: ReviewedMove, you: chess.Color | None) -> str | None:
    """For the move that a lesson leads to."""
    lessons = {} if you is None else story.lessons(review, you)
    topics = (topic for topic, moves in lessons.items() if moves[0].ply == move.ply)
    return next((f"*{TEXTS[topic].advice}*" for topic in topics), None)
