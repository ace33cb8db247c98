"""A game as told to one of its players: how it went, what to learn, and what went well."""

from collections import defaultdict

import chess

from bot.commentary.english.sentences import PROSPECTS
from bot.commentary.topics import TOPIC_OF, Topic
from bot.games.game import DRAW, WHITE_SCORES
from bot.review.explain import reasons_of
from bot.review.review import Review, ReviewedMove
from bot.scoring.chances import prospects, seen_by, win_percent
from bot.scoring.highlights import may_be_great, punishes
from bot.scoring.labels import Label
from bot.scoring.phases import Phase
from bot.tactics.praise import is_hard_to_find

_MOST_LESSONS = 3
_A_SWING, _WINNING = 10, 85  # in points of win percent


def story(review: Review, you: chess.Color) -> str:
    return " ".join(filter(None, (_start(review, you), _turn(review, you), _end(review, you))))


def lessons(review: Review, you: chess.Color) -> dict[Topic, list[ReviewedMove]]:
    """The member's errors by topic. The costliest come first, of the topics and within each."""
    own = (move for move in review.moves if move.colour == you and move.is_in_open_play)
    errors = [move for move in own if move.is_error and move.reasons]
    errors = [move for move in errors if move.label is not Label.INACCURACY] or errors
    grouped = defaultdict[Topic, list[ReviewedMove]](list)
    for move in sorted(errors, key=lambda move: -move.facts.points_lost):
        grouped[TOPIC_OF[move.reasons[0].kind]].append(move)
    topics = sorted(grouped, key=lambda topic: -sum(m.facts.points_lost for m in grouped[topic]))
    return {topic: grouped[topic] for topic in topics[:_MOST_LESSONS]}


def best_moment(review: Review, you: chess.Color) -> ReviewedMove | None:
    """A highlight, or else a move that was hard to find and punished an error."""

    def merit(move: ReviewedMove) -> tuple[bool, bool, float]:
        return move.highlight is Label.BRILLIANT, bool(move.highlight), move.facts.points_offered

    def is_a_find(move: ReviewedMove) -> bool:
        if not (move.facts.is_best and punishes(move.facts) and may_be_great(move.facts)):
            return False
        return is_hard_to_find(move.board, move.move) and bool(reasons_of(review.game, move))

    own = (move for move in review.moves if move.colour == you)
    return max((move for move in own if move.highlight or is_a_find(move)), key=merit, default=None)


def _start(review: Review, you: chess.Color) -> str | None:
    opening = [move for move in review.moves if review.division.phase(move.ply) is Phase.OPENING]
    turn = review.turning_point
    if not opening or len(opening) == len(review.moves) or (turn and turn.ply <= len(opening)):
        return None
    stood = prospects(seen_by(you, opening[-1].after.score))
    return f"You came out of the opening {PROSPECTS[stood]}."


def _turn(review: Review, you: chess.Color) -> str:
    move = review.turning_point
    if move is None or move.facts.points_lost < _A_SWING:
        return "No single move swung the game."
    was, now = (prospects(seen_by(you, each.score)) for each in (move.before, move.after))
    whose = "your" if move.colour == you else "your opponent's"
    change = f", which took you from {PROSPECTS[was]} to {PROSPECTS[now]}" if was != now else ""
    return f"The game turned on {whose} {move.written}{change}."


def _end(review: Review, you: chess.Color) -> str:
    last, result = review.moves[-1], review.game.result
    number, final = last.board.fullmove_number, seen_by(you, last.after.score)
    if result not in WHITE_SCORES or review.game.truncated:
        return f"The moves stop at move {number}, with you {PROSPECTS[prospects(final)]}."
    won = result != DRAW and bool(WHITE_SCORES[result]) == you
    verb = "drew" if result == DRAW else "won" if won else "lost"
    text = f"You {verb}{' by checkmate' * last.san.endswith('#')} on move {number}"
    chances = win_percent(final)
    if not last.san.endswith("#") and (chances < 50 if won else chances >= 56):
        return f"{text}, though on the board you were {PROSPECTS[prospects(final)]}."
    # The side that did not win may have had the win, and the side that did may have been lost.
    side = not you if won else you
    peak = max(review.moves, key=lambda move: seen_by(side, move.after.score))
    if win_percent(seen_by(side, peak.after.score)) < _WINNING:
        return f"{text}."
    was = "lost" if won else "winning"
    return f"{text}, after being {was} at move {peak.board.fullmove_number}."
