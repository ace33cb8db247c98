"""The phrases that the embed and the terminal report share."""

import re

import chess

from bot.games.game import DRAW, UNKNOWN_RESULT, Game, GamePlayer, length_in_words
from bot.review.board_views import BoardView
from bot.review.review import Review, ReviewedMove, Side
from bot.scoring.labels import ERRORS, Label, Scheme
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


def described(move: ReviewedMove, view: BoardView) -> str:
    """The alt text of the board after a move."""
    arrows = [
        f"a red arrow from {chess.square_name(t.from_square)} to {chess.square_name(t.to_square)}"
        for t in view.threats
    ]
    arrows += [f"a starred arrow for {move.better}"] * len(view.better)
    marks = f", with {' and '.join(arrows)}"
    return f"The position after {move.written}{marks * bool(arrows)}. FEN: {view.board.fen()}"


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


def label_counts(side: Side) -> list[str]:
    praise = [f"{side.counts[e]} {e}" for e in Label if side.counts[e] and e not in ERRORS]
    return praise + error_counts(side)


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
    return move.why or move.written


def credit(review: Review) -> str:
    analysis = review.analysis
    engine = f"{analysis.scored_by}, {analysis.effort}"
    source = "Lichess's analysis" if analysis.imported else engine
    return f"{SCHEME_NAMES[review.scheme]} labels · {source}"
