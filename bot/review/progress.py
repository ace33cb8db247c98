"""Superseded by `bot.training`. It stays for callers and buttons from the first release."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from statistics import fmean

import chess

from bot.commentary.english.topics import topic_of
from bot.review.build import build_review
from bot.review.store import OwnReview, ReviewStore
from bot.scoring.labels import Scheme
from bot.scoring.phases import Phase
from bot.training.practice_engine import worth_practising

MOST_GAMES = 30
SCHEME = Scheme.LICHESS


@dataclass(frozen=True)
class Played:
    review_id: str
    day: date
    accuracy: float
    error_rate: float  # per 100 moves
    phases: Mapping[Phase, float]
    motifs: Counter[str]
    mistakes: tuple[int, ...]  # plies
    topics: Counter[str] = field(default_factory=Counter)  # of each error's first finding


async def played_games(store: ReviewStore, user_id: int) -> list[Played]:
    """Oldest first."""
    games = await store.played_by(user_id, MOST_GAMES)
    summaries = [await asyncio.to_thread(_summary, game) for game in reversed(games)]
    return sorted(filter(None, summaries), key=lambda game: game.day)


def phase_means(games: Sequence[Played]) -> dict[Phase, float]:
    each = {phase: [g.phases[phase] for g in games if phase in g.phases] for phase in Phase}
    return {phase: fmean(values) for phase, values in each.items() if values}


def _summary(own: OwnReview) -> Played | None:
    colour: chess.Color = own.played_white
    review = build_review(own.review.game, own.review.analysis, SCHEME, [colour])
    side, moves = review.side(colour), [move for move in review.moves if move.colour == colour]
    if side.accuracy is None or review.is_short:
        return None
    errors = [move for move in moves if move.is_error]
    try:
        day = datetime.strptime(review.game.tags.get("Date", ""), "%Y.%m.%d").date()
    except ValueError:
        day = own.reviewed_on
    return Played(
        own.review.id,
        day,
        side.accuracy,
        100 * len(errors) / len(moves),
        side.phases,
        Counter(motif for move in errors for motif in move.motifs),
        tuple(worth_practising(moves)),
        Counter(topic_of(f).name for move in errors for f in move.findings[:1] if f.is_certain),
    )
