"""An answer in words, for the embed and the terminal alike."""

from dataclasses import replace

import chess
from chess.engine import Score

from bot.analysis import Line
from bot.commentary.choose import comment
from bot.commentary.english.phrases import Voice, allowing, side_name
from bot.commentary.english.sentences import PROSPECTS, worded
from bot.games.game import Game
from bot.games.notation import line_text, score_text
from bot.review.explain import evidence, sentence
from bot.review.review import ReviewedMove
from bot.scoring.chances import Prospects, prospects, seen_by
from bot.tactics.findings import Role
from bot.tactics.material import after
from bot.what_if.answer import VersusPlayed, WhatIfAnswer
from bot.what_if.scores import Surprise
from bot.what_if.side_line import has_ended

_COMPARED = {
    VersusPlayed.MUCH_BETTER: "much better than",
    VersusPlayed.BETTER: "better than",
    VersusPlayed.SLIGHTLY_BETTER: "a little better than",
    VersusPlayed.SAME: "about as good as",
    VersusPlayed.SLIGHTLY_WORSE: "a little worse than",
    VersusPlayed.WORSE: "worse than",
    VersusPlayed.MUCH_WORSE: "much worse than",
}
_SURPRISES = {Surprise.HIGHER: "more", Surprise.LOWER: "less"}


def title(answer: WhatIfAnswer, game: Game) -> str:
    if answer.line.moves:
        return f"What if: {answer.line.written(game)}"  # a question mark would call it a mistake
    return f"The game went {answer.told.written}"


def sentences(answer: WhatIfAnswer) -> str:
    told, first = answer.told, answer.moves[0]
    if not answer.line.moves:
        return sentence(told, told.reasons)
    verdict = _verdict(told)
    if (comparison := _compared(answer)) is None:
        return verdict
    if told.ply == first.ply:
        return f"{verdict} It is {comparison}."
    return f"{first.bare} is {comparison}. {verdict}"


def _verdict(move: ReviewedMove) -> str:
    """In one sentence. The better move is among the figures."""
    brief = replace(evidence(move, move.reasons[:1]), other=None, is_checked=False)
    return f"{move.written} {worded(comment(move.board, move.move, brief), Voice(move.board))}"


def _compared(answer: WhatIfAnswer) -> str | None:
    first, played, comparison = answer.moves[0], answer.played, answer.comparison
    if played is None or comparison is None:
        return None
    words = (
        "no better than"
        if comparison is VersusPlayed.SAME and first.is_error
        else _COMPARED[comparison]
    )
    lead = next(iter(played.reasons), None)
    is_avoided = played.is_error and not first.is_error and len(answer.moves) == 1
    if is_avoided and lead and lead.role is Role.ALLOWED:
        return f"{words} the game's {played.written}, which {allowing(lead, Voice(played.board))}"
    return f"{words} the game's {played.written}"


def figures(answer: WhatIfAnswer, game: Game) -> list[tuple[str, str]]:
    """Each with its heading."""
    first, told, last = answer.moves[0], answer.told, answer.moves[-1]
    played, best = answer.played, answer.best
    rows = [(f"After {last.bare}", _standing(answer, game))]
    if answer.sequel and all(reason.role is Role.MISSED for reason in last.reasons[:1]):
        rows.append(("Then", line_text(answer.line.board(game), answer.sequel)))
    if told.is_error and (better := answer.better) and not (played and told is first):
        rows.append((f"Better than {told.bare}", _scored(told.board, better)))
    if played and played.move != first.move:
        heading = "Played" if best or played.is_error else "Played, and best"
        figure = f"{played.written} ({score_text(played.after.score)})"
        # With no reason to give, the reply shows what was wrong with it.
        if played.is_error and played.reply and not played.reasons:
            figure += (
                f", best met by {line_text(after(played.board, played.move), played.reply[:1])}"
            )
        rows.append((heading, figure))
    if played and best and (best.moves[0] != first.move or last is not first):
        rows.append(("Best", _scored(played.board, best)))
    return rows


def _scored(board: chess.Board, line: Line) -> str:
    return f"{line_text(board, line.moves)} ({score_text(line.score)})"


def _standing(answer: WhatIfAnswer, game: Game) -> str:
    board = answer.line.board(game)
    if board.is_checkmate():
        return f"{side_name(not board.turn)} wins"
    if answer.line.moves and has_ended(board):
        return "a draw"
    return standing(answer.score)


def standing(score: Score) -> str:
    """Such as "−1.2, Black is slightly better"."""
    ahead = max(chess.COLORS, key=lambda colour: seen_by(colour, score))
    if mate := score.mate():
        return f"{side_name(ahead)} mates in {abs(mate)}"
    if (stands := prospects(seen_by(ahead, score))) is Prospects.LEVEL:
        return f"{score_text(score)}, about level"
    return f"{score_text(score)}, {side_name(ahead)} is {PROSPECTS[stands]}"


def caveat(answer: WhatIfAnswer) -> str | None:
    if answer.surprise is None or answer.played is None:
        return None
    return (
        f"A longer search thinks {_SURPRISES[answer.surprise]} of {answer.moves[0].bare} than the "
        "review does. A deeper review would settle it."
    )
