"""The phrases that the embed and the terminal report share."""

import re
from collections.abc import Collection

import chess

from bot.games.game import DRAW, UNKNOWN_RESULT, Game, GamePlayer, length_in_words
from bot.review.board_views import BoardView
from bot.review.review import Review, ReviewedMove, Side
from bot.scoring.labels import ERRORS, Label, Scheme
from bot.scoring.phases import Phase
from bot.scoring.rounding import whole
from bot.text import counted

SCHEME_NAMES = {
    Scheme.LICHESS: "Lichess",
    Scheme.CHESSCOM: "Chess.com-style",
    Scheme.CENTIPAWN: "Centipawn",
}
_PLURALS = {Label.INACCURACY: "inaccuracies", Label.MISS: "misses"}


def title(game: Game) -> str:
    result = {DRAW: "½–½", UNKNOWN_RESULT: "–"}.get(game.result, game.result.replace("-", "–"))
    return f"{_rated(game.white)} {result} {_rated(game.black)}"


def names(game: Game) -> tuple[str, str]:
    return _rated(game.white), _rated(game.black)


def described(written: str, view: BoardView) -> str:
    """The alt text of a move's board."""

    def arrow(kind: str, move: chess.Move) -> str:
        start, end = map(chess.square_name, (move.from_square, move.to_square))
        return f"a {kind} arrow from {start} to {end}"

    arrows = [arrow("red", move) for move in view.threats]
    arrows += [arrow("marked", view.played)] if view.played else []
    arrows += [arrow("starred", move) for move in view.better]
    when = f"{'before' if view.played else 'after'} {written}"
    marks = f", with {' and '.join(arrows)}"
    return f"The position {when}{marks * bool(arrows)}. FEN: {view.board.fen()}"


def _rated(player: GamePlayer) -> str:
    return f"{player.name} ({player.rating})" if player.rating else player.name


def subtitle(review: Review) -> str:
    length = length_in_words(len(review.moves))
    parts = (review.opening, _time_control(review.game), length)
    return " · ".join(filter(None, parts))


def _time_control(game: Game) -> str | None:
    match = re.fullmatch(r"([0-9]{1,5})(?:\+([0-9]{1,3}))?", game.tags.get("TimeControl", ""))
    return f"{int(match[1]) / 60:.3g}+{match[2] or 0}" if match else None


def caveat(review: Review) -> str | None:
    if review.analysis.provisional:
        return "Provisional: a first look. Labels may change, and accuracy comes at the end."
    if review.game.truncated:
        return "Only part of this game could be read, so it has no accuracy."
    return "A very short game: the figures say little." if review.is_short else None


def error_counts(side: Side) -> list[str]:
    return [counted(side.counts[e], e.value, _PLURALS.get(e)) for e in ERRORS if side.counts[e]]


def praise_counts(side: Side, always: Collection[Label] = ()) -> list[str]:
    shown = (e for e in Label if e not in ERRORS and (side.counts[e] or e in always))
    return [f"{side.counts[each]} {each}" for each in shown]


def their_accuracy(game: Game, colour: chess.Color) -> float | None:
    """Chess.com's own figure, where its reply had one."""
    return game.chesscom_accuracy[not colour] if game.chesscom_accuracy else None


def label_changes(earlier: Review, later: Review) -> list[str]:
    return [
        f"{new.bare}: {old.mark or 'fine'} → {new.mark or 'fine'}"
        for old, new in zip(earlier.moves, later.moves, strict=True)
        if old.mark != new.mark
    ]


def verdict(move: ReviewedMove) -> str:
    """Only the move, while its reason is on the way: what has been read must not change."""
    return move.why if move.why and move.is_checked else move.written


def phase_figure(review: Review, side: Side, phase: Phase) -> str:
    return "decided" if phase in review.decided_phases else f"{whole(side.phases[phase])}%"


def credit(review: Review) -> str:
    analysis = review.analysis
    engine = f"{analysis.scored_by}, {analysis.effort}"
    source = "Lichess's analysis" if analysis.imported else engine
    return f"{SCHEME_NAMES[review.scheme]} labels · {source}"
